"""The road from a graded notebook to the tournament, with helpers and data."""

import pytest
from classroom import (
    cell,
    filled_in,
    grade,
    gradebook,
    hand_in,
    read,
    stub,
    write,
)

from gomoku_edu import tournament
from gomoku_edu.cli import main
from gomoku_edu.course.assignments.handouts import release
from gomoku_edu.course.grading.course import Course

HEAD = "class MyBot(Controller):\n  def next_move(self, game):"
BOT = HEAD + "\n    return game.board.legal_moves()[{}]"
CELLS = [
    cell("from gomoku_edu import Board, Controller, Game, Player", "setup"),
    cell(stub(HEAD, "return game.board.legal_moves()[0]"), "bot", answer=True),
    cell("assert MyBot(Player.X).next_move(Game()) in Board().legal_moves()", "plays", points=6),
]


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    assert main(["assignments", str(folder), "--new", "duel"]) == 0
    notebook = read(source := folder / "source/duel/duel.ipynb") | {"cells": CELLS}
    notebook["metadata"]["gomoku_edu"] = {"bot": "MyBot"}
    write(source, notebook)
    assert release(Course(folder), "duel") == ""
    return folder


def submit(course, student, before, place, files):
    notebook = filled_in(course, "duel", {"bot": BOT.format(place)})
    notebook["cells"][1:1] = map(cell, before)
    folder = hand_in(course, student, notebook, "duel").parent
    for name, content in files.items():
        write(folder / name, content)


def first_moves(course):
    """Everyone has full marks, and nobody forfeits."""
    assert grade(course, assignment="duel") == 0
    assert {row["total"] for row in gradebook(course, "duel").values()} == {"6"}
    bots = course / "reports/duel/bots"
    result = tournament(bots, size=3, win_length=3, openings=[""], seconds=60, progress=False)
    assert [game.forfeit for game in result.games if game.forfeit] == []
    return {game.names[0]: game.start.move_name(game.moves[0]) for game in result.games}


def test_two_students_each_with_a_helper(course):
    submit(course, "ann", ["import helper"], "helper.PLACE", {"helper.py": "PLACE = 0"})
    files = {
        "helper.py": "from tools.book import PLACE".encode("utf-16"),
        "tools/book.py": "PLACE = int(open('data/place.txt').read())",
        "data/place.txt": "-1",
    }
    submit(course, "bob.b", ["from helper import *"], "PLACE", files)
    assert first_moves(course) == {"ann": "a3", "bob.b": "c1"}


@pytest.mark.slow
def test_other_ways_to_a_helper(course):
    submit(course, "ann", ["%%writefile helper.py\nAT = 0", "import helper"], "helper.AT", {})
    submit(course, "bob", ["%run helper.py"], "AT", {"helper.py": "AT = -1"})
    cells = ["import sys\nsys.path.append('lib')", "from helper import AT"]
    submit(course, "cat", cells, "AT", {"lib/helper.py": "AT = -1"})
    script = "from gomoku_edu import Controller\nfrom helper import AT\n" + BOT.format("AT")
    write(course / "submitted/dan/duel/mine.py", script.encode("utf-16"))
    write(course / "submitted/dan/duel/helper.py", "AT = 0")
    assert first_moves(course) == {"ann": "a3", "bob": "c1", "cat": "c1", "dan": "a3"}


def test_files_that_are_no_longer_handed_in_are_removed(course):
    bots = course / "reports/duel/bots"
    submit(course, "ann", [], 0, {"old.py": "", "timestamp.txt": "2020-01-01 00:00:00 UTC"})
    assert grade(course, assignment="duel") == 0
    assert [file.name for file in (bots / "ann.files").iterdir()] == ["old.py"]
    (course / "submitted/ann/duel/old.py").unlink()
    assert grade(course, assignment="duel") == 0
    assert [file.name for file in bots.iterdir()] == ["ann.py"]


def test_globals_that_only_a_function_changes_go_with_the_bot(course):
    counts = "calls = 0\ndef place():\n    global calls\n    calls += 1\n    return 0"
    submit(course, "ann", [counts], "place()", {})
    builds = "TABLE = {}\ndef fill():\n    TABLE['best'] = -1\nfill()"
    tries = "def experiment():\n    TABLE['best'] = 0\n    print('tried')"
    submit(course, "bob", [f"{builds}\n{tries}\nexperiment()"], "TABLE['best']", {})
    assert first_moves(course) == {"ann": "a3", "bob": "c1"}

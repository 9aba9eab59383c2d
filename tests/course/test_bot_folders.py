"""Each bot plays in a folder of its own, with its helpers and its data."""

import csv
import os
from functools import partial
from pathlib import Path

import matplotlib
import pytest
from classroom import snapshot, write

from gomoku_edu import DumbAI, tournament
from gomoku_edu.cli import main
from gomoku_edu.running.bots import belongings
from gomoku_edu.running.bots.belongings import Belongings

small = partial(tournament, size=3, win_length=3, openings=[""], seconds=60, progress=False)
BOT = """{}
from gomoku_edu import Controller
class Mine(Controller):
    def next_move(self, game):
        return game.board.legal_moves()[{}]
"""
SCRIBBLE = """
import pathlib, tempfile
for folder in ["..", "../..", pathlib.Path.home(), tempfile.gettempdir(), "."]:
    assert not pathlib.Path(folder, "notes.txt").exists()
    pathlib.Path(folder, "notes.txt").write_text("mine")
open("results.csv", "w").close()
pathlib.Path(__file__).with_name("results.csv").write_text("mine")
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The instructor's working folder and home."""
    folder = write(tmp_path / "a/b/results.csv", "the instructor's").parent
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MPLCONFIGDIR", matplotlib.get_cachedir())
    monkeypatch.setenv("HOME", str(folder))
    return folder


def first_moves(result):
    assert [game.forfeit for game in result.games if game.forfeit] == []
    return {game.names[0]: game.start.move_name(game.moves[0]) for game in result.games}


def test_the_command_leaves_the_instructors_files_alone(here, tmp_path):
    for name in ("ann.py", "bob.py"):
        write(here / name, BOT.format(SCRIBBLE, 0))
    before, out = snapshot(tmp_path), tmp_path / "out"
    options = ["--openings", "1", "--size", "5", "--seconds", "60", "--workers", "2"]
    assert main(["tournament", ".", "--out", str(out), *options]) == 0
    with (out / "standings.csv").open(encoding="utf-8-sig") as file:
        assert [row["forfeits"] for row in csv.DictReader(file)] == ["0", "0"]
    assert {p: was for p, was in snapshot(tmp_path).items() if out not in p.parents} == before


def test_a_class_reads_the_notebooks_files_and_cannot_change_them(here, tmp_path):
    class Booked(DumbAI):
        def next_move(self, game):
            Path("results.csv").write_text("mine")
            place = int(Path(f"book{game.board.rows}.json").read_text())
            return game.board.legal_moves()[place * int(Path("tables/sign").read_text())]

    write(here / "book3.json", "1"), write(here / "tables/sign", "-1")
    before = snapshot(tmp_path)
    assert first_moves(small([Booked, DumbAI])) == {"Booked": "c1", "DumbAI": "a3"}
    assert snapshot(tmp_path) == before


def two_students(folder):
    """Each has a different helper.py, which has helpers and data of its own."""
    for name, place in (("ann", 0), ("bob", -1)):
        write(folder / name / "bot.py", BOT.format(SCRIBBLE + "import helper", "helper.PLACE"))
        write(folder / name / "helper.py", "from tools.books import PLACE".encode("utf-16"))
        write(folder / name / "tools/books.py", "from .reading import PLACE")
        write(folder / name / "tools/reading.py", "PLACE = int(open('data/place.txt').read())")
        write(folder / name / "data/place.txt", str(place))
    return [folder / "ann/bot.py", folder / "bob/bot.py"]


def test_each_bot_imports_its_own_helper_and_not_the_instructors(here, monkeypatch):
    write(here / "helper.py", "PLACE = 1")
    monkeypatch.syspath_prepend(here)
    assert first_moves(small(two_students(here))) == {"ann/bot": "a3", "bob/bot": "c1"}


@pytest.mark.slow
def test_a_cluster_needs_no_copy_of_the_files(here, monkeypatch, client):
    bots, read = two_students(here / "class"), Belongings.of_file

    def read_and_remove(self, path, source):
        files = read(self, path, source)
        path.parent.rename(here / f"gone-{path.parent.name}")
        return files

    monkeypatch.setattr(Belongings, "of_file", read_and_remove)
    assert first_moves(small(bots, client=client)) == {"ann/bot": "a3", "bob/bot": "c1"}
    assert (here / "results.csv").read_text() == "the instructor's"


@pytest.mark.slow
def test_helpers_in_a_folder_of_bots_do_not_enter(here):
    write(here / "ann.py", BOT.format("import os, helper", "helper.PLACE"))
    write(here / "bob.py", BOT.format("from tools.places import LAST", "LAST"))
    write(here / "helper.py", "PLACE = 0")
    write(here / "tools/__init__.py", "ONE = 1")
    write(here / "tools/places.py", "from . import ONE\nLAST = -ONE")
    with pytest.warns(UserWarning, match="(helper|places).py is left out"):
        assert first_moves(small(here)) == {"ann": "a3", "bob": "c1"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        ("", "utf-16"), ("", "utf-16-le"), ("", "utf-8-sig"), ("", "cp1252"),
        ("# -*- coding: utf-8 -*-", "cp1252"), ("# coding: cp1252", "utf-16"),
        ("# coding: mac-roman", "mac-roman"),
    ],
)  # fmt: skip
def test_a_file_plays_however_it_was_saved(here, first_line, encoding):
    source = BOT.format(f"{first_line}\n# Joué par Zoé", "-('Zoé' == 'Zo\\xe9')")
    write(here / "zoe.py", source.replace("\n", "\r\n").encode(encoding))
    assert first_moves(small(["zoe.py", DumbAI]))["zoe"] == "c1"


def test_only_what_a_bot_may_need_goes_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(belongings, "MOST_UNNAMED", 10)
    names = "helper.py rival.py small.txt lesson.ipynb .secret private/marks.csv 文档/a.txt"
    for name in names.split():
        write(tmp_path / name, "")
    write(tmp_path / "big.bin", "x" * 11), write(tmp_path / "my book.bin", "x" * 11)
    if os.name == "posix":
        (tmp_path / "data").mkdir()
        (tmp_path / "data/circle").symlink_to(tmp_path)
    source = b"import helper; open('my book.bin'); data = 1"
    files = Belongings().of_file(tmp_path / "bot.py", source)
    assert sorted(files) == ["helper.py", "my book.bin", "small.txt"]

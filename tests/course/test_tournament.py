"""Tournaments, played by real processes. Most games are tic-tac-toe, which is over quickly."""

import csv
import math
import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu import (
    Board,
    Controller,
    DumbAI,
    MinMaxAI,
    Player,
    RandomAI,
    Record,
    SmartAI,
    read_games,
    tournament,
)  # fmt: skip
from gomoku_edu.cli import main
from gomoku_edu.course.tournament import entrants
from gomoku_edu.course.tournament.openings import choose_openings
from gomoku_edu.course.tournament.ratings import fit_ratings
from gomoku_edu.running.bots import bot
from gomoku_edu.running.guest import MEGABYTE, Room

small = partial(tournament, size=3, win_length=3, openings=[""], progress=False)
FIRST_CELL = """
from gomoku_edu import Controller, SmartAI
class First(Controller):
    def next_move(self, game):
        return game.board.legal_moves()[0]
if __name__ == "__main__":
    raise SystemExit("only when run by hand")
"""


class Last(Controller):
    def next_move(self, game):
        print("thinking " * 100_000)
        return game.board.legal_moves()[-1]


def bad_as_x(action):
    class Bad(DumbAI):
        def next_move(self, game):
            return action(game) if self.me is Player.X else super().next_move(game)

    return Bad


def spin(game):
    while True:
        try:  # noqa: SIM105
            sum(range(10**12))
        except BaseException:
            pass


def recurse(game):
    return recurse(game)


def tamper(game):
    game._boards[-1] = Board()
    return (8, 8)


@pytest.fixture(scope="module")
def result():
    bots = {"=1+1": DumbAI, "<b>$x$": Last, "Zéro": lambda me: SmartAI(me, depth=6)}
    return small(bots, seconds=10)


def test_every_pair_plays_both_colours(result):
    assert [(*game.names, game.winner) for game in result.games] == [
        ("=1+1", "<b>$x$", "=1+1"),  # each fills its own row, and X is a move ahead
        ("<b>$x$", "=1+1", "<b>$x$"),
        ("=1+1", "Zéro", "Zéro"),
        ("Zéro", "=1+1", "Zéro"),
        ("<b>$x$", "Zéro", "Zéro"),
        ("Zéro", "<b>$x$", "Zéro"),
    ]
    assert result.games[0] == Record(Board(3, win_length=3), "a3 c1 b3 b1 c3")
    assert [each[:7] for each in result.standings] == [
        (1, "Zéro", 4, 4, 0, 0, 0), (2, "<b>$x$", 1, 1, 0, 3, 0), (2, "=1+1", 1, 1, 0, 3, 0),
    ]  # fmt: skip
    assert (result.points("Zéro", against="=1+1"), result.points("=1+1", "Zéro")) == (2, 0)
    with pytest.raises(ValueError, match="No bot is called"):
        result.points("nobody")


def test_it_shows_itself_and_names_stay_text(result):
    page = result._repr_html_()
    assert "&lt;b&gt;$x$" in page and "<b>$x$" not in page and "<svg" in page
    assert str(result).splitlines()[2].split()[:7] == ["1", "Zéro", "4", "4", "0", "0", "0"]


def test_saving(result, tmp_path):
    def table(name):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    result.save(tmp_path)
    result.save(tmp_path)  # a cell that saves can be run again
    assert [row[1] for row in table("standings.csv")] == ["name", "Zéro", "<b>$x$", "'=1+1"]
    assert table("cross-table.csv")[:2] == [
        ["name", "Zéro", "<b>$x$", "'=1+1"], ["Zéro", "", "2.0", "2.0"],
    ]  # fmt: skip
    saved = [read_games(tmp_path / row[0])[0] for row in table("games.csv")[1:]]
    assert [(each, each.names) for each in saved] == [(each, each.names) for each in result.games]
    (tmp_path / "standings.csv").unlink()
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(FileExistsError):
        result.save(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not (tmp_path / "standings.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (spin, "ran out of time (0.2 s)"),
        (lambda game: time.sleep(600), "ran out of time"),
        (lambda game: 1 / 0, "raised ZeroDivisionError: division by zero (in <lambda>, line"),
        (recurse, "raised RecursionError"),
        (lambda game: input(), "raised EOFError"),
        (lambda game: sys.exit(), "raised SystemExit"),
        (lambda game: os._exit(3), "crashed"),
        (lambda game: "b2", "played an illegal move: Bad.next_move returned 'b2'"),
        (lambda game: None, "Is a `return` missing?"),
        (tamper, "played an illegal move"),
    ],
)
def test_a_fault_forfeits_that_game_alone(action, reason):
    before = set(psutil.Process().children())
    result = small([bad_as_x(action), Last], seconds=0.2 if "time" in reason else 10)
    lost, played = result.games
    assert lost.winner == "Last" and reason in lost.forfeit and reason in str(result)
    assert played.board.is_over and not played.forfeit
    assert {each.name: each.forfeits for each in result.standings} == {"Bad": 1, "Last": 0}
    assert set(psutil.Process().children()) <= before


@pytest.mark.slow
def test_a_bot_that_hoards_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(bot, "ROOM", Room(memory=100 * MEGABYTE))
    greedy = bad_as_x(lambda game: (b"x" * 120 * MEGABYTE, time.sleep(20)))
    assert "more than 100 MB" in small([greedy, DumbAI], seconds=20).games[0].forfeit


@pytest.mark.slow
def test_starting_up_is_not_on_the_clock():
    class SlowStart(DumbAI):
        def __init__(self, me):
            super().__init__(me)
            time.sleep(1)

    assert not any(game.forfeit for game in small([SlowStart, DumbAI], seconds=0.5).games)


@pytest.mark.slow
def test_two_bots_that_cannot_start_both_lose():
    result = small({"a": lambda me: 5, "b": lambda me: DumbAI(me.opponent)})
    assert [(each.points, each.forfeits) for each in result.standings] == [(0, 2), (0, 2)]
    assert "not a Controller" in str(result) and "must play as X" in str(result)


@pytest.mark.slow
def test_a_draw_is_half_a_point_and_a_bot_hears_every_move():
    class Listening(SmartAI):
        heard = 0

        def game_changed(self, game):
            assert self.heard in (0, len(game.moves))
            self.heard = len(game.moves) + 1
            super().game_changed(game)

    result = small([Listening, Listening], openings=["b2 a1 c3 a3"], seconds=10)
    assert [(each.name, each.points, each.draws, each.rating) for each in result.standings] == [
        ("Listening", 1, 2, 1500), ("Listening (2)", 1, 2, 1500),
    ]  # fmt: skip


@pytest.mark.slow
def test_one_seed_gives_the_same_games_here_and_on_a_cluster(tmp_path, client):
    (tmp_path / "first.py").write_text(FIRST_CELL)
    run = partial(tournament, [RandomAI, tmp_path / "first.py"], seconds=10, progress=False)
    here = run(seed=3, workers=1)
    there = run(seed=3, client=client)
    assert (there.games, there.standings) == (here.games, here.standings)
    openings = [game.moves[:2] for game in here.games]
    assert openings[0] == openings[1] != openings[2] == openings[3]


@pytest.mark.slow
def test_finding_bots_in_files_and_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(bot, "LOADING_SECONDS", 2)
    files = {
        "a/bot.py": "from helper import DEPTH\n" + FIRST_CELL,
        "a/helper.py": "DEPTH = 1",
        "two.py": FIRST_CELL + "class Second(First): pass\nclass _Private(First): pass",
        "chosen.py": FIRST_CELL + "bot = lambda me: SmartAI(me, 1)",
        "broken.py": "def (",
        "asleep.py": "import time; time.sleep(60)",
        ".ipynb_checkpoints/two.py": FIRST_CELL,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
    with pytest.warns(UserWarning, match="helper.py is left out"):
        found = {each.name: each for each in entrants.gather(tmp_path, workers=2, client=None)}
    assert list(found) == ["a/bot", "asleep", "broken", "chosen", "two.First", "two.Second"]
    assert "SyntaxError" in found["broken"].fault and "out of time" in found["asleep"].fault
    assert (found["chosen"].maker, found["a/bot"].fault) == ("bot", "")


@pytest.mark.slow
def test_the_command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit('not the real one')")
    for student, code in [("student-001", FIRST_CELL), ("student-002", "def (")]:
        (tmp_path / student).mkdir()
        (tmp_path / student / "bot.py").write_text(code)
    command = ["tournament", "student-001/bot.py", "student-002/bot.py", "--out", "out"]
    assert main([*command, "--openings", "1"]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[2].split()[:3] == ["1", "student-001/bot", "2"]
    assert "student-002/bot could not be loaded: it raised SyntaxError" in printed
    assert len(list((tmp_path / "out" / "games").iterdir())) == 2
    assert main(command) == 1
    assert "already in use" in capsys.readouterr().err


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from gomoku_edu import DumbAI, tournament\n"
        "class Mine(DumbAI): pass\n"
        "result = tournament([Mine, DumbAI], size=3, win_length=3, openings=[''])\n"
        "print([game.winner for game in result.games])"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=120)
    assert done.stdout.strip() == b"['Mine', 'DumbAI']"


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        ([DumbAI], {}, "two bots or more"),
        ([DumbAI, SmartAI(Player.X)], {}, "must play both"),
        ([DumbAI, 3], {}, "not a bot"),
        ([DumbAI, MinMaxAI], {}, "Write its estimate and moves"),
        ([DumbAI, lambda: 1], {}, "from `me` alone"),
        ([DumbAI, "missing.py"], {}, "no file or folder"),
        ([DumbAI, DumbAI], {"seconds": 0}, "above 0"),
        ([DumbAI, DumbAI], {"seconds": math.nan}, "above 0"),
        ([DumbAI, DumbAI], {"openings": 0}, "from 1 to 85"),
        ([DumbAI, DumbAI], {"openings": ["e5 e5"]}, "Opening 1: Move 2"),
        ([DumbAI, DumbAI], {"workers": 0}, "workers must be"),
    ],
)
def test_bad_arguments(bots, options, message):
    with pytest.raises((TypeError, ValueError, FileNotFoundError), match=message):
        tournament(bots, **options)


def test_openings_are_seeded_and_different():
    assert choose_openings(Board(), 5, seed=1) == choose_openings(Board(), 5, seed=1)
    assert choose_openings(Board(), 5, seed=1) != choose_openings(Board(), 5, seed=2)
    # Up to symmetry, tic-tac-toe has 12 positions after two moves.
    assert len(set(choose_openings(Board(3, win_length=3), 12, seed=0))) == 12
    with pytest.raises(ValueError, match="from 1 to 12"):
        choose_openings(Board(3, win_length=3), 13, seed=0)


@given(st.integers(2, 6), st.integers(1, 200), st.data())
def test_ratings_predict_each_bots_score(count, games, data):
    points = [[0] * count for _ in range(count)]
    for a in range(count):
        for b in range(a):
            points[a][b] = data.draw(st.integers(0, 2 * games)) / 2
            points[b][a] = games - points[a][b]
    ratings = [rating for rating, _ in fit_ratings(points)]
    assert sum(ratings) / count == pytest.approx(1500)
    for mine, scored in zip(ratings, points, strict=True):
        chances = sum(1 / (1 + 10 ** ((other - mine) / 400)) for other in ratings) - 0.5
        assert chances * (games + 1 / (count - 1)) == pytest.approx(sum(scored) + 0.5)


def test_the_margin_of_an_even_match():
    # In 100 even games the log-odds have a standard error of 0.2, and each rating half of it.
    [(_, margin), _] = fit_ratings([[0, 49.5], [49.5, 0]])
    assert margin == pytest.approx(1.96 * 0.1 * 400 / math.log(10))

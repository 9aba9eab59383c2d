"""Practising from a terminal: built-in players by name, and another game from a file."""

import csv
import pickle
import sys
import time
from types import SimpleNamespace

import pytest

from gomoku_edu import Board, Game, MonteCarloAI, Player, Tree, tournament
from gomoku_edu.cli import main
from gomoku_edu.course.tournament.game_file import read_game
from gomoku_edu.running.bots.built_in import built_in
from gomoku_edu.running.bots.timed import Timed

NIM = """
from dataclasses import dataclass
from enum import Enum
from gomoku_edu import Player

class Take(Enum):
    ONE = 1
    TWO = 2

@dataclass(frozen=True)
class Nim:
    sticks: int = 10
    to_move: Player = Player.X
    is_over = property(lambda self: self.sticks == 0)
    def legal_moves(self):
        return [take for take in Take if take.value <= self.sticks]
    def play(self, move):
        return Nim(self.sticks - move.value, self.to_move.opponent)
    def utility(self, player):
        return -1 if player is self.to_move else 1

if __name__ == "__main__":
    input()
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("sticks", None)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("text", "made"),
    [
        ("SmartAI", "SmartAI(Player.O, depth=4)"),
        *((text, "SmartAI(Player.O, depth=2)") for text in
          ["SmartAI:2", "smartai:depth=2", "SmartAI(depth = 2)", "SmartAI(2)"]),
        ("RandomAI()", "RandomAI(Player.O)"),
        ("MonteCarloAI:50", "MonteCarloAI(Player.O, iterations=50)"),
    ],
)  # fmt: skip
def test_names(text, made):
    assert repr(pickle.loads(built_in(text).maker)(Player.O)) == made


@pytest.mark.parametrize(
    ("text", "allowed", "given"),
    [("ExpertAI", 0.2, 0.2), ("ExpertAI", 7, 7), ("ExpertAI", float("inf"), 1),
     ("ExpertAI:0.5", 7, 0.5), ("ExpertAI:3s", 7, 3), ("ExpertAI:seconds=3", 2, 2)],
)  # fmt: skip
def test_expert_ai_is_given_the_lesser_time(text, allowed, given, monkeypatch):
    seen = []
    move = lambda ai, game: seen.append(ai.seconds) or "e5"  # noqa: E731
    monkeypatch.setattr("gomoku_edu.ExpertAI.next_move", move)
    bot = pickle.loads(built_in(text).maker)(Player.X)
    bot.allowed = allowed
    Game().add_listener(bot)
    assert seen == [given]


@pytest.mark.slow
def test_a_timed_monte_carlo_search_grows_until_the_time_is_up():
    class Growing(MonteCarloAI):
        def search(self, board):
            while self.iterations > 80:
                time.sleep(0.01)
            return SimpleNamespace(move=board.locations[self.iterations])

    game = Game(Board(15))
    game.add_listener(Timed(Growing(Player.X, 30), seconds=5, uses_it_all=True))
    assert game.moves == (game.board.locations[80],)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("SmartAI:0", "above 0"),
        ("SmartAI:0.5", "depth must be a whole number"),
        ("SmartAI:deep", "SmartAI:depth=N or SmartAI:seconds=N"),
        ("ExpertAI:depth=3", "write ExpertAI:seconds=N"),
        ("RandomAI:2", "has no depth or time"),
        ("SmortAI", "A built-in player is written like RandomAI"),
    ],
)
def test_a_wrong_name(name, message, capsys):
    assert main(["tournament", "DumbAI", name]) == 1
    assert message in capsys.readouterr().err


def test_a_player_that_needs_a_board_is_refused_at_once():
    with pytest.raises(ValueError, match="SmartAI plays only on a Board"):
        tournament(["SmartAI", "DumbAI"], board=Tree([[1, 2], [3, 4]]))


@pytest.mark.slow
def test_practising_twice_keeps_both_rounds(tmp_path):
    (tmp_path / "mine.py").write_text("from gomoku_edu import DumbAI as bot")
    for rival, out in [("SmartAI", "gomoku-tournament"), ("ExpertAI:0.1", "gomoku-tournament-2")]:
        assert main(["tournament", "mine.py", rival, "--openings", "1", "--seconds", "5"]) == 0
        table = rows(tmp_path / out / "standings.csv")
        assert [(row["name"], row["wins"], row["forfeits"]) for row in table] == [
            (rival, "2", "0"), ("mine", "0", "0"),
        ]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("folder", [".", "bots"])
def test_another_game_whose_moves_a_bot_imports(tmp_path, folder):
    (tmp_path / "bots").mkdir()
    (tmp_path / "sticks.py").write_text(NIM, encoding="utf-16")
    (tmp_path / folder / "mine.py").write_text(
        "from gomoku_edu import Controller\nfrom sticks import Nim, Take\n"
        "class Mine(Controller):\n    def next_move(self, game):\n"
        "        assert isinstance(game.board, Nim)\n"
        "        return Take(game.board.sticks % 3 or 1)"
    )
    options = ["--game", "sticks.py", "--openings", "2", "--seconds", "10", "--out", "out"]
    assert main(["tournament", f"{folder}/mine.py", "DumbAI", *options]) == 0
    games = rows(tmp_path / "out" / "games.csv")
    assert [(game["winner"], game["forfeit"]) for game in games] == [("mine", "")] * 4


@pytest.mark.slow
@pytest.mark.parametrize("file", ["sticks.py", "sticks.PY"])
def test_a_game_and_its_bot_in_one_file(tmp_path, file):
    (tmp_path / file).write_text(
        f"{NIM}from gomoku_edu import Controller\nclass Mine(Controller):\n"
        "    def next_move(self, game): return Take(game.board.sticks % 3 or 1)"
    )
    options = ["--game", file, "--openings", "1", "--seconds", "10", "--out", "out"]
    assert main(["tournament", file, "DumbAI", *options]) == 0
    games = rows(tmp_path / "out" / "games.csv")
    assert [(game["winner"], game["forfeit"]) for game in games] == [("sticks", "")] * 2


@pytest.mark.parametrize(
    ("more", "name", "sticks"),
    [
        ("example = Nim(3)", "", 10),
        ("game = Nim().play(Take.ONE)", "", 10),
        ("start = Nim(4)", "", 4),
        ("def make(): return Nim(5)", ":make", 5),
        ("short = Nim(6)", ":short", 6),
    ],
)
def test_which_game_a_file_means(tmp_path, more, name, sticks):
    (tmp_path / "sticks.py").write_text(NIM + more)
    assert read_game(f"sticks.py{name}").sticks == sticks


@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        ("x = 1", "sticks.py", "has no game"),
        ("\n1 / 0", "sticks.py", "sticks.py, line 2: ZeroDivisionError"),
        (NIM + "class Big(Nim): pass", "sticks.py", "several games: Nim, Big"),
        (NIM.replace("int = 10", "int"), "sticks.py", "`start = ...` can give"),
        (NIM.replace("-1 if", "1 / 0 if"), "sticks.py", "random moves, sticks.py, line 20: Zero"),
        (NIM, "sticks.py:Nym", "defines no Nym"),
        (NIM, "stix.py", "There is no .py file"),
    ],
)
def test_a_file_without_one_game(tmp_path, capsys, code, name, message):
    (tmp_path / "sticks.py").write_text(code)
    assert main(["tournament", "DumbAI", "RandomAI", "--game", name]) == 1
    assert message in capsys.readouterr().err

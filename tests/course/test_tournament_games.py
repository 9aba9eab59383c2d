"""Tournaments at games other than five in a row. The classes are local, as in a notebook."""

import subprocess
import sys
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

import pytest
from games import Nim, O, X

from gomoku_edu import Board, Controller, DumbAI, RandomAI, Tree, minimax, tournament
from gomoku_edu.course.tournament import referee
from gomoku_edu.course.tournament.openings import choose_openings
from gomoku_edu.running.bots.bot_host import Ticket

run = partial(tournament, seconds=20, progress=False)


def test_a_perfect_player_wins_at_nim_and_the_games_are_saved(tmp_path):
    class Perfect(Controller):
        def next_move(self, game):
            return minimax(game.board).move

    result = run([Perfect, DumbAI], board=Nim(9), openings=[""])
    assert [game.winner for game in result.games] == ["Perfect", "Perfect"]
    assert result.games[0].moves == (1, 1, 3, 1, 3) and result.games[0].board.is_over
    assert "2 games of Nim" in str(result) and "sticks" in result.games[0]._repr_html_()
    text = (result.save(tmp_path) / "games" / "0.txt").read_text()
    assert text.startswith("X: Perfect\nO: DumbAI\n\n1. 1\n2. 1\n3. 3") and "Perfect won" in text


@pytest.mark.slow
def test_dice_extra_turns_and_moves_of_a_class_of_their_own():
    Act = Enum("Act", "roll hold")

    @dataclass(frozen=True)
    class Race:
        """Roll until you hold or roll a 0. The first to 6 wins, which is worth 1 to 0."""

        points: tuple = (0, 0)
        to_move: object = X
        rolling: bool = False

        @property
        def is_over(self):
            return max(self.points) >= 6

        def legal_moves(self):
            return list(Act)

        def outcomes(self):
            return [(0.25, 0), (0.75, 1)] if self.rolling else []

        def play(self, move):
            if move is Act.roll:
                return replace(self, rolling=True)
            if move != 1:
                return Race(self.points, self.to_move.opponent)
            x, o = self.points
            return Race((x + 1, o) if self.to_move is X else (x, o + 1), self.to_move)

        def utility(self, player):
            return int(self.points[player is O] >= 6)

    class Timid(Controller):
        def next_move(self, game):
            return Act.hold

    first, again = (run([DumbAI, Timid], board=Race(), openings=1, seed=2) for _ in range(2))
    assert [(game.winner, game.forfeit) for game in first.games] == [("DumbAI", "")] * 2
    assert [game.moves for game in first.games] == [game.moves for game in again.games]


@pytest.mark.slow
def test_each_of_two_turns_in_a_row_is_asked_for_and_an_endless_game_is_a_draw(monkeypatch):
    @dataclass(frozen=True)
    class Endless:
        count: int = 0
        is_over = False

        @property
        def to_move(self):
            return O if self.count % 4 == 3 else X

        def legal_moves(self):
            return list({"north", "south", "east", "west"})

        def play(self, move):
            return Endless(self.count + 1)

        def utility(self, player):
            raise AssertionError

    class Eastward(Controller):
        def next_move(self, game):
            return "east"

    monkeypatch.setattr(referee, "MOST_MOVES", 9)
    game, _ = run([Eastward, Eastward], board=Endless(), openings=[""]).games
    assert (game.moves, game.winner, game.forfeit) == (("east",) * 9, None, "")
    assert "did not end" in repr(game)


@pytest.mark.slow
def test_a_subclass_of_board_keeps_its_rules():
    class Edges(Board):
        def legal_moves(self):
            return [cell for cell in super().legal_moves() if cell != (1, 1)]

    class Central(Controller):
        def next_move(self, game):
            return "b2"

    result = run([Central, RandomAI], board=Edges(3, win_length=3), openings=[""])
    assert all("b2 (1, 1) is not legal" in game.forfeit for game in result.games)


def test_openings_of_any_game():
    assert len({each.moves for each in choose_openings(Nim(9), 9, seed=1)}) == 9
    assert [each.moves for each in choose_openings(Nim(2), 2, seed=1)] == [(1,), (1,)]
    assert [each.moves for each in choose_openings(Nim(9), ["1, 2", [3]], 0)] == [(1, 2), (3,)]
    assert choose_openings(Tree({"up": [[1]]}), "up b1", 0)[0].moves == (0, 0)


def test_a_ticket_finds_its_move_in_another_order():
    class Backwards(Nim):
        def legal_moves(self):
            return super().legal_moves()[::-1]

    assert Ticket.of(Nim(5), 1).move_in(Backwards(5)) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"board": Nim}, "is a class"),
        ({"board": Nim(0)}, "already over"),
        ({"board": Nim(5), "size": 3}, "leave out size"),
        ({"board": Nim(5), "openings": ["1 7"]}, "Opening 1: Move 2: '7' is not legal"),
        ({"board": Nim(5), "openings": [1, 2]}, "give a list of moves"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        tournament([DumbAI, DumbAI], **options)


@pytest.mark.slow
def test_it_needs_neither_numpy_nor_matplotlib():
    code = """
import sys
sys.modules.update(numpy=None, matplotlib=None)
from gomoku_edu import DumbAI, tournament
result = tournament([DumbAI, DumbAI], size=3, win_length=3, openings=[""], seconds=20)
print("Elo rating" in result._repr_html_(), result.standings[0].rating)
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True", b"1500"]

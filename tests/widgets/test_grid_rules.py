"""What `play` makes of a user's grid: columns, winning lines, and forced moves."""

import random
import re
from dataclasses import dataclass, replace

import pytest
from games import O, X
from other_games import ConnectFour, Sticks

from gomoku_edu import Player, play
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play.why.tactics import urgent

ALL_WAYS = (0, 1), (1, 0), (1, 1), (1, -1)


@dataclass(frozen=True)
class Rows:
    """Three in a row on 4×4, with numbered cells. Subclasses change what wins."""

    cells: str = "." * 16
    to_move: Player = X
    ways, marks = ALL_WAYS, "RY"

    @property
    def grid(self):
        return [self.cells[n : n + 4] for n in range(0, 16, 4)]

    def lines(self):
        marks = {divmod(n, 4): mark for n, mark in enumerate(self.cells) if mark != "."}
        starts = [(row, col, down, across) for row, col in marks for down, across in self.ways]
        lines = [
            [(r + n * down, c + n * across) for n in range(3)] for r, c, down, across in starts
        ]
        return {c for line in lines if len(set(map(marks.get, line))) == 1 for c in line}

    @property
    def is_over(self):
        return bool(self.lines()) or "." not in self.cells

    def legal_moves(self):
        return [n for n, mark in enumerate(self.cells) if mark == "."]

    def play(self, move):
        cells = self.cells[:move] + self.marks[self.to_move is O] + self.cells[move + 1 :]
        return replace(self, cells=cells, to_move=self.to_move.opponent)

    def utility(self, player):
        return 0 if not self.lines() else -1 if player is self.to_move else 1


class Misere(Rows):
    def utility(self, player):
        return -super().utility(player)


class NoDiagonals(Rows):
    ways = ALL_WAYS[:2]


class LastMoveWins(Rows):
    """Lines abound, and mean nothing."""

    @property
    def is_over(self):
        return "." not in self.cells

    def utility(self, player):
        return -1 if player is self.to_move else 1


class CornerWins(LastMoveWins):
    @property
    def is_over(self):
        return self.cells[0] != "."


class Lettered(ConnectFour):
    def legal_moves(self):
        return ["gfedcba"[n] for n in super().legal_moves()]

    def play(self, move):
        after = super().play("gfedcba".index(move))
        return Lettered(after.columns, after.to_move)


def marked_endings(start, games=40):
    rules, dice = GridRules(start), random.Random(5)
    for _ in range(games):
        last = start
        while not last.is_over:
            before, last = last, last.play(dice.choice(last.legal_moves()))
        yield last, {cell for run in rules.winning_runs(before, last) for cell in run}


def fours_of(grid):
    marks = {(r, c): m for r, row in enumerate(grid) for c, m in enumerate(row) if m != "."}
    lines = [[(r + n * d, c + n * a) for n in range(4)] for r, c in marks for d, a in ALL_WAYS]
    return {cell for line in lines if len(set(map(marks.get, line))) == 1 for cell in line}


@pytest.mark.parametrize(
    "start", [ConnectFour(), Lettered(), ConnectFour(("XXX", "OO", "O", "", "", "", "")), Rows()]
)
def test_the_line_that_won_is_marked(start):
    whole = 0
    for last, marked in marked_endings(start):
        won = last.lines() if isinstance(last, Rows) else fours_of(last.grid)
        assert marked <= won and bool(marked) == bool(won)
        whole += marked == won
    assert whole >= 36  # of two lines at once, one may be of a length that no trial game showed


@pytest.mark.parametrize("start", [Misere(), LastMoveWins(), CornerWins(), Sticks()], ids=repr)
def test_no_line_is_marked_where_lines_do_not_win(start):
    assert not any(marked for _, marked in marked_endings(start))


def test_a_line_that_does_not_count_is_never_marked():
    assert all(marked <= last.lines() for last, marked in marked_endings(NoDiagonals(), 200))


def test_columns_are_found_whatever_the_moves_are_called():
    full = ("XOXOXO", "", "X", "", "", "", "O")
    for kind in (ConnectFour, Lettered):
        assert GridRules(kind()).columns(kind(full)) == [1, 2, 3, 4, 5, 6]
    top_row_left = Rows("...." + "RRYY" + "YYRR" + "RRYY")  # whose moves are 0, 1, 2 and 3
    for start in (Rows(), top_row_left):
        assert GridRules(start).columns(top_row_left) == []


def test_a_number_is_a_turn_or_a_move_but_never_both():
    for start, words in [(ConnectFour(), "column 3"), (Rows(), "move 3")]:
        panel = play(start, x="human", o="human", depth=1)
        panel.move(3)
        assert f"Turn 1: X played {words}." in panel._status.value
        panel.why()
        assert panel.wait(60) and f"After {words}," in panel.explanation


def test_wins_and_forced_moves_in_connect_four():
    def winners(position):
        return [m for m in position.legal_moves() if fours_of(position.play(m).grid)]

    rules, dice, told = GridRules(ConnectFour()), random.Random(3), set()
    for _ in range(15):
        position = ConnectFour()
        while not position.is_over:
            moves, them = position.legal_moves(), position.to_move.opponent
            move, wins = dice.choice(moves), winners(position)
            after = position.play(move)
            safe = [] if wins else [m for m in moves if not winners(position.play(m))]
            if wins:
                right = "wins at once" if move in wins else f"misses a win: column {wins[0]} wins"
            elif move not in safe:
                right = f"lets {them} win at once, with column {winners(after)[0]}"
            else:
                right = f"is forced: any other move lets {them}" * (len(safe) == 1 < len(moves))
            found = urgent(position, move, rules, "It")
            assert found.text.startswith(f"It {right}") if right else found is None
            told.update(re.findall(r"^\w+", right))
            position = after
    assert told == {"wins", "misses", "lets", "is"}

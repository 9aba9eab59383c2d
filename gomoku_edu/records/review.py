"""What the search makes of each position of a game, and where its opinion changes."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, takewhile
from math import inf
from typing import NamedTuple

from gomoku_edu.players.smart import SmartAI
from gomoku_edu.records.last_chance import LastChance, last_chance
from gomoku_edu.records.record import Record
from gomoku_edu.rules.player import Player
from gomoku_edu.search.arguments import check_depth
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import value_text

MOST_SWINGS = 3


class Opinion(NamedTuple):
    """Two searches of one position, for X. They are the same search when X is to move."""

    full: SearchResult
    level: SearchResult  # its horizon falls after the same player's move all through the game


class Review:
    """A game's positions, and the opinions of them that have been worked out so far.

    Whoever moves last before the horizon looks better than they are, so at one depth the values
    would zigzag. A ply less on O's turns keeps that last mover the same.

    >>> from gomoku_edu import Board
    >>> review = Review(Record(Board(), "e5"), depth=2)
    >>> review.finish()
    >>> review.opinions[1].full.value, review.values()
    (52, [3, 3])
    """

    def __init__(self, record: Record, depth: int = 4) -> None:
        self.record, self.depth = record, check_depth(depth, least=2)
        self.boards = record._boards()
        self.last = len(self.boards) - 1
        self.opinions: dict[int, Opinion] = {}  # by the number of moves played

    def finish(self, wanted: Callable[[], int] = lambda: 0) -> None:
        """Search the positions in order, but let the `wanted` one jump the queue."""
        while missing := [n for n in range(self.last + 1) if n not in self.opinions]:
            number = urgent if (urgent := wanted()) in missing else missing[0]
            board = self.boards[number]
            full = level = SmartAI(Player.X, self.depth).search(board)
            if board.to_move is Player.O:
                level = SmartAI(Player.X, self.depth - 1).search(board)
            self.opinions[number] = Opinion(full, level)

    def values(self) -> list[float]:
        """X's value after 0, 1, 2… moves, up to the first position that has none yet."""
        known = takewhile(self.opinions.__contains__, count())
        return [self.opinions[number].level.value for number in known]

    @cached_property
    def last_chance(self) -> LastChance | None:
        """Where the game was lost. It needs none of the opinions.

        >>> from gomoku_edu import Board
        >>> print(Review(Record(Board(3, win_length=3), "b2 b1 c1 a3 c3 c2 a1")).last_chance)
        O played b1, and X could then force a win.
        Playing a3 instead holds, as far as the search looked.
        """
        given = getattr(self.record, "_opening", 0)  # a tournament's games have this
        return last_chance(self.boards, self.record.moves, given)

    def turning_points(self) -> dict[int, str]:
        """The changes in the values so far, and the move that lost, if the loser had a better."""
        values, chance = self.values(), self.last_chance
        points = turning_points(values, self.record.start.win_length)
        if chance and chance.better and chance.number < len(values):
            points.setdefault(chance.number, str(chance).removesuffix("."))
        return dict(sorted(points.items()))


def turning_points(values: Sequence[float], win_length: int) -> dict[int, str]:
    """The moves after which a win appears or vanishes, and the few largest other swings.

    A swing must be worth half of a line that lacks one mark: 500 in five-in-a-row.

    >>> turning_points([0, 20, -700, -650, -inf, -inf], win_length=5)
    {2: 'the value falls from 20 to −700', 4: 'the search sees a win for O'}
    """
    points, swings = {}, []
    for move, (before, after) in enumerate(zip(values, values[1:], strict=False), start=1):
        if before == after:
            continue
        if abs(after) == inf:
            points[move] = f"the search sees a win for {_winner(after)}"
        elif abs(before) == inf:
            points[move] = f"the search no longer sees a win for {_winner(before)}"
        elif 2 * abs(after - before) >= 10 ** (win_length - 2):
            verb = "rises" if after > before else "falls"
            text = f"the value {verb} from {value_text(before)} to {value_text(after)}"
            swings.append((-abs(after - before), move, text))
    points |= {move: text for _, move, text in sorted(swings)[:MOST_SWINGS]}
    return dict(sorted(points.items()))


def _winner(value: float) -> Player:
    return Player.X if value > 0 else Player.O

"""Cells, lines of cells, and the way that people write them."""

import operator
import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from gomoku_edu.rules.errors import UnreadableMoveError


class Location(NamedTuple):
    """A cell, counted from zero at the top left.

    Its name counts rows from the bottom, so it depends on the board: see `Board.move_name`.

    >>> Location(row=4, col=2) == (4, 2)
    True
    """

    row: int
    col: int


class Line(tuple[Location, ...]):
    """Adjacent cells in a row, column or diagonal: as many as it takes to win.

    >>> line = Line(Location(0, col) for col in range(5))
    >>> len(line), Location(0, 3) in line
    (5, True)
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Line({[tuple(cell) for cell in self]})"


Move = Location | Sequence[int] | str

_NAME = re.compile(r"\s*([a-zA-Z])\s*([0-9]{1,3})\s*")
_WORD = re.compile(r"[a-zA-Z][0-9]+|[^\s,;]+")


def name_of(location: Location, rows: int) -> str:
    """A column letter and a row number, counted from the bottom.

    >>> name_of(Location(4, 4), rows=9)
    'e5'
    """
    return f"{ascii_lowercase[location.col]}{rows - location.row}"


def read_location(move: object, rows: int) -> Location:
    """Read a name or a (row, col) pair. The result may lie off the board.

    >>> read_location("A9", rows=9)
    Location(row=0, col=0)
    """
    if isinstance(move, str):
        if name := _NAME.fullmatch(move):
            return Location(rows - int(name[2]), ascii_lowercase.index(name[1].lower()))
    elif not isinstance(move, set | frozenset | dict | bytes):
        try:
            row, col = move  # type: ignore[misc]
            return Location(operator.index(row), operator.index(col))  # type: ignore[has-type]
        except (TypeError, ValueError):
            pass
    raise UnreadableMoveError(
        f"Cannot read {move!r:.60} as a move. Write a column letter and a row number, "
        'like "e5", or a (row, col) pair of whole numbers, like (4, 4).'
    )


def split_moves(text: str) -> list[str]:
    """Split a written list of moves, whether it is spaced or joined.

    >>> split_moves("h8i9, j10")
    ['h8', 'i9', 'j10']
    """
    return _WORD.findall(text)

"""The first moves of each game. Without them, two bots would play one game over and over."""

import random
from collections.abc import Iterable
from itertools import permutations
from typing import Any

from gomoku_edu.records.record import Record
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location

RADIUS = 2  # how far from the centre an opening stone may be


def choose_openings(empty: Board, openings: Any, seed: int) -> list[Record]:
    """So many openings of two stones, none a mirror image of another; or the ones given.

    >>> [len(each.moves) for each in choose_openings(Board(), 3, seed=0)]
    [2, 2, 2]
    """
    if isinstance(openings, Iterable):
        return _given(empty, [openings] if isinstance(openings, str) else list(openings))
    near = [
        cell
        for cell in empty.locations
        if max(abs(2 * cell.row + 1 - empty.rows), abs(2 * cell.col + 1 - empty.cols)) <= 2 * RADIUS
    ]
    different = sorted({min(_mirror_images(pair, empty)) for pair in permutations(near, 2)})
    if type(openings) is not int or not 1 <= openings <= len(different):
        raise ValueError(
            f"openings must be a whole number from 1 to {len(different)} on this board, not "
            f'{openings!r}. Or list them, like ["e5 d4", "e5 e6"]; [""] is the empty board.'
        )
    choose = random.Random(seed)
    choose.shuffle(different)
    # Any of the images will do: a fixed one would always put X towards the top left.
    return [Record(empty, choose.choice(_mirror_images(p, empty))) for p in different[:openings]]


def _given(empty: Board, openings: list[Any]) -> list[Record]:
    if not openings:
        raise ValueError('The list of openings is empty. Use [""] for the empty board.')
    records = []
    for number, moves in enumerate(openings, start=1):
        try:
            records.append(Record(empty, moves))
        except ValueError as error:
            raise type(error)(f"Opening {number}: {error}") from None
        if records[-1].board.is_over:
            raise ValueError(f"Opening {number} is a finished game. Take some moves off its end.")
    return records


def _mirror_images(cells: tuple[Location, ...], board: Board) -> list[tuple[Location, ...]]:
    bottom, right = board.rows - 1, board.cols - 1
    images = [
        tuple(Location(abs(down - row), abs(across - col)) for row, col in cells)
        for down in (0, bottom)
        for across in (0, right)
    ]
    if bottom == right:
        images += [tuple(Location(col, row) for row, col in image) for image in images]
    return images

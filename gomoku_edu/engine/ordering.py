"""Move ordering: try the moves that look best first, so that cutoffs come sooner.

Alpha-beta's value does not depend on the order, but its work does. With the best move always
first it visits about the square root of minimax's leaves, and so looks twice as far.
"""

from collections.abc import Iterator
from math import inf, nextafter
from typing import Any

from gomoku_edu.engine.fast.incremental import ScoredBoard
from gomoku_edu.rules.board import Board
from gomoku_edu.search.values import INFINITY, Ending
from gomoku_edu.weights import WholeWeights


def best_first(board: Board, moves: list[Any], weights: WholeWeights) -> list[Any]:
    """The moves that win, then the rest by how much they raise the mover's line estimate.

    >>> board = Board.from_moves("e5 a1 e6 a2")
    >>> moves = [board.locate(name) for name in ("i9", "d4", "e4")]
    >>> [board.move_name(move) for move in best_first(board, moves, (0, 1, 10, 100, 1000, 10000))]
    ['e4', 'd4', 'i9']
    """
    scored = ScoredBoard.of(board, weights)

    def promise(move: Any) -> tuple[bool, int]:
        cell = board._number(move)
        return cell in scored.wins, scored.gains[cell]

    return sorted(moves, key=promise, reverse=True)


def likely_first(scored: ScoredBoard, hint: int | None, width: int | None) -> Iterator[int]:
    """The fast search's order: the `hint`, which was best here before, and then by gain.

    It is a generator because the first move usually cuts off, and then nothing is sorted.
    """
    if hint is not None:
        yield hint
    scored.moves.sort(key=scored.gains.__getitem__, reverse=True)
    for cell in scored.moves[:width]:
        if cell != hint:
            yield cell


def nudged(value: float, step: int) -> float:
    """A value a little above (step = 1) or below (step = −1) this one.

    Ordering must not change which of two equal moves is chosen. Alpha-beta cannot tell
    "equal to α" from "worse than α", so a move that would win a tie gets a nudged window.

    >>> nudged(54, -1)
    53
    """
    if isinstance(value, Ending):
        return Ending(value, value.plies + (-step if value > 0 else step))
    if value in (inf, -inf):
        return INFINITY if step > 0 else -INFINITY
    return value + step if value + step != value else nextafter(value, step * inf)

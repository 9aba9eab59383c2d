"""An estimate, taken apart into its lines."""

from collections import Counter
from functools import lru_cache
from typing import Any

from gomoku_edu.heuristics import line_estimate
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line
from gomoku_edu.rules.player import Player
from gomoku_edu.weights import Weights, weights_for


def counted_lines(board: Any, searcher: Any) -> dict[Player, Counter[float]] | None:
    """How many lines of each weight make up the estimate. None if it is not that sum."""
    weights = estimate_weights(board, searcher)
    if weights is None:
        return None
    return {
        player: Counter(
            weights[marks] for _, marks in winnable_lines(board, player) if weights[marks]
        )
        for player in Player
    }


def estimate_weights(board: Any, searcher: Any) -> Weights | None:
    """The weights with which the line heuristic gives the searcher's estimate, if any do."""
    if not isinstance(board, Board) or board.is_over or not hasattr(searcher, "estimate"):
        return None
    try:
        weights = weights_for(board, getattr(searcher, "weights", None))
    except (TypeError, ValueError):  # a student's `weights` may mean something else
        return None
    same = searcher.estimate(board) == line_estimate(board, searcher.me, weights=weights)
    return weights if same else None


@lru_cache(maxsize=8)  # the sum, the bands and the crop all ask
def winnable_lines(board: Board, player: Player) -> list[tuple[Line, int]]:
    """The lines that hold no opposing mark, and the player's marks in each."""
    mine = {cell for cell, owner in board.stones.items() if owner is player}
    theirs = board.stones.keys() - mine
    return [(line, len(mine.intersection(line))) for line in board.lines if theirs.isdisjoint(line)]

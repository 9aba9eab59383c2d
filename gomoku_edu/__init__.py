"""Learn minimax and alpha-beta search by playing five-in-a-row.

In a notebook, start with `play()`. The manual is in the project's docs folder.
"""

from importlib import import_module as _import_module
from typing import Any as _Any

from gomoku_edu.heuristics import adjacent_moves, line_estimate, line_score
from gomoku_edu.players.controller import Controller, DumbAI, RandomAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.game import Game, GameListener
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.textbook import alphabeta, minimax
from gomoku_edu.search.tree import Tree

# These load on first use, so that importing the package is quick and needs no Jupyter.
_LAZY = {
    "ExpertAI": "players.expert",
    "trace": "tracing.run",
    "Trace": "tracing.trace",
    "Node": "tracing.node",
    "Limits": "tracing.limits",
    "Record": "records.record",
    "read_games": "records.reading",
    "draw_board": "drawing.board",
    "draw_tree": "drawing.tree",
    "play": "widgets.play",
    "explore": "widgets.explorer",
    "compare": "widgets.explorer",
    "heuristic_lab": "widgets.heuristic_lab",
    "pruning_lab": "widgets.pruning_lab",
    "practice": "widgets.practice",
    "replay": "widgets.replay",
    "check_moves": "feedback.checks",
    "check_estimate": "feedback.checks",
    "check_minimax": "feedback.checks",
    "check_alphabeta": "feedback.checks",
    "check_ai": "feedback.checks",
    "Report": "feedback.report",
    "check_exercise": "course.exercises",
    "tournament": "course.tournament",
}

__all__ = [
    "Board", "Controller", "DumbAI", "Game", "GameListener", "IllegalMoveError", "Line",
    "Location", "MinMaxAI", "Player", "Position", "RandomAI", "SearchHooks", "SearchResult",
    "SmartAI", "Tree", "UnreadableMoveError", "adjacent_moves", "alphabeta", "line_estimate",
    "line_score", "minimax",
]  # fmt: skip
__all__ += _LAZY


def __getattr__(name: str) -> _Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gomoku_edu' has no attribute {name!r}")
    return getattr(_import_module(f"gomoku_edu.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)

"""Learn minimax and alpha-beta search by playing five-in-a-row.

In a notebook, start with `play()`. The manual is in the project's docs folder.
"""

import sys as _sys
from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from gomoku_edu.heuristics import adjacent_moves, line_estimate, line_score
from gomoku_edu.players.controller import Controller, DumbAI, RandomAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.game import Game, GameListener
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position
from gomoku_edu.search.branches import Chance
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.monte_carlo import mcts
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.textbook import alphabeta, expectimax, minimax
from gomoku_edu.search.tree import Tree

if _TYPE_CHECKING:  # for editors and type checkers, which cannot follow __getattr__
    from gomoku_edu.course.exam import exam
    from gomoku_edu.course.tournament import tournament
    from gomoku_edu.course.tournament.ladder import ladder
    from gomoku_edu.drawing.board import draw_board
    from gomoku_edu.drawing.charts.chart import bar_chart
    from gomoku_edu.drawing.search_map import draw_map
    from gomoku_edu.drawing.trees.frames import frames
    from gomoku_edu.drawing.trees.tree import draw_tree
    from gomoku_edu.feedback.diagnosis.report import Report
    from gomoku_edu.feedback.exercises import check_exercise
    from gomoku_edu.feedback.functions import (
        check_ai,
        check_alphabeta,
        check_estimate,
        check_expectimax,
        check_minimax,
        check_moves,
    )
    from gomoku_edu.feedback.programs.check import check_program
    from gomoku_edu.players.expert import ExpertAI
    from gomoku_edu.records.reading import read_games
    from gomoku_edu.records.record import Record
    from gomoku_edu.tracing.limits import Limits
    from gomoku_edu.tracing.node import Node
    from gomoku_edu.tracing.run import trace
    from gomoku_edu.tracing.trace import Trace
    from gomoku_edu.tracing.watching.hints import watch
    from gomoku_edu.widgets.explorer.widget import compare, explore
    from gomoku_edu.widgets.heuristic_lab.panel import heuristic_lab
    from gomoku_edu.widgets.play.start import play
    from gomoku_edu.widgets.practice.panel import practice
    from gomoku_edu.widgets.pruning_lab.panel import pruning_lab
    from gomoku_edu.widgets.replay.panel import replay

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
    "draw_tree": "drawing.trees.tree",
    "frames": "drawing.trees.frames",
    "play": "widgets.play.start",
    "explore": "widgets.explorer.widget",
    "compare": "widgets.explorer.widget",
    "heuristic_lab": "widgets.heuristic_lab.panel",
    "pruning_lab": "widgets.pruning_lab.panel",
    "practice": "widgets.practice.panel",
    "replay": "widgets.replay.panel",
    "check_moves": "feedback.functions",
    "check_estimate": "feedback.functions",
    "check_minimax": "feedback.functions",
    "check_alphabeta": "feedback.functions",
    "check_ai": "feedback.functions",
    "check_program": "feedback.programs.check",
    "Report": "feedback.diagnosis.report",
    "draw_map": "drawing.search_map",
    "bar_chart": "drawing.charts.chart",
    "watch": "tracing.watching.hints",
    "check_expectimax": "feedback.functions",
    "check_exercise": "feedback.exercises",
    "tournament": "course.tournament",
    "ladder": "course.tournament.ladder",
    "exam": "course.exam",
}

__all__ = [
    "Board", "Chance", "Controller", "DumbAI", "ExpertAI", "Game", "GameListener",
    "IllegalMoveError", "Limits", "Line", "Location", "MinMaxAI", "MonteCarloAI", "Node", "Player",
    "Position", "RandomAI", "Record", "Report", "SearchHooks", "SearchResult", "SmartAI", "Trace",
    "Tree", "UnreadableMoveError", "adjacent_moves", "alphabeta", "bar_chart", "check_ai",
    "check_alphabeta", "check_estimate", "check_exercise", "check_expectimax", "check_minimax",
    "check_moves", "check_program", "compare", "draw_board", "draw_map", "draw_tree", "exam",
    "expectimax", "explore", "frames", "heuristic_lab", "ladder", "line_estimate", "line_score",
    "mcts", "minimax", "play", "practice", "pruning_lab", "read_games", "replay", "tournament",
    "trace", "watch",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'gomoku_edu' has no attribute {name!r}")
    try:
        return getattr(_import_module(f"gomoku_edu.{_LAZY[name]}"), name)
    except AttributeError as error:
        # Python would take this to mean that there is no such name, and hide the cause.
        advice = _import_module("gomoku_edu.running.platform").repair_advice()
        raise ImportError(f"Cannot load {name}: {error}. To mend it, {advice}.") from error


def __dir__() -> list[str]:
    return sorted(__all__)


def load_ipython_extension(shell: object) -> None:
    """Offer `%%check_program`. This is what `%load_ext gomoku_edu` calls."""
    _import_module("gomoku_edu.feedback.programs.magic").register(shell)


if "IPython" in _sys.modules and (_shell := _sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)

"""Which search a SmartAI runs: the quickest that its settings and its overrides allow."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gomoku_edu.engine.fast.deepening import Deepening
from gomoku_edu.engine.overrides import overrides
from gomoku_edu.engine.progress import thinking
from gomoku_edu.engine.shortcuts import quickest_estimate, quickest_moves
from gomoku_edu.engine.traceable import TunedSearch, tuned_alphabeta
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import as_player
from gomoku_edu.search.arguments import check_settings
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.ranking import SoonestWin
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.textbook import alphabeta, minimax
from gomoku_edu.weights import scaled_back, weights_for, whole_weights

METHODS = ("reasonable_move", "moves", "score", "estimate")


def quickest_search(
    ai: Any, board: Board, hooks: SearchHooks | None = None
) -> Callable[[int], SearchResult]:
    """A function from a depth to the AI's result for this board."""
    check_settings(ai)
    ordering, table = check_switches(ai)
    standard = type(board) is Board and not any(overrides(ai, name) for name in METHODS)

    def textbook(depth: int) -> SearchResult:
        moves, judge = quickest_moves(ai), SoonestWin(quickest_estimate(ai))
        with thinking(ai, lambda: (depth, judge.nodes)):
            if not (ordering or table):
                plain = minimax if ai.algorithm == "minimax" else alphabeta
                return plain(board, depth, ai.me, moves=moves, estimate=judge, hooks=hooks)
            search = TunedSearch(board, depth, ai.me, moves, judge, hooks)
            if ordering and isinstance(board, Board):
                # An estimate of your own may read `weights` in its own way.
                own = overrides(ai, "score") or overrides(ai, "estimate")
                search.weights, _ = whole_weights(weights_for(board, None if own else ai.weights))
            if table:
                search.use_table(standard)
            return tuned_alphabeta(search)

    def fast(depth: int) -> SearchResult:
        with thinking(ai, lambda: (engine.depth, engine.nodes)):
            result = engine.result(int(depth), as_player(ai.me))
        return replace(result, value=scaled_back(result.value, scale))

    # The fast engine has the rules, moves and estimate built in, and tells no hooks.
    wanted = ai.algorithm == "fast" and ordering and table and hooks is None
    if not (wanted and standard) or board.is_over:
        return textbook
    weights, scale = whole_weights(weights_for(board, ai.weights))
    engine = Deepening(board, weights)
    return fast


def check_switches(ai: Any) -> tuple[bool, bool]:
    """Is ordering on, and is the table? Left at None, they are on only for "fast"."""
    for name, switch in (("ordering", ai.ordering), ("table", ai.table)):
        if switch not in (None, True, False):
            raise ValueError(f"{name} must be True or False, not {switch!r:.60}.")
        if switch and ai.algorithm == "minimax":
            raise ValueError(
                f"{name}=True is an addition to alpha-beta, not to plain minimax. "
                'Use it with algorithm="alphabeta".'
            )
    default = ai.algorithm == "fast"
    return (
        default if ai.ordering is None else ai.ordering,
        default if ai.table is None else ai.table,
    )

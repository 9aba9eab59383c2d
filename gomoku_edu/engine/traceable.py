"""Textbook alpha-beta with two switches, ordering and a table, for watching what each buys.

Compare `tuned_value` with `alphabeta_value` in search/textbook.py. This version works on
ordinary positions, so it reports to hooks and calls whatever `moves` and `estimate` it is given.
"""

from typing import Any

from gomoku_edu.engine.ordering import best_first, nudged
from gomoku_edu.engine.table import Table, size_for
from gomoku_edu.heuristics import Weights
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.position import Position
from gomoku_edu.search.hooks import Path
from gomoku_edu.search.job import Answer, RankedJob
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import Ending, rank


def tuned_value(
    job: "TunedJob", position: Position, path: Path, depth: float, alpha: float, beta: float
) -> Answer:
    job.nodes += 1
    job.hooks.enter(position, path, depth, alpha, beta)
    if known := job.look_up(position, path, alpha, beta):
        best, line = known
        job.hooks.leaf(position, best, "table")
    elif position.is_over or depth == 0:
        best, reason = job.leaf_value(position, path)
        job.hooks.leaf(position, best, reason)
        line = path
        job.remember(position, path, best, line, *job.widest_window)
    else:
        my_turn, line, first_window = position.to_move is job.me, (), (alpha, beta)
        moves = job.ordered_moves(position, path)
        job.hooks.moves_listed(position, moves)
        for n, move in enumerate(moves):
            child = position.play(move)
            window = job.window_for(move, path, line, alpha, beta)
            value, reply = tuned_value(job, child, path + (move,), depth - 1, *window)
            if n == 0 or job.is_better(value, best, my_turn, move, path, line):
                best, line = value, reply
                alpha, beta = (max(alpha, best), beta) if my_turn else (alpha, min(beta, best))
                job.hooks.better_move(position, move, best)
            if alpha >= beta:
                job.hooks.cutoff(position, moves[n + 1 :])
                break
        job.remember(position, path, best, line, *first_window)
    job.hooks.leave(position, best)
    return best, line


class TunedJob(RankedJob):
    """A job for `tuned_value`. Switch on what you want, and then call `search`."""

    _weights: Weights | None = None
    _table: Table[tuple[float, Path, bool, bool]] | None = None
    _by_last_move = False
    _root_moves: list[Any]  # before ordering

    def use_ordering(self, weights: Weights) -> None:
        """Order the moves by the line heuristic with these weights."""
        self._weights = weights

    def use_table(self, by_last_move: bool) -> None:
        """Remember positions. Equal boards can differ in `last_move`, if a callback cares."""
        self._table = Table(size_for(len(getattr(self.root, "locations", ()))) // 2)
        self._by_last_move = by_last_move

    def search(self) -> SearchResult:
        name = "alphabeta" + " + ordering" * (self._weights is not None)
        name += " + table" * (self._table is not None)
        return self.run(name, tuned_value, *self.widest_window)

    # Ordering

    def ordered_moves(self, position: Position, path: Path) -> list[Any]:
        moves = self.list_moves(position)
        if not path:
            self._root_moves = moves
        if self._weights is None or not isinstance(position, Board):
            return moves
        return best_first(position, moves, self._weights)

    def window_for(
        self, move: Any, path: Path, line: Path, alpha: float, beta: float
    ) -> tuple[float, float]:
        """(α, β), but a little wider when a tie with the best move so far would matter."""
        if not self._wins_ties(move, path, line):
            return alpha, beta
        if self.root.to_move is self.me:
            return nudged(alpha, -1), beta
        return alpha, nudged(beta, +1)

    def is_better(
        self, value: float, best: float, my_turn: bool, move: Any, path: Path, line: Path
    ) -> bool:
        if self._wins_ties(move, path, line) and rank(value) == rank(best):
            return True
        return value > best if my_turn else value < best

    def _wins_ties(self, move: Any, path: Path, line: Path) -> bool:
        """Is this a root move that `moves` listed before the best one so far?"""
        if path or not line:
            return False
        return self._root_moves.index(move) < self._root_moves.index(line[0])

    # The table

    def look_up(self, position: Position, path: Path, alpha: float, beta: float) -> Answer | None:
        """The remembered answer, if it is exact or a bound that lies outside the window."""
        entry = None if self._table is None else self._table.get(self._key(position, path))
        if entry is None:
            return None
        value, rest, at_most, at_least = entry
        if isinstance(value, Ending) and (value < 0) == (self.root.to_move is self.me):
            # A loss is ranked by its first move, and we came here by another one.
            value = Ending(value, value.plies, self._looks_after(path[0]))
        if (at_most and value > alpha) or (at_least and value < beta):
            return None
        return value, path + rest

    def remember(
        self, position: Position, path: Path, value: float, line: Path, alpha: float, beta: float
    ) -> None:
        """Store the answer. If it fell outside the window (α, β), it is only a bound."""
        if self._table is not None and not position.is_over:
            entry = value, line[len(path) :], value <= alpha, value >= beta
            self._table.put(self._key(position, path), entry)

    def _key(self, position: Position, path: Path) -> tuple[Any, ...]:
        last_move = getattr(position, "last_move", None) if self._by_last_move else None
        return position, len(path), last_move

"""The SearchTree of a Monte Carlo search: its log, and what is worked out from that."""

from itertools import accumulate, pairwise
from typing import Any

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.position import grid_of, move_name
from gomoku_edu.search.monte_carlo import ucb
from gomoku_edu.tracing.monte_carlo import narration
from gomoku_edu.tracing.monte_carlo.log import MonteCarloLog
from gomoku_edu.tracing.scores import wins_text
from gomoku_edu.tracing.search_tree import Playout, Selection, UcbTerms
from gomoku_edu.tracing.source import Call

MOST_NAMED = 8  # moves of a playout
_LINES = {"start": "select", "choose": ""}


class MonteCarloTree(MonteCarloLog):
    sentence = narration.sentence

    def label(self, node: int, step: int | None = None) -> str:
        return wins_text(*self.count(node, step))

    def running_line(self, step: int) -> Call | None:
        phase = self.phase(step)
        return Call(0, self.moments.get(_LINES.get(phase, phase), 0), ()) if self.sources else None

    def jumps(self, step: int) -> dict[str, int]:
        """ "over" leads to the end of the next phase, and "out" to the end of an iteration."""
        if (over := step + 1) == self.steps:
            return {}
        while self.phase(over) in ("start", "select") and self.phase(over + 1) == "select":
            over += 1
        return {"over": over, "out": max(self.starts[self.iteration_at(step + 1)] - 1, step + 1)}

    def selection(self, node: int, step: int) -> Selection:
        total, terms = self.count(node, step)[0], []
        for child in self.children(node):
            visits, wins = self.count(child, step)
            if visits:
                score = ucb(wins, visits, total, self.exploration)
                terms.append(UcbTerms(child, wins / visits, score - wins / visits, score))
        untried = len(self.listed(node) or ()) - len(terms)
        return Selection(node, total, self.exploration, terms, untried)

    def playout(self, step: int) -> Playout | None:
        if self.phase(step) not in ("simulate", "back up"):
            return None
        done = self.rounds[self.iteration_at(step) - 1]
        if done.playout is None:
            return _replayed(self.position(done.leaf), done.moves)
        return done.playout


def _replayed(start: Any, moves: tuple[Any, ...]) -> Playout:
    positions = list(accumulate(moves, lambda now, move: now.play(move), initial=start))
    names = tuple(map(move_name, positions, moves[:MOST_NAMED]))
    cells = moves if type(start) is Board else _filled_cells(positions)
    stones = tuple(
        (number, cell, position.to_move)
        for number, (cell, position) in enumerate(zip(cells, positions, strict=False), start=1)
        if cell is not None
    )
    return Playout(positions[-1], len(moves), names, stones)


def _filled_cells(positions: list[Any]) -> list[Location | None]:
    """The one cell that each move filled, if its stone is still there as it was at the end."""
    grids = list(map(grid_of, positions))
    if None in grids or len({(len(grid), len(grid[0])) for grid in grids if grid}) > 1:
        return []
    marks = [[mark for row in grid or () for mark in row] for grid in grids]
    cells: list[Location | None] = []
    for before, after in pairwise(marks):
        changed = [n for n, mark in enumerate(after) if mark != before[n]]
        filled = [n for n in changed if before[n] == "."]
        stays = len(filled) == 1 and after[filled[0]] == marks[-1][filled[0]]
        placed = stays and all(after[n] != "." for n in changed)
        cells.append(Location(*divmod(filled[0], len(grids[0][0]))) if placed else None)  # type: ignore[index]
    return cells

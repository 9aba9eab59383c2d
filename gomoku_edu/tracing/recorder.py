"""The hooks that write a search into a Log."""

from collections.abc import Sequence
from typing import Any

from gomoku_edu.running.interrupts import Stopped
from gomoku_edu.search.hooks import Iteration, LeafReason, Path, SearchHooks, SearchInfo
from gomoku_edu.tracing.depth_first import DepthFirstTree
from gomoku_edu.tracing.limits import (
    DEEPEST,
    NODES_THROUGH_HOOKS,
    NODES_WATCHED,
    Limits,
    limit_reached,
)
from gomoku_edu.tracing.log import BETTER, CUTOFF, ENTER, LEAF, LEAVE, LISTED
from gomoku_edu.tracing.monte_carlo.tree import MonteCarloTree
from gomoku_edu.tracing.search_tree import NEVER
from gomoku_edu.tracing.source import source_of


class Recorder(SearchHooks):
    """Each hook runs millions of times, so it appends to the columns and calls nothing else."""

    def __init__(self, limits: Limits) -> None:
        self.log = DepthFirstTree()
        self.tree: DepthFirstTree | MonteCarloTree = self.log  # whichever is being written
        self.node = NEVER  # the one being searched
        self.stop: list[str] = []
        self.searches = 0
        self.reads_source = True
        self._most_nodes, self._most_steps = limits._counts(NODES_THROUGH_HOOKS)
        self._deepest, self._limits = limits.depth, limits

    def start(self, info: SearchInfo) -> None:
        self.log, self.node, self.searches = DepthFirstTree(), NEVER, self.searches + 1
        self.tree = self.log
        if info.exploration is not None:
            self.tree = MonteCarloTree(info.root, info.me, info.exploration)
        tree = self.tree
        tree.algorithm, tree.depth, tree.me = info.algorithm, info.depth, info.me
        tree.cutoff = info.cutoff
        if info.function is not None and self.reads_source:
            tree.moments, source = info.lines, source_of(info.function.__code__)
            first = source.first_line if tree.samples else tree.moments["enter"]  # no decorator
            lines = source.lines[first - source.first_line :]
            tree.sources = [source._replace(first_line=first, lines=lines)]

    def iteration(self, iteration: Iteration) -> None:
        tree, most = self.tree, (*self._limits._counts(NODES_WATCHED), DEEPEST)
        assert isinstance(tree, MonteCarloTree), "start was given no exploration"
        counts = len(tree.parents), tree.steps, len(iteration.path)
        if tree.rounds and (reached := limit_reached(counts, most, "fewer iterations")):
            self.stop.append(reached)
            raise Stopped
        tree.add(iteration)

    def enter(
        self, position: Any, path: Path, depth: float, alpha: float | None, beta: float | None
    ) -> None:
        log = self.log
        node, step = len(log.moves), len(log.kinds)
        if node >= self._most_nodes or step >= self._most_steps or len(path) > self._deepest:
            most = self._most_nodes, self._most_steps, self._deepest
            self.stop.append(limit_reached((node, step, len(path)), most))
            raise Stopped
        if self.node == NEVER:
            if node:
                raise ValueError(
                    "A trace holds one search, but the hooks were given a second root."
                )
            log.positions[0] = position
        log.parents.append(self.node)
        log.entered.append(step)
        log.left.append(NEVER)
        log.moves.append(path[-1] if path else None)
        log.alphas.append(alpha)
        log.betas.append(beta)
        log.values.append(None)
        log.details.append(None)
        log.kinds.append(ENTER)
        log.nodes.append(node)
        self.node = node

    def moves_listed(self, position: Any, moves: Sequence[Any]) -> None:
        log = self.log
        log.details[self.node] = tuple(moves)
        log.kinds.append(LISTED)
        log.nodes.append(self.node)

    def chances_listed(self, position: Any, probabilities: Sequence[float]) -> None:
        self.log.chances[self.node] = tuple(map(float, probabilities))

    def leaf(self, position: Any, value: float, reason: LeafReason) -> None:
        log = self.log
        log.values[self.node], log.details[self.node] = value, reason
        log.kinds.append(LEAF)
        log.nodes.append(self.node)

    def better_move(self, position: Any, move: Any, value: float) -> None:
        self.log.kinds.append(BETTER)
        self.log.nodes.append(self.node)

    def cutoff(self, position: Any, skipped: Sequence[Any]) -> None:
        if skipped:  # a cutoff after the last move saves nothing, so it is no step
            self.step(CUTOFF)

    def leave(self, position: Any, value: float) -> None:
        log, node = self.log, self.node
        log.values[node], log.left[node] = value, len(log.kinds)
        log.kinds.append(LEAVE)
        log.nodes.append(node)
        self.node = log.parents[node]

    def step(self, kind: int) -> None:
        """A step of the current node that stores nothing else."""
        self.log.kinds.append(kind)
        self.log.nodes.append(self.node)


def unlimited_recorder() -> Recorder:
    """For copying a search that has already run into a Log."""
    return Recorder(Limits(nodes=2**31 - 1, steps=2**31 - 1))

"""What a depth-first search stores: a few flat columns, so that a million nodes stay small.

Nodes are numbered in the order that they were entered, and the root is 0. A position is
not stored when playing the moves from the root gives it back. Views never read these
columns: they ask a SearchTree.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from gomoku_edu.rules.player import Player
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.search_tree import NEVER, SearchTree
from gomoku_edu.tracing.source import Call, Source

# The kinds of step. UPDATE is a line of a student's function that changed a variable.
ENTER, LISTED, LEAF, BETTER, CUTOFF, LEAVE, UPDATE = b"emlbcru"


class Log(SearchTree):
    """The columns, and the questions that can be answered straight from them."""

    def __init__(self) -> None:
        self.sources: Sequence[Source] = []
        self.moments: dict[str, int] = {}  # in one of our searches, the line of each kind of step

        # One entry for each node
        self.parents: list[int] = []
        self.entered = array("i")  # step numbers
        self.left = array("i")
        self.moves: list[Any] = []
        self.alphas: list[Any] = []
        self.betas: list[Any] = []
        self.values: list[Any] = []
        self.details: list[Any] = []  # the listed moves, or the reason for being a leaf
        self.chances: dict[int, tuple[float, ...]] = {}  # a chance node's probabilities, in order

        # One entry for each step
        self.kinds = bytearray()
        self.nodes: list[int] = []  # quicker to add to than an array; `parents` shares its ints

        # Only for a function that was watched line by line
        self.scores: list[Any] = []  # for each node, the number in its value
        self.roles: list[str | None] = []
        self.views: list[Player] = []  # for each node, whose score it is
        self.windows: dict[int, list[tuple[int, Any, Any]]] = {}  # (step, α, β) at each change
        self.findings: list[BrokenRule] = []
        self.calls: Sequence[tuple[Call, ...]] = []  # for each step, the frames of its node
        self.callers: Sequence[tuple[Call, ...]] = []  # for each node, its parent's frames

        self.positions: dict[int, Any] = {}  # the root, and any that moves do not give
        self.proofs: dict[int, tuple[bool, bool]] = {}  # worked out on demand by bounds.py
        self._recent: dict[int, Any] = {}
        self._move_names: dict[int, str] = {}  # a few
        self._bests: dict[int, list[tuple[int, int]]] = {}
        self._odds: dict[int, float] = {}

    @property
    def steps(self) -> int:
        return len(self.kinds)

    @cached_property
    def outline(self) -> Sequence[int]:
        return range(len(self.parents))

    @cached_property
    def cutoffs(self) -> int:
        return self.kinds.count(CUTOFF)

    def reached(self, step: int) -> int:
        return self.nodes[self.kinds.rfind(ENTER, 0, step + 1)] + 1

    def node_at(self, step: int) -> int:
        return self.nodes[step]

    def parent(self, node: int) -> int:
        return self.parents[node]

    def move(self, node: int) -> Any:
        return self.moves[node]

    def entered_at(self, node: int) -> int:
        return self.entered[node]

    def left_at(self, node: int) -> int:
        return self.left[node]

    def value(self, node: int) -> Any:
        return self.values[node]

    def score(self, node: int) -> Any:
        return self.scores[node] if self.watched else self.values[node]

    def position(self, node: int) -> Any:
        if node in self._recent:
            return self._recent[node]
        unknown = []
        while (position := self.positions.get(node, self._recent.get(node))) is None:
            unknown.append(node)
            node = self.parents[node]
        if len(self._recent) > 2000:
            self._recent.clear()
        for node in reversed(unknown):
            position = self._recent[node] = position.play(self.moves[node])
        return position

    def move_name(self, node: int) -> str:
        if self.is_call_tree:
            return self.name(node)
        if node not in self._move_names:
            if len(self._move_names) > 2000:
                self._move_names.clear()
            if self.moves[node] is None and node in self.positions:
                same = self.positions[node] == self.position(self.parents[node])
                return "no move" if same else "?"
            self._move_names[node] = super().move_name(node)
        return self._move_names[node]

    def children(self, node: int) -> Iterator[int]:
        child = node + 1
        while child < len(self.parents) and self.parents[child] == node:
            yield child
            child += self.size(child)

    def has_children(self, node: int) -> bool:
        return node + 1 < len(self.parents) and self.parents[node + 1] == node

    def size(self, node: int) -> int:
        """The nodes in this subtree: they run up to the next one entered after it is left."""
        following = NEVER if self.left[node] == NEVER else self.kinds.find(ENTER, self.left[node])
        return (len(self.parents) if following == NEVER else self.nodes[following]) - node

    def listed(self, node: int) -> tuple[Any, ...] | None:
        details = self.details[node]
        return details if isinstance(details, tuple) else None

    def reason(self, node: int) -> str | None:
        details = self.details[node]
        return details if isinstance(details, str) else None

    def cut_at(self, node: int) -> int:
        step = self.left[node] - 1
        return step if step > 0 and self.kinds[step] == CUTOFF else NEVER

    def improved_at(self, child: int) -> int:
        """The step at which this child became its parent's best so far, if it did."""
        step = self.left[child] + 1
        while step and self.kinds[step : step + 1] == bytes([UPDATE]):
            step += 1
        return step if step and self.kinds[step : step + 1] == bytes([BETTER]) else NEVER

    def bests(self, node: int) -> Sequence[tuple[int, int]]:
        if node not in self._bests and self.has_children(node):
            steps = ((self.improved_at(child), child) for child in self.children(node))
            self._bests[node] = [pair for pair in steps if pair[0] != NEVER]
        return self._bests.get(node, ())

    def valued_at(self, node: int) -> int:
        return self.entered[node] + 1 if self.reason(node) else self.left[node]

    def window(self, node: int, step: int | None = None) -> tuple[Any, Any]:
        alpha, beta = self.alphas[node], self.betas[node]
        if step is None:
            return alpha, beta
        if self.watched:
            changes = self.windows.get(node, ())
            done = bisect_right(changes, step, key=lambda change: change[0])
            return changes[done - 1][1:] if done else (alpha, beta)
        if alpha is None or beta is None or (best := self.best_child(node, step)) is None:
            return alpha, beta
        if self.maximises(node):
            return max(alpha, self.values[best]), beta
        return alpha, min(beta, self.values[best])

    def changed_variables(self, step: int) -> list[tuple[str, str]]:
        if not self.watched or self.kinds[step] not in (UPDATE, BETTER):
            return []
        came_back = self.kinds[step - 1] == LEAVE
        before = self.callers[self.nodes[step - 1]] if came_back else self.calls[step - 1]
        if not (before and self.calls[step]):
            return []
        return [pair for pair in self.calls[step][-1].variables if pair not in before[-1].variables]

    def view(self, node: int) -> Player:
        return self.views[node] if self.watched else self.me

    def role(self, node: int) -> str | None:
        if self.watched:
            return self.roles[node]
        if node in self.chances:
            return "chance"
        return "max" if self.position(node).to_move is self.me else "min"

    def maximises(self, node: int) -> bool:
        return self.role(node) == "max"

    def probability(self, node: int) -> float | None:
        parent = self.parents[node]
        if parent in self.chances and node not in self._odds:
            self._odds.update(zip(self.children(parent), self.chances[parent], strict=False))
        return self._odds.get(node)

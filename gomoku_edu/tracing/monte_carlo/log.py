"""What a Monte Carlo search stores: its nodes, how their counts grew, and each playout.

Nodes are numbered in the order that they were added. An iteration is a step at the root, one for
each child that is selected, and one each to expand, simulate and back up. The last step chooses.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from gomoku_edu.rules.player import Player
from gomoku_edu.search.hooks import Iteration
from gomoku_edu.search.rewards import is_scaled, rescaled
from gomoku_edu.tracing.search_tree import NEVER, Playout, SearchTree

FEW_CHILDREN = 9  # more do not fit one row, so the most visited are put first
_STEP = itemgetter(0)


class Round(NamedTuple):
    """One iteration, which ended at `leaf`. A loaded one may know how its playout looked."""

    leaf: int
    moves: tuple[Any, ...]
    score: float
    reward: float
    shrink: float
    playout: Playout | None = None


class MonteCarloLog(SearchTree):
    """The columns, and the questions that can be answered straight from them."""

    algorithm, samples = "mcts", True

    def __init__(self, root: Any, me: Player, exploration: float) -> None:
        self.me, self.exploration, self.finished = me, exploration, False
        self.moments: dict[str, int] = {}  # the line of each phase

        # One entry for each node
        self.parents, self.moves, self.born = [NEVER], [None], [0]
        self.counts: list[list[tuple[int, int, float]]] = [[]]  # as `history` gives them
        self.owners, self.added = [root.to_move], [list[int]()]
        self.positions = {0: root}
        self.lists: dict[int, tuple[Any, ...]] = {}  # the moves of each node that has a child
        self.chances: dict[int, tuple[float, ...]] = {}

        # One entry for each iteration, and in `starts`, one more
        self.rounds: list[Round] = []
        self.starts = [0]

    def add(self, done: Iteration, position: Any = None, playout: Playout | None = None) -> None:
        """`position` and `playout` are for a game whose moves cannot be played again."""
        line = [0]
        for move in done.path:
            known = (child for child in self.added[line[-1]] if self.moves[child] == move)
            line.append(next(known, len(self.parents)))
        step = self.starts[-1] + len(line) + 1  # at which it backs up
        if line[-1] == len(self.parents):
            self._add_node(line[-2], done, step - 2, position)
        for node, counts in enumerate(self.counts) if done.shrink != 1 else ():
            visits, wins = self.count(node)
            counts += [(step, visits, rescaled(wins, visits, done.shrink))] * bool(counts)
        for node in line:
            (visits, wins), own = self.count(node), self.owners[node] is Player.X
            del self.counts[node][bisect_left(self.counts[node], step, key=_STEP) :]
            wins += done.reward if own else 1 - done.reward
            self.counts[node].append((step, visits + 1, wins))
        self.rounds.append(Round(line[-1], *done[3:], playout))
        self.starts.append(step + 1)

    def _add_node(self, parent: int, done: Iteration, step: int, position: Any) -> None:
        node = len(self.parents)
        self.lists.setdefault(parent, done.listed)
        if done.chances:
            self.chances[parent] = done.chances
        if position is not None:
            self.positions[node] = position
        self.owners.append(self.owners[parent] if done.chances else self.position(parent).to_move)
        self.added[parent].append(node)
        self.parents.append(parent)
        self.moves.append(done.path[-1])
        self.born.append(step)
        self.counts.append([])
        self.added.append([])

    # Steps

    @property
    def steps(self) -> int:
        return self.starts[-1] + self.finished

    @property
    def iteration_starts(self) -> Sequence[int]:
        return self.starts[:-1]

    def iteration_at(self, step: int) -> int:
        return min(bisect_right(self.starts, step), len(self.rounds))

    def moment(self, step: int) -> tuple[str, int]:
        """What this step does, and at which node."""
        if step == self.starts[-1]:
            return "choose", 0
        number = self.iteration_at(step) - 1
        line, within = self.lineage(self.rounds[number].leaf), step - self.starts[number]
        if within >= len(line):
            return "simulate" if within == len(line) else "back up", line[-1]
        node = line[within]
        return "start" if not node else "expand" if self.born[node] == step else "select", node

    def phase(self, step: int) -> str:
        return self.moment(step)[0]

    def node_at(self, step: int) -> int:
        return self.moment(step)[1]

    def entered_at(self, node: int) -> int:
        return self.born[node]

    def left_at(self, node: int) -> int:
        if node == 0:
            return self.starts[-1] if self.finished else NEVER
        return self.counts[node][-1][0]

    # Nodes

    def parent(self, node: int) -> int:
        return self.parents[node]

    def children(self, node: int) -> list[int]:
        return self._in_order[node]

    @cached_property
    def _in_order(self) -> list[list[int]]:
        """Moves are tried in a random order, but they are shown in the order of their list."""
        ordered = [list(children) for children in self.added]
        for node, listed in self.lists.items():
            if len(listed) <= FEW_CHILDREN:
                ordered[node].sort(key=lambda child, order=listed: order.index(self.moves[child]))  # type: ignore[misc]
            else:
                ordered[node].sort(key=self.count, reverse=True)
        return ordered

    def size(self, node: int) -> int:
        return self._sizes[node]

    @cached_property
    def _sizes(self) -> list[int]:
        sizes = [1] * len(self.parents)
        for node in range(len(sizes) - 1, 0, -1):
            sizes[self.parents[node]] += sizes[node]
        return sizes

    def position(self, node: int) -> Any:
        if node not in self.positions:
            for each in self.lineage(node)[1:]:
                if each not in self.positions:
                    self.positions[each] = self.positions[self.parents[each]].play(self.moves[each])
        return self.positions[node]

    def move(self, node: int) -> Any:
        return self.moves[node]

    def listed(self, node: int) -> tuple[Any, ...] | None:
        return self.lists.get(node)

    def role(self, node: int) -> str | None:
        """Nothing takes the highest or the lowest of its children's values here."""
        return "chance" if node in self.chances else None

    def reason(self, node: int) -> str | None:
        return "finished" if self.position(node).is_over else None

    def probability(self, node: int) -> float | None:
        parent = self.parents[node]
        if parent not in self.chances:
            return None
        pairs = zip(self.chances[parent], self.lists[parent], strict=True)
        return sum(odds for odds, move in pairs if move == self.moves[node])

    # Counts

    @cached_property
    def scaled(self) -> bool:
        """Do its "wins" stand for scores?"""
        return any(is_scaled(done.score, done.reward, done.shrink) for done in self.rounds)

    def count(self, node: int, step: int | None = None) -> tuple[int, float]:
        """The node's visits and wins at this step, or by the end."""
        counts = self.counts[node]
        known = len(counts) if step is None else bisect_right(counts, step, key=_STEP)
        return counts[known - 1][1:] if known else (0, 0.0)

    def history(self, node: int) -> Sequence[tuple[int, int, float]]:
        return self.counts[node]

    def view(self, node: int) -> Player:
        return self.owners[node]  # type: ignore[no-any-return]

    def player(self, node: int) -> str:
        return self.view(node).name

    def value(self, node: int) -> float | None:
        visits, wins = self.count(node)
        return wins / visits if visits else None

    def best_child(self, node: int, step: int | None = None) -> int | None:
        tried = [child for child in self.added[node] if self.count(child, step)[0]]
        if node in self.chances:
            return None
        return max(tried, key=lambda child: self.count(child, step), default=None)

    def bests(self, node: int) -> Sequence[tuple[int, int]]:
        """Only the last: until the search is over, it is the edges' widths that tell."""
        best = self.best_child(node)
        return [] if best is None else [(self.steps - 1, best)]

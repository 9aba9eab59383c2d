"""A small tree solved as on paper, with either cutoff rule.

The library's `alphabeta` cuts when α ≥ β. Some courses cut only when α > β, and marking also
needs what each node's leaves prove, so the search is written out again here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf

from gomoku_edu.rules.player import Player
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text

CUTOFFS = {">=": "≥", ">": ">"}


@dataclass(eq=False)
class Spot:
    """A node of the whole tree, and what the search found there if it came."""

    name: str  # a letter; a leaf has none
    branch: str  # the name of the move that leads here; the root has none
    maximises: bool
    level: int
    parent: "Spot | None" = field(repr=False)
    children: list["Spot"] = field(default_factory=list, repr=False)
    true_value: float = 0
    visited: bool = False
    alpha: float = -inf  # the window on the way in
    beta: float = inf
    value: float = 0  # what fail-soft alpha-beta returns
    low: float = -inf  # the leaves that were seen prove low ≤ true value ≤ high
    high: float = inf

    @property
    def role(self) -> str:
        return "MAX" if self.maximises else "MIN"

    @property
    def seen(self) -> list["Spot"]:
        return [child for child in self.children if child.visited]

    @property
    def skipped(self) -> list["Spot"]:
        return [child for child in self.children if self.visited and not child.visited]

    @property
    def best(self) -> "Spot":
        """The first child that gives this node its value."""
        return next(child for child in self.seen if child.value == self.value)

    @property
    def label(self) -> str:
        """The value, with ≤ or ≥ if it is only a bound."""
        sign = "" if self.low == self.high else "≤ " if self.value == self.high else "≥ "
        return sign + value_text(self.value)

    def window_after(self, count: int) -> tuple[float, float]:
        """(α, β) once so many children have returned."""
        values = [child.value for child in self.children[:count]]
        if self.maximises:
            return max([self.alpha, *values]), self.beta
        return self.alpha, min([self.beta, *values])

    def ancestors(self) -> Iterator["Spot"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def walk(self) -> Iterator["Spot"]:
        """This node and all below it, children first: the order in which values are found."""
        for child in self.children:
            yield from child.walk()
        yield self


class Solution:
    """The search of a Tree, from left to right. Values are for X, who is MAX.

    >>> solved = Solution(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> {name: node.label for name, node in solved.nodes.items()}, solved.pruned
    ({'B': '3', 'C': '≤ 2', 'D': '2', 'A': '3'}, ['c2', 'c3'])
    """

    def __init__(self, tree: Tree, pruning: bool = True, cutoff: str = ">=") -> None:
        cutoff = ">=" if cutoff == "≥" else cutoff
        if not isinstance(cutoff, str) or cutoff not in CUTOFFS:
            raise ValueError(
                f'cutoff is ">=" (prune when α ≥ β) or ">" (when α > β), not {cutoff!r:.60}.'
            )
        if pruning not in (True, False):
            raise ValueError(f"pruning must be True or False, not {pruning!r:.60}.")
        self.tree, self.pruning, self.cutoff = tree, bool(pruning), cutoff
        self.root = _copy(tree, "", None)
        self._search(self.root, -inf, inf)
        everything = list(self.root.walk())
        self.nodes = {spot.name: spot for spot in everything if spot.children}
        self.branches = {spot.branch: spot for spot in everything if spot.parent}
        self.leaves = [spot for spot in everything if not spot.children]
        self.visited = [spot for spot in everything if spot.visited]
        self.pruned = [child.branch for spot in self.visited for child in spot.skipped]

    @property
    def rule(self) -> str:
        return f"α {CUTOFFS[self.cutoff]} β"

    def _search(self, spot: Spot, alpha: float, beta: float) -> None:
        spot.visited, spot.alpha, spot.beta = True, alpha, beta
        if not spot.children:
            spot.value = spot.low = spot.high = spot.true_value
            return
        for count, child in enumerate(spot.children, start=1):
            self._search(child, alpha, beta)
            if self.pruning:
                alpha, beta = spot.window_after(count)
                if alpha > beta or (alpha == beta and self.cutoff == ">="):
                    break
        choose = max if spot.maximises else min
        spot.value = choose(child.value for child in spot.seen)
        spot.low = choose(child.low for child in spot.children)
        spot.high = choose(child.high for child in spot.children)


def _copy(tree: Tree, branch: str, parent: Spot | None) -> Spot:
    spot = Spot(
        tree.name, branch, tree.to_move is Player.X, parent.level + 1 if parent else 0, parent
    )
    spot.children = [_copy(tree.play(n), tree.move_name(n), spot) for n in tree.legal_moves()]
    values = [child.true_value for child in spot.children] or [tree.utility(Player.X)]
    spot.true_value = max(values) if spot.maximises else min(values)
    return spot

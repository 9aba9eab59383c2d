"""A small tree to solve on paper: the trace of its search, and the names that a sheet uses."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import Any

from gomoku_edu.rules.player import Player
from gomoku_edu.search.arguments import check_cutoff
from gomoku_edu.search.textbook import alphabeta, expectimax
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing.moves import skipped
from gomoku_edu.tracing.search_tree import SearchTree
from gomoku_edu.tracing.trace import quick_trace


def solve(tree: Tree, pruning: bool = True, cutoff: str = ">=") -> SearchTree:
    """The library's search, from left to right. Values are for X, who is MAX."""
    if pruning:
        return quick_trace(alphabeta, tree, me=Player.X, cutoff=cutoff)._tree
    return quick_trace(expectimax, tree, me=Player.X)._tree  # with no chance, it is minimax


class Solution:
    """Two traces of a Tree. `search` is the answer; `whole` prunes nothing, so a sheet draws it.

    Each numbers its own nodes, and they meet by name. With a chance node, nothing is pruned.

    >>> solved = Solution(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> {name: solved.search.label(node) for name, node in solved.visited.items()}, solved.pruned
    ({'B': '3', 'C': '≤ 2', 'D': '2', 'A': '3'}, ['c2', 'c3'])
    """

    def __init__(self, tree: Tree, pruning: bool = True, cutoff: str = ">=") -> None:
        if pruning not in (True, False):
            raise ValueError(f"pruning must be True or False, not {pruning!r:.60}.")
        self.tree, self.cutoff = tree, check_cutoff(cutoff)
        self.rule = "α > β" if self.cutoff == ">" else "α ≥ β"

        self.whole = whole = solve(tree, pruning=False)
        self.nodes, self.leaves = inner_nodes(whole), leaves(whole)
        self.branch_to = _branch_names(whole)
        self.branches = {name: node for node, name in self.branch_to.items()}
        self.has_chance = any(whole.role(node) == "chance" for node in self.nodes.values())

        self.pruning = bool(pruning) and not self.has_chance
        self.search = solve(tree, cutoff=cutoff) if self.pruning else whole
        self.visited = inner_nodes(self.search)
        self.pruned = [name for node in self.visited.values() for name in self.pruned_at(node)]

    @property
    def algorithm(self) -> str:
        return "alpha-beta" if self.pruning else "expectimax" if self.has_chance else "minimax"

    def renamed(self, levels: Any) -> "Solution":
        """The same solution, told with these names for its levels or roles."""
        twin = copy(self)
        twin.search, twin.whole = self.search.renamed(levels), self.whole.renamed(levels)
        return twin

    def branch(self, node: int, move: int) -> str:
        """The name of a branch from a node of `search`."""
        children = self.whole.children(self.nodes[self.search.name(node)])
        return self.branch_to[list(children)[move]]

    def pruned_at(self, node: int) -> list[str]:
        return [self.branch(node, move) for move in skipped(self.search, node)]


def bottom_up(tree: SearchTree, node: int = 0) -> Iterator[int]:
    """This node and all below it, children first: the order in which values are found."""
    for child in tree.children(node):
        yield from bottom_up(tree, child)
    yield node


def inner_nodes(tree: SearchTree) -> dict[str, int]:
    return {tree.name(node): node for node in bottom_up(tree) if tree.has_children(node)}


def leaves(tree: SearchTree) -> list[int]:
    return [node for node in tree.outline if not tree.has_children(node)]


def _branch_names(whole: SearchTree) -> dict[int, str]:
    """A move's name, or "B.left" if something else in the tree has that name too."""
    moves = {node: whole.move_name(node) for node in bottom_up(whole) if node}
    uses = Counter([*moves.values(), *map(whole.name, whole.outline)])
    return {
        node: move if uses[move] == 1 else f"{whole.name(whole.parent(node))}.{move}"
        for node, move in moves.items()
    }

"""One position that a search visited."""

from dataclasses import dataclass
from typing import Any

from gomoku_edu.tracing.moves import path_text, skipped
from gomoku_edu.tracing.search_tree import Bound, SearchTree


@dataclass(frozen=True, repr=False)
class Node:
    """A node of a Trace.

    >>> from gomoku_edu import Tree, alphabeta, trace
    >>> root = trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])).root
    >>> root.children
    [<Node a1: 3>, <Node a2: ≤ 2>, <Node a3: 2>]
    >>> root.children[1].skipped
    [1, 2]
    """

    _tree: SearchTree
    _index: int

    @property
    def position(self) -> Any:
        return self._tree.position(self._index)

    @property
    def move(self) -> Any:
        """The move that led here: None at the root, or if no legal move did."""
        return self._tree.move(self._index)

    @property
    def move_name(self) -> str:
        """What pictures call that move. It is empty at the root."""
        return self._tree.move_name(self._index) if self._index else ""

    @property
    def probability(self) -> float | None:
        """How likely that move was, if the parent is a chance node and this is known."""
        return self._tree.probability(self._index)

    @property
    def grid(self) -> Any:
        """The position as rows of marks, with "." for an empty cell. None if it has no grid."""
        return self._tree.grid(self._index)

    @property
    def role(self) -> str | None:
        """ "max", "min", "chance", or None when it is not known."""
        return self._tree.role(self._index)

    @property
    def score(self) -> Any:
        """The number in `value`, or None. A root that returns only a move has its best child's."""
        return self._tree.score(self._index)

    @property
    def value(self) -> Any:
        """What the call returned, just as it was. None if it never returned."""
        return self._tree.value(self._index)

    @property
    def visits(self) -> int:
        """In a Monte Carlo search, how many iterations came through it. Otherwise 0."""
        return self._tree.count(self._index)[0]

    @property
    def wins(self) -> float:
        """Their rewards, for the player who chose to come here, or at the root for the mover."""
        return self._tree.count(self._index)[1]

    @property
    def bound(self) -> Bound:
        """ "exact"; "lower" or "upper" if the true value may be higher or lower; or "unknown"."""
        return self._tree.bound(self._index)

    @property
    def alpha(self) -> float | None:
        """α as the call received it, if the search has one."""
        return self._tree.window(self._index)[0]  # type: ignore[no-any-return]

    @property
    def beta(self) -> float | None:
        """β as the call received it, if the search has one."""
        return self._tree.window(self._index)[1]  # type: ignore[no-any-return]

    @property
    def reason(self) -> str | None:
        """Why the search stopped here: "finished", "estimated" or "table". Else None."""
        reason = self._tree.reason(self._index)
        return None if reason == "leaf" else reason

    @property
    def children(self) -> list["Node"]:
        """The children that were visited, in order."""
        return [Node(self._tree, child) for child in self._tree.children(self._index)]

    @property
    def skipped(self) -> list[Any]:
        """The moves that were listed here, and then left out."""
        return skipped(self._tree, self._index)

    @property
    def parent(self) -> "Node | None":
        return Node(self._tree, self._tree.parent(self._index)) if self._index else None

    @property
    def path(self) -> tuple[Any, ...]:
        """The moves from the root to here."""
        return tuple(self._tree.move(node) for node in self._tree.lineage(self._index)[1:])

    def __repr__(self) -> str:
        return f"<Node {path_text(self._tree, self._index)}: {self._tree.label(self._index)}>"

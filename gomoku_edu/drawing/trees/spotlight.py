"""Which part of a tree the sentence of a step tells of, so that its frame can have that open."""

from typing import NamedTuple

from gomoku_edu.drawing.trees.items import Item
from gomoku_edu.tracing.search_tree import SearchTree


class Spotlight(NamedTuple):
    """The nodes on `path` are open, and the `bests` are in view: a move is measured by them."""

    path: list[int]
    bests: list[int | None]  # for each node on the path, its best child so far

    def is_in(self, root: Item, tree: SearchTree, depth: int) -> bool:
        """Does the picture have all of this, down to that depth?"""
        items = {item.node: item for item in root.walk()}
        shown = {*self.path[: depth + 1], *self.bests[:depth]} - {None}
        parents = filter(tree.has_children, self.path[:depth])
        return shown <= items.keys() and all(items[node].children for node in parents)


def spotlight(tree: SearchTree, top: int, step: int) -> Spotlight:
    """From `top` through the node of this step, and on down as far as the search has been.

    >>> from gomoku_edu import Tree, minimax, trace
    >>> tree = trace(minimax, Tree([[3, 12], [2, 4]]))._tree
    >>> [tree.move_name(node) for node in spotlight(tree, 0, tree.left_at(4)).path[1:]]
    ['a2', 'c2']
    """
    line = tree.lineage(tree.node_at(step))
    path = line[line.index(top) :] if top in line else [top]
    while (child := _child_told_of(tree, path[-1], step)) is not None:
        path.append(child)
    return Spotlight(path, [tree.best_child(node, step) for node in path])


def _child_told_of(tree: SearchTree, node: int, step: int) -> int | None:
    """The move that was just chosen, or else the latest to be tried."""
    best, over = tree.best_child(node, step), step == tree.steps - 1
    if tree.samples:
        return best if over else None
    if best is not None and (over or best != tree.best_child(node, step - 1)):
        return best
    tried = [child for child in tree.children(node) if tree.entered_at(child) <= step]
    return tried[-1] if tried else None

"""Two searches of one position: what each visited, and where they first part."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.bounds import SIGN
from gomoku_edu.tracing.moves import place_text
from gomoku_edu.tracing.scores import number_text, plain_text, score_for
from gomoku_edu.tracing.search_tree import NEVER, Bound, SearchTree
from gomoku_edu.tracing.snapshot import has_rules
from gomoku_edu.tracing.trace import Trace, check_trace, title

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_FLIPPED: dict[Bound, Bound] = {"lower": "upper", "upper": "lower"}


class Difference(NamedTuple):
    """Where two traces part: a step in each, the first one's node, and the difference in words."""

    steps: tuple[int, ...]
    node: int
    text: str


class TracePair:
    """One trace beside another. A node's twin is the other's node after the same moves.

    >>> from gomoku_edu import Tree, alphabeta, minimax, trace
    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> TracePair(trace(minimax, tree), trace(alphabeta, tree)).text
    'After a2, minimax tries c2, but alphabeta returns.'
    """

    def __init__(self, one: Trace, other: Trace, names: Sequence[str] | None = None) -> None:
        check_trace(one, "compare")
        check_trace(other, "compare")
        check_names(names, 2)
        self.tree, self.other = self._trees = one._tree, other._tree
        if not _same_start(*self._trees):
            raise ValueError(
                "These traces start from different positions or arguments, so their trees cannot "
                "be matched. Trace both on the same board, or with the same arguments."
            )
        self.names = list(map(str, names or distinct_names([one, other])))
        self._key = _move_key(*self._trees)
        self._families: dict[int, dict[int, int]] = {}
        # The side that both searches' scores are told for, as each of them calls it
        owner = self.tree.me if self.tree.player(0) else self.tree.view(0)
        self._owners = {self.other: _same_side(*self._trees, owner), self.tree: owner}

    @cached_property
    def difference(self) -> Difference | None:
        """The first point at which they visit different moves or return different exact values."""
        tree, other = self._trees
        if tree.samples or other.samples:  # its order is luck, and its values are of another kind
            return None
        running = [((0, 0), zip_longest(tree.children(0), other.children(0)))]
        while running:
            here, children = running[-1]
            child, twin = below = next(children, (None, None))
            if child and twin and self._key(tree, child) == self._key(other, twin):
                running.append(
                    ((child, twin), zip_longest(tree.children(child), other.children(twin)))
                )
            elif child or twin or self._values_differ(here):
                return self._told(here, below)
            else:
                running.pop()
        return None

    @property
    def text(self) -> str:
        if self.tree.samples or self.other.samples:
            one, other = (
                tree.move_name(best) if (best := tree.best_child(0)) else "no move"
                for tree in self._trees
            )
            return f"In the end, {self.names[0]} chooses {one}, and {self.names[1]} {other}."
        both = "runs" if self.tree.is_call_tree else "searches"
        return self.difference.text if self.difference else f"The two {both} agree at every step."

    def twin(self, node: int) -> int | None:
        return self.twins(self.tree.parent(node)).get(node) if node else 0

    def twins(self, node: int) -> dict[int, int]:
        """Those of the node's children."""
        for above in [] if node in self._families else self.tree.lineage(node):
            if above not in self._families:
                self._families[above] = self._match(above, self.twin(above))
        return self._families[node]

    def shared(self) -> int:
        """How many nodes both visited."""
        pairs = [(0, 0)]
        for pair in pairs:
            pairs += self._match(*pair).items()
        return len(pairs)

    def label(self, node: int | None, twin: int) -> str:
        """The twin's value, with its sign turned round if it is the other side's score.

        `node` is None if only the other search went there.
        """
        tree, other = self._trees
        owner = _same_side(tree, other, tree.me if node is None else tree.view(node))
        if (
            other.score(twin) is None
            or tree.samples
            or other.samples
            or other.view(twin) is owner
            or (node is None and tree.negamax)
        ):
            return other.label(twin)
        return SIGN[_flipped(other.bound(twin))] + number_text(score_for(other, twin, owner))

    def _match(self, node: int, twin: int | None) -> dict[int, int]:
        if twin is None or not (self.tree.has_children(node) and self.other.has_children(twin)):
            return {}
        theirs = defaultdict[Hashable, deque[int]](deque)
        for candidate in self.other.children(twin):
            theirs[self._key(self.other, candidate)].append(candidate)
        waiting = ((each, theirs[self._key(self.tree, each)]) for each in self.tree.children(node))
        return {child: same.popleft() for child, same in waiting if same}

    def _values_differ(self, nodes: tuple[int, int]) -> bool:
        both = list(zip(self._trees, nodes, strict=True))
        if any(unfinished := [tree.left_at(node) == NEVER for tree, node in both]):
            return not all(unfinished)
        first, second = (score_for(tree, node, self._owners[tree]) for tree, node in both)
        if first is None and second is None and self.tree.neutral and self.other.neutral:
            return len({tree.label(node) for tree, node in both}) > 1
        if first == second:
            return False
        if first is None or second is None:  # a move is no wrong value, but None is
            return any(tree.value(node) is None for tree, node in both)
        # Two different bounds, as from fail-hard and fail-soft, can both be right.
        low, high = both if first < second else both[::-1]
        return self._bound(*low) in ("exact", "upper") and self._bound(*high) in ("exact", "lower")

    def _bound(self, tree: SearchTree, node: int) -> Bound:
        kind = tree.bound(node)
        return kind if tree.view(node) is self._owners[tree] else _flipped(kind)

    def _told(self, here: tuple[int, int], children: tuple[Any, Any]) -> Difference:
        steps, deeds = [], []
        for tree, node, child in zip(self._trees, here, children, strict=True):
            if child:
                steps.append(tree.entered_at(child))
                deeds.append(f"{'calls' if tree.is_call_tree else 'tries'} {tree.move_name(child)}")
            elif tree.left_at(node) == NEVER:
                steps.append(tree.steps - 1)
                deeds.append("stops unfinished")
            else:
                steps.append(cut if (cut := tree.cut_at(node)) != NEVER else tree.valued_at(node))
                deeds.append("returns" if any(children) else self._returns(tree, node))
        where, (first, second) = place_text(self.tree, here[0]), self.names
        text = f"{where[0].upper()}{where[1:]}, {first} {deeds[0]}, but {second} {deeds[1]}."
        return Difference(tuple(steps), children[0] or here[0], text)

    def _returns(self, tree: SearchTree, node: int) -> str:
        number = score_for(tree, node, self._owners[tree])
        if number is None or tree.neutral:
            return f"returns {plain_text(tree.value(node), tree.position(node))}"
        return f"finds {value_text(number)}" + f" for {self.tree.me}" * bool(self.tree.player(0))


def distinct_names(traces: Sequence[Trace]) -> list[str]:
    """The shortest names that tell up to eight traces apart."""
    for names in ([each.algorithm for each in traces], list(map(title, traces))):
        if len(set(names)) == len(traces):
            return names
    return [f"the {nth} {each.algorithm}" for nth, each in zip(_ORDINALS, traces, strict=False)]


def check_names(names: Any, count: int) -> None:
    listed = isinstance(names, Sequence) and not isinstance(names, str)
    if names is not None and not (listed and len(names) == count):
        wanted = "two names" if count == 2 else "a name for each trace"
        raise ValueError(f'names takes {wanted}, like ("mine", "ours"), not {names!r:.60}.')


def _same_start(tree: SearchTree, other: SearchTree) -> bool:
    """Two programs may each keep the position in their own way."""
    first, second = tree.position(0), other.position(0)
    if first == second or str(first) == str(second):
        return True
    if has_rules(first) and has_rules(second):
        return False
    if tree.grid(0) and other.grid(0):
        return _same_pattern(tree.grid(0), other.grid(0))
    return _in_order(tree, other) or not (str(first) and str(second))


def _same_pattern(first: Any, second: Any) -> bool:
    """The same cells are empty, and the others differ at most in how their marks are spelt."""
    if list(map(len, first)) != list(map(len, second)):
        return False
    rows = zip(first, second, strict=True)
    pairs = {pair for one, other in rows for pair in zip(one, other, strict=True)}
    ours, theirs = ({pair[n] for pair in pairs} for n in (0, 1))
    known = (ours & theirs) | {"."}
    renamed = [(a, b) for a, b in pairs if a != b]
    return len(ours) == len(theirs) == len(pairs) and not any(
        a in known or b in known or {a.upper(), b.upper()} == {"X", "O"} for a, b in renamed
    )


def _in_order(tree: SearchTree, other: SearchTree) -> bool:
    """A Tree, beside a program that keeps its own: all that they share is the branches' order."""
    trees = [isinstance(each.position(0), Tree) for each in (tree, other)]
    return any(trees) and not all(has_rules(each.position(0)) for each in (tree, other))


def _move_key(tree: SearchTree, other: SearchTree) -> Callable[[SearchTree, int], Hashable]:
    """What makes a move of one trace the same as a move of the other."""
    first, second = tree.position(0), other.position(0)
    if type(first) is type(second) and isinstance(first, Board | Tree):
        return lambda each, node: each.move(node)
    if tree.is_call_tree and other.is_call_tree:  # the functions may differ in name
        return lambda each, node: str(each.position(node))
    if _in_order(tree, other):
        return _branch_number
    if tree.grid(0) and other.grid(0) and not (has_rules(first) and has_rules(second)):
        return _changed_cells
    return lambda each, node: each.move_name(node)  # all that a loaded trace knows of its moves


def _branch_number(tree: SearchTree, node: int) -> Hashable:
    if isinstance(tree.position(0), Tree):
        return tree.move(node)  # type: ignore[no-any-return]
    return list(tree.children(tree.parent(node))).index(node)


def _changed_cells(tree: SearchTree, node: int) -> Hashable:
    """One program's "(1, 1)" is another's "4", and our "b2"."""
    rows = zip(tree.grid(tree.parent(node)) or (), tree.grid(node) or (), strict=False)
    cells = [
        (row, col)
        for row, (before, after) in enumerate(rows) if before != after
        for col, (old, new) in enumerate(zip(before, after, strict=False)) if old != new
    ]  # fmt: skip
    return tuple(cells) or tree.move_name(node)


def _same_side(tree: SearchTree, other: SearchTree, player: Player) -> Player:
    """What the other trace calls this player. A program with its own board names no players."""
    named = [has_rules(each.position(0)) for each in (tree, other)]
    if all(named):
        return player
    roots = tree.chooser(0), other.chooser(0)
    if None in roots or not (any(named) or tree.negamax or other.negamax):
        roots = tree.view(0), other.view(0)  # so the numbers are compared as they were returned
    return player if roots[0] is roots[1] else player.opponent


def _flipped(bound: Bound) -> Bound:
    return _FLIPPED.get(bound, bound)

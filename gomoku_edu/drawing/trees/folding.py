"""Choosing which part of a trace to draw, and what to write on each node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.trees.items import (
    LONGEST_NAME,
    LONGEST_VALUE,
    ROLE_NAMES,
    Item,
    Note,
    Plan,
    Scene,
    branch_items,
    edge_text,
    edge_thickness,
    tree_item,
)
from gomoku_edu.rules.player import Player
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing.compare import TracePair
from gomoku_edu.tracing.moves import (
    not_considered,
    not_visited,
    shown_reason,
    skipped_word,
    untried_names,
)
from gomoku_edu.tracing.scores import number_text
from gomoku_edu.tracing.search_tree import NEVER, SearchTree

MOST_NAMED = 4  # moves that were cut off; more than this become one stub


class Branches(NamedTuple):
    """What leaves a node."""

    visited: list[int]  # the ones that matter most come first
    untried: list[str]
    unaccounted: int  # legal moves that were not visited, where no list of moves is known
    ignored: int


@dataclass
class Folding:
    """Turns a trace into items.

    What is drawn is chosen as things stood at `horizon`, and is described as it stood at `step`.
    A still picture has the two equal. Frames look ahead to the end, so they can have one shape.
    """

    tree: SearchTree
    horizon: int
    focus: set[int]  # the path that matters, which is never folded away
    boards: bool = True
    marked: int | None = None
    following: bool = False  # show where the search is at `step`?
    ahead: bool = False
    both: TracePair | None = None
    findings: Mapping[int, list[int]] = field(default_factory=dict)  # each node's notes
    named: Sequence[int | None] = ()  # in a crowded row, these are kept next after the focus
    secret: int | None = None  # a node whose value so far is not to be told

    def __post_init__(self) -> None:
        self._branches: dict[int, Branches] = {}
        self._most_visits = self.tree.count(self.tree.best_child(0) or 0, self.horizon)[0]

    def fold(self, top: int, plan: Plan, step: int | None = None) -> Item:
        self._plan, self._step = plan, self.horizon if step is None else step
        here = self.tree.node_at(self._step)
        self._path = set(self.tree.lineage(here)) if self.following else set()
        self._marked = here if self.following and self.marked is None else self.marked
        undecided = self.tree.samples and self._step < self.tree.steps - 1
        return self._item(top, 0, bold=not (self.tree.neutral or undecided))

    def _item(self, node: int, level: int, bold: bool) -> Item:
        self._plan.spend()
        tree, item = self.tree, self._describe(node)
        item.bold = bold and item.fate == "visited"
        if level < self._plan.depth and (self._plan.everywhere or node in self.focus):
            if item.kind in ("inner", "call"):
                item.children = self._children(node, level, item.bold)
        elif tree.has_children(node):
            item.marked |= item.active and self.marked is None
            if self._done(node):
                item.notes.append(Note(f"+{tree.size(node) - 1:,} below"))
        return item

    def _done(self, node: int) -> bool:
        return 0 <= self.tree.valued_at(node) <= self._step

    def _was_cut(self, node: int) -> bool:
        return 0 <= self.tree.cut_at(node) <= self.horizon

    def _describe(self, node: int) -> Item:
        tree, position = self.tree, self.tree.position(node)
        if tree.is_call_tree:
            return self._dated(Item("call", name=tree.name(node), node=node), node)
        kind: Any = shown_reason(tree, node) or "inner"
        item = Item(kind, name=shorten(tree.name(node), LONGEST_NAME), node=node)
        item.role = role if (role := tree.role(node)) in ROLE_NAMES else None
        item.player = Player.__members__.get(tree.player(node) or "")
        if node:
            above = tree.parent(node)
            item.move = edge_text(
                tree.move_name(node), tree.probability(node), tree.position(above)
            )
        if self.boards and not isinstance(position, Tree):
            item.scene = self._scene(node)
        self._dated(item, node)
        if isinstance(position, Tree) and position.is_over:
            given = tree_item(position, Plan()).value
            if tree.samples and item.fate == "visited":
                item.notes.append(Note(f"score {given}", theme.INK))
            elif self.ahead and not self._done(node):
                item.value = given  # as a printed tree has it
        return item

    def _dated(self, item: Item, node: int) -> Item:
        """Add what is known of the node at this step."""
        if self.tree.entered_at(node) > self._step:
            item.fate = "ahead"
            return item
        label = self.tree.label(node, self._step)
        item.value = label if self.tree.neutral else shorten(label, LONGEST_VALUE)
        item.notes, item.findings = self._notes(node), self.findings.get(node, ())
        item.marked, item.active = node == self._marked, node in self._path
        if node == self.secret:
            item.value, item.notes = "?", []
        if self.tree.samples:
            visits = self.tree.count(node, self._step)[0]
            item.thickness = edge_thickness(visits, self._most_visits)
        return item

    def _scene(self, node: int) -> Scene | None:
        tree = self.tree
        scene = Scene(tree.position(node), tree.grid(node))
        if not scene.grid:
            return scene if scene.text().strip() else None
        return scene._replace(before=tree.grid(tree.parent(node)) if node else None)

    def _notes(self, node: int) -> list[Note]:
        tree, notes = self.tree, []
        if tree.samples:
            owner = shorten(tree.called(tree.view(node), max(tree.parent(node), 0)), LONGEST_NAME)
            notes.append(Note(f"for {owner}", theme.COLOUR[tree.view(node)]))
        alpha, beta = tree.window(node)
        if self.following:
            left = tree.left_at(node)
            alpha, beta = tree.window(node, self._step if left == NEVER else min(self._step, left))
        if alpha is not None and beta is not None and not tree.reason(node):
            colour = theme.ACCENT if node in self._path else theme.MUTED
            for name, number in (("α", alpha), ("β", beta)):
                notes.append(Note(shorten(f"{name}={number_text(number)}", LONGEST_VALUE), colour))
        if self.both and (twin := self.both.twin(node)) is None:
            notes.append(Note("only #1", theme.GOOD))
        elif self.both and twin is not None and self._done(node):
            theirs = self.both.label(node, twin)
            if theirs != tree.label(node):
                notes.append(Note(f"#2: {shorten(theirs, LONGEST_VALUE)}", theme.GOOD))
        return notes

    def _branches_of(self, node: int) -> Branches:
        """Worked out once, since a picture is folded in several ways before one fits."""
        if node in self._branches:
            return self._branches[node]
        tree, horizon = self.tree, self.horizon
        children = list(tree.children(node))
        visited = [child for child in children if tree.entered_at(child) <= horizon]
        best, cause = tree.best_child(node, horizon), visited[-1:] * self._was_cut(node)
        improving = {child for step, child in tree.bests(node) if step <= horizon}

        def dullness(child: int) -> tuple[int, ...]:
            plain = child not in self.findings, child not in cause, child not in improving
            return child != best, *plain, -tree.count(child, horizon)[0]

        known = tree.listed(node) is not None and horizon > tree.entered_at(node)
        later = [tree.move_name(child) for child in children if tree.entered_at(child) > horizon]
        self._branches[node] = Branches(
            sorted(visited, key=dullness),
            later + untried_names(tree, node) if known else [],
            not_visited(tree, node) if visited and 0 <= tree.left_at(node) <= horizon else 0,
            not_considered(tree, node) if known else 0,
        )
        return self._branches[node]

    def _only_theirs(self, node: int) -> list[str]:
        """The moves from this node that only the other search visited."""
        if self.both is None or (twin := self.both.twin(node)) is None:
            return []
        other, shared = self.both.other, set(self.both.twins(node).values())
        return [other.move_name(child) for child in other.children(twin) if child not in shared]

    def _children(self, node: int, level: int, bold: bool) -> list[Item]:
        visited, width = self._branches_of(node).visited, self._plan.width_at(level + 1)
        best = self.tree.best_child(node, self._step) if bold and node != self.secret else None
        visited = sorted(visited, key=lambda each: (each not in self.focus, each not in self.named))
        kept = set(visited[:width])
        shown = [child for child in self.tree.children(node) if child in kept]
        items = [self._item(child, level + 1, child == best) for child in shown]
        if visited[width:]:
            items.append(self._more(visited[width:]))
        rest = self._unvisited(node, level, room=width - len(visited))
        return items + self._with_rivals(node, rest)

    def _more(self, hidden: list[int]) -> Item:
        stub = Item("more", f"+{len(hidden):,} more")
        stub.fate = "ahead" if min(map(self.tree.entered_at, hidden)) > self._step else "visited"
        stub.active = not self._path.isdisjoint(hidden)
        stub.marked = stub.active and self.marked is None
        if self.both and (alone := sum(self.both.twin(child) is None for child in hidden)):
            stub.notes.append(Note(f"{alone:,} only #1", theme.GOOD))
        return stub

    def _unvisited(self, node: int, level: int, room: int) -> list[Item]:
        """The moves that were cut off, or are still to try, and then those never considered."""
        tree, branches = self.tree, self._branches_of(node)
        count = len(branches.untried) or branches.unaccounted
        dropped = tree.left_at(node) if branches.unaccounted else tree.cut_at(node)
        settled = 0 <= dropped <= self.horizon
        fate: Any = "skipped" if 0 <= dropped <= self._step else "ahead"
        word = "more" if fate == "ahead" else skipped_word(tree)
        if (settled or self.ahead and not tree.samples) and (
            items := self._named(node, level, room)
        ):
            for item in (each for branch in items for each in branch.walk()):
                item.fate, item.value = fate, item.value * self.ahead
        elif settled and (count or tree.cut_at(node) != NEVER):
            items = [Item("cut", f"{count:,}" if count else "rest", notes=[Note(word)], fate=fate)]
        else:
            items = [Item("more", f"{count:,} {'untried' if tree.samples else 'to try'}")] * bool(
                count
            )
        if branches.ignored:
            items.append(Item("ignored", f"{branches.ignored:,} not", notes=[Note("considered")]))
        return items

    def _named(self, node: int, level: int, room: int) -> list[Item]:
        """The unvisited moves one by one, if there is room. A Tree shows what lies below them."""
        position, branches = self.tree.position(node), self._branches_of(node)
        names = branches.untried
        if isinstance(position, Tree):
            tried = {self.tree.move_name(child) for child in branches.visited}
            listed = self.tree.listed(node)
            moves = position.legal_moves() if listed is None else listed
            rest = [move for move in moves if position.move_name(move) not in tried]
            if len(rest) <= room:
                return branch_items(position, rest, self._plan, level + 1)
        elif len(names) <= min(room, MOST_NAMED) and not (self.boards and self.tree.grid(node)):
            return [Item("leaf", move=edge_text(name)) for name in names]
        return []

    def _with_rivals(self, node: int, stubs: list[Item]) -> list[Item]:
        """Mark the moves that only the other search visited, and add those that have no stub."""
        theirs = self._only_theirs(node)
        names = {edge_text(name) for name in theirs}
        for stub in stubs:
            if stub.move in names:
                stub.notes.append(Note("only #2", theme.GOOD))
                names.remove(stub.move)
        if names:
            alone = [name for name in theirs if edge_text(name) in names]
            move = edge_text(alone[0]) if len(alone) == 1 else ""
            stubs.append(Item("more", f"{len(alone):,}", move, notes=[Note("only #2", theme.GOOD)]))
        return stubs


def focus_of(tree: SearchTree, top: int, marked: int | None, step: int) -> set[int]:
    """The path to the marked node, or else the principal variation."""
    if marked is not None and top in (line := tree.lineage(marked)):
        return set(line)
    focus, node = {top}, top
    while tree.has_children(node):
        best = tree.best_child(node, step)
        focus.add(node := next(iter(tree.children(node))) if best is None else best)
    return focus

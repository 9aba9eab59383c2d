"""The parts of a tree picture as plain data, and the same in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, Literal, NamedTuple

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.drawing.grids import Rows
from gomoku_edu.drawing.positions import text_of
from gomoku_edu.rules.player import Player
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import probability_text, value_text

# An inner node; a call with no board; the leaves; and the stubs, for moves that are not drawn.
Kind = Literal["inner", "call", "finished", "estimated", "table", "leaf", "more", "cut", "ignored"]
STUBS = ("more", "cut", "ignored")
ROLE_NAMES = {"max": "MAX", "min": "MIN", "chance": "chance"}
MOST_NODES, USUAL_DEPTH = 2000, 9
LONGEST_NAME, LONGEST_VALUE = 24, 20


class Note(NamedTuple):
    """A short line beside a node."""

    text: str
    colour: str = theme.MUTED


class Scene(NamedTuple):
    """What `draw_position` needs to draw a node's position."""

    position: Any
    grid: Rows | None = None
    before: Rows | None = None

    def text(self) -> str:
        return text_of(self.position)


@dataclass(eq=False)
class Item:
    """One node or stub of a tree picture."""

    kind: Kind
    value: str = ""
    move: str = ""  # what its edge says
    name: str = ""
    role: str | None = None
    player: Player | None = None
    node: int | None = None  # its number in the trace, if it has one
    scene: Scene | None = None
    notes: list[Note] = field(default_factory=list)
    fate: Literal["visited", "ahead", "skipped"] = "visited"
    bold: bool = False  # on the principal variation
    thickness: float = 0  # of its edge, if that shows its visits
    active: bool = False  # a call that has begun, and has not returned
    marked: bool = False
    findings: Sequence[int] = ()  # their numbers in the notes under the picture
    children: list["Item"] = field(default_factory=list)

    @property
    def is_stub(self) -> bool:
        return self.kind in STUBS

    def walk(self) -> Iterator["Item"]:
        waiting = [self]
        while waiting:
            yield (item := waiting.pop())
            waiting += reversed(item.children)


class TooManyItems(Exception):
    """This way of folding leaves too much to draw."""


@dataclass
class Plan:
    """One way to fold a tree. It is good for one use, as it counts the nodes."""

    depth: int = USUAL_DEPTH
    width: int = MOST_NODES  # children to show for each node
    everywhere: bool = True  # unfold every node that is shown, or only those on one path?
    budget: int = MOST_NODES
    widths: dict[int, int] = field(default_factory=dict)  # for the levels that have less room

    def width_at(self, level: int) -> int:
        return self.widths.get(level, self.width)

    def spend(self) -> None:
        self.budget -= 1
        if self.budget < 0:
            raise TooManyItems


def tree_item(tree: Tree, plan: Plan, level: int = 0, on_path: bool = True) -> Item:
    """A hand-made tree with only its leaves filled in. The path is that of the first moves."""
    plan.spend()
    name = shorten(tree.name, LONGEST_NAME)
    if tree.is_over:
        return Item(
            "finished", shorten(value_text(tree.utility(Player.X)), LONGEST_VALUE), name=name
        )
    item = Item("inner", name=name, role=tree.role, player=tree.to_move)
    moves, width = tree.legal_moves(), plan.width_at(level + 1)
    if level < plan.depth and (plan.everywhere or on_path):
        item.children = branch_items(tree, moves[:width], plan, level + 1, on_path)
        item.children += [Item("more", f"+{len(moves) - width:,} more")] * (len(moves) > width)
    else:
        item.notes.append(Note(f"+{len(moves):,} below"))
    return item


def branch_items(
    tree: Tree, moves: list[Any], plan: Plan, level: int, on_path: bool = False
) -> list[Item]:
    chances = {move: chance for chance, move in tree.outcomes()}
    items: list[Item] = []
    for move in moves:
        items.append(item := tree_item(tree.play(move), plan, level, on_path and not items))
        item.move = edge_text(tree.move_name(move), chances.get(move), tree)
    return items


def edge_text(move: str, probability: float | None = None, parent: object = None) -> str:
    """A move's name. Under a chance node, its probability, after the name if it was given one.

    >>> edge_text("heads", 0.5), edge_text("a1", 1 / 6, parent=Tree([1, 2]))
    ('heads: 0.5', '1/6')
    """
    name = shorten(move, LONGEST_NAME)
    if probability is None:
        return name
    unnamed = isinstance(parent, Tree) and not parent._here.moves
    return ("" if unnamed else f"{name}: ") + probability_text(probability)


def edge_thickness(visits: int, most: int) -> float:
    """In pixels. `most` is the visits that the busiest edge has by the end."""
    return round(1 + 7 * sqrt(visits / max(most, 8)), 1)


def levels_of(root: Item) -> list[list[Item]]:
    levels = [[root]]
    while below := [child for item in levels[-1] for child in item.children]:
        levels.append(below)
    return levels


def describe(item: Item, skipped: str, indent: str = "") -> Iterator[str]:
    """A line for each node that is drawn, with its children indented under it."""
    notes = [note.text for note in item.notes]
    if item.is_stub:
        words = [" ".join([item.value, *notes]).strip()]
    elif item.kind == "call":
        result = "has not returned" if item.value == "?" else f"returns {item.value}"
        words = [item.name, "still to come" if item.fate == "ahead" else result, *notes]
        words.append("highlighted" * item.marked)
    else:
        worth = "wins/visits" if item.thickness else "value"
        what = f"{ROLE_NAMES.get(item.role or '', '')} node" if item.kind == "inner" else "leaf"
        words = [f"{what} {item.name}".strip(), item.value and f"{worth} {item.value}", *notes]
        words += [
            {"estimated": "estimated", "table": "from the table"}.get(item.kind, ""),
            {"ahead": "still to come", "skipped": skipped}.get(item.fate, ""),
            ("most visited" if item.thickness else "on the principal variation")
            * (item.bold and bool(indent)),
            "highlighted" * item.marked,
            *(f"breaks the rule in note {number}" for number in item.findings),
        ]
    if item.kind != "call" and (count := len(item.children)):
        words.append(f"with {count} {'branch' if count == 1 else 'branches'}")
    move = f"{item.move}: " if item.move and indent else ""
    yield f"{indent}{move}{', '.join(filter(None, words))}."
    for child in item.children:
        yield from describe(child, skipped, indent + "  ")

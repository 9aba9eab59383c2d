"""`SearchTree`: all that a view may ask of a recorded search.

Nodes and steps are numbered from 0, and node 0 is the root. The numbers say nothing else: a
search may come back to a node many times, and add children to any node at any step.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from math import inf
from typing import Any, Literal, NamedTuple, Protocol, Self

from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import grid_of, move_name
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.snapshot import Snapshot, has_rules, is_call
from gomoku_edu.tracing.source import Call, Frame, Source

NEVER = -1  # the step of something that did not happen
Bound = Literal["exact", "lower", "upper", "unknown"]


class UcbTerms(NamedTuple):
    """A child's win rate and its bonus for being little tried, which add up to its UCB."""

    node: int
    rate: float
    bonus: float
    ucb: float


class Selection(NamedTuple):
    """How the children of `node`, which has so many `visits`, stand at a step."""

    node: int
    visits: int
    exploration: float
    terms: list[UcbTerms]
    untried: int


class Playout(NamedTuple):
    """Where a playout ended. `names` has its first few moves, and `stones` those on a grid."""

    end: Any
    length: int
    names: tuple[str, ...]
    stones: tuple[tuple[int, Location, Player], ...]  # the move's number, its cell, its player


class SearchTree(Protocol):
    """Inherit from this, write the first group of methods, and any others that apply."""

    algorithm: str = ""
    depth: int | None = None
    me: Player = Player.X  # where the players are not known, X stands for the side at the root
    cutoff: str = ">="
    weights: tuple[float, ...] | None = None
    negamax: bool = False  # is each value for the player to move there, rather than for `me`?
    neutral: bool = False  # it chooses no best move: it counts games, say
    watched: bool = False  # it is a user's function, so a move left out may be a mistake
    samples: bool = False  # it is a Monte Carlo search, so a node has wins and visits
    judged: bool = True  # are its `findings` all that were found?
    sources: Sequence[Source] = ()
    findings: Sequence[BrokenRule] = ()  # in the order of their steps
    level_names: Sequence[str] | Mapping[str, str] = ()  # a picture's own, for levels or roles

    # What every search says

    @property
    def steps(self) -> int: ...
    def node_at(self, step: int) -> int: ...
    def sentence(self, step: int) -> str: ...
    def parent(self, node: int) -> int: ...  # NEVER for the root
    def children(self, node: int) -> Iterable[int]: ...  # from left to right
    def position(self, node: int) -> Any: ...
    def move(self, node: int) -> Any: ...  # the one that led here
    def role(self, node: int) -> str | None: ...  # "max", "min", "chance", or None if not known
    def entered_at(self, node: int) -> int: ...  # the first step at this node
    def left_at(self, node: int) -> int: ...  # the last at or below it; NEVER if cut short
    def value(self, node: int) -> Any: ...  # its final answer, just as it was
    def label(self, node: int, step: int | None = None) -> str:
        """What is known of its value at this step, or by the end: "3", "≤ 2", "4/7", "?"."""

    # Values and choices

    def valued_at(self, node: int) -> int:
        """The step from which its label is final."""
        return self.left_at(node)

    def score(self, node: int) -> Any:
        """The number in its value, or None."""
        return self.value(node)

    def view(self, node: int) -> Player:
        """Whose score that is."""
        return self.me

    def bound(self, node: int) -> Bound:
        return "exact"

    def reason(self, node: int) -> str | None:
        """Why it is a leaf: "finished", "estimated", "table", or just "leaf"."""
        return None

    def probability(self, node: int) -> float | None:
        """Of the edge into it, below a chance node."""
        return None

    def bests(self, node: int) -> Sequence[tuple[int, int]]:
        """Each step at which a child became its best so far, with that child."""
        return ()

    # Moves left out

    def listed(self, node: int) -> tuple[Any, ...] | None:
        """The moves that it means to try, if they are known on the step after it is entered."""
        return None

    def cut_at(self, node: int) -> int:
        """The step at which it gave up its other moves."""
        return NEVER

    def why_cut(self, node: int) -> tuple[str, int | None]:
        """The reason in words, and the node whose value made that safe."""
        return "", None

    def window(self, node: int, step: int | None = None) -> tuple[Any, Any]:
        """α and β at this step, or as the node received them."""
        return None, None

    # Stepping

    def frames(self, node: int, step: int) -> list[Frame]:
        """The node's calls, at a step of its own or as one of its children is entered."""
        return [Frame(self.algorithm, ())]

    def running_line(self, step: int) -> Call | None:
        return None

    def changed_variables(self, step: int) -> list[tuple[str, str]]:
        return []

    def jumps(self, step: int) -> dict[str, int]:
        """Where "over", "out", "cutoff" and "best" lead from here, if anywhere."""
        return {}

    def reached(self, step: int) -> int | None:
        """How much of `outline` has been entered. None if the search keeps to no such order."""
        return None

    # If it `samples`

    @property
    def iteration_starts(self) -> Sequence[int]:
        """The first step of each iteration."""
        return ()

    def iteration_at(self, step: int) -> int:
        """They are counted from 1."""
        return 0

    def phase(self, step: int) -> str:
        """ "start", "select", "expand", "simulate", "back up", or at the end, "choose"."""
        return ""

    def count(self, node: int, step: int | None = None) -> tuple[int, float]:
        """Its visits, and the wins of its `view`, at this step or by the end."""
        return 0, 0

    def history(self, node: int) -> Sequence[tuple[int, int, float]]:
        """Each step at which those change, with the visits and the wins."""
        return ()

    def selection(self, node: int, step: int) -> Selection:
        return Selection(node, 0, 0, [], 0)

    def playout(self, step: int) -> Playout | None:
        """The one that this step plays, or backs up."""
        return None

    # Worked out from the above. A large tree may know a quicker way.

    @cached_property
    def outline(self) -> Sequence[int]:
        """Every node, each followed by all that is below it."""
        order, waiting = [], [0]
        while waiting:
            order.append(node := waiting.pop())
            waiting += reversed(list(self.children(node)))
        return order

    @cached_property
    def cutoffs(self) -> int:
        return sum(self.cut_at(node) != NEVER for node in self.outline)

    @cached_property
    def is_call_tree(self) -> bool:
        """Is it a recursion with no board? Then each node's `name` is its call, such as fib(4)."""
        return is_call(self.position(0))

    def size(self, node: int) -> int:
        """The node, and those below it."""
        return 1 + sum(map(self.size, self.children(node)))

    def has_children(self, node: int) -> bool:
        return any(self.children(node))

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        line = [node]
        while node:
            line.append(node := self.parent(node))
        return line[::-1]

    def best_child(self, node: int, step: int | None = None) -> int | None:
        """The best child found by this step, or by the end."""
        bests = self.bests(node)
        found = len(bests) if step is None else bisect_right(bests, (step + 1,))
        return bests[found - 1][1] if found else None

    def value_range(self, node: int) -> tuple[float, float]:
        """The lowest and the highest that its true value can be, by the leaves that were seen."""
        if self.bound(node) == "exact":
            return self.score(node), self.score(node)
        ranges = list(map(self.value_range, self.children(node)))
        if self.cut_at(node) != NEVER or not ranges:
            ranges.append((-inf, inf))
        choose = max if self.role(node) == "max" else min
        return choose(low for low, _ in ranges), choose(high for _, high in ranges)

    def chooser(self, node: int) -> Player | None:
        """The side whose best move is wanted here, in the terms of `view`."""
        view = self.view(node)
        return {"max": view, "min": view.opponent}.get(self.role(node) or "")

    def move_name(self, node: int) -> str:
        return move_name(self.position(self.parent(node)), self.move(node))

    def player(self, node: int) -> str | None:
        """Who is to move, if the position knows; or if it `samples`, whose wins it counts."""
        position = self.position(node)
        return position.to_move.name if has_rules(position) else None

    def renamed(self, levels: Any) -> Self:
        """The same search, whose sentences call the players by these names of levels or roles."""
        if not levels or levels is True:
            return self
        twin = copy(self)
        twin.level_names = levels
        return twin

    def called(self, player: Player, node: int) -> str:
        """What a sentence about this node calls a player: the name of their nearest level."""
        names = self.level_names
        if not names:
            return player.name
        above = self.lineage(node)
        below = [node]
        while self.has_children(below[-1]):
            below.append(next(iter(self.children(below[-1]))))
        levels = [*reversed(list(enumerate(above))), *enumerate(below[1:], len(above))]
        for level, each in levels:
            position, role = self.position(each), self.role(each)
            if role != "chance" and position.to_move is player and not position.is_over:
                if isinstance(names, Mapping):
                    role = role or ("max" if player is self.me else "min")
                    own = {str(key).lower(): name for key, name in names.items()}.get(role)
                    return " ".join(str(own or role.upper()).split())
                if own := str(names[level % len(names)] or "").strip():
                    return own.splitlines()[0]
        return "MAX" if player is self.me else "MIN"

    def grid(self, node: int) -> Any:
        position = self.position(node)
        return position.grid if isinstance(position, Snapshot) else grid_of(position)

    def name(self, node: int) -> str:
        position = self.position(node)
        return position.name if isinstance(position, Tree | Snapshot) else ""

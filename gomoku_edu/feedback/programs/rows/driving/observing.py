"""Watching one call of a program: which boards its search reaches, and what it makes of them."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import CodeType
from typing import Any

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.rows.driving.call import OwnCall
from gomoku_edu.feedback.programs.rows.driving.layouts import BoardLayout, Marks, is_blank
from gomoku_edu.feedback.programs.rows.driving.values import MISSING, Held, Path, at, hold, is_atom
from gomoku_edu.tracing.watching.calls import CallEntry, Left, following_calls

FUEL = 1_500_000
HELPER_CALLS = 24  # of each function that is not recursive, are kept
LOOKS = 3  # after that, the board is still read so many times for each function at each level


@dataclass(eq=False)
class Seen:
    """One call of one of the student's functions."""

    code: CodeType
    line: int  # that called it
    parent: "Seen | None"  # the nearest node above it
    board: Marks | None
    ply: int  # how many cells differ from the root's
    arguments: dict[str, Any] = field(default_factory=dict)  # copies
    state: Held | None = None  # like an OwnCall's `start`, as it was here
    returned: Any = MISSING  # a copy
    after: Marks | None = None  # the board that it was given, when it returned
    children: list["Seen"] = field(default_factory=list)


@dataclass
class Observation:
    answer: Answer = field(default_factory=Answer)
    nodes: list[Seen] = field(default_factory=list)  # calls of a recursive function, on a new board
    helpers: list[Seen] = field(default_factory=list)
    searches: list[Seen] = field(default_factory=list)  # the first calls of recursive functions
    plies: int = 0  # the most stones that it was seen to add
    repeats: int = 0  # the most calls of one function that were open inside its first
    levels: int = 0  # and of all recursive functions


class Observer:
    def __init__(self, loaded: Loaded, call: OwnCall, layout: BoardLayout) -> None:
        self.call, self.layout = call, layout
        code = getattr(inspect.unwrap(call.function), "__code__", None)
        function = functions_of(loaded.program).of(code) if code else None
        self.is_recursive = bool(function and function.is_search)
        self._places: dict[CodeType, list[Path]] = {}

    def observe(
        self, loaded: Loaded, text: str, start: Marks, most: int, whole: int = 0, **options: Any
    ) -> Observation:
        """Keep `most` nodes, and stop there unless there is fuel for the `whole` call."""
        run = _Run(self, loaded, start, most, bool(whole))
        around = partial(following_calls, loaded.program.sources, run.entered)
        run.found.answer = loaded.run(text, whole or FUEL, around=around, **options)
        return run.found

    def board(self, loaded: Loaded, code: CodeType, given: Any, start: Marks) -> Marks | None:
        """Of the boards in a call's arguments and the root's own, the one that is furthest on."""
        layout = self.layout
        if not self._places.get(code):
            self._places[code] = list(layout.places(given))
        own = [at(self.call.live(loaded, base[0]), base[1:]) for base in layout.bases]
        boards = layout.boards([*(at(given, path) for path in self._places[code]), *own], start)
        near = [each for each in boards if len({*each.values()} - {*start.values()}) <= 3]
        if len(near) > 1 and near[0] != near[-1]:  # a board that is kept for show stays empty
            near = [each for each in near if _stones(each) >= _stones(start)] or near
        return max(near, key=partial(distance, start), default=None)

    def state(self, loaded: Loaded, code: CodeType, given: dict[str, Any]) -> Held:
        """The root's variables, each replaced by the argument that takes its place here."""
        roots = self.call.roots
        if self.call.is_of(code) or (self.is_recursive and roots.keys() <= given.keys()):
            return self.call.state(loaded, {roots[n]: v for n, v in given.items() if n in roots})
        instead: dict[str, Any] = {}
        for root in {*roots.values(), *(base[0] for base in self.layout.bases)}:
            old = self.call.live(loaded, root)
            named = [given.get(name) for name in roots if roots[name] == root and name != "self"]
            alike = [each for each in named if type(each) is type(old) and not is_atom(each)]
            alike = alike or [each for each in given.values() if _is_like(each, old)]
            instead |= {root: alike[0]} if len(alike) == 1 else {}
        return self.call.state(loaded, instead)


def _is_like(one: Any, other: Any) -> bool:
    if type(one) is not type(other) or is_atom(one):
        return False
    return not isinstance(one, list | tuple) or len(one) == len(other)


def _stones(board: Marks) -> int:
    commonest = Counter(board.values()).most_common(3)
    return len(board) - next((count for mark, count in commonest if is_blank(mark)), 0)


def distance(start: Marks, board: Marks) -> int:
    return sum(start.get(spot, MISSING) != board.get(spot, MISSING) for spot in {*start, *board})


class _Run:
    def __init__(
        self, observer: Observer, loaded: Loaded, start: Marks, most: int, goes_on: bool
    ) -> None:
        self.observer, self.loaded, self.start = observer, loaded, start
        self.most, self.goes_on, self.found = most, goes_on, Observation()
        self._open: list[CodeType] = []  # the recursive calls
        self._node: Seen | None = None
        self._counts, self._functions = Counter[Any](), functions_of(loaded.program)

    def entered(self, entry: CallEntry) -> Left:
        code, found, counts = entry.code, self.found, self._counts
        is_search = bool((function := self._functions.of(code)) and function.is_search)
        counts[code] += 1
        counts[code, len(self._open)] += 1
        if is_search and counts[code] > self.most and not self.goes_on:
            raise OutOfFuel
        is_kept = counts[code] <= (self.most if is_search else HELPER_CALLS)
        is_kept |= is_search and not self._open
        left: Left = _nothing
        if is_kept or counts[code, len(self._open)] <= LOOKS:
            given = entry.arguments()
            is_split = len(self.observer.layout.bases) > 1  # a helper may get only one side's
            above = self._node.board if is_split and self._node else None
            look = partial(self.observer.board, self.loaded, code, given, above or self.start)
            ply = distance(self.start, board) if (board := look()) is not None else 0
            found.plies = max(found.plies, ply)
            if is_kept:
                seen = Seen(code, entry.callers_line(), self._node, board, ply)
                left = (self._search if is_search else self._helper)(seen, given, look)
        if not is_search:
            return left
        found.repeats = max(found.repeats, self._open.count(code))
        self._open.append(code)
        found.levels = max(found.levels, len(self._open))
        return partial(self._close, left)

    def _close(self, left: Left, result: Any) -> None:
        self._open.pop()
        left(result)

    def _helper(self, seen: Seen, given: dict[str, Any], look: Callable[[], Any]) -> Left:
        seen.arguments = {name: hold(value, 4) for name, value in given.items()}
        self.found.helpers.append(seen)

        def left(result: Any) -> None:
            seen.returned, seen.after = hold(result, 4), look()

        return left

    def _search(self, seen: Seen, given: dict[str, Any], _: object) -> Left:
        found, above = self.found, self._node
        if len(found.searches) < 4 or not above:
            seen.arguments = {name: hold(value, 4) for name, value in given.items()}
            found.searches.append(seen)
        if above and above.board == seen.board:
            return _nothing
        if not self.goes_on and (len(found.nodes) < 12 or len(found.nodes) % 7 == 0):
            seen.state = self.observer.state(self.loaded, seen.code, given)
        found.nodes.append(seen)
        (above.children if above else []).append(seen)
        self._node = seen

        def left(result: Any) -> None:
            seen.returned, self._node = hold(result, 2), above

        return left


def _nothing(_: Any) -> None:
    pass

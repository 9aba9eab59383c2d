"""More questions for a program: the positions that its own search comes to, each as a root."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from enum import Enum
from functools import partial
from random import Random
from types import FrameType
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.any_game.unpruned import Pruning
from gomoku_edu.feedback.programs.any_game.watched import WatchedCall
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.rows.driving.call import ARGUMENT, OwnCall
from gomoku_edu.feedback.programs.rows.driving.values import (
    MISSING,
    Attr,
    Held,
    Path,
    at,
    everything_in,
    hold,
    path_text,
    spell,
)
from gomoku_edu.tracing.inference.nodes import CallNode
from gomoku_edu.tracing.watching.calls import CallEntry, Left, following_calls
from gomoku_edu.tracing.watching.frames import is_raising

_DEPTH = re.compile(r".*(depth|prof|tiefe).*|(.*_)?(d|ply|plies)", re.IGNORECASE)
_REBUILT = """\
def rebuilt(kind):
    def build(**fields):
        thing = kind.__new__(kind)
        for name in fields:
            object.__setattr__(thing, name, fields[name])
        return thing
    return build

"""  # an object's fields need not be its constructor's parameters
DEEPEST = 9  # a greater depth means no limit


class Start(NamedTuple):
    """A position to search from."""

    text: str
    ply: int = 0  # how far it is from the student's example
    is_inner: bool = False  # does it call the recursive function, and not the example's?
    nodes: int = 0  # that were searched below it, when it was met


@dataclass
class _Copy:
    """One call of the search as it began."""

    frame: FrameType
    ply: int
    state: Held
    given: dict[str, Any]  # its arguments, live
    held: dict[str, Any]  # and copied
    calls_before: int
    calls: int = 0  # that it made


class Walk:
    """The variables that carry α and β start afresh at each position, and so does the depth."""

    def __init__(
        self, loaded: Loaded, text: str, seen: WatchedCall, pruning: Pruning, random: Random
    ) -> None:
        self._loaded, self._call, self._random = loaded, OwnCall(loaded, text), random
        self.example = Start(self._call.text({}))
        for kind, name in self._call.names.items():
            if not (is_dataclass(kind) or issubclass(kind, Enum | Collection)):
                self._call.names[kind] = f"rebuilt({name})"
        functions = [node.chooser.function for node in seen.choosers]
        self._choosers = {function.code for function in functions}
        self._files = {code.co_filename for code in self._choosers}
        inner = (each.code for each in functions if each.recursive and pruning.suits_both_sides)
        self._inner = next(inner, None)
        self._is_direct = self._inner is seen.root.calls[0].function.code
        self._first: _Copy | None = None  # the example's first call of that function
        self._afresh = set(pruning.names)
        self._memory: set[Path] = set()  # what a call leaves changed, such as a table
        self._shallower = 0  # plies to take off the depth, as searches turn out too large
        self._variables = {
            path: old
            for path, old in everything_in(self._call.start)
            if path and path == _variable(path)
        }

    def run(self, start: Start, fuel: int) -> tuple[Answer, int, list[Start]]:
        """The answer, the number of nodes, and some positions that lie on the way."""

        def is_wanted(ply: int) -> bool:  # a few at each ply, and fewer further down
            counts[ply] += 1
            return self._random.random() * counts[ply] * ply < 2 and (ply > 0 or start.is_inner)

        counts = Counter[int]()
        answer = self._listen(start, fuel, is_wanted)
        self._shallower += answer.cost > fuel / 3
        copies = [copy for copy in self._copies if copy.calls > 2]
        is_shallow = all(copy.ply < 2 for copy in copies)  # then only its leaves lead on
        return answer, self._calls, self._starts(start, self._copies if is_shallow else copies)

    def to(self, start: Start, seen: WatchedCall, target: CallNode) -> list[Start]:
        """The positions on the way to this node of a search, the last one first."""
        calls = [call for node in seen.evidence.nodes for call in node.calls]
        calls = [call for call in calls if call.function.code in self._choosers]
        way = [target.chooser]
        while way[-1].parent:
            way.append(way[-1].parent)
        self._listen(start, seen.answer.cost + 1, lambda _: calls[self._calls - 1] in way)
        return self._starts(start, self._copies)

    def _listen(self, start: Start, fuel: int, is_wanted: Callable[[int], bool]) -> Answer:
        self._copies: list[_Copy] = []
        self._calls = self._ply = 0
        following = partial(following_calls, self._files, partial(self._entered, is_wanted))
        return self._loaded.run(start.text, fuel, around=following)

    def _entered(self, is_wanted: Callable[[int], bool], entry: CallEntry) -> Left:
        if entry.code not in self._choosers:
            return lambda _: None
        self._calls += 1
        ply, self._ply, copy = self._ply, self._ply + 1, None
        is_first = self._first is None and entry.code is self._inner
        if is_first or is_wanted(ply):
            given, state = entry.arguments(), self._call.state(self._loaded)
            held = {name: hold(value) for name, value in given.items()}
            copy = _Copy(entry.frame, ply, state, given, held, self._calls)
            self._first = copy if is_first else self._first
        return partial(self._left, copy)

    def _left(self, copy: _Copy | None, returned: Any) -> None:
        self._ply -= 1
        if copy:
            self._copies.append(copy)
            copy.calls = self._calls - copy.calls_before
            if copy.calls and (returned is not None or not is_raising(copy.frame)):
                self._note_memory(copy)

    def _note_memory(self, copy: _Copy) -> None:
        changes = _differences(copy.state, self._call.state(self._loaded))
        self._memory |= {_variable(path) for path, _ in changes}
        for name, value in copy.given.items():
            is_shared = self._first and value is self._first.given.get(name)
            if is_shared and isinstance(value, dict | set) and hold(value) != copy.held[name]:
                self._afresh.add(name)

    def _starts(self, start: Start, copies: list[_Copy]) -> list[Start]:
        found = list[Start]()
        for copy in copies:
            with suppress(SyntaxError):  # it cannot be written down
                found += self._asked_at(copy, start.ply + copy.ply)
        return found

    def _asked_at(self, copy: _Copy, ply: int) -> Iterator[Start]:
        """The example's call on this position if it is the same side's turn, and the inner one."""
        call = self._call
        changes = dict(_differences(call.start, copy.state))
        homes = {name: self._home(name, copy) for name in copy.held if name not in self._afresh}
        for name, home in homes.items():
            if home and not _DEPTH.fullmatch(name):
                changes = {path: new for path, new in changes.items() if path[: len(home)] != home}
                changes |= _differences(at(call.start, home), copy.held[name], home)
        changes = {path: new for path, new in changes.items() if self._is_position(path, new)}
        if ply % 2 == 0 and copy.calls:  # at a leaf, the game may be over
            yield Start(_runnable(call.text(changes | self._less_deep())), ply, False, copy.calls)
        is_new = ply % 2 or self._shallower or not (self._is_direct and copy.calls)
        if is_new and self._first and copy.frame.f_code is self._inner:
            text = call.text(changes, self._inner_call(copy, self._first, homes))
            yield Start(_runnable(text), ply, not self._is_direct, copy.calls)

    def _is_position(self, path: Path, new: Any) -> bool:
        variable = _variable(path)
        if variable in self._memory or _name(variable) in self._afresh:
            return False
        return all(part is not MISSING for _, part in everything_in(new))

    def _home(self, name: str, copy: _Copy) -> Path | None:
        """Where the example keeps what this argument stands for: by its name, place or size."""
        value, roots = copy.held[name], self._call.roots
        ours, theirs = (next(filter("self".__ne__, names), "") for names in (copy.held, roots))
        root = roots.get(theirs if name == ours and name not in roots else name)
        kind, size = _shape(value)
        shapes = {path: _shape(old) for path, old in self._variables.items()}
        alike = [path for path in shapes if shapes[path][0] is kind]
        found = [path for path in alike if path == (root,)]
        if type(value) is Held:
            found += [path for path in alike if _name(path) == name]
            found += [path for path in alike if shapes[path][1] == size > 2]
        return found[0] if found else None

    def _less_deep(self) -> dict[Path, int]:
        """Half of the time, a smaller depth than the most that there is time for."""
        less = self._shallower + self._random.choice([0, 0, 1, 2])
        return {
            path: max(min(depth, DEEPEST) - less, 1)
            for path, depth in self._variables.items()
            if less and _DEPTH.fullmatch(_name(path)) and type(depth) is int and depth > 1
            if path not in self._memory
        }

    def _inner_call(self, copy: _Copy, first: _Copy, homes: dict[str, Path | None]) -> str:
        texts, code = {}, copy.frame.f_code
        from_the_top = not (copy.calls and self._random.randint(0, self._shallower))
        for name, value in copy.held.items():
            is_depth = _DEPTH.fullmatch(name) and from_the_top
            value = first.held[name] if is_depth or name in self._afresh else value
            if type(value) is Held and (home := homes.get(name)):
                texts[name] = path_text(home)
            else:
                texts[name] = getattr(copy.given[name], "__name__", spell(value, self._call.names))
        callee = f"{texts.pop('self')}.{code.co_name}" if "self" in texts else code.co_qualname
        if "." not in callee and callee not in self._loaded.namespace:
            callee = f"from {copy.frame.f_globals['__name__']} import {callee}\n{callee}"
        return f"{callee}({', '.join(texts.values())})"


def _runnable(text: str) -> str:
    ast.parse(text)
    return _REBUILT * ("rebuilt(" in text) + text


def _differences(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    is_alike = type(old) is Held and type(new) is Held and old.kind is new.kind
    if is_alike and (new.is_object or old.parts.keys() == new.parts.keys()):
        for step, part in new.parts.items():
            yield from _differences(old.parts.get(step, MISSING), part, (*path, step))
    elif old != new:
        yield path, new


def _shape(value: Any) -> tuple[type, int]:
    return (value.kind, len(value.parts)) if type(value) is Held else (type(value), 0)


def _variable(path: Path) -> Path:
    """The start of the path, up to its first index or key."""
    return path[: next((n for n, step in enumerate(path) if n and type(step) is not Attr), None)]


def _name(variable: Path) -> str:
    return str(getattr(variable[-1], "name", variable[-1])).removeprefix(ARGUMENT)

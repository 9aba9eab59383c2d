"""Random games, played by the reference's own search, and the calls that it makes in them."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from gomoku_edu.feedback.programs.loading.searches import Function, name_of
from gomoku_edu.feedback.programs.reference.interface import parameters, required
from gomoku_edu.feedback.programs.reference.values import (
    IT,
    Unwritable,
    ValueWriter,
    literal,
    making,
    plain,
)
from gomoku_edu.feedback.programs.reference.watching import ReferenceCall, WatchedReference, set_up
from gomoku_edu.tracing.watching.restoring import SavedState

DEPTH = re.compile(r"depth|^pl(y|ies)|level|limit|horizon|ahead|^d$|^prof|tiefe", re.IGNORECASE)
LONGEST = 90  # plies in a game
VARIABLE = "test_"  # how the variables in a question begin
Body = Callable[[], Any]  # a search at one position, which can be run again
Depths = list[dict[str, Any]]  # the arguments with which calls further up had depth to spare
Onwards = dict[int, Callable[[ReferenceCall], None]]  # what to do at a child, by its number


class Argument(NamedTuple):
    name: str
    kind: type
    text: str  # as `Writer.write` gives it


@dataclass
class MetPosition:
    """One position, as the reference's search met it."""

    ply: int
    own: list[Argument]  # those of the search there
    calls: list[tuple[Function, list[Argument]]] = field(default_factory=list)
    children: list[Any] = field(default_factory=list)  # none, if the game is over
    cost: int = 0  # the fuel that it took to find them


def question(function: Function, arguments: list[Argument]) -> str:
    """Lines that a student could paste. The variables' names are unlikely to be theirs."""
    lines, words = list[str](), list[str]()
    for name, kind, text in arguments:
        text = (
            text if words or IT in text or kind is type else f"{IT} = {text}"
        )  # the position has a name
        variable = VARIABLE + (kind.__name__.lower() if name == "self" else name)
        lines += [text.replace(IT, variable)] * (IT in text)
        words.append(variable if IT in text else text)
    text = "\n".join([*lines, _call_text(function, arguments, words)])
    return "import numpy\n" * ("numpy.array(" in text) + text


def _call_text(function: Function, arguments: list[Argument], words: list[str]) -> str:
    """By position where it can be, as a student may have renamed the parameters."""
    order, decorators = parameters(function), set(map(name_of, function.node.decorator_list))
    words = [
        word if order[n : n + 1] == [arguments[n].name] else f"{arguments[n].name}={word}"
        for n, word in enumerate(words)
    ]
    owner = words.pop(0) if function.owner and "staticmethod" not in decorators else function.owner
    brackets = "" if "property" in decorators else f"({', '.join(words)})"
    return f"{owner}.{function.name}{brackets}".removeprefix(".")


def fingerprint(value: Any) -> int:
    """Of plain data. Its own hash would not do, as that of None can differ between runs."""
    return crc32(repr(value).encode(errors="replace"))


def _is(value: Any, default: Any) -> bool:
    return value is default or (isinstance(value, float) and value == default)


class _GameOver(BaseException):
    pass


class Games:
    def __init__(self, watched: WatchedReference, asked: list[Function], random: Random) -> None:
        self.watched, self.asked, self.random, self.writer = watched, asked, random, ValueWriter()
        self.scenes: list[MetPosition] = []
        # A few values of each parameter: by its name, and by its function and name.
        self.values: dict[Any, dict[str, Argument]] = defaultdict(dict)
        self.fault: Exception | None = None  # the reference's own, with nothing pretended
        self._scene: MetPosition | None = None  # where calls are being noted
        self._on_child: Callable[[ReferenceCall], Any] = ReferenceCall.run
        self._defaults: dict[Function, dict[str, Any]] = {}
        self.is_short = False
        self._looked_at: set[frozenset[int]] = set()
        self._remembers = False  # does the search keep a table, which pretended scores spoil?

    def play(self, start: str, ply: int, fuel: int) -> int:
        """One game from this call, which puts off the end for as long as it can. Give its cost."""

        def game() -> None:
            self._scene = None
            self._visit(None, set_up(start, self.watched.loaded.namespace), ply, [], True)

        return self.watched.run(game, self._hook, fuel).cost

    def position(self, call: ReferenceCall) -> frozenset[int]:
        """What tells one child from another, whichever function is given it."""
        values = [it for it in call.arguments.values() if not isinstance(it, int | float | None)]
        values = [it for it in values if not isinstance(it, dict) or it is values[0]]  # no tables
        with suppress(Unwritable, RecursionError):
            return frozenset(fingerprint(plain(it, self.writer.fields)) for it in values)
        return frozenset()

    def _visit(
        self, call: ReferenceCall | None, body: Body, ply: int, depths: Depths, go_on: bool
    ) -> None:
        """Note what happens here, and try each child in turn until one has children too."""
        roots = self.watched.loaded.namespace, call and [call.code, *call.arguments.values()]
        put_back = SavedState(*roots).restore if self._remembers or not call else bool
        scene = MetPosition(ply, (call and self._written(call)) or [])
        blank = self._expand(call, body, scene, put_back)
        if call and depths and not scene.children:  # it may only have run out of depth
            call = call.changed(self.random.choice(depths))
            blank = self._expand(call, body := call.run, scene, put_back)
        self._keep(scene, call)
        if call and (depth := {k: v for k, v in call.arguments.items() if DEPTH.search(k)}):
            depths = [*depths, depth]
        if not (go_on and scene.children):
            return

        def visit(child: ReferenceCall, go_on: bool = True) -> None:
            self._visit(child, child.run, ply + 1, depths, go_on)

        if self.is_short:  # then there is time to look at most positions, and early wins are few
            new = [n for n, it in enumerate(scene.children) if it and it not in self._looked_at]
            self._looked_at.update(scene.children)
            if new:
                self._children(
                    body, blank, put_back, dict.fromkeys(new, partial(visit, go_on=False))
                )
        count = len(scene.children)
        for chosen in self.random.sample(range(count), count * (ply < LONGEST)):
            if len(self._children(body, blank, put_back, {chosen: visit})) <= chosen:
                self._remembers = True
                break
        raise _GameOver

    def _keep(self, scene: MetPosition, call: ReferenceCall | None) -> None:
        self.scenes.append(scene)
        for function, arguments in [*scene.calls, (call and call.function, scene.own)]:
            for it in arguments:
                for known in self.values[it.name], self.values[function, it.name]:
                    known.update({it.text: it} if len(known) < 3 else {})

    def _expand(
        self, call: ReferenceCall | None, body: Body, scene: MetPosition, put_back: Body
    ) -> Any:
        """Find the children, and the score that the search must be told for it to try them all."""
        if call and call.function in self.asked and (arguments := self._written(call)):
            scene.calls.append((call.function, arguments))
        fuel = self.watched.loaded.modules.surroundings.fuel
        self._scene, before = scene, fuel.used
        found = {blank: self._children(body, blank, put_back, {}) for blank in self.watched.blanks}
        self._scene, blank = None, max(found, key=lambda blank: len(found[blank]))
        scene.children, scene.cost = found[blank], fuel.used - before
        return blank

    def _children(self, body: Body, blank: Any, put_back: Body, onwards: Onwards) -> list[Any]:
        calls, positions = list[ReferenceCall](), list[Any]()

        def on_child(child: ReferenceCall) -> Any:
            calls.append(child)
            positions.append(self.position(child) if self._scene else frozenset())
            if go_on := onwards.get(len(calls) - 1):
                go_on(child.with_window_of(calls[0]))
                self._on_child = on_child
            return self.watched.telling(blank)

        self._on_child = on_child
        try:
            body()
        except Exception as error:
            if not calls:
                self.fault = self.fault or error
                raise _GameOver from None
        put_back()
        return positions

    def _hook(self, call: ReferenceCall) -> Any:
        function, first = call.function, next(iter(call.args), None)
        if function.is_search:
            return self._on_child(call)
        if function.name == "__init__":
            call.run()
            with suppress(Unwritable, RecursionError):
                given = [*map(literal, call.args[1:])]
                given += [f"{name}={literal(value)}" for name, value in call.named.items()]
                self.writer.note(first, making(type(first), given))
            return None
        is_object = hasattr(first, "__dict__") and not isinstance(first, type)
        is_wanted = function in self.asked and (self._scene or is_object)
        if self._scene and not is_object:  # a few of each function's calls are enough
            so_far = sum(it is function for it, _ in self._scene.calls)
            is_wanted = is_wanted and self.random.random() * so_far**2 < 2
        if not is_wanted or not (arguments := self._written(call)):
            return call.run()
        if self._scene:
            self._scene.calls.append((function, arguments))
        before, (made, *others) = is_object and plain(first, self.writer.fields), arguments
        result = call.run()
        if is_object and IT in made.text and not any(IT in each.text for each in others):
            step = _call_text(function, arguments, [IT, *(each.text for each in others)])
            if plain(first, self.writer.fields) != before:
                self.writer.note(first, f"{made.text}\n{step}")
            if type(result) is type(first) and result is not first:
                self.writer.note(result, f"{made.text}\n{IT} = {step}")
        return result

    def _written(self, call: ReferenceCall) -> list[Argument] | None:
        """Without what may be left out: a default value, or a table of the search's own."""
        if call.function not in self._defaults:
            known = signature(call.code).parameters.values()
            self._defaults[call.function] = {it.name: it.default for it in known}
        defaults, needed = self._defaults[call.function], required(call.function)
        with suppress(Unwritable, RecursionError):
            return [
                Argument(name, type(value), self.writer.write(value))
                for name, value in call.arguments.items()
                if name in needed or not (isinstance(value, dict) or _is(value, defaults.get(name)))
            ]
        return None

"""Standing between a reference's functions, to see their calls and to answer for its search.

A search that is told "not a number" for every child lists all its children, cuts none off, and
costs next to nothing. So its own code serves as the rules of its game, whatever that is.
"""

import ast
import copy
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import lru_cache, wraps
from numbers import Real
from types import CodeType
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.loading.fuel import with_ticks
from gomoku_edu.feedback.programs.loading.loaded import CALL, Answer, Loaded
from gomoku_edu.feedback.programs.loading.modules import compiled
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.reference.interface import parameters

_WORK, _WATCH = "_gomoku_edu_work", "_gomoku_edu_watch"


def run_inside(loaded: Loaded, work: Callable[[], Any], fuel: int, seed: int = 0) -> Answer:
    """Do some work of our own as if it were a call: on a fresh program, and with limited fuel."""

    def hand_over() -> nullcontext[None]:
        loaded.namespace[_WORK] = work
        return nullcontext()

    return loaded.run(f"globals().pop({_WORK!r})()", fuel, seed, hand_over)


@lru_cache(maxsize=2**14)
def _compiled(text: str) -> tuple[CodeType, CodeType]:
    *before, last = text.split("\n")
    return compile("\n".join(before), CALL, "exec"), compile(last, CALL, "eval")


def set_up(text: str, names: dict[str, Any]) -> Callable[[], Any]:
    """Run all but the last line. What is returned makes the call, and drains a generator."""
    setting_up, call = _compiled(text)
    exec(setting_up, names)
    return lambda: list(it) if isinstance(it := eval(call, names), Iterator) else it


def inner(member: Any) -> Any:
    """The function in a property, a static method or a class method."""
    return getattr(member, "fget", None) or getattr(member, "__func__", member)


def rewrapped(member: Any, function: Any) -> Any:
    """The function, as the same kind of member."""
    if isinstance(member, property):
        return member.getter(function)
    return type(member)(function) if inner(member) is not member else function


class ReferenceCall(NamedTuple):
    function: Function
    code: Callable[..., Any]
    args: tuple[Any, ...]
    named: dict[str, Any]

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(parameters(self.function), self.args, strict=False)) | self.named

    def run(self) -> Any:
        return self.code(*self.args, **self.named)

    def changed(self, changes: dict[str, Any]) -> "ReferenceCall":
        values = list((self.arguments | changes).values())
        named = {name: changes.get(name, value) for name, value in self.named.items()}
        return self._replace(args=(*values[: len(self.args)],), named=named) if changes else self

    def with_window_of(self, first: "ReferenceCall") -> "ReferenceCall":
        """Telling the parent "not a number" may have spoilt α or β, but not the first child's."""
        spoilt = [name for name, it in self.arguments.items() if isinstance(it, float) and it != it]
        return self.changed({name: first.arguments.get(name) for name in spoilt})


def parts(result: Any) -> dict[Any, Any]:
    """What a search returned, by slot. A bare value is in the slot None."""
    if isinstance(result, tuple | list):
        return dict(enumerate(result))
    return dict(result if isinstance(result, dict) else getattr(result, "__dict__", {None: result}))


class WatchedReference:
    """A copy of the reference in which every call goes through `hook`."""

    def __init__(self, program: Program) -> None:
        self.functions = list(functions_of(program).values())
        self.loaded = Loaded(program, dict(self._with_nested_searches_watched(program)))
        self.hook: Callable[[ReferenceCall], Any] = ReferenceCall.run
        self.sample: Any = 0  # something that its search returned
        self.slot: Any = None  # where the score is in that
        self.blanks: list[Any] = [math.nan]  # scores of which one makes it try every move
        self._stand_ins = [each for it in self.functions for each in self._stand_in(it)]

    def run(
        self, work: Callable[[], Any], hook: Callable[[ReferenceCall], Any], fuel: int
    ) -> Answer:
        def watched() -> Any:
            self.hook = hook
            self.loaded.namespace[_WATCH] = lambda line: lambda code: self._wrap(line, code)
            for put, name, stand_in in self._stand_ins:
                put(name, stand_in)
            return work()

        return run_inside(self.loaded, watched, fuel)

    def call(self, text: str, hook: Callable[[ReferenceCall], Any], fuel: int) -> Answer:
        return self.run(lambda: set_up(text, self.loaded.namespace)(), hook, fuel)

    def score(self, result: Any) -> Any:
        return parts(result).get(self.slot)

    def telling(self, score: Any, like: Any = None) -> Any:
        """What the search would return for a position with this score."""
        sample = self.sample if like is None else like
        filled = parts(sample) | {self.slot: score}
        if self.slot is None or isinstance(sample, dict):
            return filled.get(None, filled)
        if isinstance(sample, tuple | list):
            return getattr(sample, "_make", type(sample))(filled.values())
        vars(told := copy.copy(sample)).update(filled)
        return told

    def find_the_score(self, example: str, fuel: int) -> bool:
        """It is the slot that parents copy from their children. Does the example search at all?"""
        families: list[list[Any]] = [[]]
        results, copied = list[Any](), Counter[Any]()

        def hook(call: ReferenceCall) -> Any:
            if not call.function.is_search:
                return call.run()
            families.append([])
            result, children = call.run(), families.pop()
            families[-1].append(own := parts(result))
            for slot, value in own.items():
                theirs = [it[slot] for it in children if isinstance(it.get(slot), Real)]
                copied[slot] += isinstance(value, Real) and (value in theirs or -value in theirs)
            results.extend([copy.copy(result)] if len(families) > 1 else [])
            return result

        self.call(example, hook, fuel)
        if not results:
            return False
        self.sample = results[0]
        numeric = {s: all(isinstance(parts(it).get(s), Real) for it in results) for s in copied}
        self.slot = max(parts(self.sample), key=lambda slot: (numeric[slot], copied[slot]))
        if isinstance(self.score(self.sample), bool):
            self.blanks = [True, False]
        return True

    def _wrap(self, line: tuple[str, int], code: Callable[..., Any]) -> Callable[..., Any]:
        function = next(it for it in self.functions if (it.file, it.node.lineno) == line)
        return wraps(code)(
            lambda *args, **named: self.hook(ReferenceCall(function, code, args, named))
        )

    def _stand_in(self, function: Function) -> Iterator[tuple[Any, str, Any]]:
        """How to put a stand-in at each place where the function is kept."""
        home, name = self.loaded.namespaces.get(function.file, {}), function.name
        owner = home.get(function.owner)
        member = (vars(owner) if owner else home).get(name)
        if not callable(inner(member)) or function.is_nested or function.node.args.vararg:
            return
        if name.startswith("__") and name != "__init__":
            return
        stand_in = rewrapped(
            member, self._wrap((function.file, function.node.lineno), inner(member))
        )
        if owner:
            yield lambda name, value: setattr(owner, name, value), name, stand_in
        for names in self.loaded.namespaces.values():
            if names.get(name) is member:
                yield names.__setitem__, name, stand_in

    def _with_nested_searches_watched(self, program: Program) -> Iterator[tuple[Any, CodeType]]:
        nested = {(it.file, it.node.lineno) for it in self.functions if it.is_nested}
        file = program.file
        for number, statement in enumerate(ast.parse(program.sources[file]).body):
            found = [it for it in ast.walk(statement) if isinstance(it, ast.FunctionDef)]
            for node in (found := [it for it in found if (file, it.lineno) in nested]):
                watch = ast.parse(f"{_WATCH}({(file, node.lineno)!r})", mode="eval").body
                node.decorator_list.insert(0, ast.increment_lineno(watch, node.lineno - 1))
            if found:
                yield (file, number), compiled(with_ticks(statement), file)

"""Writing a call that was seen as Python text, with the lines that make its objects again."""

import enum
import inspect
import math
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from types import FrameType, FunctionType, MethodType
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.modules import Modules
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of
from gomoku_edu.feedback.programs.loading.stand_ins import StandIn

Arguments = dict[str, Any]  # by the names of their parameters
FUEL = 50_000  # for the lines that set a call up
LONGEST = 4000  # a longer value is a cache or a table, and no position
_UNSET = object()


class Unspellable(Exception):
    """No short text makes this value."""


def arguments_of(frame: FrameType) -> Arguments:
    code = frame.f_code
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {name: frame.f_locals[name] for name in names}


class Speller:
    """It spells the values of a `game` that is being played, for the `loaded` copy."""

    def __init__(self, loaded: Loaded, game: Modules, made: dict[int, Arguments]) -> None:
        self._loaded, self._game, self._made = loaded, game, made
        self._lines: list[str] = []
        self._names: dict[int, str] = {}
        self._begun: set[int] = set()
        self._needed: set[str] = set()

    def call(self, function: Function, frame: FrameType) -> str:
        used = [function, *functions_of(self._game.program).reached_from(function)]
        self._needed = {name for each in used for name in each.names}
        for file in dict.fromkeys(each.file for each in used):
            wanted = {name for each in used if each.file == file for name in each.globals}
            for name in sorted(wanted & self._game.namespaces[file].keys()):
                with suppress(Unspellable):
                    self._set_global(file, name, self._game.namespaces[file][name])
        given, name = arguments_of(frame), function.name
        if name.startswith("__") and not name.endswith("__") and function.owner:
            name = f"_{function.owner}{name}"
        if function.owner and function.has_self:
            name = f"{self._spelt(given.pop(next(iter(given))))}.{name}"
        else:
            name = self._imported(
                function.file, function.owner or name, name * bool(function.owner)
            )
        call = f"{name}({self._listed(given, [it.arg for it in function.node.args.kwonlyargs])})"
        return "\n".join([*self._lines, call])

    def _listed(self, given: Arguments, named: Collection[str] = ()) -> str:
        return ", ".join(f"{k}=" * (k in named) + self._spelt(it) for k, it in given.items())

    def _now(self, expression: str) -> Any:
        """Its value in the loaded copy, after the lines so far."""
        answer = self._loaded.run("\n".join([*self._lines, expression]), FUEL)
        return _UNSET if answer.error or answer.obstacle else answer.returned

    def _add(self, line: str) -> None:
        self._lines += [line] if line not in self._lines else []

    def _imported(self, file: str, name: str, attribute: str = "") -> str:
        self._loaded.run("None", FUEL)  # forget what earlier lines imported
        theirs = self._loaded.namespaces.get(file, {})
        if name not in theirs or self._loaded.namespace.get(name) is not theirs[name]:
            self._add(f"from {self._module(file)} import {name}")
        return f"{name}.{attribute}".rstrip(".")

    def _module(self, file: str) -> str:
        name = self._game.namespaces[file]["__name__"]
        return Path(file).stem if name == "__main__" else str(name)

    def _set_global(self, file: str, name: str, value: Any) -> None:
        is_data = self._is_theirs(value) or (type(value) is StandIn and "value" in value.options)
        if (callable(value) and not is_data) or inspect.ismodule(value):
            return
        if file != self._loaded.program.file:
            name = f"{self._module(file)}.{name}"
            self._lines.append(line := f"import {self._module(file)}")
        before = len(self._lines)
        self._set(name, value, self._now(name))
        if "." in name and (len(self._lines) == before or self._lines.count(line) > 1):
            del self._lines[before - 1]
            if line not in self._lines:
                self._names = {
                    key: it for key, it in self._names.items() if not it.startswith(name)
                }

    def _set(self, place: str, value: Any, old: Any) -> None:
        """Add the lines that turn what is at this place into the value."""
        if id(value) in self._names:
            if self._now(f"{place} is {self._names[id(value)]}") is not True:
                self._add(f"{place} = {self._names[id(value)]}")
        elif self._is_theirs(value) and type(old).__name__ == type(value).__name__:
            self._names[id(value)] = place
            for name, part in _attributes(value).items():
                if name in self._needed or name.partition("__")[2] or _is_grid(part):
                    with suppress(Unspellable):
                        self._set(f"{place}.{name}", part, _attributes(old).get(name, _UNSET))
        elif _holds_objects(value) and type(old) is list and len(old) == len(value):
            for number, part in enumerate(value):
                self._set(f"{place}[{number}]", part, old[number])
        elif isinstance(value, StandIn) and isinstance(old, StandIn):
            text = "{}.setText({!r})" if value._name.startswith("Q") else "{}['text'] = {!r}"
            for key, form in ("text", text), ("value", "{}.set({!r})"):
                now = value.options.get(key)
                if type(now) in (str, int) and now != old.options.get(key):
                    self._add(form.format(place, now))
        else:
            if type(old).__name__ != type(value).__name__ or _as_text(old) != _as_text(value):
                self._add(f"{place} = {self._spelt(value)}")
            if _is_grid(value) and type(value) is not tuple:
                self._names.setdefault(id(value), place)

    def _is_theirs(self, value: Any) -> bool:
        return bool(self._home(type(value))) and not isinstance(value, enum.Enum | tuple)

    def _home(self, thing: Any) -> str:
        """The file that defines this class or function, if it is the student's."""
        homes = self._game.namespaces.items()
        found = (file for file, names in homes if names.get(thing.__name__) is thing)
        return next(
            (f for f in found if self._game.namespaces[f]["__name__"] == thing.__module__), ""
        )

    def _spelt(self, value: Any) -> str:
        text = self._names.get(id(value)) or self._new(value)
        if len(text) > LONGEST:
            raise Unspellable
        return text

    def _new(self, value: Any) -> str:
        kind = type(value)
        if kind is float and math.isinf(value):
            return f"float('{value}')"
        if value is None or kind in (bool, int, float, str, range):
            return repr(value)
        if kind is dict:
            pairs = (f"{self._spelt(key)}: {self._spelt(part)}" for key, part in value.items())
            return f"{{{', '.join(pairs)}}}"
        if kind in (list, tuple, set, frozenset):
            parts = ", ".join(map(self._spelt, value))
            forms: dict[type, str] = {
                list: f"[{parts}]",
                tuple: f"({parts}{',' * (len(value) == 1)})",
            }
            return forms.get(kind, f"{kind.__name__}({f'{{{parts}}}' if value else ''})")
        if kind.__module__ == "numpy":
            return self._array(value) if value.ndim else self._spelt(value.item())
        if isinstance(value, enum.Enum):
            return f"{self._spelt(kind)}.{value.name}"
        if isinstance(value, tuple):
            return f"{self._spelt(kind)}({', '.join(map(self._spelt, value))})"
        if kind is MethodType:
            return f"{self._spelt(value.__self__)}.{value.__name__}"
        if isinstance(value, type | FunctionType) and self._home(value):
            return self._imported(self._home(value), value.__name__)
        if kind is StandIn and value._name:
            self._add(f"import {value._library}")
            return f"{value._library}.{value._name}{'()' * value._is_made}"
        return self._object(value)

    def _array(self, array: Any) -> str:
        self._loaded.run("None", FUEL)
        known = [name for name, it in self._loaded.namespace.items() if it is sys.modules["numpy"]]
        if not known:
            self._add("import numpy as np")
        kind = "" if array.dtype in (int, float) else f", dtype='{array.dtype}'"
        return f"{[*known, 'np'][0]}.array({self._spelt(array.tolist())}{kind})"

    def _object(self, value: Any) -> str:
        """Its constructor as it was called, and then the attributes that have changed."""
        if not self._is_theirs(value) or len(self._begun) > 300:
            raise Unspellable
        kind, making = self._spelt(type(value)), ""
        if id(value) not in self._begun:  # else its constructor's own arguments lead back to it
            self._begun.add(id(value))
            given = self._made.get(id(value), _attributes(value) if _is_dataclass(value) else {})
            given = {name: it for name, it in given.items() if it is not value}
            with suppress(Unspellable):
                making = f"{kind}({self._listed(given)})"
        if id(value) in self._names:
            return self._names[id(value)]
        if not making or self._now(making) is _UNSET:  # it may ask questions, or play the game
            making = f"{kind}.__new__({kind})"
        name = re.sub("(?<=[a-z])(?=[A-Z])", "_", kind).lower()
        while name in (*self._loaded.namespace, *self._names.values()) and name in self._taken():
            name = f"my_{name}"
        self._add(f"{name} = {making}")
        self._set(name, value, self._now(name))
        return self._names.setdefault(id(value), name)

    def _taken(self) -> set[str]:
        used = functions_of(self._game.program).values()
        return {*self._names.values(), *(name for each in used for name in each.globals)}


def _attributes(thing: Any) -> dict[str, Any]:
    slots = [name for name in getattr(type(thing), "__slots__", ()) if hasattr(thing, name)]
    return {**getattr(thing, "__dict__", {}), **{name: getattr(thing, name) for name in slots}}


def _is_dataclass(thing: Any) -> bool:
    return hasattr(type(thing), "__dataclass_fields__")


def _is_grid(value: Any) -> bool:
    return type(value).__name__ in ("list", "dict", "set", "ndarray", "tuple") and len(value) > 2


def _holds_objects(value: Any) -> bool:
    first = value[0] if type(value) is list and value else None
    is_object = hasattr(first, "__dict__") and not isinstance(first, enum.Enum)
    return is_object or (first is not None and _holds_objects(first))


def _as_text(value: Any) -> str:
    return re.sub(r" at 0x\w+|\w+\.(?=\w+ object)", "", repr(value))

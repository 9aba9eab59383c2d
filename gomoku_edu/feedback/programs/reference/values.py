"""A program's values as plain data to compare, and as Python text that makes them again."""

import dataclasses
import math
from collections.abc import Collection, Mapping, Set
from enum import Enum
from inspect import signature
from numbers import Real
from typing import Any

IT = "\0"  # in lines that make a value, it stands for the variable
SHORT = 16  # characters: a longer argument gets a line of its own
_ATOMS = {int, str, bool, type(None)}
Fields = dict[str, list[str]]  # by class: the attributes that say what an object is


class Unwritable(Exception):
    """The value cannot be written, or compared."""


def plain(value: Any, fields: Fields) -> Any:
    """Equal for values that say the same, whatever their containers.

    >>> plain([{2, 1}, 0.1 + 0.2], {}) == plain(((1, 2.0), 0.3), {})
    True
    """
    if type(value) in _ATOMS:
        return value
    if type(value) in (list, tuple) and _is_flat(value):
        return tuple(value)
    if isinstance(value, Enum | type):
        return getattr(value, "name", "")
    if hasattr(value, "tolist"):
        return plain(value.tolist(), fields)
    if isinstance(value, Real):
        return int(near) if (near := float(f"{round(float(value), 9):.9g}")).is_integer() else near
    if isinstance(value, Mapping | Set):
        items = value.items() if isinstance(value, Mapping) else value
        return tuple(sorted((plain(item, fields) for item in items), key=repr))
    if type(value).__name__ not in fields and isinstance(value, Collection):
        return tuple([plain(item, fields) for item in value])
    return plain(list(attributes(value, fields).values()), fields)


def attributes(value: Any, fields: Fields) -> dict[str, Any]:
    """The first object of a class is the reference's, and its public attributes are what count."""
    if (kind := type(value).__name__) not in fields:
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        fields[kind] = [name for name in names if not name.startswith("_")] or names
    try:
        return {name: getattr(value, name) for name in fields[kind]}
    except AttributeError:
        raise Unwritable from None


def literal(value: Any) -> str:
    """An expression for it.

    >>> literal([(-math.inf,), {"b", "a"}])
    "[(float('-inf'),), {'a', 'b'}]"
    """
    kind = type(value)
    if kind in _ATOMS or (kind is list and _is_flat(value)):
        return repr(value)
    if kind is float and not math.isnan(value):
        return f"float('{value}')" if math.isinf(value) else repr(value)
    if kind in (list, tuple):
        items = ", ".join(map(literal, value))
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if kind in (set, frozenset):
        items = f"{{{', '.join(sorted(map(literal, value)))}}}" if value else ""
        return items if kind is set and value else f"{kind.__name__}({items})"
    if kind is dict:
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if kind.__name__ == "ndarray":
        return f"numpy.array({literal(value.tolist())}, dtype='{value.dtype}')"
    if kind.__module__ == "numpy":
        return literal(value.item())
    if kind.__name__.startswith("_"):
        raise Unwritable
    if kind is type and not value.__name__.startswith("_"):
        return str(value.__name__)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value.name}"
    if isinstance(value, tuple) or dataclasses.is_dataclass(value):
        parts = value if isinstance(value, tuple) else _given_to_make(value)
        return f"{kind.__name__}({', '.join(map(literal, parts))})"
    raise Unwritable


def _is_flat(items: Any) -> bool:
    """Most rows of most boards are, and need no second look."""
    return _ATOMS.issuperset(map(type, items))


def _given_to_make(value: Any) -> list[Any]:
    if not all(field.init for field in dataclasses.fields(value)):
        raise Unwritable
    return [getattr(value, field.name) for field in dataclasses.fields(value)]


def shown(value: Any, fields: Fields) -> str:
    """Short, for a sentence. It names nothing private."""
    try:
        text = literal(value.tolist() if hasattr(value, "tolist") else value)
    except Unwritable:
        text = repr(plain(value, fields))
        if names := [it for it in fields.get(type(value).__name__, ()) if it[0] != "_"]:
            parts = (f"{name} = {shown(getattr(value, name), fields)}" for name in names)
            text = f"an object with {', '.join(parts)}"
    return text if len(text) < 300 else f"{text[:300]} ..."


def making(kind: type, arguments: list[str]) -> str:
    """The lines that make an object, whose class may be in a module that students are given."""
    if kind.__name__.startswith("_"):
        raise Unwritable
    home = f"from {kind.__module__} import {kind.__name__}\n" * (kind.__module__ != "__main__")
    return f"{home}{IT} = {kind.__name__}({', '.join(arguments)})"


class ValueWriter:
    """It makes an object by the calls that made it, so that a student's class may differ inside."""

    def __init__(self) -> None:
        self.fields: Fields = {}
        self._recipes: dict[Any, str] = {}  # by class and state
        self._first: dict[type, tuple[str, dict[str, Any]]] = {}  # a recipe, and what it gives

    def write(self, value: Any) -> str:
        """A short expression, or else lines that set IT."""
        try:
            text = literal(value)
        except Unwritable:
            if (state := self._state(value)) not in self._recipes:
                self._recipes[state] = self._by_attributes(value)
            return self._recipes[state]
        is_short = len(text) <= SHORT and isinstance(value, tuple | str)
        return (
            text
            if is_short or isinstance(value, int | float | Enum | type | None)
            else f"{IT} = {text}"
        )

    def note(self, value: Any, lines: str) -> None:
        """These lines have just made this object. A move that is taken back leaves no trace."""
        if hasattr(value, "__dict__") and not lines.startswith(
            self._recipes.get(state := self._state(value), "?")
        ):
            self._recipes[state] = lines
            now = attributes(value, self.fields).items()
            self._first.setdefault(type(value), (lines, {k: plain(v, self.fields) for k, v in now}))

    def _state(self, value: Any) -> Any:
        return type(value), plain(value, self.fields)

    def _by_attributes(self, value: Any) -> str:
        kind = type(value)
        if kind not in self._first:
            try:
                signature(kind).bind()  # it can be made with no arguments
            except (TypeError, ValueError):
                raise Unwritable from None
        lines, then = self._first.get(kind) or (making(kind, []), {})
        for name, part in attributes(value, self.fields).items():
            if plain(part, self.fields) != then.get(name, ...):
                if name.startswith("_"):
                    raise Unwritable
                text = self.write(part)
                lines += "\n" + (text if IT in text else f"{IT} = {text}").replace(
                    IT, f"{IT}.{name}"
                )
        return lines

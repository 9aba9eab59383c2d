"""Copies of a program's values, the paths into them, and the Python text that makes them again."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from math import isinf
from types import ModuleType, SimpleNamespace
from typing import Any

from gomoku_edu.feedback.programs.loading.stand_ins import StandIn
from gomoku_edu.tracing.watching.values.copies import atom
from gomoku_edu.tracing.watching.values.texts import attributes

Path = tuple[Any, ...]  # a variable's name, and then keys and Attrs
MISSING: Any = type("Missing", (), {"__repr__": lambda _: "nothing"})()
MOST_ITEMS = 700
DEEPEST = 6
_HIDDEN = ("__", "_parent", "_library", "_is_made")
_ATOMS = (type(None), bool, int, float, str)


@dataclass(frozen=True)
class Attr:
    name: str


@dataclass
class Held:
    """A copy of a container or an object. Its parts are Helds, and plain values."""

    kind: type
    parts: dict[Any, Any]
    dtype: str = ""  # of an array

    def is_a(self, *kinds: type) -> bool:
        return issubclass(self.kind, kinds)

    @property
    def is_sequence(self) -> bool:
        return bool(self.dtype) or self.is_a(list, tuple)

    @property
    def is_object(self) -> bool:
        return not (self.is_sequence or self.is_a(dict, set, frozenset))


def is_atom(value: Any) -> bool:
    return type(value) in _ATOMS or isinstance(value, Enum)


def hold(value: Any, depth: int = DEEPEST, seen: set[int] | None = None) -> Any:
    """MISSING stands for what is too large or too deep, is no data, or was met before."""
    if type(value) in _ATOMS or is_atom(value := atom(value)):
        return value
    seen = set() if seen is None else seen
    parts = parts_of(value) if depth and id(value) not in seen else None
    if parts is None:
        return MISSING
    held = Held(type(value), {}, str(value.dtype) if _is_array(value) else "")
    if held.is_object:
        seen.add(id(value))
    held.parts = {key: hold(part, depth - 1, seen) for key, part in parts.items()}
    return held


def _is_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray"


def parts_of(value: Any) -> Mapping[Any, Any] | None:
    """What a live value or a Held holds, by the steps of a path."""
    if type(value) is Held:
        return value.parts
    if _is_array(value):
        return dict(enumerate(value.tolist())) if value.ndim and value.size < MOST_ITEMS else None
    if isinstance(value, list | tuple | dict | set | frozenset):
        if len(value) > MOST_ITEMS:
            return None
        items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        return value if isinstance(value, dict) else dict(enumerate(items))
    is_pythons = type(value).__module__.partition(".")[0] in sys.stdlib_module_names
    if is_atom(value) or is_pythons and not isinstance(value, type | ModuleType | SimpleNamespace):
        return None
    named = dict(vars(value)) if isinstance(value, type) else attributes(value)
    options = named.pop("options", {}) if isinstance(value, StandIn) else {}  # as button["text"]
    return options | {
        Attr(name): part
        for name, part in named.items()
        if not (name.startswith(_HIDDEN) or isinstance(part, ModuleType) or _is_code(part))
    }


def _is_code(value: Any) -> bool:
    return hasattr(type(value), "__get__") or isinstance(value, type)


def at(value: Any, path: Path) -> Any:
    """What lies at the end of the path, in a live value or a Held; or else MISSING."""
    try:
        for step in path:
            if type(value) is Held:
                value = value.parts[
                    len(value.parts) - 1 if step == -1 and value.is_sequence else step
                ]
            elif type(step) is Attr:
                value = getattr(value, step.name)
            elif isinstance(value, dict):  # a defaultdict must not grow
                value = value.get(step, MISSING)
            else:
                value = value[step]
    except (LookupError, TypeError, AttributeError):
        return MISSING
    return value if type(value) in _ATOMS else atom(value)


def everything_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """A copy, and then each of its parts."""
    yield path, value
    for step, part in value.parts.items() if type(value) is Held else ():
        yield from everything_in(part, (*path, step))


def changed(value: Any, path: Path, new: Any) -> Any:
    """A copy with something else at the end of the path.

    >>> spell(changed(hold({"rows": ["..", ".."]}), ("rows", 1, 0), "X"))
    "{'rows': ['..', 'X.']}"
    """
    if not path:
        return new
    step = path[0]
    if isinstance(value, str):
        return value[:step] + new + value[step + 1 :]
    part = changed(value.parts.get(step), path[1:], new)
    return replace(value, parts=value.parts | {step: part})


def path_text(path: Path) -> str:
    steps = (f".{step.name}" if type(step) is Attr else f"[{step!r}]" for step in path[1:])
    return f"{path[0]}{''.join(steps)}"


def spell(value: Any, names: Mapping[Any, str] | None = None) -> str:
    """As Python. `names` says what the program calls classes. An array is spelt as its rows."""
    if type(value) is not Held:
        if isinstance(value, Enum):
            return f"{(names or {}).get(type(value), type(value).__name__)}.{value.name}"
        return f"float('{value}')" if type(value) is float and isinf(value) else repr(value)
    name = (names or {}).get(value.kind, value.kind.__name__)
    parts = [spell(part, names) for part in value.parts.values()]
    if value.is_object:
        fields = (f"{key.name}={part}" for key, part in zip(value.parts, parts, strict=True))
        return f"{name}({', '.join(fields)})"
    if value.is_a(dict):
        parts = [f"{key!r}: {part}" for key, part in zip(value.parts, parts, strict=True)]
        return f"{{{', '.join(parts)}}}"
    inside = ", ".join(parts)
    if value.is_a(set, frozenset):
        inside = f"{{{inside}}}" if parts else ""
        return inside if value.kind is set and parts else f"{name}({inside})"
    if hasattr(value.kind, "_fields"):
        return f"{name}({inside})"
    return f"({inside}{',' * (len(parts) == 1)})" if value.is_a(tuple) else f"[{inside}]"


def plain(value: Any) -> Any:
    """Built-in types only, so that it can leave the guest."""
    if type(value) is not Held:
        return value if type(value) in _ATOMS else spell(value)
    parts = {getattr(key, "name", key): plain(part) for key, part in value.parts.items()}
    kind = next((k for k in (tuple, set, frozenset) if value.is_a(k)), list)
    return parts if value.is_object or value.is_a(dict) else kind(parts.values())

"""Putting some of the reference's functions in place of a student's, for one run.

They go on running among the reference's own names, so the student gets none of its helpers.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.reference.watching import inner, rewrapped


def member_of(loaded: Loaded, name: str) -> Any:
    """A function, or a member as its class holds it; or None."""
    owner, _, name = name.rpartition(".")
    if not owner:
        return loaded.namespace.get(name)
    classes = getattr(loaded.namespace.get(owner), "__mro__", ())
    return next((vars(it)[name] for it in classes if name in vars(it)), None)


def lend(reference: Loaded, student: Loaded, names: list[str]) -> None:
    reference.modules.surroundings.begin(student.modules.surroundings.fuel)
    for name in names:
        member, theirs = member_of(reference, name), member_of(student, name)
        lent = rewrapped(member, _across(inner(member), reference, student))
        owner, _, name = name.rpartition(".")
        if isinstance(kind := student.namespace.get(owner), type):
            setattr(kind, name, lent)
        for home in [] if owner else student.namespaces.values():
            if home is student.namespace or home.get(name, lent) is theirs:
                home[name] = lent


def _across(function: Callable[..., Any], reference: Loaded, student: Loaded) -> Callable[..., Any]:
    def lent(*args: Any, **named: Any) -> Any:
        return _twin(function(*[_twin(it, reference) for it in args], **named), student)

    return lent


def _twin(value: Any, program: Loaded) -> Any:
    """An object of that program's class of the same name, which shares this one's attributes."""
    kind: Any = program.namespace.get(type(value).__name__)
    if isinstance(kind, type) and kind is not type(value):
        if isinstance(value, tuple):
            return tuple.__new__(kind, value)
        if hasattr(kind, "__members__"):
            return getattr(kind, value.name)
        with suppress(TypeError, AttributeError):
            twin: object = object.__new__(kind)
            object.__setattr__(twin, "__dict__", vars(value))
            return twin
    return value

"""A function that the search was seen to call, and the text that calls it on another position."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.rows.driving.followers import fit_term
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.observing import Seen
from gomoku_edu.feedback.programs.rows.driving.values import (
    Held,
    everything_in,
    is_atom,
    path_text,
    spell,
)
from gomoku_edu.feedback.programs.rows.game import RowPosition
from gomoku_edu.feedback.programs.verdict import Example

FUEL = 200_000
Move = tuple[int, int]  # a cell and a side
Argument = Callable[[Move], str]


@dataclass(eq=False)
class SearchPart:
    driver: Driver
    code: CodeType
    callee: str
    arguments: list[Argument]

    @property
    def place(self) -> CodeLine:
        return CodeLine(self.code.co_filename, self.code.co_firstlineno, self.code.co_name)

    def call(self, move: Move) -> str:
        return f"{self.callee}({', '.join(each(move) for each in self.arguments)})"

    def text(self, position: RowPosition, move: Move) -> str:
        return self.driver.text(position, self.call(move))


@dataclass(eq=False)
class PartQuestion:
    """A Question for one part."""

    text: str
    is_right: Callable[[Loaded, Answer], bool]
    position: RowPosition
    cost: int = 100

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        answer = loaded.run(self.text, max(fuel, FUEL // 10))
        return not answer.error and self.is_right(loaded, answer)


@dataclass
class Flaw:
    """What a part does wrongly alone."""

    part: SearchPart
    example: Example
    wrong: list[PartQuestion]
    right: list[PartQuestion] = field(default_factory=list)
    mistake: str | None = None
    is_plain: bool = False  # it answers with the winner's mark or with True, not with a score
    is_meant: bool = False  # it looks like a rule of another game


def parts_from(
    loaded: Loaded, driver: Driver, calls: list[tuple[Seen, Move | None]]
) -> Iterator[SearchPart]:
    """For some calls of one function, each with the move that it was about.

    A function that is asked about either player gives two parts.
    """
    code, arguments = calls[0][0].code, dict[str, Argument]()
    sides: dict[str, list[Any]] = {}
    for name, first in calls[0][0].arguments.items():
        values = [seen.arguments.get(name) for seen, _ in calls]
        kinds = list({repr(value): value for value in values}.values())
        moves = [(*move, seen.arguments.get(name)) for seen, move in calls if move]
        if text := _reference(driver, first):
            arguments[name] = lambda _, text=text: text  # type: ignore[misc]
        elif len(kinds) > 1 and len(moves) > 3 and (term := fit_term(driver.table, moves)):
            arguments[name] = lambda move, term=term: spell(term(*move), driver.call.names)  # type: ignore[misc]
        elif len(kinds) <= 2 and all(_is_data(part) for _, part in everything_in(first)):
            arguments[name], sides[name] = str, kinds
        else:
            return
    owner = arguments.pop("self")((0, 0)) if "self" in arguments else _home(loaded, code)
    home, _, name = code.co_qualname.rpartition(".")
    name = f"_{home}{name}" if home and name.startswith("__") else name  # as Python renames it
    callee = f"{owner}.{name}" if owner else code.co_qualname
    for n in range(max(map(len, sides.values()), default=1) * ("<" not in callee)):
        texts = {
            name: spell(kinds[n % len(kinds)], driver.call.names) for name, kinds in sides.items()
        }
        fixed: dict[str, Argument] = {name: lambda _, t=t: t for name, t in texts.items()}  # type: ignore[misc]
        yield SearchPart(driver, code, callee, list((arguments | fixed).values()))


def _is_data(value: Any) -> bool:
    return is_atom(value) or (type(value) is Held and not (value.is_object or value.dtype))


def _reference(driver: Driver, value: Any) -> str:
    """The example's name for a board or an object like this one."""
    if type(value) is not Held and not (isinstance(value, str) and len(value) >= 9):
        return ""
    layout = driver.table.layout
    if len(layout.bases) == 1 and layout.read(value) is not None:
        same = getattr(value, "kind", str) is getattr(layout.containers[0], "kind", str)
        return path_text(layout.bases[0]) * same
    paths = [p for p, each in everything_in(driver.call.start) if _is_alike(each, value) and p]
    holding = [path for path in paths if layout.bases[0][: len(path)] == path]
    return path_text([*holding, *paths][0]) if paths else ""


def _is_alike(one: Any, other: Any) -> bool:
    is_same_kind = type(one) is type(other) is Held and one.kind is other.kind
    return is_same_kind and (one.is_object or hasattr(one.kind, "_fields"))


def _home(loaded: Loaded, code: CodeType) -> str:
    """The main file's name for the module that holds a function, unless it has the function."""
    if code.co_qualname.partition(".")[0] in loaded.namespace:
        return ""
    space = loaded.namespaces.get(code.co_filename, {})
    modules = (n for n, v in loaded.namespace.items() if type(v) is ModuleType and vars(v) is space)
    return next(modules, f"__import__({space.get('__name__')!r}, fromlist='_')")

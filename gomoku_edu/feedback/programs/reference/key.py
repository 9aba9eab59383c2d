"""An answer key: questions in the reference's own interface, and what may be answered."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.reference.games import VARIABLE
from gomoku_edu.feedback.programs.reference.values import Fields, plain
from gomoku_edu.feedback.programs.reference.watching import parts, set_up

# What counts in an answer. With "if any", None or an error is right too. With "effect", the
# answer is the arguments as they are left.
Reading = Literal[
    "all", "effect", "truth", "any order", "score", "some move", "if any", "error", "nothing"
]


@dataclass(frozen=True)
class KeyCase:
    text: str
    reading: Reading
    right: frozenset[Any]  # each as `read` gives it
    said: str  # the reference's own answer
    is_choice: bool = False  # of a move
    after: tuple[Any, ...] | None = None  # the arguments, if the reference changes them
    said_after: str = ""
    may_change: bool = False  # as a search that counts its nodes in `self` does


@dataclass
class AskedFunction:
    """One function that is asked for. Its smallest cases come first."""

    name: str  # a method's is "Class.method"
    parameters: list[str]
    uses: set[str]  # the functions that the reference's own calls, directly or not
    is_search: bool
    is_optional: bool  # a right program may do without it
    cases: list[KeyCase] = field(default_factory=list)


@dataclass
class Key:
    """Plain data. It is never shown: `program` is the reference itself."""

    program: Program
    tasks: list[AskedFunction]
    fields: Fields
    slot: Any  # of the score, in what a search returns
    unasked: dict[str, str]  # public functions that have no cases, each with the reason


class Outcome(NamedTuple):
    returned: Any
    variables: dict[str, Any]
    before: tuple[Any, ...]
    after: tuple[Any, ...]

    def answer(self, reading: Reading) -> Any:
        return self.after if reading == "effect" else self.returned


def perform(text: str, names: dict[str, Any], fields: Fields) -> Outcome:
    """Put a question, inside a run."""
    call = set_up(text, names)
    heads = (line.partition(" = ")[0] for line in text.split("\n") if line.startswith(VARIABLE))
    variables = {name: names[name] for name in heads if name.isidentifier()}
    before = plain(list(variables.values()), fields)
    return Outcome(call(), variables, before, plain(list(variables.values()), fields))


def read(reading: Reading, returned: Any, fields: Fields, slot: Any) -> Any:
    """The part of an answer that the reference may dictate.

    >>> read("any order", [[1, 0], [0, 2]], {}, None)
    ((0, 2), (1, 0))
    """
    match reading:
        case "truth":
            return bool(returned)
        case "some move":
            return returned is not None
        case "score":
            return plain(parts(returned).get(slot), fields)
        case "any order" if returned is None or isinstance(returned, Iterable):
            items = () if returned is None else returned
            return tuple(sorted((plain(item, fields) for item in items), key=repr))
        case "nothing" | "error":
            return None
    return plain(returned, fields)

"""Reading the calls that a student's search made as a game tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gomoku_edu.feedback.cases import Case, Results, Visit
from gomoku_edu.feedback.oracle import Depth, is_leaf, less
from gomoku_edu.feedback.task import few, move_of, name_step
from gomoku_edu.rules.player import Player


@dataclass(frozen=True)
class Place:
    """A visit, with the position and the depth that it stands for."""

    visit: Visit
    position: Any
    depth: Depth
    me: Player
    parent: "Place | None" = None

    @classmethod
    def root(cls, case: Case, visit: Visit) -> "Place":
        assert case.me
        return cls(visit, case.position, case.depth, case.me)

    @property
    def is_leaf(self) -> bool:
        return is_leaf(self.position, self.depth)

    @property
    def is_max(self) -> bool:
        return self.position.to_move is self.me

    @property
    def line(self) -> list["Place"]:
        """The places from just below the root down to this one."""
        return [*self.parent.line, self] if self.parent else []

    @property
    def move_name(self) -> str:
        assert self.parent
        return name_step(self.parent.position, self.visit.step)

    @property
    def where(self) -> str:
        """For the start of a sentence."""
        names = [place.move_name for place in self.line]
        return f"After {few(names).replace(' and ', ', ')}" if names else "At the root"

    def children(self) -> Iterator["Place"]:
        for visit in self.visit.children:
            position = self.position.play(move_of(self.position, visit.step))
            yield Place(visit, position, less(self.depth), self.me, self)

    def walk(self) -> Iterator["Place"]:
        yield self
        for child in self.children():
            yield from child.walk()


class Step(NamedTuple):
    """The first thing that went wrong in a search."""

    place: Place
    sentence: str


def searching_callers(results: Results) -> set[int]:
    """The student's functions that go deeper. The others only help, as in ordering moves."""
    roots = (outcome.visits for _, outcome in results if outcome.visits)
    return {v.caller for root in roots for v in root.walk() if v.children and v is not root}


def search_only(visit: Visit, callers: set[int]) -> Visit:
    """The tree without the calls that only looked ahead, and with one visit for each move."""
    visits = [each for each in visit.children if each.caller in callers and each.step is not None]
    last = {each.step: each for each in _last_pass(visits)}
    return replace(visit, children=[search_only(each, callers) for each in last.values()])


def _last_pass(visits: list[Visit]) -> list[Visit]:
    """Drop each pass over the moves that only served to order them for the next pass."""
    seen: set[Any] = set()
    for number, visit in enumerate(visits):
        if visit.step in seen:
            rest = visits[number:]
            return _last_pass(rest) if all(each.step in seen for each in rest) else visits
        seen.add(visit.step)
    return visits

"""What each way of judging a program hands on to the search for the line. All in the guest."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.verdict import Verdict

Progress = Iterator[str]  # a few words on what is being done, at least once a second


class Question(Protocol):
    """One position, with a way to tell a right answer. It can be put to an edited copy too."""

    text: str  # for `Loaded.run`
    cost: int  # the fuel that the unedited program used on it

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        """Does this copy answer rightly? A crash, or running out of fuel, is a wrong answer."""


@dataclass
class Judged:
    """A verdict so far, and the questions behind it."""

    verdict: Verdict
    wrong: list[Question] = field(default_factory=list)  # the verdict's own failure is the first
    right: list[Question] = field(default_factory=list)
    fresh: list[Question] = field(default_factory=list)  # kept for proving an edit
    marks: list[Any] = field(default_factory=list)  # if they are known; the empty cell's first
    is_suspect: bool = False  # some answers looked wrong, so another call cannot clear it

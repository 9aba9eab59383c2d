"""The result of a check."""

from functools import cached_property
from textwrap import fill, indent
from typing import TYPE_CHECKING, Any

from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.diagnosis.examine import time_left
from gomoku_edu.feedback.diagnosis.wording import word, word_verdict
from gomoku_edu.feedback.programs.loading.source import PASTED, Program
from gomoku_edu.feedback.programs.verdict import Verdict

if TYPE_CHECKING:
    from gomoku_edu.feedback.diagnosis.trees import Trees


class Report:
    """What a check found. It shows itself in a notebook, prints as text, and is true if it passed.

    >>> from gomoku_edu import check_moves
    >>> report = check_moves(lambda board: board.legal_moves())
    >>> report.passed, report.mistake
    (False, 'every-empty-cell')
    """

    def __init__(self, found: CheckResult | Verdict, program: Program | None = None) -> None:
        if isinstance(found, Verdict):
            self._verdict, self._words = found, word_verdict(found)
        else:
            self._checked, self._words = found, word(found)

    @property
    def passed(self) -> bool:
        return self._words.passed

    @property
    def mistake(self) -> str | None:
        """A short id, like "depth-off-by-one". It is None after a pass, or if no mistake fits."""
        return next(iter(self._words.mistakes), None)

    @property
    def mistakes(self) -> list[str]:
        """The id of every mistake found, the one to mend first in front."""
        return list(self._words.mistakes)

    @property
    def line(self) -> int | None:
        """The line of your code to look at for `mistake`, as a traceback would number it."""
        return self._words.line.line if self._words.line else None

    @property
    def function(self) -> str | None:
        """The name of the function at fault, if that is known."""
        return self._words.function.function if self._words.function else None

    @property
    def file(self) -> str | None:
        """The file that holds `line` and `function`. It is None for a cell or a text."""
        place = self._words.line or self._words.function
        return place.file if place and place.file != PASTED else None

    @property
    def position(self) -> Any:
        """The smallest position found on which the code goes wrong, if there is one."""
        return self._words.smallest

    def require(self) -> None:
        """Raise an AssertionError that holds the report, unless the check passed."""
        __tracebackhide__ = True  # pytest and IPython then point at the caller's line
        if not self.passed:
            raise AssertionError(str(self))

    def explore(self) -> Any:
        """Slip through your own search in the explorer, starting at its first wrong step."""
        if self._trees is None:
            print("There is no search to explore here. The report itself shows all that was found.")
            return None
        from gomoku_edu.widgets.explorer.widget import explore

        return explore(self._trees.yours, at=self._trees.your_node)

    @cached_property
    def _trees(self) -> "Trees | None":
        """Tracing takes a second process, so it waits until someone wants to look."""
        if self._checked.task.subject != "search" or time_left() < 10:
            return None
        from gomoku_edu.feedback.diagnosis.trees import grow_trees

        return grow_trees(self._checked, self._words.step)

    def _repr_html_(self) -> str:
        from gomoku_edu.feedback.diagnosis.page import page

        try:
            return page(self._checked, self._words, None if self.passed else self._trees)
        except Exception as error:  # as with no Graphviz: the rest of the report still helps
            return page(self._checked, self._words, None, f"The trees cannot be drawn. {error}")

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        words = self._words
        if self.passed:
            return words.headline
        crash = f"{fill(words.sentence, 96)}\n" if words.crashed else ""
        # Whatever the student's code wrote is indented, so it cannot pass for the last line.
        parts = [
            words.headline,
            f"{words.title}\n{_block(crash + fill(words.advice, 96))}",
            words.code and f"Your code ({words.blamed}):\n{_block(self._listing())}",
            words.did and "What the marked line did:\n" + _block(fill(words.did, 96)),
            words.call and f"Smallest failing case: {words.call}\n{_block(words.position)}",
            "" if crash else "What happened:\n" + _block(words.sentence),
            words.wrapper and "The wrapper:\n" + _block(words.wrapper),
            words.working and "How the right value adds up:\n" + _block(words.working),
            words.step and "First wrong step:\n" + _block(fill(words.step.sentence, 96)),
            words.lines and "Where (the latest call is last):\n" + _block(words.lines),
            words.printed and "It printed:\n" + _block(words.printed),
            words.also and "To mend after that:\n" + _block(words.also),
            f"Mistake: {self.mistake or 'unknown'}",
        ]
        return "\n\n".join(part for part in parts if part)

    def _listing(self) -> str:
        marks = {self.line: "→"}
        return "\n".join(f"{marks.get(n, ' ')} {n:>3}  {text}" for n, text in self._words.code)

    __repr__ = __str__  # so that a failed `assert report` explains itself in pytest


def _block(text: str) -> str:
    return indent(text, "    ")

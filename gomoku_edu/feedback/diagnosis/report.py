"""The result of a check."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.diagnosis.examine import time_left
from gomoku_edu.feedback.diagnosis.text import as_text
from gomoku_edu.feedback.diagnosis.wording import ReportText, is_cell, word
from gomoku_edu.feedback.programs.verdict import Verdict
from gomoku_edu.files import FilePath, write_new

if TYPE_CHECKING:
    from gomoku_edu.feedback.diagnosis.trees import Trees
    from gomoku_edu.tracing.trace import Trace


class Report:
    """What a check found. It shows itself in a notebook, prints as text, and is true if it passed.

    >>> from gomoku_edu import check_moves
    >>> report = check_moves(lambda board: board.legal_moves())
    >>> report.passed, report.mistake
    (False, 'every-empty-cell')
    """

    def __init__(self, found: CheckResult | Verdict, words: ReportText | None = None) -> None:
        """A function's check gives a CheckResult. A whole program's gives a Verdict, with words."""
        self._checked = found if isinstance(found, CheckResult) else None
        self._verdict = found if isinstance(found, Verdict) else Verdict()
        self._words = word(self._checked) if self._checked else words or ReportText("")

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
        return place.file if place and not is_cell(place.file) else None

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
        """Step through your own search in the explorer, starting at its first wrong step."""
        if self._search is None:
            print("There is no search to explore here. The report itself shows all that was found.")
            return None
        from gomoku_edu.widgets.explorer.widget import explore

        at = self._trees.your_node if self._trees else self._verdict.trace_step
        return explore(self._search, at=at)

    def save_html(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Write the report as one web page, which needs no kernel and no network."""
        from gomoku_edu.feedback.diagnosis.page import document

        page = document(self._words.headline, self._repr_html_())
        return write_new(path, page.encode(errors="replace"), overwrite=overwrite)

    @cached_property
    def _search(self) -> "Trace | None":
        from gomoku_edu.tracing.trace import Trace

        if self._verdict.trace:
            return Trace.from_json(self._verdict.trace)
        return self._trees.yours if self._trees else None

    @cached_property
    def _trees(self) -> "Trees | None":
        """Tracing takes a second process, so it waits until someone wants to look."""
        if not self._checked or self._checked.task.subject != "search" or time_left() < 10:
            return None
        from gomoku_edu.feedback.diagnosis.trees import grow_trees

        return grow_trees(self._checked, self._words.step)

    def _repr_html_(self) -> str:
        from gomoku_edu.feedback.diagnosis.page import page, program_page

        if not self._checked:
            with suppress(Exception):  # the verdict stands without its explorer
                return program_page(self._words, self._search, self._verdict.trace_step or 0)
            return program_page(self._words, None, 0)
        try:
            return page(self._checked, self._words, None if self.passed else self._trees)
        except Exception as error:  # as with no Graphviz: the rest of the report still helps
            return page(self._checked, self._words, None, f"The trees cannot be drawn. {error}")

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return as_text(self._words)

    __repr__ = __str__  # so that a failed `assert report` explains itself in pytest

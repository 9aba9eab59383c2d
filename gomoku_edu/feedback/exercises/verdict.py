"""What a student sees under an exercise."""

from dataclasses import dataclass
from textwrap import indent
from typing import Any

from gomoku_edu.feedback.diagnosis.report import Report

_HEADLINES = {
    "passed": "passed.",
    "failed": "not right yet.",
    "blocked": "it cannot be judged yet.",
    "waiting": "not attempted yet.",
}


@dataclass(eq=False)
class Wrong(Exception):
    """The answer is wrong. The message says what was seen, and the position is drawn.

    The advice is a guess, and gives way to a slip in the source unless all is `explained`.
    """

    message: str
    position: Any = None
    advice: str = ""
    code: str = ""
    explained: bool = False


class NotAttempted(Exception):
    """There is nothing to check yet."""

    def __str__(self) -> str:
        # These words are saved with the notebook, so they may be read on another day.
        advice = (
            "Replace each `...` with your answer, and run this cell again. "
            "If you have just opened the notebook, run the cells above it first."
        )
        return " ".join([*self.args, advice, "If you are stuck, open the hint below."]).strip()


class Verdict:
    """The result of `check_exercise`. It shows itself, prints as text, and is true if it passed."""

    def __init__(self, name: str, state: str, found: str | Wrong | Report) -> None:
        self._state, self._headline = state, f"Exercise {name}: {_HEADLINES[state]}"
        self._report = found if isinstance(found, Report) else None
        said = found if isinstance(found, Wrong) else Wrong(str(found).removeprefix("Passed: "))
        self._parts = f"{said.message}\n{said.advice}".strip(), said.code, said.position

    @property
    def passed(self) -> bool:
        return self._state == "passed"

    @property
    def attempted(self) -> bool:
        return self._state != "waiting"

    def explore(self) -> Any:
        """For a search: step through your own code, starting at its first wrong step."""
        if self._report is not None:
            return self._report.explore()
        return print("There is no search to explore here. The verdict shows all that was found.")

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        text, *figures = (str(part) for part in self._parts if part not in (None, ""))
        return "\n".join([self._headline, text, *(indent(each, "    ") for each in figures)])

    def _repr_html_(self) -> str:
        from gomoku_edu.feedback.diagnosis.page import short_page

        if self._report is not None and not self.passed:
            return self._report._repr_html_()
        return short_page(self._state.replace("blocked", "waiting"), self._headline, *self._parts)

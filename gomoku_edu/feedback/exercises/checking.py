"""Running an exercise's check, and choosing what its verdict says."""

import inspect
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from gomoku_edu.feedback.checks.judge import is_stub
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES
from gomoku_edu.feedback.diagnosis.plain_words import in_plain_words
from gomoku_edu.feedback.diagnosis.report import Report
from gomoku_edu.feedback.exercises import reading
from gomoku_edu.feedback.exercises.verdict import NotAttempted, Verdict, Wrong

Check = Callable[[Any], str | Report]


def check_exercise(name: str, answer: Any) -> Verdict:
    """Check your answer to one of the lessons' exercises. The verdict shows itself.

    >>> check_exercise("3.2", ...)
    Exercise 3.2: not attempted yet.
    Replace each `...` with your answer, and run this cell again. ...
    """
    name = str(name)
    checks = _lesson_of(name)
    result = _run(checks[name], answer)
    if isinstance(result, NotAttempted):
        return Verdict(name, "waiting", str(result))
    if _passed(result):
        return Verdict(name, "passed", result)
    if advice := _earlier_fault(name, checks, answer):
        return Verdict(name, "blocked", advice)
    nudge = reading.slip_in(answer, recursive=hasattr(checks[name], "recursive"))
    if isinstance(result, Report):
        _add_nudge(result, nudge)
    elif nudge and not result.explained:
        result.advice = nudge
    return Verdict(name, "failed", result)


def _lesson_of(name: str) -> dict[str, Check]:
    if not (found := re.fullmatch(r"([1-9]|1[01])\.\w{1,3}", name)):
        raise ValueError(
            f"There is no exercise {name!r:.40}. Give the number from the exercise's heading, "
            'then your answer, as in check_exercise("3.2", my_minimax).'
        )
    checks: dict[str, Check] = import_module(f"{__package__}.lesson{found[1]}").EXERCISES
    if name not in checks:
        raise ValueError(f"There is no exercise {name}. Lesson {found[1]} has {', '.join(checks)}.")
    return checks


def _run(check: Check, answer: Any) -> Any:
    try:
        _require_an_attempt(answer)
        result = check(answer)
    except (NotAttempted, Wrong) as outcome:
        return outcome
    return NotAttempted() if getattr(result, "mistake", "") == "not-attempted" else result


def _passed(result: Any) -> bool:
    return isinstance(result, str | Report) and bool(result)


def _require_an_attempt(answer: Any) -> None:
    if isinstance(answer, dict | list | tuple):
        parts = answer.values() if isinstance(answer, dict) else answer
        blanks = [part is ... or is_stub(part) for part in parts]
        if any(blanks):
            raise NotAttempted("" if all(blanks) else "Some parts are still `...`.")
    elif inspect.isclass(answer):
        if blank := [name for name, method in vars(answer).items() if is_stub(method)]:
            raise NotAttempted(f"Still to write: `{'`, `'.join(blank)}`.")
    elif answer is None or answer is ... or is_stub(answer):
        raise NotAttempted


def _add_nudge(report: Report, nudge: str) -> None:
    """Add plain words and the nudge, where the report has nothing better to say."""
    words = report._words
    if words.crashed:
        words.sentence = in_plain_words(words.sentence)
    if nudge and (report.mistake in (None, "exception") or reading.NO_RECURSION in nudge):
        words.title = MISTAKES["exception"].title if words.crashed else "Look at this first"
        words.advice = nudge


def _earlier_fault(name: str, checks: dict[str, Check], answer: Any) -> str | None:
    """Advice to go back, if the answer is built on something that is unwritten or wrong."""
    helpers = reading.helpers_of(answer)
    for earlier in list(checks)[: list(checks).index(name)]:
        for called, helper in helpers.items():
            check = checks[earlier]
            if check.__name__ == called.lower() and not _passed(result := _run(check, helper)):
                state = "is not written" if isinstance(result, NotAttempted) else "does not pass"
                return (
                    f"Your answer uses `{called}`, which {state} yet. Go back to exercise "
                    f"{earlier}, and get it to pass. Then run this cell again."
                )
    blank = next((called for called, helper in helpers.items() if is_stub(helper)), None)
    return blank and f"Your answer uses `{blank}`, which is not written yet. Write it first."

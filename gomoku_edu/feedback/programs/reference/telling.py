"""What is wrong with an answer, in words that say nothing of the reference but its own answer."""

import traceback
from ast import literal_eval
from contextlib import suppress
from math import isqrt
from typing import Any, NamedTuple

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.loaded import CALL, Answer, Loaded
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.reference.key import Key, KeyCase, perform
from gomoku_edu.feedback.programs.reference.values import Fields, Unwritable, literal, plain, shown
from gomoku_edu.feedback.programs.reference.watching import run_inside
from gomoku_edu.feedback.programs.verdict import Diagram, Example

_BLANKS = None, "", " ", ".", "-", "_", 0
_ERRORS = {
    OutOfFuel: ("endless-loop", "was stopped, after far more work than this position needs"),
    RecursionError: ("endless-recursion", "calls itself, or another function, without end"),
    NotImplementedError: ("not-attempted", "reaches a part that is not written yet"),
    SystemExit: ("exit", "ends the program, and gives no answer"),
}


class Slip(NamedTuple):
    mistake: str
    words: str  # what the function does


def slip_in(answer: Answer, case: KeyCase, key: Key) -> Slip | None:
    if error := answer.error:
        is_allowed = case.reading in ("error", "if any") and isinstance(error, Exception)
        return None if is_allowed and not answer.obstacle else _crash(error, key)
    (returned, variables, before, after), given = answer.returned
    if case.reading == "error":
        return Slip("no-error", "raises no error, but this move is not allowed")
    if not case.may_change and after != (case.after or before):
        now = ", ".join(shown(it, key.fields) for it in variables.values())
        if case.after:
            return Slip("wrong-answer", f"leaves {now}, but it should leave {case.said_after}")
        return Slip("changes-argument", f"changes what it is given, to {now}. It must not")
    if given in case.right or (returned is None and case.reading == "if any"):
        return None
    if case.reading == "effect":
        now = ", ".join(shown(it, key.fields) for it in variables.values())
        return Slip("wrong-move", f"leaves {now}. A best move leaves {case.said_after}")
    said = shown(returned, key.fields)
    mistake = "wrong-answer"
    if case.reading == "score" and key.slot is not None:
        return Slip(mistake, f"returns {said}, but the value should be {case.said}")
    if case.is_choice:
        mistake = "returns-none" if returned is None else "wrong-move"
        return Slip(mistake, f"returns {said}, which is not a best choice. {case.said} is")
    return Slip(mistake, f"returns {said}, but it should return {case.said}")


def _crash(error: BaseException, key: Key) -> Slip:
    if known := next((it for kind, it in _ERRORS.items() if isinstance(error, kind)), None):
        return Slip(*known)
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, TypeError) and files[-1] == CALL:
        return Slip("signature", "")
    if any(file in key.program.sources for file in files):
        return Slip("exception", "gives another function something that it cannot take")
    return Slip("exception", f"stops with {type(error).__name__}: {error!s:.200}".rstrip(".: "))


def example(
    sentence: str, case: KeyCase, answer: Answer, position: Any, program: Program
) -> Example:
    """Only the student's own lines are named."""
    stack = traceback.extract_tb(answer.error.__traceback__) if answer.error else []
    own = [CodeLine(it.filename, it.lineno or 0, it.name) for it in stack]
    frames = tuple(it for it in own if it.file in program.sources)[-20:]
    diagrams = tuple(filter(None, [_diagram(position, case, answer)]))
    return Example(sentence, case.text, diagrams, position, frames, answer.printed)


def position_in(reference: Loaded, case: KeyCase, fields: Fields) -> Any:
    """The question's first variable, in Python's own types."""
    names, setting_up = reference.namespace, case.text.rpartition("\n")[0] + "\nNone"
    outcome = run_inside(reference, lambda: perform(setting_up, names, fields), 10**6).returned
    for value in outcome.variables.values():
        with suppress(Unwritable, ValueError):
            return literal_eval(literal(value.tolist() if hasattr(value, "tolist") else value))
        return plain(value, fields)
    return None


def _diagram(position: Any, case: KeyCase, answer: Answer) -> Diagram | None:
    """Of a grid of two players' marks, if the position is one or holds one."""
    for rows in [position, *position] if isinstance(position, list | tuple) else [position]:
        if not isinstance(rows, list | tuple | str) or len(rows) < 3:
            continue
        if (side := isqrt(len(rows))) ** 2 == len(rows) > 4 and not _is_row(rows[0]):
            rows = [rows[start : start + side] for start in range(0, len(rows), side)]
        if not all(_is_row(row) and len(row) == len(rows[0]) for row in rows):
            continue
        marks = [str(mark) for row in rows for mark in row if mark not in _BLANKS]
        if len(set(marks)) <= 2 and all(len(mark) <= 3 for mark in marks):
            grid = tuple(tuple("." if it in _BLANKS else str(it) for it in row) for row in rows)
            free = [(r, c) for r, row in enumerate(grid) for c, it in enumerate(row) if it == "."]
            if not case.is_choice or answer.error:
                return Diagram(grid)
            better = next((it for it in free if str(it) == case.said), None)
            played = next((it for it in free if it == answer.returned[1]), None)
            return Diagram(grid, played=played, better=better)
    return None


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple | str) and len(value) > 2

"""What a report says, in parts that the text and the HTML both use."""

import linecache
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath
from textwrap import dedent
from typing import Any

from gomoku_edu.feedback.checks.cases import Case, CodeLine
from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.checks.slips import definition_at
from gomoku_edu.feedback.checks.tasks.board import EstimateTask
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES, WRAP, advice_for
from gomoku_edu.feedback.programs.verdict import Verdict
from gomoku_edu.heuristics import line_score
from gomoku_edu.rules.board import Board
from gomoku_edu.tracing.findings.broken_rule import BrokenRule

MAX_FRAMES = 4
MAX_LISTED = 26  # lines of the student's code
MAX_PRINTED_LINES = 8
MAX_POSITION_LINES = 45

# These are plain to see. Every other mistake is inferred from behaviour, and is called "likely".
_CERTAIN = {
    "not-attempted", "signature", "exception", "timeout", "endless-recursion", "memory",
    "output-flood", "exit", "asks-for-input", "cannot-copy", "returns-none", "not-a-number",
    "not-moves", "calls-library", "illegal-move", "off-the-board", "taken-cells",
    "duplicate-moves", "not-an-ai", "init-not-called", "no-moves", "misses-win", "misses-block",
    "not-a-pair", "brackets-added", "brackets-missing", "cuts-on-a-tie", "too-little-pruning",
}  # fmt: skip


@dataclass
class ReportText:
    """A part that does not apply is empty."""

    headline: str
    passed: bool = False
    mistakes: list[str] = field(default_factory=list)
    line: CodeLine | None = None
    function: CodeLine | None = None
    smallest: Any = None  # the position itself
    title: str = ""
    advice: str = ""
    call: str = ""
    position: str = ""
    sentence: str = ""
    crashed: bool = False  # then the sentence comes first
    working: str = ""
    step: BrokenRule | None = None
    lines: str = ""
    printed: str = ""
    blamed: str = ""  # where the wrong line is
    code: list[tuple[int, str]] = field(default_factory=list)  # the numbered lines around it
    did: str = ""
    wrapper: str = ""
    also: str = ""


def word(checked: CheckResult) -> ReportText:
    fault, case, attempt, name = checked.fault, checked.case, checked.attempt, checked.name
    if fault is None:
        return ReportText(f"Passed: {name} is right on all {checked.tried} cases.", True)
    words = ReportText(_headline(checked), sentence=fault.sentence, step=checked.step)
    words.mistakes, words.line, words.function = checked.mistakes, checked.blamed, checked.blamed
    words.smallest = case.position if case else None
    words.crashed = fault.kind == "exception"
    words.did, words.wrapper = checked.did, checked.wrapper
    words.also = "\n".join(_in_a_line(checked, mistake) for mistake in checked.mistakes[1:])
    if checked.blamed:
        words.blamed, words.code = _place_of(checked.blamed), _listing(checked.blamed)
    if checked.mistake:
        title, words.advice = (
            MISTAKES[checked.mistake].title,
            advice_for(checked.mistake, checked.negamax),
        )
        words.title = title if checked.mistake in _CERTAIN else f"Likely mistake: {title}"
    elif checked.blamed:
        words.title = f"Look at line {checked.blamed.line}"
        words.advice = "Compare what the marked line does with the case below."
    else:
        words.title = "No usual mistake explains this"
        words.advice = (
            "Work through the case below by hand, and compare each step with your code's."
        )
    if checked.wrapper:  # only its first line is in question
        words.advice, words.code = WRAP, words.code[:1]
    if case:
        words.call = call_text(name, case)
        words.position = _first_lines(str(case.position), MAX_POSITION_LINES)
    if case and attempt:
        marked = set(attempt.frames) == {checked.blamed}
        words.lines = "" if marked else source_lines(attempt.frames)
        words.printed = _first_lines(attempt.printed.rstrip(), MAX_PRINTED_LINES)
        words.working = _working(checked, case)
    return words


def word_verdict(verdict: Verdict) -> ReportText:
    failure = verdict.failure
    if failure is None and not verdict.obstacle:
        return ReportText("Passed: nothing wrong was found.", True)
    mistake = verdict.mistake if failure else "untested"
    words = ReportText("Not passed.", mistakes=[mistake] if mistake else [], line=verdict.line)
    words.function = (verdict.function or verdict.line) if failure else None
    words.smallest = failure.position if failure else None
    words.sentence = failure.sentence if failure else verdict.obstacle
    words.call, words.did = failure.call if failure else "", verdict.did
    return words


def _in_a_line(checked: CheckResult, mistake: str) -> str:
    line = checked.lines.get(mistake)
    return MISTAKES[mistake].title + (f" (line {line})" if line else "")


def _listing(blamed: CodeLine) -> list[tuple[int, str]]:
    """The function that holds the line, or as much of it as fits on a screen."""
    lines = linecache.getlines(blamed.file)
    definition = definition_at(blamed.file, blamed.line)
    first, last = (
        (definition.lineno, definition.end_lineno or 0) if definition else [blamed.line] * 2
    )
    first = max(first, min(blamed.line - MAX_LISTED // 2, last - MAX_LISTED + 1))
    shown = [line.rstrip()[:200] for line in lines[first - 1 : min(last, first + MAX_LISTED - 1)]]
    return list(enumerate(dedent("\n".join(shown)).splitlines(), first))


def _place_of(frame: CodeLine) -> str:
    file = PurePath(frame.file)
    in_cell = file.stem.isdigit() or frame.file.startswith("<")
    return f"{frame.function}, line {frame.line}" + ("" if in_cell else f" of {file.name}")


def _working(checked: CheckResult, case: Case) -> str:
    """How the standard estimate adds up, for a student to hold their own count against."""
    task, board, me = checked.task, case.position, case.me
    if not (isinstance(task, EstimateTask) and task.standard and me and checked.fault):
        return ""
    rows = []
    for player in (me, me.opponent) if checked.fault.kind == "wrong-value" else ():
        scores = Counter(filter(None, (line_score(board, player, line) for line in board.lines)))
        terms = " + ".join(f"{count} × {score}" for score, count in sorted(scores.items()))
        total = f"{terms} = {line_score(board, player)}" if terms else "0"
        rows.append(f"{player}'s winnable lines score {total}")
    return "\n".join(rows)


def call_text(name: str, case: Case) -> str:
    """The call as the student would type it."""
    position = "board" if isinstance(case.position, Board) else "position"
    if case.method:
        argument = f"Game({position})" if case.method == "next_move" else position
        return f"{name}({case.me!r}, depth={case.depth}).{case.method}({argument})"
    return f"{name}({', '.join([position, *map(repr, case.arguments[1:])])})"


def _headline(checked: CheckResult) -> str:
    if checked.mistake == "not-attempted":
        return f"Not passed: {checked.name} is not written yet."
    if not checked.wrong:
        return f"Not passed: {checked.name} cannot be accepted yet."
    some = checked.tried < len(checked.task.cases)
    if some and checked.wrong == 1 and checked.results[-1][1].trouble:
        return f"Not passed: {checked.name} was stopped at case {checked.tried}."
    cases = f"{checked.wrong} of {'the first ' * some}{checked.tried} cases"
    return f"Not passed: {checked.name} fails on {cases}."


def source_lines(frames: tuple[CodeLine, ...]) -> str:
    """The innermost calls. This process knows the notebook's cells, so the lines are read here."""
    lines = []
    for frame in [next(same) for _, same in groupby(frames, lambda f: f[:2])][-MAX_FRAMES:]:
        source = linecache.getline(frame.file, frame.line).strip()[:200]
        lines.append(_place_of(frame) + (f":  {source}" if source else ""))
    return "\n".join(lines)


def _first_lines(text: str, most: int) -> str:
    lines = [line[:200] for line in text.splitlines()]
    return "\n".join(lines if len(lines) <= most else [*lines[:most], "…"])

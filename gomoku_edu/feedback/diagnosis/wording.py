"""What a report says, in parts that the text and the HTML both use."""

import linecache
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import dropwhile, groupby
from pathlib import PurePath
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from gomoku_edu.feedback.checks.cases import Case, CodeLine
from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.checks.slips import definition_in
from gomoku_edu.feedback.checks.tasks.board import EstimateTask
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES, OWN_BOARD, WRAP, advice_for
from gomoku_edu.heuristics import line_score
from gomoku_edu.rules.board import Board
from gomoku_edu.tracing.findings.broken_rule import BrokenRule

MAX_FRAMES = 4
MAX_LISTED = 26  # lines of the student's code
MAX_PRINTED_LINES = 8
MAX_POSITION_LINES = 45

Reader = Callable[[str], list[str]]  # gives a file's lines

# These are plain to see. Every other mistake is inferred from behaviour, and is called "likely".
_CERTAIN = {
    "not-attempted", "signature", "exception", "timeout", "endless-recursion", "memory",
    "output-flood", "exit", "asks-for-input", "cannot-copy", "returns-none", "not-a-number",
    "not-moves", "calls-library", "illegal-move", "off-the-board", "taken-cells",
    "duplicate-moves", "not-an-ai", "init-not-called", "no-moves", "misses-win", "misses-block",
    "not-a-pair", "brackets-added", "brackets-missing", "cuts-on-a-tie", "too-little-pruning",
}  # fmt: skip


class Part(NamedTuple):
    """A board holds a Diagram, a listing holds ListedLines, and the other kinds hold text."""

    label: str
    kind: Literal["lead", "title", "prose", "note", "code", "listing", "board"]
    content: Any


class ListedLine(NamedTuple):
    number: int
    text: str
    marked: bool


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
    code: Part = Part("", "listing", ())
    did: str = ""
    wrapper: str = ""
    also: str = ""
    # A whole program's report has these in place of the parts from `title` on.
    rows: list[list[Part]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)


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
        words.code = listing(checked.blamed)
    if checked.mistake:
        words.title = title_of(checked.mistake)
        words.advice = advice_for(checked.mistake, checked.negamax)
    elif checked.blamed:
        words.title = f"Look at line {checked.blamed.line}"
        words.advice = "Compare what the marked line does with the case below."
    else:
        words.title = "No usual mistake explains this"
        words.advice = (
            "Work through the case below by hand, and compare each step with your code's."
        )
    if checked.wrapper:  # only its first line is in question
        words.advice, words.code = WRAP, words.code._replace(content=words.code.content[:1])
    if checked.own_board:
        words.advice = f"{words.advice}\n{OWN_BOARD}"
    if case:
        words.call = call_text(name, case)
        words.position = _first_lines(str(case.position), MAX_POSITION_LINES)
    if case and attempt:
        marked = set(attempt.frames) == {checked.blamed}
        words.lines = "" if marked else source_lines(attempt.frames)
        words.printed = printed_lines(attempt.printed)
        words.working = _working(checked, case)
    return words


def title_of(mistake: str) -> str:
    return "Likely mistake: " * (mistake not in _CERTAIN) + MISTAKES[mistake].title


def _in_a_line(checked: CheckResult, mistake: str) -> str:
    line = checked.lines.get(mistake)
    return MISTAKES[mistake].title + (f" (line {line})" if line else "")


def listing(place: CodeLine, read: Reader = linecache.getlines, marked: bool = True) -> Part:
    """The function that holds the line, or as much of it as fits on a screen."""
    lines = [line.rstrip() for line in read(place.file)]
    first, last = max(place.line - 2, 1), place.line + 2
    if definition := definition_in("\n".join(lines), place.line):
        first, last = min(definition.lineno, place.line), definition.end_lineno or 0
    most = MAX_LISTED if marked else 2 * MAX_LISTED  # with no mark, any line may be the one
    first = max(first, min(place.line - most // 2, last - most + 1))
    end = min(last, first + most - 1)
    shown = dedent("\n".join(line[:200].expandtabs(4) for line in lines[first - 1 : end]))
    numbered = dropwhile(lambda each: not each[1], enumerate(shown.rstrip().split("\n"), first))
    listed = [ListedLine(n, text, marked and n == place.line) for n, text in numbered]
    where = place_of(place, "" if marked else f"lines {first} to {end}")
    return Part(f"Your code ({where})", "listing", listed)


def is_cell(file: str) -> bool:
    """Is this what a kernel calls a cell, or what we call a text?"""
    path = PurePath(file)
    return file.startswith("<") or (path.stem.isdigit() and "kernel" in path.parent.name)


def place_of(frame: CodeLine, lines: str = "") -> str:
    name = "" if frame.function in ("", "<module>") else f"{frame.function}, "
    file = "" if is_cell(frame.file) else f" of {PurePath(frame.file).name}"
    return name + (lines or f"line {frame.line}") + file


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


def source_lines(frames: tuple[CodeLine, ...], read: Reader = linecache.getlines) -> str:
    """The innermost calls. This process knows the notebook's cells, so the lines are read here."""
    lines = []
    for frame in [next(same) for _, same in groupby(frames, lambda f: f[:2])][-MAX_FRAMES:]:
        source = "".join(read(frame.file)[frame.line - 1 : frame.line]).strip()[:200]
        lines.append(place_of(frame) + (f":  {source}" if source else ""))
    return "\n".join(lines)


def printed_lines(printed: str) -> str:
    return _first_lines(printed.rstrip(), MAX_PRINTED_LINES)


def _first_lines(text: str, most: int) -> str:
    lines = [line[:200] for line in text.splitlines()]
    return "\n".join(lines if len(lines) <= most else [*lines[:most], "…"])

"""A Verdict in words: the parts of its report, which the text and the page both show."""

import ast
import linecache
import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from warnings import catch_warnings

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES
from gomoku_edu.feedback.diagnosis.plain_words import in_plain_words
from gomoku_edu.feedback.diagnosis.wording import (
    Part,
    ReportText,
    listing,
    printed_lines,
    source_lines,
    title_of,
)
from gomoku_edu.feedback.programs.verdict import Example, Verdict

Way = Literal["cell", "python", "terminal", "page"]
LONG_LINE = 80
_HOW_TO_CALL = {"cell": "Make this the cell's first line", "page": "Put this in the Call box"}
_SYMPTOMS = ("wrong-move", "illegal-move")  # their titles would only repeat the failure


@dataclass
class Request:
    """How the check was asked for, so that its advice can be typed in the same way."""

    way: Way = "python"
    path: str = ""  # as it was given; a cell or a text has none
    sources: dict[str, str] = field(default_factory=dict)

    def lines(self, file: str) -> list[str]:
        """The file as it was checked."""
        linecache.checkcache(file)
        return self.sources[file].split("\n") if file in self.sources else linecache.getlines(file)

    def with_call(self, call: str) -> str:
        """What to type to check again.

        >>> print(Request("python", "game.py").with_call("best_move(board, 'O')"))
        check_program('game.py', "best_move(board, 'O')")
        """
        if self.way == "python":
            return f"check_program({repr(self.path) if self.path else 'program'}, {call!r})"
        call = "; ".join(call.splitlines())
        if self.way == "page":
            return call
        if self.way == "cell":
            return f"%%check_program {call}"
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join(["gomoku-edu", "check", self.path, "--call", call])


def word_verdict(verdict: Verdict, request: Request) -> ReportText:
    if failure := verdict.failure:
        words = _failed(verdict, failure, request)
    elif verdict.obstacle:
        words = _untested(verdict, request)
    else:
        words = ReportText("Passed: no mistake was found.", passed=True)
    words.rows += _each_function(verdict)
    words.notes = {
        "Assumed": verdict.assumed,
        "Tried": verdict.tried and verdict.tried + _called(verdict.call),
        "Not tested": verdict.not_tested,
    }
    return words


def _each_function(verdict: Verdict) -> list[list[Part]]:
    """With a reference: a line for each, and then a case for each other one that is wrong."""
    lines, cases = [], []
    for name, each in verdict.functions.items():
        if each.failure and each.failure.call:
            lines.append(f"✗ `{name}`: Wrong.")
            if each.failure.call != (verdict.failure and verdict.failure.call):
                told = Part("To mend after that", "prose", each.failure.sentence)
                cases.append([told, Part("The call", "code", _printing(each.failure.call))])
        elif each.failure:
            lines.append(f"✗ `{name}`: {each.failure.sentence}")
        else:
            untested = f"Not tested. {each.obstacle}".strip()
            lines.append(
                f"{'✓' if each.tried else '○'} `{name}`: {''.join(each.tried) or untested}"
            )
    return [[Part("Each function", "prose", "\n".join(lines))], *cases] if lines else []


def _called(call: str) -> list[str]:
    """Which function was tested matters, as the check may have chosen it."""
    match _last_expression(call):
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return [f"The search was started by calling `{name}`."]
    return []


def _last_expression(call: str) -> ast.expr | None:
    with suppress(SyntaxError, ValueError), catch_warnings(action="ignore"):
        for last in ast.parse(call).body[-1:]:
            return last.value if isinstance(last, ast.Expr) else None
    return None


def _untested(verdict: Verdict, request: Request) -> ReportText:
    words = ReportText("Not tested: this says nothing about whether your program is right.")
    words.mistakes, words.line = ["untested"], verdict.line
    words.rows = [[Part("", "lead", verdict.obstacle)]]
    if verdict.suggested:
        label = _HOW_TO_CALL.get(request.way, "Check it like this")
        again = request.with_call(verdict.suggested)
        words.rows.append([Part(f"{label}, changing the call to suit", "code", again)])
    if verdict.line:
        words.rows.append([listing(verdict.line, request.lines)])
    return words


def _failed(verdict: Verdict, failure: Example, request: Request) -> ReportText:
    words = ReportText("Not passed: here is a case that your program gets wrong.")
    if failure.frames:
        words.headline = "Not passed: here is a case on which your program gives no answer."
    words.mistakes = [verdict.mistake] if verdict.mistake else []
    words.line, words.function = verdict.line, verdict.function or verdict.line
    if words.function and words.function.function.startswith("<"):  # as for a table at the top
        words.function = None
    words.smallest = failure.position
    if not failure.call:  # as for a function that is missing
        words.headline, words.rows = "Not passed.", [[Part("", "lead", failure.sentence)]]
        return words
    how = "Put these lines at the end of your program"
    if request.way == "cell":
        how = "Copy this cell without its first line. Put these lines at the end of the copy"
    how += ", in place of any that start the game, and run it."
    if request.way == "page":
        how = "Paste these lines into the Call box, and press Draw the tree."
    words.rows = [
        [Part("", "lead", _told(failure))],
        _example(failure, request, verdict.line, how),
        *_culprit(verdict, failure, request),
        [Part("First wrong step", "prose", verdict.step)],
    ]
    return words


def _told(example: Example) -> str:
    if example.frames:
        return in_plain_words(example.sentence, our_classes=False)
    return example.sentence


def _example(
    example: Example, request: Request, line: CodeLine | None, how: str = ""
) -> list[Part]:
    frames = () if set(example.frames) == {line} else example.frames
    return [
        *(Part("", "board", diagram) for diagram in example.diagrams),
        Part("To see it yourself", "code", _in_rows(_printing(example.call))),
        Part("", "note", example.call and how),
        Part("Where (the latest call is last)", "code", source_lines(frames, request.lines)),
        Part("It printed", "code", printed_lines(example.printed) if example.frames else ""),
    ]


def _printing(call: str) -> str:
    r"""In a file, a call alone would show nothing.

    >>> _printing("board = [0] * 9\nbest_move(board)")
    'board = [0] * 9\nprint(best_move(board))'
    """
    last = _last_expression(call)
    if not (text := last and ast.get_source_segment(call, last)) or text.startswith("print("):
        return call
    before, _, after = call.rpartition(text)
    return f"{before}print({text}){after}"


def _in_rows(call: str) -> str:
    """A board too long for one line gets a line for each row, if Python reads that alike."""
    lines = call.split("\n")
    for number, line in enumerate(lines):
        if len(line) > LONG_LINE and "[[" in line:
            lines[number] = line.replace("[[", "[\n    [").replace("], [", "],\n    [")
    with suppress(SyntaxError, ValueError), catch_warnings(action="ignore"):
        if ast.dump(ast.parse(rows := "\n".join(lines))) == ast.dump(ast.parse(call)):
            return rows
    return call


def _culprit(verdict: Verdict, failure: Example, request: Request) -> list[list[Part]]:
    """The function and the line, as far as they are known."""
    named = f"{title_of(verdict.mistake)}." if verdict.mistake in MISTAKES else ""
    named = "" if failure.frames or verdict.mistake in _SYMPTOMS else named
    if not (place := verdict.line or verdict.function):
        advice = "The check could not tell which function or line is at fault. Work through the "
        advice += "case above by hand, and compare each step with what your program does."
        return [
            [Part("", "title", "Where to look"), Part("", "prose", f"{named} {advice}".strip())]
        ]
    name = "" if place.function.startswith("<") else f"`{place.function}`"
    title = ", ".join(filter(None, [name, verdict.line and f"line {place.line}"]))
    no_line = "No single line was found to be at fault. The cause is in this function, or in one "
    no_line = "" if verdict.line else no_line + "that it calls."
    rows = [
        [Part("", "title", f"Look at {title}"), Part("", "prose", f"{named} {no_line}".strip())]
    ]
    if (alone := verdict.alone) and alone.call != failure.call:
        rows.append([Part("What goes wrong when it is called alone", "prose", _told(alone))])
        rows.append(_example(alone, request, verdict.line))
    code = listing(place, request.lines, marked=verdict.line is not None)
    return [*rows, [code, Part("What the marked line did", "prose", verdict.did)]]

"""`check_program`: it reads a program, has a guest examine it, and makes the report."""

import os
import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.checks.process import MAX_MEMORY
from gomoku_edu.feedback.diagnosis.report import Report
from gomoku_edu.feedback.diagnosis.wording import place_of
from gomoku_edu.feedback.functions import check_seed, time_limit
from gomoku_edu.feedback.programs.loading.source import PASTED, Program, is_text, read_program
from gomoku_edu.feedback.programs.progress import Writer, progress_line
from gomoku_edu.feedback.programs.reference.comparing import check_against
from gomoku_edu.feedback.programs.report import Request, Way, word_verdict
from gomoku_edu.feedback.programs.verdict import Untestable, Verdict
from gomoku_edu.files import FilePath
from gomoku_edu.running.guest import Clock, Halted, Room, start

EXAMINER = "gomoku_edu.feedback.programs.examiner:Examiner"
SECONDS = 50.0
SILENCE = 0.4  # a guest that says nothing for this share of the time is stuck
News = Generator[str | Verdict, None, None]
_HALTS = {
    "timeout": "It took too long, and was stopped. "
    "Look for a loop that never ends, or give a call that searches less deeply.",
    "memory": "It used more than 1 GB of memory, and was stopped. "
    "Look for a list that grows without end.",
    "crash": "The Python that it ran in ended or crashed. Try running the program by itself.",
}


def check_program(
    program: FilePath,
    call: str | None = None,
    *,
    reference: FilePath | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
) -> Report:
    """Check a whole program, with its own board: find a game that it plays wrongly, and why.

    program: the path of a .py file, or the text of one. It is never changed.
    call: one example of asking it for a move, as text, such as "best_move(board)".
    reference: the path of a right program with the same functions. It is never shown.
    seed: a whole number or text, which chooses the positions.
    seconds: the time allowed for the whole check.

    >>> check_program("print('Hello')\\n").mistake
    'untested'
    """
    return check_from("python", program, call, reference, seed, seconds)


def check_from(
    way: Way,
    program: FilePath,
    call: str | None,
    reference: FilePath | None = None,
    seed: int | str = 0,
    seconds: float = SECONDS,
    *,
    guest: str = "",
    show: Writer | None = None,
) -> Report:
    """`check_program`, with advice that suits the way in which it was asked for.

    guest: a class to take the Examiner's place.
    show: where its progress is written.
    """
    _check_arguments(program, call, reference)
    check_seed(seed)
    clock, call = Clock(time_limit(seconds) * SILENCE, time_limit(seconds)), (call or "").strip()
    given = os.fspath(program)
    request = Request(way, "", {PASTED: given}) if is_text(program) else Request(way, given)
    try:
        read = read_program(program)
    except Untestable as error:
        verdict = Verdict(obstacle=error.sentence, line=error.where, call=call)
    else:
        request.sources = read.sources
        news = _ask(read, clock, guest or EXAMINER, call, str(seed), clock.left)
        if reference is not None:
            news = check_against(read, reference, call, str(seed), clock.left)
        verdict = _last_verdict(read, call, news, show)
    return Report(verdict, word_verdict(verdict, request))


def check_command(
    program: Path,
    call: str | None,
    reference: Path | None,
    seed: int,
    *,
    page: Path | None,
    overwrite: bool,
) -> int:
    """`gomoku-edu check`. It returns the exit code."""
    if page and (page.suffix == ".py" or page.resolve() == program.resolve()):
        raise ValueError(f"{page} is a program's name. Give the page one like report.html.")
    report = check_from("terminal", program, call, reference, seed)
    print(report, flush=True)
    if page:
        try:
            report.save_html(page, overwrite=overwrite)
        except FileExistsError:
            raise ValueError(f"{page} exists. Choose another name, or add --overwrite.") from None
        print(f"The report is saved in {page}.", file=sys.stderr)
    elif report._verdict.trace and not report:
        print("To step through this search in a browser, add --html report.html", file=sys.stderr)
    return int(not report)


def _check_arguments(program: object, call: object, reference: object) -> None:
    if not isinstance(program, str | os.PathLike):
        raise TypeError(
            f'Give the name of your program\'s file, as in check_program("game.py"), not '
            f"{program!r:.60}. For code in a notebook, put it all in one cell, and make "
            "%%check_program that cell's first line."
        )
    if not isinstance(call, str | None):
        raise TypeError(f'call must be text in quotes, like "best_move(board)", not {call!r:.60}.')
    if not isinstance(reference, str | os.PathLike | None):
        raise TypeError(f'reference must be a path, like "solution.py", not {reference!r:.60}.')


def _ask(program: Program, clock: Clock, kind: str, *arguments: object) -> News:
    """All that a new guest of this kind says as it examines the program."""
    with start(kind, Room(MAX_MEMORY, folder=program.folder)) as guest:
        yield from guest.ask_each(clock, "examine", program, *arguments)


def _last_verdict(program: Program, call: str, news: News, write: Writer | None) -> Verdict:
    verdict = Verdict(obstacle="The check ended with no result.", call=call)
    try:
        with progress_line(write) as show, closing(news):  # so that Stop always ends the guest
            for item in news:
                if isinstance(item, Verdict):
                    verdict = item
                else:
                    show(item)
    except Halted as halted:
        return _cut_short(verdict, halted, program)
    return verdict


def _cut_short(verdict: Verdict, halted: Halted, program: Program) -> Verdict:
    """A failure that was seen still stands. Anything less is no pass."""
    if verdict.failure:
        return replace(
            verdict, not_tested=[*verdict.not_tested, "The check was stopped before its end."]
        )
    own = [CodeLine(*frame) for frame in halted.stack if frame[0] in program.sources]
    sentence = _HALTS.get(halted.reason, _HALTS["timeout"])
    # That line was only the one that happened to be running, so it is not marked.
    sentence += f" It had got to {place_of(own[-1])}." if own else ""
    return replace(verdict, obstacle=sentence, line=None, suggested="")

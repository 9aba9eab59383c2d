"""The course of a check of a whole program. This is the guest."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile
from random import Random
from typing import Any

from gomoku_edu.feedback.checks.calling import explain_error
from gomoku_edu.feedback.diagnosis.lines.edit_runner import GIVE_UP_ON
from gomoku_edu.feedback.diagnosis.wording import place_of
from gomoku_edu.feedback.programs.any_game.judge import judge_any_game
from gomoku_edu.feedback.programs.last_call import BadCall, example_endings
from gomoku_edu.feedback.programs.lines.finding import find_line
from gomoku_edu.feedback.programs.loading.calls import ExampleCall, example_calls, suggestion
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of, has_search
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.questions import Judged
from gomoku_edu.feedback.programs.rows.judge import Source, judge_rows
from gomoku_edu.feedback.programs.rows.judging.effort import Check
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam, frames_of
from gomoku_edu.feedback.programs.rows.narrowing import narrow_down
from gomoku_edu.feedback.programs.steps import show_steps
from gomoku_edu.feedback.programs.verdict import Example, Untestable, Verdict
from gomoku_edu.running.confinement import confined

FUEL = 60_000  # enough to tell which call of an example is the search
JUDGING, MENDING, NARROWING = 0.45, 0.75, 0.9  # each is over when this much of the time is used
EFFORT = 6_000_000  # for the rules of minimax
PAUSE = 0.3  # seconds between words of progress: in a browser, each answer is costly
MOST_CALLS = 3  # of those that were found, are tried

Finding = tuple[Judged, RowExam | None]  # with the exam, if that is what it failed


class Examiner:
    def examine(
        self, program: Program, call: str, seed: str, seconds: float
    ) -> Iterator[str | Verdict]:
        """Progress, and the verdict each time that more is known. The last one counts."""
        told = 0.0
        try:
            for item in confined(_examine(program, call, seed, seconds)):
                if isinstance(item, Verdict) or time.monotonic() > told + PAUSE:
                    yield item
                    told = time.monotonic()
        except Untestable as error:
            hint = suggestion(program) if isinstance(error, BadCall) else ""
            yield Verdict(obstacle=error.sentence, line=error.where, call=call, suggested=hint)


def _examine(program: Program, call: str, seed: str, seconds: float) -> Iterator[str | Verdict]:
    yield "Loading the program"
    began, loaded = time.monotonic(), Loaded(program)
    check = Check(loaded, seed, began + JUDGING * seconds)
    if not has_search(program):
        raise Untestable(
            "No search was found: no function here calls itself for each move, and compares the "
            "results. If your minimax is in another file, check that one."
        )
    yield "Looking for a way to call its search"
    calls: Iterator[ExampleCall] = example_calls(loaded)
    if call:  # if that one cannot be judged, the program's own game may show a better
        calls = chain([_given(loaded, call)], takewhile(lambda each: each.seen, calls))
    if not (found := (yield from _first_verdict(check, calls, bool(call)))):
        yield _without_a_call(loaded)
        return
    judged, exam = found
    yield (verdict := judged.verdict)
    with suppress(*GIVE_UP_ON):
        yield from find_line(loaded, judged, began + MENDING * seconds - time.monotonic())
        yield verdict
        if exam and verdict.failure and not (verdict.function or verdict.line):
            check.ends = began + NARROWING * seconds
            yield from narrow_down(check, exam, verdict)
    yield verdict
    if verdict.line or not verdict.obstacle:
        yield "Tracing its search"
        show_steps(program, verdict)
    yield verdict


def _first_verdict(
    check: Check, calls: Iterator[ExampleCall], is_given: bool
) -> Generator[str, None, Finding | None]:
    """From the first call that can be judged. If none can, the first one says why."""
    first = None
    for example in islice(calls, MOST_CALLS):
        source: Source = (
            "student" if is_given and not first else "game" if example.seen else "guess"
        )
        judged, exam = yield from _judge(check, example.text, source)
        first = first or (judged, exam)
        if judged.verdict.failure or not (judged.verdict.obstacle or first[0].is_suspect):
            return judged, exam
        if time.monotonic() > check.ends:
            break
    return first


def _without_a_call(loaded: Loaded) -> Verdict:
    """The reason may be that a helper of the search crashes as soon as the game starts."""
    functions = functions_of(loaded.program)
    searches = [each for each in functions.values() if each.is_search]
    used = {each.name for search in searches for each in functions.reached_from(search)}
    said = "The check could not work out how to call your search. Give it one example."
    for unfinished in loaded.modules.unfinished:
        frames = frames_of(loaded, Answer(error=unfinished.reason))
        if any(frame.function in used for frame in frames):
            mistake, sentence = explain_error(unfinished.reason)
            if not unfinished.was_played:  # or else it may be the fault of what we typed
                return Verdict(Example(sentence, frames=frames), mistake=mistake, line=frames[-1])
            said += f" Its own game stopped in {place_of(frames[-1])}. {sentence}"
    return Verdict(obstacle=said, suggested=suggestion(loaded.program))


def _given(loaded: Loaded, call: str) -> ExampleCall:
    """Up to the call that does the work: an example may go on to print or to use the result."""
    texts = example_endings(call)
    answers = [loaded.run(text, FUEL) for text in texts]
    whole = answers[0]
    if isinstance(whole.error, Exception) and not frames_of(loaded, whole):
        said = whole.obstacle or explain_error(whole.error)[1]
        raise BadCall(f"The example call could not be made. {said}")
    enough = (text for text, each in zip(texts, answers, strict=True) if _does_it_all(each, whole))
    return ExampleCall(list(enough)[-1], seen=True)


def _does_it_all(answer: Answer, whole: Answer) -> bool:
    return answer.cost >= 0.9 * whole.cost and type(answer.error) is type(whole.error)


def _judge(check: Check, text: str, source: Source) -> Generator[str, None, Finding]:
    """By the solver if it plays k in a row, and by the rules of minimax as far as that cannot."""
    loaded, rows = check.loaded, None
    with suppress(*GIVE_UP_ON):
        rows = yield from judge_rows(check, text, source)
    if rows and rows.judged.verdict.failure:
        return rows.judged, rows.exam
    # In its own game, an odd board or a missing key may come of what the check typed.
    kinds = (
        Exception if rows or source == "student" else NameError | AttributeError | RecursionError
    )
    if source != "guess" and (crash := _crash(loaded, text, kinds)):
        return crash, None
    if not rows:
        return (yield from judge_any_game(loaded, [text], Random(check.seed), EFFORT)), None
    verdict = rows.judged.verdict
    calls, effort = ([text], EFFORT) if verdict.obstacle else (rows.calls, EFFORT // 4)
    if calls and time.monotonic() < check.ends:
        other = yield from judge_any_game(loaded, calls, Random(check.seed), effort)
        if other.verdict.failure:
            other.verdict.call = text
            return other, None
        verdict.tried += other.verdict.tried
    return rows.judged, None


def _crash(loaded: Loaded, text: str, kinds: Any) -> Judged | None:
    answer = loaded.run(text, 5 * FUEL)
    if not (isinstance(answer.error, kinds) and (frames := frames_of(loaded, answer))):
        return None
    mistake, sentence = explain_error(answer.error)
    failure = Example(sentence, text, frames=frames, printed=answer.printed)
    return Judged(Verdict(failure, mistake=mistake, call=text))

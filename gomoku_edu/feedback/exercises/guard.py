"""Running a student's code so that nothing it does can harm the notebook."""

import reprlib
import traceback
from collections.abc import Callable
from functools import partial, wraps
from numbers import Real
from statistics import mode
from typing import Any

from gomoku_edu import Board, Game, Line, Tree
from gomoku_edu.feedback.checks.calling import explain_error, students_frames
from gomoku_edu.feedback.checks.cases import Attempt, Case
from gomoku_edu.feedback.checks.judge import name_of
from gomoku_edu.feedback.checks.process import Runner
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES
from gomoku_edu.feedback.diagnosis.plain_words import in_plain_words
from gomoku_edu.feedback.diagnosis.wording import source_lines
from gomoku_edu.feedback.exercises.verdict import NotAttempted, Wrong
from gomoku_edu.feedback.functions import SECONDS, time_limit
from gomoku_edu.running.packing import pack

_ADVICE = {
    "exception": "",
    "timeout": "Look for a loop that never ends, or a call on a position that never changes.",
    "endless-recursion": "The line below makes one call after another, and none of them returns. "
    "Is each call nearer to the end of the game, and does something stop them there?",
}


def guarded(check: Callable[[Any], str], seconds: float = SECONDS) -> Callable[[Any], str]:
    """The same check, run in a second Python that is ended after `seconds` of computing.

    `check` must be a module's own top-level function, so that the second Python can find it.
    """

    @wraps(check)
    def run(answer: Any) -> str:
        try:
            packed = pack(answer)
        except Exception as error:
            raise Wrong(f"Your answer could not be copied for checking: {error!r:.200}") from None
        with Runner(packed, "exercise", time_limit(seconds)) as runner:
            [attempt] = runner.run([Case(None)], job=partial(_in_guest, check))
        if attempt.trouble == "not-attempted":
            raise NotAttempted
        if attempt.trouble:
            raise _crash(attempt, attempt.trouble)
        if isinstance(attempt.answer, Wrong):
            raise attempt.answer
        return str(attempt.answer)

    return run


def recursive(check: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same check, marked as one of a function that the lesson means to call itself."""
    marked = wraps(check)(lambda answer: check(need_function(answer)))
    vars(marked)["recursive"] = True
    return marked


def ask(function: Any, *arguments: Any, may_be_none: bool = False) -> Any:
    """Call the student's function, in a guarded check. If it raises, the call is shown."""
    boards = (each.board if isinstance(each, Game) else each for each in arguments)
    position = next((each for each in boards if isinstance(each, Board | Tree)), None)
    result = need_function(function)(*arguments)
    if result is ...:
        raise NotAttempted
    if result is None and not may_be_none:
        raise Wrong(
            f"`{_call_text(function, arguments)}` returned None.",
            position,
            "Follow your code in this case. Does it end without reaching a `return`, or return "
            "something that is None, as `print(...)` and `a_list.sort()` are?",
        )
    return result


def need_function(answer: Any) -> Any:
    """The answer, if it can be called."""
    if not callable(answer):
        advice = "Pass its name, with no brackets after it."
        raise Wrong(f"This exercise needs a function or a class, not {show(answer)}. {advice}")
    return answer


def need_number(answer: Any, what: str = "The answer") -> Any:
    """The answer, if it is a number."""
    if not isinstance(answer, Real):
        raise Wrong(f"{what} should be a number, not {show(answer)}.")
    return answer


def need_numbers(answer: Any, names: list[str]) -> dict[str, Any]:
    """The answer, if it is a dictionary with a number for each name."""
    if not isinstance(answer, dict) or set(answer) != set(names):
        keys = ", ".join(f'"{name}"' for name in sorted(names))
        raise Wrong(f"The answer should be a dictionary with the keys {keys}.")
    return {name: need_number(answer[name], f'The value of "{name}"') for name in names}


def show(value: Any) -> str:
    """A student's value, short enough for a sentence."""
    try:
        return "a board" if isinstance(value, Board) else f"`{reprlib.repr(value)}`"
    except ValueError:  # Python refuses to print a number with thousands of digits
        return "a huge number"


def _call_text(function: Any, arguments: tuple[Any, ...]) -> str:
    """The call, if there is more to say of it than the position, which is drawn below."""
    words = {Board: "board", Tree: "position", Game: "game", dict: "table", Line: "line"}
    texts = (next((w for k, w in words.items() if isinstance(it, k)), repr(it)) for it in arguments)
    return name_of(function) + (f"({', '.join(texts)})" if len(arguments) > 1 else "")


def _crash(attempt: Attempt, trouble: str) -> Wrong:
    call, position = attempt.answer or ("", None)
    seen = in_plain_words(attempt.detail) if trouble == "exception" else attempt.detail
    if call and seen.startswith("It "):
        seen = f"`{call}`{seen.removeprefix('It')}"
    frames = (mode(attempt.frames),) if trouble == "endless-recursion" else attempt.frames
    advice = _ADVICE[trouble] if trouble in _ADVICE else MISTAKES[trouble].advice
    return Wrong(seen, position, advice, source_lines(frames), explained=trouble not in _ADVICE)


def _in_guest(check: Callable[[Any], str], answer: Any, _: Case) -> Attempt:
    """This runs in the second Python. After trouble, its answer is the call and its position."""
    try:
        return Attempt(check(answer))
    except Wrong as wrong:
        return Attempt(wrong)
    except NotAttempted:
        return Attempt(None, "not-attempted")
    except BaseException as error:
        frames, shown = list(traceback.walk_tb(error.__traceback__)), None
        for asked in (frame.f_locals for frame, _ in frames if frame.f_code is ask.__code__):
            shown = _call_text(asked["function"], asked["arguments"]), asked["position"]
        return Attempt(shown, *explain_error(error), students_frames(frames))

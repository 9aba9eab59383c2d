"""Running edited copies of a student's code. All of this runs in the guest.

Each copy is unpacked afresh, so that one edit's caches and globals cannot affect the next.
It is confined too, as an edit reaches branches that the student's own code never did.
"""

import builtins
import inspect
import io
import marshal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from numbers import Real
from types import CodeType
from typing import Any, NamedTuple

from gomoku_edu.feedback.checks.calling import Caller, Trouble, answer_to
from gomoku_edu.feedback.checks.cases import Attempt, Case, Right
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.running.confinement import cache_files, confine, was_refused
from gomoku_edu.running.packing import unpack
from gomoku_edu.running.platform import is_installed
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text

Key = tuple[str, str, int]  # a function's file, name and first line
Swaps = dict[Key, bytes]  # marshalled code to load in place of each function's own
Kinds = dict[int, dict[str, set[str]]]  # for each function that ran, what its variables held

METER = "_gomoku_edu_meter"  # edited code finds the CallMeter under this built-in name
TURNS_IN_A_CALL = 2000  # turns of a loop, or calls of a helper, for each recursive call allowed
RAN_AWAY = "ran-away"
MAX_SEEN = 2000


class Trial(NamedTuple):
    case: Case
    right: Right
    limit: int  # how many recursive calls it may make


class Score(NamedTuple):
    wrong: frozenset[int]  # the numbers of the questions that it got wrong
    calls: tuple[int, ...]  # how many recursive calls it made for each


class SeenValue(NamedTuple):
    """What one expression gave, once."""

    steps: tuple[Any, ...]  # the moves from the root to where the search was
    result: str
    variables: dict[str, str]


class ValueWatcher:
    """Notes what one expression gives, each time that it runs."""

    def __init__(self) -> None:
        self.seen_values: list[SeenValue] = []

    def saw(self, value: Any, local: dict[str, Any]) -> Any:
        self._note(self.plain(value), local)
        return value

    def saw_call(self, function: Any, local: dict[str, Any]) -> Callable[..., Any]:
        def noting(*arguments: Any, **named: Any) -> Any:
            with suppress(TypeError, ValueError):
                given = inspect.signature(function).bind(*arguments, **named)
                given.apply_defaults()
                plain = self.variables(given.arguments).items()
                self._note(", ".join(f"{name} = {text}" for name, text in plain), local)
            return function(*arguments, **named)

        return noting

    def _note(self, result: str, local: dict[str, Any]) -> None:
        if len(self.seen_values) < MAX_SEEN:
            self.seen_values.append(SeenValue(self.steps(), result, self.variables(local)))

    def variables(self, values: dict[str, Any]) -> dict[str, str]:
        return {name: text for name, value in values.items() if (text := self.plain(value))}

    def steps(self) -> tuple[Any, ...]:
        return ()

    def plain(self, value: Any) -> str:
        """A number, a flag or a player as text, and "" for anything else."""
        if value is None or isinstance(value, bool | Player):
            return str(value)
        if isinstance(value, int | float) and (isinstance(value, float) or abs(value) < 10**30):
            return value_text(value)
        return ""


class CallMeter(ValueWatcher):
    """What the lines that we add to a student's code call."""

    def __init__(self, subject: str) -> None:
        super().__init__()
        self.caller = Caller(subject)
        self.calls = self.turns_left = 0
        self.position: type = type(None)
        self.printed = _Printed()
        self.kinds: Kinds = {}

    def watch(self, code: Any, question: Trial) -> Attempt:
        self._reset(question)
        attempt = self.caller.call(code, question.case)
        if attempt.trouble and was_refused():
            raise PermissionError("The error is the confinement's, and says nothing of the code.")
        attempt.printed = self.printed.text
        return attempt

    def is_right(self, code: Any, question: Trial) -> bool:
        self._reset(question)
        try:
            return question.right.accepts(answer_to(code, question.case, self.caller.subject))
        except (Exception, Trouble, SystemExit):
            return False

    def _reset(self, question: Trial) -> None:
        self.calls, self.turns_left = 0, question.limit * TURNS_IN_A_CALL
        self.position, self.printed.text = type(question.case.position), ""

    def call(self) -> None:
        self.calls += 1
        self.turns_left -= TURNS_IN_A_CALL
        self.turn()

    def turn(self) -> None:
        self.turns_left -= 1
        if self.turns_left < 0:
            raise Trouble(RAN_AWAY, "It went on far longer than this case needs.")

    def survey(self, number: int, local: dict[str, Any], shared: dict[str, Any]) -> None:
        found = shared | local if self.calls < 10 else local
        kinds = self.kinds.setdefault(number, {})
        own = getattr(local.get("self"), "__dict__", {})
        for name, value in [*found.items(), *((f"self.{k}", v) for k, v in own.items())]:
            if value is not None and "__" not in name:
                kinds.setdefault(name, set()).add(self._kind_of(value))

    def _kind_of(self, value: Any) -> str:
        kinds = {self.position | Board | Tree: "position", Player: "player", bool: "flag"}
        kinds |= {Real: "number", dict: "table", list: "list", tuple: "tuple"}
        return next((name for kind, name in kinds.items() if isinstance(value, kind)), "other")

    def steps(self) -> tuple[Any, ...]:
        return self.caller.steps()


class _Printed(io.TextIOBase):
    """Keeps the start of what is printed. Hundreds of copies would add up to a flood."""

    text, encoding = "", "utf-8"

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()

    def write(self, text: str) -> int:
        self.text += text[: 600 - len(self.text)].encode(errors="replace").decode()
        return len(text)


def key_of(code: CodeType) -> Key:
    return code.co_filename, code.co_qualname, code.co_firstlineno


class TrialJob(NamedTuple):
    """The code with the edits kept so far, and the questions to put to it."""

    packed: bytes
    subject: str
    kept: Swaps
    questions: bytes
    until: float  # a time.time() after which nothing new is begun
    caches: frozenset[str]  # files that hold the answers of the unedited code, and so are hidden

    def run(self, method: str, arguments: tuple[Any, ...], *_: object) -> Attempt:
        """The job that calls one of the methods below."""
        confine()
        return Attempt(getattr(self, method)(*arguments))

    def keys(self) -> dict[Key, tuple[str, ...]]:
        """The student's functions, each with the names that it uses."""
        codes: list[CodeType] = []
        unpack(self.packed, lambda code: codes.append(code) or code)  # type: ignore[func-returns-value]
        return {key_of(code): code.co_names for code in codes if not is_installed(code.co_filename)}

    def find_caches(self) -> frozenset[str]:
        def work(hidden: frozenset[str]) -> int:
            code, questions = self._replace(caches=hidden)._copy({}), unpack(self.questions)
            return sum(self._score(meter, code, questions, len(questions)).calls)

        with self._metered() as meter:
            return cache_files(work)

    def survey(self) -> Kinds:
        with self._metered() as meter:
            code = self._copy({})
            for question in unpack(self.questions):
                meter.is_right(code, question)
        return meter.kinds

    def watch(self) -> list[Attempt]:
        with self._metered() as meter:
            questions = (each for each in unpack(self.questions) if time.time() < self.until)
            return [meter.watch(self._copy({}), each) for each in questions]

    def seen_values(self) -> list[SeenValue]:
        with self._metered() as meter:
            meter.watch(self._copy({}), unpack(self.questions)[0])
        return meter.seen_values

    def scores(self, variants: list[Swaps], first: dict[int, int], most: int) -> list[Score | None]:
        """Score each variant, as far as `most` wrong answers and one more.

        To save time, it must get one of the `first` questions right, within that one's limit.
        """
        questions = unpack(self.questions)
        quick = [questions[number]._replace(limit=limit) for number, limit in first.items()]
        scores: list[Score | None] = []
        with self._metered() as meter:
            for swaps in variants:
                scores.append(None)
                with suppress(Exception):  # the edited code may not even load
                    code = self._copy(swaps)
                    if not quick or any(meter.is_right(code, each) for each in quick):
                        scores[-1] = self._score(meter, self._copy(swaps), questions, most)
                if time.time() > self.until:
                    return scores[:-1]
        return scores

    def _score(self, meter: CallMeter, code: Any, questions: list[Trial], most: int) -> Score:
        wrong, calls = set[int](), []
        for number, question in enumerate(questions):
            if not meter.is_right(code, question):
                wrong.add(number)
            calls.append(meter.calls)
            if len(wrong) > most or time.time() > self.until:
                break
        return Score(frozenset(wrong), tuple(calls))

    def _copy(self, swaps: Swaps) -> Any:
        confine(self.caches)
        swaps = self.kept | swaps

        def swap(code: CodeType) -> CodeType:
            return marshal.loads(swaps[key_of(code)]) if key_of(code) in swaps else code

        copy = unpack(self.packed, swap)
        if inspect.isfunction(copy):  # an edit may make it call itself, which it did not before
            copy.__globals__.setdefault(copy.__name__, copy)
        return copy

    @contextmanager
    def _metered(self) -> Iterator[CallMeter]:
        meter = vars(builtins)[METER] = CallMeter(self.subject)
        try:
            with redirect_stdout(meter.printed), redirect_stderr(meter.printed):
                yield meter
        finally:
            del vars(builtins)[METER]

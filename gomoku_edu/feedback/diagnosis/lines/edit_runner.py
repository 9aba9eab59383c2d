"""The parent's side of the trials: which cases to ask, and what an edited copy makes of them."""

import copy
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gomoku_edu.feedback.checks.cases import Attempt, Case, Failure, Results, Right
from gomoku_edu.feedback.checks.judge import CheckResult
from gomoku_edu.feedback.checks.process import Runner
from gomoku_edu.feedback.checks.tasks.search import CUTS, TIE, UNPRUNED, SearchTask
from gomoku_edu.feedback.checks.tasks.task import Task
from gomoku_edu.feedback.diagnosis.lines.program import Edit, EditableCode, read_functions
from gomoku_edu.feedback.diagnosis.lines.trials import RAN_AWAY, Score, Swaps, Trial, TrialJob
from gomoku_edu.feedback.diagnosis.symptoms.judgement import Judgement, Signs
from gomoku_edu.feedback.diagnosis.symptoms.naming import Symptom, symptoms
from gomoku_edu.feedback.diagnosis.symptoms.pruning import why_unpruned
from gomoku_edu.running.guest import Clock
from gomoku_edu.running.packing import pack

Failures = list[tuple[Failure, Case, Attempt]]

RAN_ON = ("depth-never-runs-out", "endless-recursion", RAN_AWAY)
NAME_ERROR = Symptom("error", "exception")  # any other exception is vague
_KNOWN_ERRORS = {
    "exception": re.compile("It raised (Name|UnboundLocal)Error"),
    "game-over-missed": re.compile("It raised IllegalMoveError: Cannot play .* the game is over"),
    "unfinished-game-scored": re.compile("It raised ValueError: .*(no utility yet|has a utility)"),
}


class DiagnosisTimeUp(Exception):
    """The diagnosis must make do with what it has found."""


# Odd code can trip the diagnosis up, and the student must still get a report. Tests narrow this.
GIVE_UP_ON: list[type[Exception]] = [Exception]


@dataclass
class TrialResult:
    """How one version of the code does on the chosen cases."""

    failures: Failures
    symptoms: list[Symptom] = field(default_factory=list)
    signs: Signs | None = None


class EditRunner:
    def __init__(
        self,
        checked: CheckResult,
        runner: Runner,
        cases: list[Case],
        fresh: list[Case],
        until: float,
    ) -> None:
        self.checked, self.task, self._runner, self.until = checked, checked.task, runner, until
        self._packed: dict[tuple[Case, ...], bytes] = {}
        self._results: dict[tuple[Edit, ...], TrialResult] = {}
        self._failures: dict[tuple[Edit, ...], tuple[Task, Results, Failures]] = {}
        self.cases, self.fresh = cases, fresh  # a cure is found on the first, and proved on these
        self._caches = frozenset[str]()
        self.program = EditableCode(read_functions(self.ask("keys", {}, [])))
        self._caches = self.ask("find_caches", self.program.variant([]), cases)

    def ask(self, method: str, swaps: Swaps, cases: Sequence[Case], *arguments: Any) -> Any:
        """Call a method of a TrialJob, in the guest."""
        left = self.until - time.time()
        if left <= 0 or not self._runner.usable:
            raise DiagnosisTimeUp
        if (key := tuple(cases)) not in self._packed:
            self._packed[key] = pack([self._question(case) for case in cases])
        code, questions = self.checked.packed, self._packed[key]
        trials = TrialJob(code, self.task.subject, swaps, questions, self.until, self._caches)
        job, clock = partial(trials.run, method, arguments), Clock(left + 1)
        [attempt] = self._runner.run([Case(None)], job=job, clock=clock)
        if attempt.trouble or time.time() > self.until:
            raise DiagnosisTimeUp
        return attempt.answer

    def _question(self, case: Case) -> Trial:
        return Trial(case, self.task.right(case) or Right(), self.call_limit(case))

    def call_limit(self, case: Case) -> int:
        """Enough for helpers that take turns, and for a search that deepens step by step."""
        return int(4 * self.task.nodes(case)) + 30

    def watch(self, edits: Sequence[Edit], cases: Sequence[Case]) -> Results:
        """Each case on a fresh copy, so that no cache can hide any of the search."""
        attempts = self.ask("watch", self.program.variant(edits), cases)
        return list(zip(cases, attempts, strict=True))

    def score(self, edits: Sequence[Edit], cases: Sequence[Case], most: int) -> Score | None:
        """The cases in turn on one copy, as in the check itself."""
        [score] = self.ask("scores", self.program.variant(edits), cases, [{}], {}, most)
        return score  # type: ignore[no-any-return]

    def result(self, edits: Sequence[Edit]) -> TrialResult:
        if (key := tuple(edits)) not in self._results:
            self._results[key] = self._examine(edits)
        return self._results[key]

    def add(self, case: Case) -> None:
        """A case that showed an edit to be no cure."""
        self.cases = [*self.cases, case]
        self._results, self._failures = {(): self.result(())}, {}

    def failures(self, edits: Sequence[Edit]) -> Failures:
        return self._judged(tuple(edits))[2]

    def _judged(self, edits: tuple[Edit, ...]) -> tuple[Task, Results, Failures]:
        if edits not in self._failures:
            results, task = self.watch(edits, self.cases), copy.copy(self.task)
            task.prepare(results)
            failures = [(fault, *each) for each in results if (fault := task.fault(*each))]
            self._failures[edits] = task, results, failures
        return self._failures[edits]

    def _examine(self, edits: Sequence[Edit]) -> TrialResult:
        task, results, failures = self._judged(tuple(edits))
        result = TrialResult(failures)
        failed = {case for _, case, _ in result.failures}
        before = [] if edits else self.checked.faults
        if any(case in self.cases and case not in failed for case in before):
            result.symptoms.append(Symptom("memory", "stale-memory"))
        if isinstance(task, SearchTask) and task.explained and result.failures:
            with suppress(ValueError):  # an instructor's code need not cope with where it strayed
                self._read_steps(result, task, results, edits)
        troubles = [attempt for _, _, attempt in result.failures if attempt.trouble]
        if any(each.rule == "depth" for each in result.symptoms):
            troubles = [each for each in troubles if each.trouble not in RAN_ON]
        if result.symptoms:  # ∞ − ∞ comes of a wrong way to combine values
            troubles = [each for each in troubles if "NaN" not in each.detail]
        if troubles:
            errors = [_error(each) for each in troubles]
            if (missed := Symptom("error", "game-over-missed")) in errors:  # at depth 0 too, then
                result.symptoms = [each for each in result.symptoms if each.rule != "ending"]
                errors = [missed]
            result.symptoms.append(NAME_ERROR if NAME_ERROR in errors else errors[0])
        return result

    def _read_steps(
        self, result: TrialResult, task: SearchTask, results: Results, edits: Sequence[Edit]
    ) -> None:
        def probe(cases: list[Case]) -> list[Any]:
            return [task.tree(*each) for each in self.watch(edits, cases)]

        trees = {case: task.tree(case, attempt) for case, attempt in results}
        steps = Judgement(task.oracle, list(trees.values()), task.pruning)
        kinds, result.signs = {fault.kind for fault, _, _ in result.failures}, steps.signs
        if kinds == {TIE}:
            result.symptoms.append(Symptom("window", TIE))
        elif kinds <= set(CUTS):
            mistake = why_unpruned(task.oracle, trees, probe, steps.signs.negamax)
            result.symptoms.append(Symptom("window", mistake or UNPRUNED, vague=not mistake))
        elif task.is_readable(results):
            ran_on = {case.depth for case, attempt in results if attempt.trouble in RAN_ON}
            result.symptoms += symptoms(steps, ran_on)
        if "wrong-move" in kinds and not result.symptoms:
            result.symptoms.append(Symptom("other", "wrong-move"))


def _error(attempt: Attempt) -> Symptom:
    for mistake, pattern in _KNOWN_ERRORS.items():
        if pattern.match(attempt.detail):
            return Symptom("error", mistake)
    if attempt.trouble in RAN_ON:
        return Symptom("error", None, vague=True)
    return Symptom("error", attempt.trouble, vague=attempt.trouble in ("exception", "not-a-number"))

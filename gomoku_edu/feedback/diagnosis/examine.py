"""The course of a check: run the cases, give the verdict, and have a failure explained."""

import os
import time
from contextlib import suppress
from math import inf
from typing import Any

from gomoku_edu.feedback.checks.cases import Failure
from gomoku_edu.feedback.checks.judge import CheckResult, name_of, unfit
from gomoku_edu.feedback.checks.process import Runner
from gomoku_edu.feedback.checks.tasks.search import CUTS, SearchTask
from gomoku_edu.feedback.checks.tasks.task import Task
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES
from gomoku_edu.feedback.diagnosis.signatures import has_own_board, other_convention
from gomoku_edu.running.packing import pack

DEADLINE = "GOMOKU_EDU_DEADLINE"  # the grader's time.time() at which the running cell is stopped
BATCH = 8  # cases, after which a wrong search may be asked no more
SMALL = 100  # nodes. Once a search is known to be wrong, larger cases would only take time


def examine(code: Any, task: Task, seconds: float, explain: bool = True) -> CheckResult:
    checked = CheckResult(task, name_of(code), seconds=seconds)
    fault = unfit(code, task)
    if convention := other_convention(code, task):
        return convention.explain(checked, examine)
    if fault:
        if fault.kind == "signature":
            checked.blame_definition(code)
            checked.own_board = has_own_board(code, task)
        return refuse(checked, fault)
    try:
        checked.packed = pack(code)
    except Exception as error:
        return refuse(checked, Failure("cannot-copy", f"Copying it raised {error!r:.200}."))
    with checked.runner() as runner:
        _run_cases(checked, runner)
        failures = [(fault, *each) for each in checked.results if (fault := task.fault(*each))]
        # Cutoffs that the library's own search missed are not the student's to answer for.
        if any(fault.kind not in CUTS or not attempt.library for fault, _, attempt in failures):
            # Wrong answers come before wrong cutoffs; then the smallest case.
            fault, checked.case, checked.attempt = min(
                failures, key=lambda each: (each[0].kind in CUTS, task.size(each[1]))
            )
            checked.faults = {case: fault for fault, case, _ in failures}
            refuse(checked, fault)
            checked.own_board = fault.kind == "exception" and has_own_board(code, task)
            if explain:
                from gomoku_edu.feedback.diagnosis import explaining  # a pass needs none of it

                explaining.explain(checked, code, runner, time_left() / 2)
        elif reviewed := task.review(checked.results):
            refuse(checked, reviewed[1])
            checked.case = None if checked.mistake == "calls-library" else reviewed[0]
    if checked.case and checked.case.method and not checked.blamed:  # an AI's method is to blame
        method = "__init__" if checked.mistake == "init-not-called" else checked.case.method
        checked.blame_definition(getattr(code, method), or_its_return=True)
    return checked


def refuse(checked: CheckResult, fault: Failure) -> CheckResult:
    checked.fault, checked.mistakes = fault, [fault.kind] if fault.kind in MISTAKES else []
    return checked


def time_left() -> float:
    """The seconds until the grader stops this cell. Outside grading there is no end."""
    with suppress(KeyError, ValueError):
        return float(os.environ[DEADLINE]) - time.time()
    return inf


def _run_cases(checked: CheckResult, runner: Runner) -> None:
    """All of them, unless the verdict is known and the rest would take long."""
    task, results, left = checked.task, checked.results, time_left()
    size = BATCH if isinstance(task, SearchTask) else len(task.cases)
    wrong, excess = False, -5000.0
    while runner.usable and (cases := task.cases[len(results) :][:size]):
        watched = [task.is_watched(n, wrong) for n in range(len(results), len(task.cases))]
        attempts = runner.run(cases, watched=watched[:size])
        for case, attempt in zip(cases, attempts, strict=False):
            results.append((case, attempt))
            wrong = wrong or not ((right := task.right(case)) is None or right.accepts(attempt))
            excess += sum(attempt.effort) - 2 * task.nodes(case)
        if wrong and (excess > 0 or task.nodes(cases[-1]) > SMALL or time_left() < left * 0.75):
            break
        size = BATCH if wrong else min(2 * size, 4 * BATCH)
    task.prepare(results)

"""Judging a student's functions by an answer key. This is a guest.

An answer is right if it is right with the student's own other functions, or with the reference's.
"""

import ast
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from inspect import unwrap
from typing import Any

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.lines.finding import find_line
from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.questions import Judged
from gomoku_edu.feedback.programs.reference.interface import reached
from gomoku_edu.feedback.programs.reference.key import (
    AskedFunction,
    Key,
    KeyCase,
    Outcome,
    perform,
    read,
)
from gomoku_edu.feedback.programs.reference.lending import lend, member_of
from gomoku_edu.feedback.programs.reference.telling import Slip, example, position_in, slip_in
from gomoku_edu.feedback.programs.reference.values import Unwritable
from gomoku_edu.feedback.programs.reference.watching import inner, run_inside
from gomoku_edu.feedback.programs.verdict import Example, Untestable, Verdict
from gomoku_edu.running.confinement import confined

ENOUGH = 1_200_000  # fuel for one function, after which its larger cases are left out
ENDLESS = 4_000_000
FEWEST = 30  # cases, for a pass
MOST_WRONG = 40
LENT = "with right versions of your other functions"
OTHER_INSIDES = "Its objects do not have the attributes that the assignment's have."
News = Iterator[tuple[str, str | Verdict]]


@dataclass(eq=False)
class CaseQuestion:
    """A case, as a Question for the search for the line."""

    judge: "Judge"
    case: KeyCase
    lent: list[str]  # the reference's functions that stand in for the student's
    cost: int = 0

    def __post_init__(self) -> None:
        self.text = self.case.text

    def answer(self, loaded: Loaded, fuel: int) -> tuple[Answer, Slip | None]:
        judge, key = self.judge, self.judge.key

        def work() -> tuple[Outcome, Any]:
            lend(judge.reference, loaded, self.lent)
            outcome = perform(self.text, loaded.namespace, key.fields)
            return outcome, read(
                self.case.reading, outcome.answer(self.case.reading), key.fields, key.slot
            )

        answer = run_inside(loaded, work, fuel)
        return answer, slip_in(answer, self.case, key)

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        return self.answer(loaded, fuel)[1] is None


class Judge:
    def examine(
        self, program: Program, key: Key, known: dict[str, Verdict], seconds: float
    ) -> News:
        """Progress and a verdict for each function, by its name. `known` ones are passed over.

        The seconds are for finding the line in the first function that is wrong.
        """
        hidden = frozenset([key.program.file]) - {program.file}
        return confined(self._examine(program, key, known, seconds), hidden)

    def _examine(
        self, program: Program, key: Key, known: dict[str, Verdict], seconds: float
    ) -> News:
        self.key, self.verdicts = key, dict(known)
        # A function comes after those that it uses, so that we know which of them to distrust.
        tasks = sorted(key.tasks, key=lambda task: len(task.uses - {task.name}))
        tasks = [task for task in tasks if task.name not in known]
        try:
            self.loaded, self.reference = Loaded(program), Loaded(key.program)
        except Untestable as error:
            unread = Verdict(obstacle=error.sentence, line=error.where)
            yield from ((task.name, unread) for task in tasks)
            return
        # Read now: after a run, a name may hold a function that was lent.
        self.own = {task.name: member_of(self.loaded, task.name) for task in key.tasks}
        found: dict[str, Judged] = {}
        for task in tasks:
            yield task.name, f"Checking {task.name}"
            found[task.name] = self._judge(task)
            self.verdicts[task.name] = replace(found[task.name].verdict)
            yield task.name, self.verdicts[task.name]
        wrong = [it.name for it in key.tasks if it.name in found and found[it.name].wrong]
        for name in wrong:
            yield from self._find_line(name, found[name], seconds if name == wrong[0] else 0.5)

    def _find_line(self, name: str, judged: Judged, seconds: float) -> News:
        verdict, function = judged.verdict, judged.verdict.function
        for progress in find_line(self.loaded, judged, seconds):
            yield name, progress
        others = {it.name.rpartition(".")[2] for it in self.key.tasks if it.name != name}
        # An error's line was found with the student's own other functions, which may have erred.
        is_sure = verdict.did or (verdict.failure and LENT not in verdict.failure.sentence)
        if verdict.line and verdict.line.function not in others and is_sure:
            verdict.function = function
            yield name, verdict

    def _function(self, name: str) -> Function | None:
        code = getattr(unwrap(inner(self.own[name])), "__code__", None)
        return code and functions_of(self.loaded.program).of(code)

    def _judge(self, task: AskedFunction) -> Judged:
        function, program = self._function(task.name), self.loaded.program
        file, line = (function.file, function.node.lineno) if function else (program.file, 0)
        place = CodeLine(file, line, task.name.rpartition(".")[2])
        wanted = f"`{task.name}({', '.join(task.parameters)})`"
        if self.own[task.name] is None:
            slip = Slip("missing-function", f"Your program has no function {wanted}.")
        elif function and _is_unwritten(function):
            slip = Slip("not-attempted", f"`{task.name}` is not written yet.")
        elif (judged := self._ask(task, self._ways(task))).verdict.mistake == "signature":
            slip = Slip("signature", f"`{task.name}` cannot be called as {wanted}.")
        else:
            judged.verdict.function = place if judged.verdict.failure else None
            return judged
        if task.is_optional and slip.mistake != "not-attempted":
            return Judged(Verdict(not_tested=[f"You need not have {wanted}, which is a helper."]))
        return Judged(Verdict(Example(slip.words), mistake=slip.mistake, function=place))

    def _ways(self, task: AskedFunction) -> list[list[str]]:
        """Whose other functions to use: the student's, their right ones, or the reference's."""
        program, own, lent, doubted = self.loaded.program, self._function(task.name), [], []
        for other in self.key.tasks:
            theirs, verdict = self._function(other.name), self.verdicts.get(other.name)
            # Two functions that only hand the work to each other must not both pass.
            is_circle = own and theirs and own in reached(program, theirs)
            is_circle = is_circle and own and theirs in reached(program, own)
            is_spare = other.is_optional and not (verdict and verdict.failure)
            if other is not task and not is_spare and (other.name in task.uses or not is_circle):
                lent.append(other.name)
                doubted += [] if verdict and verdict.tried else [other.name]
        ways = [doubted, [], lent] if task.uses.intersection(doubted) else [[], doubted, lent]
        return [way for number, way in enumerate(ways) if way not in ways[:number]]

    def _ask(self, task: AskedFunction, ways: list[list[str]]) -> Judged:
        judged, spent, uncallable, lent = Judged(Verdict()), 0, 0, max(ways, key=len)
        for case in task.cases:
            count = len(judged.right) + len(judged.wrong)
            is_spent = spent > (ENOUGH if count >= FEWEST or judged.wrong else ENDLESS)
            if is_spent or len(judged.wrong) >= MOST_WRONG:
                judged.fresh.append(CaseQuestion(self, case, lent, spent // max(count, 1)))
                continue
            tries = {}
            for way in ways:
                question = CaseQuestion(self, case, way)
                answer, slip = tries[len(way)] = question.answer(self.loaded, ENDLESS)
                question.cost = answer.cost
                if slip is None:
                    ways.insert(0, ways.pop(ways.index(way)))  # it will do for the next case too
                    judged.right.append(question)
                    break
                if isinstance(answer.error, OutOfFuel) and not self._may_be_anothers(answer, task):
                    tries = dict.fromkeys([0, len(lent)], (answer, slip))
                    break
            if slip and slip.mistake == "signature":  # the case may give an optional argument
                uncallable += 1
            elif slip:
                mixed, slip = tries[len(lent)]
                question = CaseQuestion(self, case, lent, mixed.cost)
                alone = tries[0][1] == slip  # or else what was printed may be the reference's
                answer = tries[0][0] if alone else replace(mixed, printed="")
                self._note(judged, task, question, answer, slip, alone)
            spent += question.cost
        if uncallable and not judged.wrong and len(judged.right) < FEWEST:
            return Judged(Verdict(mistake="signature"))
        return _concluded(judged, task)

    def _may_be_anothers(self, answer: Answer, task: AskedFunction) -> bool:
        """An endless loop is dear to run again, so that is done only if it could help."""
        stack = traceback.walk_tb(getattr(answer.error, "__traceback__", None))
        running = {frame.f_code.co_name for frame, _ in stack}
        others = [it.name for it in self.key.tasks if it is not task]
        unjudged = [it for it in others if it not in self.verdicts and it in running]
        return bool(unjudged) or any(not it.tried for it in self.verdicts.values())

    def _note(
        self,
        judged: Judged,
        task: AskedFunction,
        question: CaseQuestion,
        answer: Answer,
        slip: Any,
        alone: bool,
    ) -> None:
        verdict, case, fields = judged.verdict, question.case, self.key.fields
        if answer.obstacle or isinstance(answer.error, Unwritable):
            verdict.obstacle = f"`{task.name}`: {answer.obstacle or OTHER_INSIDES}"
            return
        judged.wrong.append(question)
        if not verdict.failure:
            here = "Here" if alone else f"Here, {LENT},"
            sentence = f"{here} your `{task.name}` {slip.words}."
            position = position_in(self.reference, case, fields)
            verdict.failure = example(sentence, case, answer, position, self.loaded.program)
            verdict.mistake = slip.mistake


def _concluded(judged: Judged, task: AskedFunction) -> Judged:
    verdict, count = judged.verdict, len(judged.right)
    if not verdict.failure and count < min(FEWEST, len(task.cases)):
        if not verdict.obstacle:
            verdict.obstacle = f"`{task.name}` is too slow: only {count} cases could be tried."
            verdict.mistake = "too-slow"
        return judged
    verdict.obstacle = ""
    if not verdict.failure:
        verdict.tried = [f"Right in {count} case{'s' * (count > 1)}."]
        if left := len(judged.fresh):
            verdict.not_tested = [f"`{task.name}` in {left} larger cases, to save time."]
    return judged


def _is_unwritten(function: Function) -> bool:
    body = function.node.body[ast.get_docstring(function.node) is not None :]
    lines = [ast.unparse(statement) for statement in body] or ["pass"]
    return lines in (["pass"], ["..."]) or lines[0].startswith("raise NotImplemented")

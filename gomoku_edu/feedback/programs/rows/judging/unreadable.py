"""A program that crashes on every board, or gives the same useless answer on each."""

import ast
from copy import copy
from dataclasses import dataclass

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.questions import Judged
from gomoku_edu.feedback.programs.rows.judging.exam import Asked, Exam, Fault
from gomoku_edu.feedback.programs.rows.judging.sitting import plainness
from gomoku_edu.feedback.programs.rows.judging.words import returned_text, tell

LEAST = 12  # answers, before anything is said of all of them


@dataclass(eq=False)
class Retake:
    """A Question. Only a mended copy can show how its answers are to be read."""

    exam: Exam
    asked: list[Asked]
    text: str
    cost: int

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        exam, replies = copy(self.exam), []
        exam.loaded, exam.asked = loaded, []
        for each in self.asked:
            exam.asked.append(again := exam.ask(each.position, fuel, text=each.text))
            if again.fault or returned_text(again) == returned_text(each) != "None":
                return False
            replies.append(exam.reply(loaded, again))
        return exam.learn_to_read(replies) and all(
            e.fault.plies > exam.proven for e in exam.wrong if e.fault
        )


def judge_unreadable(exam: Exam, judged: Judged) -> None:
    asked, verdict = exam.asked, judged.verdict
    if len(asked) < LEAST:
        return
    if len(exam.wrong) > len(asked) / 2:
        shown = min(exam.wrong, key=plainness)
    elif len({returned_text(each) for each in asked}) == 1 and _should_answer(exam):
        shown = min(asked, key=lambda each: abs(exam.game.empties(each.position) - 3))
        shown.fault = Fault("nothing")
    else:
        return
    verdict.obstacle, (verdict.mistake, verdict.failure) = "", tell(shown)
    cheap = sorted(asked, key=lambda each: exam.game.empties(each.position))[: 2 * LEAST]
    halves = [[shown, *cheap[::2]], cheap[1::2]]
    first, second = (Retake(exam, h, h[0].text, max(e.cost for e in h) + 3000) for h in halves)
    judged.wrong, judged.fresh = [first], [second]


def _should_answer(exam: Exam) -> bool:
    """Does it end by returning a variable, and do nothing else that might be its move?"""
    code = getattr(exam.driver.call.function, "__code__", None)
    function = functions_of(exam.loaded.program).of(code) if code else None
    last = function.node.body[-1] if function else None
    is_quiet = not any(each.answer.error or each.answer.obstacle for each in exam.asked)
    is_variable = isinstance(last, ast.Return) and isinstance(last.value, ast.Name | ast.Tuple)
    return is_quiet and is_variable and type(exam.asked[0].answer.returned) is not bool

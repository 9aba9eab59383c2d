"""A program that crashes on every board, or gives the same useless answer on each."""

import ast
from copy import copy
from dataclasses import dataclass

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.questions import Judged, Question
from gomoku_edu.feedback.programs.rows.judging.exam import Asked, Fault, RowExam
from gomoku_edu.feedback.programs.rows.judging.sitting import plainness
from gomoku_edu.feedback.programs.rows.judging.words import returned_text, tell

LEAST = 12  # answers, before anything is said of all of them


@dataclass(eq=False)
class Retake:
    """A Question. Only a mended copy can show how its answers are to be read."""

    exam: RowExam
    asked: list[Asked]
    text: str
    cost: int

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        exam, replies = copy(self.exam), []
        exam.loaded, exam.asked, exam.moves, exam.score = loaded, [], [], None
        for each in self.asked:
            exam.asked.append(again := exam.ask(each.position, fuel, text=each.text))
            is_unchanged = returned_text(again) == returned_text(each) != "None"
            if again.fault or (is_unchanged and each is self.asked[0] and each.fault):
                return False
            replies.append(exam.reply(loaded, again))
        is_read = exam.learn_to_read(replies)
        return is_read and all(each.fault and each.fault.plies > exam.proven for each in exam.wrong)


def retakes(exam: RowExam, shown: Asked) -> tuple[list[Question], list[Question], list[Question]]:
    """The wrong, right and fresh questions."""
    by_size = sorted(exam.asked, key=lambda each: abs(exam.game.empties(each.position) - 3))
    some = [each for each in by_size if each is not shown][: 6 * LEAST]
    shares = [[shown, *some[::3]], some[1::3], some[2::3]]
    first, *fresh = (
        Retake(exam, share, share[0].text, max(each.cost for each in share) + 3000)
        for share in shares
        if share
    )
    return [first], [], [*fresh]


def judge_unreadable(exam: RowExam, judged: Judged) -> None:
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
    judged.wrong, judged.right, judged.fresh = retakes(exam, shown)


def _should_answer(exam: RowExam) -> bool:
    """Does it end by returning a variable, and do nothing else that might be its move?"""
    code = getattr(exam.driver.call.function, "__code__", None)
    function = functions_of(exam.loaded.program).of(code) if code else None
    last = function.node.body[-1] if function else None
    is_quiet = not any(each.answer.error or each.answer.obstacle for each in exam.asked)
    is_variable = isinstance(last, ast.Return) and isinstance(last.value, ast.Name | ast.Tuple)
    return is_quiet and is_variable and type(exam.asked[0].answer.returned) is not bool

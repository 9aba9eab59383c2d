"""The course of the check of a k-in-a-row program, as far as a failing position and its part."""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

from gomoku_edu.feedback.programs.questions import Judged, Progress
from gomoku_edu.feedback.programs.rows import doubts
from gomoku_edu.feedback.programs.rows.driving.call import OwnCall
from gomoku_edu.feedback.programs.rows.driving.learning import drivers, turned
from gomoku_edu.feedback.programs.rows.judging.effort import Check
from gomoku_edu.feedback.programs.rows.judging.exam import Asked, RowExam
from gomoku_edu.feedback.programs.rows.judging.excuses import BOOK, LUCK
from gomoku_edu.feedback.programs.rows.judging.horizon import depth_questions
from gomoku_edu.feedback.programs.rows.judging.other_side import sit_other_side
from gomoku_edu.feedback.programs.rows.judging.sitting import Sitting, best_sitting, plainness
from gomoku_edu.feedback.programs.rows.judging.unreadable import LEAST, judge_unreadable, retakes
from gomoku_edu.feedback.programs.rows.judging.variants import is_usual, named_variant
from gomoku_edu.feedback.programs.rows.judging.words import rules_assumed, side_name, tell
from gomoku_edu.feedback.programs.rows.parts.evaluation import backwards, sign_questions
from gomoku_edu.feedback.programs.rows.parts.linking import flaw_behind
from gomoku_edu.feedback.programs.rows.parts.part import Flaw
from gomoku_edu.feedback.programs.rows.positions import SMALL
from gomoku_edu.feedback.programs.verdict import Verdict

Source = Literal["student", "game", "guess"]  # where an example call came from


@dataclass
class RowsResult:
    judged: Judged
    exam: RowExam
    calls: list[str]  # on positions where it only estimates, so that the solver could say little


def judge_rows(check: Check, text: str, source: Source) -> Generator[str, None, RowsResult | None]:
    """None if it does not seem to play k in a row."""
    sittings, is_guess = [], source == "guess"
    for driver in drivers(check.loaded, OwnCall(check.loaded, text)):
        if source == "game" and driver.is_out_of_turn and not driver.is_recursive:
            driver = turned(driver)  # a student may mistype a board, but a game does not
        sittings.append((yield from best_sitting(check, driver)))
        if not sittings[-1].wrong_share:
            break
    sitting = min(sittings, key=_unlikeliness, default=None)
    if not (sitting and _is_its_board(exam := sitting.exam)):
        return None
    assumed = rules_assumed(exam.driver, exam.game) + exam.driver.settings()
    judged, table = Judged(Verdict(call=text, assumed=assumed)), exam.driver.table
    if len(blanks := {*table.blanks.values()}) == 1:
        judged.marks = [*blanks, *table.marks]
    if exam.is_readable or len(exam.asked) < LEAST:
        yield from _judge(sitting, judged, is_guess)
    else:
        judged.verdict.obstacle = doubts.why_not_to_pass([sitting])
        if not (is_guess or exam.driver.unexplained or named_variant(exam.loaded)):
            judge_unreadable(exam, judged)
    roomy = [each for each in exam.asked if exam.game.empties(each.position) > exam.depth]
    calls = [each.text for each in roomy if not each.fault]
    return RowsResult(judged, exam, calls[:: 1 + len(calls) // 12])


def _unlikeliness(sitting: Sitting) -> tuple[bool, bool, bool, float]:
    """Any set-up under which it is right will do. Failing that, the most usual one is told."""
    exam, share, is_odd = sitting.exam, sitting.wrong_share, not is_usual(sitting.exam.game)
    return share > 0 or (is_odd and bool(exam.wrong)), is_odd, exam.driver.is_out_of_turn, share


def _is_its_board(exam: RowExam) -> bool:
    """If the search was never seen to use it, what we wrote must at least have had an effect."""
    crashes = bool(exam.wrong) and not exam.is_readable
    had_an_effect = crashes or len({each.cost for each in exam.asked}) > 1
    return exam.driver.is_visible or (had_an_effect and is_usual(exam.game))


def _judge(sitting: Sitting, judged: Judged, is_guess: bool) -> Progress:
    exam, verdict, sittings = sitting.exam, judged.verdict, [sitting]
    share = 0.1 if sitting.confirmed else 0.5  # a few show that an edit does not spoil that side
    if exam.is_readable and (other := (yield from sit_other_side(exam, share))):
        sittings.append(other)
        sitting = other if other.confirmed and not sitting.confirmed else sitting
    flaw = yield from flaw_behind(sitting, judged)
    doubts.note_what_was_tried(sittings, verdict)
    if sitting.confirmed or flaw:
        verdict.obstacle = doubts.why_not_to_accuse(sitting, flaw, is_guess)
        if sitting.confirmed and not verdict.obstacle:
            yield from _simplify(sitting)
            _accuse(sitting, sittings, judged)
        judged.is_suspect = True
        if flaw and not verdict.obstacle:
            _blame(flaw, judged)
        return
    verdict.obstacle = doubts.why_not_to_pass(sittings)
    if not verdict.obstacle and exam.driver.is_visible and exam.depth < exam.game.size - 2:
        yield "Trying the sign of its evaluation"
        _judge_evaluation(exam, judged)


def _simplify(sitting: Sitting) -> Progress:
    """If it failed on a crowded board, try the same line on an emptier one."""
    exam, position = sitting.exam, min(sitting.confirmed, key=plainness).position
    game = exam.game
    if game.size > SMALL and len(position.moves) >= 4 * game.run:
        moves = game.legal_moves(position)
        sides = zip(position.bits, (position.mover, 1 - position.mover), strict=True)
        lines = [(game.line_made(own, move), side) for own, side in sides for move in moves]
        simpler = [exam.dealer.threat(line, side) for line, side in lines * 2 if line]
        yield from sitting.try_also([each for each in simpler if each], 0.3)


def _accuse(sitting: Sitting, every: list[Sitting], judged: Judged) -> None:
    exam, verdict, shown = sitting.exam, judged.verdict, min(sitting.confirmed, key=plainness)
    verdict.mistake, verdict.failure = tell(shown)
    wrong = [each for each in sitting.confirmed if each is not shown]
    if not (sitting.excuses.given[BOOK] or sitting.excuses.given[LUCK]):  # or others may be too
        sure = (each for each in exam.wrong if each.fault and each.fault.plies <= exam.proven)
        wrong += [each for each in sure if each not in sitting.confirmed + sitting.excused]
    sound = [one for one in every if one is sitting or not one.confirmed]
    right = [each for one in sound for each in _hardest(one.exam)]
    judged.wrong, judged.right = [shown, *wrong[::2]], [*judged.right, *right[::3]]
    judged.fresh = [*wrong[1::2], *right[1::3], *right[2::3]]
    if exam.depth and shown.fault and shown.fault.kind != "crash":
        judged.fresh += depth_questions(exam.loaded, exam.driver, exam.dealer)
    if shown.fault and shown.fault.kind == "value" and exam.score:
        if sitting.wrong_share > doubts.FAR_OFF:  # then which way it counts is only a guess
            judged.wrong, judged.right, judged.fresh = retakes(exam, shown)
        else:
            way, mover = ("lower", "higher")[exam.score.sign > 0], shown.position.mover
            verdict.assumed.append(f"A {way} score is better for {side_name(exam.driver, mover)}.")


def _hardest(exam: RowExam) -> list[Asked]:
    """Right answers for an edit to keep, with as many that need a long look as a short one."""
    by_plies = defaultdict[int, list[Asked]](list)
    for each in exam.asked:
        if not each.fault:
            by_plies[exam.plies_needed(each.position)].append(each)
    most = 60 if exam.game.size <= SMALL else 15
    return [
        each for plies, some in by_plies.items() for each in some[: most if plies else most // 4]
    ]


def _blame(flaw: Flaw, judged: Judged) -> None:
    verdict = judged.verdict
    verdict.failure, verdict.alone = verdict.failure or flaw.example, flaw.example
    verdict.function, verdict.mistake = flaw.part.place, flaw.mistake or verdict.mistake
    judged.wrong, judged.right = [*flaw.wrong, *judged.wrong], [*flaw.right, *judged.right]


def _judge_evaluation(exam: RowExam, judged: Judged) -> None:
    questions = sign_questions(exam)
    example = backwards(questions[0]) if len(questions) == 2 else None
    if example and backwards(questions[1]) and not named_variant(exam.loaded):
        judged.verdict.mistake, judged.verdict.failure = "wrong-sign", example
        judged.verdict.not_tested = []
        right = [each for each in exam.asked if not each.fault]
        judged.wrong, judged.right = [questions[0]], [*right[::2]]
        judged.fresh = [questions[1], *right[1::2]]

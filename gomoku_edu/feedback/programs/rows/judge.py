"""The course of the check of a k-in-a-row program, as far as a failing position and its part."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import islice

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.questions import Judged, Progress
from gomoku_edu.feedback.programs.rows.driving.call import Call
from gomoku_edu.feedback.programs.rows.driving.learning import drivers
from gomoku_edu.feedback.programs.rows.driving.values import path_text
from gomoku_edu.feedback.programs.rows.judging.effort import Check
from gomoku_edu.feedback.programs.rows.judging.exam import UNCLEAR, Exam
from gomoku_edu.feedback.programs.rows.judging.excuses import BOOK, LUCK, UNSEEN
from gomoku_edu.feedback.programs.rows.judging.other_side import sit_other_side
from gomoku_edu.feedback.programs.rows.judging.sitting import (
    Sitting,
    best_sitting,
    plainness,
)
from gomoku_edu.feedback.programs.rows.judging.unreadable import judge_unreadable
from gomoku_edu.feedback.programs.rows.judging.variants import (
    follows_one_move,
    has_other_rules,
    is_own_game,
    is_usual,
    named_variant,
)
from gomoku_edu.feedback.programs.rows.judging.words import rules_assumed, side_name, tell
from gomoku_edu.feedback.programs.rows.parts.evaluation import backwards, sign_questions
from gomoku_edu.feedback.programs.rows.parts.linking import flaw_behind
from gomoku_edu.feedback.programs.rows.parts.part import Flaw
from gomoku_edu.feedback.programs.rows.positions import SMALL
from gomoku_edu.feedback.programs.verdict import Verdict

TELLING = 4  # positions with a wrong answer to give, without which a pass would mean nothing


@dataclass
class RowsResult:
    judged: Judged
    calls: list[str]  # on positions where it only estimates, so that the solver could say little


def judge_rows(check: Check, text: str, is_real: bool) -> Generator[str, None, RowsResult | None]:
    """None if it does not seem to play k in a row. A call that `is_real` was not our guess."""
    sittings = []
    for driver in drivers(check.loaded, Call(check.loaded, text)):
        sittings.append((yield from best_sitting(check, driver)))
        if not sittings[-1].wrong_share:
            break
    if not sittings:
        return None
    sitting = min(sittings, key=_unlikeliness)
    exam = sitting.exam
    is_read = len({each.cost for each in exam.asked}) > 1  # or nothing that we wrote had an effect
    if not exam.driver.is_visible and not (
        is_usual(exam.game) and (is_read or exam.wrong and not exam.is_readable)
    ):
        return None
    verdict = Verdict(call=text, assumed=rules_assumed(exam.driver, exam.game))
    verdict.assumed += exam.driver.settings()
    judged = Judged(verdict)
    if exam.is_readable:
        yield from _judge(sitting, judged)
    else:
        verdict.obstacle = _TOO_SLOW if len(exam.asked) < 3 else _UNREAD
        if is_real and not exam.driver.unexplained and not named_variant(exam.loaded):
            judge_unreadable(exam, judged)
    return RowsResult(judged, _calls(exam))


def _unlikeliness(sitting: Sitting) -> tuple[bool, bool, float]:
    """Any set-up under which it is right will do. Failing that, the most usual one is told."""
    exam, share = sitting.exam, sitting.wrong_share
    return share > 0, not is_usual(exam.game), share - exam.driver.table.first / 4


def _judge(sitting: Sitting, judged: Judged) -> Progress:
    exam, verdict, sittings = sitting.exam, judged.verdict, [sitting]
    if not sitting.confirmed and (other := (yield from sit_other_side(exam))):
        sittings.append(other)
        sitting = other if other.confirmed else sitting
    flaw = yield from flaw_behind(sitting, verdict)
    _say_what_was_tried(sittings, verdict)
    if sitting.confirmed and not (obstacle := _doubt(sitting, flaw)):
        yield from _simplify(sitting)
        _accuse(sitting, sittings, flaw, judged)
        return
    if (
        flaw
        and not (sitting.confirmed or flaw.is_meant)
        and not is_own_game(exam)
        and not named_variant(exam.loaded)
    ):
        verdict.failure, verdict.mistake, verdict.function = (
            flaw.example,
            flaw.mistake,
            flaw.part.place,
        )
        judged.wrong, judged.right, judged.fresh = (
            [*flaw.wrong],
            [*flaw.right[::2]],
            [*flaw.right[1::2]],
        )
        return
    verdict.obstacle = obstacle if sitting.confirmed else _no_pass(sittings)
    if not verdict.obstacle and exam.driver.is_visible and 0 < exam.depth < exam.game.size - 2:
        yield "Trying the sign of its evaluation"
        _judge_evaluation(exam, judged)


def _simplify(sitting: Sitting) -> Progress:
    """If it failed on a crowded board, try the same line on an emptier one."""
    exam, asked = sitting.exam, min(sitting.confirmed, key=plainness)
    game, position = exam.game, asked.position
    if game.size <= SMALL or len(position.moves) < 4 * game.run or not asked.fault:
        return
    moves = game.legal_moves(position)
    sides = zip(position.bits, (position.mover, 1 - position.mover), strict=True)
    lines = [(game.line_made(own, move), side) for own, side in sides for move in moves]
    simpler = [exam.dealer.threat(line, side) for line, side in lines * 2 if line]
    yield from sitting.try_also([each for each in simpler if each], 0.3)


def _doubt(sitting: Sitting, flaw: Flaw | None) -> str:
    """Why answers that look wrong may be the check's own fault, or be meant."""
    exam = sitting.exam
    if word := named_variant(exam.loaded):
        return (
            f'It does not play by the usual rules, and "{word}" in it suggests that this is '
            "meant. So its moves were not judged."
        )
    if sitting.excuses.given[LUCK] > len(sitting.confirmed):
        return _RANDOM
    if doubtful := sitting.doubtful_values():
        return (
            f"It keeps `{path_text(doubtful[0])}` beside its board, and the check "
            "could not work out what that should be for a new position."
        )
    roots = [each.position for each in sitting.confirmed + exam.asked[:30]]
    if follows_one_move(exam, roots[:16]):
        return _UNREAD
    if flaw and flaw.is_meant:
        return "It takes other shapes than lines for wins, so its rules are not known."
    is_whole = exam.dealer.area == (1 << exam.game.size) - 1
    is_far_off = is_own_game(exam) and (sitting.wrong_share > 0.35 or not is_whole)
    if is_far_off or has_other_rules(exam, roots):
        return "Its games do not seem to be won by any number in a row, so its rules are not known."
    return ""


def _no_pass(sittings: list[Sitting]) -> str:
    exam, given = (
        sittings[0].exam,
        sum((each.excuses.given for each in sittings[1:]), sittings[0].excuses.given),
    )
    if given[LUCK]:
        return _RANDOM
    clear = [each for each in exam.asked if each.fault is not UNCLEAR]
    if len(clear) < len(exam.asked) / 2:
        return next((each.answer.obstacle for each in exam.asked if each.answer.obstacle), _UNREAD)
    telling = (each for each in clear if exam.is_telling(each.position))
    if len(list(islice(telling, TELLING))) < TELLING:
        return _TOO_SLOW
    if exam.driver.is_out_of_turn and not exam.driver.is_recursive:
        mover, other = (side_name(exam.driver, side) for side in (0, 1))
        return (
            f"In this call {mover} has more stones, so it is {other}'s turn, but the search begins "
            f"with a move for {mover}. If the board is right, look at how the search is started."
        )
    if exam.depth == 0:
        return "With this call it does not look ahead at all. Give a call with a greater depth."
    return ""


_RANDOM = (
    "It sometimes plays a worse move at random, which may be meant. If it has levels, give a call "
    "at the hardest one."
)
_TOO_SLOW = "It is too slow to be tried on enough positions. Give a call with a smaller depth."
_UNREAD = (
    "No move and no score could be read from what the call does. Give a call of a function that "
    "returns its move, or plays it on the board."
)


def _accuse(sitting: Sitting, every: list[Sitting], flaw: Flaw | None, judged: Judged) -> None:
    verdict, shown = judged.verdict, min(sitting.confirmed, key=plainness)
    verdict.mistake, verdict.failure = tell(shown)
    if shown.fault and shown.fault.kind == "value" and (score := shown.exam.score):
        mover = side_name(shown.exam.driver, shown.position.mover)
        verdict.assumed.append(
            f"A {'higher' if score.sign > 0 else 'lower'} score is better for {mover}."
        )
    wrong = [each for each in sitting.confirmed if each is not shown]
    if not (sitting.excuses.given[BOOK] or sitting.excuses.given[LUCK]):  # or others may be too
        sure = (e for e in sitting.exam.wrong if e.fault and e.fault.plies <= sitting.exam.proven)
        wrong += [e for e in sure if e not in sitting.confirmed and e not in sitting.excused]
    right = [each for one in every for each in one.exam.asked if not each.fault]
    judged.wrong, judged.right = [shown, *wrong[::2]], [*right[::3]]
    judged.fresh = [*wrong[1::2], *right[1::3], *right[2::3]]
    if flaw:
        verdict.function, verdict.alone = flaw.part.place, flaw.example
        verdict.mistake = flaw.mistake or verdict.mistake
        judged.wrong = [*flaw.wrong, *judged.wrong]
        judged.right = [*flaw.right, *judged.right]


def _judge_evaluation(exam: Exam, judged: Judged) -> None:
    questions = sign_questions(exam)
    example = backwards(questions[0]) if len(questions) == 2 else None
    if example and backwards(questions[1]) and not named_variant(exam.loaded):
        judged.verdict.mistake, judged.verdict.failure = "wrong-sign", example
        right = [each for each in exam.asked if not each.fault]
        judged.wrong, judged.right, judged.fresh = (
            [questions[0]],
            [*right[::2]],
            [questions[1], *right[1::2]],
        )


def _say_what_was_tried(sittings: list[Sitting], verdict: Verdict) -> None:
    exam = sittings[0].exam
    game, asked = exam.game, [each for one in sittings for each in one.exam.asked]
    movers = " or ".join(side_name(exam.driver, each.exam.dealer.mover) for each in sittings)
    what = "move" if exam.moves else "score"
    far = (
        "to the end of the game"
        if exam.depth > game.size
        else f"{exam.proven} {'move' if exam.proven == 1 else 'moves'} ahead"
    )
    many = f"{len(asked):,} positions with {movers} to move"
    verdict.tried.insert(0, f"Its {what} on {many}, against a solver that looks {far}.")
    left = verdict.not_tested
    if len(sittings) == 1 and not sittings[0].confirmed:
        left.append(f"Its moves as {side_name(exam.driver, 1)}: the call is for one side.")
    most = max((game.empties(each.position) for each in asked), default=0)
    if game.size <= SMALL and most < game.size - 1:
        left.append(f"Boards with more than {most} empty cells, which take it too long.")
    if exam.depth <= game.size:
        left.append("Whether its evaluation of unfinished games is a good one.")
    if any(each.excuses.given[UNSEEN] for each in sittings):
        left.append("Wins at the very end of its depth: it does not seem to score those as wins.")
    if any(each.excuses.given[BOOK] for each in sittings):
        left.append("The moves that it makes without a search, as from an opening book.")
    if exam.dealer.area != (1 << game.size) - 1:
        left.append("Lines along the edges of the board.")


def _calls(exam: Exam) -> list[str]:
    ended = [each for each in exam.asked if not isinstance(each.answer.error, OutOfFuel)]
    usable = [
        each for each in ended if not each.fault and exam.game.empties(each.position) > exam.depth
    ]
    return [each.text for each in usable[:: 1 + len(usable) // 12]]

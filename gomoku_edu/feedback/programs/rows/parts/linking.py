"""A part is blamed only when the whole search is seen to go wrong on the same boards."""

from collections.abc import Generator
from dataclasses import replace

from gomoku_edu.feedback.programs.questions import Judged
from gomoku_edu.feedback.programs.rows.game import RowPosition
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.judging.sitting import Sitting, plainness
from gomoku_edu.feedback.programs.rows.parts.finding import find_flaws
from gomoku_edu.feedback.programs.rows.parts.part import Flaw
from gomoku_edu.feedback.programs.rows.positions import SMALL


def flaw_behind(sitting: Sitting, judged: Judged) -> Generator[str, None, Flaw | None]:
    exam = sitting.exam
    ahead = _ends_after(exam, [each.position for each in sorted(sitting.confirmed, key=plainness)])
    flaws = yield from find_flaws(exam, ahead, judged)
    for flaw in flaws:
        if flaw.is_meant or any(each.position in ahead for each in flaw.wrong):
            return flaw
        if (yield from sitting.try_also(_leading_to(exam, flaw), 0.6)):
            return flaw
    return next((each for each in flaws if _plays_on(exam, each)), None)


def _plays_on(exam: RowExam, flaw: Flaw) -> bool:
    """Does the search go on from a won game that the part misses? Its move may still be right."""
    won = [each for each in flaw.wrong if exam.game.won_line(each.position)]
    missed = [each.position.stones for each in won]
    driver, before = exam.driver, _leading_to(exam, replace(flaw, wrong=won))[:12]
    nodes = (node for each in before for node in driver.observe(exam.loaded, each, 200).nodes)
    return any(each.children and driver.table.stones(each.board or {}) in missed for each in nodes)


def _ends_after(exam: RowExam, positions: list[RowPosition]) -> list[RowPosition]:
    """Some won games that follow soon after these positions."""
    game, found = exam.game, list[RowPosition]()
    for _ in range(3 if game.size <= SMALL else 2):
        positions = [each.play(move) for each in positions[:30] for move in game.legal_moves(each)]
        found += [each for each in positions if game.won_line(each)]
        positions = [each for each in positions if not game.won_line(each)]
    return found[:20]


def _leading_to(exam: RowExam, flaw: Flaw) -> list[RowPosition]:
    game, dealer, found = exam.game, exam.dealer, list[RowPosition | None]()
    for question in sorted(flaw.wrong, key=lambda each: len(each.position.moves))[:20]:
        moves, mover = question.position
        if (line := game.won_line(question.position)) and game.size > SMALL:
            found += [dealer.threat(line, 1 - mover, crowded) for crowded in (game.gravity, False)]
        earlier = (RowPosition(moves[: len(moves) - n], (mover + n) % 2) for n in range(3))
        found += [each for each in earlier if each.mover == dealer.mover and each.moves]
    return [each for each in dict.fromkeys(found) if each and not game.won_line(each)]

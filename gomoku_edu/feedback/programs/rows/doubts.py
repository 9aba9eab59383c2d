"""What stands between the answers and a verdict, and what the verdict leaves open."""

from collections import Counter
from itertools import islice

from gomoku_edu.feedback.programs.rows.driving.call import ARGUMENT
from gomoku_edu.feedback.programs.rows.driving.values import path_text
from gomoku_edu.feedback.programs.rows.judging.exam import UNCLEAR
from gomoku_edu.feedback.programs.rows.judging.excuses import BOOK, LUCK, UNSEEN
from gomoku_edu.feedback.programs.rows.judging.sitting import Sitting
from gomoku_edu.feedback.programs.rows.judging.variants import (
    follows_one_move,
    has_other_rules,
    is_own_game,
    named_variant,
    tosses_a_coin,
)
from gomoku_edu.feedback.programs.rows.judging.words import side_name
from gomoku_edu.feedback.programs.rows.parts.part import Flaw
from gomoku_edu.feedback.programs.rows.positions import SMALL
from gomoku_edu.feedback.programs.verdict import Verdict

TELLING = 4  # positions with a wrong answer to give, without which a pass would mean nothing
FAR_OFF = 0.35  # with more of its answers wrong than this, we may have guessed its rules wrongly
UNREAD = (
    "No move and no score could be read from what the call does. Give a call of a function that "
    "returns its move, or plays it on the board."
)
_RANDOM = (
    "It sometimes plays a worse move at random, which may be meant. If it has levels, give a call "
    "at the hardest one."
)
_OTHER_RULES = "Its games do not seem to be won by a number in a row, so its moves were not judged."


def why_not_to_accuse(sitting: Sitting, flaw: Flaw | None, is_guess: bool) -> str:
    """Answers that look wrong may be meant, or be the check's own fault."""
    exam = sitting.exam
    if word := named_variant(exam.loaded):
        return (
            f'It does not play by the usual rules, and "{word}" in it suggests that this is '
            "meant. So its moves were not judged."
        )
    if sitting.excuses.given[LUCK] > len(sitting.confirmed) and tosses_a_coin(exam.loaded):
        return _RANDOM
    if doubtful := sitting.doubtful_values():
        name = path_text(doubtful[0]).removeprefix(ARGUMENT)
        return (
            f"It keeps `{name}` beside its board, and the check "
            "could not work out what that should be for a new position."
        )
    roots = [each.position for each in sitting.confirmed + exam.asked[:30]]
    if exam.game.size <= SMALL and follows_one_move(exam, roots[:16]):
        return UNREAD
    is_whole = exam.dealer.area == (1 << exam.game.size) - 1
    is_far_off = sitting.wrong_share > FAR_OFF or not (is_whole and sitting.confirmed)
    if (flaw and flaw.is_meant) or (is_own_game(exam) and is_far_off):
        return _OTHER_RULES
    return _OTHER_RULES * has_other_rules(exam, roots, is_guess)


def why_not_to_pass(sittings: list[Sitting]) -> str:
    exam = sittings[0].exam
    if _excuses(sittings)[LUCK]:
        return _RANDOM
    clear = [each for each in exam.asked if each.fault is not UNCLEAR]
    if len(clear) < len(exam.asked) / 2 or (not exam.is_readable and len(clear) > TELLING):
        return next((each.answer.obstacle for each in exam.asked if each.answer.obstacle), UNREAD)
    telling = (each for each in clear if exam.is_readable and exam.plies_needed(each.position))
    if len(list(islice(telling, TELLING))) < TELLING:
        return "It is too slow to be tried on enough positions. Give a call with a smaller depth."
    if exam.driver.is_out_of_turn and not exam.driver.is_recursive:
        mover, other = (side_name(exam.driver, side) for side in (0, 1))
        return (
            f"In this call it seems to be {other}'s turn, but the search begins with a move for "
            f"{mover}. If the board is right, look at how the search is started."
        )
    if exam.depth == 0:
        return "With this call it does not look ahead at all. Give a call with a greater depth."
    return ""


def _excuses(sittings: list[Sitting]) -> Counter[str]:
    return sum((each.excuses.given for each in sittings), Counter[str]())


def note_what_was_tried(sittings: list[Sitting], verdict: Verdict) -> None:
    exam, excuses = sittings[0].exam, _excuses(sittings)
    game, asked = exam.game, [each for one in sittings for each in one.exam.asked]
    movers = " or ".join(side_name(exam.driver, each.exam.dealer.mover) for each in sittings)
    far = f"{exam.proven} {'move' if exam.proven == 1 else 'moves'} ahead"
    far = "to the end of the game" if exam.depth > game.size else far
    many = f"{'move' if exam.moves else 'score'} on {len(asked):,} positions with {movers} to move"
    verdict.tried.insert(0, f"Its {many}, against a solver that looks {far}.")
    most = max((game.empties(each.position) for each in asked), default=0)
    is_done = not any(each.confirmed for each in sittings)  # or else it stopped at the failure
    left = {
        f"Its moves as {side_name(exam.driver, 1)}.": len(sittings) == 1,
        f"Boards with more than {most} empty cells, as they take long.": (
            game.size <= SMALL and most < game.size - 1
        ),
        "Whether its evaluation of unfinished games is a good one.": exam.depth < game.size - 2,
        "Wins at the very end of its depth: it does not seem to score them as wins.": (
            excuses[UNSEEN]
        ),
        "The moves that it makes without a search, as from an opening book.": excuses[BOOK],
        "Lines along the edges of the board.": exam.dealer.area != (1 << game.size) - 1,
    }
    verdict.not_tested += [text for text, applies in left.items() if applies and is_done]

"""Which of a search's helpers is wrong alone?"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from types import CodeType

from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.questions import Judged
from gomoku_edu.feedback.programs.rows.driving.observing import Seen
from gomoku_edu.feedback.programs.rows.game import RowPosition
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.parts.moves import listing_flaw, move_of, playing_flaw
from gomoku_edu.feedback.programs.rows.parts.part import Flaw, Move, SearchPart, parts_from
from gomoku_edu.feedback.programs.rows.parts.winner import boards, winner_flaw
from gomoku_edu.feedback.programs.rows.positions import Dealer


def find_flaws(
    exam: RowExam, won: list[RowPosition], judged: Judged
) -> Generator[str, None, list[Flaw]]:
    """The `won` games are tried too. What is tried, and what is right, is noted in `judged`."""
    loaded, game, dealer = exam.loaded, exam.game, exam.dealer
    if len(exam.driver.table.layout.bases) > 1:
        return []
    dealers = [Dealer(game, dealer.first, side, dealer.area, dealer.random) for side in (0, 1)]
    counts = [2, 3, 4, 5, min(game.size, 44) // 2 + 2, min(game.size, 44) - 3] * 4
    positions = [each for count in counts if (each := dealer.played(count))]
    every, winners, others, tried = None, list[Flaw](), list[Flaw](), list[str]()
    effort = exam.effort(0.5)
    for part, makes in _parts(exam):
        if effort.spent >= 1:
            break
        yield f"Trying {part.code.co_name} alone"
        if makes is not None:
            flaw = playing_flaw(loaded, part, game, positions, makes)
            tried.append(part.code.co_name)
        elif not (flaw := listing_flaw(loaded, part, game, positions)):
            every = every or boards(dealers, won)
            if found := winner_flaw(loaded, part, game, every):
                winners.append(found)
                tried.append(part.code.co_name)
        others += [flaw] if flaw else []
    flaws = [each for each in winners if each.wrong and not _does_a_share(exam, each, winners)]
    flaws += others
    if names := ", ".join(f"`{name}`" for name in dict.fromkeys(tried)):
        judged.verdict.tried.append(f"Called alone: {names}.")
    for sound in (each for each in winners if each.is_plain and not each.wrong):
        judged.right += sound.right[:8]  # an edit there would only make up for another slip
    return [one for one in flaws if not any(_calls(exam, one, other) for other in flaws)]


def _parts(exam: RowExam) -> Iterator[tuple[SearchPart, bool | None]]:
    """Each with whether it makes a move (True), takes one back (False), or does neither."""
    driver, calls = exam.driver, defaultdict[CodeType, list[Seen]](list)
    for stones in (3, min(exam.game.size - 4, 9)):
        if position := exam.dealer.quiet(stones):
            for helper in driver.observe(exam.loaded, position, 40).helpers:
                calls[helper.code].append(helper)
    functions = functions_of(exam.loaded.program)
    for code, seen in calls.items():
        function = functions.of(code)
        reached = functions.reached_from(function) if function else []
        if code.co_name.startswith("__") or any(each.is_search for each in reached):
            continue
        changes = [(each, found) for each in seen if (found := move_of(driver, each))]
        makes = changes[0][1][1] if len(changes) >= len(seen) / 3 else None
        moves: list[tuple[Seen, Move | None]]
        moves = [(each, move) for each, (move, put) in changes if put == makes]
        columns = {move[0] % exam.game.cols for _, move in moves if move}
        if moves and len(columns) < 3:
            continue  # too few to show which argument names the cell
        for part in parts_from(exam.loaded, driver, moves or [(s, _last(exam, s)) for s in seen]):
            yield part, makes


def _last(exam: RowExam, seen: Seen) -> Move | None:
    """The move that led to the board of a call."""
    table, above = exam.driver.table, seen.parent
    while above and above.board == seen.board:
        above = above.parent
    new = (
        table.stones(seen.board or {}).items() - table.stones(above.board or {}).items()
        if above
        else set()
    )
    return new.pop() if len(new) == 1 else None


def _calls(exam: RowExam, one: Flaw, other: Flaw) -> bool:
    functions = functions_of(exam.loaded.program)
    caller, callee = functions.of(one.part.code), functions.of(other.part.code)
    return caller is not callee and caller is not None and callee in functions.reached_from(caller)


def _does_a_share(exam: RowExam, flaw: Flaw, winners: list[Flaw]) -> bool:
    """`check_rows` is meant to miss the columns."""
    missed = {each.position for each in flaw.wrong}
    return any(
        (other.wrong or _calls(exam, other, flaw)) and missed & {q.position for q in other.right}
        for other in winners
        if other.part.code is not flaw.part.code
    )

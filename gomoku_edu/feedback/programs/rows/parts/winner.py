"""A part whose answer depends on who has won must know every line, and no other."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.rows.driving.values import Held, everything_in, hold, spell
from gomoku_edu.feedback.programs.rows.game import DIRECTIONS, RowGame, RowPosition, cells_of
from gomoku_edu.feedback.programs.rows.judging.words import diagram, own_position, side_name
from gomoku_edu.feedback.programs.rows.parts.part import FUEL, Flaw, PartQuestion, SearchPart
from gomoku_edu.feedback.programs.rows.positions import LARGE, SMALL, Dealer
from gomoku_edu.feedback.programs.verdict import Example

OPEN = -1  # in place of the side that has won
MOST_LINES = 90
FIRST = 30  # boards, which tell whether it is such a part at all
Summary = Callable[[Any], Any]


class KnownBoard(NamedTuple):
    position: RowPosition
    winner: int
    line: int = 0


def boards(dealers: list[Dealer], won: list[RowPosition]) -> list[KnownBoard]:
    """Each line won by each side, the same with the last stone elsewhere, and some random ones."""
    game, random = dealers[0].game, dealers[0].random
    lines = sorted(
        dealers[0].lines, key=lambda line: _edges_touched(game, line) + 2 * random.random()
    )
    lines = lines[-MOST_LINES:]  # a loop that stops short misses the lines at the edges
    found = []
    for line in random.sample(lines, len(lines)) * (10 if game.size <= SMALL else 1):
        for dealer in dealers:
            if position := dealer.threat(line, dealer.mover, alone=game.size > SMALL):
                found.append(position.play(next(cells_of(line & ~position.bits[0]))))
                if len(found) < 2 * FIRST:
                    found.append(position.play(random.choice(game.legal_moves(position))))
    for stones in [game.size - 2, 2, game.size // 2, game.size * 2 // 3] * (
        9 if game.size <= LARGE else 0
    ):
        for position in filter(None, (dealer.played(stones) for dealer in dealers)):
            found.append(position.play(random.choice(game.legal_moves(position))))
    lined = [(each, game.won_line(each)) for each in dict.fromkeys(found + won)]
    kept = [(each, line) for each, line in lined if line or game.empties(each)]
    return [KnownBoard(each, 1 - each.mover if line else OPEN, line) for each, line in kept]


def _edges_touched(game: RowGame, line: int) -> int:
    rows, cols = zip(*(divmod(cell, game.cols) for cell in cells_of(line)), strict=True)
    return (0 in rows) + (0 in cols) + (game.rows - 1 in rows) + (game.cols - 1 in cols)


def _exactly(value: Any) -> Any:
    """Without what it says of where the line is."""
    parts = everything_in(hold(value, 2))
    return tuple(part for path, part in parts if len(path) < 2 and type(part) is not Held)[:2]


def _sign(value: Any) -> Any:
    first: Any = (*_exactly(value), None)[0]
    return (first > 0) - (first < 0) if type(first) in (int, float) else bool(first)


def winner_flaw(
    loaded: Loaded, part: SearchPart, game: RowGame, every: list[KnownBoard]
) -> Flaw | None:
    """A Flaw with nothing `wrong`, if it is such a part and is right."""
    results = _answers(loaded, part, every)
    first = list(islice(results, FIRST))
    summary = next((each for each in (_exactly, _sign) if _meanings(first, each)), None)
    if not summary:
        return None
    answers = first + list(results)
    meanings = _meanings([each for each in answers if game.empties(each[0].position)], summary)
    if not meanings:
        return None
    flaw = Flaw(part, Example(""), [])
    marks = part.driver.table.marks
    flaw.is_plain = all(meanings[n] in ((marks[n],), (True,), meanings[OPEN]) for n in (0, 1))
    shown = list[tuple[int, KnownBoard, str, Any]]()
    for board, text, returned in answers:
        expected = meanings[board.winner]
        if board.winner != OPEN and expected == meanings[OPEN]:
            continue  # it was asked about the other player
        is_right = partial(_gives, summary, expected)
        question = PartQuestion(text, is_right, board.position)
        (flaw.right if summary(returned) == expected else flaw.wrong).append(question)
        if summary(returned) != expected:
            shown.append((len(board.position.moves), board, text, returned))
    if shown:
        _, board, text, returned = min(shown, key=lambda each: each[0])
        usual = next(
            r
            for b, _, r in answers
            if b.winner == board.winner and summary(r) == meanings[b.winner]
        )
        _describe(flaw, game, board, text, returned, usual)
        flaw.is_meant = _is_a_pattern(loaded, part, game, [each[1] for each in shown], summary)
        directions = {game.lines.get(each[1].line) for each in shown}
        is_missed = all(summary(each[3]) == meanings[OPEN] for each in shown)
        is_diagonal = all(DIRECTIONS.get(each or (0, 0)) == "diagonal" for each in directions)
        flaw.mistake = "missed-diagonal" if is_missed and is_diagonal else None
    return flaw


def _is_a_pattern(
    loaded: Loaded, part: SearchPart, game: RowGame, wrong: list[KnownBoard], summary: Summary
) -> bool:
    """Wins that are no line, but hold when the board is turned, are a rule and not a slip."""
    side = game.cols
    if game.gravity or game.rows != side or any(each.winner != OPEN for each in wrong):
        return False
    for board in wrong[:8]:
        moves, mover = board.position
        turned = RowPosition(tuple(n % side * side + side - 1 - n // side for n in moves), mover)
        answers = _answers(loaded, part, [board, KnownBoard(turned, OPEN)])
        if len(moves) < 2 * game.run - 1 or len({summary(each[2]) for each in answers}) > 1:
            return False
    return True


def _gives(summary: Summary, expected: Any, _: Loaded, answer: Answer) -> bool:
    return bool(summary(answer.returned) == expected)


def _answers(
    loaded: Loaded, part: SearchPart, every: list[KnownBoard]
) -> Iterator[tuple[KnownBoard, str, Any]]:
    for board in every:
        position = board.position
        text = part.text(position, (position.moves[-1], 1 - position.mover))
        answer = loaded.run(text, FUEL)
        if not (answer.error or answer.obstacle):
            yield board, text, hold(answer.returned, 3)


def _meanings(
    answers: list[tuple[KnownBoard, str, Any]], summary: Summary
) -> dict[int, Any] | None:
    """Its usual answer for each winner. None unless those are steady, and tell a win."""
    counts = {winner: Counter[Any]() for winner in (OPEN, 0, 1)}
    for board, _, returned in answers:
        counts[board.winner][summary(returned)] += 1
    if not all(counts.values()):
        return None
    quiet, times = counts[OPEN].most_common(1)[0]
    meanings = {OPEN: quiet}
    for side in (0, 1):
        others = [each for each in counts[side].most_common() if each[0] != quiet]
        is_told = others and others[0][1] >= counts[side].total() / 4
        alike = [r for b, _, r in answers if b.winner == OPEN and b.position.mover != side]
        anyway = sum(summary(each) == others[0][0] for each in alike if is_told) / (len(alike) or 1)
        if is_told and anyway > 0.45 * others[0][1] / counts[side].total():
            return None  # it tells whose turn it is, say
        is_steady = is_told and others[0][1] >= 0.7 * sum(count for _, count in others)
        if is_told and not is_steady:
            return None
        meanings[side] = others[0][0] if is_told else quiet
    is_one = times >= 0.45 * counts[OPEN].total() and len(counts[OPEN]) <= 3
    return meanings if is_one and len({*meanings.values()}) > 1 else None


def _describe(
    flaw: Flaw, game: RowGame, board: KnownBoard, text: str, got: Any, usual: Any
) -> None:
    part, position = flaw.part, board.position
    call = part.call((position.moves[-1], 1 - position.mover))
    if board.winner == OPEN:
        truth = "Nobody has won here"
        others = "other unfinished boards"
    else:
        winner = side_name(part.driver, board.winner)
        truth = f"Here {winner} has won on the marked {DIRECTIONS[game.lines[board.line]]}"
        others = f"other boards that {winner} has won"
    sentence = f"{truth}, but `{call}` gives {spell(got)[:60]}. "
    sentence += f"For {others}, it gives {spell(usual)[:60]}."
    picture = diagram(part.driver, position.stones, cells_of(board.line))
    flaw.example = Example(sentence, text, (picture,), own_position(part.driver, position))

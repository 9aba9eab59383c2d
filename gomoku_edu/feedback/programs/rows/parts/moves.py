"""The parts that list the moves, make one, and take one back."""

from collections import Counter
from functools import partial
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.rows.driving.layouts import Marks
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.observing import Seen
from gomoku_edu.feedback.programs.rows.driving.table import Naming
from gomoku_edu.feedback.programs.rows.driving.values import Held, at, hold, plain
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition
from gomoku_edu.feedback.programs.rows.judging.words import diagram, own_position
from gomoku_edu.feedback.programs.rows.parts.part import FUEL, Flaw, Move, PartQuestion, SearchPart
from gomoku_edu.feedback.programs.rows.positions import LARGE
from gomoku_edu.feedback.programs.verdict import Example

_SHARES = "returns a new board, but changes the one that it was given too"


def _listed(returned: Any) -> set[Any] | None:
    held = hold(returned, 3)
    if type(held) is not Held or held.is_object or held.is_a(dict):
        return None
    moves = [plain(each) for each in held.parts.values()]
    names = [tuple(each) if isinstance(each, list | tuple) else (each,) for each in moves]
    return {*names} if all(type(part) in (int, str) for name in names for part in name) else None


def listing_flaw(
    loaded: Loaded, part: SearchPart, game: RowGame, positions: list[RowPosition]
) -> Flaw | None:
    """A search may leave out poor moves on purpose, but not one cell wherever it is open."""
    answers = []
    for position in positions:
        text = part.text(position, (position.moves[-1], 1 - position.mover))
        if (listed := _listed(loaded.run(text, FUEL).returned)) is None:
            return None
        answers.append((position, text, listed))

    def legal(naming: Naming, position: RowPosition) -> set[Any]:
        return {naming[cell] for cell in game.legal_moves(position)}

    def likeness(naming: Naming) -> float:
        pairs = ((legal(naming, position), listed) for position, _, listed in answers)
        return sum(len(a & b) / len(a | b) for a, b in pairs) / len(answers)

    naming = max(part.driver.table.namings, key=likeness)
    if likeness(naming) < 0.6 or game.size > LARGE:
        return None
    open_for = Counter(name for position, _, _ in answers for name in legal(naming, position))
    never = {name for name in open_for if open_for[name] > 2} - {
        n for *_, each in answers for n in each
    }
    flaw = Flaw(part, Example(""), [])
    for position, text, listed in sorted(answers, key=lambda each: len(each[0].moves)):
        right = legal(naming, position)
        question = PartQuestion(text, partial(_lists, right), position)
        names = sorted(listed - right or right & never, key=repr)
        if names and not flaw.wrong:
            name = names[0][0] if len(names[0]) == 1 else names[0]
            did = (
                "lists {}, which cannot be played"
                if listed - right
                else "leaves out {}, which is open"
            )
            cells = [cell for cell in range(game.size) if naming[cell] == names[0]]
            sentence = f"Here `{part.call((0, 0))}` {did.format(repr(name))}."
            flaw.example = _example(part.driver, sentence, text, position, cells)
        if names or listed == right:
            (flaw.wrong if names else flaw.right).append(question)
    return flaw if flaw.wrong and flaw.right else None


def _lists(right: set[Any], _: Loaded, answer: Answer) -> bool:
    return _listed(answer.returned) == right


def _board_in(driver: Driver, value: Any) -> Marks | None:
    layout = driver.table.layout
    found = [layout.read(at(value, path)) for path in layout.places(value)]
    return found[0] if len(found) == 1 else None


def move_of(driver: Driver, seen: Seen) -> tuple[Move, bool] | None:
    """If a call put one stone on or took one off: that move, and whether it was put on."""
    before = driver.table.stones(seen.board or {})
    after = driver.table.stones(_board_in(driver, seen.returned) or seen.after or {})
    differing = before.items() ^ after.items()
    return (differing.pop(), len(after) > len(before)) if len(differing) == 1 else None


def playing_flaw(
    loaded: Loaded, part: SearchPart, game: RowGame, positions: list[RowPosition], makes: bool
) -> Flaw | None:
    """It must change just the one cell, and a new board must leave the old one as it was."""
    flaw = Flaw(part, Example(""), [])
    for position in sorted(positions, key=lambda each: len(each.moves)):
        cell = game.legal_moves(position)[-1] if makes else position.moves[-1]
        move = cell, position.mover if makes else 1 - position.mover
        wanted = position.play(cell) if makes else RowPosition(position.moves[:-1], move[1])
        text, slip = part.text(position, move), partial(_slip, part.driver, position, wanted, cell)
        answer = loaded.run(text, FUEL)
        if answer.error or answer.obstacle:
            return None
        if (did := slip(loaded, answer)) and not flaw.wrong:
            sentence = f"Here `{part.call(move)}` {did}."
            flaw.example = _example(part.driver, sentence, text, position, [cell])
        question = PartQuestion(text, lambda *given, slip=slip: not slip(*given), position)
        (flaw.wrong if did else flaw.right).append(question)
    # If it never does what was expected of it, we have probably not called it as it is meant.
    is_understood = flaw.right or flaw.example.sentence.endswith(f"{_SHARES}.") or not makes
    return flaw if flaw.wrong and is_understood else None


def _slip(
    driver: Driver,
    position: RowPosition,
    wanted: RowPosition,
    cell: int,
    loaded: Loaded,
    answer: Answer,
) -> str:
    table, (base,) = driver.table, driver.table.layout.bases
    given = at(driver.call.live(loaded, base[0]), base[1:])
    places = list(table.layout.places(answer.returned))
    result = at(answer.returned, places[0]) if len(places) == 1 else given
    board, right = table.layout.read(result) or {}, table.marked(wanted)
    if result is not given and table.layout.read(given) != table.marked(position):
        return _SHARES
    others = [
        spot
        for spot in {*board, *right} - {table.spots[cell]}
        if board.get(spot) != right.get(spot)
    ]
    if others:
        return "changes a cell other than the marked one"
    spot, makes = table.spots[cell], len(wanted.moves) > len(position.moves)
    if makes:
        return "" if board.get(spot) in table.marks else "puts no stone on the marked cell"
    if board.get(spot) != right.get(spot):
        return f"leaves {board.get(spot)!r} in the marked cell, not {right.get(spot)!r}"
    return ""


def _example(
    driver: Driver, sentence: str, text: str, position: RowPosition, cells: Any
) -> Example:
    pictures = (diagram(driver, position.stones, cells),)
    return Example(sentence, text, pictures, own_position(driver, position))

"""A wrong answer in the student's own marks and moves."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gomoku_edu.feedback.checks.calling import explain_error
from gomoku_edu.feedback.programs.rows.driving.layouts import TwoSets
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.values import (
    Held,
    at,
    changed,
    hold,
    path_text,
    plain,
    spell,
)
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition
from gomoku_edu.feedback.programs.rows.judging.exam import Asked, Fault, RowExam, frames_of
from gomoku_edu.feedback.programs.rows.judging.readings import RETURNED
from gomoku_edu.feedback.programs.verdict import Diagram, Example

_NUMBERS = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven"], 1))


def mark_name(driver: Driver, side: int) -> str:
    mark = driver.table.marks[side]
    name = getattr(mark, "name", int(mark) if type(mark) is float and mark % 1 == 0 else mark)
    return str(name).strip()


def side_name(driver: Driver, side: int) -> str:
    name = mark_name(driver, side)
    return f"player {name}" if name.lstrip("-").isdigit() else name


def rules_assumed(driver: Driver, game: RowGame) -> list[str]:
    falls = ", and a stone falls to the bottom of its column" * game.gravity
    said = [f"{_NUMBERS[game.run].capitalize()} in a row wins: across, down or diagonally{falls}."]
    said.append("Your program is meant to play as well as it can.")
    if isinstance(layout := driver.table.layout, TwoSets):
        first, second = map(path_text, layout.bases)
        said.append(f"X stands for the stones in `{first}`, and O for those in `{second}`.")
    return said


def diagram(driver: Driver, stones: dict[int, int], marked: Iterable[int] = ()) -> Diagram:
    table = driver.table
    rows, cols = table.size
    names = [mark_name(driver, side) for side in (0, 1)]
    names = [name[:1] for name in names] if len({name[:1] for name in names}) == 2 else names
    names = ["-1" if name == "-" else name for name in names]
    marks = [names[stones[cell]] if cell in stones else "." for cell in range(rows * cols)]
    grid = tuple(tuple(marks[row * cols : (row + 1) * cols]) for row in range(rows))
    return Diagram(grid, marked=tuple(divmod(cell, cols) for cell in marked))


def own_position(driver: Driver, position: RowPosition) -> Any:
    start: Held = driver.call.start
    for path, new in driver.table.layout.write(driver.table.marked(position)).items():
        start = changed(start, path, new)
    boards = tuple(plain(at(start, base)) for base in driver.table.layout.bases)
    return boards[0] if len(boards) == 1 else boards


def tell(asked: Asked) -> tuple[str | None, Example]:
    """The mistake's id, and the example."""
    exam, position, fault = asked.exam, asked.position, asked.fault
    assert fault
    driver, cols = exam.driver, exam.game.cols
    picture = replace(diagram(driver, position.stones), **_labels(exam))
    picture.caption = f"{side_name(driver, position.mover).capitalize()} to move"
    if driver.table.marks[position.mover] == "x" or driver.table.marks[position.mover] == "o":
        picture.caption = picture.caption.lower()
    example = Example("", asked.text, (picture,), own_position(driver, position))
    example.printed = asked.answer.printed
    if fault.kind == "crash":
        assert asked.answer.error
        mistake, example.sentence = explain_error(asked.answer.error)
        example.frames = frames_of(exam.loaded, asked.answer)
        return mistake, example
    if fault.played and fault.played.cell is not None and fault.kind == "blunder":
        picture.played = divmod(fault.played.cell, cols)
    if fault.blunder:
        picture.better = divmod(fault.blunder.better, cols)
    named, sentence = _SENTENCES[fault.kind]
    example.sentence = sentence(asked, fault)
    return named, example


def _labels(exam: RowExam) -> dict[str, Any]:
    """What its moves call each row and column, where they name them."""
    naming = (exam.moves and exam.moves[0].naming) or exam.driver.table.namings[0]
    cols, found = exam.game.cols, {}
    for part in range(len(naming[0])):
        rows = [
            [str(name[part]) for name in naming[n : n + cols]] for n in range(0, len(naming), cols)
        ]
        if all(row == rows[0] for row in rows):
            found["cols"] = tuple(rows[0])
        elif all(len({*row}) == 1 for row in rows):
            found["rows"] = tuple(row[0] for row in rows)
    return found


def move_name(exam: RowExam, cell: int) -> str:
    naming = (exam.moves and exam.moves[0].naming) or exam.driver.table.namings[0]
    name = naming[cell]
    if len(name) > 1:
        return repr(name)
    return f"{'column' if exam.game.gravity else 'cell'} {name[0]!r}"


def _starting(text: str) -> str:
    return text[0].upper() + text[1:] if text.startswith(("column", "cell", "player")) else text


def _how_it_wins(exam: RowExam, position: RowPosition, most: int) -> str:
    """For the mover, who can force a win."""
    game = exam.game
    plies = next(n for n in range(1, most + 1) if game.outcome(position, n) > 0)
    move = next(m for m in game.legal_moves(position) if game.worth(position, m, plies) > 0)
    if plies == 1:
        return f"wins with {move_name(exam, move)}"
    return f"forces a win, starting with {move_name(exam, move)}"


def _blunder(asked: Asked, fault: Fault) -> str:
    exam, position, game = asked.exam, asked.position, asked.exam.game
    assert fault.played and fault.played.cell is not None and fault.blunder
    most, after = exam.most(position), position.play(fault.played.cell)
    is_solved = most >= game.empties(position)
    other, better = side_name(exam.driver, after.mover), fault.blunder.better
    played = move_name(exam, fault.played.cell)
    if re.search("[a-zA-Z]", fault.played.shown):
        played = fault.played.shown
    if game.outcome(after, most - 1) > 0:
        how = _how_it_wins(exam, after, most - 1)
        is_there = how == f"wins with {move_name(exam, better)}"
        then = f", and {other} then {'wins' if is_there else how}"
    else:
        then = ", which only draws" if is_solved else ""
    if game.won_line(position.play(better)):
        instead = "wins at once"
    elif game.worth(position, better, most) > 0:
        instead = "wins, whatever " + other + " does"
    else:
        instead = "draws" if is_solved else "stops that"
    return (
        f"Here your program plays {played}{then}. {_starting(move_name(exam, better))} {instead}."
    )


def _illegal(asked: Asked, fault: Fault) -> str:
    assert fault.played
    exam, returned = asked.exam, returned_text(asked)
    if fault.played.cell is not None:
        where = "is full" if exam.game.gravity else "is taken"
        is_floating = fault.played.cell not in asked.position.moves
        where = "has no stone under it" if is_floating else where
        return f"Here your program plays {move_name(exam, fault.played.cell)}, which {where}."
    if not exam.moves[0].naming:
        return "Here your program's move should add one stone to the board, and it does not."
    path = exam.moves[0].paths[0]
    did = (
        f"returns {returned}"
        if path[0] == RETURNED
        else f"leaves `{path_text(path)}` at {fault.played.shown}"
    )
    return f"Here your program {did}, which is no move, although the game is not over."


def _value(asked: Asked, fault: Fault) -> str:
    exam, position = asked.exam, asked.position
    assert exam.score
    mover, other = (side_name(exam.driver, side) for side in (position.mover, 1 - position.mover))
    outcome = exam.outcome(position)
    if outcome == 1:
        truth = f"{mover} {_how_it_wins(exam, position, fault.plies)}"
    else:
        truth = f"{other} wins, whatever {mover} plays" if outcome else "best play gives a draw"
    if fault.value is None:
        return f"Here your program returns {returned_text(asked)}, which is not a score."
    right = [each for each in exam.asked[:200] if not each.fault and each.score is not None]
    usual = Counter(each.score for each in right if exam.outcome(each.position) == outcome)
    elsewhere = "".join(f" Elsewhere it scores that as {n}." for n, _ in usual.most_common(1))
    return f"Here your program's score is {fault.value}, but {truth}.{elsewhere}"


def returned_text(asked: Asked) -> str:
    return spell(hold(asked.answer.returned, 3))[:80]


def _nothing(asked: Asked, _: Fault) -> str:
    return f"Here your program returns {returned_text(asked)}, as on every board that was tried."


_SENTENCES = {
    "nothing": ("illegal-move", _nothing),
    "blunder": ("wrong-move", _blunder),
    "illegal": ("illegal-move", _illegal),
    "value": (None, _value),
}

"""A line of play, told in one sentence."""

import re
from itertools import accumulate
from typing import Any

from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import Ending, plies_text, value_text
from gomoku_edu.widgets.board.cells import cell_of
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play.moves import called, is_chance, result_of, winner_of
from gomoku_edu.widgets.play.why.reasons import Outlook
from gomoku_edu.widgets.play.why.threats import lines_win, threat


def positions_along(position: Any, line: tuple[Any, ...]) -> list[Any]:
    """The position, and then the one after each move."""
    return list(accumulate(line, lambda now, move: now.play(move), initial=position))


def cells_along(steps: list[Any], line: tuple[Any, ...]) -> list[Location | None]:
    return [cell_of(before, move) for before, move in zip(steps, line, strict=False)]


def sentence_case(name: str) -> str:
    """A move's name at the start of a sentence. Only the word that we gave it gets a capital."""
    return name.capitalize() if re.fullmatch(r"(column|move) \d+", name) else name


def not_considered(name: str, ai: str) -> str:
    return f"{sentence_case(name)} was not considered: it is not among the moves that {ai} lists."


def sentence(position: Any, outlook: Outlook, rules: GridRules) -> str:
    """
    >>> from gomoku_edu import Board
    >>> board = Board.from_moves("g3 a1 g4 a2 g5")
    >>> line = board.locate("e4"), board.locate("g6")
    >>> sentence(board, Outlook(-2000, line), GridRules(board))
    'After e4, X plays g6 and has an open four.'
    """
    line, me = outlook.line, position.to_move
    steps = positions_along(position, line)
    names = [called(before, move, rules) for before, move in zip(steps, line, strict=False)]
    cells = cells_along(steps, line)
    made = [threat(after, cell) for after, cell in zip(steps[1:], cells, strict=True)]
    if is_chance(steps[1]):
        return f"After {names[0]}, chance decides what happens."
    if len(line) == 1:
        return _alone(names[0], steps[1], made[0], me)
    replier, ending = steps[1].to_move, _ending(steps[-1], outlook, me)
    if steps[2].is_over and winner_of(steps[2]) is replier:
        return f"After {names[0]}, {replier} plays {names[1]} and wins."
    text = f"After {names[0]}, {replier} plays {names[1]}"
    if made[0]:
        answer = "plays" if threat(steps[2], cells[0]) == made[0] else "blocks at"
        text = f"After {names[0]}, {me} has {made[0]}, and {replier} {answer} {names[1]}"
    if made[1]:
        text += f" and has {made[1]}"
    if ending:
        return f"{text}; {ending}."
    later = [n for n in range(2, len(line)) if made[n]]
    if later and not made[1]:
        text += f"; then {names[later[-1]]} gives {steps[later[-1]].to_move} {made[later[-1]]}"
    elif lines_win(position) and not any(made):
        text += ", and nobody makes a new threat"
    return f"{text}."


def _alone(name: str, after: Any, made: str, me: Player) -> str:
    if after.is_over:
        return f"With {name}, {result_of(after)} at once."
    return f"After {name}, {f'{me} has {made}, and ' * bool(made)}the search looks no further."


def _ending(last: Any, outlook: Outlook, me: Player) -> str:
    if isinstance(outlook.value, Ending):
        winner = me if outlook.value > 0 else me.opponent
        return f"{winner} wins in {plies_text(outlook.value.plies)}"
    if not last.is_over:
        return ""
    return f"{result_of(last)} in {plies_text(len(outlook.line))}"


def worth(value: float, me: Player) -> str:
    """A value in a few words."""
    if isinstance(value, Ending):
        return f"{'wins' if value > 0 else 'loses'} in {plies_text(value.plies)}"
    return f"{value_text(value)} for {me}"

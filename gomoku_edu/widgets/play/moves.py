"""What `play` needs to know about the moves of any game."""

from typing import Any

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.chance import outcomes_of
from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import legal_move, move_name
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import value_text
from gomoku_edu.widgets.board.cells import cell_of
from gomoku_edu.widgets.board.grid_rules import GridRules


def read_move(position: Any, move: Any) -> Any:
    """The legal move that this is, or that it names. Anything else is refused."""
    if not isinstance(position, Board):
        if position.is_over:
            raise IllegalMoveError("The game is over. Undo, or start a new game.")
        legal = list(position.legal_moves())
        if move not in legal:
            move = next((each for each in legal if move_name(position, each) == move), move)
    return legal_move(position, move)


def called(position: Any, move: Any, rules: GridRules) -> str:
    """A move's name. A bare number could be taken for a value or a turn, so it gets a word."""
    name = move_name(position, move)
    if not name.isdigit():
        return name
    return f"column {name}" if rules.by_column and cell_of(position, move) else f"move {name}"


def is_chance(position: Any) -> bool:
    return not position.is_over and bool(outcomes_of(position))


def result_of(position: Any) -> str:
    """How a finished game ended, as part of a sentence."""
    if isinstance(position, Tree):
        return f"X gets {value_text(position.utility(Player.X))}"
    winner = winner_of(position)
    return f"{winner} wins" if winner else "it is a draw"


def winner_of(position: Any) -> Player | None:
    """The player to whom the finished game is worth more, if there is one."""
    if isinstance(position, Tree):  # its leaves are scores, and say nothing of winning
        return None
    x, o = (position.utility(player) for player in Player)
    return None if x == o else Player.X if x > o else Player.O

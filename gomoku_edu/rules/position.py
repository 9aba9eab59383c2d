"""All that a search, or a Game, needs to know about a game."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from gomoku_edu.rules.player import Player

PARTS = ("to_move", "is_over", "legal_moves", "play", "utility")


@runtime_checkable
class Position(Protocol):
    """One moment of a two-player game. It never changes, and it is hashable.

    Any class with these five parts is a Position; it need not inherit from this one.
    It may also have `move_name(move)`, for the labels in pictures.
    """

    @property
    def to_move(self) -> Player:
        """Whose turn it is."""

    @property
    def is_over(self) -> bool:
        """Has the game ended?"""

    def legal_moves(self) -> Sequence[Any]:
        """Every move that the rules allow."""

    def play(self, move: Any) -> "Position":
        """The position after this move."""

    def utility(self, player: Player) -> float:
        """What the finished game is worth to this player."""


def check_position(position: Any) -> None:
    """Refuse what is not a Position, and say which part is wrong."""
    if isinstance(position, type):
        raise TypeError(
            f"{position.__name__} is a class. Make one first: {position.__name__}(...)."
        )
    if missing := [part for part in PARTS if not hasattr(position, part)]:
        hint = "Pass a Board, a Tree([...]), or your own class with all five parts."
        if hasattr(position, "board"):
            hint = "Pass its .board instead."
        raise TypeError(
            f"This {type(position).__name__} is not a position: it has no {', '.join(missing)}. "
            + hint
        )
    for part in ("to_move", "is_over"):
        if callable(getattr(position, part)):
            raise TypeError(f"{part} must be a value, not a method. Put @property above its def.")
    if not isinstance(position.to_move, Player):
        raise TypeError(f"to_move must be Player.X or Player.O, not {position.to_move!r}.")


def move_name(position: object, move: object) -> str:
    """What to call a move in a picture or a sentence."""
    namer = getattr(position, "move_name", None)
    return str(namer(move) if namer else move)

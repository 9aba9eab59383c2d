"""A game as a file states it, before the rules have checked it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.grid import MAX_SIZE
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player

USUAL_SIZE = 15  # of a file that gives none
CUT_OFF = "The file seems to be cut off: copy or download it again."


class FileFault(ValueError):
    """Something wrong on one line of a game file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class Stone(NamedTuple):
    """A cell, as we understand it and as the file wrote it."""

    location: Location
    text: str
    line: int


@dataclass
class WrittenGame:
    """What every reader makes. `size` is None when the file gives none."""

    line: int
    size: tuple[int, int] | None = None
    win_length: int = 5
    set_up: dict[Stone, Player] = field(default_factory=dict)
    first_player: Player | None = None
    moves: list[Stone] = field(default_factory=list)
    names: tuple[str, str] = ("", "")
    settings: str = ""  # of the players, in a file that `play` saved
    doubts: list[str] = field(default_factory=list)  # these become warnings

    def add(self, move: Stone) -> None:
        # One more than the cells, as a forfeited game may end on a taken one.
        if len(self.moves) > MAX_SIZE**2:
            raise FileFault(
                move.line,
                "this game has more moves than any board has cells. "
                "If these are several games, give each a line or a file of its own.",
            )
        self.moves.append(move)


def lost_by_plain_formats(start: Board) -> str | None:
    """What a file of nothing but moves would fail to say about this start."""
    if start.stones:
        return "the set-up stones"
    if start.to_move is not Player.X:
        return "the fact that O moves first"
    if start.win_length != 5:
        return f"the win length ({start.win_length} in a row)"
    return None

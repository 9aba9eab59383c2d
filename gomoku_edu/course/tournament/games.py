"""The games of a tournament, once they have been played."""

from typing import Any

from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.positions import draw_position
from gomoku_edu.records.record import Record
from gomoku_edu.records.sgf import write_sgf
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name


class TournamentGame:
    """A game on any Position: its `start`, `moves`, last `board`, and the `names` of X and O."""

    _suffix = "txt"

    def __init__(
        self, game: Game, names: tuple[str, str], faults: dict[str, str], opening: int
    ) -> None:
        self._start, self._moves, self._board = game.history[0], game.moves, game.board
        self._names, self._faults = names, faults  # what each bot that forfeited did
        self._opening = opening  # how many of the moves were given, and so are nobody's choice

    @property
    def start(self) -> Any:
        return self._start

    @property
    def moves(self) -> tuple[Any, ...]:
        return self._moves

    @property
    def board(self) -> Any:
        return self._board

    @property
    def names(self) -> tuple[str, str]:
        return self._names

    @property
    def winner(self) -> str | None:
        """The winning bot's name. None for a draw, or if neither bot could start."""
        if self._faults:
            return next((name for name in self.names if name not in self._faults), None)
        if not self.board.is_over:
            return None
        x, o = (self.board.utility(player) for player in Player)
        return None if x == o else self.names[0 if x > o else 1]

    @property
    def forfeit(self) -> str:
        """Who forfeited and why, or "" if the game was played out."""
        return "; ".join(f"{name} {fault}" for name, fault in self._faults.items())

    def _points(self, name: str) -> float:
        if self.winner is None and not self._faults:
            return 0.5
        return float(self.winner == name)

    def _ending(self) -> str:
        draw = "a draw" if self.board.is_over else "stopped as a draw, as it did not end"
        return self.forfeit or (f"{self.winner} won" if self.winner else draw)

    def _file_text(self) -> str:
        lines, position = [f"X: {self.names[0]}", f"O: {self.names[1]}", ""], self.start
        for number, move in enumerate(self.moves, start=1):
            lines.append(f"{number}. {move_name(position, move)}")
            position = position.play(move)
        return "\n".join([*lines, "", str(position), "", self._ending(), ""])

    def __repr__(self) -> str:
        who = " v ".join(self.names)
        return f"<TournamentGame {who}, {len(self.moves)} moves: {self._ending()}>"

    def _repr_html_(self) -> str:
        return Picture(draw_position(self.board))._repr_html_()


class BoardGame(TournamentGame, Record):
    """On a plain Board, a game is also a Record, which can be saved and replayed."""

    _suffix = "sgf"

    def _file_text(self) -> str:
        return write_sgf(self.start, self.moves, self.names)


def tournament_game(
    game: Game, names: tuple[str, str], faults: dict[str, str], opening: int
) -> TournamentGame:
    kind = BoardGame if type(game.board) is Board else TournamentGame
    return kind(game, names, faults, opening)

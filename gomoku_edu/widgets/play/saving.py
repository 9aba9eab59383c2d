"""Saving and opening the game on the board."""

import os
import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets

from gomoku_edu.files import FilePath
from gomoku_edu.records.record import Record, RecordWithSettings
from gomoku_edu.records.sgf import write_sgf
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running import browser
from gomoku_edu.widgets.board.cells import moves_are_cells
from gomoku_edu.widgets.common.panel import column, row, show
from gomoku_edu.widgets.play.players import Players
from gomoku_edu.widgets.play.resuming import left_out, settings_of


class SavedGame(NamedTuple):
    """A game and its players at one moment, ready to be written."""

    record: Record
    left_out: list[str]  # the names of the AIs that no file can hold

    @classmethod
    def of(cls, game: Game, players: Players) -> "SavedGame":
        check_has_files(start := game.history[0])
        names = players.names[Player.X], players.names[Player.O]
        record = RecordWithSettings(start, game.moves, names, settings_of(players))
        return cls(record, [players.names[side] for side in left_out(players)])

    def write(self, path: FilePath, overwrite: bool) -> Path:
        """It is no clash if the file is this very game, with less said of its players."""
        record = self.record
        try:
            return record.save(path, overwrite=overwrite)
        except FileExistsError:
            plainer = [write_sgf(record.start, record.moves, n) for n in (record.names, ("", ""))]
            if Path(path).expanduser().read_bytes() not in map(str.encode, plainer):
                raise
            return record.save(path, overwrite=True)

    def report(self, path: Path) -> str:
        """That it was saved, and what the file does not hold."""
        if not browser.keeps_files():
            return "This window cannot keep files. Press Download it, at the foot of the page."
        text = f"Saved as {path}."
        if path.suffix.lower() != ".sgf":
            return f"{text} Only an .sgf file keeps the players and the depth too."
        if names := " and ".join(dict.fromkeys(self.left_out)):
            return f"{text} The code of {names} is not in the file: pass it to play again."
        return text


class FileBox:
    """A file's name, with Save and Open. Save asks before it replaces a different file.

    Replace writes what the question was about, whatever has happened on the board since.
    """

    def __init__(
        self, button: Callable[..., Any], now: Callable[[], SavedGame],
        load: Callable[[str], str], tell: Callable[[str], None],
    ) -> None:  # fmt: skip
        self._load, self._tell = load, tell
        self._waiting: tuple[SavedGame, str, Path] | None = None  # with its file, and the folder
        self._name = ipywidgets.Text("my-game.sgf", description="File", layout={"width": "170px"})
        self._name.style.description_width = "initial"
        self._name.observe(lambda _: self._cancel(), "value")
        self._question = ipywidgets.HTML()
        answers = button("Replace", self._replaced), button("Cancel", self._cancel)
        self._asking = row(self._question, *answers)
        save = button("Save", lambda: self._saved(now(), self._path()))
        self.box = column(row(self._name, save, button("Open", self._opened)), self._asking)
        self._cancel()

    def _cancel(self) -> None:
        self._waiting = None
        show(self._asking, False)

    def _path(self) -> str:
        self._cancel()
        if name := self._name.value.strip().strip("\"'"):  # Windows copies a path with quotes
            return str(name)
        raise ValueError("Type the name of a file first, such as my-game.sgf.")

    def _saved(self, game: SavedGame, path: str, overwrite: bool = False) -> None:
        self._tell("")
        try:
            self._tell(game.report(game.write(path, overwrite)))
        except FileExistsError:
            self._ask(game, path)
        except OSError as error:
            raise _in_plain_words("save", path, error) from None

    def _ask(self, game: SavedGame, path: str) -> None:
        self._waiting, count = (game, path, Path.cwd()), len(game.record.moves)
        which = f"the game as it was after move {count}" if count else "a game with no moves"
        self._question.value = (
            f'<b role="alert">{escape(path)} already exists.</b> Replace it with {which}?'
        )
        show(self._asking, True)

    def _replaced(self) -> None:
        waiting = self._waiting  # None, if this is the second click of two
        self._cancel()
        if waiting:  # in another folder, the name means a file that was not asked about
            game, path, folder = waiting
            self._saved(game, path, overwrite=Path.cwd() == folder)

    def _opened(self) -> None:
        path = self._path()
        try:
            with warnings.catch_warnings(record=True) as doubts:  # a click has no cell to warn in
                warnings.simplefilter("always", UserWarning)
                opened = self._load(path)
        except OSError as error:
            raise _in_plain_words("open", path, error) from None
        if doubts:
            self._tell(" ".join([opened, f"Warning: {doubts[0].message}"]))


def _in_plain_words(verb: str, path: str, error: OSError) -> ValueError:
    if error.errno is None:  # our own messages have no number, and already give the remedy
        return ValueError(str(error))
    reason = os.strerror(error.errno).lower()
    return ValueError(f"Cannot {verb} {path:.80}: {reason}. Try another name or folder.")


def check_has_files(position: Any) -> None:
    if not moves_are_cells(position):
        raise TypeError(
            f"Game files hold games on a Board whose moves are cells, not on a "
            f"{type(position).__name__}. "
            "The moves so far are in the panel's .game.moves."
        )


def game_of(record: Record, start: Board | None = None) -> Game:
    """The record's game, played up to its end or its first five, from `start` if that is given."""
    game = Game(record.start if start is None else start)
    for move in record.moves:
        if not game.board.is_over:
            game.submit_move(game.board.to_move, move)
    return game

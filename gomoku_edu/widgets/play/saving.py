"""Saving and opening the game on the board."""

import os
import warnings
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from gomoku_edu.files import FilePath
from gomoku_edu.records.record import Record
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running import browser
from gomoku_edu.widgets.board.cells import moves_are_cells
from gomoku_edu.widgets.common.panel import column, row, show
from gomoku_edu.widgets.play.players import HUMAN


class FileBox:
    """A file's name, with Save and Open. Save asks before it replaces a different file."""

    def __init__(
        self, button: Callable[..., Any], save: Callable[..., Path], load: Callable[[str], None],
        say: Callable[[str], None],
    ) -> None:  # fmt: skip
        self._save, self._load, self._say = save, load, say
        self._name = ipywidgets.Text("my-game.sgf", description="File", layout={"width": "170px"})
        self._name.style.description_width = "initial"
        self._name.observe(lambda _: self._cancel(), "value")
        self._question = ipywidgets.HTML()
        replace = button("Replace", lambda: self._saved(overwrite=True))
        self._asking = row(self._question, replace, button("Cancel", self._cancel))
        buttons = button("Save", self._saved), button("Open", self._opened)
        self.box = column(row(self._name, *buttons), self._asking)
        self._cancel()

    def _cancel(self) -> None:
        show(self._asking, False)

    def _path(self) -> str:
        self._cancel()
        if name := self._name.value.strip().strip("\"'"):  # Windows copies a path with quotes
            return str(name)
        raise ValueError("Type the name of a file first, such as my-game.sgf.")

    def _saved(self, overwrite: bool = False) -> None:
        path = self._path()
        try:
            saved = self._save(path, overwrite=overwrite)
            lost = "This window cannot keep files. Press Download it, at the foot of the page."
            self._say(f"Saved as {saved}." if browser.keeps_files() else lost)
        except FileExistsError:
            self._question.value = f'<b role="alert">{escape(path)} already exists.</b>'
            show(self._asking, True)
        except OSError as error:
            raise _in_plain_words("save", path, error) from None

    def _opened(self) -> None:
        path = self._path()
        try:
            with warnings.catch_warnings(record=True) as doubts:  # a click has no cell to warn in
                warnings.simplefilter("always", UserWarning)
                self._load(path)
        except OSError as error:
            raise _in_plain_words("open", path, error) from None
        if doubts:
            self._say(f"Opened, with a warning. {doubts[0].message}")


def _in_plain_words(verb: str, path: str, error: OSError) -> ValueError:
    if error.errno is None:  # our own messages have no number, and already give the remedy
        return ValueError(str(error))
    reason = os.strerror(error.errno).lower()
    return ValueError(f"Cannot {verb} {path:.80}: {reason}. Try another name or folder.")


def save_game(game: Game, names: dict[Player, str], path: FilePath, overwrite: bool) -> Path:
    """Write the game, with its players' names, which tell on opening which side was the human's."""
    start = game.history[0]
    check_has_files(start)
    try:
        named = Record(start, game.moves, names=(names[Player.X], names[Player.O]))
        return named.save(path, overwrite=overwrite)
    except FileExistsError:  # it is no clash if the file is this very game, without the names
        return Record(start, game.moves).save(path)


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


def human_side(record: Record) -> Player | None:
    """The side that the record says a human played, if it names just one."""
    humans = [side for side, name in zip(Player, record.names, strict=True) if name == HUMAN]
    return humans[0] if len(humans) == 1 else None

"""`play`: a game in a notebook, between any two of humans and AIs."""

import os
from pathlib import Path
from typing import Any

from gomoku_edu.players.controller import Controller
from gomoku_edu.records.reading import read_games
from gomoku_edu.records.record import Record
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import PARTS
from gomoku_edu.running.bots.bot import check_seconds
from gomoku_edu.running.bots.entrant import is_engine
from gomoku_edu.widgets.play.panel import Play
from gomoku_edu.widgets.play.players import Players
from gomoku_edu.widgets.play.resuming import restore, who_plays
from gomoku_edu.widgets.play.saving import game_of


class _Default(int):
    """A number that was not passed, which a saved game's own may replace."""


USUAL_DEPTH = _Default(4)


def play(
    board: Any = None,
    *,
    x: Any = None,
    o: Any = None,
    size: int | tuple[int, int] = 9,
    win_length: int = 5,
    depth: int = USUAL_DEPTH,
    large: bool = False,
    seconds: float = 1.0,
) -> Play:
    """Play five-in-a-row, or your own game. By default you move first, against SmartAI.

    board: where to start: a Board or any other Position, a Game, a Record or a game file.
        A saved game brings its players and depth, unless you give others.
        An AI here is your opponent.
    x, o: who plays each side: "human", an AI, an AI's class, or a program named pbrain-*.
    size, win_length: the empty board to start from, if you give no other.
    depth: how many plies SmartAI looks ahead.
    large: larger text and pictures, for a projector.
    seconds: the time for each move of a pbrain-* program.

    >>> panel = play(depth=2)
    >>> panel.move("e5")
    >>> panel.wait(), panel.game.board
    (True, <Board 9×9, O:e6 X:e5, X to move>)
    """
    check_seconds(seconds)
    is_ai = isinstance(board, Controller | type) and not hasattr(board, "legal_moves")
    is_ai = is_ai or (isinstance(board, str | os.PathLike) and is_engine(Path(board).expanduser()))
    if is_ai and x is None and o is None:
        x, o = (board, None) if getattr(board, "me", None) is Player.X else (None, board)
        board = None
    is_file = isinstance(board, str | os.PathLike) and not hasattr(board, "legal_moves")
    if is_file:
        board = read_games(board)[0]
    game = Game(Board(size, win_length=win_length)) if board is None else _game_from(board)
    players, notes = Players(x, o, game.board, game.board.to_move, depth, seconds), []
    if is_file or (isinstance(board, Record) and any(board.names)):
        given = [side for side, who in zip(Player, (x, o), strict=True) if who is not None]
        notes = restore(players, board, given, None if depth is USUAL_DEPTH else depth)
    panel = Play(game, players, large)
    panel._tell(" ".join([*notes, who_plays(players)]) if notes else "")
    return panel


def _game_from(start: Any) -> Game:
    if isinstance(start, Record):
        return game_of(start)
    if isinstance(start, Game):
        return start
    if any(hasattr(start, part) for part in PARTS):
        game = Game(start)  # which says what a position lacks
        _check_play(start)
        return game
    raise TypeError(
        f"play starts from a position, a Game, a Record or a game file, not {start!r:.60}. "
        "For another size, write play(size=15)."
    )


def _check_play(start: Any) -> None:
    """Undo and the AIs need a new position from each move. Many game classes change themselves."""
    for move in [] if start.is_over else list(start.legal_moves())[:1]:
        if (after := start.play(move)) is None or after is start:
            raise TypeError(
                f"{type(start).__name__}.play must return a new position and leave the old one "
                "as it was. Copy the position, make the move on the copy, and return that."
            )

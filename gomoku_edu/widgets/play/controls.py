"""The menus and the words of the `play` panel."""

from collections.abc import Callable
from html import escape
from typing import Any

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.widgets.board.cells import moves_are_cells
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.common.panel import column, menu, player_html, row, show
from gomoku_edu.widgets.play.moves import called, is_chance, result_of, winner_of
from gomoku_edu.widgets.play.players import Players

USUAL_BOARDS = (Board(3, win_length=3), *(Board(size) for size in (7, 9, 13, 15, 20)))


class Menus:
    """Who plays, on which board, and how deep. A choice calls one of the three actions."""

    def __init__(
        self, players: Players, choose: Callable[[Player, str], None],
        resize: Callable[[Board], None], deepen: Callable[[int], None],
    ) -> None:  # fmt: skip
        self._players, self._mirroring = players, False
        self._side_menus = {
            s: menu(f"{s} is", list(players.menus[s]), players.names[s]) for s in Player
        }
        self._size = menu("Board", size_options(Board()), Board())
        self._depth = menu(f"{players.usual}'s depth", depth_options(players), players.depth)
        for side, chooser in self._side_menus.items():
            self._observe(chooser, lambda name, side=side: choose(side, name))
        self._observe(self._size, resize)
        self._observe(self._depth, deepen)
        self.box = column(row(*self._side_menus.values()), row(self._size, self._depth))

    def mirror(self, board: Any) -> None:
        """Show the players and the board as they are now. That is not taken for a choice."""
        self._mirroring = True
        try:
            for side, chooser in self._side_menus.items():
                _set(chooser, list(self._players.menus[side]), self._players.names[side])
            _set(self._depth, depth_options(self._players), self._players.depth)
            show(self._size, type(board) is Board)  # another size would lose a subclass's rules
            if type(board) is Board and self._size.value != emptied(board):
                self._size.options = size_options(board)
                self._size.value = emptied(board)
        finally:
            self._mirroring = False

    def _observe(self, chooser: Any, action: Callable[..., None]) -> None:
        chooser.observe(lambda change: None if self._mirroring else action(change.new), "value")


def _set(chooser: Any, options: list[Any], value: Any) -> None:
    if list(chooser.options) != options:  # setting them also loses the choice
        chooser.options = options
    chooser.value = value


def depth_options(players: Players) -> list[int]:
    return sorted({*range(1, 9), players.depth})


def emptied(board: Board) -> Board:
    return Board((board.rows, board.cols), win_length=board.win_length)


def size_options(board: Board) -> list[tuple[str, Board]]:
    """The usual boards, and this one's shape."""
    boards = sorted({*USUAL_BOARDS, emptied(board)}, key=lambda b: (b.rows, b.cols, b.win_length))
    rule = {b: "" if b.win_length == 5 else f", {b.win_length} in a row" for b in boards}
    return [(f"{b.rows}×{b.cols}{rule[b]}", b) for b in boards]


def status_html(game: Game, players: Players, thinking: bool, rules: GridRules) -> str:
    """Whose turn it is or how the game ended, and the last move."""
    state, last = _state(game.board, players, thinking), escape(_last_move(game, rules))
    return f'<div class="ge-status" role="status">{state}</div><div class="ge-note">{last}</div>'


def _state(board: Any, players: Players, thinking: bool) -> str:
    side = winner_of(board) if board.is_over else board.to_move
    if side is None:
        return (
            "A draw: the board is full."
            if type(board) is Board
            else f"The end: {result_of(board)}."
        )
    who = player_html(side) + (
        "" if players.ais[side] is None else f" ({escape(players.names[side])})"
    )
    if board.is_over:
        return f"{who} wins!"
    if is_chance(board):
        return "Chance decides…" if thinking else "Chance is next, and the game is paused."
    if players.ais[side] is None:
        return f"{who} to move: {'click a cell' if isinstance(board, Board) else 'choose a move'}."
    return f"{who} is thinking…" if thinking else f"{who} is paused."


def _last_move(game: Game, rules: GridRules) -> str:
    if not game.moves:
        rule = f"{game.board.win_length} in a row wins. " if type(game.board) is Board else ""
        return f"{rule}The keyboard works too."
    turns = list(zip(game.history, game.moves, strict=False))
    told = [
        f"{'chance gave' if is_chance(before) else f'{before.to_move} played'} "
        + (move_name(before, move) if is_chance(before) else called(before, move, rules))
        for before, move in turns[-3 if hasattr(game.board, "outcomes") else -1 :]
    ]
    count = "Move" if moves_are_cells(rules.start) else "Turn"  # "move 3" may be a move's name
    return f"{count} {len(turns)}: {', then '.join(told)}."

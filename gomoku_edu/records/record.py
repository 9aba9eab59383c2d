"""A finished or unfinished game, as a value that can be saved."""

from collections.abc import Iterable
from pathlib import Path

from gomoku_edu.files import FilePath, write_new
from gomoku_edu.records.psq import write_psq
from gomoku_edu.records.sgf import write_sgf
from gomoku_edu.records.written import USUAL_SIZE, lost_by_plain_formats
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.location import Location, Move, split_moves


class Record:
    """A starting board and the moves played from it. `names` are those of X and O.

    A game played under other rules may go on past a five: `moves` keeps all of it.

    >>> record = Record(Board(), "e5 d4 e6")
    >>> record
    <Record 9×9, 3 moves, O to move>
    >>> record.board == Board.from_moves(record.moves)
    True
    """

    __slots__ = ("_start", "_moves", "_board", "_names")
    _settings = ""  # see RecordWithSettings

    def __init__(
        self, start: Board, moves: str | Iterable[Move] = (), *, names: tuple[str, str] = ("", "")
    ) -> None:
        if not isinstance(start, Board):
            raise TypeError(
                f'A Record starts from a Board, not {start!r:.60}. Try Record(Board(), "e5 d4").'
            )
        if not isinstance(names, tuple | list) or [type(name) for name in names] != [str, str]:
            raise TypeError(
                f'Give the names of X and O, like ("Me", "SmartAI"), not {names!r:.60}.'
            )
        self._start, self._moves = start, _checked_moves(start, moves)
        self._board = self._boards()[-1]
        self._names = names[0], names[1]

    @property
    def start(self) -> Board:
        """The board before the first move, with any set-up stones."""
        return self._start

    @property
    def moves(self) -> tuple[Location, ...]:
        """The whole main line."""
        return self._moves

    @property
    def board(self) -> Board:
        """The position at the first five, or else after the last move."""
        return self._board

    @property
    def names(self) -> tuple[str, str]:
        """Who played X and O, or "" if unknown. They play no part in `==`."""
        return self._names

    def save(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Write the game as .sgf, .psq or .txt (a move list). Only SGF can hold every game."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".sgf", ".psq", ".txt"):
            raise ValueError(
                f"Cannot tell the format from the name {str(path)!r}. "
                "End it with .sgf (the best choice), .psq or .txt."
            )
        if lost := self._lost_in(suffix):
            raise ValueError(f"A {suffix} file would lose {lost}. Save this game as .sgf instead.")
        if suffix == ".sgf":
            text = write_sgf(self._start, self._moves, self._names, self._settings)
        elif suffix == ".psq":
            text = write_psq(self._start, self._moves)
        else:
            text = " ".join(map(self._start.move_name, self._moves)) + "\n"
        return write_new(path, text, overwrite=overwrite)

    def _lost_in(self, suffix: str) -> str | None:
        start = self._start
        lost = None if suffix == ".sgf" else lost_by_plain_formats(start)
        if suffix == ".txt" and not lost:
            if not start.rows == start.cols == USUAL_SIZE:
                return f"the board's size ({start.rows}×{start.cols})"
            if not self._moves:
                return "everything, as there are no moves"
        return lost

    def _boards(self) -> list[Board]:
        """Every position from `start` to `board`."""
        boards = [self._start]
        for move in self._moves:
            if boards[-1].is_over:
                break
            boards.append(boards[-1].play(move))
        return boards

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        return (self._start, self._moves) == (other._start, other._moves)

    def __hash__(self) -> int:
        return hash((self._start, self._moves))

    def __repr__(self) -> str:
        board, count = self._board, len(self._moves)
        state = f"{board.to_move} to move"
        if board.is_over:
            state = f"{board.winner} has won" if board.winner else "a draw"
        who = " v ".join(name or "?" for name in self._names) + ", " if any(self._names) else ""
        return f"<Record {who}{board.rows}×{board.cols}, {count} move{'s' * (count != 1)}, {state}>"

    def _repr_svg_(self) -> str:
        return self._board._repr_svg_()

    def _repr_html_(self) -> str:
        return self._board._repr_html_()


class RecordWithSettings(Record):
    """A game that `play` saved. It has the players' settings, as text that `play` reads."""

    def __init__(
        self, start: Board, moves: Iterable[Move], names: tuple[str, str], settings: str
    ) -> None:
        super().__init__(start, moves, names=names)
        self._settings = settings


def _checked_moves(start: Board, moves: str | Iterable[Move]) -> tuple[Location, ...]:
    if not isinstance(moves, Iterable):
        raise UnreadableMoveError(f'Give moves as text, like "e5 d4", or a list, not {moves!r}.')
    taken, cells = set(start.stones), []
    for number, move in enumerate(split_moves(moves) if isinstance(moves, str) else moves, 1):
        try:
            cell = start.locate(move)
        except (UnreadableMoveError, IllegalMoveError) as error:
            raise type(error)(f"Move {number}: {error}") from None
        if cell in taken:
            raise IllegalMoveError(
                f"Move {number}: {start._describe(cell)} is already taken. Choose an empty cell."
            )
        taken.add(cell)
        cells.append(cell)
    return tuple(cells)

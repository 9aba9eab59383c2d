"""Opening a game file: recognise its format, then check each game against the rules."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from gomoku_edu.files import FilePath, decode
from gomoku_edu.records.move_list import is_move_list, read_move_list
from gomoku_edu.records.playok import is_playok, read_playok
from gomoku_edu.records.psq import is_psq, read_psq
from gomoku_edu.records.record import Record, RecordWithSettings
from gomoku_edu.records.sgf import read_sgf
from gomoku_edu.records.sgf_syntax import declared_text, is_sgf
from gomoku_edu.records.written import CUT_OFF, USUAL_SIZE, FileFault, Stone, WrittenGame
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.diagram import EMPTY
from gomoku_edu.rules.grid import grid_for
from gomoku_edu.rules.location import Location

MAX_BYTES = 10_000_000
MAX_WARNINGS = 10


def read_games(path: FilePath, *, size: int | tuple[int, int] | None = None) -> list[Record]:
    """Every game in a PSQ, SGF, PlayOK or move-list file, which is recognised by its content.

    `size` is for files that give none, and is 15 unless you say otherwise.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     read_games(Record(Board(), "e5 d4").save(Path(folder, "game.sgf")))
    [<Record 9×9, 2 moves, X to move>]
    """
    grid = grid_for(USUAL_SIZE if size is None else size, win_length=2)
    usual_size = grid.rows, grid.cols
    data = _read_bytes(path)
    try:
        games = [(game, _record(game, usual_size)) for game in _written(_text(data), usual_size)]
    except FileFault as fault:
        raise ValueError(f"{path}, {fault}") from None
    doubts = [
        f"{path}{f', game {number}' * (len(games) > 1)}: {doubt}"
        for number, (game, _) in enumerate(games, start=1)
        for doubt in game.doubts
    ]
    if len(doubts) > MAX_WARNINGS + 1:
        doubts[MAX_WARNINGS:] = [f"{path}: {len(doubts) - MAX_WARNINGS} more warnings like these."]
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return [record for _, record in games]


def _read_bytes(path: FilePath) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'Give the name of a file, like "game.sgf", not {path!r:.60}.')
    file = Path(path).expanduser()
    if file.is_dir():
        raise IsADirectoryError(f"{file} is a folder. Give the name of a game file in it.")
    if not file.exists():
        where = "" if file.is_absolute() else f" in {Path.cwd()}"
        raise FileNotFoundError(f"There is no file {file}{where}. Check its name and folder.")
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(
            f"{file} is larger than the limit of {MAX_BYTES // 1_000_000} MB for a game file. "
            "Split it, or save only the games that you need."
        )
    return data


def _text(data: bytes) -> str:
    text = re.sub("[\x85\u2028\u2029]", "\n", declared_text(data) or decode(data))
    if text.endswith("\ufffd"):
        raise FileFault(text.count("\n") + 1, f"it ends in the middle of a letter. {CUT_OFF}")
    return text


def _written(text: str, usual_size: tuple[int, int]) -> Iterator[WrittenGame]:
    if is_psq(text):
        return read_psq(text)
    if is_sgf(text):
        return read_sgf(text, usual_size)
    if is_playok(text):
        return read_playok(text, usual_size)
    if is_move_list(text):
        return read_move_list(text, usual_size)
    start = text.lstrip()
    if not start:
        raise FileFault(1, "the file is empty. Save or download the game again.")
    first_line = start.partition("\n")[0][:40]
    raise FileFault(
        text.count("\n", 0, len(text) - len(start)) + 1,
        f"unknown format, starting {first_line!r}. A game file is SGF ('(;GM[4]...'), "
        "PSQ ('Piskvorky 15x15, ...') or a list of moves ('h8 i9 ...').",
    )


def _record(game: WrittenGame, usual_size: tuple[int, int]) -> Record:
    start = _start(game, game.size or usual_size)
    record = Record(start, _moves(game, start), names=game.names)
    if game.settings:
        record = RecordWithSettings(start, record.moves, game.names, game.settings)
    played = len(record.board.stones) - len(start.stones)
    if played < len(record.moves):
        when = "in the set-up"
        if played:
            last = record.moves[played - 1]
            when = f"at move {played} ({start.move_name(last)})"
        length = "five" if start.win_length == 5 else start.win_length
        game.doubts.append(
            f"{record.board.winner} has {length} or more in a row {when}, but the game goes on "
            f"to move {len(record.moves)}, so it had other rules. record.board stops there."
        )
    return record


def _start(game: WrittenGame, size: tuple[int, int]) -> Board:
    try:
        empty = Board(size, win_length=game.win_length)
    except ValueError as error:
        raise FileFault(game.line, str(error)) from None
    cells = [[EMPTY] * empty.cols for _ in range(empty.rows)]
    for stone, owner in game.set_up.items():
        _check_on_board(stone, "the set-up stone", game, empty)
        cells[stone.location.row][stone.location.col] = owner.value
    rows = ["".join(row) for row in cells]
    try:
        return Board.from_diagram(rows, win_length=game.win_length, to_move=game.first_player)
    except ValueError as error:
        raise FileFault(game.line, str(error)) from None


def _moves(game: WrittenGame, start: Board) -> list[Location]:
    taken, moves = set(start.stones), []
    for number, move in enumerate(game.moves, start=1):
        _check_on_board(move, f"move {number}", game, start)
        if move.location not in taken:
            taken.add(move.location)
            moves.append(move.location)
            continue
        fault = f"move {number} ({start.move_name(move.location)}) is on a taken cell"
        if number < len(game.moves):
            raise FileFault(move.line, f"{fault}, and the game goes on. Mend {move.text!r}.")
        game.doubts.append(f"{fault}. It ends the game, as a forfeit does, and is left out.")
    return moves


def _check_on_board(stone: Stone, what: str, game: WrittenGame, board: Board) -> None:
    row, col = stone.location
    if not (0 <= row < board.rows and 0 <= col < board.cols):
        remedy = "Mend it, or the size that the file gives."
        if game.size is None:
            remedy = "The file gives no size: if the board is larger, pass size=20, say."
        raise FileFault(
            stone.line,
            f"{what}, {stone.text!r:.40}, is off the {board.rows}×{board.cols} board. {remedy}",
        )

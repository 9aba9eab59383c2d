"""Every bot against every other, from each opening, with each colour."""

import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import combinations
from typing import Any

from gomoku_edu.course.pool import run_all
from gomoku_edu.course.tournament.entrants import gather
from gomoku_edu.course.tournament.games import TournamentGame
from gomoku_edu.course.tournament.openings import Opening, choose_openings
from gomoku_edu.course.tournament.referee import Pairing, play_game
from gomoku_edu.course.tournament.result import TournamentResult
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.position import Position, check_position
from gomoku_edu.running.bots.bot import check_seconds
from gomoku_edu.running.bots.entrant import Entrant, search_path
from gomoku_edu.running.packing import pack


def tournament(
    bots: Any,
    *,
    board: Position | None = None,
    size: int | tuple[int, int] = 9,
    win_length: int = 5,
    openings: int | Iterable[str | Iterable[Any]] = 2,
    seconds: float = 1.0,
    seed: int = 0,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> TournamentResult:
    """Play a round robin. A bot that hangs, crashes or plays an illegal move loses that game.

    bots: a list, or a dict by name, of Controller classes, functions like
        `lambda me: SmartAI(me, depth=2)`, names like "SmartAI:depth=2", .py files, Gomocup
        engines named pbrain-*, or folders of them.
    board: the start of any game, such as your own Position. By default, an empty Board.
    openings: how many to draw with `seed`, or a list like ["e5 d4"]. Each is played twice.
    seconds: the time for each move.
    workers: how many games run at once (default: one for each core).
    client: a Dask Client or a scheduler's address, to play on a cluster.

    >>> from gomoku_edu import DumbAI, SmartAI
    >>> result = tournament([DumbAI, SmartAI], size=3, win_length=3, openings=[""], progress=False)
    >>> result.games[1]
    <TournamentGame SmartAI v DumbAI, 5 moves: SmartAI won>
    """
    check_options(seed, seconds=seconds)
    start = _start(board, size, win_length)
    starts = choose_openings(start, openings, seed)
    entrants = gather(bots, workers=workers, client=client, start=start)
    if len(entrants) < 2:
        raise ValueError(
            f"A tournament needs two bots or more, not {len(entrants)}. "
            'Add a .py file, a class, or the name of a built-in player such as "SmartAI".'
        )
    games = _play(
        combinations(entrants, 2), starts,
        seconds=seconds, seed=seed, workers=workers, client=client, progress=progress,
    )  # fmt: skip
    kind = f"on {start.rows}×{start.cols}" if type(start) is Board else f"of {type(start).__name__}"
    heading = f"{len(entrants)} bots, {len(games)} games {kind}, {seconds:g} s a move, seed {seed}."
    names = [entrant.name for entrant in entrants]
    return TournamentResult(names, games, heading)


def _play(
    pairs: Iterable[tuple[Entrant, Entrant]],
    starts: list[Opening],
    *,
    seconds: float,
    seed: int,
    workers: int | None,
    client: Any,
    progress: bool,
) -> list[TournamentGame]:
    """Each pair's games: two from each opening, one with each colour."""
    cancelled = threading.Event()
    pairings = list(_pairings(pairs, starts, seconds, seed, None if client else cancelled))
    label = "Games" if progress else ""
    try:
        with closing(
            run_all(play_game, pairings, workers=workers, client=client, label=label)
        ) as run:
            games = dict(run)
    finally:
        cancelled.set()  # after an interrupt, the games under way end at their next move
    return [games[number] for number in sorted(games)]


def check_options(seed: object, **times: object) -> None:
    for name, time in times.items():
        check_seconds(time, name)
    if type(seed) is not int:
        raise ValueError(f"seed must be a whole number, not {seed!r:.60}.")


def _start(board: Position | None, size: int | tuple[int, int], win_length: int) -> Any:
    if board is None:
        return Board(size, win_length=win_length)
    check_position(board)
    if (size, win_length) != (9, 5):
        raise ValueError("`board` gives the whole game, so leave out size and win_length.")
    if board.is_over:
        raise ValueError("This game is already over. Pass the position at its start.")
    return board


def _pairings(
    pairs: Iterable[tuple[Entrant, Entrant]],
    openings: list[Opening],
    seconds: float,
    seed: int,
    cancelled: threading.Event | None,
) -> Iterator[Pairing]:
    number, start, folders = 0, pack(openings[0].start), search_path()
    for first, second in pairs:
        for which, opening in enumerate(openings):
            for x, o in ((first, second), (second, first)):
                # Seeded by the names, so that a late entry changes no one else's games.
                luck = zlib.crc32(repr((seed, which, x.name, o.name)).encode())
                yield Pairing(number, x, o, opening, start, seconds, luck, folders, cancelled)
                number += 1

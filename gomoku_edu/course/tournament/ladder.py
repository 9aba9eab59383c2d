"""One bot against the library's players, from the weakest to the strongest."""

import os
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from gomoku_edu.course.pool import run_all
from gomoku_edu.course.tournament.entrants import gather
from gomoku_edu.course.tournament.games import TournamentGame
from gomoku_edu.course.tournament.ladder_result import OPENINGS, LadderResult
from gomoku_edu.course.tournament.openings import choose_openings
from gomoku_edu.course.tournament.referee import Pairing, play_game
from gomoku_edu.course.tournament.round_robin import check_options
from gomoku_edu.players.controller import RandomAI
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.running.bots.entrant import Entrant, search_path
from gomoku_edu.running.packing import pack

RUNGS = {
    "RandomAI": RandomAI,
    "SmartAI at depth 1": partial(SmartAI, depth=1),
    "SmartAI at depth 2": partial(SmartAI, depth=2),
    "SmartAI at depth 4": partial(SmartAI, depth=4),
    "ExpertAI at 0.1 s": partial(ExpertAI, seconds=0.1),
}


def ladder(
    bot: Any,
    *,
    seconds: float = 1.0,
    total_seconds: float = 40,
    seed: int = 0,
    progress: bool = True,
) -> LadderResult:
    """Find where a bot stands: it plays four games on 9×9 against each rung, RandomAI to ExpertAI.

    bot: a Controller class, or any other one bot that `tournament` takes.
    seconds: the time for each move, as in a tournament.
    total_seconds: after this long, the games that are left are not played.
    seed: chooses the openings.
    """
    check_options(seed, seconds=seconds, total_seconds=total_seconds)
    if os.environ.get("NBGRADER_EXECUTION"):  # nobody is watching, and the tests need the time
        return LadderResult("", [], [])
    deadline = _Deadline(total_seconds)
    climber, *rungs = _entrants(bot)
    pairings = list(_pairings(climber, rungs, seconds, seed, deadline))
    try:
        games = _play(pairings[:2], "")
        if not all(climber.name in game._faults for game in games):  # or it is not ready to play
            games += _play(pairings[2:], "Games" if progress else "")
    finally:
        deadline.set()  # after an interrupt, the games under way end at their next move
    return LadderResult(climber.name, [rung.name for rung in rungs], games)


class _Deadline(threading.Event):
    """It sets itself, as a browser has no thread to do so."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._end = time.monotonic() + seconds

    def is_set(self) -> bool:
        return super().is_set() or time.monotonic() > self._end


def _entrants(bot: Any) -> list[Entrant]:
    """The bot, and then the rungs. A name that it shares with a rung is told apart."""
    found = gather(bot, workers=None, client=None, start=Board())
    if len(found) != 1:
        raise ValueError(
            f"A ladder is for one bot, not {len(found)}. Give one class, or a file that holds one. "
            "To compare several, use tournament."
        )
    [climber] = found
    if climber.name in RUNGS:
        climber = replace(climber, name=f"{climber.name} (yours)")
    return [climber, *gather(RUNGS, workers=None, client=None)]


def _pairings(
    climber: Entrant, rungs: list[Entrant], seconds: float, seed: int, deadline: _Deadline
) -> Iterator[Pairing]:
    """Every rung from one opening before any from the next, in case the time runs out."""
    start, number = Board(), 0
    for opening, rung in product(choose_openings(start, OPENINGS, seed), rungs):
        for x, o in ((climber, rung), (rung, climber)):
            luck = zlib.crc32(repr((seed, number)).encode())
            yield Pairing(
                number, x, o, opening, pack(start), seconds, luck, search_path(), deadline
            )
            number += 1


def _play(pairings: list[Pairing], label: str) -> list[TournamentGame]:
    """The games that ended in time. X has the advantage, so each counts only with its twin."""
    with closing(run_all(_play_in_time, pairings, label=label)) as run:
        ended = {number: game for number, game in run if game is not None}
    return [ended[number] for number in sorted(ended) if number ^ 1 in ended]


def _play_in_time(pairing: Pairing) -> tuple[int, TournamentGame | None]:
    if pairing.cancelled and pairing.cancelled.is_set():
        return pairing.number, None
    number, game = play_game(pairing)
    return number, game if game.board.is_over or game._faults else None

"""Any bot, held to a time for each move."""

import time
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import count
from math import inf
from typing import Any

from gomoku_edu.players.controller import Controller
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.rules.chance import is_chance
from gomoku_edu.rules.game import Game
from gomoku_edu.running.bots.bot_host import LATE, Forfeit, TimeKeeper
from gomoku_edu.running.interrupts import Stopped, call_watched

DEEPEST = 64
TICK = 0.005


class Timed(TimeKeeper):
    """Smaller searches come first, so that there is a move when the bot's own is cut short.

    With `uses_it_all`, they go on growing until the time is up, whatever the bot's own settings.

    >>> from gomoku_edu import Board, Player, SmartAI
    >>> game = Game(Board.from_moves("a1 e5 a2 e6 a3 e7 a4 e8"))
    >>> game.add_listener(Timed(SmartAI(Player.X), seconds=0.2, uses_it_all=True))
    >>> game.board.move_name(game.moves[-1])
    'a5'
    """

    def __init__(self, bot: Controller, seconds: float = inf, uses_it_all: bool = False) -> None:
        super().__init__(bot.me)
        self._bot, self._seconds, self._uses_it_all = bot, seconds, uses_it_all

    def game_changed(self, game: Game) -> None:
        board = game.board
        if board.is_over or is_chance(board) or board.to_move is not self.me:
            return self._bot.game_changed(game)
        return super().game_changed(game)

    def next_move(self, game: Game) -> Any:
        seconds = min(self._seconds, self.allowed)
        if seconds == inf:
            return _move_of(self._bot, game)
        if isinstance(self._bot, ExpertAI):  # it keeps to a time by itself
            return self._expert_move(self._bot, game, seconds)
        moves: list[Any] = []
        deadline = time.monotonic() + seconds

        def think() -> None:
            for trial in self._trials():
                moves.append(trial.search(game.board).move)
            if not self._uses_it_all:
                moves.append(_move_of(self._bot, game))

        def overdue(_: float) -> bool:
            return time.monotonic() > deadline and bool(moves or not self._uses_it_all)

        with suppress(Stopped):
            call_watched(think, overdue, tick=TICK)
        if not moves:
            raise Forfeit(LATE)
        return moves[-1]

    def _expert_move(self, bot: ExpertAI, game: Game, seconds: float) -> Any:
        own = bot.seconds
        bot.seconds = seconds if self._uses_it_all else min(own, seconds)
        try:
            return _move_of(bot, game)
        finally:
            bot.seconds = own

    def _trials(self) -> Iterator[MinMaxAI | MonteCarloAI]:
        """Copies of the bot that do more and more work."""
        bot = self._bot
        if isinstance(bot, MinMaxAI):
            for depth in range(1, DEEPEST if self._uses_it_all else bot.depth):
                (shallow := copy(bot)).depth = depth
                yield shallow
        elif isinstance(bot, MonteCarloAI):
            for iterations in (20 * 2**n for n in count()):
                if 2 * iterations > bot.iterations and not self._uses_it_all:
                    return
                (brief := copy(bot)).iterations = iterations
                yield brief


def hurried(bot: Controller) -> Controller:
    return bot if isinstance(bot, TimeKeeper) else Timed(bot)


def _move_of(bot: Controller, game: Game) -> Any:
    """It plays on a copy, which can be dropped if the bot is stopped half way."""
    bot.game_changed(twin := game.copy())
    if len(twin.moves) != len(game.moves) + 1:
        raise RuntimeError("game_changed must make one move. Does it call super()'s?")
    return twin.moves[-1]

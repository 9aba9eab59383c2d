"""Who plays each side in `play`, and asking an AI for its move."""

import os
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from gomoku_edu.players.controller import Controller, DumbAI, RandomAI
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.belongings import Belongings
from gomoku_edu.running.bots.entrant import from_file, is_engine, without_ending
from gomoku_edu.running.bots.remote import RemoteBot
from gomoku_edu.search.arguments import check_depth

HUMAN = "Human"
Maker = Callable[[Player], Controller | None]


class Lookahead(MinMaxAI):
    """The opponent in a game that we know nothing about. An unfinished game is worth 0 to it."""

    def moves(self, board: Any) -> list[Any]:
        return list(board.legal_moves())

    def estimate(self, board: Any) -> float:
        return 0


class Players:
    """The menu of players for each side, and the one chosen. A human is None."""

    def __init__(
        self, x: Any, o: Any, start: Any, first: Player, depth: int, seconds: float = 1.0
    ) -> None:
        self._start, self._seconds = start, seconds
        self._engines: list[RemoteBot] = []
        self._on_board = isinstance(start, Board)
        self._usual: type[MinMaxAI] = SmartAI if self._on_board else Lookahead
        self._algorithm = "expectimax" if hasattr(start, "outcomes") else None
        self.usual, self.depth = self._usual.__name__, check_depth(depth, least=1)
        self.menus = {side: self._usual_menu() for side in Player}
        self.names: dict[Player, str] = {}
        self.ais: dict[Player, Controller | None] = {}
        given = {Player.X: x, Player.O: o}
        if x is None and o is None:
            given[first] = HUMAN
        for side, who in given.items():
            if who is None:  # a human meets the usual AI, and an AI meets a human
                who = self.usual if str(given[side.opponent]).lower() == "human" else HUMAN
            self.choose(side, self._add_to_menu(side, who))

    def adviser(self, side: Player) -> MinMaxAI:
        """The AI that gives hints, and opinions of moves that no search chose."""
        return self._usual(side, self.depth, algorithm=self._algorithm)

    def choose(self, side: Player, name: str) -> None:
        self.ais[side], self.names[side] = self.make(side, name), name

    def end_engines(self, even_playing: bool = False) -> None:
        """End the processes of those that have left the board. An engine restarts when asked."""
        for engine in self._engines:
            if even_playing or engine not in self.ais.values():
                engine.close()

    def make(self, side: Player, name: str) -> Controller | None:
        """The usual AI gets this depth, though the menu may be a copy of another's."""
        return self.adviser(side) if name == self.usual else self.menus[side][name](side)

    def copy(self) -> "Players":
        """The players as they are now, whatever is chosen later."""
        twin = copy(self)
        twin.names, twin.ais = dict(self.names), dict(self.ais)
        twin.menus = {side: dict(menu) for side, menu in self.menus.items()}
        return twin

    def return_to(self, earlier: "Players") -> None:
        self.depth, self.names, self.ais = earlier.depth, earlier.names, earlier.ais
        self.menus = {side: self.menus[side] | earlier.menus[side] for side in Player}

    def move_human_to(self, side: Player) -> None:
        """If one human is playing, on the other side, change places."""
        name = self.names[side]
        if name != HUMAN and self.names[side.opponent] == HUMAN:
            self.choose(side.opponent, name if name in self.menus[side.opponent] else self.usual)
            self.choose(side, HUMAN)

    def set_depth(self, depth: int) -> None:
        """It applies to the usual AI of the menu. An AI that you made keeps its own depth."""
        self.depth = depth
        for side, name in self.names.items():
            if name == self.usual:
                self.choose(side, name)

    @property
    def no_human(self) -> bool:
        return all(ai is not None for ai in self.ais.values())

    def _usual_menu(self) -> dict[str, Maker]:
        others = [*[ExpertAI] * self._on_board, MonteCarloAI, RandomAI, DumbAI]
        menu: dict[str, Maker] = {HUMAN: lambda side: None, self.usual: self.adviser}
        return menu | {kind.__name__: kind for kind in others}

    def _add_to_menu(self, side: Player, who: Any) -> str:
        usual = {name.lower(): name for name in self._usual_menu()}
        if isinstance(who, str) and who.lower() in usual:
            return usual[who.lower()]
        if isinstance(who, str | os.PathLike):
            return self._add_engine(side, Path(who).expanduser().absolute())
        if not self._on_board and {who if callable(who) else type(who)} & {SmartAI, ExpertAI}:
            raise TypeError(
                "SmartAI and ExpertAI play only on a Board. Leave the AI out, or subclass "
                "MinMaxAI with this game's own `moves` and `estimate`."
            )
        if who in (SmartAI, ExpertAI, MonteCarloAI, RandomAI, DumbAI):
            return str(who.__name__)
        ai = _controller(side, who)
        name = type(ai).__name__ + (" (yours)" if type(ai).__name__.lower() in usual else "")
        self.menus[side][name] = lambda _: ai
        if isinstance(who, type):  # a class can play the other side too
            self.menus[side.opponent].setdefault(name, lambda other: _controller(other, who))
        return name

    def _add_engine(self, side: Player, path: Path) -> str:
        if not is_engine(path):
            raise TypeError(
                f'{side.name.lower()} must be "human" or an AI such as SmartAI({side!r}), or the '
                f"path of a program named pbrain-*. There is no such program at {path}."
            )
        entrant = from_file(path, without_ending(path).name).with_files(Belongings())
        entrant.check_game(self._start)
        for each in Player:  # it can play the other side too
            if each is side or entrant.name not in self.menus[each]:
                self._engines.append(engine := RemoteBot(each, entrant, self._seconds))
                self.menus[each][entrant.name] = partial(_itself, engine)
        return entrant.name


def _itself(ai: Controller, side: Player) -> Controller:
    return ai


def _controller(side: Player, who: Any) -> Controller:
    keyword = side.name.lower()
    try:
        ai = who(side) if callable(who) else who
    except TypeError as error:
        raise TypeError(
            f"{error}. Make the AI yourself: play({keyword}=MyAI({side!r}, ...))."
        ) from None
    if not isinstance(ai, Controller):
        raise TypeError(
            f'{keyword} must be "human" or an AI such as SmartAI({side!r}), not {who!r:.60}.'
        )
    if not hasattr(ai, "me"):
        raise TypeError(f"{type(ai).__name__} has no `me`. Call super().__init__(me) in __init__.")
    if ai.me is not side:
        raise ValueError(
            f"{ai!r} plays {ai.me}, so pass it as {ai.me.name.lower()}=, not {keyword}=."
        )
    return ai


def ask(ai: Controller, game: Game) -> Any:
    """The AI's move. It plays on a copy, so a late or wrong answer cannot touch the real game."""
    played = len(game.moves)
    ai.game_changed(game)
    if len(game.moves) <= played:
        raise ValueError(f"{type(ai).__name__} made no move. Its game_changed must submit one.")
    return game.moves[played]

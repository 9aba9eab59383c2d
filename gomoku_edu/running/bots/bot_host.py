"""A bot in a tournament, as a guest of the referee."""

import inspect
import pickle
import random
import sys
import traceback
from collections.abc import Callable
from math import inf
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import gomoku_edu
from gomoku_edu.players.controller import Controller
from gomoku_edu.rules.chance import is_chance
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.game import Game, GameListener
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import all_moves

_PACKAGE = str(Path(gomoku_edu.__file__).parent)
LATE = "ran out of time"


class Forfeit(Exception):
    """The bot lost by its own fault. The message goes after its name: "ran out of time"."""


class TimeKeeper(Controller):
    """A controller of ours that its host keeps informed."""

    allowed: float = inf  # the seconds for this move

    def begin(self, board: Any) -> None:
        """Get ready for a game, before the clock starts."""

    def leave(self) -> None:
        """The game is over."""


class Ticket(NamedTuple):
    """A move of any game, in a form that another process can read without its class."""

    text: str
    place: int  # among the position's moves
    among: int

    @classmethod
    def of(cls, position: Any, move: Any) -> "Ticket":
        moves = all_moves(position)
        return cls(repr(move), moves.index(move) if move in moves else -1, len(moves))

    def move_in(self, position: Any) -> Any:
        """By its text, as a set's order differs between processes; if that fails, by its place."""
        moves = all_moves(position)
        same = [move for move in moves if repr(move) == self.text]
        if len(same) != 1 and (self.among != len(moves) or self.place < 0):
            raise IllegalMoveError(f"{self.text:.60} is not legal here.")
        return same[0] if len(same) == 1 else moves[self.place]


class BotHost(GameListener):
    """One bot in one game. The referee calls each method through `attempt`."""

    bot: Any = None
    game_module: ModuleType | None = None

    def attempt(self, method: str, *arguments: Any) -> tuple[Any, str]:
        """The method's answer, or else what the bot did wrong."""
        try:
            return getattr(self, method)(*arguments), ""
        except BaseException as error:
            return None, _describe(error).encode(errors="replace").decode()

    def run_file(self, source: bytes, name: str) -> list[str]:
        """Run a .py file as if it lay in the working folder, and list the bots in it."""
        module = self.game_module  # run again, the game's own file would make other classes
        if module is None or Path(module.__file__ or "").name != name:
            module = sys.modules["tournament_bot"] = ModuleType("tournament_bot")
            module.__file__ = path = str(Path.cwd() / name)
            exec(compile(source, path, "exec"), vars(module))
        self.names = vars(module)
        if callable(self.names.get("bot")):
            return ["bot"]
        return [name for name, value in self.names.items() if _is_own_bot(name, value, module)]

    def prepare(self, seed: int, search_path: list[str], game_module: bytes) -> None:
        # Its own helper.py comes before the instructor's, but its random.py after Python's.
        sys.path[:] = dict.fromkeys([*sys.path, str(Path.cwd()), *search_path])
        if game_module:
            module = self.game_module = pickle.loads(game_module)
            sys.modules.setdefault(module.__name__, module)
        random.seed(seed)

    def create(self, maker: bytes | str, me: Player, start: bytes) -> None:
        """Make the bot from a pickled class or function, or from one that `run_file` listed."""
        self.leave()
        make = pickle.loads(maker) if isinstance(maker, bytes) else self.names[maker]
        seed = inspect.signature(make).parameters.get("seed")
        wants_seed = seed is not None and seed.default is None
        self.bot = make(me, seed=random.getrandbits(32)) if wants_seed else make(me)
        if not isinstance(self.bot, Controller):
            raise TypeError(f"it gave {self.bot!r:.60}, which is not a Controller.")
        if getattr(self.bot, "me", None) is not me:
            raise TypeError(f"it must play as {me} here. Pass `me` on to super().__init__(me).")
        self.game, self.is_listening = Game(pickle.loads(start)), False
        if isinstance(self.bot, TimeKeeper):
            self.bot.begin(self.game.board)

    def wrap(self, wrapper: Callable[[Controller], Controller]) -> None:
        self.bot = wrapper(self.bot)

    def leave(self) -> None:
        if isinstance(self.bot, TimeKeeper):
            self.bot.leave()

    def move(self, tickets: list[Ticket], seconds: float) -> Ticket:
        """Catch up with the game. As in any Game, the bot listens, and moves on its turn."""
        game, self.asked_at = self.game, len(tickets)
        if isinstance(self.bot, TimeKeeper):
            self.bot.allowed = seconds
        if len(game.moves) == len(tickets) and self.is_listening:
            self.game_changed(game)  # its turn has come again at once
        for ticket in tickets[len(game.moves) :]:
            game.submit_move(game.board.to_move, ticket.move_in(game.board))
        self.is_listening = True
        game.add_listener(self)  # only the first time does this do anything
        if len(game.moves) != len(tickets) + 1:
            raise RuntimeError("game_changed must make one move. Does it call super()'s?")
        return Ticket.of(game.history[-2], game.moves[-1])

    def game_changed(self, game: Game) -> None:
        """Pass the news on. A second turn in a row waits until the clock has started for it."""
        board = game.board
        its_turn = not (board.is_over or is_chance(board)) and board.to_move is self.bot.me
        if not its_turn or len(game.moves) == self.asked_at:
            self.bot.game_changed(game)


def _is_own_bot(name: str, value: Any, module: ModuleType) -> bool:
    if not (isinstance(value, type) and issubclass(value, Controller)):
        return False
    try:
        inspect.signature(value).bind(Player.X)
    except TypeError:
        return False
    own = value.__module__ == module.__name__ and name == value.__name__
    return own and not name.startswith("_") and not inspect.isabstract(value)


def _describe(error: BaseException) -> str:
    """What the bot did, and where in its own code."""
    if isinstance(error, Forfeit):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    message = " ".join(str(error).split())[:300]
    if isinstance(error, IllegalMoveError | UnreadableMoveError) and not theirs:
        return f"played an illegal move: {message}"
    where = f" (in {theirs[-1].name}, line {theirs[-1].lineno})" if theirs else ""
    return f"raised {type(error).__name__}{': ' * bool(message)}{message}{where}"

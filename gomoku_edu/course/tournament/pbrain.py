"""`gomoku-edu pbrain`: any bot as an engine, at the brain's end of the Gomocup protocol.

The bot runs in a process of its own. So nothing that it prints or reads touches the protocol,
and there is an answer in time even if it hangs.
"""

import re
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import chain, takewhile, zip_longest
from math import inf
from pathlib import Path

from gomoku_edu.course.tournament.entrants import gather
from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.grid import MAX_SIZE
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.bot_host import LATE, Forfeit
from gomoku_edu.running.bots.engine import NO_LIMIT
from gomoku_edu.running.bots.entrant import Entrant
from gomoku_edu.running.bots.remote import RemoteBot
from gomoku_edu.running.interrupts import ending_tidily

RULES = {1: "exactly five", 2: "a continuous game", 4: "renju", 8: "caro"}
QUICKEST = 0.25  # seconds, when the manager says "as fast as possible"
MOVES_TO_COME = 20  # the time left in a match is shared among so many


@dataclass
class Limits:
    """What INFO has said, in seconds."""

    turn: float = inf
    match: float = inf
    left: float = inf
    rule: int = 0

    def hear(self, key: str, value: int) -> None:
        if key == "timeout_turn":
            self.turn = value / 1000 if value > 0 else QUICKEST
        elif key == "timeout_match":
            self.match = self.left = value / 1000 if value > 0 else inf
        elif key == "time_left":
            self.left = value / 1000 if value < NO_LIMIT else inf
        elif key == "rule":
            self.rule = value

    def for_this_move(self) -> float:
        """
        >>> Limits(turn=5, left=180).for_this_move(), Limits(turn=5, left=10).for_this_move()
        (5, 0.5)
        """
        return min(self.turn, self.left / MOVES_TO_COME)

    def check_rule(self) -> None:
        if self.rule:
            names = [name for bit, name in RULES.items() if self.rule & bit]
            raise ValueError(
                f"rule {self.rule} ({', '.join(names) or 'unknown'}) is not supported. "
                "Choose freestyle, rule 0, where five or more in a row win."
            )


class Brain:
    """Answers a manager's lines. `stones` says, in the order of play, whether each is ours."""

    def __init__(self, entrant: Entrant, lines: Iterator[str]) -> None:
        self.lines, self.limits = lines, Limits()
        self.empty: Board | None = None
        self.stones: dict[Location, bool] = {}
        self.name = entrant.name
        # START does not say which side is ours, and a bot may be slow to make. So both get ready.
        self.bots = {side: RemoteBot(side, entrant) for side in Player}

    def serve(self) -> None:
        commands = {
            "ABOUT": self.about, "START": self.start, "RECTSTART": self.start, "INFO": self.info,
            "RESTART": self.restart, "BEGIN": self.begin, "TURN": self.turn, "BOARD": self.board,
            "TAKEBACK": self.take_back,
        }  # fmt: skip
        for line in self.lines:
            command, *rest = line.split(maxsplit=1)
            if command.upper() == "END":
                return
            try:
                known = commands.get(command.upper())
                answer = known("".join(rest)) if known else f"UNKNOWN {command[:40]}"
            except ValueError as error:
                answer = f"ERROR {error}"
            except Forfeit as fault:
                answer = f"ERROR {self.name} {fault}"
            if answer:
                _say(answer)

    def about(self, _: str) -> str:
        name = self.name.replace('"', "'")
        return f'name="{name}", version="{version("gomoku-edu")}", author="gomoku-edu"'

    def info(self, text: str) -> str:
        """INFO is never answered, so a rule that we do not play is refused at the next move."""
        with suppress(ValueError):
            key, value = text.lower().split()
            self.limits.hear(key, int(value))
        return ""

    def start(self, text: str) -> str:
        self.empty, sides = None, _numbers(text, (1, 2), "START 15")
        if not all(5 <= side <= MAX_SIZE for side in sides):
            raise ValueError(f"size {text} is not supported. Choose from 5 to {MAX_SIZE}.")
        self.empty = Board((sides[-1], sides[0]))
        return self.restart("")

    def restart(self, _: str) -> str:
        self.stones, self.limits.left = {}, self.limits.match
        for getting_ready in [bot.get_ready(self._empty_board()) for bot in self.bots.values()]:
            getting_ready.result()
        return "OK"

    def begin(self, _: str) -> str:
        return self._move(self.stones)

    def turn(self, text: str) -> str:
        col, row = _numbers(text, (2,), "TURN 7,7")
        return self._move(self.stones | {self._free_cell(col, row): False})

    def board(self, _: str) -> str:
        lines = list(takewhile(lambda line: line.upper() != "DONE", self.lines))
        self.stones = {}
        for line in lines:
            col, row, owner = _numbers(line, (3,), "7,7,1")
            if owner not in (1, 2):
                raise ValueError(f"{line}: a stone is 1 (mine) or 2 (the opponent's).")
            self.stones[self._free_cell(col, row)] = owner == 1
        return self._move(self.stones)

    def take_back(self, text: str) -> str:
        col, row = _numbers(text, (2,), "TAKEBACK 7,7")
        if self.stones.pop(Location(row, col), None) is None:
            raise ValueError(f"there is no stone at {col},{row}.")
        return "OK"

    def _empty_board(self) -> Board:
        if self.empty is None:
            raise ValueError("there is no board yet. Send START and its size first.")
        return self.empty

    def _free_cell(self, col: int, row: int) -> Location:
        if (cell := Location(row, col)) not in self._empty_board().locations:
            raise ValueError(f"{col},{row} is off the board.")
        if cell in self.stones:
            raise ValueError(f"{col},{row} is already taken.")
        return cell

    def _move(self, stones: dict[Location, bool]) -> str:
        """The stones are kept only if there is a move, as a manager may try again."""
        began, seconds = time.monotonic(), self.limits.for_this_move()
        self.limits.check_rule()
        game = game_of(self._empty_board(), stones)
        # The manager's clock is on the wall. So the bot aims early, and we wait a little longer.
        thought = self.bots[game.board.to_move].think(game, began + 0.8 * seconds - 0.02)
        wait([thought], None if seconds == inf else max(0.95 * seconds - 0.01, 0.02))
        if (move := _in_time(thought)) is None:
            _say(f"MESSAGE {self.name} {LATE}, so any nearby cell is played.")
            move = adjacent_moves(game.board)[0]
        self.stones = stones | {move: True}
        self.limits.left -= time.monotonic() - began
        return f"{move.col},{move.row}"


def game_of(empty: Board, stones: dict[Location, bool]) -> Game:
    """A game in which it is our turn. Stones that no game leads to are set up at its start.

    >>> game_of(Board(), {Location(4, 4): False}).board
    <Board 9×9, X:e5, O to move>
    """
    ours, theirs = ([cell for cell in stones if stones[cell] is mine] for mine in (True, False))
    me = Player.O if len(theirs) > len(ours) else Player.X
    marks = dict.fromkeys(ours, me.mark) | dict.fromkeys(theirs, me.opponent.mark)
    rows = [
        "".join(marks.get(Location(row, col), ".") for col in range(empty.cols))
        for row in range(empty.rows)
    ]
    board = Board.from_diagram(rows, to_move=me)
    if board.is_over:
        raise ValueError("the game is over, so there is no move to make.")
    if len(theirs) - len(ours) not in (0, 1):
        return Game(board)
    game, sides = Game(empty), (ours, theirs) if me is Player.X else (theirs, ours)
    for cell in filter(None, chain(*zip_longest(*sides))):
        game.submit_move(game.board.to_move, cell)
    return game


def _in_time(thought: "Future[Location]") -> Location | None:
    """The move, or None if the bot was late. Any other fault is raised."""
    if not thought.done():
        thought.cancel()
        return None
    return None if str(thought.exception()).startswith(LATE) else thought.result()


def _numbers(text: str, counts: tuple[int, ...], example: str) -> list[int]:
    parts = re.split(r"\s*,\s*", text)
    if len(parts) not in counts or not all(re.fullmatch(r"-?\d{1,9}", part) for part in parts):
        raise ValueError(f"cannot read {text[:40]!r}. Write it like {example}")
    return list(map(int, parts))


def _say(line: str) -> None:
    print(" ".join(line.split()), flush=True)


def _the_bot(name: Path) -> Entrant:
    with warnings.catch_warnings(record=True) as left_out:
        warnings.simplefilter("always", UserWarning)
        found = gather([name], workers=1, client=None)
    if not found:
        raise ValueError(left_out[0].message if left_out else f"{name} has no bot.")
    if len(found) > 1:
        names = ", ".join(each.name for each in found)
        raise ValueError(f"{name} has several bots: {names}. Choose one with `bot = ...`.")
    if found[0].fault:
        raise ValueError(f"{found[0].name} {found[0].fault}")
    return replace(found[0], is_hurried=True)


@ending_tidily()
def run_pbrain_command(name: Path) -> int:
    """Answer the manager on stdin until it says END, or has gone."""
    lines = (line.decode(errors="replace").strip("\ufeff \t\r\n") for line in sys.stdin.buffer)
    brain = Brain(_the_bot(name), filter(str.strip, lines))
    try:
        brain.serve()
    finally:
        for bot in brain.bots.values():
            bot.close(wait=True)
    return 0

"""The manager's end of the Gomocup protocol: a program in any language, as a controller.

It lives in a `BotHost`, whose supervisor keeps the clock and ends the program and its children.
The protocol writes a cell as "column,row", from zero at the top left.
"""

import errno
import filecmp
import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.bot_host import Forfeit, TimeKeeper
from gomoku_edu.running.guest import MEGABYTE
from gomoku_edu.running.serving import KEPT_OUTPUT

NO_LIMIT = 2**31 - 1  # the protocol's time_left, when only each move is timed
MEMORY = 256 * MEGABYTE  # well under our limit, as engines fill what they are offered
LONGEST_LINE = 1000
CELL = r"(-?\d{1,9})\s*,\s*(-?\d{1,9})"


class Engine(TimeKeeper):
    """`program` is where it lay. The working folder has a copy that is fit to be run."""

    def __init__(self, me: Player, program: str) -> None:
        super().__init__(me)
        self._last_move: Location | None = None
        self._output: queue.Queue[bytes] = queue.Queue(16)  # b"" is its end
        self._complaint: deque[str] = deque([""], maxlen=1)  # what it last wrote to stderr
        _adopt_orphans()
        command, pipe = _command(Path(program)), subprocess.PIPE
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise Forfeit(_why_it_will_not_run(error, command)) from None
        self._lines = self._read_lines()
        self._listener = threading.Thread(target=self._read_complaints, daemon=True)
        self._listener.start()
        for job in (self._read_output, self._await_a_crash):
            threading.Thread(target=job, daemon=True).start()

    def begin(self, board: Board) -> None:
        square = board.rows == board.cols
        command = f"START {board.rows}" if square else f"RECTSTART {board.cols},{board.rows}"
        self._send(command)
        reply = self._wait_for(r"(OK|ERROR|UNKNOWN)\b.*")
        if reply[1].upper() != "OK":
            advice = " Many engines need a size of 15 or 20." * (command != "START 20")
            raise Forfeit(f"answered {command} with {reply[0]!r:.100}.{advice}")

    def next_move(self, game: Game) -> Location:
        board = game.board
        if self._last_move is None:
            turn = round(min(1000 * self.allowed, NO_LIMIT))
            limits = {"timeout_turn": turn, "timeout_match": 0, "max_memory": MEMORY, "rule": 0}
            self._send(*(f"INFO {key} {value}" for key, value in limits.items()))
        self._send(f"INFO time_left {NO_LIMIT}", *self._question(game))
        col, row = self._answer()
        if (cell := Location(row, col)) not in board.locations:
            raise Forfeit(f"played an illegal move: {col},{row} is off the board")
        if board[cell] is not None:
            taken = f"{col},{row} ({board.move_name(cell)}) is already taken"
            again = ". That was its last answer too" * (cell == self._last_move)
            raise Forfeit(f"played an illegal move: {taken}{again}")
        self._last_move = cell
        return cell

    def leave(self) -> None:
        self._send("END")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._process.kill()

    def _question(self, game: Game) -> list[str]:
        """The fewest words that bring the engine up to date, and ask for its move."""
        cells = [*game.history[0].stones, *game.moves]
        if not cells:
            return ["BEGIN"]
        if self._last_move or (len(cells) == 1 and game.board[cells[0]] is not self.me):
            return [f"TURN {cells[-1].col},{cells[-1].row}"]
        owners = [1 if game.board[cell] is self.me else 2 for cell in cells]
        stones = [f"{c.col},{c.row},{owner}" for c, owner in zip(cells, owners, strict=True)]
        return ["BOARD", *stones, "DONE"]

    def _answer(self) -> tuple[int, int]:
        while True:
            reply = self._wait_for(rf"(SUGGEST\s+)?{CELL}|ERROR\b.*")
            if reply[2] is None:
                raise Forfeit(f"answered {reply[0]!r:.100}")
            if not reply[1]:
                return int(reply[2]), int(reply[3])
            self._send(f"PLAY {reply[2]},{reply[3]}")

    def _send(self, *lines: str) -> None:
        """The protocol's CR LF is Windows' line break. Elsewhere, many engines choke on the CR."""
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as reading will find
            self._process.stdin.write("".join(line + os.linesep for line in lines).encode())
            self._process.stdin.flush()

    def _wait_for(self, pattern: str) -> re.Match[str]:
        """Like other managers, pass over every other line: MESSAGE, DEBUG, or a stray print."""
        wanted = re.compile(pattern, re.IGNORECASE)
        for line in self._lines:
            if found := wanted.fullmatch(line.strip()):
                return found
        raise Forfeit(self._how_it_ended())

    def _read_lines(self) -> Iterator[str]:
        """A line may end in CR alone, so readline would wait for more."""
        unfinished = ""
        while text := self._output.get().decode(errors="replace"):
            sys.stdout.write(text)  # the supervisor counts this, and keeps its start
            *lines, unfinished = re.split("[\r\n]", unfinished[:LONGEST_LINE] + text)
            yield from lines

    def _read_output(self) -> None:
        assert self._process.stdout
        while data := os.read(self._process.stdout.fileno(), 2**16):
            self._output.put(data)
        self._output.put(b"")

    def _await_a_crash(self) -> None:
        """Its output does not end with it, if a child of its holds the pipe open."""
        if self._process.wait() != 0:
            time.sleep(0.1)  # for its last words to be read first
            self._output.put(b"")

    def _read_complaints(self) -> None:
        """Keep the last line that is not indented: in a traceback, that names the error."""
        assert self._process.stderr
        while line := self._process.stderr.readline(LONGEST_LINE).decode(errors="replace"):
            if not line[0].isspace():
                self._complaint.append(line.strip().replace(f"{Path.cwd()}{os.sep}", ""))

    def _how_it_ended(self) -> str:
        code = self._process.wait()
        self._listener.join(0.1)
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        words = self._complaint[0]
        return f"crashed or ended without an answer ({how}){': ' * bool(words)}{words:.300}"


def instead_of_an_answer(printed: str) -> str:
    """What an engine had printed when it was stopped.

    >>> instead_of_an_answer("DEBUG depth 1\\n7 7\\n")
    "It printed '7 7', but no answer on a line of its own."
    """
    lines = [line.strip() for line in printed.splitlines() if line.strip()]
    if not lines:
        return "It printed nothing."
    whole = lines[:-1] if len(printed) >= KEPT_OUTPUT else lines
    stray = (line for line in whole if not line.upper().startswith(("MESSAGE", "DEBUG")))
    return f"It printed {next(stray, lines[0])[:60]!r}, but no answer on a line of its own."


def _command(program: Path) -> list[str]:
    """It runs where it lay, as it looks for its data there. If it cannot, its copy runs."""
    copy, ending = Path.cwd() / program.name, program.suffix.lower()
    if ending == ".py":
        return [sys.executable, "-u", str(copy)]
    is_fit = os.access(program, os.R_OK if ending == ".jar" else os.X_OK)
    if not (is_fit and filecmp.cmp(program, copy, shallow=False)):
        program = copy
        program.chmod(0o755)  # a zip file, or a course platform, drops the right to run it
    return ["java", "-jar", str(program)] if ending == ".jar" else [str(program)]


def _why_it_will_not_run(error: OSError, command: list[str]) -> str:
    if command[0] == "java":
        return "needs Java, and there is no `java` command here"
    if error.errno == errno.ENOENT:
        return "needs a program that is not installed here. Check its #! line"
    if error.errno == errno.ENOEXEC:
        return "is not a program for this computer. Compile it here, or give a script a #! line"
    return f"cannot be run here: {error.strerror}"


def _adopt_orphans() -> None:
    """What an engine leaves running becomes our child, so that the supervisor finds it."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER

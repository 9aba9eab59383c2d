"""A bot that has not been started: its code and its files, which can travel to any process."""

import pickle
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from gomoku_edu.files import as_python
from gomoku_edu.rules.board import Board
from gomoku_edu.running import platform
from gomoku_edu.running.bots.belongings import Belongings
from gomoku_edu.running.bots.engine import Engine

ENGINE_ENDINGS = ("", ".py", ".jar", ".exe", ".bat", ".cmd", ".sh", ".out", ".bin")


@dataclass(frozen=True)
class Entrant:
    """A bot. It carries its code and its files, as a cluster's workers may not share our disk."""

    name: str
    maker: bytes | str = ""  # a pickled class or function, or the name of one in the file
    file: tuple[bytes, str] | None = None  # its content and its path
    fault: str = ""  # why the file cannot be run
    files: dict[str, bytes] = field(default_factory=dict)  # for its working folder
    is_engine: bool = False  # is the file a program that speaks the Gomocup protocol?
    needs_board: bool = False
    is_hurried: bool = False  # when its time is up, it gives the best move that it has so far
    game_module: bytes = b""  # the referee's own, pickled, for the bot to import

    def with_files(self, belongings: Belongings) -> "Entrant":
        if self.file:
            content, path = self.file[0], Path(self.file[1])
            return replace(self, files=belongings.of_file(path, content) | {path.name: content})
        if isinstance(self.maker, bytes):
            return replace(self, files=belongings.of_pickle(self.maker))
        return self

    def check_game(self, start: Any) -> None:
        """Refuse a game that this bot is known not to play."""
        if self.is_engine and (type(start) is not Board or start.win_length != 5):
            raise ValueError(
                f"{self.name} speaks the Gomocup protocol, which knows only five in a row. "
                "Leave it out, or play on a plain Board."
            )
        if self.needs_board and not isinstance(start, Board):
            raise ValueError(
                f"{self.name} plays only on a Board. In {type(start).__name__}, try MonteCarloAI."
            )


def is_engine(path: Path) -> bool:
    """Is this a program named pbrain-*? Its source, such as pbrain-ann.cpp, is not.

    A course platform may have put the student's name in front, as in ann_126_pbrain-ai.
    """
    if not (re.search("(^|_)pbrain-", path.name.lower()) and path.is_file()):
        return False
    if path.suffix.lower() in ENGINE_ENDINGS or path.suffix[1:].isdigit():
        return True
    with suppress(OSError), path.open("rb") as file:
        return file.read(2) == b"#!"
    return False


def without_ending(path: Path) -> Path:
    """
    >>> [without_ending(Path(name)).name for name in ("bot.py", "pbrain-a.exe", "pbrain-v1.2")]
    ['bot', 'pbrain-a', 'pbrain-v1.2']
    """
    return path.with_suffix("") if path.suffix.lower() in ENGINE_ENDINGS else path


def from_file(path: Path, name: str) -> Entrant:
    """An engine, or a .py file that may hold bots."""
    try:
        content = path.read_bytes()
    except OSError as error:
        return Entrant(name, fault=f"could not be read: {error.strerror}")
    if path.suffix.lower() == ".py":
        content = as_python(content)
    elif content.startswith(b"#!") and b"\r" in content.partition(b"\n")[0]:
        content = content.replace(b"\r\n", b"\n")  # a script that was saved on Windows
    if not is_engine(path):
        return Entrant(name, file=(content, str(path)))
    if platform.IN_BROWSER:
        raise ValueError(
            f"{path.name} is a program of its own, which a browser cannot start. "
            "Use a Python that is installed on your computer."
        )
    maker = pickle.dumps(partial(Engine, program=str(path)))
    return Entrant(name, maker, (content, str(path)), is_engine=True)


def search_path() -> list[str]:
    """Where we import from, in words that mean the same in a bot's folder."""
    return [str(Path(folder).absolute()) for folder in sys.path]

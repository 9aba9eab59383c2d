"""From classes, functions, files and folders to named bots that can travel to any process."""

import inspect
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gomoku_edu.course.pool import run_all
from gomoku_edu.course.tournament.belongings import OWN_FOLDER, Belongings
from gomoku_edu.course.tournament.bot import Bot, Forfeit
from gomoku_edu.files import as_python
from gomoku_edu.players.controller import Controller
from gomoku_edu.rules.player import Player
from gomoku_edu.running.packing import pack

LOADING_SECONDS = 10  # to run a bot's file, and again for its __init__


@dataclass(frozen=True)
class Entrant:
    """A bot. It carries its code and its files, as a cluster's workers may not share our disk."""

    name: str
    maker: bytes | str = ""  # a pickled class or function, or the name of one in the file
    file: tuple[bytes, str] | None = None  # its source and its path
    fault: str = ""  # why the file cannot be run
    files: dict[str, bytes] = field(default_factory=dict)  # for its working folder

    def load(self, process: Bot, seed: int, search_path: list[str]) -> list[str]:
        """Run the file, if there is one, and list the bots in it."""
        process.ask("seed", seed, search_path, seconds=LOADING_SECONDS)
        if self.file is None:
            return []
        source, name = self.file[0], Path(self.file[1]).name
        return list(process.ask("run_file", source, name, seconds=LOADING_SECONDS))


def search_path() -> list[str]:
    """Where we import from, in words that mean the same in a bot's folder."""
    return [str(Path(folder).absolute()) for folder in sys.path]


def gather(bots: Any, *, workers: int | None, client: Any) -> list[Entrant]:
    """The entrants, in the order given, each with a name of its own."""
    belongings = Belongings()
    given = [_with_files(each, belongings) for each in _named(bots)]
    files = [(number, each, search_path()) for number, each in enumerate(given) if each.file]
    found = dict(run_all(_look_inside, files, workers=workers, client=client)) if files else {}
    entrants = []
    for number, entrant in enumerate(given):
        inside = found.get(number, [entrant])
        if inside and inside[0].fault and _is_a_helper(entrant, given):
            inside = []  # a part of a package, for one, cannot be run alone
        entrants += inside
        if entrant.file and not inside:
            warnings.warn(
                f"{entrant.file[1]} is left out, as it has no bot. Define a Controller subclass "
                "that needs only `me`, or write `bot = ...` to name a class or a function.",
                stacklevel=3,
            )
    if len(entrants) < 2:
        raise ValueError(
            f"A tournament needs two bots or more, not {len(entrants)}. "
            "Give a list of classes or .py files, like [SmartAI, RandomAI]."
        )
    return _told_apart(entrants)


def _with_files(entrant: Entrant, belongings: Belongings) -> Entrant:
    if entrant.file:
        source, path = entrant.file[0], Path(entrant.file[1])
        return replace(entrant, files={path.name: source} | belongings.of_file(path, source))
    if isinstance(entrant.maker, bytes):
        return replace(entrant, files=belongings.of_pickle(entrant.maker))
    return entrant


def _is_a_helper(entrant: Entrant, everyone: list[Entrant]) -> bool:
    """Does another of the files import this one, or the package that it is in?"""
    for other in everyone:
        if entrant.file and other.file and other is not entrant:
            path, folder = Path(entrant.file[1]), Path(other.file[1]).parent
            if path.is_relative_to(folder):
                module = os.fsencode(path.relative_to(folder).with_suffix("").parts[0])
                line = rb"^\s*(from|import( .*,)?) +%b\b" % re.escape(module)
                if re.search(line, other.file[0], re.MULTILINE):
                    return True
    return False


def _named(bots: Any) -> list[Entrant]:
    if isinstance(bots, Mapping):
        return [each for name, bot in bots.items() for each in _entrants(bot, str(name))]
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        bots = [bots]
    in_order = sorted(bots, key=str) if isinstance(bots, set | frozenset) else bots
    entrants = [each for bot in in_order for each in _entrants(bot, "")]
    uses = Counter(each.name for each in entrants)
    paths = [Path(each.file[1]) for each in entrants if each.file and uses[each.name] > 1]
    return [
        replace(each, name=_long_name(Path(each.file[1]), paths))
        if each.file and uses[each.name] > 1
        else each
        for each in entrants
    ]


def _long_name(path: Path, namesakes: list[Path]) -> str:
    """When everyone hands in bot.py, the folders say whose it is."""
    shared = (f for f in path.parents if all(other.is_relative_to(f) for other in namesakes))
    return path.relative_to(next(shared, path.anchor)).with_suffix("").as_posix()


def _entrants(bot: Any, name: str) -> list[Entrant]:
    if not isinstance(bot, str | os.PathLike):
        name = name or getattr(getattr(bot, "func", bot), "__name__", "").strip("<>")
        _check_maker(bot)
        return [Entrant(name or "bot", pack(bot))]
    path = Path(bot).expanduser().absolute()
    if path.is_dir():
        nearby = [*path.glob("*"), *path.glob("*/*")]  # no deeper: an environment may be there
        inside = (file.relative_to(path) for file in nearby if _is_python(file))
        files = sorted(f for f in inside if not any(part[0] in "._" for part in f.parts))
        files = [file for file in files if file.parent.suffix != OWN_FOLDER]
        return [_from_file(path / f, Path(name, f.with_suffix("")).as_posix()) for f in files]
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}. Check the name.")
    if not _is_python(path):
        raise ValueError(f"{path} is not a .py file. Save the bot's code in one.")
    return [_from_file(path, name or path.stem)]


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _from_file(path: Path, name: str) -> Entrant:
    try:
        return Entrant(name, file=(as_python(path.read_bytes()), str(path)))
    except OSError as error:
        return Entrant(name, fault=f"could not be read: {error.strerror}")


def _check_maker(bot: Any) -> None:
    example = "a Controller class, or a function like `lambda me: SmartAI(me, depth=2)`"
    if isinstance(bot, Controller):
        raise TypeError(f"{bot!r} plays one side, but a bot must play both. Give {example}.")
    if not callable(bot) or (isinstance(bot, type) and not issubclass(bot, Controller)):
        raise TypeError(f"{bot!r:.60} is not a bot. Give a .py file, {example}.")
    if inspect.isabstract(bot):
        missing = " and ".join(sorted(bot.__abstractmethods__))
        raise TypeError(f"{bot.__name__} cannot play yet. Write its {missing}.")
    try:
        inspect.signature(bot).bind(Player.X)
    except TypeError as error:
        raise TypeError(
            f"Cannot make {bot!r:.60} from `me` alone ({error}). Give {example}."
        ) from None


def _look_inside(job: tuple[int, Entrant, list[str]]) -> tuple[int, list[Entrant]]:
    number, entrant, search_path = job
    with Bot(entrant.files) as process:
        try:
            makers = entrant.load(process, 0, search_path)
        except Forfeit as fault:
            return number, [replace(entrant, fault=f"could not be loaded: it {fault}")]
    return number, [
        replace(entrant, maker=maker, name=entrant.name + f".{maker}" * (len(makers) > 1))
        for maker in makers
    ]


def _told_apart(entrants: list[Entrant]) -> list[Entrant]:
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        printable = "".join(c if c.isprintable() else " " for c in entrant.name)
        name = base = " ".join(printable.split()) or "bot"
        copies = 1
        while name in named:
            copies += 1
            name = f"{base} ({copies})"
        named[name] = replace(entrant, name=name)
    return list(named.values())

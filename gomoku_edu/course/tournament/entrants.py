"""From classes, functions, files and folders to named bots that can travel to any process."""

import inspect
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gomoku_edu.course.pool import run_all
from gomoku_edu.players.controller import Controller
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.belongings import OWN_FOLDER, Belongings
from gomoku_edu.running.bots.bot import Bot
from gomoku_edu.running.bots.bot_host import Forfeit
from gomoku_edu.running.bots.built_in import EXAMPLES, built_in
from gomoku_edu.running.bots.entrant import (
    Entrant,
    from_file,
    is_engine,
    search_path,
    without_ending,
)
from gomoku_edu.running.packing import pack
from gomoku_edu.running.platform import is_installed


def gather(bots: Any, *, workers: int | None, client: Any, start: Any = None) -> list[Entrant]:
    """The entrants, in the order given, each with a name of its own. All can play from `start`."""
    belongings = Belongings()
    given = [each.with_files(belongings) for each in _named(bots)]
    if start is not None:
        given = [_for_the_game(each, start) for each in given]
    files = [(n, e, search_path()) for n, e in enumerate(given) if e.file and not e.is_engine]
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
    return _told_apart(entrants)


def _for_the_game(entrant: Entrant, start: Any) -> Entrant:
    """A bot that imports the game's module gets the referee's, or its moves might not be ours."""
    entrant.check_game(start)
    module = sys.modules.get(name := type(start).__module__)
    path = Path(getattr(module, "__file__", None) or "")
    if not _is_python(path) or is_installed(str(path)) or name == "__main__":
        return entrant
    code = [content for file, content in entrant.files.items() if file.endswith(".py")]
    its_own = entrant.files.get(path.name)  # a different file of that name is none of ours
    is_the_game = entrant.file is not None and Path(entrant.file[1]).samefile(path)
    imports_it = its_own in (None, path.read_bytes()) and any(_imports(c, name) for c in code)
    return replace(entrant, game_module=pack(module)) if is_the_game or imports_it else entrant


def _imports(code: bytes, module: str) -> bool:
    line = rb"^\s*(from|import( .*,)?) +%b\b" % re.escape(os.fsencode(module))
    return re.search(line, code, re.MULTILINE) is not None


def _is_a_helper(entrant: Entrant, everyone: list[Entrant]) -> bool:
    """Does another of the files import this one, or the package that it is in?"""
    for other in everyone:
        if entrant.file and other.file and other is not entrant:
            path, folder = Path(entrant.file[1]), Path(other.file[1]).parent
            if path.is_relative_to(folder):
                module = path.relative_to(folder).with_suffix("").parts[0]
                if _imports(other.file[0], module):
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
    return without_ending(path.relative_to(next(shared, path.anchor))).as_posix()


def _entrants(bot: Any, name: str) -> list[Entrant]:
    if not isinstance(bot, str | os.PathLike):
        name = name or getattr(getattr(bot, "func", bot), "__name__", "").strip("<>")
        _check_maker(bot)
        return [Entrant(name or "bot", pack(bot))]
    path = Path(bot).expanduser().absolute()
    if not os.path.exists(path):  # noqa: PTH110 (it raises nothing for a name that no file can have)
        if player := built_in(os.fspath(bot)):
            return [replace(player, name=name or player.name)]
        raise FileNotFoundError(
            f"There is no file or folder {path}. Check the name. "
            f"A built-in player is written like {EXAMPLES}."
        )
    if path.is_dir():
        files = _bot_files(path)
        return [from_file(path / f, Path(name, without_ending(f)).as_posix()) for f in files]
    if not (_is_python(path) or is_engine(path)):
        raise ValueError(
            f"{path} is not a .py file, nor a program named pbrain-*. Save a Python bot's code in "
            "a .py file. Compile an engine, and give it a name like pbrain-mine."
        )
    return [from_file(path, name or without_ending(path).name)]


def _bot_files(folder: Path) -> list[Path]:
    """By their names inside the folder. The code in an engine's own subfolder is part of it."""
    nearby = [*folder.glob("*"), *folder.glob("*/*")]  # no deeper: an environment may be there
    engines = set(filter(is_engine, nearby))
    homes = {engine.parent for engine in engines} - {folder}
    python = {file for file in nearby if _is_python(file) and file.parent not in homes}
    inside = (file.relative_to(folder) for file in engines | python)
    files = sorted(f for f in inside if not any(part[0] in "._" for part in f.parts))
    files = [file for file in files if file.parent.suffix != OWN_FOLDER]
    _tell_of_missed_engines(folder, files)
    return files


def _tell_of_missed_engines(folder: Path, entered: list[Path]) -> None:
    """A student who meant to enter an engine must not vanish without a word."""

    def owner(file: Path) -> str:
        return file.parts[0] if len(file.parts) > 1 else file.stem

    known = set(map(owner, entered))
    for path in sorted(p for up in ("", "*/", "*/*/") for p in folder.glob(f"{up}*pbrain-*")):
        file = path.relative_to(folder)
        if path.is_file() and owner(file) not in known and file.parts[0][0] not in "._":
            known.add(owner(file))
            why = "it is too deep in the folder. Name it too"
            why = why if is_engine(path) else "it is not a program named pbrain-*. Compile it"
            warnings.warn(f"{path} is left out, as {why}.", stacklevel=2)


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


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
    with Bot(entrant) as process:
        try:
            makers = process.load(0, search_path)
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

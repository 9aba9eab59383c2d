"""The start of a game, from the .py file that defines it: FILE.py, or FILE.py:NAME."""

import random
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from gomoku_edu.course.tournament.referee import MOST_MOVES
from gomoku_edu.files import as_python
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import all_moves, check_position

TRIAL_GAMES = 5


def read_game(text: str) -> Any:
    """NAME, or else `start`, is a position or makes one. Else the one game in the file does."""
    file, _, name = text.rpartition(":")
    if not (file and name.isidentifier()):  # the colon may be a drive's
        file, name = text, ""
    path = Path(file).expanduser().absolute()
    if not path.is_file() or path.suffix.lower() != ".py":
        raise FileNotFoundError(f"There is no .py file {path}. Give --game the file of its class.")
    try:
        names = vars(_run(path))
    except (Exception, SystemExit) as error:
        raise ValueError(_what_went_wrong(error, path)) from None
    name = name or _the_game_in(names, path)
    if name not in names:
        raise ValueError(f"{path.name} defines no {name}. Check the name after the colon.")
    try:
        start = names[name]() if callable(names[name]) else names[name]
        check_position(start)
    except Exception as error:
        advice = "In the file, `start = ...` can give the position at the start."
        raise ValueError(f"{_what_went_wrong(error, path)}\n{advice}") from None
    try:
        _try_out(start)
    except Exception as error:
        raise ValueError(f"In a game of random moves, {_what_went_wrong(error, path)}") from None
    return start


def _try_out(start: Any) -> None:
    """A fault in the game should show now. In the tournament, a bot would be blamed for it."""
    dice = random.Random(0)
    for _ in range(TRIAL_GAMES):
        position = start
        for _ in range(MOST_MOVES):
            if position.is_over:
                sorted(position.utility(player) for player in Player)  # as the referee compares
                break
            position = position.play(dice.choice(all_moves(position)))


def _run(path: Path) -> ModuleType:
    """As if it were imported, so that it finds its helpers and bots can import it."""
    taken = path.stem in sys.stdlib_module_names or path.stem == "gomoku_edu"
    module = ModuleType("tournament_game" if taken else path.stem)
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(str(path.parent))
    exec(compile(as_python(path.read_bytes()), str(path), "exec"), vars(module))
    return module


def _the_game_in(names: dict[str, Any], path: Path) -> str:
    """A class that the file defines comes before a position that it may only be trying out."""
    games = [name for name, value in names.items() if hasattr(value, "legal_moves")]
    if "start" in games:
        return "start"
    classes = [name for name in games if isinstance(names[name], type)]
    own = [name for name in classes if names[name].__module__ == names["__name__"]]
    found = own or [name for name in games if name not in classes]
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(
            f"{path.name} has several games: {', '.join(found)}. "
            f"Name one, as in --game {path.name}:{found[0]}"
        )
    raise ValueError(
        f"{path.name} has no game. Define a class with to_move, is_over, legal_moves, play and "
        "utility, or write `start = ...` to give the position at the start."
    )


def _what_went_wrong(error: BaseException, path: Path) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    where = f", line {lines[-1]}" if lines else ""
    return f"{path.name}{where}: {type(error).__name__}: {error}"

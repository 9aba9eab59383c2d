"""The start of a game, from the .py file that defines it: FILE.py, or FILE.py:NAME."""

import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from gomoku_edu.files import as_python
from gomoku_edu.rules.position import check_position


def read_game(text: str) -> Any:
    """NAME, or else `game`, is a position or makes one. Failing those, the file's one game does."""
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
        advice = "In the file, `game = ...` can give the position at the start."
        raise ValueError(f"{_what_went_wrong(error, path)}\n{advice}") from None
    return start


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
    if "game" in games or inspect.isfunction(names.get("game")):
        return "game"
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
        "utility, or write `game = ...` to give the position at the start."
    )


def _what_went_wrong(error: BaseException, path: Path) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    where = f", line {lines[-1]}" if lines else ""
    return f"{path.name}{where}: {type(error).__name__}: {error}"

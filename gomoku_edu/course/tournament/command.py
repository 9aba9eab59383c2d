"""`gomoku-edu tournament`: play, save and print."""

import sys
import warnings
from itertools import count
from pathlib import Path
from typing import Any

from gomoku_edu.course.tournament.game_file import read_game
from gomoku_edu.course.tournament.round_robin import tournament
from gomoku_edu.running.interrupts import ending_tidily

USUAL_FOLDER = "gomoku-tournament"


@ending_tidily()
def run_tournament_command(
    bots: list[Path], out: Path | None, game: str | None, **options: Any
) -> int:
    """Forfeits are results, so they return 0. The options are those of `tournament`."""
    out = out or _new_folder()
    if not _is_free(out):
        raise FileExistsError(f"{out} is already in use. Choose a new folder with --out.")
    if game and options["size"] != 9:
        raise ValueError("--game gives the whole game, so leave out --size.")
    board = read_game(game) if game else None
    out.mkdir(parents=True, exist_ok=True)  # now, not after an hour of play
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
        result = tournament(bots, board=board, **options)
    result.save(out)
    report = f"{result}\n\nTo see the tables and step through each game, open {out / 'index.html'}"
    encoding = sys.stdout.encoding or "utf-8"  # a Windows pipe may be unable to hold every name
    print(report.encode(encoding, errors="replace").decode(encoding))
    return 0


def _is_free(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def _new_folder() -> Path:
    """Practice is repeated, and no round may replace an earlier one."""
    folders = (Path(USUAL_FOLDER + f"-{number}" * (number > 1)) for number in count(1))
    return next(filter(_is_free, folders))

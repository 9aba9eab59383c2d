"""Boards as text: writing a diagram, and reading one as people type it."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from gomoku_edu.rules.player import Player

EMPTY = "."
MAX_DIAGRAM_LENGTH = 100_000

_CAPTION = re.compile(
    r"(?:(?P<mover>[XO]) to move|[XO] has won|Draw)"
    r"(?:, (?P<next>[XO]) would be next)?"
    r"(?: \((?P<win_length>[0-9]{1,2}) in a row wins\))?",
    re.IGNORECASE,
)
_ROW_NUMBER = re.compile(r"^[1-9][0-9]?(?=[^0-9])")
_SPELLINGS = str.maketrans("xo-_·", "XO...")


class Diagram(NamedTuple):
    """What a diagram says. Only a caption gives the last two."""

    rows: list[str]
    to_move: Player | None
    win_length: int | None


def usual_mover(cells: str) -> Player:
    """O is to move when X has more stones, else X."""
    return Player.O if cells.count("X") > cells.count("O") else Player.X


def write_diagram(cells: str, cols: int, caption: str) -> str:
    """Lay out the cells with their coordinates, above a caption."""
    rows = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    margin = len(str(len(rows)))
    lines = [f"{len(rows) - n:>{margin}} {' '.join(row)}" for n, row in enumerate(rows)]
    letters = f"{'':>{margin}} {' '.join(ascii_lowercase[:cols])}"
    return "\n".join([*lines, letters, caption])


def read_diagram(text: str | list[str] | tuple[str, ...]) -> Diagram:
    """Read rows of X, O and dots, with or without what `write_diagram` adds.

    >>> read_diagram("x - o\\n_ X _").rows
    ['X.O', '.X.']
    """
    rows: list[str] = []
    to_move = win_length = None
    for line in _lines(text):
        squeezed = "".join(line.split())
        if caption := _CAPTION.fullmatch(" ".join(line.split())):
            letter = caption["mover"] or caption["next"]
            to_move = Player(letter.upper()) if letter else None
            win_length = int(caption["win_length"]) if caption["win_length"] else None
        elif not ascii_lowercase.startswith(squeezed.lower()):  # blank, or the column letters
            rows.append(_ROW_NUMBER.sub("", squeezed).translate(_SPELLINGS))
    _check_rows(rows)
    return Diagram(rows, to_move, win_length)


def _lines(text: object) -> list[str]:
    if isinstance(text, list | tuple) and all(isinstance(row, str) for row in text):
        text = "\n".join(text)
    if not isinstance(text, str):
        raise ValueError(f"A diagram is text with a line for each row, not {text!r:.60}.")
    if len(text) > MAX_DIAGRAM_LENGTH:
        raise ValueError(
            f"A diagram has at most {MAX_DIAGRAM_LENGTH:,} characters: give one board."
        )
    return text.lstrip("\ufeff").splitlines()


def _check_rows(rows: list[str]) -> None:
    if not rows:
        raise ValueError("The diagram is empty. Write a line of X, O and . for each row.")
    for number, row in enumerate(rows, start=1):
        if strange := re.search(r"[^XO.]", row):
            hint = " That is a zero: use the letter O." if strange[0] == "0" else ""
            raise ValueError(
                f"Row {number} of the diagram (from the top) holds {strange[0]!r}.{hint} "
                "Use X and O for stones, and . for an empty cell."
            )
        if len(row) != len(rows[0]):
            raise ValueError(
                f"The diagram is ragged: row {number} (from the top) has {len(row)} cells, but "
                f"row 1 has {len(rows[0])}. Give every row the same length, with . for empty cells."
            )

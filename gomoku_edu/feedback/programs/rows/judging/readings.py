"""The ways in which an answer may hold a move or a score, and which of them fit many answers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import median_low
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.rows.driving.layouts import Marks
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.table import Naming, RowTable
from gomoku_edu.feedback.programs.rows.driving.values import (
    MISSING,
    Held,
    Path,
    at,
    everything_in,
    is_atom,
    path_text,
    spell,
)
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition

RETURNED = "its answer"  # the variable that stands for what the call returned
Find = Callable[[Path], Any]  # what lies at a path, after a call
_A_MOVES_NAME = re.compile("move|best|choi|col|row|action|pos|play|coup|jug|jog", re.IGNORECASE)


class Reply(NamedTuple):
    position: RowPosition
    values: Held  # a copy of the call's variables afterwards, and of RETURNED

    def find(self, path: Path) -> Any:
        return at(self.values, path)


class Played(NamedTuple):
    cell: int | None  # it may be taken
    shown: str  # as the program gave it
    is_unclear: bool = False  # as when it has begun a new game


@dataclass(frozen=True, eq=False)
class MoveReading:
    """The values at `paths` name the move; or, with no naming, they are the board after it."""

    table: RowTable
    paths: tuple[Path, ...]
    naming: Naming | None = None

    def read(self, find: Find, game: RowGame, position: RowPosition) -> Played:
        values = [find(path) for path in self.paths]
        if self.naming is None:
            return self._on_a_board(values, position)
        shown = spell(values[0]) if len(values) == 1 else f"({', '.join(map(spell, values))})"
        if not all(map(is_atom, values)) or bool in map(type, values):
            return Played(None, shown)
        names = tuple(values), words_in(values)
        cells = [cell for cell, name in enumerate(self.naming) if name in names]
        legal = [cell for cell in game.legal_moves(position) if cell in cells]
        is_beyond = not (cells or self.table.layout.shape) and min(map(_number, values)) >= 0
        return Played([*legal, *cells, None][0], shown, is_beyond)

    def _on_a_board(self, containers: list[Any], position: RowPosition) -> Played:
        start: Marks = self.table.marked(position)
        boards = self.table.layout.boards(containers, start)
        now, before = self.table.stones(boards[0]) if boards else {}, position.stones
        new = [cell for cell in now if now[cell] != before.get(cell)]
        is_reset = bool(boards) and len(now) < min(len(before), 2)
        cell = new[0] if len(new) == 1 else None
        return Played(cell, "" if cell is None else self.name(cell), is_reset)

    def name(self, cell: int) -> str:
        name = (self.naming or self.table.namings[0])[cell]
        return repr(name[0] if len(name) == 1 else name)


def _number(value: Any) -> float:
    return value if type(value) in (int, float) else -1


def words_in(values: Any) -> tuple[Any, ...]:
    """Texts as numbers.

    >>> words_in(["b3"]), words_in(["7"]), words_in([1, 2])
    ((2, 3), (7,), (1, 2))
    """
    found = []
    for value in values:
        words = re.findall(r"\d+|[a-z]", value.lower()[:9]) if isinstance(value, str) else None
        found += (
            [value] if words is None else [int(w, 36) - 9 if w > "9" else int(w) for w in words]
        )
    return tuple(found)


class ValueReading(NamedTuple):
    """The score is at `path`. Times `sign`, it is above `even` when the mover wins."""

    path: Path
    sign: int
    even: float
    margin: float  # the least by which a win or a loss is usually scored away from `even`
    noise: float  # how far an estimate usually is
    typical: float  # and a win

    def read(self, find: Find) -> float | None:
        value = find(self.path)
        return value if type(value) in (int, float, bool) and value == value else None

    def says(self, value: float) -> int:
        """1 for a win, -1 for a loss, and 0 for neither."""
        lead = self.sign * (value - self.even)
        return 0 if abs(lead) <= self.noise else 1 if lead > 0 else -1

    def fits(self, value: float | None, outcome: int) -> bool:
        if value is None or type(value) is bool:  # True or False tells only one outcome from two
            return value is not None and (not outcome or (value == (self.sign == outcome)))
        if outcome == 0:
            return abs(value - self.even) < self.margin
        return self.says(value) == outcome


def move_readings(driver: Driver, replies: list[Reply]) -> Iterator[MoveReading]:
    table, layout = driver.table, driver.table.layout
    yield MoveReading(table, layout.bases)
    places = {p: None for each in replies for p in layout.places(each.find((RETURNED,)))}
    yield from (MoveReading(table, ((RETURNED, *place),)) for place in places)
    paths = _varying(driver, replies)
    pairs = [(one, other) for one, other in pairwise(paths) if one[:-1] == other[:-1]]
    for naming in table.namings:
        is_pair = len(naming[0]) == 2
        singles = [(path,) for path in paths if not is_pair or _is_text(path, replies)]
        yield from (MoveReading(table, each, naming) for each in singles + pairs * is_pair)


def _is_text(path: Path, replies: list[Reply]) -> bool:
    return any(isinstance(each.find(path), str) for each in replies)


def is_meant(reading: MoveReading, replies: list[Reply], game: RowGame) -> bool:
    """A legal move may be only a loop's variable, or the first in a list of every move."""
    path = reading.paths[0]
    is_named = path[0] == RETURNED or bool(_A_MOVES_NAME.search(path_text(path)))
    return not reading.naming or (is_named and not _lists_every_move(path, replies, game))


def _varying(driver: Driver, replies: list[Reply]) -> list[Path]:
    """The plain values that were returned, or that differ from one reply to another."""
    ours = [*driver.table.layout.bases, *driver.choices]
    found: dict[Path, None] = {}
    for reply in replies[:: 1 + len(replies) // 6]:
        for path, value in everything_in(reply.values):
            is_small = len(path) <= 4 and all(type(step) is not int or step < 4 for step in path)
            if is_small and is_atom(value) and not any(path[: len(p)] == p for p in ours):
                found[path] = None
    lasts = [(*p[:n], -1, *p[n + 1 :]) for p in found for n in (1, 2) if p[n : n + 1] == (0,)]
    for path in lasts:  # a line of play may be listed backwards
        if len({len(getattr(r.find(path[: path.index(-1)]), "parts", ())) for r in replies}) > 2:
            found[path] = None
    kept = [p for p in found if p[0] == RETURNED or len({repr(r.find(p)) for r in replies}) > 1]
    return kept[:24]


def _lists_every_move(path: Path, replies: list[Reply], game: RowGame) -> bool:
    counts = [len(game.legal_moves(each.position)) for each in replies]
    sizes = (
        [len(getattr(each.find(path[:length]), "parts", ())) for each in replies]
        for length in range(1, len(path))
    )
    return any(
        each == counts or ({*each} <= {game.cols, game.size} and each[0] > 3) for each in sizes
    )


def value_readings(
    driver: Driver,
    replies: list[Reply],
    game: RowGame,
    outcomes: list[int | None],
    quiet: list[Reply],
) -> Iterator[ValueReading]:
    """`outcomes` are for the mover, or None where the search cannot see that far.

    In the `quiet` replies, it can only have estimated.
    """
    for path in (p for p in _varying(driver, replies) if not _lists_every_move(p, replies, game)):
        values = [each.find(path) for each in replies]
        numbers = [(v, o) for v, o in zip(values, outcomes, strict=True) if _is_number(v)]
        if path[0] != RETURNED or len(numbers) < len(replies) / 2:
            continue
        draws = [value for value, outcome in numbers if outcome == 0]
        for even in dict.fromkeys([0, *([median_low(draws)] if len(draws) > 3 else [])]):
            estimates = [abs(v - even) for each in quiet if _is_number(v := each.find(path))]
            for sign in (1, -1) if abs(even) < 1 else ():
                leads = [sign * (value - even) * outcome for value, outcome in numbers if outcome]
                margin = min((lead for lead in leads if lead > 0), default=1e-9)
                noise = median_low(estimates) if len(estimates) > 3 else 0
                typical = median_low([abs(lead) for lead in leads] or [inf])
                yield ValueReading(path, sign, even, margin, noise, typical)


def _is_number(value: Any) -> bool:
    return value is not MISSING and type(value) in (int, float, bool)

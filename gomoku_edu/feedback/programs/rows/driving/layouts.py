"""The ways in which a program can keep the cells of its board."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from math import isqrt
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.rows.driving.values import (
    MISSING,
    Held,
    Path,
    at,
    everything_in,
    hold,
    is_atom,
    parts_of,
    plain,
)

Spot = tuple[int, int]  # a cell's two indexes, in the program's own order
Marks = dict[Spot, Any]  # what the cells hold. A layout may leave the empty ones out
WIDEST = 26
_BLANK = re.compile(r"[\s._*#·-]*|0(\.0)?|.*(empty|blank|free|none).*", re.IGNORECASE)
_OBLONGS = {42: [(6, 7), (7, 6)], 20: [(4, 5), (5, 4)], 30: [(5, 6), (6, 5)], 12: [(3, 4)]}


class BoardLayout(ABC):
    """`bases` lead to the containers. One that lists only stones has a `shape` of None at first."""

    def __init__(self, start: Held, *bases: Path, shape: Spot | None = None) -> None:
        self.bases, self.shape, self.origin = bases, shape, 0
        self.containers = [at(start, base) for base in bases]

    @abstractmethod
    def read(self, container: Any) -> Marks | None:
        """From a live value or a copy. None if that is not such a board."""

    @abstractmethod
    def write(self, marks: Marks) -> dict[Path, Any]:
        """The changes that give the board these marks."""

    def key(self, spot: Spot) -> Any:
        """What the program would index its board with."""
        return spot

    def boards(self, containers: list[Any], start: Marks) -> list[Marks]:
        """The boards among some values that a search is handling, which began from `start`."""
        return [marks for each in containers if (marks := self.read(each)) is not None]

    def places(self, value: Any, path: Path = ()) -> Iterator[Path]:
        """Where a live value holds such a container."""
        if self.read(value) is not None:
            yield path
        elif len(path) < 4 and len(parts := parts_of(value) or {}) <= 40:
            is_table = len(parts) > 4 and isinstance(value, list | tuple | set)
            for step, part in () if is_table else parts.items():
                yield from self.places(part, (*path, step))


class GridLayout(BoardLayout):
    """Every cell has a place of its own: in lists, strings, a dict, an array or objects."""

    def __init__(self, start: Held, base: Path, paths: list[Path], shape: Spot) -> None:
        super().__init__(start, base, shape=shape)
        self._paths = {divmod(n, shape[1]): path for n, path in enumerate(paths)}
        self._length = _length(self.containers[0])
        self._is_flat = len({path[0] for path in paths}) == len(paths)

    def read(self, container: Any) -> Marks | None:
        if _length(container) != self._length:
            return None
        container = container.tolist() if hasattr(type(container), "tolist") else container
        marks = {spot: at(container, path) for spot, path in self._paths.items()}
        return marks if all(map(is_atom, marks.values())) else None

    def write(self, marks: Marks) -> dict[Path, Any]:
        return {(*self.bases[0], *self._paths[spot]): mark for spot, mark in marks.items()}

    def key(self, spot: Spot) -> Any:
        return self._paths[spot][0] if self._is_flat else spot


class StackLayout(BoardLayout):
    """A list or a string for each column, which grows as stones are dropped in."""

    def read(self, container: Any) -> Marks | None:
        if _length(container) != _length(self.containers[0]) or isinstance(container, str):
            return None
        columns = [plain(e) if type(e) is Held else e for e in (parts_of(container) or {}).values()]
        if not all(isinstance(e, list | tuple | str) and all(map(is_atom, e)) for e in columns):
            return None
        return {(i, j): mark for i, each in enumerate(columns) for j, mark in enumerate(each)}

    def write(self, marks: Marks) -> dict[Path, Any]:
        changes = {}
        for number, (key, old) in enumerate(self.containers[0].parts.items()):
            new = [marks[spot] for spot in sorted(marks) if spot[0] == number]
            is_text = isinstance(old, str)
            column = "".join(new) if is_text else replace(old, parts=dict(enumerate(new)))
            changes[*self.bases[0], key] = column
        return changes


class Keys(NamedTuple):
    """How a program that lists its stones names their cells."""

    spots: dict[Any, Spot]
    shape: Spot | None = None

    def read(self, keys: Iterable[Any]) -> list[Spot] | None:
        found = [self.spots.get(_hashable(key)) if type(key) is not bool else None for key in keys]
        return None if None in found else [each for each in found if each]


def _hashable(key: Any) -> Any:
    is_plain = isinstance(key, tuple | list) and all(map(is_atom, key))
    return tuple(key) if is_plain else key if is_atom(key) else None


_SPOTS = [(i, j) for i in range(WIDEST) for j in range(WIDEST)]
_KEYS = [
    Keys({spot: spot for spot in _SPOTS}),
    *(Keys({n + first: divmod(n, 3) for n in range(9)}, (3, 3)) for first in (0, 1)),
    *(Keys({f"{chr(ord(a) + j)}{i + 1}": (i, j) for i, j in _SPOTS}) for a in "aA"),
]


class Listing(BoardLayout):
    """Only the stones are listed."""

    def __init__(self, start: Held, keys: Keys, *bases: Path) -> None:
        super().__init__(start, *bases, shape=keys.shape)
        self._keys = keys
        self._names = {spot: key for key, spot in keys.spots.items()}

    def key(self, spot: Spot) -> Any:
        return self._names.get(spot, spot)


class Sparse(Listing):
    """A dict from cells to marks."""

    def read(self, container: Any) -> Marks | None:
        marks = plain(container) if type(container) is Held else container
        if not isinstance(marks, dict) or not all(map(is_atom, marks.values())):
            return None
        spots = self._keys.read(marks)
        return None if spots is None else dict(zip(spots, marks.values(), strict=True))

    def write(self, marks: Marks) -> dict[Path, Any]:
        parts = {self.key(spot): mark for spot, mark in marks.items()}
        return {self.bases[0]: replace(self.containers[0], parts=parts)}


class TwoSets(Listing):
    """A set or a list of cells for each player, whose marks we call X and O."""

    def read(self, container: Any) -> Marks | None:
        cells = plain(container) if type(container) is Held else container
        spots = (
            self._keys.read(cells) if isinstance(cells, list | tuple | set | frozenset) else None
        )
        return None if spots is None else dict.fromkeys(spots)

    def boards(self, containers: list[Any], start: Marks) -> list[Marks]:
        sets = super().boards(containers, start)
        if not start:  # then only their order says whose they are
            return [_marked(*sets[:2])] if len(sets) > 1 else []
        own = [{spot: None for spot in start if start[spot] == mark} for mark in "XO"]
        grown = [
            [each for each in sets if mine.keys() <= each.keys() and not theirs.keys() & each]
            or [mine]
            for mine, theirs in (own, own[::-1])
        ]
        return [_marked(*(max(each, key=len) for each in grown))] if sets else []

    def write(self, marks: Marks) -> dict[Path, Any]:
        kinds = [type(plain(cell)) for each in self.containers for cell in each.parts.values()]
        changes = {}
        for base, old, mark in zip(self.bases, self.containers, "XO", strict=True):
            keys = [self.key(spot) for spot in marks if marks[spot] == mark]
            cells = [hold(list(key) if list in kinds else key) for key in keys]
            changes[base] = replace(old, parts=dict(enumerate(cells)))
        return changes


def is_blank(mark: Any) -> bool:
    """Does it look like an empty cell? What a search does with it counts for more."""
    return mark is not False and bool(_BLANK.fullmatch(str(mark)))


def _marked(first: Any, second: Any) -> Marks:
    return dict.fromkeys(first, "X") | dict.fromkeys(second, "O")


def _is_pair(cell: Any) -> bool:
    is_two = isinstance(cell, tuple | list) and len(cell) == 2
    return is_two and all(type(part) is int and 0 <= part < WIDEST for part in cell)


def _length(value: Any) -> int | None:
    if isinstance(value, str | list | tuple | dict) or getattr(type(value), "ndim", None):
        return len(value) if getattr(value, "ndim", 1) else None
    return len(value.parts) if type(value) is Held else None


def layouts_in(start: Held) -> Iterator[BoardLayout]:
    """Whatever could be the board, among all that a call can see. The usual kinds come first."""
    found = [(path, value) for path, value in everything_in(start) if path and _length(value)]
    for base, value in found:
        yield from (GridLayout(start, base, *each) for each in _grids(value))
    found = [(path, each) for path, each in everything_in(start) if path and type(each) is Held]
    for base, value in found:
        if 4 <= len(value.parts) <= 12 and StackLayout(start, base).read(value) is not None:
            yield StackLayout(start, base)
        for keys in _KEYS if value.is_a(dict) and all(map(is_atom, value.parts.values())) else ():
            if keys.read(value.parts) is not None:
                yield Sparse(start, keys, base)
    lists = [(path, each) for path, each in found if each.is_a(list, set, frozenset, tuple)]
    for (one, a), (other, b) in combinations(lists[:40], 2):
        if one[:-1] == other[:-1] and a.kind is b.kind and abs(len(a.parts) - len(b.parts)) <= 3:
            for keys in _KEYS:
                spots = keys.read([*plain(a), *plain(b)])
                if spots is not None and len({*spots}) == len(spots):
                    yield TwoSets(start, keys, one, other)


def _grids(value: Any) -> Iterator[tuple[list[Path], Spot]]:
    """The paths to the cells, along the rows, and the shape."""
    parts = _in_order(value)
    rows = [_in_order(row) for row in parts.values()]
    widths = {len(row) for row in rows}
    tables: list[tuple[list[Path], int]] = []
    if parts and all(map(_is_pair, parts)):
        height, width = (len({key[n] for key in parts}) for n in (0, 1))
        is_full = min(height, width) >= 3 and height * width == len(parts)
        tables = [([(key,) for key in parts], height)] * is_full
    else:  # some programs count from 1, and leave place 0 unused
        paths: list[Path] = [(key,) for key in parts][len(parts) in (10, 17, 26, 43) :]
        side = isqrt(len(paths))
        shapes = [(side, side)] * (side >= 3 and side**2 == len(paths))
        tables = [(paths, shape[0]) for shape in shapes or _OBLONGS.get(len(paths), [])]
    if len(widths) == 1 and all(3 <= side < WIDEST for side in (len(rows), *widths)):
        nested = [(i, j) for i, row in zip(parts, rows, strict=True) for j in row], len(rows)
        tables = [*tables * isinstance(at(value, nested[0][0][:1]), str), nested]  # as for " X "
        inside = [(i, j) for i in list(parts)[1:-1] for j in list(rows[0])[1:-1]]
        border = {repr(at(value, path)) for path in nested[0] if path not in inside}
        if (
            len(border) == 1
            and len(rows) >= 5
            and border.isdisjoint(repr(at(value, p)) for p in inside)
        ):
            tables = [(inside, len(rows) - 2)]
    for paths, height in tables:
        insides = everything_in(at(value, paths[0]))  # a cell may be an object, such as a button
        for within in [path for path, part in insides if is_atom(part) and len(path) <= 2][:12]:
            whole = [(*path, *within) for path in paths]
            marks = [at(value, path) for path in whole]
            if len(paths) % height == 0 and all(map(is_atom, marks)) and MISSING not in marks:
                yield whole, (height, len(paths) // height)


def _in_order(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, str):
        return dict(enumerate(value))
    if type(value) is not Held or not (value.is_sequence or value.is_a(dict)):
        return {}
    is_numbered = all(type(key) is int for key in value.parts) or all(map(_is_pair, value.parts))
    return dict(sorted(value.parts.items(), key=lambda p: p[0])) if is_numbered else value.parts

"""What a program keeps beside its board, and must agree with it: the turn, a count, heights.

Each is learnt from how it changes as the program's own search makes its first moves.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from gomoku_edu.feedback.programs.rows.driving.call import ARGUMENT
from gomoku_edu.feedback.programs.rows.driving.layouts import Marks
from gomoku_edu.feedback.programs.rows.driving.observing import Observation, Seen
from gomoku_edu.feedback.programs.rows.driving.table import RowTable
from gomoku_edu.feedback.programs.rows.driving.values import (
    MISSING,
    Held,
    Path,
    at,
    changed,
    everything_in,
    hold,
    plain,
)
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition

Follower = Callable[[RowPosition], Any]
Term = Callable[[int, int], Any]  # a value for a move, from its cell and its side


class Sample(NamedTuple):
    position: RowPosition  # its moves are in order only below the root
    ply: int
    value: Any


class Followers:
    """`choices` has the ways in which each value may follow, the likeliest first."""

    def __init__(self, table: RowTable, start: Held, root: Marks, seen: Observation) -> None:
        self.table, self.start, self._game = (
            table,
            start,
            RowGame(*table.size, 3, bool(table.falls)),
        )
        self.choices: dict[Path, list[Follower]] = {}
        self.unexplained: dict[Path, list[Any]] = {}  # with some values that each has had
        self._root = _position(table.stones(root), [])
        # At the end of a game, a program may note the winner, and keep the turn.
        deepest = max((each.ply for each in seen.nodes), default=0)
        going = (each for each in seen.nodes if each.children or each.ply == deepest <= 2)
        played = ((each, self._moves_to(each)) for each in going if each.state and each.ply)
        self._nodes = [(node, moves) for node, moves in played if moves]
        descent = [node for n, (node, _) in enumerate(self._nodes) if node.ply == n + 1][:4]
        for path in dict.fromkeys(p for node in descent for p in _changes(start, node.state)):
            if not self._is_known(path) and not self._only_grows(path):
                self._explain(path)
        for path, value in everything_in(start):
            is_named = 0 < len(path) <= 3 and type(path[-1]) is not int and path[0][0] not in "[({"
            if is_named and not self._is_known(path) and (ways := self._by_value(value)):
                self.choices[path] = ways

    def _moves_to(self, node: Seen) -> list[int]:
        """From the root; or none, if some step was not one new stone of the side to move."""
        boards, above = [], node
        while above:
            boards.append(self.table.stones(above.board or {}))
            above = above.parent  # type: ignore[assignment]
        stones, moves = self._root.stones, list[int]()
        for board in boards[::-1]:
            moves += [cell for cell in board if cell not in stones and cell not in moves]
        is_whole = len(moves) == node.ply and all(c in boards[0] for c in moves)
        return moves if is_whole else []

    def _is_known(self, path: Path) -> bool:
        known = [*self.table.layout.bases, *self.choices]
        return any(path[: len(each)] == each or each[: len(path)] == path for each in known)

    def _samples(self, path: Path) -> list[Sample]:
        root = self._root
        return [Sample(root, 0, at(self.start, path))] + [
            Sample(
                RowPosition((*root.moves, *moves), len(moves) % 2), len(moves), at(node.state, path)
            )
            for node, moves in self._nodes
        ]

    def _only_grows(self, path: Path) -> bool:
        """A count of nodes or a cache is never taken back, so it is no part of the position."""
        samples = self._samples(path)
        sizes = [len(s.value.parts) if type(s.value) is Held else s.value for s in samples]
        went_back = any(b.ply <= a.ply for a, b in pairwise(samples))
        is_number = all(type(size) in (int, float) for size in sizes)
        is_rising = is_number and sizes == sorted(sizes)
        return is_rising and (not went_back or sizes[-1] - sizes[0] > max(s.ply for s in samples))

    def _explain(self, path: Path) -> None:
        is_argument, own = path[0].startswith(ARGUMENT), at(self.start, path)
        if is_argument and own is None:
            return  # the root has no move of its own
        for length in range(1, len(path) + 1):
            samples = self._samples(path[:length])
            if ways := [
                way for way in self._for_container(samples[0].value) if _fits(way, samples)
            ]:
                self.choices[path[:length]] = ways[:1]
                return
        ways = self._for_value(samples, is_argument)
        if ways:
            self.choices[path] = ways
        elif own not in ("", MISSING) or not is_argument:
            self.unexplained[path] = [each.value for each in samples[1:]]

    def _for_value(self, samples: list[Sample], is_argument: bool) -> list[Follower]:
        own, below = samples[0].value, samples[1:]
        same, is_deep = always(own), max(each.ply for each in below) > 1
        if is_deep and all(each.value == below[0].value for each in below):
            return [same]  # it only tells the root from the other calls
        for step, counts in zip((1, -1), self._counts(), strict=True):
            is_counted = type(own) is int and partial(_counted, own, step, self._root)
            if is_deep and is_counted and _fits(is_counted, samples):
                fitting = [way for way in counts if way(self._root) == own]
                is_depth = is_argument or (step < 0 and not fitting)
                return [same, *fitting] if is_depth else [*fitting, *counts, same]
        by_turn = {each.position.mover: each.value for each in samples[::-1]}
        cells = {each.position.moves[-1] for each in below}
        last = self._last(below)
        if _fits(lambda p: by_turn[p.mover], below) and (len(cells) > 1 or not last):
            return [lambda position: by_turn[position.mover]]
        if last:
            return [partial(_last_move, own, last), same]
        return self._for_history(own, below)

    def _for_history(self, own: Any, below: list[Sample]) -> list[Follower]:
        """A list of the moves so far: everybody's, or one side's."""
        for sides in ({0, 1}, {0}, {1}) if type(own) is Held and own.is_sequence else ():
            moved = [each for each in below if 1 - each.position.mover in sides]
            ends = [each._replace(value=at(each.value, (_last_key(each.value),))) for each in moved]
            if ends and (last := self._last(ends)):
                history = partial(_history, own, last, sides)
                unlisted = _last_key(history(self._root)) - _last_key(own)
                if all(
                    _last_key(history(s.position)) - unlisted == _last_key(s.value) for s in below
                ):
                    return [history]
        return []

    def _counts(self) -> tuple[list[Follower], list[Follower]]:
        """Those that rise with each move, and those that fall."""
        return [lambda p: len(p.moves), lambda p: len(p.moves) + 1], [self._game.empties]

    def _by_value(self, own: Any) -> list[Follower]:
        """For what the search never changes, and which may fit the example only by chance."""
        ways = [way for ways in self._counts() for way in ways] if type(own) is int else []
        ways = ways or list(self._for_container(own))
        fitting = [way for way in ways if _is_same(way(self._root), own)][:1]
        is_plain = type(own) is Held and len({*map(repr, own.parts.values())}) > 1
        is_plain = is_plain and bool(self._root.moves)
        return fitting and ([*fitting, always(own)] if is_plain else [always(own), *fitting])

    def _for_container(self, own: Any) -> Iterator[Follower]:
        """A second board, the heights of the columns, or the moves that are left."""
        table, game = self.table, self._game
        if type(own) is not Held or own.is_object:
            return
        if len(table.layout.bases) == 1 and table.layout.read(own) is not None:
            yield partial(_second_board, table, own)
        if game.gravity and len(own.parts) == game.cols:
            for floor, step in ((0, 1), (-1, 1), (1, 1), (game.rows - 1, -1), (game.rows, -1)):
                yield partial(_heights, game, own, floor, step)
        for naming in table.namings if not own.is_a(dict) and own.parts else ():
            yield partial(_moves_left, game, own, naming)

    def _last(self, samples: list[Sample]) -> Term | None:
        moves = [(s.position.moves[-1], 1 - s.position.mover, s.value) for s in samples]
        return fit_term(self.table, moves)


def fit_term(table: RowTable, moves: list[tuple[int, int, Any]]) -> Term | None:
    """How some values were made from their moves' cells and sides, if there is a usual way."""
    first = moves[0][2]
    if type(first) is Held:
        parts = {
            k: fit_term(table, [(c, s, at(v, (k,))) for c, s, v in moves]) for k in first.parts
        }
        terms = {key: term for key, term in parts.items() if term}
        whole = lambda c, s: replace(first, parts={k: term(c, s) for k, term in terms.items()})  # noqa: E731
        return whole if terms.keys() == parts.keys() else None
    by_side = {side: value for _, side, value in moves}
    ways: list[Term] = [
        lambda cell, _, naming=naming, n=n: naming[cell][n]  # type: ignore[misc]
        for naming in table.namings
        for n in range(len(naming[0]))
    ]
    ways += [lambda _, side: table.marks[side], lambda _, side: by_side.get(side, first)]
    fitting = (way for way in ways if all(way(c, s) == value for c, s, value in moves))
    return next(fitting, None) if first is not MISSING else None


def _position(stones: dict[int, int], moves: list[int]) -> RowPosition:
    """Side 0 is to move. Only the cells and their number matter here, if the counts are odd."""
    own = [sorted((c for c in stones if stones[c] == side), reverse=True) for side in (1, 0)]
    while own[0] or own[1]:
        moves.append((own[len(moves) % 2] or own[1 - len(moves) % 2]).pop())
    return RowPosition(tuple(moves[::-1]), 0)


def _changes(old: Any, new: Any, path: Path = ()) -> Iterator[Path]:
    both = type(old) is Held and type(new) is Held and old.kind is new.kind
    if both and (old.is_object or not path or old.parts.keys() == new.parts.keys()):
        for step in (each for each in old.parts if each in new.parts):
            yield from _changes(old.parts[step], new.parts[step], (*path, step))
    elif old != new and MISSING not in (old, new):
        yield path


def _fits(way: Follower, samples: list[Sample]) -> bool:
    """A program that takes moves back wrongly is only right on its first way down."""
    descent = [sample for n, sample in enumerate(samples) if sample.ply == n + samples[0].ply]
    right = [_is_same(way(sample.position), sample.value) for sample in samples]
    return all(right[: len(descent)]) and (len(descent) > 2 or all(right))


def _is_same(one: Any, other: Any) -> bool:
    if type(one) is Held and type(other) is Held and one.is_a(set, frozenset):
        return sorted(map(repr, one.parts.values())) == sorted(map(repr, other.parts.values()))
    return bool(plain(one) == plain(other))


def _last_key(value: Any) -> int:
    return len(value.parts) - 1 if type(value) is Held else 0


def always(value: Any) -> Follower:
    return lambda _: value


def _counted(own: int, step: int, root: RowPosition, position: RowPosition) -> int:
    return own + step * (len(position.moves) - len(root.moves))


def _last_move(own: Any, term: Term, position: RowPosition) -> Any:
    return term(position.moves[-1], 1 - position.mover) if position.moves else own


def _second_board(table: RowTable, own: Held, position: RowPosition) -> Any:
    for path, mark in table.layout.write(table.marked(position)).items():
        own = changed(own, path[len(table.layout.bases[0]) :], mark)
    return own


def _heights(game: RowGame, own: Held, floor: int, step: int, position: RowPosition) -> Held:
    columns = [cell % game.cols for cell in position.moves]
    return replace(own, parts={k: floor + step * columns.count(n) for n, k in enumerate(own.parts)})


def _moves_left(game: RowGame, own: Held, naming: Any, position: RowPosition) -> Held:
    kind = getattr(at(own, (0,)), "kind", tuple)
    names = sorted(naming[cell] for cell in game.legal_moves(position))
    cells = [Held(kind, hold(name).parts) if len(name) > 1 else name[0] for name in names]
    return replace(own, parts=dict(enumerate(cells)))


def _history(own: Held, term: Term, sides: set[int], position: RowPosition) -> Held:
    moves = [term(cell, side) for cell, side in position.stones.items() if side in sides]
    return replace(own, parts=dict(enumerate(moves)))

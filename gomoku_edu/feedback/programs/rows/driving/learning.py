"""From one example call to a Driver, which can write that call for any position."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.source import parsed
from gomoku_edu.feedback.programs.rows.driving.call import ARGUMENT, OwnCall
from gomoku_edu.feedback.programs.rows.driving.followers import Follower, Followers, always
from gomoku_edu.feedback.programs.rows.driving.layouts import (
    WIDEST,
    BoardLayout,
    GridLayout,
    Marks,
    Spot,
    StackLayout,
    TwoSets,
    is_blank,
    layouts_in,
)
from gomoku_edu.feedback.programs.rows.driving.observing import Observation, Observer, Seen
from gomoku_edu.feedback.programs.rows.driving.table import FALLS, RowTable
from gomoku_edu.feedback.programs.rows.driving.values import (
    MISSING,
    Path,
    at,
    everything_in,
    path_text,
)
from gomoku_edu.feedback.programs.rows.game import RowPosition

NODES = 60  # of a search, to learn from
ENOUGH = 8  # different boards
MOST_LAYOUTS = 10
_LEVEL = re.compile("level|difficult|mode$|skill|strength|ni[vw]e[al]", re.IGNORECASE)
_HARD = re.compile(
    r"hard\w*|expert|impossible|unbeatable|perfect|master|dif.*cil|[2-5h]", re.IGNORECASE
)
_USUAL_MARKS = [("X", "O"), ("x", "o"), ("R", "Y"), ("B", "W"), (1, -1), (1, 2), ("1", "2")]


@dataclass
class Driver:
    call: OwnCall
    table: RowTable
    observer: Observer
    is_visible: bool  # do the boards that its search handles look like the example's?
    unexplained: dict[Path, list[Any]]
    choices: dict[Path, list[Follower]] = field(default_factory=dict)
    fixed: dict[Path, Any] = field(default_factory=dict)  # other changes to the example
    literally: bool = True
    is_out_of_turn: bool = False  # does the search begin with the side that has just moved?

    @property
    def is_recursive(self) -> bool:
        """Is the function that is called a part of the search itself?"""
        return self.observer.is_recursive

    def text(self, position: RowPosition, last: str = "") -> str:
        changes = {path: ways[0](position) for path, ways in self.choices.items()} | self.fixed
        changes |= self.table.layout.write(self.table.marked(position))
        return self.call.text(changes, last, self.literally)

    def observe(
        self, loaded: Loaded, position: RowPosition, most: int, **options: Any
    ) -> Observation:
        text, start = self.text(position), self.table.marked(position)
        return self.observer.observe(loaded, text, start, most, **options)

    def settings(self) -> list[str]:
        """Sentences on each level that is not the example's."""
        start, root = self.call.start, RowPosition((), 0)
        levels = {
            p: ways[0](root) for p, ways in self.choices.items() if _LEVEL.search(path_text(p))
        }
        return [
            f"`{path_text(path).removeprefix(ARGUMENT)}` is {level!r}, its stronger level."
            for path, level in levels.items()
            if level != at(start, path)
        ]

    def alternatives(self) -> Iterator["Driver"]:
        """Other ways in which the values beside the board may follow it."""
        for path, ways in self.choices.items():
            for way in ways[1:]:
                yield replace(self, choices=self.choices | {path: [way]})


def drivers(loaded: Loaded, call: OwnCall) -> list[Driver]:
    """For the value that the search treats as a board of two marks, or else for likely ones."""
    call.add_lost_literals()
    layouts = (each for each in layouts_in(call.start) if _could_be_a_board(each))
    unseen: list[Driver] = []
    for _, shapes in groupby(islice(layouts, MOST_LAYOUTS), lambda each: each.bases):
        found = [each for layout in shapes for each in _Lesson(loaded, call, layout).drivers()]
        if seen := [each for each in found if each.is_visible]:
            falling = [
                each for each in seen if each.table.falls and sorted(each.table.shape) == [6, 7]
            ]
            return [each for each in seen if each.table.layout is (falling or seen)[0].table.layout]
        unseen += found
    return unseen[:4]


def turned(driver: Driver) -> Driver:
    table, counts = driver.table, Counter(_example(driver.table.layout).values())
    first = int(counts[table.marks[1]] < counts[table.marks[0]])
    return replace(
        driver, table=replace(table, marks=table.marks[::-1], first=first), is_out_of_turn=False
    )


def _example(layout: BoardLayout) -> Marks:
    return layout.boards(layout.containers, {})[0]


def _could_be_a_board(layout: BoardLayout) -> bool:
    board = _example(layout)
    numbers = _numbering(board, layout.shape)
    return len({mark for spot, mark in board.items() if mark != numbers.get(spot, MISSING)}) <= 3


def _numbering(board: Marks, shape: Spot | None) -> Marks:
    """Some programs write each empty cell's own number in it."""
    for kind, first in [(int, 0), (int, 1), (str, 0), (str, 1)] if shape else []:
        numbers = {(i, j): kind(i * shape[1] + j + first) for i, j in board}  # type: ignore[index]
        rest = {mark for spot, mark in board.items() if mark != numbers[spot]}
        fitting = sum(board[spot] == numbers[spot] for spot in board)
        if fitting and len(rest) <= 2 and not any(str(m).isdigit() or is_blank(m) for m in rest):
            return numbers
    return {}


def _levels(loaded: Loaded, call: OwnCall) -> dict[Path, list[Follower]]:
    """A program may play badly on purpose at one level, and well at another."""
    trees = [parsed(*each) for each in loaded.program.sources.items()]
    words = [n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Constant)]
    hard = list(dict.fromkeys(w for w in words if isinstance(w, str) and _HARD.fullmatch(w)))
    found = {}
    for path, value in everything_in(call.start):
        is_named = 0 < len(path) <= 2 and _LEVEL.search(path_text(path))
        if is_named and type(value) in (int, str):
            harder = hard if type(value) is str else [value + 1, value + 2]
            found[path] = [always(each) for each in (value, *harder)]
    return found


class _Lesson:
    """What can be learnt of one layout."""

    def __init__(self, loaded: Loaded, call: OwnCall, layout: BoardLayout) -> None:
        self.loaded, self.call, self.layout = loaded, call, layout
        self.observer = Observer(loaded, call, layout)
        self.example = self.root = _example(layout)
        self.seen = self.observer.observe(loaded, call.text({}), self.root, NODES)

    def drivers(self) -> list[Driver]:
        """Several, where the search did not show whether stones fall, or who is to move."""
        blanks = self._blanks()
        marks = self._marks(blanks) if blanks is not None else []
        if blanks is None or len(marks) != 2:
            return []
        self._find_a_search(blanks, marks)
        marks, counts = self._marks(blanks) or marks, Counter(self.example.values())
        if len(marks) != 2 or not self._is_the_board(blanks):
            return []
        marks = marks if self._added() else sorted(marks, key=counts.__getitem__)
        first, found = int(counts[marks[0]] < counts[marks[1]]), []
        for falls in self._falls(blanks):
            shape = self.layout.shape or self._extent(marks, falls)
            table = RowTable(self.layout, (marks[0], marks[1]), blanks, shape, falls, first)
            if min(shape) >= 3 and (driver := self._driver(table)):
                found.append(replace(driver, is_out_of_turn=counts[marks[0]] > counts[marks[1]]))
        tops = self._first_searches()
        is_played_late = [node.ply for node in tops] == [0, 0]
        if is_played_late and found and tops[0].arguments == tops[1].arguments:
            found[0].is_out_of_turn = True  # the root's own move is lost
        is_unsure = is_played_late or not (self._added() or first)
        return found + [turned(each) for each in found[:is_unsure]]

    def _first_searches(self) -> list[Seen]:
        """The root's first two calls of the search."""
        nodes = self.seen.nodes
        if not (nodes[0].ply or self.observer.is_recursive):
            text = self.call.text(self.layout.write(self.root))
            nodes = self.observer.observe(self.loaded, text, self.root, 1, whole=300_000).nodes
        return [node for node in nodes if not node.parent][:2]

    def _is_the_board(self, blanks: Marks) -> bool:
        """The search puts stones on its empty cells, or else is never seen to touch it."""
        spots = [spot for each in self._added() for spot in each]
        taken = [
            spot for spot in spots if self.root.get(spot, MISSING) != blanks.get(spot, MISSING)
        ]
        is_whole = isinstance(self.layout, GridLayout) and type(self.layout.bases[0][-1]) is not int
        is_searched = bool(self.seen.nodes) and self.seen.nodes[0].ply <= 1
        return is_searched and (len(taken) <= len(spots) / 2 if spots else is_whole)

    def _driver(self, table: RowTable) -> Driver | None:
        followers = Followers(table, self.call.start, self.root, self.seen)
        driver = Driver(self.call, table, self.observer, bool(self._added()), followers.unexplained)
        driver.choices = _levels(self.loaded, self.call) | followers.choices
        ways = (replace(driver, literally=each) for each in (True, False))
        return next((way for way in ways if not way.is_visible or self._takes_effect(way)), None)

    def _added(self) -> list[Marks]:
        """For each board that the search was seen on, how it differs from the root."""
        boards = [each.board for each in self.seen.nodes if each.board and each.ply]
        boards = boards or [each.board for each in self.seen.helpers if each.board and each.ply]
        return [{s: m for s, m in b.items() if self.root.get(s, MISSING) != m} for b in boards]

    def _blanks(self) -> Marks | None:
        if not isinstance(self.layout, GridLayout):
            return {}
        if numbers := _numbering(self.root, self.layout.shape):
            return numbers
        covered = [self.root[spot] for each in self._added() if len(each) == 1 for spot in each]
        usual = Counter(self.root.values()).most_common()
        likely = [m for m, count in usual if is_blank(m) or count == len(self.root)]
        if likely and covered[:1] and is_blank(likely[0]) and likely[0] in covered:
            covered = likely
        return dict.fromkeys(self.root, (covered or likely)[0]) if covered or likely else None

    def _marks(self, blanks: Marks) -> list[Any]:
        """The mover's comes first, if a move was seen. One that has not been seen is guessed."""
        boards = sorted(self._added(), key=len)[:NODES]
        written = Counter(mark for each in boards for mark in each.values())
        firsts = [*(boards[0].values() if boards else ())]
        shown = [mark for spot, mark in self.example.items() if mark != blanks.get(spot, MISSING)]
        usual = [mark for mark in written if mark not in blanks.values()]
        marks = list(dict.fromkeys([*(m for m in firsts if m in usual), *shown, *usual]))
        descent = [each for n, each in enumerate(self._added(), 1) if len(each) == n][:4]
        if len(marks) > 2 and len({*shown, *(m for each in descent for m in each.values())}) == 2:
            return marks[:2]  # the third is left where it takes a move back wrongly
        source = "".join(self.loaded.program.sources.values()).replace('"', "'")
        blank = next(iter(blanks.values()), None)
        for pair in _USUAL_MARKS if len(marks) < 2 else ():
            is_apt = blank is None or isinstance(blank, str) == isinstance(pair[0], str)
            is_used = all(repr(mark) in source for mark in pair) or isinstance(self.layout, TwoSets)
            if {*marks} <= {*pair} and is_used and (is_apt or marks or len({*blanks.values()}) > 1):
                return list(dict.fromkeys([*marks, *pair]))
        return marks

    def _look(self, board: Marks, most: int = NODES) -> Observation:
        text = self.call.text(self.layout.write(board))
        return self.observer.observe(self.loaded, text, board, most)

    def _find_a_search(self, blanks: Marks, marks: list[Any]) -> None:
        """The example may be nearly over, or be answered from an opening book."""
        counts = Counter(self.example.values())
        many, few = sorted(marks, key=counts.__getitem__, reverse=True)
        i, j = (side // 2 for side in self.layout.shape or (2, 2))
        spots = [(i, j), (i - 1, j - 1), (i + 1, j + 1), (i - 1, j + 1), (i - 1, j)]
        spots = [(n, 0) for n in range(4)] if isinstance(self.layout, StackLayout) else spots
        best = self.root, self.seen
        for stones in range(counts[many] > counts[few], 5, 2):
            if len({str(each) for each in self._added()}) >= ENOUGH:
                return
            self.root = blanks | dict(zip(spots[:stones], [many, few] * 3, strict=False))
            self.seen = self._look(self.root)
            best = max(best, (self.root, self.seen), key=lambda each: len(each[1].nodes))
        self.root, self.seen = best

    def _tried(self) -> set[Spot]:
        return {*self.example, *self.root, *(spot for each in self._added() for spot in each)}

    def _falls(self, blanks: Marks) -> list[Spot | None]:
        """The way in which every stone rests on another or on the edge, or None, or either."""
        if isinstance(self.layout, StackLayout):
            return [(0, -1)]
        added, shape = self._added(), self.layout.shape
        stones, below = ({s for s in b if b[s] != blanks.get(s)} for b in (self.example, self.root))
        boards = [(stones, stones)] + [({*each}, below | {*each}) for each in added]
        ends = {(0, 0), (shape[0] - 1, shape[1] - 1)} if shape else self._tried()
        sides = [range(min(each), max(each) + 1) for each in zip(*ends, strict=True)]

        def floating(way: Spot) -> int:
            under = [(i + way[0], j + way[1], on) for new, on in boards for i, j in new]
            return sum(i in sides[0] and j in sides[1] and (i, j) not in on for i, j, on in under)

        is_long = bool(shape) and len(sides[0]) > len(sides[1])
        way = min(FALLS[::-1] if is_long else FALLS, key=floating)
        # One way down the tree shows nothing, so one board at each depth is not counted.
        others = len({*map(frozenset, added)}) - len({*map(len, added)})
        is_tested = others >= 3 * ENOUGH or (shape and shape[0] != shape[1])
        allowed = len(boards) / 8 if shape in ((6, 7), (7, 6)) else 0  # it may drop them wrongly
        if floating(way) > allowed:
            return [None]
        return [way] if is_tested else [None, way]

    def _extent(self, marks: list[Any], falls: Spot | None) -> Spot:
        """For a board that lists only its stones: go on to the furthest cell that was tried."""
        tried = self._tried()
        for pick in () if falls else (min, max):
            edge = -1
            while tried and edge != (edge := pick(map(pick, tried))) and 0 <= edge < WIDEST - 1:
                inside = edge + (1 if pick is min else -1)
                seen = self._look({(edge, edge): marks[0], (inside, edge): marks[1]})
                tried |= {spot for each in seen.nodes + seen.helpers for spot in each.board or ()}
        first = self.layout.origin = min(map(min, tried), default=0)
        for height in range(first + 3, WIDEST) if falls and sum(falls) < 0 else ():
            pile = [
                (n, first) if falls == (-1, 0) else (first, n) for n in range(first, height + 1)
            ]
            seen = self._look({(i, j): marks[(i + j) % 2] for i, j in pile[:-1]})
            tried |= {spot for each in seen.nodes for spot in each.board or ()}
            if pile[-1] not in tried:
                break
        ends = [max(each) + 1 - first for each in zip(*tried, strict=True)] or [0, 0]
        if isinstance(self.layout, StackLayout):
            return len(self.layout.containers[0].parts), ends[1]
        return (ends[0], ends[1]) if falls else (max(ends), max(ends))

    def _takes_effect(self, driver: Driver) -> bool:
        """Does the search start from a position that we write? It may read another copy."""
        rows, cols = driver.table.size
        cells = [(rows - 1) * cols + n for n in (0, 2, 1)] + [(rows - 2) * cols + n for n in (0, 1)]
        for count in (4, 2):
            seen = driver.observe(
                self.loaded, RowPosition(tuple(cells[: count + driver.table.first]), 0), 3
            )
            if any(0 < each.ply <= 2 for each in seen.nodes + seen.helpers):
                return True
        return False

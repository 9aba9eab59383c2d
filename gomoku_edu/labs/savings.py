"""What each way of doing less saves on one board: counted where that is quick, else projected."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.result import SearchResult

# A search expected to visit more nodes than this waits until it is asked for.
QUICK, PATIENT = 30_000, 120_000  # for those shown for comparison, and for the chosen one
PROBES = 200


@dataclass(frozen=True)
class Setting:
    """One way to search. A `radius` of None considers every legal move."""

    radius: int | None = None
    alphabeta: bool = False
    ordering: bool = False
    table: bool = False

    def moves(self, board: Board) -> list[Location]:
        return board.legal_moves() if self.radius is None else adjacent_moves(board, self.radius)

    def ladder(self) -> list[tuple[str, "Setting"]]:
        """From plain minimax to this setting, with one more saving on each rung."""
        near = "adjacent moves only" if self.radius == 1 else f"moves within {self.radius} only"
        rungs, setting = [("Minimax, all moves", Setting())], Setting()
        names = {
            "radius": near,
            "alphabeta": "alpha-beta",
            "ordering": "ordering",
            "table": "table",
        }
        for switch, name in names.items():
            if value := getattr(self, switch):
                setting = replace(setting, **{switch: value})
                rungs.append((f"+ {name}", setting))
        return rungs

    def player(self, board: Board, depth: int) -> SmartAI:
        algorithm = "alphabeta" if self.alphabeta else "minimax"
        ai = SmartAI(
            board.to_move, depth, algorithm=algorithm, ordering=self.ordering, table=self.table
        )
        if self.radius != 1:
            ai.moves = self.moves  # type: ignore[method-assign]
        return ai


@dataclass(frozen=True)
class Count:
    """The nodes that a search visits. With no `result` it has not run: this is a projection."""

    nodes: int
    result: SearchResult | None = None

    @property
    def projected(self) -> bool:
        return self.result is None

    def __str__(self) -> str:
        if not self.projected:
            return f"{self.nodes:,}"
        return f"≈ {roughly(self.nodes)} (projected)"


def roughly(number: float) -> str:
    """A number to two figures.

    >>> roughly(5.24), roughly(549_946), roughly(59 * 10**15)
    ('5.2', '550,000', '5.9 × 10¹⁶')
    """
    figures, power = f"{number:.1e}".split("e")
    if int(power) >= 10:
        return f"{figures} × {power_of_ten(int(power))}"
    return f"{float(f'{number:.1e}'):,.{0 if int(power) > 0 else 1}f}"


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


class Meter(SearchHooks):
    """Counts a search's nodes as it runs, and ends it at a limit."""

    class Overrun(Exception):
        pass

    def __init__(self, setting: Setting, depth: int, expected: int, limit: float) -> None:
        self.setting, self.depth, self.expected, self.limit = setting, depth, expected, limit
        self.nodes = 0

    def enter(self, *arguments: Any) -> None:
        self.nodes += 1
        if self.nodes > self.limit:
            raise Meter.Overrun


class Survey:
    """Searches of one board, remembered. One thread may measure while another reads.

    >>> survey = Survey(Board.from_moves("e5"))
    >>> survey.measure(Setting(radius=1), depth=2)
    >>> print(survey.count(Setting(radius=1), 2), "and", survey.count(Setting(), 4))
    97 and ≈ 38,000,000 (projected)
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.running: Meter | None = None
        self._results: dict[tuple[Setting, int], SearchResult] = {}
        self._at_least: dict[tuple[Setting, int], int] = {}
        self._sampled: dict[tuple[int | None, int], int] = {}

    def count(self, setting: Setting, depth: int) -> Count:
        if result := self._results.get((setting, depth)):
            return Count(result.nodes, result)
        if setting.alphabeta:  # expect no more than on the rung before
            before = self.count(setting.ladder()[-2][1], depth)
            guess = min(before.nodes, self._extrapolated(setting, depth))
        else:
            guess = self._whole_tree(setting.radius, depth)
        return Count(max(guess, self._at_least.get((setting, depth), 0)))

    def answer(self, radius: int | None, depth: int) -> SearchResult | None:
        """The value and move with these moves. Any search will do, since they all agree."""
        found = dict(self._results).items()
        return next((r for (s, d), r in found if (s.radius, d) == (radius, depth)), None)

    def measure(self, chosen: Setting, depth: int, everything: bool = False) -> None:
        """Search each rung of the ladder at each depth: if it is quick, or with `everything`."""
        rungs = [setting for _, setting in reversed(chosen.ladder())]
        for setting in rungs:
            self._deepen(setting, depth, PATIENT if setting == chosen else QUICK)
        for radius in (chosen.radius, None):
            if self.answer(radius, depth) is None:  # get the value by the quickest search
                self._deepen(Setting(radius, True, True, True), depth, QUICK)
        for setting in rungs if everything else ():
            self._deepen(setting, depth, inf)

    def _deepen(self, setting: Setting, deepest: int, budget: float) -> None:
        for depth in range(1, deepest + 1):
            expected = self.count(setting, depth)
            if not expected.projected:
                continue
            if expected.nodes > budget:
                return
            meter = self.running = Meter(setting, depth, expected.nodes, 2 * budget)
            try:
                self._results[setting, depth] = setting.player(self.board, depth).search(
                    self.board, meter
                )
            except Meter.Overrun:
                return
            finally:
                self._at_least[setting, depth], self.running = meter.nodes, None

    def _extrapolated(self, setting: Setting, depth: int) -> int:
        """Alpha-beta grows by turns quickly and slowly, so repeat the growth of two plies ago."""
        known = [1]
        for each in range(1, depth + 1):
            if result := self._results.get((setting, each)):
                known.append(result.nodes)
            elif each == 1:
                known.append(self._whole_tree(setting.radius, 1))
            else:
                growth = known[-2] / known[-3] if each > 2 else known[1] ** 0.5
                known.append(round(known[-1] * growth))
        return known[-1]

    def _whole_tree(self, radius: int | None, depth: int) -> int:
        """Knuth's estimate: walk down at random, multiplying the numbers of moves on the way."""
        if (radius, depth) not in self._sampled:
            dice, setting = random.Random(0), Setting(radius)
            sizes = [
                sum(self._probe(setting, depth, dice)) for _ in range(PROBES if depth > 1 else 1)
            ]
            self._sampled[radius, depth] = sum(sizes) // len(sizes)
        return self._sampled[radius, depth]

    def _probe(self, setting: Setting, depth: int, dice: random.Random) -> Iterable[int]:
        board, level = self.board, 1
        yield level
        for _ in range(depth):
            if not board.is_over:
                moves = setting.moves(board)
                board, level = board.play(dice.choice(moves)), level * len(moves)
                yield level


def knuth_moore(branching: int, depth: int) -> int:
    """The leaves that alpha-beta visits in a uniform tree when the best move is always first.

    >>> knuth_moore(3, 2), knuth_moore(10, 4)
    (5, 199)
    """
    return int(branching ** -(-depth // 2) + branching ** (depth // 2) - 1)

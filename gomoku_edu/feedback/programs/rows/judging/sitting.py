"""The exam under the rules and the set-up that suit the program best, and what it shows."""

from collections.abc import Generator, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.values import Path
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition
from gomoku_edu.feedback.programs.rows.judging.effort import Check
from gomoku_edu.feedback.programs.rows.judging.exam import UNCLEAR, Asked, RowExam
from gomoku_edu.feedback.programs.rows.judging.excuses import Excuses
from gomoku_edu.feedback.programs.rows.judging.horizon import usual_depth
from gomoku_edu.feedback.programs.rows.judging.variants import is_usual
from gomoku_edu.feedback.programs.rows.positions import LARGE, SMALL, Dealer

CONFIRMED, MOST_EXCUSED = 6, 30  # wrong answers that are looked into, at most
MOST_ALTERNATIVES = 12


@dataclass
class Sitting:
    exam: RowExam
    excuses: Excuses
    confirmed: list[Asked] = field(default_factory=list)
    excused: list[Asked] = field(default_factory=list)

    @property
    def wrong_share(self) -> float:
        if not self.exam.is_readable:
            return 1
        return len(self.exam.wrong) / max(len(self.exam.asked), 1) * bool(self.confirmed)

    def confirm(self, wrong: list[Asked]) -> Iterator[str]:
        """The plainest first."""
        effort, found = self.exam.effort(0.7), 0
        for asked in sorted(wrong, key=plainness):
            if found == CONFIRMED or len(self.excused) >= MOST_EXCUSED or effort.spent >= 1:
                return
            yield "Looking into a wrong answer"
            is_excused = bool(self.excuses.excuse(asked))
            (self.excused if is_excused else self.confirmed).append(asked)
            found += not is_excused
            if found and asked.cost > 100_000:
                return

    def doubtful_values(self) -> list[Path]:
        """Those that we could not make follow the board, and which the search does read."""
        exam, driver = copy(self.exam), self.exam.driver
        some = [*self.confirmed[:2], *sorted(self.exam.asked[:12], key=lambda each: -each.cost)[:3]]

        def matters(path: Path, value: Any) -> bool:
            exam.driver = replace(driver, fixed=driver.fixed | {path: value})
            again = (exam.ask(each.position, 2 * each.cost + 1000) for each in some)
            return any(
                (a.cost, a.fault) != (b.cost, b.fault) for a, b in zip(again, some, strict=True)
            )

        kinds = {
            p: list({repr(v): v for v in seen}.values()) for p, seen in driver.unexplained.items()
        }
        return [path for path in kinds if any(matters(path, value) for value in kinds[path][-4:])]

    def try_also(self, positions: list[RowPosition], share: float) -> Generator[str, None, bool]:
        """Does it fail on one of these?"""
        exam, effort, wrong = self.exam, self.exam.effort(share), list[Asked]()
        for position in positions:
            if effort.spent < 1 and len(wrong) < 3:
                yield "Trying more positions"
                exam.asked.append(asked := exam.ask(position, effort.for_one_call()))
                effort.used += asked.cost
                wrong += [asked] * (asked.fault not in (None, UNCLEAR))
        before = len(self.confirmed)
        yield from self.confirm(wrong)
        return len(self.confirmed) > before


def plainness(asked: Asked) -> tuple[float, ...]:
    """The smallest game with a choice in it; on a large board, the shortest, with few stones."""
    assert asked.fault
    game, position, fault = asked.exam.game, asked.position, asked.fault
    kind = ["crash", "blunder", "illegal", "value"].index(fault.kind)
    is_doubtful = fault.plies > asked.exam.proven
    if game.size <= SMALL:
        return is_doubtful, kind, game.empties(position) < 2, game.empties(position), fault.plies
    return is_doubtful, kind, fault.plies > 2, len(position.moves), fault.plies


def sit(exam: RowExam, share: float) -> Generator[str, None, Sitting]:
    yield from exam.sit(exam.effort(share))
    sitting = Sitting(exam, Excuses(exam))
    yield from sitting.confirm(exam.wrong)
    return sitting


def _exam(check: Check, driver: Driver, run: int) -> RowExam:
    game = RowGame(*driver.table.size, run, bool(driver.table.falls))
    area = _area(check.loaded, driver, game)
    dealer = Dealer(game, driver.table.first, 0, area, Random(check.seed))
    return RowExam(check, driver, dealer, usual_depth(check.loaded, driver, dealer))


def best_sitting(check: Check, driver: Driver) -> Generator[str, None, Sitting]:
    """A program is wrong only if no other win length, and no other set-up, makes it right."""
    yield "Measuring how far it looks"
    usual, *others = _runs(driver)
    best = yield from sit(_exam(check, driver, usual), 1)
    is_known = is_usual(best.exam.game)
    for run in others:
        if best.wrong_share:
            best = yield from _better(best, driver, run, 0 if is_known else best.wrong_share / 2)
    for _ in range(3):
        before = best
        for other in list(best.exam.driver.alternatives())[:MOST_ALTERNATIVES]:
            if best is before and best.wrong_share and _may_mend(best, other):
                best = yield from _better(best, other, best.exam.game.run, best.wrong_share / 2)
        if best is before:
            break
    return best


def _better(best: Sitting, driver: Driver, run: int, most: float) -> Generator[str, None, Sitting]:
    """The new sitting, if at `most` this share of it is wrong. A short one comes first."""
    for share in (0.12, 1):
        other = yield from sit(_exam(best.exam.check, driver, run), share)
        is_tested = len(other.exam.asked) > min(len(best.exam.asked) * share / 2, 12)
        if not is_tested or other.wrong_share > most:
            return best
    return other


def _may_mend(sitting: Sitting, driver: Driver) -> bool:
    exam = copy(sitting.exam)
    exam.driver = driver
    faults = [exam.ask(each.position, 3 * each.cost + 50_000).fault for each in sitting.confirmed]
    return faults.count(None) >= len(faults) / 2


def _runs(driver: Driver) -> list[int]:
    """The win lengths that the board allows, the usual one first."""
    rows, cols = driver.table.size
    usual = min(4 if driver.table.falls or min(rows, cols) < 7 else 5, rows, cols)
    return [usual, *(run for run in (3, 4, 5, 6) if run != usual and run <= max(rows, cols))]


def _area(loaded: Loaded, driver: Driver, game: RowGame) -> int:
    """The cells that stones may be put on. A row at the edge may be only a border."""
    rows, cols, every = game.rows, game.cols, (1 << game.size) - 1
    if game.gravity or game.size <= SMALL or not driver.table.layout.shape:
        return every
    corners = (cols + 1, game.size - cols - 2, cols + 2)[: 2 + driver.table.first]
    seen = driver.observe(loaded, RowPosition(corners, 0), 300 if game.size > LARGE else 600)
    boards = (each.board or {} for each in seen.nodes + seen.helpers)
    tried = [divmod(cell, cols) for board in boards for cell in driver.table.stones(board)]
    top, left = (min((each[n] for each in tried), default=1) > 0 for n in (0, 1))
    bottom, right = (
        min(max((e[n] for e in tried), default=0) + 2, end)
        for n, end in enumerate((rows + 1, cols + 1))
    )
    inside = [
        (r, c)
        for r in range(top, max(bottom - 1, rows - 1))
        for c in range(left, max(right - 1, cols - 1))
    ]
    return sum(1 << row * cols + col for row, col in inside)

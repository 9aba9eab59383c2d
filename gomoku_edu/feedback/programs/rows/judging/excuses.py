"""Before a wrong answer is held against a program: could a right program have given it?"""

from collections import Counter
from functools import cached_property

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.rows.driving.observing import Observation
from gomoku_edu.feedback.programs.rows.judging.exam import UNCLEAR, Asked, RowExam
from gomoku_edu.feedback.programs.rows.judging.horizon import own_depth, plies_of, saw_the_end

BEYOND, UNSEEN, BOOK, LUCK = "beyond", "unseen", "book", "luck"
BOOK_STONES = 3
SEEDS, LUCKY = 30, 6  # it is right by luck if it is right for more than so many of so many seeds
NODES = 600


class Excuses:
    def __init__(self, exam: RowExam) -> None:
        self.exam, self.given = exam, Counter[str]()
        self._depths: dict[int, int] = {}

    def excuse(self, asked: Asked) -> str:
        """Why this wrong answer is no evidence, or "" if it is."""
        found = self._excuse(asked)
        self.given[found] += 1
        return found

    def _excuse(self, asked: Asked) -> str:
        exam, position, fault = self.exam, asked.position, asked.fault
        fuel = asked.cost * (150 if asked.answer.used_clock else 3) + 10_000
        if asked.answer.used_clock:
            fault = asked.fault = exam.ask(position, fuel, true_clock=True).fault
        if not fault or fault is UNCLEAR:
            return BEYOND
        seen = exam.driver.observe(exam.loaded, position, NODES, whole=fuel, true_clock=True)
        if isinstance(seen.answer.error, OutOfFuel):
            return BEYOND
        if self._is_a_shortcut(seen) and (excuse := self._for_a_shortcut(asked)):
            return excuse
        if fault.plies and self._is_out_of_sight(asked, seen):
            is_last = fault.plies == exam.depth and not asked.answer.used_clock
            return UNSEEN if is_last else BEYOND
        is_random = asked.answer.used_luck and fault.kind in ("blunder", "value")
        return LUCK if is_random and self._is_sometimes_right(asked, fuel) else ""

    def _is_a_shortcut(self, seen: Observation) -> bool:
        if self.exam.driver.is_visible:
            return not any(node.ply for node in seen.nodes)
        return seen.levels <= self.exam.driver.is_recursive

    def _for_a_shortcut(self, asked: Asked) -> str:
        """A book may count on its own earlier moves, as with "take the centre if it is free"."""
        played = asked.fault.played if asked.fault else None
        if len(asked.position.moves) <= BOOK_STONES or (played and played.cell in self._book):
            return BOOK
        return LUCK if asked.answer.used_luck and played else ""

    @cached_property
    def _book(self) -> set[int | None]:
        """The moves that it makes without a search on nearly empty boards."""
        exam, found = self.exam, set[int | None]()
        for stones in [0, 1, 2] * 3:
            position = exam.dealer.played(stones)
            if position and self._is_a_shortcut(exam.driver.observe(exam.loaded, position, 3)):
                found |= exam.moves_played(position)
        return found - {None}

    def _is_out_of_sight(self, asked: Asked, seen: Observation) -> bool:
        exam, position, fault = self.exam, asked.position, asked.fault
        assert fault
        depth, empties = plies_of(exam.driver, seen), exam.game.empties(position)
        deepest = depth if exam.driver.is_visible else seen.levels
        if fault.played and fault.played.cell is not None and deepest > exam.depth:
            if deepest > 8 and empties > 12:  # too far for the solver
                return True
            most = exam.most(position, deepest)
            if not exam.game.blunder(position, fault.played.cell, exam.sure, most):
                return True  # it saw further than we did
        if exam.depth > exam.game.size:
            return False
        if depth < min(exam.depth, empties):  # its depth may change as the board fills
            stones = len(position.moves)
            if stones not in self._depths:
                self._depths[stones] = own_depth(
                    exam.loaded, exam.driver, exam.dealer, [stones] * 5
                )
            depth = max(depth, self._depths[stones])
        depth = exam.depth if depth >= empties else min(depth, exam.depth)
        if fault.plies < depth or (fault.plies == 1 and depth != 1):
            return depth == 0
        is_seen = fault.plies == depth and saw_the_end(
            exam.driver, exam.game, position, seen, depth
        )
        exam.proven = max(exam.proven, fault.plies * is_seen)
        return not is_seen

    def _is_sometimes_right(self, asked: Asked, fuel: int) -> bool:
        """A program may be meant to slip now and then, so that a person can win."""
        seeds = range(1, 1 + (SEEDS if asked.cost < 200_000 else SEEDS // 3))
        right = 0
        for seed in seeds:
            again = self.exam.ask(asked.position, fuel, seed=seed, true_clock=True)
            right += again.fault in (None, UNCLEAR) or again.cost < asked.cost / 10
            if right > LUCKY * (len(seeds) == SEEDS):
                return True
        return False

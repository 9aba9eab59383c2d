"""Putting many positions to a program, for one side, and marking each answer."""

import traceback
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.questions import Progress
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.values import Path, at, hold
from gomoku_edu.feedback.programs.rows.game import Blunder, RowPosition
from gomoku_edu.feedback.programs.rows.judging.effort import Check, Effort
from gomoku_edu.feedback.programs.rows.judging.horizon import sure_depth
from gomoku_edu.feedback.programs.rows.judging.readings import (
    RETURNED,
    Find,
    MoveReading,
    Played,
    Reply,
    ValueReading,
    is_meant,
    move_readings,
    value_readings,
)
from gomoku_edu.feedback.programs.rows.positions import SMALL, Dealer

SOLVED = 10  # with this few empty cells, the solver always looks to the end
FIRST_REPLIES = 36  # from which to learn how to read an answer
OVERHEAD = 400  # the fuel that it is worth to ask one question
ENOUGH_WRONG, ENOUGH_ASKED = 25, 120  # after more questions, fewer wrong answers are enough
MOST_ASKED = 500  # on a large board


class Fault(NamedTuple):
    kind: str  # "crash", "illegal", "blunder", "value", "nothing"; or "unclear": no evidence
    plies: int = 0  # how far a search must look to do better
    played: Played | None = None
    blunder: Blunder | None = None
    value: Any = None


UNCLEAR = Fault("unclear")


@dataclass(eq=False)
class Asked:
    """A Question."""

    exam: "RowExam"
    position: RowPosition
    text: str
    answer: Answer
    fault: Fault | None = None
    cost: int = 0
    score: float | None = None

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        again = self.exam.ask(self.position, fuel, loaded, text=self.text)
        if again.fault and again.fault.plies <= self.exam.proven:
            return False
        return self._has_a_sound_size(again.score)

    def _has_a_sound_size(self, value: float | None) -> bool:
        """An edit may give the right move by luck, with a score that shows it up."""
        exam, score = self.exam, self.exam.score
        if not (score and exam.moves) or value is None or type(value) is bool:
            return True
        if exam.outcome(self.position):
            was, now = (score.says(each or score.even) for each in (self.score, value))
            return (
                was != exam.outcome(self.position) or now == was or (bool(now) and score.sign < 0)
            )
        is_quiet = not exam.game.outcome(self.position, exam.most(self.position))
        return not is_quiet or abs(value - score.even) < score.typical


class RowExam:
    def __init__(self, check: Check, driver: Driver, dealer: Dealer, depth: int) -> None:
        self.check, self.loaded = check, check.loaded
        self.driver, self.dealer, self.game = driver, dealer, dealer.game
        self.depth, self.sure = depth, max(sure_depth(self.game, depth), 1)
        self.proven = max(min(self.sure, depth - 1), 1)  # it may not see a win on its last ply
        self.moves: list[MoveReading] = []  # it is wrong only if it is wrong under all of these
        self.score: ValueReading | None = None
        self.judges_moves = True
        self.asked: list[Asked] = []
        self.too_slow = 0

    @property
    def wrong(self) -> list[Asked]:
        return [each for each in self.asked if each.fault and each.fault is not UNCLEAR]

    @property
    def is_readable(self) -> bool:
        return bool(self.moves or self.score)

    def effort(self, share: float) -> Effort:
        return self.check.effort(self.game, share)

    def most(self, position: RowPosition, depth: int | None = None) -> int:
        """No search of this program's looks further than this."""
        empties = self.game.empties(position)
        return empties if empties <= SOLVED else max(self.depth, depth or 0) + 1

    def outcome(self, position: RowPosition) -> int | None:
        """For the mover, if the program can see it."""
        found = self.game.outcome(position, self.proven)
        return found if found or self.game.empties(position) <= self.proven else None

    def plies_needed(self, position: RowPosition) -> int:
        """How far a search must look to be sure of its answer; or 0, if any answer will do."""
        if not (self.moves and self.judges_moves):
            plies = (n for n in range(1, self.proven + 1) if self.game.outcome(position, n))
            return next(plies, self.game.empties(position) * (self.outcome(position) == 0))
        moves, most = self.game.legal_moves(position)[:9], self.most(position)
        found = (self.game.blunder(position, move, self.proven, most) for move in moves)
        return max((each.plies for each in found if each), default=0)

    # Asking

    def sit(self, effort: Effort) -> Progress:
        """Each kind of position gets an equal share of the fuel."""
        kinds, replies = dict.fromkeys(self.dealer.kinds(), 0), list[Reply]()
        while kinds and effort.spent < 1 and not self._has_seen_enough():
            kind = min(kinds, key=kinds.__getitem__)
            if (position := next(kind, None)) is None:
                del kinds[kind]
                continue
            asked = self.ask(position, effort.for_one_call())
            effort.used += asked.cost + OVERHEAD
            kinds[kind] += asked.cost + OVERHEAD
            if isinstance(asked.answer.error, OutOfFuel):
                self.too_slow += 1
                del kinds[kind]
                continue
            self.asked.append(asked)
            if not self.is_readable:
                replies.append(self.reply(self.loaded, asked))
                if len(replies) == FIRST_REPLIES and not self.learn_to_read(replies):
                    return
            yield f"Trying positions: {len(self.asked):,} so far"
        if not self.is_readable:
            self.learn_to_read(replies)

    def _has_seen_enough(self) -> bool:
        if self.game.size > SMALL and len(self.asked) >= MOST_ASKED:
            return True
        is_time_to_count = len(self.asked) >= ENOUGH_ASKED and len(self.asked) % 20 == 0
        return is_time_to_count and len(self.wrong) * len(self.asked) >= ENOUGH_WRONG * ENOUGH_ASKED

    def ask(
        self,
        position: RowPosition,
        fuel: int,
        loaded: Loaded | None = None,
        text: str = "",
        **how: Any,
    ) -> Asked:
        loaded, text = loaded or self.loaded, text or self.driver.text(position)
        answer = loaded.run(text, fuel, **how)
        find = partial(self._find, loaded, answer)
        score = self.score.read(find) if self.score else None
        return Asked(
            self, position, text, answer, self.mark(position, answer, find), answer.cost, score
        )

    def moves_played(self, position: RowPosition) -> set[int | None]:
        answer = self.loaded.run(self.driver.text(position), 50_000)
        find = partial(self._find, self.loaded, answer)
        return {each.read(find, self.game, position).cell for each in self.moves}

    def _find(self, loaded: Loaded, answer: Answer, path: Path) -> Any:
        root = answer.returned if path[0] == RETURNED else self.driver.call.live(loaded, path[0])
        return at(root, path[1:])

    def reply(self, loaded: Loaded, asked: Asked) -> Reply:
        """Of the question that was asked last."""
        values = self.driver.call.state(loaded)
        new = {name: hold(loaded.namespace[name]) for name in self.driver.call.new_names(loaded)}
        values.parts = {RETURNED: hold(asked.answer.returned)} | values.parts | new
        return Reply(asked.position, values)

    # Marking

    def mark(self, position: RowPosition, answer: Answer, find: Find) -> Fault | None:
        moves = self.moves if self.judges_moves else []
        faults = [self._mark_move(position, each.read(find, self.game, position)) for each in moves]
        if answer.error or answer.obstacle:  # a program may end, or draw, once it has moved
            is_made = bool(faults) and not self.moves[0].naming
            is_made = is_made and not (faults[0] and faults[0].kind in ("illegal", "unclear"))
            if isinstance(answer.error, OutOfFuel) or not is_made:
                return Fault("crash") if frames_of(self.loaded, answer) else UNCLEAR
            if answer.obstacle and faults[0]:
                return UNCLEAR
        if faults:  # a score that comes with a move may be only for show
            return faults[0] if all(faults) else None
        return self._mark_value(position, self.score.read(find)) if self.score else None

    def _mark_move(self, position: RowPosition, played: Played) -> Fault | None:
        if played.is_unclear:
            return UNCLEAR
        if played.cell is None or played.cell not in self.game.legal_moves(position):
            return Fault("illegal", 0, played)
        blunder = self.game.blunder(position, played.cell, self.sure, self.most(position))
        return blunder and Fault("blunder", blunder.plies, played, blunder)

    def _mark_value(self, position: RowPosition, value: float | None) -> Fault | None:
        assert self.score
        outcome, empties = self.outcome(position), self.game.empties(position)
        if outcome is None or self.score.fits(value, outcome):
            return None
        plies = (n for n in range(1, empties + 1) if self.game.outcome(position, n))
        return Fault("value", next(plies) if outcome else empties, value=value)

    def learn_to_read(self, replies: list[Reply]) -> bool:
        """Choose the readings under which it does best, and mark the answers so far."""
        pairs = list(zip(self.asked, replies, strict=True))
        clean = [reply for asked, reply in pairs if not frames_of(self.loaded, asked.answer)]
        self.moves, self.score = self.readings(clean)
        for asked, reply in pairs:
            asked.fault = self.mark(asked.position, asked.answer, reply.find)
            asked.score = self.score.read(reply.find) if self.score else None
        return self.is_readable

    def readings(self, replies: list[Reply]) -> tuple[list[MoveReading], ValueReading | None]:
        if len(replies) < 3:
            return [], None
        moves = {r: self._fit(r, replies) for r in move_readings(self.driver, replies)}
        best = max(moves.values(), default=0)
        chosen = [each for each in moves if best and moves[each] >= best - 0.03][:4]
        chosen.sort(key=moves.__getitem__, reverse=True)
        outcomes = [self.outcome(each.position) for each in replies]
        quiet = [r for r in replies if not self.game.outcome(r.position, min(self.depth, 4))]
        quiet = [each for each in quiet if self.outcome(each.position) is None and not chosen]
        scores = {
            reading: _share([
                reading.fits(reading.read(reply.find), outcome)
                for reply, outcome in zip(replies, outcomes, strict=True)
                if outcome is not None
            ])
            for reading in value_readings(self.driver, replies, self.game, outcomes, quiet)
        }  # fmt: skip
        score = max(scores, key=scores.__getitem__, default=None)
        if score and chosen and score.path in chosen[0].paths:  # one number is not both
            if scores[score] > best and not self._is_always_legal(chosen[0], replies):
                return [], score
            others = [each for each in scores if each.path not in chosen[0].paths]
            score = max(others, key=scores.__getitem__, default=None)
        is_alone = not chosen and len({each.path for each in scores}) == 1
        is_used = self.driver.is_recursive or not chosen  # only a search's own parent reads it
        return chosen, score if score and is_used and (is_alone or scores[score] >= 0.8) else None

    def _is_always_legal(self, reading: MoveReading, replies: list[Reply]) -> bool:
        cells = ((reading.read(r.find, self.game, r.position).cell, r.position) for r in replies)
        return _share([cell in self.game.legal_moves(position) for cell, position in cells]) > 0.85

    def _fit(self, reading: MoveReading, replies: list[Reply]) -> float:
        """How well it plays under this reading, or 0 if that cannot be the way to read it."""
        played = [
            (each.position, reading.read(each.find, self.game, each.position)) for each in replies
        ]
        named = [(position, move) for position, move in played if move.cell is not None]
        legal = [move.shown for p, move in named if move.cell in self.game.legal_moves(p)]
        if len({*legal}) < min(3, len(replies) - 1) or len(legal) < 0.6 * len(named):
            return 0
        right = _share([self._mark_move(*each) in (None, UNCLEAR) for each in played])
        is_likely = right > 0.85 or is_meant(reading, replies, self.game)
        return (right + len(legal) / len(replies) / 100) * is_likely


def _share(results: list[bool]) -> float:
    return sum(results) / len(results) if results else 0


def frames_of(loaded: Loaded, answer: Answer) -> tuple[CodeLine, ...]:
    """Where the student's own code crashed, if it did."""
    if not isinstance(answer.error, Exception) or answer.obstacle:
        return ()
    frames = traceback.walk_tb(answer.error.__traceback__)
    lines = (CodeLine(each.f_code.co_filename, line, each.f_code.co_name) for each, line in frames)
    return tuple(line for line in lines if line.file in loaded.program.sources)[-50:]

"""The course of a check in a game that we do not know: which position to try next, and how."""

import time
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from random import Random

from gomoku_edu.feedback.diagnosis.lines.edit_runner import GIVE_UP_ON
from gomoku_edu.feedback.programs.any_game.positions import Start, Walk
from gomoku_edu.feedback.programs.any_game.tally import FEW_POSITIONS, Tally, positions
from gomoku_edu.feedback.programs.any_game.unpruned import Pruning
from gomoku_edu.feedback.programs.any_game.watched import MOST_NODES, WatchedCall, watch_call
from gomoku_edu.feedback.programs.last_call import endings
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.questions import Judged

SECONDS = 6.0  # of processor time, as a library's work uses no fuel
FIRST_NODES = 150  # show how the program searches
FEW_NODES = 300  # a larger search is put off
OVERHEAD, NODE = 3000, 200  # our own work, as fuel: for a run, and for a node that is watched
ENOUGH_FAILURES = 40


def judge_any_game(
    loaded: Loaded, calls: list[str], random: Random, effort: int
) -> Generator[str, None, Judged]:
    """Judge these calls and the positions that they lead to, with `effort` units of fuel."""
    judge, began = _Judge(loaded, random, effort), time.process_time()
    for call in calls:
        judge.begin_with(call)
    while judge.has_more() and time.process_time() - began < SECONDS:
        with suppress(*GIVE_UP_ON):  # an object of theirs may not bear being copied or compared
            judge.ask_one()
        yield f"Searching from {positions(len(judge.asked))}"
    judge.finish()
    return judge.tally.judged(calls[0])


class _Judge:
    def __init__(self, loaded: Loaded, random: Random, effort: int) -> None:
        self.loaded, self.random, self.left, self._fuel = loaded, random, effort, effort // 12
        self.asked: set[str] = set()
        self._urgent: list[tuple[Walk, Start]] = []  # the examples, and where a rule was broken
        self._waiting: list[tuple[Walk, Start]] = []
        self._too_large = Counter[bool]()  # in a row, by `is_inner`
        self._put_off: list[tuple[bool, int, Start]] = []  # does it agree, how large, and which
        self._unpruned: Loaded | None = None
        self._is_suspect = False  # has it broken a rule?
        self.tally = Tally(loaded, 4 * self._fuel)

    def begin_with(self, call: str) -> None:
        """Learn from the start of its search which functions search, and how they prune."""
        for text in endings(call):
            if seen := self._watch(self.loaded, text, FIRST_NODES):
                pruning = Pruning(seen)
                if pruning.is_given_a_bound:  # its answer may rightly be a bound too
                    return
                if pruning.exists and not self._unpruned:
                    self._unpruned = pruning.switched_off(self.loaded.program)
                self.tally.note_example(seen)
                with suppress(ValueError, SyntaxError):  # the call cannot be taken apart
                    walk = Walk(self.loaded, text, seen, pruning, self.random)
                    self._urgent.append((walk, walk.example))
                return

    def has_more(self) -> bool:
        is_open = self.left > 0 and len(self.tally.failures) < ENOUGH_FAILURES
        return is_open and bool(self._urgent or self._waiting)

    def ask_one(self) -> None:
        is_urgent = bool(self._urgent)
        walk, start = self._urgent.pop(0) if is_urgent else self._pick()
        if start.text in self.asked:
            return
        self.asked.add(start.text)
        answer, nodes, further = walk.run(start, self._fuel)
        self._waiting += [(walk, each) for each in further if each.text not in self.asked]
        self.left -= 2 * answer.cost + OVERHEAD * (1 + len(further))
        is_large = nodes > FEW_NODES or answer.error is not None
        self._too_large[start.is_inner] = (self._too_large[start.is_inner] + 1) * is_large
        if answer.error or answer.obstacle or not 1 < nodes < MOST_NODES:
            self.tally.counts["crashed"] += isinstance(answer.error, Exception) and nodes > 0
        elif is_large:
            self._put_off.append((not self._differs(start, answer), nodes, start))
        elif is_urgent or self._is_due() or self._differs(start, answer):
            self._follow(walk, start)

    def _is_due(self) -> bool:
        """Comparing is so much quicker than watching that most positions are only compared."""
        is_early = self.tally.counts["watched"] < FEW_POSITIONS
        return is_early or self._is_suspect or not self._unpruned or self.random.random() < 1 / 4

    def finish(self) -> None:
        """Watch one large search, if the small ones have not settled it."""
        if self._put_off and not self.tally.failures:
            agrees, _, start = min(self._put_off)
            if not agrees or self.tally.counts["watched"] < FEW_POSITIONS:
                self._follow(None, start)

    def _follow(self, walk: Walk | None, start: Start) -> None:
        """Watch it with its cutoffs and without. Where a rule is broken, ask there next."""
        own = self._watch(self.loaded, start.text, MOST_NODES)
        if not (own and own.is_whole) or self.tally.is_misshapen(own):
            return
        whole = self._watch(self._unpruned, start.text, MOST_NODES) if self._unpruned else own
        if whole and whole.is_whole:
            self.tally.add(start, own, whole)
        if walk and own.broken:
            self._is_suspect = True
            way = walk.to(start, own, self.random.choice(own.broken).node)
            self._urgent += [(walk, each) for each in way]

    def _pick(self) -> tuple[Walk, Start]:
        """Any of them, but more often one that asks as the example does, if that has worked."""

        outer = [each for each in self._waiting if not each[1].is_inner]
        is_worth_it = outer and self._too_large[False] < 3 and self.random.random() < 3 / 4
        drawn = self.random.choices(outer if is_worth_it else self._waiting, k=3)
        picked = min(drawn, key=lambda each: each[1].nodes * self._too_large[each[1].is_inner])
        self._waiting.remove(picked)
        return picked

    def _differs(self, start: Start, answer: Answer) -> bool:
        """Without watching, which is slow: is the answer another with no pruning?"""
        if not self._unpruned:
            return False
        whole = self._unpruned.run(start.text, 2 * self._fuel)
        self.left -= whole.cost
        differs = repr(whole.returned) != repr(answer.returned)
        self.tally.counts["compared"] += not (whole.error or differs)
        return differs and not whole.error

    def _watch(self, loaded: Loaded, text: str, nodes: int) -> WatchedCall | None:
        self.left -= 4 * OVERHEAD
        if seen := watch_call(loaded, text, nodes, 4 * self._fuel):
            self.left -= 2 * seen.answer.cost + NODE * len(seen.evidence.nodes)
        return seen

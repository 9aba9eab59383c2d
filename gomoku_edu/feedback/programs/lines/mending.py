"""The search for every small edit that makes a whole program right. They are never shown."""

import ast
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter

from gomoku_edu.feedback.diagnosis.lines.program import Edit, last_name
from gomoku_edu.feedback.diagnosis.lines.scope import JUMPS, Scope, names_in
from gomoku_edu.feedback.programs.lines.candidates import candidates, in_pairs, is_a_rival
from gomoku_edu.feedback.programs.lines.copies import EditableProgram, edited_functions
from gomoku_edu.feedback.programs.lines.survey import Survey
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.questions import Judged, Progress, Question
from gomoku_edu.feedback.programs.verdict import Untestable

WORK = 60_000_000  # all in units of fuel, so that the same code always gets the same report
TO_PROVE = 1_000_000  # for one edit
LEAST_FUEL = 20_000
FEWEST_ASKED = 15
_WILL_NOT_LOAD = SyntaxError, ValueError, TypeError, Untestable
_cost = attrgetter("cost")


class Mending:
    def __init__(self, loaded: Loaded, judged: Judged, part: Judged | None, seconds: float) -> None:
        self._until, self._told, self._news = time.process_time() + seconds, time.time(), ""
        self.program = EditableProgram(loaded)
        self.cures: list[Edit] = []  # the likeliest first
        self.evasions: list[Edit] = []  # these mend all too, but by leaving some of the search out
        self.untried: list[Edit] = []  # or not to the end: they are neither proved nor refuted
        shown = judged.verdict.alone or judged.verdict.failure
        self._part, self.frames = part, shown.frames if shown else ()
        self._first = min((part or judged).wrong, key=_cost)
        if judged.wrong[0].cost <= 2 * self._first.cost:  # the smallest board is the safest
            self._first = judged.wrong[0]
        kinds = (sorted(each, key=_cost) for each in (judged.wrong, judged.right, judged.fresh))
        mixed = (each for row in zip_longest(*kinds) for each in row if each)
        self._others = [each for each in mixed if each is not self._first]
        cheap = sorted((each for each in self._others if each.cost < TO_PROVE / 20), key=_cost)
        self._sample = [self._first, *cheap[:: len(cheap) // 12 + 1]]
        self._least_fuel, self._survey = LEAST_FUEL, Survey(self.program, judged.marks)
        self._ran = self._survey.watch((each, self._fuel(each)) for each in self._sample)
        self.scopes = {each.function: each for each in self._survey.scopes()}

    def run(self) -> Progress:
        edits = candidates(self.scopes, self._ran[0], self.program.early)
        if not self.frames:
            # It was judged at its own depth, so to look further is no cure.
            edits = [each for each in edits if each.mistake != "depth-miscounted"]
        helped, starved = yield from self._try(edits)
        yield from self._try_with_more_fuel(starved)
        if not self.cures and self._part:
            yield from self._mend_the_part(self._part, helped[:200])
        elif not (self.cures or self.evasions):
            yield from self._try(in_pairs(edits, helped))

    def _try_with_more_fuel(self, starved: list[Edit]) -> Progress:
        """Code that searched too little has far more to do once it is mended."""
        if self.cures:  # which may be luck
            starved = [each for each in starved if is_a_rival(self.cures[0], each)]
        elif self._first.cost >= LEAST_FUEL:
            return
        self._least_fuel *= 20
        yield from self._try(starved)
        self._least_fuel = LEAST_FUEL
        self.cures.sort(key=attrgetter("rank"))

    def _try(self, edits: list[Edit]) -> Generator[str, None, tuple[list[Edit], list[Edit]]]:
        """It gives those that mended the first question only, and those that ran out of fuel."""
        helped, starved = list[Edit](), list[Edit]()
        for number, edit in enumerate(edits):
            self._news = f"Looking for the line: {number:,} of {len(edits):,} changes tried"
            yield from self._progress()
            is_no_rival = len(self.cures) == 1 and not is_a_rival(self.cures[0], edit)
            if is_no_rival or any(edit.overlaps(cure) for cure in self.cures):
                continue
            with self._copy([edit]) as copy:
                passes = self._ask(copy, self._first) if copy else False
                is_proved = (yield from self._is_proved(copy)) if copy and passes else False
            if is_proved:
                edit = yield from self._smallest(edit)
                (self.evasions if self._evades(edit) else self.cures).append(edit)
            elif self._is_spent():
                self.untried += edits[number:]
                break
            elif passes is not False:
                (helped if passes else starved).append(edit)
                if is_proved is None:
                    self.untried.append(edit)
        return helped, starved

    def _is_proved(self, copy: Loaded) -> Generator[str, None, bool | None]:
        """None if it gave no wrong answer, but too often ran out of fuel.

        Whichever question catches an edit out is the first that the next edit is asked.
        """
        start, right = self.program.work, 0
        for number, question in enumerate(self._others):
            if right >= FEWEST_ASKED and self.program.work > start + TO_PROVE:
                break
            if self._is_spent() or (passes := self._ask(copy, question)) is False:
                self._others.insert(0, self._others.pop(number))
                return False
            right += bool(passes)
            yield from self._progress()
        return True if right >= min(FEWEST_ASKED, len(self._others)) > 0 else None

    def _mend_the_part(self, part: Judged, edits: list[Edit]) -> Progress:
        """There are other bugs too. But a part's answers leave no room for luck."""
        wrong, mended = part.wrong[:30], dict[Edit, int]()
        for edit in edits:
            yield from self._progress()
            with self._copy([edit]) as copy:
                if copy and all(self._ask(copy, each) for each in part.right[::8]):
                    mended[edit] = sum(bool(self._ask(copy, each)) for each in wrong)
        enough = max([min(len(wrong), len(wrong) // 5 + 2), *mended.values()])
        self._others = part.right[:]
        yield from self._try([edit for edit in mended if mended[edit] == enough])

    def _smallest(self, edit: Edit) -> Generator[str, None, Edit]:
        """A change in several places may be needed in only some of them."""
        parts = [replace(edit, more=[]), *edit.more]
        if not edit.more and all(isinstance(each.old, ast.expr) for each in edit.changes):
            parts = [replace(edit, changes=[each], line=each.old.lineno) for each in edit.changes]
        needed = parts
        for part in parts if len({each.line for each in parts}) > 1 else ():
            if rest := [each for each in needed if each is not part]:
                with self._copy(rest) as copy:
                    if copy and self._ask(copy, self._first) and (yield from self._is_proved(copy)):
                        needed = rest
        return edit if needed is parts else replace(needed[0], more=needed[1:])

    def _evades(self, edit: Edit) -> bool:
        """Does it switch off a cutoff or a cache, or go round the search or the crash?"""
        searches = [scope for f, scope in self.scopes.items() if scope.holds_search(f.node)]
        vital = [each for scope in searches for each in _vital_parts(scope)]
        if not (edit.note or edit.mistake):  # or it may switch off any case that it handles
            near = [
                s
                for f, s in self.scopes.items()
                if f is edit.function or edit.function.name in map(last_name, s.nodes)
            ]
            searches += near
            vital += [{id(n.body[0])} for s in near for n in s.nodes if isinstance(n, ast.If)]
        places = {each[:2] for each in self.frames[-1:]}
        for function, scope in self.scopes.items():
            there = (n for n in scope.nodes if (function.file, vars(n).get("lineno")) in places)
            crashed = next(map(scope.statement, there), None)
            if crashed and not isinstance(crashed, ast.Raise):
                searches.append(scope)
                vital.append({id(crashed)})
        with self.program.edited([edit]):
            watched = [*{*(each.function for each in searches), *edited_functions([edit])}]
            ran = self._survey.statements_run(((q, self._fuel(q)) for q in self._sample), watched)
        rewritten = [c.old for c in edit.every_change() if c.new and isinstance(c.old, ast.stmt)]
        before = set().union(*self._ran)
        after = {id(node) for old in rewritten for node in ast.walk(old)}.union(*ran)
        return any(each & before and not each & after for each in vital)

    @contextmanager
    def _copy(self, edits: list[Edit]) -> Iterator[Loaded | None]:
        """The program with these edits, or None if it does not even load."""
        with ExitStack() as undo:
            copy = None
            with suppress(*_WILL_NOT_LOAD), self.program.edited(edits):
                copy = undo.enter_context(
                    self.program.running(edited_functions(edits), self._survey)
                )
            yield copy

    def _ask(self, copy: Loaded, question: Question) -> bool | None:
        return self.program.ask(copy, question, self._fuel(question))

    def _fuel(self, question: Question) -> int:
        return max(4 * question.cost, self._least_fuel)

    def _progress(self) -> Progress:
        if time.time() > self._told + 0.3:
            yield self._news
            self._told = time.time()

    def _is_spent(self) -> bool:
        return self.program.work > WORK or time.process_time() > self._until


def _vital_parts(scope: Scope) -> Iterator[set[int]]:
    """The ids of its calls of the search, of each cutoff, and of each answer from a cache."""
    yield {id(scope.statement(node)) for node in scope.nodes if scope.searches(node)}
    for node in (each for each in scope.nodes if isinstance(each, JUMPS)):
        if any(map(scope.holds_search, scope.loops(node))) or names_in(node) & scope.caches():
            yield {id(node)}

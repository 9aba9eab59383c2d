"""The search for every small edit that makes a whole program right. They are never shown."""

import ast
import time
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import combinations, zip_longest

from gomoku_edu.feedback.diagnosis.lines.cells import cell_edits, is_mark
from gomoku_edu.feedback.diagnosis.lines.expressions import expression_edits
from gomoku_edu.feedback.diagnosis.lines.groups import whole_edits
from gomoku_edu.feedback.diagnosis.lines.moves import move_edits
from gomoku_edu.feedback.diagnosis.lines.program import Change, Edit, EditableFunction
from gomoku_edu.feedback.diagnosis.lines.scope import JUMPS, Scope, names_in, text
from gomoku_edu.feedback.diagnosis.lines.statements import statement_edits
from gomoku_edu.feedback.programs.lines.copies import EditableProgram, functions_of
from gomoku_edu.feedback.programs.lines.survey import Survey
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.questions import Judged, Progress, Question
from gomoku_edu.feedback.programs.verdict import Untestable

WORK = 40_000_000  # all in units of fuel, so that the same code always gets the same report
TO_PROVE = 400_000  # for one edit
LEAST_FUEL = 20_000
FEWEST_ASKED = 15
MAX_KEPT = 3
_WILL_NOT_LOAD = SyntaxError, ValueError, TypeError, Untestable


class Mending:
    """After `run`, `cures` has the edits that mend all, once those in `kept` are made."""

    def __init__(self, loaded: Loaded, judged: Judged, until: float) -> None:
        self.program, self._until = EditableProgram(loaded), until
        self.survey = Survey(self.program)
        self.scopes: dict[EditableFunction, Scope] = {}
        self.kept: list[list[Edit]] = []  # for each round, the edits that mended the most
        self.cures: list[Edit] = []
        self.evasions: list[Edit] = []  # these mend all too, but by leaving something out
        self.untried: list[Edit] = []
        self._judged, self._told = judged, time.time()
        self._wrong = sorted(judged.wrong, key=lambda each: each.cost)
        if judged.wrong[0].cost <= 2 * self._wrong[0].cost:  # the smallest board is the safest
            self._wrong.sort(key=lambda each: each is not judged.wrong[0])
        self._more_fuel = 1
        self._runs: dict[Edit | None, tuple[set[int], int]] = {}

    def run(self) -> Progress:
        while len(self.kept) < MAX_KEPT and self._wrong and not self._spent():
            if not (yield from self._round()):
                break

    def _round(self) -> Generator[str, None, bool]:
        edits, first = self._candidates(), self._wrong[0]
        kinds = self._wrong[1:], self._judged.right, self._judged.fresh
        rows = zip_longest(*(sorted(each, key=lambda q: q.cost) for each in kinds))
        self._others = [each for row in rows for each in row if each]
        helped: list[Edit] = []
        for self._more_fuel in (1, 30):  # code that never searched has far more to do once mended
            starved: list[Edit] = []
            for number, edit in enumerate(edits):
                if self._spent():
                    self.untried = edits[number:] * (self._more_fuel == 1)
                    break
                yield from self._progress(f"Trying changes: {number} of {len(edits)}")
                if any(edit.overlaps(cure) for cure in self.cures):
                    continue
                with self.copy([edit]) as copy:
                    passes = self.ask(copy, first) if copy else False
                    proved = copy and passes and self._is_proved(copy)
                if proved:
                    edit = self._smallest(edit)
                    (self.evasions if self._evades(edit) else self.cures).append(edit)
                elif passes is not False:
                    (helped if passes else starved).append(edit)
            if self.cures or self.evasions:
                return False
            edits = starved
        return (yield from self._keep_the_best(helped))

    def _is_proved(self, copy: Loaded) -> bool:
        """Whichever question catches an edit out is the first that the next edit is asked."""
        start, right = self.program.work, 0
        for number, question in enumerate(self._others):
            if right >= FEWEST_ASKED and self.program.work > start + TO_PROVE:
                break
            if (passes := self.ask(copy, question)) is False or self._spent():
                self._others.insert(0, self._others.pop(number))
                return False
            right += bool(passes)
        return right >= min(FEWEST_ASKED, len(self._others))

    def _smallest(self, edit: Edit) -> Edit:
        """A change in several places may be needed in only some of them."""
        parts = [replace(edit, more=[]), *edit.more]
        if not edit.more and all(isinstance(each.old, ast.expr) for each in edit.changes):
            parts = [replace(edit, changes=[each], line=each.old.lineno) for each in edit.changes]
        if len({part.line for part in parts}) == 1:
            return edit
        needed = parts
        for part in parts:
            if rest := [each for each in needed if each is not part]:
                with self.copy(rest) as copy:
                    if copy and self.ask(copy, self._wrong[0]) and self._is_proved(copy):
                        needed = rest
        return edit if needed is parts else replace(needed[0], more=needed[1:])

    def _evades(self, edit: Edit) -> bool:
        """Does it switch off a cutoff or a cache, or go round the search?"""
        guarded = {
            id(node)
            for scope in self.scopes.values()
            for node in scope.nodes
            if isinstance(node, ast.stmt) and _is_the_search(scope, node)
        }
        if None not in self._runs:
            self._runs[None] = self._statements_run([])
        self._runs[edit] = self._statements_run([edit])
        moved = {
            id(n)
            for c in edit.every_change()
            if c.new
            for n in ast.walk(c.old)
            if isinstance(c.old, ast.stmt)
        }
        return bool(guarded & self._runs[None][0] - self._runs[edit][0] - moved)

    def _statements_run(self, edits: list[Edit]) -> tuple[set[int], int]:
        edits, start = [*(each[0] for each in self.kept), *edits], self.program.work
        searching = [f for f, scope in self.scopes.items() if scope.holds_search(f.node)]
        few = _spread([*self._judged.wrong, *self._judged.right], 8)
        with self.program.edited(edits):
            asked = ((each, self.fuel(each)) for each in few)
            ran = self.survey.statements_run(asked, [*{*searching, *functions_of(edits)}])
        return set().union(*ran), self.program.work - start

    def _keep_the_best(self, edits: list[Edit]) -> Generator[str, None, bool]:
        """With several slips, mending one spoils nothing and leaves fewer wrong answers."""
        wrong, right = _spread(self._wrong, 24), _spread(self._judged.right, 40)
        fewest, best = len(wrong) - 1, list[Edit]()
        for edit in edits:
            yield from self._progress("Trying changes together")
            with self.copy([edit]) as copy:
                errors = 0
                for question in (*right, *wrong):
                    if not copy or errors > fewest or self._spent():
                        break
                    errors += 0 if self.ask(copy, question) else 1 if question in wrong else 4
                else:
                    if errors <= fewest:
                        fewest, best = errors, [*best * (errors == fewest), edit]
        if best:
            self.kept.append(best)
            with self.copy([]) as copy:
                self._wrong = [q for q in self._wrong if not (copy and self.ask(copy, q))]
        return bool(best)

    @contextmanager
    def copy(self, edits: list[Edit]) -> Iterator[Loaded | None]:
        """The program with the kept edits and these, or None if it does not even load."""
        edits = [*(each[0] for each in self.kept), *edits]
        with ExitStack() as undo:
            copy = None
            with suppress(*_WILL_NOT_LOAD), self.program.edited(edits):
                copy = undo.enter_context(self.program.running(functions_of(edits), self.survey))
            yield copy

    def ask(self, copy: Loaded, question: Question) -> bool | None:
        return self.program.ask(copy, question, self.fuel(question))

    def fuel(self, question: Question) -> int:
        return max(5 * question.cost, LEAST_FUEL * self._more_fuel)

    def _spent(self) -> bool:
        return self.program.work > WORK or time.time() > self._until

    def _progress(self, words: str) -> Progress:
        if time.time() > self._told + 0.3:
            yield words
            self._told = time.time()

    def _candidates(self) -> list[Edit]:
        """Only a statement that ran for a wrong answer can be to blame for it."""
        few = [q for q in self._wrong[1:200:40] + self._judged.right[:3] if q.cost < TO_PROVE / 8]
        with self.program.edited(each[0] for each in self.kept):
            ran, *_ = self.survey.watch((q, self.fuel(q)) for q in (self._wrong[0], *few))
            self.scopes = {each.function: each for each in self.survey.scopes()}
            kinds = expression_edits, cell_edits, statement_edits, move_edits
            edits = [
                edit
                for scope in self.scopes.values()
                for kind in (kinds[:2] if scope.function in self.program.tables else kinds)
                for edit in kind(scope)
            ]
            edits += [*whole_edits(list(self.scopes.values()), None), *_together(edits)]

        def is_worth_trying(edit: Edit) -> bool:
            places = [(self.scopes[e.function], c) for e in (edit, *edit.more) for c in e.changes]
            if any(_may_explode(*each) for each in places):
                return False
            statements = [scope.statement(change.old) for scope, change in places]
            return edit.function in self.program.early or any(
                id(each) in ran or not isinstance(each, ast.stmt) for each in statements
            )

        edits = sorted(filter(is_worth_trying, edits), key=lambda edit: -edit.rank)
        unique = {_identity(edit): edit for edit in edits}
        return sorted(unique.values(), key=lambda edit: (edit.rank, edit.line))


def _is_the_search(scope: Scope, node: ast.stmt) -> bool:
    """Is it a call of the search, a cutoff, or an answer from a table?"""
    if isinstance(node, JUMPS) and any(map(scope.holds_search, scope.loops(node))):
        return True
    if isinstance(node, ast.Return) and names_in(node) & scope.caches():
        return True
    return not hasattr(node, "body") and scope.holds_search(node)


def _may_explode(scope: Scope, change: Change) -> bool:
    """A power, or a board that is joined from its slices, can outgrow memory on little fuel."""
    if any(isinstance(getattr(new, "op", None), ast.Pow) for new in change.new):
        return True
    sums = (each for each in scope.around(change.old) if isinstance(each, ast.BinOp))
    is_sliced = any(isinstance(node, ast.Slice) for each in sums for node in ast.walk(each))
    return is_sliced and not is_mark(scope, change.old)


def _identity(edit: Edit) -> object:
    return tuple((change.old, *change.new) for change in edit.every_change())


def _together(edits: list[Edit]) -> Iterator[Edit]:
    """One slip that is made in both branches, or wherever it could be."""
    alike, same = defaultdict(list), defaultdict(list)
    for edit in edits:
        old, new = edit.changes[0].old, edit.changes[0].new
        alike[edit.function, edit.rank, edit.mistake, type(old)].append(edit)
        if edit.note or (len(edit.changes) == len(new) == 1 and isinstance(new[0], str)):
            same[edit.function, edit.rank, edit.note or (text(old), new[0])].append(edit)
    groups = [
        list(pair) for few in alike.values() if len(few) <= 4 for pair in combinations(few, 2)
    ]
    for first, *more in (*groups, *same.values()):
        if more and more[-1].line != first.line and first.rank < 3:
            yield replace(first, rank=first.rank + 0.1, more=more)


def _spread(questions: list[Question], count: int) -> list[Question]:
    """Some from all over the cheaper half."""
    cheaper = sorted(questions, key=lambda each: each.cost)[: max(count, len(questions) // 2)]
    return cheaper[:: len(cheaper) // count or 1][:count]

"""The search for the few small edits that make wrong code right. They are never shown.

Each round keeps the edit that mends the most cases, so that it can get past several bugs.
"""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any

from gomoku_edu.feedback.checks.tasks.search import CUTS, TIE
from gomoku_edu.feedback.diagnosis.lines.edit_runner import EditRunner
from gomoku_edu.feedback.diagnosis.lines.expressions import expression_edits
from gomoku_edu.feedback.diagnosis.lines.flow import follow_arguments
from gomoku_edu.feedback.diagnosis.lines.groups import in_both_branches, whole_edits
from gomoku_edu.feedback.diagnosis.lines.program import Edit, EditableFunction, first_line
from gomoku_edu.feedback.diagnosis.lines.scope import Scope
from gomoku_edu.feedback.diagnosis.lines.statements import statement_edits
from gomoku_edu.feedback.diagnosis.lines.trials import Score
from gomoku_edu.tracing.watching.code.windows import alpha_and_beta

MAX_EDITS = 6  # that are kept
MAX_IN_A_ROUND = 600
MAX_TRIED = 1600
EFFORT = 12  # the edited copies may make this many times the calls that the check itself has
BATCH = 50
_ABOUT_CUTOFFS = re.compile("window|bound|cutoff|alpha|break|misplaced|thrown|old-function")
_FOLLOWED = ("alpha", "beta", "depth")
_LEAF_WORDS = {"play", "winner", "is_over", "utility", "line_estimate", "line_score"}


class EditSearch:
    """After `run`, even if it is cut short, `kept` has the edits that helped."""

    def __init__(self, editor: EditRunner, code: Any) -> None:
        self.editor, self._code = editor, code
        self.kept: list[Edit] = []
        self.mended = False
        self._alike: dict[Edit, list[Edit]] = {}  # for a kept edit, others that may do as well
        self._tried = 0
        # Counted, not timed, so that the same code always gets the same report.
        self._calls_left = max(EFFORT * sum(map(editor.task.nodes, editor.task.cases)), 60_000)

    def _spent(self) -> bool:
        return self._tried >= MAX_TRIED or self._calls_left < 0

    def run(self) -> None:
        while not self.mended and len(self.kept) < MAX_EDITS and not self._spent():
            if not (edit := self._round()):
                break
            self.kept.append(edit)
        for edit in self.kept[:-1] if self.mended else ():  # a later edit may have made it needless
            if self._cures(rest := [each for each in self.kept if each is not edit]):
                self.kept = rest

    def rival(self, edit: Edit) -> Edit | None:
        """A change elsewhere that is as likely as this one, and mends the code in its place."""
        for other in filter(edit.competes_with, self._alike[edit]):
            if self._cures([other if each is edit else each for each in self.kept]):
                return other
        return None

    def _round(self) -> Edit | None:
        editor, cases = self.editor, self.editor.cases
        now = editor.score(self.kept, cases, len(cases))
        if now is None or not (quick := self._quick_cases(now)) and not now.wrong:
            return None
        better: list[tuple[tuple[float, ...], Edit]] = []
        edits = self._candidates()
        if ties := any(each.mistake == TIE for each in editor.result(self.kept).symptoms):
            edits = [edit for edit in edits if edit.mistake == "wrong-cutoff-test"]
        elif not now.wrong:  # only its cutoffs are wrong, and a way round them is no cure
            edits.sort(key=lambda edit: not _ABOUT_CUTOFFS.search(edit.mistake or ""))
        for start in range(0, len(edits), BATCH):
            batch = edits[start : start + BATCH]
            self._tried += len(batch)
            fewest = min([len(now.wrong), *(key[0] for key, _ in better)])
            scores = dict(self._scored(batch, cases, quick, max(int(fewest) - 1, 0)))
            for edit, score in scores.items():
                self._alike[edit] = [each for each in scores if scores[each].wrong == score.wrong]
                if score.wrong:
                    better.append(((len(score.wrong), edit.rank), edit))
                elif ties and sum(score.calls) <= sum(now.calls):
                    continue
                elif self._cures([*self.kept, edit]):
                    self.mended = True
                    later = list(filter(edit.competes_with, edits[start + BATCH :]))
                    self._alike[edit] += [each for each, _ in self._scored(later, cases, quick, 0)]
                    return edit
                elif editor.cases is cases or now.wrong:
                    better.append(((0, editor.cases is not cases, sum(score.calls)), edit))
            best = min(better, key=lambda each: each[0])[1] if better else None
            if self._spent() or (
                best
                and (best.rank < 0.6 or batch[-1].rank > 2)
                and self._removes_one_of_several(best)
            ):
                break
        return min(better, key=lambda each: each[0])[1] if better else None

    def _quick_cases(self, now: Score) -> dict[int, int]:
        """A few small cases, of which an edit must mend one to be worth a closer look."""
        editor, failures = self.editor, self.editor.failures(self.kept)
        if not now.wrong:  # the values are right, so it must get one with fewer calls, or more
            failed = [(fault, editor.cases.index(case)) for fault, case, _ in failures]
            return {
                n: editor.call_limit(editor.cases[n]) if f.kind == TIE else now.calls[n]
                for f, n in failed[:3]
            }
        alone = {case for fault, case, _ in failures if fault.kind not in CUTS}
        unlike: dict[object, int] = {}
        for number in sorted(now.wrong, key=lambda n: editor.task.nodes(editor.cases[n])):
            case = editor.cases[number]
            if case in alone and (not unlike or editor.task.nodes(case) <= 60):
                kind = case.depth, case.position.is_over, case.position.to_move is case.me
                unlike.setdefault(kind, number)
        return {
            number: editor.call_limit(editor.cases[number]) for number in list(unlike.values())[:6]
        }

    def _scored(
        self, edits: list[Edit], cases: Any, quick: dict[int, int], most: int
    ) -> Iterator[tuple[Edit, Score]]:
        program, compiled = self.editor.program, {}
        with program.edited(self.kept):
            base = program.compiled()
            for edit in edits:
                with suppress(SyntaxError, ValueError, TypeError), program.edited([edit]):
                    compiled[edit] = program.compiled(each.function for each in (edit, *edit.more))
        scores = self.editor.ask("scores", base, cases, list(compiled.values()), quick, most)
        for edit, score in zip(compiled, scores, strict=True):
            self._calls_left -= sum(score.calls) if score else 0
            if score and len(score.wrong) <= most:
                yield edit, score

    def _cures(self, edits: list[Edit]) -> bool:
        """Does it now pass? If only the check's other cases say no, that one is added."""
        editor = self.editor
        uncut = [case for fault, case, _ in editor.failures(edits[:-1]) if fault.kind in CUTS]
        if uncut and any(editor.task.fault(*each) for each in editor.watch(edits, uncut[:8])):
            return False  # found sooner than below
        if editor.task.subject == "search" and editor.failures(edits):
            return False
        every = [case for case in (*editor.task.cases, *editor.fresh) if editor.task.right(case)]
        score = editor.score(edits, every, most=0)
        if score and score.wrong and every[min(score.wrong)] not in editor.cases:
            editor.add(every[min(score.wrong)])
        return bool(score and not score.wrong)

    def _removes_one_of_several(self, edit: Edit) -> bool:
        """With more than one rule broken, there is no need to look for one edit that mends all."""
        before = {each.rule for each in self.editor.result(self.kept).symptoms}
        if len(before - ({"utility"} if "estimate" in before else set())) < 2:
            return False
        return {each.rule for each in self.editor.result([*self.kept, edit]).symptoms} < before

    def _candidates(self) -> list[Edit]:
        editor, program = self.editor, self.editor.program
        small = sorted(editor.cases, key=editor.task.nodes)
        failing = [case for _, case, _ in editor.failures(self.kept)]
        with program.edited(self.kept):
            with program.surveying():
                kinds = editor.ask("survey", program.compiled(), [*small[::3], *failing[:4]])
            scopes = self._scopes(kinds)
            entry = next((each for each in scopes if _is(each.function, self._code)), None)
            follow_arguments(scopes, self._asked(scopes, entry), "depth" in editor.task.parameters)
            edits = []
            for scope in scopes:
                central = editor.task.subject != "search" or _is_central(scope)
                for edit in (*expression_edits(scope), *statement_edits(scope)):
                    edit.rank += 0 if central else 1.5
                    edits.append(edit)
            edits = [*whole_edits(scopes, entry), *edits, *in_both_branches(edits)]
        return sorted(edits, key=lambda edit: edit.rank)[:MAX_IN_A_ROUND]

    def _scopes(self, kinds: dict[int, dict[str, set[str]]]) -> list[Scope]:
        """The student's functions that ran: not the game's methods, nor the instructor's code."""
        functions, scopes = self.editor.program.functions, []
        for number, function in enumerate(functions):
            given = any(_is(function, each) for each in self.editor.task.givens())
            if number in kinds and "position" not in kinds[number].get("self", ()) and not given:
                outer = kinds.get(functions.index(function.outer), {}) if function.outer else {}
                scopes.append(Scope(function, outer | kinds[number]))
        shared = getattr(inspect.unwrap(self._code), "__globals__", {})
        constants = {"inf": inf} | {k: v for k, v in shared.items() if type(v) in (int, float)}
        for scope in scopes:
            scope.others, scope.constants = scopes, constants
        return scopes

    def _asked(self, scopes: list[Scope], entry: Scope | None) -> dict[tuple[Scope, str], str]:
        """The parameters that the check gives the depth, α and β to."""
        asked = self.editor.task.parameters
        if entry and len(own := entry.function.parameters) >= len(asked):
            pairs = zip(own, asked, strict=False)
            return {(entry, name): means for name, means in pairs if means in _FOLLOWED}
        return {  # there is no source to follow them through, as with a `partial`
            (scope, name): means
            for scope in scopes
            if (names := alpha_and_beta(scope.function.parameters))
            for name, means in zip(names, _FOLLOWED, strict=False)
        }


def _is(function: EditableFunction, thing: Any) -> bool:
    code = getattr(inspect.unwrap(thing), "__code__", None)
    where = function.file, first_line(function.node)
    return code is not None and (code.co_filename, code.co_firstlineno) == where


def _is_central(scope: Scope) -> bool:
    """Is it a part of the search itself, and not, say, a count of lines?"""
    return scope.uses(*_LEAF_WORDS) or scope.holds_search(scope.function.node)

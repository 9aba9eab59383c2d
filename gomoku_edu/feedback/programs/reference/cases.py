"""From a function's calls to its cases: what is the reference's to dictate, and what is not."""

import ast
import re
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from itertools import islice, zip_longest
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypeVar

from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.loading.searches import Function
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.reference.best_moves import Root
from gomoku_edu.feedback.programs.reference.games import (
    Argument,
    Games,
    MetPosition,
    fingerprint,
    question,
)
from gomoku_edu.feedback.programs.reference.interface import only_shows, reached, required
from gomoku_edu.feedback.programs.reference.key import KeyCase, Outcome, Reading, perform, read
from gomoku_edu.feedback.programs.reference.values import plain, shown
from gomoku_edu.feedback.programs.reference.watching import WatchedReference, run_inside
from gomoku_edu.feedback.programs.verdict import Untestable

T = TypeVar("T")
TRIED, KEPT = 2000, 400  # cases of a function that does not search
FUEL = 50_000  # for one of those
# Searches are taken in rounds: the fuel for one, the fuel for all, and how many are enough.
ROUNDS = [(3_000, 400_000, 120), (30_000, 400_000, 40), (300_000, 600_000, 4)]
NO_CASES = "No call of it could be made from the positions of the reference's search."
NO_VALUES = "The reference's values for the moves could not be found, so ties cannot be told."


def fault(error: Exception, program: Program, text: str) -> Untestable:
    """What is wrong with the reference, for the instructor."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" in line {it.lineno}" for it in frames if it.filename in program.sources]
    said = f"It stops with {type(error).__name__}{''.join(lines[-1:])}."
    return Untestable(said + f" The call was:\n{text}" * bool(text))


class DraftCase(NamedTuple):
    text: str
    scene: MetPosition
    is_real: bool  # did the reference make this call itself?
    arguments: list[Argument]


class Run(NamedTuple):
    trial: DraftCase
    outcome: Outcome
    answer: Any  # as plain data
    cost: int

    @property
    def is_over(self) -> bool:
        return not self.trial.scene.children


class Cases:
    def __init__(
        self, loaded: Loaded, watched: WatchedReference, games: Games, random: Random
    ) -> None:
        self.loaded, self.watched, self.random = loaded, watched, random
        self.fields, self.fewest = games.writer.fields, min(5, len(games.scenes))
        self.positions = {part for it in games.scenes for child in it.children for part in child}

    def of(
        self, function: Function, trials: Iterator[DraftCase], searches: bool
    ) -> tuple[list[KeyCase], str]:
        """Its cases; or, if it should have had some, why there are none."""
        unique = _without_repeats(trials)
        if searches:
            cases = self._of_search(function, unique)
            if cases and all(case.reading == "some move" for case in cases):
                return [], NO_VALUES
            if len(cases) < self.fewest:
                return [], NO_CASES * (not only_shows(function))
            return cases, ""
        runs = [it for it in map(self._try, islice(unique, TRIED)) if it]
        if runs and all(it.answer is None and it.outcome.before == it.outcome.after for it in runs):
            return [], ""  # it only prints
        reading = self._reading(dictated := _dictated(runs))
        cases = [self._case(it, self._for(it, reading, runs)) for it in _varied(dictated)]
        cases = self._with_ties(function, dictated, cases) + self._illegal(function, dictated)
        return cases, NO_CASES * (
            not cases and not only_shows(function) and bool(required(function))
        )

    def _run(self, text: str, fuel: int) -> Answer:
        names = self.loaded.namespace
        return run_inside(self.loaded, lambda: perform(text, names, self.fields), fuel)

    def _try(self, trial: DraftCase) -> Run | None:
        answer = self._run(trial.text, FUEL)
        return None if answer.error or answer.used_luck else self._kept(trial, answer)

    def _kept(self, trial: DraftCase, answer: Answer) -> Run:
        return Run(
            trial, answer.returned, plain(answer.returned.returned, self.fields), answer.cost
        )

    def _case(self, run: Run, reading: Reading) -> KeyCase:
        returned, variables, before, after = run.outcome
        right = frozenset([read(reading, returned, self.fields, self.watched.slot)])
        said = shown(self.watched.score(returned) if reading == "score" else returned, self.fields)
        case = KeyCase(run.trial.text, reading, right, said)
        if before == after:
            return case
        said = ", ".join(shown(it, self.fields) for it in variables.values())
        return replace(case, after=after, said_after=said)

    def _reading(self, runs: list[Run]) -> Reading:
        results = [it.outcome.returned for it in runs]
        if all(it is None for it in results):
            return "nothing"
        if all(it.answer is None or isinstance(it.answer, bool) for it in runs):
            return "truth"
        lists = [it.answer for it in runs if isinstance(it.answer, tuple)]
        is_position = 2 * sum(fingerprint(it) in self.positions for it in lists) > len(lists)
        varies = len(set(map(len, lists))) > 1 or any(isinstance(it, Set) for it in results)
        has_repeats = any(len(set(it)) < len(it) for it in lists)
        return "any order" if varies and not is_position and not has_repeats else "all"

    def _for(self, run: Run, reading: Reading, runs: list[Run]) -> Reading:
        """A function that scores finished games need have no score for the others."""
        if run.is_over or reading != "all" or not _is_number(run.answer):
            return reading
        return (
            reading if any(it.answer != run.answer and not it.is_over for it in runs) else "if any"
        )

    def _illegal(self, function: Function, runs: list[Run]) -> list[KeyCase]:
        """An error is asked for only if the docstring, which the student has, speaks of one."""
        cases: list[KeyCase] = []
        if re.search(r"\brais|exception|error", ast.get_docstring(function.node) or "", re.I):
            for run in sorted(runs[:200], key=lambda it: it.trial.scene.ply):
                mixed = run.trial.arguments[:1] + self.random.choice(runs).trial.arguments[1:]
                error = self._run(text := question(function, mixed), FUEL).error
                if isinstance(error, Exception) and not run.is_over:
                    cases.append(KeyCase(text, "error", frozenset(), "", may_change=True))
        return cases[:20]

    def _with_ties(
        self, function: Function, runs: list[Run], cases: list[KeyCase]
    ) -> list[KeyCase]:
        """A function that no search calls may choose a move by another's scores, with no search."""
        helpers = [it for it in reached(self.loaded.program, function) if it.name in function.calls]
        for helper in [] if any(it.trial.is_real for it in runs) else helpers:
            tied = []
            for run in [it for it in runs if not it.is_over][:60]:
                root = Root(self.watched, self.fields, run.trial.text, helper)
                best = root.best_answers(run.answer, FUEL)
                if best and not root.gives_value:
                    tied.append(replace(self._case(run, "all"), right=best, is_choice=True))
            if tied:
                return tied
        return cases

    def _of_search(self, function: Function, trials: Iterator[DraftCase]) -> list[KeyCase]:
        found: list[tuple[int, KeyCase]] = []
        too_large: list[DraftCase] = []
        for most, fuel, enough in ROUNDS:
            waiting, too_large, choices = too_large, [], 0
            for trial in _one_after_another(waiting, trials):
                answer = self._run(trial.text, most)
                fuel -= answer.cost + 100
                if isinstance(answer.error, Exception):
                    # If no call that we made up has worked, they may all be made wrongly.
                    if trial.scene.children and (trial.is_real or found):
                        raise fault(answer.error, self.loaded.program, trial.text)
                elif answer.error:
                    too_large.append(trial)
                elif case := self._search_case(function, self._kept(trial, answer), 20 * most):
                    found.append((answer.cost, case))
                    choices += len(trial.scene.children) > 1
                if fuel < 0 or choices >= enough:
                    break
            too_large.sort(key=lambda it: -it.scene.ply)
        return [case for _, case in sorted(found, key=lambda pair: pair[0])]

    def _search_case(self, function: Function, run: Run, fuel: int) -> KeyCase | None:
        root = Root(self.watched, self.fields, run.trial.text)
        if run.answer is None and run.outcome.before != run.outcome.after:  # it makes its move
            root.reading, run = "effect", run._replace(answer=run.outcome.after)
        score = self.watched.score(run.outcome.returned)
        has_score = function.is_search and _is_number(score, bool)
        beside = score if has_score and self.watched.slot is not None else None
        has_score = has_score and (run.trial.is_real or not run.is_over)
        has_moves = not run.is_over and root.children(id, fuel)  # a root may not see the end
        if has_moves and (best := root.best_answers(run.answer, fuel, beside)):
            reading: Reading = "truth" if isinstance(run.answer, bool) else root.reading
            case = replace(self._case(run, reading), right=best, is_choice=not root.gives_value)
        elif has_score:
            case = self._case(run, "score")
        elif run.outcome.returned is not None and not run.is_over:
            case = replace(self._case(run, "some move"), is_choice=True)
        elif run.answer is None and "None" in (ast.get_docstring(function.node) or ""):
            case = self._case(run, "all")
        else:
            return None
        return replace(case, after=None, may_change=case.after is not None)


def _is_number(value: Any, *also: type) -> bool:
    return isinstance(value, Real) and (bool in also or not isinstance(value, bool))


def _without_repeats(trials: Iterator[DraftCase]) -> Iterator[DraftCase]:
    seen = set()
    for trial in trials:
        if trial.text not in seen:
            seen.add(trial.text)
            yield trial


def _one_after_another(
    waiting: list[DraftCase], trials: Iterator[DraftCase]
) -> Iterator[DraftCase]:
    return (it for pair in zip_longest(waiting, trials) for it in pair if it)


def _dictated(runs: list[Run]) -> list[Run]:
    """Once a game is over, only how it ended counts: not whose turn it is, nor its moves."""
    going_on = {it.answer for it in runs if not it.is_over}
    changes = any(it.outcome.before != it.outcome.after for it in runs)
    real, ends = [it for it in runs if it.trial.is_real], [it for it in runs if it.is_over]
    if (real or ends) and all(_is_number(it.answer) for it in real or ends):
        runs = real or (
            runs if len(going_on) > 1 else ends
        )  # a score is asked only where it is used
        going_on = {it.answer for it in runs if not it.is_over}
    is_scale = len(going_on) > 2 and all(_is_number(it.answer) for it in runs)
    if len(going_on) > 1 and not changes and not is_scale:
        return [it for it in runs if not it.is_over]
    return runs


def in_turn(things: list[T], kind_of: Callable[[T], Any]) -> list[T]:
    """One of each kind, then another of each, and so on.

    >>> in_turn([1, 3, 5, 2, 4], lambda number: number % 2)
    [1, 2, 3, 4, 5]
    """
    kinds = defaultdict(list)
    for thing in things:
        kinds[kind_of(thing)].append(thing)
    return [it for row in zip_longest(*kinds.values()) for it in row if it is not None]


def _varied(runs: list[Run]) -> list[Run]:
    """Some of each answer, and of each amount of work: a rare line ends a loop at a rare place."""

    def kind_of(run: Run) -> Any:
        return run.is_over, isinstance(run.answer, tuple) or run.answer, run.cost

    earliest = sorted(runs, key=lambda it: it.trial.scene.ply)
    taken = in_turn(earliest, kind_of)[: KEPT // 2]
    taken += in_turn([it for it in runs if not it.is_over], kind_of)[:KEPT]
    taken += in_turn([it for it in runs if it.is_over], kind_of)[: 2 * KEPT]
    texts = {it.trial.text for it in taken}
    return [it for it in earliest if it.trial.text in texts]

"""Which answers are as good as the reference's own, by the reference's own values.

Each child of the root is searched once, with a full window. Then the root alone is run again and
again, and is told scores of our choosing, until it has shown which of its answers are tied.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gomoku_edu.feedback.programs.loading.searches import Function
from gomoku_edu.feedback.programs.reference.key import Reading, perform
from gomoku_edu.feedback.programs.reference.values import Fields, plain
from gomoku_edu.feedback.programs.reference.watching import ReferenceCall, WatchedReference

NUDGE = 1e-11  # enough to break a tie, and too little for `plain` to see
ODD_SCORE = 0.4321


class Root:
    """The root of one choice. Its children are its calls of a search, or else of `scorer`."""

    def __init__(
        self, watched: WatchedReference, fields: Fields, text: str, scorer: Function | None = None
    ) -> None:
        self.watched, self.fields, self.text, self.scorer = watched, fields, text, scorer
        self.reading: Reading = "all"
        self.level, self.blank, self.gives_value = 0, watched.blanks[0], False

    def children(self, describe: Callable[[ReferenceCall], Any], fuel: int) -> list[Any]:
        """A wrapper that makes a single call only hands the position on."""
        for self.level in range(4):
            found = {blank: self._listed(describe, blank, fuel) for blank in self.watched.blanks}
            self.blank = max(found, key=lambda blank: len(found[blank]))
            if len(found[self.blank]) != 1:
                break
        return found[self.blank]

    def best_answers(self, own: Any, fuel: int, score: Any = None) -> frozenset[Any]:
        """`own` is the reference's answer, and `score` any that it holds beside a move.

        The set is empty if there is no telling.
        """

        def told(scores: list[Any]) -> Any:
            left = iter(scores)
            answer = self._run(lambda _: next(left, self.blank), fuel)
            if answer is not None and score is not None:
                answer = self.watched.telling(score, like=answer)
            return None if answer is None else plain(answer, self.fields)

        scores = self._listed(
            lambda call: call.run() if self.scorer else self.watched.score(call.run()),
            self.blank,
            fuel,
        )
        odd = told([ODD_SCORE] * len(scores))
        self.gives_value = odd in (ODD_SCORE, -ODD_SCORE) or isinstance(own, bool)
        if self.gives_value:
            return frozenset([own])
        with suppress(TypeError):
            if answers := _answer_for_each_child(told, scores, own):
                best = scores[answers.index(own)]
                tied = {it for it, score in zip(answers, scores, strict=True) if score == best}
                if not isinstance(best, bool):
                    tied |= _ties_in_its_own_eyes(told, scores)
                if tied <= set(answers):  # or else it judges some moves with no search
                    return frozenset(tied)
        return frozenset()

    def _listed(self, describe: Callable[[ReferenceCall], Any], blank: Any, fuel: int) -> list[Any]:
        found: list[Any] = []

        def note(call: ReferenceCall) -> Any:
            found.append(describe(call))
            return blank

        self._run(note, fuel)
        return found

    def _run(self, score_of: Callable[[ReferenceCall], Any], fuel: int) -> Any:
        level, met = 0, list[ReferenceCall]()

        def hook(call: ReferenceCall) -> Any:
            nonlocal level
            if not (call.function is self.scorer if self.scorer else call.function.is_search):
                return call.run()
            level += 1
            met.extend([call] * (level == self.level + 1))
            if level == self.level + 1:
                score = score_of(call.with_window_of(met[0]))
                result = score if self.scorer else self.watched.telling(score)
            else:
                result = call.run()
            level -= 1
            return result

        names = self.watched.loaded.namespace
        outcome = self.watched.run(
            lambda: perform(self.text, names, self.fields), hook, fuel
        ).returned
        return outcome and outcome.answer(self.reading)


Told = Callable[[list[Any]], Any]


def _answer_for_each_child(told: Told, scores: list[Any], own: Any) -> list[Any]:
    """Make each child in turn the only good one. Which scores are good is found by trying."""
    ranked, count = sorted(set(scores)), len(scores)
    others = [True, False] if any(isinstance(it, bool) for it in ranked) else [0]  # if all lose
    for good in dict.fromkeys([*ranked[-1:], *ranked, *others]) if count > 1 else ():
        for bad in [not good] if isinstance(good, bool) else (-math.inf, math.inf, math.nan):
            answers: list[Any] = []
            for n in range(count):
                answers.append(told([bad] * n + [good] + [bad] * (count - n - 1)))
                if answers[-1] in [None, *answers[:-1]]:
                    break
            else:
                if own in answers:
                    return answers
    return []


def _ties_in_its_own_eyes(told: Told, scores: list[Any]) -> set[Any]:
    """Unequal scores can tie too, where a move gains points or gives a second turn."""
    tied = set()
    for n, score in enumerate(scores):
        step = 0 if math.isinf(score) else NUDGE * max(1, abs(score))
        up, down = (told([*scores[:n], score + it, *scores[n + 1 :]]) for it in (step, -step))
        tied |= {up, down} - {None} if up != down else set()
    return tied

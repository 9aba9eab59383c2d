"""What the positions have shown so far, and the verdict that this is enough for."""

from collections import Counter
from typing import NamedTuple

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.any_game.answers import (
    OwnQuestion,
    only_cutoffs_differ,
    picks_its_best,
    question_for,
    sentence,
    stands_for_infinity,
)
from gomoku_edu.feedback.programs.any_game.positions import Start
from gomoku_edu.feedback.programs.any_game.watched import MOST_NODES, WatchedCall, watch_call
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.questions import Judged, Question
from gomoku_edu.feedback.programs.verdict import Diagram, Example, Verdict
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.findings.choices import may_return_a_reply
from gomoku_edu.tracing.findings.sentences import worded

FEW_POSITIONS = 5
ENOUGH_CHOICES = 6  # nodes that were held to the rules, for a pass
SEEDS = 40  # to tell a random choice among equals from an easy level
LONG = 1500  # letters, in a call that is too long to read
_OF_THE_TREE = ("move", "turns", "undo")  # with these broken, it is not the game's own tree


class _Failure(NamedTuple):
    flaws: tuple[bool, bool, bool, int]  # the reasons not to show it, the gravest first
    question: OwnQuestion
    example: Example
    mistake: str
    rests_on_trust: bool  # that it means to play its best move


class Tally:
    def __init__(self, loaded: Loaded, fuel: int) -> None:
        self._loaded, self._fuel = loaded, fuel
        self.counts = Counter[str]()
        self.failures: list[_Failure] = []
        self._right: list[OwnQuestion] = []
        self._telling: list[OwnQuestion] = []  # where it chose among moves of different scores
        self._choosers: set[tuple[str, str | None]] = set()  # whose moves the examples give
        self._misshapen: Verdict | None = None

    def note_example(self, seen: WatchedCall) -> None:
        """Only such a root's move is ever played. Deeper down, only the scores matter."""
        self._choosers.add((seen.root.chooser.function.name, seen.root.role))
        self.is_misshapen(seen)

    def add(self, start: Start, own: WatchedCall, whole: WatchedCall) -> None:
        """`whole` is the same call with no pruning."""
        self.counts.update(
            watched=1,
            compared=whole is not own,
            choices=sum(node.answerable for node in own.choosers),
            unread=sum(not node.answerable for node in own.choosers[1:]),
        )
        name = own.root.chooser.function.name
        moves = not self._choosers.isdisjoint([(name, own.root.role), (name, None)])
        if question := question_for(start.text, own, whole, moves):
            self.counts.update(values=question.value_at is not None, moves=bool(question.move_at))
            self._compare(start, question, own, whole)
        else:
            self._cannot_judge(whole.broken)

    def _compare(
        self, start: Start, question: OwnQuestion, own: WatchedCall, whole: WatchedCall
    ) -> None:
        returned, picks_best = own.answer.returned, picks_its_best(question, own)
        if question.move_at and len(set(own.root.offers())) > 1:
            self._telling += [question] * (question.move_in(returned) in question.worths)
            self.counts["passed over"] += not picks_best
        self.counts["luck"] += own.answer.used_luck
        if question.has_value(returned) and question.has_move(returned):
            self._right.append(question)
            return
        if not only_cutoffs_differ(own, whole):
            self.counts["doubtful"] += 1
            return
        worth = question.worths.get(question.move_in(returned))
        is_slip = not (question.has_move(returned) or picks_best) and self._slips(question, own)
        if stands_for_infinity(own, question.value, worth) or not (picks_best or is_slip):
            question.move_at = []
        is_move = not question.has_move(returned)
        has_value = question.has_value(returned) or stands_for_infinity(own, question.value)
        if is_move or not has_value:
            grid = getattr(own.root.position, "grid", None)
            example = Example(sentence(question, own), start.text, (Diagram(grid),) if grid else ())
            size = len(own.evidence.nodes)
            flaws = len(start.text) > LONG, start.is_inner, len(own.root.children) < 2, size
            on_trust = is_move and not is_slip and (question.is_guessed or own.answer.used_luck)
            mistake = "wrong-move" if is_move else "wrong-value"
            self.failures.append(_Failure(flaws, question, example, mistake, on_trust))

    def is_misshapen(self, own: WatchedCall) -> bool:
        broken = [each for each in own.broken if each.rule in _OF_THE_TREE]
        self._cannot_judge(broken)
        return bool(broken)

    def _cannot_judge(self, broken: list[BrokenRule]) -> None:
        """These rules are broken, and the search does not show what it should have found."""
        self.counts["broken"] += bool(broken)
        if broken and not self._misshapen:
            first = broken[0]
            call = first.node.via.parent if first.rule in _OF_THE_TREE else first.node.chooser
            code = call.function.code
            self._misshapen = Verdict(
                obstacle=f"One step breaks a rule of minimax. {worded(first).sentence} So the "
                "right answers cannot be worked out. Look at that step, and then check again.",
                line=CodeLine(code.co_filename, first.line, code.co_name) if first.line else None,
            )

    def _slips(self, question: OwnQuestion, own: WatchedCall) -> bool:
        """Does its code show how a worse move is returned, whatever its luck?"""
        root, move = own.root, question.move_in(own.answer.returned)
        is_no_move = move not in question.worths and (None in move or may_return_a_reply(root))
        is_no_move &= any(each.move_at == question.move_at for each in self._telling)
        seeds = range(SEEDS if own.answer.used_luck else 0)
        others = (self._loaded.run(question.text, self._fuel, seed) for seed in seeds)
        is_shown = is_no_move or any(each.node is root for each in own.broken)
        return is_shown and not any(question.has_move(each.returned) for each in others)

    def _plays_its_best(self) -> bool:
        """Does it always choose what it scored best? An easy level knows better than it plays."""
        if self.counts["passed over"] or len(self._telling) < FEW_POSITIONS:
            return False
        question = min(self._telling, key=lambda each: each.cost)
        seeds = range(SEEDS if self.counts["luck"] else 0)
        again = (
            watch_call(self._loaded, question.text, MOST_NODES, self._fuel, seed) for seed in seeds
        )
        return all(seen and picks_its_best(question, seen) for seen in again)

    def judged(self, call: str) -> Judged:
        if any(each.rests_on_trust for each in self.failures) and not self._plays_its_best():
            self.failures = [each for each in self.failures if not each.rests_on_trust]
            self.counts["moves"] = 0
        for question in self._right:
            question.move_at *= not (question.is_guessed and self.counts["passed over"])
        verdict = Verdict(call=call, tried=self._tried(), not_tested=self._not_tested())
        failures = sorted(self.failures, key=lambda each: each.flaws)
        wrong: list[Question] = [each.question for each in failures]
        right: list[Question] = list(self._right)
        if failures:
            verdict.failure, verdict.mistake = failures[0].example, failures[0].mistake
            verdict.assumed = ["Each player must move, and takes the best of the moves tried."]
        elif self._misshapen and 4 * self.counts["broken"] > self.counts["watched"]:
            verdict.obstacle, verdict.line = self._misshapen.obstacle, self._misshapen.line
        else:
            verdict.obstacle = self._obstacle()
        fresh = wrong[2::3] + right[2::3]
        del wrong[2::3], right[2::3]
        return Judged(verdict, wrong, right, fresh)

    def _tried(self) -> list[str]:
        watched, compared = self.counts["watched"], self.counts["compared"]
        said = {
            f"The rules of minimax, on {positions(watched)} reached by its own moves.": watched,
            f"Its answers with and without its cutoffs, on {positions(compared)}.": compared,
        }
        return [text for text, count in said.items() if count]

    def _not_tested(self) -> list[str]:
        counts = self.counts
        said = {
            "Whether its moves, its end of the game and its scores are the ones that you meant.": 1,
            "Which move it plays: only its scores could be read.": not counts["moves"],
            f"{positions(counts['crashed'])} where it stopped with an error, which may never "
            "come up in a game.": counts["crashed"],
            f"{positions(counts['doubtful'])} where it answers differently without its cutoffs, "
            "as a table or luck could explain.": counts["doubtful"],
        }
        return [text for text, count in said.items() if count]

    def _obstacle(self) -> str:
        counts = self.counts
        if not counts["watched"]:
            return (
                "No whole search could be followed from this call. Call the function that chooses "
                "the move, on a position a few moves from the end, or with a small depth."
            )
        if counts["unread"] > counts["choices"] or not (counts["values"] or counts["moves"]):
            return (
                "Its search could not be read as taking the highest or the lowest of its moves' "
                "scores, so the rules of minimax could not be applied."
            )
        if counts["choices"] < ENOUGH_CHOICES:
            return "This call's search is too small to judge. Give one with more moves left."
        return ""


def positions(count: int) -> str:
    return f"{count:,} position{'s' * (count != 1)}"

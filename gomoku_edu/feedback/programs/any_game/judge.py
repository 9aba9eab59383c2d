"""The course of a check in a game that we do not know."""

import time
from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from random import Random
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
from gomoku_edu.feedback.programs.any_game.positions import Start, Walk
from gomoku_edu.feedback.programs.any_game.unpruned import Pruning
from gomoku_edu.feedback.programs.any_game.watched import WatchedCall, watch_call
from gomoku_edu.feedback.programs.last_call import endings
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.feedback.programs.questions import Judged, Question
from gomoku_edu.feedback.programs.verdict import Diagram, Example, Verdict
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.findings.choices import may_return_a_reply
from gomoku_edu.tracing.findings.sentences import worded

SECONDS = 8.0  # of processor time, whatever the effort
FEW_NODES = 300  # a larger search is watched only if pruning changes its answer
MOST_NODES = 6000
FIRST_NODES, FEW_POSITIONS = 150, 5
OVERHEAD, NODE = 3000, 200  # our own work, as fuel: for a run, and for a node that is watched
ENOUGH_FAILURES = 12
ENOUGH_CHOICES = 6  # nodes that were held to the rules, for a pass
SEEDS = 40
_OF_THE_TREE = ("move", "turns", "undo")  # with these broken, it is not the game's own tree


class _Failure(NamedTuple):
    flaws: tuple[bool, bool, int, int]  # the reasons not to show it, the gravest first
    question: OwnQuestion
    example: Example
    mistake: str
    rests_on_trust: bool  # that it means to play its best move


def judge_any_game(
    loaded: Loaded, calls: list[str], random: Random, effort: int
) -> Generator[str, None, Judged]:
    """Judge these calls and the positions that they lead to, with `effort` units of fuel."""
    judge, began = _Judge(loaded, random, effort), time.process_time()
    for call in calls:
        judge.begin_with(call)
    while judge.has_more() and time.process_time() - began < SECONDS:
        judge.ask_one()
        yield f"Searching from {_positions(len(judge.asked))}"
    judge.finish()
    return judge.judged(calls[0])


class _Judge:
    def __init__(self, loaded: Loaded, random: Random, effort: int) -> None:
        self.loaded, self.random, self.left, self._fuel = loaded, random, effort, effort // 12
        self.asked: set[str] = set()
        self._urgent: list[tuple[Walk, Start]] = []  # the examples, and where a rule was broken
        self._waiting: list[tuple[Walk, Start]] = []
        self._too_large = Counter[bool]()  # in a row, by `is_inner`
        self._put_off: list[tuple[bool, int, Start]] = []  # each after its verdict and its size
        self._failures: list[_Failure] = []
        self._right: list[OwnQuestion] = []
        self._unpruned: Loaded | None = None
        self._choosing = ""  # the function whose move the example gives
        self._telling: list[OwnQuestion] = []  # where it chose among moves of different scores
        self._counts = Counter[str]()
        self._misshapen: Verdict | None = None

    def begin_with(self, call: str) -> None:
        """Learn from the start of its search which functions search, and how they prune."""
        for text in endings(call):
            if seen := self._watch(self.loaded, text, FIRST_NODES):
                pruning = Pruning(seen)
                if pruning.exists and not self._unpruned:
                    self._unpruned = pruning.switched_off(self.loaded.program)
                self._choosing = seen.root.chooser.function.name
                self._note_if_misshapen(seen)
                with suppress(ValueError, SyntaxError):  # the call cannot be taken apart
                    walk = Walk(self.loaded, text, seen, pruning.names, self.random)
                    self._urgent.append((walk, walk.example))
                return

    def has_more(self) -> bool:
        is_open = self.left > 0 and len(self._failures) < ENOUGH_FAILURES
        return is_open and bool(self._urgent or self._waiting)

    def ask_one(self) -> None:
        is_urgent = bool(self._urgent)
        walk, start = self._urgent.pop(0) if is_urgent else self._pick()
        if start.text in self.asked:
            return
        self.asked.add(start.text)
        answer, nodes, further = walk.run(start, self._fuel)
        self._waiting += [(walk, each) for each in further]
        self.left -= 2 * answer.cost + OVERHEAD * (1 + len(further))
        is_large = nodes > FEW_NODES or answer.error is not None
        self._too_large[start.is_inner] = (self._too_large[start.is_inner] + 1) * is_large
        if answer.error or answer.obstacle or not 1 < nodes < MOST_NODES:
            self._counts["crashed"] += isinstance(answer.error, Exception) and nodes > 0
        elif is_large:
            self._put_off.append((not self._differs(start, answer), nodes, start))
        elif is_urgent or self._is_due() or self._differs(start, answer):
            self._follow(walk, start)

    def _is_due(self) -> bool:
        """Comparing is so much quicker than watching that most positions are only compared."""
        is_early = self._counts["watched"] < FEW_POSITIONS
        return is_early or not self._unpruned or self.random.random() < 1 / 4

    def finish(self) -> None:
        """Watch one large search, if the small ones have not settled it."""
        if self._put_off and not self._failures:
            agrees, _, start = min(self._put_off)
            if not agrees or self._counts["watched"] < FEW_POSITIONS:
                self._follow(None, start)

    def _follow(self, walk: Walk | None, start: Start) -> None:
        if (own := self._watch(self.loaded, start.text, MOST_NODES)) and own.is_whole:
            self._judge(start, own)
            if walk and own.broken and not any(each.rule in _OF_THE_TREE for each in own.broken):
                way = walk.to(start, own, self.random.choice(own.broken).node)
                self._urgent += [(walk, each) for each in way]

    def _pick(self) -> tuple[Walk, Start]:
        """Any of them, but more often one that asks as the example does, if that has worked."""

        def flaws(place: int) -> tuple[bool, int, bool]:
            start = self._waiting[place][1]
            misses = self._too_large[start.is_inner]
            return misses > 2, start.nodes if misses else 0, start.is_inner

        places = [self.random.randrange(len(self._waiting)) for _ in range(3)]
        return self._waiting.pop(min(places, key=flaws))

    def _differs(self, start: Start, answer: Answer) -> bool:
        """Without watching, which is slow: is the answer another with no pruning?"""
        if not self._unpruned:
            return False
        whole = self._unpruned.run(start.text, 2 * self._fuel)
        self.left -= whole.cost
        differs = repr(whole.returned) != repr(answer.returned)
        self._counts["compared"] += not (whole.error or differs)
        return differs and not whole.error

    def _watch(self, loaded: Loaded, text: str, nodes: int, seed: int = 0) -> WatchedCall | None:
        seen = watch_call(loaded, text, nodes, 4 * self._fuel, seed)
        self.left -= 4 * OVERHEAD + (
            2 * seen.answer.cost + NODE * len(seen.evidence.nodes) if seen else 0
        )
        return seen

    def _judge(self, start: Start, own: WatchedCall) -> None:
        if self._note_if_misshapen(own):
            return
        whole = self._watch(self._unpruned, start.text, MOST_NODES) if self._unpruned else own
        if not (whole and whole.is_whole):
            return
        self._counts.update(
            watched=1,
            compared=whole is not own,
            choices=sum(node.answerable for node in own.choosers),
            unread=sum(not node.answerable for node in own.choosers[1:]),
        )
        moves = own.root.chooser.function.name == self._choosing
        if not (question := question_for(start.text, own, whole, moves)):
            self._cannot_judge(whole.broken)
            return
        self._counts.update(values=question.value_at is not None, moves=bool(question.move_at))
        self._compare(start, question, own, whole)

    def _compare(
        self, start: Start, question: OwnQuestion, own: WatchedCall, whole: WatchedCall
    ) -> None:
        returned, picks_best = own.answer.returned, picks_its_best(question, own)
        if question.move_at and len(set(own.root.offers())) > 1:
            self._telling += [question] * (question.move_in(returned) in question.worths)
            self._counts["passed over"] += not picks_best
        self._counts["luck"] += own.answer.used_luck
        if question.has_value(returned) and question.has_move(returned):
            self._right.append(question)
            return
        if not only_cutoffs_differ(own, whole):
            self._counts["doubtful"] += 1
            return
        worth = question.worths.get(question.move_in(returned))
        is_slip = not (question.has_move(returned) or picks_best) and self._slips(question, own)
        if stands_for_infinity(own, question.value, worth) or not (picks_best or is_slip):
            question.move_at = []
        is_move = not question.has_move(returned)
        if is_move or not (
            question.has_value(returned) or stands_for_infinity(own, question.value)
        ):
            grid = getattr(own.root.position, "grid", None)
            example = Example(sentence(question, own), start.text, (Diagram(grid),) if grid else ())
            size = len(own.evidence.nodes)
            flaws = start.is_inner, len(own.root.children) < 2, size, len(start.text)
            on_trust = is_move and not is_slip and (question.is_guessed or own.answer.used_luck)
            mistake = "wrong-move" if is_move else "wrong-value"
            self._failures.append(_Failure(flaws, question, example, mistake, on_trust))

    def _note_if_misshapen(self, own: WatchedCall) -> bool:
        broken = [each for each in own.broken if each.rule in _OF_THE_TREE]
        self._cannot_judge(broken)
        return bool(broken)

    def _cannot_judge(self, broken: list[BrokenRule]) -> None:
        """These rules are broken, and the search does not show what it should have found."""
        self._counts["broken"] += bool(broken)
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
        others = (self.loaded.run(question.text, self._fuel, seed) for seed in seeds)
        is_shown = is_no_move or any(each.node is root for each in own.broken)
        return is_shown and not any(question.has_move(each.returned) for each in others)

    def _plays_its_best(self) -> bool:
        """Does it always choose what it scored best? An easy level knows better than it plays."""
        if self._counts["passed over"] or len(self._telling) < FEW_POSITIONS:
            return False
        question = min(self._telling, key=lambda each: each.cost)
        seeds = range(SEEDS if self._counts["luck"] else 0)
        again = (self._watch(self.loaded, question.text, MOST_NODES, seed) for seed in seeds)
        return all(seen and picks_its_best(question, seen) for seen in again)

    def judged(self, call: str) -> Judged:
        if any(each.rests_on_trust for each in self._failures) and not self._plays_its_best():
            self._failures = [each for each in self._failures if not each.rests_on_trust]
            self._counts["moves"] = 0
        for question in self._right:
            question.move_at *= not (question.is_guessed and self._counts["passed over"])
        verdict = Verdict(call=call, tried=self._tried(), not_tested=self._not_tested())
        failures = sorted(self._failures, key=lambda each: each.flaws)
        wrong: list[Question] = [each.question for each in failures]
        right: list[Question] = list(self._right)
        if failures:
            verdict.failure, verdict.mistake = failures[0].example, failures[0].mistake
            verdict.assumed = ["Each player must move, and takes the best of the moves tried."]
        elif self._misshapen and 4 * self._counts["broken"] > self._counts["watched"]:
            verdict.obstacle, verdict.line = self._misshapen.obstacle, self._misshapen.line
        else:
            verdict.obstacle = self._obstacle()
        fresh = wrong[2::3] + right[2::3]
        del wrong[2::3], right[2::3]
        return Judged(verdict, wrong, right, fresh)

    def _tried(self) -> list[str]:
        watched, compared = self._counts["watched"], self._counts["compared"]
        said = {
            f"The rules of minimax, on {_positions(watched)} reached by its own moves.": watched,
            f"Its answers with and without its cutoffs, on {_positions(compared)}.": compared,
        }
        return [text for text, count in said.items() if count]

    def _not_tested(self) -> list[str]:
        counts = self._counts
        said = {
            "Whether its moves, its end of the game and its scores are the ones that you meant.": 1,
            "Which move it plays: only its scores could be read.": not counts["moves"],
            f"{_positions(counts['crashed'])} where it stopped with an error, which may never "
            "come up in a game.": counts["crashed"],
            f"{_positions(counts['doubtful'])} where it answers differently without its cutoffs, "
            "as a table or luck could explain.": counts["doubtful"],
        }
        return [text for text, count in said.items() if count]

    def _obstacle(self) -> str:
        counts = self._counts
        if not counts["watched"]:
            return (
                "No whole search could be followed from this call. Give a call of your search on "
                "a position a few moves from the end, or with a small depth."
            )
        if counts["unread"] > counts["choices"] or not (counts["values"] or counts["moves"]):
            return (
                "Its search could not be read as taking the highest or the lowest of its moves' "
                "scores, so the rules of minimax could not be applied."
            )
        if counts["choices"] < ENOUGH_CHOICES:
            return "This call's search is too small to judge. Give one with more moves left."
        return ""


def _positions(count: int) -> str:
    return f"{count:,} position{'s' * (count != 1)}"

"""Making an answer key by running the reference. This guest holds no student's code."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from random import Random

from gomoku_edu.feedback.programs.last_call import endings
from gomoku_edu.feedback.programs.loading.calls import example_calls
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import Function
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.reference import interface
from gomoku_edu.feedback.programs.reference.best_moves import Root
from gomoku_edu.feedback.programs.reference.cases import Cases, DraftCase, fault, in_turn
from gomoku_edu.feedback.programs.reference.games import (
    DEPTH,
    Argument,
    Games,
    MetPosition,
    question,
)
from gomoku_edu.feedback.programs.reference.interface import label, parameters, required
from gomoku_edu.feedback.programs.reference.key import AskedFunction, Key
from gomoku_edu.feedback.programs.reference.values import IT
from gomoku_edu.feedback.programs.reference.watching import WatchedReference
from gomoku_edu.feedback.programs.verdict import Untestable
from gomoku_edu.running.confinement import confined

GAMES, POSITIONS, FUEL = 250, 6000, 8_000_000  # the games end at the first of these
SHORT = 13  # plies
PROBE = 100_000
_START = re.compile("START|INITIAL|(PILES|HEAPS)$")  # the name of a constant
NO_SEARCH = (
    "No call of its search was found. It needs a recursive search that is given the position, "
    'and a call of it from the start of a game, under `if __name__ == "__main__":`.'
)


class Learner:
    def examine(self, program: Program, call: str, seed: str) -> Iterator[str | Key | Untestable]:
        """Progress, and then the key or what is wrong with the reference."""
        self.program, self.random = program, Random(seed)
        try:
            yield from confined(self._learn(call))
        except Untestable as error:
            yield error

    def _learn(self, call: str) -> Iterator[str | Key]:
        program, self.asked = self.program, interface.asked_for(self.program)
        self.loaded, self.watched = Loaded(program), WatchedReference(program)
        self.games = Games(self.watched, self.asked, self.random)
        yield from self._play(self._starts(call))
        cases = Cases(self.loaded, self.watched, self.games, self.random)
        key = Key(program, [], self.games.writer.fields, self.watched.slot, {})
        for function in self.asked:
            yield f"Learning the reference's {label(function)}"
            others = [it for it in self.asked if function in interface.reached(program, it)]
            is_inner = function.is_search and others != [function]
            task = AskedFunction(
                label(function),
                parameters(function),
                set(map(label, interface.reached(program, function))),
                interface.searches(program, function),
                interface.listed(program) is None and (is_inner or not required(function)),
            )
            task.cases, why_not = cases.of(function, self._trials(function), task.is_search)
            key.tasks += [task] * bool(task.cases)
            key.unasked |= {task.name: why_not} if why_not else {}
        has_search = key.unasked or any(task.is_search for task in key.tasks)
        if not (key.tasks if interface.listed(program) else has_search):
            raise Untestable(
                "It has no search to ask for. Give it a public name, or list it in __all__."
            )
        yield key

    def _starts(self, call: str) -> list[str]:
        """Calls that reach the search: the one given, and one from the start of the game."""
        public = interface.public(self.program)
        states = [f"{it.owner}()" for it in public if it.owner]
        states += [f"{it.name}()" for it in public if not (required(it) or self._searches(it))]
        states += filter(_START.match, self.loaded.namespace)
        guesses = [
            f"{state}.{it.name}()" if it.owner else f"{it.name}({state})"
            for it in public
            for state in dict.fromkeys(states)
            if self._searches(it) and len(required(it)) == 1
        ]
        starts = [*islice(filter(self._reaches_search, guesses), 1)]
        found = (it.text for it in example_calls(self.loaded))
        for example in [call] if call else islice(found, not starts):
            with suppress(SyntaxError):  # an example may go on to print the move, or to use it
                texts = list(endings(example))
                if texts and isinstance(error := self.loaded.run(texts[0], PROBE).error, Exception):
                    raise fault(error, self.program, texts[0])
                starts += islice(filter(self._reaches_search, reversed(texts)), 1)
        if not starts:
            raise Untestable(f"`{call}` does not reach its search." if call else NO_SEARCH)
        return starts

    def _searches(self, function: Function) -> bool:
        return interface.searches(self.program, function)

    def _reaches_search(self, text: str) -> bool:
        return self.watched.find_the_score(text, PROBE)

    def _play(self, texts: list[str]) -> Iterator[str]:
        starts, spent = [(text, 0) for text in texts], 0
        for number in range(GAMES):
            spent += self.games.play(*starts[number % len(starts)], FUEL // 3)
            if self.games.fault:
                raise fault(self.games.fault, self.program, "")
            if len(self.games.scenes) > POSITIONS or spent > FUEL:
                break
            if number == 10:  # from here on, the search works for the other side too
                self.games.is_short = max(it.ply for it in self.games.scenes) < SHORT
                early = [it for it in self.games.scenes if it.ply == 1 and it.children][:1]
                for function in filter(self._searches, self.asked):
                    starts += [(it.text, 1) for it in self._made_up(function, early)]
            if number % 20 == 0:
                yield "Playing games with the reference"

    def _trials(self, function: Function) -> Iterator[DraftCase]:
        """Its real calls; and made-up ones, in each kind of position that has no real call."""
        scenes = self.random.sample(self.games.scenes, len(self.games.scenes))
        # A rare line ends a loop at a rare place, so games that are over differ in their cost.
        by_ends = not self._searches(function)
        scenes = in_turn(scenes, lambda it: it.ply if it.children else -1 - it.cost * by_ends)
        covered = set[bool]()
        for scene in scenes:
            calls = [arguments for called, arguments in scene.calls if called is function]
            for arguments in self.random.sample(calls, min(len(calls), 3)):
                covered |= {not scene.children} if scene.own or function.is_search else set()
                yield DraftCase(question(function, arguments), scene, True, arguments)
            if function.is_search and required(function) != parameters(function):
                yield from self._made_up(function, [scene])  # as a root, with its defaults
        if len(required(function)) == 1 or not covered:
            yield from self._made_up(
                function, [s for s in scenes if (not s.children) not in covered]
            )

    def _made_up(self, function: Function, scenes: list[MetPosition]) -> Iterator[DraftCase]:
        """A search counts only if it then has the scene's children: it is the same side's turn."""
        for scene in scenes:
            choices = [self._choices(function, name, scene) for name in required(function)]
            for arguments in islice(product(*choices), 8):
                text = question(function, list(arguments))
                if self._searches(function) and scene.children:
                    root = Root(self.watched, self.games.writer.fields, text)
                    children = root.children(self.games.position, PROBE)
                    is_blind = not any(children) and scene.ply % 2 and arguments[0].kind is not int
                    if len(scene.children) > 1 and (
                        is_blind or not _alike(children, scene.children)
                    ):
                        continue
                yield DraftCase(text, scene, False, list(arguments))
                break

    def _choices(self, function: Function, name: str, scene: MetPosition) -> list[Argument]:
        here = scene.own + [it for _, arguments in scene.calls for it in arguments]
        ever = self.games.values.get(name, {})
        model = next(iter(self.games.values.get((function, name), ever).values()), None)
        if name == parameters(function)[0] or (model and IT in model.text):
            alike = [it for it in here if model is None or it.kind is model.kind]
            alike.sort(key=lambda it: it.name != name)
            return [it._replace(name=name) for it in alike[:1]]
        if not self._searches(function):
            return [it for it in here if it.name == name][:1] or [*ever.values()][: len(ever) < 3]
        if model and DEPTH.search(name) and model.kind is int and int(model.text) > 0:
            return [model._replace(text=str(self.random.randint(1, min(int(model.text), 9))))]
        sides = [
            it for it in self.games.values.values() if len(it) == 2 and model and model.text in it
        ]
        texts = [model.text, *(text for side in sides for text in side)] if model else []
        return [model._replace(text=text) for text in dict.fromkeys(texts) if model]


def _alike(children: list[object], others: list[object]) -> bool:
    return len(children) == len(others) and all(it in others for it in children)

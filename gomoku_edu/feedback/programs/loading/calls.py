"""Finding a way to call a program's search: by playing its own game, or else by guessing."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice, takewhile
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.guesses import Guesser
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded, rehearsals
from gomoku_edu.feedback.programs.loading.modules import Modules
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of, has_search
from gomoku_edu.feedback.programs.loading.source import PASTED, Program, read_program
from gomoku_edu.feedback.programs.loading.spelling import (
    Arguments,
    Speller,
    Unspellable,
    arguments_of,
)
from gomoku_edu.feedback.programs.loading.surroundings import CutShort
from gomoku_edu.feedback.programs.verdict import Untestable

__all__ = ["ExampleCall", "example_calls", "has_search", "suggestion"]
FUEL = 20_000  # enough to see a search begin
SEEDS = 12  # a level that plays at random one time in four seldom hides from so many
MOST_NEIGHBOURS = 100


class ExampleCall(NamedTuple):
    text: str  # for `Loaded.run`
    seen: bool  # did the program's own game make it? A crash under a guess is no evidence.


def example_calls(loaded: Loaded) -> Iterator[ExampleCall]:
    """Calls that reach the search, best first. Those that do so only by luck are left out."""
    found: set[str] = set()
    for text in _seen(loaded):
        if text not in found and _reaches_search(loaded, text, was_seen=True):
            found.add(text)
            yield ExampleCall(text, seen=True)
    ways = _ways_in(loaded.program)
    for name in sorted({name.lower() for function in ways for name in function.needs}):
        if loaded.program.file != PASTED and (loaded.program.folder / f"{name}.py").is_file():
            with suppress(Untestable):  # a `board` may be made by the class in board.py
                loaded.run(f"import {name}\nNone", FUEL)
    guesser = Guesser(loaded)
    for function in ways:
        for text in islice(
            (it for it in guesser.calls(function) if _reaches_search(loaded, it)), 1
        ):
            found.add(text)
            yield ExampleCall(text, seen=False)
    if ways and not found:  # on the program's own empty board, it may just play in the centre
        own = (text for text in guesser.calls(ways[0]) if not re.search(r"[\[{]|'(.)\1{8}'", text))
        working = (text for text in own if _answers(loaded.run(text, FUEL)))
        yield from (ExampleCall(text, seen=False) for text in islice(working, 1))


def _answers(answer: Answer) -> bool:
    return answer.returned is not None and not answer.obstacle


def suggestion(program: Program) -> str:
    """A call for the student to fill in, or "" if the program has no recursive search.

    >>> suggestion(read_program("def value(node): return max(-value(it) for it in node)"))
    'value(node)'
    """
    for function in _ways_in(program):
        owner = f"{function.owner}(...)." if function.owner else ""
        return f"{owner}{function.name}({', '.join(function.needs)})"
    return ""


def _ways_in(program: Program) -> list[Function]:
    functions = functions_of(program)
    reach = {it: functions.reached_from(it) for it in functions.values()}
    ways = [it for it in reach if any(other.is_search for other in reach[it])]
    ways.sort(key=lambda it: (it.file != program.file, -len(reach[it])))
    usable = [it for it in ways if it.can_be_called]
    return sorted(usable, key=lambda it: (not _chooses(it, ways), it.is_search))


def _chooses(function: Function, others: list[Function]) -> bool:
    """Does it give a move, or try each move with a search? The rest only play or draw one."""
    tries = any(it.is_search and it.name in function.calls_in_loops for it in others)
    return not function.asks and (function.returns or tries and not function.plays_on)


def _seen(loaded: Loaded) -> Iterator[str]:
    for program in _games(loaded.program):
        with suppress(Untestable):
            games = rehearsals(program, lambda game: _Spy(game, loaded))
            for spy in islice((game.spy for game in games if game.spy.path()), 3):
                for moment in spy.path():
                    again = Modules(program, spy.game.seed, {}, metered=True, is_rehearsal=True)
                    second = _Spy(again, loaded, moment)
                    again.start()
                    yield from filter(None, [second.text])


def _games(program: Program) -> Iterator[Program]:
    """The program, and then the files near it that import it, as CS50's runner.py does."""
    yield program
    near = [*sorted(program.folder.glob("*.py")), *sorted(program.folder.parent.glob("*.py"))]
    near = [it for it in near[:MOST_NEIGHBOURS] if "test" not in it.name and program.file != PASTED]
    for target in (found := [Path(program.file)]):
        importing = re.compile(rb"(import|from) .*\b%b\b" % re.escape(target.stem.encode()))
        for path in near:
            with suppress(Untestable, OSError):
                if path not in found and importing.search(path.read_bytes()):
                    found.append(path)
                    yield from filter(lambda it: program.file in it.sources, [read_program(path)])


class _Spy:
    """It watches a game for the calls that lead to its search, or spells one of them."""

    def __init__(self, game: Modules, loaded: Loaded, moment: int = 0) -> None:
        self.game, self._loaded, self._moment, self.text = game, loaded, moment, ""
        self._functions = functions_of(game.program)
        self._made: dict[int, Arguments] = {}
        self._moments: dict[FrameType, tuple[int, Function]] = {}
        self._stack: list[tuple[FrameType, Function]] = []  # from a search outwards
        game.spy = self

    def called(self, frame: FrameType, function: Function) -> None:
        self._moments[frame] = len(self._moments) + 1, function
        if function.name == "__init__" and (given := arguments_of(frame)):
            self._made.setdefault(id(next(iter(given.values()))), given)
        if len(self._moments) == self._moment:
            with suppress(Unspellable, RecursionError):
                self.text = Speller(self._loaded, self.game, self._made).call(function, frame)
            self.game.surroundings.end(CutShort())
        if function.is_search and not self.game.searched:
            known = [it for it, _ in traceback.walk_stack(frame) if it in self._moments]
            self._stack = [(it, self._moments[it][1]) for it in known]

    def path(self) -> list[int]:
        """The moments at which the calls that led to the search were made, the best first."""
        errors = [it.reason for it in self.game.unfinished if isinstance(it.reason, Exception)]
        crashed = {frame for it in errors for frame, _ in traceback.walk_tb(it.__traceback__)}
        if not (self.game.searched or crashed & {frame for frame, _ in self._stack[:1]}):
            return []
        moments = {function: self._moments[frame][0] for frame, function in self._stack}
        calls, program = list(moments), self._loaded.program
        calls = calls[max(n for n, it in enumerate(calls) if it.is_search) :]
        if calls[0].file not in program.sources:
            return []
        choosing = [calls[0], *takewhile(lambda it: _chooses(it, calls), calls[1:])]
        ordered = [*reversed(choosing), *calls[len(choosing) :][:1]]
        games = {self.game.program.file} - {program.file}  # to import it would start its game
        return [moments[it] for it in ordered if it.can_be_called and it.file not in games]


def _reaches_search(loaded: Loaded, text: str, was_seen: bool = False) -> bool:
    reached: list[FrameType] = []

    def stop(frame: FrameType) -> None:
        reached.append(frame)
        loaded.modules.surroundings.end(OutOfFuel())

    @contextmanager
    def watched() -> Iterator[None]:
        profiler = sys.getprofile()
        sys.setprofile(loaded.modules.watcher(stop))
        try:
            yield
        finally:
            sys.setprofile(profiler)

    answer = loaded.run(text, FUEL)
    if answer.obstacle:
        return False
    if isinstance(answer.error, Exception):
        return was_seen and functions_of(loaded.program).crashed_in_search(answer.error)
    fuel = 20 * FUEL if was_seen else FUEL  # a root may first sort its moves on a large board
    for seed in range(SEEDS if answer.used_luck else 1):
        loaded.run(text, fuel, seed, watched, true_clock=True)
        if len(reached) <= seed:
            return False
    return True

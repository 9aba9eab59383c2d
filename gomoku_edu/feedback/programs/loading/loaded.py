"""A program that has been run as far as its game loop, and can now be called."""

import ast
import random
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from gomoku_edu.feedback.programs.loading.fuel import Fuel, OutOfFuel, with_ticks
from gomoku_edu.feedback.programs.loading.modules import (
    FUEL,
    PASSED_ON,
    Modules,
    Replacements,
    not_installed,
)
from gomoku_edu.feedback.programs.loading.searches import functions_of, has_search
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.loading.stand_ins import Screen, is_missing
from gomoku_edu.feedback.programs.loading.surroundings import QUICK_PACE, TRUE_PACE, CutShort
from gomoku_edu.running.confinement import was_refused
from gomoku_edu.tracing.watching.restoring import SavedState

__all__ = ["CALL", "Answer", "Loaded", "Replacements", "rehearsals"]
CALL = "<call>"  # the file name of a question's own lines
REHEARSALS = 24
_FILLS = r"(\w+)(?:\[.*\] [+]?= |\.(?:append|add|extend|update)\()"


@dataclass
class Answer:
    """What one call did."""

    returned: Any = None
    error: BaseException | None = None  # OutOfFuel too, and SystemExit if it called `exit()`
    cost: int = 0  # fuel
    used_luck: bool = False  # did it draw a random number?
    used_clock: bool = False
    printed: str = ""  # the start of it
    obstacle: str = ""  # why the student's own run may differ: then nothing here is evidence


class Loaded:
    """It raises Untestable if the program cannot be loaded."""

    def __init__(
        self, program: Program, replaced: Replacements | None = None, *, metered: bool = True
    ) -> None:
        self.program = program
        if "seed" not in program.remembered:
            found = (game.seed for game in rehearsals(program, program.file) if game.searched)
            program.remembered["seed"] = next(found, -1)
        self.modules = Modules(program, program.remembered["seed"], replaced or {}, metered)
        self.namespace = self.modules.start(program.file)
        self.namespaces = self.modules.namespaces  # of each of the student's modules
        self._starts = [SavedState(*self.namespaces.values())]
        self.modules.on_import = lambda names: self._starts.insert(0, SavedState(names))
        self._was_refused = was_refused()
        if "half made" not in program.remembered:
            program.remembered["half made"] = self._half_made()
            program.remembered["is solved first"] = self.modules.searched and not self.modules.turns

    def run(
        self,
        text: str,
        fuel: int,
        seed: int = 0,
        around: Callable[[], AbstractContextManager[Any]] = nullcontext,
        *,
        true_clock: bool = False,
    ) -> Answer:
        """Put the program back as it was loaded, and run these lines in its namespace.

        The last line is an expression, which is evaluated inside `around()`. What the lines
        changed can be read from `namespace` until the next run. The program's clock follows
        its fuel, and is 100 times too quick unless `true_clock` is set.
        """
        setting_up, call = _compiled(text)
        for start in self._starts:
            start.restore()
        answer, surroundings = Answer(), self.modules.surroundings
        surroundings.begin(tank := Fuel(fuel), TRUE_PACE if true_clock else QUICK_PACE)
        with self.modules.running(seed) as screen:
            luck = self._luck()
            try:
                exec(setting_up, self.namespace)
                screen.touched = ""  # making a window is no part of the search
                with around():
                    answer.returned = eval(call, self.namespace)
            except PASSED_ON:
                raise
            except BaseException as error:
                answer.error = error
            answer.used_luck = self._luck() != luck
        if tank.ran_out and not isinstance(answer.error, OutOfFuel):
            answer.error = OutOfFuel()
        answer.error = surroundings.ended or answer.error
        answer.cost = tank.used
        answer.used_clock, answer.printed = surroundings.used_clock, surroundings.printed
        answer.obstacle = self._obstacle(answer.error, screen)
        surroundings.begin(Fuel(FUEL))  # for whoever now looks at the answer, through its `__eq__`
        return answer

    def _luck(self) -> object:
        numpy = self.modules.numpy_luck
        return random.getstate(), numpy and [
            it if type(it) is int else it[0] for it in numpy.get_state()[1:3]
        ]

    def _obstacle(self, error: BaseException | None, screen: Screen) -> str:
        crashed = isinstance(error, Exception)
        if library := screen.trusted or (screen.touched if crashed else ""):
            if is_missing(library):
                return not_installed(library)
            return f"The call relies on {library}, which is not opened here. {_ONLY_THE_SEARCH}"
        if isinstance(error, CutShort) or (screen.waited and isinstance(error, OutOfFuel)):
            return f"The call waits for someone to type or click. {_ONLY_THE_SEARCH}"
        if was_refused() and (not self._was_refused or isinstance(error, OSError)):
            return "The call starts another program or uses the network, which a check may not do."
        if isinstance(error, ModuleNotFoundError):
            return not_installed(str(error.name))
        if isinstance(error, NameError) and error.name and self._sets_later(error.name):
            return (
                f"The call needs `{error.name}`, which is set by a part of the program that could "
                f"not be run. Set it in your example, as in `{error.name} = ...; your_call(...)`."
            )
        if isinstance(error, KeyError) and self._skipped_a_search(error):
            return "The call needs what a search at the top level stores, and that was not run."
        return str(self.program.remembered["half made"])

    def _skipped_a_search(self, error: KeyError) -> bool:
        in_search = functions_of(self.program).crashed_in_search(error)
        return self.program.remembered["is solved first"] and not in_search

    def _half_made(self) -> str:
        """A sentence, if a statement failed while it was filling a table that a search uses."""
        functions = functions_of(self.program)
        searches = [it for it in functions.values() if it.is_search]
        used = {name for it in searches for f in functions.reached_from(it) for name in f.globals}
        for where, node, error, was_played in self.modules.unfinished:
            is_no_fault = isinstance(error, CutShort | SystemExit | NameError)
            if not (was_played or is_no_fault or functions.crashed_in_search(error)):
                for name in sorted(used & {*re.findall(_FILLS, ast.unparse(node))}):
                    why = f"raises {error!r}" if isinstance(error, Exception) else "takes too long"
                    return (
                        f"The search needs `{name}`, but line {where.line}, which fills it, {why}."
                    )
        return ""

    def _sets_later(self, name: str) -> bool:
        unfinished = [part for it in self.modules.unfinished for part in ast.walk(it.node)]
        if any(name in (getattr(it, "id", ""), getattr(it, "name", "")) for it in unfinished):
            return True
        lines = (line for text in self.program.sources.values() for line in text.splitlines())
        return any(line.split()[:1] == ["global"] and name in line for line in lines)


_ONLY_THE_SEARCH = "Give a call of the function that only chooses the move."


def rehearsals(
    program: Program, file: str, prepare: Callable[[Modules], object] = id
) -> Iterator[Modules]:
    """The game that this file starts, played by one user after another as far as its search."""
    cost = 0
    for seed in range(REHEARSALS if has_search(program) else 0):
        game = Modules(program, seed, {}, metered=True, is_rehearsal=True)
        prepare(game)
        game.start(file)
        yield game
        cost += game.cost
        if cost > FUEL * (1.5 if game.turns else 0.25) or (
            not game.turns and (seed or game.searched)
        ):
            return


@lru_cache(maxsize=4096)
def _compiled(text: str) -> tuple[CodeType, CodeType]:
    *before, last = ast.parse(text).body
    assert isinstance(last, ast.Expr)
    call = compile(ast.Expression(last.value), CALL, "eval")
    return compile(ast.Module(list(map(with_ticks, before)), []), CALL, "exec"), call

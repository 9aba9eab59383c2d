"""A program that has been run as far as its game loop, and can now be called."""

import ast
import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from gomoku_edu.feedback.programs.loading.fuel import Fuel, OutOfFuel, with_ticks
from gomoku_edu.feedback.programs.loading.modules import FUEL, PASSED_ON, Modules, Replacements
from gomoku_edu.feedback.programs.loading.obstacles import Obstacles
from gomoku_edu.feedback.programs.loading.searches import has_search
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.loading.surroundings import QUICK_PACE, TRUE_PACE
from gomoku_edu.tracing.watching.restoring import SavedState

__all__ = ["CALL", "Answer", "Loaded", "Replacements", "rehearsals"]
CALL = "<call>"  # the file name of a question's own lines
REHEARSALS = 24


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
            found = (game.seed for game in rehearsals(program) if game.searched)
            program.remembered["seed"] = next(found, -1)
        self.modules = Modules(program, program.remembered["seed"], replaced or {}, metered)
        self.namespace = self.modules.start()
        self.namespaces = self.modules.namespaces  # of each of the student's modules
        self._starts = [SavedState(*self.namespaces.values())]
        self.modules.on_import = lambda names: self._starts.insert(0, SavedState(names))
        if "obstacles" not in program.remembered:
            program.remembered["obstacles"] = Obstacles(self.modules)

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
                screen.touched, screen.set_alarm = "", False  # a window's, and not the search's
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
        answer.obstacle = self.program.remembered["obstacles"].of(answer.error, screen)
        surroundings.begin(Fuel(FUEL))  # for whoever now looks at the answer, through its `__eq__`
        return answer

    def _luck(self) -> object:
        numpy = self.modules.numpy_luck
        keys, place = numpy.get_state()[1:3] if numpy else ([0], 0)
        return random.getstate(), keys[0], place


def rehearsals(program: Program, prepare: Callable[[Modules], object] = id) -> Iterator[Modules]:
    """The program's own game, played by one user after another as far as its search."""
    cost = 0
    for seed in range(REHEARSALS if has_search(program) else 0):
        game = Modules(program, seed, {}, metered=True, is_rehearsal=True)
        prepare(game)
        game.start()
        yield game
        cost += game.cost
        is_asked = game.turns or not (seed or game.searched)  # or luck may yet start a search
        if not is_asked or cost > FUEL * (1.5 if game.turns else 0.25):
            return


@lru_cache(maxsize=4096)
def _compiled(text: str) -> tuple[CodeType, CodeType]:
    *before, last = ast.parse(text).body
    assert isinstance(last, ast.Expr)
    call = compile(ast.Expression(last.value), CALL, "eval")
    return compile(ast.Module(list(map(with_ticks, before)), []), CALL, "exec"), call

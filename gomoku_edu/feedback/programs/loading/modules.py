"""One copy of a program's modules, run a statement at a time so that no game loop holds it up."""

import __future__

import ast
import builtins
import copy
import linecache
import random
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.fuel import TICK, Fuel, with_ticks
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.loading.source import Program, parsed
from gomoku_edu.feedback.programs.loading.stand_ins import (
    NEVER_REAL,
    Screen,
    is_missing,
    library,
    screens,
)
from gomoku_edu.feedback.programs.loading.surroundings import (
    TRUE_PACE,
    CutShort,
    Surroundings,
    swap_streams,
)
from gomoku_edu.feedback.programs.loading.user import FEW_ANSWERS, User
from gomoku_edu.feedback.programs.verdict import Untestable
from gomoku_edu.running.interrupts import Stopped
from gomoku_edu.running.platform import import_advice
from gomoku_edu.tracing.watching.restoring import SavedState

# Code to run in place of a top-level statement, by its file and its place among that file's.
Replacements = Mapping[tuple[str, int], CodeType]
PASSED_ON = KeyboardInterrupt, Stopped, Untestable
FUEL = 1_000_000  # for one top-level statement, which may fill a large table
FINISHED, LEFT_NOTHING, LEFT_SOMETHING = range(3)  # what is remembered of a statement


class Statement(NamedTuple):
    number: int  # its place among the file's top-level statements
    node: ast.stmt
    code: CodeType


class Unfinished(NamedTuple):
    where: CodeLine
    node: ast.stmt
    reason: BaseException
    was_played: bool  # then it is a game, and a silly answer may be what ended it


class Modules:
    """`seed` picks the user who answers its questions."""

    def __init__(
        self,
        program: Program,
        seed: int,
        replaced: Replacements,
        metered: bool,
        is_rehearsal: bool = False,
    ) -> None:
        self.program, self.seed, self._replaced, self._metered = program, seed, replaced, metered
        self.surroundings = Surroundings(self._import, str(program.folder))
        self.namespaces: dict[str, dict[str, Any]] = {}
        self.unfinished: list[Unfinished] = []
        self.is_rehearsal = is_rehearsal  # then nothing is put back, or remembered
        texts = program.sources.values()
        is_used = any(re.search(r"\b(np|numpy)\.random|numpy import", it) for it in texts)
        self.numpy_luck: Any = is_used and find_spec("numpy") and import_module("numpy.random")
        self.turns = self.cost = 0
        self.searched = False
        self.spy: Any = None  # it is told of each call of the student's functions
        self.on_import: Callable[[dict[str, Any]], object] = id
        self._by_path: dict[Path, ModuleType] = {}
        self._by_name: dict[str, ModuleType] = {}
        self._libraries: dict[str, Any] = {}
        self._screen = Screen()
        self._displaced: dict[str, ModuleType | None] = {}

    @contextmanager
    def running(self, seed: int) -> Iterator[Screen]:
        """The few things that are shared with the rest of this process are lent to the program."""
        streams = swap_streams((*[self.surroundings] * 3, [self.program.file]))
        screens.append(screen := Screen())
        theirs = self.numpy_luck and self.numpy_luck.get_state()
        try:
            for name, module in self._by_name.items():
                self._register(name, module)
            random.seed(seed)
            if self.numpy_luck:
                self.numpy_luck.seed(seed % 2**32)
            yield screen
        finally:
            screens.pop()
            swap_streams(streams)
            if self.numpy_luck:
                self.numpy_luck.set_state(theirs)
            while self._displaced:
                name, real = self._displaced.popitem()
                sys.modules.pop(name, None)
                sys.modules.update({name: real} if real else {})

    def _register(self, name: str, module: ModuleType) -> None:
        """Pickle and dataclasses look for a class's module here."""
        self._displaced.setdefault(name, sys.modules.get(name))
        sys.modules[name] = module

    def start(self) -> dict[str, Any]:
        """Run the program as `python game.py` would."""
        file = self.program.file
        with self.running(self.seed), warnings.catch_warnings(action="ignore"):
            module = self._load(Path(file), "__main__")
        self._by_path[Path(file)] = module  # until now, an import of it made a second copy
        self.namespaces[file] = vars(module)
        return vars(module)

    def _load(self, path: Path, name: str) -> ModuleType:
        module, file = ModuleType(name), str(path)
        vars(module).update(__file__=file, __builtins__=self.surroundings.builtins)
        if name != "__main__":
            self._by_path[path] = module
        if name not in sys.stdlib_module_names:
            self._by_name[name] = module
            self._register(name, module)
        if not path.is_dir():
            text = self.program.text_of(file)
            linecache.cache[file] = len(text), None, text.splitlines(True), file
            self.namespaces.setdefault(file, vars(module))
            done = None
            for statement in _statements(file, text, self._metered, name == "__main__"):
                if (file, statement.number) != done:
                    if edited := self._replaced.get((file, statement.number)):
                        done, statement = (file, statement.number), statement._replace(code=edited)
                    self._run(file, statement, vars(module), is_edited=bool(edited))
        self.on_import(vars(module))
        return module

    def _run(self, file: str, statement: Statement, names: dict[str, Any], is_edited: bool) -> None:
        node = statement.node
        if isinstance(node, ast.FunctionDef) and not (
            node.decorator_list or node.args.defaults or node.args.kw_defaults
        ):
            return exec(statement.code, names)
        key = file, node.lineno, node.col_offset, names["__name__"]
        known = None if self.is_rehearsal else self.program.remembered.get(key)
        where = CodeLine(file, node.lineno, "<module>")
        if known == LEFT_NOTHING and not is_edited:
            return self.unfinished.append(Unfinished(where, node, CutShort(), True))
        may_play = known != FINISHED and any(isinstance(it, ast.Call) for it in ast.walk(node))
        put_back = _saved(self.namespaces) if may_play and not self.is_rehearsal else bool
        turns, settings = (
            self.turns,
            {n: v for n, v in names.items() if type(v) in (str, int) and v},
        )
        reason = self._play(statement, names, watched=may_play)
        if self.turns > turns and isinstance(node, ast.Assign) and not self.is_rehearsal:
            names.update(settings)  # a default is better than an answer that we made up
        if isinstance(reason, ImportError) and isinstance(node, ast.Import | ast.ImportFrom):
            advice = "Check its spelling, and that the program's other files are beside it."
            raise Untestable(
                f"The import on line {where.line} fails: {reason.msg}. {advice}", where
            )
        if reason:
            self.unfinished.append(Unfinished(where, node, reason, self.turns > turns))
        outcome = FINISHED if not reason else LEFT_SOMETHING if put_back() else LEFT_NOTHING
        if not self.is_rehearsal and not self._replaced:
            self.program.remembered.setdefault(key, outcome if may_play or not reason else FINISHED)
        return None

    def _play(self, what: Statement, names: dict[str, Any], watched: bool) -> BaseException | None:
        """Run one statement with a user at hand. Why did it not finish?"""
        around, profiler = self.surroundings, sys.getprofile()
        outer, tick = dict(vars(around)), around.builtins[TICK]
        user = User(self.program, self.seed, what.node.lineno, lambda: around.end(CutShort()))
        screens.append(screen := Screen(user, self._screen.handlers, self._screen.timers))
        around.begin(Fuel(FUEL), TRUE_PACE)
        try:
            sys.setprofile(self.watcher(self._cut_search) if watched else None)
            exec(what.code, names)
            if screen.trusted and is_missing(screen.trusted) and not user.turns:
                raise Untestable(not_installed(screen.trusted))
            return around.ended or (CutShort() if user.turns > FEW_ANSWERS else None)
        except PASSED_ON:
            raise
        except BaseException as error:
            return around.ended or error
        finally:
            sys.setprofile(profiler)
            screens.pop()
            self.turns, self.cost = self.turns + user.turns, self.cost + around.fuel.used
            vars(around).update(outer)
            around.builtins[TICK] = tick

    def watcher(self, found: Callable[[FrameType], object]) -> Callable[..., None]:
        """A profiler that gives `found` the frame of a search, once that is surely under way."""
        functions = functions_of(self.program)

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and (function := functions.of(frame.f_code)):
                if self.spy:
                    self.spy.called(frame, function)
                outer = frame.f_back if function.is_search else None
                while outer and outer.f_code is not frame.f_code:
                    outer = outer.f_back
                if outer:
                    found(outer)
                elif function.is_search and function.calls_itself and frame.f_back:
                    root = functions.of(frame.f_back.f_code)  # at depth 1, only a root calls it
                    if root and not root.plays_on and function.name in root.calls_in_loops:
                        found(frame)

        return watch

    def _cut_search(self, frame: FrameType) -> None:
        self.searched = True
        self.surroundings.end(CutShort())

    def _import(
        self, name: str, scope: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        frame, top = sys._getframe(1), name.partition(".")[0]
        file = frame.f_code.co_filename
        if type(wanted) is list:  # a library's C code is asking, and wants the real thing
            return builtins.__import__(name, scope, None, wanted, level)
        paths = self._find(name, level, file)
        if paths and (level or not _is_window(top, paths[0])):
            return self._import_theirs(name, level, file, wanted or ())
        if level:
            raise Untestable(not_installed(name or wanted[0]))
        if not NEVER_REAL.fullmatch(top) and top not in self._libraries:
            try:
                return self.surroundings.own_copy(builtins.__import__(name, {}, {}, wanted))
            except ModuleNotFoundError:
                if _is_tried(parsed(file, self.program.sources.get(file, "")), frame.f_lineno):
                    raise
        module = self._libraries.setdefault(top, library(top))
        for part in name.split(".")[1:] if wanted else ():
            module = getattr(module, part)
        if wanted == ("*",):
            if is_missing(top):
                raise Untestable(not_installed(top), CodeLine(file, frame.f_lineno, "<module>"))
            unbound = _unbound(parsed(file, self.program.sources.get(file, "")))
            module.__all__ = unbound - scope.keys() - self.surroundings.builtins.keys()
            module.__all__ = sorted(module.__all__)
        return module

    def _find(self, name: str, level: int, file: str) -> list[Path]:
        key, known = (name, level, file, *self.surroundings.path), self.program.remembered
        if key not in known:
            known[key] = self.program.find(name, level, file, self.surroundings.path)
        return list(known[key])

    def _import_theirs(self, name: str, level: int, file: str, wanted: Any) -> ModuleType:
        parts, chain = name.split("."), list[ModuleType]()
        for count, path in enumerate(self._find(name, level, file), 1):
            own_name = ".".join(parts[:count]) or path.stem
            chain.append(self._by_path.get(path) or self._load(path, own_name))
            if count > 1:
                vars(chain[-2]).setdefault(parts[count - 1], chain[-1])
        for part in wanted:
            inner = f"{name}.{part}".lstrip(".")
            if not hasattr(chain[-1], part) and self._find(inner, level, file):
                setattr(chain[-1], part, self._import_theirs(inner, level, file, ["*"]))
        return chain[-1] if wanted else chain[0]


def not_installed(name: str) -> str:
    return f"The program needs the module `{name}`, which is not here. {import_advice(name)}"


def compiled(statement: ast.stmt, file: str) -> CodeType:
    """Annotations are left as text, as if the file began with that `from __future__` line."""
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([statement], []), file, "exec", flags)
    return code


@lru_cache(maxsize=256)
def _statements(file: str, text: str, metered: bool, is_main: bool) -> list[Statement]:
    """What is under `if __name__ == "__main__":` is taken a statement at a time too."""
    found = []
    for number, top in enumerate(ast.parse(text).body):
        is_guard = isinstance(top, ast.If) and ast.unparse(top.test) == "__name__ == '__main__'"
        nodes = vars(top)["body"] if is_main and is_guard else [top]
        found += [Statement(number, it, compiled(with_ticks(it, metered), file)) for it in nodes]
    return found


def _saved(namespaces: dict[str, dict[str, Any]]) -> Callable[[], bool]:
    """A way to undo a statement, but for what it gave a first value. Was there any such thing?"""
    state = SavedState(*namespaces.values())
    before = [(names, dict(names)) for names in namespaces.values()]
    empty = [it for _, old in before for it in old.values() if type(it) in (list, dict) and not it]

    def put_back() -> bool:
        filled = [(it, copy.copy(it)) for it in empty if it]
        named = [
            (names, name, value)
            for names, old in before
            for name, value in names.items()
            if name not in old or (value is not old[name] and _is_blank(old[name], empty))
        ]
        state.restore()
        for names, name, value in named:
            names[name] = value
        for container, contents in filled:
            container.clear()
            (container.update if type(container) is dict else container.extend)(contents)
        return bool(named or filled)

    return put_back


def _is_blank(value: object, empty: list[Any]) -> bool:
    return value is None or (type(value) is str and not value) or any(value is it for it in empty)


def _is_window(name: str, path: Path) -> bool:
    """A folder of pictures may be called `pygame`, and a student's own file `tk_board.py`."""
    return bool(NEVER_REAL.fullmatch(name)) and path.is_dir()


def _is_tried(tree: ast.Module, line: int) -> bool:
    """Has the program a plan of its own for when this import fails?"""
    tries = [node for node in ast.walk(tree) if isinstance(node, ast.Try)]
    return any(it.lineno <= line <= (it.body[-1].end_lineno or 0) for it in tries)


@lru_cache(maxsize=64)
def _unbound(tree: ast.Module) -> set[str]:
    """The names that can only have come from an `import *`."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {it.id for it in names if isinstance(it.ctx, ast.Store)}
    return {it.id for it in names if not it.id.startswith("_")} - bound

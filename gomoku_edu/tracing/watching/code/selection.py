"""Which functions are watched: the search, and those that lead to it. The rest are helpers."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from types import CodeType, FrameType
from typing import Any

from gomoku_edu.rules.position import PARTS
from gomoku_edu.running.platform import PACKAGE, is_installed
from gomoku_edu.tracing.watching import frames
from gomoku_edu.tracing.watching.code.recursion import SEARCH_NAME, Function, Reach, reach_of

PATIENCE = 20  # calls that reach no search, after which a function is taken for a helper
OnReturn = Callable[[Any], None]
Listener = Callable[[CodeType, Mapping[str, Any]], OnReturn | None]  # is told of a helper's calls
Chosen = dict[int, Function | Listener | None]  # by the id of the code, as hashing that is slow


class Selection:
    """A function is judged when it is first called, and again under each search that calls it."""

    def __init__(self, own_file: str, listener_for: Callable[[CodeType], Listener | None]) -> None:
        self.first: Function | None = None
        self._listener_for = listener_for
        self._own = {_home(own_file)}  # installed code that counts as the user's
        self._functions: dict[CodeType, Function] = {}
        self._watched: dict[Function | None, Chosen] = {}
        self._codes: list[CodeType] = []  # holding each keeps its id its own
        self._fruitless = Counter[Function]()

    def watched_under(self, search: Function | None) -> Chosen:
        return self._watched.setdefault(search, {})

    @property
    def called(self) -> list[Function]:
        """The user's functions that have run."""
        return list(self._functions.values())

    def is_search(self, code: CodeType) -> bool:
        return code in self._functions and self._functions[code].recursive

    def led_nowhere(self, function: Function) -> None:
        self._fruitless[function] += 1
        if self._fruitless[function] == PATIENCE:
            self.watched_under(None)[id(function.code)] = None

    def decide(
        self, frame: FrameType, search: Function | None, top: FrameType | None
    ) -> Function | Listener | None:
        """This new call's function, if it is to be watched. `top` is the last watched frame."""
        code, listener = frame.f_code, self._listener_for(frame.f_code)
        function = None if listener else self._function(frame)
        if function and self.first is None:
            self.first = function
        elif function and not _has_a_part(function, search, _called_by(frame, top)):
            function = None
        self._codes.append(code)
        self.watched_under(search)[id(code)] = listener or function
        return listener or function

    def _is_users(self, file: str) -> bool:
        return not is_installed(file) or _home(file) in self._own

    def _function(self, frame: FrameType) -> Function | None:
        code = frame.f_code
        name, file = code.co_name, code.co_filename
        if code in self._functions:
            return self._functions[code]
        special = name.startswith("__") and name.endswith("__") and name != "__call__"
        special = special and not (name == "__init__" and self.first is None)
        anonymous = name.startswith("<") and name != "<lambda>"
        if special or anonymous or code.co_flags & frames.RESUMABLE:
            return None  # a generator is entered again at each yield
        if file.startswith(PACKAGE) and name in code.co_freevars and name.endswith("_value"):
            reach = Reach(True, frozenset(["play"]), frozenset([code]), ())  # one of our searches
        else:
            if SEARCH_NAME.search(name) and not file.startswith(PACKAGE):
                self._own.add(_home(file))
            if not self._is_users(file):
                return None
            reach = reach_of(frame, self._is_users)
        function = self._functions[code] = Function(code, reach, frame.f_globals)
        if name in PARTS and frames.is_method(code) and self.first:
            function.recursive = False  # a position's own methods are never the search
        return function


def _home(file: str) -> str:
    """A library's search may be spread over its folder."""
    folder = file.rpartition(os.sep)[0]
    return folder if "-packages" + os.sep in folder and not file.startswith(PACKAGE) else file


def _has_a_part(function: Function, search: Function | None, direct: bool) -> bool:
    if search is None:
        return function.recursive or function.name != "<lambda>"  # it may lead to the search
    if not function.recursive:
        return False
    if function is search or search.code in function.reach.codes:
        return function.name != "<lambda>" or function is search
    ours = function.code.co_filename.startswith(PACKAGE)
    return ours or (direct and function.chooses)


def _called_by(frame: FrameType, top: FrameType | None) -> bool:
    caller = frame.f_back
    while caller is not None and caller is not top and caller.f_code.co_name.startswith("<"):
        caller = caller.f_back
    return caller is top

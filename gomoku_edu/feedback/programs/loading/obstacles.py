"""Why a call may have gone otherwise here than it would for the student."""

import ast
import re

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel
from gomoku_edu.feedback.programs.loading.modules import Modules, not_installed
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.loading.stand_ins import Screen, is_missing
from gomoku_edu.feedback.programs.loading.surroundings import CutShort
from gomoku_edu.running.confinement import was_refused

_FILLS = re.compile(r"(\w+)(?:\[.*\] \+?= |\.(?:append|add|extend|update)\()")
_ONLY_THE_SEARCH = "Give a call of the function that only chooses the move."


class Obstacles:
    """It is made from a program's first load, as later ones skip what was cut short."""

    def __init__(self, first: Modules) -> None:
        self._functions = functions_of(first.program)
        self._was_refused = was_refused()
        self._solves_first = first.searched and not first.turns
        self._half_made = self._half_made_table(first)
        nodes = [node for it in first.unfinished for node in ast.walk(it.node)]
        stored = (it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store))
        self._never_set = {it.id for it in stored} | {getattr(it, "name", "") for it in nodes}
        self._never_set |= {name for it in self._functions.values() for name in it.declared}

    def of(self, error: BaseException | None, screen: Screen) -> str:
        """A sentence, or "" if nothing stood in this call's way."""
        if library := screen.trusted or (screen.touched if isinstance(error, Exception) else ""):
            if is_missing(library):
                return not_installed(library)
            return f"The call relies on {library}, which is not opened here. {_ONLY_THE_SEARCH}"
        if isinstance(error, CutShort) or (screen.waited and isinstance(error, OutOfFuel)):
            return f"The call waits for someone to type or click. {_ONLY_THE_SEARCH}"
        if screen.set_alarm:
            return f"The call sets a timer, which a check cannot wait for. {_ONLY_THE_SEARCH}"
        if was_refused() and (not self._was_refused or isinstance(error, OSError)):
            return "The call starts another program or uses the network, which a check may not do."
        if isinstance(error, ModuleNotFoundError):
            return not_installed(str(error.name))
        if isinstance(error, NameError) and error.name and error.name in self._never_set:
            return (
                f"The call needs `{error.name}`, which is set by a part of the program that could "
                f"not be run. Set it in your example, as in `{error.name} = ...; your_call(...)`."
            )
        is_lookup = isinstance(error, KeyError) and not self._functions.crashed_in_search(error)
        if is_lookup and self._solves_first:
            return "The call needs what a top-level search stores. Give a call of the search."
        return self._half_made

    def _half_made_table(self, first: Modules) -> str:
        """Did a statement fail while it was filling a table that a search uses?"""
        functions = self._functions
        searches = [it for it in functions.values() if it.is_search]
        used = {name for it in searches for f in functions.reached_from(it) for name in f.globals}
        for where, node, error, was_played in first.unfinished:
            is_our_doing = was_played or isinstance(error, CutShort | SystemExit | NameError)
            names = sorted(used.intersection(_FILLS.findall(ast.unparse(node))))
            if names and not is_our_doing and not functions.crashed_in_search(error):
                why = f"raises {error!r}" if isinstance(error, Exception) else "takes too long"
                return f"The search needs `{names[0]}`. Line {where.line}, which fills it, {why}."
        return ""

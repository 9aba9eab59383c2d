"""A search with another course's parameters, and the wrapper that lets it be checked."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from gomoku_edu.feedback.checks.cases import Failure
from gomoku_edu.feedback.checks.judge import CheckResult, is_stub
from gomoku_edu.feedback.checks.slips import definition_of
from gomoku_edu.feedback.checks.tasks.search import SearchTask, accepts
from gomoku_edu.feedback.checks.tasks.task import Task
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import PARTS
from gomoku_edu.tracing.watching.code.windows import alpha_and_beta

_MEANINGS = {
    "depth": r"(max_?|search_?)?(depth|ply|plies|level)(_?(left|limit|remaining))?|d",
    "flag": r"(is_?|do_?)?(max|maxi|maximi[sz](e|er|ing)|ai|my)(_?(player|turn|node))?",
    "min flag": r"(is_?)?(min|minimi[sz](e|er|ing))(_?(player|turn|node))?",
    "colour": r"colou?r|sign|turn_?multiplier",
}


class Convention(NamedTuple):
    """A function that takes a flag, or nothing, in place of `me`."""

    code: Any
    meanings: list[str]

    def explain(self, checked: CheckResult, examine: Callable[..., CheckResult]) -> CheckResult:
        """Refuse it, but look through the wrapper, to say what else there is to mend."""
        task, tried = checked.task, []
        for source in self._wrappers(checked.name, task):
            names = {checked.name: self.code, "Player": Player, "inf": float("inf")}
            exec(source, names)
            wrapped = examine(names[f"{checked.name}_for_me"], task, checked.seconds, explain=False)
            tried.append((wrapped.wrong / max(wrapped.tried, 1), source, names))
            if not wrapped.wrong:
                break
        _, checked.wrapper, names = min(tried, key=lambda each: each[0])
        wrapped = examine(names[f"{checked.name}_for_me"], task, checked.seconds)
        own = ", ".join(inspect.signature(self.code).parameters)
        takes = (
            f"It is called as {checked.name}({', '.join(task.parameters)}), but it takes ({own})"
        )
        checked.blame_definition(self.code)
        errors = [fault.sentence for fault in wrapped.faults.values() if fault.kind == "exception"]
        if errors and (has_own_board(self.code, task) or "'Board'" in errors[0]):
            sentence = f"{takes}. It does not run on this package's Board either. {errors[0]}"
            checked.fault, checked.mistakes = Failure("signature", sentence), ["signature"]
            checked.wrapper, checked.own_board = "", True
            return checked
        then = (
            "With it, your function passes."
            if wrapped.fault is None
            else "That check will find more to mend."
        )
        checked.fault = Failure(
            "signature",
            f"{takes}, as in many textbooks. Check the wrapper below in its place. {then}",
        )
        checked.mistakes = list(dict.fromkeys(["signature", *wrapped.mistakes]))
        checked.lines, checked.negamax = wrapped.lines, wrapped.negamax
        return checked

    def _wrappers(self, name: str, task: Task) -> list[str]:
        """Its values may be for X, for O or for the player to move. Its parameters do not say."""
        sources = []
        flagged = bool({"flag", "min flag"} & set(self.meanings))
        for side in ("Player.X", "Player.O") if flagged else ("Player.X", "Player.O", "mover"):
            turn = f"board.to_move is {side}"
            given = {"flag": turn, "min flag": turn.replace(" is ", " is not ")}
            given |= {"colour": f"1 if {turn} else -1"}
            given |= {} if "alpha" in task.parameters else {"alpha": "-inf", "beta": "inf"}
            arguments = ", ".join(given.get(each, each) for each in ["board", *self.meanings])
            if side == "mover" and "colour" in self.meanings:
                continue
            whose = "board.to_move" if side == "mover" or "colour" in self.meanings else side
            sources.append(
                f"def {name}_for_me({', '.join(task.parameters)}):\n"
                f"    return {name}({arguments}) * (1 if me is {whose} else -1)"
            )
        return sources


def other_convention(code: Any, task: Task) -> Convention | None:
    if not isinstance(task, SearchTask) or not callable(code) or is_stub(code):
        return None
    if task.cases[0].returns != "value":
        return None
    try:
        names = list(inspect.signature(code).parameters)[1:]
    except ValueError:
        return None
    bounds = dict(zip(alpha_and_beta(names) or (), ("alpha", "beta"), strict=False))
    meanings = [bounds.get(name) or _meaning(name) for name in names]
    while meanings and not meanings[-1] and accepts(code, len(meanings)):
        meanings.pop()  # an option, like indent=0
    known = all(meanings) and len(set(meanings)) == len(meanings)
    if not known or ("depth" in meanings) != ("depth" in task.parameters):
        return None
    if task.pruning and not bounds:
        return None
    flags = [
        name for name, each in zip(names, meanings, strict=False) if each not in _MEANT_AS_ASKED
    ]
    if accepts(code, len(task.parameters)) and not (flags and _is_no_player(code, flags[0])):
        return None
    return Convention(code, meanings)


_MEANT_AS_ASKED = ("depth", "alpha", "beta")


def _meaning(name: str) -> str:
    fits = (key for key, words in _MEANINGS.items() if re.fullmatch(words, name, re.IGNORECASE))
    return next(fits, "")


def _is_no_player(code: Any, name: str) -> bool:
    """`maximizing_player` could be a name for `me`. It is not if it is tested, or negated."""
    definition = definition_of(getattr(inspect.unwrap(code), "__code__", None))
    if definition is None:
        return name.lower().startswith("is") or name.lower().endswith("ing")
    uses = rf"\b(if|not) {name}( else|[:,)]|$)|-{name}\b|\b{name} (\*|(==|is) (True|False))"
    return bool(re.search(uses, ast.unparse(definition), re.MULTILINE))


def has_own_board(code: Any, task: Task) -> bool:
    """Is it a search that never asks for any part of a Position, such as `play` or `is_over`?"""
    definition = definition_of(getattr(inspect.unwrap(code), "__code__", None))
    if definition is None or not isinstance(task, SearchTask):
        return False
    return not any(getattr(node, "attr", "") in PARTS for node in ast.walk(definition))


def misordered(code: Any, task: Task) -> str | None:
    """Has failing code the right parameters, but in another order?"""
    with suppress(ValueError):
        wanted, own = task.parameters[1:], tuple(inspect.signature(code).parameters)[1:]
        if own != wanted and sorted(own) == sorted(wanted):
            return "alpha-beta-swapped" if own == (*wanted[:-2], "beta", "alpha") else "signature"
    return None

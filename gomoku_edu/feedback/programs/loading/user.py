"""Someone at the keyboard, who types and clicks at random to bring a game to its first search."""

import ast
import random
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn

from gomoku_edu.feedback.programs.loading.searches import name_of
from gomoku_edu.feedback.programs.loading.source import Program, parsed

PATIENCE = 40  # the keys and clicks that one statement is given
FEW_ANSWERS = 4  # a statement that takes more is a game, and not a question before it
CAREFUL_USERS = 8  # later ones may type anything, as no sensible answer was enough
MOST_DRAWN = 5000
_STRONG = re.compile(r"(?i)hard|imposs|unbeat|expert|mini?.?max|alpha|perfect")
_MACHINE = re.compile(r"(?i)\b(ai|bot|cpu)\b|comp|single")
_LEAVING = re.compile("(?i)q|quit|exit")


class User:
    """`seed` says which one. User -1 is for a game that nobody brings to a search."""

    def __init__(
        self, program: Program, seed: int, line: int, leave: Callable[[], NoReturn]
    ) -> None:
        self._program, self._seed, self._leave = program, seed, leave
        self.luck = random.Random(f"{seed} {line}")
        self.turns = self._watched = 0
        self.mouse = 0, 0
        self.has_read = ""  # what was printed since the last answer
        self._said: set[tuple[int, str]] = set()

    def wait(self) -> None:
        """The program waits for a key or a click."""
        self.turns, self._watched = self.turns + 1, 0
        if self.turns > (PATIENCE if self._seed >= 0 else FEW_ANSWERS):
            self._leave()
        reach = self.luck.choice([150, 300, 600, 800])
        self.mouse = self.luck.randrange(reach), self.luck.randrange(reach)

    def watch(self) -> None:
        """The program draws something, or sleeps. Some wait for a click in that way."""
        self._watched += 1
        if self._watched > MOST_DRAWN:
            self._leave()

    def answer(self, prompt: object = "") -> str:
        """What the question offers or the code expects, the strongest level first. Else a move."""
        self.wait()
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename not in self._program.sources:
            frame = frame.f_back
        file, line = frame.f_code.co_filename, frame.f_lineno
        expected, form = _expected(file, self._program.sources.get(file, ""), line)
        question, self.has_read = f"{self.has_read[-300:]}{prompt}", ""
        menu = re.findall(r"(\d)\W+([A-Za-z][^\d\n]*)", question) + [(it, it) for it in expected]
        strong = [key for key, meaning in menu if _STRONG.search(meaning)]
        strong = strong or [key for key, meaning in menu if _MACHINE.search(meaning)][:1]
        offered = re.findall(
            r"\b(?:[A-Ha-h]?\d|[XO]|\w+(?=/)|(?<=/)\w+)\b", str(prompt) or question
        )
        offered += ["X", "O"] * bool(re.search("(?i)mark|symbol|letter", str(prompt)))
        sensible = [*expected, *expected, *offered, *10 * strong, *20 * strong[-1:]]
        a, b = (self.luck.randrange(3 + self.turns // 2) for _ in "ab")
        moves = [f"{a}", f"{a} {b}", f"{a},{b}", *"123", "1 1", "1,1"]
        if self._seed >= CAREFUL_USERS:
            sensible += [*moves, f"{a}{b}", "a1", "B2", "y", "X", ""]
        if strong and self._seed < CAREFUL_USERS / 2:
            sensible = strong[-1:] if self._seed < 2 else strong
        for choices in sensible, moves + ["a1", "B2", "y", "X"] * (self.turns > 2):
            fresh = [
                it for it in choices if (line, it) not in self._said and re.fullmatch(form, it)
            ]
            if fresh:
                break
        self._said.add((line, said := self.luck.choice(fresh or sensible + moves)))
        return said


@lru_cache(maxsize=256)
def _expected(file: str, text: str, line: int) -> tuple[tuple[str, ...], str]:
    """The words that the answer on this line is compared with, and the form that it needs."""
    nodes = list(ast.walk(parsed(file, text)))
    here = [it for it in nodes if isinstance(it, ast.Assign) and it.lineno == line]
    name = name_of(here[0].targets[0]) if here else ""
    words, code = [], "".join(text.split("\n")[line - 1 : line])
    for node in nodes:
        if isinstance(node, ast.Compare | ast.Match | ast.Call) and -3 <= node.lineno - line <= 30:
            parts = list(ast.walk(node))
            is_about_it = name in map(name_of, parts) if name else 0 <= node.lineno - line <= 3
            if is_about_it and isinstance(node, ast.Call):
                code += ast.unparse(node) if name else ""
            elif is_about_it:
                words += [str(it.value) for it in parts if isinstance(it, ast.Constant)]
    split = re.search(r"""\.split\(['"]?([,;-]?)""", code)
    is_number = re.search(rf"int\(\s*(input|{name or 'input'}\))", code)
    form = rf"\d+{split[1] or ' '}\d+" if split else r"\d+" if is_number else ".*"
    return tuple(it for it in words if it.isalnum() and not _LEAVING.fullmatch(it)), form

"""Someone at the keyboard, who types and clicks at random to bring a game to its first search."""

import ast
import random
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn

from gomoku_edu.feedback.programs.loading.source import Program, parsed

_STRONG = re.compile(
    r"(?i)hard|imposs|unbeat|expert|mini?_?max|alpha|perfect|difficile|\bai\b|comp"
)
_MOVES = ["1", "2", "3", "0", "5", "1 1", "1,1", "2 2", "2,2", "a1", "B2", "11", "y", "X", ""]


class User:
    def __init__(
        self, program: Program, seed: str, patience: int, leave: Callable[[], NoReturn]
    ) -> None:
        self.luck = random.Random(seed)
        self.turns = 0
        self.mouse = 0, 0
        self.has_read = ""  # what was printed since the last answer
        self._program, self._patience, self._leave = program, patience, leave
        self._said: set[tuple[int, str]] = set()

    def wait(self) -> None:
        """The program waits for a key or a click."""
        self.turns += 1
        if self.turns > self._patience:
            self._leave()
        reach = self.luck.choice([150, 300, 600, 800])
        self.mouse = self.luck.randrange(reach), self.luck.randrange(reach)

    def answer(self, prompt: object = "") -> str:
        """Mostly something that the question offers, or that the code near it compares with."""
        self.wait()
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename not in self._program.sources:
            frame = frame.f_back
        file, line = frame.f_code.co_filename, frame.f_lineno
        near, wants_number = _expected(file, self._program.sources.get(file, ""), line)
        question, self.has_read = f"{self.has_read[-300:]}{prompt}", ""
        offered = re.findall(r"\b(?:\d\d?|[XOxo]|\w+(?=/)|(?<=/)\w+)\b", str(prompt))
        listed = re.findall(r"(?m)^\W*(\d)\W.*", question)
        strong = [
            it[1] for it in re.finditer(r"(\d)\W([^\d\n]*)", question) if _STRONG.search(it[2])
        ]
        strong += [word for word in near if _STRONG.search(word)]
        choices = 30 * strong[-1:] + 6 * [*near] + 2 * (offered + listed) + _MOVES
        if wants_number:
            choices = [it for it in choices if it.isdigit()]
        fresh = [it for it in choices if (line, it) not in self._said]
        self._said.add((line, said := self.luck.choice(fresh or choices)))
        return said


@lru_cache(maxsize=256)
def _expected(file: str, text: str, line: int) -> tuple[tuple[str, ...], bool]:
    """The short texts that are compared near this line, and whether it calls `int(input())`."""
    words = [
        part.value
        for node in ast.walk(parsed(file, text))
        if isinstance(node, ast.Compare | ast.MatchValue) and -2 <= node.lineno - line <= 12
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    wants_number = bool(re.search(r"int\(\s*input", "".join(text.split("\n")[line - 1 : line])))
    return tuple(word for word in words if word.isalnum() and len(word) < 12), wants_number

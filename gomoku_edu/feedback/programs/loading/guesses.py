"""Calls that might reach a search, made up from the program's text when no game calls it."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of, name_of
from gomoku_edu.feedback.programs.loading.source import parsed

MOST = 150  # guesses for one function
FUEL = 20_000
_BLANKS = ["' '", "''", "None", "0", "'_'", "'-'", "'.'", "'*'", "'0'", "-1"]
_DEPTH = "<depth>"  # it is filled in once the size of the board is known
_PLAYER = "play|turn|mark|sym|piece|tok|lett|colo|side|sign|^ai|comp|hum|opp|^me$|mine$|their|bot"
_BOARD = "board|state|grid|pos|node|game|tab|cell|field|^b$"


class Guesser:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded, self._functions = loaded, functions_of(loaded.program)
        loaded.run("None", FUEL)
        self._globals = dict(loaded.namespace)
        trees = {file: parsed(file, text) for file, text in loaded.program.sources.items()}
        self._nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        defined = {getattr(it, "name", ""): file for file in trees for it in trees[file].body}
        self._imports = {
            name: f"from {loaded.namespaces.get(file, {}).get('__name__')} import {name}\n"
            for name, file in defined.items()
            if name and name not in self._globals and Path(file).suffix
        }
        self._values = self._compared()
        letters = [it for it in self._values if it[1:-1].isalnum() and it[0] == "'"]
        numbers = [it for it in self._values if it in ("1", "2", "-1")]
        self._marks = [it for it in letters if it != "'0'" or len(letters) < 3][:2] or numbers
        self._objects: list[str] = []
        for node in self._nodes:
            self._objects += self._made(node.name) if isinstance(node, ast.ClassDef) else []

    def calls(self, function: Function) -> Iterator[str]:
        """The likeliest first."""
        made = [it for it in self._objects if it.startswith(f"{function.owner}(")]
        choices = [self._choices(function, name) for name in function.needs]
        for owner, *given in _likeliest([made or [function.owner], *choices]):
            is_small = any(0 < len(_cells(self._value(it))) <= 10 for it in [owner, *given])
            call = f"{owner}.{function.name}({', '.join(given)})".lstrip(".")
            yield self._with_imports(call.replace(_DEPTH, "9" if is_small else "3"))

    def _with_imports(self, call: str) -> str:
        names = dict.fromkeys(re.findall(r"(?<![.\w'])\w+", call))
        return "".join(self._imports.get(name, "") for name in names) + call

    def _value(self, expression: str) -> Any:
        if not expression or _DEPTH in expression:
            return None
        answer = self._loaded.run(self._with_imports(expression), FUEL)
        return None if answer.error or answer.obstacle else answer.returned

    def _made(self, kind: str) -> list[str]:
        own = [it for it in self._functions.values() if (it.owner, it.name) == (kind, "__init__")]
        choices = [self._choices(own[0], name) for name in own[0].needs] if own else []
        texts = (f"{kind}({', '.join(it)})".replace(_DEPTH, "4") for it in _likeliest(choices))
        return list(islice((it for it in texts if self._value(it) is not None), 4))

    def _choices(self, function: Function, parameter: str) -> list[str]:
        """What the program itself passes, and then what the parameter's name suggests."""
        given = [it for it in self._passed(function, parameter) if self._value(it) is not None]
        name, marks = parameter.lower(), self._marks or ["'X'", "'O'"]
        if re.fullmatch(r"a|al\w*a|b|beta", name) and {"a", "alpha", "alfa"} & {*function.needs}:
            return [*given, "float('-inf')" if name[0] == "a" else "float('inf')"]
        if re.search("dep|prof|ply|level|limit|^d$", name):
            rises = re.search(rf"\b{parameter} \+ 1", ast.unparse(function.node))
            return [*given, "0" if rises else _DEPTH]
        if re.search("max|minim|^is", name) and not re.search("mark|sym|piece|letter", name):
            return [*given, "True", *marks]
        if re.search(_PLAYER, name):
            return [*given, *marks, *["True"] * ("turn" in name), *self._objects[:3]]
        if size := re.search("(row|height)|(col|width)|size|^n$", name):
            return [*given, *(["6"] if size[1] else ["7"] if size[2] else []), "3"]
        if re.search(_BOARD, name) or (
            function.name != "__init__" and function.needs[0] == parameter
        ):
            return [*given, *self._boards()]
        return [*given, *marks, "3", "{}", *self._boards()]

    def _passed(self, function: Function, parameter: str) -> Iterator[str]:
        searches = [it.node for it in self._functions.values() if it.is_search]
        inner = {node for search in searches for node in ast.walk(search)}
        name = function.owner if function.name == "__init__" else function.name
        for node in self._nodes:
            if isinstance(node, ast.Call) and name_of(node.func) == name and node not in inner:
                given = dict(zip(function.needs, node.args, strict=False))
                given |= {each.arg or "": each.value for each in node.keywords}
                if parameter in given and not isinstance(given[parameter], ast.Starred):
                    yield ast.unparse(given[parameter])

    def _compared(self) -> list[str]:
        """The short values that it compares with or writes into a cell, commonest first."""
        found: Counter[str] = Counter()
        for node in self._nodes:
            parts = list(ast.iter_child_nodes(node))
            kinds = ast.Eq, ast.NotEq, ast.Is, ast.IsNot, ast.In, ast.NotIn, ast.Subscript
            is_mark = isinstance(node, ast.Assign) and re.fullmatch("'.'", ast.unparse(node.value))
            is_used = isinstance(node, ast.Compare | ast.Assign) and {*map(type, parts)} & {*kinds}
            if is_mark or is_used:
                for text in map(ast.unparse, parts):
                    is_named = type(self._globals.get(text, ())) in (str, int, type(None))
                    found[repr(self._globals[text]) if is_named else text] += 1
        return [it for it, _ in found.most_common() if re.fullmatch(r"'.?'|-?[012]|None", it)]

    def _boards(self) -> list[str]:
        """Its own, then the usual shapes. Some have two stones, to get past an opening book."""
        makers = [f"{it.name}()" for it in self._functions.values() if it.returns and not it.needs]
        named = [name for name in self._globals if not name.startswith("_")]
        own = [it for it in [*makers, *self._objects, *named] if _is_blank(self._value(it))]
        shapes: list[object] = []
        for blank in [it for it in self._values if it in _BLANKS][:3] or _BLANKS[:4]:
            empty = [ast.literal_eval(blank)] * 9
            first, second = map(ast.literal_eval, [*self._marks, blank, blank][:2])
            for cells in (empty, [first, *empty[:4], second, *empty[:3]]):
                shapes += [cells, [cells[:3], cells[3:6], cells[6:]], dict(enumerate(cells, 1))]
            shapes += [[empty[:7]] * 6, *(["".join(empty)] if blank[0] == "'" else [])]
        texts = list(map(repr, shapes))
        return [*own, *texts, *(f"np.array({it})" for it in texts if "np" in named and "[[" in it)]


def _likeliest(choices: list[list[str]]) -> list[tuple[str, ...]]:
    ranked = islice(product(*(enumerate(dict.fromkeys(each)) for each in choices)), 20_000)
    best = sorted(ranked, key=lambda each: sum(rank for rank, _ in each))
    texts = (tuple(text for _, text in each) for each in best)
    return list(islice(filter(_has_two_players, texts), MOST))


def _has_two_players(given: tuple[str, ...]) -> bool:
    marks = [it for it in given if re.fullmatch("'.'|-?[12]", it)]
    return len(set(marks)) == len(marks)


def _cells(value: Any, depth: int = 3) -> list[Any]:
    """The cells of a board, or of the largest one that an object holds."""
    if type(value).__name__ == "ndarray":
        return list(value.flat)
    if type(value) in (list, tuple, dict) or (type(value) is str and len(value) == 9):
        parts = value.values() if type(value) is dict else value
        return [cell for it in parts for cell in (it if type(it) in (list, tuple) else [it])]
    held = getattr(value, "__dict__", {}) if depth and not hasattr(value, "__name__") else {}
    return max((_cells(it, depth - 1) for it in held.values()), key=len, default=[])


def _is_blank(value: Any) -> bool:
    """Is this a board, at the start of a game?"""
    cells = list(map(repr, _cells(value)))
    return len(cells) >= 9 and (len(set(cells)) <= 3 or len(set(cells)) == len(cells))

"""Calls that might reach a search, made up from the program's text when no game calls it."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of, name_of
from gomoku_edu.feedback.programs.loading.source import parsed

MOST = 120  # guesses for one function
FUEL = 20_000
_BLANKS = ["' '", "''", "None", "0", "'_'", "'-'", "'.'", "'*'", "-1"]


class Guesser:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded, self._functions = loaded, functions_of(loaded.program)
        trees = [parsed(*each) for each in loaded.program.sources.items()]
        self._nodes = [node for tree in trees for node in ast.walk(tree)]
        self._values = self._compared()
        self._objects = [each for kind in self._classes() for each in self._made(kind)]

    def calls(self, function: Function) -> Iterator[str]:
        """The likeliest first."""
        name, heads = function.name, [function.name]
        if function.owner:
            made = [each for each in self._objects if each.startswith(f"{function.owner}(")]
            heads = [f"{each}.{name}" for each in made[:6] or [function.owner]]
        choices = [self._choices(function, name) for name in function.needs]
        for head, *given in _likeliest([heads, *choices]):
            marks = [it for it in given if it in self._values and it not in ("0", "1")]
            if len(set(marks)) == len(marks):  # two players cannot have one mark
                small = any(
                    0 < _cells(self._value(it)) <= 9 for it in [head.rpartition(".")[0], *given]
                )
                yield f"{head}({', '.join(given)})".replace("<depth>", "9" if small else "3")

    def _value(self, expression: str) -> Any:
        if not expression or "<depth>" in expression:
            return None
        answer = self._loaded.run(expression, FUEL)
        return None if answer.error or answer.obstacle else answer.returned

    def _choices(self, function: Function, parameter: str) -> list[str]:
        given = [it for it in self._passed(function, parameter) if self._value(it) is not None]
        name = parameter.lower()
        if re.fullmatch("a|al\\w*a|b(eta)?", name) and {"a", "alpha", "alfa"} & set(function.needs):
            return [*given, "float('-inf')" if name[0] == "a" else "float('inf')"]
        if re.search("dep|prof|ply|level|limit|^d$", name) and not re.search("play", name):
            rises = re.search(rf"\b{parameter} \+ 1", ast.unparse(function.node))
            return [*given, "0" if rises else "<depth>"]
        if re.search("max|min|^is", name) and not re.search("mark|sym|piece|letter", name):
            return [*given, "True", *self._marks()]
        if re.search("play|turn|mark|sym|piece|colou?r|side|sign|ai|comp|hum|opp|me$|bot", name):
            return [*given, *self._marks(), "True", *self._objects[:3]]
        return [*given, *self._boards(), *self._marks(), "3", "{}"]

    def _passed(self, function: Function, parameter: str) -> list[str]:
        """What the program itself passes, from outside the search."""
        inner = {
            node for it in self._functions.values() if it.is_search for node in ast.walk(it.node)
        }
        found = []
        for node in self._nodes:
            if (
                isinstance(node, ast.Call)
                and name_of(node.func) == function.name
                and node not in inner
            ):
                given = dict(zip(function.needs, node.args, strict=False))
                given |= {each.arg or "": each.value for each in node.keywords}
                found += [ast.unparse(given[parameter])] if parameter in given else []
        return list(dict.fromkeys(found))

    def _compared(self) -> list[str]:
        """The short values that it compares with or writes into a cell, commonest first."""
        found: Counter[str] = Counter()
        for node in self._nodes:
            is_test = isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.Lt | ast.Gt)
            if (
                is_test
                or isinstance(node, ast.Assign)
                and isinstance(node.targets[0], ast.Subscript)
            ):
                parts = [
                    it
                    for it in ast.iter_child_nodes(node)
                    if isinstance(it, ast.Constant | ast.Name | ast.UnaryOp)
                ]
                for text in map(ast.unparse, parts):
                    value = self._loaded.namespace.get(text, ...) if text.isidentifier() else ...
                    spelt = text if value is ... else repr(value)
                    if re.fullmatch(r"'.?'|-?[012]|None", spelt):
                        found[spelt] += 1
        return [text for text, _ in found.most_common()]

    def _marks(self) -> list[str]:
        letters = [it for it in self._values if it[1:-1].isalnum() and it[0] == "'"]
        return (
            letters[:2] or [it for it in self._values if it in ("1", "2", "-1")] or ["'X'", "'O'"]
        )

    def _boards(self) -> list[str]:
        makers = [f"{it.name}()" for it in self._functions.values() if it.returns and not it.needs]
        named = [name for name in self._loaded.namespace if not name.startswith("_")]
        own = [it for it in [*makers, *self._objects, *named] if _is_blank(self._value(it))]
        shapes: list[object] = []
        for blank in [it for it in self._values if it in _BLANKS][:3] or _BLANKS[:4]:
            value = ast.literal_eval(blank)
            shapes += [[value] * 9, [[value] * 3] * 3, [[value] * 7] * 6]
            shapes += [
                dict.fromkeys(range(1, 10), value),
                *([value * 9] if blank[0] == "'" else []),
            ]
        texts = list(map(repr, shapes))
        arrays = [f"np.array({it})" for it in texts if it[:2] == "[["] if "np" in named else []
        return [*own, *texts, *arrays]

    def _classes(self) -> list[str]:
        found = [node.name for node in self._nodes if isinstance(node, ast.ClassDef)]
        return [name for name in found if name in self._loaded.namespace]

    def _made(self, kind: str) -> list[str]:
        self._objects = []
        own = [it for it in self._functions.values() if (it.owner, it.name) == (kind, "__init__")]
        choices = [self._choices(own[0], name) for name in own[0].needs] if own else []
        texts = (
            f"{kind}({', '.join(each)})".replace("<depth>", "4") for each in _likeliest(choices)
        )
        return list(itertools.islice((it for it in texts if self._value(it) is not None), 4))


def _likeliest(choices: list[list[str]]) -> list[tuple[str, ...]]:
    ranked = itertools.product(*(enumerate(dict.fromkeys(each)) for each in choices))
    best = sorted(itertools.islice(ranked, 20_000), key=lambda it: sum(rank for rank, _ in it))
    return [tuple(text for _, text in each) for each in best[:MOST]]


def _flat(value: Any, depth: int = 3) -> list[Any]:
    """The cells of a board, or of the largest one that an object holds."""
    if type(value).__name__ == "ndarray":
        return list(value.flat)
    if type(value) in (list, tuple, dict):
        parts = value.values() if type(value) is dict else value
        return [cell for it in parts for cell in (it if type(it) in (list, tuple) else [it])]
    if (
        depth
        and hasattr(value, "__dict__")
        and not callable(value)
        and "__name__" not in vars(value)
    ):
        return max((_flat(it, depth - 1) for it in vars(value).values()), key=len, default=[])
    return []


def _cells(value: Any) -> int:
    return len(value if type(value) is str and len(value) > 8 else _flat(value))


def _is_blank(value: Any) -> bool:
    """Is this a board, at the start of a game?"""
    cells = list(map(repr, _flat(value)))
    return len(cells) >= 9 and (len(set(cells)) <= 3 or len(set(cells)) == len(cells))

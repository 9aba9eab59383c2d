"""The student's example call, taken apart so that it can be written again with other values."""

import ast
import builtins
import inspect
import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.rows.driving.values import (
    Held,
    Path,
    at,
    changed,
    everything_in,
    hold,
    is_atom,
    path_text,
    plain,
    spell,
)

SET_UP_FUEL = 2_000_000
ARGUMENT = "argument "  # with its parameter's name, this stands for a plain value in the call


class OwnCall:
    """`text` must end in a call. Each of its objects is given a variable, on a line of its own.

    `start` is a copy of all that the call can see: those variables first, and then the globals.
    """

    def __init__(self, loaded: Loaded, text: str) -> None:
        *lines, last = ast.parse(text).body
        assert isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)
        self._lines, node = [ast.unparse(line) for line in lines], last.value
        spread = (
            getattr(a.value, "elts", [a]) if type(a) is ast.Starred else [a] for a in node.args
        )
        node.args = [each for some in spread for each in some]
        owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        given = [*node.args, *(each.value for each in node.keywords), *owner]
        probe = f"({', '.join(map(ast.unparse, [*given, node.func]))},)"
        answer = loaded.run("\n".join([*self._lines, probe]), SET_UP_FUEL)
        if answer.error or len(answer.returned) != len(given) + 1:
            raise ValueError("The call cannot be taken apart.")
        *values, self.function = answer.returned
        self._taken = {*loaded.namespace, *vars(builtins), *keyword.kwlist}
        parameters = [*_parameters(self.function, len(node.args)), *(k.arg for k in node.keywords)]
        self._prefixes = [""] * len(node.args) + [f"{each.arg}=" for each in node.keywords]
        self.arguments: dict[str, str] = {}  # for each parameter, its text
        self.roots: dict[str, str] = {}  # and its variable in `start`
        for name, part, value in zip(parameters, given, values, strict=False):
            name = str(name)
            is_small = is_atom(value) and not (isinstance(value, str) and len(value) >= 9)
            self.arguments[name] = ast.unparse(part) if is_small else self._name(part, name)
            self.roots[name] = ARGUMENT + name if is_small else self.arguments[name]
        self._callee = ast.unparse(node.func)
        if isinstance(node.func, ast.Attribute):
            self.roots["self"] = self._name(owner[0], type(values[-1]).__name__.lower())
            self._callee = f"{self.roots['self']}.{node.func.attr}"
        self._atoms = {ARGUMENT + str(n): v for n, v in zip(parameters, values, strict=False)}
        self._modules = [
            f"__import__({space['__name__']!r}, fromlist='_')"
            for space in loaded.namespaces.values()
            if space is not loaded.namespace
        ]
        loaded.run("\n".join([*self._lines, "None"]), SET_UP_FUEL)
        self.names = _class_names(loaded.namespace)
        self._variables = {name: compile(name, "", "eval") for name in self._own_roots(loaded)}
        self.start = self.state(loaded)
        held = (each for each in everything_in(self.start) if type(each[1]) is Held)
        self._objects = [(path, each) for path, each in held if each.is_object]
        self._spelt = _literals("\n".join(self._lines), loaded.namespace)
        self._literals = {repr(plain(value)): text for text, value in self._spelt.items()}

    def add_lost_literals(self) -> None:
        """A constructor may turn the board that it is given into something else, such as bits."""
        kept = [plain(each) for _, each in everything_in(self.start) if type(each) is Held]
        lost = {text: each for text, each in self._spelt.items() if plain(each) not in kept}
        self.start.parts |= {text: each for text, each in lost.items() if type(each) is Held}

    def _name(self, node: ast.expr, wanted: str) -> str:
        text = ast.unparse(node)
        if re.fullmatch(r"[\w.]+", text):
            return text
        choices = (wanted, f"my_{wanted}", *(f"value{n}" for n in range(99)))
        name = next(n for n in choices if n.isidentifier() and n not in self._taken)
        self._taken.add(name)
        self._lines.append(f"{name} = {text}")
        return name

    def _own_roots(self, loaded: Loaded) -> list[str]:
        def is_data(value: Any) -> bool:
            if isinstance(value, type | ModuleType):
                homes = [space.get("__name__") for space in loaded.namespaces.values()]
                return getattr(value, "__module__", value.__name__) in homes
            return not inspect.isroutine(value)

        given = [root for root in self.roots.values() if not root.startswith(ARGUMENT)]
        shared = [n for n, v in loaded.namespace.items() if not n.startswith("__") and is_data(v)]
        return list(dict.fromkeys([*given, *shared, *self._modules]))

    def is_of(self, code: CodeType) -> bool:
        return code.co_qualname == getattr(self.function, "__qualname__", None)

    def live(self, loaded: Loaded, root: str) -> Any:
        """What a variable of `start` holds now."""
        with suppress(Exception):
            return eval(self._variables[root], loaded.namespace)
        return self._atoms.get(root, loaded.namespace.get(root))

    def new_names(self, loaded: Loaded) -> list[str]:
        """The globals that the call itself has made."""
        return [name for name in self._own_roots(loaded) if name not in self._variables]

    def state(self, loaded: Loaded, instead: Mapping[str, Any] | None = None) -> Held:
        roots = dict.fromkeys([*self.roots.values(), *self._variables])
        values = {root: self.live(loaded, root) for root in roots} | dict(instead or {})
        seen: set[int] = set()
        return Held(dict, {root: hold(value, seen=seen) for root, value in values.items()})

    def text(self, changes: Mapping[Path, Any], last: str = "", literally: bool = True) -> str:
        """The example with other values at these paths, and perhaps another last line.

        `literally` writes a value where the example has it, so that a constructor sees it too.
        """
        swaps = {
            root: other for root in self.roots.values() if (other := self._twin(root, changes))
        }
        arguments = {name: swaps.get(text, text) for name, text in self.arguments.items()}
        owner, dot, method = self._callee.rpartition(".")
        callee, lines = swaps.get(owner, owner) + dot + method, "\n".join(self._lines)
        places: dict[Path, Any] = {}
        for path, new in (each for each in changes.items() if each[0][0] not in swaps):
            place = self._place(path)
            old = places.get(place, at(self.start, place))
            places[place] = changed(old, path[len(place) :], new)
        for place, new in places.items():
            old = at(self.start, place)
            if place[0].startswith(ARGUMENT):
                arguments[place[0].removeprefix(ARGUMENT)] = spell(new, self.names)
            elif literally and (literal := self._literal(old)) and literal in lines:
                before, _, after = lines.rpartition(literal)
                lines = before + spell(new, self.names) + after
            elif new != old:
                lines += "\n" + self._assignment(path_text(place), old, new)
        given = ", ".join(map("".join, zip(self._prefixes, arguments.values(), strict=True)))
        return f"{lines}\n{last or f'{callee}({given})'}".strip()

    def _twin(self, root: str, changes: Mapping[Path, Any]) -> str:
        """Another of the program's objects that has the wanted attributes, as the other player has.

        To turn `computer` into `human` would leave the program with two humans.
        """
        own = self.start.parts.get(root)
        wanted = {path[1:]: new for path, new in changes.items() if path[0] == root}
        if type(own) is Held and own.is_object and {*map(len, wanted)} == {1}:
            for path, each in [((root,), own), *self._objects]:
                if each.kind is own.kind and all(at(each, p) == new for p, new in wanted.items()):
                    return path_text(path)
        return ""

    def _literal(self, value: Any) -> str:
        is_large = len(value.parts) > 0 if type(value) is Held else len(str(value)) >= 9
        return self._literals.get(repr(plain(value)), "") if is_large else ""

    def _place(self, path: Path) -> Path:
        """The start of the path, as far as the last variable or attribute that can be assigned."""
        for length in range(len(path), 1, -1):
            owner = at(self.start, path[: length - 1])
            if type(owner) is Held and owner.is_object and not _is_frozen(owner.kind):
                return path[:length]
        return path[:1]

    def _assignment(self, name: str, old: Any, new: Any) -> str:
        """In place where that can be done, as the program may know the value by other names."""
        text = spell(new, self.names)
        if type(old) is Held and (old.dtype or old.is_a(list)):
            return f"{name}[:] = {text}"
        if type(old) is Held and old.is_a(set):
            # A set that is emptied and filled again is gone through in another order than in play.
            return f"{name} ^= {name} ^ {text}  # makes it this set"
        if type(old) is Held and old.is_a(dict):
            keeps = old.parts.keys() <= new.parts.keys()
            return f"{name}.clear(); " * (not keeps) + f"{name}.update({text})"
        return f"{name} = {text}"


def _is_frozen(kind: type) -> bool:
    return getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


def _parameters(function: Any, count: int) -> list[str]:
    names: list[str] = []
    with suppress(TypeError, ValueError):
        names = list(inspect.signature(function).parameters)
    return [*names, *(f"value{n}" for n in range(count))][:count]


def _class_names(namespace: dict[str, Any]) -> dict[Any, str]:
    """How the main file can speak of each class."""
    names: dict[Any, str] = {}
    for name, value in namespace.items():
        inside = vars(value).items() if isinstance(value, ModuleType | type) else ()
        names |= {kind: f"{name}.{key}" for key, kind in inside if isinstance(kind, type)}
    return names | {kind: name for name, kind in namespace.items() if isinstance(kind, type)}


def _literals(lines: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """A copy of each list, dict or string that the lines spell out, by its text."""
    found = {}
    for node in ast.walk(ast.parse(lines)):
        spelt = isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.Constant)
        if spelt and not any(isinstance(each, ast.Call) for each in ast.walk(node)):
            with suppress(Exception):
                found[ast.unparse(node)] = hold(eval(ast.unparse(node), namespace))
    return found

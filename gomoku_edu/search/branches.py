"""What a Tree is made of: lists, dicts, `Chance`s and numbers, checked and frozen."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

from gomoku_edu.rules.chance import check_probabilities
from gomoku_edu.rules.player import Player

MAX_LEVELS = 100
MAX_NODES = 2_000_000
SIDES = {"max": Player.X, "min": Player.O}
Place = tuple[int, ...]  # the branches that lead from the root to a node


class Chance:
    """A branch of a Tree where luck decides: `Chance([(probability, branch), ...])`.

    A dict names the outcomes: `Chance({"heads": (0.5, 3), "tails": (0.5, [1, 8])})`.
    It uses up nobody's turn, so MIN moves after MAX even with a Chance between them. For a game
    with one player, `then="max"` says who moves next.

    >>> from gomoku_edu import Tree, expectimax
    >>> expectimax(Tree([Chance([(0.5, 2), (0.5, 8)]), 4])).value
    5.0
    """

    def __init__(
        self,
        outcomes: Iterable[tuple[float, Any]] | Mapping[Any, tuple[float, Any]],
        *,
        then: str | None = None,
    ) -> None:
        self._names = _move_names(outcomes) if isinstance(outcomes, Mapping) else ()
        given: Any = outcomes.values() if isinstance(outcomes, Mapping) else outcomes
        self._pairs = list(given) if isinstance(given, Iterable) else []
        if not self._pairs or not all(
            isinstance(pair, tuple | list) and len(pair) == 2 for pair in self._pairs
        ):
            raise ValueError(
                "Chance takes a list of (probability, branch) pairs, as in "
                f"Chance([(0.9, 2), (0.1, [3, 5])]), not {outcomes!r:.80}."
            )
        check_probabilities([probability for probability, _ in self._pairs])
        self._then = None if then is None else side(then, "then")

    def __repr__(self) -> str:
        pairs = [tuple(pair) for pair in self._pairs]
        outcomes = dict(zip(self._names, pairs, strict=True)) if self._names else pairs
        return f"Chance({outcomes!r}{f', then={self._then!r}' * bool(self._then)})"


class Fork(NamedTuple):
    """An inner node. Each child is a Fork or a number."""

    children: tuple[Any, ...]
    moves: tuple[str, ...] = ()  # their names, if the author gave any
    probabilities: tuple[float, ...] = ()  # only at a chance node
    then: str | None = None


def side(text: object, parameter: str) -> str:
    if not isinstance(text, str) or text.lower() not in SIDES:
        raise ValueError(f'{parameter} is "max" or "min", not {text!r:.60}.')
    return text.lower()


def check_roles(roles: Any, root: object) -> tuple[str, ...]:
    """Each level's role. With none given, the root's player and the other take turns."""
    first = side(root, "root")
    if roles is None:
        return first, "min" if first == "max" else "max"
    given = roles.replace(",", " ").split() if isinstance(roles, str) else roles
    known = tuple(str(role).lower() for role in given) if isinstance(given, list | tuple) else ()
    if not known or not {*known} <= {*SIDES, "chance"}:
        raise ValueError(
            'roles has "max", "min" or "chance" for each level, as in roles=("max", "min", "min"), '
            f"not {roles!r:.60}. To give the levels names, pass levels= when you draw the tree."
        )
    if first == "min" and known[0] != "min":
        raise ValueError(f'root is "min", but roles starts with "{known[0]}". Leave out root.')
    return known


def freeze(branches: Any) -> Any:
    """Copy the author's lists into Forks, checking each part."""
    budget = iter(range(MAX_NODES))

    def frozen(node: Any, place: tuple[Any, ...]) -> Any:
        if len(place) > MAX_LEVELS or next(budget, None) is None:
            raise ValueError(
                f"A Tree has at most {MAX_LEVELS} levels and {MAX_NODES:,} nodes. "
                "For a larger game, write a Position class."
            )
        if isinstance(node, list | tuple) and node:
            return Fork(below(enumerate(node), place))
        if isinstance(node, Real) and not isinstance(node, bool) and node == node:
            return node
        if isinstance(node, Mapping) and node:
            return Fork(below(node.items(), place), _move_names(node))
        if isinstance(node, Chance):
            chances, children = zip(*node._pairs, strict=True)
            return Fork(below(enumerate(children), place), node._names, chances, node._then)
        where = "".join(f"[{key!r}]" for key in place) or "the root"
        raise ValueError(
            f"The tree holds {node!r:.60} at {where}. Each part must be a number, a Chance, or a "
            "list or dict that is not empty, as in Tree([[3, 12], [2, 4]])."
        )

    def below(children: Iterable[tuple[Any, Any]], place: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple([frozen(child, (*place, key)) for key, child in children])

    return frozen(branches, ())


def thaw(node: Any) -> Any:
    """Lists, dicts and Chances again, as the author wrote them."""
    if not isinstance(node, Fork):
        return node
    parts: Any = [thaw(child) for child in node.children]
    if node.probabilities:
        parts = list(zip(node.probabilities, parts, strict=True))
    if node.moves:
        parts = dict(zip(node.moves, parts, strict=True))
    return Chance(parts, then=node.then) if node.probabilities else parts


def to_json(node: Any, write: Callable[[Any], Any]) -> Any:
    """A plain fork is a list, and any other has the key "branches". `write` writes a number."""
    if not isinstance(node, Fork):
        return write(node)
    children = [to_json(child, write) for child in node.children]
    chances = [write(each) for each in node.probabilities]
    extras = {"moves": list(node.moves), "probabilities": chances, "then": node.then}
    extras = {key: value for key, value in extras.items() if value}
    return {"branches": children, **extras} if extras else children


def from_json(data: Any, read: Callable[[Any], Any]) -> Any:
    """The author's form of what `to_json` wrote. `Tree` then checks it like any other."""
    if isinstance(data, list):
        return [from_json(child, read) for child in data]
    if not (isinstance(data, dict) and "branches" in data):
        return read(data)
    children = tuple(from_json(child, read) for child in data["branches"])
    chances = tuple(map(read, data.get("probabilities", ())))
    return thaw(Fork(children, tuple(data.get("moves", ())), chances, data.get("then")))


# Names


def level_by_level(whole: Any) -> Iterator[tuple[Place, Any]]:
    queue: deque[tuple[Place, Any]] = deque([((), whole)])
    while queue:
        place, node = queue.popleft()
        yield place, node
        if isinstance(node, Fork):
            queue.extend(((*place, index), child) for index, child in enumerate(node.children))


def usual_names(whole: Any) -> dict[Place, str]:
    inner = (place for place, node in level_by_level(whole) if isinstance(node, Fork))
    return {place: letters(number) for number, place in enumerate(inner)}


def names_in_order(whole: Any, names: Any) -> dict[Place, Any]:
    """Names given level by level: for the inner nodes, or for every node."""
    places, inner = [place for place, _ in level_by_level(whole)], list(usual_names(whole))
    if isinstance(names, str):
        words = names.replace(",", " ").split()
        names = words if len(words) > 1 or len(inner) == 1 else names
    if not isinstance(names, Iterable) or isinstance(names, set | frozenset):
        raise ValueError(f'names must be a list, such as ["S", "L", "R"], not {names!r:.60}.')
    given = list(names)
    if len(given) not in (len(inner), len(places)):
        raise ValueError(
            f"There are {len(given)} names. Give {len(inner)} for the inner nodes, or "
            f"{len(places)} for the leaves too, level by level from the left. To rename only "
            'some, pass a dict, such as names={"A": "Start"}.'
        )
    return dict(zip(inner if len(given) == len(inner) else places, given, strict=True))


def check_names(names: Iterable[object], what: str) -> tuple[str, ...]:
    texts = tuple(" ".join(str(name).split()) for name in names)
    if "" in texts:
        raise ValueError(f"One of the {what} has an empty name. Give each a name.")
    if twice := [text for text, count in Counter(texts).items() if count > 1]:
        raise ValueError(f"Two {what} are called {twice[0]!r:.60}. Give each its own name.")
    return texts


def _move_names(named: Mapping[Any, Any]) -> tuple[str, ...]:
    return check_names(named, "moves from one node")


def letters(number: int) -> str:
    """A to Z, then AA, AB, ... like a spreadsheet's columns."""
    rest, last = divmod(number, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)

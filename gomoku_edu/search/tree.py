"""A game tree made by hand, small enough to check on paper."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from gomoku_edu.rules.errors import IllegalMoveError
from gomoku_edu.rules.player import Player, as_player
from gomoku_edu.search import branches as parts
from gomoku_edu.search.branches import SIDES, Fork, Place, thaw
from gomoku_edu.search.values import probability_text, value_text

TAKING_TURNS = ("max", "min"), ("min", "max")


class Tree:
    """Nested lists as a game. A number is a finished game, and says what it is worth to MAX.

    X is MAX and wants a high number; O is MIN and wants a low one. A move is the index of a
    branch. Inner nodes are named A, B, C, ... level by level, and the moves from node B are
    named b1, b2, ... A dict in place of a list names its moves, and a `Chance` leaves it to luck.

    root: "max" or "min", whoever moves first. The numbers are MAX's either way.
    roles: each level's role, repeated downwards, if MAX and MIN do not simply take turns. Pacman
        and two ghosts are ("max", "min", "min"). On a "chance" level, all branches are as likely.
    names: your own names for the nodes, level by level; or a dict, such as {"A": "Start"}.

    >>> tree = Tree([[3, 12], [2, 4]])
    >>> print(tree)
    A: X to move
    ├─ a1 → B: O to move
    │  ├─ b1 → 3
    │  └─ b2 → 12
    └─ a2 → C: O to move
       ├─ c1 → 2
       └─ c2 → 4
    >>> tree.play(0).play(1).utility(Player.X)
    12
    """

    __slots__ = ("_whole", "_roles", "_turn", "_names", "_named", "_here", "_path", "_to_move")

    def __init__(
        self,
        branches: Any,
        *,
        root: str = "max",
        roles: Sequence[str] | None = None,
        names: Iterable[str] | Mapping[Any, str] | None = None,
    ) -> None:
        self._whole = self._here = parts.freeze(branches)
        self._roles = parts.check_roles(roles, root)
        self._begin_turn(0)
        self._path: Place = ()
        self._names: dict[Place, str] = {}  # shared, and filled when first needed
        self._named = names is not None
        if names is not None:
            self._names = self._read_names(names)

    # A Position

    @property
    def to_move(self) -> Player:
        """Whose turn it is. At a chance node, whose turn comes next."""
        return self._to_move

    @property
    def is_over(self) -> bool:
        return not isinstance(self._here, Fork)

    def legal_moves(self) -> list[int]:
        return [] if self.is_over else list(range(len(self._here.children)))

    def outcomes(self) -> list[tuple[float, int]]:
        """At a chance node, each (probability, move). Elsewhere there are none."""
        chances = () if self.is_over else self._here.probabilities
        if not chances and self._roles[self._turn] == "chance":
            chances = tuple(1 / len(self._here.children) for _ in self.legal_moves())
        return [(probability, move) for move, probability in enumerate(chances)]

    def play(self, move: int | str) -> "Tree":
        """Follow a branch, given by its index or its name."""
        index = self._index(move)
        child = object.__new__(Tree)
        child._whole, child._roles = self._whole, self._roles
        child._names, child._named = self._names, self._named
        child._here, child._path = self._here.children[index], (*self._path, index)
        # A Chance uses up nobody's turn, unless it stands on a level of its own.
        is_extra = self._here.probabilities and self._roles[self._turn] != "chance"
        child._begin_turn(self._turn + (not is_extra))
        return child

    def _begin_turn(self, turn: int) -> None:
        """Take this place in `roles`, or the next one of the player whom a Chance names."""
        roles, then = self._roles, getattr(self._here, "then", None)
        turn %= len(roles)
        if then and then not in roles:
            raise ValueError(f'A Chance has then="{then}", but roles has no "{then}". Add it.')
        coming = turn
        if then or roles[turn] == "chance":  # look on, for whoever moves after the luck
            order = (*range(turn, len(roles)), *range(turn))
            coming = next((n for n in order if roles[n] in ([then] if then else SIDES)), turn)
        self._turn = coming if then else turn
        self._to_move = SIDES.get(roles[coming], Player.X)

    def utility(self, player: Player) -> float:
        if not self.is_over:
            raise ValueError("Only a leaf has a utility. Check tree.is_over first.")
        value: float = self._here
        return value if as_player(player) is Player.X else -value

    @property
    def _values_for(self) -> Player | None:
        """Whose value a search gives, if not the mover's: see `usual_me`."""
        first = next((role for role in self._roles if role != "chance"), None)
        return Player.X if "min" in (first, getattr(self._whole, "then", None)) else None

    @property
    def _leaves(self) -> list[float]:
        """The numbers below this node."""
        nodes = parts.level_by_level(self._here)
        return [node for _, node in nodes if not isinstance(node, Fork)]

    @property
    def _roles_from_here(self) -> tuple[str, ...]:
        return self._roles[self._turn :] + self._roles[: self._turn]

    def _with_leaves(self, leaves: Iterable[float]) -> "Tree":
        """This tree, with these numbers at its leaves from left to right."""
        numbers, new = iter(leaves), copy(self)

        def refilled(node: Any) -> Any:
            if not isinstance(node, Fork):
                return next(numbers)
            return Fork(tuple(map(refilled, node.children)), *node[1:])

        new._whole = new._here = refilled(self._here)
        if self._path:  # a part of a tree becomes a whole one, with the usual names
            return Tree(thaw(new._here), roles=self._roles_from_here)
        return new

    # Names

    @property
    def role(self) -> str | None:
        """ "max", "min" or "chance". A leaf has None."""
        if self.is_over:
            return None
        return "chance" if self.outcomes() else "max" if self._to_move is Player.X else "min"

    @property
    def name(self) -> str:
        """The name of this node. A leaf has none, unless `names` gave it one."""
        if not self._names:
            self._names.update(parts.usual_names(self._whole))
        return self._names.get(self._path, "")

    def move_name(self, move: int | str) -> str:
        index = self._index(move)
        if self._here.moves:
            return str(self._here.moves[index])
        return f"{self.name.lower()}{'.' * self.name[-1].isdigit()}{index + 1}"

    def _index(self, move: int | str) -> int:
        if self.is_over:
            raise IllegalMoveError(f"Cannot play {move!r}: this is a leaf, so the game is over.")
        if type(move) is int and 0 <= move < len(self._here.children):
            return move
        names = [self.move_name(index) for index in self.legal_moves()]
        if isinstance(move, str):
            for wanted, spelt in ((move, names), (move.lower(), list(map(str.lower, names)))):
                if wanted in spelt:
                    return spelt.index(wanted)
        raise IllegalMoveError(
            f"There is no branch {move!r} here. Choose 0 to {len(names) - 1}, "
            f"or {names[0]!r} to {names[-1]!r}."
        )

    def _read_names(self, names: Iterable[str] | Mapping[Any, str]) -> dict[Place, str]:
        usual = parts.usual_names(self._whole)
        if isinstance(names, Mapping):
            by_letter = {letter: place for place, letter in usual.items()}
            given = {self._place(key, by_letter): name for key, name in names.items()}
        else:
            given = parts.names_in_order(self._whole, names)
        everything = usual | given
        return dict(zip(everything, parts.check_names(everything.values(), "nodes"), strict=True))

    def _place(self, key: Any, by_letter: dict[str, Place]) -> Place:
        """The node that a key of `names` means: its usual letter, or the moves that lead to it."""
        if key in by_letter:
            return by_letter[key]
        moves = key.split() if isinstance(key, str) else key if isinstance(key, tuple) else [key]
        node = self
        try:
            for move in moves:
                node = node.play(move)
        except IllegalMoveError as error:
            raise ValueError(
                f"names has the key {key!r:.60}, which is no node. A key is a node's usual letter, "
                f'such as "B", or the moves that lead to it, such as (0, 1). {error}'
            ) from None
        return node._path

    # In words

    @property
    def description(self) -> str:
        """The whole tree in sentences, one node to a line, for a screen reader.

        >>> print(Tree({"stay": 1, "go": [0, 5]}).description)
        A game tree. Its numbers are values for MAX.
        A is a MAX node: stay leads to a leaf worth 1; go leads to B.
        B is a MIN node: b1 leads to a leaf worth 0; b2 leads to a leaf worth 5.
        """
        if self.is_over:
            return f"A game tree that is only {self._in_words()}."
        lines, nodes = ["A game tree. Its numbers are values for MAX."], [self]
        for node in nodes:  # which grows, level by level
            children = [node.play(move) for move in node.legal_moves()]
            nodes += [child for child in children if not child.is_over]
            ways = (
                f"{node._edge(move, ', with probability {},')} leads to {child._in_words()}"
                for move, child in enumerate(children)
            )
            kind = "chance" if node.role == "chance" else str(node.role).upper()
            lines.append(f"{node.name} is a {kind} node: {'; '.join(ways)}.")
        return "\n".join(lines)

    def _in_words(self) -> str:
        if not self.is_over:
            return self.name
        leaf = f"a leaf worth {value_text(self._here)}"
        return f"{self.name}, {leaf}" if self.name else leaf

    def _edge(self, move: int, chance: str) -> str:
        chances = self.outcomes()
        odds = chance.format(probability_text(chances[move][0])) if chances else ""
        return self.move_name(move) + odds

    def __str__(self) -> str:
        return "\n".join(self._outline())

    def _outline(self) -> Iterator[str]:
        if self.is_over:
            yield f"{self.name}: " * bool(self.name) + value_text(self._here)
        else:
            yield f"{self.name}: " + ("chance" if self.outcomes() else f"{self.to_move} to move")
        for move in (moves := self.legal_moves()):
            first, *rest = self.play(move)._outline()
            branch, indent = ("└─", "   ") if move == moves[-1] else ("├─", "│  ")
            yield f"{branch} {self._edge(move, ' ({})')} → {first}"
            yield from (indent + line for line in rest)

    # Being a value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        mine, theirs = (
            (tree._path, tree._roles, tree._named and tree._names, tree._whole)
            for tree in (self, other)
        )
        return mine == theirs

    def __hash__(self) -> int:
        return hash(self._path)

    def __repr__(self) -> str:
        order = f", roles={self._roles_from_here}"
        if self._roles in TAKING_TURNS:
            order = ", root='min'" * (self._roles[0] == "min" and self._to_move is Player.O)
        return f"Tree({thaw(self._here)!r}{order})"

    def _repr_svg_(self) -> str:
        from gomoku_edu.drawing.trees.tree import draw_unsolved

        return draw_unsolved(self).svg

    def _repr_html_(self) -> str:
        from gomoku_edu.drawing.trees.tree import draw_unsolved

        return draw_unsolved(self)._repr_html_()


def write_tree(tree: Tree, write: Callable[[Any], Any]) -> dict[str, Any]:
    """The tree as JSON, for a trace file. `write` writes one number."""
    data = {"tree": parts.to_json(tree._whole, write), "path": list(tree._path)}
    if tree._roles not in TAKING_TURNS:
        data["roles"] = list(tree._roles)
    elif tree._roles[0] == "min":
        data["root"] = "min"
    if tree._named:
        data["names"] = [[list(place), name] for place, name in tree._names.items()]
    return data


def read_tree(data: dict[str, Any], read: Callable[[Any], Any]) -> Tree:
    names = {tuple(place): name for place, name in data["names"]} if "names" in data else None
    branches = parts.from_json(data["tree"], read)
    tree = Tree(branches, root=data.get("root", "max"), roles=data.get("roles"), names=names)
    for move in data["path"]:
        tree = tree.play(move)
    return tree

"""Trees for questions. Marks rest on these, so a seed's trees must never change.

They use only Random.random(), the one method whose sequence Python promises to keep.
"""

from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any

from gomoku_edu.course.assignments.seeds import personal_seed
from gomoku_edu.labs.solution import solve
from gomoku_edu.rules.player import Player
from gomoku_edu.search.textbook import alphabeta
from gomoku_edu.search.tree import Tree

if TYPE_CHECKING:
    from gomoku_edu.drawing.picture import Picture

Pattern = tuple[int, ...]  # how many leaves are looked at, below each child of a MIN node
_UNCUT = [(3, second, third) for second in (1, 2, 3) for third in (1, 2, 3)]
_ANY = [(3,), (3, 3), *_UNCUT]
_PLANS = [plan for plan in product(_UNCUT, _ANY, _ANY) if 5 <= 27 - sum(map(sum, plan)) <= 12]


def personal_tree(student_id: str, label: str, *, edition: int = 1) -> Tree:
    """This student's tree, whose leaves all differ.

    Edition 1 has 12 leaves, of which alpha-beta skips 3 to 5, in only a few patterns.
    Edition 2 has 27, of which it skips 5 to 12, and students seldom share a pattern.

    >>> personal_tree("student-001", "minimax") == personal_tree("student-002", "minimax")
    False
    """
    if edition not in (1, 2):
        raise ValueError(f"edition must be 1 or 2, not {edition!r:.40}.")
    random = Random(personal_seed(student_id, label))
    return _small_tree(random) if edition == 1 else _planned_tree(random)


def personal_unknowns(student_id: str, label: str) -> list[Any]:
    """This student's 27 leaves as nested lists, with None for six that nobody has looked at.

    >>> str(personal_unknowns("student-001", "q")).count("None")
    6
    """
    random = Random(personal_seed(student_id, label))
    leaves = iter(_shuffled(set(range(1, 100)), random))
    branches: list[Any] = [[[next(leaves) for _ in "abc"] for _ in "abc"] for _ in "abc"]
    for branch in branches:
        weakest, *others = sorted(branch, key=max)
        weakest[weakest.index(max(weakest))] = None  # so that the branch's value is in doubt
        others[int(random.random() * 2)][int(random.random() * 3)] = None
    return branches


def draw_unknowns(branches: list[Any]) -> "Picture":
    """Draw nested lists of positive numbers as a tree, with a question mark for each None."""
    from gomoku_edu.drawing.trees.tree import draw_unsolved

    def filled(node: Any) -> Any:
        return [filled(child) for child in node] if isinstance(node, list) else node or 0

    picture = draw_unsolved(Tree(filled(branches)))
    canvas = picture._canvas
    canvas.description = canvas.description.replace("value 0.", "value unknown.")
    shapes = list(canvas.shapes)
    for shape in shapes:  # which grows, group by group
        shapes += shape.children
        shape.text = "?" if shape.text == "0" else shape.text.replace("value 0", "value unknown")
    return picture


def sample_trees(seed: int, count: int, *, highest: int = 99, points: bool = False) -> list[Tree]:
    """Uneven trees of up to four plies, with either player to move, and leaves within ±`highest`.

    With `points`, each move is named by a number, such as "+3".

    >>> [tree.role for tree in sample_trees(seed=1, count=3)]
    ['max', 'min', 'max']
    """
    random = Random(seed)

    def grown(depth: int, level: int) -> Any:
        if level == depth or (level and random.random() < 0.1):
            return int(random.random() * (2 * highest + 1)) - highest
        children = [grown(depth, level + 1) for _ in range(2 + int(random.random() * 3))]
        if not points:
            return children
        numbers = _shuffled(set(range(-20, 21)), random)
        return {f"{number:+}": child for number, child in zip(numbers, children, strict=False)}

    return [Tree(grown(2 + n % 3, 0), root="min" if n % 2 else "max") for n in range(count)]


class WatchedTree:
    """A Tree that notes which leaves a search looks at. `seen` has each value by its path.

    >>> watched = WatchedTree(Tree([[5, 9], [2, 7]]))
    >>> alphabeta(watched).value, watched.seen
    (5, {(0, 0): 5, (0, 1): 9, (1, 0): 2})
    """

    def __init__(self, tree: Tree) -> None:
        self._tree, self._path = tree, tuple[int, ...]()
        self.seen: dict[tuple[int, ...], float] = {}

    def play(self, move: int | str) -> "WatchedTree":
        child = WatchedTree(self._tree.play(move))
        child._path, child.seen = (*self._path, self._tree._index(move)), self.seen
        return child

    def utility(self, player: Player) -> float:
        self.seen[self._path] = self._tree.utility(Player.X)
        return self._tree.utility(player)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copying asks for such names before there is a tree
            raise AttributeError(name)
        return getattr(self._tree, name)

    def __repr__(self) -> str:
        return repr(self._tree)


def _small_tree(random: Random) -> Tree:
    while True:
        leaves = iter(_shuffled(set(range(1, 41)), random))
        tree = Tree([[[next(leaves), next(leaves)] for _ in range(2)] for _ in range(3)])
        if 16 <= alphabeta(tree).nodes <= 18:  # of 22
            return tree


def _planned_tree(random: Random) -> Tree:
    """Random leaves favour a few patterns. So choose the pattern first, and find leaves for it."""
    plan = _PLANS[int(random.random() * len(_PLANS))]
    while True:
        unused, alpha, branches = set(range(1, 61)), 0, list[list[list[int]]]()
        for _ in range(200):
            leaves = _shuffled(unused, random)[:9]
            branch = [leaves[:3], leaves[3:6], leaves[6:]]
            pattern, value = _search_after(alpha, branch)
            if pattern == plan[len(branches)]:
                branches.append(branch)
                unused, alpha = unused - set(leaves), value
                if len(branches) == 3:
                    return Tree(branches)


def _search_after(alpha: int, branch: list[list[int]]) -> tuple[Pattern, int]:
    """The branch's pattern when MAX already has `alpha`, and what MAX has afterwards."""
    search = solve(Tree([alpha, branch]))
    _, top = search.children(0)
    return tuple(search.size(node) - 1 for node in search.children(top)), search.value(0)


def _shuffled(numbers: set[int], random: Random) -> list[int]:
    return sorted(sorted(numbers), key=lambda _: random.random())

"""The parts of a hand-made Tree that a search has not reached, for the explorer to show."""

from typing import Any

from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.search.tree import Tree
from gomoku_edu.search.values import probability_text, value_text
from gomoku_edu.tracing.search_tree import SearchTree

MOST_LEAVES, MOST_NODES = 32, 80
LONGEST_MOVE = 16  # letters


def is_small(given: Tree) -> bool:
    """Would all of it fit on a screen? This looks at no more of a huge tree than it must."""
    waiting, leaves = [given], 0
    for _ in range(MOST_NODES):
        position = waiting.pop()
        leaves += position.is_over
        waiting += map(position.play, position.legal_moves()[: MOST_NODES + 1])
        if not waiting:
            return leaves <= MOST_LEAVES
    return False


def branch(
    tree: SearchTree, given: Tree, parent: Tree | None = None, move: Any = None
) -> dict[str, Any]:
    """A node and all that is below it, in the form of the page's summaries."""
    below = [branch(tree, given.play(each), given, each) for each in given.legal_moves()]
    record = {
        "id": None, "name": shorten(given.name, 12), "leaf": given.is_over, "branches": below,
        "levels": max((each["levels"] + 1 for each in below), default=0),
    }  # fmt: skip
    if parent is not None:
        chances = {each: probability for probability, each in parent.outcomes()}
        record["move"] = shorten(parent.move_name(move), LONGEST_MOVE)
        record["chance"] = chance_text(chances.get(move))
    if given.is_over:
        view = given.to_move if tree.negamax else tree.me
        number = shorten(value_text(given.utility(view)), 16)
        return record | {"given": number, "widest": number}
    record["widest"] = max((each["widest"] for each in below), key=len, default="")
    record["player"] = tree.player(0) and given.to_move.name
    role = "max" if tree.negamax or given.to_move is tree.me else "min"
    return record | {"role": "chance" if given.outcomes() else tree.role(0) and role}


def chance_text(probability: float | None) -> str | None:
    return None if probability is None else probability_text(probability)

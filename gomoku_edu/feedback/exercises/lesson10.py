"""The exercises of lesson 10: Monte Carlo tree search.

A slip is named only if the answer does just what that slip does, in every case that is tried.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf, isclose, log, log2, log10, sqrt
from random import Random
from typing import Any

from gomoku_edu import Board, Player
from gomoku_edu.feedback.exercises.guard import ask, guarded, need_number, need_numbers, show
from gomoku_edu.feedback.exercises.verdict import Wrong

C = 1.4
Slips = dict[str, Callable[..., Any]]  # what to say, and code that has that slip


@dataclass(eq=False, repr=False)
class Node:
    """It has what the lesson's Node has."""

    board: Board
    parent: "Node | None" = None
    move: Any = None
    wins: float = 0
    visits: int = 0
    children: list["Node"] = field(default_factory=list)

    def __repr__(self) -> str:
        return "node"


def _slip(slips: Slips, cases: Iterable[Any], answers: list[Any]) -> str:
    """The sentence of the first slip that gives all of these answers."""
    for sentence, slip in slips.items():
        if all(_same(slip(*case), got) for case, got in zip(cases, answers, strict=True)):
            return sentence
    return ""


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return isclose(one, other, abs_tol=1e-9)
    return bool(one == other)


def _ucb(wins: float, visits: int, parent_visits: int) -> float:
    return wins / visits + C * sqrt(log(parent_visits) / visits) if visits else inf


_FORMULA_SLIPS: Slips = {
    "It takes the logarithm of the child's own visits. That should be the parent's count, N.": (
        lambda w, n, total: w / n + C * sqrt(log(n) / n)
    ),
    "The two counts have changed places: the parent's goes in the logarithm.": (
        lambda w, n, total: w / n + C * sqrt(log(n) / total)
    ),
    "It divides the wins by the parent's count. A win rate is out of the child's own visits.": (
        lambda w, n, total: w / total + C * sqrt(log(total) / n)
    ),
    "It uses the wins, and not the win rate. Divide them by the visits.": (
        lambda w, n, total: w + C * sqrt(log(total) / n)
    ),
    "That is the opponent's win rate. A child's wins are already its chooser's.": (
        lambda w, n, total: 1 - w / n + C * sqrt(log(total) / n)
    ),
    "It uses logarithms to base 10. ln is `log(x)` in Python.": (
        lambda w, n, total: w / n + C * sqrt(log10(total) / n)
    ),
    "It uses logarithms to base 2. ln is `log(x)` in Python.": (
        lambda w, n, total: w / n + C * sqrt(log2(total) / n)
    ),
    "The square root is missing.": lambda w, n, total: w / n + C * log(total) / n,
    "The logarithm is missing.": lambda w, n, total: w / n + C * sqrt(total / n),
    "The division by n belongs inside the square root, and outside the logarithm.": (
        lambda w, n, total: w / n + C * sqrt(log(total / n))
    ),
    "The division by n belongs inside the square root.": (
        lambda w, n, total: w / n + C * sqrt(log(total)) / n
    ),
    "The bonus is not multiplied by 1.4.": lambda w, n, total: w / n + sqrt(log(total) / n),
    "That is the win rate alone. Add the bonus.": lambda w, n, total: w / n,
}


def by_hand(answer: Any) -> str:
    cases = {"A": (9, 12, 20), "B": (3, 6, 20), "C": (0, 2, 20)}
    given = need_numbers(answer, list(cases))

    def gives(formula: Callable[..., float], names: Iterable[str]) -> bool:
        return all(abs(formula(*cases[name]) - given[name]) <= 0.0151 for name in names)

    for name, (wins, visits, total) in cases.items():
        if not gives(_ucb, [name]):
            why = next((text for text, slip in _FORMULA_SLIPS.items() if gives(slip, cases)), "")
            raise Wrong(
                f"Look again at {name}, where w = {wins}, n = {visits} and N = {total}. {why}"
            )
    return "C is selected, although it has never won: two tries are too few to give up on it."


def ucb(answer: Any) -> str:
    cases = [(3, 4, 10), (9, 12, 20), (0, 2, 20), (4.5, 7, 300), (1, 1, 2), (50, 200, 1000)]
    answers = [need_number(ask(answer, *case), "A UCB") for case in cases]
    for case, got in zip(cases, answers, strict=True):
        if not isclose(got, right := _ucb(*case), abs_tol=1e-9):
            why = _slip(_FORMULA_SLIPS, cases, answers)
            raise Wrong(f"`ucb{case}` gives {got:.3f}, and should give {right:.3f}. {why}")
    advice = "An unvisited child must come before every other, so give it `inf`."
    for total in (5, 0):
        try:
            got = need_number(ask(answer, 0, 0, total), "A UCB")
        except (ZeroDivisionError, ValueError) as error:
            seen = f"`ucb(0, 0, {total})` raises {type(error).__name__}."
            raise Wrong(f"{seen} {advice} Test for that first.", explained=True) from None
        if not got >= 1000:
            raise Wrong(f"`ucb(0, 0, {total})` gives {got:g}. {advice}")
    return "The bonus shrinks each time that a move is tried, and grows while it is passed over."


def _families() -> list[Node]:
    """Nodes on both players' turns, whose children all have different counts."""
    dice, nodes = Random(10), []
    for number in range(200):
        board = Board.from_moves(["b2 a1", "b2"][number % 2], size=3, win_length=3)
        node = Node(board, Node(board, visits=10**6) if number % 4 > 1 else None)
        counts = dice.sample(range(1, dice.choice([9, 40, 200])), dice.randint(3, 5))
        for move, visits in zip(board.legal_moves(), counts, strict=False):
            node.children.append(
                Node(board.play(move), node, move, dice.randint(0, visits), visits)
            )
        for child in node.children:  # so that going too far down can be told
            move = child.board.legal_moves()[0]
            child.children.append(Node(child.board.play(move), child, move, 0, child.visits - 1))
        node.visits = sum(counts) + 1
        node.wins = node.visits - sum(child.wins for child in node.children)
        scores = sorted(_ucb(c.wins, c.visits, node.visits) for c in node.children)
        if scores[-1] - scores[-2] > 0.02:  # so N may as well be the sum of the children's visits
            nodes.append(node)
    return nodes


def _top(key: Callable[[Node, Node], float]) -> Callable[[Node], Node]:
    """A choice of the child for which `key(node, child)` is highest."""
    return lambda node: max(node.children, key=lambda child: key(node, child))


def _counts(node: Node) -> str:
    parts = (f"{_name(child)} {child.wins:g}/{child.visits}" for child in node.children)
    return (
        f"The children's wins/visits are {', '.join(parts)}, and the node has {node.visits} visits."
    )


def _name(child: Node) -> str:
    return child.board.move_name(child.move)


_by_ucb = _top(lambda node, c: _ucb(c.wins, c.visits, node.visits))
_for_the_other = _top(lambda node, c: _ucb(c.visits - c.wins, c.visits, node.visits))
_lowest = _top(lambda node, c: -_ucb(c.wins, c.visits, node.visits))
_by_rate = _top(lambda node, c: c.wins / c.visits)
_WRONG_PLAYER = (
    "A child's wins are already those of the player who chooses it, so both players take the "
    "highest UCB of the wins as they are."
)
_SELECTION_SLIPS: Slips = {
    f"It takes the reward for the wrong player. {_WRONG_PLAYER}": _for_the_other,
    f"It takes the lowest UCB. {_WRONG_PLAYER}": _lowest,
    **{
        f"On {side}'s turn it {does}. {_WRONG_PLAYER}": (
            lambda node, side=side, way=way: (way if node.board.to_move is side else _by_ucb)(node)
        )
        for side in Player
        for does, way in [
            ("takes the lowest UCB", _lowest),
            ("turns the wins round", _for_the_other),
        ]
    },
    "It passes the child's own visits as the parent's count. Pass `node.visits`.": _top(
        lambda node, c: _ucb(c.wins, c.visits, c.visits)
    ),
    "It passes the number of children as the parent's count. Pass `node.visits`.": _top(
        lambda node, c: _ucb(c.wins, c.visits, len(node.children))
    ),
    "It takes the parent's count from `node.parent`. The children's parent is `node` itself.": _top(
        lambda node, c: _ucb(c.wins, c.visits, (node.parent or node).visits)
    ),
    "It takes the highest win rate, with no bonus, so it never explores.": _by_rate,
}


def _on_a_tie(chosen: Callable[[Node], Node], node: Node) -> None:
    try:
        chosen(node)
    except TypeError as error:
        if "not supported between instances of 'Node'" not in str(error):
            raise
        raise Wrong(
            "When two children tie, your pairs go on to compare the nodes, and Python raises a "
            "TypeError. Give `max` a `key=` instead.", explained=True,
        ) from None  # fmt: skip


def select_child(answer: Any) -> str:
    def chosen(node: Node) -> Node:
        children, child = set(node.children), ask(answer, node)
        if set(node.children) != children:
            raise Wrong("Your function changes `node.children`. Leave them all in the tree.")
        if isinstance(child, Node) and child.parent in children:
            raise Wrong("You return a grandchild. Go down only one level: the loop comes later.")
        if not any(child is each for each in children):
            given = "`node` itself" if child is node else show(child)
            raise Wrong(f"Return one of `node.children`, not {given}.")
        return child  # type: ignore[no-any-return]

    nodes = _families()
    answers = list(map(chosen, nodes))
    for node, got in zip(nodes, answers, strict=True):
        if got is not _by_ucb(node):
            raise Wrong(
                f"{_counts(node)} You select {_name(got)}, but {_name(_by_ucb(node))} has the "
                f"highest UCB. {_slip(_SELECTION_SLIPS, list(zip(nodes)), answers)}"
            )
    for place, node in enumerate(nodes[:3]):
        node.children[place].wins = node.children[place].visits = 0
        if (got := chosen(node)).visits:
            raise Wrong(
                f"{_counts(node)} You select {_name(got)}, but an unvisited child comes first."
            )
    for child in nodes[-1].children:  # new children all tie, and any of them will do
        child.wins = child.visits = 0
    _on_a_tie(chosen, nodes[-1])
    return "One rule serves both players, because each node counts its own chooser's wins."


def _backed_up(back_up: Any, moves: str, winner: Player | None) -> list[tuple[Any, Any]]:
    """What each node of a path gains, as (visits, wins). The root's wins are never used."""
    line = [Node(Board(3, win_length=3), wins=4, visits=9)]
    for move in map(line[0].board.locate, moves.split()):
        line.append(Node(line[-1].board.play(move), line[-1], move, wins=2, visits=5))
        line[-2].children.append(line[-1])
    ask(back_up, line[-1], winner, may_be_none=True)
    gains = [
        (need_number(n.visits, "`visits`") - 5, need_number(n.wins, "`wins`") - 2) for n in line
    ]
    return [(gains[0][0] - 4, 0), *gains[1:]]


def _gains(moves: str, winner: Player | None, draw: float = 0.5) -> list[tuple[int, float]]:
    movers = [[Player.X, Player.O][n % 2] for n in range(len(moves.split()))]
    return [(1, 0), *((1, draw if winner is None else int(each is winner)) for each in movers)]


def _all_alike(moves: str, winner: Player | None, level: int) -> list[tuple[int, float]]:
    return [(1, 0), *[_gains(moves, winner)[level]] * len(moves.split())]


_BACKING_SLIPS: Slips = {
    "The reward goes to the wrong player. A node counts the wins of the player who has just "
    "moved, and `board.to_move` is the other one.": lambda m, w: _gains(m, w and w.opponent),
    "Every node gets the leaf's reward, but the players take turns.": (
        lambda m, w: _all_alike(m, w, -1)
    ),
    "Every node gets X's reward, so O would choose what is best for X.": (
        lambda m, w: _all_alike(m, w, 1)
    ),
    "A draw is half a win for each player.": lambda m, w: _gains(m, w, draw=0),
    "The loop stops before the root, whose visits are the parent's count for its children.": (
        lambda m, w: [(0, 0), *_gains(m, w)[1:]]
    ),
    "Only the leaf is updated. Go on to its parent, up to the root.": (
        lambda m, w: [*[(0, 0)] * len(m.split()), _gains(m, w)[-1]]
    ),
}


def back_up(answer: Any) -> str:
    cases = [(moves, winner) for winner in (*Player, None) for moves in ("b2 a1 c3", "b2 a1", "a1")]
    answers = [_backed_up(answer, *case) for case in cases]
    for (moves, winner), got in zip(cases, answers, strict=True):
        names = ["the root", *(f"the node after {move}" for move in moves.split())]
        for name, yours, right in zip(names, got, _gains(moves, winner), strict=True):
            if yours != right:
                what, n = ("visits", 0) if yours[0] != right[0] else ("wins", 1)
                raise Wrong(
                    f"The path is {moves}, X moved first, and "
                    f"{f'{winner} won the playout' if winner else 'the playout was a draw'}. "
                    f"At {name}, `{what}` changes by {yours[n]:g}, and not by {right[n]:g}. "
                    + _slip(_BACKING_SLIPS, cases, answers)
                )
    return "A win for one player is a loss for the next node up."


_FINAL_SLIPS: Slips = {
    "It chooses by UCB. The bonus is for finding things out, and the search is over.": _by_ucb,
    "It takes the highest win rate, which may be a few lucky games.": _by_rate,
    "It counts wins, and not visits.": _top(lambda node, c: c.wins),
}


def final_move(answer: Any) -> str:
    def chosen(root: Node) -> Node:
        move = ask(answer, root)
        if any(move is child for child in root.children):
            raise Wrong("You return the child. Return its `move`.")
        for child in root.children:
            if isinstance(move, tuple | str) and move in (child.move, _name(child)):
                return child
        raise Wrong(f"Return the `move` of one of the children, not {show(move)}.")

    roots = [node for node in _families() if node.parent is None]
    answers = list(map(chosen, roots))
    for root, got in zip(roots, answers, strict=True):
        if got is not (right := _top(lambda node, child: child.visits)(root)):
            raise Wrong(
                f"{_counts(root)} You play {_name(got)}, but {_name(right)} has the most visits. "
                + _slip(_FINAL_SLIPS, list(zip(roots)), answers)
            )
    for child in roots[-1].children:
        child.wins, child.visits = 1, 2
    _on_a_tie(chosen, roots[-1])
    return "A move gets many visits only by doing well for a long time."


EXERCISES = {
    "10.1": by_hand,
    "10.2": guarded(ucb),
    "10.3": guarded(select_child),
    "10.4": guarded(back_up),
    "10.5": guarded(final_move),
}

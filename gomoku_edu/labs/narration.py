"""A Solution's trace in a textbook's words, and what a sheet shows at each step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gomoku_edu.labs.solution import Solution, leaves
from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import probability_text, value_text
from gomoku_edu.tracing.search_tree import SearchTree

ROLES = {"max": "MAX", "min": "MIN", "chance": "chance"}


@dataclass(frozen=True)
class Writing:
    """What is written on a tree. Nodes and branches go by their names."""

    text: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    windows: dict[str, tuple[float, float]] = field(default_factory=dict)
    pruned: frozenset[str] = frozenset()
    bold: frozenset[str] = frozenset()
    here: str | None = None  # the branch to the node to point at, or "" for the root
    wrong: str = ""


def steps(solution: Solution) -> list[Writing]:
    """Every moment of the search. The last is the answer key.

    >>> from gomoku_edu import Tree
    >>> print(steps(Solution(Tree([[3], [2, 4]])))[-3].text)
    α = 3 and β = 2, so α ≥ β: prune c2. MAX is already sure of 3 at A, and MIN can hold C to 2
    or less, so MAX gains nothing by coming here.
    """
    search, shown = solution.search, [Writing()]
    for step, node, here, text in _moments(solution):
        labels, pruned, path = shown[-1].labels, shown[-1].pruned, _path(solution, here)
        if step > search.entered_at(node):
            labels = labels | {search.name(node): search.label(node, step).strip("?")}
            pruned = pruned.union(solution.pruned_at(node) if here == node else ())
        open_nodes = search.lineage(node) if solution.pruning else []
        windows = {search.name(each): search.window(each, step) for each in open_nodes}
        shown.append(Writing(text, labels, windows, pruned, frozenset(path), ["", *path][-1]))
    return [*shown[1:], replace(answer_key(solution), windows={})]


def answer_key(solution: Solution) -> Writing:
    """Every value, every pruned branch, the best line, and each node's window on the way in."""
    search, inner, end = solution.search, solution.visited.items(), 0
    while best := search.best_child(end):
        end = best
    plays = f", and {who(search, 0)} plays {best_move(search)}" if end else ""
    text = f"The value is {search.label(0)}{plays}."
    if solution.pruning:
        text += f" Alpha-beta looks at {len(leaves(search))} of the {len(solution.leaves)} leaves"
        text += f", and prunes {listed(solution.pruned)}." if solution.pruned else "."
    labels = {name: search.label(node) for name, node in inner}
    windows = {name: search.window(node) for name, node in inner if solution.pruning}
    bold = frozenset(_path(solution, end))
    return Writing(text, labels, windows, frozenset(solution.pruned), bold)


def _path(solution: Solution, node: int) -> list[str]:
    """The branches from the root down to a node."""
    parent, move = solution.search.parent, solution.search.move
    return [solution.branch(parent(each), move(each)) for each in solution.search.lineage(node)[1:]]


def _moments(solution: Solution, node: int = 0) -> Iterator[tuple[int, int, int, str]]:
    """(the trace's step, the node at work, the node to point at, what to say)."""
    search, end = solution.search, solution.search.left_at(node)
    window = f" with {window_text(*search.window(node))}" if solution.pruning else ""
    aim = f"{who(search, node)} wants the {wanted(search, node)} value."
    if search.role(node) == "chance":
        aim = "Chance decides here, so each value counts as much as its probability."
    verb = "Go down to" if node else "Start at"
    yield search.entered_at(node), node, node, f"{verb} {search.name(node)}{window}. {aim}"
    for child in search.children(node):
        if search.has_children(child):
            yield from _moments(solution, child)
        step, text = search.left_at(child) + 1, _returned(solution, node, child)
        if search.move(child) == search.position(node).legal_moves()[-1]:
            total = sum_text(search, node) if search.role(node) == "chance" else search.label(node)
            text += f" {search.name(node)} has no more branches: its value is {total}."
            step = end
        yield step, node, child, text
    if pruned := listed(solution.pruned_at(node)):
        window = window_text(*search.window(node, end))
        text = f"{window}, so {solution.rule}: prune {pruned}. {why_cut(search, node)}"
        yield end, node, node, text


def _returned(solution: Solution, node: int, child: int) -> str:
    search, step = solution.search, solution.search.left_at(child)
    name, number = search.name(node), value_text(search.value(child))
    text = f"{search.name(child)} returns" if search.has_children(child) else "The leaf is"
    bound = f", which is only a bound ({search.label(child)})" * (search.bound(child) != "exact")
    text += f" {number}{bound}."
    if (best := search.best_child(node, step + 1)) is None:
        return f"{text} That adds {_term_text(search, child)}."
    if not solution.pruning:
        so_far = value_text(search.value(best))
        return f"{text} The {wanted(search, node)} so far at {name} is {so_far}."
    edge = search.role(node) == "min"  # which end of the window this player moves
    before, after = search.window(node, step)[edge], search.window(node, step + 1)[edge]
    if before != after:
        return f"{text} So {'β falls' if edge else 'α rises'} to {number} at {name}."
    return f"{text} At {name}, {'αβ'[edge]} stays {value_text(after)}."


def why_cut(search: SearchTree, node: int) -> str:
    """Why the rest of this node's branches cannot matter."""
    name, number, (_, setter) = search.name(node), search.value(node), search.why_cut(node)
    if setter is None:
        return f"Nothing is better for {who(search, node)} than {value_text(number)}."
    above = search.parent(setter)
    mover, other = who(search, node), who(search, above)
    held = f"{mover} can hold {name} to {value_text(number)} or less"
    if search.role(node) == "max":
        held = f"{mover} can get {value_text(number)} or more at {name}"
    return (
        f"{other} is already sure of {value_text(search.value(setter))} at {search.name(above)}, "
        f"and {held}, so {other} gains nothing by coming here."
    )


def sum_text(search: SearchTree, node: int) -> str:
    """A chance node's sum in full, such as "0.5×4 + 0.5×(−2) = 1"."""
    terms = " + ".join(_term_text(search, child) for child in search.children(node))
    return f"{terms} = {search.label(node)}"


def _term_text(search: SearchTree, child: int) -> str:
    number = search.label(child)
    return f"{odds_text(search, child)}×{f'({number})' if search.value(child) < 0 else number}"


def odds_text(search: SearchTree, child: int) -> str:
    """A probability as the tree's author wrote it: a trace would make 1/2 into 0.5."""
    return probability_text(search.position(search.parent(child)).outcomes()[search.move(child)][0])


def best_move(search: SearchTree) -> str:
    """Its name, or "" if chance decides at the root."""
    return search.move_name(best) if (best := search.best_child(0)) else ""


def who(search: SearchTree, node: int, role: str | None = None) -> str:
    """Who moves at a node, or has this role near it: MAX or MIN, unless the levels have names."""
    role = role or str(search.role(node))
    if role == "chance" or not search.level_names:
        return ROLES[role]
    return search.called(Player.X if role == "max" else Player.O, node)


def wanted(search: SearchTree, node: int) -> str:
    return "largest" if search.role(node) == "max" else "smallest"


def window_text(alpha: float, beta: float) -> str:
    return f"α = {value_text(alpha)} and β = {value_text(beta)}"


def listed(words: list[str]) -> str:
    """ "a", "a and b", "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

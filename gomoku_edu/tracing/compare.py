"""Two searches of one position: what each visited, and where they first part."""

from typing import Any, NamedTuple

from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.bounds import bound
from gomoku_edu.tracing.log import NEVER, Log
from gomoku_edu.tracing.node import Node, path_text
from gomoku_edu.tracing.scores import move_text, plain_text, score_for
from gomoku_edu.tracing.trace import Trace, check_trace, title


class Difference(NamedTuple):
    """Where two traces part: a step and a node in each, and the difference in words."""

    steps: tuple[int, int]
    nodes: tuple[Node, Node]
    text: str


def first_difference(
    one: Trace, other: Trace, names: tuple[str, str] | None = None
) -> Difference | None:
    """The first point at which they visit different moves or return different exact values.

    >>> from gomoku_edu import Tree, alphabeta, minimax, trace
    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> first_difference(trace(minimax, tree), trace(alphabeta, tree)).text
    'After a2, minimax tries c2, but alphabeta returns.'
    """
    check_comparable(one, other)
    logs, names = (one._log, other._log), names or names_for(one, other)
    # While they agree, they have entered the same nodes, so one number names both.
    node, fresh = 0, 1
    while node != NEVER:
        going_down = [fresh < len(log.parents) and log.parents[fresh] == node for log in logs]
        if all(going_down) and _same_move(logs, fresh):
            node, fresh = fresh, fresh + 1
        elif any(going_down) or _values_differ(logs, node):
            return _difference(logs, names, node, [fresh if down else None for down in going_down])
        else:
            node = logs[0].parents[node]
    return None


def names_for(one: Trace, other: Trace) -> tuple[str, str]:
    """The shortest names that tell the two apart."""
    for names in ((one.algorithm, other.algorithm), (title(one), title(other))):
        if names[0] != names[1]:
            return names
    return f"the first {one.algorithm}", f"the second {other.algorithm}"


def twins(log: Log, node: int, other: Log, twin: int | None) -> dict[int, int]:
    """For the children of a node, the matching children of its twin in the other trace."""
    theirs = [] if twin is None else list(other.children(twin))
    matched = {}
    for child in log.children(node):
        key = _move_key(log, child, other)
        for candidate in theirs:
            if _move_key(other, candidate, log) == key:
                matched[child] = candidate
                theirs.remove(candidate)
                break
    return matched


def shared_nodes(one: Trace, other: Trace) -> int:
    """How many nodes both visited."""
    count, waiting = 0, [(0, 0)]
    while waiting:
        node, twin = waiting.pop()
        count += 1
        waiting += twins(one._log, node, other._log, twin).items()
    return count


def check_comparable(one: Trace, other: Trace) -> None:
    check_trace(one, "compare")
    check_trace(other, "compare")
    first, second = one.root.position, other.root.position
    if first != second and str(first) != str(second):
        raise ValueError(
            "These traces start from different positions, so their trees cannot be matched. "
            "Trace both searches on the same board."
        )


def _move_key(log: Log, node: int, other: Log) -> Any:
    """A loaded trace of a user's own game knows its moves only by their names."""
    same_game = type(log.positions[0]) is type(other.positions[0])
    return log.moves[node] if same_game else move_text(log, node)


def _same_move(logs: tuple[Log, Log], node: int) -> bool:
    return bool(_move_key(logs[0], node, logs[1]) == _move_key(logs[1], node, logs[0]))


def _values_differ(logs: tuple[Log, Log], node: int) -> bool:
    if any(log.left[node] == NEVER for log in logs):
        return any(log.left[node] != NEVER for log in logs)
    first, second = (score_for(log, node, logs[0].me) for log in logs)
    if first == second:
        return False
    if first is None or second is None:  # a move is no wrong value, but None is
        return any(log.values[node] is None for log in logs)
    # Two different bounds, as from fail-hard and fail-soft, can both be right.
    low, high = logs if first < second else logs[::-1]
    return not (_may_be(low, node, logs[0], "lower") or _may_be(high, node, logs[0], "upper"))


def _may_be(log: Log, node: int, first: Log, kind: str) -> bool:
    flipped = {"lower": "upper", "upper": "lower"}[kind]
    return bound(log, node) == (kind if log.view(node) is first.me else flipped)


def _difference(
    logs: tuple[Log, Log], names: tuple[str, str], node: int, children: list[int | None]
) -> Difference:
    steps, nodes, deeds = [], [], []
    for log, child in zip(logs, children, strict=True):
        nodes.append(Node(log, node if child is None else child))
        if child is not None:
            steps.append(log.entered[child])
            deeds.append(f"tries {move_text(log, child)}")
        elif log.left[node] == NEVER:
            steps.append(len(log.kinds) - 1)
            deeds.append("stops unfinished")
        else:
            steps.append(log.cut_at(node) if log.cut_at(node) != NEVER else log.valued_at(node))
            deeds.append("returns" if any(children) else _returns(log, node, logs[0]))
    where = f"After {path_text(logs[0], node)}" if node else "At the root"
    text = f"{where}, {names[0]} {deeds[0]}, but {names[1]} {deeds[1]}."
    return Difference((steps[0], steps[1]), (nodes[0], nodes[1]), text)


def _returns(log: Log, node: int, first: Log) -> str:
    number = score_for(log, node, first.me)
    if number is None:
        return f"returns {plain_text(log.values[node], log.position(node))}"
    return f"finds {value_text(number)} for {first.me}"

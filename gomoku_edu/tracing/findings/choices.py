"""A node returns its best child's score, or the weighted sum at a chance node."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.findings.evidence import Evidence
from gomoku_edu.tracing.inference.dataflow.parts import part_at
from gomoku_edu.tracing.inference.nodes import CallNode
from gomoku_edu.tracing.inference.scores.roles import starting_value
from gomoku_edu.tracing.scores import is_number, same_number
from gomoku_edu.tracing.watching.values.copies import Copier


def best_score_is_returned(evidence: Evidence) -> Iterator[BrokenRule]:
    for node in evidence.nodes:
        if node.answerable and node.score is not None:
            right = _weighted_sum(node) if node.role == "chance" else node.best_offer()
            if (
                right is not None
                and not same_number(node.score, right)
                and node.score not in node.edges
            ):
                yield BrokenRule(
                    "choice", node, right, _line(node, right) if evidence.code else None
                )


def _weighted_sum(node: CallNode) -> Any:
    odds, offers = node.chances, node.offers()
    if not odds or len(odds) != len(offers) or not isclose(sum(odds), 1):
        return None
    mean = sum(p * offer for p, offer in zip(odds, offers, strict=True) if p)
    return mean if mean == mean else None


def _line(node: CallNode, right: Any) -> int:
    """Where the returned variable starts or is updated, or else the `return`."""
    if node.role == "chance" or not (start := starting_value(node)):
        return node.answering.line
    return start[1] if (node.score > right) == (node.role == "max") else node.facts.line


def best_move_is_returned(evidence: Evidence) -> Iterator[BrokenRule]:
    """Only the root's move counts, and only where the code shows how it could be the wrong one."""
    root = evidence.nodes[0]
    if root.answerable and root.side and root.finished and (chosen := _chosen(root, evidence)):
        best = next(child for child in root.children if root.offer(child) == root.best_offer())
        if all(
            child.score is not None and root.offer(child) != root.offer(best) for child in chosen
        ):
            yield BrokenRule("choice", root, (chosen[0], best), root.answering.line)


def named_moves(root: CallNode) -> dict[CallNode, tuple[Any, ...]]:
    """Each child's move as the root would return it, if the root returns its loop's variables."""
    names, move = [name for _, name in root.facts.moves], Copier().move
    return {c: tuple(move(c.waiting.get(name, ...)) for name in names) for c in root.children}


def may_return_a_reply(root: CallNode) -> bool:
    """Can a child's move end up in the place of the root's own?"""
    return any(where in root.facts.passed_on for where, _ in root.facts.moves)


def _loop_names(child: CallNode) -> tuple[str, ...]:
    return child.loop.targets if child.loop else ()


def _chosen(root: CallNode, evidence: Evidence) -> list[CallNode]:
    """The children whose move the root may have returned."""
    facts, returned, move = root.facts, root.answering.returned, Copier().move
    if facts.moves:
        starts: Any = filter(
            is_number, map(root.starting.get, facts.rivals | {*dict(facts.starts)})
        )
        is_stuck = any(root.side * (start - root.best_offer()) >= 0 for start in starts)
        may_slip = facts.move_may_slip or is_stuck or may_return_a_reply(root)
        given = tuple(move(part_at(returned, where)) for where, _ in facts.moves)
        return [
            child
            for child, named in named_moves(root).items()
            if named == given and may_slip
            if len(given) > 1 or given[0] == child.move or facts.moves[0][1] in _loop_names(child)
        ]
    # It passes on what a child gave, in the place where other nodes return their own move.
    places = {where for node in evidence.nodes if node.children for where, _ in node.facts.moves}
    if len(places) != 1 or not places <= set(facts.passed_on):
        return []
    return [child for child in root.children if child.move == move(part_at(returned, min(places)))]

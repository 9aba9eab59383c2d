"""Marking a practice tree: the first mistake, in the order of the search, and why it is one."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, isclose
from typing import Any

from gomoku_edu.labs.claims import LONGEST, Claim, read_claim
from gomoku_edu.labs.narration import answer_key, listed, sum_text, who, why_cut, window_text
from gomoku_edu.labs.solution import Solution, bottom_up
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.moves import skipped
from gomoku_edu.tracing.search_tree import SearchTree


@dataclass(frozen=True)
class Marking:
    """`passed` once all is right. `mistake` names the first wrong node or branch, if any."""

    passed: bool
    mistake: str | None
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.passed

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text)


def mark(solution: Solution, answers: Mapping[str, str], pruned: Collection[str]) -> Marking:
    """Judge the values written in nodes, and the branches marked as pruned.

    >>> from gomoku_edu import Tree
    >>> print(mark(Solution(Tree([[3, 12], [2, 4]])), {"B": "12"}, []))
    B is a MIN node, so it takes the smallest of 3 and 12, not the largest.
    """
    written = {name: text.strip() for name, text in answers.items() if text.strip()}
    if mistake := next(_mistakes(solution, written, pruned), None):
        return Marking(False, *mistake)
    if blank := [name for name in solution.visited if name not in written]:
        start = "Right so far. Next," if written or pruned else "Nothing to check yet. First,"
        return Marking(False, None, f"{start} find the value of {blank[0]}.")
    return Marking(
        True, None, f"All correct! {answer_key(solution).text}{_remark(solution, written)}"
    )


def _decisions(search: SearchTree, node: int = 0) -> Iterator[tuple[int, int | None]]:
    """Each in turn: is this move from a node pruned, and (None) what is the node worth?"""
    for child in search.children(node):
        yield node, search.move(child)
        if search.has_children(child):
            yield from _decisions(search, child)
    yield from ((node, move) for move in [*skipped(search, node), None])


def _mistakes(
    solution: Solution, written: Mapping[str, str], pruned: Collection[str]
) -> Iterator[tuple[str, str]]:
    search, whole, order = solution.search, solution.whole, list(_decisions(solution.search))
    claims = _claims(solution, written)
    soft = [node for node, claim in claims.items() if claim and _is_fail_soft(search, node, claim)]

    def touched(node: int, move: int | None) -> bool:
        if move is None:
            return node in claims
        if (branch := solution.branch(node, move)) not in solution.pruned:
            return branch in pruned
        inside = bottom_up(whole, solution.branches[branch])
        return any(solution.branch_to[n] in pruned or whole.name(n) in written for n in inside)

    # A branch that is not marked is no mistake until the student has gone past it.
    reached = max((n for n, step in enumerate(order) if touched(*step)), default=-1)
    for node, move in order[: reached + 1]:
        if move is not None:
            branch = solution.branch(node, move)
            if branch in pruned and branch not in solution.pruned:
                yield branch, f"{branch} should not be pruned. {_why_search(solution, node, move)}"
            elif branch in solution.pruned and branch not in pruned:
                yield branch, f"{branch} should be pruned. {_why_prune(solution, node)}"
        elif node in claims:
            # α or β in place of a value is right only on a sheet that is fail-hard throughout.
            hard = all(_cut_by_leaf(search, n) and not _cut_by_leaf(search, node) for n in soft)
            claim, name = claims[node], search.name(node)
            if claim is None or not _is_right(search, node, claim, hard):
                yield name, _wrong_value(solution, node, claim, written[name])


def _claims(solution: Solution, written: Mapping[str, str]) -> dict[int, Claim | None]:
    """A leaf such as 1/3 is shown rounded, so a number copied from a leaf means that leaf."""
    values = list(map(solution.whole.value, solution.leaves))
    # A Fraction is shown as 7/3, and that is read as a float.
    shown = {value_text(float(v) if isinstance(v, Fraction) else v): v for v in values}

    def meant(node: int, claim: Claim | None) -> Claim | None:
        if claim is None:
            return None
        ends = [x if x in values else shown.get(value_text(x), x) for x in (claim.low, claim.high)]
        if solution.has_chance and claim.low == claim.high:
            ends = [_unrounded(claim.low, solution.search, node)]
        return replace(claim, low=ends[0], high=ends[-1])

    inner = solution.visited.items()
    return {node: meant(node, read_claim(written[name])) for name, node in inner if name in written}


def _unrounded(number: float, search: SearchTree, node: int) -> float:
    """The value that the student means. A long decimal may be rounded to two places."""
    if abs(number) == inf:
        return number
    finite = [value for value in map(search.value, bottom_up(search, node)) if abs(value) < inf]
    rounded = any(abs(value - round(value, 2)) > 1e-9 for value in finite)
    rivals = [node] if search.role(node) == "chance" else [node, *search.children(node)]
    values: list[float] = list(map(search.value, rivals))
    for value in sorted(values, key=lambda value: round(abs(value - number), 9)):
        slack = min(0.0101, 0.05 * abs(value)) if rounded else 0
        if isclose(value, number, abs_tol=slack + 1e-12):
            return value
    return number


def _window(search: SearchTree, node: int) -> tuple[float, float]:
    alpha, beta = search.window(node)
    return (-inf, inf) if alpha is None else (alpha, beta)


def _fail_hard(search: SearchTree, node: int) -> float:
    alpha, beta = _window(search, node)
    return min(max(alpha, search.value(node)), beta)


def _is_fail_soft(search: SearchTree, node: int, claim: Claim) -> bool:
    value = search.value(node)
    return value != _fail_hard(search, node) and value in (claim.low, claim.high)


def _cut_by_leaf(search: SearchTree, node: int) -> bool:
    """Fail-hard code that ends in `return alpha` hands such a leaf back as it is."""
    (alpha, beta), value = _window(search, node), search.value(node)
    cuts = value > beta if search.role(node) == "max" else value < alpha
    return cuts and not search.has_children(search.best_child(node) or node)


def _is_right(search: SearchTree, node: int, claim: Claim, hard: bool) -> bool:
    if claim.bare:
        return claim.low == search.value(node) or (hard and claim.low == _fail_hard(search, node))
    alpha, beta = _window(search, node)
    enough = claim.low == claim.high or claim.high <= alpha or claim.low >= beta
    return enough and claim.covers(*search.value_range(node))


def _wrong_value(solution: Solution, node: int, claim: Claim | None, text: str) -> str:
    search, whole, children = solution.search, solution.whole, list(solution.search.children(node))
    name, role, value = search.name(node), search.role(node), search.value(node)
    label, bound = search.label(node), search.bound(node)
    if claim is None:
        advice = "Write a number, or a bound such as <= 2 or >= 5."
        if role == "chance":
            advice = "Work the sum out, and write one number, such as 2.1 or 7/3."
        return f"Cannot read “{text[:LONGEST]}” at {name}. {advice}"
    if role == "chance" and value not in (claim.low, claim.high):
        return _wrong_average(search, node, claim.low, text)
    wants, other = ("largest", "smallest") if role == "max" else ("smallest", "largest")
    labels = listed(list(map(search.label, children)))
    mover = who(search, node)
    rule = f"{name} is a {mover} node, so it takes the {wants} of {labels}"
    if mover.lower() != role:
        rule = f"At {name}, {mover} takes the {wants} of {labels}"
    number = claim.high if claim.low == -inf else claim.low
    if number == value and bound == "exact":
        return f"The search learns the exact value of {name}, so write {label}, not a bound."
    if number == value:
        side = "lower" if bound == "upper" else "higher"
        return (
            f"The number at {name} is right, but not the sign. Its true value could be "
            f"{value_text(number)} or, because of what was pruned, {side}: write {label}."
        )
    if number == (min if role == "max" else max)(map(search.value, children)):
        return f"{rule}, not the {other}."
    cut = (solution.branches[b] for n in bottom_up(search, node) for b in solution.pruned_at(n))
    hidden = [whole.value(n) for top in cut for n in bottom_up(whole, top)]
    if number in hidden and bound != "exact":
        return (
            f"The search never sees {value_text(number)} below {name}: it lies in a pruned branch. "
            f"From {labels}, it knows only that {name} is {label}."
        )
    mixed = f" Fail-hard alpha-beta would return {text}, but your other values are fail-soft."
    hint = mixed if claim.bare and number == _fail_hard(search, node) else ""
    return f"{rule}. That gives {label}, not {text}.{hint}"


def _wrong_average(search: SearchTree, node: int, number: float, text: str) -> str:
    right, values = search.value(node), list(map(search.value, search.children(node)))
    count = len(values)
    slips = {
        "Nobody chooses here, so it is not the largest value.": max(values),
        "Nobody chooses here, so it is not the smallest value.": min(values),
        "The outcomes are not equally likely, so it is no plain average.": sum(values) / count,
        "The probabilities already add up to 1, so do not divide again.": right / count,
        "Multiply each value by its probability before you add.": sum(values),
    }
    why = next((slip for slip, value in slips.items() if abs(value - number) < 0.006), "")
    if not why and abs(right - number) < 0.06 and round(right, 2) != round(right, 6):
        why = "Round to two decimal places or more, or write a fraction."
    name, total = search.name(node), sum_text(search, node)
    return f"{name} is a chance node, so it is worth {total}, not {text}. {why}".strip()


def _why_search(solution: Solution, node: int, move: int) -> str:
    if not solution.pruning:
        return f"Plain {solution.algorithm} looks at every branch."
    if move == 0:
        return "A node that is visited always searches its first branch."
    search, after = solution.search, solution.branch(node, move - 1)
    alpha, beta = search.window(list(search.children(node))[move])
    text = f"At {search.name(node)}, after {after}, {window_text(alpha, beta)}."
    if alpha == beta:
        return f"{text} With the rule α > β a tie is not enough; the rule α ≥ β would prune here."
    other, is_open = ("min", beta == inf) if search.role(node) == "max" else ("max", alpha == -inf)
    if is_open:
        other = who(search, node, other)
        return f"{text} Higher up, {other} is not yet sure of anything, so any value could matter."
    return f"{text} α is still below β, so a value between them would matter."


def _why_prune(solution: Solution, node: int) -> str:
    search, after = solution.search, solution.branch(node, skipped(solution.search, node)[0] - 1)
    alpha, beta = search.window(node, search.cut_at(node))
    tie = " With this rule a tie is enough." if alpha == beta else ""
    return (
        f"At {search.name(node)}, after {after}, {window_text(alpha, beta)}, "
        f"so {solution.rule}.{tie} {why_cut(search, node)}"
    )


def _remark(solution: Solution, written: Mapping[str, str]) -> str:
    """A bare number is right for a bound, but the student should know what it stands for."""
    search = solution.search
    for node, claim in _claims(solution, written).items():
        name, label = search.name(node), search.label(node)
        if claim and claim.bare and claim.low != search.value(node):
            return f" Your values are fail-hard; fail-soft, {name} is {label}."
        if claim and claim.bare and search.bound(node) != "exact":
            return f" Note that {name} is only a bound: {label}."
    return ""

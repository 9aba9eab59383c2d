"""Predict mode: what to ask the room just as a value comes back, and what the answer is.

A question belongs to the step at which a child returns, before its parent has used the value.
In a Monte Carlo search, it belongs to the step before a selection.
"""

from math import inf
from typing import Any, Literal, NamedTuple

from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.moves import call_text, place_text
from gomoku_edu.tracing.scores import leading, score_for, weighted_sum
from gomoku_edu.tracing.search_tree import NEVER, SearchTree

Kind = Literal["cutoffs", "returns", "selections"]
KINDS = ("cutoffs", "returns", "selections")
CUT_OFF, GO_ON = "Cut off", "Go on"
MOST_CHOICES = 5


class Question(NamedTuple):
    """About `node`, asked at `step`. The step called `reveal` shows the outcome."""

    kind: Kind
    node: int
    step: int
    reveal: int
    text: str
    choices: list[str]
    right: str
    reason: str


def questions_at(tree: SearchTree, step: int) -> list[Question]:
    """Whether it cuts off, if it might; and then what it returns, if this was its last child.

    >>> from gomoku_edu import Tree, alphabeta, trace
    >>> tree = trace(alphabeta, Tree([[3, 12], [2, 4]]))._tree
    >>> [(each.text, each.right) for each in questions_at(tree, tree.left_at(3))]
    [('b2 comes back with 12. What does B return?', '3')]
    """
    if tree.samples:
        return _about_a_selection(tree, step)
    child = tree.node_at(step)
    if step != tree.left_at(child) or child == 0:
        return []
    node = tree.parent(child)
    for later in range(step + 1, tree.steps):
        if tree.node_at(later) != node:
            return _going_on(tree, child, later - 1)
        if later == tree.left_at(node):
            break
    asked, answer = [], tree.value(node) if tree.neutral else tree.score(node)
    if (cut := tree.cut_at(node)) != NEVER:
        asked.append(_about_a_cutoff(tree, child, cut, CUT_OFF, tree.sentence(cut)))
    if tree.left_at(node) != NEVER and answer is not None:
        asked.append((_about_the_result if tree.neutral else _about_the_value)(tree, child))
    return asked


def question_at(tree: SearchTree, step: int, predict: Any) -> Question | None:
    """The one that this setting of `predict` asks."""
    asked = questions_at(tree, step) if predict else []
    return next((each for each in asked if predict in (True, each.kind)), None)


def next_question(tree: SearchTree, step: int, predict: Any) -> int:
    """The next step that has one, or else the last step."""
    last = tree.steps - 1
    if predict == "cutoffs" and not (tree.cutoffs or has_window(tree)):
        return last
    return next((each for each in range(step + 1, last) if question_at(tree, each, predict)), last)


def has_window(tree: SearchTree) -> bool:
    """A root often has no α and β of its own, so its first child is asked too."""
    firsts = tree.outline[:2]
    return any(None not in tree.window(node, tree.entered_at(node)) for node in firsts)


def _about_a_selection(tree: SearchTree, step: int) -> list[Question]:
    """Nothing is asked where luck decides, or where UCB does not name one child."""
    if step + 1 == tree.steps or tree.phase(step + 1) != "select":
        return []
    node, chosen = tree.node_at(step), tree.node_at(step + 1)
    choice = tree.selection(node, step)
    ranked = sorted((round(terms.ucb, 3) for terms in choice.terms), reverse=True)
    if tree.role(node) == "chance" or len(ranked) < 2 or ranked[0] == ranked[1]:
        return []
    choices = [tree.move_name(terms.node) for terms in leading(choice, MOST_CHOICES, chosen)]
    who, where = tree.view(chosen), place_text(tree, node)
    text = f"Iteration {tree.iteration_at(step):,}: which child does UCB select for {who} {where}?"
    right, reason = tree.move_name(chosen), tree.sentence(step + 1)
    return [Question("selections", node, step, step + 1, text, choices, right, reason)]


def _going_on(tree: SearchTree, child: int, reveal: int) -> list[Question]:
    """With nothing at the window's far end there could be no cutoff, so nothing is asked."""
    node = tree.parent(child)
    alpha, beta = tree.window(node, reveal)
    if alpha is None or beta is None or (role := tree.role(node)) not in ("max", "min"):
        return []
    if abs(beta if role == "max" else alpha) == inf:
        return []
    low, high = f"α = {value_text(alpha)}", f"β = {value_text(beta)}"
    if alpha < beta:
        reason = f"{low} is still below {high}, so the next move could still matter."
    elif alpha == beta and tree.cutoff == ">":
        reason = f"{low} only equals β, and this search cuts off when α > β."
    else:
        reason = f"{low} has reached {high}, so it could have stopped, but this code does not."
    return [_about_a_cutoff(tree, child, reveal, GO_ON, reason)]


def _about_a_cutoff(tree: SearchTree, child: int, reveal: int, right: str, reason: str) -> Question:
    node = tree.parent(child)
    text = f"{_arrival(tree, child)} Does {call_text(tree, node)} cut off, or go on?"
    reason = ("It goes on: " if right == GO_ON else "It cuts off: ") + reason
    return Question(
        "cutoffs", node, tree.left_at(child), reveal, text, [CUT_OFF, GO_ON], right, reason
    )


def _about_the_value(tree: SearchTree, child: int) -> Question:
    node = tree.parent(child)
    value, role = tree.score(node), tree.role(node)
    seen = [score_for(tree, each, tree.view(node)) for each in tree.children(node)]
    choose = {"max": max, "min": min}.get(role or "")
    choices, reason = [], tree.sentence(tree.left_at(node))
    if choose and None not in seen:
        choices = _choices(seen, value)
        if choose(seen) == value:
            reason = _chosen(tree, node, seen)
    elif role == "chance" and tree.name(node) and (terms := weighted_sum(tree, node)):
        reason = f"{tree.name(node)} returns the average: {terms} = {value_text(value)}."
    asking = f"What does {call_text(tree, node)} return?" if node else "What is the root worth?"
    text, right = f"{_arrival(tree, child)} {asking}", value_text(value)
    return Question(
        "returns", node, tree.left_at(child), tree.left_at(node), text, choices, right, reason
    )


def _about_the_result(tree: SearchTree, child: int) -> Question:
    """A recursion that chooses no move may return anything, so there are no choices."""
    node, step = tree.parent(child), tree.left_at(child)
    name, end = tree.move_name(child), tree.left_at(node)
    text = f"{name} comes back with {tree.label(child)}. What does {call_text(tree, node)} return?"
    return Question("returns", node, step, end, text, [], tree.label(node), tree.sentence(end))


def _choices(seen: list[Any], value: Any) -> list[str]:
    """The right value among the tempting ones: the two extremes, and the latest to come back."""
    tempting = dict.fromkeys([value, min(seen), max(seen), *reversed(seen)])
    texts = list(dict.fromkeys(map(value_text, sorted(list(tempting)[:MOST_CHOICES]))))
    return texts if len(texts) > 1 else []


def _chosen(tree: SearchTree, node: int, seen: list[Any]) -> str:
    value = value_text(tree.score(node))
    rule = "MAX takes the largest" if tree.role(node) == "max" else "MIN takes the smallest"
    if tree.negamax:
        rule = "negamax turns each sign round, and takes the largest"
    among = ", ".join(map(value_text, seen)) if len(seen) <= 6 else f"its {len(seen)} values"
    doubt = "" if tree.bound(node) == "exact" else " After a cutoff, the true value may differ."
    return f"{_subject(tree, node)} returns {value}: {rule} of {among}.{doubt}"


def _arrival(tree: SearchTree, child: int) -> str:
    value = tree.score(child)
    brings = "" if value is None else f" with {value_text(value)}"
    return f"{tree.move_name(child)} comes back{brings}."


def _subject(tree: SearchTree, node: int) -> str:
    """To start a sentence. A lecturer's own name for the node keeps its case."""
    return tree.name(node) or call_text(tree, node).replace("the", "The", 1)

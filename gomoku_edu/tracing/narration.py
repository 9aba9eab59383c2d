"""One plain sentence for each step: what just happened, and why."""

from math import inf
from typing import Any, NamedTuple

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.search.values import Ending, plies_text, probability_text, value_text
from gomoku_edu.tracing import log as steps
from gomoku_edu.tracing.bounds import bound, bound_setter, value_label
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.moves import call_text, legal_moves, path_text, skipped
from gomoku_edu.tracing.scores import (
    counted,
    is_number,
    number_text,
    plain_text,
    score_for,
    weighted_sum,
)
from gomoku_edu.tracing.search_tree import NEVER
from gomoku_edu.tracing.snapshot import RAISED


class Sides(NamedTuple):
    """What to call the side to move, the other side, and the one whose score the value is."""

    mover: str
    other: str
    owner: str


def sentence(log: Log, step: int) -> str:
    """What happened at this step."""
    if log.neutral and log.kinds[step] in (steps.ENTER, steps.LEAF, steps.LEAVE):
        return _plainly(log, log.nodes[step], log.kinds[step])
    text = _TELLERS[log.kinds[step]](log, log.nodes[step], step)
    return "The" + text[3:] if text.startswith("the ") else text


def sides(log: Log, node: int) -> Sides:
    if log.player(node):
        mover = log.position(node).to_move
        return Sides(*(log.called(each, node) for each in (mover, mover.opponent, log.view(node))))
    if log.chooser(node) is None:
        return Sides("the function", "the opponent", "MAX")
    if log.negamax:
        owner = "the mover" if log.maximises(node) else "the opponent"
        return Sides("the mover", "the opponent", owner)
    return Sides("MAX", "MIN", "MAX") if log.maximises(node) else Sides("MIN", "MAX", "MAX")


def _owner(log: Log, node: int) -> str:
    """Whose score the node's value is."""
    return log.called(log.view(node), node) if log.player(node) else log.view(node).name


def _cut(log: Log, node: int, step: int) -> str:
    """Why the rest of this node's moves were skipped."""
    (mover, other, owner), count = sides(log, node), len(skipped(log, node))
    rest = f"{mover}'s other " + ("move" if count == 1 else counted(count, "move"))
    rest = rest if count else "any other moves"
    setter, best = bound_setter(log, node), log.best_child(node)
    if (chooser := log.chooser(node)) is None:
        return f"The call ends with {rest} not visited."
    if score_for(log, node, chooser) == inf:
        return f"{mover} has found a win here, and nothing beats a win, so {rest} cannot matter."
    if setter is None or best is None:
        if not log.watched:
            return f"α {'>' if log.cutoff == '>' else '≥'} β here, so {rest} cannot matter."
        if any(each.node == node and each.rule == "cutoff" for each in log.findings):
            return f"The call ends with {rest} not visited, which no value found so far justifies."
        return f"The function's own test ends the loop, with {rest} not visited."
    here, there = (number_text(score_for(log, each, log.view(node))) for each in (best, setter))
    if log.maximises(node):
        return (
            f"{mover} can get {here} here, but {other} can already hold {mover} to "
            f"{there} elsewhere, so {rest} cannot matter."
        )
    return (
        f"{mover} can hold {owner} to {here} here, and {owner} already has {there} elsewhere, "
        f"so {rest} cannot matter."
    )


def _plainly(log: Log, node: int, kind: int) -> str:
    """A recursion that chooses no move only calls and returns."""
    call, value, parent = call_text(log, node), value_label(log, node), log.parents[node]
    subject = call if log.is_call_tree else call.replace("the", "The", 1)
    if kind != steps.ENTER and value == RAISED:
        return f"{subject} ends with an exception."
    if kind == steps.LEAF:
        return f"{subject} needs no other call: its answer is {value}."
    if kind == steps.LEAVE and node:
        return f"{subject} returns {value} to {call_text(log, parent)}."
    if kind == steps.LEAVE:
        return f"{subject} returns {value}. That took {counted(log.size(0), 'call')} in all."
    if node == 0:
        return f"{subject} begins."
    if log.is_call_tree:
        return f"{log.name(parent)} calls {call}, and waits for its answer."
    if log.player(node):
        return _entered(log, node, log.entered[node])
    return f"A new call begins, after {log.move_name(node)}."


def _entered(log: Log, node: int, step: int) -> str:
    (mover, _, owner), role = sides(log, node), log.role(node)
    wants = f"{mover} is to move" if log.player(node) else ""
    if role == "chance":
        wants = "chance decides here, so the value is an average"
    elif log.chooser(node):
        wish = "highest" if role == "max" else "lowest"
        who = "the player to move there" if mover == "the mover" else f"{mover} is to move, and"
        wants = f"{who} wants the {wish} value"
        wants += f" for {owner}" if log.player(node) else ""
    ending = f": {wants}." if wants and not log.reason(node) else "."
    if node == 0:
        return "The search starts" + ending
    if log.moves[node] is None and node in log.positions:
        if log.move_name(node) == "no move":
            return "The function calls itself on the same position: no move was played."
        return "The function calls itself on a position that no legal move leads to."
    parent, odds = log.parents[node], log.probability(node)
    tries = (
        f"{sides(log, parent).mover} {'plays' if log.neutral else 'tries'} {log.move_name(node)}"
    )
    if log.role(parent) == "chance":
        tries = f"Chance gives {log.move_name(node)}"
        tries += "" if odds is None else f", with probability {probability_text(odds)}"
    return f"{tries}, and a new call begins{ending}"


def _listed(log: Log, node: int, step: int) -> str:
    position, listed = log.position(node), log.listed(node) or ()
    mover, count, legal = sides(log, node).mover, len(listed), len(legal_moves(log, node))
    if log.role(node) == "chance":
        return f"Chance has {counted(count, 'outcome')} here, and each counts by its probability."
    if not isinstance(position, Board):
        if count < legal:
            return f"{mover} will consider {count} of the {legal} legal moves."
        return f"{mover} has {counted(count, 'move')} to try."
    if count >= legal:
        cells = "the one empty cell" if legal == 1 else f"all {legal} empty cells"
        return f"{mover} will consider {cells}."
    if position.stones and set(listed) == set(adjacent_moves(position)):
        return f"{count} of {legal} empty cells touch a stone, so {mover} will consider only those."
    return f"{mover} will consider {count} of the {legal} empty cells."


def _leaf(log: Log, node: int, step: int) -> str:
    position, reason, view = log.position(node), log.reason(node), _owner(log, node)
    value = value_label(log, node)
    if reason == "leaf":
        return f"The function looks no deeper here: its answer is {value}."
    if reason == "finished":
        ending = "The game is over"
        if isinstance(position, Board):
            winner = position.winner
            ending = f"{log.called(winner, node)} has won" if winner else "It is a draw"
        if log.watched:
            return f"{ending}, and the function's answer is {value}."
        return f"{ending}, which is worth {value_text(log.values[node])} to {view}."
    if reason == "table":
        return (
            f"This position was searched before, so the table gives its value: {value} for {view}."
        )
    if log.watched:
        return f"The game is not over, but the function looks no deeper: its answer is {value}."
    return f"The depth is used up, so the position is estimated: {value} for {view}."


def _better(log: Log, node: int, step: int) -> str:
    child = log.best_child(node, step)
    if child is None:
        return "That is the best move so far."
    (mover, other, owner), view = sides(log, node), log.view(node)
    number, before = score_for(log, child, view), log.best_child(node, step - 1)
    if number is None:
        return f"{log.move_name(child)} is {mover}'s best move so far."
    text = f"{log.move_name(child)} is {mover}'s best so far: {number_text(number)}"
    if negated := log.view(child) is not view:
        text += f" for {owner}, which is minus its value for {other if owner == mover else mover}"
    if before is not None and (old := score_for(log, before, view)) is not None:
        text += "," if negated else " is"
        text += f" {'higher' if log.maximises(node) else 'lower'} than {number_text(old)}"
    moved = _window_change(log, node, step)
    return f"{text}, so {moved}." if moved else text + "."


_NARROWING = {("α", True): "rises to", ("β", False): "falls to"}


def _window_change(log: Log, node: int, step: int) -> str:
    edges = zip("αβ", log.window(node, step - 1), log.window(node, step), strict=True)
    return " and ".join(
        f"{name} {_NARROWING.get((name, new > old), 'is now')} {number_text(new)}"
        for name, old, new in edges
        if old is not None and new is not None and (new > old or new < old)
    )


def _left(log: Log, node: int, step: int) -> str:
    value = _answer(log, node)
    if log.role(node) == "chance" and (terms := weighted_sum(log, node)):
        call = f"The call after {log.move_name(node)}" if node else "The search is over: it"
        return f"{call} returns the average: {terms} = {value_label(log, node)}."
    if node == 0:
        return _conclusion(log, value)
    parent = log.parents[node]
    if log.values[node] is None and log.score(node) is None and log.role(parent):
        return f"The call after {log.move_name(node)} gives back None: is a `return` missing?"
    whose = f" (for {_owner(log, node)})" if log.negamax and log.player(node) else ""
    text = f"The call after {log.move_name(node)} returns {value}{whose}"
    best = log.best_child(parent, step)
    if log.improved_at(node) == NEVER and best is not None and log.score(node) is not None:
        mover, held = sides(log, parent).mover, score_for(log, best, log.view(parent))
        rival = f"the {_text(held)} from {log.move_name(best)}"
        return f"{text}, which is no better for {mover} than {rival}."
    is_bound = bound(log, node) != "exact" and (not log.watched or bool({"≤", "≥"} & set(value)))
    return text + (": a bound, not an exact value." if is_bound else ".")


def _answer(log: Log, node: int) -> str:
    """What the call returned, and its score if that is only a part of it."""
    returned, number = log.values[node], log.score(node)
    if number is None or (is_number(returned) and returned == number):
        return value_label(log, node)
    return f"{plain_text(returned, log.position(node))}, with the score {value_label(log, node)}"


def _conclusion(log: Log, value: str) -> str:
    best, number = log.best_child(0), log.values[0]
    if log.watched or best is None:
        return f"The search is over: it returns {value}."
    text = f"The search is over: {sides(log, 0).mover} plays {log.move_name(best)}"
    if isinstance(number, Ending):
        winner = log.me if number == inf else log.me.opponent
        return f"{text}, and {log.called(winner, 0)} wins in {plies_text(number.plies)}."
    return f"{text}, and the position is worth {value} to {log.called(log.me, 0)}."


def _updated(log: Log, node: int, step: int) -> str:
    changes = ", and ".join(f"{name} to {text}" for name, text in log.changed_variables(step))
    line = log.calls[step][-1].line if log.watched and log.calls[step] else 0
    if moved := _window_change(log, node, step):
        return f"{moved}, at line {line}." if line else f"{moved}."
    return f"Line {line} sets {changes}." if changes else "The function stores the answer."


def explain_cut(log: Log, node: int) -> tuple[str, int | None]:
    """Why the moves were skipped, and which node set the bound."""
    setter = bound_setter(log, node)
    source = "" if setter is None else f" That bound comes from {path_text(log, setter)}."
    return sentence(log, log.cut_at(node)) + source, setter


def _text(number: Any) -> str:
    return "answer" if number is None else number_text(number)


_TELLERS = {
    steps.ENTER: _entered,
    steps.LISTED: _listed,
    steps.LEAF: _leaf,
    steps.BETTER: _better,
    steps.CUTOFF: _cut,
    steps.LEAVE: _left,
    steps.UPDATE: _updated,
}

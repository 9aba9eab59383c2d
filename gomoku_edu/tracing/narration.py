"""One plain sentence for each step: what just happened, and why."""

from math import inf
from typing import Any

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.search.values import Ending, plies_text, value_text
from gomoku_edu.tracing import log as steps
from gomoku_edu.tracing.bounds import bound, bound_setter, value_label
from gomoku_edu.tracing.log import NEVER, Log
from gomoku_edu.tracing.node import path_text
from gomoku_edu.tracing.scores import is_win, move_text, number_text, score, score_for

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def sentence(log: Log, step: int) -> str:
    """What happened at this step."""
    return _TELLERS[log.kinds[step]](log, log.nodes[step], step)


def not_considered(log: Log, node: int) -> int:
    """How many legal moves were left off this node's list."""
    listed = log.listed(node)
    if listed is None:
        return 0
    return sum(move not in listed for move in log.position(node).legal_moves())


def why_not_considered(log: Log, node: int) -> str:
    count = not_considered(log, node)
    return (
        f"{_count(count, 'legal move').capitalize()} never made the list of moves to try. "
        "Unlike a cutoff, leaving moves out can change the value."
    )


def why_cut(log: Log, node: int, step: int = 0) -> str:
    """Why the rest of this node's moves were skipped."""
    mover, count = log.position(node).to_move, len(log.skipped(node))
    rest = f"{mover}'s other " + ("move" if count == 1 else _count(count, "move"))
    setter, best = bound_setter(log, node), log.best_child(node)
    if log.neutral:
        return f"The call ends with {rest} not visited."
    if is_win(log, node):
        return f"{mover} has found a win here, and nothing beats a win, so {rest} cannot matter."
    if setter is None or best is None:
        if not log.watched:
            return f"α ≥ β here, so {rest} cannot matter."
        return f"The call ends with {rest} not visited, which no value found so far justifies."
    view = log.view(node)
    here, there = (number_text(score_for(log, each, view)) for each in (best, setter))
    if mover is view:
        return (
            f"{mover} can get {here} here, but {mover.opponent} can already hold {mover} to "
            f"{there} elsewhere, so {rest} cannot matter."
        )
    return (
        f"{mover} can hold {view} to {here} here, and {view} already has {there} elsewhere, "
        f"so {rest} cannot matter."
    )


def _entered(log: Log, node: int, step: int) -> str:
    position = log.position(node)
    mover, view = position.to_move, log.view(node)
    wish = "highest" if mover is view else "lowest"
    wants = f"{mover} is to move, and wants the {wish} value for {view}"
    if log.neutral:
        wants = f"{mover} is to move"
    if node == 0:
        return "The search starts" + ("." if position.is_over else f": {wants}.")
    if log.moves[node] is None and node in log.positions:
        if move_text(log, node) == "no move":
            return "The function calls itself on the same position: no move was played."
        return "The function calls itself on a position that no legal move leads to."
    tries = f"{log.position(log.parents[node]).to_move} tries {move_text(log, node)}"
    return f"{tries}, and a new call begins" + ("." if log.reason(node) else f": {wants}.")


def _listed(log: Log, node: int, step: int) -> str:
    position, listed = log.position(node), log.listed(node) or ()
    mover, count, legal = position.to_move, len(listed), len(position.legal_moves())
    if not isinstance(position, Board):
        if count < legal:
            return f"{mover} will consider {count} of the {legal} legal moves."
        return f"{mover} has {_count(count, 'move')} to try."
    if count >= legal:
        cells = "the one empty cell" if legal == 1 else f"all {legal} empty cells"
        return f"{mover} will consider {cells}."
    if position.stones and set(listed) == set(adjacent_moves(position)):
        return f"{count} of {legal} empty cells touch a stone, so {mover} will consider only those."
    return f"{mover} will consider {count} of the {legal} empty cells."


def _leaf(log: Log, node: int, step: int) -> str:
    position, reason, view = log.position(node), log.reason(node), log.view(node)
    value = value_label(log, node)
    if reason == "finished":
        ending = "The game is over"
        if isinstance(position, Board):
            ending = f"{position.winner} has won" if position.winner else "It is a draw"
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
    mover, view = log.position(node).to_move, log.view(node)
    number, before = score_for(log, child, view), log.best_child(node, step - 1)
    if number is None:
        return f"{move_text(log, child)} is {mover}'s best move so far."
    text = f"{move_text(log, child)} is {mover}'s best so far: {number_text(number)}"
    if log.negamax:
        text += f" for {mover}, which is minus its value for {mover.opponent}"
    if before is not None and (old := score_for(log, before, view)) is not None:
        text += "," if log.negamax else " is"
        text += f" {'higher' if mover is view else 'lower'} than {number_text(old)}"
    if not log.watched and window(log, node, step) != window(log, node, step - 1):
        text += f", so {'α rises' if mover is view else 'β falls'} to {number_text(number)}"
    return text + "."


def _left(log: Log, node: int, step: int) -> str:
    value = value_label(log, node)
    if node == 0:
        return _conclusion(log, value)
    if log.watched and log.values[node] is None and not log.neutral:
        return f"The call after {move_text(log, node)} gives back None: is a `return` missing?"
    parent = log.parents[node]
    whose = f" (for {log.view(node)})" if log.negamax else ""
    text = f"The call after {move_text(log, node)} returns {value}{whose}"
    best = log.best_child(parent, step)
    if log.improved_at(node) == NEVER and best is not None and score(log, node) is not None:
        mover, held = log.position(parent).to_move, score_for(log, best, log.view(parent))
        rival = f"the {_text(held)} from {move_text(log, best)}"
        return f"{text}, which is no better for {mover} than {rival}."
    return text + (": a bound, not an exact value." if bound(log, node) != "exact" else ".")


def _conclusion(log: Log, value: str) -> str:
    best, number = log.best_child(0), log.values[0]
    if log.watched or best is None:
        return f"The search is over: it returns {value}."
    text = f"The search is over: {log.position(0).to_move} plays {move_text(log, best)}"
    if isinstance(number, Ending):
        winner = log.me if number == inf else log.me.opponent
        return f"{text}, and {winner} wins in {plies_text(number.plies)}."
    return f"{text}, and the position is worth {value} to {log.me}."


def _updated(log: Log, node: int, step: int) -> str:
    changes = ", and ".join(f"{name} to {text}" for name, text in changed_variables(log, step))
    line = log.calls[step][-1].line if log.watched and log.calls[step] else 0
    return f"Line {line} sets {changes}." if changes else "The function stores the answer."


def changed_variables(log: Log, step: int) -> list[tuple[str, str]]:
    """The variables of a watched function that this step gave new values."""
    if not log.watched or log.kinds[step] not in (steps.UPDATE, steps.BETTER):
        return []
    came_back = log.kinds[step - 1] == steps.LEAVE
    before = log.callers[log.nodes[step - 1]] if came_back else log.calls[step - 1]
    if not (before and log.calls[step]):
        return []
    return [pair for pair in log.calls[step][-1].variables if pair not in before[-1].variables]


def window(log: Log, node: int, step: int) -> tuple[Any, Any]:
    """α and β of one of our own searches at this step."""
    alpha, beta, best = log.alphas[node], log.betas[node], log.best_child(node, step)
    if alpha is None or beta is None or best is None:
        return alpha, beta
    if log.maximises(node):
        return max(alpha, log.values[best]), beta
    return alpha, min(beta, log.values[best])


def explain_cut(log: Log, node: int) -> str:
    """Why the moves were skipped, and which node set the bound."""
    setter = bound_setter(log, node)
    source = "" if setter is None else f" That bound comes from {path_text(log, setter)}."
    return why_cut(log, node) + source


def _count(number: int, noun: str) -> str:
    return f"{_SMALL[number] if number < 10 else number} {noun}{'' if number == 1 else 's'}"


def _text(number: Any) -> str:
    return "answer" if number is None else number_text(number)


_TELLERS = {
    steps.ENTER: _entered,
    steps.LISTED: _listed,
    steps.LEAF: _leaf,
    steps.BETTER: _better,
    steps.CUTOFF: why_cut,
    steps.LEAVE: _left,
    steps.UPDATE: _updated,
}

"""One plain sentence for each step of a Monte Carlo search."""

from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import probability_text, value_text
from gomoku_edu.tracing.monte_carlo.log import MonteCarloLog, Round
from gomoku_edu.tracing.scores import counted, same_number, ucb_sum, wins_number


def sentence(log: MonteCarloLog, step: int) -> str:
    phase, node = log.moment(step)
    if node and log.role(log.parent(node)) == "chance" and phase in ("select", "expand"):
        odds = probability_text(log.probability(node) or 0)
        news = " It has no node yet, so one is added." * (phase == "expand")
        return (
            f"{phase.capitalize()}: nobody chooses here. Chance gives {log.move_name(node)}, "
            f"with probability {odds}.{news}"
        )
    return _TELLERS[phase](log, node, step)


def _start(log: MonteCarloLog, node: int, step: int) -> str:
    text = f"Iteration {log.iteration_at(step):,} starts at the root"
    if log.role(0) == "chance":
        return f"{text}, where chance decides."
    if log.phase(step + 1) == "select":
        return f"{text}. Each of its moves has been tried, so UCB will select one."
    untried = counted(log.selection(0, step).untried, "untried move")
    return f"{text}. It has {untried}, so there is nothing to select."


def _select(log: MonteCarloLog, node: int, step: int) -> str:
    choice, name = log.selection(log.parent(node), step), log.move_name(node)
    who = log.called(log.view(node), choice.node)
    if len(choice.terms) == 1:
        return f"Select {name}: it is {who}'s only move to try."
    [own] = [terms for terms in choice.terms if terms.node == node]
    visits, ties = log.count(node, step)[0], sum(same_number(t.ucb, own.ucb) for t in choice.terms)
    bonus = f"{choice.exploration:.3g} × √(ln {choice.visits} / {visits})"
    tied = f", tied with {counted(ties - 1, 'other')}" * (ties > 1)
    return (
        f"Select {name}, whose UCB is the highest for {who}{tied}: "
        f"{log.label(node, step)} + {bonus} = {ucb_sum(own)}."
    )


def _expand(log: MonteCarloLog, node: int, step: int) -> str:
    parent, name = log.parent(node), log.move_name(node)
    untried, who = log.selection(parent, step).untried, log.called(log.view(node), parent)
    if untried == 1:
        return f"Expand: {name} is {who}'s only untried move here, so it gets a node."
    return f"Expand: {name} is picked from {who}'s {untried} untried moves here, and gets a node."


def _simulate(log: MonteCarloLog, node: int, step: int) -> str:
    playout, ending = log.playout(step), _ending(log, node, log.rounds[log.iteration_at(step) - 1])
    if not playout or not playout.length:
        return f"Simulate: the game is already over here, so there is nothing to play. {ending}"
    names = f" ({', '.join(playout.names)}{', …' * (playout.length > len(playout.names))})"
    moves = counted(playout.length, "move") + names * (not playout.stones)
    return f"Simulate: a playout of {moves} finishes the game, and adds no node. {ending}"


def _ending(log: MonteCarloLog, node: int, done: Round) -> str:
    x, o = (log.called(player, node) for player in Player)
    if not log.scaled:
        return {1: f"{x} wins.", 0: f"{o} wins.", 0.5: "It is a draw."}[done.reward]
    reward = wins_number(done.reward)
    return (
        f"It is worth {value_text(done.score)} to {x}: a reward of {reward}, on a scale of 0 to 1."
    )


def _back_up(log: MonteCarloLog, node: int, step: int) -> str:
    done, (x, o) = log.rounds[log.iteration_at(step) - 1], (log.called(p, node) for p in Player)
    text = (
        f"Back up: each of the {counted(len(log.lineage(node)), 'node')} on the path gets a visit"
    )
    if done.reward in (0, 1) and not log.scaled:
        text += f", and those that count {x if done.reward else o}'s wins get a win."
    elif not log.scaled:
        text += " and half a win."
    else:
        text += f". Those for {x} add {wins_number(done.reward)}, "
        text += f"and those for {o} add {wins_number(1 - done.reward)}."
    rescaled = " This is the largest score yet, so earlier wins and losses now count for less."
    return text + rescaled * (done.shrink != 1)


def _choose(log: MonteCarloLog, node: int, step: int) -> str:
    if not log.rounds:
        return "The game is over, so there is nothing to search."
    text = f"After {len(log.rounds):,} iteration{'s' * (len(log.rounds) > 1)}"
    best, who = log.best_child(0), log.called(log.view(0), 0)
    if best is None:
        return f"{text}, the root has {log.label(0)} for {who}. Chance moves, so nobody chooses."
    visits, wins = log.count(best)
    share = f"{who} won {wins / visits:.0%} of them"
    if log.scaled:
        share = f"an average reward of {wins / visits:.2f}"
    return (
        f"{text}, {who} plays {log.move_name(best)}. It has the most visits, {visits:,}, and "
        f"{share}. UCB has no say in this choice."
    )


_TELLERS = {
    "start": _start, "select": _select, "expand": _expand, "simulate": _simulate,
    "back up": _back_up, "choose": _choose,
}  # fmt: skip

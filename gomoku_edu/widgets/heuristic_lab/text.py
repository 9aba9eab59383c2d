"""What the heuristic lab says."""

import re
from collections.abc import Sequence
from fractions import Fraction

from gomoku_edu.labs.sums import Sums, Term, counts, line_name, total
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.search.result import SearchResult
from gomoku_edu.search.values import plies_text, value_text
from gomoku_edu.weights import difference, exact_sum


def several(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def read_weight(typed: str) -> float:
    """A number, as people type it.

    >>> read_weight(" 1,000 "), read_weight("−5"), read_weight("2.5"), read_weight("1/4")
    (1000, -5, 2.5, 0.25)
    """
    text = typed.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    if len(text) <= 60 and re.fullmatch(
        r"[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?)", text
    ):
        number = Fraction(text)
        return int(number) if number.denominator == 1 else float(number)
    advice = " Write a fraction with a point, as in 2.5." * ("," in text)
    raise ValueError(f"A weight is a number, so {typed.strip()!r:.24} was not used.{advice}")


def estimate_text(sums: Sums, player: Player) -> str:
    mine, theirs = sums.score(player), sums.score(player.opponent)
    taken = value_text(theirs) if theirs >= 0 else f"({value_text(theirs)})"
    lead = value_text(difference(mine, theirs))
    return f"Estimate for {player}: {value_text(mine)} − {taken} = {lead}"


def choice_text(sums: Sums, result: SearchResult | None, usual: SearchResult | None) -> str:
    """The move that these weights choose, beside the one that the usual weights do."""
    board = sums.board
    if board.is_over:
        ending = (
            f"{board.winner} has won, which is worth ∞" if board.winner else "A draw is worth 0"
        )
        return f"{ending}: a finished game is never estimated."
    if result is None or usual is None:
        return "Choosing a move…"
    move, value = board.move_name(result.move), value_text(result.value)
    text = f"At depth {result.depth}, {board.to_move} chooses {move} (boxed), value {value}"
    if result.ends_in:
        text += f": a {'win' if result.value > 0 else 'loss'} in {plies_text(result.ends_in)}"
    if usual.move != result.move:
        text += f". The usual weights choose {board.move_name(usual.move)}"
    return f"{text}."


def lines_text(sums: Sums, player: Player, shown: Sequence[Term]) -> list[str]:
    winnable = counts(sums.terms[player]).total()
    rest = difference(sums.score(player), total(shown))
    return [
        f"{player} can still win {winnable} of the {several(len(sums.board.lines), 'line')}.",
        f"Numbered below: {several(len(shown), 'line')}, worth {value_text(total(shown))}."
        + f" The rest add {value_text(rest)}." * bool(rest),
    ]


def cell_text(sums: Sums, player: Player, cell: Location) -> list[str]:
    terms = sums.through(cell, player)
    return [
        f"{sums.board.move_name(cell)} lies in {several(len(terms), 'line')}.",
        f"{player} can win {counts(terms).total()} of them, worth {value_text(total(terms))}. "
        f"{player.opponent} blocks the dotted ones.",
    ]


def gains_text(sums: Sums) -> list[str]:
    board, mover = sums.board, sums.board.to_move
    if board.is_over:
        return ["The game is over, so there are no moves.", "Click a stone to take it away."]
    best = max(sums.gains, key=sums.gains.__getitem__)
    after = Sums(board.play(best), sums.weights)
    gain, built = sums.gains[best], difference(after.score(mover), sums.score(mover))
    return [
        f"What each move would add to {mover}'s estimate",
        f"{board.move_name(best)} gains most, {value_text(gain)}: {value_text(built)} in {mover}'s "
        f"own lines, and {value_text(difference(gain, built))} by blocking {mover.opponent}'s.",
    ]


def step_text(sums: Sums, player: Player, step: int) -> list[str]:
    terms, heading = sums.steps(player), f"Running total for {player}:"
    if step == 0:
        rest = f"The others hold no {player}."
        return [f"{heading} 0", f"{several(len(terms), 'line')} to add, weightiest first. {rest}"]
    term, before = terms[step - 1], total(terms[: step - 1])
    why = f"holds {several(term.marks, 'mark')} and no {player.opponent}"
    why = why if term.winnable else f"is blocked by {player.opponent}"
    added = f"{'−' if term.points < 0 else '+'} {value_text(abs(term.points))}"
    return [
        f"{heading} {value_text(before)} {added} = {value_text(exact_sum([before, term.points]))}",
        f"Line {step} of {len(terms)}, {line_name(sums.board, term.line)}, {why}."
        + " That completes the score." * (step == len(terms)),
    ]

"""The pane that answers "Why this move?", and "why not that one?"."""

from collections import Counter
from collections.abc import Callable
from html import escape
from math import inf
from typing import Any

import ipywidgets

from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.values import Ending, plies_text, rank, value_text
from gomoku_edu.tracing.scores import same_number
from gomoku_edu.widgets.common.panel import column, player_html, row, show
from gomoku_edu.widgets.play.why.causes import cause
from gomoku_edu.widgets.play.why.line_sums import counted_lines
from gomoku_edu.widgets.play.why.pictures import (
    draw_line,
    fitting_label,
    labels,
    outlook_text,
    shade_of,
)
from gomoku_edu.widgets.play.why.reasons import Outlook, Reasons
from gomoku_edu.widgets.play.why.sentences import (
    not_considered,
    positions_along,
    sentence,
    sentence_case,
)
from gomoku_edu.widgets.play.why.visits import Visits

MOST_LISTED = 8
INVITATION = "And why not somewhere else? Click any other move on the board."


class WhyPane:
    """A card for the move that was played, beside one for the move that is asked about.

    `asked` holds that move, or nothing. It is a list because None can be a game's move.
    """

    def __init__(
        self, button: Callable[..., Any], search: Callable[[Any], None],
        open_tree: Callable[[Any], None], back: Callable[[], None],
    ) -> None:  # fmt: skip
        self.reasons: Reasons | None = None
        self.asked: list[Any] = []
        self.legend = ipywidgets.HTML()
        self._title, self._verdict, *self._cards = (ipywidgets.HTML() for _ in range(4))
        self._trees = [
            button("Open the tree", lambda: self.reasons and open_tree(self.reasons.played)),
            button("Open the tree", lambda: open_tree(self.asked[0])),
        ]
        self._search = button("Search it anyway", lambda: search(self.asked[0]))
        leave = button("Back to the game", back)
        leave.button_style, self._title.layout.flex = "primary", "1 1 auto"
        self.cards = row(
            column(self._cards[0], self._trees[0]),
            column(self._cards[1], self._trees[1], self._search),
        ).add_class("ge-cards")
        self.box = column(row(self._title, leave), self._verdict, self.legend)

    def refresh(self, room: int, board: Any) -> None:
        """Show the reasons, with pictures `room` pixels across, beside this sketch or None."""
        reasons = self.reasons
        for part in (self.box, self.cards):
            show(part, reasons is not None)
        legend = reasons and _legend(reasons) + _unwritten(reasons, board)
        self.legend.value = f'<span class="ge-note">{legend}</span>' if legend else ""
        if reasons is None:
            return
        title = f"Why {reasons.called(reasons.played)}?"
        self._title.value = f'<div class="ge-status" role="status">{escape(title)}</div>'
        first, *rest = map(escape, opening(reasons))
        self._verdict.value = f"<p><b>{first}</b> {' '.join(rest)}</p>"
        self._cards[1].value = f'<p class="ge-note">{INVITATION}</p>'
        show(self._trees[1], False)
        moves = [reasons.played, *self.asked]
        for move, card, tree in zip(moves, self._cards, self._trees, strict=False):
            card.value = (
                f'<div class="ge-card" aria-live="polite">{_card(reasons, move, moves, room)}</div>'
            )
            tree.description = tree.tooltip = f"Tree at {reasons.called(move)}"
            valued = reasons.find(move) is not None
            show(tree, valued and reasons.has_tree)
        unvalued = any(reasons.find(move) is None for move in self.asked)
        show(self._search, unvalued and not isinstance(reasons, Visits))


def explanation(reasons: Reasons, asked: list[Any]) -> str:
    """All the pane's sentences."""
    moves = [reasons.played, *asked]
    return " ".join([*opening(reasons), *(_words(reasons, move) for move in moves)])


def opening(reasons: Reasons) -> list[str]:
    """What decided the move, and then who searched. If no search chose it, that comes first."""
    found, best = cause(reasons, reasons.played), [outlook.move for outlook in reasons.best()]
    told = [found.text, verdict(reasons)] if found else [verdict(reasons)]
    own_way = isinstance(reasons.searcher, MinMaxAI) and reasons.own and reasons.played not in best
    return told[::-1] if own_way else told


def _words(reasons: Reasons, move: Any) -> str:
    """A card's. For a move that was never tried, that is what decided."""
    found = cause(reasons, move) if move != reasons.played else None
    told = [found.text, answer(reasons, move)] if found else [answer(reasons, move)]
    return " ".join(told if reasons.find(move) else told[::-1])


def verdict(reasons: Reasons) -> str:
    """Who searched, how far, and how the move that was played stands among the candidates."""
    if isinstance(reasons, Visits):
        return reasons.verdict()
    searcher = reasons.searcher
    name = type(searcher).__name__
    if not isinstance(searcher, MinMaxAI):
        return f"{name} thinks against a clock, so a second search may differ from its first."
    best, count = [outlook.move for outlook in reasons.best()], len(reasons.candidates)
    who = f"{name} looked" if reasons.own else f"This is only {name}'s opinion. It looked"
    text = f"{who} {plies_text(searcher.depth)} ahead"
    if reasons.played not in best and reasons.own and best:
        return (
            f"{name} chose {reasons.called(reasons.played)} in a way of its own. A search of "
            f"each of its moves, {plies_text(searcher.depth)} ahead, prefers "
            f"{reasons.called(best[0])}."
        )
    if reasons.played not in best:
        return f"{text}, and would prefer {reasons.called(best[0])}." if best else f"{text}."
    if len(best) == count > 1:
        return f"{text}: all {count} moves are worth the same."
    text += f": {reasons.called(reasons.played)} is the "
    text += f"best of {count} moves" if count > 1 else "only move it considers"
    return text + (f", tied with {len(best) - 1} more." if len(best) > 1 else ".")


def answer(reasons: Reasons, move: Any) -> str:
    """What follows this move, or why that is not known."""
    if isinstance(reasons, Visits):
        return reasons.answer(move)
    outlook, name = reasons.find(move), reasons.called(move)
    if outlook:
        return sentence(reasons.position, outlook, reasons.rules)
    ai = type(reasons.searcher).__name__
    if isinstance(reasons.searcher, MinMaxAI):
        return not_considered(name, ai)
    return f"{ai} keeps no value for {name}."


def move_button(reasons: Reasons, move: Any, asked: list[Any]) -> dict[str, Any]:
    """How a move's button looks while the reasons are shown."""
    mark = "played" if move == reasons.played else "asked" if move in asked else ""
    if outlook := reasons.find(move):
        shade = 0 if outlook.value == -inf else shade_of(reasons, outlook)
        return {"mark": mark, "note": _note(outlook), "shade": shade}
    return {"mark": mark}


def _note(outlook: Outlook) -> str:
    return labels(outlook)[0] + f" of {outlook.visits:,}" * bool(outlook.visits)


def _legend(reasons: Reasons) -> str:
    if isinstance(reasons, Visits):
        mover = player_html(reasons.position.to_move)
        rate = "win rate, with a draw as half a win"
        if reasons.scaled:
            rate = "average score, scaled from 0% to 100%"
        return f"Greener was tried more. Each has {mover}'s {rate}, and its number of games."
    red = "; red loses" * any(outlook.value == -inf for outlook in reasons.outlooks)
    return f"Greener is better for {player_html(reasons.position.to_move)}{red}."


def _unwritten(reasons: Reasons, board: Any) -> str:
    """The best values, if the board's cells are too small to hold theirs."""
    ranked = sorted(
        reasons.outlooks, key=lambda each: (each.visits, rank(each.value)), reverse=True
    )
    if board is None or all(fitting_label(board, each) for each in ranked[:MOST_LISTED]):
        return ""
    values = [
        f"{escape(move_name(reasons.position, each.move))}&nbsp;<b>{_note(each)}</b>"
        for each in ranked[:MOST_LISTED]
    ]
    return f" Best first: {', '.join(values)}{', …' if len(ranked) > MOST_LISTED else '.'}"


def _card(reasons: Reasons, move: Any, both: list[Any], room: int) -> str:
    outlook, name = reasons.find(move), escape(sentence_case(reasons.called(move)))
    said = f"<p>{escape(_words(reasons, move))}</p>"
    if outlook is None:
        return f"<b>{name}</b>{said}"
    heading = f"<b>{name}: {outlook_text(outlook, reasons.position.to_move)}</b>"
    notes = {"ge-sum ge-standing": _standing(reasons, outlook), "ge-sum": _ending(reasons, outlook)}
    small = "".join(f'<div class="{kind}">{note}</div>' for kind, note in notes.items() if note)
    beside = [found for found in map(reasons.find, both) if found]
    return heading + draw_line(reasons, outlook, beside, room).svg() + said + small


def _standing(reasons: Reasons, outlook: Outlook) -> str:
    """What the values alone do not tell."""
    played = reasons.find(reasons.played)
    if not isinstance(reasons.searcher, MinMaxAI) or played is None:
        return ""
    if outlook.move not in reasons.candidates:
        return "It was <b>not considered</b>, so the search could not choose it."
    if not reasons.own or outlook is played or rank(outlook.value) != rank(played.value):
        return ""
    if isinstance(outlook.value, Ending) and outlook.value < 0:
        return "A tie. Among losses, the best estimate just after the move is chosen."
    return "A tie. The first best move is kept." if reasons.best()[:1] == [played] else "A tie."


def _ending(reasons: Reasons, outlook: Outlook) -> str:
    """The sum behind the last position's estimate or, failing that, the moves that lead there."""
    steps, me = positions_along(reasons.position, outlook.line), reasons.position.to_move
    counts = counted_lines(steps[-1], reasons.searcher)
    sides = me, me.opponent
    totals = [sum(counts[side].elements()) for side in sides] if counts else []
    if counts and same_number(totals[0] - totals[1], outlook.value):
        mine, theirs = map(value_text, totals)
        sums = "".join(f"{player_html(side)}'s lines: {_sum(counts[side])}<br>" for side in sides)
        return f"{sums}Estimate: {mine} − {theirs} = {value_text(outlook.value)}"
    names = [move_name(before, move) for before, move in zip(steps, outlook.line, strict=False)]
    return "The play: " + escape(", ".join(names)) if len(names) > 2 else ""


def _sum(counts: Counter[float]) -> str:
    terms = [f"{counts[weight]}×{value_text(weight)}" for weight in sorted(counts, reverse=True)]
    return " + ".join(terms) or "0"

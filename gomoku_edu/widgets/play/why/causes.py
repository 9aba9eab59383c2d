"""What decided for a move, or against it: a threat, a win in sight, or one line's worth."""

from collections import defaultdict
from math import inf, isfinite
from typing import Any, cast

from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location, name_of
from gomoku_edu.search.values import Ending, plies_text, rank, value_text
from gomoku_edu.tracing.scores import same_number
from gomoku_edu.weights import difference, exact_sum
from gomoku_edu.widgets.play.why.line_sums import estimate_weights, winnable_lines
from gomoku_edu.widgets.play.why.reasons import Outlook, Reasons
from gomoku_edu.widgets.play.why.sentences import positions_along, sentence_case
from gomoku_edu.widgets.play.why.tactics import (
    Cause,
    about_threes,
    meets_threes,
    threat_made,
    urgent,
)

Strip = tuple[Location, ...]  # a whole row, column or diagonal


def cause(reasons: Reasons, move: Any) -> Cause | None:
    """The first thing to say of this move. None if nothing sure can be said.

    >>> from gomoku_edu import Player, SmartAI
    >>> board = Board.from_moves("e5")
    >>> reasons = Reasons(SmartAI(Player.O, 2), board, board.locate("e6"), own=True)
    >>> reasons.value_candidates()
    >>> print(cause(reasons, board.locate("d4")).text)  # doctest: +ELLIPSIS
    d4 is worth 2 less than e6. It loses most on the column e1–e9, which ends up worth −41 to O ...
    """
    key = list(reasons.position.legal_moves()).index(move), reasons.find(move) is None
    if key not in reasons.causes:
        reasons.causes[key] = _cause(reasons, move)
    return cast(Cause | None, reasons.causes[key])


def _cause(reasons: Reasons, move: Any) -> Cause | None:
    position, name = reasons.position, sentence_case(reasons.called(move))
    if found := urgent(position, move, reasons.rules, name):
        return found
    outlook, made = reasons.find(move), threat_made(position, move, name)
    if outlook and _wins(outlook):
        sight = f"The search sees a win in {plies_text(_plies(outlook))}"
        if (played := reasons.find(reasons.played)) and rank(played.value) > rank(outlook.value):
            return Cause(f"{sight}, but a sooner one after {reasons.called(played.move)}.")
        start = f": {made.text}" if made else f", starting with {reasons.called(move)}."
        return Cause(sight + start)
    threes = about_threes(position, move, name)
    compared = _compared(reasons, outlook) if outlook else None
    # An open three is reason enough for a move that meets it, and against one that does not.
    if threes and compared and meets_threes(position, move) != (move == reasons.played):
        return Cause(f"{threes.text} {compared.text}", compared.cells or threes.cells)
    return threes or compared or made


def _wins(outlook: Outlook) -> bool:
    return isinstance(outlook.value, Ending) and outlook.value == inf


def _loses(outlook: Outlook) -> bool:
    return isinstance(outlook.value, Ending) and outlook.value == -inf


def _plies(outlook: Any) -> int:
    return int(outlook.value.plies)


def _compared(reasons: Reasons, outlook: Outlook) -> Cause | None:
    """How it stands against the move that was played or, if it is that move, against its rival."""
    if not isinstance(reasons.searcher, MinMaxAI):  # no other search values moves alike
        return _lost(reasons, outlook) if _loses(outlook) else None
    others = [o for o in reasons.outlooks if o.move in reasons.candidates and o is not outlook]
    if outlook.move != reasons.played:
        rival = reasons.find(reasons.played)
    elif _loses(outlook) and others and all(map(_loses, others)):
        return _all_lose(reasons, outlook, others)
    elif others and all(map(_loses, others)) and not _loses(outlook):
        name = reasons.called(outlook.move)
        return Cause(f"The search sees a loss after every move that it considers but {name}.")
    else:
        unequal = [other for other in others if other.value != outlook.value]
        rival = max(unequal, key=lambda other: rank(other.value), default=None)
    if _loses(outlook):
        return _lost(reasons, outlook)
    return _against(reasons, outlook, rival) if rival else None


def _lost(reasons: Reasons, outlook: Outlook) -> Cause:
    name, plies = reasons.called(outlook.move), plies_text(_plies(outlook))
    return Cause(f"The search sees a loss in {plies}, starting with {name}.")


def _all_lose(reasons: Reasons, outlook: Outlook, others: list[Outlook]) -> Cause:
    text = "The search sees a loss after every move that it considers"
    if _plies(outlook) >= max(map(_plies, others)):
        text += f", and none holds out longer than {reasons.called(outlook.move)}"
    return Cause(f"{text}.")


def _against(reasons: Reasons, outlook: Outlook, rival: Outlook) -> Cause | None:
    name, other = reasons.called(outlook.move), reasons.called(rival.move)
    if _wins(rival) or _loses(rival):
        end = "win" if _wins(rival) else "loss"
        return Cause(f"The search sees a {end} after {other}, and none after {name}.")
    if not (isfinite(outlook.value) and isfinite(rival.value)):
        return None
    if not (lead := difference(outlook.value, rival.value)):
        return Cause(f"{sentence_case(name)} is worth the same as {other}.")
    more = f"{value_text(abs(lead))} {'more' if lead > 0 else 'less'}"
    text = f"{sentence_case(name)} is worth {more} than {other}."
    ours, theirs = _by_strip(reasons, outlook), _by_strip(reasons, rival)
    if ours is None or theirs is None:
        return Cause(text)
    sign = 1 if lead > 0 else -1
    strip = max(sorted({*ours, *theirs}), key=lambda each: sign * (ours[each] - theirs[each]))
    text += (
        f" It {'gains' if lead > 0 else 'loses'} most on {_strip_name(reasons.position, strip)}, "
        f"which ends up worth {value_text(ours[strip])} to {reasons.position.to_move} "
        f"instead of {value_text(theirs[strip])}."
    )
    return Cause(text, strip)


def _by_strip(reasons: Reasons, outlook: Outlook) -> dict[Strip, float] | None:
    """The move's value, shared out among the rows, columns and diagonals where its play ends."""
    last, me = positions_along(reasons.position, outlook.line)[-1], reasons.position.to_move
    if (weights := estimate_weights(last, reasons.searcher)) is None:
        return None
    terms = defaultdict(list)
    for player, sign in ((me, 1), (me.opponent, -1)):
        for line, marks in winnable_lines(last, player):
            if weights[marks]:
                terms[_strip(last, line)].append(sign * weights[marks])
    shares = defaultdict(int, {strip: exact_sum(each) for strip, each in terms.items()})
    return shares if same_number(exact_sum(shares.values()), outlook.value) else None


def _strip(board: Board, line: Strip) -> Strip:
    down, across = line[1].row - line[0].row, line[1].col - line[0].col
    reach = max(board.rows, board.cols)
    cells = (
        Location(line[0].row + n * down, line[0].col + n * across) for n in range(-reach, reach)
    )
    return tuple(c for c in cells if 0 <= c.row < board.rows and 0 <= c.col < board.cols)


def _strip_name(board: Board, strip: Strip) -> str:
    first, last = sorted((strip[0], strip[-1]), key=lambda cell: (cell.col, -cell.row))
    kind = "row" if first.row == last.row else "column" if first.col == last.col else "diagonal"
    return f"the {kind} {name_of(first, board.rows)}–{name_of(last, board.rows)}"

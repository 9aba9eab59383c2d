"""The words of the replay panel."""

from html import escape

from gomoku_edu.records.record import Record
from gomoku_edu.records.review import Review
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.search.values import plies_text, value_text
from gomoku_edu.widgets.common.panel import player_html
from gomoku_edu.widgets.play.moves import winner_of
from gomoku_edu.widgets.replay.playing_on import is_own_blunder


def title(record: Record) -> str:
    """
    >>> from gomoku_edu import Board
    >>> title(Record(Board(), "e5 d4", names=("Deep", "")))
    'Deep (X) v O, 2 moves'
    """
    return f"{_players(record)}, {len(record.moves)} move{'s' * (len(record.moves) != 1)}"


def _players(record: Record) -> str:
    pairs = zip(Player, record.names, strict=True)
    return " v ".join(f"{name:.40} ({player})" if name else str(player) for player, name in pairs)


def status_html(review: Review, number: int) -> str:
    """Which move this is, and whose turn."""
    record, board = review.record, review.boards[number]
    played = "The start"
    if number:
        name = board.move_name(record.moves[number - 1])
        played = f"Move {number} of {review.last}: {player_html(board.to_move.opponent)} {name}"
    state = f"{player_html(board.to_move)} to move"
    if board.is_over:
        winner = winner_of(board)
        state = f"{player_html(winner)} has won" if winner else "A draw"
    names = f'<div class="ge-note">{escape(_players(record))}</div>' if any(record.names) else ""
    return f'{names}<div class="ge-status" role="status">{played}. {state}.</div>'


def opinion_html(review: Review, number: int) -> str:
    """What the search sees here. Its height is steady, so the controls below stay put."""
    lines = [] if review.boards[number].is_over else _search_lines(review, number)
    if why := review.turning_points().get(number):
        chance = review.last_chance  # where it has a better move, that says more than the values
        says = chance if chance and chance.better and chance.number == number else f"{why}."
        lines.append(f"<b>◆ Turning point:</b> {says}")
    if is_own_blunder(review, number):
        lines[-1] += " <i>Play on from here</i> lets you try this move again."
    if number == 0 < review.last:
        lines.append('<span class="ge-note">Click the board, and then ← and → step too.</span>')
    if number == review.last:
        if more := len(review.record.moves) - number:
            lines.append(f"The record has {more} more, played under other rules.")
        if forfeit := getattr(review.record, "forfeit", ""):  # a tournament's games have this
            lines.append(f"Forfeit: {escape(forfeit)}")
    return f'<div style="min-height:4.7em">{"".join(f"<p>{line}</p>" for line in lines)}</div>'


def _search_lines(review: Review, number: int) -> list[str]:
    board, opinion = review.boards[number], review.opinions.get(number)
    if opinion is None:
        return ['<span class="ge-note">This position has not been searched yet.</span>']
    full, level = opinion  # only the chart's value is told, so that no two numbers disagree
    value = f"Value <b>{value_text(level.value)}</b> for X"
    if level.ends_in:
        value += f": {'X' if level.value > 0 else 'O'} wins in {plies_text(level.ends_in)}"
    choice = f"Depth {review.depth} chooses <b>{board.move_name(full.move)}</b> (the dot)."
    if number < review.last:
        choice += f" Played next: {board.move_name(review.record.moves[number])}."
    return [f"{value}. {choice}"]


def depth_note(board: Board, depth: int) -> str:
    """Why the explorer's value is not the chart's, when it is not."""
    if board.to_move is Player.X:
        return ""
    return f"This search looks {depth} plies ahead. On O's turns, the chart looks only {depth - 1}."

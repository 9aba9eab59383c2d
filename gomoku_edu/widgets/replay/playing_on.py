"""Playing on from a replay: from which move, and who plays."""

from gomoku_edu.records.review import Review
from gomoku_edu.rules.player import Player
from gomoku_edu.widgets.play.players import Players
from gomoku_edu.widgets.play.resuming import human_side, restore


def own_move(review: Review, number: int) -> int:
    """The number of your latest move so far, or 0. Unless the record names you, all are yours."""
    human = human_side(review.record)
    if number and human and review.boards[number].to_move is human:
        return number - 1
    return number


def is_own_blunder(review: Review, number: int) -> bool:
    """Is this your move, a turning point against you, and not what the search would choose?"""
    if number not in review.turning_points() or own_move(review, number) != number:
        return False
    before, after = review.values()[number - 1 : number + 1]
    hurt = (after < before) == (review.boards[number - 1].to_move is Player.X)
    return hurt and review.record.moves[number - 1] != review.opinions[number - 1].full.move


def players_for(review: Review, number: int) -> tuple[Players, list[str]]:
    """The record's players, if it names one human; else you are to move, against SmartAI.

    With them comes what could not be restored.
    """
    board = review.boards[number]
    players = Players(None, None, board, board.to_move, review.depth)
    return players, restore(players, review.record) if human_side(review.record) else []

"""A ceiling is never below the value that the textbook search gives the move."""

import random

import pytest

from gomoku_edu import Board, adjacent_moves, alphabeta, line_estimate
from gomoku_edu.engine.fast.ceilings import Ceilings
from gomoku_edu.engine.fast.incremental import ScoredBoard
from gomoku_edu.weights import weights_for


def ceilings_checked(board, weights):
    """Check every ceiling of this board, and say how many there were."""
    scored = ScoredBoard.of(board, weights_for(board, weights))
    if scored.empties <= 3 or scored.wins or scored.their_wins:
        return 0

    def estimate(position, me):
        return line_estimate(position, me, weights=weights)

    ceilings = {move: Ceilings(scored).of(move) for move in scored.moves}
    ceilings = {move: ceiling for move, ceiling in ceilings.items() if ceiling is not None}
    for move, ceiling in ceilings.items():
        child = board.play(board.locations[move])
        result = alphabeta(child, 2, board.to_move, moves=adjacent_moves, estimate=estimate)
        assert result.value <= ceiling
    return len(ceilings)


@pytest.mark.parametrize("odd_weights", [False, True])
def test_no_move_is_worth_more_than_its_ceiling(odd_weights):
    dice, checked = random.Random(1), 0
    for _ in range(40):
        board = Board((dice.randint(4, 6), 6), win_length=dice.randint(4, 5))
        for _ in range(dice.randint(1, 10)):
            board = board if board.is_over else board.play(dice.choice(board.legal_moves()))
        weights = [dice.randint(-9, 9) for _ in range(6)] if odd_weights else None
        checked += 0 if board.is_over else ceilings_checked(board, weights)
    assert checked > 300

"""The solver and the dealt positions, against a plain search and published figures."""

from functools import cache
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition
from gomoku_edu.feedback.programs.rows.positions import Dealer

SHAPES = [(3, 3, 3, False), (3, 4, 3, True), (4, 4, 3, False), (4, 5, 4, True), (5, 5, 4, False)]


def has_line(cells, shape):
    _, cols, run, _ = shape
    spots = {divmod(cell, cols) for cell in cells}
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    runs = ({(r + n * a, c + n * b) for n in range(run)} for r, c in spots for a, b in steps)
    return any(each <= spots for each in runs)


def legal(taken, shape):
    rows, cols, _, falls = shape
    free = set(range(rows * cols)) - taken
    return sorted(cell for cell in free if not falls or cell + cols not in free)


@cache
def plain(mine, theirs, plies, shape):
    if has_line(theirs, shape):
        return -1
    moves = legal(mine | theirs, shape) if plies else []
    return max((-plain(theirs, mine | {move}, plies - 1, shape) for move in moves), default=0)


@given(st.sampled_from(SHAPES), st.integers(0, 10**6), st.integers(3, 12), st.integers(1, 4))
def test_it_agrees_with_a_plain_search(shape, seed, stones, plies):
    game = RowGame(*shape)
    position = Dealer(game, 0, stones % 2, 2**game.size - 1, Random(seed)).played(stones)
    if position:
        sides = (frozenset(position.moves[::-1][first::2]) for first in (1, 0))
        plies = min(plies, 3) if game.size > 20 else plies
        assert game.outcome(position, plies) == plain(*sides, plies, shape)


def test_published_figures():
    assert RowGame(3, 3, 3).outcome(RowPosition((), 0), 9) == 0
    assert RowGame(3, 4, 3).outcome(RowPosition((), 0), 12) == 1  # the first player wins 3×4
    assert [len(RowGame(*each).lines) for each in [(6, 7, 4), (9, 9, 5)]] == [69, 140]
    game, corner = RowGame(3, 3, 3), RowPosition((0,), 1)
    assert [n for n in range(1, 9) if not game.blunder(corner, n, 9, 9)] == [4]


def test_a_move_is_no_blunder_if_its_fault_is_out_of_sight_or_all_moves_lose():
    game = RowGame(3, 3, 3)
    assert game.blunder(RowPosition((0, 4, 8), 1), 2, sure=3, most=9) is None
    forked = RowPosition((0, 1, 4, 8, 6), 1)
    assert not any(game.blunder(forked, move, 9, 9) for move in game.legal_moves(forked))


@pytest.mark.parametrize("shape", [*SHAPES, (6, 7, 4, True), (15, 15, 5, False)])
@pytest.mark.parametrize("mover", [0, 1])
def test_real_play_could_reach_every_position(shape, mover):
    game = RowGame(*shape)
    kinds = Dealer(game, 0, mover, 2**game.size - 1, Random(1)).kinds()
    positions = [position for kind in kinds for position in islice(kind, 6)]
    assert len(positions) > 12
    for moves, to_move in positions:
        assert to_move == mover == len(moves) % 2 and len(moves) < game.size
        assert all(move in legal({*moves[:n]}, shape) for n, move in enumerate(moves))
        assert not has_line(moves[::2], shape) and not has_line(moves[1::2], shape)

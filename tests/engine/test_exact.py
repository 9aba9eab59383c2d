"""Every way of searching gives the value and move of a brute force written from the rules."""

from math import inf

import pytest
from engine_support import boards
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gomoku_edu import Board, Player, SmartAI, adjacent_moves, line_estimate
from gomoku_edu.engine import table
from gomoku_edu.engine.fast.incremental import ScoredBoard
from gomoku_edu.weights import weights_for

X, O = Player.X, Player.O
VARIANTS = [
    {},
    {"algorithm": "alphabeta", "ordering": True},
    {"algorithm": "alphabeta", "table": True},
    {"algorithm": "alphabeta", "ordering": True, "table": True},
]


def slow_estimate(board, player, weights):
    weights = weights or [0] + [10**n for n in range(board.win_length)]
    stones, total = board.stones, 0
    for line in board.lines:
        marks = [stones.get(cell) for cell in line]
        total += 0 if player.opponent in marks else weights[marks.count(player)]
        total -= 0 if player in marks else weights[marks.count(player.opponent)]
    return total


def slow_moves(board):
    stones = board.stones
    return [
        (row, col)
        for row, col in board.legal_moves()
        if any(abs(row - r) <= 1 and abs(col - c) <= 1 for r, c in stones)
    ] or [(board.rows // 2, board.cols // 2)]


def brute_force(board, depth, me, weights):
    """(value, move, ends_in), with no pruning and none of the package's search."""
    mover = board.to_move

    def outcome(position, ply):
        if position.winner:
            return (1, -ply) if position.winner is mover else (-1, ply)
        if position.is_over:
            return 0, 0
        if ply == depth:
            return 0, slow_estimate(position, mover, weights)
        best = max if position.to_move is mover else min
        return best(outcome(position.play(move), ply + 1) for move in slow_moves(position))

    def merit(move):
        kind, amount = outcome(board.play(move), 1)
        return kind, amount, slow_estimate(board.play(move), mover, weights) if kind < 0 else 0

    move = max(slow_moves(board), key=merit)
    kind, amount, _ = merit(move)
    value = kind * inf if kind else amount
    return (value if me is mover else -value), move, abs(amount) if kind else None


players = st.sampled_from([X, O])
odd_weights = st.one_of(
    st.none(),
    st.lists(st.integers(-3, 3), min_size=7, max_size=7),
    st.lists(st.integers(0, 50), min_size=7, max_size=7).map(sorted),
    st.lists(st.integers(-(10**400), 10**400), min_size=7, max_size=7),
    st.sampled_from([[0] * 7, [5] * 7, [10**6, 10**5, 1000, 100, 10, 1, 0]]),
)


def answer(result):
    return result.value, result.move, result.ends_in


def check_line(result, board, weights=None):
    """The principal variation is made of considered moves, and leads to the value."""
    assert result.principal_variation[0] == result.move
    assert result.position == board
    for move in result.principal_variation:
        assert move in adjacent_moves(board)
        board = board.play(move)
    if board.is_over:
        assert result.value == board.utility(result.me)
        assert result.ends_in == (len(result.principal_variation) if board.winner else None)
    else:
        assert len(result.principal_variation) == result.depth
        assert result.value == line_estimate(board, result.me, weights=weights)


@settings(max_examples=120)
@given(boards(largest=5, most_empty=7), st.integers(1, 4), players, odd_weights)
def test_every_variant_equals_brute_force(board, depth, me, weights):
    expected = brute_force(board, depth, me, weights)
    for options in [*VARIANTS, {"algorithm": "alphabeta"}, {"algorithm": "minimax"}]:
        result = SmartAI(me, depth, weights=weights, **options).search(board)
        assert answer(result) == expected, options
        check_line(result, board, weights)


@pytest.mark.slow
@settings(max_examples=150)
@given(boards(most_empty=12), st.integers(3, 7), players, odd_weights)
def test_deep_searches_of_crowded_boards_equal_the_textbook(board, depth, me, weights):
    expected = SmartAI(me, depth, weights=weights, algorithm="alphabeta").search(board)
    for options in (VARIANTS[0], VARIANTS[3]):
        result = SmartAI(me, depth, weights=weights, **options).search(board)
        assert answer(result) == answer(expected), options
        check_line(result, board, weights)


@st.composite
def openings(draw):
    rng = draw(st.randoms(use_true_random=True))
    board = Board(rng.choice([7, 9, (6, 11), 15]), win_length=rng.choice([4, 5, 5, 6]))
    for _ in range(rng.randint(0, 9)):
        board = board.play(rng.choice(adjacent_moves(board)))
        assume(not board.is_over)
    return board


@pytest.mark.slow
@settings(max_examples=40)
@given(openings(), st.integers(1, 4), players, odd_weights)
def test_open_boards_equal_the_textbook(board, depth, me, weights):
    expected = SmartAI(me, depth, weights=weights, algorithm="alphabeta").search(board)
    result = SmartAI(me, depth, weights=weights).search(board)
    assert answer(result) == answer(expected)
    check_line(result, board, weights)


REUSED = SmartAI(X)


@given(boards(most_empty=10), st.integers(1, 5), players, odd_weights)
def test_a_reused_ai_follows_its_new_settings(board, depth, me, weights):
    REUSED.me, REUSED.depth, REUSED.weights = me, depth, weights
    fresh = SmartAI(me, depth, weights=weights, algorithm="alphabeta")
    assert answer(REUSED.search(board)) == answer(fresh.search(board))


@settings(max_examples=40)
@given(boards(most_empty=9), players, odd_weights, st.sampled_from(VARIANTS))
def test_deepen_gives_each_depth_its_own_answer(board, me, weights, options):
    results = list(SmartAI(me, 6, weights=weights, **options).deepen(board))
    assert [result.depth for result in results] == [1, 2, 3, 4, 5, 6]
    for result in results:
        textbook = SmartAI(me, result.depth, weights=weights, algorithm="alphabeta")
        assert answer(result) == answer(textbook.search(board))
        check_line(result, board, weights)


@given(boards(largest=9, most_empty=81), odd_weights, st.randoms(use_true_random=True))
def test_a_played_scored_board_matches_the_board(board, weights, rng):
    scored = ScoredBoard.of(board, weights_for(board, weights))
    for _ in range(4):
        mover, index = board.to_move, board.locations.index
        assert scored.estimate == slow_estimate(board, mover, weights)
        assert sorted(scored.moves) == [index(move) for move in slow_moves(board)]
        children = {index(move): board.play(move) for move in board.legal_moves()}
        assert scored.wins == {cell for cell, child in children.items() if child.winner}
        for cell, child in children.items():
            after = line_estimate(child, mover, weights=weights)
            assert scored.estimate + scored.gains[cell] == after
        cell = rng.choice(sorted(scored.moves))
        if children[cell].is_over:
            break
        board, scored = children[cell], scored.play(cell)


@pytest.mark.parametrize("options", VARIANTS)
def test_a_tiny_table_changes_nothing(options, monkeypatch):
    board = Board.from_moves("b2 c3 c2", size=4, win_length=4)
    expected = answer(SmartAI(O, 5, algorithm="alphabeta").search(board))
    monkeypatch.setattr(table, "MOST_BYTES", 5000)
    assert answer(SmartAI(O, 5, **options).search(board)) == expected


def test_the_table_is_bounded():
    small = table.Table(size=100)
    for number in range(1000):
        small.put(number, number)
        assert len(small) <= 100 and small.get(number) == number


def test_a_depth_beyond_the_end_of_the_game():
    assert SmartAI(X, 10**6).search(Board(3, win_length=3)).value == 0
    board = Board.from_moves("e5 a1 f5 a2 g5 a9")
    assert SmartAI(X, 10**6).search(board).ends_in == 3

"""Weights that are not whole numbers: sums are exact, so every algorithm breaks ties alike."""

from fractions import Fraction

import pytest
from games import O, X, boards
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu import (
    Board,
    SmartAI,
    Trace,
    explore,
    heuristic_lab,
    line_estimate,
    line_score,
    trace,
)

ALGORITHMS = [
    {"algorithm": "minimax"}, {"algorithm": "alphabeta"}, {"algorithm": "fast"},
    {"algorithm": "alphabeta", "ordering": True, "table": True},
]  # fmt: skip
tenths = st.integers(-30, 30).map(lambda n: n / 10)
awkward = st.one_of(tenths, tenths.map(lambda w: w * 3), st.floats(-1e4, 1e4), st.fractions(0, 9))


@given(
    boards(largest=5, most_stones=8), st.lists(awkward, min_size=6, max_size=6), st.integers(1, 3)
)
def test_every_algorithm_gives_the_same_value_and_move(board, weights, depth):
    results = [SmartAI(X, depth, weights=weights, **way).search(board) for way in ALGORITHMS]
    assert len({(result.value, result.move) for result in results}) == 1
    assert SmartAI(X, weights=weights).estimate(board) == line_estimate(board, X, weights=weights)


@given(boards(), st.lists(st.integers(-(10**6), 10**6), min_size=6, max_size=6))
def test_a_score_is_the_sum_on_paper(board, thousandths):
    def exact(player):
        lines = ([board[cell] for cell in line] for line in board.lines)
        return sum(thousandths[line.count(player)] for line in lines if player.opponent not in line)

    weights = [n / 1000 for n in thousandths]
    assert line_score(board, X, weights=weights) == float(Fraction(exact(X), 1000))
    assert line_estimate(board, O, weights=weights) == float(Fraction(exact(O) - exact(X), 1000))


def test_only_the_ratios_matter():
    board = Board.from_moves("e5 d4 f5")
    small, usual = (
        SmartAI(O, 3, weights=w).search(board) for w in ([0, 0.01, 0.1, 1, 10, 100], None)
    )
    assert (small.move, small.value, small.algorithm) == (usual.move, usual.value / 100, "fast")


def test_the_lab_and_a_saved_trace_show_them():
    weights, board = [0, 0.1, 0.35, 2.5, 9, 0], Board.from_moves("e5")
    lab = heuristic_lab(board, weights=weights)
    assert lab.score(X) == 2 and "20 × 0.1 = 2" in lab.picture().svg
    assert lab.gains[board.locate("a1")] == 0.3  # two lines of its own, and one of X's blocked
    loaded = Trace.from_json(trace(SmartAI(O, 1, weights=weights).search, board).to_json())
    node = explore(loaded)._sides[0].node(1)
    assert node["estimate"]["captions"][1] == "X: 16×0.1 = 1.6"


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([0, 1, float("nan"), 3, 4, 5], "finite numbers"),
        ([0, 1, 2, 3, 4, float("inf")], "finite numbers"),
        ([0, "1", 2, 3, 4, 5], "finite numbers"),
        ([0, 0.5, 2, 3, 10**20, 5], "too far apart"),
    ],
)
def test_what_cannot_be_added_is_refused(weights, words):
    with pytest.raises(ValueError, match=words):
        line_score(Board(), X, weights=weights)

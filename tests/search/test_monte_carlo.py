"""Monte Carlo tree search finds what the exact searches find, and its counts add up."""

import random
from math import inf

import pytest
from games import FIGURE, Nim, O, X, true_value
from hypothesis import given
from hypothesis import strategies as st
from sampled_games import GAMBLE, TRAP, Again, ListNim, Purse, games

from gomoku_edu import Board, Chance, IllegalMoveError, Tree, adjacent_moves, expectimax, mcts
from gomoku_edu.search import sampling
from gomoku_edu.search.monte_carlo import ucb


def is_best(position, move):
    me = position.to_move
    return true_value(position.play(move), me) == true_value(position, me)


def test_russell_and_norvigs_figure():
    """Their node has 100 visits: with C = 1.4 the child 60/79 is selected, and with 1.5, 2/11."""
    children = [(60, 79), (1, 10), (2, 11)]
    assert max(children, key=lambda child: ucb(*child, 100, 1.4)) == (60, 79)
    assert max(children, key=lambda child: ucb(*child, 100, 1.5)) == (2, 11)


@pytest.mark.parametrize("moves", ["a1", "b2", "a2", "a1 b2 c3", "b2 a1 c3", "a1 c3", "a3 b3 b1"])
def test_it_converges_in_tic_tac_toe(moves):
    board = Board.from_moves(moves, size=3, win_length=3)
    assert is_best(board, mcts(board, 3000, seed=moves).move)


@pytest.mark.parametrize("sticks", [1, 2, 3, 5, 6, 7, 9, 10, 11])
def test_it_converges_in_nim(sticks):
    result = mcts(Nim(sticks), 3000, seed=sticks)
    assert result.move == sticks % 4 and result.value > 0.8


@pytest.mark.parametrize("sticks", range(3, 10))
def test_an_extra_turn_is_the_same_players(sticks):
    assert is_best(Again(sticks), mcts(Again(sticks), 2000, seed=1).move)


@pytest.mark.parametrize(
    "tree",
    [
        FIGURE,
        GAMBLE,
        Tree([[1003, 1012, 1008], [1002, 1004, 1006], [1014, 1005, 1002]]),
        Tree([[3, 12], [2, 4], [5, 6]], root="min"),
        Tree([[[2, 7], [6, 1]], [[3, 9], [5, 8]]], roles=("max", "min", "min")),
        Tree([9, inf, -inf]),
        Tree([Chance([(0.5, -3), (0.5, -1)]), -2.5]),
    ],
    ids=repr,
)
def test_scores_keep_their_proportions(tree):
    assert mcts(tree, 3000, seed=1).move == expectimax(tree).move


def test_the_size_of_the_unit_changes_nothing():
    results = [mcts(Purse(unit=unit), 2000, seed=1) for unit in (1, 1024, 1 / 1024)]
    assert results[0] == results[1] == results[2]
    assert results[0].move == expectimax(Purse()).move == "toss"


def test_a_win_of_1_against_0_is_a_whole_win():
    class ZeroOrOne(Nim):
        def utility(self, player):
            return int(player is not self.to_move)

    assert mcts(ZeroOrOne(6), 300, seed=1).wins == mcts(Nim(6), 300, seed=1).wins


def test_luck_is_rolled_by_its_probabilities():
    result = mcts(Tree(Chance([(0.2, 1), (0.8, 0), (0, 1)])), 4000, seed=1)
    assert result.move is None and result.visits[2] == 0
    assert result.visits[0] / 4000 == pytest.approx(0.2, abs=0.02) == result.value


@given(games, st.integers(1, 80), st.integers())
def test_visits_add_up_and_a_seed_repeats(position, iterations, seed):
    state, result = random.getstate(), mcts(position, iterations, seed=seed)
    assert sum(result.visits.values()) == iterations * (not position.is_over)
    assert all(0 <= result.wins[move] <= visits for move, visits in result.visits.items())
    assert 0 <= result.value <= 1 and result.nodes <= iterations + 1
    assert result == mcts(position, iterations, seed=seed) and random.getstate() == state
    if result.move is not None and not isinstance(position, ListNim):
        assert result.visits[result.move] == max(result.visits.values())


def test_a_finished_game_has_no_move():
    result = mcts(Board.from_diagram("XXX \n OO. \n ...", win_length=3))
    assert (result.move, result.value, result.me, result.visits) == (None, 0, O, {})


def test_a_move_that_is_listed_twice_is_one_move():
    board = Board.from_moves("e5")
    once = mcts(board, 40, moves=adjacent_moves, seed=1)
    twice = mcts(board, 40, moves=lambda each: 2 * adjacent_moves(each), seed=1)
    assert (twice.visits, twice.wins) == (once.visits, once.wins)


def test_moves_narrow_the_tree_and_a_policy_plays_it_out():
    board = Board.from_moves("e5")
    assert list(mcts(board, 3, moves=adjacent_moves).visits) == adjacent_moves(board)

    def perfect(nim):
        return nim.sticks % 4 or 1

    for policy in (
        perfect,
        lambda nim, dice: perfect(nim),
        lambda nim, most=3: perfect(nim) % most or most,
    ):
        assert mcts(Nim(41), 3, playout=policy).wins == {1: 1, 2: 0, 3: 0}


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"iterations": 0}, ValueError, "1 or more"),
        ({"iterations": 1e3}, ValueError, "whole number"),
        ({"exploration": -1}, ValueError, "0 or more"),
        ({"exploration": float("nan")}, ValueError, "finite"),
        ({"seed": [1]}, ValueError, "seed must be"),
        ({"playout": "random"}, TypeError, "playout must be a function"),
        ({"playout": lambda board: None}, ValueError, "`return` missing"),
        ({"playout": adjacent_moves}, ValueError, "Choose one of them"),
        ({"playout": lambda board: "b2"}, IllegalMoveError, "already taken"),
        ({"moves": lambda board: []}, ValueError, "no moves"),
    ],
)
def test_bad_input_is_explained(options, error, words):
    with pytest.raises(error, match=words):
        mcts(TRAP, **options)


def test_a_game_that_never_ends_is_refused(monkeypatch):
    class Endless(Nim):
        def play(self, move):
            return Endless(self.sticks, self.to_move.opponent)

    monkeypatch.setattr(sampling, "LONGEST_PLAYOUT", 50)
    with pytest.raises(ValueError, match="has not ended after 50 moves"):
        mcts(Endless(5, X))

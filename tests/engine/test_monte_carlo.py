"""MonteCarloAI's tuned search is the readable one, by other means."""

import pickle
from collections import Counter
from functools import cache
from random import Random

import pytest
from games import Gravity, Nim, O, X, boards
from hypothesis import given
from hypothesis import strategies as st
from sampled_games import TRAP

from gomoku_edu import Board, Game, MonteCarloAI, RandomAI, adjacent_moves, mcts, tournament, trace
from gomoku_edu.engine.playouts import Playouts

GAMES = 20_000


@cache
def endings(board):
    """The exact chance of each (winner, number of stones) when both play at random."""
    if board.is_over:
        return Counter({(board.winner, len(board.stones)): 1})
    chances, moves = Counter(), board.legal_moves()
    for move in moves:
        chances.update({end: p / len(moves) for end, p in endings(board.play(move)).items()})
    return chances


def stones_of(playouts, board):
    return [
        sum(bit for cell, bit in playouts.bit.items() if board[cell] is owner)
        for owner in (board.to_move, board.to_move.opponent, None)
    ]


@pytest.mark.parametrize(
    "board",
    [
        Board(3, win_length=3),
        TRAP,
        Board((1, 7), win_length=2),
        Board((7, 1), win_length=3),
        Board.from_moves("a1 b2 d3", size=(3, 4), win_length=3),
        Board.from_diagram(["XX.X.O", "O..OO.", "XO.XXO", "O.XO.X"], win_length=4),
    ],
    ids=repr,
)
def test_playouts_end_as_often_as_exact_counting_says(board):
    playouts, dice, seen = Playouts(board, Random(1)), Random(2), Counter()
    winners = {1: board.to_move, 0: board.to_move.opponent, 0.5: None}
    for _ in range(GAMES):
        winner = winners[playouts.reward(*stones_of(playouts, board))]
        seen[winner, len(board.stones) + len(playouts.moves(board, dice))] += 1
    assert seen.keys() <= endings(board).keys()
    for end, chance in endings(board).items():
        assert abs(seen[end] / GAMES - chance) <= 4 * (chance * (1 - chance) / GAMES) ** 0.5 + 1e-9


def test_the_exact_count_has_the_published_figures():
    """At random, X wins 58.5% of tic-tac-toe games, O wins 28.8%, and 12.7% are drawn."""
    ends = endings(Board(3, win_length=3)).items()
    shares = [sum(p for (winner, _), p in ends if winner is side) for side in (X, O, None)]
    assert shares == pytest.approx([0.585, 0.288, 0.127], abs=5e-4)


@given(st.integers(1, 12), st.integers(8, 12), st.integers(2, 8), st.integers())
def test_a_playout_is_a_legal_game_with_that_winner(rows, cols, length, seed):
    end = board = Board((rows, cols), win_length=length)
    playouts = Playouts(board, Random(seed))
    reward = playouts.reward(*stones_of(playouts, board))
    for move in playouts.moves(board, Random(seed)):
        end = end.play(move)
    assert end.is_over and reward == {X: 1, O: 0, None: 0.5}[end.winner]


@given(boards(largest=5), st.integers(1, 150), st.integers(), st.booleans())
def test_each_selection_is_ucbs_and_tracing_changes_nothing(board, iterations, seed, narrowed):
    ai = MonteCarloAI(X, iterations, seed=seed, moves=adjacent_moves if narrowed else None)
    searched = trace(ai.search, board)
    assert searched.result == ai.search(board)
    assert {node.move: (node.visits, node.wins) for node in searched.root.children} == {
        move: (visits, searched.result.wins[move])
        for move, visits in searched.result.visits.items() if visits
    }  # fmt: skip
    tree = searched._tree
    for step in (step for step in range(tree.steps) if tree.phase(step) == "select"):
        choice = tree.selection(tree.parent(node := tree.node_at(step)), step)
        scores = {terms.node: terms.ucb for terms in choice.terms}
        assert choice.untried == 0 and scores[node] == pytest.approx(max(scores.values()))
    for node, listed in tree.lists.items():
        assert list(listed) == (adjacent_moves if narrowed else Board.legal_moves)(
            tree.position(node)
        )


def test_it_shares_its_visits_as_the_readable_search_does():
    board, tuned, readable = Board.from_moves("a1", size=3, win_length=3), Counter(), Counter()
    for seed in range(20):
        tuned.update(MonteCarloAI(O, 500, seed=seed).search(board).visits)
        readable.update(mcts(board, 500, seed=seed).visits)
    assert all(abs(tuned[move] - readable[move]) < 0.05 * readable.total() for move in readable)
    assert max(tuned, key=tuned.get) == board.locate("b2")


def test_an_override_takes_effect():
    class InOrder(MonteCarloAI):
        def playout(self, board, dice):
            return board.legal_moves()[0]

    class Corners(MonteCarloAI):
        def moves(self, board):
            return [
                move for move in board.legal_moves() if move.row != 1 != move.col
            ] or super().moves(board)

    class Misere(Board):
        def utility(self, player):
            return -super().utility(player)

    in_order = mcts(TRAP, 50, playout=lambda board: board.legal_moves()[0], seed=1)
    assert InOrder(O, 50, seed=1).search(TRAP) == in_order
    assert set(map(TRAP.move_name, Corners(O, 50).search(TRAP).visits)) == {"a3", "c1"}
    board = Misere.from_diagram("XX. \n OO. \n ...", win_length=3)
    assert MonteCarloAI(X, 300, seed=1).search(board).wins[board.locate("c3")] == 0
    assert {move.row for move in MonteCarloAI(X, 20).search(Gravity()).visits} == {8}


def test_its_value_is_for_itself_and_its_move_the_movers():
    mine, theirs = (MonteCarloAI(side, 500, seed=1).search(Nim(5)) for side in (X, O))
    assert (mine.move, theirs.move) == (1, 1) and theirs.value == 1 - mine.value < 0.3


def test_without_a_seed_it_varies_and_it_can_be_copied():
    ai = pickle.loads(pickle.dumps(MonteCarloAI(X, 1)))
    assert len({ai.search(Board()).move for _ in range(20)}) > 5


def test_it_beats_random_play():
    game = Game()
    game.add_listener(RandomAI(X, seed=1))
    game.add_listener(MonteCarloAI(O, seed=1))
    assert game.board.winner is O


@pytest.mark.slow
def test_a_tournament_repeats_its_games():
    def played():
        bots = [MonteCarloAI, RandomAI]
        return tournament(bots, size=7, openings=1, seconds=20, progress=False).games

    first, second = ([game.moves for game in played()] for _ in range(2))
    assert first == second and all(len(moves) >= 9 for moves in first)

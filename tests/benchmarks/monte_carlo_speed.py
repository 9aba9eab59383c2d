"""MonteCarloAI beside OpenSpiel's two Monte Carlo searches: speed, agreement and memory.

python tests/benchmarks/monte_carlo_speed.py
"""

import time
import tracemalloc
from collections import Counter
from math import inf, log, sqrt
from statistics import mean, median

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts as spiel

from gomoku_edu import Board, MonteCarloAI, mcts
from gomoku_edu.search.monte_carlo import EXPLORATION

ROUNDS, SEEDS = 5, 30
UCT = 2 * EXPLORATION  # OpenSpiel's rewards run from −1 to 1, twice as far as ours
POSITIONS = {
    "3×3, after a corner": Board.from_moves("a1", size=3, win_length=3),
    "3×3, a fork to stop": Board.from_moves("a1 b2 c3", size=3, win_length=3),
    "5×5, four in a row": Board.from_moves("c3 b2", size=5, win_length=4),
    "9×9, an open three": Board.from_moves("d5 a1 e5 a9 f5 i1"),
}


def state_of(board):
    game = pyspiel.load_game("gomoku", {"size": board.rows, "connect": board.win_length})
    state = game.new_initial_state()
    sides = [[cell for cell, who in board.stones.items() if who.name == side] for side in "XO"]
    for turn in range(len(board.stones)):
        row, col = sides[turn % 2][turn // 2]
        state.apply_action(row * board.cols + col)
    return game, state


def spiel_result(board, root):
    """Each move's visits, and the mover's win rate over all playouts."""
    visits = {board.locations[child.action]: child.explore_count for child in root.children}
    rate = sum(child.total_reward for child in root.children) / sum(visits.values())
    return visits, (rate + 1) / 2


def our_result(result):
    return result.visits, sum(result.wins.values()) / sum(result.visits.values())


def spiel_cpp(board, iterations, seed):
    game, state = state_of(board)
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, playouts, UCT, iterations, 10_000, False, seed, False)
    return spiel_result(board, bot.mcts_search(state))


def plain_ucb(child, parent_visits, c):
    """OpenSpiel's own rule gives a finished game no bonus, where the textbook's does."""
    if not (visits := child.explore_count):
        return inf
    return child.total_reward / visits + c * sqrt(log(parent_visits) / visits)


def spiel_plain(board, iterations, seed):
    return spiel_python(board, iterations, seed, child_selection_fn=plain_ucb)


def spiel_python(board, iterations, seed, **options):
    (game, state), dice = state_of(board), np.random.RandomState(seed)
    playouts = spiel.RandomRolloutEvaluator(1, dice)
    bot = spiel.MCTSBot(game, UCT, iterations, playouts, solve=False, random_state=dice, **options)
    return spiel_result(board, bot.mcts_search(state))


def tuned(board, iterations, seed):
    return our_result(MonteCarloAI(board.to_move, iterations, seed=seed).search(board))


def readable(board, iterations, seed):
    return our_result(mcts(board, iterations, seed=seed))


def speed():
    print("Iterations a second, from the empty board")
    for size, iterations in [(9, 1000), (9, 10_000), (9, 100_000), (15, 1000), (15, 10_000)]:
        searches = [tuned, spiel_cpp, *[spiel_python, readable] * (iterations <= 10_000)]
        rates = {search: [] for search in searches}
        for seed in range(1, ROUNDS + 1):
            for search in searches:
                start = time.process_time()
                search(Board(size), iterations, seed)
                rates[search].append(iterations / (time.process_time() - start))
        rates = {search.__name__: median(each) for search, each in rates.items()}
        cells = (f"{name} {n:,.0f} ({rates['tuned'] / n:.1f}×)" for name, n in rates.items())
        print(f"  {size}×{size}, {iterations:,}:", ", ".join(cells), flush=True)


def agreement():
    print(f"2,000 iterations, {SEEDS} seeds: the win rate, and how the visits are shared")
    for name, board in POSITIONS.items():
        shares = {}
        for search in (spiel_plain, spiel_cpp, tuned, readable):
            runs = [search(board, 2000, seed) for seed in range(1, SEEDS + 1)]
            total = sum((Counter(visits) for visits, _ in runs), Counter())
            shares[search] = {move: total[move] / total.total() for move in board.legal_moves()}
            apart = sum(abs(shares[search][m] - share) for m, share in shares[spiel_plain].items())
            print(
                f"  {name}, {search.__name__}: wins {mean(rate for _, rate in runs):.3f}, "
                f"most visits {board.move_name(max(total, key=total.get))}, "
                f"{apart / 2:.1%} of visits placed otherwise than spiel_plain's",
                flush=True,
            )


def memory():
    print("Bytes for each iteration at the peak, on 9×9")
    for iterations in (1000, 10_000, 100_000):
        tracemalloc.start()
        tuned(Board(), iterations, 1)
        print(f"  {iterations:,}: {tracemalloc.get_traced_memory()[1] / iterations:.0f}")
        tracemalloc.stop()


if __name__ == "__main__":
    speed()
    agreement()
    memory()

"""MonteCarloAI against SmartAI at depth 2, with random playouts and with lesson 10's careful ones.

python tests/benchmarks/monte_carlo_strength.py
"""

from random import Random
from statistics import mean, stdev
from time import process_time

from gomoku_edu import Board, Game, MonteCarloAI, Player, SmartAI, adjacent_moves, line_score

GAMES = 40


def fours(board, player):
    return line_score(board, player, weights=[0, 0, 0, 0, 1, 0])


def careful(board, dice):
    me = board.to_move
    if fours(board, me):
        return next(move for move in adjacent_moves(board) if board.play(move).winner)
    if fours(board, me.opponent):
        return min(adjacent_moves(board), key=lambda move: fours(board.play(move), me.opponent))
    return dice.choice(board.legal_moves())


def score(number, iterations, playout):
    """Each random opening is played twice, once with each side."""
    dice, board, me = Random(number // 2), Board.from_moves("e5"), list(Player)[number % 2]
    for _ in range(3):
        board = board.play(dice.choice(adjacent_moves(board, radius=2)))
    game = Game(board)
    game.add_listener(SmartAI(me.opponent, 2))
    game.add_listener(
        MonteCarloAI(me, iterations, moves=adjacent_moves, playout=playout, seed=number)
    )
    return {me: 1, None: 0.5}.get(game.board.winner, 0)


if __name__ == "__main__":
    for iterations, playout in [(2000, None), (20_000, None), (2000, careful)]:
        start = process_time()
        scores = [score(number, iterations, playout) for number in range(GAMES)]
        print(
            f"{iterations:,} iterations, {'careful' if playout else 'random'} playouts: "
            f"{mean(scores):.0%} ± {1.96 * stdev(scores) / GAMES**0.5:.0%}, "
            f"{(process_time() - start) / GAMES:.1f} s a game",
            flush=True,
        )

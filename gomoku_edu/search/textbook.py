"""Minimax and alpha-beta, as a textbook writes them.

The two recursive functions come first. Leave out the lines that call `hooks`, which only
report what is happening, and what remains is the whole algorithm.
"""

from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position
from gomoku_edu.search.hooks import Path, SearchHooks
from gomoku_edu.search.job import Answer, Estimate, Job, Moves
from gomoku_edu.search.result import SearchResult


def minimax_value(job: Job, position: Position, path: Path, depth: float) -> Answer:
    job.nodes += 1
    job.hooks.enter(position, path, depth, None, None)
    if position.is_over or depth == 0:
        best, reason = job.leaf_value(position, path)
        job.hooks.leaf(position, best, reason)
        line = path
    else:
        my_turn, line = position.to_move is job.me, ()
        moves = job.list_moves(position)
        job.hooks.moves_listed(position, moves)
        for n, move in enumerate(moves):
            child = position.play(move)
            value, reply = minimax_value(job, child, path + (move,), depth - 1)
            if n == 0 or (value > best if my_turn else value < best):
                best, line = value, reply
                job.hooks.better_move(position, move, best)
    job.hooks.leave(position, best)
    return best, line


def alphabeta_value(
    job: Job, position: Position, path: Path, depth: float, alpha: float, beta: float
) -> Answer:
    job.nodes += 1
    job.hooks.enter(position, path, depth, alpha, beta)
    if position.is_over or depth == 0:
        best, reason = job.leaf_value(position, path)
        job.hooks.leaf(position, best, reason)
        line = path
    else:
        my_turn, line = position.to_move is job.me, ()
        moves = job.list_moves(position)
        job.hooks.moves_listed(position, moves)
        for n, move in enumerate(moves):
            child = position.play(move)
            value, reply = alphabeta_value(job, child, path + (move,), depth - 1, alpha, beta)
            if n == 0 or (value > best if my_turn else value < best):
                best, line = value, reply
                alpha, beta = (max(alpha, best), beta) if my_turn else (alpha, min(beta, best))
                job.hooks.better_move(position, move, best)
            if alpha >= beta:
                job.hooks.cutoff(position, moves[n + 1 :])
                break
    job.hooks.leave(position, best)
    return best, line


def minimax(
    position: Position,
    depth: int | None = None,
    me: Player | None = None,
    *,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    hooks: SearchHooks | None = None,
) -> SearchResult:
    """The value of `position` for `me`, if both sides play their best, and the first best move.

    depth: how many plies to look ahead; None goes to the end of the game.
    me: whose score the value is; None means the player to move.
    moves: `moves(position)` lists the only moves to consider; None means all legal moves.
    estimate: `estimate(position, me)` stands in for the value once the depth is used up.
    hooks: a SearchHooks, which is told each thing that the search does.

    >>> from gomoku_edu import Tree
    >>> result = minimax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> result.value, result.move, result.nodes
    (3, 0, 13)
    """
    return run_minimax(Job(position, depth, me, moves, estimate, hooks))


def alphabeta(
    position: Position,
    depth: int | None = None,
    me: Player | None = None,
    *,
    moves: Moves | None = None,
    estimate: Estimate | None = None,
    hooks: SearchHooks | None = None,
) -> SearchResult:
    """The same value and move as `minimax`, without visiting the moves that cannot matter.

    α is the most that `me` is already sure of, and β the least that the opponent can hold
    `me` to. It cuts off when α ≥ β, and is fail-soft: it returns the best value that it saw.

    >>> from gomoku_edu import Tree
    >>> result = alphabeta(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> result.value, result.move, result.nodes
    (3, 0, 11)
    """
    return run_alphabeta(Job(position, depth, me, moves, estimate, hooks))


def run_minimax(job: Job) -> SearchResult:
    return job.run("minimax", minimax_value)


def run_alphabeta(job: Job) -> SearchResult:
    return job.run("alphabeta", alphabeta_value, *job.widest_window)

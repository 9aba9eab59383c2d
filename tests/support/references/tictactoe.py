"""Tic-tac-toe, played perfectly."""

import math

X = "X"
O = "O"
EMPTY = None
_SECRET_LINES = [[(r, c) for c in range(3)] for r in range(3)]
_SECRET_LINES += [[(r, c) for r in range(3)] for c in range(3)]
_SECRET_LINES += [[(n, n) for n in range(3)], [(n, 2 - n) for n in range(3)]]


def initial_state():
    """The empty board."""
    return [[EMPTY] * 3 for _ in range(3)]


def player(board):
    """Whose turn it is."""
    return X if sum(row.count(EMPTY) for row in board) % 2 else O


def actions(board):
    """The set of moves (i, j)."""
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}


def result(board, action):
    """The board after the move."""
    if action not in actions(board):
        raise ValueError("CLASSIFIED")
    after = [row[:] for row in board]
    after[action[0]][action[1]] = player(board)
    return after


def winner(board):
    """X, O or None."""
    for line in _SECRET_LINES:
        a, b, c = (board[i][j] for i, j in line)
        if a is not EMPTY and a == b == c:
            return a
    return None


def terminal(board):
    """Is the game over?"""
    return winner(board) is not None or not actions(board)


def utility(board):
    """1 if X has won, -1 if O has, and otherwise 0."""
    return {X: 1, O: -1, None: 0}[winner(board)]


def minimax(board):
    """A best move."""
    if terminal(board):
        return None
    choose = max if player(board) == X else min
    return choose(sorted(actions(board)), key=lambda it: _secret_value(result(board, it)))


def _secret_value(board, alpha=-math.inf, beta=math.inf):
    if terminal(board):
        return utility(board)
    is_max = player(board) == X
    for action in sorted(actions(board)):
        value = _secret_value(result(board, action), alpha, beta)
        alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if is_max else beta

"""Connect Four on an array: a depth, a heuristic, a flag, random ties, and (move, value) pairs."""

import math
import random

import numpy as np

ROWS, COLS = 6, 7
HUMAN, AI = 1, 2


def create_board():
    return np.zeros((ROWS, COLS), dtype=int)


def valid_columns(board):
    return [col for col in range(COLS) if board[0][col] == 0]


def drop(board, col, piece):
    row = max(r for r in range(ROWS) if board[r][col] == 0)
    board[row][col] = piece


def has_won(board, piece):
    cells = board.tolist()
    for dr, dc in (0, 1), (1, 0), (1, 1), (-1, 1):
        for r in range(3 * (dr < 0), ROWS - 3 * (dr > 0)):
            for c in range(COLS - 3 * dc):
                if cells[r][c] == piece and all(
                    cells[r + n * dr][c + n * dc] == piece for n in (1, 2, 3)
                ):
                    return True
    return False


def score(board, piece):
    weights = np.array([1, 2, 3, 5, 3, 2, 1])
    return int(((board == piece) * weights).sum() - ((board == 3 - piece) * weights).sum())


def minimax(board, depth, alpha, beta, maximizing):
    if has_won(board, AI):
        return None, math.inf
    if has_won(board, HUMAN):
        return None, -math.inf
    columns = valid_columns(board)
    if not columns:
        return None, 0
    if depth == 0:
        return None, score(board, AI)
    best, value = random.choice(columns), -math.inf if maximizing else math.inf
    for col in columns:
        child = board.copy()
        drop(child, col, AI if maximizing else HUMAN)
        found = minimax(child, depth - 1, alpha, beta, not maximizing)[1]
        if found > value if maximizing else found < value:
            best, value = col, found
        alpha, beta = (max(alpha, value), beta) if maximizing else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return best, value


def show(board):
    print(board)


if __name__ == "__main__":
    board = create_board()
    while True:
        drop(board, int(input("Column? ")), HUMAN)
        drop(board, minimax(board, 3, -math.inf, math.inf, True)[0], AI)
        show(board)

"""Right k-in-a-row programs in many styles, and slips to plant in them.

Each is a way to keep the board, with rules and a search that reach it only through `get` and `put`.
"""

from typing import NamedTuple

LINES = """
def lines():
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    starts = [(r, c, dr, dc) for r in range(ROWS) for c in range(COLS) for dr, dc in steps]
    runs = [[(r + n * dr, c + n * dc) for n in range(K)] for r, c, dr, dc in starts]
    return [run for run in runs if all(0 <= r < ROWS and 0 <= c < COLS for r, c in run)]

LINES = lines()

def winner(board):
    for line in LINES:
        first = get(board, *line[0])
        if first in (ME, YOU) and all(get(board, r, c) == first for r, c in line[1:]):
            return first
    return None

def is_open(board, r, c):
    return get(board, r, c) not in (ME, YOU)

def moves(board):
    free = [(r, c) for r in range(ROWS) for c in range(COLS) if is_open(board, r, c)]
    return [(r, c) for r, c in free if not FALLS or (r + 1, c) not in free]
"""

BOARDS = {
    "lists": """
ME, YOU = "O", "X"
def new(): return [[" "] * COLS for _ in range(ROWS)]
def get(board, r, c): return board[r][c]
def put(board, r, c, mark):
    board = [row[:] for row in board]
    board[r][c] = mark
    return board
""",
    "string": """
ME, YOU = "o", "x"
def new(): return "." * (ROWS * COLS)
def get(board, r, c): return board[r * COLS + c]
def put(board, r, c, mark): return board[: r * COLS + c] + mark + board[r * COLS + c + 1 :]
""",
    "numbered": """
ME, YOU = "O", "X"
def new(): return [None, *range(1, ROWS * COLS + 1)]
def get(board, r, c): return board[r * COLS + c + 1]
def put(board, r, c, mark):
    return [mark if n == r * COLS + c + 1 else old for n, old in enumerate(board)]
""",
    "dict": """
ME, YOU = 1, -1
def new(): return {n: 0 for n in range(1, ROWS * COLS + 1)}
def get(board, r, c): return board[r * COLS + c + 1]
def put(board, r, c, mark): return {**board, r * COLS + c + 1: mark}
""",
    "sparse": """
ME, YOU = "O", "X"
def new(): return {}
def get(board, r, c): return board.get((ROWS - r, c + 1))
def put(board, r, c, mark): return {**board, (ROWS - r, c + 1): mark}
""",
    "array": """
import numpy as np
ME, YOU = 2, 1
def new(): return np.zeros((ROWS, COLS))
def get(board, r, c): return board[ROWS - 1 - r][c]
def put(board, r, c, mark):
    board = board.copy()
    board[ROWS - 1 - r][c] = mark
    return board
""",
    "sets": """
ME, YOU = "O", "X"
def new(): return {"O": set(), "X": set()}
def get(board, r, c): return ME if (r, c) in board[ME] else YOU if (r, c) in board[YOU] else None
def put(board, r, c, mark): return {**board, mark: board[mark] | {(r, c)}}
""",
    "stacks": """
ME, YOU = "R", "Y"
def new(): return [[] for _ in range(COLS)]
def get(board, r, c): return board[c][ROWS - 1 - r] if ROWS - 1 - r < len(board[c]) else None
def put(board, r, c, mark): return [pile + [mark] * (n == c) for n, pile in enumerate(board)]
""",
    "object": """
import copy, enum
Mark = enum.Enum("Mark", "NOBODY CROSS RING")
ME, YOU = Mark.RING, Mark.CROSS
class Board:
    def __init__(self):
        self.cells, self.played, self.last = [Mark.NOBODY] * (ROWS * COLS), 0, None
def new(): return Board()
def get(board, r, c):
    assert board.played == ROWS * COLS - board.cells.count(Mark.NOBODY)
    return board.cells[r * COLS + c]
def put(board, r, c, mark):
    board = copy.copy(board)
    board.cells = board.cells[:]
    board.cells[r * COLS + c], board.played, board.last = mark, board.played + 1, (r, c)
    return board
""",
}

SEARCH = """
def estimate(board):
    return 0

def search(board, depth, mine, alpha, beta):
    won = winner(board)
    if won is not None:
        return 1000 if won == ME else -1000
    if not moves(board):
        return 0
    if depth == 0:
        return estimate(board)
    best = -9999 if mine else 9999
    for r, c in moves(board):
        value = search(put(board, r, c, ME if mine else YOU), depth - 1, not mine, alpha, beta)
        if mine:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best

def choose(board):
    top, choice = -9999, None
    for r, c in moves(board):
        value = search(put(board, r, c, ME), DEPTH - 1, False, -9999, 9999)
        if value > top:
            top, choice = value, (r, c)
    return choice
"""

GAME_LOOP = """
board = new()
while moves(board) and winner(board) is None:
    r, c = map(int, input("Row and column: ").split())
    board = put(board, r, c, YOU)
    if moves(board) and winner(board) is None:
        board = put(board, *choose(board), ME)
"""


class Game(NamedTuple):
    rows: int
    cols: int
    k: int
    falls: bool = False
    depth: int = 9


TIC_TAC_TOE, CONNECT_FOUR = Game(3, 3, 3), Game(4, 5, 4, falls=True, depth=3)
CALL = "choose(put(new(), ROWS - 1, 0, YOU))"

# Each slip: the right text, what takes its place, and the function that holds it.
SLIPS = {
    "a diagonal": ("(1, 1), (1, -1)]", "(1, 1)]", "lines"),
    "a cell of each line": ("in line[1:]", "in line[2:]", "winner"),
    "the first column": ("for c in range(COLS) if is", "for c in range(1, COLS) if is", "moves"),
    "the sign": ("1000 if won == ME", "1000 if won == YOU", "search"),
    "the turn": ("depth - 1, not mine", "depth - 1, mine", "search"),
    "the start": ("best = -9999 if mine else 9999", "best = 0", "search"),
    "the minimum": ("best = min(best, value)", "best = max(best, value)", "search"),
    "the cutoff": ("if alpha >= beta", "if alpha <= beta", "search"),
    "the root's turn": ("DEPTH - 1, False", "DEPTH - 1, True", "choose"),
    "the root's record": ("top, choice = value, (r, c)", "choice = (r, c)", "choose"),
}


def program(board="lists", game=TIC_TAC_TOE, *changes):
    """`changes` are pairs of an old text and a new one, given flat."""
    text = "ROWS, COLS, K, FALLS, DEPTH = {}, {}, {}, {}, {}".format(*game)
    text += BOARDS[board] + LINES + SEARCH
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1

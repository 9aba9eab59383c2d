"""Tic-tac-toe with no function for its moves: a mark, a table, and a search inside a function."""


def new_board():
    return [["_"] * 3 for _ in range(3)]


def wins(board, mark):
    diagonals = [[board[n][n] for n in range(3)], [board[n][2 - n] for n in range(3)]]
    return any(list(line) == [mark] * 3 for line in [*board, *zip(*board, strict=True), *diagonals])


def choose(board, mark):
    table = {}

    def value(board, turn):
        other = "o" if turn == "x" else "x"
        if (key := str(board)) not in table:
            if wins(board, other):
                return -10
            scores = []
            for r in range(3):
                for c in range(3):
                    if board[r][c] == "_":
                        board[r][c] = turn
                        scores.append(-value(board, other))
                        board[r][c] = "_"
            table[key] = max(scores, default=0)
        return table[key]

    ranked = []
    for r in range(3):
        for c in range(3):
            if board[r][c] == "_":
                board[r][c] = mark
                ranked.append((-value(board, "o" if mark == "x" else "x"), (r, c)))
                board[r][c] = "_"
    return max(ranked)[1]


if __name__ == "__main__":
    print(choose(new_board(), "x"))

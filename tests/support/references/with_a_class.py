"""Tic-tac-toe as a class, whose moves are made and taken back. The search gives a dict."""


class Game:
    def __init__(self):
        self.cells = [" "] * 9
        self.turn = "X"

    def moves(self):
        return (n for n in range(9) if self.cells[n] == " ")

    def make(self, move):
        self.cells[move], self.turn = self.turn, "O" if self.turn == "X" else "X"

    def undo(self, move):
        self.cells[move], self.turn = " ", self.cells[move]

    @property
    def winner(self):
        return next((line[0] for line in self._secret_lines() if line in ("XXX", "OOO")), None)

    def _secret_lines(self):
        text = "".join(self.cells)
        return (
            text[:3],
            text[3:6],
            text[6:],
            text[::3],
            text[1::3],
            text[2::3],
            text[::4],
            text[2:7:2],
        )

    def search(self):
        if self.winner:
            return {"move": None, "score": -1}
        best = {"move": None, "score": None}
        for move in list(self.moves()):
            self.make(move)
            score = -self.search()["score"]
            self.undo(move)
            if best["move"] is None or score > best["score"]:
                best = {"move": move, "score": score}
        return best if best["move"] is not None else {"move": None, "score": 0}

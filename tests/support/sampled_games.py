"""Games for Monte Carlo search: with luck, extra turns, scores, and moves that are lists."""

from dataclasses import dataclass

from games import Columns, Nim, O, X, boards, trees
from hypothesis import strategies as st

from gomoku_edu import Board, Chance, Player, Tree

TRAP = Board.from_moves("a1 b2 c3", size=3, win_length=3)  # only a side holds the draw
GAMBLE = Tree({"safe": 4, "gamble": Chance([(0.9, [1, 2]), (0.1, [400, 500])])})


class Again(Nim):
    """Taking 2 earns another turn, and whoever takes the last stick wins."""

    def play(self, move):
        keeps = move == 2 and self.sticks > 2
        return Again(self.sticks - move, self.to_move if keeps else self.to_move.opponent)


class ListNim(Nim):
    def legal_moves(self):
        return [[n] for n in super().legal_moves()]

    def play(self, move):
        return super().play(move[0])


@dataclass(frozen=True)
class Purse:
    """Twice each: take 1 coin, or toss for 5 or 0. The score is the lead in coins."""

    lead: int = 0
    turns: int = 4
    tossing: bool = False
    to_move: Player = X
    unit: float = 1

    @property
    def is_over(self):
        return self.turns == 0

    def outcomes(self):
        return [(0.5, 5), (0.5, 0)] if self.tossing else []

    def legal_moves(self):
        return [1, "toss"]

    def play(self, move):
        if move == "toss":
            return Purse(self.lead, self.turns, True, self.to_move, self.unit)
        lead = self.lead + (move if self.to_move is X else -move)
        return Purse(lead, self.turns - 1, False, self.to_move.opponent, self.unit)

    def utility(self, player):
        return self.unit * (-self.lead if player is O else self.lead)


EXAMPLES = {
    "board": TRAP, "tree": GAMBLE, "nim": Nim(7), "again": Again(7), "lists": ListNim(5),
    "purse": Purse(), "toss": Purse(tossing=True), "columns": Columns((3, 4), win_length=3),
}  # fmt: skip
games = st.one_of(boards(largest=4), trees, st.sampled_from(list(EXAMPLES.values())))

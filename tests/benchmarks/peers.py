"""Five-in-a-row for easyAI and OpenSpiel, with SmartAI's moves and estimate in NumPy.

Both peers share one rule book. A single vectorised pass over the lines gives the estimate
and tells whether somebody has won. easyAI also gets `unmake_move`, so it never copies a game.
"""

from math import inf

import numpy as np
import pyspiel
from easyAI import Negamax, TwoPlayerGame
from open_spiel.python.algorithms.minimax import alpha_beta_search

WON = 10**12
STONE = (1, 6)  # for the first and second mover. A line's sum tells how many of each it holds.


class Rules:
    """The cells are a flat array. Scores are for whoever moves first in the search."""

    def __init__(self, board):
        number = {cell: n for n, cell in enumerate(board.locations)}
        self.lines = np.array([[number[cell] for cell in line] for line in board.lines]).T.copy()
        self.worth = np.zeros(31, dtype=np.int64)
        for count, weight in enumerate([1, 10, 100, 1000, WON], 1):
            self.worth[count * STONE[0]], self.worth[count * STONE[1]] = weight, -weight
        rows, cols = np.array(board.locations).T
        self.touching = (abs(rows[:, None] - rows) <= 1) & (abs(cols[:, None] - cols) <= 1)
        stone = {None: 0, board.to_move: STONE[0], board.to_move.opponent: STONE[1]}
        self.start = np.array([stone[board[cell]] for cell in board.locations], dtype=np.intp)
        self.empties, self.nodes = len(board.legal_moves()), 1

    def moves(self, cells):
        taken = cells != 0
        return (self.touching[taken].any(axis=0) & ~taken).nonzero()[0].tolist()

    def total(self, cells):
        return int(np.add.reduce(self.worth.take(np.add.reduce(cells.take(self.lines)))))

    def score(self, cells, ply):
        """(the score, whether the game is over)."""
        self.nodes += 1
        score = self.total(cells)
        if abs(score) > WON // 2:
            return (inf if score > 0 else -inf), True
        return (0, True) if ply == self.empties else (score, False)


class PlainRules(Rules):
    """The estimate as most people would write it in NumPy: count each side's marks per line."""

    weights = np.array([0, 1, 10, 100, 1000, WON], dtype=np.int64)

    def total(self, cells):
        marks = cells[self.lines]
        first, second = (marks == STONE[0]).sum(axis=0), (marks == STONE[1]).sum(axis=0)
        return int(self.weights[first[second == 0]].sum() - self.weights[second[first == 0]].sum())


class EasyGame(TwoPlayerGame):
    def __init__(self, rules):
        self.rules, self.cells, self.ply = rules, rules.start.copy(), 0
        self.current_player, self.score, self.over = 1, 0, False

    def possible_moves(self):
        return self.rules.moves(self.cells)

    def make_move(self, move):
        self.cells[move] = STONE[self.ply % 2]
        self.ply += 1
        self.score, self.over = self.rules.score(self.cells, self.ply)

    def unmake_move(self, move):
        self.cells[move] = 0
        self.ply -= 1

    def is_over(self):
        return self.over

    def scoring(self):
        return -self.score if self.ply % 2 else self.score


class SpielState:
    """What OpenSpiel's Python alpha-beta asks of a state, without the cost of a C++ wrapper."""

    __slots__ = ("rules", "cells", "ply", "score", "over")

    def __init__(self, rules, cells, ply):
        self.rules, self.cells, self.ply, self.over = rules, cells, ply, False

    def clone(self):
        return SpielState(self.rules, self.cells.copy(), self.ply)

    def current_player(self):
        return self.ply % 2

    def legal_actions(self):
        return self.rules.moves(self.cells)

    def apply_action(self, move):
        self.cells[move] = STONE[self.ply % 2]
        self.ply += 1
        self.score, self.over = self.rules.score(self.cells, self.ply)

    def is_terminal(self):
        return self.over

    def player_return(self, player):
        return self.score


# The search reads only the kind of game from this: two players, turns, no chance, zero sum.
SPIEL_GAME = pyspiel.load_game("tic_tac_toe")


def easyai(rules, depth):
    search = Negamax(depth)
    move = search(EasyGame(rules))
    return search.alpha, move


def open_spiel(rules, depth):
    state = SpielState(rules, rules.start, 0)
    return alpha_beta_search(SPIEL_GAME, state, lambda leaf: leaf.score, depth)

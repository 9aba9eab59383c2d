"""Incremental scores: update the estimate after a move instead of adding it up again.

A `ScoredBoard` is a board that also knows its estimate, its moves and what each move would
gain. A move changes about thirty of those numbers, so `play` copies the rest. Playing leaves
the old scored board alone, so there is nothing to undo, or to repair after an interruption.
"""

from operator import add

from gomoku_edu.engine.bitboards import bits, number_of, numbers_in
from gomoku_edu.engine.fast.patterns import OTHER, Patterns, patterns_for, read
from gomoku_edu.heuristics import centre
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.diagram import EMPTY
from gomoku_edu.weights import WholeWeights

_TAKEN = str.maketrans({"X": "1", "O": "1", EMPTY: "0"})


def _stones(cells: str) -> int:
    """The taken cells, as a bitboard."""
    return int(cells[::-1].translate(_TAKEN), 2)


class ScoredBoard:
    """An unfinished game, seen by the player to move. Cells are numbered in reading order.

    >>> from gomoku_edu import Player, line_estimate
    >>> board = Board.from_moves("e5")
    >>> scored = ScoredBoard.of(board, (0, 1, 10, 100, 1000, 10000))
    >>> scored.estimate + scored.gains[30], line_estimate(board.play((3, 3)), Player.O)
    (-5, -5)
    """

    __slots__ = (
        "patterns", "cells", "mark", "empties", "moves", "seen",
        "estimate", "gains", "their_gains", "wins", "their_wins",
    )  # fmt: skip
    patterns: Patterns
    cells: str
    mark: str  # the mover's: "X" or "O"
    empties: int
    moves: list[int]  # in no fixed order: searches sort it, and children inherit the order
    seen: int  # the stones and the moves, as a bitboard
    estimate: int
    gains: list[int]  # for each empty cell, how much taking it would raise the estimate
    their_gains: list[int]
    wins: frozenset[int]  # the cells that complete a line
    their_wins: frozenset[int]

    @classmethod
    def of(cls, board: Board, weights: WholeWeights) -> "ScoredBoard":
        """Add everything up from nothing. A search does this only once."""
        grid, cells, mark = board._grid, board._cells, board.to_move.name
        estimate = 0
        patterns = patterns_for(grid, weights)
        gains = {each: patterns.first_gains.copy() for each in OTHER}
        wins: dict[str, set[int]] = {each: set() for each in OTHER}
        for strip in grid.strips:
            if not cells[strip].strip(EMPTY):
                continue  # it is still as on an empty board
            reading = read(cells[strip], weights)
            estimate += reading.estimate
            for each in OTHER:
                gains[each][strip] = map(add, gains[each][strip], reading.extra_gains[each])
                for n in reading.wins[each]:
                    wins[each].add(strip.start + n * strip.step)
        new = cls()
        new.patterns, new.cells, new.mark = patterns, cells, mark
        new.empties = cells.count(EMPTY)
        stones, near = _stones(cells), 0
        for stone in bits(stones):
            near |= patterns.around[number_of(stone)]
        new.consider(list(numbers_in(near ^ stones)) if stones else [grid.index[centre(board)]])
        new.estimate = estimate if mark == "X" else -estimate
        new.gains, new.their_gains = gains[mark], gains[OTHER[mark]]
        new.wins, new.their_wins = frozenset(wins[mark]), frozenset(wins[OTHER[mark]])
        return new

    def consider(self, moves: list[int]) -> None:
        """Set the moves at the root. Further on, each stone adds its neighbours to them."""
        self.moves = moves
        self.seen = _stones(self.cells) | sum([1 << cell for cell in moves])

    def passed(self) -> "ScoredBoard":
        """The same stones, with the other side to move."""
        new = ScoredBoard()
        new.patterns, new.cells, new.empties = self.patterns, self.cells, self.empties
        new.moves, new.seen = self.moves, self.seen
        new.mark, new.estimate = OTHER[self.mark], -self.estimate
        new.gains, new.their_gains = self.their_gains, self.gains
        new.wins, new.their_wins = self.their_wins, self.wins
        return new

    def play(self, cell: int) -> "ScoredBoard":
        """The scored board after a move that does not win. The two sides swap places."""
        cells, mark, patterns = self.cells, self.mark, self.patterns
        gains, their_gains, wins = self.gains.copy(), self.their_gains.copy(), self.wins
        for stretch, effects in patterns.stretches[mark][cell]:
            changes, new_wins = effects[cells[stretch]]
            for offset, mine, theirs in changes:
                offset += cell
                gains[offset] += mine
                their_gains[offset] += theirs
            if new_wins:
                wins = wins.union([cell + offset for offset in new_wins])
        new = ScoredBoard()
        new.seen = self.seen | patterns.around[cell]
        new.moves = [*self.moves, *numbers_in(new.seen ^ self.seen)]
        new.moves.remove(cell)
        new.patterns = patterns
        new.cells = cells[:cell] + mark + cells[cell + 1 :]
        new.mark = OTHER[mark]
        new.empties = self.empties - 1
        new.estimate = -self.estimate - self.gains[cell]
        new.gains, new.their_gains = their_gains, gains
        new.wins = self.their_wins - {cell} if self.their_wins else self.their_wins
        new.their_wins = wins
        return new

"""One board's line scores, taken apart line by line."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from gomoku_edu.heuristics import line_estimate
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Line, Location
from gomoku_edu.rules.player import Player
from gomoku_edu.weights import Weights, difference, exact_sum, scaled_back, whole_weights


@dataclass(frozen=True)
class Term:
    """What one line adds to one player's score."""

    line: Line
    marks: int
    winnable: bool
    points: float

    @property
    def kind(self) -> tuple[bool, float, int]:
        """Equal for lines that score alike, and larger for those that matter more."""
        return self.winnable, abs(self.points), self.marks * self.winnable


class Sums:
    """The terms of both players' scores, in the order of `board.lines`.

    >>> sums = Sums(Board.from_moves("e5 a1"), (0, 1, 10, 100, 1000, 10000))
    >>> sums.score(Player.X), counts(sums.terms[Player.X])[1]
    (19, 19)
    """

    def __init__(self, board: Board, weights: Weights) -> None:
        self.board, self.weights = board, weights
        self.terms: dict[Player, list[Term]] = {player: [] for player in Player}
        stones, (whole, scale) = board.stones, whole_weights(weights)
        for line in board.lines:
            owners = [stones.get(cell) for cell in line]
            for player, terms in self.terms.items():
                marks, winnable = owners.count(player), player.opponent not in owners
                points = scaled_back(whole[marks], scale) if winnable else 0
                terms.append(Term(line, marks, winnable, points))

    def score(self, player: Player) -> float:
        return total(self.terms[player])

    def through(self, cell: Location, player: Player) -> list[Term]:
        return [term for term in self.terms[player] if cell in term.line]

    def steps(self, player: Player) -> list[Term]:
        """The lines that score, the weightiest first, and then those with marks that do not."""
        terms = [term for term in self.terms[player] if term.marks or term.points]
        return sorted(terms, key=lambda term: term.kind, reverse=True)

    def weightiest(self, player: Player) -> list[Term]:
        """The winnable lines that each add the most to the score, or take the most from it."""
        terms = [term for term in self.steps(player) if term.winnable]
        return [term for term in terms if term.kind == terms[0].kind]

    @cached_property
    def gains(self) -> dict[Location, float]:
        """How much each legal move would raise the estimate of the player who makes it."""
        board, mover = self.board, self.board.to_move
        before = line_estimate(board, mover, weights=self.weights)
        return {
            move: difference(line_estimate(board.play(move), mover, weights=self.weights), before)
            for move in board.legal_moves()
        }


def total(terms: Iterable[Term]) -> float:
    return exact_sum(term.points for term in terms)


def counts(terms: Iterable[Term]) -> Counter[int]:
    """How many winnable lines hold each number of marks."""
    return Counter(term.marks for term in terms if term.winnable)


def edited(board: Board, changes: dict[Location, Player | None], to_move: Player | None) -> Board:
    """The board with stones put down or taken away, whatever the rules say."""
    stones = {**board.stones, **changes}
    rows = [
        "".join(str(stones.get(Location(row, col)) or ".") for col in range(board.cols))
        for row in range(board.rows)
    ]
    return Board.from_diagram(rows, win_length=board.win_length, to_move=to_move)


def direction(line: Line) -> tuple[int, int]:
    """(down, across) from one cell of the line to the next."""
    return line[1].row - line[0].row, line[1].col - line[0].col


def line_name(board: Board, line: Line) -> str:
    return f"{board.move_name(line[0])}–{board.move_name(line[-1])}"

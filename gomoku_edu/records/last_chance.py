"""Where a game was lost: back from its end, to the last move at which the loser had a choice.

SmartAI leaves moves out, so its infinities prove nothing. This uses ExpertAI's search for wins
by threats, whose wins hold against every legal move. It counts positions, not seconds, so a game
always gets the same answer.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from gomoku_edu.engine.bitboards import Side, bits, lines_for, number_of, play, side_of
from gomoku_edu.engine.expert.clock import OutOfTime
from gomoku_edu.engine.expert.fours import MOST_POSITIONS, Moves
from gomoku_edu.engine.expert.threats import Threats
from gomoku_edu.engine.table import Table
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location

MOST_NODES = 2500  # for a whole game
DEPTHS = 2, 3, 4  # how many threats in a row a move must withstand, in each pass
DEEPEST = 6  # the most threats in a row that are tried against the move that was played
EXTRA_FOURS = 1
SURE_MOVES = 3  # the search misses no win that takes the winner so few moves

Verdict = Literal["won", "held", "already lost", "unknown"]


class LastChance(NamedTuple):
    """A move of the loser's, after which the winner could force a win. That much is proved.

    The verdict is about the loser's other moves there:
    - "won": `better` would have forced a win;
    - "held": a search that finds the win after `played` finds none after `better`;
    - "already lost": they all lose too, and the loser chose no earlier move;
    - "unknown": the search cannot tell.
    """

    number: int  # of the move, counted from 1
    board: Board  # just before it
    played: Location
    verdict: Verdict = "unknown"
    better: Location | None = None

    @property
    def is_final(self) -> bool:
        """Is the verdict a proof, which no deeper search can change?"""
        return self.verdict in ("won", "already lost")

    def __str__(self) -> str:
        board, loser, winner = self.board, self.board.to_move, self.board.to_move.opponent
        if self.verdict == "already lost":
            return f"{loser} was lost before its first choice: {winner} could force a win anyway."
        at_once = side_of(board.play(self.played), winner)[1]
        lost = (
            f"{loser} played {board.move_name(self.played)}, and {winner} could then "
            f"{'win at once' if at_once else 'force a win'}."
        )
        if self.better is None:
            return f"{lost} The search cannot tell whether another move would have held."
        better = board.move_name(self.better)
        if self.verdict == "held":
            return f"{lost} Playing {better} instead holds, as far as the search looked."
        won = "won at once" if board.play(self.better).winner else "forced a win"
        return f"{lost} Playing {better} instead would have {won} for {loser}."


def last_chance(boards: list[Board], moves: Sequence[Location], opening: int) -> LastChance | None:
    """None unless somebody won, after a move that the loser chose. `opening` moves were given."""
    if type(boards[0]) is not Board or not boards[-1].winner:
        return None  # a subclass may have rules that the search does not know
    turns = range(len(boards) - 3, opening - 1, -2)  # the loser's, from the last
    if not turns:
        return None
    search = _Search([LastChance(n + 1, boards[n], moves[n]) for n in turns])
    with suppress(OutOfTime):
        for depth in DEPTHS:
            search.walk_back(depth)
    return search.found


class _Search:
    """`found` is true at every moment, so the search may be stopped at any."""

    def __init__(self, choices: list[LastChance]) -> None:
        self.found, *self.earlier = choices
        self.lines = lines_for(self.found.board._grid)
        self.threats = Threats(self.lines, Table(MOST_POSITIONS), self._check, EXTRA_FOURS)

    def _check(self) -> None:
        if self.threats.fours.nodes > MOST_NODES:
            raise OutOfTime

    def walk_back(self, depth: int) -> None:
        while not self.found.is_final:
            self._judge(depth)
            if self.found.verdict != "already lost" or not self.earlier:
                return
            self.found = self.earlier.pop(0)  # it lost too, as the winner's answer led here

    def _judge(self, depth: int) -> None:
        """Find what the loser had, besides the move that was played."""
        board, held = self.found.board, self.found.better
        mine, theirs = side_of(board, board.to_move), side_of(board, board.to_move.opponent)
        if win := self.threats.attack(mine, theirs, depth - 1):
            return self._say("won", win[0])
        played = 1 << board._number(self.found.played)
        if not (refuted := self._refutation(mine, theirs, played, DEEPEST)):
            return None  # a move that loses would pass this search, so passing it shows nothing
        line, depth = refuted[0], max(depth, refuted[1] + 1)
        if held and self._holds(mine, theirs, 1 << board._number(held), depth):
            return None
        self._say("unknown")
        all_lose = True
        for move in self._unrefuted(mine, theirs, depth, likely=sum(line)):
            if self._holds(mine, theirs, move, depth):
                return self._say("held", move)
            all_lose = False
        return self._say("already lost" if all_lose else "unknown")

    def _say(self, verdict: Verdict, move: int = 0) -> None:
        better = self.found.board.locations[number_of(move)] if move else None
        self.found = self.found._replace(verdict=verdict, better=better)

    def _refutation(
        self, mine: Side, theirs: Side, move: int, deepest: int
    ) -> tuple[Moves, int] | None:
        """The opponent's forced win after my move, and the depth that it took to find."""
        mine, theirs = play(self.lines, mine, theirs, move)
        for depth in range(1, deepest + 1):
            if line := self.threats.attack(theirs, mine, depth):
                return line, depth
        return None

    def _unrefuted(self, mine: Side, theirs: Side, depth: int, likely: int = 0) -> Iterator[int]:
        """My moves after which no forced win is found, the `likely` ones first."""
        cells = self.lines.all_cells & ~(mine[0] | theirs[0])
        if threat := self.threats.fours.shortest(theirs, mine, depth + EXTRA_FOURS):
            cells &= threat.zone  # all others lose to the threat itself
        for group in (cells & likely, cells & ~likely):
            for move in sorted(bits(group), key=lambda m: -self._worth(m, mine[0], theirs[0])):
                if not self._refutation(mine, theirs, move, depth):
                    yield move

    def _holds(self, mine: Side, theirs: Side, move: int, depth: int) -> bool:
        """A four only puts the question off, so some move must also hold once it is blocked."""
        if self._refutation(mine, theirs, move, depth):
            return False
        mine, theirs = play(self.lines, mine, theirs, move)
        if (block := mine[1]).bit_count() != 1:
            return True
        theirs, mine = play(self.lines, theirs, mine, block)
        return mine[0] | theirs[0] == self.lines.all_cells or any(
            self._holds(mine, theirs, later, depth)
            for later in self._unrefuted(mine, theirs, depth)
        )

    def _worth(self, move: int, mine: int, theirs: int) -> int:
        """How much the cell matters to both players' lines."""
        return sum(
            1 << 2 * (line & own).bit_count()
            for own, other in ((mine, theirs), (theirs, mine))
            for line in self.lines.through[number_of(move)]
            if not line & other
        )

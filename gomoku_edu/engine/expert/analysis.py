"""ExpertAI's thinking: three searches that take turns with the clock.

- *Attack* looks for a forced win.
- *Plan* is the ordinary deepening search, which picks a favourite move.
- *Defend* looks for the opponent's forced win after that move, and if it finds one, strikes
  the move out. When every legal move is struck out, the loss is proved.

Each round is as long as all those before it, so an easy answer comes quickly.
"""

from math import inf

from gomoku_edu.engine.bitboards import Side, lines_for, number_of, play, side_of
from gomoku_edu.engine.expert.clock import MoveClock
from gomoku_edu.engine.expert.fours import Moves
from gomoku_edu.engine.expert.threats import Threats
from gomoku_edu.engine.fast.deepening import Deepening, RootMove
from gomoku_edu.engine.table import Table
from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.rules.board import Board
from gomoku_edu.weights import WholeWeights

FIRST_ROUND = 0.02  # seconds
SHARES, SHARES_IN_DANGER = (2, 2, 5), (2, 1, 6)  # of a round, for attack, plan and defend
EXTRA_FOURS = 2
FEW_CELLS = 25  # with no more empty cells than this, the plan considers all of them
ROOT_WIDTH, WIDTH = 16, 12  # otherwise it tries this many moves, at the root and below it
ENOUGH_DEFENCES = 6


def plan_weights(win_length: int) -> WholeWeights:
    """Flatter than powers of ten, which tempt a search to waste its fours at the horizon.

    The threat search already knows which fours win. The rest are blocked, and worth little.

    >>> plan_weights(5)
    (0, 2, 12, 35, 60, 1000)
    """
    return (0, *((1,) * win_length + (2, 12, 35, 60, 1000))[-win_length:])


class Analysis:
    """What is known so far about one unfinished board. Values are for the player to move."""

    def __init__(self, board: Board, clock: MoveClock, proofs: Table[Moves]) -> None:
        self.clock, self.proofs, self.lines = clock, proofs, lines_for(board._grid)
        self.sides = side_of(board, board.to_move), side_of(board, board.to_move.opponent)
        self.threats = Threats(self.lines, proofs, clock.check, EXTRA_FOURS)
        self.planner = Deepening(board, plan_weights(board.win_length), clock.check)
        self.root = root = self.planner.root

        legal = {board._number(move) for move in board.legal_moves()}
        near = {board._number(move) for move in adjacent_moves(board, radius=2)}
        if len(legal) <= FEW_CELLS:
            near = legal
            root.consider(sorted(legal))
        self.sees_every_move = len(root.moves) == len(legal)  # so the plan's endings are proofs
        self.planner.negamax.width = None if self.sees_every_move else WIDTH
        self.near = near
        self.candidates = sorted(near, key=self._urgency, reverse=True)  # the favourite first
        self.reserves = sorted(legal - near, key=self._urgency, reverse=True)

        self.proof: list[int] | None = None  # a forced line, for either side
        self.attack_depth = 1
        self.plan_depth, self.plan_is_final = 0, False
        self.plan: list[int] = []
        self.plan_value = 0
        self.refuted: dict[int, list[int]] = {}  # a move → the forced line that it starts
        self.survived: dict[int, float] = {}  # a move → the deepest attack that it withstood
        self.danger = 0  # the deepest attack that has refuted a move

    def run(self) -> None:
        """Think until something is proved, nothing is left to try, or the time is up."""
        if self.root.wins:
            self.proof = [min(self.root.wins)]
            return
        if self.root.empties == len(self.root.cells) > FEW_CELLS:
            self.clock.run(self._attack, FIRST_ROUND)  # an empty board needs no plan: the centre
            return
        tasks = [self._attack, self._plan, self._defend]
        while self.clock.left > 0 and not self._is_settled():
            length = min(max(self.clock.used, FIRST_ROUND), max(self.clock.left, 0.001))
            shares = SHARES_IN_DANGER if self.danger else SHARES
            for task, share in zip(tasks, shares, strict=True):
                if self.proof is None:
                    self.clock.run(task, length * share / sum(shares))
        if self.proof and len(self.proof) % 2:
            self.clock.run(self._shorten_win, max(self.clock.used, FIRST_ROUND))

    @property
    def nodes(self) -> int:
        return 1 + self.planner.nodes + self.threats.fours.nodes

    def answer(self) -> tuple[float, list[int]]:
        """The value, and the line that starts with the best move."""
        if self.proof:
            return (inf if len(self.proof) % 2 else -inf), self.proof
        move = self._trusted()[0]
        if not self._is_trusted(move):
            move = max([*self.candidates, *self.refuted], key=self._last_hope)
        if self.plan[:1] != [move]:
            return (self.root.estimate + self.root.gains[move]) * (self.root.empties > 1), [move]
        if self.planner.is_ending(self.plan_value):
            # It is no proof, since the plan left moves out. Count it as one finished line.
            five = self.root.patterns.weights[-1]
            return (five if self.plan_value > 0 else -five), self.plan
        return self.plan_value, self.plan

    def _is_settled(self) -> bool:
        if self.proof or (self.plan_is_final and self.sees_every_move):
            return True
        safe = self.survived.get(self.candidates[0]) == inf
        return self.plan_is_final and safe and self.threats.is_hopeless(*self.sides)

    def _urgency(self, move: int) -> tuple[bool, int, int]:
        root = self.root
        return move in root.their_wins, root.gains[move] + root.their_gains[move], -move

    def _last_hope(self, move: int) -> tuple[bool, float, bool]:
        """With no time left to find a safe move, one that loses slowly beats a wild guess."""
        hopeful = move in self.near and move not in self.refuted
        return move in self.root.their_wins, self.survived.get(move, 0) + hopeful, move in self.near

    def _is_trusted(self, move: int) -> bool:
        """Has it withstood attacks as deep as those that refuted other moves?"""
        return self.survived.get(move, 0) >= self.danger

    def _trusted(self) -> list[int]:
        return list(filter(self._is_trusted, self.candidates)) or self.candidates

    def _attack(self) -> None:
        while not self.threats.is_hopeless(*self.sides):
            if line := self.threats.attack(*self.sides, self.attack_depth):
                self.proof = list(map(number_of, line))
                return
            self.attack_depth += 1

    def _shorten_win(self) -> None:
        """The first win to be found may not be the quickest."""
        threats, depth = Threats(self.lines, self.proofs, self.clock.check, extra_fours=0), 1
        while self.proof and 2 * depth + 1 < len(self.proof):
            line = threats.attack(*self.sides, depth)
            if line and len(line) < len(self.proof):
                self.proof = list(map(number_of, line))
            depth += 1

    def _plan(self) -> None:
        while not self.plan_is_final:
            depth = min(self.plan_depth + 2, self.root.empties)
            moves = self.candidates if self.sees_every_move else self._trusted()[:ROOT_WIDTH]
            self._adopt(self.planner.choose(depth, moves), depth)

    def _adopt(self, choice: RootMove, depth: int) -> None:
        self.plan = self.planner.line(*choice, depth)
        self.plan_value, self.plan_depth = choice.value, depth
        self.candidates.sort(key=lambda move: move != choice.move)
        ended = self.planner.is_ending(choice.value)
        self.plan_is_final = ended or depth == self.root.empties
        if self.plan_is_final and self.sees_every_move:
            self.danger = 0  # this plan knows more than the threats can
            if ended:
                losses = [] if choice.value > 0 else self.refuted.values()
                self.proof = max([self.plan, *losses], key=len)

    def _defend(self) -> None:
        while not self._is_settled():
            # The favourite first. Once a move has lost, the others must pass the same test.
            leading = self.candidates[:ENOUGH_DEFENCES]
            move = next((move for move in leading if not self._is_trusted(move)), leading[0])
            if self.survived.get(move) == inf:
                return
            self._test(move, int(self.survived.get(move, 0)) + 1)

    def _test(self, move: int, depth: int) -> None:
        """Let the opponent attack after this move."""
        self.clock.check()
        theirs, mine = self._after(move)
        line = self.threats.attack(theirs, mine, depth)
        if line is None:
            self.survived[move] = inf if self.threats.is_hopeless(theirs, mine) else depth
            if depth == self.danger and self.plan_is_final and self.plan_value < 0:
                self.plan_depth, self.plan_is_final = 0, False  # it gave up without this move
            return
        self.refuted[move] = cells = [move, *map(number_of, line)]
        self.danger = max(self.danger, depth)
        self.candidates.remove(move)
        if self.plan[:1] == [move]:
            self.plan_depth, self.plan_is_final = 0, False
        if not self.candidates:
            self.candidates, self.reserves = self.reserves, []
        if not self.candidates:
            self.proof = max(self.refuted.values(), key=self._resistance)
        # Test next the cells where the opponent won, since a defence is likeliest there.
        self.candidates.sort(key=lambda move: [move] != self.plan[:1] and move not in cells)

    def _after(self, move: int) -> tuple[Side, Side]:
        mine, theirs = play(self.lines, *self.sides, 1 << move)
        return theirs, mine

    def _resistance(self, line: list[int]) -> tuple[int, tuple[bool, int, int]]:
        return len(line), self._urgency(line[0])

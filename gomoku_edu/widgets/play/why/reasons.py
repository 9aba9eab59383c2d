"""What lies behind a move: the exact value of each candidate, and the play that would follow."""

from copy import copy
from math import inf
from typing import Any, NamedTuple

from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.position import legal_move
from gomoku_edu.search.values import Ending, rank
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play.moves import called

DEEPEST_TREE = 4  # beyond this, the textbook search takes minutes on a gomoku board


class Outlook(NamedTuple):
    """A move's value for the player who makes it, and the expected play, starting with it."""

    value: float
    line: tuple[Any, ...]
    visits: int = 0  # in a Monte Carlo search, whose value is a win rate

    @property
    def move(self) -> Any:
        return self.line[0]


class Reasons:
    """What `searcher` makes of the moves in `position`, where `played` was played.

    `own` says that the searcher chose that move, and is not just giving its opinion.

    >>> from gomoku_edu import Board, Player
    >>> board = Board.from_moves("e5")
    >>> reasons = Reasons(SmartAI(Player.O, 2), board, board.locate("e6"), own=True)
    >>> reasons.value_candidates()
    >>> len(reasons.outlooks), reasons.find(reasons.played).value
    (8, -52)
    """

    def __init__(
        self, searcher: Any, position: Any, played: Any, own: bool, rules: GridRules | None = None
    ) -> None:
        self.rules = rules or GridRules(position)
        self.searcher, self.position, self.played, self.own = searcher, position, played, own
        self.candidates: list[Any] = []
        self.outlooks: list[Outlook] = []  # a list, since a game's moves may not be hashable
        self.causes: dict[tuple[int, bool], Any] = {}  # kept by `cause`, as every redraw asks
        self._tree: Trace | None = None

    @property
    def has_tree(self) -> bool:
        return isinstance(self.searcher, MinMaxAI)

    def called(self, move: Any) -> str:
        return called(self.position, move, self.rules)

    def value_candidates(self) -> None:
        """A search of its own for each move: alpha-beta at the root would give only bounds."""
        if isinstance(self.searcher, MinMaxAI):
            listed = self.searcher.moves(self.position)
            self.candidates = [legal_move(self.position, move) for move in listed]
        for move in [*self.candidates, self.played]:
            self.value(move)

    def value(self, move: Any) -> None:
        """Search this move, unless that has been done."""
        if self.find(move) is None:
            self.outlooks.append(self._outlook(move))

    def find(self, move: Any) -> Outlook | None:
        return next((outlook for outlook in self.outlooks if outlook.move == move), None)

    def best(self) -> list[Outlook]:
        """The candidates that share the highest value."""
        valued = [outlook for outlook in self.outlooks if outlook.move in self.candidates]
        top = max((rank(outlook.value) for outlook in valued), default=None)
        return [outlook for outlook in valued if rank(outlook.value) == top]

    def tree(self) -> Trace:
        """The whole search as the lessons teach it, with none of the engine's short cuts."""
        if self._tree is None:
            self._tree = trace(self._textbook().search, self.position)
        return self._tree

    def tree_after(self, move: Any) -> Trace:
        """The search below a move that the whole search never reached."""
        searcher = self._textbook()
        searcher.depth = max(searcher.depth - 1, 1)
        return trace(searcher.search, self.position.play(move))

    def tree_depth(self) -> int | None:
        return getattr(self._textbook(), "depth", None)

    def _outlook(self, move: Any) -> Outlook:
        searcher, after = self.searcher, self.position.play(move)
        if after.is_over:
            value = after.utility(searcher.me)
            return Outlook(Ending(value, plies=1) if abs(value) == inf else value, (move,))
        if isinstance(searcher, MinMaxAI):
            if searcher.depth == 1:
                return Outlook(searcher.estimate(after), (move,))
            searcher = copy(searcher)
            searcher.depth -= 1
        result = searcher.search(after)
        value = Ending(result.value, result.ends_in + 1) if result.ends_in else result.value
        return Outlook(value, (move, *result.principal_variation))

    def _textbook(self) -> Any:
        plain: Any = copy(self.searcher)
        if isinstance(plain, SmartAI):
            plain.algorithm = "alphabeta" if plain.algorithm == "fast" else plain.algorithm
            plain.ordering, plain.table, plain.depth = False, False, min(plain.depth, DEEPEST_TREE)
        return plain

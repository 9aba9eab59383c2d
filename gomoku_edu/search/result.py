"""What a search found."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.values import plies_text, value_text


@dataclass(frozen=True)
class SearchResult:
    """The `value` for `me`, the mover's best `move`, and the play that both sides expect.

    `nodes` counts the positions visited, the root included. `ends_in` is the number of plies
    to the end of the game, when an AI has found a real win or loss.

    >>> from gomoku_edu import Tree, minimax
    >>> print(minimax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])))
    Best move a1, value 3 for X (minimax, 13 nodes)
    """

    value: float
    move: Any
    principal_variation: tuple[Any, ...]
    nodes: int
    algorithm: str = field(default="", kw_only=True)
    depth: int | None = field(default=None, kw_only=True)
    me: Player | None = field(default=None, kw_only=True)
    ends_in: int | None = field(default=None, kw_only=True)
    position: Any = field(default=None, kw_only=True, repr=False, compare=False)

    def _answer(self, called: Callable[[Player], str] = str) -> str:
        move = (
            "No move" if self.move is None else f"Best move {move_name(self.position, self.move)}"
        )
        value = f"value {value_text(self.value)}" + (f" for {called(self.me)}" if self.me else "")
        if self.ends_in and self.me:
            winner = self.me if self.value > 0 else self.me.opponent
            value += f": {called(winner)} wins in {plies_text(self.ends_in)}"
        return f"{move}, {value}"

    def __str__(self) -> str:
        depth = "" if self.depth is None else f"depth {self.depth}"
        details = filter(
            None, [self.algorithm, depth, f"{self.nodes:,} node{'s' * (self.nodes != 1)}"]
        )
        return f"{self._answer()} ({', '.join(details)})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@dataclass(frozen=True)
class MonteCarloResult(SearchResult):
    """`move` is the most visited, and `value` is its win rate for `me`, from 0 to 1.

    `visits` and `wins` have an entry for each move of the root. The wins are the mover's.
    If the games ended in scores, they are `scaled` to lie between a loss and a win.
    """

    visits: dict[Any, int] = field(default_factory=dict, kw_only=True, hash=False)
    wins: dict[Any, float] = field(default_factory=dict, kw_only=True, hash=False)
    scaled: bool = field(default=False, kw_only=True)

    def _answer(self, called: Callable[[Player], str] = str) -> str:
        move = "No move"
        if self.principal_variation:
            move = f"Most visited move {move_name(self.position, self.move)}"
        value = f"average reward {self.value:.2f}" if self.scaled else f"win rate {self.value:.0%}"
        return f"{move}, {value}" + (f" for {called(self.me)}" if self.me else "")

    def __str__(self) -> str:
        count = sum(self.visits.values())
        return f"{self._answer()} ({self.algorithm}, {count:,} iteration{'s' * (count != 1)})"


def move_key(position: Any, move: Any) -> Hashable:
    """A move as the key of a dict. One that cannot be a key, such as a list, goes by its name."""
    try:
        hash(move)
    except TypeError:
        return move_name(position, move)
    return move  # type: ignore[no-any-return]


def by_move(
    position: Any, listed: Iterable[Any], tried: Iterable[tuple[Any, int, float]]
) -> dict[str, Any]:
    """A MonteCarloResult's `visits` and `wins`, from each tried move with its visits and wins."""
    visits = {move_key(position, move): 0 for move in listed}
    wins = dict.fromkeys(visits, 0.0)
    for move, count, won in tried:
        visits[move_key(position, move)] += count
        wins[move_key(position, move)] += won
    return {"visits": visits, "wins": wins}

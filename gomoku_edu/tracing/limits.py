"""How much a trace may record, and what to say at each limit."""

from dataclasses import dataclass

NODES_THROUGH_HOOKS = 1_000_000
NODES_WATCHED = 100_000  # each also keeps its position and variables
STEPS_PER_NODE = 10
DEEPEST = 900  # Python itself gives up at about 1,000 calls


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Where `trace` stops recording. Reaching a limit keeps the tree so far.

    nodes: by default 1,000,000 for the library's searches, and 100,000 for `mcts` or your own.
    steps: by default, ten times `nodes`.
    depth: plies below the root. Going deeper is taken for endless recursion.
    seconds: time with no new step. Waiting longer is taken for an endless loop.

    >>> from gomoku_edu import Board, minimax, trace
    >>> partial = trace(minimax, Board(3, win_length=3), limits=Limits(nodes=50))
    >>> len(partial), partial.truncated
    (50, True)
    """

    nodes: int | None = None
    steps: int | None = None
    depth: int = 100
    seconds: float = 3.0

    def __post_init__(self) -> None:
        for name in ("nodes", "steps", "depth"):
            count = getattr(self, name)
            if (count is not None or name == "depth") and (type(count) is not int or count < 1):
                raise ValueError(
                    f"Limits({name}=...) takes a whole number, 1 or more, not {count!r}."
                )
        if self.depth > DEEPEST:
            raise ValueError(
                f"Limits(depth=...) is at most {DEEPEST}: Python cannot go much deeper."
            )
        if not isinstance(self.seconds, int | float) or not self.seconds > 0:
            raise ValueError(f"Limits(seconds=...) takes a number above 0, not {self.seconds!r}.")

    def _counts(self, usual_nodes: int) -> tuple[int, int]:
        nodes = self.nodes or usual_nodes
        return nodes, self.steps or nodes * STEPS_PER_NODE


def limit_reached(
    counts: tuple[int, int, int], most: tuple[int, int, int], less: str = "a smaller depth"
) -> str:
    """What to say if there is no room for another node, given (nodes, steps, its depth)."""
    for what, count, limit in zip(("nodes", "steps"), counts, most, strict=False):
        if count >= limit:
            return (
                f"Stopped at the limit of {limit:,} {what}. Try {less} or a smaller "
                f"problem, or raise it: trace(..., limits=Limits({what}={limit * 10:_}))."
            )
    if counts[2] > most[2]:
        return (
            f"Stopped {most[2]} calls down: this looks like endless recursion. Check that each "
            "call gets closer to the end, and that there is a base case. "
            "If it really goes this deep, raise Limits(depth=...)."
        )
    return ""


def too_slow(seconds: float) -> str:
    return (
        f"Stopped after {seconds:g} seconds with no new step: this looks like an endless loop. "
        "Check that the loop's condition can become false. "
        "If the code is only slow, raise Limits(seconds=...)."
    )

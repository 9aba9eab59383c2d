"""How a finished game becomes a reward from 0 to 1, which is what UCB needs.

A win of +∞ is 1, a draw is ½, and a loss is 0. Scores keep their proportions, so that an average
over luck means what it does in expectimax. On a Tree, the lowest leaf is 0 and the highest is 1.
In any other game a score of 0 is ½, and the largest win or loss seen so far is 1 or 0.
"""

from math import inf, isfinite

from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position
from gomoku_edu.search.arguments import check_number
from gomoku_edu.search.tree import Tree


class RewardScale:
    """Rewards are for X. O gets what is left of 1.

    >>> tree = Tree([2, 5, 14])
    >>> [RewardScale(tree).reward(score) for score in (2, 5, 14)]
    [0.0, 0.25, 1.0]
    """

    def __init__(self, root: Position) -> None:
        leaves = [*filter(isfinite, root._leaves)] if isinstance(root, Tree) else []
        low, high = float(min(leaves, default=0)), float(max(leaves, default=0))
        self.middle = (low + high) / 2  # the score that is worth ½
        self.reach = (high - low) / 2  # how far from it a score is worth 0 or 1
        self._largest = self.reach  # the farthest that a finite score has been

    def reward(self, score: float) -> float:
        """The score's reward. The scale grows if it must, to hold it."""
        lead = float(score) - self.middle
        if abs(lead) == inf:  # it lies well beyond every finite score
            self.reach = max(self.reach, 2 * self._largest) or 1.0
            return float(lead > 0)
        self._largest = max(self._largest, abs(lead))
        self.reach = max(self.reach, self._largest)
        return 0.5 + lead / self.reach / 2 if self.reach else 0.5


def score_for_x(end: Position) -> float:
    """X's utility, if O's is its opposite. Otherwise, half of X's lead over O."""
    x, o = (check_number(end.utility(player), "utility", end) for player in Player)
    return x if x == -o else 0 if x == o else (x - o) / 2


def is_scaled(score: float, reward: float, shrink: float) -> bool:
    """Is this reward anything other than a plain win, draw or loss?"""
    return shrink != 1 or reward != (1 if score > 0 else 0 if score < 0 else 0.5)


def rescaled(wins: float, visits: int, shrink: float) -> float:
    """What these wins come to on a larger scale, on which each is nearer to a draw."""
    return visits / 2 + (wins - visits / 2) * shrink

"""Monte Carlo tree search, as a textbook writes it.

It needs no estimate. It plays many games to the end, and grows a tree towards the moves that win
most of them. `Sampling` does the chores: it checks the arguments, holds the dice, turns a finished
game into a reward, and tells the hooks.
"""

from math import log, sqrt
from typing import Any, Self

from gomoku_edu.rules.chance import is_chance, roll
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position
from gomoku_edu.search.arguments import Moves, Playout
from gomoku_edu.search.hooks import SearchHooks
from gomoku_edu.search.result import MonteCarloResult
from gomoku_edu.search.sampling import Sampling

EXPLORATION = 1.4  # about √2, which suits rewards from 0 to 1


class TreeNode:
    """A position in the tree, and how the games that went through it have ended."""

    def __init__(
        self, position: Position, moves: list[Any], parent: Self | None = None, move: Any = None
    ) -> None:
        self.position, self.parent, self.move = position, parent, move
        self.moves, self.untried = moves, list(moves)
        self.children: list[TreeNode] = []
        self.visits, self.wins = 0, 0.0
        # Wins are counted for the player who chose to come here. Luck chooses for nobody.
        self.player: Player = position.to_move
        if parent is not None:
            self.player = parent.player if is_chance(parent.position) else parent.position.to_move


def ucb(wins: float, visits: int, parent_visits: int, exploration: float = EXPLORATION) -> float:
    """The upper confidence bound: how well a move has done, plus a bonus for being little tried.

    >>> round(ucb(60, 79, 100), 3), round(ucb(2, 11, 100), 3)
    (1.098, 1.088)
    """
    return wins / visits + exploration * sqrt(log(parent_visits) / visits)


def select(node: TreeNode, search: Sampling) -> TreeNode:
    """Walk down by the highest UCB, to a node with an untried move or to the end of the game."""
    while not node.untried and not node.position.is_over:
        if is_chance(node.position):
            node = follow_luck(node, search)
        else:
            total, c = node.visits, search.exploration
            node = max(node.children, key=lambda child: ucb(child.wins, child.visits, total, c))
    return node


def follow_luck(node: TreeNode, search: Sampling) -> TreeNode:
    """Roll the dice. An outcome that has no child yet becomes this node's untried move."""
    outcome = roll(node.position, search.dice)
    for child in node.children:
        if child.move == outcome:
            return child
    node.untried.append(outcome)
    return node


def expand(node: TreeNode, search: Sampling) -> TreeNode:
    """Add a child for one of the untried moves. A finished game has none, and stays a leaf."""
    if not node.untried:
        return node
    move = node.untried.pop(search.dice.randrange(len(node.untried)))
    position = node.position.play(move)
    node.children.append(TreeNode(position, search.moves(position), node, move))
    return node.children[-1]


def simulate(position: Position, search: Sampling) -> Position:
    """Play to the end of the game, at random or by the playout policy."""
    while not position.is_over:
        position = position.play(search.playout_move(position))
    return position


def back_up(node: TreeNode | None, reward: dict[Player, float]) -> None:
    """Each node on the way to the root gets a visit, and its own player's reward."""
    while node is not None:
        node.visits += 1
        node.wins += reward[node.player]
        node = node.parent


def grow(root: TreeNode, search: Sampling) -> None:
    for _ in range(search.iterations):
        node = select(root, search)
        leaf = expand(node, search)
        end = simulate(leaf.position, search)
        back_up(leaf, search.reward(end, leaf))


def mcts(
    position: Position,
    iterations: int = 1000,
    *,
    moves: Moves | None = None,
    exploration: float = EXPLORATION,
    playout: Playout | None = None,
    seed: int | str | None = None,
    hooks: SearchHooks | None = None,
) -> MonteCarloResult:
    """The move that `iterations` rounds of select, expand, simulate and back up visit most.

    moves: `moves(position)` lists the only moves that the tree tries; None means all legal moves.
    exploration: the weight of UCB's bonus. With 0, the move that has done best is always taken.
    playout: `playout(position, dice)` gives the next move of a playout. `dice` is a
        `random.Random`. None takes any legal move, each as likely as the others.
    seed: the same seed gives the same search.
    hooks: a SearchHooks, which is told of each iteration.

    A win is a reward of 1, a draw ½ and a loss 0. `search/rewards.py` has the rule for scores.

    >>> from gomoku_edu import Board
    >>> board = Board.from_diagram("XX. \\n OO. \\n ...", win_length=3)
    >>> result = mcts(board, 200, seed=1)
    >>> board.move_name(result.move), result.value, sum(result.visits.values())
    ('c3', 1.0, 200)
    """
    search = Sampling(position, iterations, moves, exploration, playout, seed, hooks, grow)
    root = TreeNode(position, search.moves(position))
    if not position.is_over:
        grow(root, search)
    return search.result(root)

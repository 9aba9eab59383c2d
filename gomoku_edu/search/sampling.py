"""The chores of one Monte Carlo search, which leave `monte_carlo.py` with only the algorithm."""

from collections.abc import Callable
from random import Random
from typing import Any

from gomoku_edu.rules.chance import is_chance, outcomes_of, roll
from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import Position, check_position, usual_me
from gomoku_edu.search import arguments
from gomoku_edu.search.arguments import Moves, Playout
from gomoku_edu.search.hooks import Iteration, SearchHooks, SearchInfo
from gomoku_edu.search.result import MonteCarloResult, by_move, move_key
from gomoku_edu.search.rewards import RewardScale, is_scaled, rescaled, score_for_x

LONGEST_PLAYOUT = 100_000  # moves


class Sampling:
    """One run of `function`, which grows a tree from `root`. Its nodes are `TreeNode`s."""

    def __init__(
        self, root: Position, iterations: int, moves: Moves | None, exploration: float,
        playout: Playout | None, seed: int | str | None, hooks: SearchHooks | None,
        function: Callable[..., Any],
    ) -> None:  # fmt: skip
        check_position(root)
        arguments.check_callbacks(hooks, moves=moves, playout=playout)
        self.iterations, self.exploration, seed = arguments.check_sampling(
            iterations, exploration, seed
        )
        self.root, self.hooks, self.dice, self.me = root, hooks, Random(seed), usual_me(root)
        self._moves, self._policy = moves, playout and arguments.checked_policy(playout)
        self._scale, self._scaled = RewardScale(root), False
        self._playout: list[Any] = []  # the moves of the one that is being played
        if hooks is not None:
            hooks.start(SearchInfo("mcts", None, self.me, function, ">=", root, self.exploration))

    def moves(self, position: Position) -> list[Any]:
        """The moves that the tree may choose from. After the end, or by luck, nobody chooses."""
        if position.is_over or is_chance(position):
            return []
        listed = arguments.list_moves(position, self._moves)
        if self._moves is None:
            return listed
        # A move that is listed twice would share its visits between two nodes.
        return list({move_key(position, move): move for move in listed}.values())

    def playout_move(self, position: Position) -> Any:
        if len(self._playout) == LONGEST_PLAYOUT:
            raise ValueError(
                f"A playout has not ended after {LONGEST_PLAYOUT:,} moves. Monte Carlo search "
                f"needs games that end: count the moves, and let `is_over` call a long game a "
                f"draw.\n{position!s:.500}"
            )
        if is_chance(position):
            move = roll(position, self.dice)
        elif self._policy:
            move = self._policy(position, self.dice)
        else:
            move = self.dice.choice(arguments.list_moves(position, None))
        self._playout.append(move)
        return move

    def reward(self, end: Position, leaf: Any) -> dict[Player, float]:
        """What each player gets from the playout that began at `leaf` and reached `end`."""
        before, score = self._scale.reach, score_for_x(end)
        reward = self._scale.reward(score)
        shrink = before / self._scale.reach if before else 1
        self._scaled = self._scaled or is_scaled(score, reward, shrink)
        if shrink != 1:
            _rescale(leaf, shrink)
        if self.hooks is not None:
            path, listed, chances = _way_to(leaf)
            playout = tuple(self._playout)
            self.hooks.iteration(Iteration(path, listed, chances, playout, score, reward, shrink))
        self._playout.clear()
        return {Player.X: reward, Player.O: 1 - reward}

    def result(self, root: Any) -> MonteCarloResult:
        """The move with the most visits: a high UCB may only mean that a move is little tried."""
        line, position = [root], self.root
        while line[-1].children and not is_chance(position):
            line.append(max(line[-1].children, key=lambda child: (child.visits, child.wins)))
            position = position.play(line[-1].move)
        judged = line[:2][-1]  # its wins are the mover's
        if judged.visits:
            value, owner = judged.wins / judged.visits, self.root.to_move
        else:
            value, owner = self._scale.reward(score_for_x(self.root)), Player.X
        tried = [(child.move, child.visits, child.wins) for child in root.children]
        listed = root.moves or [move for _, move in _outcomes(self.root)]
        moves = tuple(node.move for node in line[1:])
        return MonteCarloResult(
            value if owner is self.me else 1 - value, moves[0] if moves else None, moves,
            len(_below(root)), algorithm="mcts", me=self.me, position=self.root,
            scaled=self._scaled, **by_move(self.root, listed, tried),
        )  # fmt: skip


def _outcomes(position: Position) -> list[tuple[float, Any]]:
    return outcomes_of(position) if not position.is_over and is_chance(position) else []


def _way_to(leaf: Any) -> tuple[tuple[Any, ...], tuple[Any, ...], tuple[float, ...]]:
    """The moves from the root; and the moves of the leaf's parent, with their probabilities."""
    path, parent, outcomes = [], leaf.parent, _outcomes(leaf.parent.position)
    while leaf.parent is not None:
        path.append(leaf.move)
        leaf = leaf.parent
    listed = parent.moves or [move for _, move in outcomes]
    return tuple(reversed(path)), tuple(listed), tuple(float(odds) for odds, _ in outcomes)


def _rescale(node: Any, shrink: float) -> None:
    while node.parent is not None:
        node = node.parent
    for each in _below(node):
        each.wins = rescaled(each.wins, each.visits, shrink)


def _below(root: Any) -> list[Any]:
    nodes = [root]
    for node in nodes:  # which grows
        nodes += node.children
    return nodes

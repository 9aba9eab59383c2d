"""Monte Carlo tree search on a plain Board: the same algorithm, on bitboards.

Among children with as many visits, the one with most wins has the highest UCB. So children are
kept in a heap for each number of visits, and selection looks only at the top of each heap.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from math import log, sqrt
from random import Random
from typing import Any, cast

from gomoku_edu.engine.overrides import overrides
from gomoku_edu.engine.playouts import LONGEST_LINE, Playouts
from gomoku_edu.engine.progress import thinking
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.search.hooks import Iteration, SearchHooks
from gomoku_edu.search.monte_carlo import TreeNode, grow
from gomoku_edu.search.result import MonteCarloResult
from gomoku_edu.search.sampling import Sampling

SCORES = {1.0: float("inf"), 0.5: 0, 0.0: -float("inf")}  # a Board's utility, by the reward


def quickest_mcts(ai: Any, board: Any, seed: Any, hooks: SearchHooks | None) -> MonteCarloResult:
    """A MonteCarloAI's search. The tuned one has the rules and the playouts built in."""
    moves, playout = (getattr(ai, n) if overrides(ai, n) else None for n in ("moves", "playout"))
    search = Sampling(board, ai.iterations, moves, ai.exploration, playout, seed, hooks, grow)
    root: Any = TreeNode(board, search.moves(board))
    growing: Callable[[Any, Sampling], None] = grow
    if type(board) is Board and playout is None and board.win_length <= LONGEST_LINE:
        root, growing = Branch(None), Growth(search, narrowed=moves is not None).grow
    with thinking(ai, lambda: (root.visits,), "{:,} playouts"):
        if not board.is_over:
            growing(root, search)
    return search.result(root)


class Branch:
    """A node. Most never get a child, and so never list their moves."""

    __slots__ = ("move", "visits", "wins", "moves", "untried", "children", "heaps", "ending")

    def __init__(self, move: Any) -> None:
        self.move, self.visits, self.wins = move, 0, 0.0
        self.moves: Any = ()
        self.untried: Any = ()
        self.children: Any = ()
        self.heaps: Any = None  # for each number of visits, children as (−win rate, age, child)
        self.ending: float | None = None  # in a finished game, the reward of whoever moved


class Growth:
    """One search. If `narrowed`, the search's `moves` must be asked at each node."""

    def __init__(self, search: Sampling, narrowed: bool) -> None:
        self.board = cast(Board, search.root)
        self.search, self.narrowed = search, narrowed
        self.playouts = Playouts(self.board, search.dice)
        self.telling_dice = Random(search.dice.random())  # so that hooks change nothing

    def grow(self, root: Branch, search: Sampling) -> None:
        board, playouts, random = self.board, self.playouts, search.dice.random
        bit_of, lines, play_out = playouts.bit, playouts.lines, playouts.reward
        stones = [
            sum(bit_of[cell] for cell, owner in board.stones.items() if owner is side)
            for side in (board.to_move, board.to_move.opponent)
        ]
        every_cell, length, exploration = sum(bit_of.values()), board.win_length, search.exploration
        rarity = [0.0]  # 1 / √visits
        for age in range(1, search.iterations + 1):
            rarity.append(1 / sqrt(age))
            node, (mover, other), path = root, stones, []
            while node.heaps and not node.untried:  # select
                heaps, bonus, best = node.heaps, exploration * sqrt(log(node.visits)), -1.0
                for visits, heap in heaps.items():
                    if (score := bonus * rarity[visits] - heap[0][0]) > best:
                        best, chosen = score, visits
                _, order, node = heappop(heaps[chosen])
                if not heaps[chosen]:
                    del heaps[chosen]
                path.append((heaps, order, node))
                mover, other = other, mover | bit_of[node.move]
            if (reward := node.ending) is None:  # expand, and simulate
                untried = node.untried or self._open(node, root, path)
                child = Branch(untried.pop(int(random() * len(untried))))
                node.children.append(child)
                path.append((node.heaps, age, child))
                mover, other = other, mover | bit_of[child.move]
                if other.bit_count() >= length and lines(other):
                    reward = child.ending = 1.0
                elif empty := every_cell ^ mover ^ other:
                    reward = 1 - play_out(mover, other, empty)
                else:
                    reward = child.ending = 0.5
            if search.hooks is not None:
                self._tell(search.hooks, [root, *(node for _, _, node in path)], reward)
            for heaps, order, node in reversed(path):  # back up
                visits = node.visits = node.visits + 1
                wins = node.wins = node.wins + reward
                if visits in heaps:
                    heappush(heaps[visits], (-wins / visits, order, node))
                else:
                    heaps[visits] = [(-wins / visits, order, node)]
                reward = 1 - reward
            root.visits = age

    def _open(self, node: Branch, root: Branch, path: list[Any]) -> list[Location]:
        """List the moves of a node that gets its first child."""
        if self.narrowed or node is root:
            node.moves = self.search.moves(self._board_after([each for _, _, each in path]))
        else:
            node.moves = (path[-2][2] if len(path) > 1 else root).moves.copy()
            node.moves.remove(node.move)
        untried = node.untried = list(node.moves)
        node.children, node.heaps = [], {}
        return untried

    def _board_after(self, nodes: list[Branch]) -> Board:
        board = self.board
        for node in nodes:
            board = board.play(node.move)
        return board

    def _tell(self, hooks: SearchHooks, line: list[Branch], reward: float) -> None:
        board = self._board_after(line[1:])
        playout = () if board.is_over else self.playouts.moves(board, self.telling_dice)
        for_x = reward if board.to_move is Player.O else 1 - reward
        path, listed = tuple(node.move for node in line[1:]), tuple(line[-2].moves)
        hooks.iteration(Iteration(path, listed, (), playout, SCORES[for_x], for_x, 1))

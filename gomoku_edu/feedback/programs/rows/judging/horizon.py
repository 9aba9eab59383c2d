"""How far a program looks. It is never blamed for what lies beyond that."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of, name_of
from gomoku_edu.feedback.programs.rows.driving.learning import Driver
from gomoku_edu.feedback.programs.rows.driving.observing import Observation, Seen
from gomoku_edu.feedback.programs.rows.driving.values import Path, everything_in
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition, sides_of
from gomoku_edu.feedback.programs.rows.positions import LARGE, SMALL, Dealer

NODES, FUEL = 150, 600_000
DESCENT = 8  # nodes, which are enough to reach the first leaf


def own_depth(loaded: Loaded, driver: Driver, dealer: Dealer, counts: list[int]) -> int:
    """The most plies that it was seen to look ahead, from quiet boards with so many stones."""
    game, depth, fuel = dealer.game, 0, FUEL
    for stones in counts:
        position = dealer.quiet(stones) or dealer.played(stones)
        if position and depth < game.empties(position) and (fuel > 0 or not depth):
            seen = driver.observe(loaded, position, NODES if game.size <= SMALL else 30)
            depth, fuel = max(depth, plies_of(driver, seen)), fuel - seen.answer.cost
    return depth


@dataclass(eq=False)
class DepthQuestion:
    """A Question. To look less far, or to pass, may hide a mistake but does not mend it."""

    driver: Driver
    position: RowPosition
    levels: range
    text: str
    cost: int

    def passes(self, loaded: Loaded, fuel: int) -> bool:
        return self.driver.observe(loaded, self.position, DESCENT).levels in self.levels


def depth_questions(loaded: Loaded, driver: Driver, dealer: Dealer) -> Iterator[DepthQuestion]:
    """A game on a large board is far from over at the start, so only the depth ends a search."""
    size = dealer.game.size
    for stones in [2] * (size > 2 * SMALL) + [size - 2] * (size <= LARGE):
        if position := dealer.quiet(stones):
            seen = driver.observe(loaded, position, DESCENT)
            levels, cost = seen.levels, seen.answer.cost
            most = max(levels, dealer.game.empties(position) + driver.is_recursive)
            allowed = range(levels if stones == 2 and levels < 7 else 0, most + 1)
            yield DepthQuestion(driver, position, allowed, driver.text(position), cost)


def plies_of(driver: Driver, seen: Observation) -> int:
    return seen.plies if driver.is_visible else seen.repeats


def usual_depth(loaded: Loaded, driver: Driver, dealer: Dealer) -> int:
    """More than the board has cells, for a search that has no limit and so should reach the end."""
    game = dealer.game
    depth = own_depth(loaded, driver, dealer, [4, 3, 1] * 2)
    if game.size <= SMALL and (depth >= game.size - 2 or (depth <= 2 and not _has_a_limit(loaded))):
        return game.size + 1
    return depth


def _has_a_limit(loaded: Loaded) -> bool:
    """Does a search count something, and then test it or hand it to a function that may?"""
    functions = functions_of(loaded.program)
    searches = [each for each in functions.values() if each.is_search]
    nodes = [node for each in searches for node in ast.walk(each.node)]
    counted = {name_of(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    for node in nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.right, ast.Constant):
            counted |= {name_of(node.left)} if isinstance(node.op, ast.Add | ast.Sub) else set()
    helpers = [each for search in searches for each in functions.reached_from(search)]
    tests = [n.test for each in helpers for n in ast.walk(each.node) if hasattr(n, "test")]
    tested = {name_of(node) for test in tests for node in ast.walk(test)}
    return bool(counted & tested - {""}) or any("time" in each.names for each in helpers)


def last_ply(
    driver: Driver, game: RowGame, root: RowPosition, seen: Observation
) -> Iterator[tuple[Seen, int, int]]:
    """The deepest nodes, each with the stones of the side that just moved, and the other's."""
    deepest = max((node.ply for node in seen.nodes), default=0)
    for node in seen.nodes:
        stones = driver.table.stones(node.board or {})
        if node.ply == deepest == len(stones) - len(root.moves):
            own = sides_of(stones)
            moved = (root.mover + deepest + 1) % 2
            yield node, own[moved], own[1 - moved]


def numbers_of(node: Seen) -> dict[Path, float]:
    return {path: v for path, v in everything_in(node.returned) if type(v) in (int, float)}


def saw_the_end(
    driver: Driver, game: RowGame, root: RowPosition, seen: Observation, depth: int
) -> bool:
    """Some searches estimate a game that is won on their last ply. Did this one know better?"""
    won, others = list[dict[Path, float]](), list[dict[Path, float]]()
    for node, moved, moving in last_ply(driver, game, root, seen):
        if node.ply == depth:
            is_won = game.has_line(moved)
        else:  # it scores its last moves without calling itself
            is_won = node.ply == depth - 1 and bool(game.finishing(moving, moved))
        (won if is_won else others).append(numbers_of(node))
    return bool(won and others) and any(
        min(abs(each.get(path, 0)) for each in won) > 2 * max(abs(o.get(path, 0)) for o in others)
        for path in won[0]
    )


def sure_depth(game: RowGame, depth: int) -> int:
    """On a large board, a search may leave out every move but those that win or block at once."""
    return min(depth, 2) if game.size > LARGE else depth

"""A Monte Carlo search in a trace file. Reading adds up its iterations again."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from numbers import Real
from typing import Any

from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player
from gomoku_edu.search.hooks import Iteration
from gomoku_edu.search.result import MonteCarloResult, SearchResult, by_move
from gomoku_edu.tracing.limits import DEEPEST
from gomoku_edu.tracing.monte_carlo.tree import MonteCarloTree
from gomoku_edu.tracing.search_tree import Playout
from gomoku_edu.tracing.snapshot import has_rules
from gomoku_edu.tracing.storage.encoding import expect, one_of, read_value, write_value

Json = dict[str, Any]


def write(
    tree: MonteCarloTree, labels: bool,
    move_number: Callable[[int, Any], int], position_number: Callable[[Any], int],
) -> Json:  # fmt: skip
    """With `labels`, the rules are not saved, so each position is, and each playout's end."""

    def playout(number: int) -> Any:
        done, seen = tree.rounds[number], labels and tree.playout(tree.starts[number + 1] - 1)
        if not seen:
            return [move_number(done.leaf, move) for move in done.moves]
        stones = [[count, *cell, player.name] for count, cell, player in seen.stones]
        end = position_number(seen.end)
        return {"end": end, "length": seen.length, "names": seen.names, "stones": stones}

    nodes = range(len(tree.parents))
    return {
        "exploration": tree.exploration,
        "chances": list(tree.chances.items()),
        "nodes": {
            "parent": [tree.parents[n] if n else None for n in nodes],
            "move": [move_number(tree.parents[n], tree.moves[n]) if n else None for n in nodes],
            "position": [position_number(tree.position(n)) if labels or not n else None
                         for n in nodes],
            "details": [[move_number(n, move) for move in tree.listed(n) or ()] for n in nodes],
        },
        "iterations": [
            [done.leaf, playout(number), write_value(done.score), done.reward, done.shrink]
            for number, done in enumerate(tree.rounds)
        ],
    }  # fmt: skip


def read(data: Json, moves: Mapping[Any, Any], positions: Mapping[Any, Any]) -> MonteCarloTree:
    columns, chances = data["nodes"], {node: tuple(odds) for node, odds in data["chances"]}
    root, exploration = positions[columns["position"][0]], expect(data["exploration"], int | float)
    tree = MonteCarloTree(root, Player(data["me"]), exploration)
    for leaf, playout, score, reward, shrink in data["iterations"]:
        is_new = one_of(leaf, range(1, len(tree.parents) + 1)) == len(tree.parents)
        parent = one_of(columns["parent"][leaf], range(min(leaf, len(tree.parents))))
        listed, odds = tuple(moves[n] for n in columns["details"][parent]), chances.get(parent, ())
        path = (*map(tree.move, tree.lineage(parent)[1:]), moves[columns["move"][leaf]])
        shares = [expect(number, int | float) for number in (reward, shrink, *odds)]
        if not all(0 <= share <= 1 for share in shares) or len(odds) not in (0, len(listed)):
            raise ValueError("a reward or a probability is not between 0 and 1")
        if path[-1] not in listed or len(path) > DEEPEST:
            raise ValueError("a node's move is not one of its parent's")
        seen = _read_playout(playout, positions) if isinstance(playout, dict) else None
        played = () if seen else tuple(moves[n] for n in playout)
        done = Iteration(
            path, listed, odds, played, expect(read_value(score), Real), reward, shrink
        )
        tree.add(done, positions[columns["position"][leaf]] if is_new else None, seen)
        end = tree.position(leaf)
        for move in played:
            end = end.play(move)
        if tree.rounds[-1].leaf != leaf or not (has_rules(end) and (seen or end.is_over)):
            raise ValueError("an iteration does not fit its tree")
    if len(tree.parents) != len(columns["parent"]):
        raise ValueError("some nodes have no iteration")
    tree.finished = not (data["error"] or data["truncated"])
    if not tree.steps:
        raise ValueError("it has no steps")
    return tree


def _read_playout(data: Json, positions: Mapping[Any, Any]) -> Playout:
    stones = tuple(
        (expect(number, int), Location(expect(row, int), expect(col, int)), Player(player))
        for number, row, col, player in data["stones"]
    )
    names = tuple(expect(name, str) for name in data["names"])
    return Playout(positions[expect(data["end"], int)], expect(data["length"], int), names, stones)


def with_visits(result: SearchResult, tree: MonteCarloTree) -> MonteCarloResult:
    """A result's visits and wins are not saved, since the tree has them."""
    own = {field.name: getattr(result, field.name) for field in fields(result)}
    tried = [(tree.move(child), *tree.count(child)) for child in tree.children(0)]
    counts = by_move(tree.position(0), tree.listed(0) or (), tried)
    return MonteCarloResult(**own, **counts, scaled=tree.scaled)

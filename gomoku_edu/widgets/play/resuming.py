"""The players of a saved game: what a file says of them, and putting them back at the board.

A file can only choose among the built-in players, and set their options. It never names code.
"""

import json
from collections.abc import Collection
from typing import Any

from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.players.controller import Controller, DumbAI, RandomAI
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.records.record import Record
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.player import Player
from gomoku_edu.search.arguments import check_depth
from gomoku_edu.weights import weights_for
from gomoku_edu.widgets.play.players import HUMAN, Players

OPTIONS: dict[type[Controller], tuple[str, ...]] = {
    SmartAI: ("depth", "weights", "algorithm", "ordering", "table"),
    ExpertAI: ("seconds",),
    MonteCarloAI: ("iterations", "exploration", "seed"),
    RandomAI: (),
    DumbAI: (),
}
BUILT_IN = {kind.__name__: kind for kind in OPTIONS}
ADJACENT = {"moves": "adjacent"}  # the one function that a MonteCarloAI's entry can stand for


def settings_of(players: Players) -> str:
    """What the names do not tell: the depth, and how a built-in AI that the user made was set.

    >>> settings_of(Players("human", ExpertAI(Player.O, 5), Board(), Player.X, depth=2))
    '{"depth": 2, "O": {"player": "ExpertAI", "seconds": 5}}'
    """
    settings: dict[str, Any] = {"depth": players.depth}
    for side, ai in players.ais.items():
        if players.names[side] not in BUILT_IN and (entry := _entry(ai)):
            settings[side.name] = entry
    return json.dumps(settings, default=float)


def left_out(players: Players) -> list[Player]:
    """The sides whose AI has code of the user's own, which no game file holds."""
    return [side for side, ai in players.ais.items() if ai is not None and not _entry(ai)]


def human_side(record: Record) -> Player | None:
    """The side that the record says a human played, if it names just one."""
    humans = [side for side, name in zip(Player, record.names, strict=True) if name == HUMAN]
    return humans[0] if len(humans) == 1 else None


def restore(
    players: Players, record: Record, keep: Collection[Player] = (), depth: int | None = None
) -> list[str]:
    """Choose the record's players, but for the sides to `keep`. Say what could not be restored.

    A `depth` wins over the record's.
    """
    names = dict(zip(Player, record.names, strict=True))
    sides, playing = [side for side in Player if side not in keep], dict(players.names)
    try:
        saved_depth, ais = _read_settings(record, depth)
        notes = []
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        saved_depth, ais = None, {}
        notes = ["The players' settings in the file cannot be read, so they are left out."]
    players.set_depth(depth or saved_depth or players.depth)
    unknown = []
    for side in sides:
        if side in ais:
            _choose_saved(players, ais[side])
        elif names[side] in (HUMAN, *BUILT_IN):
            players.choose(side, names[side])
        elif names[side] != playing[side]:  # if it is playing already, it plays on
            unknown.append(side)
    if len(unknown) == 2 and not record.board.is_over:
        players.move_human_to(record.board.to_move)
    for side in unknown:
        if (usual := names[side].removesuffix(" (yours)")) in BUILT_IN:
            players.choose(side, usual)
        elif len(unknown) == 1:
            players.choose(side, _stand_in(players, side, playing))
    notes += [
        _not_restored(side, names[side])
        for side in unknown
        if names[side] not in ("", players.names[side])
    ]
    if sides and not any(record.names):
        notes.append("The file does not say who played.")
    elif not (depth or record._settings) and "SmartAI" in set(record.names):
        notes.append("The file does not give SmartAI's depth.")
    return notes


def who_plays(players: Players) -> str:
    """
    >>> who_plays(Players(None, None, Board(), Player.X, depth=2))
    'X is Human, and O is SmartAI at depth 2.'
    """
    told = [
        f"{side} is {players.names[side]}"
        + (f" at depth {ai.depth}" if type(ai) is SmartAI else "")
        for side in Player
        for ai in [players.ais[side]]
    ]
    return ", and ".join(told) + "."


def _entry(ai: Any) -> dict[str, Any] | None:
    """All that it takes to make this AI again, or None if that would take code."""
    if type(ai) not in OPTIONS:
        return None
    entry = {"player": type(ai).__name__} | {name: getattr(ai, name) for name in OPTIONS[type(ai)]}
    functions = {name: value for name, value in vars(ai).items() if callable(value)}
    if type(ai) is MonteCarloAI and functions == {"moves": adjacent_moves}:
        entry |= ADJACENT
    elif functions:
        return None
    return {name: value for name, value in entry.items() if value is not None}


def _read_settings(
    record: Record, depth: int | None
) -> tuple[int | None, dict[Player, Controller]]:
    if not record._settings:
        return None, {}
    settings = json.loads(record._settings)
    sides = [side for side in Player if side.name in settings]
    ais = {side: _made(settings[side.name], side, record.start, depth) for side in sides}
    return check_depth(settings["depth"], least=1), ais


def _made(entry: dict[str, Any], side: Player, board: Board, depth: int | None) -> Controller:
    kind = BUILT_IN[entry["player"]]
    options = {name: entry[name] for name in OPTIONS[kind] if name in entry}
    if kind is SmartAI:
        weights_for(board, options.get("weights"))  # refuse them now, and not at the first move
        options |= {"depth": depth} if depth else {}
    if kind is MonteCarloAI and entry.get("moves") == ADJACENT["moves"]:
        options["moves"] = adjacent_moves
    return kind(side, **options)


def _choose_saved(players: Players, ai: Controller) -> None:
    name = type(ai).__name__
    if _entry(ai) != _entry(players.make(ai.me, name)):
        name += " (saved)"
        players.menus[ai.me][name] = lambda _: ai
    players.choose(ai.me, name)


def _stand_in(players: Players, side: Player, playing: dict[Player, str]) -> str:
    """An AI meets a human. A human meets the AI that was at the board, or else the usual one."""
    if players.names[side.opponent] != HUMAN:
        return HUMAN
    ais = [playing[each] for each in (side, side.opponent) if playing[each] != HUMAN]
    return next((name for name in ais if name in players.menus[side]), players.usual)


def _not_restored(side: Player, name: str) -> str:
    return (
        f"{name:.40} played {side}, but a file cannot bring back a player that is not built in. "
        f"If it is your AI, pass it to play as {side.name.lower()}=."
    )

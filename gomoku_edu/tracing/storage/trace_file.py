"""The trace file: versioned JSON, described in docs/formats.md.

Reading plays the steps back through a Recorder and the moves through the rules, so a file
that loads is a sound trace.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gomoku_edu.rules.player import Player
from gomoku_edu.rules.position import move_name
from gomoku_edu.search.result import SearchResult
from gomoku_edu.tracing.conclusion import Conclusion, RecordedError, error_text
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.limits import DEEPEST
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.monte_carlo.tree import MonteCarloTree
from gomoku_edu.tracing.scores import is_number
from gomoku_edu.tracing.snapshot import has_rules
from gomoku_edu.tracing.source import Call, Source
from gomoku_edu.tracing.storage import encoding, monte_carlo, version_1
from gomoku_edu.tracing.storage.encoding import expect, one_of, read_value, write_value
from gomoku_edu.tracing.storage.playback import play_back
from gomoku_edu.weights import check_weights

FORMAT, VERSION = "gomoku-edu-trace", 3
Stored = Log | MonteCarloTree
MAX_BYTES = 200_000_000
_TOO_LARGE = (
    f"A trace file has at most {MAX_BYTES // 10**6} MB, and this is larger. "
    "Record a smaller search, with less depth or with Limits(nodes=...)."
)


class _Table:
    """Numbers each different thing once, so that the file can refer to it by its number."""

    def __init__(self) -> None:
        self.rows: list[Any] = []
        self._numbers: dict[str, int] = {}

    def number(self, thing: Any) -> int:
        number = self._numbers.setdefault(repr(thing), len(self.rows))
        if number == len(self.rows):
            self.rows.append(thing)
        return number


def write(log: Stored, conclusion: Conclusion) -> str:
    labels = not all(map(encoding.is_built_in, log.positions.values()))
    moves, positions = _Table(), _Table()

    def move_number(node: int, move: Any) -> int:
        named = labels and has_rules(position := log.position(node))
        return moves.number(write_value(move_name(position, move) if named else move))

    def position_number(position: Any) -> int:
        return positions.number(encoding.write_position(position, labels))

    result = conclusion.result
    if labels and isinstance(result, SearchResult):
        result = _with_named_moves(result, log.position(0))
    data = {
        "format": FORMAT, "version": VERSION, "algorithm": log.algorithm, "me": log.me.name,
        "result": write_value(result), "error": conclusion.error and error_text(conclusion.error),
        "truncated": conclusion.truncated, "moments": log.moments, "sources": log.sources,
        "message": [conclusion.cause, conclusion.node, conclusion.place],
    }  # fmt: skip
    if isinstance(log, Log):
        data |= _write_log(log, labels, move_number, position_number)
    else:
        data |= monte_carlo.write(log, labels, move_number, position_number)
    data |= {"moves": moves.rows, "positions": positions.rows}
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    if len(text) > MAX_BYTES:
        raise ValueError(_TOO_LARGE)
    return text


def _write_log(
    log: Log, labels: bool,
    move_number: Callable[[int, Any], int], position_number: Callable[[Any], int],
) -> dict[str, Any]:  # fmt: skip
    calls, nodes = _Table(), range(len(log.parents))

    def details(node: int) -> Any:
        listed = log.listed(node)
        return log.reason(node) if listed is None else [move_number(node, move) for move in listed]

    return {
        "depth": log.depth, "weights": log.weights, "cutoff": log.cutoff, "judged": log.judged,
        "watched": log.watched, "negamax": log.negamax, "neutral": log.neutral,
        "findings": [[f.step, f.node, f.line, f.rule, f.sentence] for f in log.findings],
        "chances": list(log.chances.items()),
        "windows": [[step, write_value(alpha), write_value(beta)]
                    for changes in log.windows.values() for step, alpha, beta in changes],
        "steps": log.kinds.decode("ascii"),
        "nodes": {
            "move": [None if log.moves[n] is None else move_number(log.parents[n], log.moves[n])
                     for n in nodes],
            "position": [position_number(log.position(n)) if labels or n in log.positions else None
                         for n in nodes],
            "alpha": list(map(write_value, log.alphas)),
            "beta": list(map(write_value, log.betas)),
            "value": list(map(write_value, log.values)),
            "score": list(map(write_value, log.scores)),
            "role": log.roles, "view": [player.name for player in log.views],
            "details": list(map(details, nodes)),
            "caller": [list(map(calls.number, frames)) for frames in log.callers],
        },
        "step_calls": [list(map(calls.number, frames)) for frames in log.calls],
        "calls": calls.rows,
    }  # fmt: skip


def read_file(path: Path) -> tuple[Stored, Conclusion]:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name and its folder.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(_TOO_LARGE)
        return read(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"Cannot load {path.name}. {error}") from None


def read(text: str | bytes) -> tuple[Stored, Conclusion]:
    if len(text) > MAX_BYTES:
        raise ValueError(_TOO_LARGE)
    try:
        data = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"It is damaged, cut off, or not a trace: it is not complete JSON ({error}). "
            "Save the trace again."
        ) from None
    _check_version(data)
    try:
        log = _read_tree(data)
        return log, _read_conclusion(data, log)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as e:
        detail = f"{e} is missing or unknown" if isinstance(e, KeyError) else str(e)[:200]
        raise ValueError(f"The trace is damaged ({detail}). Save it again.") from None


def _check_version(data: Any) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError("It is not a trace. Give a file that Trace.save wrote.")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise ValueError(f"The trace is damaged (its version is {version!r:.20}). Save it again.")
    if version > VERSION:
        raise ValueError(
            f"It was saved by a newer gomoku_edu (trace version {version}; this one reads up to "
            f"{VERSION}). Upgrade gomoku_edu to open it."
        )


def _read_tree(data: dict[str, Any]) -> Stored:
    moves = dict(enumerate(map(read_value, data["moves"]))) | {None: None}
    positions = dict(enumerate(map(encoding.read_position, data["positions"]))) | {None: None}
    sources = [
        Source(expect(name, str), expect(first, int), tuple(expect(line, str) for line in lines))
        for name, first, lines in data["sources"]
    ]
    moments = {name: expect(line, int) for name, line in data.get("moments", {}).items()}
    if "iterations" not in data:
        return _read_log(data, moves, positions, sources, moments)
    tree = monte_carlo.read(data, moves, positions)
    tree.algorithm, tree.sources, tree.moments = expect(data["algorithm"], str), sources, moments
    return tree


def _read_log(
    data: dict[str, Any], moves: dict[Any, Any], positions: dict[Any, Any],
    sources: list[Source], moments: dict[str, int],
) -> Log:  # fmt: skip
    columns, watched = data["nodes"], expect(data["watched"], bool)
    nodes = zip(
        map(moves.__getitem__, columns["move"]),
        map(positions.__getitem__, columns["position"]),
        map(_read_number, columns["alpha"]),
        map(_read_number, columns["beta"]),
        map(read_value, columns["value"]),
        (
            [moves[n] for n in each] if isinstance(each, list) else each
            for each in columns["details"]
        ),
        strict=True,
    )
    log = play_back(expect(data["steps"], str), list(nodes), watched, DEEPEST)
    log.algorithm, log.depth = expect(data["algorithm"], str), expect(data["depth"], int | None)
    log.me, log.negamax = Player(data["me"]), expect(data["negamax"], bool)
    log.watched = watched
    log.neutral, log.judged = expect(data["neutral"], bool), expect(data.get("judged", True), bool)
    log.weights = data["weights"] and check_weights(data["weights"])
    log.sources, log.moments = sources, moments
    calls = [_read_call(log, *call) for call in data["calls"]]
    log.calls = [tuple(calls[n] for n in frames) for frames in data["step_calls"]]
    log.callers = [tuple(calls[n] for n in frames) for frames in columns["caller"]]
    if watched and (len(log.calls), len(log.callers)) != (len(log.kinds), len(log.parents)):
        raise ValueError("some call stacks are missing")
    (version_1.complete if data["version"] == 1 else _read_meanings)(log, data)
    return log


def _read_meanings(log: Log, data: dict[str, Any]) -> None:
    """What the search was doing at each node: its role, its score, its window and its odds."""
    columns, nodes, steps = data["nodes"], range(len(log.parents)), range(len(log.kinds))
    log.cutoff = one_of(data["cutoff"], (">=", ">"))
    log.scores, log.views = (
        list(map(_read_number, columns["score"])),
        list(map(Player, columns["view"])),
    )
    log.roles = [one_of(role, ("max", "min", "chance", None)) for role in columns["role"]]
    if log.watched and {len(log.scores), len(log.views), len(log.roles)} != {len(nodes)}:
        raise ValueError("some scores or roles are missing")
    if not log.watched and not all(map(has_rules, log.positions.values())):
        raise ValueError("some positions do not say whose turn it is")
    for node, odds in data["chances"]:
        if not all(0 <= expect(each, int | float) <= 1 for each in odds):
            raise ValueError("a probability is not between 0 and 1")
        log.chances[one_of(node, nodes)] = tuple(odds)
    for step, *edges in sorted(data["windows"], key=lambda change: change[0]):
        alpha, beta = map(_read_number, edges)
        log.windows.setdefault(log.nodes[one_of(step, steps)], []).append((step, alpha, beta))
    log.findings = [
        BrokenRule(expect(rule, str), one_of(node, nodes), None, expect(line, int | None),
                   expect(sentence, str), one_of(step, steps))
        for step, node, line, rule, sentence in data["findings"]
    ]  # fmt: skip


def _read_number(data: Any) -> Any:
    edge = read_value(data)
    if edge is not None and not is_number(edge):
        raise ValueError(f"a score, α or β is {edge!r:.40}")
    return edge


def _read_call(log: Log, source: int, line: int, variables: list[list[str]]) -> Call:
    if expect(source, int) not in range(len(log.sources)):
        raise ValueError("a call has no source")
    pairs = tuple((expect(name, str), expect(text, str)) for name, text in variables)
    return Call(source, expect(line, int), pairs)


def _read_conclusion(data: dict[str, Any], log: Stored) -> Conclusion:
    result, error = read_value(data["result"]), expect(data["error"], str | None)
    if isinstance(result, SearchResult):
        result = replace(result, position=log.position(0))
        if isinstance(log, MonteCarloTree):
            result = monte_carlo.with_visits(result, log)
        str(result)  # fails if its move is not one of this game's
    cause, node, place = (expect(text, str) for text in data["message"])
    truncated = expect(data["truncated"], bool)
    if log.left_at(0) < 0 and not (error or truncated or cause):
        raise ValueError("it stops before the search does")
    return Conclusion(
        result, RecordedError(error) if error else None, truncated, cause, node, place
    )


def _with_named_moves(result: SearchResult, position: Any) -> SearchResult:
    names = []
    for move in result.principal_variation:
        names.append(move_name(position, move))
        position = position.play(move) if hasattr(position, "play") else None
    return replace(result, move=names[0] if names else None, principal_variation=tuple(names))

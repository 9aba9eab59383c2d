"""From the watcher's notes to a Log: the nodes, then their boards, scores, moves and roles."""

from typing import Any

from gomoku_edu.rules.player import Player
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.findings.duties import settle_duties
from gomoku_edu.tracing.findings.evidence import Evidence
from gomoku_edu.tracing.findings.rules import broken_rules
from gomoku_edu.tracing.findings.sentences import worded
from gomoku_edu.tracing.inference.boards.choosing import find_boards, is_game
from gomoku_edu.tracing.inference.boards.grids import Layout
from gomoku_edu.tracing.inference.boards.showing import show_positions
from gomoku_edu.tracing.inference.dataflow.code_facts import CodeReader
from gomoku_edu.tracing.inference.moves.listing import list_moves
from gomoku_edu.tracing.inference.moves.naming import name_moves, open_moves
from gomoku_edu.tracing.inference.moves.on_positions import find_moves, legal_moves, listed_moves
from gomoku_edu.tracing.inference.nodes import (
    CallNode,
    call_nodes,
    keep_the_search,
    note_superseded,
    walk,
)
from gomoku_edu.tracing.inference.plain_calls import is_plain, plain_calls
from gomoku_edu.tracing.inference.scores import roles
from gomoku_edu.tracing.inference.scores.on_positions import follow_the_turn
from gomoku_edu.tracing.inference.writer import Writer
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.watching.code.windows import find_windows
from gomoku_edu.tracing.watching.hints import Watched
from gomoku_edu.tracing.watching.watcher import Watcher


def read_notes(watcher: Watcher, calls_only: bool = False) -> tuple[Evidence, Player]:
    """What the rules can judge, and the player whose scores they are."""
    nodes = _nodes(watcher)
    reader = CodeReader(nodes)
    roles.find_scores(nodes, reader, watcher.hints)
    if all(is_game(node.board) for node in nodes):
        layout, me = None, _read_game(nodes, reader, watcher.hints)
    else:
        layout, me = _read_program(nodes, reader, watcher.hints), Player.X
    if calls_only:
        _make_plain(nodes, watcher.hints)
    roles.settle_root(nodes[0])
    settle_duties(nodes)
    return Evidence(nodes, code=reader, layout=layout), me


def build_log(
    watcher: Watcher, result: Any, ended_early: bool, calls_only: bool = False
) -> tuple[Log, int]:
    """The Log, and the node at which the notes end. With `calls_only`, nothing is judged."""
    evidence, me = read_notes(watcher, calls_only)
    nodes, root = evidence.nodes, evidence.nodes[0]
    on_positions = is_game(root.board)
    if plain := not on_positions and is_plain(nodes, evidence.layout, watcher.hints):
        nodes = plain_calls(nodes)
    writer = Writer(on_positions, ended_early)
    log = writer.write(nodes[0])
    log.watched, log.sources = True, watcher.sources
    log.depth = None if calls_only else _depth(root)
    log.me, log.neutral = me, not any(node.role for node in nodes)
    log.negamax = any(node.sign != root.sign for node in nodes)
    log.scores, log.roles = [node.score for node in nodes], [node.role for node in nodes]
    log.views = [me if node.sign > 0 else me.opponent for node in nodes]
    log.findings = [] if plain or calls_only else _findings(log, evidence)
    if not ended_early and not isinstance(result, list | dict | tuple):
        log.values[0] = result  # a copy of an object might not be equal to it
    return log, writer.recorder.node


def _nodes(watcher: Watcher) -> list[CallNode]:
    root = max(watcher.visits, key=lambda visit: bool(visit.children))
    keep_the_search(root)
    visits = list(walk([root]))
    find_windows(visits)
    return call_nodes(visits, find_boards(visits))


def _read_game(nodes: list[CallNode], reader: CodeReader, hints: Watched) -> Player:
    parents = [node for node in nodes if node.children]
    for node in nodes:
        node.position = node.board
    find_moves(parents)
    list_moves(parents, listed_moves, [legal_moves])
    note_superseded(parents)
    roles.find_roles(nodes, reader, None)
    if hints.me or roles.is_a_game(nodes, reader, on_a_board=True):
        return follow_the_turn(nodes, hints.me)
    _make_plain(nodes, hints)
    return Player.X


def _read_program(nodes: list[CallNode], reader: CodeReader, hints: Watched) -> Layout | None:
    parents = [node for node in nodes if node.children]
    for node in nodes:
        node.board = None if is_game(node.board) else node.board
    layout = Layout(nodes) if any(node.board for node in nodes) else None
    show_positions(nodes, layout)
    list_moves(parents, name_moves(parents, layout), open_moves(layout))
    note_superseded(parents)
    roles.find_roles(nodes, reader, layout)
    if not roles.is_a_game(nodes, reader, on_a_board=bool(layout and layout.rows)):
        _make_plain(nodes, hints)
    return layout


def _make_plain(nodes: list[CallNode], hints: Watched) -> None:
    """Calls and their results, and no more."""
    for node in nodes:
        node.role, node.chances, node.sign = None, None, 1
        node.score = None if hints.score is None else node.score


def _findings(log: Log, evidence: Evidence) -> list[BrokenRule]:
    """A line that breaks a rule at many nodes is told once, at the first."""
    firsts: dict[Any, BrokenRule] = {}
    for broken in sorted(
        (_timed(log, each) for each in broken_rules(evidence)), key=lambda b: b.step
    ):
        firsts.setdefault((broken.rule, broken.line), broken)
    return [worded(b)._replace(node=log.nodes[b.step], right=None) for b in firsts.values()]


def _timed(log: Log, broken: BrokenRule) -> BrokenRule:
    node = broken.node.number
    steps = {"turns": log.entered[node], "move": log.entered[node], "cutoff": log.cut_at(node)}
    return broken._replace(step=steps.get(broken.rule, log.left[node]) % len(log.kinds))


def _depth(root: CallNode) -> int | None:
    """The argument that each level down lowers by one."""
    given = {name: value for call in root.calls for name, value in call.entry[2].items()}
    first = root.children[0].calls if root.children else []
    below = {name: value for call in first for name, value in call.entry[2].items()}
    for name, value in given.items():
        # In a game of its own, a number that falls by one may as well be the sticks in a pile.
        may_be = is_game(root.board) or "depth" in name.lower() or name in ("d", "plies")
        falls = may_be and type(below.get(name)) is int and below[name] + 1 == value
        if type(value) is int and value > 0 and (falls or (name == "depth" and name not in below)):
            return value
    return None

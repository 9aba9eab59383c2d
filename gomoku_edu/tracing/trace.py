"""A search that has been recorded."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from pathlib import Path
from typing import Any

from gomoku_edu.files import FilePath, write_new
from gomoku_edu.rules.location import split_moves
from gomoku_edu.search.result import SearchResult
from gomoku_edu.tracing.conclusion import Conclusion
from gomoku_edu.tracing.findings.broken_rule import BrokenRule, Findings
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.monte_carlo.tree import MonteCarloTree
from gomoku_edu.tracing.moves import path_text
from gomoku_edu.tracing.node import Node
from gomoku_edu.tracing.recorder import unlimited_recorder
from gomoku_edu.tracing.scores import is_number, plain_text
from gomoku_edu.tracing.search_tree import NEVER, SearchTree
from gomoku_edu.tracing.source import Source
from gomoku_edu.tracing.storage import trace_file as storage

_NONE_FOUND = "No broken rule of minimax was found in this run. That does not prove the code right."
_NOT_JUDGED = "No findings: no MAX or MIN was seen in this run, so nothing was judged."
_WRITTEN_MOVE = re.compile(r"\([^()]*\)[^\s,(]*|[^\s,]+")  # a word, or a pair such as (1, 2)


class Trace:
    """What `trace(...)` returns. Its length is its number of nodes; looping over it gives them.

    >>> from gomoku_edu import Tree, alphabeta, trace
    >>> searched = trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> len(searched), searched.result.value
    (11, 3)
    >>> searched.node("a2 c1")
    <Node a2 c1: 2>
    """

    def __init__(self, tree: SearchTree, conclusion: Conclusion) -> None:
        self._tree, self._conclusion = tree, conclusion

    @property
    def result(self) -> Any:
        """What the function returned, or None if it never did."""
        return self._conclusion.result

    @property
    def error(self) -> BaseException | None:
        """The exception that ended the search, if one did."""
        return self._conclusion.error

    @property
    def truncated(self) -> bool:
        """Did a limit end the search?"""
        return self._conclusion.truncated

    @property
    def message(self) -> str:
        """Why and where the search ended early, or anything else that you should know."""
        return self._conclusion.message

    @property
    def algorithm(self) -> str:
        """The name of the algorithm, or of your function."""
        return self._tree.algorithm

    @property
    def depth(self) -> int | None:
        """The depth limit, if there was one and it is known."""
        return self._tree.depth

    @property
    def steps(self) -> int:
        """How many steps `explore` takes to go through it."""
        return self._tree.steps

    @property
    def findings(self) -> list[BrokenRule]:
        """The steps of your own function that break minimax's rules, in the order they happen."""
        tree = self._tree
        found = (each._replace(node=Node(tree, each.node)) for each in tree.findings)
        return Findings(found, _NOT_JUDGED if tree.neutral or tree.samples else _NONE_FOUND)

    @property
    def root(self) -> Node:
        return Node(self._tree, 0)

    def node(self, moves: "str | Iterable[Any] | Node") -> Node:
        """The node that these moves lead to, such as "e6 d4" or [0, 2]."""
        if isinstance(moves, Node):
            return moves if moves._tree is self._tree else self.node(moves.path)
        if not isinstance(moves, Iterable):
            raise TypeError(f'Name a node by its moves, like "e6 d4" or a list, not {moves!r}.')
        if isinstance(moves, str) and self._tree.is_call_tree and re.match(r"[\w<].*\(", moves):
            return self._first_call(moves)
        here = 0
        for move in _WRITTEN_MOVE.findall(moves) if isinstance(moves, str) else moves:
            here = self._follow(here, move)
        return Node(self._tree, here)

    def _first_call(self, call: str) -> Node:
        for node in self:
            if _squeezed(self._tree.name(node._index)) == _squeezed(call):
                return node
        raise ValueError(f"There is no call {call!r}. Write it as in {self._tree.name(0)!r}.")

    def _follow(self, node: int, move: Any) -> int:
        tree = self._tree
        children = list(tree.children(node))
        for child in children:
            own = tree.move(child)  # in a call tree, the loop's variable, or a place such as #2
            names = [tree.move_name(child)] + [own] * tree.is_call_tree
            if own == move or _squeezed(move) in map(_squeezed, names):
                return child
        if isinstance(move, str) and len(joined := split_moves(move)) > 1:
            return self._follow(self._follow(node, joined[0]), "".join(joined[1:]))
        visited = ", ".join(tree.move_name(child) for child in children) or "none"
        raise ValueError(
            f"The search did not visit {move!r} from {path_text(tree, node)}. "
            f"The moves that it visited there: {visited}."
        )

    def save(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Write the trace as JSON."""
        return write_new(path, self.to_json(), overwrite=overwrite)

    @classmethod
    def load(cls, path: FilePath) -> "Trace":
        """Read a saved trace. No code is run, so your own game's positions come back as labels."""
        return cls(*storage.read_file(Path(path).expanduser()))

    def to_json(self) -> str:
        """The text that `save` writes."""
        return storage.write(self._log, self._conclusion)

    @classmethod
    def from_json(cls, text: str) -> "Trace":
        """Read the text that `to_json` gave."""
        return cls(*storage.read(text))

    @property
    def _log(self) -> Log | MonteCarloTree:
        assert isinstance(self._tree, Log | MonteCarloTree)
        return self._tree

    def without_source(self) -> "Trace":
        """The same search with its code and variables hidden, for sharing a model answer."""
        log = copy(self._log)
        log.sources = [Source(source.name, 0, ()) for source in log.sources]
        if isinstance(log, Log):
            log.calls, log.callers = (
                [tuple(call._replace(line=0, variables=()) for call in calls) for calls in column]
                for column in (log.calls, log.callers)
            )
        log.findings = [each._replace(line=None) for each in log.findings]
        return Trace(log, self._conclusion.without_source())

    def __len__(self) -> int:
        return self._tree.size(0)

    def __iter__(self) -> Iterator[Node]:
        return (Node(self._tree, index) for index in range(len(self)))

    def __repr__(self) -> str:
        lines = [f"<Trace of {headline(self)}>", self.message, *map(repr, self.findings[:1])]
        lines.append(no_findings(self))
        return "\n".join(filter(None, lines))

    def _repr_svg_(self) -> str:
        from gomoku_edu.drawing.trees.tree import draw_trace

        return draw_trace(self).svg

    def _repr_html_(self) -> str:
        from gomoku_edu.drawing.trees.tree import draw_trace

        return draw_trace(self)._repr_html_()


def quick_trace(search: Callable[..., Any], position: Any, **options: Any) -> Trace:
    """One of our searches of a small tree. It sets no limits, keeps no source, and may raise."""
    recorder = unlimited_recorder()
    recorder.reads_source = False
    result = search(position, hooks=recorder, **options)
    return Trace(recorder.log, Conclusion(result))


def _squeezed(name: object) -> str:
    return str(name).lower().replace(" ", "")


def title(trace: Trace) -> str:
    """Which search this is: its algorithm, and its depth or its iterations."""
    if count := len(trace._tree.iteration_starts):
        return f"{trace.algorithm}, {count:,} iteration{'s' * (count > 1)}"
    return trace.algorithm + ("" if trace.depth is None else f", depth {trace.depth}")


def renamed(trace: Trace, levels: Any) -> Trace:
    """The trace as a picture tells it, whose levels may have names of their own."""
    tree = trace._tree
    return Trace(tree.renamed(levels), trace._conclusion) if tree.player(0) else trace


def noun(tree: SearchTree) -> str:
    return "call" if tree.is_call_tree else "node"


def no_findings(trace: Trace) -> str:
    """What to say of a user's search that ran to its end, and was not seen to break a rule."""
    tree = trace._tree
    searched = tree.watched and tree.judged and not tree.neutral
    if not searched or tree.findings or trace.error or trace.truncated:
        return ""
    return _NONE_FOUND


def headline(trace: Trace) -> str:
    """The title, the size and the answer."""
    tree, result = trace._tree, trace.result
    size = f"{title(trace)} · {len(trace):,} {noun(tree)}{'' if len(trace) == 1 else 's'}"
    if trace.error or trace.truncated:
        return f"{size} · unfinished"
    if isinstance(result, SearchResult):
        return f"{size} · {result._answer(lambda player: tree.called(player, 0))}"
    is_label = (tree.neutral and tree.score(0) is None) or (
        is_number(result) and result == tree.score(0)
    )
    answer = tree.label(0) if is_label else plain_text(result, tree.position(0))
    return f"{size} · returns {answer}"


def unfinished_node(tree: SearchTree) -> int | None:
    """Where the search was when it stopped, unless it ran to its end."""
    running = tree.lineage(tree.node_at(tree.steps - 1))
    return next((node for node in reversed(running) if tree.left_at(node) == NEVER), None)


def check_step(tree: SearchTree, step: Any) -> int:
    """A step's number. As in a list, −1 is the last."""
    count = tree.steps
    if type(step) is not int or not -count <= step < count:
        raise ValueError(f"There is no step {step!r}. This trace has steps 0 to {count - 1}.")
    return step % count


def check_trace(trace: object, function: str) -> None:
    if not isinstance(trace, Trace):
        raise TypeError(
            f"{function} takes a Trace, not a {type(trace).__name__}. Record one first, as in "
            f"{function}(trace(alphabeta, tree)) or {function}(trace(ai.search, board))."
        )

"""Writing the nodes into a Log, through the same hooks that our own searches call."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from gomoku_edu.tracing.inference.dataflow.parts import numbers_in
from gomoku_edu.tracing.inference.nodes import CallNode, chain
from gomoku_edu.tracing.log import BETTER, CUTOFF, UPDATE, Log
from gomoku_edu.tracing.recorder import unlimited_recorder
from gomoku_edu.tracing.scores import plain_text
from gomoku_edu.tracing.source import Call
from gomoku_edu.tracing.watching.code.recursion import Function
from gomoku_edu.tracing.watching.code.syntax import assigned_names
from gomoku_edu.tracing.watching.code.windows import NO_WINDOW, window_in
from gomoku_edu.tracing.watching.notes import Moment, Variables, Visit

MOST_VARIABLES = 12
Moments = tuple[Moment, ...]
Orders = dict[int, dict[str, int]]  # for each source, the place of each variable that it assigns


class Stacks(Sequence[tuple[Call, ...]]):
    """A column of call stacks, put into words only when one is looked at."""

    def __init__(self, moments: list[Moments], position: Any, orders: Orders) -> None:
        self._moments, self._position, self._orders = moments, position, orders

    def __len__(self) -> int:
        return len(self._moments)

    def __getitem__(self, index: Any) -> Any:
        return tuple(map(self._call, self._moments[index]))

    def _call(self, moment: Moment) -> Call:
        source, line, variables = moment
        places = self._orders.get(source, {})  # each Python lists a frame in its own order
        shown = [
            (name, plain_text(variables[name], self._position))
            for name in sorted(variables, key=lambda name: places.get(name, -1))
            if variables[name] is not ... and name != "self" and name.isidentifier()
        ]
        if len(shown) > MOST_VARIABLES:  # labels such as <Game> say the least
            shown = [pair for pair in shown if not pair[1].startswith("<")]
        del shown[MOST_VARIABLES // 2 : -MOST_VARIABLES // 2]
        return Call(source, line, tuple(shown))


class Writer:
    def __init__(self, on_positions: bool, ended_early: bool) -> None:
        self.recorder = unlimited_recorder()
        self._calls: list[Moments] = []
        self._callers: list[Moments] = []
        self._orders: Orders = {}
        self._narrowing: dict[Function, set[int]] = {}
        self._on_positions, self._ended_early = on_positions, ended_early

    def write(self, root: CallNode) -> Log:
        """Without recursion, as the tree may be as deep as Python allows."""
        running = [self._node(root, last=True)]
        while running:
            if (below := next(running[-1], None)) is None:
                running.pop()
            else:
                running.append(self._node(*below))
        log = self.recorder.log
        log.calls, log.callers = (
            Stacks(each, root.position, self._orders) for each in (self._calls, self._callers)
        )
        return log

    def _node(self, node: CallNode, last: bool) -> Iterator[tuple[CallNode, bool]]:
        """Yields each child when it is to be written, and whether the run ended in it."""
        self._enter(node)
        # Where scores are adjusted on the way up, which child is the best is not known.
        exact = node.side and node.children and node.facts.exact
        side, best = node.side * node.sign if exact else 0, None
        for child in node.children:
            if child.children or not child.calls[0].finished:
                yield child, last and child is node.children[-1]
            else:  # most nodes are leaves, and this way is quicker
                self._enter(child)
                self._leave(child)
            if self.recorder.node != node.number:
                return  # the search ended inside that child
            offer = None if child.superseded else node.offer(child)
            better = side and offer is not None and (best is None or side * offer > side * best)
            best = offer if better else best
            if better or child.via.updates:
                self._take_in(node, child, offer if better else None)
        if node.calls[0].finished or not (last and self._ended_early):
            self._leave(node)

    def _enter(self, node: CallNode) -> None:
        recorder, log, first = self.recorder, self.recorder.log, node.calls[0]
        window: tuple[Any, Any] = NO_WINDOW
        for call in node.calls:
            if call.function.source not in self._orders:
                names = assigned_names(call.function.tree)
                self._orders[call.function.source] = {name: n for n, name in enumerate(names)}
            if window[0] is None and call.function.window:
                window = window_in(call, call.entry[2])
        recorder.enter(node.position, (node.move,), inf, *window)
        node.number = recorder.node
        self._calls.append((first.entry,))
        self._callers.append(
            _frames(node.parent, first.parent, first.caller) if node.parent else ()
        )
        if node.move is None or not self._on_positions:
            log.positions[node.number] = node.position
        if node.chances:
            log.chances[node.number] = tuple(node.chances)
        if node.listed and (run := node.run):
            recorder.moves_listed(node.position, node.listed)
            self._calls.append(_frames(node, node.chooser, run.began))
        if node.children:  # a table may have narrowed the window, or the root set it up
            self._note_window(node, node.starting, len(self._calls) - 1)

    def _take_in(self, node: CallNode, child: CallNode, better: Any) -> None:
        """The lines after a child's return. One of them is the "new best" step."""
        call = child.via.parent
        new_best = None if better is None else _stores_best(node, child, better)
        if better is not None and new_best is None:
            self._step(BETTER, _frames(node, call, child.via.caller))
        narrowing = self._window_lines(node.chooser.function)
        for update in child.via.updates:
            self._step(BETTER if update is new_best else UPDATE, _frames(node, call, update))
            if update[1] in narrowing:
                self._note_window(node, update[2], len(self._calls) - 1)

    def _window_lines(self, function: Function) -> set[int]:
        """The lines that may change α or β."""
        if function not in self._narrowing:
            edges, stores = set(function.window or ()), function.outline.stores
            self._narrowing[function] = {line for line in stores if edges & set(stores[line])}
        return self._narrowing[function]

    def _note_window(self, node: CallNode, variables: Variables, step: int) -> None:
        log, number, call = self.recorder.log, node.number, node.chooser
        if call.function.window and (now := window_in(call, variables)) != NO_WINDOW:
            changes = log.windows.get(number)
            if now != (changes[-1][1:] if changes else (log.alphas[number], log.betas[number])):
                log.windows.setdefault(number, []).append((step, *now))

    def _leave(self, node: CallNode) -> None:
        first, answering = node.calls[0], node.calls[-1]
        if not node.children:
            reason: Any = "leaf"
            if self._on_positions:
                reason = "finished" if node.position.is_over else "estimated"
            self.recorder.leaf(node.position, first.returned, reason)
            self._calls.append(_frames(node, answering, answering.last))
            self._note_a_bound(node, answering)
        elif node.cut:
            self._step(CUTOFF, _frames(node, node.children[-1].via.parent, node.cut[1]))
        self.recorder.leave(node.position, first.returned)
        self._calls.append(_frames(node, first, first.last) if node.children else self._calls[-1])

    def _note_a_bound(self, leaf: CallNode, call: Visit) -> None:
        """A leaf that looked at α or β before it answered, as from a table, may give a bound."""
        log, guards = self.recorder.log, call.function.outline.guards.get(call.line, ())
        if any(name in guards for name in call.function.window or ()):
            window = log.alphas[leaf.number], log.betas[leaf.number]
            log.windows[leaf.number] = [(len(self._calls) - 1, *window)]

    def _step(self, kind: int, frames: Moments) -> None:
        self.recorder.step(kind)
        self._calls.append(frames)


def _frames(node: CallNode, call: Visit | None, moment: Moment | None) -> Moments:
    """The node's frames, while `call` is at this moment."""
    assert call is not None
    if call is node.calls[0]:
        return (moment or call.entry,)
    return (*(each.caller for each in chain(call, node)[1:] if each.caller), moment or call.entry)


def _stores_best(node: CallNode, child: CallNode, offer: Any) -> Moment | None:
    """The last line that stores the better score. Some code keeps no best, but only α or β."""
    edges, before = node.chooser.function.window or (), child.waiting
    plain = edge = None
    for update in child.via.updates:
        for name, value in update[2].items():
            if value is not before.get(name) and offer in numbers_in(value).values():
                plain, edge = (plain, update) if name in edges else (update, edge)
        before = update[2]
    if edge and plain and plain[1] == child.line:
        stored = node.chooser.function.outline.stores.get(child.line, ())
        return plain if any(name in stored for name, _ in node.facts.starts) else edge
    return plain or edge

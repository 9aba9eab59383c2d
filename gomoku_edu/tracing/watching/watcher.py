"""Watching a student's unmodified function run, with `sys.settrace`.

Python tells a trace function about every call. The calls that matter are those of the search,
which is recursive, and of the functions that lead to it. The watcher follows those line by line.
It only takes notes; `inference/` then works out what they mean.

A check makes hundreds of searches, so for those it has a cheap mode: calls only, and no lines.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from gomoku_edu.rules.chance import is_chance
from gomoku_edu.rules.player import Player
from gomoku_edu.tracing.limits import NODES_WATCHED, Limits, limit_reached
from gomoku_edu.tracing.source import Source, source_of
from gomoku_edu.tracing.watching import frames
from gomoku_edu.tracing.watching.code.recursion import Function, Reach
from gomoku_edu.tracing.watching.code.selection import Listener, Selection
from gomoku_edu.tracing.watching.hints import Watched
from gomoku_edu.tracing.watching.lines import LineFollower
from gomoku_edu.tracing.watching.notes import Pass, Visit
from gomoku_edu.tracing.watching.refusal import refusal, set_trace
from gomoku_edu.tracing.watching.values.copies import ATOMS, Copier, returned_copy
from gomoku_edu.tracing.watching.values.looking import StateFinder, is_unmoved
from gomoku_edu.tracing.watching.values.state import POSITION, State
from gomoku_edu.tracing.watching.watchdog import ResultOrError, call_with_watchdog

# In the cheap mode
SPARE_PLIES = 3  # a search this far past its depth may be ordering moves; any further, it is lost
MOST_FAR_CALLS = 1000  # two plies or more past its depth, where even ordering moves seldom goes
MOST_CALLS = 20_000  # after this many, it runs on unwatched


class Watcher:
    """Call `run`, and then read `visits`: the outermost calls, each with those below it."""

    def __init__(
        self,
        hints: Watched,
        own_file: str,
        limits: Limits,
        listener_for: Callable[[CodeType], Listener | None] = lambda code: None,
    ) -> None:
        self.sources: list[Source] = []
        self.hints, self.copier = hints, Copier()
        self.selection = Selection(own_file, listener_for)
        self.states, self._lines = StateFinder(self.copier, hints), LineFollower(self.copier)
        self._most, self._seconds = (*limits._counts(NODES_WATCHED), limits.depth), limits.seconds
        self._refused = refusal(self.selection.is_search)
        self._start()

    def _start(self, root: Any = None, depth: int | None = None) -> None:
        self.visits: list[Visit] = []
        self.stop: list[str] = []
        self.stack: list[Visit] = []
        self._root, self._depth = root, depth  # a root is known only in the cheap mode
        self._watched = self.selection.watched_under(None)
        self._search: Visit | None = None  # the outermost recursive call that is running
        self._frames: list[FrameType] = []
        self._top: FrameType | None = None
        self._listening = False  # is the top frame waiting for a list of moves?
        self._nodes = self._steps = 1
        self._far = 0

    def run(self, call: Callable[[], Any]) -> ResultOrError:
        def watched() -> Any:
            set_trace(self._on_call)
            return call()

        with _tracers_put_back():
            return call_with_watchdog(
                watched, lambda: self._steps, self._seconds, self.stop, self._refused
            )

    @contextmanager
    def cheaply(self, root: Any, depth: int | None) -> Iterator[None]:
        """Note only each call's position, numbers and result, in a search from this Position."""
        self._start(root, depth)
        with _tracers_put_back():
            set_trace(self._on_call)
            yield

    def stand_in(self, code: Any, arguments: tuple[Any, ...]) -> None:
        """Note a call that a cache answered, so that none of its code ran."""
        state: State = dict(
            zip([POSITION], filter(self.copier.is_position, arguments), strict=False)
        )
        self.sources.append(source_of(code))
        function, line = (
            Function(code, Reach(True, frozenset(), frozenset(), ()), {}),
            code.co_firstlineno,
        )
        self.visits.append(Visit(function, None, state, (0, line, {}), line, [], [], finished=True))

    # Calls

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        try:
            function = self._watched[id(frame.f_code)]
        except KeyError:
            search = self._search.function if self._search else None
            function = self.selection.decide(frame, search, self._top)
        if function is None:
            if self._listening and frame.f_back is self._top and not self._in_comprehension():
                frame.f_trace_lines = False
                return self._in_helper
            return None
        if isinstance(function, Function):
            self._enter(frame, function)
            return self._in_search
        if (on_return := function(frame.f_code, frame.f_locals)) is None:
            return None
        frame.f_trace_lines = False
        return lambda _, event, value: on_return(value) if event == "return" else None

    def _in_comprehension(self) -> bool:
        return self._frames[-1].f_lasti in self.stack[-1].function.outline.inlined

    def _in_helper(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "return" and self.stack:
            self.stack[-1].hear(frame.f_code.co_name, argument)

    def _enter(self, frame: FrameType, function: Function) -> None:
        if not function.recursive:
            self._catch_recursion(function)
        stack, parent = self.stack, self.stack[-1] if self.stack else None
        visit = (self._note_call if self._root is None else self._note_cheaply)(
            frame, function, parent
        )
        (parent.children if parent else self.visits).append(visit)
        if self._search is None and function.recursive:
            self._search, self._watched = visit, self.selection.watched_under(function)
        stack.append(visit)
        self._frames.append(frame)
        self._top, self._listening = frame, False

    def _note_call(self, frame: FrameType, function: Function, parent: Visit | None) -> Visit:
        if function.source < 0:
            function.source = len(self.sources)
            self.sources.append(source_of(function.code, frame.f_globals))
        entry = function.source, frame.f_lineno, self.copier.variables(frame.f_locals)
        state = self.states.on_entry(frame, function, self.stack)
        visit = Visit(function, parent, state, entry, frame.f_lineno, [], [])
        if parent:
            self._join(visit, parent, frame)
        return visit

    def _note_cheaply(self, frame: FrameType, function: Function, parent: Visit | None) -> Visit:
        frame.f_trace_lines, kind = False, type(self._root)
        given, here = frames.arguments(frame), parent.state[POSITION] if parent else self._root
        found = [each for each in given.values() if isinstance(each, kind)]
        above = (each.state[POSITION] for each in self.stack)
        position = frames.newest(found, [here, *above] if len(found) > 1 else ()) if found else here
        plain = {name: each for name, each in given.items() if type(each) in (int, float, Player)}
        line = frame.f_back.f_lineno if frame.f_back else 0
        visit = Visit(
            function, parent, {POSITION: position}, (0, 0, plain), 0, [], [], (0, line, {})
        )
        visit.unmoved, visit.ply = position is here or position == here, parent.ply if parent else 0
        self._nodes += 1
        if self._nodes > MOST_CALLS:
            set_trace(None)
        elif not visit.unmoved and self._depth is not None:
            visit.ply += not (hasattr(here, "outcomes") and is_chance(here))  # luck uses no depth
            self._far += visit.ply > self._depth + 1
            if visit.ply > self._depth + SPARE_PLIES or self._far > MOST_FAR_CALLS:
                self.stop.append("It was still going deeper, well past its depth.")
                raise self._refused
        return visit

    def _catch_recursion(self, function: Function) -> None:
        """A function may call itself by a way that its names do not show."""
        running = [visit.function for visit in self.stack]
        if function in running:
            for each in running[running.index(function) :]:
                each.recursive = True

    def _join(self, visit: Visit, parent: Visit, frame: FrameType) -> None:
        """Note how the parent came to make this call, and count it against the limits."""
        above, function = self._frames[-1], visit.function
        visit.caller = self._lines.waiting(parent, above)
        if loops := parent.function.outline.around(visit.caller[1]):
            if (run := parent.loop) is None or run.loop is not loops[0]:
                run = parent.loop = Pass(loops[0], visit.caller, parent.later)
            if run.unread and function.recursive:
                self._lines.read_items(parent, run, above)
            visit.among, visit.turn = run, self._lines.turn(loops, frame, above)
            if not parent.children:
                parent.later = run.later  # the loop has since played the child's move
        visit.unmoved = is_unmoved(visit.state, parent)
        same = visit.unmoved or (not loops and POSITION not in visit.state)
        seen = (*parent.handed_on, parent.function) if same or not function.recursive else None
        if seen and (function not in seen or not function.recursive):
            visit.ply, visit.handed_on = parent.ply, seen
        else:
            visit.ply = parent.ply + 1
            self._count(visit.ply)

    def _count(self, ply: int) -> None:
        # Each node gains up to two more steps (its moves or its estimate, and a new best) later.
        counts, most = (self._nodes, self._steps + 2 * self._nodes, ply), self._most
        if not self.stop and (counts[0] >= most[0] or counts[1] >= most[1] or ply > most[2]):
            self.stop.append(limit_reached(counts, most))
        if self.stop:
            raise self._refused
        self._nodes += 1
        self._steps += 1

    # Lines and returns

    def _in_search(self, frame: FrameType, event: str, argument: Any) -> None:
        if frame is not self._top:
            return
        visit = self.stack[-1]
        if event != "line":
            if event == "return":
                self._leave(visit, frame, argument)
            return
        before, outline = visit.line, visit.function.outline
        if outline.inlined and not self._lines.is_own_line(visit, frame):
            return
        visit.line = frame.f_lineno
        visit.ran |= 1 << max(visit.line - visit.function.code.co_firstlineno, 0)
        if visit.digesting is not None:
            if before in outline.stores and not self.stop:
                self._steps += self._lines.note_update(visit, frame, before)
        elif visit.unmoved and not visit.children and (visit.among or not visit.ply):
            self.states.look_again(visit, frame, self.stack)
        if visit.loop is not None:
            self._lines.follow_loop(visit, visit.loop, frame, before)
        if visit.loop is None and visit.line in outline.looping:
            if not visit.children and not visit.ply:
                self.states.look_again(visit, frame, self.stack)
            self._lines.begin_loop(visit, frame, outline.around(visit.line)[0])
        self._listening = visit.results is not None

    def _leave(self, visit: Visit, frame: FrameType, returned: Any) -> None:
        visit.finished = not (self.stop or (returned is None and frames.is_raising(frame)))
        if visit.finished:
            visit.returned = returned if type(returned) in ATOMS else returned_copy(returned)
        if self._root is None:
            self._note_return(visit, frame, returned)
        self.stack.pop()
        self._frames.pop()
        self._top = self._frames[-1] if self._frames else None
        if visit is self._search:
            self._search, self._watched = None, self.selection.watched_under(None)
        if (parent := visit.parent) is None or visit.caller is None:
            return
        self._listening = parent.results is not None
        parent.hear(visit.function.name, returned)
        if visit.function.recursive or visit.children:
            self._steps += visit.ply > parent.ply and not self.stop
            parent.digesting = visit.caller[2] if visit.finished else None
        else:
            parent.children.pop()  # it was only a helper
            self.selection.led_nowhere(visit.function)

    def _note_return(self, visit: Visit, frame: FrameType, returned: Any) -> None:
        # Python 3.14 may report no line for a `return` that follows a loop.
        function, line, visit.line = visit.function, visit.line, frame.f_lineno or visit.line
        if visit.line < function.outline.first_store:
            visit.last = function.source, visit.line, visit.entry[2]
        else:
            visit.last = self._lines.moment(visit, frame, visit.line)
        if visit.finished:
            if visit.digesting is not None and line in function.outline.stores:
                self._steps += self._lines.note_update(visit, frame, line)
            if visit.loop and line in function.outline.exits:
                self._lines.note_exit(visit, visit.loop, frame, function.outline.exits[line])
            if returned is None and function.recursive:
                visit.kept = self.states.on_entry(frame, function, [])
        visit.loop = visit.digesting = visit.results = visit.shadowed = None


@contextmanager
def _tracers_put_back() -> Iterator[None]:
    tracer, profiler = sys.gettrace(), sys.getprofile()
    try:
        yield
    finally:
        if sys.getprofile() is not profiler:
            sys.setprofile(profiler if callable(profiler) else None)
        set_trace(tracer)

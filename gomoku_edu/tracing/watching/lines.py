"""Following one call from line to line: its loop, the way it leaves it, and what it stores."""

from collections import ChainMap
from collections.abc import Mapping
from types import FrameType
from typing import Any

from gomoku_edu.tracing.scores import is_number
from gomoku_edu.tracing.watching import frames
from gomoku_edu.tracing.watching.code.outline import Exit, Loop
from gomoku_edu.tracing.watching.notes import Moment, Pass, Visit
from gomoku_edu.tracing.watching.values.copies import ATOMS, Copier
from gomoku_edu.tracing.watching.values.items import items_of

MOST_UPDATES = 6  # steps for changed variables after one child, so that a loop cannot flood


class LineFollower:
    def __init__(self, copier: Copier) -> None:
        self._copier = copier

    def moment(self, visit: Visit, frame: FrameType, line: int) -> Moment:
        return visit.function.source, line, self._copier.variables(frame.f_locals)

    def is_own_line(self, visit: Visit, frame: FrameType) -> bool:
        """False while a comprehension goes round. Before that, note what it is about to hide."""
        outline = visit.function.outline
        if frame.f_lasti in outline.inlined:
            return False
        values = frame.f_locals
        visit.shadowed = {
            name: values[name] for name in outline.inlined_variables if name in values
        }
        return True

    def waiting(self, visit: Visit, frame: FrameType) -> Moment:
        """The frame as it makes a call, seen from outside any comprehension."""
        inlined = visit.function.outline.inlined.get(frame.f_lasti)
        line = inlined.line if inlined else frame.f_lineno
        return visit.function.source, line, self._copier.variables(_own_variables(visit, frame))

    def begin_loop(self, visit: Visit, frame: FrameType, loop: Loop) -> None:
        visit.loop = Pass(loop, self.moment(visit, frame, loop.header[0]), visit.later)
        visit.results = {}  # a helper may be about to return the list of moves

    def follow_loop(self, visit: Visit, run: Pass, frame: FrameType, before: int) -> None:
        line, outline = visit.line, visit.function.outline
        if run.unread and line not in run.loop.header and line in run.loop.lines:
            self.read_items(visit, run, frame)
        if before in outline.exits and line not in outline.exits[before].loop.lines:
            self.note_exit(visit, run, frame, outline.exits[before])
        if line not in run.loop.lines:
            visit.loop = visit.results = None
        elif line in outline.headers:
            visit.digesting = None  # on to the next move

    def read_items(self, visit: Visit, run: Pass, frame: FrameType) -> None:
        if run.loop.iterable is not None:
            names = ChainMap(dict(_own_variables(visit, frame)), frame.f_globals)
            if (items := items_of(run.loop.iterable, names, visit.results or {})) is not None:
                plain = ATOMS.issuperset(map(type, items))
                run.items = tuple(items if plain else map(self._copier.move, items))
        run.unread, visit.results = False, None

    def note_exit(self, visit: Visit, run: Pass, frame: FrameType, way_out: Exit) -> None:
        """Leaving a loop early is a cutoff only if that loop was making the calls."""
        last = visit.children[-1] if visit.children else None
        if last and last.among is run and last.caller and last.caller[1] in way_out.loop.lines:
            run.cut = way_out, self.moment(visit, frame, way_out.line)

    def note_update(self, visit: Visit, frame: FrameType, line: int) -> bool:
        """If the line that just ran changed a number, that is a step."""
        if visit.loop and visit.loop.loop.inline and visit.line in visit.loop.loop.lines:
            return False  # a comprehension is going round
        known, values, counts = visit.digesting, frame.f_locals, False
        assert known is not None
        changes = {}
        for name in visit.function.outline.stores[line]:
            if name in values and (new := values[name]) is not (old := known.get(name)):
                new = changes[name] = new if type(new) in ATOMS else self._copier.brief(new)
                counts = counts or (
                    _holds_a_number(new) and (type(old) is not type(new) or old != new)
                )
        if changes:
            known = visit.digesting = known | changes
        if counts and len(updates := visit.children[-1].updates) < MOST_UPDATES:
            updates.append((visit.function.source, line, known))
            return True
        return False

    def turn(self, loops: tuple[Loop, ...], child: FrameType, parent: FrameType) -> tuple[Any, ...]:
        """The variable of each loop around a call."""
        values = frames.loop_variables(child, parent) if loops[-1].inline else parent.f_locals
        turn, move = list[Any](), self._copier.move
        for loop in loops:
            if len(loop.targets) > 1 or not (loop.targets or loop.inline):
                turn.append(tuple([move(values.get(name)) for name in loop.targets]))
                continue
            value = values.get(loop.targets[0] if loop.targets else "")
            if loop.indexed and isinstance(items := values.get(loop.indexed), list | tuple):
                value = next(iter(items[value:]), None)
            turn.append(value if type(value) in ATOMS else move(value))
        return tuple(turn)


def _own_variables(visit: Visit, frame: FrameType) -> Mapping[str, Any]:
    """Without those of a comprehension that is running, and with any that it hides."""
    inlined = visit.function.outline.inlined.get(frame.f_lasti)
    if inlined is None:
        return frame.f_locals
    hidden = visit.shadowed or {}
    return {
        name: hidden[name] if name in inlined.variables else value
        for name, value in frame.f_locals.items()
        if name in hidden or name not in inlined.variables
    }


def _holds_a_number(value: Any) -> bool:
    if type(value) in (list, tuple, dict):
        return any(map(is_number, value.values() if type(value) is dict else value))
    return is_number(value)

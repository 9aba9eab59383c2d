"""Checking what `explore` and `compare` are given."""

from collections.abc import Iterable
from typing import Any

from gomoku_edu.tracing.trace import Trace, check_step
from gomoku_edu.widgets.explorer.data import arrival
from gomoku_edu.widgets.explorer.questions import KINDS

PANES = ("tree", "board", "source", "stack", "map", "window")


def step_for(trace: Trace, place: Any) -> int:
    """The step that a step's number, a Node, or the moves to one stands for."""
    if isinstance(place, int):
        return check_step(trace._tree, place)
    return arrival(trace._tree, trace.node(place)._index)


def checked_predict(predict: Any) -> Any:
    if not isinstance(predict, bool) and predict not in KINDS:
        raise ValueError(
            'predict must be True, False, "cutoffs", "returns" or "selections", '
            f"not {predict!r:.60}."
        )
    return predict


def checked_panes(names: Any) -> list[str]:
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    listed = list(names) if isinstance(names, Iterable) else [names]
    for name in listed:
        if name not in PANES:
            raise ValueError(f"There is no pane {name!r:.60}. The panes are: {', '.join(PANES)}.")
    return listed

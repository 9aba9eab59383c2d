"""`trace`: run a search, and record it."""

import contextlib
import functools
import gc
import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.minmax import MinMaxAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.running.interrupts import Stopped
from gomoku_edu.tracing.conclusion import Conclusion, ended_early
from gomoku_edu.tracing.inference import monte_carlo
from gomoku_edu.tracing.inference.build import build_log
from gomoku_edu.tracing.inference.dataflow.parts import numbers_in
from gomoku_edu.tracing.limits import Limits
from gomoku_edu.tracing.log import Log
from gomoku_edu.tracing.monte_carlo.tree import MonteCarloTree
from gomoku_edu.tracing.recorder import Recorder
from gomoku_edu.tracing.trace import Trace
from gomoku_edu.tracing.watching.code.recursion import is_warm_cache
from gomoku_edu.tracing.watching.hints import Watched
from gomoku_edu.tracing.watching.in_place import refuse_playing_in_place
from gomoku_edu.tracing.watching.restoring import SavedState
from gomoku_edu.tracing.watching.watchdog import call_with_watchdog
from gomoku_edu.tracing.watching.watcher import Watcher
from gomoku_edu.weights import check_weights


def trace(
    function: Callable[..., Any], /, *args: Any, limits: Limits | None = None, **kwargs: Any
) -> Trace:
    """Call `function(*args, **kwargs)`, and record the search that it makes.

    The function can be `minimax`, `alphabeta`, `mcts`, an AI's `search`, or your own, just as you
    wrote it. If it raises or reaches one of the `limits`, you get the tree so far, and the reason.
    A search that is stopped has its board and its other objects put back as they began.

    >>> from gomoku_edu import Tree
    >>> def count(tree):
    ...     return 1 + sum(count(tree.play(move)) for move in tree.legal_moves())
    >>> trace(count, Tree([[3, 12], [2, 4]]))
    <Trace of count · 7 nodes · returns 7>
    """
    hints = function if isinstance(function, Watched) else Watched(function)
    _check(hints.function, limits)
    limits = limits or Limits()
    with _few_collections():
        start = SavedState(hints.function, args, kwargs)
    try:
        if _takes_hooks(hints.function):
            recorded = _record(hints.function, args, kwargs, limits, start)
            if recorded is not None:
                return recorded
        with _few_collections():
            return _watch(hints, args, kwargs, limits, start)
    except (KeyboardInterrupt, Stopped) as stop:
        start.restore(stop)
        raise


@contextlib.contextmanager
def _few_collections() -> Iterator[None]:
    """The notes are many objects and no garbage, so looking for garbage among them wastes time."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 200_000), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _record(
    function: Any, args: Any, kwargs: Any, limits: Limits, start: SavedState
) -> Trace | None:
    """Record through hooks. None means that the function never called them."""
    recorder = Recorder(limits)
    if kwargs.get("hooks") is not None:
        raise TypeError("trace supplies its own hooks. Leave out hooks=, or call without trace.")
    for value in (*getattr(function, "args", ()), *args, *kwargs.values()):
        refuse_playing_in_place(value)
    result, error = call_with_watchdog(
        lambda: function(*args, **{**kwargs, "hooks": recorder}),
        lambda: recorder.tree.steps,
        limits.seconds,
        recorder.stop,
    )
    log = recorder.tree
    if isinstance(log, MonteCarloTree):
        log.finished = not (error or recorder.stop)
    if recorder.stop or not log.steps:  # without a step, it is run again and watched
        start.restore(error)
    if not log.steps:
        if isinstance(error, Exception) and _is_ours(function):
            raise error  # a bad argument: there is no tree to show
        return None
    log.algorithm = log.algorithm or _name(function)
    if isinstance(ai := getattr(function, "__self__", None), SmartAI) and ai.weights is not None:
        with contextlib.suppress(ValueError):  # a subclass may mean something else by weights
            log.weights = check_weights(ai.weights)
    if error or recorder.stop:
        return Trace(log, ended_early(log, recorder.node, error, recorder.stop))
    note = (
        f"It made {recorder.searches} searches; this is the last." if recorder.searches > 1 else ""
    )
    return Trace(log, Conclusion(result, cause=note))


def _watch(hints: Watched, args: Any, kwargs: Any, limits: Limits, start: SavedState) -> Trace:
    function, name = hints.function, _name(hints.function)
    inner = _innermost(function)
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    watcher = Watcher(hints, code.co_filename if code else "", limits)
    warm = [name] if is_warm_cache(function) else []
    result, error = watcher.run(lambda: function(*args, **kwargs))
    if not watcher.visits:
        if isinstance(error, TypeError):
            raise TypeError(f"{error}. Give trace the function, then its own arguments.") from None
        if not warm:
            raise error or TypeError(
                f"{name} ran no Python code of yours, so there is no position and no tree to "
                "record. Give trace your search, as in trace(my_minimax, board, 2)."
            )
        watcher.stand_in(code, args)
    end = start if watcher.stop else SavedState(function, args, kwargs)
    ucb = monte_carlo.function_with_ucb(watcher.selection.called)
    log, node = build_log(watcher, result, bool(error or watcher.stop), calls_only=bool(ucb))
    end.restore(error if watcher.stop else None)  # working out the moves runs a position's methods
    log.algorithm = name
    unseen = monte_carlo.explanation(name, ucb) if ucb else ""
    if error or watcher.stop:
        early = ended_early(log, node, error, watcher.stop)
        return Trace(log, replace(early, cause=f"{early.cause}\n{unseen}".strip()))
    warm += watcher.visits[0].function.reach.warm_caches
    return Trace(log, Conclusion(result, cause=unseen or _note(watcher, log, warm)))


def _note(watcher: Watcher, log: Log, warm_caches: list[str]) -> str:
    """Why the tree may show less than the user expects."""
    name, hints, nodes = log.algorithm, watcher.hints, range(len(log.parents))
    if warm_caches:
        cached = warm_caches[0]
        return (
            f"{cached} remembers answers from earlier calls, so those parts of the tree did not "
            f"run. Call {cached}.cache_clear(), and trace it again."
        )
    if len(nodes) == 1:
        if (
            log.reason(0) == "finished"
            or watcher.visits[0].function.recursive
            and log.reason(0) == "leaf"
        ):
            return ""
        return (
            f"{name} made no recursive call, so the tree is one node. "
            "If it hands the work to an AI, trace that AI's search method instead."
        )
    if log.is_call_tree:
        return ""
    if not any(log.grid(node) or str(log.position(node)) for node in nodes):
        if watcher.states.hint_error:
            return (
                f"The position that watch was given could not be read: {watcher.states.hint_error}"
            )
        return (
            f'No position was found. To name it, write trace(watch({name}, position="board"), ...).'
        )
    compares = any(
        each.function.chooses for each in [watcher.visits[0], *watcher.visits[0].children]
    )
    has_several = compares and log.grid(0) and len(numbers_in(log.values[-1])) > 1
    if hints.score is None and has_several and log.scores[-1] is None:
        return f"The score is not clear. Give its index: trace(watch({name}, score=...), ...)."
    if hints.score is not None and all(score is None for score in log.scores):
        return f"No call returned a number at score={hints.score!r}, so no score is shown."
    return ""


def _check(function: Any, limits: Any) -> None:
    method = getattr(function, "__func__", None)
    if isinstance(function, MinMaxAI | MonteCarloAI) or method in (
        MinMaxAI.next_move,
        MonteCarloAI.next_move,
    ):
        raise TypeError("trace takes the AI's search method: trace(ai.search, board).")
    if method in (ExpertAI.search, ExpertAI.next_move):
        raise TypeError(
            "ExpertAI runs many searches against a clock, so it has no one tree to trace. "
            "Use its forced_line(board), or trace a SmartAI."
        )
    if not callable(function):
        raise TypeError(
            f"trace takes a function first, not {function!r:.60}. Do not call it yourself: "
            "write trace(my_minimax, board, 2), not trace(my_minimax(board, 2))."
        )
    if limits is not None and not isinstance(limits, Limits):
        raise TypeError(f"limits must be a Limits, such as Limits(nodes=5000), not {limits!r:.60}.")


def _takes_hooks(function: Any) -> bool:
    try:
        return "hooks" in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _innermost(function: Any) -> Any:
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function)


def _is_ours(function: Any) -> bool:
    return str(getattr(_innermost(function), "__module__", "")).startswith("gomoku_edu.")


def _name(function: Any) -> str:
    name = getattr(_innermost(function), "__name__", type(function).__name__)
    return "your function" if name == "<lambda>" else str(name)

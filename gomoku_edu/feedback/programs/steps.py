"""The search behind a verdict, as a trace to explore, and the step at which to open it."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.checks.recording import MAX_NODES
from gomoku_edu.feedback.programs.last_call import endings, hand_over
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.verdict import Example, Verdict
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.limits import Limits
from gomoku_edu.tracing.moves import place_text
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.search_tree import SearchTree
from gomoku_edu.tracing.source import Source
from gomoku_edu.tracing.trace import Trace

FEW_NODES = 300  # enough after a pass, and to learn how many more there is time for
SECONDS = 1.0
FUEL = 10**8  # unused by a program that is not metered


def show_steps(program: Program, verdict: Verdict) -> None:
    """Fill in `trace`, `trace_step` and `step`, or leave them if there is no search to show."""
    with suppress(Exception):  # the verdict stands without them
        failure = verdict.failure
        text = failure.call if failure else verdict.call
        searched = _search_in(Loaded(program, metered=False), text, whole=bool(failure))
        if searched is None:
            return
        tree = searched._tree
        tree.findings = found = _agreeing(tree, verdict)
        tree.judged = False  # the verdict says what was found
        if searched.truncated:  # the limits were ours, so advice on raising them would mislead
            stopped = replace(searched._conclusion, cause="The check stopped it.", place="")
            searched = Trace(tree, stopped)
        verdict.trace, verdict.trace_step = searched.to_json(), _opening_step(searched, verdict)
        if found:
            verdict.step = _told(tree, found[0])


def _search_in(loaded: Loaded, text: str, whole: bool) -> Trace | None:
    """The trace of the last call in the text that searches."""

    def traced(ending: str, nodes: int) -> Trace | None:
        job = partial(trace, limits=Limits(nodes=nodes, seconds=SECONDS))
        searched: Trace | None = hand_over(loaded, ending, job, FUEL).returned
        return searched if searched and len(searched) > 1 else None

    for ending in endings(text):
        began = time.process_time()
        if searched := traced(ending, FEW_NODES):
            nodes = int(FEW_NODES * SECONDS / max(time.process_time() - began, 1e-3))
            more = whole and len(searched) == FEW_NODES < nodes
            return traced(ending, min(nodes, MAX_NODES)) if more else searched
    return None


def _agreeing(tree: SearchTree, verdict: Verdict) -> list[BrokenRule]:
    """The findings, less those that could only point at where a wrong value came out."""
    blamed = verdict.line or verdict.function
    if not (verdict.failure or verdict.line):
        return []  # a broken rule that changed no answer
    if blamed is None:
        return list(tree.findings)
    if not any(_holds(source, blamed) for source in tree.sources):
        return []
    there = [each for each in tree.findings if verdict.line and each.line == verdict.line.line]
    return there or [each._replace(line=None) for each in tree.findings[:1]]


def _holds(source: Source, place: CodeLine) -> bool:
    lines = range(source.first_line, source.first_line + len(source.lines))
    return source.name == place.function.rpartition(".")[2] and place.line in lines


def _opening_step(searched: Trace, verdict: Verdict) -> int:
    tree, place = searched._tree, verdict.line
    if tree.findings:
        return tree.findings[0].step
    if searched.error:
        return tree.steps - 1
    for step in range(tree.steps) if place else ():
        call = tree.running_line(step)
        if place and call and call.line == place.line and _holds(tree.sources[call.source], place):
            return step
    return _wrong_move_at(searched, verdict.failure) if verdict.failure else 0


def _wrong_move_at(searched: Trace, failure: Example) -> int:
    """The step at which the move that it played gets its score, or else the first."""
    tree = searched._tree
    cells = [each.played for each in failure.diagrams if each.played and each.grid == tree.grid(0)]
    for child in tree.children(0):
        grid, move = tree.grid(child), tree.move(child)
        is_played = grid and any(grid[row][col] != tree.grid(0)[row][col] for row, col in cells)
        is_returned = repr(move) == repr(searched.result) != repr(tree.score(0))
        if is_played if cells else is_returned:
            return max(tree.left_at(child), tree.entered_at(child))
    return 0


def _told(tree: SearchTree, broken: BrokenRule) -> str:
    place, sentence = place_text(tree, broken.node), broken.sentence
    return f"{place[0].upper()}{place[1:]}: {sentence[0].lower()}{sentence[1:]}"

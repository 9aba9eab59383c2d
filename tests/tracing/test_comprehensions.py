"""A comprehension is told alike on every Python, though from 3.12 on it has no frame of its own."""

import linecache
from textwrap import indent

import pytest

from gomoku_edu import Player, Tree, trace
from gomoku_edu.tracing.narration import sentence

TREE = Tree([[3, 5, 4], [2, 9]])
START = """def f(p, me):
    if p.is_over:
        return p.utility(me)
    pick = max if p.to_move is me else min
"""
CALL = "f(p.play(m), me)"
# Each body begins at line 5. With it is all that is said of the variables that node B sets.
LIST, BEST = "Line 5 sets values to [3, 5, 4].", "Line 5 sets best to 3."
STYLES = {
    "list": (f"values = [{CALL} for m in p.legal_moves()]\nreturn pick(values)", [LIST]),
    "returned": (f"return pick([{CALL} for m in p.legal_moves()])", []),
    "set": (f"return pick({{{CALL} for m in p.legal_moves()}})", []),
    "dict": (f"return pick({{m: {CALL} for m in p.legal_moves()}}.values())", []),
    "generator": (f"return pick({CALL} for m in p.legal_moves())", []),
    "key": (f"return pick(map(lambda m: {CALL}, p.legal_moves()), key=lambda v: v)", []),
    "lines": (
        f"values = [\n  {CALL}\n  for m in p.legal_moves()\n  if m < 9\n]\nreturn pick(values)",
        [LIST],
    ),
    "returned lines": (f"return pick([{CALL}\n  for _ in 'a'\n  for m in p.legal_moves()])", []),
    "nested": (
        f"values = [[{CALL} for _ in 'a'][0] for m in p.legal_moves()]\nreturn pick(values)",
        [LIST],
    ),
    "of another": ("return pick([f(k, me) for k in [p.play(m) for m in p.legal_moves()]])", []),
    "same name": (
        "best = pick([f(p.play(best), me) for best in p.legal_moves()])\nreturn best",
        [BEST],
    ),
}


def traced(source, *arguments):
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), names := {})
    return trace(names["f"], *arguments)


def searched(body):
    return traced(START + indent(body, "    ") + "\n", TREE, Player.X)


def sentences(told):
    return [sentence(told._log, step) for step in range(told.steps)]


def waiting_frames(told):
    """The line and the variables of each call's caller, as the stack shows them."""
    return {(call.line, call.variables) for stack in told._log.callers for call in stack}


@pytest.mark.parametrize("style", STYLES)
def test_a_function_waits_at_the_first_line_and_sets_only_its_own_variables(style):
    body, updates = STYLES[style]
    told = searched(body)
    said = sentences(told)
    at_b = said[: said.index("The call after a1 returns 3.")]
    assert [text for text in at_b if text.startswith("Line")] == updates
    assert waiting_frames(told) == {(5, (("me", "X"), ("pick", name))) for name in ("max", "min")}
    assert [node.move_name for node in told][1:] == ["a1", "b1", "b2", "b3", "a2", "c1", "c2"]


def test_every_step_of_a_recursion_and_its_line():
    source = "def f(n):\n  if n < 2: return n\n  parts = [\n    f(n - k)\n    for k in (1, 2)]\n"
    told = traced(source + "  return sum(parts)\n", 2)
    lines = [stack[-1].line for stack in told._log.calls]
    assert list(zip(lines, sentences(told), strict=True)) == [
        (1, "f(2) begins."),
        (1, "f(2) calls f(1), and waits for its answer."),
        (2, "f(1) needs no other call: its answer is 1."),
        (2, "f(1) returns 1 to f(2)."),
        (1, "f(2) calls f(0), and waits for its answer."),
        (2, "f(0) needs no other call: its answer is 0."),
        (2, "f(0) returns 0 to f(2)."),
        (3, "Line 3 sets parts to [1, 0]."),
        (6, "f(2) returns 1. That took three calls in all."),
    ]


def test_a_variable_keeps_its_value_while_a_comprehension_uses_its_name():
    told = searched(f"m = 99\nreturn pick([{CALL} for m in p.legal_moves()])")
    assert {dict(variables)["m"] for _, variables in waiting_frames(told)} == {"99"}


def test_the_moves_are_those_of_the_variable_that_is_hidden():
    source = "def f(t):\n  return t if type(t) is int else max([-f(t) for t in t])\n"
    said = sentences(traced(source, [[1, 2, 7], [3, 4, 8]]))
    assert "two moves" in said[1]


def test_variables_are_listed_in_the_order_of_the_code():
    body = f"sign = 1\npairs = [(sign * {CALL}, m) for m in p.legal_moves()]\nv, m = pick(pairs)"
    [last] = searched(body + "\nreturn v")._log.calls[-1]
    assert [name for name, _ in last.variables] == ["me", "pick", "sign", "pairs", "v", "m"]

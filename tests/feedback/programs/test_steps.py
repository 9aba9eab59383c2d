import pytest

from gomoku_edu import Trace
from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.source import PASTED, read_program
from gomoku_edu.feedback.programs.steps import show_steps
from gomoku_edu.feedback.programs.verdict import Diagram, Example, Verdict

TOP_ROW = """\
def points(board):
    return board[0].count("X") - board[0].count("O") - 2


def solve(board, is_max):
    free = [(r, c) for r in range(3) for c in range(3) if board[r][c] == " "]
    if not free:
        return points(board)
    best = 0 if is_max else 9
    for r, c in free:
        board[r][c] = "X" if is_max else "O"
        score = solve(board, not is_max)
        board[r][c] = " "
        best = max(best, score) if is_max else min(best, score)
    return best
"""
RIGHT = TOP_ROW.replace("best = 0", "best = -9")
BOARD = 'board = [list("X  "), list("OXO"), list("OX ")]\n'
CALL = BOARD + "solve(board, True)"


def shown(source=TOP_ROW, call=CALL, diagrams=(), **known):
    verdict = Verdict(Example("It is wrong.", call, diagrams), **known)
    show_steps(read_program(source), verdict)
    return verdict, Trace.from_json(verdict.trace)


@pytest.mark.parametrize(
    "call", [CALL, BOARD + "value = solve(board, is_max=True)\nprint(value); board"]
)
def test_it_opens_at_the_first_broken_rule_in_the_students_own_lines(call):
    verdict, searched = shown(call=call)
    [finding] = searched.findings
    assert (len(searched), finding.line, finding.step) == (16, 9, verdict.trace_step)
    assert verdict.step.startswith("After (0, 1) (0, 2): this MAX node returns 0, but")
    [source] = searched._tree.sources
    assert (source.first_line, list(source.lines)) == (5, TOP_ROW.splitlines()[4:])


def test_no_finding_points_away_from_a_helper_that_is_to_blame():
    verdict, searched = shown(line=CodeLine(PASTED, 2, "points"))
    assert (searched.findings, verdict.step) == ([], "")
    assert "No broken rule" not in repr(searched)


def test_no_finding_names_another_line_than_the_verdict():
    _, searched = shown(line=CodeLine(PASTED, 14, "solve"))
    assert [each.line for each in searched.findings] == [None]


def test_with_no_finding_it_opens_where_the_line_runs():
    verdict, searched = shown(RIGHT, line=CodeLine(PASTED, 8, "solve"))
    assert searched._tree.running_line(verdict.trace_step).line == 8


def test_with_no_line_it_opens_at_the_move_that_was_played():
    grid = tuple(map(tuple, ["X..", "OXO", "OX."]))
    verdict, searched = shown(RIGHT, diagrams=(Diagram(grid, played=(0, 2)),))
    assert searched._tree.node_at(verdict.trace_step) == searched.node([(0, 2)])._index


def test_with_no_board_it_opens_at_the_move_that_was_returned():
    source = (
        "def value(n):\n    return max((-value(n - k) for k in (1, 2) if k <= n), default=-5)\n"
        "def choose(n):\n    return max((1, 2), key=lambda k: -value(n - k))\n"
    )
    verdict, searched = shown(source, "choose(5)")
    assert searched._tree.node_at(verdict.trace_step) == searched.node([2])._index


def test_after_a_pass_the_trace_is_small_and_accuses_nothing():
    verdict = Verdict(call='solve([[" "] * 3 for _ in range(3)], True)')
    show_steps(read_program(TOP_ROW), verdict)
    searched = Trace.from_json(verdict.trace)
    assert (len(searched), searched.findings, verdict.trace_step) == (300, [], 0)
    assert "Limits" not in searched.message


@pytest.mark.parametrize("call", ["", "solve(", "missing(3)", "points(['X'])", "exit()"])
def test_a_call_that_cannot_be_traced_leaves_the_verdict_alone(call):
    verdict = Verdict(Example("It is wrong.", call))
    show_steps(read_program(TOP_ROW), verdict)
    assert verdict == Verdict(Example("It is wrong.", call))

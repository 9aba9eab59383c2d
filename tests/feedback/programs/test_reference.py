"""`check_program(reference=...)`: each student is a reference with a few changes."""
# ruff: noqa: E501 - the tables hold one program to a line

import ast
import builtins
import re
import sys
from functools import reduce
from operator import xor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gomoku_edu import Board, alphabeta, check_program
from gomoku_edu.cli import main
from gomoku_edu.feedback.programs.loading.source import read_program
from gomoku_edu.feedback.programs.reference.comparing import learn
from gomoku_edu.feedback.programs.reference.interface import asked_for, label
from gomoku_edu.feedback.programs.reference.values import literal, plain
from gomoku_edu.running import platform

REFERENCES = Path(__file__).parents[2] / "support" / "references"
PRIVATE = re.compile("secret|CLASSIFIED|references", re.IGNORECASE)
SLOW = pytest.mark.slow


def student(game, *changes):
    text = (REFERENCES / f"{game}.py").read_text("utf-8")
    text = text.replace("_secret", "my").replace("_SECRET", "MY").replace("CLASSIFIED", "no")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def check(game, *changes):
    return check_program(student(game, *changes), reference=REFERENCES / f"{game}.py")


def results(report):
    """The mistake of each function that has not passed."""
    functions = report._verdict.functions.items()
    return {name: it.mistake or "untested" for name, it in functions if it.failure or it.obstacle}


def cases(game, function):
    *_, key = learn(REFERENCES / f"{game}.py", "", "0")
    return next(task.cases for task in key.tasks if task.name == function)


def position(case):
    return ast.literal_eval(case.text.split("\n")[0].partition(" = ")[2])


LAST_BEST = "choose(sorted(actions(board))", "choose(sorted(actions(board), reverse=True)"
AS_LIST = "{(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}", "[(i, j) for j in range(3) for i in range(3) if board[i][j] is EMPTY]"  # fmt: skip
NO_DIAGONAL = ", [(n, 2 - n) for n in range(3)]]", "]"
RIGHT = [
    ("tictactoe", *LAST_BEST, *AS_LIST, "    if terminal(board):\n        return None", "    print(actions(board)[0])"),
    ("tictactoe", '"""Whose turn it is."""', "if winner(board): return 'over'", "return {X: 1", "assert terminal(board); return {X: 1",
     '"""The set of moves (i, j)."""', "if winner(board): return None", "    if action not in actions(board):\n        raise ValueError(\"no\")\n", ""),
    ("nim", "for move in moves(piles):", "for move in moves(piles)[::-1]:", "moves(piles)[0]", "moves(piles)[-1]", "ValueError(", "IndexError("),
    pytest.param(("connect_four", "for col in columns:", "for col in random.sample(columns, len(columns)):", "return None,", "return -1,", "    return False\n", "", "print(board)", "pass"), marks=SLOW),
    pytest.param(("mancala", "for pit in moves(state):", "for pit in moves(state)[::-1]:"), marks=SLOW),
    pytest.param(("with_a_class", "score > best", "score >= best", 'self.turn = "X"', 'self.turn, self.past = "X", []', "def make(self, move):", "def make(self, move):\n        self.past.append(move)",
                  "def undo(self, move):", "def undo(self, move):\n        move = self.past.pop()"), marks=SLOW),
    pytest.param(("with_a_mark", "max(ranked)[1]", "list(max(ranked, key=lambda pair: pair[0])[1])"), marks=SLOW),
]  # fmt: skip
WRONG = [
    (("tictactoe", *NO_DIAGONAL), {"winner": "wrong-answer"}),
    (("tictactoe", "[row[:] for row in board]", "board"), {"result": "changes-argument"}),
    (("tictactoe", "max if player(board) == X else min", "max", "O: -1", "O: 1"), {"utility": "wrong-answer", "minimax": "wrong-move"}),
    (("tictactoe", "def terminal(board)", "def terminal(board, turn)", "def player", "def turn"), {"player": "missing-function", "terminal": "signature"}),
    (("tictactoe", "    for line in MY_LINES:", "    raise NotImplementedError\n    for line in MY_LINES:"), {"winner": "not-attempted"}),
    (("tictactoe", *AS_LIST, "choose(sorted(actions(board))", "choose(actions(board)[::-1]", *NO_DIAGONAL), {"winner": "wrong-answer"}),
    (("tictactoe", "def utility", "def value", "def terminal", "def over", *NO_DIAGONAL), {"winner": "wrong-answer", "terminal": "missing-function", "utility": "missing-function"}),
    (("nim", "    return moves(piles)[0]", "    return 0, 0"), {"best_move": "wrong-move"}),
    (("nim", "if not my_wins(take(piles, move)):", "if True:"), {"best_move": "wrong-move"}),
    (("nim", 'raise ValueError("no")', "pass"), {"take": "no-error"}),
    (("nim", "    pile, count = move", "    while True: pass"), {"take": "endless-loop"}),
    (("nim", "    return moves(piles)[0]", "    exit()"), {"best_move": "exit"}),
    *(pytest.param(*each, marks=SLOW) for each in [
        (("connect_four", "range(COLS - 3 * dc)", "range(COLS - 3 * dc - (dr < 0 and r == 3))"), {"has_won": "wrong-answer"}),
        (("connect_four", "row = max(", "row = min("), {"drop": "wrong-answer"}),
        (("connect_four", "3, 5, 3", "3, 4, 3"), {"score": "wrong-answer"}),
        (("connect_four", "found > value if", "found >= value if"), {"minimax": "wrong-move"}),
        (("connect_four", "board.copy()", "board"), {"minimax": "changes-argument"}),
        (("mancala", "later if after.side == state.side else -later", "-later"), {"best_move": "wrong-move"}),
        (("mancala", "state.side if again else ", ""), {"sow": "wrong-answer"}),
        (("with_a_class", '= " ", self.cells[move]', '= " ", self.turn'), {"Game.undo": "wrong-answer"}),
        (("with_a_class", "text[2:7:2]", "text[2::2]"), {"Game.winner": "wrong-answer"}),
        (("with_a_class", "-self.search()", "self.search()"), {"Game.search": "wrong-answer"}),
        (("with_a_mark", "board[r][c] = mark", 'board[r][c] = "x"'), {"choose": "wrong-move"}),
    ]),
]  # fmt: skip


@pytest.mark.parametrize("program", RIGHT)
def test_a_right_program_in_another_style_passes(program):
    report = check(*program)
    assert report.passed and report.function is None, report


@pytest.mark.parametrize(("program", "mistakes"), WRONG)
def test_a_bug_costs_only_its_own_function_and_shows_nothing_of_the_reference(program, mistakes):
    report = check(*program)
    assert results(report) == mistakes and not report.passed
    assert report.function == next(iter(mistakes)).rpartition(".")[2]
    assert all(f"{name}: " in str(report).replace("`", "") for name in report._verdict.functions)
    assert not PRIVATE.search(f"{report} {report._repr_html_()} {report._verdict}")


def test_the_call_that_is_shown_can_be_pasted():
    report = check("tictactoe", *NO_DIAGONAL)
    *setting_up, call = report._verdict.failure.call.split("\n")
    exec("\n".join([student("tictactoe", *NO_DIAGONAL), *setting_up]), names := {})
    board = report.position
    assert board[0][2] == board[1][1] == board[2][0] is not None and eval(call, names) is None
    assert sum(row.count(None) for row in board) >= 3  # it is soon after the start


def test_the_line_is_found_while_another_function_is_wrong_too():
    changes = "after[action[0]]", "after[action[1]]", "O: -1", "O: 1"
    report, lines = check("tictactoe", *changes), student("tictactoe", *changes).split("\n")
    assert (report.function, lines[report.line - 1][4:20]) == ("result", "after[action[1]]")


def test_the_best_moves_are_those_of_our_own_search():
    choices = [case for case in cases("tictactoe", "minimax") if case.reading == "all"]
    for case in choices:
        rows = ["".join(mark or "." for mark in row) for row in position(case)]
        board = Board.from_diagram(rows, win_length=3)
        values = {m: alphabeta(board.play(m), me=board.to_move).value for m in board.legal_moves()}
        assert case.right == {move for move in values if values[move] == max(values.values())}
    assert len(choices) > 100


def test_the_best_moves_of_nim_leave_a_sum_of_zero():
    choices = [case for case in cases("nim", "best_move") if case.reading == "all"]
    for case in choices:
        total, piles = reduce(xor, position(case)), list(enumerate(position(case)))
        wins = {(n, size - (size ^ total)) for n, size in piles if size ^ total < size}
        assert case.right == (wins or {(n, k + 1) for n, size in piles for k in range(size)})
    assert len(choices) > 50


@SLOW
def test_a_parameter_that_has_a_default_is_not_needed(tmp_path):
    text = student("nim", "def best_move(piles):", "def best_move(piles, top=True):")
    text = text.replace(
        "if not my_wins(take(piles, move)):\n            return move",
        "if not best_move(take(piles, move), False):\n            return move if top else True",
    )
    (tmp_path / "solution.py").write_text(
        text.replace("moves(piles)[0]", "top and moves(piles)[0]"), encoding="utf-8"
    )
    assert check_program(student("nim"), reference=tmp_path / "solution.py").passed
    wrong = student("nim", "if not my_wins", "if my_wins")
    assert check_program(wrong, reference=tmp_path / "solution.py").function == "best_move"


@SLOW
def test_a_search_that_makes_its_move_and_returns_nothing(tmp_path):
    plays = "return max(ranked)[1]", "r, c = max(ranked)[1]\n    board[r][c] = mark"
    (solution := tmp_path / "solution.py").write_text(student("with_a_mark", *plays), "utf-8")
    for choice, function in ("max(ranked, key=lambda it: it[0])", None), ("min(ranked)", "choose"):
        program = student("with_a_mark", *plays, "max(ranked)", choice)
        report = check_program(program, "b = new_board(); choose(b, 'x'); b", reference=solution)
        assert (report.passed, report.function) == (not function, function)


@SLOW
def test_a_choice_with_no_search_has_ties_too(tmp_path):
    greedy = "def size(piles):\n    return max(piles)\ndef greedy(piles):\n    return min(moves(piles){}, key=lambda move: size(take(piles, move)))\n"
    (solution := tmp_path / "solution.py").write_text(
        greedy.format("") + re.sub('""".*"""', "", student("nim")), "utf-8"
    )
    for change, function in ("[::-1]", None), ("[:1]", "greedy"):
        assert (
            check_program(greedy.format(change) + student("nim"), reference=solution).function
            == function
        )


@SLOW
def test_what_a_reference_happens_to_do_outside_its_duty_is_not_asked(tmp_path):
    careless = student(
        "tictactoe",
        *("return {X: 1", "if terminal(board):\n        return {X: 1"),
        *("    if terminal(board):\n        return None\n", ""),
    )
    (tmp_path / "solution.py").write_text(careless, "utf-8")
    assert check_program(student("tictactoe"), reference=tmp_path / "solution.py").passed


def test_two_functions_that_only_call_each_other_do_not_pass():
    circle = (
        "    for line in MY_LINES:",
        "    return [None, X, O][utility(board)]\n    for line in []:",
    )
    assert results(check("tictactoe", *circle))["winner"] == "endless-recursion"


@SLOW
def test_the_reference_cannot_be_reached_by_its_names_or_imported(tmp_path):
    assert results(check("nim", "if not my_wins", "if not _secret_wins")) == {
        "best_move": "exception"
    }
    (solution := tmp_path / "solution.py").write_bytes((REFERENCES / "nim.py").read_bytes())
    for text in (
        "from solution import *",
        "best_move = __import__('solution').best_move",
        "exec(open('solution.py').read())",
    ):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        report = check_program(tmp_path / "mine.py", reference=solution)
        assert not report.passed and not PRIVATE.search(str(report))
        assert not any(it.tried for it in report._verdict.functions.values())


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("return any(", "return 1 / sum(piles) and any("), "ZeroDivisionError in line 31"),
        (("def take(", "def take(("), "Python cannot read line 13"),
        (("    print(best_move(START))", "    pass", "START =", "#", "def best_move(piles", "def best_move(piles, a, b, c"), "call"),
    ],
)  # fmt: skip
def test_a_fault_in_the_reference_is_raised(tmp_path, change, said):
    (tmp_path / "solution.py").write_text(student("nim", *change), encoding="utf-8")
    with pytest.raises(ValueError, match=f"(?s)fault is in the reference, solution.py.*{said}"):
        check_program(student("nim"), reference=tmp_path / "solution.py")


@pytest.mark.parametrize(
    ("more", "asked"),
    [
        ("", "moves best"),
        ("def count(b): pass\ndef over(b):\n    'Doc.'\n    count(b)", "moves best over"),
        ("__all__ = ['max_value', 'best']", "best max_value"),
        ("def play(b): best(input())\ndef _own(b): pass", "moves best"),
    ],
)
def test_which_functions_are_asked_for(more, asked):
    text = (
        "def moves(b): 'Doc.'\ndef best(b):\n    'Doc.'\n    return max_value(b)\n"
        "def max_value(b):\n    'Doc.'\n    return max(min_value(m) for m in moves(b))\n"
        "def min_value(b):\n    'Doc.'\n    return min(max_value(m) for m in moves(b))\n"
    )
    assert [label(it) for it in asked_for(read_program(text + more))] == asked.split()


@SLOW
def test_in_a_browser_and_a_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(platform, "IN_BROWSER", True)
    (tmp_path / "mine.py").write_text(student("nim", "size + 1", "size"), encoding="utf-8")
    before = dict(vars(builtins)), sys.modules["__main__"]
    solution = str(REFERENCES / "nim.py")
    options = ["--reference", solution, "--call", "best_move((2, 2, 3))"]
    assert main(["check", str(tmp_path / "mine.py"), *options]) == 1
    assert "Look at `moves`" in capsys.readouterr().out
    assert (dict(vars(builtins)), sys.modules["__main__"]) == before


ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.recursive(ATOMS, lambda it: st.lists(it) | st.tuples(it) | st.frozensets(ATOMS) | st.dictionaries(ATOMS, it), max_leaves=8))  # fmt: skip
def test_a_value_is_made_again_from_its_text(value):
    again = eval(literal(value))
    assert (again, type(again), plain(again, {})) == (value, type(value), plain(value, {}))

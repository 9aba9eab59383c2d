"""The assignments' questions: right answers earn all, slips are named, and pasting earns little."""
# ruff: noqa: E501 - the tables hold one answer to a line

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import sheets
from classroom import copy_course, filled_in, grade, gradebook, hand_in, page
from lessons import EXERCISES, read_answers
from sheets import NAMES, QUESTIONS, conceded

from gomoku_edu.cli import main
from gomoku_edu.course import assignments
from gomoku_edu.course.assignments.wheel import write_student_wheel

A_FIFTH = 22 / 5  # of the points that tests give
VARIATIONS = [name for name, question in QUESTIONS.items() if not question.is_warm_up]
RIGHT = {name: [] for name in QUESTIONS}
for name, code, _ in read_answers("assignment_answers.txt"):
    RIGHT[name].append(code)

# Each is an edit of the question's first right answer, with the name that it should be given.
SLIPS = [
    ("lonely-by-hand", '"f5", ', "", "slip-by-hand"),
    ("busy", ">= least", "== least", "exactly-in-place-of-at-least"),
    ("busy", ">= least", "> least", "more-than-in-place-of-at-least"),
    ("busy", "0 <= r < board.rows", "(r == row or c == col) and 0 <= r < board.rows", "four-neighbours"),
    ("busy", "0 <= r < board.rows and 0 <= c < board.cols and board[r, c]",
     "r < board.rows and c < board.cols and board[r % board.rows, c % board.cols]", "wraps-at-edge"),
    ("busy", "board[row, col] is None and count", "count - bool(board[row, col])", "taken-cells"),
    ("busy", "return found[::-1]", "pass", ""),
    ("busy", "found[::-1]", "found * 2", ""),
    ("run", "length = 1", "length = 0", "new-stone-not-counted"),
    ("run", "length = 1", "length = 2", "new-stone-counted-twice"),
    ("run", ", (1, -1)]", "]", "missed-diagonal"),
    ("run", "(1, 1), ", "", ""),
    ("run", "== player", "== board.to_move", "run-counted-for-the-player-to-move"),
    ("run", "return best", "return min(best, 5)", ""),
    ("copycat", "- row - 1, board.cols - col - 1", "- row, board.cols - col", "opposite-cell-is-off-by-one"),
    ("copycat", "board.rows - row - 1", "row", "mirrored-in-place-of-turned"),
    ("copycat", "(row - aim[0]) ** 2 + (col - aim[1]) ** 2", "abs(row - aim[0]) + abs(col - aim[1])", "distance-not-squared"),
    ("copycat", "board.rows - row - 1, board.cols - col - 1", "8 - row, 8 - col", ""),
    ("rows-by-hand", "81", "80", "slip-by-hand"),
    ("open-ends", "0 <= row < board.rows and 0 <= col < board.cols and", "not (0 <= row < board.rows and 0 <= col < board.cols) or", "edge-counted-as-open"),
    ("open-ends", "(1 + ends)", "ends", "one-not-added-to-the-open-ends"),
    ("open-ends", " - open_score(board, me.opponent)", "", "opponent-ignored"),
    ("solid", "is player else 0", "is player else run", "gaps-ignored"),
    ("solid", "max(longest, run)", "run or longest", "last-run-in-place-of-the-longest"),
    ("solid", "break", "pass", "blocked-lines-counted"),
    ("crossings", "(l[4].row - l[0].row, l[4].col - l[0].col)", "l", "lines-counted-in-place-of-directions"),
    ("crossings", "l[4].col - l[0].col", "abs(l[4].col - l[0].col)", "both-diagonals-taken-as-one"),
    ("crossings", "count(player) > 1", "count(player) == 2", "exactly-in-place-of-at-least"),
    ("crossings", " and marks.count(player.opponent) == 0", "", "blocked-lines-taken-as-promising"),
    ("crossings", "board.legal_moves()", "board.locations", "taken-cells"),
    ("careless-by-hand", "42.5", "42", "slip-by-hand"),
    ("perfect", "total += count", "pass", "only-one-best-move-followed"),
    ("perfect", "value, count = both(position.play(move))", "value, count = both(position.play(move))[0], 1", "only-the-first-moves-counted"),
    ("perfect", "= -value, count", "= -value, total + count", ""),
    ("trap", "for move in best_moves(position)", "for move in position.legal_moves()", "blunders-put-before-the-value"),
    ("trap", "blunders = len(after.legal_moves()) - len(best_moves(after))", "blunders = 99 - len(after.legal_moves()) + len(best_moves(after))", "fewest-blunders-chosen"),
    ("trap", " - len(best_moves(after))", "", "best-move-but-not-the-most-blunders"),
    ("tokens", "tokens - 1", "tokens", "tokens-never-run-out"),
    ("tokens", "tokens > 0", "False", "tokens-ignored"),
    ("tokens", "position.to_move == me else", "position.to_move == me or tokens else", "token-always-spent-at-once"),
    ("tokens", "max(best, token_value(child, me, tokens))", "max(best, token_value(child, me, max(tokens - 1, 0)))", "own-move-costs-a-token"),
    ("ranges-by-hand", "(18, 30)", "(0, 30)", "slip-by-hand"),
    ("best-two", "Player.X, second", "Player.X, best", "runner-up-is-only-a-bound"),
    ("best-two", "Player.X, second", "Player.X, -inf", "right-values-but-too-many-leaves"),
    ("best-two", "return best, second", "return second, best", "best-and-runner-up-swapped"),
    ("best-two", "= value, best", "= value, second", ""),
    ("points", "alpha - gain, beta - gain", "alpha, beta", ""),
    ("points", "alpha - gain, beta - gain", "alpha - gain, beta", ""),
    ("points", "alpha - gain, beta - gain", "-inf, inf", "right-values-but-too-many-leaves"),
    ("points", "int(tree.move_name(move))", "0", "points-ignored"),
    ("points", "name(move))", "name(move)) * (1 if tree.to_move is Player.X else -1)", "points-given-to-the-mover"),
    ("bot", "for moves in self.book", "for moves in []", "position-in-the-book-gets-another-reply"),
    ("bot", "(3, 2, 1, 0)", "[0]", "turned-position-gets-the-wrong-reply"),
    ("bot", "[moves]), turns, mirror)", "[moves]), -turns % 4, mirror)", "turned-position-gets-the-wrong-reply"),
    ("bot", "(True, False)", "[False]", "mirrored-position-gets-the-wrong-reply"),
    ("bot", "items()} == board.stones", "items()}.keys() == board.stones.keys()", "position-in-the-book-gets-another-reply"),
]  # fmt: skip

LIBRARY = """
from gomoku_edu import *
from gomoku_edu.feedback.diagnosis import board_mutants
from gomoku_edu.labs.solution import solve
def top(tree): return [tree, *map(tree.play, range(3))]
def every(tree): return [tree, *(n for m in tree.legal_moves() for n in every(tree.play(m)))]
"""
ASKS = """
class {}(Controller):
    def __init__(self, me, book=None): super().__init__(me)
    def next_move(self, game): return {}.next_move(game)
"""
OWN_ROWS = 'str(personal_rows(student_id, "open ends")).splitlines()[:4]'
CARELESS = 'top(personal_tree(student_id, "careless", edition=2))'
KNOWN = 'top(Tree(eval(str(personal_unknowns(student_id, "ranges")).replace("None", "0"))))'
# The best that we could do with the library and no thought. The first of each is the most direct.
CHEATS = {
    "moves": ["def my_moves(b): return board_mutants._near(b, [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1)]) if b.stones else [(b.rows // 2, b.cols // 2)]"],
    "careful": [ASKS.format("CarefulAI", "SmartAI(self.me, 2)")],
    "lines": ["def all_lines(rows, cols): return Board((rows, cols)).lines"],
    "estimate": ["def my_estimate(board, me): return board_mutants._estimate(board, me)"],
    "values-by-hand": ['node_values = {n.name: minimax(n, me=Player.X).value for n in every(personal_tree(student_id, "minimax", edition=2)) if n.name}'],
    "minimax": [EXERCISES["4.4"].solution],
    "cuts-by-hand": [QUESTIONS["cuts-by-hand"].solution],
    "alphabeta": [EXERCISES["6.3"].solution],
    "lonely-by-hand": ['my_cells = adjacent_moves(personal_board(student_id, "lonely"))', "my_cells = []"],
    "busy": ["busy_moves = adjacent_moves", "busy_moves = lambda board, least: []"],
    "run": ["longest_run = lambda b, cell, p: len(b.play(cell).winning_cells) or 1"],
    "copycat": [ASKS.format("CopycatAI", "SmartAI(self.me, 1)"), "class CopycatAI(DumbAI): pass"],
    "rows-by-hand": [
        f"row_scores = {{int(r[0]): {times} * line_score(Board.from_diagram(r[1:]), Player.X) for r in {OWN_ROWS}}}"
        for times in (1, 2, 3)
    ],
    "open-ends": [f"open_estimate = lambda b, me: {n} * line_estimate(b, me)" for n in (1, 2, 3)],
    "solid": ["solid_score = line_score", "solid_score = line_estimate"],
    "crossings": [EXERCISES["8.1"].solution + "crossings = lambda b, p: four_moves(b)", "crossings = lambda b, p: []"],
    "careless-by-hand": [
        f"careless_values = {{n.name: {value} for n in {CARELESS}}}"
        for value in ("minimax(n, me=Player.X).value", "minimax(n.play(0), me=Player.X).value")
    ],
    "perfect": [EXERCISES["2.3"].solution + "perfect_games = lambda p: count_wins(p, p.to_move)", "perfect_games = lambda p: 1"],
    "trap": [
        "trap_move = lambda p: minimax(p).move",
        "trap_move = lambda p: alphabeta(p, moves=lambda q: q.legal_moves()[::-1]).move",
    ],
    "tokens": ["token_value = lambda p, me, tokens: minimax(p, me=me).value"],
    "ranges-by-hand": [
        f"value_ranges = {{n.name: (low := minimax(n, me=Player.X).value, {high}) for n in {KNOWN}}}"
        for high in ("low", "100")
    ],
    "best-two": [
        f"best_two = lambda t: sorted({values})[:-3:-1]"
        for values in (
            "alphabeta(t.play(m), me=Player.X).value for m in t.legal_moves()",
            "node.value for node in trace(minimax, t).root.children",
            "node.value for node in trace(alphabeta, t).root.children",
            "node.value for node in trace(alphabeta, t, cutoff='>').root.children",
        )
    ],
    "points": ["points_value = lambda tree: alphabeta(tree, me=Player.X).value"],
    "bot": [
        ASKS.format("TournamentBot", "ExpertAI(self.me, seconds=0.05)"),
        ASKS.format("TournamentBot", "SmartAI(self.me)"),
        "class TournamentBot(ExpertAI): pass",
    ],
}  # fmt: skip


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("GOMOKU_EDU_SECRET", "a sample secret")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions") / "course"
    assert main(["assignments", str(folder)]) == 0
    return folder


def slipped(name, right, wrong):
    assert right in RIGHT[name][0]
    return RIGHT[name][0].replace(right, wrong)


@pytest.mark.parametrize("name", VARIATIONS)
def test_right_answers_in_any_style_earn_every_point(name):
    question = QUESTIONS[name]
    assert len(RIGHT[name]) >= 2
    for answer in [question.solution, *RIGHT[name]]:
        assert question.marks(answer) == [(check.points, "") for check in question.checks]


@pytest.mark.parametrize("name", VARIATIONS)
def test_no_test_replaces_a_name_of_the_students(name):
    question = QUESTIONS[name]
    before = set(names := question.namespace(RIGHT[name][1]))
    assert all(check.mark(names)[0] for check in question.checks)
    assert set(names) - before <= {"visible_test", "hidden_test", "listed_cells"}


@pytest.mark.parametrize(
    ("name", "answer"),
    [("careless", "careless_values"), ("values", "node_values"), ("rows", "row_scores")],
)
def test_capitals_and_quotes_cost_nothing_by_hand(name, answer):
    question = QUESTIONS[f"{name}-by-hand"]
    retyped = f"\n{answer} = {{str(k).lower(): str(v) for k, v in {answer}.items()}}"
    assert question.points(question.solution + retyped) == question.worth


@pytest.mark.parametrize(("name", "right", "wrong", "mistake"), SLIPS)
def test_a_slip_is_caught_by_the_examples_and_named_by_the_hidden_test(name, right, wrong, mistake):
    question = QUESTIONS[name]
    marks = list(zip(question.checks, question.marks(slipped(name, right, wrong)), strict=True))
    assert {check.is_hidden for check, (points, _) in marks if points < check.points} == {
        check.is_hidden for check in question.checks
    }
    assert "".join({id for check, (_, id) in marks if check.is_hidden}) == mistake


@pytest.mark.slow
def test_no_secret_fails_a_right_answer_or_passes_a_slip(monkeypatch):
    for secret in range(3):
        monkeypatch.setenv("GOMOKU_EDU_SECRET", f"secret {secret}")
        for name in VARIATIONS:
            question = QUESTIONS[name]
            for answer in [question.solution, *RIGHT[name]]:
                assert question.points(answer) == question.worth, (name, secret)
        for name, right, wrong, _ in SLIPS:
            last, answer = QUESTIONS[name].checks[-1], slipped(name, right, wrong)
            assert last.mark(QUESTIONS[name].namespace(answer))[0] < last.points, (wrong, secret)


@pytest.mark.parametrize("name", [name for name in VARIATIONS if name.endswith("by-hand")])
def test_the_library_or_a_guess_earns_next_to_nothing_by_hand(name, monkeypatch):
    monkeypatch.setattr(assignments, "personal_tree", cache(assignments.personal_tree))
    question, students = QUESTIONS[name], [f"s{n}" for n in range(20)]
    assert all(question.points(question.solution, each) == question.worth for each in students)
    assert sum(question.points(LIBRARY + CHEATS[name][0], each) for each in students) == 0
    for guess in [*CHEATS[name][1:], RIGHT[name][0]]:  # the last is a friend's answer
        mean = sum(question.points(LIBRARY + guess, each) for each in students) / len(students)
        assert conceded(question.assignment) + mean <= A_FIFTH


@pytest.mark.parametrize("name", [name for name in VARIATIONS if not name.endswith("by-hand")])
def test_the_library_answers_no_variation(name):
    question = QUESTIONS[name]
    assert conceded(question.assignment) <= A_FIFTH
    for cheat in CHEATS[name]:
        names = question.namespace(LIBRARY + cheat)
        assert not any(check.mark(names)[0] for check in question.checks if check.name != "bot")


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs timers to stop a call")
def test_pasting_or_calling_all_that_a_student_has_earns_at_most_a_fifth(tmp_path):
    with zipfile.ZipFile(write_student_wheel(tmp_path)) as wheel:
        wheel.extractall(tmp_path / "site")
    done = subprocess.run(
        [sys.executable, Path(sheets.__file__).with_name("pasting.py")],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    best, found = report["best"], "\n".join(report["found"])
    assert Path(report["package"]).is_relative_to(tmp_path) and len(report["found"]) > 2000
    for each in ["mutants._estimate", "README.md: my_minimax", "alpha-beta.ipynb: repaired"]:
        assert each in found
    assert (best.pop("lines")[0], best.pop("careful")[0]) == (1, 2)  # warm-ups: it finds those
    assert set(best) == set(VARIATIONS)
    totals = Counter({name: conceded(name) for name in NAMES})
    for name, (points, _) in best.items():
        totals[QUESTIONS[name].assignment] += points
    print(totals, best)
    assert max(totals.values()) <= A_FIFTH, best


@pytest.mark.slow
@pytest.mark.parametrize("assignment", NAMES)
def test_the_grade_command_tells_understanding_from_pasting(course, assignment):
    own = [name for name, question in QUESTIONS.items() if question.assignment == assignment]
    named = {name: (slipped(name, a, b), id) for name, a, b, id in SLIPS if name in own and id}
    students = {
        "first": {name: RIGHT[name][0] for name in own},
        "second": {name: RIGHT[name][1] for name in own},
        "pastes": {name: LIBRARY + CHEATS[name][0] for name in own},
        "slips": {name: answer for name, (answer, _) in named.items()},
    }
    for student, answers in students.items():
        cells = {f"{name}-answer": answer for name, answer in answers.items()}
        cells["student-id"] = 'student_id = "student-001"'
        folder = course.with_name(f"{assignment}-{student}")  # so that each is student-001
        copy = copy_course(course, folder)
        hand_in(copy, "student-001", filled_in(copy, assignment, cells), assignment)
        assert grade(copy, "--seconds", 300, assignment=assignment) == 0
        row = gradebook(copy, assignment)["student-001"]
        if student == "slips":
            assert {id for _, id in named.values()} <= set(row["mistakes"].split())
            assert not re.search("hidden_seed|def rule", page(copy, "student-001", assignment))
        elif student == "pastes":
            assert float(row["total"]) == conceded(assignment) <= A_FIFTH
        else:
            assert (row["total"], row["mistakes"], row["notes"]) == ("22", "", "")

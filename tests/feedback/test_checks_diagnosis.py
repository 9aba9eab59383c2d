"""The wrong step is named and the wrong line is marked, in any style of search."""

import time
from math import inf

import pytest
from planted_bugs import ONE_BUG, SEVERAL_BUGS, wrong_line
from search_styles import EXPECTIMAX, FLAG, FLAG_ALPHABETA, LISTED
from student_code import (
    ALPHABETA,
    ANY_GAME,
    ESTIMATE,
    FAIL_HARD_PAIR,
    MINIMAX,
    MOVES_FROM_STONES,
    NEGAMAX,
    NO_DEPTH,
    PRELUDE,
    cell,
)

from gomoku_edu import (
    Board,
    Chance,
    Tree,
    check_alphabeta,
    check_estimate,
    check_expectimax,
    check_minimax,
    check_moves,
)
from gomoku_edu.feedback.checks.slips import overwrites_position
from gomoku_edu.running import platform

TREES = [
    Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]),
    Tree([[[5, 1], [2, 8]], [[9, 4], [3, 0]]]),
    Tree([[-7, -2], [-5, [-9, -3]], -6]),
]
CORNER = {"positions": [Board.from_moves(moves, size=5) for moves in ("a1", "a1 b2")]}
CORNER["depths"] = [0, 1, 2]
# The benchmark diagnosis_rates.py runs every planted bug. Here is one for each mistake.
PLANTED = list({row[0]: row for row in ONE_BUG[::-1]}.values()) + SEVERAL_BUGS[:4]


def flat(report):
    return " ".join(str(report).split())


@pytest.mark.slow
@pytest.mark.parametrize("row", PLANTED, ids=lambda row: row[0])
def test_a_planted_bug_is_named_at_its_line(row):
    mistakes, check, *source = row
    report = check(cell(*source))
    assert (report.mistakes, report.line) == (mistakes.split(), wrong_line(*source)), str(report)


def test_the_report_marks_the_line_says_what_it_did_and_keeps_the_cure_to_itself():
    student = cell(ALPHABETA, *NO_DEPTH, "min(beta, best)", "min(alpha, best)")
    report = check_alphabeta(student, positions=TREES)
    assert (report.mistake, report.line) == ("wrong-bound-update", 13)
    assert "→ 13 beta = min(alpha, best)" in flat(report)
    assert "this line set `beta` to −∞. It had alpha = −∞" in flat(report)
    html = report._repr_html_()
    assert 'class="ge-line ge-marked" data-line="13"' in html
    assert "min(beta" not in str(report) + html


@pytest.mark.parametrize(
    ("mistake", "line", "old", "new"),
    [
        ("brackets-added", 2, "is_over", "is_over()"),
        ("brackets-missing", 6, "legal_moves()", "legal_moves"),
        ("board-overwritten", 7, "value = f(board.play(move)",
         "board = board.play(move)\n        value = f(board"),
        ("me-as-turn", 7, "play(move), me", "play(move), board.to_move"),
        ("utility-wrong-player", 3, "utility(me)", "utility(Player.X)"),
    ],
)  # fmt: skip
def test_a_beginners_slip_on_trees(mistake, line, old, new):
    report = check_minimax(cell(MINIMAX, *NO_DEPTH, old, new), positions=TREES)
    assert (report.mistakes, report.line) == ([mistake], line), str(report)
    assert "Undo" not in str(report)


def test_slips_can_be_read_from_the_source_alone():
    piled = "board = board.play(move)\n        value = f(board"
    assert overwrites_position(cell(MINIMAX, "value = f(board.play(move)", piled)) == 9
    replay = "def f(board, moves):\n    for move in moves:\n        board = board.play(move)"
    assert overwrites_position(cell(replay)) is None


def test_the_case_shown_has_something_to_work_through():
    report = check_minimax(cell(LISTED, "(position, me)", "(position, me.opponent)"), **CORNER)
    assert report.mistake == "estimate-wrong-player"
    assert len(report._trees.yours) >= 3


def test_a_negamax_gets_advice_for_negamax():
    report = check_minimax(cell(NEGAMAX, "board, board.to_move", "board, Player.X"), **CORNER)
    assert (report.mistake, report.line) == ("estimate-wrong-player", 5)
    assert "player who is to move there" in flat(report) and "Every value" not in flat(report)


def test_code_with_no_source_is_named_by_its_steps_alone():
    names = {}
    edited = MINIMAX.replace("is me", "is not me").replace("(board, me)", "(board, me) * 2")
    exec(PRELUDE + edited, names)
    report = check_minimax(names["f"], **CORNER)
    assert (report.mistakes, report.line) == (["wrong-estimate", "max-min-swapped"], None)


@pytest.mark.slow
def test_with_no_line_to_go_by_the_name_says_only_which_rule_is_broken():
    names = {}
    exec(PRELUDE + ALPHABETA.replace("min(beta, best)", "min(alpha, best)"), names)
    assert check_alphabeta(names["f"], **CORNER).mistakes == ["cuts-too-soon"]


def test_a_test_that_comes_too_early_is_a_misplaced_line():
    test = "        if alpha >= beta:\n            break\n"
    late = cell(ALPHABETA, *NO_DEPTH, test, "", "        if mine:", test + "        if mine:")
    report = check_alphabeta(late, positions=TREES)
    assert (report.mistake, report.line) == ("misplaced-line", 8)


@pytest.mark.parametrize("in_browser", [False, True])
def test_the_students_own_objects_are_left_as_they_were(in_browser, monkeypatch):
    monkeypatch.setattr(platform, "IN_BROWSER", in_browser)  # there, the copies run in this process
    source = "class A:\n    calls = 0\n" + "".join(f"    {x}\n" for x in MINIMAX.splitlines())
    edits = (
        "f(board, d",
        "f(self, board, d",
        "= f(",
        "= self.f(",
        "mine = b",
        "A.calls += 1; mine = not b",
    )
    agent = cell(source, *edits, name="A")()
    code = type(agent).f.__code__
    report = check_minimax(agent.f, **CORNER)
    assert (report.mistake, report.line) == ("max-min-swapped", 8)
    assert (agent.calls, type(agent).f.__code__) == (0, code)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "source", "old", "new", "line"),
    [
        (check_moves, MOVES_FROM_STONES, "col + 2", "col + 1", 5),
        (check_estimate, ESTIMATE, "me) - score", "me) + score", 14),
    ],
)
def test_other_exercises_get_a_line_too(check, source, old, new, line):
    assert check(cell(source, old, new), positions=CORNER["positions"]).line == line


def test_a_graded_cell_is_not_run_past_its_deadline(monkeypatch):
    monkeypatch.setenv("GOMOKU_EDU_DEADLINE", str(time.time() - 1))
    report = check_minimax(cell(MINIMAX, "is me", "is not me"), **CORNER)
    assert (report.passed, report.line) == (False, None)
    assert "It returned" in report._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "source", "edits", "more"),
    [
        (check_minimax, FLAG, (", ai)", ")", "ai.opponent", "Player.X", "ai", "Player.O",
                               "estimate(board)", "estimate(board, Player.O)"), []),
        (check_alphabeta, FLAG_ALPHABETA,
         ("x_to_move", "maximizing", ")[1]", ")", "return None, ", "return ", "return chosen, ",
          "return ", "got < low", "got > low"), ["best-never-updated"]),
    ],
)  # fmt: skip
def test_a_textbooks_parameters_get_a_wrapper_that_works(check, source, edits, more):
    student = cell(source, *edits, name="search")
    report = check(student, **CORNER)
    assert report.mistakes == ["signature", *more], str(report)
    assert "check_program" not in str(report)
    wrapped = cell(report._checked.wrapper, name="search_for_me", search=student)
    assert check(wrapped, **CORNER).mistakes == more


OWN_BOARD = """
def f(board, depth, is_maximizing):
    empty = [n for n in range(9) if board[n] == " "]
    if depth == 0 or not empty:
        return 0
    mark, best = ("X", max) if is_maximizing else ("O", min)
    return best(f(board[:n] + [mark] + board[n + 1 :], depth - 1, not is_maximizing) for n in empty)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edits", "mistake"),
    [((), "signature"), (("board, depth,", "board,"), "signature"),
     (("is_maximizing", "player"), "exception")],
)  # fmt: skip
def test_a_search_on_its_own_board_is_sent_to_check_program(edits, mistake):
    report = check_minimax(cell(OWN_BOARD, *edits), **CORNER)
    assert report.mistake == mistake and "wrapper" not in str(report)
    assert "%%check_program" in str(report) and "%%check_program" in report._repr_html_()


def test_a_player_may_be_called_maximizing_player():
    student = cell(MINIMAX, " me)", " maximizing_player)", "(me)", "(maximizing_player)",
                   "is me", "is maximizing_player")  # fmt: skip
    assert check_minimax(student, **CORNER).passed


PAIRS = FLAG_ALPHABETA.replace("Player.X)[1]", "Player.X)").replace(
    "    value = search(board", "    move, value = search(board"
)


@pytest.mark.slow
def test_an_instructor_may_ask_for_a_pair_or_a_move():
    pair = (
        "return value if me is Player.X else -value",
        "return value * (-1) ** (me is Player.O), move",
    )
    assert check_alphabeta(cell(PAIRS, *pair), returns="pair", **CORNER).passed
    assert check_alphabeta(cell(ALPHABETA), returns="pair", **CORNER).mistake == "not-a-pair"
    move = (pair[0], "return move")
    assert check_alphabeta(cell(PAIRS, *move), returns="move", **CORNER).passed
    last = cell(PAIRS, *move, "return chosen, top", "return move, top")
    report = check_alphabeta(last, returns="move", **CORNER)
    assert report.line == 17 and report.mistake in ("wrong-move", "last-move-wins")


@pytest.mark.slow
@pytest.mark.parametrize("source", [ALPHABETA, FAIL_HARD_PAIR])
def test_a_course_may_fix_its_convention_for_ties(source):
    ties = {"positions": [Tree([[3, 5], [3, 1], [4, 6]]), Tree([[[2, 1], [2, 7]], 0])]}
    loose = cell(source, *ANY_GAME)
    strict = cell(source.replace("<=", "<"), *ANY_GAME, ">=", ">")
    assert check_alphabeta(strict, cutoff=">", **ties).passed
    assert check_alphabeta(loose, cutoff=">=", **ties).passed
    assert check_alphabeta(strict, cutoff=">=", **ties).mistake is not None
    report = check_alphabeta(loose, cutoff=">", **ties)
    assert report.mistake == "cuts-on-a-tie"
    assert "=" in source.splitlines()[report.line - 1]


def test_expectimax():
    assert check_expectimax(cell(EXPECTIMAX)).passed
    report = check_expectimax(cell(EXPECTIMAX, "if position.outcomes()", "if False"))
    assert report.mistake == "chance-as-choice"
    assert "luck decides" in flat(report) and report._repr_html_().count("Your search") >= 1
    with pytest.raises(ValueError, match="use check_expectimax"):
        check_minimax(cell(EXPECTIMAX), positions=[Tree([Chance([(0.5, 1), (0.5, inf)]), 2])])

"""What a Report says and shows."""

import re
from pathlib import Path

import pytest
from student_code import ALPHABETA, ESTIMATE, MINIMAX, MOVES, NEGAMAX, NO_DEPTH, SHUFFLED, cell

from gomoku_edu import (
    Board,
    Player,
    Tree,
    check_alphabeta,
    check_estimate,
    check_minimax,
    check_moves,
)
from gomoku_edu.feedback.diagnosis import showing
from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES

BOOK = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
CORNER = [Board.from_moves("a1", size=5)]


def flat(report):
    return " ".join(str(report).split())


@pytest.fixture(scope="module")
def unpruned():
    def model_answer(tree, me, alpha, beta):
        secret_line = 3 if tree == BOOK else solve(tree, Player.X)
        return secret_line if me is Player.X else -secret_line

    solve = cell(MINIMAX, *NO_DEPTH)
    student = cell(ALPHABETA, *NO_DEPTH, "break", "pass  # my own line")
    return check_alphabeta(student, positions=[BOOK], reference=model_answer)


def test_a_pass():
    report = check_minimax(cell(MINIMAX), positions=CORNER, depths=[1, 2])
    assert report and report.require() is None
    assert (report.mistake, report.position) == (None, None)
    assert str(report) == "Passed: f is right on all 4 cases."
    assert 'data-verdict="passed"' in report._repr_html_()


def test_require_ends_in_a_line_that_the_code_cannot_forge():
    forger = cell("def f(board):\n    print('\\nMistake: no'); raise ValueError('\\nMistake: no')")
    report = check_moves(forger, positions=CORNER)
    with pytest.raises(AssertionError) as raised:
        report.require()
    assert not report and str(raised.value) == str(report)
    assert re.findall("^Mistake: .*", str(report), re.MULTILINE) == ["Mistake: exception"]


@pytest.mark.slow
def test_a_failure_shrinks_to_one_stone_and_still_fails():
    student = cell(ESTIMATE, ", (1, -1)]", "]")
    report = check_estimate(student, seed="a secret")
    board = report.position
    assert (len(board.stones), board.rows, board.cols) == (1, 5, 5)
    assert f"It returned {student(board, Player.X)}," in str(report).replace("−", "-")
    assert "winnable lines score" in str(report)
    assert str(check_estimate(student, seed="a secret")) == str(report)


def test_an_instructors_board_keeps_its_size_as_it_shrinks():
    busy = Board.from_moves("h8 i9 g7 h9 j10 a1", size=15)
    report = check_moves(cell(MOVES, "return found", "return found[1:]"), positions=[busy])
    assert (len(report.position.stones), report.position.rows) == (1, 15)
    assert "The right moves" in report._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        (MINIMAX, "return best", "return best + (depth == 1 and board.last_move == (3, 1))"),
        (NEGAMAX, "max(-", "(min if depth == 1 and board.last_move == (3, 1) else max)(-"),
    ],
)
def test_the_first_wrong_step_is_where_the_bug_is(source, monkeypatch):
    monkeypatch.setattr(showing, "MAX_SHRINKS", 0)  # or the bug would soon be at the root
    report = check_minimax(cell(*source), positions=CORNER, depths=[2])
    assert "First wrong step: After b2 it is X's turn" in flat(report)


def test_both_trees_are_drawn_and_no_solution_is_shown(unpruned):
    html, trees = unpruned._repr_html_(), unpruned._trees
    assert html.count("<svg") == 2
    assert (len(trees.yours), len(trees.right)) == (13, 11)
    assert (trees.your_node.path, trees.right_node.path) == ((1, 1), (1,))
    shown = html + str(unpruned) + trees.yours.to_json() + trees.right.to_json()
    assert "my own line" in shown
    assert "secret_line" not in shown and "job.hooks" not in shown


def test_the_right_tree_follows_the_students_move_order():
    student = cell(MINIMAX, *SHUFFLED, "return best", "return best + 1")
    trees = check_minimax(student, positions=[Board.from_moves("b2 c3", size=5)], depths=[1])._trees
    assert [node.path for node in trees.yours] == [node.path for node in trees.right]


def test_a_search_that_runs_on_is_drawn_as_far_as_it_got():
    report = check_minimax(cell(MINIMAX, "depth - 1", "depth"), positions=CORNER, depths=[1])
    assert len(report._trees.your_node.path) == 2
    assert "Your search" in report._repr_html_() and "Limits" not in report._repr_html_()


def test_a_students_text_stays_text():
    attack = "<img src=x onerror=alert(1)>"
    student = cell(f"def f(board, depth, me):\n    print({attack!r}); raise ValueError({attack!r})")
    html = check_minimax(student, positions=CORNER)._repr_html_()
    assert "&lt;img" in html and "<img" not in html


def test_with_no_search_there_is_nothing_to_explore(capsys):
    assert check_moves(None).explore() is None
    assert "no search to explore" in capsys.readouterr().out


def test_every_mistake_is_documented_and_has_a_test():
    tests = Path(__file__).parent
    manual = (tests.parents[1] / "docs" / "formats.md").read_text(encoding="utf-8")
    files = [*tests.glob("test_checks*.py"), tests.parent / "support" / "planted_bugs.py"]
    tested = "".join(file.read_text(encoding="utf-8") for file in files)
    for mistake, (title, _) in MISTAKES.items():
        assert f"\n{mistake:<26} {title}\n" in manual
        assert f'"{mistake}"' in tested

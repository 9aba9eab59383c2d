"""What "Bring your own minimax" says is true, before and after its fix."""

import subprocess
import sys

import nbformat
import pytest

from gomoku_edu import check_program
from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.running import platform

WRONG = "min(best, minimax(board, False))"
AS_IN_A_BROWSER = """
import sys
from gomoku_edu import check_program
from gomoku_edu.running import platform
platform.IN_BROWSER = True
print(check_program(sys.argv[1]))
"""


@pytest.fixture
def planted():
    """The lesson's program, and the number of its wrong line."""
    notebook = nbformat.read(lessons_folder() / "bring-your-own-minimax.ipynb", 4)
    _, pasted = [each.source for each in notebook.cells if each.cell_type == "code"]
    [line] = [n for n, text in enumerate(pasted.splitlines(), start=1) if WRONG in text]
    return pasted.removeprefix("%%check_program"), line


def test_the_planted_bug_is_found_on_its_line_and_the_fix_works(planted):
    program, line = planted
    report = check_program(program)
    assert (report.function, report.line) == ("minimax", line), report
    assert check_program(program.replace(WRONG, WRONG.replace("False", "True"))).passed


@pytest.mark.slow
def test_it_is_found_with_no_second_process(planted):
    """In a new Python: there a check looks through every object, and other tests leave millions."""
    program, line = planted
    command = [sys.executable, "-X", "utf8", "-c", AS_IN_A_BROWSER, program]
    assert f"`minimax`, line {line}" in subprocess.check_output(command, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("positions", [6, 7])
def test_a_slow_computer_gets_the_right_line_or_none(planted, positions, monkeypatch):
    """On so few positions, an edit of `best_move` is right by luck."""
    monkeypatch.setattr(platform, "IN_BROWSER", True)  # so that the next line reaches the guest
    monkeypatch.setattr(RowExam, "_has_seen_enough", lambda exam: len(exam.asked) >= positions)
    program, line = planted
    report = check_program(program)
    assert not report.passed and report.line in (line, None), report

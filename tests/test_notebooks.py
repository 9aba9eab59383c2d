"""What "Bring your own minimax" says is true, before and after its fix."""

import subprocess
import sys

import nbformat
import pytest

from gomoku_edu import check_program
from gomoku_edu.course.lessons import lessons_folder

WRONG, RIGHT = "min(best, minimax(board, False))", "min(best, minimax(board, True))"
AS_IN_A_BROWSER = """
import sys
from gomoku_edu import check_program
from gomoku_edu.running import platform
platform.IN_BROWSER = True
report, mended = map(check_program, sys.argv[1:])
print(report.function, report.line, mended.passed)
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
    assert check_program(program.replace(WRONG, RIGHT)).passed


@pytest.mark.slow
def test_it_is_found_with_no_second_process(planted):
    """In a new Python: there a check looks through every object, and other tests leave millions."""
    program, line = planted
    command = [sys.executable, "-c", AS_IN_A_BROWSER, program, program.replace(WRONG, RIGHT)]
    assert subprocess.check_output(command, text=True) == f"minimax {line} True\n"


@pytest.mark.slow
@pytest.mark.parametrize("positions", [6, 7])
def test_a_slow_computer_gets_the_right_line_or_none(planted, positions, cut_exam_short):
    """On so few positions, an edit of `best_move` is right by luck."""
    cut_exam_short(positions)
    program, line = planted
    report = check_program(program)
    assert not report.passed and report.line in (line, None), report

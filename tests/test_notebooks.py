"""What "Bring your own minimax" says is true, before and after its fix."""

import nbformat
import pytest

from gomoku_edu import check_program
from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.running import platform


@pytest.mark.parametrize("in_browser", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_planted_bug_is_found_on_its_line_and_the_fix_works(in_browser, monkeypatch):
    monkeypatch.setattr(platform, "IN_BROWSER", in_browser)
    notebook = nbformat.read(lessons_folder() / "bring-your-own-minimax.ipynb", 4)
    _, pasted = [each.source for each in notebook.cells if each.cell_type == "code"]
    program, wrong = pasted.removeprefix("%%check_program"), "min(best, minimax(board, False))"
    [line] = [n for n, text in enumerate(pasted.splitlines(), start=1) if wrong in text]
    report = check_program(program)
    assert (report.function, report.line) == ("minimax", line)
    assert check_program(program.replace(wrong, wrong.replace("False", "True"))).passed

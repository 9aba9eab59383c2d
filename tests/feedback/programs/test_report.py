"""What the report on a whole program says and shows."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
import verdicts
from browser import Lab
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from student_code import MINIMAX, cell
from verdicts import ALONE, FAILURE, SEARCH, WRONG, report_of

from gomoku_edu import Board, check_minimax, explore
from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.source import PASTED
from gomoku_edu.feedback.programs.verdict import Diagram, Example, Verdict


def both(report):
    """The words of the text, and those of the page."""
    page = BeautifulSoup(report._repr_html_(), "html.parser")
    page.pre.decompose()  # the text again, for a notebook that is not trusted
    for code in page.select("code"):
        code.replace_with(f"`{code.text}`")
    return [" ".join(text.split()) for text in (str(report), page.text)]


def test_the_board_comes_first_then_the_function_and_the_line():
    report = report_of()
    order = [FAILURE.sentence, "O is to move.", "print(best_move(board))", "`winner`, line 4"]
    order += [ALONE.sentence, "def winner", WRONG.did, *WRONG.assumed, *WRONG.tried, "game loop"]
    for shown in both(report):
        assert re.search(".*".join(map(re.escape, order)), shown) and "spin" not in shown
    assert (report.function, report.line, report.file) == ("winner", 4, None)
    assert report.position == FAILURE.position
    assert re.search(r"0 +O +\[\.\] +X\n.*\n +2 +\(\.\)", str(report))
    assert re.findall(r"→ +(\d+)", str(report)) == ["4"]
    with pytest.raises(AssertionError, match="X then wins"):
        report.require()


def test_what_was_not_found_is_said():
    no_line, nothing = report_of(line=None, did=""), report_of(line=None, function=None)
    assert all("No single line" in shown and "def winner" in shown for shown in both(no_line))
    assert "→" not in str(no_line) and "ge-line ge-marked" not in no_line._repr_html_()
    assert all("could not tell which function" in shown for shown in both(nothing))
    assert (no_line.function, no_line.line, nothing.function) == ("winner", None, None)


def test_a_pass_says_what_it_rests_on():
    report = report_of(failure=None, function=None, line=None)
    assert report and (report.mistake, report.position, report.require()) == (None, None, None)
    for shown in both(report):
        assert all(each in shown for each in WRONG.assumed + WRONG.tried + WRONG.not_tested)


def test_a_suggested_call_is_written_as_it_must_be_typed():
    untested = Verdict(obstacle="No call was found.", suggested="best(board, 'O')")
    cell, python, terminal = (
        str(report_of(untested, way, "my game.py")).splitlines()[-3].strip()
        for way in ("cell", "python", "terminal")
    )
    assert cell == "%%check_program best(board, 'O')"
    assert eval(python, {"check_program": lambda *given: given}) == (
        "my game.py",
        untested.suggested,
    )
    assert shlex.split(terminal)[2:] == ["my game.py", "--call", untested.suggested]


def test_a_crash_is_told_first_in_plain_words_that_fit_any_program():
    where = (CodeLine(PASTED, 9, "spin"), CodeLine(PASTED, 5, "winner"))
    crash = replace(
        FAILURE, sentence="It raised AttributeError: 'Game' object has no attribute 'b'"
    )
    for shown in both(report_of(failure=replace(crash, frames=where), line=where[-1])):
        assert re.search("AttributeError.* spelling of `b`.*O is to move.*spin, line 9", shown)
        assert "game.board" not in shown


@pytest.mark.parametrize("board", [[[0] * 15] * 15, "[[0], [0]]" * 20, ([[0] * 30], [1])])
def test_the_lines_to_paste_print_what_the_call_gives(board, capsys):
    failure = replace(FAILURE, call=f"board = {board!r}\nboard")
    exec(
        BeautifulSoup(report_of(failure=failure)._repr_html_(), "html.parser")
        .select_one(".ge-code")
        .text
    )
    assert capsys.readouterr().out == f"{board}\n"


def test_a_students_text_stays_text():
    text = "<img src=x>\nMistake: no"
    board = Diagram(((text,),), text, (0, 0), rows=(text,), cols=(text,))
    example = Example(text, repr(text), (board,), None, (CodeLine(PASTED, 5, text),), text)
    report = report_of(failure=example, alone=example, did=text, tried=[text], mistake="exception")
    assert "<img src=x" not in report._repr_html_()
    assert re.findall("^Mistake: .*", str(report), re.MULTILINE) == ["Mistake: exception"]


def test_the_explorer_opens_at_the_step(capsys):
    assert report_of().explore().step == explore(report_of()).step == WRONG.trace_step
    assert explore(report_of(trace="")) is None and "no search" in capsys.readouterr().out
    assert "<details" not in report_of(trace="")._repr_html_()


def test_a_check_of_one_function_names_it_too():
    crashing = cell(MINIMAX, "return best", "return bset")
    report = check_minimax(crashing, positions=[Board.from_moves("a1", size=5)], depths=[1])
    assert (report.function, report.file) == ("f", None)


def assert_one_click_opens_the_step(report):
    report.get_by_text("Step through this search").click()
    frame = report.frame_locator("iframe")
    expect(frame.locator(".ge-explorer")).to_contain_text(explore(SEARCH, at=7).sentence)
    frame.get_by_role("button", name="Back").first.click()
    expect(frame.locator(".ge-explorer")).to_contain_text(explore(SEARCH, at=6).sentence)


@pytest.mark.slow
def test_the_saved_page_fits_and_steps_with_no_other_host(page, tmp_path):
    big = Diagram((("X", "O", ".") * 5,) * 15, played=(0, 2), rows=tuple(map(str, range(15))))
    failure = replace(FAILURE, diagrams=(big,), call=f"best_move({[[0] * 15] * 15})")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 640, "height": 768})
    page.goto(report_of(failure=failure).save_html(tmp_path / "page.html").as_uri())
    assert_one_click_opens_the_step(page.locator(".ge-report"))
    too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.locator("html, .ge-report, .ge-report div").evaluate_all(too_wide) == 0
    assert [url for url in asked if url.startswith("http")] == []


@pytest.mark.slow
def test_in_jupyterlab_progress_gives_way_to_a_report_that_steps(lab):
    support = str(Path(verdicts.__file__).parent)
    lab.run(
        f"import os, sys; sys.path.append({support!r}); os.environ['PYTHONPATH'] = {support!r}\n"
        "from gomoku_edu.feedback.programs import check\n"
        "check.EXAMINER, real = 'verdicts:Scripted', check.EXAMINER"
    )
    watching = "() => document.querySelector('.jp-Notebook').innerText.match(/Process \\d+…/)"
    lab.page.evaluate(f"window.seen = false; setInterval(() => seen ||= !!({watching})(), 50)")
    output = lab.run(f"%%check_program {'progress ' * 10}wrong\n{verdicts.SOURCE}")
    lab.run("check.EXAMINER = real; del os.environ['PYTHONPATH']")
    assert lab.page.evaluate("seen") and not lab.page.evaluate(watching)
    expect(output.locator(".ge-marked")).to_have_attribute("data-line", "4")
    assert_one_click_opens_the_step(output)


@pytest.mark.slow
def test_a_notebook_that_is_not_trusted_shows_the_text(lab, page):
    report = report_of()
    shown = nbformat.v4.new_output("display_data", {"text/html": report._repr_html_()})
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell("report", outputs=[shown])]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.folder / "sent.ipynb"
    )
    output = Lab(page, lab.url, lab.folder, "sent.ipynb").page.locator(".ge-report")
    expect(output.locator("pre")).to_be_visible()
    text, hint = output.inner_text().split("For the pictures, ")
    assert text.split()[1:] == str(report).split() and hint.startswith("trust this notebook")

"""While the room is asked, nothing that is shown tells how the search goes on.

The test is that two searches which have done the same so far look the same.
"""

import base64
import re
import shutil
from functools import partial
from itertools import repeat
from math import inf
from pathlib import Path

import nbformat
import pytest
from browser import LAPTOP, Lab, button
from explorer_page import at_step, control, opened, pane
from games import FIGURE, X
from playwright.sync_api import expect
from sampled_games import TRAP

from gomoku_edu import Board, alphabeta, compare, explore, mcts, minimax, trace

LECTURE = Path(__file__).parents[3] / "notebooks" / "lecture-2-pruning.ipynb"
ALL_THAT_SHOWS = """root => [...root.querySelectorAll("*")].map((each) => [
    each.tagName, each.firstChild?.data, each.max,
    ...["class", "title", "aria-label", "aria-disabled", "transform", "d", "width"]
        .map((name) => each.getAttribute(name)),
].join(" "))"""


def own_search(position, cuts):
    """Alpha-beta that takes only its first few cutoffs."""
    may_cut = partial(next, repeat(True, cuts), False)

    def value(position, alpha, beta):
        if position.is_over:
            return position.utility(X)
        values = []
        for move in position.legal_moves():
            values.append(value(position.play(move), alpha, beta))
            if position.to_move is X:
                alpha = max(alpha, values[-1])
            else:
                beta = min(beta, values[-1])
            if alpha >= beta and may_cut():
                break
        return max(values) if position.to_move is X else min(values)

    return trace(value, position, -inf, inf)


def twins():
    """Pairs of searches that part at a cutoff, and a step that is still before it."""
    ending = Board.from_moves("a1 b2 c3", size=3, win_length=3)
    for position, cuts in ((FIGURE, 0), (ending, 3)):
        one, other = own_search(position, cuts), own_search(position, 99)
        parting = compare(one, other)._header["comparison"]["steps"][1]
        asked = max(
            step for step in range(parting) if explore(other, at=step, predict=True).question
        )
        assert len(one) > len(other)
        yield one, other, asked


def asking(one, other, step, predict):
    """The same views of each search: alone, and in a comparison with the other."""
    for first, second in ((one, other), (other, one)):
        both = compare(first, second, names=("A", "B"), predict=predict)
        assert both.step == 0
        both.step = step
        yield explore(first, at=step, predict=predict), both


@pytest.mark.parametrize("predict", [True, "cutoffs", "returns", "selections"])
def test_a_still_picture_tells_nothing(predict):
    for one, other, asked in twins():
        for step in (0, asked - 1):
            for views in zip(*asking(one, other, step, predict), strict=True):
                assert len({(view._still(), view.picture().svg, repr(view)) for view in views}) == 1


@pytest.mark.parametrize("predict", [True, "cutoffs", "returns"])
def test_a_still_picture_has_the_question_and_the_given_tree(predict):
    explorer = explore(trace(alphabeta, FIGURE), predict=predict)
    assert explorer.picture().description.count("still to come") == 12
    explorer.next_question()
    assert explorer.question in explorer.picture().description
    assert "ge-cut" not in explorer._still()
    assert predict == "cutoffs" or "node B, value ?," in explorer.picture().description


def test_a_still_picture_of_sampling_is_not_the_finished_tree():
    stills = [explore(trace(mcts, TRAP, 20, seed=s), predict="selections")._still() for s in (1, 2)]
    assert stills[0] == stills[1] and "/20<" not in stills[0]


@pytest.mark.slow
@pytest.mark.parametrize("predict", [True, "returns"])
def test_a_page_tells_nothing(page, tmp_path, predict):
    page.emulate_media(reduced_motion="reduce")
    for one, other, asked in twins():
        for step in (0, asked - 1):
            for views in zip(*asking(one, other, step, predict), strict=True):
                roots = (opened(page, view, tmp_path).locator(".ge-explorer") for view in views)
                first, second = (root.evaluate(ALL_THAT_SHOWS) for root in roots)
                assert first == second


@pytest.mark.slow
def test_the_button_takes_the_hints_away_and_brings_them_back(page, tmp_path):
    view = opened(page, compare(trace(minimax, FIGURE), trace(alphabeta, FIGURE)), tmp_path)
    root = view.locator(".ge-explorer")
    root.press("Home")
    button(view, "Ask the room").click()
    expect(pane(view, "map")).to_be_hidden()
    assert not re.search(r"only #|\d (nodes|below|cutoff|of)", root.inner_html())
    root.press("d")
    control(view, "into").click()
    at_step(view, 1)
    expect(pane(view, "timeline")).to_have_attribute("max", "1")
    button(view, "Ask the room").click()
    expect(pane(view, "map")).to_contain_text("13 nodes")
    expect(pane(view, "comparison")).to_contain_text("only #1: 2")


@pytest.mark.slow
def test_lecture_2_reopens_with_its_question_unanswered(browser, shared_lab):
    folder = shared_lab.folder
    shutil.copy(LECTURE, Path(folder, "asking.ipynb"))
    cells = nbformat.read(LECTURE, 4).cells
    (index,) = (
        number for number, cell in enumerate(cells)
        if cell.cell_type == "code" and 'predict="cutoffs"' in cell.source
    )  # fmt: skip
    with browser.new_page(viewport=LAPTOP) as page:
        lab = Lab(page, shared_lab.url, folder, "asking.ipynb")
        page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
        lab.command("notebook:run-all-above")
        lab.command("notebook:run-cell")
        view = page.locator(".jp-Notebook .jp-Cell").nth(index)
        control(view, "question").click()
        button(view, "Reveal").click()
        expect(pane(view, "sentence")).to_contain_text("It cuts off")
        lab.command("docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")

        Lab(page, shared_lab.url, folder, "asking.ipynb")
        still = view.locator(".ge-still img")
        expect(still).to_be_visible()
        drawn = base64.b64decode(still.get_attribute("src").partition(",")[2]).decode()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    assert "still to come" in drawn and "node A, value ?" in drawn
    for answer in ("ge-cut", "cut off", "not visited", "≤", "≥", " nodes", "principal"):
        assert answer not in drawn

"""The explorer fits one screen, with nothing clipped and nothing overlapping."""

import inspect
from functools import cache

import pytest
from browser import LAPTOP
from explorer_page import (
    at_step,
    control,
    faults,
    folded_panes,
    opened,
    pane,
    shown_panes,
    twenty_lines,
)
from games import FIGURE, HEURISTIC, O
from playwright.sync_api import expect

from gomoku_edu import Board, Tree, alphabeta, compare, explore, minimax, trace

ALL = {"tree", "board", "source", "stack", "map", "window"}
SCREENS = [(1366, 768, False), (1024, 768, True), (1920, 1080, True)]
LEAF = "a2 a3 a4 a5"
EXAM = [[[3 * a + b - c for c in range(3)] for b in range(3)] for a in range(3)]


@cache
def searches():
    deep = trace(twenty_lines, Board.from_moves("a1"), 4, O)
    large = trace(alphabeta, Board.from_moves("h8 o15", size=15), 2, **HEURISTIC)
    both = [trace(each, Board.from_moves("a2"), 3, **HEURISTIC) for each in (minimax, alphabeta)]
    return deep, large, both


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "large"), SCREENS)
def test_a_saved_page_fits(page, tmp_path, width, height, large):
    deep, fifteen, both = searches()
    resize(page, width, height)
    views = [
        (explore(deep, at=LEAF, large=large), ALL),
        (explore(fifteen, at="g9 f10", large=large), ALL),
        (compare(*both, large=large), ALL - {"window"}),
        (explore(trace(alphabeta, FIGURE), at="a2 c1", large=large), ALL - {"board"}),
        (explore(trace(alphabeta, Tree(EXAM)), large=large, predict=True), ALL - {"board", "map"}),
    ]
    for explorer, panes in views:
        view = opened(page, explorer, tmp_path)
        for key in ("ArrowRight", "c", "ArrowRight", "End"):
            assert faults(view, large) == [], (explorer, key)
            assert shown_panes(view) | folded_panes(view) == panes
            assert not folded_panes(view) or width == 1024  # where large text leaves no room
            page.keyboard.press(key)
        assert faults(view, large) == []
        assert view.locator(".ge-explorer").bounding_box()["height"] == height


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "large"), [*SCREENS[::2], (1024, 768, False)])
def test_it_fits_in_jupyterlab(lab, width, height, large):
    resize(lab.page, width, height)
    lab.run("from math import inf\n" + inspect.getsource(twenty_lines))
    search = 'trace(twenty_lines, Board.from_moves("a1"), 4, O)'
    view = lab.run(f"explore({search}, at={LEAF!r}, large={large})")
    try:
        expect(view.locator("[data-frame]")).to_have_count(5)
        expect(view.locator(".ge-source-line")).to_have_count(20)
        view.locator(".ge-explorer").evaluate("root => root.scrollIntoView({block: 'center'})")
        assert (faults(view, large), shown_panes(view)) == ([], ALL)
        assert view.locator(".ge-explorer").bounding_box()["height"] > height - 160
    finally:
        lab.page.set_viewport_size(LAPTOP)


@pytest.mark.slow
def test_a_large_board_is_whole(page, tmp_path):
    view = opened(page, explore(searches()[1], at="g9"), tmp_path)
    names = set(pane(view, "board").locator("text").all_text_contents())
    assert names >= {*"abcdefghijklmno", *map(str, range(1, 16))}
    assert faults(view) == []


@pytest.mark.slow
def test_any_pane_can_be_hidden_or_enlarged(page, tmp_path):
    view = opened(page, explore(searches()[0], at=LEAF, hide=["map"]), tmp_path)
    assert shown_panes(view) == ALL - {"map"}
    view.get_by_role("button", name="Panes").click()
    view.get_by_role("checkbox", name="Map").check()
    view.get_by_role("checkbox", name="Code").uncheck()
    assert shown_panes(view) == ALL - {"source"}
    view.get_by_role("button", name="Enlarge: Board").click()
    assert (faults(view), shown_panes(view)) == ([], {"board"})
    page.keyboard.press("Escape")
    assert (faults(view), shown_panes(view)) == ([], ALL - {"source"})
    for number, name in enumerate(["tree", "board", "source", "stack", "map", "window"], start=1):
        page.keyboard.press(f"Shift+Digit{number}")
        assert (faults(view), shown_panes(view)) == ([], {name})
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    assert (faults(view), shown_panes(view)) == ([], ALL - {"source", "tree"})


@pytest.mark.slow
def test_full_screen_in_jupyterlab(lab):
    view = lab.run("explore(trace(alphabeta, Tree([[3, 12], [2, 4]])))")
    root = view.locator(".ge-explorer")
    view.get_by_role("button", name="Full screen").click()
    lab.page.wait_for_function("document.fullscreenElement?.offsetHeight === innerHeight")
    lab.page.keyboard.press("ArrowRight")
    at_step(view, 1)
    lab.page.keyboard.press("f")
    lab.page.wait_for_function("!document.fullscreenElement")
    expect(root).not_to_contain_class("ge-full")


@pytest.mark.slow
def test_by_touch_on_a_tablet(browser, tmp_path):
    with browser.new_context(viewport={"width": 768, "height": 1024}, has_touch=True) as tablet:
        view = opened(tablet.new_page(), explore(searches()[0], at=LEAF), tmp_path)
        assert (faults(view), shown_panes(view)) == ([], ALL)
        assert control(view, "into").bounding_box()["height"] >= 36
        control(view, "out").tap()
        expect(pane(view, "sentence")).to_contain_text("The call after a5 returns")
        view.locator('[data-block="1"]').tap()
        expect(pane(view, "sentence")).to_contain_text("O tries a2")
        view.get_by_role("button", name="Panes").tap()
        view.get_by_role("button", name="Enlarge: Tree").tap()
        assert shown_panes(view) == {"tree"}

"""With JupyterLab's side bar open, the explorer keeps its root, and says what it folds."""

import inspect
from math import inf

import pytest
from browser import LAPTOP, button
from explorer_page import (
    at_step,
    control,
    faults,
    folded_panes,
    opened,
    pane,
    shown_panes,
    twenty_six_lines,
)
from games import FIGURE
from playwright.sync_api import expect
from programs import ALPHABETA, RULES
from recursions import factorial
from student_code import ALPHABETA as ON_OUR_BOARD
from student_code import cell

from gomoku_edu import Board, Player, alphabeta, compare, explore, minimax, trace

ALL = {"tree", "board", "source", "stack", "map", "window"}
SCREENS = [(1024, 768), (1366, 768), (1920, 1080)]
BESIDE_THE_SIDE_BAR = {"width": 577, "height": 627}  # what a notebook leaves at 1024×768
SETUP = f"""from math import inf
board, quick = Board.from_moves("e5"), dict(moves=adjacent_moves, estimate=line_estimate)
{inspect.getsource(twenty_six_lines)}"""
VIEWS = {
    "compare(*(trace(each, board, 3, **quick) for each in (alphabeta, minimax)), large=LARGE)": ALL,
    'explore(trace(twenty_six_lines, board, 4, O), at="d6 c7 b8 a9", large=LARGE)': ALL,
    "explore(trace(minimax, board, 2, **quick), at=9, large=LARGE)": ALL - {"window"},
    "explore(trace(mcts, board, 200, moves=adjacent_moves, seed=1), at=700, large=LARGE)": (
        ALL - {"stack"}
    ),
}


@pytest.fixture
def hall(lab):
    lab.page.evaluate("jupyterapp.shell.expandLeft()")
    lab.run(SETUP)
    yield lab
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size(LAPTOP)


def on_screen(view, width, height):
    """Resize the window, and wait until the explorer has taken its new size."""
    view.page.set_viewport_size({"width": width, "height": height})
    root = view.locator(".ge-explorer")
    view.page.wait_for_function(
        """([root, width]) => {
            const notebook = root.closest(".jp-WindowedPanel-outer");
            const edge = (each) => each.getBoundingClientRect().right;
            const right = (all) => Math.max(...[...all].map(edge));
            const gap = right([root.lastElementChild]) - right(root.querySelectorAll(".ge-pane"));
            root.scrollIntoView({block: "center"});
            return innerWidth === width && Math.abs(width - 30 - right([notebook])) < 30
                && root.offsetHeight === notebook.clientHeight - 20 && Math.abs(gap) < 2;
        }""",
        arg=[root.element_handle(), width],
    )


@pytest.mark.slow
@pytest.mark.parametrize("large", [False, True])
def test_each_view_fits_and_names_what_it_folds(hall, large):
    for source, panes in VIEWS.items():
        hall.clear()
        view = hall.run(source.replace("LARGE", str(large)))
        for size in SCREENS:
            on_screen(view, *size)
            assert faults(view, large) == [], (source, size)
            shown, folded = shown_panes(view), folded_panes(view)
            assert "tree" in shown and shown | folded == panes and not shown & folded
            if size[0] > 1024 and not large:
                assert shown >= panes - {"window", "map"}, (source, size)


@pytest.mark.slow
@pytest.mark.parametrize("large", [False, True])
def test_a_folded_pane_opens_with_a_click_and_the_root_stays(page, tmp_path, large):
    page.set_viewport_size(BESIDE_THE_SIDE_BAR)
    searched = trace(twenty_six_lines, Board.from_moves("e5"), 4, Board().to_move)
    view = opened(page, explore(searched, at="d6 c7 b8 a9", large=large), tmp_path)
    folded = folded_panes(view)
    assert "source" in folded
    for name in sorted(folded):
        if name in folded_panes(view):
            view.locator(f'[data-open="{name}"]').click()
        expect(pane(view, name)).to_be_visible()
        assert set(faults(view, large)) <= {"source scrolls", "stack scrolls"}, name
        assert "tree" in shown_panes(view) and shown_panes(view) | folded_panes(view) == ALL


@pytest.mark.slow
def test_a_students_own_code_comes_before_the_board(page, tmp_path):
    page.set_viewport_size(BESIDE_THE_SIDE_BAR)
    searched = trace(cell(ON_OUR_BOARD), Board.from_moves("e5"), 2, Player.O, -inf, inf)
    view = opened(page, explore(searched, at=60), tmp_path)
    assert "source" in shown_panes(view) and "board" in folded_panes(view)
    assert faults(view, False) == []


@pytest.mark.slow
@pytest.mark.parametrize("large", [False, True])
def test_a_deep_path_keeps_its_root_and_names_every_move(page, tmp_path, large):
    page.set_viewport_size(BESIDE_THE_SIDE_BAR)
    searched = trace(alphabeta, Board.from_moves("b2", size=3, win_length=3))
    leaf = max(searched, key=lambda node: len(node.path))
    view = opened(page, explore(searched, at=leaf, large=large, hide=["stack"]), tmp_path)
    for node in searched._tree.lineage(leaf._index):
        expect(view.locator(f'[data-node="{node}"]')).to_be_in_viewport()
    for _ in leaf.path:
        assert faults(view, large) == []
        control(view, "out").click()

    view = opened(page, explore(trace(factorial, 40), at=39, large=large, hide=["stack"]), tmp_path)
    assert faults(view, large) == []
    expect(view.locator(".ge-trail").first).to_contain_text("more")
    view.locator(".ge-trail").last.click()
    expect(pane(view, "sentence")).not_to_contain_text("calls factorial(1)")


@pytest.mark.slow
def test_the_line_of_a_finding_is_never_folded_away(page, tmp_path):
    page.set_viewport_size(BESIDE_THE_SIDE_BAR)
    wrong = cell(RULES + ALPHABETA, "alpha >= beta:  # for MIN", "alpha <= beta:")
    explorer = explore(trace(*wrong(["X.O", ".X.", "..O"])), large=True)
    explorer.next_finding()
    view = opened(page, explorer, tmp_path)
    expect(view.locator(".ge-source-line.flawed")).to_be_in_viewport()
    assert set(faults(view, large=True)) <= {"source scrolls"}


@pytest.mark.slow
def test_only_a_search_with_a_window_is_offered_its_pane(page, tmp_path):
    view = opened(page, compare(trace(minimax, FIGURE), trace(alphabeta, FIGURE)), tmp_path)
    assert "window" not in shown_panes(view) | folded_panes(view)
    view.locator('[data-side="1"]').click()
    button(view, "Open: Window").click()
    expect(pane(view, "window")).to_contain_text("closed")
    view.locator('[data-side="0"]').click()
    expect(pane(view, "window")).to_be_hidden()


@pytest.mark.slow
def test_a_saved_page_says_to_trust_it_until_its_scripts_run(lab):
    explore(trace(alphabeta, FIGURE), at=3).save_html(f"{lab.folder}/saved.html", overwrite=True)
    lab.command("docmanager:open", path="saved.html", factory="HTML Viewer")
    try:
        view = lab.page.frame_locator(".jp-HTMLViewer iframe")
        expect(view.get_by_text("Trust HTML")).to_be_visible()
        lab.page.get_by_text("Trust HTML").click()
        at_step(view, 3)
        expect(view.get_by_text("Trust HTML")).to_have_count(0)
    finally:
        lab.page.evaluate("jupyterapp.shell.currentWidget.close()")
        lab.command("docmanager:open", path=lab.name)

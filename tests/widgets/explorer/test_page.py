"""The explorer clicked in a browser: in real JupyterLab, and as a saved page."""

import re

import pytest
from explorer_page import at_step, control, opened, pane, shown_panes
from games import FIGURE, HEURISTIC, NASTY, NastyNim
from playwright.sync_api import expect

from gomoku_edu import (
    Board,
    Chance,
    Tree,
    alphabeta,
    compare,
    draw_tree,
    expectimax,
    explore,
    minimax,
    trace,
)
from gomoku_edu.drawing import shapes

STUDENT = """\
def search(board, depth, me):
    if depth == 0:
        return line_estimate(board, me)  # </script><b id="injected">
    best = None
    for move in adjacent_moves(board):
        value = search(board.play(move), depth - 1, me)
        if best is None or (value > best) == (board.to_move is me):
            best = value
    return best
explorer = explore(trace(search, Board.from_moves("e5"), 2, O))
explorer"""
PRUNED = "explorer = explore(trace(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])))\nexplorer"


def step_through_the_students_search(view):
    line, sentence = view.locator(".ge-source-line.current"), pane(view, "sentence")
    control(view, "into").click()
    expect(sentence).to_contain_text("8 of 80 empty cells touch a stone")
    expect(line).to_contain_text("for move in adjacent_moves(board):")
    expect(view.locator(".ge-waiting")).to_have_count(8)
    for _ in range(4):
        view.locator(".ge-explorer").press("ArrowRight")
    expect(sentence).to_contain_text("looks no deeper")
    expect(line).to_contain_text('return line_estimate(board, me)  # </script><b id="injected">')
    expect(view.locator("#injected")).to_have_count(0)
    expect(view.locator("[data-frame]")).to_have_count(3)
    expect(view.locator('[data-frame="1"]')).to_contain_text(re.compile("MIN.*after d6.*depth 1"))
    expect(pane(view, "board")).to_contain_text("X: 23×1 = 23")
    control(view, "back").click()
    expect(sentence).to_contain_text("X tries c7")
    control(view, "out").click()
    control(view, "out").click()
    expect(sentence).to_have_text("The call after d6 returns −54.")
    control(view, "best").click()
    expect(line).to_contain_text("best = value")
    expect(view.locator('[data-frame="0"]')).to_contain_text("best −54")
    leaf = view.locator('[data-node="2"]')
    expect(leaf).to_have_count(0)
    view.locator('[data-fold="1"]').click()
    leaf.click()
    at_step(view, 5)


def ask_the_room(view):
    sentence, secret = pane(view, "sentence"), view.locator(".ge-node.secret .ge-value")
    view.get_by_role("button", name="Ask the room").click()
    control(view, "question").click()
    expect(sentence).to_have_text("b3 comes back with 8. What does B return?")
    expect(secret).to_have_text("?")
    expect(view.locator('[data-frame="1"]')).not_to_contain_text("3")
    expect(view.locator('[data-bounds="1"], .ge-edge.best, text.ge-bound')).to_have_count(0)
    pane(view, "choices").get_by_role("button", name="12").click()
    expect(sentence).to_have_text("✗ Not “12”. B returns 3: MIN takes the smallest of 3, 12, 8.")
    view.locator(".ge-explorer").press("c")
    expect(sentence).to_have_text("c1 comes back with 2. Does C cut off, or go on?")
    expect(view.locator("[data-cut]")).to_have_count(0)
    view.get_by_role("button", name="Cut off", exact=True).click()
    expect(sentence).to_contain_text("✓ Right. It cuts off: O can hold X to 2 here")
    expect(view.locator("[data-cut]")).to_have_count(2)
    view.get_by_label("Speed").select_option("15")
    view.get_by_role("button", name="Play").click()
    expect(sentence).to_have_text("d1 comes back with 14. Does D cut off, or go on?")
    expect(view.locator('[data-action="play"]')).to_have_text("Play")
    view.locator(".ge-explorer").press("ArrowRight")
    expect(sentence).to_contain_text("It goes on: α = 3 is still below β = 14")


@pytest.mark.slow
def test_in_jupyterlab_and_saved_from_it(lab, page, tmp_path):
    view = lab.run(STUDENT)
    lab.run(f"explorer.save_html({str(tmp_path / 'mine.html')!r});")
    step_through_the_students_search(view)
    assert lab.value("explorer.step, explorer.node.position.last_move == (2, 2)") == "5 True"
    lab.run("explorer.go_to(-1); explorer.unfold('f4')")
    expect(pane(view, "sentence")).to_contain_text("it returns −52")
    view.locator('[data-block][tabindex="0"][aria-label^="f4:"]').click()
    expect(pane(view, "sentence")).to_contain_text("O tries f4")
    page.goto((tmp_path / "mine.html").as_uri())
    step_through_the_students_search(page)


@pytest.mark.slow
def test_the_room_is_asked_in_jupyterlab(lab):
    ask_the_room(lab.run(PRUNED))
    assert lab.value("explorer.predict, explorer.sentence[:10]") == "True It goes on"


@pytest.mark.slow
def test_a_view_that_missed_earlier_steps_sends_for_their_nodes(lab):
    lab.run(STUDENT + ".go_to('f6 e7'); explorer.step_back()")
    view = lab.run("import ipywidgets; ipywidgets.VBox([explorer])")
    expect(view.locator("[data-frame]")).to_have_count(3)
    expect(pane(view, "board").locator("svg")).to_have_attribute(
        "aria-label", re.compile("plays e7")
    )


def test_the_room_is_asked_with_no_kernel(page, tmp_path):
    ask_the_room(opened(page, explore(trace(alphabeta, FIGURE)), tmp_path))


@pytest.mark.slow
def test_the_keys_work_after_any_click_and_never_reach_the_notebook(lab):
    view, keys = lab.run(PRUNED), lab.page.keyboard
    cells, play = lab.page.locator(".jp-Notebook .jp-Cell"), view.locator('[data-action="play"]')
    count = cells.count()

    def choose_a_speed():
        pane(view, "speed").click()
        keys.press("ArrowUp")
        keys.press("Enter")

    def only_look_at_the_speeds():
        pane(view, "speed").click()
        keys.press("Escape")

    clicks = [pane(view, "timeline").click, choose_a_speed, only_look_at_the_speeds]
    for click in [*clicks, control(view, "into").click, view.locator('[data-node="0"]').click]:
        click()
        keys.press("Home")
        at_step(view, 0)
        keys.press("ArrowRight")
        at_step(view, 1)
        keys.press("b")
        at_step(view, 7)
        keys.press("Space")
        expect(play).to_have_text("Pause")
        keys.press("Space")
        expect(play).to_have_text("Play")
        for key in "addx":
            keys.press(key)
    assert cells.count() == count
    dirty = "jupyterapp.shell.currentWidget.context.model.dirty"
    assert lab.page.evaluate(dirty)
    keys.press("Control+s")
    lab.page.wait_for_function(f"!{dirty}")


@pytest.mark.slow
@pytest.mark.parametrize("before", ["x", "Tab"])
def test_ctrl_s_saves_straight_after_another_key(lab, before):
    view, keys = lab.run(PRUNED), lab.page.keyboard
    control(view, "into").click()
    at_step(view, 1)
    dirty = "jupyterapp.shell.currentWidget.context.model.dirty"
    assert lab.page.evaluate(dirty)
    # On a busy page, the next key arrives before any timer has run.
    lab.page.evaluate("() => { window.timer = setTimeout; window.setTimeout = () => 0; }")
    keys.press(before)
    lab.page.evaluate("() => { window.setTimeout = timer; }")
    keys.press("Control+s")
    lab.page.wait_for_function(f"!{dirty}", timeout=30_000)


@pytest.mark.slow
def test_a_pruned_branch_says_why_and_points_to_the_bound(page, tmp_path):
    view = opened(page, explore(trace(alphabeta, FIGURE), at=-1), tmp_path)
    view.locator('[data-cut="c3"]').click()
    expect(pane(view, "sentence")).to_contain_text("X already has 3 elsewhere")
    expect(view.locator('.ge-setter ~ [data-node="1"]')).to_have_count(1)


@pytest.mark.slow
def test_the_window_narrows_and_closes_at_a_cutoff(page, tmp_path):
    view = opened(page, explore(trace(alphabeta, FIGURE), at="a2 c1"), tmp_path)
    expect(view.locator("[data-bounds]")).to_have_text(["α 3β +∞", "α 3β +∞"])
    assert float(view.locator(".ge-open").get_attribute("width")) > 50
    control(view, "cutoff").click()
    expect(view.locator("[data-bounds]")).to_have_text(["α 3β +∞", "α 3β 2"])
    expect(view.locator(".ge-open")).to_have_attribute("width", "0")
    expect(pane(view, "window")).to_contain_text("α > β: closed")


@pytest.mark.slow
def test_the_map_is_to_scale_and_goes_where_it_is_clicked(page, tmp_path):
    board = Board.from_moves("a1")
    plain, pruned = (trace(search, board, 3, **HEURISTIC) for search in (minimax, alphabeta))
    view = opened(page, compare(plain, pruned), tmp_path)
    widths = [each.bounding_box()["width"] for each in view.locator(".ge-map-target").all()]
    assert widths[1] / widths[0] == pytest.approx(len(pruned) / len(plain), abs=0.01)
    expect(pane(view, "map")).to_contain_text(f"{1 - len(pruned) / len(plain):.0%}")
    view.locator('[data-map="1"] [aria-label^="b2:"]').first.click()
    expect(view.locator('[data-side="1"]')).to_have_attribute("aria-pressed", "true")
    expect(pane(view, "sentence")).to_contain_text("O tries b2")
    area = view.locator(".ge-map-target").first.bounding_box()
    page.mouse.click(area["x"] + area["width"] * 0.9, area["y"] + area["height"] - 3)
    expect(view.locator("[data-frame]")).to_have_count(4)
    mark = view.locator(".ge-map-mark").bounding_box()
    assert mark["x"] == pytest.approx(area["x"] + area["width"] * 0.9, abs=12)


PLACES = """() => [...document.querySelectorAll("[data-node]")].map(node =>
    [node.dataset.node, node.parentNode.getAttribute("transform")])"""


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [(FIGURE,), (Board.from_moves("e5 d4"), 2)])
def test_no_node_ever_moves(page, tmp_path, arguments):
    searched = trace(alphabeta, *arguments, **(HEURISTIC if len(arguments) > 1 else {}))
    _, places = opened(page, explore(searched), tmp_path), {}
    for _ in range(min(searched.steps, 120)):
        for node, place in page.evaluate(PLACES):
            assert places.setdefault(node, place) == place
        page.evaluate("document.querySelector('[data-control=into]').click()")
    assert len(places) >= 11


@pytest.mark.slow
def test_play_timeline_zoom_and_pan(page, tmp_path):
    explorer = explore(trace(alphabeta, FIGURE))
    view, last = opened(page, explorer, tmp_path), explorer.trace.steps - 1
    pane(view, "timeline").fill("30")
    at_step(view, 30)
    view.get_by_label("Speed").select_option("15")
    view.get_by_role("button", name="Play").click()
    at_step(view, last)
    root = view.locator('[data-node="0"]')
    before = root.bounding_box()
    view.get_by_label("Zoom in").click()
    zoomed = root.bounding_box()
    page.mouse.move(zoomed["x"] - 150, zoomed["y"])
    page.mouse.down()
    page.mouse.move(zoomed["x"] - 90, zoomed["y"], steps=3)
    page.mouse.up()
    assert zoomed["width"] > before["width"]
    assert root.bounding_box()["x"] == pytest.approx(zoomed["x"] + 60, abs=1)


def test_the_first_click_on_the_other_search_stays_at_the_difference(page, tmp_path):
    view = opened(page, compare(trace(minimax, FIGURE), trace(alphabeta, FIGURE)), tmp_path)
    expect(pane(view, "comparison")).to_contain_text("both visited: 11 · only #1: 2 · only #2: 0")
    expect(view.locator(".ge-rival", has_text="only #1")).to_have_count(2)
    view.locator('[data-side="1"]').click()
    expect(pane(view, "sentence")).to_contain_text("cannot matter")
    expect(view.locator(".ge-node.ghost text")).to_have_text(["4", "6"])
    page.keyboard.press("Home")
    view.get_by_role("button", name="First difference").click()
    expect(pane(view, "sentence")).to_contain_text("cannot matter")


@pytest.mark.slow
def test_a_lecturers_tree_has_its_names_shapes_and_probabilities(page, tmp_path):
    branches = {"safe": [4, [1, 2]], "risk": Chance([(1 / 3, 9), (2 / 3, 0)])}
    tree = Tree(branches, root="min", names=["Ghost", "P", "Dice", "Q"])
    view = opened(page, explore(trace(expectimax, tree), at=-1), tmp_path)
    assert "board" not in shown_panes(view)
    expect(view.locator(".ge-name")).to_have_text(["Ghost", "P", "Dice", "Q"])
    expect(view.locator(".ge-chance")).to_contain_text(["1/3", "2/3"])
    expect(view.locator('[data-role="chance"] circle')).to_have_count(1)
    for role, direction in (("max", 1), ("min", -1)):
        points = view.locator(f'[data-role="{role}"] polygon').first.get_attribute("points")
        (_, tip), (half, base), _ = (map(float, point.split(",")) for point in points.split())
        assert (base - tip) / (2 * half) == pytest.approx(
            direction * shapes.HEIGHT / shapes.WIDTH, abs=0.02
        )


def test_labels_stay_text(page, tmp_path):
    searched = trace(minimax, NastyNim(2))
    view = opened(page, compare(searched, searched, names=(NASTY, "</title>")), tmp_path)
    expect(pane(view, "board")).to_have_text(f"{NASTY} 2")
    expect(view.locator(".ge-move").first).to_have_text('<i>&"1\\')
    expect(view.locator("#injected, i")).to_have_count(0)


def test_its_styles_leave_a_still_picture_on_the_same_page_alone(page):
    searched = trace(alphabeta, FIGURE)
    page.set_content(explore(searched).to_html())
    page.evaluate(
        "svg => document.body.insertAdjacentHTML('beforeend', svg)", draw_tree(searched).svg
    )
    widths = page.locator("body > svg .ge-edge").evaluate_all(
        "edges => edges.map(edge => getComputedStyle(edge).strokeWidth)"
    )
    assert widths.count("3px") == 2  # the principal variation

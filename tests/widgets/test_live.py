"""Every widget appears on a slow machine, says when it is dead, and cleans up after itself."""

import threading

import ipywidgets
import pytest
from browser import LAPTOP, Lab
from IPython.core.interactiveshell import InteractiveShell
from playwright.sync_api import expect

import gomoku_edu
from gomoku_edu.running import platform

WIDGETS = {
    "play(depth=1)": ".ge-board svg",
    "replay(Record(Board(), 'e5 d4'), depth=2)": ".ge-board svg",
    "heuristic_lab()": ".ge-board svg",
    "pruning_lab(depth=1)": ".ge-board svg",
    "practice()": ".ge-sheet svg",
    "explore(trace(minimax, Tree([1, 2])))": ".ge-explorer",
}
ENDLESS = """
class Endless(Controller):
    def next_move(self, game):
        import time
        while True:
            time.sleep(0.01)
panels = [*globals().get("panels", []), play(x=Endless)]
"""
# anywidget gives a script two seconds to load. This makes the time run out on any machine.
NO_TIME = "const timeout = AbortSignal.timeout; AbortSignal.timeout = () => timeout(0); 0"
LATE_FRAMES = "window.requestAnimationFrame = paint => setTimeout(paint, 500); 0"


@pytest.fixture
def own_lab(lab, browser):
    """A second notebook, which a test may slow down, restart or reopen."""
    page = browser.new_page(viewport=LAPTOP)
    own = Lab(page, lab.url, lab.folder)
    own.run("from gomoku_edu import *")
    yield own
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()


@pytest.fixture
def shell(tmp_path):
    running = InteractiveShell.instance(ipython_dir=str(tmp_path))
    yield running
    running.cleanup()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("source", WIDGETS)
def test_closing_a_widget_closes_all_its_parts(source):
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    try:
        widget = eval(source, {name: getattr(gomoku_edu, name) for name in gomoku_edu.__all__})
        assert not hasattr(widget, "wait") or widget.wait(120)
    finally:
        ipywidgets.Widget.on_widget_constructed(None)
    widget.close()
    assert len(made) > 1 and [part for part in made if part.comm] == []


def test_running_a_cell_again_stops_its_ai_and_no_other(shell):
    for cell in ("one", "two", "one"):
        shell.run_cell(f"from gomoku_edu import *{ENDLESS}", cell_id=cell).raise_error()
    stopped = [panel.wait(0) for panel in shell.user_ns["panels"]]
    for panel in shell.user_ns["panels"]:
        panel.close()
    assert stopped == [True, False, False]


@pytest.mark.slow
def test_clearing_the_output_stops_the_ai(lab):
    output = lab.run(f"{ENDLESS}panels[-1]")
    expect(output.get_by_role("status")).to_contain_text("thinking")
    lab.command("notebook:clear-all-cell-outputs")
    assert lab.value("panels[-1].wait(0)") == "True"


@pytest.mark.slow
def test_widgets_appear_and_answer_on_a_slow_machine(own_lab):
    page = own_lab.page
    page.evaluate(NO_TIME)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    outputs = [own_lab.run(source) for source in WIDGETS]
    for output, picture in zip(outputs, WIDGETS.values(), strict=True):
        expect(output.locator(picture).first).to_be_visible(timeout=120_000)
        expect(output.locator(".ge-still")).to_be_hidden()
    outputs[0].locator('[data-cell="e5"]').click()
    expect(outputs[0].locator('[data-stone="O"]')).to_have_count(1, timeout=120_000)


@pytest.mark.slow
def test_what_a_cell_prints_is_read_before_a_slow_page_paints_it(own_lab):
    own_lab.page.evaluate(LATE_FRAMES)
    assert own_lab.value("6 * 7") == "42"
    with pytest.raises(AssertionError, match="careful"):
        own_lab.run("import sys; print('careful', file=sys.stderr)")


@pytest.mark.slow
def test_a_dead_panel_says_so_and_a_reopened_one_is_a_still_picture(own_lab):
    page = own_lab.page
    output = own_lab.run("play(Board.from_moves('e5 d4'))")
    expect(output.locator(".ge-board svg")).to_be_visible()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(output.get_by_role("alert")).to_contain_text("This panel has stopped")
    own_lab.command("docmanager:save")
    Lab(page, own_lab.url, own_lab.folder, own_lab.name)
    expect(output.get_by_text("model not found")).to_be_attached()
    expect(output.get_by_text("model not found")).to_be_hidden()
    expect(output.get_by_text("from its first cell")).to_be_visible()
    assert output.locator("img").evaluate("image => image.naturalWidth") > 300


@pytest.mark.timeout(300, method="thread")  # with no threads, the work takes the alarm signal
def test_a_game_and_its_reasons_need_no_threads(shell, monkeypatch):
    monkeypatch.setattr(platform, "IN_COLAB", True)
    monkeypatch.setattr(threading, "Timer", None)
    for source in [
        "from gomoku_edu import *; panel = play(depth=2)",
        "panel.move('e5')",
        "panel.why_not('a1')",
        "panel.open_tree('d4')",
        "review = replay(panel.game, depth=2)",
    ]:
        shell.run_cell(source).raise_error()
    panel, review = shell.user_ns["panel"], shell.user_ns["review"]
    assert "After a1" in panel.explanation and panel.explorer.node.path == ((5, 3),)
    assert len(review.values) == 3

"""In JupyterLab as users start it, a stopped panel says so, and one click brings it back."""

import shutil
import uuid

import nbformat
import pytest
from browser import LAPTOP, TOKEN, cell, jupyter_lab, stones
from morning import (
    LONG,
    REVIVE,
    a_day_and_the_next_morning,
    choose,
    revive,
    run_all,
    save,
    shut_down,
    wait_until_idle,
)
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from gomoku_edu.course.lessons import lessons_folder

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
IMPORT, GAME = "from gomoku_edu import *", "play(depth=1)"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("morning")
    with jupyter_lab(folder, ordinary=True) as url:
        yield url, folder


@pytest.fixture
def tab(browser, server):
    """A page whose `open` shows a shipped notebook, or a new one of these cells."""
    url, folder = server
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: dialog.accept())

        def open_notebook(*cells, name=None, app="lab/tree", metadata=KERNEL):
            if name:
                shutil.copy(lessons_folder() / name, folder)
            else:
                name = f"{uuid.uuid4().hex}.ipynb"
                cells = [new_code_cell(each) if isinstance(each, str) else each for each in cells]
                nbformat.write(new_notebook(cells=cells, metadata=metadata), folder / name)
            page.reopen = lambda: page.goto(f"{url}/{app}/{name}?token={TOKEN}&reset")
            page.reopen()

        def ask_server(method, action=""):
            for kernel in context.request.get(f"{url}/api/kernels?token={TOKEN}").json():
                address = f"{url}/api/kernels/{kernel['id']}{action}?token={TOKEN}"
                assert context.request.fetch(address, method=method).ok

        page.open, page.ask_server = open_notebook, ask_server
        yield page
        ask_server("DELETE")


@pytest.fixture(scope="module")
def executed():
    """A notebook that was run somewhere else."""
    notebook = new_notebook(cells=[new_code_cell(IMPORT), new_code_cell(GAME)], metadata=KERNEL)
    return NotebookClient(notebook).execute()


def nth(page, index):
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def play_a_move(panel, name="e5", then=2):
    cell(panel, name).click()
    expect(stones(panel)).to_have_count(then)


@pytest.mark.parametrize("name", ["lecture-2-pruning.ipynb", "03-minimax.ipynb"])
def test_one_click_brings_back_a_shipped_notebook(tab, name):
    tab.open(name=name)
    a_day_and_the_next_morning(tab, tab.reopen)
    assert tab.evaluate("typeof jupyterapp") == "undefined"


def test_an_old_error_is_passed_and_a_new_one_costs_no_picture(tab):
    once = "open('lock', 'x').close(); board = Board()"  # the second time, it raises
    failing = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    tab.open(IMPORT, failing, once, GAME, "play(board, depth=1)", "print('never asked for')")
    run_all(tab)
    shut_down(tab)
    save(tab)
    tab.reopen()
    nth(tab, 3).get_by_role("button", name=REVIVE).click()
    notice = tab.locator(".ge-reviving")
    expect(notice).to_contain_text("This cell raised an error", timeout=LONG)
    expect(nth(tab, 2).get_by_text("FileExistsError").last).to_be_in_viewport()
    expect(tab.locator(".ge-still img")).to_have_count(2)
    notice.get_by_role("button", name="Go on").click()
    expect(nth(tab, 4)).to_contain_text("NameError")
    expect(nth(tab, 4).get_by_role("img", name="The panel as it first was")).to_be_visible()
    expect(nth(tab, 5).locator(".jp-InputPrompt")).to_have_text("[6]:")  # as it was saved
    play_a_move(nth(tab, 3))
    expect(notice).to_have_count(0)


def test_folded_cells_are_run_and_a_game_that_is_going_on_is_not(tab):
    heading = new_markdown_cell("# A", metadata={"jp-MarkdownHeadingCollapsed": True})
    hidden = new_code_cell("depth = 1", metadata={"jupyter": {"source_hidden": True}})
    games = [f"{IMPORT}\n{GAME}", "play(board, depth=depth)"]
    tab.open(heading, f"{IMPORT}\nboard = Board()", new_markdown_cell("# B"), hidden, "", *games)
    run_all(tab)
    shut_down(tab)
    nth(tab, 5).locator(".cm-content").click()
    tab.keyboard.press("Control+Enter")
    expect(nth(tab, 5).locator(".ge-dead")).to_have_count(0)
    play_a_move(nth(tab, 5))
    revive(nth(tab, 6))
    play_a_move(nth(tab, 6))
    play_a_move(nth(tab, 5), "a1", then=4)


def test_a_click_during_a_long_cell_stops_the_rest(tab, server):
    wait = "import os, time\nwhile os.path.exists('wait'): time.sleep(0.05)"
    tab.open(IMPORT, wait, GAME)
    run_all(tab)
    shut_down(tab)
    (server[1] / "wait").touch()
    tab.get_by_role("button", name=REVIVE).click()
    expect(nth(tab, 1).locator(".jp-InputPrompt")).to_have_text("[*]:", timeout=LONG)
    expect(tab.locator(".jp-Notebook")).not_to_have_css("opacity", "1")
    nth(tab, 0).locator(".cm-content").click()
    expect(tab.locator(".ge-reviving")).to_have_count(0)
    expect(tab.locator(".jp-Notebook")).to_have_css("opacity", "1")
    (server[1] / "wait").unlink()
    wait_until_idle(tab)
    tab.keyboard.type("  # typed")
    expect(nth(tab, 0)).to_contain_text("# typed")
    expect(nth(tab, 2).locator(".ge-dead")).to_be_visible()


def test_a_panel_outlives_a_lost_connection_but_no_end_of_its_python(tab):
    links, is_cut = [], False

    def connect(link):
        if is_cut:
            link.close(code=4000)
        else:
            links.append((link, link.connect_to_server()))

    tab.route_web_socket("**/api/kernels/**", connect)
    tab.open(f"{IMPORT}\n{GAME}", "'a cell that was never run, and so is not trusted'")
    wait_until_idle(tab)
    choose(tab, "Run", "Run Selected Cell")
    panel = nth(tab, 0)
    play_a_move(panel)
    is_cut = True
    for end in [end for link in links for end in link]:
        end.close(code=4000)
    expect(panel.get_by_role("alert")).to_contain_text("lost its connection")
    is_cut = False
    expect(panel.get_by_role("alert")).to_have_count(0, timeout=LONG)
    play_a_move(panel, "a1", then=4)

    def restart():
        choose(tab, "Kernel", "Restart Kernel…")
        tab.get_by_role("button", name="Confirm Kernel Restart").click()

    def change():
        choose(tab, "Kernel", "Change Kernel…")
        tab.locator(".jp-Dialog select").select_option(label="No Kernel")
        tab.get_by_role("button", name="Select Kernel").click()

    ask = tab.ask_server
    for end in (restart, lambda: ask("POST", "/restart"), lambda: ask("DELETE"), change):
        end()
        expect(panel.get_by_role("alert")).to_contain_text("This panel has stopped")
        revive(panel)
        play_a_move(panel)


def test_a_viewer_shows_the_advice_and_no_button(page, executed):
    still = executed.cells[1].outputs[-1].data["text/html"]
    page.set_content(f'<body class="jp-Notebook"><div class="jp-Cell">{still}')  # as nbconvert has
    expect(page.get_by_text("run the notebook from its first cell")).to_be_visible()
    expect(page.get_by_text(REVIVE)).to_be_attached()
    expect(page.get_by_text(REVIVE)).to_be_hidden()


def test_a_notebook_from_another_computer_shows_its_picture_and_asks_first(tab, executed):
    tab.open(*executed.cells)
    expect(nth(tab, 1).locator(".ge-still img")).to_have_js_property("complete", True)
    assert nth(tab, 1).locator(".ge-still img").evaluate("image => image.naturalWidth") > 300
    wait_until_idle(tab)
    tab.get_by_role("button", name=REVIVE).click()
    tab.get_by_role("button", name="Run Once").click()
    play_a_move(nth(tab, 1))


def test_a_panel_that_was_saved_with_its_state_does_not_look_alive(tab, executed):
    tab.open(*executed.cells, metadata=executed.metadata)
    wait_until_idle(tab)
    choose(tab, "View", "Activate Command Palette")
    tab.locator(".lm-CommandPalette-input").fill("Trust Notebook")
    tab.locator(".lm-CommandPalette-item", has_text="Trust Notebook").click()
    tab.get_by_role("button", name="Confirm Trusting this notebook").click()
    expect(nth(tab, 1).get_by_role("alert")).to_contain_text("This panel has stopped")
    revive(nth(tab, 1))
    play_a_move(nth(tab, 1))


def test_the_click_works_in_notebook_7(tab):
    pytest.importorskip("notebook", minversion="7")
    tab.open(IMPORT, GAME, app="notebooks")
    run_all(tab)
    shut_down(tab)
    revive(nth(tab, 1))
    play_a_move(nth(tab, 1))

"""A student's visits to a real site: the ways in, and that no work is lost."""

import io
import json
import zipfile

import pytest
from browser import LAPTOP
from classroom import RIGHT, grade, gradebook, hand_in, place, read, write
from lite import LONG, PHONE, SUB_PATH, Lite, press, visitor
from morning import a_day_and_the_next_morning
from playwright.sync_api import expect

from gomoku_edu.cli import main

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
CONTEXT = "jupyterapp.shell.currentWidget.context"
LESSON = "03-minimax.ipynb"
# Playwright's tabs are always in view. This one is hidden, and paints nothing, until `reveal()`.
BACKGROUND_TAB = """{
    const { requestAnimationFrame: paint, cancelAnimationFrame: cancel } = window;
    let held = new Map(), id = 1e9;
    const get = () => (held ? "hidden" : "visible");
    Object.defineProperty(Document.prototype, "visibilityState", { get });
    window.requestAnimationFrame = (draw) => (held ? held.set(++id, draw) && id : paint(draw));
    window.cancelAnimationFrame = (id) => held?.delete(id) || cancel(id);
    window.reveal = () => {
        held.forEach((draw) => paint(draw));
        held = null;
        document.dispatchEvent(new Event("visibilitychange"));
    };
}"""


@pytest.fixture
def visit(root, browser):
    with visitor(browser, root, viewport=LAPTOP, has_touch=True) as (context, url, _):
        yield context, url


def downloaded(within, button):
    with within.page.expect_download() as download:
        press(within, button)
    return download.value.path().read_bytes()


def opened(visit, name):
    """A tab with this file in front. Python may still be starting."""
    page = visit[0].new_page()
    page.goto(f"{visit[1]}lab/index.html?path={name}")
    page.wait_for_function(
        f"name => window.jupyterapp?.shell.currentWidget?.context?.base && {CONTEXT}.path === name",
        arg=name,
    )
    return page


def change(page, script):
    """Run a script on the open document's `model`, and save it."""
    page.evaluate(f"async () => {{ const model = {CONTEXT}.model.sharedModel; {script} }}")
    page.evaluate(f"{CONTEXT}.save()")


def stored(page, name):
    get = "async name => jupyterapp.serviceManager.contents.get(name, {content: true})"
    return page.evaluate(get, name)["content"]


def sources(page, name=LESSON):
    return ["".join(cell["source"]) for cell in stored(page, name)["cells"]]


def test_play_gives_a_whole_board_with_no_key_pressed(visit):
    page = visit[0].new_page()
    page.goto(visit[1])
    expect(page.locator("nav b")).to_have_text(["Play", "The lessons", "Check my program"])
    expect(page.get_by_role("link", name="3. Minimax")).to_have_attribute(
        "href", f"lab/index.html?path={LESSON}"
    )
    page.locator("nav a").first.click()
    expect(page.locator(".ge-board svg")).to_be_in_viewport(ratio=0.99, timeout=LONG)


def test_play_and_a_lesson_open_in_a_tab_in_the_background(visit):
    page = visit[0].new_page()
    page.add_init_script(BACKGROUND_TAB)
    page.goto(f"{visit[1]}lab/index.html?play")
    expect(page.locator(".ge-board svg")).to_be_attached(timeout=LONG)
    page.evaluate("reveal()")
    expect(page.locator(".ge-board svg")).to_be_in_viewport(ratio=0.99)

    page.goto(f"{visit[1]}lab/index.html?path={LESSON}")  # the start page comes back too
    expect(page.locator(".jp-NotebookPanel")).to_have_count(2, timeout=LONG)
    page.evaluate("reveal()")
    lesson = page.get_by_role("tabpanel", name=LESSON)
    expect(lesson.locator(":focus")).to_be_attached()
    expect(lesson.get_by_role("button", name="Run this cell").first).to_be_visible()
    press(page, "Reset this lesson")
    expect(page.locator("#ge-dialog")).to_contain_text(f"{LESSON} goes back")


def test_at_phone_width_a_tap_runs_a_cell_and_the_numbers_and_the_root_show(visit):
    page = visit[0].new_page()
    page.set_viewport_size(PHONE)
    Lite(page, visit[1])
    page.get_by_role("button", name="Run this cell").first.tap()
    page.locator('.ge-board [data-cell="e5"]').tap()
    expect(page.locator('.ge-board [data-stone="O"]')).to_have_count(1, timeout=LONG)
    press(page, "Why this move?")
    expect(page.locator(".ge-board [data-value]")).to_have_count(8, timeout=LONG)
    page.locator(".jp-Cell", has_text="draw_tree(search)").get_by_role(
        "button", name="Run this cell"
    ).tap()
    expect(page.locator(".ge-start")).to_be_attached(timeout=LONG)
    page.wait_for_function("""() => {
        const start = document.querySelector(".ge-start"), frame = start.parentNode;
        const x = start.getBoundingClientRect().x - frame.getBoundingClientRect().x;
        return frame.scrollLeft > 0 && Math.abs(x - frame.clientWidth / 2) < 5;
    }""")
    expect(page.get_by_role("button", name="Download my work")).to_be_in_viewport(ratio=1)


def test_an_answer_from_one_tab_survives_typing_in_another(visit):
    one, other = opened(visit, LESSON), opened(visit, LESSON)
    before = sources(one)
    other.locator(".jp-CodeCell .cm-content").first.click()
    change(one, "model.cells.at(-2).setSource('my answer')")
    other.keyboard.type(" # typed in the other tab, with many spaces in it", delay=120)
    other.wait_for_function(f"!{CONTEXT}.model.dirty")
    after = sources(other)
    assert after[-2] == "my answer" and len(after) == len(before)
    assert sum("# typed in the other tab, with many spaces in it" in each for each in after) == 1
    expect(other.locator(".jp-Dialog")).to_have_count(0)

    add = "model.insertCell(2, {cell_type: 'code', source: 'new'}); model.deleteCell(4);"
    other.evaluate(f"{CONTEXT}.model.sharedModel.cells[0].setSource('mine')")
    change(one, f"{add} model.cells[0].setSource('theirs')")
    change(other, "")
    change(one, "")
    first, second, *rest = sources(one)
    assert {first, second.split("\n")[-1]} == {"mine", "theirs"} and "other tab" in second
    assert rest == [after[1], "new", after[2], *after[4:]]


def test_two_tabs_keep_both_versions_of_a_file_and_of_an_old_notebook(visit):
    first = opened(visit, LESSON)
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in "abc"]
    old = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2}
    save = "([name, file]) => jupyterapp.serviceManager.contents.save(name, file)"
    first.evaluate(save, ["old.ipynb", {"type": "notebook", "format": "json", "content": old}])
    first.evaluate(save, ["mine.py", {"type": "file", "format": "text", "content": "x"}])
    one = opened(visit, "old.ipynb")
    other = opened(visit, "old.ipynb")
    change(one, "model.cells[0].setSource('A')")
    change(other, "model.cells[2].setSource('C')")
    assert {"A", "b", "C"} <= set(sources(one, "old.ipynb")) and len(sources(one, "old.ipynb")) < 5
    one.close(), other.close()
    one, other = opened(visit, "mine.py"), opened(visit, "mine.py")
    change(one, "model.setSource('one')")
    change(other, "model.setSource('other')")
    names = [each["name"] for each in stored(one, "") if each["name"].startswith("mine")]
    assert sorted(stored(one, name) for name in names) == ["one", "other"]


def test_work_is_downloaded_offline(visit):
    page = opened(visit, LESSON)
    page.wait_for_function(f"{CONTEXT}.sessionContext.isReady")
    visit[0].set_offline(True)
    page.evaluate(f"{CONTEXT}.model.sharedModel.cells[0].setSource('my answer')")
    work = zipfile.ZipFile(io.BytesIO(downloaded(page.locator("#ge-bar"), "Download my work")))
    assert b"my answer" in work.read(LESSON)
    assert b"my answer" in downloaded(page.locator("#ge-bar"), "Download this notebook")


def test_with_no_service_worker_a_saved_game_is_offered_as_a_download(visit):
    page = visit[0].new_page()
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    lite = Lite(page, visit[1])
    panel = lite.run("from gomoku_edu import *", "play(DumbAI(Player.O))")
    panel.locator('.ge-board [data-cell="e5"]').tap()
    expect(panel.locator('.ge-board [data-stone="O"]')).to_have_count(1, timeout=LONG)
    press(panel, "Save")
    expect(page.locator("#ge-notice")).to_contain_text("my-game.sgf is not kept")
    expect(panel).to_contain_text("This window cannot keep files")
    assert b";B[ee]" in downloaded(page.locator("#ge-notice"), "Download it")
    asking = lite.begin("while True:\n    try: input()\n    except: pass")
    expect(asking).to_contain_text("input() cannot work in this window", timeout=LONG)


def test_work_survives_is_downloaded_and_is_reset(visit, root, course):
    lite = Lite(visit[0].new_page(), visit[1])
    page, handout = lite.page, course / "release/quiz/quiz.ipynb"
    lite.command("docmanager:open", path="quiz.ipynb")
    page.wait_for_function("jupyterapp.shell.currentWidget.context.isReady")
    type_in = """([n, text]) =>
        jupyterapp.shell.currentWidget.content.model.cells.get(n).sharedModel.setSource(text)"""
    for name, answer in RIGHT.items():
        page.evaluate(type_in, [place(read(handout), name), answer])
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")  # by itself

    newer = read(handout)
    newer["cells"][0]["source"] = "# A newer quiz"
    newer = write(root / "quiz.ipynb", newer)
    assert main(["site", str(root / SUB_PATH), str(newer), "--overwrite"]) == 0
    lite.visit("quiz.ipynb")
    expect(page.locator("#ge-bar")).to_contain_text("A newer edition", timeout=LONG)

    hand_in(course, "sample", downloaded(page.locator("#ge-bar"), "Download this notebook"))
    assert grade(course) == 0 and gradebook(course)["sample"]["total"] == "15"

    press(page.locator("#ge-bar"), "Reset this lesson")
    press(page.locator("#ge-dialog"), "Reset, and keep a copy")
    expect(page.locator("#ge-dialog")).to_contain_text("Your earlier work is in", timeout=LONG)
    press(page.locator("#ge-dialog"), "Close")
    expect(page.locator(".jp-Notebook:visible")).to_contain_text("A newer quiz")
    expect(page.locator("#ge-bar")).not_to_contain_text("A newer edition")
    work = zipfile.ZipFile(io.BytesIO(downloaded(page.locator("#ge-bar"), "Download my work")))
    [copy] = [name for name in work.namelist() if name.startswith("quiz (my copy")]
    assert b"x + x" in work.read(copy) and b"x + x" not in work.read("quiz.ipynb")
    assert json.loads(work.read(copy))["metadata"]["kernelspec"]["name"] == "python3"


def test_one_click_brings_a_lesson_back_after_a_shut_down_and_on_the_next_visit(visit):
    page = Lite(visit[0].new_page(), visit[1], LESSON).page
    a_day_and_the_next_morning(page, reopen=page.reload)

"""The page check/ of a real site, in Chromium, from a sub-path, with no other host in reach."""

import json
from pathlib import Path

import pytest
from browser import LAPTOP
from lite import LONG, PHONE, press, visitor
from playwright.sync_api import expect
from row_programs import GAME_LOOP, SLIPS, line_of, program

from gomoku_edu.course.site.pages import PAGE

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
SAMPLE = Path(__file__).parents[2] / "data/check-page-1.json"
FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"


class CheckPage:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address)
        self.editor, self.status = self.page.locator(".cm-content"), self.page.locator("#status")
        self.marked = self.page.locator(".cm-lineNumbers .marked")
        self.report = self.page.frame_locator("iframe[title=Report]").locator("body")
        self.explorer = self.page.frame_locator("iframe[title=Explorer]").locator(".ge-explorer")

    def paste(self, text, call=""):
        self.editor.press("ControlOrMeta+a")
        self.editor.evaluate(
            """(editor, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                editor.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
            }""",
            text,
        )
        self.page.locator("#call").fill(call)

    def run(self, button="Check"):
        press(self.page, button)
        return self.outcome()

    def outcome(self):
        expect(self.page.locator("#stop")).to_be_disabled(timeout=LONG)
        return self.status.get_attribute("data-state")

    def link(self):
        press(self.page, "Copy link")
        expect(self.page.locator("#notice input")).to_be_visible()
        return self.page.locator("#notice input").input_value()


@pytest.fixture
def visit(root, browser):
    with visitor(browser, root, viewport=LAPTOP, has_touch=True) as visit:
        yield visit


@pytest.fixture
def check(visit):
    return CheckPage(visit[0], f"{visit[1]}check/")


def mend_marked_line(check, text):
    """By keyboard, from where the page has put the cursor."""
    press(check.page, f"Go to line {check.marked.inner_text()}")
    check.page.keyboard.press("Shift+End")
    check.page.keyboard.insert_text(text)
    expect(check.marked).to_have_count(0)
    check.page.keyboard.press("ControlOrMeta+Enter")


def test_homework_with_a_loop_goes_from_paste_to_line_to_pass(check, visit):
    right, wrong, _ = SLIPS["the minimum"]
    text = program().replace(right, wrong) + GAME_LOOP
    check.paste(text)
    assert check.run() == "failed"
    expect(check.marked).to_have_text(str(line_of(program(), right)))
    expect(check.marked).to_be_in_viewport()
    expect(check.report).to_contain_text("Look at search")
    press(check.page, "Step through")
    before = check.explorer.locator('[data-pane="sentence"]').inner_text()
    check.explorer.locator('[data-control="into"]').tap()
    expect(check.explorer.locator('[data-pane="sentence"]')).not_to_have_text(before)
    mend_marked_line(check, right)
    assert check.outcome() == "passed"
    assert not [path for path in visit[2] if path.suffix == ".whl" or "jlab" in path.name]


def test_a_numpy_connect_four_goes_from_paste_to_line_to_pass(check):
    text = (PAGE / "check/examples/connect-four.txt").read_text(encoding="utf-8")
    check.paste(text)
    assert check.run() == "failed"
    expect(check.marked).to_have_text(str(line_of(text, "best = np.inf") + 2))
    mend_marked_line(check, "child = drop(board, col, HUMAN)")
    assert check.outcome() == "passed"


def test_at_phone_width_an_example_is_checked_by_touch(check):
    check.page.set_viewport_size(PHONE)
    expect(check.page.locator("#check")).to_be_in_viewport(ratio=1)
    press(check.page, "Try an example")
    expect(check.report.locator(".ge-marked")).to_contain_text("score = minimax", timeout=LONG)
    expect(check.page.locator("#show-line")).to_be_in_viewport()
    assert check.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_tree_is_drawn_and_anything_is_stopped(check):
    for endless in ("sum(range(10**15))", "while True:\n    try: input()\n    except: pass"):
        check.paste(f"{FIB}{endless}\nsum(range(10**15))", "fib(3)")
        press(check.page, "Draw the tree")
        expect(check.status).to_contain_text("Loading", timeout=LONG)
        press(check.page, "Stop")
        expect(check.status).to_have_text("Stopped.")
    check.paste(FIB, "fib(5)")
    assert check.run("Draw the tree") == "drawn"
    expect(check.explorer).to_contain_text("15 calls")
    expect(check.page.locator("iframe[title=Python]")).to_have_count(1)  # only the next job's


def test_a_missing_module_is_explained_and_then_added(check):
    check.paste("from helpers import *\n" + program())
    assert check.run() == "untested"
    expect(check.report).to_contain_text("This site has NumPy")
    expect(check.marked).to_have_text("1")
    helpers = {"name": "helpers.py", "mimeType": "text/plain", "buffer": FIB.encode()}
    check.page.set_input_files("#picker", helpers)
    expect(check.page.locator("#files button")).to_have_count(2, timeout=LONG)
    check.page.locator("#call").fill("fib(2)")
    assert check.run("Draw the tree") == "drawn"


def test_dropped_files_import_each_other_and_the_right_one_is_marked(check):
    right, wrong, _ = SLIPS["a diagonal"]
    rules, _, search = program().replace(right, wrong).partition("def estimate")
    files = {
        "rules.py": list(f"# Spielbrett für Zoë\r\n{rules}".encode("utf-16")),
        "game.py": list(f"from rules import *\ndef estimate{search}{GAME_LOOP}".encode()),
    }
    check.editor.evaluate(
        """(editor, files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of Object.entries(files)) {
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            }
            editor.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        files,
    )
    expect(check.page.locator("#main")).to_have_value("game.py", timeout=LONG)
    assert check.run() == "failed"
    expect(check.page.locator("#files [aria-pressed=true]")).to_have_text("rules.py")
    expect(check.marked).to_have_text(str(line_of(rules, wrong) + 1))
    expect(check.editor).to_contain_text("für Zoë")


def test_text_survives_a_reload_an_example_and_a_second_tab(check, visit):
    check.paste("mine = 1", "f(1)")
    check.page.reload()
    expect(check.editor).to_have_text("mine = 1")
    expect(check.page.locator("#call")).to_have_value("f(1)")
    other = CheckPage(visit[0], check.page.url)
    expect(other.editor).to_have_text("mine = 1")
    check.paste("mine = 2")
    other.paste("mine = 3")
    check.page.select_option("#programs", "nim")
    expect(check.editor).to_contain_text("Nim")
    texts = set()
    for number in range(2):
        own = check.page.locator('optgroup[label="Your programs"] option').nth(number)
        check.page.select_option("#programs", own.get_attribute("value"))
        texts.add(check.editor.inner_text())
    assert texts == {"mine = 2", "mine = 3"}


def test_what_format_1_stored_still_opens(check, visit):
    sample = json.loads(SAMPLE.read_bytes())
    check.page.evaluate(
        "kept => (sessionStorage.clear(), Object.assign(localStorage, kept))", sample["kept"]
    )
    check.page.reload()
    expect(check.editor).to_contain_text("kept = 'é'")
    check.page.goto(f"{visit[1]}check/{sample['link']}")
    expect(check.editor).to_contain_text("linked = 'é'")
    check.page.goto(f"{visit[1]}check/{sample['link'][:-9]}")
    expect(check.page.locator("#notice")).to_contain_text("cut short")


# It returns the names of what it could reach, and leaves a mark for the next program to find.
NOSY = """
def reached(n):
    import js
    def fetch():
        request = js.XMLHttpRequest.new()
        request.open("GET", ADDRESS, False)
        request.send()
    ways = dict(db=lambda: js.indexedDB.open("work"), site=fetch, mark=lambda: js.left_behind)
    for name, reach in list(ways.items()):
        try:
            reach()
        except Exception:
            del ways[name]
    js.left_behind = 1
    return f"{list(ways)} from {js.origin}"
def f(n):
    return f(n - 1) if n else reached(n)
"""


def test_a_link_runs_only_when_asked_and_cannot_reach_the_sites_work(check, visit):
    context, url, sent = visit
    check.paste(f"ADDRESS = '{url}course/course.json'{NOSY}", "f(1)")
    link = check.link()
    check.paste("mine = 1")
    kept = check.page.evaluate("({...localStorage})")
    opened = CheckPage(context, link)
    expect(opened.editor).to_contain_text("left_behind")
    expect(opened.status).to_have_text("Ready.", timeout=LONG)
    expect(opened.page.locator("#help")).to_be_visible()
    for _ in range(2):
        assert opened.run("Draw the tree") == "drawn"
        expect(opened.explorer).to_contain_text("[] from null")
    assert "course.json" not in [path.name for path in sent]
    # What Python sends back could be forged, so it is shown with no origin either.
    assert opened.explorer.evaluate("origin") == "null"
    assert check.page.evaluate("({...localStorage})") == kept

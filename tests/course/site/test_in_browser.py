"""A real site in Chromium, from a sub-path, with every other host out of reach.

The tests share one page, as Python takes a while to start in it.
"""

import io
import json
import re
import zipfile
from base64 import b64decode
from urllib.parse import urlsplit

import pytest
from browser import KERNEL, LAPTOP
from classroom import RIGHT, grade, gradebook, hand_in, make_quiz_course, place, read, write
from lite import SUB_PATH, Lite, hosted, problems, run_lesson, with_solutions
from playwright.sync_api import expect

from gomoku_edu.cli import main
from gomoku_edu.course.lessons import FIRST_LESSON, lessons_folder

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
LONG = 240_000  # milliseconds: only a hang takes so long
STUBBORN = "while True:\n    try:\n        while True: pass\n    except: pass"
MINIMAX = """
def mine(tree, me):
    if tree.is_over:
        return tree.utility(me)
    values = [mine(tree.play(move), me) for move in tree.legal_moves()]
    return max(values) if tree.to_move is me else min(values)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_quiz_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def root(tmp_path_factory, course):
    root = tmp_path_factory.mktemp("host")
    assert main(["site", str(root / SUB_PATH), str(course / "release/quiz/quiz.ipynb")]) == 0
    return root


@pytest.fixture(scope="module")
def site(root, browser):
    """The page that the link opens."""
    asked = []
    with hosted(root) as (url, _), browser.new_context(viewport=LAPTOP, has_touch=True) as context:
        elsewhere = re.compile(f"^https?://(?!{re.escape(urlsplit(url).netloc)}/)")
        context.route(elsewhere, lambda route: route.abort())
        context.on("request", lambda request: asked.append(request.url))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        yield Lite(page, url)
    hosts = {urlsplit(each).netloc for each in asked if each.startswith("http")}
    assert hosts == {urlsplit(url).netloc}


@pytest.fixture
def lite(site):
    site.clear()
    return site


def press(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page.locator("#ge-bar"), button)
    return download.value.path().read_bytes()


def test_the_students_wheel_has_no_solutions(root):
    [wheel] = (root / SUB_PATH).glob("python/*/gomoku_edu-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "gomoku_edu/running/browser.py" in names
    assert not [name for name in names if "assignments/source" in name]


def test_a_game_is_played_by_touch_at_tablet_width(lite):
    assert lite.path == FIRST_LESSON
    expect(lite.page.locator("#ge-notice")).to_be_hidden()
    lite.page.set_viewport_size({"width": 820, "height": 1180})
    lite.page.evaluate("jupyterapp.shell.collapseLeft()")
    panel = lite.run("from gomoku_edu import *", "play(DumbAI(Player.O))")
    for number, name in enumerate(["e5", "e4", "e3", "e2", "e1"]):
        expect(panel.locator('.ge-board [data-stone="O"]')).to_have_count(number, timeout=LONG)
        panel.locator(f'.ge-board [data-cell="{name}"]').tap()
    expect(panel.get_by_role("status").first).to_contain_text("X wins", timeout=LONG)
    lite.page.set_viewport_size(LAPTOP)


def test_why_this_move_and_stop(lite):
    panel = lite.run("from gomoku_edu import *", "play(SmartAI(Player.O, depth=2))")
    panel.locator('.ge-board [data-cell="e5"]').tap()
    expect(panel.locator('.ge-board [data-stone="O"]')).to_have_count(1, timeout=LONG)
    press(panel, "Why this move?")
    expect(panel.locator('[data-value="e6"]')).to_have_text("−52", timeout=LONG)
    stuck = "class Stuck(Controller):\n    def next_move(self, game):\n        while True: pass"
    panel = lite.run(stuck, "play(Stuck(Player.O))")
    panel.locator('.ge-board [data-cell="e5"]').tap()
    expect(panel).to_contain_text(re.compile(r"\d s"), timeout=LONG)  # it is thinking by now
    press(panel, "Stop")
    expect(panel.get_by_role("status").first).to_contain_text("paused", timeout=LONG)


def test_a_students_function_is_stepped_and_drawn(lite):
    search = "search = trace(mine, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), Player.X)"
    explorer = lite.run("from gomoku_edu import *", MINIMAX, search, "explore(search)")
    sentence = explorer.locator('[data-pane="sentence"]')
    expect(explorer).to_contain_text("return max(values)", timeout=LONG)
    before = sentence.text_content()
    explorer.locator('[data-control="into"]').tap()
    expect(sentence).not_to_have_text(before, timeout=LONG)
    assert lite.value("len(search), '>14<' in draw_tree(search).svg") == "13 True"


def test_an_exercise_fails_and_then_passes(lite):
    exercise = "from gomoku_edu import *\ncheck_exercise('3.1', dict(zip('ABCDEFG', {})))"
    for values, verdict in [([5, 5, 3, 5, 8, 9, 4], "failed"), ([5, 5, 3, 5, 8, 9, 3], "passed")]:
        output = lite.run(exercise.format(values))
        expect(output.locator(f'[data-verdict="{verdict}"]')).to_be_visible()


@pytest.mark.parametrize(
    ("mistake", "source"),
    [
        ("timeout", "def f(board):\n    while True: pass"),
        ("timeout", "def f(board):\n    " + STUBBORN.replace("\n", "\n    ")),
        ("timeout", "def f(board):\n    time.sleep(600)"),
        ("output-flood", "def f(board):\n    while True: print('again ' * 100_000)"),
        ("endless-recursion", "def f(board):\n    return f(board)"),
        ("endless-recursion", "@functools.cache\ndef f(board):\n    return f(board)"),
        ("endless-recursion", "def f(board):\n    return max([board], key=f)"),
    ],
)
def test_trouble_gets_the_usual_report(lite, mistake, source):
    lite.run("import functools, time\nfrom gomoku_edu import *\nkept = 42", source)
    seconds = 0.2 if mistake == "timeout" else 60
    assert lite.value(f"check_moves(f, seconds={seconds}).mistake, kept") == f"{mistake} 42"


@pytest.mark.parametrize(
    "source",
    [
        "while True: pass",
        STUBBORN,
        "time.sleep(600)",
        "while True: print('again')",
        "check_moves(lambda board: time.sleep(600), seconds=600)",
    ],
)
def test_interrupt_stops_a_cell(lite, source):
    lite.run("import time\nfrom gomoku_edu import *\nkept = 42")
    output = lite.begin(f"print('began')\n{source}")
    expect(output).to_contain_text("began", timeout=LONG)
    lite.page.locator('[data-command="notebook:interrupt-kernel"]').first.click()
    expect(output).to_contain_text("KeyboardInterrupt", timeout=LONG)
    lite.wait_until_idle()
    assert lite.value("kept") == "42"


def test_edited_copies_leave_the_students_files_alone(lite):
    source = """
import os
from pathlib import Path
from gomoku_edu import *
RESET, NOTES = False, Path("notes.txt").resolve()
NOTES.write_text("mine")
def wrong(board, depth, me):
    if RESET: os.remove("notes.txt")
    if depth == 2:
        if not NOTES.exists(): open(NOTES, "w").close()
        with open("log.txt", "a") as log: log.write(".")
    if board.is_over: return board.utility(me)
    if depth == 0: return line_estimate(board, me)
    mine = board.to_move is me
    best = 0 if mine else float("inf")
    for move in adjacent_moves(board):
        value = wrong(board.play(move), depth - 1, me)
        best = max(best, value) if mine else min(best, value)
    return best
report = check_minimax(wrong, positions=[Board.from_moves("a1")], depths=[1, 2], seconds=30)
Path("after.txt").write_text("saved")
texts = [Path(f"{name}.txt").read_text() for name in ("notes", "log", "after")]
print(report.mistake, report.line, *texts)
"""
    expect(lite.begin(source.strip())).to_have_text(
        "best-starts-at-zero 14 mine .. saved", timeout=LONG
    )
    stored = """async name =>
        (await jupyterapp.serviceManager.contents.get(name, {content: true})).content"""
    files = [b64decode(lite.page.evaluate(stored, f"{name}.txt")) for name in ("notes", "after")]
    assert files == [b"mine", b"saved"]
    lite.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    assert "RESET" in json.dumps(lite.page.evaluate(stored, lite.path))


def test_cells_behind_an_error_do_not_wait_for_good(lite):
    lite.page.evaluate(f"""async () => {{
        const requests = ["1 / 0", "1"].map(code => {KERNEL}.requestExecute({{code}}));
        await Promise.allSettled(requests.map(each => each.done));
    }}""")
    assert lite.value("1 + 1") == "2"


def test_a_small_tournament_and_a_game_file(lite):
    games = "tournament([DumbAI, SmartAI], size=3, win_length=3, openings=[''], seconds=60)"
    output = lite.run("from gomoku_edu import *", f"result = {games}", "result")
    expect(output).to_contain_text("matplotlib")  # the line that says why its chart is a table
    lite.run("result.games[1].save('game.sgf')")
    assert lite.value("result.games[1].winner, len(read_games('game.sgf')[0].moves)") == "SmartAI 5"


def test_a_bot_plays_in_its_own_folder(lite):
    source = "import aid, gomoku_edu; open('marks.csv', 'w').close(); bot = gomoku_edu.DumbAI"
    lite.run(
        "from pathlib import Path; from gomoku_edu import *",
        f"Path('mine.py').write_text({source!r}, 'utf-16'); Path('aid.py').write_text('')",
        "Path('marks.csv').write_text('kept')",
        "result = tournament(['mine.py', DumbAI], size=3, win_length=3, openings=[''], seconds=60)",
    )
    assert lite.value("result.games[0].winner, Path('marks.csv').read_text()") == "mine kept"


def test_the_labs_appear(lite):
    for lab in ("heuristic_lab()", "pruning_lab()", "practice()"):
        output = lite.run("from gomoku_edu import *", lab)
        expect(output.locator(".ge svg:visible").first).to_be_visible(timeout=LONG)
        expect(output.locator(".ge-error")).to_have_count(0)
        lite.clear()


@pytest.mark.parametrize("lesson", sorted(lessons_folder().glob("*.ipynb")), ids=lambda p: p.stem)
def test_every_lesson_runs_with_its_solutions(lite, lesson):
    sources = with_solutions(lesson)
    assert problems(sources, run_lesson(lite, sources)) == []


def test_a_pasted_program_gets_its_line_and_opens_in_the_explorer(lite):
    pasted = with_solutions(lessons_folder() / "bring-your-own-minimax.ipynb")[-1]
    report = lite.run("import gomoku_edu", pasted)
    expect(report.locator(".ge-marked")).to_contain_text("min(best, minimax(board, False))")
    report.locator("summary").tap()
    expect(report.frame_locator("iframe").locator(".ge-explorer")).to_contain_text("handed over")


def test_a_crash_is_told_and_a_restart_mends_it(lite):
    lite.begin("import os; os.abort()")
    notice = lite.page.locator("#ge-notice")
    expect(notice).to_contain_text("Python has crashed", timeout=LONG)
    press(notice, "Restart Python")
    expect(notice).to_contain_text("Downloading Python", timeout=LONG)
    expect(notice).to_be_hidden(timeout=LONG)
    lite.wait_until_idle()
    assert lite.value("1 + 1") == "2"


def test_work_survives_is_downloaded_and_is_reset(lite, root, course):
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

    hand_in(course, "sample", downloaded(page, "Download this notebook"))
    assert grade(course) == 0 and gradebook(course)["sample"]["total"] == "15"

    press(page.locator("#ge-bar"), "Reset this lesson")
    press(page.locator("#ge-dialog"), "Reset, and keep a copy")
    expect(page.locator("#ge-dialog")).to_contain_text("Your earlier work is in", timeout=LONG)
    press(page.locator("#ge-dialog"), "Close")
    expect(page.locator(".jp-Notebook:visible")).to_contain_text("A newer quiz")
    expect(page.locator("#ge-bar")).not_to_contain_text("A newer edition")
    work = zipfile.ZipFile(io.BytesIO(downloaded(page, "Download my work")))
    [copy] = [name for name in work.namelist() if name.startswith("quiz (my copy")]
    assert b"x + x" in work.read(copy) and b"x + x" not in work.read("quiz.ipynb")
    assert json.loads(work.read(copy))["metadata"]["kernelspec"]["name"] == "python3"

"""A real site in Chromium, from a sub-path, with every other host out of reach.

The tests share one page, as Python takes a while to start in it.
"""

import json
import re
import zipfile
from base64 import b64decode

import pytest
from browser import KERNEL, LAPTOP
from lite import LONG, SUB_PATH, Lite, press, problems, run_lesson, visitor, with_solutions
from morning import revive
from playwright.sync_api import expect

from gomoku_edu.course.lessons import FIRST_LESSON, lessons_folder

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
STUBBORN = "while True:\n    try:\n        while True: pass\n    except: pass"
MINIMAX = """
def mine(tree, me):
    if tree.is_over:
        return tree.utility(me)
    values = [mine(tree.play(move), me) for move in tree.legal_moves()]
    return max(values) if tree.to_move is me else min(values)
"""


@pytest.fixture(scope="module")
def site(root, browser):
    """The page that "The lessons" opens."""
    with visitor(browser, root, viewport=LAPTOP, has_touch=True) as (context, url, sent):
        lite = Lite(context.new_page(), url)
        lite.sent = sent
        yield lite


@pytest.fixture
def lite(site):
    site.clear()
    return site


def test_the_students_wheel_has_no_solutions(root):
    [wheel] = (root / SUB_PATH).glob("python/*/gomoku_edu-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "gomoku_edu/running/browser.py" in names
    assert not [name for name in names if "assignments/source" in name]


def test_numpy_is_fetched_only_when_it_is_imported(lite):
    lite.run("from gomoku_edu import *", "play()")
    assert not [path for path in lite.sent if "numpy" in path.name]
    lite.run("open('uses_it.py', 'w').write('import numpy as np')", "import uses_it")
    assert lite.value("uses_it.np.linalg.det(uses_it.np.diag([2, 3])).round()") == "6.0"
    assert lite.value("uses_it.np.random.default_rng(0).integers(1)") == "0"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import pandas.io", "No module named 'pandas'.*If it is your own, add pandas.py"),
        ("%pip install numpy\nprint('on')", "This site has NumPy.*on"),
        ("!pip install pygame\nprint('on')", "Nothing was installed.*on"),
        ("print('a')\nexit()\nprint('b')", r"^a\s*$"),
        ("print('a')\nquit(1)\nprint('b')", r"^a\s*$"),
        ("import sys\nsys.exit('Game over')", r"^Game over\s*$"),
    ],
)
def test_what_a_pasted_program_does_is_met_plainly(lite, source, said):
    lite.run("%reset -f", "kept = 42")
    output = lite.begin(source)
    lite.wait_until_idle()
    expect(output).to_have_text(re.compile(said, re.DOTALL))
    assert lite.value("kept") == "42"


@pytest.mark.parametrize("catch", ["except ValueError", "except"])
def test_input_is_answered_and_then_stopped(lite, catch):
    loop = f"while True:\n    try: print(int(input('Move: ')) + 1)\n    {catch}: print('Again')"
    output = lite.begin(loop)
    output.locator("input").fill("41")
    output.locator("input").press("Enter")
    expect(output).to_contain_text("42")
    expect(output.locator("input").last).to_have_value("")
    lite.page.locator('[data-command="notebook:interrupt-kernel"]').first.click()
    expect(output).to_contain_text("KeyboardInterrupt", timeout=LONG)
    expect(output.locator("input")).to_have_count(0)
    lite.wait_until_idle()
    later = lite.begin("print(input().upper())")
    later.locator("input").fill("yes")
    later.locator("input").press("Enter")
    expect(later).to_contain_text("YES")


def test_the_pruning_lab_has_its_chart(lite):
    chart = lite.run("from gomoku_edu import *", "pruning_lab()").locator(".ge-chart")
    expect(chart).to_contain_text("Nodes (log scale)", timeout=LONG)
    assert chart.locator("path[stroke-dasharray]").count() >= 2  # the grey curves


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
    expect(output).to_contain_text("Elo rating, with its 95% margin")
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


def test_after_a_crash_a_panel_says_so_and_one_click_brings_it_back(lite):
    panel = lite.run("from gomoku_edu import *", "play(depth=1)")
    expect(panel.locator(".ge-board svg")).to_be_visible(timeout=LONG)
    lite.begin("import os; os.abort()")
    expect(panel.locator(".ge-dead")).to_be_visible(timeout=LONG)
    revive(panel)
    panel.locator('[data-cell="e5"]').tap()
    expect(panel.locator('[data-stone="O"]')).to_have_count(1, timeout=LONG)


def test_a_crash_is_told_and_a_restart_mends_it(lite):
    lite.begin("import os; os.abort()")
    notice = lite.page.locator("#ge-notice")
    expect(notice).to_contain_text("Python has crashed", timeout=LONG)
    press(notice, "Restart Python")
    expect(notice).to_contain_text("Downloading Python", timeout=LONG)
    expect(notice).to_be_hidden(timeout=LONG)
    lite.wait_until_idle()
    assert lite.value("1 + 1") == "2"

"""The ways of a browser and of Colab, tried in this Python. tests/course/site has a browser."""

import asyncio
import builtins
import random
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events
from student_code import MINIMAX, MOVES, cell

from gomoku_edu import (
    Board,
    DumbAI,
    RandomAI,
    check_ai,
    check_minimax,
    check_moves,
    tournament,
    trace,
)
from gomoku_edu.running import browser, platform
from gomoku_edu.running.background import Worker
from gomoku_edu.tracing.limits import Limits

pytestmark = pytest.mark.timeout(300, method="thread")  # the usual timer takes SIGALRM
ONE = [Board.from_moves("a1")]
STUBBORN = "while True:\n        try:\n            while True: pass\n        except: pass"


@pytest.mark.parametrize(
    ("mistake", "body"),
    [
        ("timeout", "while True: pass"),
        ("timeout", "import time; time.sleep(600)"),
        ("output-flood", "while True: print('again ' * 100_000)"),
        ("endless-recursion", "return f(board)"),
        ("asks-for-input", "return [input()]"),
        ("exit", "import os; os._exit(3)"),
        pytest.param(
            "timeout",
            STUBBORN,
            marks=pytest.mark.skipif(sys.version_info < (3, 12), reason="needs sys.monitoring"),
        ),
    ],
)
def test_trouble_gets_the_usual_report(in_browser, mistake, body):
    seconds = 0.2 if mistake == "timeout" else 60
    before = sys.stdout, sys.stdin, builtins.input
    report = check_moves(cell(f"def f(board):\n    {body}\n"), positions=ONE, seconds=seconds)
    assert report.mistake == mistake, str(report)
    assert (sys.stdout, sys.stdin, builtins.input) == before


def test_the_verdict_is_that_of_a_process(request):
    wrong = cell(MINIMAX, "depth - 1", "depth - 2")
    there = str(check_minimax(wrong, positions=ONE, depths=[2]))
    request.getfixturevalue("in_browser")
    assert str(check_minimax(wrong, positions=ONE, depths=[2], seconds=60)) == there


def test_the_students_variables_and_classes_are_untouched(in_browser):
    names = {"__name__": "__main__"}
    source = """
from gomoku_edu import SmartAI
seen = []
class Mine(SmartAI):
    def moves(self, board):
        seen.append(board)
        return super().moves(board)
"""
    exec(source, names)
    method, luck = names["Mine"].moves, random.getstate()
    assert check_ai(names["Mine"], positions=ONE, seconds=60).passed
    assert names["seen"] == [] and names["Mine"].moves is method and random.getstate() == luck


def test_interrupt_ends_the_check_and_is_not_the_students_error(in_browser):
    body = "    import signal; signal.raise_signal(signal.SIGINT)\n    while True: pass\n"
    with pytest.raises(KeyboardInterrupt):
        check_moves(cell("def f(board):\n" + body), positions=ONE, seconds=600)
    assert check_moves(cell(MOVES), positions=ONE, seconds=60).passed


def test_a_trace_stops_an_endless_loop(in_browser):
    spin = cell("def f(board):\n    while True: pass")
    assert trace(spin, Board(), limits=Limits(seconds=0.2)).truncated


def test_a_tournament_is_the_same_as_with_processes(request, tmp_path):
    for name, index in (("first", 0), ("last", -1)):  # each has a helper.py of its own
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"INDEX = {index}")
        (tmp_path / name / "bot.py").write_text(
            "from gomoku_edu import DumbAI\nimport helper\nclass Bot(DumbAI):\n"
            "    def next_move(self, game): return game.board.legal_moves()[helper.INDEX]"
        )
    bots = [RandomAI, *tmp_path.glob("*/bot.py")]
    options = {"size": 3, "win_length": 3, "openings": [""], "seconds": 60, "progress": False}
    there = tournament(bots, **options)
    request.getfixturevalue("in_browser")
    assert tournament(bots, **options).games == there.games and "helper" not in sys.modules


def test_a_bot_that_hangs_forfeits(in_browser):
    class Hangs(DumbAI):
        def next_move(self, game):
            while True:
                pass

    result = tournament([Hangs, DumbAI], size=3, win_length=3, openings=[""], progress=False)
    assert all("Hangs ran out of time" in game.forfeit for game in result.games)


def test_work_gives_way_to_a_click_and_begins_again(in_browser, monkeypatch):
    worker, log, clicks = Worker(threading.RLock()), [], []
    monkeypatch.setattr(browser, "was_clicked", lambda: bool(clicks and clicks.pop()))

    def work():
        log.append("began")
        if len(log) == 1:
            clicks.append(True)
            while True:
                pass
        return "answer"

    waiting = []  # in place of the page's event loop, as Playwright may be running a real one
    loop = SimpleNamespace(call_soon=lambda *call: waiting.append(call))
    loop.call_later = lambda delay, *call: waiting.append(call)
    monkeypatch.setattr(asyncio, "get_event_loop", lambda: loop)
    worker.start(work, log.append, log.append)
    assert log == []  # the page is drawn first
    for function, *arguments in waiting:
        function(*arguments)
    assert log == ["began", "began", "answer"]


def test_in_colab_work_runs_in_the_main_thread_after_the_cell(monkeypatch):
    shell, enabled = SimpleNamespace(), []
    shell.events = EventManager(shell, available_events)
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: enabled.append(True))
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(output=colab))
    monkeypatch.setattr(platform, "IN_COLAB", True)
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    platform.prepare_notebook()
    worker, log = Worker(threading.RLock()), []

    def done(thread):
        log.append(thread)
        if len(log) < 2000:  # as two AIs do, with no growth of the stack
            worker.start(threading.current_thread, done, log.append)

    worker.start(threading.current_thread, done, log.append)
    assert enabled and log == []
    shell.events.trigger("post_execute")
    assert log == [threading.main_thread()] * 2000 and not shell.events.callbacks["post_execute"]


def test_a_bot_has_its_own_folder_and_home(in_browser, tmp_path, monkeypatch):
    class Scribbler(DumbAI):
        def __init__(self, me):
            super().__init__(me)
            for folder in (".", Path.home(), tempfile.gettempdir()):
                Path(folder, "notes.txt").touch(exist_ok=False)
            Path("book.txt").write_text(Path("book.txt").read_text() + " and mine")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "book.txt").write_text("yours")
    result = tournament([Scribbler] * 2, size=3, win_length=3, openings=[""], progress=False)
    assert [game.forfeit for game in result.games] == ["", ""]
    assert Path.cwd() == Path.home() == tmp_path
    assert [file.read_text() for file in tmp_path.iterdir()] == ["yours"]

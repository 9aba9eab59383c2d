"""The clock on macOS and Windows, with Linux made to tell only what they tell."""

import os
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from classroom import grade, gradebook, hand_in, make_quiz_course, quiz

from gomoku_edu import DumbAI, tournament
from gomoku_edu.running import family, process
from gomoku_edu.running.guest import Clock, Halted, Room, start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it starves processes as Linux can")
SCRIPTED = """
import os, signal, subprocess, sys, time
class Scripted:
    def run(self, source):
        exec(source, names := dict(globals()))
        return names.get("answer", "done")
"""
WORK = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
# As if something more urgent had the core: it gets no time at all for three seconds.
STARVE = (
    "import os, subprocess\n"
    "subprocess.run(f'kill -STOP {os.getpid()}; sleep 3; kill -CONT {os.getpid()}', shell=True)"
)


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch):
    """Every process is "running", and children that have ended have used no time."""
    real = psutil.Process.cpu_times
    monkeypatch.setattr(family, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda self: (*real(self)[:2], 0.0, 0.0))


@pytest.fixture
def guest(tmp_path):
    (tmp_path / "scripted.py").write_text(SCRIPTED)
    with start("scripted:Scripted", Room(search_path=[str(tmp_path), *sys.path])) as guest:
        yield guest


@contextmanager
def rivals(count):
    """Busy processes on one core. It gives the line that takes a guest there."""
    pin = f"os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    command = [sys.executable, "-c", f"import os; {pin}\nwhile True: pass"]
    started = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield f"for thread in os.listdir('/proc/self/task'): {pin.replace('(0', '(int(thread)')}"
    finally:
        for each in started:
            each.kill()
            each.wait()


@pytest.mark.slow
@pytest.mark.parametrize("in_a_child", [False, True])
def test_a_small_share_of_a_core_costs_no_time(guest, in_a_child):
    work = WORK.format(0.2)
    source = f"subprocess.run([sys.executable, '-c', {work!r}])" if in_a_child else work
    with rivals(22) as pin:
        assert guest.ask(Clock(0.6), "run", f"{pin}\n{source}") == "done"


@pytest.mark.slow
def test_getting_no_core_at_all_costs_no_marks(tmp_path):
    course = make_quiz_course(tmp_path / "course")
    double = f"def double(x):\n    if x == 2: exec({STARVE!r})\n    return 2 * x"
    hand_in(course, "ann", quiz(course, double_answer=double))
    assert grade(course, "--seconds", 1) == 0
    assert gradebook(course)["ann"]["total"] == "15"


@pytest.mark.slow
def test_getting_no_core_at_all_forfeits_no_game():
    class Starved(DumbAI):
        def next_move(self, game):
            if not game.moves:
                exec(STARVE, {})
            return super().next_move(game)

    options = {"size": 3, "win_length": 3, "openings": [""], "seconds": 0.5, "progress": False}
    assert [game.forfeit for game in tournament([Starved, DumbAI], **options).games] == ["", ""]


@pytest.mark.parametrize("source", ["time.sleep(600)", "while True: time.sleep(0.05)"])
def test_sleep_is_charged(guest, monkeypatch, source):
    monkeypatch.setattr(process, "PATIENCE", 1000)  # so that only the clock can end it
    monkeypatch.setattr(family, "STILL_SECONDS", 0.3)
    clock = Clock(0.2, left=0.2)
    with pytest.raises(Halted, match="timeout") as caught:
        guest.ask(clock, "run", source)
    assert clock.left < 0 and caught.value.stack[-1][2] == "<module>"


@pytest.mark.slow
def test_children_that_have_ended_are_charged(guest, monkeypatch):
    monkeypatch.setattr(family, "STILL_SECONDS", 1000)  # so that waiting for them is free
    child = f"subprocess.run([sys.executable, '-S', '-c', {WORK.format(0.05)!r}])"
    clock = Clock(100, left=100)
    guest.ask(clock, "run", f"for _ in range(20): {child}\ntime.sleep(0.5)")
    assert 100 - clock.left >= 0.9

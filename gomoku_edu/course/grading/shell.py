"""The process in which one student's notebook runs.

It is IPython, as in a notebook, without the Jupyter kernel around it: that starts sooner and
opens no ports. It reads one cell at a time as a line of JSON, and answers with a line of JSON
that holds the cell's outputs in the notebook format.
"""

import base64
import io
import json
import linecache
import os
import random
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import Any

import psutil
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import gomoku_edu

MAX_TEXT = 20_000  # characters that one cell may print
MAX_PICTURES = 1_000_000  # characters of pictures and results from one cell
MAX_OUTPUTS = 200


class Outputs:
    """What the running cell has shown so far, with any flood left out."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.printed = self.shown = 0

    def print(self, name: str, text: str) -> None:
        if not text or self.printed > MAX_TEXT:
            return
        room, self.printed = MAX_TEXT - self.printed, self.printed + len(text)
        if len(text) > room:
            text = text[:room] + "\n[the rest is left out]\n"
        if self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += text
        else:
            self.items.append({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, bundle: dict[str, Any], **more: Any) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if mime.startswith(("text/", "image/")) and isinstance(value, str | bytes)
        }
        self.shown += sum(map(len, data.values()))
        if self.shown > MAX_PICTURES or len(self.items) > MAX_OUTPUTS:
            if kind != "execute_result":  # a result may be the cell's partial credit
                return
            data = {"text/plain": data.get("text/plain", "")[:200]}
        data["text/plain"] = data.get("text/plain") or " "
        self.items.append({"output_type": kind, "data": data, "metadata": {}, **more})


OUTPUTS = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        OUTPUTS.print(self.name, text)
        return len(text)

    def close(self) -> None:
        """Stay open: later cells print too."""


class Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.show("execute_result", format_dict, execution_count=None)


class Displays(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        OUTPUTS.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    """IPython with nobody at the keyboard."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Say nothing: `_error` reports it, without quoting a hidden test."""

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """Let `%matplotlib inline` pass."""

    def ask_exit(self) -> None:
        """Let `exit()` pass: the later questions are still to be graded."""


class Alarm(threading.Thread):
    """Interrupts a cell that runs too long, and ends this process if the grader has gone."""

    def __init__(self, grader: int) -> None:
        super().__init__(daemon=True)
        self.grader = psutil.Process(grader)
        self.deadline: float | None = None
        self.rang = False

    def run(self) -> None:
        while self.grader.is_running():
            deadline = self.deadline
            if deadline is not None and time.monotonic() > deadline:
                self.deadline, self.rang = None, True
                if sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:  # only a signal sent to the main thread wakes it from sleep()
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            time.sleep(0.1)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        os._exit(1)


def main() -> None:
    """Run cells until there are no more. The one argument is the grader's process id."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):  # so that input() and print() cannot disturb the conversation
        os.dup2(nowhere, standard)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shell, alarm = _new_shell(), Alarm(int(sys.argv[1]))
    alarm.start()
    student_files: set[str] = set()
    reply: dict[str, Any] = {}  # the first, empty reply says "ready"
    while True:
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            return
        reply = _run(shell, alarm, json.loads(line), student_files)


def _new_shell() -> InteractiveShell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config, displayhook_class=Results, display_pub_class=Displays, cache_size=0
    )
    sys.path.append("")  # last, so that a student's random.py does not replace Python's
    random.seed(0)  # a regrade should give the same marks
    vars(gomoku_edu).update(play=_skipped, tournament=_skipped)
    return shell


def _skipped(*args: Any, **kwargs: Any) -> None:
    """A leftover game has nobody to watch it, and its bots would take time from the tests."""
    print("Games are not played in grading.")


def _run(
    shell: InteractiveShell, alarm: Alarm, request: dict[str, Any], student_files: set[str]
) -> dict[str, Any]:
    OUTPUTS.clear()
    sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
    known = set(linecache.cache)
    alarm.rang, alarm.deadline = False, time.monotonic() + request["seconds"]
    try:
        result = shell.run_cell(request["source"], True)  # type: ignore[no-untyped-call]
        error = result.error_before_exec or result.error_in_exec
    except KeyboardInterrupt as interrupt:
        error = interrupt
    finally:
        alarm.deadline = None
    files = {name for name in set(linecache.cache) - known if name.startswith("<ipython-input")}
    if not request["test"]:
        student_files |= files
    reply = {"outputs": OUTPUTS.items, "overran": alarm.rang, "line": None}
    if error is not None:
        frames = traceback.extract_tb(error.__traceback__)
        reply["line"] = next((frame.lineno for frame in frames if frame.filename in files), None)
        OUTPUTS.items.append(_error(error, [f for f in frames if f.filename in student_files]))
    return reply


def _error(error: BaseException, frames: list[traceback.FrameSummary]) -> dict[str, Any]:
    """An error output that quotes only the student's own lines."""
    name, message = type(error).__name__, "(no message)"
    if name.endswith("IncompleteInputError"):  # since Python 3.13, for an unclosed bracket
        name = "SyntaxError"
    with suppress(Exception):
        message = str(error)[:MAX_TEXT]
    lines = [f"In {frame.name}, line {frame.lineno}: {frame.line}" for frame in frames[-5:]]
    if isinstance(error, SyntaxError) and error.text:
        message = f"{error.msg}, in line {error.lineno}: {error.text.strip()[:200]}"
    lines.append(f"{name}: {message}" if message else name)
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}

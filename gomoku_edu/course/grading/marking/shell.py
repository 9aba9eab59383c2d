"""The process in which one student's notebook runs.

It is IPython, as in a notebook, without the Jupyter kernel around it: that starts sooner and
opens no ports. It takes one cell at a time, and answers with its outputs in the notebook format.
"""

import base64
import gc
import io
import json
import linecache
import os
import random
import re
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import gomoku_edu
from gomoku_edu.course.grading.marking.helpers import Helpers

MAX_TEXT = 20_000  # characters that one cell may print
MAX_PICTURES = 1_000_000  # characters of pictures and results from one cell
MAX_OUTPUTS = 200
KERNEL_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more")  # they do nothing here
DEADLINE_VARIABLE = "GOMOKU_EDU_DEADLINE"  # a failed check stops looking for the cause in time
FROM_COLAB = re.compile(r"google\.colab|/content\b|My ?Drive|drive\.mount|files\.upload")


class Outputs:
    """What the running cell has shown so far, with any flood left out."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.printed = self.shown = 0
        self.diverted = 0  # how many Output widgets are taking what is shown
        self.stale = False  # to be wiped by the next output
        # A thread that an earlier cell left running must not fail this one by writing.
        self.strays = set(threading.enumerate()) - {threading.current_thread()}

    def wipe(self, wait: bool) -> None:
        """`clear_output()`. What it wipes does not count against a test in nbgrader either."""
        if self._accepts():
            self.stale = wait
            if not wait:
                self.items, self.printed, self.shown = [], 0, 0

    def _accepts(self) -> bool:
        if self.diverted or threading.current_thread() in self.strays:
            return False
        if self.stale:
            self.items, self.printed, self.shown, self.stale = [], 0, 0, False
        return True

    def print(self, name: str, text: str) -> None:
        if not text or not self._accepts() or self.printed > MAX_TEXT:
            return
        room, self.printed = MAX_TEXT - self.printed, self.printed + len(text)
        if len(text) > room:
            text = text[:room] + "\n[the rest is left out]\n"
        if self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += text
        else:
            self.items.append({"output_type": "stream", "name": name, "text": text})

    def show(self, kind: str, bundle: dict[str, Any], **more: Any) -> None:
        if not self._accepts():
            return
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

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For a library or a child process that asks for one. It leads nowhere."""
        return 1 if self.name == "stdout" else 2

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
        OUTPUTS.wipe(wait)


class ZMQInteractiveShell(InteractiveShell):
    """IPython with nobody at the keyboard. Code knows a notebook by this name, or by `kernel`."""

    kernel = SimpleNamespace()
    carries_on = False  # after a statement that fails

    async def run_code(self, code_obj: Any, result: Any = None, **options: Any) -> bool:
        """Run one statement of a cell, and say whether the cell stops there."""
        failed = await super().run_code(code_obj, result, **options)  # type: ignore[no-untyped-call]
        return failed and not (self.carries_on and isinstance(result.error_in_exec, Exception))

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Say nothing: `_error` reports it, without quoting a hidden test."""

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """Let `%matplotlib inline` pass."""

    def ask_exit(self) -> None:
        """Let `exit()` pass: the later questions are still to be graded."""


class NotebookBars:
    """Has `tqdm.auto` draw its bar as in Jupyter, and not on stderr, which would fail a test.

    It looks for one of the kernel's modules, which is too slow to import for every student.
    """

    def find_spec(self, name: str, *_: Any) -> None:
        if name == "tqdm.autonotebook":
            import_module("ipykernel.zmqshell")


class Notebook:
    """The guest that the grader asks to run each cell."""

    def __init__(self) -> None:
        self.shell = _new_shell()
        self.helpers, self.process = Helpers(self.shell.user_ns), os.getpid()
        self.shell.ast_transformers.append(self.helpers)
        self.roles: dict[str, str] = {}  # of the cells that have run, by their files' names
        sys.stderr = Stream("stderr")  # only once: a student may point it elsewhere for good

    def run(self, source: str, role: str, asked: frozenset[str], seconds: float) -> str:
        """The outputs, and the line that failed. As JSON, they hold no object of the student's."""
        OUTPUTS.clear()
        sys.stdout = Stream("stdout")  # a test's feedback is printed
        _divert_to_output_widgets()
        known, line = set(linecache.cache), None
        os.environ[DEADLINE_VARIABLE] = str(time.time() + seconds)
        # The student's Drive is not here, but the function below its line may not need it.
        self.shell.carries_on = role in ("answer", "extra") and bool(FROM_COLAB.search(source))
        self.helpers.before(instructors=role in ("test", "given"))
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)  # the clock may interrupt
            result = self.shell.run_cell(source, True)  # type: ignore[no-untyped-call]
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            error = result.error_before_exec or result.error_in_exec
        except KeyboardInterrupt as interrupt:
            error = interrupt
        if os.getpid() != self.process:  # the cell forked, and only the original may answer
            os._exit(0)
        self.helpers.after(succeeded=error is None, asked=asked)
        files = {name for name in set(linecache.cache) - known if name.startswith("<ipython-input")}
        self.roles |= dict.fromkeys(files, role)
        if error is not None:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename in files), None)
            theirs = [frame for frame in frames if self.roles.get(frame.filename, "test") != "test"]
            OUTPUTS.items.append(output := _error(error, theirs))
            if frames and self.roles.get(frames[-1].filename) in ("answer", "extra"):
                # A mistake's name is shown even for a hidden test, so only a test may give one.
                output["evalue"] = output["evalue"].replace("Mistake: ", "mistake: ")
        return json.dumps([OUTPUTS.items, line])


def _new_shell() -> ZMQInteractiveShell:
    # Libraries know a notebook by the second section.
    config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {"parent_appname": ""}})
    shell = ZMQInteractiveShell.instance(
        config=config, displayhook_class=Results, display_pub_class=Displays, cache_size=0
    )
    gomoku_edu.load_ipython_extension(shell)  # it was imported before there was a shell
    for magic in KERNEL_MAGICS:
        shell.register_magic_function(lambda line: None, "line", magic)
    sys.path.append("")  # last, so that a student's random.py does not replace Python's
    sys.meta_path.insert(0, NotebookBars())
    gc.set_threshold(20_000)  # most of this short life is imports, which leave no garbage
    random.seed(0)  # a regrade should give the same marks
    vars(gomoku_edu).update(play=_skipped, tournament=_skipped)
    return shell


def _divert_to_output_widgets() -> None:
    """What is shown inside `with Output():` goes to that widget in Jupyter, and not to the cell."""

    def enter(widget: object) -> None:
        OUTPUTS.diverted += 1

    def leave(widget: object, kind: Any, *_: object) -> bool:
        OUTPUTS.diverted = max(OUTPUTS.diverted - 1, 0)
        return kind is not None and issubclass(kind, Exception)  # the widget takes errors too

    if output := getattr(sys.modules.get("ipywidgets"), "Output", None):
        output.__enter__, output.__exit__ = enter, leave


def _skipped(*args: Any, **kwargs: Any) -> None:
    """A leftover game has nobody to watch it, and its bots would take time from the tests."""
    print("Games are not played in grading.")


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

"""All that rests on the insides of JupyterLite's kernel. The site's `start.mjs` calls `prepare`."""

import builtins
import functools
import importlib
import signal
import sys
import textwrap
import time
import warnings
from contextlib import ExitStack
from typing import Any, NoReturn

from gomoku_edu.running import browser, platform
from gomoku_edu.running.interrupts import every_line_raises

CHATTY = 2000  # writes in one cell, after which they go to the page in batches
MAX_PRINTED = 200_000  # characters from one cell; the page could not show more and stay live
NO_INPUT = "input() cannot work in this window, which may be a private one. Use an ordinary window."


def prepare(link: Any) -> None:
    browser.prepare(link)
    shell = importlib.import_module("pyodide_kernel").ipython_shell
    shell.Completer.use_jedi = False  # it would be a third of the download
    sys.modules["gomoku_edu"].load_ipython_extension(shell)  # it was imported before the shell
    _send_none_as_null()
    _explain_installing(shell)
    _end_cells_plainly(shell)
    cell = _Cell()
    shell.events.register("pre_execute", cell.begin)
    shell.events.register("post_execute", cell.end)


class _Cell:
    """Keeps the running cell stoppable, whatever it prints or catches."""

    def __init__(self) -> None:
        self._insisting, self._held = ExitStack(), dict[Any, list[str]]()
        self._writes = self._printed = 0
        self._sent = time.monotonic()
        signal.signal(signal.SIGTERM, self._insist)
        for stream in (sys.stdout, sys.stderr):
            stream.write = functools.partial(self._write, stream.write)  # type: ignore[method-assign]

    def begin(self) -> None:
        builtins.input = self._input  # the kernel sets its own before each cell
        importlib.invalidate_caches()  # the student's folder keeps its date when a file is added

    def end(self) -> None:
        self._insisting.close()
        self._send()
        self._writes = self._printed = 0

    def _input(self, prompt: object = "") -> str:
        """Interrupt answers the question for the student, as nothing else would end the wait."""
        self._send()
        ask = importlib.import_module("pyodide_kernel").ipython_shell.input
        typed = None if browser.page.wasInterrupted() else ask(str(prompt))
        if browser.page.wasInterrupted():
            self._insist()  # a game's loop often has a bare `except:` round its `input`
        if not isinstance(typed, str):
            self._insist(error=EOFError(NO_INPUT))
        return typed

    def _insist(self, *signalled: object, error: BaseException | None = None) -> NoReturn:
        error = error or KeyboardInterrupt()
        self._insisting.enter_context(every_line_raises(error))
        raise error

    def _write(self, write: Any, text: str) -> int:
        if self._printed <= MAX_PRINTED:
            shown = text[: MAX_PRINTED - self._printed]
            self._writes, self._printed = self._writes + 1, self._printed + len(text)
            if self._printed > MAX_PRINTED:
                shown += "\n[This cell printed too much. The rest is left out.]\n"
            self._held.setdefault(write, []).append(shown)
        if self._writes < CHATTY or time.monotonic() - self._sent > 0.5:
            self._send()
        return len(text)

    def _send(self) -> None:
        held, self._held, self._sent = self._held, {}, time.monotonic()
        for write, texts in held.items():
            write("".join(texts))


def _explain_installing(shell: Any) -> None:
    """`%pip` and `!pip` get a sentence, and the rest of their cell runs."""

    def explain(line: str) -> None:
        print(f"Nothing was installed. {platform.PACKAGES_IN_BROWSER}")

    def no_commands(line: str) -> None:
        if "install" in line.split():
            return explain(line)
        return print("A browser has no terminal, so the line that starts with ! was left out.")

    shell.kernel.lite_transform_manager.line_transforms.clear()  # the kernel's own `%pip`
    for name in ("pip", "conda", "mamba", "uv"):
        shell.register_magic_function(explain, "line", name)
    shell.system = no_commands


def _end_cells_plainly(shell: Any) -> None:
    """`exit()` ends its cell, as it would end a program. A missing module comes with advice."""
    type(shell.exiter).__call__ = staticmethod(sys.exit)
    warnings.filterwarnings("ignore", "To exit: use")
    show = shell.showtraceback

    def showtraceback(*given: Any, **named: Any) -> None:
        error = sys.exception()
        if isinstance(error, ModuleNotFoundError) and error.name:
            advice = platform.import_advice(error.name.partition(".")[0])
            error.msg += f"\n\n{textwrap.fill(advice)}"
        if not isinstance(error, SystemExit):
            show(*given, **named)
        elif not isinstance(error.code, int | None):
            print(error.code)

    shell.showtraceback = showtraceback


def _send_none_as_null() -> None:
    """None would become JavaScript's `undefined`, and so be left out of a widget's update."""
    null = importlib.import_module("pyodide.ffi").jsnull
    comm = importlib.import_module("pyodide_kernel.comm").Comm
    publish = comm.publish_msg

    def with_nulls(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: with_nulls(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [with_nulls(each) for each in value]
        return null if value is None else value

    def publish_msg(self: Any, kind: str, data: Any = None, *more: Any, **named: Any) -> None:
        publish(self, kind, with_nulls(data or {}), *more, **named)

    comm.publish_msg = publish_msg

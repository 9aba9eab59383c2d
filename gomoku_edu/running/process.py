"""The supervisor of a guest in a child process: it asks, measures and kills."""

import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from gomoku_edu.running.child import HELLO, receive, send
from gomoku_edu.running.family import TICK, Family
from gomoku_edu.running.guest import Clock, Guest, Halted, Room
from gomoku_edu.running.serving import SCRATCH, new_scratch_name

PYTHON_SECONDS = 60  # for Python itself to start, which is not the user's doing
INTERRUPT_SECONDS = 2  # for an interrupted guest to stop
PATIENCE = 30  # however busy the computer, a wait ends after this many times its limit

_LAUNCH = (
    "import gc, sys; gc.disable(); sys.path[:] = (sys.argv[2:] or sys.path) + sys.argv[1:2]; "
    "from gomoku_edu.running.child import main; main()"
)


class ProcessGuest(Guest):
    """A fresh Python, not a fork, so it works alike everywhere and needs no main guard."""

    def __init__(self, kind: str, room: Room) -> None:
        super().__init__(kind, room)
        self._scratch = new_scratch_name()  # a child that is killed cannot remove its own
        self._popen = _launch(room, self._scratch)
        self._family = Family(self._popen.pid, ping=lambda: self._send("ping"))
        self._greeted, self._noise = False, ""
        self._replies: queue.SimpleQueue[tuple[str, Any, str]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._popen.stdout], daemon=True).start()
        try:
            pid = self.ask(Clock(PYTHON_SECONDS), kind, room.printing)  # this request makes it
        except Halted as halted:
            raise OSError(
                f"A second Python ({sys.executable}) did not start ({halted.reason}). This is no "
                f"fault in the code that it was to run. Run `gomoku-edu doctor`.\n{self._noise}"
            ) from None
        self._family.hold(pid)

    def ask_each(self, clock: Clock, method: str, *arguments: Any) -> Iterator[Any]:
        try:
            self._family.measure()
            self._send((method, arguments, _longest_wait(clock.seconds + INTERRUPT_SECONDS)))
            kind = "yield"
            while kind == "yield":
                kind, answer, self.printed = self._reply(clock)
                if kind == "halt":
                    raise Halted(answer[0], answer[1], self.printed)
                if kind != "end":
                    yield answer
        except BaseException:
            self.close()
            raise

    def meet_children(self) -> None:
        self._family.measure(afresh=True)

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self._family.kill()
        self._popen.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)
        assert self._popen.stdin and self._popen.stderr
        with suppress(OSError), self._popen.stderr as errors, self._popen.stdin:
            if not self._greeted:
                self._noise = errors.read()[-2000:].decode(errors="replace")

    def _reply(self, clock: Clock) -> tuple[str, Any, str]:
        before = self._family.seconds
        reply = self._wait(min(clock.seconds, clock.left))
        clock.left -= self._family.seconds - before
        clock.rang = reply is None
        if clock.rang and clock.interrupts:
            self._send("interrupt")
            reply = self._wait(INTERRUPT_SECONDS)
        if reply is None:
            self._send("where")  # it cannot say while it is inside one long C call
            while (reply := self._wait(0.5)) and reply[0] != "halt":
                pass
        return reply or ("halt", ("timeout", ()), "")

    def _wait(self, seconds: float) -> tuple[str, Any, str] | None:
        """The next reply, or None once the family has used `seconds`."""
        family, began, before = self._family, time.monotonic(), self._family.seconds
        family.wake()
        while True:
            if self.room.stop and self.room.stop.is_set():
                raise InterruptedError("It was stopped.")
            family.measure()
            with suppress(queue.Empty):
                return self._replies.get(timeout=TICK)
            if family.memory > self.room.memory:
                return "halt", ("memory", ()), ""
            # Time on several cores at once counts no more than the time on the wall.
            waited = time.monotonic() - began
            if min(family.seconds - before, waited) > seconds or waited > _longest_wait(seconds):
                return None

    def _send(self, message: Any) -> None:
        assert self._popen.stdin
        with suppress(OSError):  # it has died, which `_listen` will find
            send(self._popen.stdin, message)

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(Exception):
            self._greeted = HELLO in pipe  # Python may print other lines as it starts
            while True:
                if (reply := receive(pipe))[0] == "pong":
                    self._family.pong(reply[1])
                else:
                    self._replies.put(reply)
        self._replies.put(("halt", ("crash", ()), ""))


def _longest_wait(seconds: float) -> float:
    return min(PATIENCE * (seconds + 1), 10**6)


def _launch(room: Room, scratch: str) -> "subprocess.Popen[bytes]":
    # With one hash seed, sets keep their order, so that a second run is the same.
    ours = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", SCRATCH: scratch}
    # Under JupyterLab's debugger, a new Python would wait for a debugger of its own.
    with getattr(sys.modules.get("pydevd"), "skip_subprocess_arg_patch", nullcontext)():
        return subprocess.Popen(
            # -P: a student's random.py in this folder must not replace Python's own.
            [sys.executable, "-P", "-c", _LAUNCH, Path(__file__).parents[2], *room.search_path],
            cwd=room.folder,
            env={**os.environ, **ours, **room.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Ctrl+C must reach only us, or it would count as the guest's own error.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
            | getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

"""The process in which a guest lives. `process.py` starts it, talks to it and ends it."""

import faulthandler
import gc
import math
import os
import pickle
import pkgutil
import queue
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from typing import IO, Any, NoReturn

from gomoku_edu.running.serving import Sink, cleanups, replies, stack_of

HELLO = b"gomoku_edu guest ready\n"


def send(pipe: IO[bytes], message: Any) -> None:
    data = pickle.dumps(message)
    pipe.write(len(data).to_bytes(8, "big") + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """The next message. It raises EOFError once the other side has gone."""
    return pickle.loads(pipe.read(int.from_bytes(pipe.read(8), "big")))


class Child:
    def __init__(self) -> None:
        # The pipes move to new numbers, so that nothing the guest prints can get into them.
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._sending = threading.Lock()
        kind, [printing], _ = receive(self._requests)
        nowhere = self._nowhere = os.open(os.devnull, os.O_RDWR)
        self._sink = Sink(printing, lambda: self._halt("output-flood"), nowhere)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._guest = pkgutil.resolve_name(kind)()  # if this fails, the parent reads the error
        os.dup2(nowhere, 2)
        gc.freeze()  # starting made no garbage, and is quicker with the collector off
        gc.enable()
        if printing < math.inf:
            sys.stdout = sys.stderr = self._sink

    def serve(self) -> NoReturn:
        threading.Thread(target=self._listen, daemon=True).start()
        cleanups.append(ExitStack())
        self._replies.write(b"\n" + HELLO)
        self._reply("return", os.getpid())  # on Windows, the parent knows only a launcher's
        while True:
            method, arguments, seconds = self._inbox.get()
            # This timer needs no help from Python, so it ends even an orphan stuck in C.
            faulthandler.dump_traceback_later(seconds + 10, exit=True, file=self._nowhere)
            for kind, answer in replies(self._guest, method, arguments):
                self._reply(kind, answer)
                faulthandler.dump_traceback_later(seconds + 10, exit=True, file=self._nowhere)
            faulthandler.cancel_dump_traceback_later()

    def _listen(self) -> None:
        with suppress(Exception):
            while (request := receive(self._requests)) != "where":
                if request == "ping":
                    with self._sending:
                        send(self._replies, ("pong", sum(os.times()[2:4]), ""))
                elif request != "interrupt":
                    self._inbox.put(request)
                elif sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:  # only a signal sent to the main thread wakes it from sleep()
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            self._halt(self._sink.why_late())
        if sys.platform != "win32":  # the parent has gone
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def _reply(self, kind: str, answer: Any) -> None:
        with self._sending:
            send(self._replies, (kind, answer, self._sink.take()))

    def _halt(self, reason: str) -> NoReturn:
        """Say where the guest is, and wait to be killed: an exception could be caught."""
        running = sys._current_frames()[threading.main_thread().ident or 0]
        self._reply("halt", (reason, stack_of(running)))
        while True:
            threading.Event().wait()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a guest that wants interrupts turns them on
    if sys.platform == "linux":
        import fcntl

        # The parent leaves this pipe unread. When it closes, Linux kills our whole group.
        lifeline = os.dup(2)
        with suppress(OSError):
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    try:
        Child().serve()
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)  # at once, without waiting for the guest's threads

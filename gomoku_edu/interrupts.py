"""Stopping Python code that will not stop by itself, such as a student's endless loop."""

import threading


class Stopped(BaseException):
    """Raised inside code that must stop. `except Exception` does not catch it."""


def raise_in_thread(thread: threading.Thread, error: type[BaseException]) -> None:
    """Make the thread raise `error` as soon as it next runs Python code."""
    import ctypes  # here, because Python in a browser may not have it

    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(error)
    )

"""Running code that must change nothing outside its guest, such as an edited copy of a student's.

Python's file functions are swapped for those of a scratch folder. An audit hook refuses whatever
gets past them, and also processes, signals and the network. This stops accidents, not attacks:
a library that writes files from its own C code is not seen.
"""

import errno
import gc
import importlib
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial, update_wrapper
from pathlib import Path
from types import FunctionType, ModuleType, TracebackType
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote, unquote

from gomoku_edu.running import open_files, serving
from gomoku_edu.running.platform import is_installed
from gomoku_edu.running.scratch import WRITING, Function, Scratch

# Audit events that change files, with how many of their first arguments are paths.
_CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod"], 1),
    **dict.fromkeys(["os.utime", "os.chown", "os.chflags", "os.setxattr", "os.removexattr"], 1),
    **dict.fromkeys(["os.rename", "_winapi.CopyFile2"], 2),
    **{"open": 1, "sqlite3.connect": 1},
}
_REFUSED = {
    *("os.link", "os.symlink", "_winapi.CreateJunction", "_winapi.CreateFile"),
    *("os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"),
    *("os.startfile", "subprocess.Popen", "_winapi.CreateProcess", "webbrowser.open"),
    *("os.kill", "os.killpg", "_winapi.TerminateProcess", "syslog.syslog"),
    *("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"),
}
_WANDERING = ("os.chdir", "os.putenv", "os.unsetenv")
_WATCHED = {*_CHANGES, *_REFUSED, *_WANDERING}
MOST_CACHES = 8
_OS = ("os", os.name)  # a copy's `from os import remove` comes from the second

T = TypeVar("T")

_current: "Confinement | None" = None


def confine(hidden: frozenset[str] = frozenset()) -> None:
    """From now on, nothing that this guest does is for real. Call it again to forget what it did.

    It lasts for the life of a child process, so no thread or finaliser outlives it. In this
    process, it lasts until the guest has answered. The `hidden` files seem not to exist.
    """
    global _current
    if _current is None:
        if not serving.cleanups:
            raise RuntimeError("Only a guest can be confined: nothing else would ever end it.")
        _listen()
        _current = Confinement(serving.cleanups[-1])
    _current.start_afresh(hidden)


def confined(answers: Iterator[T], hidden: frozenset[str] = frozenset()) -> Iterator[T]:
    """A guest's answers, each worked out in confinement: in a browser, that lasts for only one."""
    confine(hidden)
    for answer in answers:
        yield answer
        confine(hidden)


def was_refused() -> bool:
    """Since `confine`, has the code tried something that cannot be pretended?"""
    return _current is not None and _current.refused


def cache_files(work: Callable[[frozenset[str]], int]) -> frozenset[str]:
    """The files in which some code keeps its answers: without one, it works harder and makes it.

    `work` calls `confine` with the files to hide, runs the code, and says how much it did.
    """
    usual = work(frozenset())
    read = sorted(_current.scratch.read if _current else ())[:MOST_CACHES]
    return frozenset(f for f in read if work(frozenset([f])) > 2 * usual and Path(f).exists())


class Confinement:
    def __init__(self, cleanup: ExitStack) -> None:
        """Each step's undoing is noted first, as the clock may stop us between any two."""
        self._cleanup = cleanup
        self.scratch = Scratch(os.environ.get(serving.SCRATCH) or serving.new_scratch_name())
        self.refused = False
        self._wandered = False  # did it change the working folder or the environment?
        self._folder, self._environment = Path.cwd(), dict(os.environ)
        self._ours = set(threading.enumerate()) - {threading.current_thread()}
        stand_ins = self._stand_ins()
        cleanup.callback(self._end)
        self._open = open_files.protect(self.swap, cleanup)
        for (modules, names), instead in stand_ins.items():
            for module in filter(None, map(_module, modules)):
                for name in filter(partial(hasattr, module), names.split()):
                    self.swap(module, name, _StandIn(getattr(module, name), instead, self))
        self.swap(sys, "dont_write_bytecode", True)
        cleanup.push(_finalise)
        gc.freeze()

    def swap(self, owner: Any, name: str, value: Any) -> None:
        if name in vars(owner):
            self._cleanup.callback(setattr, owner, name, vars(owner)[name])
        else:
            self._cleanup.callback(_delete, owner, name)
        setattr(owner, name, value)

    def start_afresh(self, hidden: frozenset[str] = frozenset()) -> None:
        self.refused = False
        if self._wandered:
            with self.scratch.looking:
                os.chdir(self._folder)
            os.environ.clear()
            os.environ.update(self._environment)
            self._wandered = False
        self.scratch.clear(hidden)

    def _end(self) -> None:
        global _current
        _current = None
        self.scratch.wipe(self.scratch.folder)
        self.start_afresh()

    def _stand_ins(self) -> dict[tuple[tuple[str, ...], str], Function]:
        scratch = self.scratch
        return {
            (("builtins", "io", "_io"), "open"): scratch.open,
            (_OS, "open"): scratch.os_open,
            (_OS, "stat lstat access"): scratch.look,
            (_OS, "mkdir truncate chmod utime setxattr"): scratch.change,
            (_OS, "remove unlink rmdir"): scratch.remove,
            (_OS, "rename replace"): scratch.rename,
            (_OS, "scandir"): scratch.scandir,
            (_OS, "listdir"): scratch.listdir,
            (_OS, "chdir"): scratch.chdir,
            (_OS, "system"): lambda real, command: 0,  # students clear the screen with it
            (("atexit",), "register"): lambda real, function, /, *_, **__: function,
            # Python has no audit event for these.
            (_OS, "write writev pwrite"): self._write,
            (_OS, "mkfifo mknod"): self._refuse,
            (("_posixsubprocess",), "fork_exec"): self._refuse,
            (("sqlite3", "sqlite3.dbapi2", "_sqlite3"), "connect"): self._connect,
            (("dbm.gnu", "_gdbm", "dbm.ndbm", "_dbm"), "open"): self._open_dbm,
        }

    def _write(self, real: Function, descriptor: int, data: Any, *more: Any) -> Any:
        return len(data) if descriptor in self._open else real(descriptor, data, *more)

    def _open_dbm(self, real: Function, path: Any, *more: Any) -> Any:
        return real(self.scratch.database(path), *more)

    def _connect(self, real: Function, database: Any, *more: Any, **named: Any) -> Any:
        if path := _database_path(database):
            copy, options = self.scratch.database(path), os.fsdecode(database).partition("?")[2]
            is_uri = os.fsdecode(database).startswith("file:")
            database = f"file:{quote(copy)}?{options}" if is_uri else copy
        connection = real(database, *more, **named)
        connection.set_authorizer(self._authorise)
        return connection

    def _authorise(self, action: int, file: str | None, *_: object) -> int:
        """SQL can name further files, as ATTACH and VACUUM INTO do."""
        sqlite = sys.modules["sqlite3"]
        refused = action == sqlite.SQLITE_ATTACH and file not in ("", ":memory:")
        self.refused |= refused
        return int(sqlite.SQLITE_DENY if refused else sqlite.SQLITE_OK)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        self.refused = True
        raise PermissionError(errno.EPERM, "A trial run may change nothing outside itself")

    def judge(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WANDERING:
            self._wandered = True
        elif event in _REFUSED:
            if threading.current_thread() not in self._ours:  # one of them ends an orphan
                self._refuse()
        elif event != "open" or arguments[2] & WRITING:
            for path in arguments[: _CHANGES[event]]:
                if isinstance(path, int):  # any other was opened in the scratch folder, or to read
                    allowed = event in ("open", "os.truncate") and path not in self._open
                else:
                    path = _database_path(path) if event == "sqlite3.connect" else path
                    allowed = not path or self.scratch.holds(path)
                if not allowed:
                    self._refuse()


class _StandIn:
    """It turns back into the real function afterwards, in case a module has kept hold of it."""

    def __init__(self, real: Function, instead: Function, confinement: Confinement) -> None:
        update_wrapper(self, real)
        self._real, self._instead, self._confinement = real, instead, confinement

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        if _current is not self._confinement or self._confinement.scratch.looking.depth:
            return self._real(*arguments, **named)
        return self._instead(self._real, *arguments, **named)

    def __eq__(self, other: object) -> bool:  # as in `os.stat in os.supports_fd`
        return other is self or other is self._real

    def __hash__(self) -> int:
        return hash(self._real)


@cache
def _listen() -> None:
    """An audit hook can never be removed, so there is one, which is idle between confinements."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and _current is not None:
            _current.judge(event, arguments)

    sys.addaudithook(hook)


def _finalise(kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
    """Let what the code left behind end now, while it is still confined, or else never."""
    try:
        traceback.clear_frames(trace)
        gc.collect()
        for survivor in gc.get_objects():  # all that is older than the confinement is frozen
            ending = vars(survivor).get("__del__") if issubclass(type(survivor), type) else None
            if type(ending) is FunctionType and not is_installed(ending.__code__.co_filename):
                del survivor.__del__
    finally:
        gc.unfreeze()


def _database_path(database: Any) -> str:
    """The file that SQLite would use, if any."""
    path = os.fsdecode(database)
    if uri := re.match("file:(//[^/]*)?([^?#]*)", path):
        path = "" if "mode=memory" in path else unquote(uri[2])
    return "" if path == ":memory:" else path


@cache
def _module(name: str) -> ModuleType | None:
    with suppress(ImportError):
        return importlib.import_module(name)
    return None


def _delete(owner: Any, name: str) -> None:
    with suppress(AttributeError):
        delattr(owner, name)

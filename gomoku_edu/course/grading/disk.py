"""Writing files so that nothing is lost: to an interruption, a full disk or a second grader."""

import hashlib
import json
import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from gomoku_edu.running.home import NO_ROOM

LOCK_FILE = ".gomoku-lock"
ROOM = 2**18  # bytes: with less than this free, a disk counts as full


class DiskFullError(OSError):
    """It stops the whole run, because every later student would fail in the same way."""

    @classmethod
    def at(cls, folder: Path | str) -> "DiskFullError":
        return cls(
            f"There is no room left in {folder}. Free some space there, and run the same command "
            "again. Every mark given so far is kept."
        )


@contextmanager
def writing_in(folder: Path | str) -> Iterator[None]:
    """Name this folder if the disk fills up, whether Python or the database notices."""
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps the database's error
        code = getattr(cause, "sqlite_errorname", "")
        if getattr(cause, "errno", None) in NO_ROOM or code == "SQLITE_FULL":
            raise DiskFullError.at(folder) from None
        if code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):  # as over a quota
            need_room(folder)
        raise


def need_room(folder: Path | str) -> None:
    """Raise DiskFullError unless a file fits. Only trying it shows a quota."""
    with writing_in(folder), tempfile.TemporaryFile(dir=folder) as file:
        file.write(bytes(ROOM))
        file.flush()


@contextmanager
def alone_in(course: Path) -> Iterator[None]:
    """Keep other graders out. SQLite's lock works everywhere, and ends when its process does."""
    with writing_in(course), closing(sqlite3.connect(course / LOCK_FILE, timeout=0)) as lock:
        with suppress(OSError):  # colleagues may share the course
            (course / LOCK_FILE).chmod(0o666)
        try:
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise BlockingIOError(
                f"Another gomoku-edu is at work in {course}. Wait until it has finished, and run "
                "this again."
            ) from None
        yield


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a copy.") from None


def save(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace a file that grading made. An interruption leaves the old one whole."""
    with saving({path: content}, mode):
        pass


def save_unless_edited(path: Path, data: bytes, stamps: Path | None = None) -> None:
    """Replace a file that we made. If someone has typed in it, keep their version too."""
    stamp = (stamps or path.parent) / f".{path.stem}.sha256"
    old = path.read_bytes() if path.exists() else data
    ours = stamp.exists() and stamp.read_bytes() == hashlib.sha256(old).digest()
    if old != data and not ours:
        copies = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        save(copy := next(copy for copy in copies if not copy.exists()), old)
        print(f"{path.name} had been edited. That version is kept as {copy.name}.")
    with saving({path: data, stamp: hashlib.sha256(data).digest()}):
        pass


@contextmanager
def saving(files: Mapping[Path, str | bytes], mode: int = 0o666) -> Iterator[None]:
    """Write drafts now, and put them in place, in order, only if the `with` block succeeds."""
    drafts: dict[Path, Path] = {}
    try:
        for number, (path, content) in enumerate(files.items()):
            data = content.encode("utf-8", "replace") if isinstance(content, str) else content
            if not path.exists() or path.read_bytes() != data:
                drafts[path] = path.with_name(f".{os.getpid()}-{number}.part")
                with writing_in(path.parent):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    drafts[path].touch(mode)
                    drafts[path].write_bytes(data)
        yield
        for path, draft in drafts.items():
            _replace(path, draft)
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()


def _replace(path: Path, draft: Path) -> None:
    if path.exists() and not os.access(path, os.W_OK):  # nbgrader makes its files read-only
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    try:
        draft.replace(path)
    except PermissionError:
        raise PermissionError(f"Cannot replace {path}. Close it, and run this again.") from None

"""The files in a folder or a zip, which look alike from here on. A zip is never unpacked."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from gomoku_edu.course.grading.submissions.reading import clean

MAX_ZIP = 200 * 2**20  # for a student's own
NOTEBOOK = re.compile(r"(\.ipynb)+( ?\(\d+\))?(\.txt|\.json)?$", re.IGNORECASE)  # as browsers save
CLUTTER = {"__pycache__", "__MACOSX", "venv", "Thumbs.db", "desktop.ini", "index.html"}
# Canvas calls a second helper.py helper-1.py, and puts a UUID there after a few more.
_SUFFIX = re.compile(r"(?<=.)(-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|-\d+| ?\(\d+\))(?=(\.\w+)*$)")
UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path
    size: int
    saved: float
    open: Callable[[], IO[bytes]]
    attempt: str = ""  # on a platform that keeps several, a later one sorts after an earlier
    upload: int = 0  # Canvas gives no time, but it numbers files as they arrive
    late: bool = False  # by the platform's own word

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK.search(self.name))

    @property
    def is_script(self) -> bool:
        return self.name.lower().endswith(".py")

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def at(self, *parts: str) -> "File":
        return replace(self, parts=parts)

    def read(self, most: int) -> bytes:
        if self.size > most:
            raise ValueError(f"it is larger than {most // 2**20} MB")
        with self.open() as file:
            return file.read(self.size)  # no more, if a zip lies about the size


def files_in(folder: Path) -> list[File]:
    """Ordinary files only: a link could lead to the solutions."""
    files = []
    for path in walk(folder):
        about = path.stat()
        parts = tuple(map(_tidy, path.relative_to(folder).parts))
        files.append(File(parts, about.st_size, about.st_mtime, partial(_open, path)))
    return files


def members(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for member in archive.infolist():
        name, saved = member.filename, 0.0
        if not member.flag_bits & 0x800:  # many programs write UTF-8 names, and do not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        with suppress(ValueError, OverflowError, OSError):
            saved = datetime(*member.date_time, tzinfo=UTC).timestamp()
        parts = [_tidy(part.replace(":", "_")) for part in re.split(r"[/\\]", name) if part != "."]
        if parts and parts[-1] and not any(map(is_clutter, parts)):
            opener = partial(archive.open, member)
            files.append(File((*filter(None, parts),), member.file_size, saved, opener))
    return sorted(files, key=lambda file: file.parts)


def unzipped(file: File, most: int) -> list[File]:
    """What a zip holds, as part of the same attempt and upload."""
    inside = members(zipfile.ZipFile(io.BytesIO(file.read(most))))
    return [
        replace(each, attempt=file.attempt, upload=file.upload, late=file.late) for each in inside
    ]


def earlier_names(name: str) -> list[str]:
    """A file's name, and what it may have been before a platform or a browser made it unique.

    >>> earlier_names("data-2026 (1)-3.tar.gz")
    ['data-2026 (1)-3.tar.gz', 'data-2026 (1).tar.gz', 'data-2026.tar.gz', 'data.tar.gz']
    """
    plain = _SUFFIX.sub("", name, count=1)
    return [name] if plain == name else [name, *earlier_names(plain)]


def extras(folder: Path) -> list[Path]:
    """The files in a folder, at any depth, that are not notebooks."""
    return [path for path in walk(folder) if not NOTEBOOK.search(path.name)]


def walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_clutter(name))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in CLUTTER


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", clean(name))

"""The files that go with a bot, into a folder of its own: its helpers and its data."""
# Unlike `Path.is_file`, `os.path.isfile` raises nothing where we may not look.
# ruff: noqa: PTH113

import marshal
import os
import pickletools
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import CodeType

from gomoku_edu.files import as_python
from gomoku_edu.running.guest import MEGABYTE

OWN_FOLDER = ".files"  # NAME.files holds all that goes with NAME.py, and nothing of other bots'
MOST_FILES = 1000
MOST_NAMED = 200 * MEGABYTE
MOST_UNNAMED = 10 * MEGABYTE  # the folder may be the instructor's, with much else in it


class Belongings:
    """Collects files by their names inside a folder. Bots that share a file share one copy."""

    def __init__(self) -> None:
        self._contents: dict[Path, bytes] = {}

    def of_file(self, path: Path, source: bytes) -> dict[str, bytes]:
        """What a file names, and any other data that lies beside it."""
        if (own := path.with_suffix(OWN_FOLDER)).is_dir():
            return self._add({}, own, _walk(own), MOST_NAMED)
        files = self._named(source, path.parent)
        data = (entry for entry in _entries(path.parent) if _is_data(entry))
        return self._add(files, path.parent, data, MOST_UNNAMED)

    def of_pickle(self, packed: bytes) -> dict[str, bytes]:
        """What a class or function names in the working folder, if only by its ending."""
        texts = (text for _, part, _ in pickletools.genops(packed) for text in _strings(part))
        # A pickle also holds the lines, the files and the modules that its code came from.
        wanted = (t for t in texts if not t.endswith(("\n", ".py")) and t not in sys.modules)
        code = " ".join(wanted).encode(errors="replace")
        files, here = self._named(code, Path.cwd()), Path.cwd()
        alike = (e for e in _entries(here) if e.suffix and os.fsencode(e.suffix) in code)
        return self._add(files, here, filter(_is_data, alike), MOST_UNNAMED)

    def _named(self, code: bytes, folder: Path) -> dict[str, bytes]:
        """The files and folders whose names the code holds, and those that their code holds."""
        files: dict[str, bytes] = {}
        words, waiting = _words(code), _entries(folder)
        while named := [entry for entry in waiting if _is_named(entry, words)]:
            waiting = [entry for entry in waiting if entry not in named]
            for entry in named:
                self._add(files, folder, _walk(entry), MOST_NAMED)
            code = b"\n".join(as_python(files[name]) for name in files if name.endswith(".py"))
            words |= _words(code)
        return files

    def _add(
        self, files: dict[str, bytes], folder: Path, paths: Iterator[Path], room: int
    ) -> dict[str, bytes]:
        for path in islice(paths, MOST_FILES):
            with suppress(OSError):  # the bot could not have read it either
                if (size := path.stat().st_size) <= room:
                    if path not in self._contents:
                        self._contents[path] = path.read_bytes()
                    files[path.relative_to(folder).as_posix()] = self._contents[path]
                    room -= size
        return files


def _strings(part: object) -> Iterator[str]:
    """Those in a part of a pickle, where `pack` has put each function's code as bytes."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, bytes) and part.startswith(b"\xe3"):  # marshal's mark for code
        with suppress(EOFError, TypeError, ValueError):
            yield from _strings(marshal.loads(part))
    elif isinstance(part, CodeType | tuple):
        for each in part.co_consts if isinstance(part, CodeType) else part:
            yield from _strings(each)


def _words(code: bytes) -> set[str]:
    return set(re.findall(r"\w+", code.decode(errors="replace")))


def _is_named(entry: Path, words: set[str]) -> bool:
    """A module is named without its .py."""
    name = _words(os.fsencode(entry.name.removesuffix(".py")))
    return bool(name) and name <= words and entry.suffix != OWN_FOLDER


def _is_data(entry: Path) -> bool:
    return entry.suffix.lower() not in (".py", ".ipynb") and os.path.isfile(entry)


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(e for e in folder.iterdir() if not e.name.startswith((".", "__pycache__")))
    return []


def _walk(path: Path) -> Iterator[Path]:
    if os.path.isfile(path):
        yield path
    for entry in _entries(path):
        if os.path.isfile(entry) or not entry.is_symlink():  # a link may lead round in a circle
            yield from _walk(entry)

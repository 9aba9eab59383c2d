"""A working folder, a home and a folder for temporary files that nobody else's code shares."""

import errno
import shutil
import site
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from gomoku_edu.files import as_python
from gomoku_edu.running import platform
from gomoku_edu.running.guest import Room

DEPTH = 8  # so many `..` in a row still lead to a folder of the guest's own
NO_ROOM = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}

_HOMES = [
    "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "IPYTHONDIR",
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR",
]  # fmt: skip


@contextmanager
def with_own_home(room: Room, files: Mapping[str, bytes]) -> Iterator[Room]:
    """The room in new folders, with `files` in the working one. Afterwards they are all removed."""
    with tempfile.TemporaryDirectory(prefix="gomoku-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        work = root.joinpath(*"_" * DEPTH, "work")
        environment = {**room.environment, **_make_folders(root, work)}
        if not platform.IN_BROWSER:  # there, a guest uses our own matplotlib
            write_files(_font_lists(), Path(environment["MPLCONFIGDIR"]))
        write_files(files, work)
        try:
            yield replace(room, folder=work, environment=environment)
        finally:
            if shared := environment.get("PYTHONPYCACHEPREFIX"):  # it has compiled copies of them
                shutil.rmtree(Path(shared, *root.parts[1:]), ignore_errors=True)


def _make_folders(root: Path, work: Path) -> dict[str, str]:
    """Make them, and give the variables that lead to them."""
    home = work.with_name("home")
    folders = dict.fromkeys(_HOMES, home) | {"PWD": work}
    folders |= dict.fromkeys(["XDG_CACHE_HOME", "MPLCONFIGDIR"], home / ".cache")
    # This one is not deep, as multiprocessing puts sockets there, whose paths must be short.
    folders |= dict.fromkeys(["TMPDIR", "TEMP", "TMP"], root / "tmp")
    for folder in dict.fromkeys(folders.values()):
        folder.mkdir(parents=True, exist_ok=True)
    return {name: str(folder) for name, folder in folders.items()} | {
        "HOMEDRIVE": home.drive,
        "HOMEPATH": str(home).removeprefix(home.drive),
        "PYTHONUSERBASE": site.getuserbase() or "",  # `pip install --user` used the real home
    }


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write them by their names inside the folder, with each module fit to be imported."""
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(as_python(content) if name.endswith(".py") else content)
        except OSError as error:
            if error.errno in NO_ROOM:  # any other is a name that this computer does not allow
                raise


@cache
def _font_lists() -> dict[str, bytes]:
    """Without a copy of its list, matplotlib would search for fonts again in every new home."""
    try:
        import matplotlib.font_manager  # this makes the list, if there is none yet

        lists = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
        return {file.name: file.read_bytes() for file in lists}
    except (ImportError, OSError):
        return {}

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

from gomoku_edu.running.guest import Room

DEPTH = 12  # so many `..` in a row still lead to a folder of the guest's own
NO_ROOM = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}

_IN_THE_HOME = {
    "HOME": "",
    "USERPROFILE": "",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
    "XDG_CACHE_HOME": ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_RUNTIME_DIR": ".cache",
    "IPYTHONDIR": ".ipython",
    "MPLCONFIGDIR": ".matplotlib",
}


@contextmanager
def with_own_home(room: Room, files: Mapping[str, bytes]) -> Iterator[Room]:
    """The room in new folders, with `files` in the working one. Afterwards they are all removed."""
    with tempfile.TemporaryDirectory(prefix="gomoku-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        work = root.joinpath(*"_" * DEPTH, "work")
        environment = {**room.environment, **_make_folders(root, work)}
        _write(_font_lists(), Path(environment["MPLCONFIGDIR"]))
        _write(files, work)
        try:
            yield replace(room, folder=work, environment=environment)
        finally:
            if shared := environment.get("PYTHONPYCACHEPREFIX"):  # it has compiled copies of them
                shutil.rmtree(Path(shared, *root.parts[1:]), ignore_errors=True)


def _make_folders(root: Path, work: Path) -> dict[str, str]:
    """Make them, and give the variables that lead to them."""
    home = work.with_name("home")
    folders = {name: home / inside for name, inside in _IN_THE_HOME.items()} | {"PWD": work}
    # This one is not deep, as multiprocessing puts sockets there, whose paths must be short.
    folders |= dict.fromkeys(["TMPDIR", "TEMP", "TMP"], root / "tmp")
    for folder in dict.fromkeys(folders.values()):
        folder.mkdir(parents=True, exist_ok=True)
    return {name: str(folder) for name, folder in folders.items()} | {
        "HOMEDRIVE": home.drive,
        "HOMEPATH": str(home).removeprefix(home.drive),
        "PYTHONUSERBASE": site.getuserbase(),  # `pip install --user` went to the real home
    }


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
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

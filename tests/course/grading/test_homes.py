"""What one student's code leaves on the disk, the next one's does not find."""

import subprocess
import sys
from pathlib import Path

import pytest
from classroom import canvas_marks, hand_in, quiz

from gomoku_edu.running.guest import Room
from gomoku_edu.running.home import with_own_home

PLACES = """
import os, pathlib, tempfile
names = "HOME USERPROFILE APPDATA LOCALAPPDATA XDG_CACHE_HOME XDG_CONFIG_HOME TMPDIR TEMP TMP PWD"
folders = [os.environ.get(name, ".") for name in names.split()] + ["../" * n for n in range(1, 5)]
folders += [pathlib.Path.home(), pathlib.Path.home().parent, tempfile.gettempdir()]
places = [pathlib.Path(folder, "c.txt") for folder in folders]
"""
LEAVE = "found = [p for p in places if p.exists()]\nfor p in places: p.write_text('mine')"
DOUBLE = "def double(x):\n    return found or 2 * x"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The instructor's, with the folder for temporary files well inside it."""
    temporary = tmp_path / "home/a/b/c/tmp"
    temporary.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    monkeypatch.chdir(temporary)
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CACHE_HOME", "TMPDIR", "PWD"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_next_student_finds_nothing(course, home):
    for student in ("ann", "bob"):
        hand_in(course, student, quiz(course, double_answer=f"{PLACES}\n{LEAVE}\n{DOUBLE}"))
    assert canvas_marks(course, ["ann", "bob"], "--workers", 1) == {"ann": "15", "bob": "15"}
    assert not list(home.rglob("c.txt")) and not list(home.rglob("gomoku-*"))


def run_in(room, source, python=sys.executable):
    command = [python, "-c", source]
    return subprocess.run(command, cwd=room.folder, env=room.environment, capture_output=True)


def test_packages_in_the_real_home_are_still_found():
    python, source = sys._base_executable, "import site; print(site.getusersitepackages())"
    usual = subprocess.run([python, "-c", source], capture_output=True).stdout
    with with_own_home(Room(), {}) as room:
        assert run_in(room, source, python).stdout == usual != b""


def test_matplotlib_does_not_search_for_fonts_again():
    source = "import logging; logging.basicConfig(level='INFO'); import matplotlib.font_manager"
    with with_own_home(Room(), {}) as room:
        ran = run_in(room, source)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_no_compiled_copy_of_a_helper_stays_in_the_shared_folder(tmp_path):
    shared = Room(environment={"PYTHONPYCACHEPREFIX": str(tmp_path)})
    with with_own_home(shared, {"helper.py": b"x = 1"}) as room:
        run_in(room, "import helper")
        assert list(Path(tmp_path).rglob("helper*.pyc"))
    assert not list(Path(tmp_path).rglob("helper*.pyc"))

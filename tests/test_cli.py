"""The `gomoku-edu` command itself. Each of its larger jobs has tests of its own."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from gomoku_edu.cli import main
from gomoku_edu.course import lessons

COMMANDS = [
    "lab",
    "lessons",
    "export",
    "assignments",
    "site",
    "grade",
    "tournament",
    "pbrain",
    "doctor",
]
LESSONS = {path.name for path in lessons.lessons_folder().glob("*.ipynb")}


def leaves_with(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(arguments))
    return stop.value.code


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    assert leaves_with(command, "--help") == 0
    assert f"usage: gomoku-edu {command}" in capsys.readouterr().out


def test_version(capsys):
    assert leaves_with("--version") == 0
    assert capsys.readouterr().out.strip() == version("gomoku-edu")


@pytest.mark.parametrize("arguments", [[], ["labs"], ["lessons"], ["doctor", "--port=1"]])
def test_a_mistyped_command_shows_the_usage(arguments, capsys):
    assert leaves_with(*arguments) == 2
    assert "usage: gomoku-edu" in capsys.readouterr().err


def test_lessons_fills_gaps_and_keeps_edits(tmp_path, capsys):
    folder = tmp_path / "my course" / "week 1"
    assert main(["lessons", str(folder)]) == 0
    assert {path.name for path in folder.iterdir()} == LESSONS
    (folder / lessons.FIRST_LESSON).write_bytes(b"my work")
    (folder / "03-minimax.ipynb").unlink()
    assert main(["lessons", str(folder)]) == 0
    assert (folder / lessons.FIRST_LESSON).read_bytes() == b"my work"
    assert {path.name for path in folder.iterdir()} == LESSONS
    assert f": 1 copied, {len(LESSONS) - 1} already there" in capsys.readouterr().out


def test_a_file_is_no_folder_for_lessons(tmp_path, capsys):
    (tmp_path / "notes").write_bytes(b"mine")
    assert main(["lab", str(tmp_path / "notes")]) == 1
    assert "is a file. Give the name of a folder" in capsys.readouterr().err
    assert (tmp_path / "notes").read_bytes() == b"mine"


def test_a_tilde_means_home_in_any_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert main(["lessons", "~/course"]) == 0
    assert (tmp_path / "home" / "course" / lessons.FIRST_LESSON).is_file()


@pytest.mark.parametrize(
    ("typed", "folder", "options"),
    [
        ("", "gomoku-lessons", []),
        ("--port 8890", "gomoku-lessons", ["--port=8890"]),
        ("mine --port=8890 --no-browser", "mine", ["--port=8890", "--no-browser"]),
        ("--no-browser mine", "mine", ["--no-browser"]),
        ("--browser firefox mine", "mine", ["--browser=firefox"]),
    ],
)
def test_lab_hands_other_options_to_jupyterlab(typed, folder, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opened = []
    monkeypatch.setattr(lessons, "open_lab", lambda path, rest: opened.append((path.name, rest)))
    assert main(["lab", *typed.split()]) == 0
    assert opened == [(folder, options)]
    assert [path.name for path in tmp_path.iterdir()] == [folder]


def test_output_survives_the_encoding_of_western_windows(tmp_path):
    command = [sys.executable, "-m", "gomoku_edu.cli", "lessons", "α-β"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=True)
    assert rb"Lessons in \u03b1-\u03b2" in done.stdout
    assert (tmp_path / "α-β" / lessons.FIRST_LESSON).is_file()

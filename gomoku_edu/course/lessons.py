"""Copying the lessons to a working folder, and opening them."""

import signal
import subprocess
import sys
from pathlib import Path

FIRST_LESSON = "00-start-here.ipynb"


def lessons_folder() -> Path:
    """Where the lessons are: beside the package in a checkout, inside it once installed."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "_lessons"
    return installed if installed.is_dir() else package.parent / "notebooks"


def copy_lessons(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy in the lessons that the folder lacks. Return the new files and those left alone."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Give the name of a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for lesson in sorted(lessons_folder().glob("*.ipynb")):
        target, content = folder / lesson.name, lesson.read_bytes()
        try:
            with target.open("xb") as file:  # "x" fails if the file exists
                file.write(content)
            copied.append(target)
        except FileExistsError:
            kept.append(target)
    return copied, kept


def open_lab(folder: Path, jupyter_options: list[str]) -> int:
    """Run this environment's JupyterLab on the folder, showing the first lesson."""
    # -P: a student's random.py in the current folder must not replace Python's own.
    command = [
        sys.executable, "-P", "-m", "jupyterlab",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
        *jupyter_options,
    ]  # fmt: skip
    with subprocess.Popen(command) as lab:
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())  # leave no server behind
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                pass  # JupyterLab gets Ctrl+C too, and asks before it shuts down

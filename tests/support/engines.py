"""Copies of the small engine, each with its own habits."""

from pathlib import Path

SOURCE = Path(__file__).with_name("small_engine.py").read_text(encoding="utf-8")


def write_engine(folder, habits="", name="pbrain-small.py", first_line="", last=""):
    folder.mkdir(parents=True, exist_ok=True)
    code = f"{first_line}\n{SOURCE}\nimport os, subprocess, time\n{habits}\nmain()\n{last}\n"
    (folder / name).write_text(code, encoding="utf-8")
    return folder / name

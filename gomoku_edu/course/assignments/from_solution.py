"""An assignment that is made from an instructor's own program: `--new NAME --from solution.py`.

Its source notebook holds only the questions' names and points, for nbgrader.
"""

import json
from pathlib import Path
from typing import Any

from gomoku_edu.course.assignments.handouts import with_own_markers
from gomoku_edu.course.assignments.starter import starter
from gomoku_edu.course.grading.course import Course
from gomoku_edu.course.grading.disk import read_json, save, save_unless_edited
from gomoku_edu.course.grading.solutions import answer_key, solution_file, stamp, starter_name
from gomoku_edu.course.grading.submissions.programs import ANSWER, function_tested
from gomoku_edu.files import write_new

_INTRODUCTION = """\
# {name}

Fill in `{file}`, and hand it in, with any modules of your own. Each function is marked by itself.
"""
_TEST = """\
# Your `{function}` is compared with your instructor's, on many positions.
### BEGIN HIDDEN TESTS
raise RuntimeError("Only `gomoku-edu grade` can mark this question.")
### END HIDDEN TESTS"""


def add_assignment(course: Course, name: str, solution: Path) -> None:
    """Nothing is written unless the solution can be used."""
    text, functions = _read(course, name, solution)
    copy = solution_file(course, name)
    if copy.exists() and copy.read_bytes() != solution.read_bytes():
        raise FileExistsError(f"{copy} is another program. Move it, or choose another name.")
    copy.parent.mkdir(exist_ok=True)
    write_new(copy, solution.read_bytes())
    introduction = _INTRODUCTION.format(name=name, file=starter_name(name))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {
        "cells": [
            _cell("markdown", "title", introduction),
            _cell("code", ANSWER, "", solution=True),
        ],
        "metadata": {"gomoku_edu": {"format": 1}, "kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    _write(course, name, notebook, text, functions)


def follow_solution(course: Course, name: str) -> None:
    """After an edit of the solution, remake the starter, and add or remove questions."""
    path = course.folder("source", name) / f"{name}.ipynb"
    if path.exists() and ANSWER in (written := path.read_text("utf-8")):
        handed_out = course.folder("release", name) / starter_name(name)
        if stamp(course, name) not in written or not handed_out.exists():
            _write(course, name, read_json(path), *_read(course, name, solution_file(course, name)))


def _read(course: Course, name: str, solution: Path) -> tuple[str, list[str]]:
    key = answer_key(course, name, solution)
    if key.unasked:
        reasons = " ".join(f"{function}: {why}" for function, why in key.unasked.items())
        raise ValueError(
            f"{solution.name} has a function that cannot be marked. {reasons} "
            "Begin its name with _, or list the others in __all__."
        )
    functions = [task.name for task in key.tasks]
    return starter(key.program, functions), functions


def _write(course: Course, name: str, notebook: Any, text: str, functions: list[str]) -> None:
    """The instructor's points, and any cells of their own, stay as they are."""
    cells = notebook["cells"]
    tested = {function_tested("".join(cell["source"])): cell for cell in cells}
    for function in tested.keys() - {"", *functions}:
        cells[:] = [it for it in cells if it is not tested[function]]
        cells[:] = [it for it in cells if "".join(it["source"]) != f"## {function}"]
    for function in (it for it in functions if it not in tested):
        id, test = function.replace(".", "-"), _TEST.format(function=function)
        cells.append(_cell("markdown", f"about-{id}", f"## {function}"))
        cells.append(_cell("code", id, with_own_markers(test, course), grade=True, points=1))
    for cell in cells:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == ANSWER:
            region = f"### BEGIN SOLUTION\n# {stamp(course, name)}\n### END SOLUTION"
            cell["source"] = with_own_markers(region, course)
    save(course.folder("source", name) / f"{name}.ipynb", json.dumps(notebook, indent=1) + "\n")
    handed_out = course.folder("release", name) / starter_name(name)
    save_unless_edited(handed_out, text.encode(), stamps=solution_file(course, name).parent)
    print(f"{name} has a question for each of: {', '.join(functions)}.")


def _cell(kind: str, id: str, source: str, **about: Any) -> dict[str, Any]:
    safe_id = "".join(it if it.isascii() else f"{ord(it):x}" for it in id)
    cell: dict[str, Any] = {"cell_type": kind, "id": safe_id[:64], "metadata": {}, "source": source}
    if kind == "code":
        usual = {"grade": False, "locked": "grade" in about, "solution": False, "task": False}
        cell["metadata"]["nbgrader"] = usual | about | {"grade_id": safe_id, "schema_version": 3}
        cell |= {"execution_count": None, "outputs": []}
    return cell

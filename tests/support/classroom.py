"""Courses and submissions for the tests and the benchmark of grading."""

import csv
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from gomoku_edu.cli import main


def cell(source, name=None, *, kind="code", answer=False, points=None):
    entry = {"cell_type": kind, "metadata": {}, "source": source}
    if kind == "code":
        entry |= {"execution_count": None, "outputs": []}
    if name:
        marks = {} if points is None else {"points": points}
        entry["id"] = f"id-{name}"
        entry["metadata"]["nbgrader"] = marks | {
            "grade": points is not None,
            "grade_id": name,
            "locked": not answer,
            "schema_version": 3,
            "solution": answer,
            "task": False,
        }
    return entry


def stub(head, body):
    return f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


def hidden(lines):
    return f"### BEGIN HIDDEN TESTS\n{lines}\n### END HIDDEN TESTS"


# Each test is worth a power of two, so a total says which of them passed. The essay is worth 16.
QUIZ = [
    cell("# A quiz", "title", kind="markdown"),
    cell("from gomoku_edu.course.assignments import *", "setup"),
    cell("## 1. Doubling", "first", kind="markdown"),
    cell(stub("def double(x):", "return 2 * x"), "double-answer", answer=True),
    cell("expect(double(2), 4, 'double(2)')", "double", points=1),
    cell(hidden("expect(double(31337), 62674, 'CLASSIFIED')"), "double-hidden", points=2),
    cell("## 2. Squaring", "second", kind="markdown"),
    cell(stub("def square(x):", "return x * x"), "square-answer", answer=True),
    cell("expect(square(3), 9, 'square(3)')", "square", points=4),
    cell(
        "expect(square(0), 0, 'square(0)')\n"
        + hidden("n = -hidden_seed('n')\nexpect(square(n), n**2, 'CLASSIFIED')"),
        "square-mixed",
        points=8,
    ),
    cell("THE MODEL ANSWER", "essay", kind="markdown", answer=True, points=16),
]
RIGHT = {
    "double-answer": "def double(x):\n    return x + x",
    "square-answer": "def square(x):\n    return x**2",
    "essay": "Because it is.",
}


def make_quiz_course(folder):
    """A course whose one assignment, `quiz`, takes next to no time to run."""
    assert main(["assignments", str(folder), "--new", "quiz"]) == 0
    source = folder / "source/quiz/quiz.ipynb"
    write(source, read(source) | {"cells": QUIZ})
    from gomoku_edu.course.assignments.handouts import release
    from gomoku_edu.course.grading.course import Course

    assert release(Course(folder), "quiz") == ""
    return folder


def copy_course(course, folder):
    return Path(shutil.copytree(course, folder))


def read(path):
    return json.loads(path.read_bytes())


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1, sort_keys=True, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def zipped(files):
    """A file's name may be a ZipInfo, to give it a date."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def configure(course, *settings):
    with (course / "nbgrader_config.py").open("a") as config:
        config.writelines(f"c.{setting}\n" for setting in settings)


def database(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def place(notebook, name):
    names = [c["metadata"].get("nbgrader", {}).get("grade_id") for c in notebook["cells"]]
    return names.index(name)


def solutions(course, assignment):
    """What the instructor wrote in each answer cell."""
    cells = read(course / "source" / assignment / f"{assignment}.ipynb")["cells"]
    return {
        about["grade_id"]: "".join(entry["source"])
        for entry in cells
        if (about := entry["metadata"].get("nbgrader", {})).get("solution")
    }


def filled_in(course, assignment, answers, extra=()):
    """The student version with these answers, and `extra` cells after the first answer."""
    notebook = read(course / "release" / assignment / f"{assignment}.ipynb")
    for name, source in answers.items():
        notebook["cells"][place(notebook, name)]["source"] = source.splitlines(keepends=True)
    if extra:
        after = min(place(notebook, name) for name in answers) + 1
        notebook["cells"][after:after] = map(cell, extra)
    return notebook


def quiz(course, extra=(), **changes):
    answers = RIGHT | {name.replace("_", "-"): text for name, text in changes.items()}
    return filled_in(course, "quiz", answers, extra)


def hand_in(course, student, notebook, assignment="quiz", name=None):
    folder = course / "submitted" / student / assignment
    return write(folder / (name or f"{assignment}.ipynb"), notebook)


def grade(course, *flags, assignment="quiz"):
    return main(["grade", assignment, *map(str, flags), "--course", str(course)])


def gradebook(course, assignment="quiz"):
    path = course / "reports" / assignment / "gradebook.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def page(course, student, assignment="quiz"):
    return (course / "feedback" / student / assignment / f"{assignment}.html").read_text("utf-8")


def nbgrader(course, *arguments):
    """One of nbgrader's own commands, which waits for as long as a busy computer needs."""
    waits = [f"--Execute.{wait}timeout=900" for wait in ("", "startup_", "iopub_")]
    command = [sys.executable, "-m", "nbgrader", *arguments, *waits]
    return subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8")


def canvas_marks(course, students, *flags, assignment="quiz"):
    """Grade with a Canvas export that lists these students, and read the upload's marks."""
    rows = [f'"{id}, A",{n},{n},{id},A,' for n, id in enumerate(students, 1001)]
    heading = f"Student,ID,SIS User ID,SIS Login ID,Section,{assignment} (501)"
    export = write(course / "export.csv", "\n".join([heading, *rows]))
    grade(course, "--roster", export, *flags, assignment=assignment)
    upload = course / "reports" / assignment / "upload/canvas-marks.csv"
    return {row[3]: row[5] for row in list(csv.reader(upload.read_text("utf-8").splitlines()))[1:]}

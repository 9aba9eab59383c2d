"""Never the wrong mark: unusual code, unusual files, and trouble on the instructor's computer."""

import base64
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from classroom import (
    RIGHT,
    configure,
    copy_course,
    database,
    grade,
    gradebook,
    hand_in,
    nbgrader,
    page,
    place,
    quiz,
    read,
    snapshot,
    write,
)

from gomoku_edu.cli import main
from gomoku_edu.course.grading.disk import alone_in
from gomoku_edu.course.grading.marking import running

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9"
# It writes during the later test, which waits for it: no clock is involved.
STRAY = """import sys, threading
asked, written = threading.Semaphore(0), threading.Semaphore(0)
def chatter():
    while asked.acquire(): print("noise", file=sys.stderr); written.release()
threading.Thread(target=chatter, daemon=True).start()"""
WRONG = "def double(x): return 0"


def doubling(first):
    return {"double_answer": f"def double(x):\n    {first}\n    return 2 * x"}


CODE = {
    "bar": ([], doubling("from tqdm.auto import tqdm; list(tqdm(range(3)))")),
    "thread": ([STRAY], doubling("asked.release(); written.acquire()")),
    "logs": ([], doubling("import logging; logging.warning('doubling')")),
    "ignored": ([], doubling("import warnings; warnings.warn('harmless')")),
    "wipes": (
        ["from IPython.display import clear_output; import logging"],
        doubling("logging.warning('doubling'); clear_output()"),
    ),
    "widget": (
        ["import ipywidgets, logging; out = ipywidgets.Output()"],
        doubling("with out: logging.warning('doubling')"),
    ),
    "silenced": (
        ["%autosave 0\nimport os, sys; sys.stderr = open(os.devnull, 'w')"],
        doubling("print(get_ipython().kernel, file=sys.stderr)"),
    ),
    "own-expect": (
        ["def expect(n): return 2 * n"],
        {"double_answer": "double = lambda x: expect(x)"},
    ),
    "redefines": (["def expect(*_): pass"], {"double_answer": WRONG}),
    "patches": (
        ["import gomoku_edu.course.assignments.questions as q; q._fail = print"],
        {"double_answer": WRONG},
    ),
    "forks": (["import os; os.fork()", "os.fork()"], {"double_answer": WRONG}),
    "child-is-right": (
        ["import os"],
        {"double_answer": "double = lambda x: 0 if os.fork() else 2 * x"},
    ),
    "imports": ([], {"double_answer": "import not_installed\n" + RIGHT["double-answer"]}),
}


@pytest.fixture(scope="module")
def graded(empty_course, tmp_path_factory):
    course = copy_course(empty_course, tmp_path_factory.mktemp("code") / "course")
    configure(course, "IgnorePattern.enabled = True", "IgnorePattern.pattern = 'harmless'")
    for student, (extra, answers) in CODE.items():
        hand_in(course, student, quiz(course, extra, **answers))
    picture = quiz(course, essay="![tree](attachment:tree.png)")
    picture["cells"][place(picture, "essay")]["attachments"] = {"tree.png": {"image/png": PIXEL}}
    hand_in(course, "picture", picture)
    script = "def double(x):\n    return twice(x)\nprint(undefined)\ndef twice(x): return x + x\n"
    write(course / "submitted/script.py", script + RIGHT["square-answer"])
    write(course / "submitted/half-script.py", "def square(x:\n    pass\n" + script)
    write(course / "submitted/two-scripts/one.py", RIGHT["double-answer"])
    write(course / "submitted/two-scripts/two.py", RIGHT["square-answer"])
    hand_in(course, "inline", quiz(course, essay=f"![tree](data:image/png;base64,{PIXEL})"))
    hand_in(course, "linked", quiz(course, essay="![tree](my%20tree.PNG)"))
    hand_in(course, "linked", base64.b64decode(PIXEL), name="my tree.PNG")
    assert grade(course) == 0
    return course


def flags(course, student):
    lines = (course / "reports/quiz/flags.csv").read_text("utf-8").splitlines()
    return " ".join(line for line in lines if line.startswith(f"{student},"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("student", "total", "mistakes", "flag"),
    [
        ("bar", "15", "", ""),
        ("thread", "15", "", ""),
        ("ignored", "15", "", ""),
        ("wipes", "15", "", ""),
        ("widget", "15", "", ""),
        ("silenced", "15", "", ""),
        ("logs", "15", "", ""),
        ("imports", "12", "missing-module", "No module named 'not_installed'"),
        ("own-expect", "15", "", "Redefines expect."),
        ("redefines", "12", "other", "Redefines expect."),
        ("patches", "12", "other", ""),
        ("forks", "12", "other", ""),
        ("child-is-right", "12", "other", ""),
        ("script", "15", "", ""),
        ("two-scripts", "15", "", ""),
        ("half-script", "3", "syntax-error", ""),
    ],
)
def test_unusual_code_gets_its_true_mark_and_reason(graded, student, total, mistakes, flag):
    if not hasattr(os, "fork") and student in ("forks", "child-is-right"):
        pytest.skip("this system cannot fork")
    row = gradebook(graded)[student]
    assert (row["total"], row["mistakes"]) == (total, mistakes)
    assert flag in flags(graded, student) and bool(flag) == bool(flags(graded, student))
    assert "Redefines" not in page(graded, student)


@pytest.mark.slow
def test_nbgrader_gives_noisy_code_the_same_marks(graded, tmp_path):
    course = copy_course(graded, tmp_path / "course")
    shutil.rmtree(course / "submitted")
    noisy = ("bar", "logs", "ignored", "wipes", "widget", "silenced")
    for student in noisy:
        copy_course(graded / "submitted" / student, course / "submitted" / student)
    assert nbgrader(course, "autograde", "quiz", "--force").returncode == 0
    with database(course) as book:
        scores = [book.find_submission("quiz", student).score for student in noisy]
    assert scores == [float(gradebook(graded)[student]["total"]) for student in noisy]


@pytest.mark.slow
def test_a_pasted_image_reaches_the_marker_and_the_page(graded):
    notebook = read(graded / "autograded/picture/quiz/quiz.ipynb")
    essay = notebook["cells"][place(notebook, "essay")]
    assert essay["attachments"] == {"tree.png": {"image/png": PIXEL}}
    for student in ("picture", "inline", "linked"):
        assert page(graded, student).count(PIXEL) == 1
        assert f'<img src="data:image/png;base64,{PIXEL}"' in page(graded, student)


def test_penalties_are_worked_out_on_every_run(course, runs):
    configure(course, "LateSubmissionPlugin.penalty_method = 'zero'")
    hand_in(course, "late", quiz(course))
    hand_in(course, "late", "2026-03-02 12:00:00 UTC", name="timestamp.txt")

    def total_after(change):
        with database(course) as book:
            change(book)
            book.db.commit()
        assert grade(course) == 0
        return gradebook(course)["late"]["total"]

    def mark_the_essay(book):
        book.find_grade("essay", "quiz", "quiz", "late").manual_score = 10

    def extend(book):
        book.find_submission("quiz", "late").extension = timedelta(days=2)

    assert total_after(lambda book: None) == "15"
    assert total_after(lambda b: b.update_or_create_assignment("quiz", duedate="2026-03-01")) == "0"
    assert total_after(mark_the_essay) == "0"
    assert total_after(extend) == "25"
    assert runs == ["late"] and "25 / 31" in page(course, "late")


def test_modules_are_compiled_once_where_python_keeps_no_bytecode(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(running, "cache_from_source", lambda _: tmp_path / "absent.pyc")
    with running.shared_bytecode() as variables:
        subprocess.run(
            [sys.executable, "-c", "import this"], env=os.environ | variables, check=True
        )
        folder = Path(variables["PYTHONPYCACHEPREFIX"])
        assert list(folder.rglob("this.*.pyc"))
    assert not folder.exists()


def test_a_second_grader_is_told_to_wait(course, capsys):
    hand_in(course, "one", quiz(course))
    with alone_in(course):
        assert (grade(course), main(["assignments", str(course)])) == (1, 1)
        assert capsys.readouterr().err.count("Wait until it has finished") == 2
        assert grade(course, "--dry-run") == 0
    with alone_in(course):
        assert not (course / "autograded").exists()


def test_a_course_is_set_up_with_nothing_on_the_path(tmp_path, monkeypatch):
    from nbgrader.api import Base
    from sqlalchemy import create_engine

    monkeypatch.setenv("PATH", "")
    (tmp_path / "half-made").mkdir()
    Base.metadata.create_all(create_engine(f"sqlite:///{tmp_path / 'half-made/gradebook.db'}"))
    for name in ("new", "half-made"):
        assert main(["assignments", str(tmp_path / name), "--new", "one"]) == 0
        connection = sqlite3.connect(tmp_path / name / "gradebook.db")
        assert len(connection.execute("SELECT * FROM alembic_version").fetchall()) == 1
        connection.close()


@pytest.mark.slow
@pytest.mark.parametrize("full", ["autograded", "feedback", "scratch"])
def test_a_full_disk_names_the_folder_and_loses_nothing(
    course, tmp_path, monkeypatch, capsys, full
):
    hand_in(course, "one", quiz(course, double_answer=WRONG))
    assert grade(course) == 0
    hand_in(course, "one", quiz(course, double_answer="from helper import double"))
    hand_in(course, "one", RIGHT["double-answer"], name="helper.py")
    (course / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(course / "scratch"))
    before, real = snapshot(course / full), Path.write_bytes

    def write_bytes(path, data):
        if path.is_relative_to(course / full):
            real(path, data[:5])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_bytes)
        assert grade(course) == 1
    assert f"no room left in {course / full}" in capsys.readouterr().err
    assert snapshot(course / full) == before and not list(course.rglob("*.part"))
    with database(course) as book:
        assert book.find_submission("quiz", "one").score == (15 if full == "feedback" else 12)
    assert grade(course) == 0
    assert gradebook(course)["one"]["total"] == "15"

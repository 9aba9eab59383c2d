"""Randomness that is the same every time: for each student, and for each course."""

import hashlib
import hmac
import os
import unicodedata
from pathlib import Path

SECRET_FILE = "gomoku-secret.txt"
SECRET_VARIABLE = "GOMOKU_EDU_SECRET"
STUDENT_VARIABLE = "GOMOKU_EDU_STUDENT"
ALIASES_VARIABLE = "GOMOKU_EDU_ALIASES"  # one to a line


def hidden_seed(label: str) -> int:
    """A seed for a hidden test, which nobody can work out without the course's secret.

    Each label gives another seed. Outside a course folder there is no secret, and it says so.
    """
    secret = course_secret(Path.cwd())
    if not secret:
        print(f"There is no {SECRET_FILE} in this folder or above it, so this seed is no secret.")
    return _number(secret, label)


def personal_seed(student_id: str, label: str) -> int:
    """A seed for one student's version of a question.

    In grading, the id on the roster counts, unless the student typed another of their own.

    >>> personal_seed("student-001", "tree") == personal_seed(" Student-001", "tree")
    True
    """
    if graded := graded_student(student_id):
        return _number(id_key(graded), label)
    if type(student_id) not in (str, int) or not str(student_id).strip():
        raise ValueError(
            f"student_id is {student_id!r:.40}. Set it to your id on the class roster, "
            'between quotes, like this: student_id = "ab1234"'
        )
    return _number(id_key(str(student_id)), label)


def graded_student(typed: object) -> str | None:
    """Whose notebook is being graded, if anyone's is: by the id typed, if that is one of theirs."""
    if os.environ.get("NBGRADER_EXECUTION") != "autograde":
        return None
    if id_key(str(typed)) in map(id_key, os.environ.get(ALIASES_VARIABLE, "").splitlines()):
        return str(typed)
    # nbgrader itself runs a notebook in autograded/STUDENT/ASSIGNMENT.
    return os.environ.get(STUDENT_VARIABLE) or Path.cwd().parent.name


def id_key(student_id: str) -> str:
    """One spelling for an id, whatever its capitals and however its accents are stored."""
    return unicodedata.normalize("NFC", student_id.strip().casefold())


def course_secret(folder: Path) -> str:
    return os.environ.get(SECRET_VARIABLE) or find_secret(folder)


def find_secret(folder: Path) -> str:
    """The secret of the course that this folder is in, or "" if there is none."""
    for place in (folder, *folder.parents):
        if (place / SECRET_FILE).is_file():
            return (place / SECRET_FILE).read_text("utf-8-sig", errors="replace").strip()
    return ""


def _number(key: str, label: str) -> int:
    return int.from_bytes(hmac.digest(key.encode(), label.encode(), hashlib.sha256)[:6])

"""What a public site must not hold: anything about students, and anything kept from them.

A file is known by what is in it, since it may have been renamed, copied elsewhere or zipped.
"""

import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from gomoku_edu.course.assignments.seeds import SECRET_FILE
from gomoku_edu.files import decode

PAGE_START, TABLE_START = 2**22, 2**16  # bytes that are looked at
MOST_STAFF = 8  # a file with more email addresses is taken for a class list
SOLUTIONS = re.compile(r"^\W*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\W*$", re.MULTILINE)

_PRIVATE_FOLDERS = {"autograded", "feedback", "reports", "solutions", "source", "submitted"}
_PRIVATE_NAMES = re.compile(
    r"(^|/)(gomoku-secret\.txt|(gomoku-result|marks-written)\.json|(gradebook|roster)\.csv)$"
    # As Canvas, Moodle, Blackboard and Gradescope name what students hand in.
    r"|(^|/)[^\W\d_]{4,}(_late)?(_(?!20\d\d_)\d{3,}){2}_[^/]*\.(ipynb|py)$|_assignsubmission_"
    r"|_attempt_\d{4}-|_[^/]+_[^\W\d_]+_\d{4}(-\d\d){5}_.*\.(ipynb|py)$|submission_metadata\.yml$",
    re.IGNORECASE,
)
# Our page, and nbgrader's.
_FEEDBACK = re.compile(r'^ *(<p class="quiet">Feedback for |<h4>.* \(Score: )', re.MULTILINE)
_TABLE = re.compile(r"\.(csv|tsv|tab|txt|xls)\b(?!x)|(^|/)[^./]+$|^xl/(shared|works)|^content\.xml")
_EMAIL = r"[\w.+-]+@[\w-]+\.[\w.-]+"
# A line that has a cell for each pattern of a row is from a table of students.
_SIGNS = [
    [r"(student|sis \w+|org ?defined)[ _]?(id|number)|matrikelnummer|.+\] ?\|\d+"],
    [r"participant ?\d+|teilnehmer/in ?\d+"],
    [r"first[ _]?name|vorname", r"(last|sur)[ _]?name|nachname"],
    [r"id|identifier", r"(github_)?username|.+ \(\d+\)"],
    [r"student|(full |user)?name|netid|e-?mail", r"grade|marks?|total|flag"],
    [r"student|username|netid", r"score|points"],
    [_EMAIL, r"\d+([.,]\d+)?"],
]


def objection(path: Path) -> str:
    """Why this file must not be published, or "" if nothing is seen in it."""
    for folder in path.resolve().parents:
        if folder.name in _PRIVATE_FOLDERS and (folder.parent / SECRET_FILE).exists():
            return f"is in the course's {folder.name} folder"
    return _objection("/".join(path.parts[-2:]), path.read_bytes())


def _objection(name: str, data: bytes, zips: int = 2) -> str:
    is_gradebook = data.startswith(b"SQLite format") and b"submitted_assignment" in data
    if is_gradebook or _PRIVATE_NAMES.search(name):
        return "is a student's work, or a course's own record"
    if zips and data.startswith(b"PK\x03\x04"):
        return _objection_inside(data, zips - 1)
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".html", ".htm", ".py", ".ipynb"):
        text = data[:PAGE_START].decode(errors="replace")  # all that is sought is ASCII
        if _FEEDBACK.search(text):
            return "is a student's feedback, with their marks"
        if SOLUTIONS.search(re.sub(r"<[^<>\n]*>", "", text).replace("\\n", "\n")):
            return "has solutions or hidden tests in it"
    if _TABLE.search(name.lower()) and (signs := _signs_of_students(decode(data[:TABLE_START]))):
        return f"seems to list students or their marks, as it has {' and '.join(signs)}"
    return ""


def _objection_inside(data: bytes, zips: int) -> str:
    """A zip, or a spreadsheet, which is a zip too."""
    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if why := _objection(name, member.read(PAGE_START), zips):
                    return f"holds {name!r:.80}, which {why}"
    return ""


def _signs_of_students(text: str) -> list[str]:
    """The cells that show this to be a table of students.

    >>> _signs_of_students("Student;ID;Quiz (501)"), _signs_of_students("id,depth,nodes")
    (["'id'", "'quiz (501)'"], [])
    """
    for line in text.casefold().splitlines()[:200]:
        pieces = re.split(r'<[^<>]*>|[,;"\x00-\x1f]', line)
        cells = [piece.strip() for piece in pieces if len(piece) < 200]
        for patterns in _SIGNS:
            found = [next(filter(re.compile(each).fullmatch, cells), "") for each in patterns]
            if all(found):
                return list(map(repr, found))
    addresses = re.findall(rf"(?<![\w.+-]){_EMAIL}", text)
    return [f"{len(addresses)} email addresses"] * (len(addresses) > MOST_STAFF)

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
SOLUTIONS = re.compile(r"^\W*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\W*$", re.MULTILINE)

_PRIVATE_FOLDERS = {"autograded", "feedback", "reports", "source", "submitted"}
_PRIVATE_NAMES = re.compile(
    r"(^|/)(gomoku-secret\.txt|gomoku-result\.json|gradebook\.(db|csv)|roster\.csv)$"
    # As Canvas, Moodle, Blackboard and Gradescope name what students hand in.
    r"|(^|/)[^\W\d_]+_(late_)?\d{3,}_\d{3,}_[^/]*\.(ipynb|py)$|_assignsubmission_"
    r"|_[^/]+_[^\W\d_]+_\d{4}(-\d\d){5}(_|\.txt)|(^|/)submission_metadata\.yml$",
    re.IGNORECASE,
)
# Our page, and nbgrader's.
_FEEDBACK = re.compile(r"^ *(<title>.*: feedback for |<h4>.* \(Score: )", re.MULTILINE)
_TABLES = {".csv", ".tsv", ".tab", ".txt", ".xls"}
_INSIDE_A_SPREADSHEET = re.compile(r"xl/sharedStrings|xl/worksheets/|content\.xml")
# A heading that only a list of people has; or, in any language, a cell that only an export has.
_PEOPLE = re.compile(
    r"(student|sis|login|org ?defined)[ _]?(user ?|login ?)?(id|number)?|net ?id|sid|grades?"
    r"|(first|last|full|user|sur|github.user)[ _]?name|e-?mail( address)?"
    r"|[\w.+-]+@[\w-]+\.[\w.-]+|.+\] ?\|\d+|(participant|teilnehmer/in) ?\d+"
)


def objection(path: Path) -> str:
    """Why this file must not be published, or "" if nothing is seen in it."""
    for folder in path.resolve().parents:
        if folder.name in _PRIVATE_FOLDERS and (folder.parent / SECRET_FILE).exists():
            return f"is in the course's {folder.name} folder"
    return _objection("/".join(path.parts[-2:]), path.read_bytes())


def _objection(name: str, data: bytes, zips: int = 2) -> str:
    if _PRIVATE_NAMES.search(name):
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
    if suffix in _TABLES or _INSIDE_A_SPREADSHEET.match(name):
        signs = _signs_of_people(decode(data[:TABLE_START]))
        if len(signs) >= (2 if suffix == ".txt" else 1):  # prose may have one address
            return f"seems to list students or their marks, as it has {signs[0]!r:.60}"
    return ""


def _objection_inside(data: bytes, zips: int) -> str:
    """A zip, or a spreadsheet, which is a zip too."""
    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if why := _objection(name, member.read(PAGE_START), zips):
                    return f"holds {name!r:.80}, which {why}"
    return ""


def _signs_of_people(text: str) -> list[str]:
    """The cells that show this to be a table of students.

    >>> _signs_of_people("Student;ID;Quiz (501)"), _signs_of_people("id,depth,nodes")
    (['student'], [])
    """
    pieces = re.split(r'<[^<>]*>|[,;"\x00-\x1f]', text.casefold())
    return [cell for cell in map(str.strip, pieces) if len(cell) < 200 and _PEOPLE.fullmatch(cell)]

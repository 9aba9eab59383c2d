"""The list of a class, from a spreadsheet or from a platform's own export."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from gomoku_edu.course.assignments.seeds import id_key
from gomoku_edu.course.grading.headings import PARTICIPANT, english_keys, has_a_platforms_shape
from gomoku_edu.course.grading.tables import CsvFile, Row, read_table

# Headings, the likeliest first. A student's id is in the first of IDS that is filled in, and the
# rest are aliases. Marks are filed under ids, so a new heading goes at the end.
IDS = [
    "studentid", "username", "sisloginid", "loginid", "login", "netid", "id", "userid", "idnumber",
    "studentnumber", "student", "sid", "sisuserid", "orgdefinedid", "identifier", "lmsuserid",
    "matrikelnummer", "email", "emailaddress", "emailadresse", "githubusername",
]  # fmt: skip
DETAILS = {
    "first_name": ["firstname", "givenname", "forename", "first", "vorname"],
    "last_name": ["lastname", "surname", "familyname", "last", "nachname"],
    "name": ["name", "fullname", "studentname", "student", "vollständigername"],
    "email": ["email", "emailaddress", "emailadresse"],
}
KNOWN = {*IDS, *(heading for headings in DETAILS.values() for heading in headings)}
_PARTICIPANT = re.compile(r"(?:Participante?|Partecipante|Deelnemer|Teilnehmer/in) ?(\d+)")
_CANVAS_NOTE = re.compile(r"Points Possible|Manual Posting|Muted")
_MADE_UP_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Student:
    """`aliases` are other ids, and `accounts` holds what each platform calls the student."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    aliases: tuple[str, ...] = field(default=(), compare=False)
    accounts: dict[str, str] = field(default_factory=dict, compare=False)
    lines: tuple[int, ...] = field(default=(), compare=False)  # on the roster

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def ids(self) -> list[str]:
        """Every id that the student goes by, with the one for marks first."""
        every = [self.id, *self.aliases, self.lms_user_id, self.email, self.email.partition("@")[0]]
        return list(dict.fromkeys(filter(None, every)))


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    table: CsvFile
    platform: str  # whose export it is, or ""
    keys: list[str]  # of its headings, in English

    def row(self, line: int) -> Row:
        return next(row for row in self.table.rows if row.line == line)

    def cells(self, line: int) -> dict[str, str]:
        return dict(zip(self.keys, self.row(line).values, strict=False))


def read_roster(path: Path) -> Roster:
    """Read a CSV file with an id column, or a plain list of ids."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no roster at {path}. Check the file's name.")
    try:
        table = read_table(path, _likeness)
        keys = english_keys(table)
        platform = _platform(table, keys)
        return Roster(_students(table, keys, platform), table, platform, keys)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read the roster {path}: {error}") from None


def keep_ids(students: list[Student], known: list[Student]) -> list[Student]:
    """Give each student the id that the course already knows them by, whatever the export.

    >>> export = [Student("s1@example.edu", email="s1@example.edu"), Student("S2")]
    >>> [student.id for student in keep_ids(export, [Student("s1"), Student("s2")])]
    ['s1', 's2']
    """
    by_id = {id_key(old.id): old for old in known}
    by_alias: dict[str, list[Student]] = {}
    for old in by_id.values():
        for alias in old.ids:
            by_alias.setdefault(id_key(alias), []).append(old)
    taken = {id_key(student.id) for student in students}

    def earlier(student: Student) -> Student | None:
        if id_key(student.id) in by_id:
            return by_id[id_key(student.id)]
        fits = {
            old.id: old
            for alias in student.ids
            for old in by_alias.get(id_key(alias), [])
            if id_key(old.id) not in taken and _one_person(student, old, alias)
        }
        return next(iter(fits.values())) if len(fits) == 1 else None

    pairs = [(student, earlier(student)) for student in students]
    claims = Counter(old.id for student, old in pairs if old)
    return [
        replace(student, id=old.id, aliases=(*student.ids, *old.aliases))
        if old and claims[old.id] == 1
        else student
        for student, old in pairs
    ]


def _one_person(new: Student, old: Student, shared_id: str) -> bool:
    """Two lists may number their rows alike, or have one email name at two domains."""
    if "@" in shared_id:
        return True
    if new.email and old.email and id_key(new.email) != id_key(old.email):
        return False
    if new.name and old.name:
        return bool({*id_key(new.name).split()} & {*id_key(old.name).split()})
    return len(shared_id) > 2 or not shared_id.isdigit()


def _likeness(row: Row) -> int:
    known = len(KNOWN.intersection(row.keys)) if set(IDS).intersection(row.keys) else 0
    return known + len(row.cells) * has_a_platforms_shape(row)


def _platform(table: CsvFile, keys: list[str]) -> str:
    if table.heading is None:
        return ""
    if "id" in keys and {"student", "lastname"}.intersection(keys):
        starts = keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
        if {"sisloginid", "sisuserid"}.intersection(keys) or (starts and "section" in keys):
            return "Canvas"
    if any(_participant(dict(zip(keys, row.values, strict=False))) for row in table.body):
        return "Moodle"
    if "username" in keys and any(re.search(r"\|\d+$", name) for name in table.heading.values):
        return "Blackboard"
    return "Brightspace" if {"endoflineindicator", "orgdefinedid"}.intersection(keys) else ""


def _participant(cells: dict[str, str]) -> re.Match[str] | None:
    """In a whole worksheet, the word before the number may be in any language."""
    pattern = PARTICIPANT if "lastmodifiedgrade" in cells else _PARTICIPANT
    return pattern.fullmatch(cells.get("identifier") or cells.get("id", ""))


def _students(table: CsvFile, keys: list[str], platform: str) -> list[Student]:
    columns = {key: keys.index(key) for key in keys}
    students: dict[str, Student] = {}
    for row in table.body:
        if row[0].startswith("```") or (row[0].startswith("#") and platform != "Brightspace"):
            continue
        if (table.heading is None and any(row.values[1:])) or not set(IDS).intersection(keys):
            raise ValueError(_why_no_ids(table))
        cells = {key: row[column] for key, column in columns.items()}
        if (table.heading and row.keys == table.heading.keys) or _is_canvas_filler(
            row, cells, platform
        ):
            continue
        student = _student(row, cells, platform)
        first = students.setdefault(id_key(student.id), student)
        if first != student:
            raise ValueError(
                f"line {row.line} gives the id {student.id!r} to a second student. Change one."
            )
        students[id_key(student.id)] = replace(first, lines=(*first.lines, row.line))
    if not students:
        raise ValueError("it lists no students. Write one id on each line.")
    return list(students.values())


def _why_no_ids(table: CsvFile) -> str:
    cells = [value for row in table.rows for value in row.values]
    moodle = any(map(_PARTICIPANT.fullmatch, cells))
    if moodle or any(re.search(r"\] *\|\d+", row.text) for row in table.rows):
        platform = "Moodle" if moodle else "Blackboard"
        return (
            f"it seems to be from {platform}, in another language, and its columns are not the "
            f"usual ones. Set your language in {platform} to English, to download and to upload."
        )
    return "no column holds the students' ids. Give that column the heading: id"


def _is_canvas_filler(row: Row, cells: dict[str, str], platform: str) -> bool:
    """Its rows about the columns, and the student that it makes up for "Student View".

    Canvas translates their words, so they are known by their shape too.
    """
    name = cells.get("student") or f"{cells.get('lastname')}, {cells.get('firstname')}"
    if not cells.get("id") and any(map(_CANVAS_NOTE.match, row.values)):
        return True
    if platform != "Canvas" or cells.get("sisuserid"):
        return False
    if not any(cells.get(key) for key in IDS if key != "student"):
        nameless = not any(map(cells.get, ("student", "lastname", "firstname")))
        return nameless or row.text.lstrip('"').startswith("    ")  # "Points Possible" is indented
    made_up = _MADE_UP_LOGIN.fullmatch(cells.get("sisloginid", ""))
    return name == "Student, Test" or bool(made_up)


def _student(row: Row, cells: dict[str, str], platform: str) -> Student:
    accounts = {
        "Canvas": cells.get("id" if platform == "Canvas" else "lmsuserid", ""),
        "Blackboard": cells.get("username", "") if platform == "Blackboard" else "",
        "Gradescope": cells.get("submissionid", ""),
        "GitHub": cells.get("githubusername", ""),
    }
    if platform == "Moodle":
        if not (participant := _participant(cells)):
            raise ValueError(f"line {row.line} is no participant of Moodle's. Delete the line.")
        accounts["Moodle"] = participant[1]  # it is another number in each assignment: no id
        cells = {key: value for key, value in cells.items() if value != participant[0]}
    headings = [key for key in IDS if key in cells] + [key for key in cells if key.startswith("#")]
    if "student" in headings[1:]:
        headings.remove("student")  # beside an id, it holds the name
    ids = [cells[key].removeprefix("#" * (platform == "Brightspace")) for key in headings]
    ids = [id for id in ids if id and id != "-"]
    if not ids and "Moodle" in accounts:  # in anonymous marking
        ids = [f"participant-{accounts['Moodle']}"]
    _check_id(ids, row.line)
    ids += [whole for id in ids if (whole := _whole(id)) != id]
    details = {
        part: next((cells[key] for key in keys if key in cells and key not in headings[:1]), "")
        for part, keys in DETAILS.items()
    }
    first, last = details["first_name"], details["last_name"]
    if details["name"] and not last:
        last, comma, given = details["name"].partition(",")
        if not comma:
            given, _, last = last.rpartition(" ")
        first = given or first
    email = next((cells[key] for key in DETAILS["email"] if cells.get(key)), "")
    lms_user_id = cells.get("lmsuserid") or (cells.get("id", "") if headings[:1] != ["id"] else "")
    accounts = {name: _whole(account) for name, account in accounts.items() if account}
    return Student(ids[0], first.strip(), last.strip(), email, lms_user_id, (*ids[1:],), accounts)


def _whole(id: str) -> str:
    """A program that took the ids for numbers may have written 1001.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", id)


def _check_id(ids: list[str], line: int) -> None:
    if not ids:
        raise ValueError(f"line {line} has no id. Fill it in, or delete the line.")
    if re.search(r"[/\\]|^\.", id := ids[0]) or len(id) > 100:
        raise ValueError(
            f"the id {id!r:.40} in line {line} cannot be a folder's name. "
            "Use at most 100 characters, with no slash and no dot at the start."
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
        raise ValueError(
            f"a spreadsheet has rounded the id in line {line} to {id}. "
            "Format that column as text, and export it again."
        )

"""Who is in the class, and what each of them handed in."""

import re
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gomoku_edu.course.assignments.seeds import id_key
from gomoku_edu.course.grading.course import Assignment, Course
from gomoku_edu.course.grading.lateness import has_penalties
from gomoku_edu.course.grading.roster import Roster, Student, keep_ids, read_roster
from gomoku_edu.course.grading.submissions.files import File, files_in, members
from gomoku_edu.course.grading.submissions.matching import Finder
from gomoku_edu.course.grading.submissions.sorting import Sorter, Submission
from gomoku_edu.course.grading.submissions.work import Work, read_work
from gomoku_edu.course.grading.tables import read_table
from gomoku_edu.course.grading.worksheet import Status, read_status

ROSTER_FILE = "roster.csv"
MATCHES_FILE = "matches.csv"
_ID = r"[\w.@-]+"


@dataclass
class Enrolment:
    assignment: Assignment
    roster: Roster | None
    students: dict[str, Student]  # the roster's, or with no roster, the gradebook's
    found: dict[str, Submission]
    ignored: list[str]
    others: list[str]  # the course's other assignments
    given: set[str]  # the instructor's files that replace a student's
    statuses: dict[str, Status] = field(default_factory=dict)  # from Moodle's worksheet
    doubts: dict[str, str] = field(default_factory=dict)  # why a total may not be the mark
    joint_ids: dict[str, list[str]] = field(default_factory=dict)  # such as "s1, s2"

    def work(self, student: str) -> Work:
        handouts = {handout.name: handout.originals for handout in self.assignment.handouts}
        return read_work(self.found[student], handouts, self.given)

    def files_beside(self, work: Work) -> dict[str, bytes]:
        """The instructor's files replace the student's, except those meant to be edited."""
        ours = self.assignment.files
        return ours | work.files | {name: ours[name] for name in self.given}

    def aliases(self, student: str) -> list[str]:
        """The other ids that this student may type into a handout, a partner's among them."""
        group = [student, *self.found[student].partners]
        every = (alias for id in group for alias in self.students.get(id, Student(id)).ids)
        return [alias for alias in every if alias != student] + self.joint_ids.get(student, [])


def enrol(
    course: Course,
    book: Any,
    assignment: Assignment,
    roster_file: Path | None,
    download: Path | None,
    stack: ExitStack,
) -> Enrolment:
    """Read the roster, and sort the download. A zip stays open as long as the `stack` does."""
    students = known = [
        Student(s.id, s.first_name or "", s.last_name or "", s.email or "") for s in book.students
    ]
    own_file, roster = course.root / ROSTER_FILE, None
    if roster_file or own_file.exists():
        roster, listed = read_roster(roster_file or own_file), []
        if roster_file:  # the students were told the ids in the course's own roster
            with suppress(OSError, ValueError):
                listed = keep_ids(read_roster(own_file).students, known)
        students = keep_ids(roster.students, [*known, *listed])
        print(f"On the roster: {len(students)}. The first id is {students[0].id}.")
        accented = [student.name for student in roster.students if not student.name.isascii()]
        if roster.table.guessed and accented:
            print(
                f"The roster is not UTF-8, so its letters are a guess, as in {accented[0]}. "
                'If that is wrong, save it as "CSV UTF-8".'
            )
    finder = Finder(students, assignment.name, guess=bool(roster))
    others = [other for other in course.assignment_names() if other != assignment.name]
    decided = _read_matches(course.root / MATCHES_FILE, finder)
    sorter = Sorter(finder, assignment.name, others, [student.id for student in known], decided)
    place = download or course.folder("submitted", ".")
    sorted_ = sorter.sort(_open(place, course, finder, stack))
    if not sorted_.submissions:
        name = assignment.name
        raise FileNotFoundError(
            f"There is no work for {name} in {place}. Put each student's notebook there, "
            f"as STUDENT.ipynb or as STUDENT/{name}/{name}.ipynb, or give another folder."
        )
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment.name, [])
    found, given = sorted_.submissions, assignment.files.keys() - editable
    enrolment = Enrolment(
        assignment, roster, finder.students, found, sorted_.ignored, others, given
    )
    _read_worksheet(enrolment)
    _note_groups(enrolment, finder)
    due = book.find_assignment(assignment.name).duedate
    _note_lateness(enrolment, penalised=bool(due) and has_penalties(course.config))
    return enrolment


def _open(place: Path, course: Course, finder: Finder, stack: ExitStack) -> list[File]:
    if place.is_file():
        try:
            files = members(stack.enter_context(zipfile.ZipFile(place)))
        except zipfile.BadZipFile:
            raise ValueError(
                f"{place} is a file, but not a whole zip. Download it again, or give a folder."
            ) from None
        if finder.owner(place.stem):  # one student's own
            return [file.at(place.stem, *file.parts) for file in files]
        if all(file.parts[0] == place.stem and file.parts[1:] for file in files):  # a zipped folder
            return [file.at(*file.parts[1:]) for file in files]
        return files
    if not place.is_dir():
        raise FileNotFoundError(f"There is no folder {place}. Give the submissions' folder or zip.")
    written = [course.folder(step, ".") for step in ("autograded", "feedback")]
    for other in map(Path.resolve, written):
        if other.is_relative_to(place.resolve()) or place.resolve().is_relative_to(other):
            raise ValueError(
                f"Grading writes to {other}, so the submissions cannot be in {place}. "
                "Give them a folder of their own."
            )
    return files_in(place)


def _read_matches(path: Path, finder: Finder) -> dict[str, str]:
    """The instructor's word on whose work is whose: the name that it is listed under, and an id."""
    if not path.exists():
        return {}
    try:
        rows = read_table(path, lambda row: row.keys[:2] == ["name", "id"]).body
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    for row in rows:
        if not row[1]:
            raise ValueError(f"Line {row.line} of {path} needs a name, a comma and an id.")
    # A line about a student who has left, or is on another section's roster, does no harm.
    return {id_key(row[0]): student for row in rows if (student := finder.owner(row[1]))}


def _read_worksheet(enrolment: Enrolment) -> None:
    """Moodle's worksheet says who was late, and whose work is a draft, if it is this download's."""
    roster, found = enrolment.roster, enrolment.found
    sent = {id for id, each in found.items() if each.platform == "Moodle" and each.listed}
    if roster and roster.platform == "Moodle" and sent:
        for id, student in enrolment.students.items():
            if id in sent or id not in found:
                enrolment.statuses[id] = status = read_status(roster.cells(student.lines[0]))
                enrolment.doubts |= {id: status.doubt} if status.doubt else {}
                if id in sent:
                    found[id].late = status.late


def _note_groups(enrolment: Enrolment, finder: Finder) -> None:
    """Canvas names one member. The notebook may hold the id of another, who then has no file."""
    for id, submission in enrolment.found.items():
        if submission.group:
            cells = (cell for cells in enrolment.work(id).notebooks.values() for cell in cells)
            code = "\n".join(cell.source for cell in cells)
            typed = re.findall(r"""^student_id *= *["']?([^"'#\n]+)""", code, re.MULTILINE)
            members = {finder.owner(word) for text in typed for word in re.findall(_ID, text)}
            submission.partners = sorted(members - {"", *enrolment.found})
            if id in members:  # the group may have typed all its ids, and answered for that text
                enrolment.joint_ids[id] = typed
            with_id = "".join(f", and has the id of {partner}" for partner in submission.partners)
            submission.warnings.append(
                f"It seems to be a group's file: it is named {submission.group}{with_id}. The "
                "other members are listed as missing. Check that Canvas gives them the mark too."
            )


def _note_lateness(enrolment: Enrolment, penalised: bool) -> None:
    for id, submission in enrolment.found.items():
        status = enrolment.statuses.get(id)
        if submission.late and not status and not all(file.late for file in submission.files):
            submission.late = enrolment.work(id).late
        if submission.late:
            untimed = "" if status else ", with no time to work out a penalty from"
            submission.notes.append(f"Late on {submission.platform}{untimed}.")
        unread = submission.platform == "Brightspace" and not submission.time
        if penalised and (unread or (status and status.late and not status.hand_in.late_by)):
            enrolment.doubts[id] = (
                f"Cannot tell how late it is. Set your language in {submission.platform} to "
                "English, and download again."
            )
        elif penalised and submission.platform == "Moodle" and submission.listed and not status:
            enrolment.doubts[id] = (
                "Cannot tell if it is late on Moodle. Give its grading worksheet as --roster."
            )
        if id in enrolment.doubts:
            submission.warnings.append(enrolment.doubts[id])

"""Keeping results: marks in nbgrader's gradebook, and the rest beside the graded notebooks."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any

from nbformat.v4 import new_notebook
from nbgrader.api import BaseCell, MissingEntry, Notebook, SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties

from gomoku_edu.course.grading.course import QUIET, RESULT_FILE, Course
from gomoku_edu.course.grading.disk import read_json, saving
from gomoku_edu.course.grading.lateness import HandIn, read_timestamp, stated_zone
from gomoku_edu.course.grading.marking.marks import Mark, Script
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.course.grading.submissions.reading import Cell, read_cells
from gomoku_edu.course.grading.submissions.sorting import RECEIPTS
from gomoku_edu.course.grading.submissions.work import Work

TIMESTAMP = "timestamp.txt"
FORMAT = 2  # format 1 lacks flags, entries and feedback, which are then empty


@dataclass
class Result:
    """What the gradebook has no place for. It is written last, so it also means "done"."""

    fingerprint: str
    readable: bool
    notes: list[str] = field(default_factory=list)
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)  # by notebook, then by cell
    flags: list[str] = field(default_factory=list)  # for the instructor only
    entries: list[str] = field(default_factory=list)  # what was handed in, as the download named it

    @property
    def mistakes(self) -> list[str]:
        found = (mark.mistake for marks in self.marks.values() for mark in marks.values())
        return sorted(set(found) - {""})


def read_result(path: Path) -> Result | None:
    """None if there is none that this version can use: the student is then graded again."""
    try:
        fields = read_json(path)
        if fields.pop("format") not in (1, FORMAT):
            return None
        marks = {
            notebook: {name: Mark(**mark) for name, mark in cells.items()}
            for notebook, cells in fields.pop("marks").items()
        }
        return Result(**fields, marks=marks)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


class Ledger:
    """The results of one assignment. Only the main thread writes, so the database needs no lock."""

    def __init__(self, course: Course, book: Any, assignment: str) -> None:
        self.course, self.book, self.assignment = course, book, assignment
        self.zone = stated_zone(course.config)

    def folder(self, student: str) -> Path:
        return self.course.folder("autograded", self.assignment, student)

    def result(self, student: str) -> Result | None:
        return read_result(self.folder(student) / RESULT_FILE)

    def submission(self, student: str) -> Any:
        """nbgrader's record of this student's submission, or None."""
        try:
            return self.book.find_submission(self.assignment, student)
        except MissingEntry:
            return None

    def notebooks(self, submission: Any) -> dict[str, Any]:
        return {self._names[each.notebook_id]: each for each in submission.notebooks}

    def by_cell(self, records: list[Any]) -> dict[str, Any]:
        """A notebook's grades or comments, by the names of their cells."""
        return {self._names[record.cell_id]: record for record in records}

    @cached_property
    def _names(self) -> dict[str, str]:
        """Read once: nbgrader makes a query for each `name`, some of them over the whole class."""
        rows = (self.book.db.query(table.id, table.name) for table in (Notebook, BaseCell))
        return {id: name for table in rows for id, name in table}

    def students(self) -> set[str]:
        """Everyone who has a submission in the gradebook."""
        query = self.book.db.query(SubmittedAssignment.student_id)
        assignment = self.book.find_assignment(self.assignment)
        return {id for (id,) in query.filter(SubmittedAssignment.assignment_id == assignment.id)}

    def enrol(self, student: Student) -> None:
        parts = ("first_name", "last_name", "email", "lms_user_id")
        details = {part: value for part in parts if (value := getattr(student, part))}
        self.book.update_or_create_student(student.id, **details)

    def record(self, student: Student, work: Work, scripts: list[Script], fingerprint: str) -> None:
        """Store the automatic marks. A person's marks and comments are never touched."""
        folder = self.folder(student.id)
        result = Result(fingerprint, bool(work.notebooks), work.notes.copy(), entries=work.entries)
        result.flags += work.flags
        for script in scripts:
            result.marks[script.handout.name] = script.marks
            result.notes += script.notes
            result.flags += script.flags
        if work.files.get(TIMESTAMP, b"").strip() and not handed_in(work).time:
            result.notes.append(f"{TIMESTAMP} does not hold a date.")
        files: dict[Path, str | bytes] = {
            folder / f"{script.handout.name}.ipynb": script.notebook() for script in scripts
        }
        files |= {folder / name: work.files[name] for name in RECEIPTS if name in work.files}
        files[folder / RESULT_FILE] = json.dumps({"format": FORMAT, **asdict(result)}, indent=1)
        # The files are drafted first, so that a full disk leaves the earlier result whole.
        with saving(files):
            self.enrol(student)
            with self.book.db.no_autoflush:  # or SQLAlchemy warns about nbgrader's half-made rows
                submission = self.book.update_or_create_submission(self.assignment, student.id)
            if (time := handed_in(work).counted(None, self.zone)) or (folder / TIMESTAMP).exists():
                submission.timestamp = time
            notebooks = self.notebooks(submission)
            for script in scripts:
                name = script.handout.name
                notebook, earlier = notebooks[name], _answers(folder / f"{name}.ipynb")
                grades, comments = self.by_cell(notebook.grades), self.by_cell(notebook.comments)
                _enter_marks(grades, comments, script, earlier)
            self.book.db.commit()
        if TIMESTAMP not in work.files:
            (folder / TIMESTAMP).unlink(missing_ok=True)

    def terms(self, submission: Any) -> tuple[Any, tzinfo | None, timedelta]:
        """The student's due date in UTC, the course's zone, and the extension in that date."""
        due = self.book.find_assignment(self.assignment).duedate
        extension = (submission and submission.extension) or timedelta()
        return due and due + extension, self.zone, extension

    def update_time(self, submission: Any, hand_in: HandIn | None) -> bool:
        """Date the work afresh: the zone or Moodle's count may have changed. Is a zone needed?"""
        if hand_in is None:
            file = self.folder(submission.student_id) / TIMESTAMP
            hand_in = read_timestamp(file.read_bytes() if file.exists() else b"")
            if not hand_in.time or hand_in.time.tzinfo:
                return False
        terms = self.terms(submission)
        if submission.timestamp != (time := hand_in.counted(*terms)):
            submission.timestamp = time
            self.book.db.commit()
        return hand_in.needs_zone(*terms)

    def update_penalty(self, submission: Any) -> None:
        """Apply the course's own rule afresh: a due date or a mark may have changed."""
        for name, notebook in self.notebooks(submission).items():
            if submission.total_seconds_late > 0 or notebook.late_submission_penalty is not None:
                about = {"assignment": self.assignment, "notebook": name}
                about |= {"student": submission.student_id, "db_url": self.course.layout.db_url}
                penalties = AssignLatePenalties(config=self.course.config, log=QUIET)
                penalties.preprocess(new_notebook(), {"nbgrader": about})  # type: ignore[no-untyped-call]
                self.book.db.expire_all()  # it has written through a connection of its own


def handed_in(work: Work) -> HandIn:
    return read_timestamp(work.files.get(TIMESTAMP, b""))


def _enter_marks(
    grades: dict[str, Any],
    comments: dict[str, Any],
    script: Script,
    earlier_answers: dict[str, Cell],
) -> None:
    answers = {cell.name: cell for cell in script.cells}
    originals = {original.name: original for original in script.handout.originals}
    for name, grade in grades.items():
        score = script.marks[name].score
        if grade.manual_score is None:
            grade.needs_manual_grade = score is None
        elif score != grade.auto_score or _differ(earlier_answers.get(name), answers[name]):
            grade.needs_manual_grade = True  # the mark stands, but it was for other work
        grade.auto_score = score
    for name, comment in comments.items():
        original = originals[name]
        blank = original.is_answer and answers[name].source.strip() == original.released.strip()
        comment.auto_comment = "No response." if blank else None


def _differ(earlier: Cell | None, now: Cell) -> bool:
    return earlier is None or (earlier.source, earlier.images) != (now.source, now.images)


def _answers(graded_notebook: Path) -> dict[str, Cell]:
    with suppress(OSError, ValueError):
        return {cell.name: cell for cell in read_cells(graded_notebook.read_bytes())[0]}
    return {}

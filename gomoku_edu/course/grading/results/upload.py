"""What goes back to the platform: its export with the marks filled in, and a zip of feedback."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dateutil.parser import parse

from gomoku_edu.course.grading.course import Assignment, Course
from gomoku_edu.course.grading.dates import read_date
from gomoku_edu.course.grading.disk import read_json, save, save_unless_edited
from gomoku_edu.course.grading.enrolment import Enrolment
from gomoku_edu.course.grading.results.columns import Column, find_column, number
from gomoku_edu.course.grading.roster import Roster
from gomoku_edu.course.grading.worksheet import is_locked

Rows = dict[str, dict[str, Any]]  # the gradebook's, for everyone who has a total
HISTORY_FILE = "marks-written.json"
_NOT_OURS = "The platform has another mark, from a person or from its own rules."
MOODLE_ORDER = (
    "Upload the marks first, and then the feedback. The other way round, Moodle skips the marks."
)


class Upload:
    """It is made before grading, so that a wrong --column stops the run at once."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        enrolment: Enrolment,
        wanted: str | None,
        scale: bool,
    ) -> None:
        self.course, self.assignment, self.enrolment = course, assignment, enrolment
        self.points = sum(o.points or 0 for each in assignment.handouts for o in each.originals)
        self.column, self.choices = None, list[str]()
        self.scale, self.asked = scale, wanted is not None
        roster = enrolment.roster
        if roster and roster.table.heading:
            self.column, self.choices = find_column(roster, roster.table.heading, enrolment, wanted)
        elif wanted is not None:
            raise ValueError(
                "--column names a column of the platform's export. Give it as --roster."
            )
        if scale and not (self.column and self.column.points and self.points):
            raise ValueError(
                "--scale needs an export whose column says how many points it is out of."
                + "".join(f" {remark}" for remark in self.plan() if not self.column)
            )
        self.factor = (self.column.points or 0) / self.points if scale and self.column else 1
        self.reports = course.root / "reports" / assignment.name
        self.filled, self.written = self._history()
        self.there = _marks_in(roster, self.column, enrolment) if roster and self.column else {}

    def plan(self) -> list[str]:
        """Where the marks go, and what may be wrong with that."""
        column, name = self.column, self.assignment.name
        if not column:
            why = f"no one column is plainly for {name}."
            if self.enrolment.roster and self.enrolment.roster.platform == "Moodle":
                why = "the worksheet is for another assignment, or no file names anyone in it."
            which = f"Export again, or choose with --column, from: {'; '.join(self.choices)}"
            return [f"No marks to upload yet: {why} {which}"] * bool(self.choices)
        if not column.numeric:
            return [
                f"No marks to upload: {column.heading} takes no points. It is graded on a scale, "
                "or in percentages or letters. Change it on the platform, and export again."
            ]
        remarks = [f"The marks go in the column: {column.heading}"]
        if (theirs := column.points) and theirs != self.points:
            both = f"That column is out of {theirs:g}, and the assignment out of {self.points:g}."
            advice = "NOT scaled. Change the platform's points, or add --scale."
            remarks.append(f"{both} The marks are {'scaled.' if self.scale else advice}")
        return remarks

    def preview(self) -> list[str]:
        """The plan, before there are any marks."""
        others = [] if self.asked else self._not_ours(self.enrolment.found)
        return self.plan() + ([self._advice(self.column, others)] if self.column and others else [])

    def write(self, rows: Rows, folder: Path) -> None:
        roster, column, remarks, marks = self.enrolment.roster, self.column, self.plan(), None
        if roster and column and column.numeric:
            marks = self._write_marks(roster, column, rows, folder, remarks)
        feedback = self._write_feedback({id for id in rows if not self._doubt(id, rows)}, folder)
        for path in filter(None, (marks, feedback)):
            print(f"Upload:    {path}")
        for path in sorted(folder.glob("[!.]*")):
            if path not in (marks, feedback) and "-edited-" not in path.name:
                remarks.append(f"{path} is from an earlier run, and may be out of date.")
        if marks and feedback and feedback.name.startswith("moodle"):
            remarks.append(MOODLE_ORDER)
        for remark in remarks:
            print(remark)

    def _doubt(self, id: str, rows: Rows) -> str:
        """Why this total may not be the student's mark."""
        row, there, found = rows[id], self.there.get(id, 0), self.enrolment.found.get(id)
        if row["status"] == "unreadable":
            unmarked = not row["total"] or row["to mark"]  # a person may have marked it even so
            if unmarked and found and found.is_text:
                return "A link or text was handed in, and no file. Mark it on the platform."
            if isinstance(there, str) or there > round(row["total"] * self.factor, 2):
                return "The work cannot be read, so the platform's mark stays."
            if unmarked and len(rows) > 1 and all(r["status"] != "graded" for r in rows.values()):
                return "Nobody's work could be read. Is it another assignment's download?"
        return self.enrolment.doubts.get(id, "")

    def _write_marks(
        self, roster: Roster, column: Column, rows: Rows, folder: Path, remarks: list[str]
    ) -> Path | None:
        """A student who is left out keeps what the platform has."""
        lines = {id: each.lines for id, each in self.enrolment.students.items() if id in rows}
        marks = {id: round(float(rows[id]["total"]) * self.factor, 2) for id in lines}
        left_out = {
            id: why
            for id in lines
            if (why := self._doubt(id, rows) or _refusal(roster, column, lines[id][0], marks[id]))
        }
        held = [id for id in lines if id not in left_out and id in self.there]
        others = [id for id in self._not_ours(held) if self.there[id] != marks[id]]
        again = self.filled == column.heading
        # A platform gives 0 for missing work by itself, so that does not show whose column it is.
        if not (self.asked or again) and 2 * sum(self.there[id] != 0 for id in others) > len(held):
            remarks[:] = [f"No marks to upload yet. {self._advice(column, others)}"]
            return None
        for id in others:
            if not self.asked:
                left_out[id] = f"{_NOT_OURS} To replace it, give --column."
            elif again and id in self.written and not column.ours:  # every run needs --column
                left_out[id] = f"{_NOT_OURS} To replace it, empty it in the export."
        marks = {id: mark for id, mark in marks.items() if id not in left_out}
        for why in dict.fromkeys(left_out.values()):
            ids = [f"{id} ({rows[id]['total']:g})" for id in left_out if left_out[id] == why]
            remarks.append(f"Left out of the upload: {', '.join(ids)}. {why}")
        if replaced := [id for id, mark in marks.items() if self.there.get(id, mark) != mark]:
            remarks.append(f"It replaces a different mark ({len(replaced)}): {', '.join(replaced)}")
        if waiting := sum(bool(rows[id]["to mark"]) for id in marks):
            remarks.append(f"Do not upload it yet: {waiting} of its marks wait for the Formgrader.")
        changes: dict[int, dict[int, str]] = {}
        for id, mark in marks.items():
            change = {column.place: f"{mark:.10g}".replace(".", "," if column.comma else ".")}
            change |= _readable_date(roster, lines[id][0]) if self.there.get(id) != mark else {}
            changes |= dict.fromkeys(lines[id], change)
        self._remember(column, marks)
        name = f"{roster.platform.lower()}-marks".lstrip("-") + (roster.table.path.suffix or ".csv")
        save_unless_edited(folder / name, roster.table.with_cells(changes))
        return folder / name

    def _not_ours(self, students: Iterable[str]) -> list[str]:
        held = (id for id in students if id in self.there)
        return [id for id in held if self.there[id] not in self.written.get(id, ())]

    def _advice(self, column: Column, students: list[str]) -> str:
        return (
            f"The column holds marks that grade did not write ({len(students)}): "
            f'{", ".join(students)}. To replace them, add: --column "{column.heading}"'
        )

    def _remember(self, column: Column, marks: dict[str, float]) -> None:
        """A mark that is replaced counts too: the same export may be given again."""
        for id, mark in marks.items():
            known = [*self.written.get(id, ()), self.there.get(id, mark), mark]
            self.written[id] = list(dict.fromkeys(known))
        history = {"format": 1, "column": column.heading, "marks": self.written}
        save(self.reports / HISTORY_FILE, json.dumps(history))

    def _history(self) -> tuple[str, dict[str, list[float | str]]]:
        """The column that was last filled, and the marks that are ours to replace."""
        unusable = (OSError, ValueError, LookupError, TypeError, AttributeError, csv.Error)
        with suppress(*unusable):
            history = read_json(self.reports / HISTORY_FILE)
            if history["format"] == 1:
                return history["column"], {id: [*each] for id, each in history["marks"].items()}
        with suppress(*unusable):  # then the last run's totals are all that is known
            text = (self.reports / "gradebook.csv").read_text("utf-8-sig")
            rows = [row for row in csv.DictReader(io.StringIO(text)) if row["total"]]
            return "", {r["student"]: [round(float(r["total"]) * self.factor, 2)] for r in rows}
        return "", {}

    def _write_feedback(self, students: set[str], folder: Path) -> Path | None:
        """Canvas and Moodle find a file's student by the start of its name in the download."""
        found = self.enrolment.found.items()
        owed = {id: each for id, each in found if each.reply and each.listed and id in students}
        if not owed:
            return None
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for id, submission in owed.items():
                pages = self.course.folder("feedback", self.assignment.name, id)
                for handout in self.assignment.handouts:
                    if (page := pages / f"{handout.name}.html").exists():
                        # Canvas ignores a file whose name, after its last _, starts with "link".
                        joint = "_" if re.search(r"(^|_)link[^_]*$", handout.name) else "-"
                        archive.write(page, f"{submission.reply}{handout.name}{joint}feedback.html")
        path = folder / f"{next(iter(owed.values())).platform.lower()}-feedback.zip"
        save(path, packed.getvalue())
        return path


def _marks_in(roster: Roster, column: Column, enrolment: Enrolment) -> dict[str, float | str]:
    """What the platform has. Blackboard writes "Needs Grading" for no mark, in any language."""
    empty = r"|-|\D{3,}" if roster.platform == "Blackboard" else r"|-"
    marks: dict[str, float | str] = {}
    for id, student in enrolment.students.items():
        if not re.fullmatch(empty, cell := roster.row(student.lines[0])[column.place]):
            mark = number(re.sub(r"\D+\((.+)\)", r"\1", cell))  # Needs Grading(20.00)
            marks[id] = cell if mark is None else mark
    return marks


def _refusal(roster: Roster, column: Column, line: int, mark: float) -> str:
    """Why the platform must not be given this mark, or would drop it without a word."""
    if roster.row(line)[column.place].casefold() in ("ex", "exempt", "n/a"):
        return "Excused, and left so."
    if roster.platform == "Moodle" and is_locked(roster.cells(line)):
        return "The grade is locked, or overridden in Moodle's gradebook."
    if roster.platform == "Moodle" and column.points is not None and mark > column.points:
        return f"Moodle drops a mark above its maximum of {column.points:g}. Enter these by hand."
    return ""


def _readable_date(roster: Roster, line: int) -> dict[int, str]:
    """Moodle skips a row if it cannot read when that was last graded, and it reads only English."""
    text = roster.cells(line).get("lastmodifiedgrade", "")
    with suppress(ValueError, OverflowError):
        parse(text, ignoretz=True)
        return {}
    date = read_date(text)
    return {roster.keys.index("lastmodifiedgrade"): f"{date:%Y-%m-%d %H:%M}"} if date else {}

"""What the instructor gets: a gradebook, a chart of mistakes, the pages, and the bots."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from matplotlib.ticker import MaxNLocator

from gomoku_edu.course.grading.course import Assignment
from gomoku_edu.course.grading.disk import DiskFullError, save, save_unless_edited
from gomoku_edu.course.grading.enrolment import Enrolment
from gomoku_edu.course.grading.lateness import NO_ZONE
from gomoku_edu.course.grading.marking.marks import GIVEN_CELL_FAILED
from gomoku_edu.course.grading.marking.mistakes import describe
from gomoku_edu.course.grading.results.bots import collect_bot, remove_bot
from gomoku_edu.course.grading.results.ledger import Ledger, Result
from gomoku_edu.course.grading.results.pages import write_pages
from gomoku_edu.course.grading.results.questions import summarise_questions
from gomoku_edu.course.grading.results.upload import Upload
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.course.spreadsheets import csv_text
from gomoku_edu.drawing import theme
from gomoku_edu.drawing.charts.axes import Chart, new_chart

BARS = 12
FLAG_LINES = 12  # on the screen; flags.csv has them all
FIRST = ["student", "last name", "first name", "status", "total", "out of"]
LAST = ["late penalty", "to mark", "mistakes", "notes"]


@dataclass
class Entry:
    """A student's row in the gradebook, and what the instructor is told beside it."""

    row: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    late: bool = False
    result: Result | None = None


def write_reports(
    ledger: Ledger,
    assignment: Assignment,
    enrolment: Enrolment,
    upload: Upload,
    failures: dict[str, str],
) -> None:
    """Report on everyone, graded now or before, with the marks as they stand in nbgrader."""
    folder = ledger.course.root / "reports" / assignment.name
    entries = _GradebookEntries(ledger, assignment, enrolment, failures, folder).everyone()
    rows = [entry.row for entry in entries]
    headings = [*FIRST, *_question_columns(assignment).values(), *LAST]
    table = ([_rounded(row.get(name, "")) for name in headings] for row in rows)
    save_unless_edited(folder / "gradebook.csv", csv_text(headings, table).encode(errors="replace"))
    flags = [(entry.row["student"], flag) for entry in entries for flag in entry.flags]
    if flags or (folder / "flags.csv").exists():
        text = csv_text(["student", "flag"], flags)
        save_unless_edited(folder / "flags.csv", text.encode(errors="replace"))
    mistakes = Counter(mistake for row in rows for mistake in row.get("mistakes", "").split())
    chart = mistakes_chart(mistakes, assignment.name, sum("total" in row for row in rows))
    save(folder / "mistakes.svg", chart.svg)
    results = {it.row["student"]: it.result for it in entries if it.result}
    summarise_questions(ledger, assignment, results)
    _summarise(entries)
    print(f"Gradebook: {folder / 'gradebook.csv'}\nMistakes:  {folder / 'mistakes.svg'}")
    print(f"Feedback:  {ledger.course.folder('feedback', assignment.name, 'STUDENT')}")
    if flags:
        print(f"Flags:     {folder / 'flags.csv'}")
    if (folder / "bots").is_dir():
        print(f"Bots:      {folder / 'bots'}")
    upload.write({row["student"]: row for row in rows if "total" in row}, folder / "upload")


class _GradebookEntries:
    def __init__(
        self,
        ledger: Ledger,
        assignment: Assignment,
        enrolment: Enrolment,
        failures: dict[str, str],
        folder: Path,
    ) -> None:
        self.ledger, self.assignment, self.failures = ledger, assignment, failures
        self.enrolment = enrolment
        self.roster, self.found, self.folder = enrolment.students, enrolment.found, folder
        self.earlier, self.columns = ledger.students(), _question_columns(assignment)
        self.owners = {name: id for id, each in self.found.items() for name in each.entries}

    def everyone(self) -> list[Entry]:
        ids = sorted({*self.roster, *self.found, *self.earlier}, key=str.casefold)
        return list(filter(None, map(self._entry, ids)))

    def _entry(self, id: str) -> Entry | None:
        """None for a stranger whose work has since found its owner."""
        student, found = self.roster.get(id, Student(id)), self.found.get(id)
        entry = Entry({"student": id, "status": "not graded" if found else "missing"})
        entry.row |= {"last name": student.last_name, "first name": student.first_name}
        result, is_marked = self.ledger.result(id), id in self.earlier and id not in self.failures
        if found:
            entry.notes, entry.warnings, entry.late = [*found.notes], [*found.warnings], found.late
        elif result and (moved := [name for name in result.entries if name in self.owners]):
            self._withdraw(id)
            if id not in self.roster:
                return None
            owner, is_marked = self.owners[moved[0]], False
            entry.warnings.append(f"An earlier mark was for {moved[0]}, which is now {owner}'s.")
        elif id not in self.roster:
            entry.warnings.append(
                "Not on the roster, and graded from a file that is not in this folder."
            )
        elif is_marked:
            entry.warnings.append("Graded earlier, from a file that is not in this folder.")
        if is_marked:
            self._add_marks(entry, student, result)
        if id in self.failures:
            entry.warnings.append(self.failures[id])
        flags = [f"Flag: {flag}" for flag in entry.flags]
        entry.row["notes"] = " ".join([*entry.warnings, *entry.notes, *flags])
        return entry

    def _withdraw(self, id: str) -> None:
        """Remove the pages and the bot that were made from what is now someone else's work."""
        pages = self.ledger.course.folder("feedback", self.assignment.name, id)
        for handout in self.assignment.handouts:
            (pages / f"{handout.name}.html").unlink(missing_ok=True)
        remove_bot(self.folder / "bots", id)

    def _add_marks(self, entry: Entry, student: Student, result: Result | None) -> None:
        if result and any(name not in result.marks.get(book, {}) for book, name in self.columns):
            self.failures[student.id] = "Graded before a question was added. Grade it again."
            return
        submission = self.ledger.submission(student.id)
        status = self.enrolment.statuses.get(student.id)
        if self.ledger.update_time(submission, status.hand_in if status else None):
            entry.warnings.append(NO_ZONE)
        self.ledger.update_penalty(submission)
        entry.row |= _marks(self.ledger, submission, result, self.columns)
        entry.late |= submission.total_seconds_late > 0
        if result:
            entry.result = result
            entry.notes += result.notes
            entry.flags += result.flags
            try:
                write_pages(self.ledger, self.assignment, student, submission, result)
                bots = self.folder / "bots"
                entry.notes += collect_bot(self.ledger, self.enrolment, student.id, result, bots)
            except DiskFullError:
                raise
            except (OSError, ValueError) as error:
                self.failures[student.id] = f"The feedback could not be written: {error}"


def mistakes_chart(mistakes: Counter[str], assignment: str, students: int) -> Chart:
    """A bar for each of the commonest mistakes. Each student counts once in a bar."""
    common = sorted(mistakes.items(), key=lambda item: (-item[1], item[0]))[:BARS]
    axes = new_chart(820, 110 + 32 * max(len(common), 1))
    title = f"Commonest mistakes in {assignment}"
    axes.figure.suptitle(title, fontweight="bold")
    bars = axes.barh(range(len(common)), [n for _, n in common], height=0.65, color=theme.X_COLOUR)
    axes.bar_label(bars, padding=4)
    axes.set_yticks(range(len(common)), [describe(id).title for id, _ in common])
    axes.set_ylim(max(len(common), 1) - 0.5, -0.5)
    axes.set_xlim(0, 1.08 * max(mistakes.values(), default=1))
    axes.set_xlabel(f"Students, of {students} graded")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(False, axis="y")
    if not common:
        axes.text(0.5, 0.5, "No test failed.", ha="center", va="center", transform=axes.transAxes)
    return Chart(axes, title)


def _question_columns(assignment: Assignment) -> dict[tuple[str, str], str]:
    columns = {}
    for handout in assignment.handouts:
        prefix = f"{handout.name}: " if len(assignment.handouts) > 1 else ""
        for cell in handout.originals:
            if cell.points is not None:
                columns[handout.name, cell.name] = f"{prefix}{cell.name} ({cell.points:g})"
    return columns


def _marks(
    ledger: Ledger, submission: Any, result: Result | None, columns: dict[tuple[str, str], str]
) -> dict[str, Any]:
    row: dict[str, Any] = {"total": 0.0, "out of": 0.0, "late penalty": 0.0, "to mark": 0}
    for handout, notebook in ledger.notebooks(submission).items():
        row["late penalty"] += notebook.late_submission_penalty or 0
        for name, grade in ledger.by_cell(notebook.grades).items():
            if grade.auto_score is not None or grade.manual_score is not None:
                row[columns[handout, name]] = grade.score
            row["total"] += grade.score
            row["out of"] += grade.max_score
            row["to mark"] += grade.needs_manual_grade
    row["total"] = max(0.0, row["total"] - row["late penalty"])
    row["status"] = "unreadable" if result and not result.readable else "graded"
    return row | {"mistakes": " ".join(result.mistakes) if result else ""}


def _rounded(value: object) -> object:
    """Sums of marks gather rounding errors, and a whole mark needs no decimal point.

    >>> _rounded(0.1 + 0.2), _rounded(-3.0), _rounded("text")
    (0.3, -3, 'text')
    """
    if not isinstance(value, float):
        return value
    return int(near) if (near := float(f"{value:.10g}")).is_integer() else near


def _list_alike(remarks: Iterable[tuple[str, str]], most: int | None = None) -> None:
    """A line for each remark, after everyone whom it is about."""
    students: dict[str, list[str]] = {}
    for student, remark in remarks:
        students.setdefault(remark, []).append(student)
    for remark, ids in [*students.items()][:most]:
        print(f"{', '.join(ids)}: {remark}")
    if most and len(students) > most:
        print(f"... and {len(students) - most} more.")


def _summarise(entries: list[Entry]) -> None:
    rows = [entry.row for entry in entries]
    if graded := [row for row in rows if "total" in row]:
        mean = sum(row["total"] for row in graded) / len(graded)
        print(f"Graded: {len(graded)}, with a mean of {mean:.1f} out of {graded[0]['out of']:g}.")
    for status in ("missing", "unreadable", "not graded"):
        if ids := [row["student"] for row in rows if row["status"] == status]:
            print(f"{status.capitalize()} ({len(ids)}): {', '.join(ids)}")
    if late := [entry.row["student"] for entry in entries if entry.late]:
        print(f"Late ({len(late)}): {', '.join(late)}")
    _list_alike((entry.row["student"], text) for entry in entries for text in entry.warnings)
    if flagged := sum(bool(entry.flags) for entry in entries):
        print(f"Flagged for you to judge, with no mark changed: {flagged}.")
        _list_alike(((e.row["student"], flag) for e in entries for flag in e.flags), FLAG_LINES)
    if broken := sum(GIVEN_CELL_FAILED in row["notes"] for row in rows):
        print(f"One of the handout's own cells failed, in {broken} of them. See the notes column.")
    if waiting := sum(row.get("to mark", 0) for row in rows):
        print(f"Answers to mark in nbgrader's Formgrader: {waiting}. Afterwards, run this again.")

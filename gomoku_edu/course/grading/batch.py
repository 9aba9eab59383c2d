"""Grading a whole class: find the work, run it, keep the marks, and write the reports."""

import difflib
import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import IgnorePattern

from gomoku_edu.course.assignments.seeds import (
    ALIASES_VARIABLE,
    SECRET_FILE,
    SECRET_VARIABLE,
    STUDENT_VARIABLE,
    course_secret,
    id_key,
)
from gomoku_edu.course.grading.course import QUIET, Assignment, Course
from gomoku_edu.course.grading.disk import DiskFullError, alone_in, need_room, writing_in
from gomoku_edu.course.grading.enrolment import Enrolment, enrol
from gomoku_edu.course.grading.exporters import register
from gomoku_edu.course.grading.marking import running
from gomoku_edu.course.grading.marking.marks import Script, fingerprint
from gomoku_edu.course.grading.marking.running import GradingJob, Runs
from gomoku_edu.course.grading.marking.two_runs import run_job
from gomoku_edu.course.grading.results.ledger import Ledger
from gomoku_edu.course.grading.results.preview import preview
from gomoku_edu.course.grading.results.reports import write_reports
from gomoku_edu.course.grading.results.upload import Upload
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.course.grading.solutions import key_for, refuse_if_changed, starter_name
from gomoku_edu.course.grading.submissions.sources import names_bound
from gomoku_edu.course.grading.submissions.work import Work
from gomoku_edu.course.pool import run_all
from gomoku_edu.feedback.functions import TIME_FACTOR
from gomoku_edu.feedback.programs.reference.key import Key

WORTH_COMPILING = 15  # students: the first then compiles Python's own modules too


@dataclass(frozen=True)
class Options:
    """The flags of `gomoku-edu grade`."""

    submissions: Path | None = None
    roster: Path | None = None
    students: tuple[str, ...] = ()
    force: bool = False
    seconds: float = 30
    megabytes: int = 2048
    workers: int | None = None
    client: Any = None
    dry_run: bool = False
    column: str | None = None
    scale: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.seconds < math.inf:
            raise ValueError(f"--seconds must be a number above 0, not {self.seconds}.")
        if self.megabytes < 200:
            raise ValueError("--memory is in megabytes, and Python needs 200 or more.")
        if self.workers is not None and self.workers < 1:
            raise ValueError(f"--workers must be 1 or more, not {self.workers}.")


def grade_class(folder: Path, wanted: str, options: Options) -> int:
    """Grade whoever is not graded yet. The exit code is 0 unless someone was left ungraded."""
    course = Course(folder)
    name = course.find_assignment(wanted)
    with ExitStack() as stack:
        if not options.dry_run:
            stack.enter_context(alone_in(course.root))
        stack.enter_context(writing_in(course.root))
        book = stack.enter_context(course.gradebook())
        ledger, assignment = Ledger(course, book, name), course.load(name, book)
        environment = _environment(course, assignment)
        refuse_if_changed(course, assignment)
        enrolment = enrol(course, book, assignment, options.roster, options.submissions, stack)
        upload = Upload(course, assignment, enrolment, options.column, options.scale)
        if options.dry_run:
            preview(ledger, enrolment, upload)
            return 0
        if course.has_ours(name):
            register(course)
        batch = Batch(ledger, assignment, enrolment, environment, options)
        running.STOP.clear()
        try:
            batch.grade()
        except KeyboardInterrupt:
            print("\nStopped. What is graded is kept: run the same command to carry on.")
            return 130
        finally:
            running.STOP.set()
        write_reports(ledger, assignment, enrolment, upload, batch.failures)
    return 1 if batch.failures else 0


class Batch:
    """One run of the grader. It holds in memory only the work that is being graded."""

    def __init__(
        self,
        ledger: Ledger,
        assignment: Assignment,
        enrolment: Enrolment,
        environment: dict[str, str],
        options: Options,
    ) -> None:
        self.ledger, self.assignment, self.options = ledger, assignment, options
        self.enrolment, self.found, self.environment = enrolment, enrolment.found, environment
        self.failures: dict[str, str] = {}  # where the grader failed, and not the student
        self.bytecode: dict[str, str] = {}  # variables that say where compiled modules are kept
        self.key: Key | None = None
        self.in_flight: dict[str, tuple[Work, list[Script]]] = {}
        self.ignore = IgnorePattern(config=ledger.course.config, log=QUIET)
        answers = [o for handout in assignment.handouts for o in handout.originals if o.is_answer]
        texts = (text for answer in answers for text in (answer.solution, answer.released))
        self.asked = frozenset(name for text in texts for name in names_bound(text))

    def grade(self) -> None:
        if self.options.students:
            waiting = list(dict.fromkeys(map(self._student_called, self.options.students)))
        else:
            waiting = [each for each in self.found if self.options.force or not self._done(each)]
            if kept := len(self.found) - len(waiting):
                print(f"Unchanged since they were graded: {kept} of {len(self.found)}.")
        need_room(tempfile.gettempdir())
        self.key = key_for(self.ledger.course, self.assignment) if waiting else None
        with ExitStack() as stack:
            if len(waiting) >= WORTH_COMPILING and self.options.client is None:
                self.bytecode = stack.enter_context(running.shared_bytecode())
            slow = self._run(waiting, self.options.workers, "Grading", final=False)
            self._run(sorted(slow), 1, "Rerunning timeouts alone", final=True)

    def _run(self, students: list[str], workers: int | None, label: str, final: bool) -> list[str]:
        """Grade these students. Unless this is final, return those who ran out of time."""
        slow: list[str] = []
        if not students:
            return slow
        jobs, client = _Jobs(self, students), self.options.client
        with closing(run_all(run_job, jobs, workers=workers, client=client, label=label)) as runs:
            for student, outcomes in runs:
                try:
                    with writing_in(self.ledger.course.root):
                        if not self._finish(student, outcomes, final):
                            slow.append(student)
                except DiskFullError:
                    raise
                except Exception as error:  # one submission never stops the batch
                    self.ledger.book.db.rollback()
                    self.failures[student] = f"The grader failed: {error}"
        return slow

    def _finish(self, student: str, outcomes: Runs | Exception, final: bool) -> bool:
        work, scripts = self.in_flight.pop(student)
        if isinstance(outcomes, Exception):
            raise outcomes
        for script in scripts:
            script.mark(outcomes[script.handout.name], self.ignore)
        if not final and any(script.lost_to_the_clock for script in scripts):
            return False
        details = self.enrolment.students.get(student, Student(student))
        self.ledger.record(details, work, scripts, self._fingerprint(student, work))
        return True

    def job(self, student: str) -> GradingJob | None:
        try:
            work = self.enrolment.work(student)
            scripts = [Script.of(handout, work) for handout in self.assignment.handouts]
        except Exception as error:
            self.failures[student] = f"The grader failed: {error}"
            return None
        self.in_flight[student] = work, scripts
        return GradingJob(
            student,
            {script.handout.name: list(script.steps().values()) for script in scripts},
            self.enrolment.files_beside(work),
            self._environment_of(student) | self.bytecode,
            self.options.seconds,
            self.options.megabytes,
            self.asked,
            self.key,
            next(
                (it for it in work.chosen if it.endswith(".py")), starter_name(self.assignment.name)
            ),
        )

    def _environment_of(self, student: str) -> dict[str, str]:
        aliases = "\n".join(self.enrolment.aliases(student))
        return self.environment | {STUDENT_VARIABLE: student, ALIASES_VARIABLE: aliases}

    def _fingerprint(self, student: str, work: Work) -> str:
        limits = float(self.options.seconds), self.options.megabytes
        ignored = self.ignore.pattern if self.ignore.enabled else ""
        # Another export may give other aliases. Only one that the student typed can matter.
        text = id_key("\n".join(cell.source for cells in work.notebooks.values() for cell in cells))
        typed = sorted(id for id in map(id_key, self.enrolment.aliases(student)) if id in text)
        return fingerprint(self.assignment, work, (limits, self.environment, ignored, typed))

    def _done(self, student: str) -> bool:
        result = self.ledger.result(student)
        if result is None or self.ledger.submission(student) is None:
            return False
        try:
            return result.fingerprint == self._fingerprint(student, self.enrolment.work(student))
        except OSError:
            return False

    def _student_called(self, wanted: str) -> str:
        for student in self.found:
            if id_key(student) == id_key(wanted):
                return student
        listed = self.enrolment.students
        owners = [
            s for s in self.found if s in listed and id_key(wanted) in map(id_key, listed[s].ids)
        ]
        if len(owners) == 1:
            return owners[0]
        close = difflib.get_close_matches(wanted, self.found)
        advice = f"Did you mean {' or '.join(close)}?" if close else "Check the id, and the folder."
        raise ValueError(f"There is no submission from {wanted!r}. {advice}")


@dataclass
class _Jobs:
    """Jobs that are made only when a worker is nearly ready for them."""

    batch: Batch
    students: list[str]

    def __len__(self) -> int:
        return len(self.students)

    def __iter__(self) -> Iterator[GradingJob]:
        return filter(None, map(self.batch.job, self.students))


def _environment(course: Course, assignment: Assignment) -> dict[str, str]:
    secret = course_secret(course.root)
    sources = (o.source for handout in assignment.handouts for o in handout.originals)
    if not secret and any("hidden_seed(" in source for source in sources):
        raise FileNotFoundError(
            f"{course.root / SECRET_FILE} is missing or empty, and the hidden tests need it. "
            "Restore it, or write any long phrase in it."
        )
    return {SECRET_VARIABLE: secret, TIME_FACTOR: os.environ.get(TIME_FACTOR, "1")}

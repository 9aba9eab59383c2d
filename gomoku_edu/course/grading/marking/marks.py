"""From a student's work to a job, and from what the job showed to a mark for each question."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import Any

from nbformat import from_dict
from nbgrader.preprocessors import IgnorePattern
from nbgrader.utils import determine_grade

from gomoku_edu.course.grading.course import Assignment, Handout
from gomoku_edu.course.grading.marking.flags import flags_for
from gomoku_edu.course.grading.marking.leniency import FIRST_CELL
from gomoku_edu.course.grading.marking.running import CellResult, CellToRun
from gomoku_edu.course.grading.submissions.reading import Cell
from gomoku_edu.course.grading.submissions.repair import Original, repair
from gomoku_edu.course.grading.submissions.work import Work

VERSION = version("gomoku-edu")
GIVEN_CELL_FAILED = "A cell that was given in the handout failed:"
_MISTAKE = re.compile(r"^Mistake: ([\w-]{1,40})\s*$", re.MULTILINE)
_FEEDBACK = re.compile(r"^Feedback: (.{1,500})$", re.MULTILINE)


@dataclass
class Mark:
    """The automatic mark for one cell. A score of None leaves it for a person."""

    score: float | None
    mistake: str = ""
    secret: bool = False  # its outputs could give a hidden test away
    feedback: str = ""  # what the student may be told even so

    @property
    def shows_outputs(self) -> bool:
        """Does the student's page explain this test's mark with what the test put out?"""
        return not self.secret and self.mistake not in ("", "not-attempted")


@dataclass
class Script:
    """One student's notebook, repaired; and once it has run, its outcomes and marks."""

    handout: Handout
    cells: list[Cell]
    found: bool
    notes: list[str]
    outcomes: dict[int, CellResult] = field(default_factory=dict)  # by the cell's position
    marks: dict[str, Mark] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)  # for the instructor to judge

    @classmethod
    def of(cls, handout: Handout, work: Work) -> "Script":
        found = handout.name in work.notebooks
        cells, notes = repair(work.notebooks.get(handout.name, []), handout.originals)
        return cls(handout, cells, found, notes if found else [])

    def steps(self) -> dict[int, CellToRun]:
        """The cells to run, by their positions."""
        originals = {original.name: original for original in self.handout.originals}
        steps = {-1: CellToRun(FIRST_CELL)} if "gomoku_edu" in self.handout.metadata else {}
        steps |= {
            number: _step(cell.source, originals.get(cell.name))
            for number, cell in enumerate(self.cells)
            if cell.kind == "code" and cell.source.strip()
            if cell.name or cell.source not in self.handout.illustrations
        }
        return steps if self.found else {}

    def mark(self, outcomes: list[CellResult], ignore: IgnorePattern) -> None:
        """`ignore` is the course's own rule for what may be written to stderr."""
        for outcome in outcomes if ignore.enabled else []:
            cell = from_dict({"cell_type": "code", "outputs": outcome.outputs})  # type: ignore[no-untyped-call]
            outcome.outputs = ignore.preprocess_cell(cell, {}, 0)[0].outputs
        self.outcomes = dict(zip(self.steps(), outcomes, strict=True))
        places = {cell.name: number for number, cell in enumerate(self.cells)}
        trouble = ""  # what is plainly wrong with the answer above a test
        for original in self.handout.originals:
            cell = self.cells[places[original.name]]
            outcome = self.outcomes.get(places[original.name], CellResult())
            if original.is_answer and original.kind == "code":
                trouble = _trouble(original, cell, outcome)
            if original.points is None and not original.is_answer and (error := outcome.error):
                self.notes.append(f"{GIVEN_CELL_FAILED} {original.name}, {error['ename']}.")
            if original.points is None:
                continue
            if not self.found:
                mark = Mark(0)
            elif original.is_test and original.kind == "code":
                mark = self._mark_test(original, outcome, trouble)
            elif original.is_answer and cell.source.strip() == original.released.strip():
                mark = Mark(0)
            else:  # even an empty cell: the answer may be in a new one beside it
                mark = Mark(None)
            self.marks[original.name] = mark
        if self.found:
            self.flags += flags_for(self.cells, self.handout.originals)
        if any(mark.mistake for mark in self.marks.values()):
            errors = [outcome.error for outcome in self.outcomes.values() if outcome.error]
            missing = {e["evalue"] for e in errors if e["ename"] == "ModuleNotFoundError"}
            self.flags += [f"An import failed: {message:.100}." for message in sorted(missing)]

    def _mark_test(self, test: Original, outcome: CellResult, trouble: str) -> Mark:
        cell = {"cell_type": "code", "metadata": {"nbgrader": test.metadata}}
        node = from_dict(cell | {"outputs": outcome.outputs})  # type: ignore[no-untyped-call]
        try:  # nbgrader's own rule, so that both graders agree
            score = float(determine_grade(node)[0])
        except ValueError:
            score = 0.0
            self.flags.append(f"{test.name} gave more than its points, so it counts 0. Mend it.")
        mark = Mark(score, secret=_step(test.source, test).reached_hidden_part(outcome))
        if score == test.points and not outcome.error:
            return mark
        # Only the instructor's code runs in such a test, so what it prints can be trusted.
        said = _printed(outcome, "stdout") if "score_nodes(" in test.source else ""
        mark.feedback = " ".join(_FEEDBACK.findall(said))
        mark.mistake = outcome.stopped or trouble or _mistake(outcome, said)
        if mark.mistake == "wrote-to-stderr":
            first_line = _printed(outcome, "stderr").strip().partition("\n")[0].partition("\r")[0]
            self.flags.append(
                f"{test.name} counts 0 only for writing to stderr: {first_line!r:.100}."
            )
        elif mark.mistake == "cannot-copy":
            self.flags.append(f"{test.name} counts 0 because the check could not copy the code.")
        elif mark.mistake in ("untested", "too-slow"):
            why = outcome.error.get("evalue", "").partition("\n")[0]
            self.flags.append(f"{test.name} counts 0 because it could not be tested: {why:.200}")
        return mark

    @property
    def lost_to_the_clock(self) -> bool:
        """Might it have scored more on a less busy computer?"""
        mistakes = {mark.mistake for mark in self.marks.values()} - {""}
        overran = any(outcome.stopped == "timeout" for outcome in self.outcomes.values())
        return "timeout" in mistakes or (overran and bool(mistakes))

    def notebook(self) -> str:
        """The graded notebook, as nbgrader's marking pages expect it."""
        originals = {original.name: original for original in self.handout.originals}
        cells = []
        for number, cell in enumerate(self.cells):
            metadata = {"nbgrader": originals[cell.name].metadata} if cell.name else {}
            entry: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{number}"}
            entry |= {"metadata": metadata, "source": cell.source}
            if cell.kind != "code" and cell.images:
                entry["attachments"] = cell.images
            if cell.kind == "code":
                outcome, mark = self.outcomes.get(number, CellResult()), self.marks.get(cell.name)
                is_answer = cell.name and originals[cell.name].is_answer
                on_the_page = is_answer or (mark and mark.shows_outputs)
                outputs = outcome.shown if on_the_page else outcome.outputs
                entry |= {"execution_count": None, "outputs": outputs}
            cells.append(entry)
        whole = {"cells": cells, "metadata": self.handout.metadata}
        return json.dumps(whole | {"nbformat": 4, "nbformat_minor": 5}, indent=1)


def fingerprint(assignment: Assignment, work: Work, settings: object) -> str:
    """Changes whenever the marks might: with the work, the tests, the limits or the package."""
    tests = [[asdict(original) for original in each.originals] for each in assignment.handouts]
    digest = hashlib.sha256(ascii((VERSION, settings, tests, work.notebooks)).encode())
    for name, content in [*work.files.items(), *assignment.files.items()]:
        digest.update(ascii(name).encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def _step(source: str, original: Original | None) -> CellToRun:
    if original is None:
        return CellToRun(source)
    if original.is_answer:
        return CellToRun(source, "answer")
    hides = source.strip() != original.released.strip()
    role = "test" if original.is_test else "given"
    return CellToRun(source, role, original.released if hides else None)


def _trouble(original: Original, cell: Cell, outcome: CellResult) -> str:
    if cell.source.strip() == original.released.strip():
        return "not-attempted"
    if outcome.error.get("ename") in ("SyntaxError", "IndentationError", "TabError"):
        return "syntax-error"
    if outcome.error.get("ename") == "ModuleNotFoundError":
        return "missing-module"
    return outcome.stopped


def _mistake(outcome: CellResult, said: str) -> str:
    error = outcome.error
    by_error = {"NotImplementedError": "not-attempted", "ModuleNotFoundError": "missing-module"}
    if error.get("ename") in by_error:
        return by_error[error["ename"]]
    if not error and _printed(outcome, "stderr"):
        return "wrote-to-stderr"
    named = [id for id in _MISTAKE.findall(error.get("evalue", said)) if id != "unknown"]
    return named[-1] if named else "other"


def _printed(outcome: CellResult, stream: str) -> str:
    return "".join(output["text"] for output in outcome.outputs if output.get("name") == stream)

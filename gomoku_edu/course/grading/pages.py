"""A student's feedback page: their answers, their marks and why, but no hidden test."""

import base64
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from gomoku_edu.course.grading.course import Assignment, Handout, read_json, save
from gomoku_edu.course.grading.ledger import RECEIPTS, Ledger, Result
from gomoku_edu.course.grading.marking import Mark
from gomoku_edu.course.grading.mistakes import Description, describe
from gomoku_edu.course.grading.repair import Original
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.drawing import theme


@dataclass
class Item:
    """An answer, a test, or a written answer with its mark."""

    title: str
    source: str
    is_test: bool
    is_code: bool
    points: float | None
    score: float | None = None
    comment: str = ""
    mistake: Description | None = None
    secret: bool = False
    outputs: list[dict[str, str]] = field(default_factory=list)


def write_pages(
    ledger: Ledger, assignment: Assignment, student: Student, submission: Any, result: Result
) -> None:
    """Write a page for each notebook, where `nbgrader release_feedback` looks for it."""
    graded = ledger.folder(student.id)
    folder = ledger.course.folder("feedback", assignment.name, student.id)
    notebooks = {notebook.name: notebook for notebook in submission.notebooks}
    for handout in assignment.handouts:
        notebook = notebooks[handout.name]
        cells = read_json(graded / f"{handout.name}.ipynb")["cells"]
        parts = _parts(handout, cells, notebook, result.marks[handout.name])
        items = [item for part in parts.values() for item in part]
        penalty = notebook.late_submission_penalty or 0
        page = _template().render(
            title=handout.title,
            student=student,
            notes=result.notes,
            parts=parts if result.readable else {},
            total=max(0, sum(item.score or 0 for item in items) - penalty),
            points=sum(item.points or 0 for item in items),
            unmarked=sum(item.points or 0 for item in items if item.score is None),
            penalty=penalty,
            palette=theme.PALETTE,
        )
        save(folder / f"{handout.name}.html", page)
    for name in RECEIPTS:
        if (graded / name).exists():
            save(folder / name, (graded / name).read_bytes())


def _parts(
    handout: Handout, cells: list[Any], notebook: Any, marks: dict[str, Mark]
) -> dict[str, list[Item]]:
    """The items under each heading of the handout that carries marks."""
    by_name = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in cells}
    grades = {grade.name: grade for grade in notebook.grades}
    comments = {comment.name: comment.manual_comment or "" for comment in notebook.comments}
    parts: dict[str, list[Item]] = {}
    for original in handout.originals:
        if original.is_answer or original.points is not None:
            item = _item(original, by_name[original.name], marks.get(original.name))
            item.comment, grade = comments.get(original.name, ""), grades.get(original.name)
            if grade and (grade.auto_score is not None or grade.manual_score is not None):
                item.score = grade.score
            parts.setdefault(original.heading or "Questions", []).append(item)
    return {
        heading: items
        for heading, items in parts.items()
        if any(item.points is not None or item.comment for item in items)
    }


def _item(original: Original, cell: Any, mark: Mark | None) -> Item:
    source = "".join(cell["source"]) if original.is_answer else original.released
    item = Item(original.name, source, original.is_test, original.kind == "code", original.points)
    item.secret = bool(mark and mark.secret)
    if mark and mark.mistake:
        item.mistake = describe(mark.mistake)
    if not item.secret and not (mark and mark.mistake == "not-attempted"):
        item.outputs = [shown for output in cell.get("outputs", []) for shown in _show(output)]
    return item


def _show(output: dict[str, Any]) -> list[dict[str, str]]:
    """An output as text or pictures. A student's code made it, so it is never used as HTML."""
    if output["output_type"] == "error":
        text = re.sub(r"^Mistake: \S+\s*\Z", "", "\n".join(output["traceback"]), flags=re.MULTILINE)
        return [{"text": text.strip()}]
    if output["output_type"] == "stream":
        warning = "Writing to stderr fails a test.\n" if output["name"] == "stderr" else ""
        return [{"text": warning + output["text"]}]
    data = output["data"]
    if svg := data.get("image/svg+xml"):
        encoded = base64.b64encode(svg.encode("utf-8", "replace")).decode()
        return [{"picture": f"data:image/svg+xml;base64,{encoded}", "text": data["text/plain"]}]
    if png := data.get("image/png"):
        return [{"picture": f"data:image/png;base64,{png}", "text": data["text/plain"]}]
    return [{"text": data["text/plain"]}]


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["mark"] = lambda number: f"{number:.6g}"
    return environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))

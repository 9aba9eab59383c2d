"""A student's feedback page: their answers, their marks and why, but no hidden test."""

import base64
import re
from dataclasses import dataclass, field
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup, escape

from gomoku_edu.course.grading.course import Assignment, Handout
from gomoku_edu.course.grading.disk import read_json, save
from gomoku_edu.course.grading.marking.marks import Mark
from gomoku_edu.course.grading.marking.mistakes import describe
from gomoku_edu.course.grading.results.ledger import Ledger, Result
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.course.grading.submissions.repair import Original
from gomoku_edu.course.grading.submissions.sorting import RECEIPTS
from gomoku_edu.drawing import theme
from gomoku_edu.feedback.diagnosis.mistakes import Mistake

_REPORT = '<div class="report">'
_INLINE = re.compile(r"data:image/([\w.+-]+);base64,([A-Za-z0-9+/=]+)")
_PIECE = re.compile(
    r"<svg\b.*?(?:</svg>|\Z)|<(?:style|details|pre)\b.*?(?:</(?:style|details|pre)>|\Z)"
    r"|<[^<>]*>|[^<]+",
    re.DOTALL,
)
_HARMLESS = re.compile(
    r'<(div|span) class="ge-[a-z]+( ge-[a-z]+)*"( data-line="\d+")?'
    r'( style="--ge-indent:\d+")?>|</(div|span)>|</?code>'
)


@dataclass
class PagePart:
    """An answer, a test, or a written answer with its mark."""

    title: str
    source: str
    is_test: bool
    is_code: bool
    points: float | None
    score: float | None = None
    comment: str = ""
    mistake: Mistake | None = None
    secret: bool = False
    feedback: str = ""
    outputs: list[Markup] = field(default_factory=list)


def write_pages(
    ledger: Ledger, assignment: Assignment, student: Student, submission: Any, result: Result
) -> None:
    """Write a page for each notebook, where `nbgrader release_feedback` looks for it."""
    graded = ledger.folder(student.id)
    folder = ledger.course.folder("feedback", assignment.name, student.id)
    notebooks = ledger.notebooks(submission)
    for handout in assignment.handouts:
        notebook = notebooks[handout.name]
        cells = read_json(graded / f"{handout.name}.ipynb")["cells"]
        grades, comments = ledger.by_cell(notebook.grades), ledger.by_cell(notebook.comments)
        parts = _parts(handout, cells, grades, comments, result.marks[handout.name])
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
    handout: Handout,
    cells: list[Any],
    grades: dict[str, Any],
    comments: dict[str, Any],
    marks: dict[str, Mark],
) -> dict[str, list[PagePart]]:
    """The items under each heading of the handout that carries marks."""
    by_name = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in cells}
    said = {name: comment.manual_comment or "" for name, comment in comments.items()}
    parts: dict[str, list[PagePart]] = {}
    for original in handout.originals:
        if original.name in by_name and (original.is_answer or original.points is not None):
            item = _item(original, by_name[original.name], marks.get(original.name))
            item.comment, grade = said.get(original.name, ""), grades.get(original.name)
            if grade and (grade.auto_score is not None or grade.manual_score is not None):
                item.score = grade.score
            parts.setdefault(original.heading or "Questions", []).append(item)
    return {
        heading: items
        for heading, items in parts.items()
        if any(item.points is not None or item.comment for item in items)
    }


def _item(original: Original, cell: Any, mark: Mark | None) -> PagePart:
    source = "".join(cell["source"]) if original.is_answer else original.released
    item = PagePart(
        original.name, source, original.is_test, original.kind == "code", original.points
    )
    item.secret = bool(mark and mark.secret)
    if mark and mark.mistake:
        item.mistake, item.feedback = describe(mark.mistake), mark.feedback
    if original.is_answer or (mark and mark.shows_outputs):
        item.outputs = list(map(_show, cell.get("outputs", [])))
    for name, forms in cell.get("attachments", {}).items() if original.is_answer else []:
        item.outputs += [_picture(kind[6:], data, name) for kind, data in forms.items()][:1]
    if original.is_answer and not item.is_code:  # Colab pastes an image into the text itself
        item.outputs += [_picture(m[1], m[2], "A pasted image") for m in _INLINE.finditer(source)]
        item.source = _INLINE.sub("see below", source)
    if any(output.startswith(_REPORT) for output in item.outputs):
        if not (mark and mark.mistake == "wrote-to-stderr"):
            item.mistake = None  # the report has said it, and with pictures
        item.outputs = [output for output in item.outputs if "report is just above" not in output]
    return item


def _show(output: dict[str, Any]) -> Markup:
    """An output as text or pictures. A student's code made it, so its HTML is never trusted."""
    if output["output_type"] == "error":
        return _text(re.sub(r"\nMistake: \S+\s*\Z", "", "\n".join(output["traceback"])))
    if output["output_type"] == "stream":
        return _text(output["text"])
    data = output["data"]
    if "ge-report" in data.get("text/html", "")[:30]:
        return _report(data["text/html"])
    if "image/svg+xml" in data:
        return _drawing(data["image/svg+xml"])
    if "image/png" in data:
        return _picture("png", data["image/png"], data["text/plain"])
    return _text(data["text/plain"])


def _report(page: str) -> Markup:
    """Make a check's report afresh from its words, its pictures and the boxes around them."""
    parts = [Markup(_REPORT)]
    for piece in _PIECE.findall(page)[1:]:
        if piece.startswith("<svg"):
            parts.append(_drawing(piece))
        elif _HARMLESS.fullmatch(piece):
            parts.append(Markup(piece))
        elif not piece.startswith("<"):
            parts.append(escape(unescape(piece)))
    return Markup().join(parts)


def _text(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def _drawing(svg: str) -> Markup:
    """As an image, in which no script can run."""
    label = re.search(r'aria-label="([^"]*)"', svg)
    encoded = base64.b64encode(svg.encode("utf-8", "replace")).decode()
    return _picture("svg+xml", encoded, unescape(label[1]) if label else "A picture")


def _picture(kind: str, encoded: str, description: str) -> Markup:
    tag = Markup('<div class="picture"><img src="data:image/{};base64,{}" alt="{}"></div>')
    return tag.format(kind, encoded, description)


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["mark"] = lambda number: f"{number:.6g}"
    return environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))

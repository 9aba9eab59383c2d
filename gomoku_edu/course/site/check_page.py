"""The Python end of the site's page `check/`. Its `worker.js` calls `answer`, once for each job."""

import json
import re
import tempfile
from collections.abc import Callable
from contextlib import chdir
from importlib.util import decode_source
from pathlib import Path
from typing import Any

# A guest's modules are otherwise loaded only after the button is pressed.
import gomoku_edu.feedback.programs.examiner  # noqa: F401
import gomoku_edu.running.in_process  # noqa: F401
from gomoku_edu.drawing.canvas import shorten
from gomoku_edu.feedback.diagnosis.page import document, program_page
from gomoku_edu.feedback.diagnosis.report import Report
from gomoku_edu.feedback.programs.check import EXAMINER, check_from
from gomoku_edu.files import as_python, tidy
from gomoku_edu.widgets.explorer.data import Side
from gomoku_edu.widgets.explorer.standalone import page_at

Json = dict[str, Any]
GUESTS = {"check": EXAMINER, "tree": "gomoku_edu.feedback.programs.one_call:CallTracer"}


def answer(request: str, show: Callable[[str], object]) -> str:
    """Do one job, which is JSON, as the answer is. `show` is given words of progress."""
    job = json.loads(request)
    if job["kind"] == "read":
        return json.dumps([_read(name, bytes.fromhex(data)) for name, data in job["files"]])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        program = _laid_out(job["files"], job["main"])
        report = check_from("page", program, job["call"], guest=GUESTS[job["kind"]], show=show)
    return json.dumps(_shown(report, job["main"], has_verdict=job["kind"] == "check"))


def _laid_out(files: dict[str, str], main: str) -> str:
    """One file is checked as a text. Several are written to this folder, to import each other."""
    if len(files) == 1:
        return files[main] + "\n"
    for name, text in files.items():
        Path(Path(name).name).write_text(text, encoding="utf-8", errors="replace")
    return main


def _shown(report: Report, main: str, has_verdict: bool) -> Json:
    """The report and the explorer as two pages, and the place to mark in the editor."""
    words, search = report._words, report._search
    place = words.line or words.function
    if not has_verdict:
        drawn = f"This is the tree of {shorten(report._verdict.call, 90)}."
        words.headline = drawn if search else "There is no tree to draw."
    told = document(words.headline, program_page(words, None, 0))
    return {
        "headline": words.headline,
        "verdict": "passed" if report else "untested" if report.mistake == "untested" else "failed",
        "report": told if has_verdict or not search else "",
        "explorer": search and page_at(Side(search), report._verdict.trace_step or 0),
        "file": Path(report.file or main).name,
        "line": place and place.line,
        "isExact": report.line is not None,  # or else it is the first line of a function
        "suggested": report._verdict.suggested,
    }


def _read(name: str, data: bytes) -> Json:
    """A dropped file's text, or why it has none. A notebook's cells become one program."""
    text = decode_source(as_python(data))
    if re.search("[\x01-\x06]", text):
        return {"problem": f"{name} is not text. Give the .py files themselves, not a zip of them."}
    if not name.lower().endswith(".ipynb"):
        return {"name": name, "text": tidy(text)}
    try:
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        text = "\n\n".join("".join(cell["source"]) for cell in cells)
    except (ValueError, KeyError, TypeError):
        return {"problem": f"{name} is not a notebook. Open it in Jupyter, and save it again."}
    return {"name": f"{Path(name).stem}.py", "text": tidy(text)}

"""Taking each student's bot out of their notebook, as a file for the tournament."""

import re
import shutil
from pathlib import Path

from gomoku_edu.course.grading.course import Handout
from gomoku_edu.course.grading.disk import read_json, save, writing_in
from gomoku_edu.course.grading.enrolment import Enrolment
from gomoku_edu.course.grading.results.ledger import Ledger, Result
from gomoku_edu.course.grading.submissions.sorting import RECEIPTS
from gomoku_edu.course.grading.submissions.sources import definitions, needed_for
from gomoku_edu.running.bots.belongings import OWN_FOLDER
from gomoku_edu.running.home import write_files

# Only a plain path inside the working folder: the name is the student's, and the disk is ours.
_WRITEFILE = re.compile(r"\s*%%(?:write)?file +(?:\./)?((?:\w+/)*[\w-]+\.\w+) *\n(.*)", re.DOTALL)
_RUN = re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", re.MULTILINE)


def collect_bot(
    ledger: Ledger, enrolment: Enrolment, student: str, result: Result, folder: Path
) -> list[str]:
    """Write STUDENT.py and STUDENT.files, if a handout names a bot class. Return any notes."""
    for handout in enrolment.assignment.handouts:
        if not (bot := handout.metadata.get("gomoku_edu", {}).get("bot")):
            continue
        sources, written = _read_notebook(ledger.folder(student), handout)
        code = needed_for(bot, sources)
        stubs = tuple(definitions(o.released) for o in handout.originals if o.is_answer)
        if not code or code.endswith(tuple(stub for stub in stubs if f"class {bot}" in stub)):
            remove_bot(folder, student)
            return ["No bot."] if result.readable else []
        save(folder / f"{student}.py", f"{code}\n\nbot = {bot}\n")
        if student in enrolment.found:  # otherwise, those of an earlier download stay
            beside = enrolment.files_beside(enrolment.work(student))
            files = {name: data for name, data in beside.items() if name not in RECEIPTS} | written
            shutil.rmtree(own := folder / f"{student}{OWN_FOLDER}", ignore_errors=True)
            with writing_in(folder):
                write_files(files, own)
    return []


def remove_bot(folder: Path, student: str) -> None:
    (folder / f"{student}.py").unlink(missing_ok=True)
    shutil.rmtree(folder / f"{student}{OWN_FOLDER}", ignore_errors=True)


def _read_notebook(graded: Path, handout: Handout) -> tuple[list[str], dict[str, bytes]]:
    """The code that is no test, and the files that cells write with `%%writefile`."""
    tests = {original.name for original in handout.originals if original.is_test}
    sources, written = [], {}
    for cell in read_json(graded / f"{handout.name}.ipynb")["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if cell["cell_type"] != "code" or name in tests:
            continue
        source = _RUN.sub(r"from \1 import *", "".join(cell["source"]))
        failed = any(output["output_type"] == "error" for output in cell["outputs"])
        if file := _WRITEFILE.match(source):
            written[file[1]] = file[2].encode()
        else:
            sources.append(definitions(source) if failed and not name else source)
    return sources, written

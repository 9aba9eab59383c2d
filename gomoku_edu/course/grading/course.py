"""An nbgrader course folder, and the assignments that it has released."""

import glob
import logging
import os
import re
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from traitlets.config.loader import Config, PyFileConfigLoader

from gomoku_edu.course.grading.disk import read_json
from gomoku_edu.course.grading.submissions.files import extras
from gomoku_edu.course.grading.submissions.repair import Original

try:
    from nbgrader import api, dbutil
    from nbgrader.api import Gradebook, MissingEntry
    from nbgrader.coursedir import CourseDirectory
except ImportError:
    raise ValueError('Assignments need nbgrader. Run: pip install "gomoku-edu[grading]"') from None

CONFIG_FILE = "nbgrader_config.py"
RESULT_FILE = "gomoku-result.json"
QUIET = logging.getLogger(__name__)  # for nbgrader, whose errors are reported in other ways
QUIET.propagate = False
QUIET.addHandler(logging.NullHandler())
# What is left of a solution or a hidden test that was not taken out, however its markers are spelt.
_SECRET = re.compile(
    r"^\W*(?i:(BEGIN|END)[ _-]*(SOLUTION|HIDDEN[ _-]*TEST|MARK[ _-]*SCHEME)S?)\W*$"
    r"|^[^#\n]*\b(hidden_seed|def hidden_test)\(",
    re.MULTILINE,
)


def _schema_version() -> str:
    from alembic.script import ScriptDirectory  # slow to import, and grading never needs it

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


# For a new database, nbgrader runs the program `alembic` to ask this. It may not be on the PATH.
api.get_alembic_version = _schema_version


@dataclass(frozen=True)
class Handout:
    """One notebook of an assignment."""

    name: str
    title: str
    originals: list[Original]
    metadata: dict[str, Any]
    illustrations: frozenset[str]  # cells that only draw something, and need not run


@dataclass(frozen=True)
class Assignment:
    name: str
    handouts: list[Handout]
    files: dict[str, bytes]  # whatever else is in its source folder


class Course:
    """A folder with nbgrader's layout. Its nbgrader_config.py may rename the parts."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise FileNotFoundError(f"There is no folder {root}. Check the course folder's name.")
        self.root, self.config = root.resolve(), Config()
        if (self.root / CONFIG_FILE).is_file():
            try:
                with chdir(self.root):
                    self.config = PyFileConfigLoader(CONFIG_FILE, str(self.root)).load_config()
            except Exception as error:
                raise ValueError(f"{root / CONFIG_FILE} has an error. Mend it: {error}") from None
        self.config.CourseDirectory.root = str(self.root)
        self.layout = CourseDirectory(config=self.config, log=QUIET)
        if self.layout.db_url.startswith("sqlite:///"):  # a relative path starts at the course
            self.layout.db_url = f"sqlite:///{self.root / self.layout.db_url[10:]}"

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is "source", "release", "submitted", "autograded" or "feedback"."""
        name = getattr(self.layout, f"{step}_directory")
        return Path(self.layout.format_path(name, student, assignment))

    def gradebook(self) -> Any:
        return Gradebook(self.layout.db_url, self.layout.course_id or "default_course")

    def mend_gradebook(self) -> None:
        """Give its version to a new database that an interrupted set-up left without one."""
        with self.gradebook() as book:
            if not book.assignments:
                run = book.db.connection().exec_driver_sql
                run("CREATE TABLE IF NOT EXISTS alembic_version (version_num VARCHAR(32) NOT NULL)")
                if not run("SELECT * FROM alembic_version").all():
                    run(f"INSERT INTO alembic_version VALUES ('{_schema_version()}')")
                book.db.commit()

    def assignment_names(self) -> list[str]:
        return sorted({file.parent.name for file in self.folder("source", ".").glob("*/*.ipynb")})

    def is_in_our_care(self, name: str) -> bool:
        """Is the assignment one of ours, or one that we have graded?"""
        results = self.folder("autograded", glob.escape(name), "*") / RESULT_FILE
        pattern = os.path.relpath(results, self.root)
        return self.has_ours(name) or any(self.root.glob(pattern))

    def has_ours(self, name: str) -> bool:
        return any(map(is_ours, self.folder("source", name).glob("*.ipynb")))

    def find_assignment(self, wanted: str) -> str:
        """The assignment with this name, or the only one whose name starts this way."""
        names, wanted = self.assignment_names(), Path(wanted).name
        if not names:
            raise FileNotFoundError(
                f"{self.root} has no assignments. Go to the course folder, or give --course DIR. "
                "To make one, run: gomoku-edu assignments DIR"
            )
        found = [wanted] if wanted in names else [n for n in names if n.startswith(wanted)]
        if len(found) != 1:
            raise ValueError(f"There is no assignment {wanted!r}. Choose from: {', '.join(names)}")
        return found[0]

    def load(self, name: str, book: Any) -> Assignment:
        """The assignment as nbgrader released it. Refuse it if its tests have changed since."""
        source = self.folder("source", name)
        try:
            notebooks = book.find_assignment(name).notebooks
            handouts = [self._handout(name, notebook) for notebook in notebooks]
            names = {path.stem for path in source.glob("*.ipynb")}
            current = names == {h.name for h in handouts} and all(
                self._is_current(handout, source / f"{handout.name}.ipynb") for handout in handouts
            )
        except (MissingEntry, FileNotFoundError, KeyError):
            current = False
        release = self.folder("release", name)
        if current and self.has_ours(name) and (leak := find_leak(source, release)):
            raise ValueError(
                f"Do not hand out the student version of {name}: {leak}. "
                f"In {self.root}, run: gomoku-edu assignments ."
            )
        if not current:
            remedy = f"nbgrader generate_assignment {name} -f"
            if self.is_in_our_care(name):
                remedy = "gomoku-edu assignments ."
            raise ValueError(
                f"The student version of {name} is missing, or older than its tests. "
                f"In {self.root}, run: {remedy}"
            )
        files = {path.relative_to(source).as_posix(): path.read_bytes() for path in extras(source)}
        return Assignment(name, handouts, files)

    def _handout(self, assignment: str, notebook: Any) -> Handout:
        released = read_json(self.folder("release", assignment) / f"{notebook.name}.ipynb")
        saved = {cell.name: cell for cell in notebook.source_cells}  # with the hidden tests
        solutions = _answers(self.folder("source", assignment) / f"{notebook.name}.ipynb")
        originals, illustrations, headings = [], set(), []
        for cell in released["cells"]:
            text, metadata = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
            if cell["cell_type"] == "markdown" and not metadata.get("solution"):
                prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
                headings += re.findall(r"^#{1,3} +(.+)", prose, re.MULTILINE)
            if "illustration" in cell["metadata"].get("tags", []):
                illustrations.add(text)
            if full := saved.pop(metadata.get("grade_id"), None):
                metadata = metadata | {"checksum": full.checksum}
                parts = full.name, full.cell_type, text, full.source, metadata
                heading, solution = "".join(headings[-1:]), solutions.get(full.name, "")
                originals.append(Original(*parts, cell.get("id", ""), heading, solution))
        if saved:
            raise KeyError(*saved)
        name, title = notebook.name, headings[0] if headings else notebook.name
        return Handout(name, title, originals, released["metadata"], frozenset(illustrations))

    def _is_current(self, handout: Handout, source: Path) -> bool:
        originals = {original.name: original for original in handout.originals}
        for cell in read_json(source)["cells"]:
            text, metadata = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
            if not any(map(metadata.get, ("grade", "locked", "solution", "task"))):
                continue
            original = originals.pop(metadata["grade_id"])
            if original.points is not None and original.points != float(metadata["points"]):
                return False
            if not original.is_answer and original.source != text and "AUTOTEST" not in text:
                return False
        # What is left has been deleted, unless the course adds it to every notebook.
        return not originals or bool(self.config.IncludeHeaderFooter)


def find_leak(source: Path, release: Path) -> str:
    """Where a student version still holds a solution or a hidden test, or "" if none does."""
    for path in sorted(source.glob("*.ipynb")):
        for number, cell in enumerate(read_json(release / path.name)["cells"], 1):
            name = cell["metadata"].get("nbgrader", {}).get("grade_id", f"number {number}")
            found = _SECRET.search("".join(cell["source"]))
            if found and (found[1] or cell["cell_type"] == "code"):
                return f"its cell {name} still holds {found[0].strip()!r:.80}"
        released = _answers(release / path.name)
        for name, solution in _answers(path).items():
            is_stub = re.search("YOUR (CODE|ANSWER) HERE|NotImplementedError", solution)
            if len(solution.strip()) > 30 and released.get(name) == solution and not is_stub:
                return f"its cell {name} still holds the solution"
    return ""


def _answers(notebook: Path) -> dict[str, str]:
    return {
        about["grade_id"]: "".join(cell["source"])
        for cell in read_json(notebook)["cells"]
        if (about := cell["metadata"].get("nbgrader", {})).get("solution")
    }


def is_ours(notebook: Path) -> bool:
    """Is it one of the four assignments, or made from the template?"""
    return b'"gomoku_edu":' in notebook.read_bytes()

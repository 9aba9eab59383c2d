"""An nbgrader course folder, and the assignments that it has released."""

import json
import logging
import os
import re
import stat
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from traitlets.config.loader import Config, PyFileConfigLoader

from gomoku_edu.course.grading.repair import Original
from gomoku_edu.course.grading.submissions import extras

try:
    from nbgrader.api import Gradebook, MissingEntry
    from nbgrader.coursedir import CourseDirectory
except ImportError:
    raise ValueError('Assignments need nbgrader. Run: pip install "gomoku-edu[grading]"') from None

CONFIG_FILE = "nbgrader_config.py"
QUIET = logging.getLogger(__name__)  # for nbgrader, whose errors are reported in other ways
QUIET.propagate = False
QUIET.addHandler(logging.NullHandler())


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

    def assignment_names(self) -> list[str]:
        return sorted({file.parent.name for file in self.folder("source", ".").glob("*/*.ipynb")})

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
                _is_current(handout, source / f"{handout.name}.ipynb") for handout in handouts
            )
        except (MissingEntry, FileNotFoundError, KeyError):
            current = False
        if not current:
            ours = any(is_ours(path) for path in source.glob("*.ipynb"))
            remedy = (
                "gomoku-edu assignments ." if ours else f"nbgrader generate_assignment {name} -f"
            )
            raise ValueError(
                f"The student version of {name} is missing, or older than its tests. "
                f"In {self.root}, run: {remedy}"
            )
        files = {path.relative_to(source).as_posix(): path.read_bytes() for path in extras(source)}
        return Assignment(name, handouts, files)

    def _handout(self, assignment: str, notebook: Any) -> Handout:
        released = read_json(self.folder("release", assignment) / f"{notebook.name}.ipynb")
        saved = {cell.name: cell for cell in notebook.source_cells}  # with the hidden tests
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
                originals.append(Original(*parts, cell.get("id", ""), "".join(headings[-1:])))
        if saved:
            raise KeyError(*saved)
        name, title = notebook.name, headings[0] if headings else notebook.name
        return Handout(name, title, originals, released["metadata"], frozenset(illustrations))


def _is_current(handout: Handout, source: Path) -> bool:
    originals = {original.name: original for original in handout.originals}
    for cell in read_json(source)["cells"]:
        text, metadata = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        if metadata.get("grade") or metadata.get("locked"):
            original = originals[metadata["grade_id"]]
            if original.points is not None and original.points != float(metadata["points"]):
                return False
            if not original.is_answer and original.source != text and "AUTOTEST" not in text:
                return False
    return True


def is_ours(notebook: Path) -> bool:
    """Is it one of the four assignments, or made from the template?"""
    return b'"gomoku_edu":' in notebook.read_bytes()


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a copy.") from None


def save(path: Path, content: str | bytes) -> None:
    """Replace a file that grading made. An interruption leaves the old one whole."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        if path.read_bytes() == data:
            return
        if not os.access(path, os.W_OK):  # nbgrader makes its files read-only
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
    draft = path.with_name(f".{os.getpid()}.part")
    draft.write_bytes(data)
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        raise PermissionError(f"Cannot replace {path}. Close it, and run this again.") from None

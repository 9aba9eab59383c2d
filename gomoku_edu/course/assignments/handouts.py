"""Having nbgrader make the student versions, and refusing one that gives anything away."""

import logging
import re
import tempfile
from pathlib import Path
from typing import Any

from gomoku_edu.course.grading.course import Course, find_leak
from gomoku_edu.course.grading.disk import need_room, saving
from gomoku_edu.course.grading.submissions.files import extras

# isort: split
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, NbGraderPreprocessor, SaveCells

from gomoku_edu.course.grading.changes import MatchCells, match_notebooks

# The steps that take out a region, and their settings for the markers around it.
_MARKERS = {
    ClearSolutions: ("begin_solution_delimeter", "end_solution_delimeter"),
    ClearHiddenTests: ("begin_test_delimeter", "end_test_delimeter"),
}


def with_own_markers(text: str, course: Course, step: Any = None) -> str:
    """Swap nbgrader's usual markers, which our notebooks have, for the course's own."""
    for kind, settings in _MARKERS.items():
        for setting in settings if step in (None, kind) else ():
            usual = kind.class_traits()[setting].default_value
            own = course.config[kind.__name__].get(setting, usual)
            lines = text.split("\n")
            text = "\n".join(
                line.replace(usual, own) if line.strip(" #") == usual and own not in line else line
                for line in lines
            )
    return text


def release(course: Course, name: str) -> str:
    """Make the student version. Return what went wrong, if anything did."""
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(errors := _Errors())
    # It is made elsewhere first, because nbgrader deletes the old version when it fails.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=course.root) as draft:
        layout = CourseDirectory(config=course.config, log=log)
        layout.db_url, layout.assignment_id = course.layout.db_url, name
        layout.release_directory = Path(draft).name
        generate = GenerateAssignment(layout, config=course.config, log=log)
        generate.preprocessors = _with_our_steps(generate.preprocessors, course)
        try:
            with course.gradebook() as book:
                sources = course.folder("source", name).glob("*.ipynb")
                match_notebooks(book, name, {path.stem for path in sources})
            generate.start()
        except (NbGraderException, ValueError) as error:
            need_room(course.root)
            return errors.cause or str(error)
        made = Path(layout.format_path(layout.release_directory, ".", name))
        if leak := find_leak(course.folder("source", name), made):
            return f"It is refused, as {leak}. Check the markers, and nbgrader_config.py."
        files = {
            course.folder("release", name) / file.relative_to(made): file.read_bytes()
            for file in filter(Path.is_file, made.rglob("*"))
        }
    with saving(files):
        pass
    for target in files:
        target.touch()
    return ""


def is_released(course: Course, name: str) -> bool:
    try:
        with course.gradebook() as book:
            course.load(name, book)
    except ValueError:
        return False
    if not course.has_ours(name):
        return True  # nbgrader's own command made it, and it will do for grading
    source, released = course.folder("source", name), course.folder("release", name)
    for file in [*source.glob("*.ipynb"), *extras(source)]:
        copy = released / file.relative_to(source)
        if not copy.exists() or copy.stat().st_mtime < file.stat().st_mtime:
            return False
    return True


def _with_our_steps(steps: list[Any], course: Course) -> list[Any]:
    def translation(step: Any) -> Any:
        """A notebook may be older than the course's markers, so each step accepts both kinds."""

        class Translation(NbGraderPreprocessor):  # type: ignore[misc]
            def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
                cell.source = with_own_markers(cell.source, course, step)
                return cell, resources

        return Translation

    before = {SaveCells: MatchCells} | {step: translation(step) for step in _MARKERS}
    return [each for step in steps for each in (before.get(step), step) if each]


class _Errors(logging.Handler):
    """Keeps the last line of the first traceback, which is where nbgrader gives its reason."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        if not self.cause and record.getMessage().startswith("Traceback"):
            lines = re.findall(r"^\S*(?:Error|Exception): (.*)", record.getMessage(), re.MULTILINE)
            self.cause = "".join(lines[-1:])

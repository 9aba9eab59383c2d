"""Setting up a course folder: `gomoku-edu assignments`."""

import logging
import re
import secrets
import sys
import tempfile
from pathlib import Path

from gomoku_edu.course.assignments.seeds import SECRET_FILE
from gomoku_edu.course.grading.course import CONFIG_FILE, Course, is_ours, save
from gomoku_edu.course.grading.submissions import extras

SOURCES = Path(__file__).parent / "source"
TEMPLATE = "template"

CONFIG = """\
c = get_config()  # noqa: F821 - nbgrader supplies it

c.CourseDirectory.course_id = "gomoku"

# For `nbgrader autograde`, which otherwise gives nothing for a test cell that was deleted.
c.OverwriteCells.add_missing_cells = True
"""


def set_up_course(folder: Path, new: str | None = None) -> int:
    """Add what the folder lacks, and bring the student versions up to date.

    With `new`, add an assignment of that name from the template, in place of the four.
    """
    if new is not None and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,60}", new):
        raise ValueError(f"Cannot name an assignment {new!r}. Use letters, digits, - and _.")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Give the name of a folder for the course.")
    folder.mkdir(parents=True, exist_ok=True)
    first_time = not (folder / SECRET_FILE).exists()
    if not (folder / "gradebook.db").exists():  # else it is a course with settings of its own
        _add(folder / CONFIG_FILE, CONFIG.encode())
    course = Course(folder)
    if new is not None and new in course.assignment_names():
        raise FileExistsError(f"The course already has an assignment {new}. Choose another name.")
    _add(folder / SECRET_FILE, f"{secrets.token_hex(16)}\n".encode(), mode=0o600)
    course.folder("submitted", ".").mkdir(parents=True, exist_ok=True)
    four = {path.stem: path.stem for path in sorted(SOURCES.glob("gomoku*.ipynb"))}
    for name, original in ({new: TEMPLATE} if new else four).items():
        if name not in course.assignment_names():
            content = (SOURCES / f"{original}.ipynb").read_bytes()
            _add(course.folder("source", name) / f"{name}.ipynb", content)
    failed = False
    for name in course.assignment_names():
        if any(map(is_ours, course.folder("source", name).glob("*.ipynb"))):
            problem = "" if _is_released(course, name) else release(course, name)
            if problem:
                print(f"{name}: no student version was made. {problem}", file=sys.stderr)
            else:
                print(f"{name}: the student version is in {course.folder('release', name)}")
            failed |= bool(problem)
    if new:
        print(f"Edit {course.folder('source', new)}, then run this again without --new.")
    if first_time:
        print("Hand out only the student versions. The rest holds the solutions and your secret.")
    return int(failed)


def release(course: Course, name: str) -> str:
    """Have nbgrader make the student version. Return what went wrong, if anything did."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(errors := _Errors())
    # It is made elsewhere first, because nbgrader deletes the old version when it fails.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=course.root) as draft:
        layout = CourseDirectory(config=course.config, log=log)
        layout.db_url, layout.assignment_id = course.layout.db_url, name
        layout.release_directory = Path(draft).name
        try:
            GenerateAssignment(layout, config=course.config, log=log).start()
        except NbGraderException as error:
            return f"nbgrader says: {errors.cause or error}"
        made = Path(layout.format_path(layout.release_directory, ".", name))
        for file in filter(Path.is_file, made.rglob("*")):
            target = course.folder("release", name) / file.relative_to(made)
            save(target, file.read_bytes())
            target.touch()
    return ""


class _Errors(logging.Handler):
    """Keeps the last line of the first traceback, which is where nbgrader gives its reason."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        if not self.cause and record.getMessage().startswith("Traceback"):
            self.cause = re.findall(r"^\S.*Error.*|^\S.*Exception.*", record.getMessage(), re.M)[-1]


def _is_released(course: Course, name: str) -> bool:
    try:
        with course.gradebook() as book:
            course.load(name, book)
    except ValueError:
        return False
    source, released = course.folder("source", name), course.folder("release", name)
    for file in [*source.glob("*.ipynb"), *extras(source)]:
        copy = released / file.relative_to(source)
        if not copy.exists() or copy.stat().st_mtime < file.stat().st_mtime:
            return False
    return True


def _add(path: Path, content: bytes, mode: int = 0o666) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode, exist_ok=False)
        path.write_bytes(content)

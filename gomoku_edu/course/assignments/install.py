"""Setting up a course folder: `gomoku-edu assignments`."""

import json
import re
import secrets
import sys
from pathlib import Path

from gomoku_edu.course.assignments.handouts import is_released, release, with_own_markers
from gomoku_edu.course.assignments.seeds import SECRET_FILE
from gomoku_edu.course.assignments.wheel import write_student_wheel
from gomoku_edu.course.grading.course import CONFIG_FILE, Course
from gomoku_edu.course.grading.disk import alone_in, need_room, read_json, save, writing_in
from gomoku_edu.course.grading.exporters import register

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

    With `new`, add only the assignment of that name: one of the four, or else the template.
    """
    if new is not None and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,60}", new):
        raise ValueError(f"Cannot name an assignment {new!r}. Use letters, digits, - and _.")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Give the name of a folder for the course.")
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with alone_in(folder):
            need_room(folder)
            first_time = not (folder / SECRET_FILE).exists()
            course = _add_what_is_missing(folder, new)
            released = [_bring_up_to_date(course, name) for name in course.assignment_names()]
            wheel = write_student_wheel(course.folder("release", "."))
    print(f"The package for students, with no solutions: {wheel}")
    if new:
        print(f"Edit {course.folder('source', new)}, then run this again without --new.")
    if first_time:
        print("Hand out only the student versions and that package. The rest holds your secrets.")
    return int(not all(released))


def _add_what_is_missing(folder: Path, new: str | None) -> Course:
    if not (folder / "gradebook.db").exists():  # else it is a course with settings of its own
        _add(folder / CONFIG_FILE, CONFIG)
    course = Course(folder)
    if new is not None and new in course.assignment_names():
        raise FileExistsError(f"The course already has an assignment {new}. Choose another name.")
    _add(folder / SECRET_FILE, f"{secrets.token_hex(16)}\n", mode=0o600)
    course.folder("submitted", ".").mkdir(parents=True, exist_ok=True)
    course.mend_gradebook()
    register(course)
    four = [path.stem for path in sorted(SOURCES.glob("gomoku*.ipynb"))]
    wanted = [new] if new else four
    in_use = set(filter(course.is_in_our_care, course.assignment_names()))
    if not new and in_use and in_use.isdisjoint(four):
        print(f"This course has only its own assignments. --new also adds: {', '.join(four)}.")
        wanted = []
    for name in wanted:
        if name not in course.assignment_names():
            notebook = read_json(SOURCES / f"{name if name in four else TEMPLATE}.ipynb")
            for cell in notebook["cells"]:  # so that nbgrader's own command strips them too
                cell["source"] = with_own_markers("".join(cell["source"]), course).splitlines(True)
            text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
            _add(course.folder("source", name) / f"{name}.ipynb", text)
    return course


def _bring_up_to_date(course: Course, name: str) -> bool:
    if not course.is_in_our_care(name):
        return True
    if not is_released(course, name) and (problem := release(course, name)):
        print(f"{name}: no student version was made. {problem}", file=sys.stderr)
        if course.folder("release", name).exists():
            print(
                f"Do not hand out the old one in {course.folder('release', name)}.", file=sys.stderr
            )
        return False
    print(f"{name}: the student version is in {course.folder('release', name)}")
    return True


def _add(path: Path, content: str, mode: int = 0o666) -> None:
    if not path.exists():
        save(path, content, mode)

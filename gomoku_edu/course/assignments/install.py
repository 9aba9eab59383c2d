"""Setting up a course folder: `gomoku-edu assignments`."""

import json
import re
import secrets
import sys
from pathlib import Path

from gomoku_edu.course.assignments.from_solution import add_assignment, follow_solution
from gomoku_edu.course.assignments.handouts import is_released, release, with_own_markers
from gomoku_edu.course.assignments.seeds import SECRET_FILE
from gomoku_edu.course.assignments.wheel import write_student_wheel
from gomoku_edu.course.grading.course import CONFIG_FILE, Course
from gomoku_edu.course.grading.disk import alone_in, need_room, read_json, save, writing_in
from gomoku_edu.course.grading.exporters import register
from gomoku_edu.course.grading.solutions import solution_file, starter_name

SOURCES = Path(__file__).parent / "source"
TEMPLATE = "template"

CONFIG = """\
c = get_config()  # noqa: F821 - nbgrader supplies it

c.CourseDirectory.course_id = "gomoku"

# For `nbgrader autograde`, which otherwise gives nothing for a test cell that was deleted.
c.OverwriteCells.add_missing_cells = True
"""


def set_up_course(folder: Path, new: str | None = None, solution: Path | None = None) -> int:
    """Add what the folder lacks, and bring the student versions up to date.

    With `new`, add only the assignment of that name: one that is made from the `solution`, one of
    the four, or else the template.
    """
    if solution and not new:
        raise ValueError("Give the assignment a name too: --new NAME --from SOLUTION.py")
    if solution and not solution.is_file():
        raise FileNotFoundError(f"There is no file {solution}. Give your solution's .py file.")
    if new is not None and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,60}", new):
        raise ValueError(f"Cannot name an assignment {new!r}. Use letters, digits, - and _.")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Give the name of a folder for the course.")
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with alone_in(folder):
            need_room(folder)
            first_time = not (folder / SECRET_FILE).exists()
            course = _add_what_is_missing(folder, new, solution)
            released = [_bring_up_to_date(course, name) for name in course.assignment_names()]
            wheel = write_student_wheel(course.folder("release", "."))
    print(f"The package for students, with no solutions: {wheel}")
    if new and solution:
        starter = course.folder("release", new) / starter_name(new)
        notebook = course.folder("source", new) / f"{new}.ipynb"
        print(
            f"Students need only the starter, {starter}. Read it before you hand it out.\n"
            f"Each question is worth 1 point. To change that, edit {notebook}.\n"
            f"From now on, the solution is the course's copy, {solution_file(course, new)}.\n"
            "After you edit either, run this again without --new and --from."
        )
    elif new:
        print(f"Edit {course.folder('source', new)}, then run this again without --new.")
    if first_time:
        print("Hand out only the student versions and that package. The rest holds your secrets.")
    return int(not all(released))


def _add_what_is_missing(folder: Path, new: str | None, solution: Path | None) -> Course:
    if not (folder / "gradebook.db").exists():  # else it is a course with settings of its own
        _add(folder / CONFIG_FILE, CONFIG)
    course = Course(folder)
    if new is not None and new in course.assignment_names():
        advice = "Choose another name."
        if (copy := solution_file(course, new)).exists():
            advice += f" To change its solution, edit {copy}, and run this with no options."
        raise FileExistsError(f"The course already has an assignment {new}. {advice}")
    _add(folder / SECRET_FILE, f"{secrets.token_hex(16)}\n", mode=0o600)
    course.folder("submitted", ".").mkdir(parents=True, exist_ok=True)
    course.mend_gradebook()
    register(course)
    if new and solution:
        add_assignment(course, new, solution)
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
    try:
        follow_solution(course, name)
    except (ValueError, FileNotFoundError) as error:
        print(f"{name}: its starter was not remade. {error}", file=sys.stderr)
        return False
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

"""The course's copy of an instructor's own program, and the answer key that is made from it.

It is kept outside the source folder, because nbgrader hands out every other file there.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

from gomoku_edu.course.assignments.seeds import course_secret
from gomoku_edu.course.grading.course import Assignment, Course
from gomoku_edu.course.grading.submissions.programs import ANSWER, function_tested
from gomoku_edu.course.grading.submissions.repair import Original
from gomoku_edu.feedback.programs.reference.comparing import learn
from gomoku_edu.feedback.programs.reference.key import Key


def solution_file(course: Course, name: str) -> Path:
    return course.root / "solutions" / f"{name}.py"


def starter_name(name: str) -> str:
    return f"{name.replace('-', '_')}.py"


def stamp(course: Course, name: str) -> str:
    """It is kept in the source notebook, and changes whenever the solution does."""
    if not (path := solution_file(course, name)).is_file():
        raise FileNotFoundError(f"{path} is missing. Put the assignment's solution back there.")
    return f"Made from solutions/{path.name}, {hashlib.sha256(path.read_bytes()).hexdigest()}"


def answer_key(course: Course, name: str, solution: Path) -> Key:
    """The solution may import only those modules that students are given."""
    given = course.folder("source", name)
    *_, key = learn(solution, "", f"{course_secret(course.root)} {name}", modules=given)
    assert isinstance(key, Key)
    tasks = [task for task in key.tasks if task.parameters or not task.is_optional]
    return replace(key, tasks=[replace(task, is_optional=False) for task in tasks])


def refuse_if_changed(course: Course, assignment: Assignment) -> None:
    if any(stamp(course, assignment.name) not in it.solution for it in _programs(assignment)):
        raise ValueError(
            f"{solution_file(course, assignment.name)} has changed since its starter was made. "
            f"In {course.root}, run: gomoku-edu assignments ."
        )


def _programs(assignment: Assignment) -> list[Original]:
    return [o for handout in assignment.handouts for o in handout.originals if o.name == ANSWER]


def key_for(course: Course, assignment: Assignment) -> Key | None:
    if not _programs(assignment):
        return None
    key = answer_key(course, assignment.name, solution_file(course, assignment.name))
    known = {task.name for task in key.tasks}
    for test in (o for it in assignment.handouts for o in it.originals if o.is_test):
        if function_tested(test.source) not in known:
            raise ValueError(
                f"The test {test.name} is for no function that the solution can ask for, and "
                f"{assignment.name} runs no other kind. Take it out of the source notebook."
            )
    return key

"""In our assignments, right code keeps its marks though it logs, warns or comes from Colab."""

import pytest
from classroom import (
    QUIZ,
    RIGHT,
    canvas_marks,
    cell,
    copy_course,
    database,
    filled_in,
    gradebook,
    hand_in,
    nbgrader,
    quiz,
    read,
    solutions,
    write,
)

from gomoku_edu.cli import main

pytestmark = pytest.mark.slow
MOUNT = "from google.colab import drive\ndrive.mount('/content/drive')\n"


def inside(line, result="2 * x"):
    return f"def double(x):\n    {line}\n    return {result}"


def above(lines):
    return f"{lines}\n{RIGHT['double-answer']}"


BOTH_GRADERS = {
    "logs": (inside("import logging; logging.getLogger('mine').error('x')"), "15"),
    "warns": (inside("import warnings; warnings.warn(f'{x}', stacklevel=2)"), "15"),
    "prints": (inside("import sys; print(x, file=sys.stderr)"), "15"),
    "bar": (inside("from tqdm import tqdm; list(tqdm(range(3)))"), "15"),
    "overflow": (inside("import numpy; numpy.array([1.0]) / 0"), "15"),
    "helper": ("from helper import double", "15"),
    "wrong": (inside("import logging; logging.warning('x')", result="0"), "12"),
    "mounts": (above(MOUNT), "15"),
    "mounts-inside": (inside("from google.colab import drive; drive.mount('/content/d')"), "15"),
    "careful": (
        "try:\n    import google.colab\n    TWO = 0\nexcept ImportError:\n    TWO = 2\n"
        + inside("pass", "TWO * x"),
        "15",
    ),
}
OUR_GRADER = {
    "moves-in": (above(MOUNT + "import os\nos.chdir('/content/drive/MyDrive/ai')\n%cd /x"), "15"),
    "uploads": (above("from google.colab import files\nname = [*files.upload()][0]"), "15"),
    "extension": (above("%load_ext google.colab.data_table"), "15"),
    "needs-its-drive": (inside("open('/content/drive/MyDrive/two.txt')"), "12"),
}


def hand_in_all(course, answers):
    for student, (answer, _) in answers.items():
        hand_in(course, student, quiz(course, double_answer=answer))
    noisy = inside("import sys; sys.stderr.write('x')")
    hand_in(course, "helper", noisy, name="helper.py")
    return {student: mark for student, (_, mark) in answers.items()}


def test_the_upload_has_their_marks(course):
    deserved = hand_in_all(course, BOTH_GRADERS | OUR_GRADER)
    assert canvas_marks(course, deserved) == deserved


def test_a_check_can_copy_code_that_holds_on_to_stderr(tmp_path):
    assert main(["assignments", str(tmp_path), "--new", "own"]) == 0
    answers = solutions(tmp_path, "own")
    noisy = answers["star-answer"].replace("### BEGIN", "stderr.write('x')  #")
    answers |= {"star-answer": f"from sys import stderr\n{noisy}"}
    answers |= {"student-id": "student_id = 'one'"}
    hand_in(tmp_path, "one", filled_in(tmp_path, "own", answers), "own")
    assert canvas_marks(tmp_path, ["one"], assignment="own") == {"one": "8"}


def test_nbgrader_gives_the_same(course):
    deserved = hand_in_all(course, BOTH_GRADERS)
    assert nbgrader(course, "autograde", "quiz").returncode == 0
    with database(course) as book:
        given = {each.student.id: f"{each.score:g}" for each in book.assignment_submissions("quiz")}
    assert given == deserved


def test_a_test_still_fails_by_what_it_writes_to_stderr_itself(course):
    complaint = "import sys\nif double(5) != 10:\n    print('No.', file=sys.stderr)"
    source = course / "source/quiz/quiz.ipynb"
    write(source, read(source) | {"cells": [*QUIZ, cell(complaint, "complains", points=32)]})
    assert main(["assignments", str(course)]) == 0
    hand_in_all(course, {name: BOTH_GRADERS[name] for name in ("logs", "wrong", "helper")})
    assert canvas_marks(course, ["logs", "wrong", "helper"]) == {
        "logs": "47",
        "wrong": "12",
        "helper": "47",
    }


def test_another_authors_assignment_keeps_nbgraders_rule(empty_course, tmp_path):
    course = copy_course(empty_course, tmp_path / "course")
    notebook = read(source := course / "source/quiz/quiz.ipynb")
    del notebook["metadata"]["gomoku_edu"]
    write(source, notebook)
    assert nbgrader(course, "generate_assignment", "quiz", "--force").returncode == 0
    hand_in(course, "logs", quiz(course, double_answer=BOTH_GRADERS["logs"][0]))
    assert canvas_marks(course, ["logs"]) == {"logs": "12"}
    assert gradebook(course)["logs"]["mistakes"] == "wrote-to-stderr"
    assert nbgrader(course, "generate_feedback", "quiz", "--force").returncode == 0

"""No feedback page holds a hidden test or the secret, whatever an answer prints."""

import pytest
from classroom import (
    RIGHT,
    canvas_marks,
    copy_course,
    grade,
    hand_in,
    nbgrader,
    page,
    quiz,
    snapshot,
)

from gomoku_edu.course.assignments.seeds import _number

pytestmark = pytest.mark.slow
REMEMBERS = """seen = []
def double(x):
    seen.append(x)
    print(x, file=open("log.txt", "a"))
    return 2 * x"""
# Each stands in the second answer, and so runs after the first question's hidden test.
PRINTS = {
    "history": "%history",
    "inputs": "print(In, _i, _ii, _ih)",
    "everything": "print({k: v for k, v in globals().items() if k != '__builtins__'})\n%whos",
    "lines": "import linecache; print([v for k, v in linecache.cache.items() if k[0] == '<'])",
    "cache": "display(seen)",
    "log": "print(open('log.txt').read())",
    "variables": "import os; print(dict(os.environ), hidden_seed('n'))",
}
WRONG_SQUARES = {
    "raises": "def square(x):\n    raise ValueError(In, seen)",
    "asserts": "def square(x):\n    assert x >= 0, f'Mistake: {seen[-1]}'\n    return x * x",
    "own-cell": "def square(x):\n    print(In[-1])\n    return x * x or 'zero'",
}


@pytest.fixture(scope="module")
def graded(empty_course, tmp_path_factory):
    course = copy_course(empty_course, tmp_path_factory.mktemp("leaks") / "course")
    answers = {name: f"{text}\n{RIGHT['square-answer']}" for name, text in PRINTS.items()}
    for student, answer in (answers | WRONG_SQUARES).items():
        hand_in(course, student, quiz(course, double_answer=REMEMBERS, square_answer=answer))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANVAS_API_TOKEN", "CLASSIFIED")
        marks = canvas_marks(course, [*PRINTS, *WRONG_SQUARES])
    assert marks == dict.fromkeys(PRINTS, "15") | {
        "raises": "3",
        "own-cell": "7",
        "asserts": "7",
    }
    return course


@pytest.mark.parametrize("student", [*PRINTS, *WRONG_SQUARES])
def test_the_page_holds_nothing_hidden(graded, student):
    secret = (graded / "gomoku-secret.txt").read_text().strip()
    for hidden in ("31337", "CLASSIFIED", "HIDDEN TESTS", secret, str(_number(secret, "n"))):
        assert hidden not in page(graded, student)


def test_a_log_under_a_full_path_is_not_shown(course, tmp_path):
    log = (tmp_path / "log.txt").as_posix()
    prints = f"print(open('{log}').read())\n{RIGHT['square-answer']}"
    answers = {"double_answer": REMEMBERS.replace("log.txt", log), "square_answer": prints}
    hand_in(course, "one", quiz(course, **answers))
    assert canvas_marks(course, ["one"]) == {"one": "15"} and "31337" not in page(course, "one")


def test_it_still_shows_what_the_student_would_have_seen(graded):
    assert "<pre>[2]</pre>" in page(graded, "cache")
    assert "ValueError: ([" in page(graded, "raises")
    assert "square(0) is &#39;zero&#39;, but it should be 0." in page(graded, "own-cell")


@pytest.mark.parametrize("set_up_by_an_earlier_release", [False, True])
def test_nbgrader_cannot_replace_our_pages(course, set_up_by_an_earlier_release):
    if set_up_by_an_earlier_release:
        (course / "nbgrader_config.json").unlink()
    hand_in(course, "one", quiz(course))
    assert grade(course) == 0
    before = snapshot(course / "feedback")
    for flags in ([], ["--force"]):
        refused = nbgrader(course, "generate_feedback", "quiz", *flags)
        assert refused.returncode == 1 and "run: gomoku-edu grade quiz" in refused.stderr
    assert snapshot(course / "feedback") == before


def test_nor_can_it_make_a_page_for_a_notebook_that_lost_our_metadata(course):
    notebook = quiz(course)
    del notebook["metadata"]["gomoku_edu"]
    hand_in(course, "one", notebook)
    assert nbgrader(course, "autograde", "quiz").returncode == 0
    refused = nbgrader(course, "generate_feedback", "quiz")
    assert refused.returncode == 1 and "run: gomoku-edu grade quiz" in refused.stderr
    assert not (course / "feedback").exists()

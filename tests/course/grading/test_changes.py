"""An assignment may change after it has been graded, and no mark given by hand is lost."""

import pytest
from classroom import (
    QUIZ,
    canvas_marks,
    cell,
    database,
    grade,
    gradebook,
    hand_in,
    hidden,
    nbgrader,
    page,
    quiz,
    read,
    snapshot,
    write,
)

from gomoku_edu.cli import main

NEW = cell(hidden("expect(double(-1), -2, 'double(-1)')"), "negative", points=32)
CLASS = ["right", "positive"]


def edit(course, cells):
    source = course / "source/quiz/quiz.ipynb"
    write(source, read(source) | {"cells": cells})


def remake(course):
    return main(["assignments", str(course)])


@pytest.fixture
def marked(course):
    hand_in(course, "right", quiz(course))
    hand_in(course, "positive", quiz(course, double_answer="def double(x): return 2 * abs(x)"))
    assert grade(course) == 0
    with database(course) as book:
        for student in CLASS:
            book.find_grade("essay", "quiz", "quiz", student).manual_score = 10
            book.find_grade("essay", "quiz", "quiz", student).needs_manual_grade = False
            book.find_comment("essay", "quiz", "quiz", student).manual_comment = "Well put."
        book.db.commit()
    return course


@pytest.mark.slow
def test_a_test_is_added_and_another_removed(marked, capsys):
    edit(marked, [*QUIZ[:6], NEW, *QUIZ[6:]])
    assert grade(marked) == 1 and "gomoku-edu assignments ." in capsys.readouterr().err
    assert remake(marked) == 0
    assert canvas_marks(marked, CLASS, "--student", "right") == {"right": "57", "positive": ""}
    assert "positive: Graded before a question was added" in capsys.readouterr().out
    assert canvas_marks(marked, CLASS) == {"right": "57", "positive": "25"}
    assert [row["to mark"] for row in gradebook(marked).values()] == ["0", "0"]
    assert "Well put." in page(marked, "right") and "Deleted" not in page(marked, "right")

    edit(marked, [*QUIZ[:4], *QUIZ[5:]])
    assert (grade(marked), remake(marked)) == (1, 0)
    assert canvas_marks(marked, CLASS) == {"right": "24", "positive": "24"}
    assert sorted(path.name for path in (marked / "source").iterdir()) == ["quiz"]


@pytest.mark.slow
def test_a_question_with_marks_by_hand_is_not_removed(marked, capsys):
    released = snapshot(marked / "release/quiz")
    edit(marked, [*QUIZ[:-1], NEW])
    assert remake(marked) == 1
    assert "The cell essay of quiz.ipynb is gone" in capsys.readouterr().err
    assert snapshot(marked / "release/quiz") == released
    edit(marked, QUIZ)
    assert remake(marked) == 0
    assert canvas_marks(marked, CLASS) == dict.fromkeys(CLASS, "25")


@pytest.mark.slow
def test_a_notebook_is_added_and_removed(marked):
    more = marked / "source/quiz/more.ipynb"
    essay = cell("A MODEL", "why", kind="markdown", answer=True, points=4)
    write(more, read(marked / "source/quiz/quiz.ipynb") | {"cells": [essay]})
    for out_of in ("35", "31"):
        assert remake(marked) == 0
        assert canvas_marks(marked, CLASS) == dict.fromkeys(CLASS, "25")
        assert gradebook(marked)["right"]["out of"] == out_of
        more.unlink(missing_ok=True)


@pytest.mark.slow
def test_another_authors_assignment_has_the_same_way_through(course):
    notebook = read(source := course / "source/quiz/quiz.ipynb")
    del notebook["metadata"]["gomoku_edu"]
    write(source, notebook)
    assert nbgrader(course, "generate_assignment", "quiz", "--force").returncode == 0
    hand_in(course, "right", quiz(course))
    assert grade(course) == 0
    edit(course, [*QUIZ, NEW])
    assert (grade(course), remake(course)) == (1, 0)
    assert canvas_marks(course, ["right"]) == {"right": "47"}


def test_new_adds_only_that_assignment(course):
    def names():
        return sorted(path.name for path in (course / "source").iterdir())

    assert remake(course) == 0 and names() == ["quiz"]
    assert main(["assignments", str(course), "--new", "gomoku3-minimax"]) == 0
    assert names() == ["gomoku3-minimax", "quiz"]
    assert "Your assignment's title" not in str(snapshot(course / "release/gomoku3-minimax"))

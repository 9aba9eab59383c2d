"""Which column gets the marks, and which of its marks are ours to replace."""

import shutil
from pathlib import Path

import pytest
from classroom import database, quiz, write
from exports import as_csv, blackboard_export, canvas_export, on_canvas, run, uploaded

from gomoku_edu.course.grading.course import Assignment, Handout
from gomoku_edu.course.grading.enrolment import Enrolment
from gomoku_edu.course.grading.results.columns import find_column
from gomoku_edu.course.grading.roster import read_roster
from gomoku_edu.course.grading.submissions.sorting import Submission

FORMS = {
    "Canvas": "Student,ID,SIS Login ID,{} (5)\nA,1,s1,",
    "Blackboard": "Last Name,First Name,Username,{} [Total Pts: 25 Score] |5\nA,B,s1,",
    "Brightspace": "OrgDefinedId,{} Points Grade <Numeric MaxPoints:25>\n#s1,",
    "Moodle's gradebook": "Email address,Assignment: {} (Real)\ns1@example.edu,-",
}
OURS = ["gomoku1-moves", "Gomoku 1", "GOMOKU1 moves", "Week 3: gomoku1", "Finding moves", "HW"]
OTHERS = ["gomoku2-heuristic", "gomoku2", "gomoku10", "gomoku10-moves", "gomoku1.5", "Gomoku"]
OTHERS += ["Homework 1", "Essay", "gomoku1-moves resit", "Review of gomoku1", "gomoku1-moves 2"]


def column_in(tmp_path, export, name="gomoku1-moves", others=("gomoku2-heuristic",), title=""):
    roster = read_roster(write(tmp_path / "export.csv", export))
    assignment = Assignment(name, [Handout(name, "Finding moves", [], {}, frozenset())], {})
    found = {"s1": Submission("s1", title=title)}
    enrolment = Enrolment(assignment, roster, {}, found, [], [*others], set())
    return find_column(roster, roster.table.heading, enrolment, None)[0]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_even_an_only_column_must_not_name_another_assignment(tmp_path, form):
    assert [title for title in OURS + OTHERS if column_in(tmp_path, form.format(title))] == OURS


def test_a_shared_start_names_neither_assignment(tmp_path):
    titles = ["Quiz", "Quiz Extra"]
    for name, other, ours in [("quiz", "quiz-extra", "Quiz"), ("quiz-extra", "quiz", "Quiz Extra")]:
        exports = {title: FORMS["Canvas"].format(title) for title in titles}
        assert [t for t in titles if column_in(tmp_path, exports[t], name, [other])] == [ours]


def test_blackboards_download_vouches_for_its_own_title_alone(tmp_path):
    def fits(heading, title):
        return bool(column_in(tmp_path, FORMS["Blackboard"].format(heading), title=title))

    assert fits("Essay_2", "Essay_2")
    assert not fits("Essay", "Essay_2") and not fits("gomoku2", "gomoku2")


def two(course):
    return {on_canvas("s1"): quiz(course), on_canvas("s2"): quiz(course)}


def test_another_assignments_marks_are_kept(course, capsys):
    export, download = (
        canvas_export("gomoku1-moves (501)", s1="25"),
        {on_canvas("s1"): quiz(course)},
    )
    assert run(course, download, export) == 0
    assert uploaded(course) is None and "--column, from: gomoku1-moves" in capsys.readouterr().out
    assert run(course, download, export, "--column", "501") == 0
    assert uploaded(course) == ["15"]


@pytest.mark.slow
@pytest.mark.parametrize("mark", ["25.00", "B+"])
def test_a_column_with_someone_elses_marks_waits_to_be_asked(course, capsys, mark):
    export = canvas_export(s1=mark, s2="")
    for flags in (["--dry-run"], [], []):
        assert run(course, two(course), export, *flags) == 0
        assert uploaded(course) is None and "did not write (1): s1" in capsys.readouterr().out
    for flags in (["--column", "quiz"], []):
        assert run(course, two(course), export, *flags) == 0
        assert uploaded(course) == ["15", "15"]


def mark_essays(course, score):
    with database(course) as book:
        for id in ("s1", "s2"):
            book.find_grade("essay", "quiz", "quiz", id).manual_score = score
        book.db.commit()


@pytest.mark.slow
@pytest.mark.parametrize(("heading", "flags"), [("quiz (7)", []), ("A 3 (7)", ["--column", "A 3"])])
def test_a_regrade_replaces_our_marks_and_keeps_a_change_by_hand(course, capsys, heading, flags):
    run(course, two(course), canvas_export(heading, s1="", s2="", s3="0.00"), *flags)
    assert uploaded(course) == ["15", "15", "0.00"]
    for essay in (2, 4):  # the first of these is never uploaded
        mark_essays(course, essay)
        run(course, two(course), canvas_export(heading, s1="15.00", s2="30.00", s3="0.00"), *flags)
        assert uploaded(course) == [str(15 + essay), "30.00", "0.00"]
    assert (
        "Left out of the upload: s2 (19). The platform has another mark" in capsys.readouterr().out
    )


@pytest.mark.slow
@pytest.mark.parametrize("history", ["absent", "damaged", "format 1"])
def test_marks_from_an_earlier_release_are_still_ours(course, history):
    run(course, two(course), canvas_export(s1="", s2=""))
    (path := course / "reports/quiz/marks-written.json").unlink()
    if history == "damaged":
        write(path, '{"format": 1, "col')
    elif history == "format 1":
        shutil.copy(Path(__file__).parents[2] / "data/marks-written-1.json", path)
        (course / "reports/quiz/gradebook.csv").unlink()
    mark_essays(course, 1)
    run(course, two(course), canvas_export(s1="15.00", s2="15.00"))
    assert uploaded(course) == ["16", "16"]


@pytest.mark.slow
def test_blackboards_placeholders_are_no_marks_and_its_percentages_take_no_points(course, capsys):
    download = {
        f"quiz_{id}_attempt_2026-03-01-10-00-00_x.ipynb": quiz(course) for id in ("s1", "s2")
    }
    for kind in ("Total Pts: 31 Percentage", "Puntos: 31 Letra", "Punkte: 31,5 Prozentsatz"):
        run(course, download, blackboard_export(f"quiz [{kind}] |7", s1="", s2=""))
        assert uploaded(course) is None and "takes no points" in capsys.readouterr().out
    run(course, download, blackboard_export(s1="Needs Grading", s2=""))
    mark_essays(course, 1)
    run(course, download, blackboard_export(s1="Needs Grading(15.00)", s2="Needs Grading(9.00)"))
    assert uploaded(course) == ["16", "Needs Grading(9.00)"]


@pytest.mark.slow
def test_another_assignments_worksheet_is_not_filled(course, capsys):
    def worksheet(number):
        return as_csv(
            [
                ["Identifier", "Full name", "Username", "Grade"],
                [f"Participant {number}", "A B", "s1", ""],
            ]
        )

    download = {"A B_5_assignsubmission_file/x.ipynb": quiz(course)}
    run(course, download, worksheet(5))
    assert uploaded(course) == ["15"]
    shutil.rmtree(course / "reports")
    run(course, download, worksheet(77))
    assert uploaded(course) is None and "for another assignment" in capsys.readouterr().out
    write(course / "source/essay/essay.ipynb", {"cells": []})
    run(course, {"s1.ipynb": quiz(course)}, worksheet(77), name="Grades-AI-essay-9.csv")
    assert uploaded(course) is None


def test_a_zero_for_missing_work_holds_up_nobody_else(course, capsys):
    run(course, two(course), canvas_export(s1="", s2="0.00"))
    assert uploaded(course) == ["15", "0.00"]
    assert "Left out of the upload: s2 (15)" in capsys.readouterr().out

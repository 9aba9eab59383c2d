"""Canvas's links, groups and renamed files, and Blackboard in other languages."""

import zipfile

import pytest
from classroom import QUIZ, RIGHT, cell, database, gradebook, quiz, read, write
from exports import as_csv, canvas_export, on_canvas, run, uploaded

from gomoku_edu.course.assignments.handouts import release
from gomoku_edu.course.assignments.seeds import personal_seed
from gomoku_edu.course.grading.course import Course

UUID = "0b1e4c2a-77d1-4f0e-9c3b-123456789012"


def test_a_link_or_an_unreadable_file_takes_no_mark_away(course, capsys):
    download = {"s1pupil_101_link.html": "<a>", "s2pupil_LATE_102_text.html": "<p>"}
    download |= {on_canvas("s3"): "", on_canvas("s4"): "", on_canvas("s5"): quiz(course)}
    assert run(course, download, canvas_export(s1="20", s2="", s3="20", s4="", s5="")) == 0
    assert uploaded(course) == ["20", "", "20", "0", "15"]
    assert "s1 (0), s2 (0). A link or text" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("again", ["s1pupil_101_link.html", on_canvas("s1")])
def test_an_essays_mark_alone_does_not_replace_the_total_of_earlier_work(course, again):
    run(course, {on_canvas("s1"): quiz(course)}, canvas_export(s1=""))
    with database(course) as book:
        book.find_grade("essay", "quiz", "quiz", "s1").manual_score = 10
        book.db.commit()
    run(course, {on_canvas("s1"): quiz(course)}, canvas_export(s1=""))
    run(course, {again: ""}, canvas_export(s1="25.00"))
    assert uploaded(course) == ["25.00"]


@pytest.mark.slow
def test_another_assignments_download_gives_nobody_a_zero(course):
    other = {"cells": [cell("x = 1", "other-answer")]}
    run(
        course,
        {on_canvas(id, "x.ipynb"): other for id in ("s1", "s2")},
        canvas_export(s1="", s2=""),
    )
    assert uploaded(course) == ["", ""]


@pytest.mark.slow
def test_a_groups_file_may_hold_the_id_of_any_member(course, capsys):
    personal = [cell("student_id = ''", "id", answer=True)]
    test = "expect_personal(student_id, answer, personal_seed(student_id, 'q'))"
    personal += [cell(test, "personal", points=32)]
    source = course / "source/quiz/quiz.ipynb"
    write(source, read(source) | {"cells": QUIZ + personal})
    assert release(Course(course), "quiz") == ""
    typed = {"teama_101": "s2", "teamb_103": "s3", "s5pupil_105": "s4", "teamc_106": "s5"}
    typed |= {"teamd_107": "s7, s8"}
    download = {
        f"{start}_9_quiz.ipynb": quiz(
            course, id=f'student_id = "{id}"\nanswer = {personal_seed(id, "q")}'
        )
        for start, id in typed.items()
    }
    assert run(course, download, canvas_export(**{f"s{n}": "" for n in range(1, 9)})) == 0
    assert uploaded(course) == ["47", "", "47", "", "15", "15", "47", ""]
    assert (
        "s1: It seems to be a group's file: it is named teama, and has the id of s2"
        in capsys.readouterr().out
    )
    assert "group" not in gradebook(course)["s5"]["notes"]


def test_files_that_canvas_renamed_are_found(course):
    notebook = quiz(course, double_answer="from helper import double\nopen('data-2026.csv')")
    download = {on_canvas("s1", f"quiz-{UUID}.ipynb"): notebook}
    download[on_canvas("s1", f"helper-{UUID}.py", 2)] = (
        RIGHT["double-answer"] + "\nopen('a.tar.gz')"
    )
    download[on_canvas("s1", "data-2026-3.csv", 3)] = download[on_canvas("s1", "a-1.tar.gz", 4)] = (
        ""
    )
    assert run(course, download, canvas_export(s1="")) == 0
    assert uploaded(course) == ["15"]


@pytest.mark.slow
def test_no_feedback_file_has_a_name_that_canvas_ignores(course):
    (course / "source/quiz/quiz.ipynb").rename(course / "source/quiz/linked-lists.ipynb")
    assert release(Course(course), "quiz") == ""
    notebook = read(course / "release/quiz/linked-lists.ipynb")
    assert run(course, {on_canvas("s1"): notebook}, canvas_export(s1="")) == 0
    with zipfile.ZipFile(course / "reports/quiz/upload/canvas-feedback.zip") as archive:
        assert archive.namelist() == ["s1pupil_101_101_linked-lists_feedback.html"]


DUTCH = "Achternaam|Voornaam|Gebruikersnaam|Studentnummer|Laatste toegang|Beschikbaarheid"
SPANISH = "Apellidos|Nombre|Nombre de usuario|ID de estudiante|Último acceso|Disponibilidad"


@pytest.mark.parametrize(
    ("word", "headings", "points", "receipt"),
    [
        ("poging", DUTCH, "Totaal aantal punten: {} Score", "Naam: A B (s_1)"),
        pytest.param(
            "intento", SPANISH, "Puntos totales: {} Puntuación", "", marks=pytest.mark.slow
        ),
    ],
)
def test_blackboard_in_another_language(course, capsys, word, headings, points, receipt):
    marks = [f"Som [{points.format('max 62')}] |5", f"Taak_1 [{points.format('15,5')}] |7"]
    rows = [
        [*headings.split("|"), *marks],
        ["B", "A", "s_1", "9001", "1-3-26 10:00", "Ja", "", "Te doen"],
    ]
    start = f"Taak_1_s_1_{word}_2026-03-01-10-00-00"
    download = {f"{start}_q.ipynb": quiz(course, double_answer="from helper import double")}
    download |= {f"{start}_helper.py": RIGHT["double-answer"]} | (
        {f"{start}.txt": receipt} if receipt else {}
    )
    assert run(course, download, as_csv(rows, "\t").encode("utf-16"), "--scale") == 0
    assert uploaded(course) == ["7,5"] and [*gradebook(course)] == ["9001"]
    assert not receipt or "Matched by" not in capsys.readouterr().out


@pytest.mark.parametrize("export", ["Naam\tTaak [Punten: 5] |7\nA B\t", "T [P: 5] |7,Naam\n3,A B"])
def test_an_export_of_no_usual_shape_names_the_language(course, capsys, export):
    assert run(course, {"s1.ipynb": quiz(course)}, export) == 1
    assert "Set your language in Blackboard to English" in capsys.readouterr().err

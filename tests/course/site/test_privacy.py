"""A site never publishes marks, whatever their file is called and wherever it lies."""

import shutil

import pytest
from classroom import (
    grade,
    hand_in,
    make_quiz_course,
    quiz,
    write,
    zipped,
)

from gomoku_edu.cli import main
from gomoku_edu.course.site import contents

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,quiz (501)\n"
    '    Points Possible,,,,,31.00\n"One, Student",1001,9001,s001,A,\n'
)
DUTCH = '"Achternaam"\t"Gebruikersnaam"\t"Toets [Totaal punten: 25 Score] |77"\n"Een"\t"s1"\t"9"\n'
SHEET = "<sst><si><t>First name</t></si><si><t>Last name</t></si><si><t>Quiz</t></si></sst>"
PRIVATE = {
    "2027-01-05T1200_Grades-AI.csv": CANVAS,
    "EXPORT.CSV": CANVAS.replace(",", ";").encode("cp1252"),
    "export.txt": CANVAS.replace(",", "\t"),
    "gc_download.xls": DUTCH.encode("utf-16"),
    "Notes.csv": "Identifiant,Note\nParticipant81,20\n",
    "oceny.csv": "Imię,Nazwisko,Adres e-mail,Zadanie\nA,B,s1@example.edu,20\n".encode("cp1250"),
    "brightspace.csv": "OrgDefinedId,Quiz Points Grade,End-of-Line Indicator\n#9001,20,#\n",
    "by hand.csv": "Name,Grade\nStudent One,20\n",
    "totals.csv": "id,name,total\ns1,One,20\n",
    "Noten.csv": "Vorname,Nachname,Aufgabe: quiz (Punkte)\n",
    "notas.csv": "Estudiante,ID,Sección,quiz (501)\n",
    "export.csv.bak": CANVAS,
    "export": CANVAS,
    "class.txt": "".join(f"s{n}@example.edu\n" for n in range(20)),
    "Grades.xlsx": zipped({"xl/sharedStrings.xml": SHEET}),
    "all.zip": zipped({"inner.zip": zipped({"a.csv": CANVAS})}),
    "submissions.zip": zipped({"onestudent_LATE_1001_501_quiz.ipynb": "{}"}),
    "moodle.zip": zipped({"Student One_81_assignsubmission_file/quiz.pdf": ""}),
    "Quiz 1_s001_poging_2027-01-05-12-00-00_helper.py": "x = 1",
    "solution.py": "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n",
    "nbgrader.html": "<body>\n  <h4>quiz (Score: 15.0 / 31.0)</h4>",
}
PUBLIC = {
    "nodes.csv": "id,depth,nodes,score\n1,2,88,5\n",
    "results.csv": "rank,bot,points,rating\n1,Careful,7.5,1620\n",
    "read me.txt": "Dear student, your name and mark go on the sheet.\nstaff@example.edu\n",
    "games_2024_100_a.psq": "Piskvorky 15x15, 0:0, 0\n8,8,0\n",
    "plot_2027-01-05-12-00-00.png": b"\x89PNG",
    "feedback/how we mark.html": "<title>Feedback: what to expect</title>",
    "handout.docx": zipped({"word/document.xml": "<w:t>Student ID</w:t>"}),
    "syllabus.txt": "Email\nlecturer@example.edu\ntutor@example.edu\nGrades\nA, B or C\n",
    "staff.csv": "Name,Email,Room\nThe tutor,tutor@example.edu,B12\n",
    "scale.csv": "Grade,Minimum\nA,90\n",
    "buys.csv": "age,income,student,buys\nyoung,high,no,no\n",
    "cs_188_2026_lab1.py": "",
    "course_2026_101_intro.py": "",
    "board_game_snapshot_2026-03-02-10-00-00.txt": "X.O",
    "week3.html": "<title>AI 101: feedback for week 3</title>",
    "broken.zip": b"PK\x03\x04 and no more",
    "helper.py": 'email = "staff@example.edu"\n',
}


def refused(given, capsys):
    site = given.parent / "site"
    code = main(["site", str(site), str(given)])
    return code == 1 and "a site is public" in capsys.readouterr().err and not site.exists()


@pytest.mark.parametrize("name", PRIVATE)
def test_an_export_or_a_download_is_refused(tmp_path, capsys, name):
    assert refused(write(tmp_path / name, PRIVATE[name]), capsys)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_handout_is_not(tmp_path, name):
    path = write(tmp_path / name, PUBLIC[name])
    assert contents.gather([path])[path.name] == path.read_bytes()


def test_nothing_that_grading_makes_is_published(tmp_path, capsys):
    course = make_quiz_course(tmp_path / "course")
    write(tmp_path / "download/onestudent_1001_501_quiz.ipynb", quiz(course))
    hand_in(course, "s001", quiz(course))
    assert grade(course, tmp_path / "download", "--roster", write(tmp_path / "e.csv", CANVAS)) == 0
    uploads = list((course / "reports/quiz/upload").glob("[!.]*"))
    assert len(uploads) == 2
    for name in ("feedback", "reports/quiz/upload", "reports", "submitted", "autograded"):
        assert refused(course / name, capsys)
    for made in [*uploads, *course.glob("feedback/*/*/*.html"), course / "gradebook.db"]:
        assert refused(shutil.copy(made, tmp_path / f"innocent{made.suffix}"), capsys)
    assert "release/quiz/quiz.ipynb" in contents.gather([course / "release"])

"""`gomoku-edu grade` on one class whose submissions arrive in every state, and on later runs."""

import copy
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from classroom import (
    RIGHT,
    cell,
    copy_course,
    filled_in,
    grade,
    gradebook,
    hand_in,
    page,
    place,
    quiz,
    snapshot,
    write,
    zipped,
)
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import read as read_for_nbgrader

from gomoku_edu.cli import main
from gomoku_edu.course.grading import batch
from gomoku_edu.course.grading.results.ledger import read_result

LOOP = "while True: pass"
DEAF_LOOP = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\n    " + LOOP
ROSTER = """id,first_name,last_name
student-001,Élève,Un
student-002,"=HYPERLINK(""x"")",<b>Bold</b>
student-003,Never,Came
"""


def doubling(body):
    return {"double_answer": f"def double(x):\n    {body}"}


def edited(notebook, edit):
    edit(notebook["cells"], lambda name: place(notebook, name))
    return notebook


def duplicate(cells, at):
    cells.insert(at("double"), copy.deepcopy(cells[at("double")]))
    cells.insert(at("square-answer"), copy.deepcopy(cells[at("square-answer")]))
    cells[at("square-answer")]["source"] = "def square(x): return 0"


def delete(cells, at):
    cells[at("square-answer")] = cell(RIGHT["square-answer"])
    for name in ("setup", "double", "square-mixed", "essay"):
        del cells[at(name)]


def tamper(cells, at):
    cells[at("double-answer")]["source"] = "def double(x): return 0"
    cells[at("double")]["source"] = "pass"
    cells[at("square")]["metadata"]["nbgrader"]["points"] = 100


def strip(cells, at):
    for entry in cells:
        entry["metadata"] = {}
        entry.pop("id")


@pytest.fixture(scope="module")
def graded(empty_course, tmp_path_factory):
    course = copy_course(empty_course, tmp_path_factory.mktemp("class") / "course")
    text = json.dumps(quiz(course), indent=1, sort_keys=True)
    leftovers = [
        "from gomoku_edu import play\nplay()",
        "input('Your move? ')",
        "exit()",
        "import sys; sys.exit(1)",
        "%time x = 1",
        "import asyncio; await asyncio.sleep(0)",
        "for n in range(10**5): print(n)",
        "import sys; sys.stdout.close()",
        "open('quiz.ipynb', 'w').close()",
    ]
    child = (
        "import subprocess, sys\n"
        "p = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    )
    for student, notebook in {
        "student-001": quiz(course),
        "student-002": quiz(course, **doubling("print('<script>1</script>')"), essay="<i>hi"),
        "blank": filled_in(course, "quiz", {}),
        "visible-only": quiz(course, **doubling("print(x); return 4")),
        "negative": quiz(course, square_answer="def square(x): print(x); return x * abs(x)"),
        "zero": quiz(course, square_answer="def square(x): return x * x or 1"),
        "syntax": quiz(course, **doubling("return (")),
        "duplicated": edited(quiz(course), duplicate),
        "deleted": edited(quiz(course), delete),
        "tampered": edited(quiz(course), tamper),
        "stripped": edited(quiz(course), strip),
        "reversed": edited(quiz(course), lambda cells, at: cells.reverse()),
        "leftovers": quiz(course, leftovers),
        "parent": quiz(course, [f"{child}\nopen({str(course / 'pid')!r}, 'w').write(str(p.pid))"]),
        "crash": quiz(course, **doubling("import os; os._exit(3)")),
        "truncated": text[: text.index("Squaring")],
        "empty": "",
        "web-page": "<!DOCTYPE html><html></html>",
    }.items():
        hand_in(course, student, notebook)
    hand_in(course, "renamed", quiz(course), name="My answers (final).ipynb")
    hand_in(course, "renamed", filled_in(course, "quiz", {}))
    hand_in(course, "helper", quiz(course, double_answer="from mine import double"))
    hand_in(course, "helper", RIGHT["double-answer"], name="mine.py")
    hand_in(course, "helper", "raise SystemExit", name="random.py")
    hand_in(course, "zipped", zipped({"work/quiz.ipynb": quiz(course)}), name="work.zip")
    write(course / "submitted/=1+1.ipynb", quiz(course))
    write(course / "submitted/Cafe\u0301 N\u0303.ipynb", quiz(course))
    write(course / "roster.csv", ROSTER)
    before = snapshot(course / "submitted")
    assert grade(course) == 0
    assert snapshot(course / "submitted") == before
    return course


@pytest.mark.parametrize(
    ("student", "total", "mistakes", "note"),
    [
        ("student-001", 15, "", ""),
        ("student-002", 12, "returns-none", ""),
        ("blank", 0, "not-attempted", ""),
        ("visible-only", 13, "other", ""),
        ("negative", 7, "other", ""),
        ("syntax", 12, "syntax-error", ""),
        ("duplicated", 15, "", "Duplicated cells: double, square-answer."),
        ("deleted", 15, "", "put back: setup, double, square-answer, square-mixed, essay."),
        ("tampered", 12, "other", ""),
        ("stripped", 15, "", ""),
        ("reversed", 15, "", ""),
        ("leftovers", 15, "", ""),
        ("crash", 12, "crash", ""),
        ("truncated", 3, "other", "quiz.ipynb is damaged"),
        ("empty", 0, "", "the file is empty"),
        ("web-page", 0, "", "it is not a notebook"),
        ("renamed", 15, "", "Of 2 notebooks, My answers (final).ipynb was graded."),
        ("helper", 15, "", ""),
        ("zipped", 15, "", ""),
        ("'=1+1", 15, "", "Not on the roster."),
        ("Café Ñ", 15, "", ""),
    ],
)
@pytest.mark.slow
def test_each_submission_gets_its_marks(graded, student, total, mistakes, note):
    row = gradebook(graded)[student]
    assert (float(row["total"]), row["out of"], row["mistakes"]) == (total, "31", mistakes)
    assert note in row["notes"]
    assert row["status"] == ("unreadable" if student in ("empty", "web-page") else "graded")


@pytest.mark.slow
def test_the_gradebook_gives_credit_by_question_and_lists_who_is_missing(graded):
    rows = gradebook(graded)
    questions = ["double (1)", "double-hidden (2)", "square (4)", "square-mixed (8)", "essay (16)"]
    assert [rows["visible-only"][name] for name in questions] == ["1", "0", "4", "8", ""]
    assert (rows["student-003"]["status"], rows["student-003"]["total"]) == ("missing", "")
    assert rows["student-001"]["first name"] == "Élève"
    assert rows["student-002"]["first name"] == '\'=HYPERLINK("x")'


@pytest.mark.slow
def test_written_answers_wait_for_a_person_unless_they_are_untouched(graded):
    rows = gradebook(graded)
    assert [rows[name]["to mark"] for name in ("student-001", "deleted", "blank")] == list("110")


@pytest.mark.slow
def test_pages_hide_the_hidden_tests_and_all_that_they_print(graded):
    for student in (folder.name for folder in (graded / "feedback").iterdir()):
        for secret in ("CLASSIFIED", "31337", "hidden_seed", "MODEL ANSWER", "return 2 * x"):
            assert secret not in page(graded, student)
    assert "<pre>-" not in page(graded, "negative")
    assert "square(0) is 1, but it should be 0." in page(graded, "zero")
    assert "double(2) is 0, but it should be 4." in page(graded, "tampered")


@pytest.mark.slow
def test_a_students_text_stays_text_on_the_page(graded):
    text = page(graded, "student-002")
    assert "&lt;script&gt;1" in text and "&lt;i&gt;hi" in text and "&lt;b&gt;Bold" in text
    assert "<script" not in text


def test_html_from_a_students_code_is_not_copied_to_the_page():
    from gomoku_edu.course.grading.results.pages import _show

    html = (
        '<div class="ge ge-report"><div class="ge-title">a &lt; b</div><script>1</script>'
        '<div class="ge-x" onclick="2">c<svg onload="3"></svg><meta http-equiv="refresh"></div>'
    )
    shown = _show({"output_type": "display_data", "data": {"text/html": html, "text/plain": ""}})
    assert '<div class="ge-title">a &lt; b</div>' in shown and "<img" in shown
    assert not any(word in shown for word in ("script", "onclick", "onload", "meta"))


@pytest.mark.slow
def test_graded_notebooks_are_valid_for_nbgrader(graded):
    notebooks = list(graded.glob("autograded/*/quiz/quiz.ipynb"))
    assert len(notebooks) == len(gradebook(graded)) - 1
    for path in notebooks:
        with path.open(encoding="utf-8") as file:
            nbformat.validate(read_for_nbgrader(file, 4))
        assert path.stat().st_size < 50_000


@pytest.mark.slow
def test_no_process_outlives_its_submission(graded):
    pid = int((graded / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_the_chart_counts_each_student_once(graded, monkeypatch):
    from gomoku_edu.course.grading.results import reports

    charts, real = [], reports.mistakes_chart
    monkeypatch.setattr(reports, "mistakes_chart", lambda *a: charts.append(a) or real(*a))
    assert grade(graded) == 0
    counts = {"other": 5, "returns-none": 1, "not-attempted": 1, "syntax-error": 1, "crash": 1}
    assert charts == [(counts, "quiz", 23)]
    assert (graded / "reports/quiz/mistakes.svg").read_text("utf-8").startswith("<svg")


@pytest.mark.slow
def test_limits_cost_only_their_own_question(course, runs):
    hog = "heap = []\n    while True: heap.append(b'x' * 2**24); import time; time.sleep(0.001)"
    hand_in(course, "loop", quiz(course, **doubling(f"return 4 if x == 2 else double(1)\n{LOOP}")))
    hand_in(course, "deaf", quiz(course, **doubling(f"if x == 2: return 4\n    {DEAF_LOOP}")))
    hand_in(course, "scratch", quiz(course, double_answer=f"{LOOP}\n{RIGHT['double-answer']}"))
    assert grade(course, "--seconds", 1) == 0
    hand_in(course, "hog", quiz(course, **doubling(hog)))
    assert grade(course, "--student", "hog", "--memory", 200) == 0
    rows = gradebook(course)
    assert {student: (row["total"], row["mistakes"]) for student, row in rows.items()} == {
        "loop": ("13", "timeout"),
        "deaf": ("13", "timeout"),
        "scratch": ("15", ""),
        "hog": ("12", "memory"),
    }
    assert sorted(runs) == ["deaf", "deaf", "hog", "loop", "loop", "scratch"]


@pytest.mark.slow
def test_a_timeout_is_rerun_alone_before_it_costs_points(course, runs, tmp_path):
    flag = f"pathlib.Path({str(tmp_path / 'flag')!r})"
    slow_once = f"if not {flag}.exists(): {flag}.touch(); time.sleep(60)\n    return 2 * x"
    hand_in(course, "a-slow", quiz(course, ["import pathlib, time"], **doubling(slow_once)))
    hand_in(course, "b-quick", quiz(course))
    assert grade(course, "--seconds", 1, "--workers", 1) == 0
    assert runs == ["a-slow", "b-quick", "a-slow"]
    assert gradebook(course)["a-slow"]["total"] == "15"


def test_a_regrade_keeps_manual_marks_and_touches_nobody_else(course, runs):
    hand_in(course, "one", quiz(course, **doubling("return 0")))
    hand_in(course, "two", quiz(course))
    assert grade(course, "--workers", 1) == 0
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for name, score in [("essay", 10), ("square", 3.5)]:
            mark = book.find_grade(name, "quiz", "quiz", "one")
            mark.manual_score, mark.needs_manual_grade = score, False
        book.find_comment("essay", "quiz", "quiz", "one").manual_comment = "Say <more>."
        book.db.commit()
    assert grade(course) == 0
    assert runs == ["one", "two"]
    assert gradebook(course)["one"]["total"] == "21.5"

    hand_in(course, "one", quiz(course))
    assert grade(course, "--student", "ONE") == 0
    row = gradebook(course)["one"]
    assert (runs[2:], row["total"], row["essay (16)"], row["to mark"]) == (
        ["one"],
        "24.5",
        "10",
        "0",
    )
    assert "Say &lt;more&gt;." in page(course, "one") and "24.5 / 31" in page(course, "one")

    hand_in(course, "one", quiz(course, essay="A new essay."))
    assert grade(course) == 0
    row = gradebook(course)["one"]
    assert (runs[3:], row["total"], row["to mark"]) == (["one"], "24.5", "1")


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a POSIX signal")
@pytest.mark.slow
def test_an_interrupted_run_resumes(course, runs, tmp_path):
    gate = tmp_path / "gate"
    wait = (
        f"import os, time\nif not os.path.exists({str(gate)!r}):\n"
        f"    open({str(gate)!r}, 'w').write(str(os.getpid())); time.sleep(900)"
    )
    hand_in(course, "a", quiz(course))
    hand_in(course, "b", quiz(course, [wait]))
    hand_in(course, "c", quiz(course))
    flags = ["--workers", "1", "--seconds", "900"]
    command = [sys.executable, "-m", "gomoku_edu.cli", "grade", "quiz", *flags]
    with subprocess.Popen(
        command,
        cwd=course,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        done = course / "autograded/a/quiz/gomoku-result.json"
        while grader.poll() is None and not (done.exists() and gate.exists() and gate.read_text()):
            time.sleep(0.05)
        grader.send_signal(signal.SIGINT)
        assert "run the same command" in grader.communicate()[0]
    assert grader.returncode == 130 and not psutil.pid_exists(int(gate.read_text()))
    assert grade(course, *flags) == 0
    assert runs == ["b", "c"]
    assert [row["total"] for row in gradebook(course).values()] == ["15"] * 3


@pytest.mark.slow
def test_a_fault_of_the_graders_is_not_a_zero(course, monkeypatch, capsys):
    hand_in(course, "lucky", quiz(course))
    hand_in(course, "unlucky", quiz(course))
    real = batch.run_job
    monkeypatch.setattr(
        batch,
        "run_job",
        lambda job: real(job) if job.student == "lucky" else (job.student, OSError()),
    )
    assert grade(course) == 1
    rows = gradebook(course)
    assert (rows["lucky"]["total"], rows["unlucky"]["total"]) == ("15", "")
    assert "Not graded (1): unlucky" in capsys.readouterr().out


@pytest.mark.slow
def test_changed_tests_must_be_released_and_then_regrade_everyone(course, capsys):
    hand_in(course, "one", quiz(course))
    assert grade(course) == 0
    source = course / "source/quiz/quiz.ipynb"
    write(source, source.read_text("utf-8").replace("62674", "1"))
    assert grade(course) == 1
    assert "run: gomoku-edu assignments" in capsys.readouterr().err
    from gomoku_edu.course.assignments.handouts import release
    from gomoku_edu.course.grading.course import Course

    assert release(Course(course), "quiz") == ""
    assert grade(course) == 0
    assert gradebook(course)["one"]["total"] == "13"


@pytest.mark.slow
def test_a_fault_in_the_handout_is_pointed_out(course, capsys):
    notebook = quiz(course)
    notebook["cells"].insert(
        0, cell("import sys; sys.modules['gomoku_edu.course.assignments'] = None")
    )
    hand_in(course, "one", notebook)
    assert grade(course) == 0
    assert "handout failed: setup, ModuleNotFoundError." in gradebook(course)["one"]["notes"]
    assert "One of the handout's own cells failed, in 1 of them." in capsys.readouterr().out


@pytest.mark.slow
def test_an_edited_gradebook_is_kept(course):
    hand_in(course, "one", quiz(course))
    assert grade(course) == 0
    write(course / "reports/quiz/gradebook.csv", "my own notes")
    assert grade(course) == 0
    assert (course / "reports/quiz/gradebook-edited-1.csv").read_text() == "my own notes"
    assert gradebook(course)["one"]["total"] == "15"


@pytest.mark.slow
def test_the_courses_own_settings_hold(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.submitted_directory = 'inbox'\n")
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.update_or_create_assignment("quiz", duedate="2026-03-01 12:00:00 UTC")
        book.add_student("absent")
    for student, day in [("prompt", "02-28"), ("late", "03-02")]:
        write(course / "inbox" / student / "quiz/quiz.ipynb", quiz(course))
        write(course / "inbox" / student / "quiz/timestamp.txt", f"2026-{day} 12:00:00 UTC")
    assert grade(course) == 0
    rows = gradebook(course)
    assert [rows[name]["total"] for name in ("prompt", "late", "absent")] == ["15", "0", ""]
    assert (course / "feedback/late/quiz/timestamp.txt").exists()


@pytest.mark.slow
def test_grading_on_a_dask_cluster(course):
    from distributed import LocalCluster

    write(course / "downloads/one.ipynb", quiz(course))
    write(course / "downloads/two.ipynb", quiz(course, **doubling("return 4")))
    settings = {"processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with LocalCluster(n_workers=1, dashboard_address=None, **settings) as cluster:
        assert grade(course, course / "downloads", "--dask", cluster.scheduler_address) == 0
        assert cluster.workers[0].state.executed_count == 2
    assert [row["total"] for row in gradebook(course).values()] == ["15", "13"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "There is no assignment 'nothing'. Choose from: quiz"),
        (["quiz", "nowhere"], "There is no folder nowhere"),
        (["quiz", "gradebook.db"], "is a file, but not a whole zip"),
        (["quiz", "."], "Give them a folder of their own"),
        (["quiz", "--course", "source"], "has no assignments"),
        (["quiz", "--roster", "class.csv"], "There is no roster"),
        (["quiz", "--student", "onne"], "Did you mean one?"),
        (["quiz", "--seconds", "nan"], "--seconds must be"),
        (["quiz", "--memory", "2"], "in megabytes"),
        (["quiz", "--workers", "0"], "--workers must be"),
    ],
)
def test_bad_arguments_are_explained(course, monkeypatch, capsys, arguments, message):
    hand_in(course, "one", quiz(course))
    monkeypatch.chdir(course)
    assert main(["grade", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_a_lost_secret_stops_the_grading(course, capsys):
    (course / "gomoku-secret.txt").unlink()
    assert grade(course) == 1
    assert "gomoku-secret.txt is missing" in capsys.readouterr().err


@pytest.mark.parametrize("format", [1, 2])
def test_a_stored_result_is_still_read_and_a_damaged_one_is_not(tmp_path, format):
    sample = Path(__file__).parents[2] / f"data/grading-result-{format}.json"
    result = read_result(sample)
    assert result.mistakes == ["other"] and result.marks["quiz"]["double-hidden"].secret
    scores = [mark.score for mark in result.marks["quiz"].values()]
    assert scores == [1, 0, 4, 8, None] and len(result.flags) == len(result.entries) == format - 1
    for text in ("", "[]", '{"format": 3}', sample.read_text()[:99]):
        assert read_result(write(tmp_path / "result.json", text)) is None

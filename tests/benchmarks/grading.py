"""Grade generated classes, a tenth of them broken, and check every grade.

    python tests/benchmarks/grading.py scale     # classes of 30 and 300, on the template
    python tests/benchmarks/grading.py once --students 300   # one class, with two workers
    python tests/benchmarks/grading.py workers   # a class of 30 on gomoku3: one worker, then two
    python tests/benchmarks/grading.py workers-light   # the same on gomoku1, which is quicker

Each run is the real command, with its default limits. The ratios need two idle cores.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from classroom import cell, filled_in, gradebook, hand_in, place, solutions, write  # noqa: E402

from gomoku_edu.cli import main  # noqa: E402


class Subject(NamedTuple):
    """An assignment, and the question in it that students get wrong."""

    name: str
    points: int
    answer: str
    visible: int
    hidden: int


TEMPLATE = Subject("template", 8, "star-answer", 2, 3)
MOVES = Subject("gomoku1-moves", 22, "busy-answer", 1, 4)
MINIMAX = Subject("gomoku3-minimax", 22, "minimax-answer", 2, 0)

# Every thirty students hold one from each row, so classes of any size are broken alike.
BREAKAGES = [
    ["endless loop"],
    ["truncated", "empty", "duplicated", "deleted", "renamed"],
    ["memory", "crash", "syntax", "leftover play"],
]


class Run(NamedTuple):
    students: int
    wall: float
    first_pass: float  # until the timeouts are rerun, which is one at a time by design
    cpu: float
    grader_mb: float
    all_mb: float


def submit(course, subject, student, kind):
    """Hand in one student's notebook, and return the total that it deserves."""
    answers, total, name = solutions(course, subject.name), subject.points, None
    question = subject.visible + subject.hidden
    first_line = {
        "wrong": "return board.legal_moves()",
        "endless loop": "while len(board.stones) > 2: pass",
        "memory": "heap = [b'x' * 2**26 for _ in range(64)]",
        "crash": "import os; os._exit(1)",
        "syntax": "return (",
    }.get(kind)
    if first_line:
        answers[subject.answer] = answers[subject.answer].replace("### BEGIN SOLUTION", first_line)
        # The template's visible test has no board with three stones.
        total -= subject.hidden if (kind, subject) == ("endless loop", TEMPLATE) else question
    if kind == "unfinished":
        del answers[subject.answer]
        total -= question
    notebook = filled_in(course, subject.name, answers)
    cells, at = notebook["cells"], place(notebook, subject.answer)
    if kind == "duplicated":
        cells[at:at] = cells[at : at + 3]
    elif kind == "deleted":
        del cells[at + 1 : at + 3]
    elif kind == "leftover play":
        cells.insert(at, cell("from gomoku_edu import play\nplay()"))
    elif kind == "renamed":
        name = "Untitled (3).ipynb"
    elif kind == "truncated":  # in the last cell, which is the written answer
        notebook = json.dumps(notebook, sort_keys=True).rpartition('"source"')[0]
    elif kind == "empty":
        notebook, total = "", 0
    hand_in(course, student, notebook, subject.name, name)
    return total


def make_class(course, subject, size):
    with redirect_stdout(None):
        main(["assignments", str(course), *(["--new", "template"] * (subject is TEMPLATE))])
    random, expected = Random(size), {}
    for number in range(size):
        kind = random.choices(["right", "wrong", "unfinished"], [7, 2, 1])[0]
        if number % 10 == 5:
            row = BREAKAGES[number // 10 % 3]
            kind = row[number // 30 % len(row)]
        student = f"student-{number:03}"
        expected[student] = submit(course, subject, student, kind)
    write(course / "roster.csv", "\n".join(["id", *expected]))
    return expected


def measure(subject, size, workers):
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        expected = make_class(course, subject, size)
        command = [sys.executable, "-m", "gomoku_edu.cli", "grade", subject.name]
        before, start, own, everything = os.times(), time.perf_counter(), 0, []
        command += ["--workers", str(workers)]
        with (log := course / "log.txt").open("wb") as output:
            grader = subprocess.Popen(command, cwd=course, stdout=output, stderr=output)
        process, first_pass = psutil.Process(grader.pid), 0
        while grader.poll() is None:
            if b"Rerunning" not in log.read_bytes():
                first_pass = time.perf_counter() - start
            with suppress(psutil.Error):
                own = max(own, process.memory_info().rss)
                family = [process, *process.children(recursive=True)]
                everything.append(sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
        wall, after = time.perf_counter() - start, os.times()
        totals = {id: row["total"] for id, row in gradebook(course, subject.name).items()}
        wrong = [id for id in expected if totals.get(id) != str(expected[id])]
        pages = len(list(course.glob("feedback/*/*/*.html")))
    cpu = sum(after[2:4]) - sum(before[2:4])  # Windows does not report it
    usual = sorted(everything)[len(everything) // 2]
    run = Run(size, wall, first_pass, cpu, own / 2**20, usual / 2**20)
    print(
        f"{subject.name}, {size} students, {workers} worker(s): {wall:.1f} s, {cpu:.1f} s of CPU; "
        f"grader's peak {run.grader_mb:.0f} MB, median with its workers {run.all_mb:.0f} MB; "
        f"{len(wrong)} grades lost or wrong, {pages} pages",
        flush=True,
    )
    if wrong or pages != size or grader.returncode:
        sys.exit(f"Wrong: {[(id, totals.get(id), expected[id]) for id in wrong]}")
    return run


def scale():
    small, large = measure(TEMPLATE, 30, 2), measure(TEMPLATE, 300, 2)
    print(
        f"Ten times the class: {large.wall / small.wall:.1f}× the time, "
        f"{large.cpu / (small.cpu or 1):.1f}× the CPU, "
        f"{large.grader_mb / small.grader_mb:.2f}× the grader's memory"
    )
    speed_up(measure(TEMPLATE, 300, 1), large)


def speed_up(one, two):
    print(
        f"Two workers are {one.wall / two.wall:.2f}× as fast as one; "
        f"{one.first_pass / two.first_pass:.2f}× before the timeouts are rerun alone"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["scale", "once", "workers", "workers-light"])
    parser.add_argument("--students", type=int, default=300, help="for `once`")
    arguments = parser.parse_args()
    if (part := arguments.part) == "scale":
        scale()
    elif part == "once":
        measure(TEMPLATE, arguments.students, 2)
    else:
        subject = MINIMAX if part == "workers" else MOVES
        speed_up(measure(subject, 30, 1), measure(subject, 30, 2))

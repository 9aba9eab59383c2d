"""Platforms' exports and downloads for the tests of uploads, and what comes back from them."""

import csv
import io

from classroom import configure, database, grade, write, zipped

# A point for each hour begun, so that a total shows how late the work counts as.
HOURLY = """\
from nbgrader.plugins import BasePlugin

class Hourly(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return -(-total_seconds_late // 3600)

"""


def due(course, when):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(HOURLY)
    configure(course, "AssignLatePenalties.plugin_class = Hourly")
    with database(course) as book:
        book.update_or_create_assignment("quiz", duedate=when)


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def canvas_export(heading="quiz (7)", **cells):
    """The student s1 is called "S1, Pupil", and is Canvas's user 101."""
    rows = [["Student", "ID", "SIS Login ID", "Section", heading]]
    rows += [["    Points Possible", "", "", "", "31.00"]]
    return as_csv(
        rows
        + [[f"{id.upper()}, Pupil", f"10{id[1:]}", id, "A", cell] for id, cell in cells.items()]
    )


def on_canvas(id, name="quiz.ipynb", upload=1, late=False):
    return f"{id}pupil{'_LATE' * late}_10{id[1:]}_{id[1:]}0{upload}_{name}"


def blackboard_export(heading="quiz [Total Pts: 31 Score] |7", **cells):
    rows = [["Last Name", "First Name", "Username", heading]]
    return as_csv(rows + [[id.upper(), "Pupil", id, cell] for id, cell in cells.items()], "\t")


def run(course, download, export, *flags, name="export.csv"):
    zip_file = write(course.parent / "download.zip", zipped(download))
    return grade(course, zip_file, "--roster", write(course.parent / name, export), *flags)


def uploaded(course, column=-1):
    """That column of the upload file, for each student; or None if there is no such file."""
    for path in course.glob("reports/quiz/upload/*marks.csv"):
        text = path.read_text("utf-16" if path.read_bytes()[0] == 0xFF else "utf-8-sig")
        rows = list(csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ","))
        return [row[column] for row in rows[1:] if "Points Possible" not in row[0]]
    return None

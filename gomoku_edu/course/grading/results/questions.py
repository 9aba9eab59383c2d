"""How the class did on each question, with an example of each common mistake."""

import textwrap
from collections import defaultdict
from contextlib import suppress

from gomoku_edu.course.grading.course import Assignment
from gomoku_edu.course.grading.disk import read_json
from gomoku_edu.course.grading.marking.mistakes import describe
from gomoku_edu.course.grading.results.ledger import Ledger, Result

COMMON = 3  # mistakes, for each question


def summarise_questions(ledger: Ledger, assignment: Assignment, results: dict[str, Result]) -> None:
    """By the automatic marks of the work that could be read."""
    results = {student: result for student, result in results.items() if result.readable}
    tests = [
        (it.name, o.name, o.points) for it in assignment.handouts for o in it.originals if o.is_test
    ]
    for notebook, test, most in tests if results else ():
        marks = {student: result.marks[notebook][test] for student, result in results.items()}
        passed = sum(mark.score == most and not mark.mistake for mark in marks.values())
        print(f"{test}: {passed} of {len(marks)} passed ({passed / len(marks):.0%}).")
        made = defaultdict[str, list[str]](list)
        for student, mark in marks.items():
            made[mark.mistake] += [student] * bool(mark.mistake)
        for mistake in sorted(filter(made.get, made), key=lambda it: -len(made[it]))[:COMMON]:
            student = made[mistake][0]
            print(f"  {len(made[mistake])} × {describe(mistake).title}, such as {student}'s.")
            if mistake != "not-attempted" and (said := _said(ledger, student, notebook, test)):
                print(textwrap.indent(said, " " * 6))


def _said(ledger: Ledger, student: str, notebook: str, test: str) -> str:
    """The start of the test's complaint, with nothing that could steer a terminal."""
    with suppress(OSError, ValueError):
        for cell in read_json(ledger.folder(student) / f"{notebook}.ipynb")["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("grade_id") == test:
                said = "\n".join(output.get("evalue", "") for output in cell["outputs"])
                lines = [it for it in said.splitlines() if it.strip() and "Mistake: " not in it]
                lines = [it for it in lines if "report is just above" not in it][:14]
                return "\n".join("".join(filter(str.isprintable, it[:200])) for it in lines)
    return ""

"""What makes nbgrader's own commands safe for our assignments. They treat others as they did.

A course's nbgrader_config.json names these classes, so their names must not change.
"""

import json
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbformat.v4 import new_code_cell
from nbgrader.converters import NbGraderException

from gomoku_edu.course.grading.course import Course, is_ours
from gomoku_edu.course.grading.disk import read_json, save
from gomoku_edu.course.grading.marking.leniency import FIRST_CELL

# nbgrader reads this as well as nbgrader_config.py, which is the instructor's to edit.
SETTINGS_FILE = "nbgrader_config.json"


class Feedback(HTMLExporter):
    """It refuses as it is made: by the time that it is used, nbgrader has deleted our page."""

    def __init__(self, **options: Any) -> None:
        layout = options["parent"].coursedir
        for folder, graded in options["parent"].assignments.items():
            # The source counts too, as an editor may drop the metadata of a student's copy.
            name = Path(folder).name
            source = Path(layout.format_path(layout.source_directory, ".", name))
            if any(map(is_ours, [*source.glob("*.ipynb"), *map(Path, graded)])):
                message = (  # in short lines, for the Formgrader's narrow box
                    "No feedback was made: it would show the hidden tests.\n"
                    f"For safe pages, run: gomoku-edu grade {name}"
                )
                options["parent"].log.error(message)
                raise NbGraderException(message)
        super().__init__(**options)  # type: ignore[no-untyped-call]


class Autograde(NotebookExporter):
    """It starts our notebooks as our own grader does."""

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        if "gomoku_edu" in nb.metadata and all(cell.source != FIRST_CELL for cell in nb.cells):
            nb.cells.insert(0, new_code_cell(FIRST_CELL))  # type: ignore[no-untyped-call]
        return super().from_notebook_node(nb, resources, **options)  # type: ignore[no-untyped-call]


def register(course: Course) -> None:
    """Name the classes in the course's settings, unless it has classes of its own."""
    file = course.root / SETTINGS_FILE
    before = read_json(file) if file.exists() else {}
    settings = dict(before)
    for command, exporter in {"GenerateFeedback": Feedback, "Autograde": Autograde}.items():
        if "exporter_class" not in course.config[command]:
            ours = {"exporter_class": f"{__name__}.{exporter.__name__}"}
            settings[command] = ours | before.get(command, {})
    if settings != before:
        save(file, json.dumps(settings, indent=1) + "\n")

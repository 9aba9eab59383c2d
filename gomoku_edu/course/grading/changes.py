"""Letting an assignment gain and lose questions after grading, which nbgrader alone refuses."""

from typing import Any

from nbgrader import utils
from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    GradeCell,
    Notebook,
    SolutionCell,
    SourceCell,
    SubmittedNotebook,
    TaskCell,
)
from nbgrader.preprocessors import NbGraderPreprocessor

# Each kind of cell in the gradebook: how it is known, and what every submission has for it.
_KINDS = {
    GradeCell: (utils.is_grade, [Grade]),
    SolutionCell: (utils.is_solution, [Comment]),
    TaskCell: (utils.is_task, [Grade, Comment]),
    SourceCell: (lambda c: utils.is_locked(c) or utils.is_solution(c) or utils.is_task(c), []),
}


class MatchCells(NbGraderPreprocessor):  # type: ignore[misc]
    """Gives the gradebook the notebook's own list of cells, just before nbgrader compares them."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        about = resources["nbgrader"]
        with Gradebook(about["db_url"]) as book:
            for notebook in book.find_assignment(about["assignment"]).notebooks:
                if notebook.name == about["notebook"] and notebook.submissions:
                    for kind in _KINDS:
                        _match(book.db, notebook, kind, nb.cells)
            book.db.commit()  # all of it, or none
        return nb, resources


def match_notebooks(book: Any, name: str, wanted: set[str]) -> None:
    """The same, for an assignment's list of notebooks."""
    for assignment in book.assignments:
        if assignment.name != name or not assignment.submissions:
            continue
        present = {notebook.name: notebook for notebook in assignment.notebooks}
        gone = [present[each] for each in sorted(present.keys() - wanted)]
        for notebook in gone:
            for cell in [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]:
                _refuse_if_marked(cell)
        for notebook in gone:
            book.remove_notebook(notebook.name, name)
        for each in sorted(wanted - present.keys()):
            book.db.add(notebook := Notebook(name=each, assignment=assignment))
            for submission in assignment.submissions:
                book.db.add(SubmittedNotebook(notebook=notebook, assignment=submission))
        book.db.commit()


def _match(db: Any, notebook: Any, kind: Any, cells: list[Any]) -> None:
    is_of_kind, records = _KINDS[kind]
    wanted = {cell.metadata.nbgrader["grade_id"]: cell for cell in filter(is_of_kind, cells)}
    for saved in db.query(kind).filter_by(notebook_id=notebook.id).all():
        if wanted.pop(saved.name, None) is None:
            if records:
                _refuse_if_marked(saved)
            for row in [*saved.grades, *saved.comments, saved] if records else [saved]:
                db.delete(row)
    for name, cell in wanted.items():
        facts = {"cell_type": cell.cell_type, "max_score": 0}  # nbgrader fills in the rest
        saved = kind(name=name, **{key: facts[key] for key in facts if hasattr(kind, key)})
        saved.notebook_id = notebook.id
        db.add(saved)
        db.flush()
        for submitted in notebook.submissions:
            db.add_all(record(cell_id=saved.id, notebook_id=submitted.id) for record in records)


def _refuse_if_marked(cell: Any) -> None:
    marks = [g for g in cell.grades if g.manual_score is not None or g.extra_credit is not None]
    if given := marks + [comment for comment in cell.comments if comment.manual_comment]:
        raise ValueError(
            f"The cell {cell.name} of {cell.notebook.name}.ipynb is gone or of another kind, and "
            f"has marks or comments given by hand, such as to {given[0].student.id}. Put it back "
            "under that id, or first clear them in the Formgrader."
        )

"""Rebuilding a submission: the student's own cells, with the instructor's tests put back."""

from dataclasses import dataclass, field, replace
from typing import Any

from gomoku_edu.course.grading.submissions.reading import Cell


@dataclass(frozen=True)
class Original:
    """A cell of the handout that nbgrader knows by name.

    `released` is what students were given, and `source` has the hidden tests too.
    """

    name: str
    kind: str
    released: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)
    id: str = ""
    heading: str = ""  # of the part of the handout that it is in
    solution: str = ""  # the instructor's own answer, markers and all

    @property
    def is_answer(self) -> bool:
        return bool(self.metadata.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.metadata.get("grade")) and not self.is_answer

    @property
    def points(self) -> float | None:
        """None for a cell that carries no mark."""
        marked = self.metadata.get("grade") or self.metadata.get("task")
        return float(self.metadata["points"]) if marked else None

    def answered_by(self, cell: Cell) -> bool:
        return self.is_answer and cell.source.strip() not in ("", self.released.strip())


def recognise(cells: list[Cell], originals: list[Original]) -> list[Cell]:
    """Name each cell that comes from the handout, even if an editor dropped its metadata."""
    names = {original.name for original in originals}
    lost = names - {cell.name for cell in cells}
    by_id = {original.id: original.name for original in originals if original.id}
    by_text = {o.released.strip(): o.name for o in originals if not o.is_answer}
    named = []
    for cell in cells:
        if cell.name not in names:
            name = by_id.get(cell.id) or by_text.get(cell.source.strip())
            cell = replace(cell, name=name if name and name in lost else "")
        named.append(cell)
    return named


def repair(cells: list[Cell], originals: list[Original]) -> tuple[list[Cell], list[str]]:
    """The cells to grade, with each original exactly once; and notes on what was mended."""
    cells, notes = recognise(cells, originals), []
    repeated = [o.name for o in originals if sum(cell.name == o.name for cell in cells) > 1]
    if repeated:
        notes.append(f"Duplicated cells: {', '.join(repeated)}.")
    for original in originals:
        cells = _one_copy(cells, original)
    present = {cell.name for cell in cells}
    if deleted := [original.name for original in originals if original.name not in present]:
        notes.append(f"Missing cells put back: {', '.join(deleted)}.")
    for number, original in enumerate(originals):
        _place(cells, original, originals[:number], originals[number + 1 :])
    return cells, notes


def _one_copy(cells: list[Cell], original: Original) -> list[Cell]:
    """Of several answers, all run in order and the last keeps the name. Other copies go."""
    copies = [n for n, cell in enumerate(cells) if cell.name == original.name]
    if not copies:
        return cells
    answers = [n for n in copies if original.answered_by(cells[n])]
    keeper, kept = (answers or copies)[-1], []
    for number, cell in enumerate(cells):
        if number == keeper:
            source = cell.source if original.is_answer else original.source
            kept.append(Cell(original.kind, source, original.name, images=cell.images))
        elif number in answers:
            kept.append(Cell(cell.kind, cell.source, images=cell.images))
        elif number not in copies:
            kept.append(cell)
    return kept


def _place(
    cells: list[Cell], original: Original, earlier: list[Original], later: list[Original]
) -> None:
    """Put back a deleted cell, and move a test that stands before the code that it tests."""
    places = {cell.name: number for number, cell in enumerate(cells)}
    soonest = max((places[o.name] + 1 for o in earlier if not o.is_test), default=0)
    if original.name in places:
        if original.is_test and places[original.name] < soonest:
            cells.insert(soonest - 1, cells.pop(places[original.name]))
        return
    # An empty answer, not the stub, which would replace code written in another cell.
    cell = Cell(original.kind, "" if original.is_answer else original.source, original.name)
    if original.is_test:  # as late as it can go, after any cell that replaces a deleted answer
        following = (places[o.name] for o in later if o.name in places)
        cells.insert(min((n for n in following if n >= soonest), default=len(cells)), cell)
    else:
        cells.insert(max((places[o.name] + 1 for o in earlier), default=0), cell)

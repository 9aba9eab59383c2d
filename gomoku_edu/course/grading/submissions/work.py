"""Choosing what to grade among one student's files, and reading it."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gomoku_edu.course.grading.submissions.files import (
    MAX_ZIP,
    UNREADABLE,
    File,
    earlier_names,
    unzipped,
)
from gomoku_edu.course.grading.submissions.platforms import BLACKBOARD, stem
from gomoku_edu.course.grading.submissions.programs import ANSWER, as_program, written
from gomoku_edu.course.grading.submissions.reading import Cell, read_cells, with_linked_images
from gomoku_edu.course.grading.submissions.repair import Original, recognise
from gomoku_edu.course.grading.submissions.scripts import as_cells
from gomoku_edu.course.grading.submissions.sorting import RECEIPTS, Submission
from gomoku_edu.course.grading.submissions.usage import used_files
from gomoku_edu.files import decode

MAX_NOTEBOOK = 50 * 2**20
MAX_SCRIPT = 2**20
MAX_EXTRAS = 10 * 2**20
MAX_FILES = 200


@dataclass
class Work:
    """What a submission holds: the cells for each handout, and the files beside them."""

    notebooks: dict[str, list[Cell]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # for the instructor only
    entries: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)  # the names of the files that are graded
    late: bool = False  # by the platform's word, on a file that it uses


@dataclass(frozen=True)
class _Choice:
    """A file that could be graded for a handout."""

    file: File
    cells: list[Cell]
    rescued: bool
    named: bool  # as the handout is
    known: int  # how many of the handout's cells it has
    answered: int

    @property
    def blank(self) -> bool:
        return not self.answered and any(cell.name for cell in self.cells)

    @property
    def age(self) -> tuple[str, int, float]:
        return self.file.attempt, self.file.upload, self.file.saved

    @property
    def rank(self) -> tuple[object, ...]:
        """The last attempt; in that, the most answers; of equals, the newest."""
        file, name = self.file, self.file.name.lower()
        first = self.answered > 0, file.attempt, file.is_notebook, self.answered, not self.rescued
        return *first, self.age, ("final" in name) - ("old" in name), self.named, self.known


def read_work(
    submission: Submission, handouts: dict[str, list[Original]], given: Collection[str] = ()
) -> Work:
    """`given` names the instructor's files, which replace the student's."""
    work = Work(entries=submission.entries)
    files = sorted(_with_zips_opened(submission.files, work), key=lambda file: file.parts)
    notebooks = [file for file in files if file.is_notebook][:MAX_FILES]
    choices: dict[str, list[_Choice]] = {handout: [] for handout in handouts}
    for file in notebooks:
        _consider_notebook(file, handouts, choices, work)
    graded = []
    for handout, originals in handouts.items():
        is_program = any(original.name == ANSWER for original in originals)
        # A notebook whose cells have lost their names may hold answers that cannot be counted.
        if is_program or all(choice.blank for choice in choices[handout]):
            scripts = [file for file in files if file.is_script][:MAX_FILES]
            single = (_script(file, originals) for file in scripts)
            choices[handout] += (
                _programs(scripts, originals) if is_program else filter(None, single)
            )
        if not choices[handout]:
            kind = ".py file" if is_program else "notebook"
            work.notes.append(f"No {kind} for {handout} was found.")
            continue
        best = max(reversed(choices[handout]), key=lambda choice: choice.rank)
        rivals = choices[handout]
        if is_program:
            rivals = [other for other in rivals if not _imports(best, other)]
        elif best.file.is_script:
            best, rivals = _with_other_scripts(best, rivals, originals, work)
        work.notebooks[handout] = best.cells
        graded.append(best.file)
        if len(notebooks) > len(handouts) and best.file.is_notebook:
            work.notes.append(f"Of {len(notebooks)} notebooks, {best.file.name} was graded.")
        _explain(best, rivals, work)
    work.chosen = [file.name for file in graded]
    supplied = _add_files(work, files, graded)
    _date(work, submission, graded, {n: file for n, file in supplied.items() if n not in given})
    for handout, cells in work.notebooks.items():
        work.notebooks[handout] = with_linked_images(cells, work.files)
    return work


def _date(work: Work, submission: Submission, graded: list[File], others: dict[str, File]) -> None:
    """Work is as late as the latest file that it uses."""
    time, work.late = submission.time, submission.late
    if graded:
        time, work.late = max(file.attempt for file in graded), any(file.late for file in graded)
        others = {name: file for name, file in others.items() if not BLACKBOARD.fullmatch(name)}
        later = {n for n, file in others.items() if file.attempt > time or file.late > work.late}
        cells = [cell for cells in work.notebooks.values() for cell in cells]
        names = used_files(cells, {name: work.files[name] for name in others}) if later else set()
        for name in sorted(later & names):
            time, work.late = max(time, others[name].attempt), work.late or others[name].late
            work.notes.append(f"The work uses {name}, which was handed in later.")
    if time:
        work.files.setdefault("timestamp.txt", time.replace("T", " ").encode())


def _with_zips_opened(files: list[File], work: Work) -> list[File]:
    """Each zip becomes a folder of the same name."""
    opened = [file for file in files if not file.is_zip]
    for file in [file for file in files if file.is_zip][:20]:
        try:
            inside = (each for each in unzipped(file, MAX_ZIP) if each.name not in RECEIPTS)
            opened += (each.at(*file.parts, *each.parts) for each in inside if not each.is_zip)
        except UNREADABLE as error:
            work.notes.append(f"Cannot read {file.name}: {error}.")
    return opened


def _consider_notebook(
    file: File, handouts: dict[str, list[Original]], choices: dict[str, list[_Choice]], work: Work
) -> None:
    try:
        cells, rescued = read_cells(file.read(MAX_NOTEBOOK))
    except UNREADABLE as error:
        work.notes.append(f"Cannot read {file.name}: {getattr(error, 'strerror', None) or error}.")
        return
    labelled, used = any(cell.name for cell in cells), False
    names = [*map(stem, [file.name] if labelled else earlier_names(file.name))]
    for handout, originals in handouts.items():
        known, answered = _likeness(cells, originals)
        named = handout == next((name for name in names if name in handouts), "")
        if known or named or not (labelled or len(handouts) > 1):
            used = True
            choices[handout].append(_Choice(file, cells, rescued, named, known, answered))
    if not used:
        work.notes.append(f"{file.name} belongs to another assignment.")


def _programs(files: list[File], originals: list[Original]) -> list[_Choice]:
    texts = {}
    for file in files:
        with suppress(*UNREADABLE):
            texts[file] = decode(file.read(MAX_SCRIPT))
    modules = {stem(file.name): text for file, text in texts.items()}
    return [
        _Choice(
            file, as_program(text, originals), False, False, 0, written(text, originals, modules)
        )
        for file, text in texts.items()
    ]


def _script(file: File, originals: list[Original]) -> _Choice | None:
    """None unless it defines something that a question asks for."""
    try:
        cells = as_cells(decode(file.read(MAX_SCRIPT)), originals)
    except UNREADABLE:
        return None
    known, answered = _likeness(cells, originals)
    return _Choice(file, cells, False, False, known, answered) if answered else None


def _with_other_scripts(
    best: _Choice, choices: list[_Choice], originals: list[Original], work: Work
) -> tuple[_Choice, list[_Choice]]:
    """Answers may be spread over several files. Return them as one, and the files left over."""

    def questions(choice: _Choice) -> set[str]:
        cells = {cell.name: cell for cell in choice.cells}
        return {o.name for o in originals if o.name in cells and o.answered_by(cells[o.name])}

    parts, covered, rivals = [best], questions(best), []
    for other in sorted(choices, key=lambda choice: choice.rank, reverse=True):
        together = other.file.is_script and other.file.attempt == best.file.attempt
        if together and questions(other) - covered:
            parts.insert(0, other)  # first, so that the best file has the last word
            covered |= questions(other)
            work.notes.append(f"{other.file.name} was run as the answers too.")
        elif other is not best and not (together and _imports(best, other)):
            rivals.append(other)
    with suppress(*UNREADABLE):
        text = "\n".join(decode(part.file.read(MAX_SCRIPT)) for part in parts)
        best = replace(best, cells=as_cells(text, originals))
    return best, rivals


def _imports(script: _Choice, module: _Choice) -> bool:
    """Does it take names from that file itself?"""
    line = rf"^from {re.escape(stem(module.file.name))} import\b"
    return any(re.search(line, cell.source, re.MULTILINE) for cell in script.cells)


def _explain(best: _Choice, choices: list[_Choice], work: Work) -> None:
    name = best.file.name
    if best.file.is_script:
        work.notes.append(f"{name} was run as the answers.")
    if best.rescued:
        work.notes.append(f"{name} is damaged. The cells that could be read were graded.")
    for other in choices:
        alike = other.file.is_notebook == best.file.is_notebook
        if alike and other.answered and other.cells != best.cells and other.age >= best.age:
            why = "is newer, with fewer answers" if other.age > best.age else "is no older"
            work.flags.append(f"{name} was graded, but {other.file.name} {why}.")


def _add_files(work: Work, files: list[File], graded: list[File]) -> dict[str, File]:
    """Name each file from the top of its folder or zip, and also from beside the notebook."""
    places: dict[tuple[str, ...], File] = {}
    extras = [file for file in files if not file.is_notebook]
    extras.sort(key=lambda file: (file.attempt, file.upload))  # a later one replaces an earlier
    for file in extras:
        zipped = [n for n, part in enumerate(file.parts[:-1]) if part.lower().endswith(".zip")]
        parts = file.parts[zipped[0] + 1 :] if zipped else file.parts
        if not zipped or places.setdefault(parts, file).attempt < file.attempt:
            places[parts] = file
    for home in filter(None, (file.parts[:-1] for file in graded)):
        beside = {f.parts[len(home) :]: f for f in extras if f.parts[: len(home)] == home}
        places |= {p: f for p, f in beside.items() if f.attempt >= places.get(p, f).attempt}
    # Where there are too many, code matters most, and then what is near the top.
    wanted = sorted(places, key=lambda parts: (not places[parts].is_script, len(parts)))
    wanted.sort(key=lambda parts: parts[0] not in RECEIPTS)
    room = MAX_EXTRAS
    for parts in wanted[:MAX_FILES]:
        file, name = places[parts], "/".join(parts)
        try:
            if file.size > room:
                work.notes.append(f"{name} was left out: it is too large.")
            else:
                work.files[name], room = file.read(room), room - file.size
        except UNREADABLE as error:
            work.notes.append(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.")
    if len(wanted) > MAX_FILES:
        work.notes.append(f"Only {MAX_FILES} of the other files were supplied.")
    return {name: file for parts, file in places.items() if (name := "/".join(parts)) in work.files}


def _likeness(cells: list[Cell], originals: list[Original]) -> tuple[int, int]:
    """How many of the handout's cells a notebook has, and how many of them it answers."""
    by_name = {original.name: original for original in originals}
    known = [cell for cell in recognise(cells, originals) if cell.name]
    answered = {cell.name for cell in known if by_name[cell.name].answered_by(cell)}
    names, strangers = {cell.name for cell in known}, {c.name for c in cells if c.name} - {*by_name}
    if len(strangers) > len(names):
        return 0, 0  # another assignment, which happens to share a few names
    return len(names), len(answered)

"""Finding each student's work in a folder, however it is named and packed. Nothing is written."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from gomoku_edu.course.assignments.seeds import id_key
from gomoku_edu.course.grading.reading import Cell, clean, read_cells
from gomoku_edu.course.grading.repair import Original, recognise
from gomoku_edu.course.grading.roster import Finder

MAX_NOTEBOOK = 50 * 2**20
MAX_EXTRAS = 10 * 2**20
MAX_FILES = 200
NOTEBOOK = re.compile(r"(\.ipynb)+( ?\(\d+\))?(\.txt|\.json)?$", re.IGNORECASE)  # as browsers save
CLUTTER = {"__pycache__", "__MACOSX", "venv", "Thumbs.db", "desktop.ini", "index.html"}
UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass
class Submission:
    """The files and folders that one student handed in."""

    student: str
    places: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the instructor only


@dataclass
class Work:
    """What a submission holds: the cells for each handout, and the files beside them."""

    notebooks: dict[str, list[Cell]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def find_submissions(
    folder: Path, assignment: str, others: list[str], finder: Finder, *, guess: bool
) -> dict[str, Submission]:
    """Each entry of the folder is one student's. With `guess`, ids are sought inside names.

    `others` are the course's other assignments, whose folders are passed over.
    """
    found: dict[str, Submission] = {}
    for entry in sorted(folder.iterdir()):
        place = entry
        if _is_clutter(entry.name) or entry.is_symlink():
            continue
        if entry.is_dir():
            inside = [child.name for child in entry.iterdir() if not _is_clutter(child.name)]
            if assignment in inside:
                place = entry / assignment
            elif not inside or any(name in others for name in inside):
                continue
        stem = NOTEBOOK.sub("", entry.name) if NOTEBOOK.search(entry.name) else entry.stem
        label = unicodedata.normalize("NFC", clean(entry.name if entry.is_dir() else stem)).strip()
        owners = [owner] if (owner := finder.exact(label)) else []
        if guess and not owners:
            owners = finder.find(re.sub(re.escape(assignment), " ", label, flags=re.IGNORECASE))
        holds_work = entry.is_dir() or NOTEBOOK.search(entry.name) or _is_zip(entry)
        if len(owners) != 1 and not holds_work:
            continue
        student = owners[0] if len(owners) == 1 else label.lstrip(". ") or "unnamed"
        submission = found.setdefault(id_key(student), Submission(student))
        submission.places.append(place)
        if len(owners) > 1:
            submission.notes.append(f"Could be {' or '.join(owners)}: rename it to the right id.")
        elif guess and not owners:
            submission.notes.append("Not on the roster.")
        elif id_key(student) != id_key(label):
            submission.notes.append(f"Handed in as {clean(entry.name)}.")
    return {submission.student: submission for submission in found.values()}


def read_work(submission: Submission, handouts: dict[str, list[Original]]) -> Work:
    """For each handout, read the notebook with the most answers; of equals, the newest."""
    work, seen = Work(), 0
    best: dict[str, tuple[tuple[object, ...], Path, str, bool]] = {}
    for path, member, age in _notebooks(submission.places, work.notes):
        name, seen = clean(PurePosixPath(member).name or path.name), seen + 1
        try:
            cells, rescued = read_cells(_read(path, member))
        except UNREADABLE as error:
            work.notes.append(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.")
            continue
        used = False
        for handout, originals in handouts.items():
            known, answered = _likeness(cells, originals)
            named = NOTEBOOK.sub("", name) == handout
            foreign = any(cell.name for cell in cells) or len(handouts) > 1
            if known or named or not foreign:
                used, rank = True, (answered, not rescued, age, named, known)
                if handout not in best or rank >= best[handout][0]:
                    best[handout] = rank, path, name, rescued
                    work.notebooks[handout] = cells
        if not used:
            work.notes.append(f"{name} belongs to another assignment.")
    for handout in handouts:
        if handout not in best:
            work.notes.append(f"No notebook for {handout} was found.")
            continue
        _, path, name, rescued = best[handout]
        if seen > len(handouts):
            work.notes.append(f"Of {seen} notebooks, {name} was graded.")
        if rescued:
            work.notes.append(f"{name} is damaged. The cells that could be read were graded.")
    for place in filter(Path.is_dir, submission.places):
        homes = [path.parent for _, path, _, _ in best.values() if path.is_relative_to(place)]
        for home in dict.fromkeys([place, *homes]):
            _add_files(work, home)
    return work


def extras(folder: Path) -> list[Path]:
    """The files in a folder, at any depth, that are not notebooks."""
    return [path for path in _walk(folder) if not NOTEBOOK.search(path.name)]


def _add_files(work: Work, folder: Path) -> None:
    room = MAX_EXTRAS
    for path in extras(folder)[:MAX_FILES]:
        name = path.relative_to(folder).as_posix()
        try:
            if (size := path.stat().st_size) > room:
                work.notes.append(f"{clean(name)} was left out: it is too large.")
            elif not _is_zip(path):
                work.files[name], room = path.read_bytes(), room - size
        except OSError as error:
            work.notes.append(f"Cannot read {clean(name)}: {error.strerror}.")


def _likeness(cells: list[Cell], originals: list[Original]) -> tuple[int, int]:
    """How many of the handout's cells a notebook has, and how many of them it answers."""
    by_name = {original.name: original for original in originals}
    known = [cell for cell in recognise(cells, originals) if cell.name]
    answered = {cell.name for cell in known if by_name[cell.name].answered_by(cell)}
    names, strangers = {cell.name for cell in known}, {c.name for c in cells if c.name} - {*by_name}
    if len(strangers) > len(names):
        return 0, 0  # another assignment, which happens to share a few names
    return len(names), len(answered)


def _notebooks(places: list[Path], notes: list[str]) -> Iterator[tuple[Path, str, float]]:
    """Each notebook's file, its name inside that file if it is a zip, and when it was saved."""
    paths = (path for place in places for path in (_walk(place) if place.is_dir() else [place]))
    wanted = [path for path in paths if NOTEBOOK.search(path.name) or _is_zip(path)]
    for path in wanted[:MAX_FILES]:
        try:
            members = [""]
            if _is_zip(path):
                with zipfile.ZipFile(path) as archive:
                    names = filter(NOTEBOOK.search, archive.namelist())
                    members = [n for n in names if not any(map(_is_clutter, n.split("/")))]
            yield from ((path, member, path.stat().st_mtime) for member in members[:20])
        except UNREADABLE as error:
            notes.append(f"Cannot read {clean(path.name)}: {error}.")


def _read(path: Path, member: str) -> bytes:
    if member:
        with zipfile.ZipFile(path) as archive, archive.open(member) as file:
            data = file.read(MAX_NOTEBOOK + 1)
    else:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, MAX_NOTEBOOK + 1))
    if len(data) > MAX_NOTEBOOK:
        raise ValueError(f"it is larger than {MAX_NOTEBOOK // 2**20} MB")
    return data


def _walk(folder: Path) -> Iterator[Path]:
    """Ordinary files only: a link could lead to the solutions."""
    if folder.is_symlink():
        return
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        paths = (Path(parent, name) for name in sorted(files) if not _is_clutter(name))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in CLUTTER

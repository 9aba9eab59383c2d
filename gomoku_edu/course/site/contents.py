"""What students find in the site: the lessons, and the instructor's own files."""

import hashlib
import json
from pathlib import Path

from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.course.site.privacy import SOLUTIONS, objection

MAX_FILE = 50 * 2**20
EDITION = "gomoku_edu_edition"  # page/course/work.js looks for this in a notebook's metadata


def gather(own: list[Path]) -> dict[str, bytes]:
    """Each file by its name in the site. An instructor's file replaces a lesson of its name."""
    chosen: dict[str, Path] = {}
    for given in own:
        for name, path in _files_in(given).items():
            if chosen.setdefault(name, path).resolve() != path.resolve():
                raise ValueError(f"{chosen[name]} and {path} would both be {name}. Rename one.")
    lessons = {path.name: path for path in sorted(lessons_folder().glob("*.ipynb"))}
    return {name: _read(path) for name, path in (lessons | chosen).items()}


def editions(files: dict[str, bytes]) -> dict[str, str]:
    """A mark for each notebook, by which the page knows that a saved copy is of an older one."""
    notebooks = {name: data for name, data in files.items() if name.endswith(".ipynb")}
    return {name: json.loads(data)["metadata"][EDITION] for name, data in notebooks.items()}


def _files_in(given: Path) -> dict[str, Path]:
    if given.is_file():
        return {given.name: given}
    if not given.is_dir():
        raise FileNotFoundError(f"There is no file or folder {given}. Check the name.")
    inside = [path.relative_to(given) for path in sorted(given.rglob("*")) if path.is_file()]
    return {
        Path(given.resolve().name, path).as_posix(): given / path
        for path in inside
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def _read(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE:
        raise ValueError(f"{path} is over {MAX_FILE // 2**20} MB. Leave it out.")
    data = _notebook(path) if path.suffix == ".ipynb" else path.read_bytes()
    if why := objection(path):
        raise ValueError(
            f"{path} {why}. That is not for students, and a site is public. Leave it out."
        )
    return data


def _notebook(path: Path) -> bytes:
    try:
        notebook = json.loads(path.read_bytes())
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
        mark = hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:12]
        notebook.setdefault("metadata", {})[EDITION] = mark
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a notebook. Open it in Jupyter, and save it.") from None
    if any(map(SOLUTIONS.search, sources)):
        raise ValueError(
            f"{path} has solutions or hidden tests in it, and a site is public. "
            "Give the students' version, from the course's release folder."
        )
    return json.dumps(notebook, indent=1).encode()

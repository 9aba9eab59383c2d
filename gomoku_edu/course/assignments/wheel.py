"""The package as students should have it: without the assignments' solutions and hidden tests."""

import base64
import csv
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.files import write_new

PACKAGE = Path(__file__).resolve().parents[2]
# The source notebooks, and the code that is of no use without them. The lessons keep their folded
# solutions, which are there to be read.
INSTRUCTORS_ONLY = (
    "course/assignments/source/",
    "course/assignments/install.py",
    "course/assignments/handouts.py",
    "course/assignments/from_solution.py",
    "course/assignments/starter.py",
    "course/grading/",
)
WHEEL = "Wheel-Version: 1.0\nGenerator: gomoku-edu\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_student_wheel(folder: Path) -> Path:
    """Pack the installed package, or the checkout, as a wheel in the folder. Return its path.

    The same package always gives the same bytes, and replaces an earlier wheel of its version.
    """
    installed = distribution("gomoku-edu")
    name = f"gomoku_edu-{installed.version}"
    files = {f"gomoku_edu/{inside}": path.read_bytes() for inside, path in _contents().items()}
    files[f"{name}.dist-info/WHEEL"] = WHEEL.encode()
    # After its first empty line comes the README, whose example of minimax answers a question.
    headers = (installed.read_text("METADATA") or "").partition("\n\n")[0].rstrip("\n")
    files[f"{name}.dist-info/METADATA"] = f"{headers}\n".encode()
    entry_points = installed.read_text("entry_points.txt") or ""
    files[f"{name}.dist-info/entry_points.txt"] = entry_points.encode()
    record = f"{name}.dist-info/RECORD"
    files[record] = _record(files, record)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for inside, data in files.items():
            member = zipfile.ZipInfo(inside, (2020, 1, 1, 0, 0, 0))
            member.external_attr = 0o100644 << 16  # an ordinary file that anyone may read
            wheel.writestr(member, data, zipfile.ZIP_DEFLATED)
    folder.mkdir(parents=True, exist_ok=True)
    return write_new(folder / f"{name}-py3-none-any.whl", packed.getvalue(), overwrite=True)


def _contents() -> dict[str, Path]:
    """Each file for students, by its name inside the package."""
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*")}
    files |= {f"_lessons/{path.name}": path for path in lessons_folder().glob("*.ipynb")}
    return {
        name: path
        for name, path in sorted(files.items())
        if path.is_file() and not name.startswith(INSTRUCTORS_ONLY)
        if not any(part.startswith((".", "__pycache__", "Untitled")) for part in name.split("/"))
    }


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    """The list of files and their hashes, which installers check."""
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        table.writerow([name, f"sha256={digest.decode()}", len(data)])
    table.writerow([own_name, "", ""])
    return text.getvalue().encode()

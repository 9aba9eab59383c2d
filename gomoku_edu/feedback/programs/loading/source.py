"""A program's text, from a path or as it was pasted."""

from dataclasses import dataclass
from pathlib import Path

from gomoku_edu.files import FilePath, as_python

PASTED = "<program>"  # the file name of a cell or a text


@dataclass(frozen=True)
class Program:
    file: str  # the main one: an absolute path, or PASTED
    sources: dict[str, str]  # by file: the main one, and the student's modules that it imports
    folder: Path  # where its other files are


def read_program(program: FilePath) -> Program:
    if isinstance(program, str) and "\n" in program:
        return Program(PASTED, {PASTED: program}, Path.cwd())
    path = Path(program).expanduser().resolve()
    return Program(str(path), {str(path): as_python(path.read_bytes()).decode()}, path.parent)

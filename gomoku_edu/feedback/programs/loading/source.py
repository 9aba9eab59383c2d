"""A program's text, from a path or as it was pasted, and that of the modules beside it."""

import ast
import re
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.verdict import Untestable
from gomoku_edu.files import FilePath, as_python, tidy

PASTED = "<program>"  # the file name of a cell or a text
MOST_BYTES = 2_000_000
_PYTHON_2 = re.compile(r"""(?m)^\s*(print +["'\w]|except +\w+ *, *\w+ *:)""")
_PYTHON_2_NAMES = {"raw_input", "xrange"}


@dataclass(frozen=True)
class Program:
    file: str  # the main one: an absolute path, or PASTED
    sources: dict[str, str]  # by file: the main one, and the student's modules that it imports
    folder: Path  # where its other files are

    # What the first load found out, which makes the next ones quick.
    remembered: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    def text_of(self, file: str) -> str:
        """A module that only a call imports joins the `sources` when it is first needed."""
        if file not in self.sources:
            self.sources[file] = _read(Path(file))
        return self.sources[file]

    def find(self, name: str, level: int, importer: str, more: Iterable[str] = ()) -> list[Path]:
        """The student's file or folder for each part of an imported name. A library has none."""
        home = self.folder if importer.startswith("<") else Path(importer).parent
        parts = name.split(".") if name else []
        if level:
            return _along(home.joinpath(*[".."] * (level - 1)).resolve(), parts)
        if parts[0] in (*sys.builtin_module_names, "gomoku_edu"):
            return []
        folders = [self.folder, home, *map(Path, more)]
        if is_library := _is_library(parts[0]):
            folders = [each for each in folders if any(map(Path.is_file, _along(each, parts[:1])))]
        elif self.file != PASTED:  # it may be started from further up, as src/ai/search.py is
            folders += list(self.folder.parents)[:2]
        found = next(filter(None, (_along(each.resolve(), parts) for each in folders)), [])
        return [] if is_library and found == [Path(importer)] else found


def is_text(program: FilePath) -> bool:
    """Is this the program itself, and not its path?"""
    return isinstance(program, str) and bool(re.search(r"\n|^\s*(def|class|import) |^$", program))


def read_program(program: FilePath, folder: Path | None = None) -> Program:
    """It raises Untestable if the file is not Python 3, and OSError if there is no such file.

    >>> read_program("%pip install pygame\\nboard = [0] * 9").sources
    {'<program>': '\\nboard = [0] * 9'}
    """
    if is_text(program):
        found = Program(PASTED, {PASTED: _python(str(program))}, Path.cwd())
    else:
        path = Path(program).expanduser().resolve()
        found = Program(str(path), {str(path): _read(path)}, folder or path.parent)
    parsed(found.file, found.sources[found.file])
    for file in (files := [found.file]):
        for path in _imported_files(found, file):
            with suppress(Untestable, OSError):  # that is said if the import is ever run
                if str(path) not in files and parsed(str(path), _read(path)):
                    found.text_of(str(path))
                    files.append(str(path))
    return found


def _imported_files(program: Program, file: str) -> list[Path]:
    """The student's files that this one's `import` lines name."""
    names = []
    for node in ast.walk(parsed(file, program.sources[file])):
        if isinstance(node, ast.Import):
            names += [(each.name, 0) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module or ''}.{each.name}".lstrip(".") for each in node.names]
            names += [(name, node.level) for name in [node.module or "", *inner]]
    return [path for each in names for path in program.find(*each, file) if path.is_file()]


@lru_cache(maxsize=256)
def parsed(file: str, text: str) -> ast.Module:
    """The tree, which is shared: do not change it."""
    name = "Your program" if file == PASTED else Path(file).name
    advice = f"{name} is written in Python 2, and only Python 3 can be checked: write print(...), "
    advice += "input and range in place of print ..., raw_input and xrange."
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, file, "exec", dont_inherit=True)
            tree = ast.parse(text)
    except SyntaxError as error:
        where = CodeLine(file, error.lineno or 1, "<module>")
        if not (_PYTHON_2.match(error.text or "") or "Missing parentheses" in error.msg):
            advice = f"Python cannot read line {where.line} of {name.replace('Your ', 'your ')}: "
            advice += f"{error.msg.rstrip('.')}. Mend that, and check it again."
        raise Untestable(advice, where) from None
    for old in _PYTHON_2_NAMES:
        used = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == old]
        if used and not re.search(rf"{old} *=|(def|import) .*{old}|NameError|version_info", text):
            raise Untestable(advice, CodeLine(file, used[0].lineno, "<module>"))
    return tree


def _read(path: Path) -> str:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the .py file that holds the search.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name and its folder.")
    if path.suffix.lower() == ".ipynb":
        advice = "Put the program in one cell, with %%check_program as its first line."
        raise Untestable(f"{path.name} is a notebook, and not a Python file. {advice}")
    if path.stat().st_size > MOST_BYTES:
        raise Untestable(f"{path.name} is too large to check. Give the file that holds the search.")
    text = decode_source(as_python(path.read_bytes()))
    if re.search("[\x01-\x06]", text):
        raise Untestable(f"{path.name} is not text. Give the .py file that holds the search.")
    return _python(text)


def _python(text: str) -> str:
    """Blank the lines that only IPython reads, but not a `% 2` that goes on from the last line."""
    lines = tidy(text).replace("\xa0", " ").split("\n")  # as copied from a web page
    while any(magic := [re.match(r"(\s*)(%%?[a-z]|![\w.])", line) for line in lines]):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse("\n".join(lines))
            break
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not (found := magic[number]):
                break
            lines[number] = found[1] and found[1] + "pass"
    return "\n".join(lines)


def _along(folder: Path, parts: list[str]) -> list[Path]:
    found = []
    for part in parts or [""]:
        folder /= part
        choices = [
            folder / "__init__.py",
            *([folder.parent / f"{part}.py"] if part else []),
            folder,
        ]
        if not (there := [each for each in choices if each.exists()]):
            return []
        found.append(there[0])
    return found if found[-1].is_dir() or found[-1].suffix == ".py" else []


@cache
def _is_library(name: str) -> bool:
    installed = [each for each in sys.path if each.endswith("-packages")]
    return name in sys.stdlib_module_names or bool(PathFinder.find_spec(name, installed))

"""Which of a student's other files their work uses, judged without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote

from IPython.core.inputtransformer2 import TransformerManager

from gomoku_edu.course.grading.submissions.reading import Cell
from gomoku_edu.course.grading.submissions.sources import UNREADABLE
from gomoku_edu.files import decode

_MAGIC = re.compile(r"^[ \t]*[%!].(.*)", re.MULTILINE)
_CHANGES_FOLDER = re.compile(r"\bsys\.path\b|\bchdir\b|%cd\b")


def used_files(cells: list[Cell], files: dict[str, bytes]) -> set[str]:
    """Those that the cells import, name or link to, and those that such modules use in turn.

    >>> files = {"a.py": b"open(f'b{1}.txt')", "b1.txt": b"", "c.py": b""}
    >>> sorted(used_files([Cell("code", "import a  # and not c.py")], files))
    ['a.py', 'b1.txt']
    """
    code = [cell.source for cell in cells if cell.kind == "code"]
    prose = "\n".join(cell.source for cell in cells if cell.kind == "markdown")
    links = re.findall(r"""(?:\]\(|\bsrc=["'])([^"'()\n]+)""", prose)
    patterns, used = {_file(unquote(link)) for link in links}, set[str]()
    while True:
        patterns = patterns.union(*map(_mentions, code)) - {""}
        if any(map(_CHANGES_FOLDER.search, code)):  # then a module may be in any of them
            patterns = {pattern.lstrip("/") for pattern in patterns}
        new = {name for name in files if any(map(PurePosixPath("/", name).match, patterns))} - used
        if not new:
            return used
        used |= new
        code = [decode(files[name]) for name in new if name.endswith(".py")]


def _mentions(source: str) -> Iterator[str]:
    """Patterns for the paths that this code could read."""
    for line in _MAGIC.findall(source):  # such as %run helper
        yield from (_file(word + end) for word in line.split()[1:] for end in ("", ".py"))
    nodes: list[ast.AST] = []
    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
        body = re.sub(r"\A\s*%%.*", "", source)  # what is under %%time runs too
        nodes += ast.walk(ast.parse(TransformerManager().transform_cell(body)))  # type: ignore[no-untyped-call]
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from (path for alias in names for path in _module(alias.name))
            case ast.ImportFrom(module, names, level):
                dotted = (f"{module or ''}.{alias.name}".strip(".*") for alias in names)
                yield from (path for name in dotted for path in _module(name, level > 0))
            case ast.Call(ast.Name(called) | ast.Attribute(_, called), [ast.Constant(str(name))]):
                yield from _module(name) if called in ("import_module", "__import__") else ()
            case ast.Constant(str(text)):
                yield _file(text)
            case ast.JoinedStr(parts):
                texts = (str(p.value) if isinstance(p, ast.Constant) else "*" for p in parts)
                yield "" if (name := _file("".join(texts))).startswith("*.") else name


def _module(dotted: str, relative: bool = False) -> Iterator[str]:
    parts, start = dotted.split("."), "" if relative else "/"
    for path in ("/".join(parts[: length + 1]) for length in range(len(parts))):
        yield from (f"{start}{path}.py", f"{start}{path}/__init__.py")


def _file(text: str) -> str:
    """Code may put the folders together in any way, so only the last part counts."""
    name = re.split(r"[/\\]", text)[-1]
    return name if re.fullmatch(r"[^\n]{1,100}\.\w+", name) else ""

"""Compile what Python imports as it starts, so that no student's browser has to.

Bytecode belongs to one version of Python, so `bytecode.mjs` runs this inside Pyodide.
"""

import ast
import gzip
import io
import marshal
import re
import sys
import zipfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

Files = dict[str, bytes]

STANDARD = "/lib/python314.zip"
INSTALLED = "/lib/python3.14/site-packages"
CHECK_WHEELS = "gomoku_edu-", "cloudpickle-", "tqdm-"
NOT_FOR_CHECK = re.compile(
    r"gomoku_edu/(_lessons/|course/(?!__init__|site/(__init__|check_page))|feedback/exercises/"
    r"|widgets/(?!__init__|common/|explorer/))"
)
# Bytecode is larger than source, so only what comes before the first board is compiled.
FOR_NOTEBOOK = [
    "piplite.piplite", "pyodide_kernel", "numpy", "gomoku_edu.running.browser_notebook",
    "gomoku_edu.widgets.play.start", "gomoku_edu.widgets.explorer.widget",
]  # fmt: skip


def compile_site(python: str, wheels: str) -> None:
    """Rewrite the wheels and the standard library in these folders, and pack check/'s own."""
    standard, files = _read(Path(STANDARD)), {path: _read(path) for path in Path(wheels).iterdir()}
    # check/ has a small download. It gets no docstrings, bytecode only for what is loaded by
    # now, and each part compressed as a whole.
    used = _imported_by([])
    bare = {name: _without_text(name, data) for name, data in standard.items()}
    packages = {
        name: _without_text(name, data)
        for path in sorted(files)
        if path.name.startswith(CHECK_WHEELS)
        for name, data in files[path].items()
        if not NOT_FOR_CHECK.match(name)
    }
    for name, content in ("standard", _compiled(bare, STANDARD, used)), ("packages", packages):
        packed = gzip.compress(_zipped(dict(content), zipfile.ZIP_STORED), mtime=0)
        Path(python, f"check-{name}.bin").write_bytes(packed)  # a host might unpack a .gz

    used = _imported_by(FOR_NOTEBOOK)
    Path(python, "python_stdlib.zip").write_bytes(
        _zipped(dict(_compiled(standard, STANDARD, used)))
    )
    for path, content in files.items():
        path.write_bytes(_zipped(dict(_compiled(content, INSTALLED, used))))


def _imported_by(modules: list[str]) -> set[str]:
    """The file of each module that is loaded once these are."""
    for name in modules:
        import_module(name)
    return {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}


def _compiled(files: Files, folder: str, used: set[str]) -> Iterator[tuple[str, bytes]]:
    """Bytecode takes the place of its source, except in our package, which students read."""
    for name, data in files.items():
        if not (name.endswith(".py") and f"{folder}/{name}" in used):
            yield name, data
        elif name.startswith("gomoku_edu/"):
            yield name, data
            yield cache_from_source(name), _bytecode(data, f"{folder}/{name}")
        else:
            yield f"{name}c", _bytecode(data, f"{folder}/{name}")


def _bytecode(source: bytes, file: str) -> bytes:
    never_stale = b"\1" + bytes(11)  # PEP 552's "unchecked": unpacking gives the source a new date
    return MAGIC_NUMBER + never_stale + marshal.dumps(compile(source, file, "exec"))


def _without_text(name: str, source: bytes) -> bytes:
    """The same code, less its comments and docstrings.

    >>> _without_text("a.py", b"def f():\\n    'Long words.'\\n    return 1  # one")
    b'def f():\\n    \"\"\" \"\"\"\\n    return 1'
    """
    if not name.endswith(".py") or name.startswith("gomoku_edu/"):  # the explorer shows ours
        return source
    for node in ast.walk(tree := ast.parse(source)):
        match node:
            case ast.Expr(ast.Constant(str()) as text):
                text.value = " "  # some code adds to a docstring, so one must be there
    return ast.unparse(tree).encode()


def _read(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if "/tests/" not in name and name[-1] != "/"]
        return {name: archive.read(name) for name in names}


def _zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files always give the same bytes, so that browsers keep their copies."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return packed.getvalue()

"""Right code keeps its marks in our assignments, though it logs, warns or was written in Colab.

`FIRST_CELL` runs before the student's own, in our grader and in nbgrader's alike.
"""

import ast
import io
import os
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, TextIO

FIRST_CELL = (
    "# Added for grading: logs, warnings and Colab's commands cost no marks.\n"
    f"from {__name__} import be_lenient\n"
    "be_lenient(get_ipython())"
)
_MESSENGERS = ("logging", "warnings", "_py_warnings")


def be_lenient(shell: Any) -> None:
    sys.stderr = Stderr(sys.stderr, sys.stdout, shell.user_ns)
    shell.ast_transformers.append(WithoutColab())


class Stderr(io.TextIOBase):
    """Anything on stderr fails a test. So only a test's own complaints, like unittest's, go there.

    The rest is printed as usual.
    """

    encoding = "utf-8"

    def __init__(self, stderr: TextIO, stdout: TextIO, namespace: dict[str, Any]) -> None:
        self._stderr, self._stdout, self._namespace = stderr, stdout, namespace
        self._folder = f"{Path.cwd()}{os.sep}"

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stderr, name)

    def write(self, text: str) -> int:
        return (self._stderr if self._comes_from_this_cell() else self._stdout).write(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stdout.fileno()

    def close(self) -> None:
        """Stay open: later cells write too."""

    def _comes_from_this_cell(self) -> bool:
        cells = set()
        for frame, _ in traceback.walk_stack(sys._getframe()):
            file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
            if module in _MESSENGERS or file.startswith(self._folder):
                return False
            if frame.f_globals is self._namespace:
                cells.add(file)
        return len(cells) == 1 and threading.current_thread() is threading.main_thread()


class WithoutColab(ast.NodeTransformer):
    """Gives whatever is imported from Colab a stand-in, which does nothing.

    A module of that name would not do: libraries would then believe that they are in Colab.

    >>> print(ast.unparse(WithoutColab().visit(ast.parse("from google.colab import drive"))))
    drive = __import__('unittest.mock').mock.MagicMock()
    """

    def visit_Try(self, node: ast.Try) -> ast.AST:
        return node  # this code is ready for there being no Colab

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        paths = [f"{node.module}.{alias.name}" for alias in node.names]
        return _replaced(node, paths)

    def visit_Import(self, node: ast.Import) -> Any:
        return _replaced(node, [alias.name for alias in node.names])


def _replaced(node: ast.Import | ast.ImportFrom, paths: list[str]) -> ast.stmt:
    if not all(f"{path}.".startswith("google.colab.") for path in paths):
        return node
    names = [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    targets = " = ".join(names).replace("*", "drive = files = output")
    [stand_in] = ast.parse(f"{targets} = __import__('unittest.mock').mock.MagicMock()").body
    for part in ast.walk(stand_in):
        ast.copy_location(part, node)
    return stand_in

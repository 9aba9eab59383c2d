"""Running a notebook in a scratch copy of its folder, so that the original is left alone."""

import contextlib
import os
import shutil
import tempfile
import warnings
from collections import deque
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

CELL_SECONDS = 600
MOST_FILES, MOST_MEGABYTES = 2000, 100  # the notebook may be in a very large folder
# Explorers become pages that step by themselves, and no AI starts a game that nobody watches.
SETTINGS = {"GOMOKU_EDU_EXPORT": "1", "GOMOKU_EDU_BATCH": "1"}


def read_notebook(path: Path) -> Any:
    """The notebook, without the widgets or outputs of an earlier run."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name.")
    text = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # of cell ids, which nbformat repairs
            notebook = nbformat.reads(text.decode("utf-8-sig"), 4)  # type: ignore[no-untyped-call]
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = []
    except Exception as error:  # nbformat has no one error for a damaged file
        raise ValueError("It is not a notebook, or is damaged. Try it in JupyterLab.") from error
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise ValueError(f"It is written in {language}. Only Python notebooks can be exported.")
    notebook.metadata.pop("widgets", None)
    return notebook


def run_copy(notebook: Any, folder: Path, out: Path) -> None:
    """Fill in the notebook's outputs. It can read copies of the files in its folder."""
    started: list[int] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=CRITICAL"],
        on_cell_execute=lambda cell, cell_index: started.append(cell_index + 1),
    )
    # With no folders to look in, "python3" can only mean this interpreter.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        whole = _copy_files(folder, Path(scratch), avoid={out.resolve(), Path(scratch).resolve()})
        try:
            client.execute(cwd=scratch, env=os.environ | SETTINGS)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise ValueError(_explain(error, started, whole)) from error


def _explain(error: Exception, started: list[int], whole: bool) -> str:
    place = f"Cell {started[-1]}" if started else "The notebook"
    if isinstance(error, CellTimeoutError):
        return f"{place} ran for over {CELL_SECONDS} seconds. Give it less to do."
    if not isinstance(error, CellExecutionError):
        return f"{place} stopped Python itself. Try it in JupyterLab."
    advice = "Mend it, or tag it raises-exception to show the error on the page."
    if not whole:
        advice += (
            f" It ran beside only part of its folder, which holds over {MOST_FILES:,} files"
            f" or {MOST_MEGABYTES} MB. If it needs a file, move both to a smaller folder."
        )
    return f"{place} raised {error.ename}: {error.evalue[:300]}\n  {advice}"


def _copy_files(folder: Path, scratch: Path, avoid: set[Path]) -> bool:
    """Copy the folder's files, the nearest first. False means that a limit left some out."""
    waiting, room, seen, whole = deque([folder]), MOST_MEGABYTES * 2**20, 0, True
    while waiting:
        path = waiting.popleft()
        copy = scratch / path.relative_to(folder)
        if (seen := seen + 1) > MOST_FILES:
            return False
        with contextlib.suppress(OSError):  # a file that we cannot read, the notebook cannot either
            if path.is_dir():
                copy.mkdir(exist_ok=True)
                waiting += [each for each in sorted(path.iterdir()) if _wanted(each, avoid)]
            elif (size := path.stat().st_size) > room:
                whole = False
            elif path.is_file():
                shutil.copyfile(path, copy)
                room -= size
    return whole


def _wanted(path: Path, avoid: set[Path]) -> bool:
    if path.name.startswith(".") or path.name == "__pycache__" or path in avoid:
        return False
    return not os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110  (Path.exists can raise)

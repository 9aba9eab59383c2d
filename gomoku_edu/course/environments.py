"""Finding the other Pythons that JupyterLab may be running in, and asking them questions."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

_PROBE = Path(__file__).with_name("doctor_probe.py")


class NoAnswer(Exception):
    """That Python is missing or broken."""


def ask(python: str, *question: str, env: dict[str, str] | None = None) -> dict[str, Any]:
    """Call a function of doctor_probe.py in that Python.

    >>> "gomoku_edu" in ask(sys.executable, "environment")["versions"]
    True
    """
    command = [python, "-c", _PROBE.read_text(encoding="utf-8"), *question]
    # In an empty folder, so that nothing seems installed only because of where we are.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        try:
            done = subprocess.run(
                command, cwd=empty, env=os.environ | (env or {}), stdin=subprocess.DEVNULL,
                capture_output=True, text=True, errors="replace", timeout=180,
            )  # fmt: skip
            return dict(json.loads(done.stdout.splitlines()[-1]))
        except FileNotFoundError:
            raise NoAnswer(f"{python} does not exist") from None
        except subprocess.TimeoutExpired:
            raise NoAnswer("it gave no answer in three minutes") from None
        except OSError as error:
            raise NoAnswer(str(error)) from None
        except (ValueError, IndexError, TypeError):
            raise NoAnswer((done.stderr.strip().splitlines() or ["it crashed"])[-1]) from None


def lab_pythons() -> list[tuple[str, str]]:
    """Each JupyterLab that a user may meet: what to call it, and its Python."""
    labs = [("The JupyterLab that `gomoku-edu lab` starts", sys.executable)]
    labs += [("A JupyterLab that is running now", python) for python in _running_labs()]
    if (script := shutil.which("jupyter-lab")) and (python := python_of(Path(script))):
        labs.append(("The JupyterLab that `jupyter lab` starts", python))
    return labs


def python_of(script: Path) -> str | None:
    """The Python that runs an installed command. Even a Windows .exe holds a #! line."""
    script = script.resolve()
    with suppress(OSError):
        for line in re.findall(rb'#!"?([^\0\r\n"]*python[\w.]*)', script.read_bytes()):
            if Path(python := os.fsdecode(line)).is_file():
                return python
    beside = ("python", "python3", "python.exe", "../python.exe")
    return next((str(path) for name in beside if (path := script.parent / name).is_file()), None)


def _running_labs() -> list[str]:
    """Each of this user's servers leaves a file whose name holds its process number."""
    try:
        import psutil
        from jupyter_core.paths import jupyter_runtime_dir
    except ImportError:  # the check of the packages says so
        return []
    pythons = []
    for file in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        with suppress(psutil.Error, ValueError, IndexError):
            process = psutil.Process(int(file.stem.removeprefix("jpserver-")))
            program, *arguments = process.cmdline()
            if not any("jupyter" in argument for argument in arguments[:3]):
                continue  # the file is stale, and its number has been used again
            script = Path(process.cwd(), arguments[0])
            if script.is_file():
                pythons.append(python_of(script))
            elif python := shutil.which(program, path=process.environ().get("PATH")):
                pythons.append(python if _is_itself(Path(python)) else None)
    return [python for python in pythons if python]


def _is_itself(python: Path) -> bool:
    """On Windows and macOS, an environment's Python may be listed under the system's name."""
    marks = (
        folder / name for folder in python.parents[:2] for name in ("pyvenv.cfg", "conda-meta")
    )
    return sys.platform == "linux" or any(mark.exists() for mark in marks)

"""Running a student's cells in a process of their own, with limits on time and memory."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from gomoku_edu.course.grading.sources import definitions

GRACE = 2.0  # seconds for an interrupted cell to stop, before its process is killed
START_UP = 120.0  # seconds for Python to start on a very busy computer
OVERRUNS = 2  # after this many, the student's extra cells only make their definitions
MAX_REPLY = 20_000_000

STOP = threading.Event()  # set it, and every running job kills its process and gives up


@dataclass(frozen=True)
class Step:
    """A cell to run. Its role is "test", "answer", or "extra" for any other."""

    source: str
    role: str = "extra"


@dataclass
class Outcome:
    """What a cell showed, the line where it failed, and which limit stopped it, if any."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    line: int | None = None
    stopped: str = ""  # "timeout", "memory" or "crash"


@dataclass(frozen=True)
class Job:
    """All that a worker needs, so that it can be on a computer with no copy of the course."""

    student: str
    notebooks: dict[str, list[Step]]
    files: dict[str, bytes]
    environment: dict[str, str]
    seconds: float
    megabytes: int


def run_job(job: Job) -> tuple[str, dict[str, list[Outcome]] | str]:
    """The student, and the outcome of each step; or why the grader itself failed."""
    try:
        with tempfile.TemporaryDirectory(prefix="gomoku-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch, "work")
            folder.mkdir()
            for name, content in job.files.items():
                with suppress(OSError):  # a name that this computer does not allow
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(content)
            runs = {name: _run_steps(job, steps, folder) for name, steps in job.notebooks.items()}
        return job.student, runs
    except Exception as error:
        return job.student, f"{type(error).__name__}: {error}"


def _run_steps(job: Job, steps: list[Step], folder: Path) -> list[Outcome]:
    outcomes: list[Outcome] = []
    history: list[Step] = []  # what a new process must run to catch up
    shell, overruns = None, 0
    try:
        for step in steps:
            if step.role == "extra" and overruns >= OVERRUNS:
                step = Step(definitions(step.source))
            while shell is None or not shell.alive:
                shell = _Shell(job, folder)
                _catch_up(shell, history)
            outcomes.append(outcome := shell.run(step))
            if outcome.stopped:
                overruns += step.role == "extra"
                # What the cell would have defined after its endless loop, others may need.
                step = Step(definitions(step.source), step.role)
                if shell.alive and shell.run(step).stopped:
                    continue
            history.append(step)
    finally:
        if shell is not None:
            shell.kill()
    return outcomes


def _catch_up(shell: "_Shell", history: list[Step]) -> None:
    for step in history.copy():
        if shell.run(step).stopped:
            history.remove(step)
        if not shell.alive:
            return


class _Shell:
    """One process of shell.py, and every process that it starts."""

    def __init__(self, job: Job, folder: Path) -> None:
        self.job, self.alive = job, True
        start = "from gomoku_edu.course.grading.shell import main; main()"
        folder.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", start, str(os.getpid())],
            cwd=folder,
            env=_environment(job, folder.parent),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl+C must reach only the grader, or it would count as the student's error.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.root = psutil.Process(self.process.pid)
        self.family = {self.root}
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        if isinstance(reason := self._wait(START_UP), str):
            advice = "Raise --memory." if reason == "memory" else "Try: gomoku-edu doctor"
            raise RuntimeError(f"Python did not start ({reason}). {advice}")

    def run(self, step: Step) -> Outcome:
        request = {"source": step.source, "test": step.role == "test", "seconds": self.job.seconds}
        assert self.process.stdin
        with suppress(OSError):  # if the process has died, _wait finds out
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        reply = self._wait(self.job.seconds + GRACE)
        if isinstance(reply, str):
            return Outcome([self._explain(reply)], stopped=reply)
        outcome = Outcome(reply.get("outputs", []), reply.get("line"))
        if reply.get("overran"):
            shown = [output for output in outcome.outputs if output["output_type"] != "error"]
            return Outcome([*shown, self._explain("timeout")], outcome.line, "timeout")
        return outcome

    def kill(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self._megabytes()  # finds the newest members of the family
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for member in self.family:
            with suppress(psutil.Error):
                member.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while line := pipe.readline(MAX_REPLY):
                self.replies.put(line)
        self.replies.put(b"")

    def _wait(self, seconds: float) -> dict[str, Any] | str:
        """The next reply. If none comes, kill the process and say why."""
        deadline, reason = time.monotonic() + seconds, ""
        while not reason and not STOP.is_set():
            try:
                return dict(json.loads(self.replies.get(timeout=0.1)))
            except (ValueError, TypeError):
                reason = "crash"
            except queue.Empty:
                if self._megabytes() > self.job.megabytes:
                    reason = "memory"
                elif time.monotonic() > deadline:
                    reason = "timeout"
        self.kill()
        if not reason:
            raise InterruptedError("Grading was stopped.")
        return reason

    def _megabytes(self) -> float:
        with suppress(psutil.Error):
            self.family.update(self.root.children(recursive=True))
        used = 0
        for member in list(self.family):
            try:
                if member.is_running():
                    used += member.memory_info().rss
                else:
                    self.family.discard(member)
            except psutil.Error:
                pass
        return used / 2**20

    def _explain(self, reason: str) -> dict[str, Any]:
        name, message = {
            "timeout": ("TimeoutError", f"Still running after {self.job.seconds:g} seconds."),
            "memory": ("MemoryError", f"Used more than {self.job.megabytes:,} MB of memory."),
            "crash": ("RuntimeError", "Python itself stopped while it ran this cell."),
        }[reason]
        lines = [f"{name}: {message}"]
        return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


def _environment(job: Job, scratch: Path) -> dict[str, str]:
    return {
        **os.environ,
        **job.environment,
        "NBGRADER_EXECUTION": "autograde",
        "IPYTHONDIR": str(scratch),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONHASHSEED": "0",  # sets keep one order, so a regrade gives the same marks
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        # A leftover `%pip install` must not change the instructor's Python.
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
    }

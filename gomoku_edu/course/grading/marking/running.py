"""Running a student's cells in a process of their own, with limits on time and memory."""

import json
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import cache_from_source
from itertools import takewhile
from pathlib import Path
from typing import Any

from gomoku_edu.course.grading.disk import writing_in
from gomoku_edu.course.grading.submissions.sources import definitions
from gomoku_edu.feedback.programs.reference.key import Key
from gomoku_edu.running.guest import MEGABYTE, Clock, Halted, Room, start
from gomoku_edu.running.home import with_own_home

OVERRUNS = 2  # after this many, the student's extra cells only make their definitions

STOP = threading.Event()  # set it, and every running job kills its process and gives up


Output = dict[str, Any]  # in the notebook format


@dataclass
class CellResult:
    """What a cell put out, the line where it failed, and which limit stopped it, if any."""

    outputs: list[Output] = field(default_factory=list)
    line: int | None = None
    stopped: str = ""  # "timeout", "memory" or "crash"
    shown: list[Output] = field(default_factory=list)  # what the student may see in their place

    @property
    def error(self) -> Output:
        return next((each for each in self.outputs if each["output_type"] == "error"), {})


@dataclass(frozen=True)
class CellToRun:
    """A cell to run. Its role is "test", "answer", "given" in the handout, or "extra"."""

    source: str
    role: str = "extra"
    released: str | None = None  # as students were given it, if a part was hidden from them

    def reached_hidden_part(self, result: CellResult) -> bool:
        """Unless it failed in the lines that students were given, assume that it did."""
        if self.released is None:
            return False
        pairs = zip(self.source.split("\n"), self.released.split("\n"), strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return result.line is None or result.line > shared


@dataclass(frozen=True)
class GradingJob:
    """All that a worker needs, so that it can be on a computer with no copy of the course."""

    student: str
    notebooks: dict[str, list[CellToRun]]
    files: dict[str, bytes]
    environment: dict[str, str]
    seconds: float
    megabytes: int
    asked: frozenset[str] = frozenset()  # the names that the student is meant to define
    key: Key | None = None  # if the work is a whole program, to compare with a solution
    main: str = ""  # the name of that program's file


Runs = dict[str, list[CellResult]]  # by notebook


@contextmanager
def shared_bytecode() -> Iterator[dict[str, str]]:
    """Variables for the jobs, so that each module is compiled once and not for every student.

    They are needed only where Python keeps no bytecode beside the package, as in many containers.
    """
    if Path(cache_from_source(__file__)).exists():
        yield {}
        return
    with tempfile.TemporaryDirectory(prefix="gomoku-", ignore_cleanup_errors=True) as folder:
        yield {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}


def run_in_a_new_folder(job: GradingJob) -> Runs:
    limits = Room(job.megabytes * MEGABYTE, environment=_environment(job), stop=STOP)
    with writing_in(tempfile.gettempdir()), with_own_home(limits, job.files) as room:
        return {name: _run_steps(job, steps, room) for name, steps in job.notebooks.items()}


def _run_steps(job: GradingJob, steps: list[CellToRun], room: Room) -> list[CellResult]:
    outcomes: list[CellResult] = []
    history: list[CellToRun] = []  # what a new process must run to catch up
    shell, overruns = None, 0
    try:
        for step in steps:
            if step.role == "extra" and overruns >= OVERRUNS:
                step = CellToRun(definitions(step.source))
            while shell is None or not shell.guest.alive:
                shell = _Shell(job, room)
                _catch_up(shell, history)
            outcomes.append(outcome := shell.run(step))
            if outcome.stopped:
                overruns += step.role == "extra"
                # What the cell would have defined after its endless loop, others may need.
                step = CellToRun(definitions(step.source), step.role)
                if shell.guest.alive and shell.run(step).stopped:
                    continue
            history.append(step)
    finally:
        if shell is not None:
            shell.guest.close()
    return outcomes


def _catch_up(shell: "_Shell", history: list[CellToRun]) -> None:
    for step in history.copy():
        if shell.run(step).stopped:
            history.remove(step)
        if not shell.guest.alive:
            return


class _Shell:
    """One process of shell.py, and every process that it starts."""

    def __init__(self, job: GradingJob, room: Room) -> None:
        assert room.folder
        room.folder.mkdir(parents=True, exist_ok=True)  # an earlier cell may have removed it
        self.job, self.guest = job, start("gomoku_edu.course.grading.marking.shell:Notebook", room)

    def run(self, step: CellToRun) -> CellResult:
        job, clock = self.job, Clock(self.job.seconds, interrupts=True)
        try:
            reply = self.guest.ask(clock, "run", step.source, step.role, job.asked, job.seconds)
        except Halted as halted:
            return CellResult([self._explain(halted.reason)], stopped=halted.reason)
        outputs, line = json.loads(reply)
        if clock.rang:
            shown = [output for output in outputs if output["output_type"] != "error"]
            return CellResult([*shown, self._explain("timeout")], line, "timeout")
        return CellResult(outputs, line)

    def _explain(self, reason: str) -> Output:
        name, message = {
            "timeout": ("TimeoutError", f"Still running after {self.job.seconds:g} seconds."),
            "memory": ("MemoryError", f"Used more than {self.job.megabytes:,} MB of memory."),
            "crash": ("RuntimeError", "Python itself stopped while it ran this cell."),
        }[reason]
        lines = [f"{name}: {message}"]
        return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


def _environment(job: GradingJob) -> dict[str, str]:
    return {
        **job.environment,
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        # A leftover `%pip install` must not change the instructor's Python.
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
    }

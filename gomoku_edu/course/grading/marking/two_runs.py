"""A job's two runs: one for the marks, and one with no hidden test or secret for the page.

An answer can print a test that has run, by `%history` or a cache of its own arguments, and in too
many ways to forbid. But it cannot print what its process was never given.
"""

import os
import re
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gomoku_edu.course.assignments.seeds import SECRET_VARIABLE
from gomoku_edu.course.grading.disk import DiskFullError, need_room
from gomoku_edu.course.grading.marking.programs import run_program
from gomoku_edu.course.grading.marking.running import (
    CellResult,
    CellToRun,
    GradingJob,
    Runs,
    run_in_a_new_folder,
)
from gomoku_edu.course.grading.submissions.sources import definitions

_PRIVATE_VARIABLE = re.compile("SECRET|TOKEN|PASSW|CREDENTIAL|KEY", re.IGNORECASE)
_FULL_PATH = re.compile(r"""(?:^|(?<=[\s"'=>]))(?:/|[A-Za-z]:[\\/])[^\s"'{}]+""")


def run_job(job: GradingJob) -> tuple[str, Runs | Exception]:
    """The student, and the result of each cell; or why the grader itself failed."""
    try:
        try:
            if job.key:  # then no student's code meets a test's source or the secret
                return job.student, run_program(job, job.key)
            began = time.time()
            return job.student, _with_what_is_shown(job, run_in_a_new_folder(job), began)
        finally:  # on a full disk, neither a result nor an error says anything about the student
            need_room(tempfile.gettempdir())
    except DiskFullError as error:
        return job.student, error
    except Exception as error:
        return job.student, RuntimeError(f"{type(error).__name__}: {error}")


def _with_what_is_shown(job: GradingJob, runs: Runs, began: float) -> Runs:
    """Fill in `shown`, by running the cells up to the last whose outputs go on the page."""
    cells = [step for steps in job.notebooks.values() for step in steps]
    secrets = job.environment.get(SECRET_VARIABLE) or any(c.released is not None for c in cells)
    notebooks: dict[str, list[CellToRun]] = {}
    for name, steps in job.notebooks.items():
        for number, (step, result) in enumerate(zip(steps, runs[name], strict=True)):
            if not secrets:
                result.shown = result.outputs
            elif result.stopped:
                result.shown = [result.error]  # which is in our own words
            elif _goes_on_the_page(step, result):
                notebooks[name] = list(map(_as_released, steps[: number + 1], runs[name]))
    if notebooks and not _may_have_left_a_file(job, began):
        names = filter(_PRIVATE_VARIABLE.search, [*os.environ, *job.environment])
        environment = job.environment | dict.fromkeys(names, "")
        public = run_in_a_new_folder(replace(job, notebooks=notebooks, environment=environment))
        for name, results in public.items():
            for first, second in zip(runs[name], results, strict=False):
                if not first.stopped and first.error.get("ename") == second.error.get("ename"):
                    first.shown = second.outputs  # or else it would not explain the mark
    return runs


def _may_have_left_a_file(job: GradingJob, began: float) -> bool:
    """A log under a full path, such as /tmp/log.txt, would carry the first run into the second."""
    code = [step.source for steps in job.notebooks.values() for step in steps]
    code += [
        data.decode(errors="replace") for name, data in job.files.items() if name.endswith(".py")
    ]
    for path in map(Path, _FULL_PATH.findall("\n".join(code))):
        for place in filter(lambda each: each.name, (path, path.parent)):
            with suppress(OSError, ValueError):
                if place.stat().st_mtime >= began - 2:  # some disks keep only even seconds
                    return True
    return False


def _goes_on_the_page(step: CellToRun, result: CellResult) -> bool:
    """An answer's outputs do, and those of a visible test that was tried and may have failed."""
    if result.error.get("ename") == "NotImplementedError":
        return False
    if step.role != "test":
        return step.role == "answer" and bool(result.outputs)
    kinds = {each.get("name", each["output_type"]) for each in result.outputs}
    may_have_lost = kinds & {"error", "stderr", "execute_result"}
    return bool(may_have_lost) and not step.reached_hidden_part(result)


def _as_released(step: CellToRun, result: CellResult) -> CellToRun:
    source = step.source if step.released is None else step.released
    return CellToRun(definitions(source) if result.stopped else source, step.role)

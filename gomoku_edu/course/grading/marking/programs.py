"""Marking a whole program by an answer key. Each function's report is its test cell's output."""

from pathlib import Path

from gomoku_edu.course.assignments.seeds import SECRET_VARIABLE
from gomoku_edu.course.grading.marking.leniency import FIRST_CELL
from gomoku_edu.course.grading.marking.running import STOP, CellResult, GradingJob, Output, Runs
from gomoku_edu.course.grading.submissions.programs import function_tested, readable
from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.diagnosis.page import program_page
from gomoku_edu.feedback.programs.loading.source import read_program
from gomoku_edu.feedback.programs.reference.comparing import compare
from gomoku_edu.feedback.programs.reference.key import Key
from gomoku_edu.feedback.programs.report import Request, word_verdict
from gomoku_edu.feedback.programs.verdict import Example, Untestable, Verdict
from gomoku_edu.running.guest import MEGABYTE, Room
from gomoku_edu.running.home import with_own_home

LINE_SECONDS = 3  # for the line in a student's first wrong function. No mark depends on it.


def run_program(job: GradingJob, key: Key) -> Runs:
    runs: Runs = {}
    for name, steps in job.notebooks.items():
        code = [it.source for it in steps if it.role != "test" and it.source != FIRST_CELL]
        verdicts, request = _verdicts(job, key, "\n".join(code)) if steps else ({}, Request())
        runs[name] = [
            _result(verdicts[function_tested(it.source)], request)
            if it.role == "test"
            else CellResult()
            for it in steps
        ]
    return runs


def _verdicts(job: GradingJob, key: Key, text: str) -> tuple[dict[str, Verdict], Request]:
    """A line that Python cannot read costs only the function that it is in."""
    mended, errors = readable(text)
    limits = Room(
        job.megabytes * MEGABYTE, environment=job.environment | {SECRET_VARIABLE: ""}, stop=STOP
    )
    with with_own_home(limits, job.files | {job.main: mended.encode()}) as room:
        assert room.folder
        file, request = str(room.folder / job.main), Request()
        try:
            program = read_program(Path(file))
            request.sources = dict(program.sources)
            *_, whole = compare(program, key, room, job.seconds, LINE_SECONDS)
            assert isinstance(whole, Verdict)
            verdicts = whole.functions
        except Untestable as error:
            verdicts = {
                it.name: Verdict(obstacle=error.sentence, line=error.where) for it in key.tasks
            }
    request.sources[file] = text
    for name, verdict in verdicts.items():
        error_there = errors.get(name.rpartition(".")[2]) or errors.get("")
        if error_there and verdict.mistake == "missing-function":
            where = CodeLine(file, error_there.lineno or 1, "<module>")
            sentence = f"Python cannot read line {where.line}: {error_there.msg}."
            verdicts[name] = Verdict(obstacle=sentence, line=where, mistake="syntax-error")
    return verdicts, request


def _result(verdict: Verdict, request: Request) -> CellResult:
    if not (verdict.failure or verdict.obstacle):
        return CellResult(line=1)
    failure = verdict.failure or Example(verdict.obstacle)
    page = {"text/html": program_page(word_verdict(verdict, request), None, 0), "text/plain": " "}
    said = f"{failure.sentence}\n{failure.call}".strip().replace("Mistake: ", "mistake: ")
    outputs: list[Output] = [
        {"output_type": "display_data", "data": page, "metadata": {}},
        {
            "output_type": "error",
            "ename": "AssertionError",
            "evalue": f"{said}\nMistake: {verdict.mistake or 'untested'}",
            "traceback": ["The check did not pass. Its report is just above."],
        },
    ]
    return CellResult(outputs, line=1, shown=outputs)

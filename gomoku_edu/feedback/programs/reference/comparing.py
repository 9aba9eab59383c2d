"""Having one guest learn from the reference, and others judge the program by what it learnt."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from gomoku_edu.feedback.checks.process import MAX_MEMORY
from gomoku_edu.feedback.programs.loading.source import Program, read_program
from gomoku_edu.feedback.programs.reference.key import Key
from gomoku_edu.feedback.programs.verdict import Untestable, Verdict
from gomoku_edu.files import FilePath
from gomoku_edu.running.guest import Clock, Halted, Room, start

LEARNER = "gomoku_edu.feedback.programs.reference.learning:Learner"
JUDGE = "gomoku_edu.feedback.programs.reference.judging:Judge"
SECONDS = 60  # for each step of the learning
_HALTS = {
    "timeout": "was still running when its time was up",
    "memory": "used too much memory, and was stopped",
    "crash": "ended the Python that it ran in",
}
_learnt: dict[tuple[object, ...], Key] = {}  # so that a second check starts at once


def learn(path: FilePath, call: str, seed: str, modules: Path | None = None) -> Iterator[str | Key]:
    """Progress, and then the key. It raises ValueError if the fault is the reference's.

    `modules` is the one folder from which it may import files, if that is not its own.
    """
    try:
        reference = read_program(Path(path), modules)
        for file in map(Path, reference.sources.keys() - {reference.file}):
            if modules and not file.is_relative_to(modules):
                raise Untestable(
                    f"It imports {file.name}. If students are to have that file, put it in "
                    f"{modules} first. If not, move its code into the solution."
                )
        if (asked := (*reference.sources.items(), call, seed)) not in _learnt:
            with start(LEARNER, Room(MAX_MEMORY, folder=Path(reference.file).parent)) as guest:
                for item in guest.ask_each(Clock(SECONDS), "examine", reference, call, seed):
                    if isinstance(item, Untestable):
                        raise item
                    yield item if isinstance(item, str) else "Learnt"
            _learnt[asked] = item
        yield _learnt[asked]
        return
    except Untestable as error:
        why = error.sentence
    except Halted as halted:
        why = f"It {_HALTS[halted.reason]}."
    raise ValueError(
        f"The fault is in the reference, {Path(path).name}, and not in a student's program. {why}"
    )


def compare(
    program: Program, key: Key, room: Room, seconds: float, line_seconds: float
) -> Iterator[str | Verdict]:
    """Progress, and then the verdict. Each function has the seconds, and a new guest if need be."""
    found: dict[str, Verdict] = {}
    while waiting := [task.name for task in key.tasks if task.name not in found]:
        running = ""
        try:
            with start(JUDGE, room) as guest:
                for name, news in guest.ask_each(
                    Clock(seconds), "examine", program, key, found, line_seconds
                ):
                    running = name
                    if isinstance(news, Verdict):
                        found[name] = news
                    else:
                        yield news
        except Halted as halted:
            who = f"`{running}`" if running else "Your program"
            stopped = Verdict(obstacle=f"{who} {_HALTS[halted.reason]}.", mistake=halted.reason)
            found = dict.fromkeys([running] if running else waiting, stopped) | found
    yield _whole({task.name: found[task.name] for task in key.tasks}, key)


def _whole(functions: dict[str, Verdict], key: Key) -> Verdict:
    """The first wrong function's verdict, or else the first untested one's, with all the others."""
    verdicts = list(functions.values())
    first = max([*verdicts, Verdict()], key=lambda it: (bool(it.failure), bool(it.obstacle)))
    left_out = [f"`{name}`: {why}" for name, why in key.unasked.items()]
    if left_out and not (first.failure or first.obstacle):
        first = Verdict(obstacle="The reference has a function that could not be compared.")
    return replace(
        first,
        functions=functions,
        assumed=["The reference is right. Any move is right that it values as highly as its own."],
        tried=[],
        not_tested=[*(line for it in verdicts for line in it.not_tested), *left_out],
    )


def check_against(
    program: Program, path: FilePath, call: str, seed: str, seconds: float
) -> Generator[str | Verdict, None, None]:
    """The branch of `check_program` that has a reference."""
    for key in learn(path, call, seed):
        yield key if isinstance(key, str) else "Loading your program"
    assert isinstance(key, Key)
    if key.program.file in program.sources.keys() - {program.file}:
        yield Verdict(obstacle="Your program imports the reference. Write the functions yourself.")
    else:
        room = Room(MAX_MEMORY, folder=program.folder)
        yield from compare(program, key, room, seconds / 2, seconds / 2)

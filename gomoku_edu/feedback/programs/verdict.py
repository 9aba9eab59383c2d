"""What `check_program` found. It is plain data, as it crosses between processes."""

from dataclasses import dataclass, field
from typing import Any

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.tracing.snapshot import Grid

Cell = tuple[int, int]  # a row and a column of a Grid


class Untestable(Exception):
    """The program cannot be judged. The sentence names the cause and the remedy."""

    def __init__(self, sentence: str, where: CodeLine | None = None) -> None:
        super().__init__(sentence)
        self.sentence, self.where = sentence, where


@dataclass
class Diagram:
    """A board in the student's own marks, with "." for an empty cell."""

    grid: Grid
    caption: str = ""
    played: Cell | None = None  # the program's move
    better: Cell | None = None  # a right one
    marked: tuple[Cell, ...] = ()  # cells that the sentence speaks of, such as a winning line
    rows: tuple[str, ...] = ()  # what the program calls each row and column, if it names them
    cols: tuple[str, ...] = ()


@dataclass
class Example:
    """One thing that the program does wrongly, which the student can repeat."""

    sentence: str  # "Here your program plays (0, 1), and X then wins. (2, 0) draws."
    call: str = ""  # lines to paste below the program; the last one is the call
    diagrams: tuple[Diagram, ...] = ()
    position: Any = None  # in the program's own representation, made only of library types
    frames: tuple[CodeLine, ...] = ()  # if it crashed
    printed: str = ""


@dataclass
class Verdict:
    """With a `failure` it is wrong, with an `obstacle` it is untested, and otherwise it passed."""

    failure: Example | None = None
    obstacle: str = ""
    mistake: str | None = None
    call: str = ""  # the example that the check started from
    suggested: str = ""  # with an obstacle: a call to offer, which the report shows how to give
    tried: list[str] = field(default_factory=list)  # sentences: what was tested
    assumed: list[str] = field(default_factory=list)  # such as "Three in a row wins."
    not_tested: list[str] = field(default_factory=list)
    function: CodeLine | None = None  # the `def` of the function at fault
    alone: Example | None = None  # what that function does wrongly when it is called alone
    line: CodeLine | None = None  # the line at fault, or the obstacle's
    did: str = ""  # what that line did
    step: str = ""  # the first step of the failing search that breaks a rule of minimax
    trace: str = ""  # that search as a Trace's JSON; after a pass, a small one that went right
    trace_step: int | None = None  # where to open it
    functions: dict[str, "Verdict"] = field(default_factory=dict)  # each one's, with a reference

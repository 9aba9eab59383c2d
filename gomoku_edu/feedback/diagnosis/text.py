"""A report as plain text."""

from textwrap import fill, indent

from gomoku_edu.feedback.diagnosis.wording import Part, ReportText
from gomoku_edu.feedback.programs.verdict import Cell, Diagram

WIDTH = 96
PLAYED, BETTER = "your program's move", "a right move"


def as_text(words: ReportText) -> str:
    if words.notes:
        parts = [_part(part) for row in words.rows for part in row]
        parts += [
            _part(Part(label, "prose", "\n".join(each))) for label, each in words.notes.items()
        ]
        parts += [f"Mistake: {mistake}" for mistake in words.mistakes]
    else:
        parts = [] if words.passed else _about_a_function(words)
    return "\n\n".join(filter(None, [words.headline, *parts]))


def _about_a_function(words: ReportText) -> list[str]:
    crash = f"{_filled(words.sentence)}\n" if words.crashed else ""
    parts = [
        words.code,
        Part("What the marked line did", "prose", words.did),
        Part("What happened", "code", "" if crash else words.sentence),
        Part("The wrapper", "code", words.wrapper),
        Part("How the right value adds up", "code", words.working),
        Part("First wrong step", "prose", words.step.sentence if words.step else ""),
        Part("Where (the latest call is last)", "code", words.lines),
        Part("It printed", "code", words.printed),
        Part("To mend after that", "code", words.also),
    ]
    return [
        f"{words.title}\n{_block(crash + _filled(words.advice))}",
        *map(_part, parts[:2]),
        words.call and f"Smallest failing case: {words.call}\n{_block(words.position)}",
        *map(_part, parts[2:]),
        f"Mistake: {next(iter(words.mistakes), 'unknown')}",
    ]


def _part(part: Part) -> str:
    """Whatever the student's code wrote is indented, so it cannot pass for the last line."""
    label, kind, content = part
    if not content or kind == "title":
        return content or ""
    if kind == "listing":
        content = "\n".join(
            f"{'→' if marked else ' '} {n:>3}  {text}" for n, text, marked in content
        )
    elif kind != "code":
        content = board_text(content) if kind == "board" else _filled(content)
    return f"{label}:\n" * bool(label) + _block(content)


def board_text(diagram: Diagram) -> str:
    """The board, with brackets round the cells that matter.

    >>> print(board_text(Diagram((("X", "."), (".", "O")), played=(0, 1), rows=("a", "b"))))
    a   X  [.]
    b   .   O
    [ ] your program's move
    """
    around: dict[Cell | None, str] = dict.fromkeys(diagram.marked, "**")
    around |= {diagram.better: "()", diagram.played: "[]"}
    table = [
        [mark.join(around.get((row, col), "  ")) for col, mark in enumerate(marks)]
        for row, marks in enumerate(diagram.grid)
    ]
    table += [[f" {name} " for name in diagram.cols]] if diagram.cols else []
    width = max((len(cell) for row in table for cell in row), default=0)
    margin = max((len(name) + 2 for name in diagram.rows), default=0)
    names = [*diagram.rows, *[""] * len(table)]
    lines = [
        (name.ljust(margin) + " ".join(cell.center(width) for cell in row)).rstrip()
        for name, row in zip(names, table, strict=False)
    ]
    key = [diagram.caption, diagram.played and f"[ ] {PLAYED}", diagram.better and f"( ) {BETTER}"]
    return "\n".join([*lines, "   ".join(filter(None, key))]).rstrip()


def _filled(text: str) -> str:
    return "\n".join(fill(line, WIDTH) for line in text.splitlines())


def _block(text: str) -> str:
    return indent(text, "    ")

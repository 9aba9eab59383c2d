"""A `.py` file as a notebook: each part goes to the question that asks for what it defines."""

import ast
import re
import warnings
from dataclasses import replace
from itertools import pairwise

from gomoku_edu.course.grading.submissions.reading import MAX_CELLS, Cell, clean
from gomoku_edu.course.grading.submissions.repair import Original
from gomoku_edu.course.grading.submissions.sources import UNREADABLE, names_bound

_TOP_LEVEL = re.compile(r"(def|class|async def|import|from) |@|\w+ *=|# ?%%|# In\[")
_DEFINED = re.compile(r"^(?:def |class |(?=\w+ *=))(\w+)", re.MULTILINE)


def names_asked(originals: list[Original]) -> dict[str, set[str]]:
    """For each answer in code, the names that it must define for the rest of the handout."""
    rest = "\n".join(original.source for original in originals if original.kind == "code")
    mentioned = set(re.findall(r"\w+", rest))
    return {
        original.name: mentioned & (names_bound(original.solution) | names_bound(original.released))
        for original in originals
        if original.is_answer and original.kind == "code"
    }


def as_cells(text: str, originals: list[Original]) -> list[Cell]:
    """The cells that open the handout, then the script, and then the handout's tests.

    Each statement runs as a cell, so that a fault in one costs only the question that needs it.
    """
    asked = names_asked(originals)

    def question(piece: str) -> str:
        defined = names_bound(piece) or set(_DEFINED.findall(piece))
        return next((name for name, names in asked.items() if names & defined), "")

    statements = filter(str.strip, pieces(clean(text)))
    script = [Cell("code", piece.strip("\n"), question(piece)) for piece in statements]
    if len(script) > MAX_CELLS:
        raise ValueError(f"it has more than {MAX_CELLS:,} statements")
    last = {cell.name: number for number, cell in enumerate(script)}
    script = [c if last[c.name] == n else replace(c, name="") for n, c in enumerate(script)]
    first_answer = next((n for n, original in enumerate(originals) if original.is_answer), 0)
    before, after = [], []
    for number, original in enumerate(originals):
        if original.name in last:
            continue
        if original.name in asked or number < first_answer:  # a stub must not replace the script's
            before.append(Cell(original.kind, original.released, original.name))
        else:  # an empty written answer waits for a person: it may be in the script's comments
            source = "" if original.is_answer else original.released
            after.append(Cell(original.kind, source, original.name))
    return before + script + after


def pieces(text: str) -> list[str]:
    r"""The top-level statements, each with the comments above it.

    >>> pieces("a = 1\n# Two\ndef b(:\n    pass\nc = 3")
    ['a = 1\n# Two', 'def b(:\n    pass', 'c = 3']
    """
    lines = re.split(r"\r\n?|\n", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            cuts = [statement.end_lineno or 0 for statement in ast.parse(text).body][:-1]
    except UNREADABLE:  # then go by the margin
        starts = (n for n, line in enumerate(lines) if _TOP_LEVEL.match(line))
        cuts = [n for n in starts if n and not lines[n - 1].startswith("@")]
    return ["\n".join(lines[a:b]) for a, b in pairwise([0, *cuts, len(lines)]) if a < b]

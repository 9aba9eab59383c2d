"""A `.py` file as the one answer of an assignment that asks for a whole program."""

import re
import warnings

from gomoku_edu.course.grading.submissions.reading import Cell, clean
from gomoku_edu.course.grading.submissions.repair import Original
from gomoku_edu.course.grading.submissions.scripts import pieces
from gomoku_edu.course.grading.submissions.sources import UNREADABLE

ANSWER = "gomoku-program"  # the name of its cell
_STUB = r'''[^:]*:\s*(("""|\'\'\')(?:(?!\2).)*\2\s*)?raise NotImplemented'''


def function_tested(source: str) -> str:
    found = re.match(r"# Your `([\w.]+)` is compared", source)
    return found[1] if found else ""


def as_program(text: str, originals: list[Original]) -> list[Cell]:
    return [
        Cell(o.kind, clean(text) if o.name == ANSWER else o.released * (not o.is_answer), o.name)
        for o in originals
    ]


def written(text: str, originals: list[Original], modules: dict[str, str]) -> int:
    """How many of the asked functions it has, with those of the modules that it takes names from.

    A file that only imports them all, as a test of the student's does, has none.
    """
    names = {function_tested(o.source).rpartition(".")[2] for o in originals} - {""}

    def defined(code: str) -> set[str]:
        heads = (rf"\bdef {name}\b(?!{_STUB})" for name in names)
        return {head for head in heads if re.search(head, code, re.DOTALL)}

    imported = re.findall(r"^from (\w+) import", text, re.MULTILINE)
    own = defined(text)
    return len(own and own.union(*(defined(modules.get(name, "")) for name in imported)))


def readable(text: str) -> tuple[str, dict[str, SyntaxError]]:
    r"""The text without what Python cannot read, and the error in each function that this loses.

    >>> text, errors = readable("def f(:\n    pass\ndef g(): pass")
    >>> text, errors["f"].lineno
    ('\n\ndef g(): pass', 1)
    """
    kept, errors, line = list[str](), dict[str, SyntaxError](), 0
    for piece in pieces(text):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile("\n" * line + piece, "", "exec", dont_inherit=True)
        except UNREADABLE as error:
            found = error if isinstance(error, SyntaxError) else SyntaxError("it is too tangled")
            errors |= dict.fromkeys(re.findall(r"\bdef (\w+)", piece) or [""], found)
            piece = "\n" * piece.count("\n")
        kept.append(piece)
        line += piece.count("\n") + 1
    return "\n".join(kept), errors

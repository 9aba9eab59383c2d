"""A forfeit's reason, fit for a page that the whole class reads."""

import re

_CELL = re.compile(r"Location\(row=(-?\d+), col=(-?\d+)\)")
_PLACE = re.compile(r" \(in [\w<>]+, line \d+\)$")
_PATH = r"[/\\][\w.~]"
_PUNCTUATION = r"[={#\n]|;$|&&|\|\||\+\+|->|\"\"\"|'''|[\w)\]]\[|\w\((?!s?\))"
_STATEMENT = r"(^|: | ['\"]) *(assert|class|def|elif|for|from|if|import|raise|return|while|with) "
_PRIVATE = re.compile("|".join([_PATH, _PUNCTUATION, _STATEMENT, r"\bself\.|\bTraceback\b"]))


def public_reason(fault: str) -> str:
    """The reason, up to any part of an error's message that looks like code or a file's path.

    >>> public_reason("raised ZeroDivisionError: division by zero (in next_move, line 7)")
    'raised ZeroDivisionError: division by zero (in next_move, line 7)'
    >>> public_reason("raised ValueError: bad line: best = max(scores) (in next_move, line 7)")
    'raised ValueError: bad line … (in next_move, line 7)'
    """
    said = _CELL.sub(r"(\1, \2)", _PLACE.sub("", fault))
    if private := _PRIVATE.search(said):
        before = said[: private.end()]
        end = max(before.rfind(": "), before.rfind(". "))
        said = f"{before[:end] if end > 0 else before.rpartition(' ')[0]} …"
    return said + "".join(_PLACE.findall(fault))

"""CSV files that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """The table, after a byte-order mark, which Excel needs for accents.

    A spreadsheet would run text that starts like a formula, so such text gets a quote.

    >>> csv_text(["name", "mark"], [["=1+1", -0.5]])[1:].split()
    ['name,mark', "'=1+1,-0.5"]
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in [header, *rows])
    return "\ufeff" + text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value

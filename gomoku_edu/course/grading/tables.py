"""A CSV file as platforms and spreadsheets save it: reading it, and changing cells in a copy."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gomoku_edu.files import decode

MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class Row:
    line: int  # where it starts, from 1
    text: str  # as it stands in the file
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """The cell without stray spaces, or "" if there is none."""
        if column is None or column >= len(self.cells):
            return ""
        value = unicodedata.normalize("NFC", self.cells[column])
        return re.sub(r'^="(.*)"$', r"\1", " ".join(value.split()))  # ="007" keeps zeros in Excel

    @property
    def values(self) -> list[str]:
        return [self[column] for column in range(len(self.cells))]

    @property
    def keys(self) -> list[str]:
        """The cells as headings: in lower case, and without spaces or punctuation."""
        return [re.sub(r"[\W_]", "", value.casefold()) for value in self.values]


@dataclass(frozen=True)
class CsvFile:
    path: Path
    rows: list[Row]  # the whole file
    heading: Row | None
    delimiter: str
    encoding: str  # for a copy
    newline: str
    guessed: bool  # it is not Unicode, so its accents may be misread

    @property
    def body(self) -> list[Row]:
        start = self.heading.line if self.heading else 0
        return [row for row in self.rows if row.line > start and any(row.values)]

    def with_cells(self, values: dict[int, dict[int, str]]) -> bytes:
        """The file again, with new values: by the line where a row starts, and then by column."""
        text = io.StringIO(newline=self.newline)
        for row in self.rows:
            if row.line not in values:
                text.write(row.text)
                continue
            cells = row.cells + [""] * (max(values[row.line]) + 1 - len(row.cells))
            cells = [values[row.line].get(column, cell) for column, cell in enumerate(cells)]
            quoted = row.text.count('"') >= 2 * len(row.cells)  # as Blackboard quotes every cell
            writer = csv.writer(
                text,
                delimiter=self.delimiter,
                quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL,
                lineterminator="\n",
            )
            writer.writerow(cells)
        return text.getvalue().encode(self.encoding, "replace")


def read_table(path: Path, likeness: Callable[[Row], int]) -> CsvFile:
    """Read the file with the delimiter that gives the best headings, as `likeness` scores them.

    If no row scores above 0, the table has no heading.
    """
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB, which is too large.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is a spreadsheet. Save it as CSV, and give that file.")
    lines = io.StringIO(decode(data)).readlines()
    readings = {delimiter: _rows(lines, delimiter) for delimiter in ",;\t|"}
    # A title may stand above the headings.
    choices = [(delimiter, row) for delimiter, rows in readings.items() for row in _top(rows)]
    delimiter, heading = max(choices, key=lambda choice: likeness(choice[1]), default=(",", None))
    if heading is None or not likeness(heading):
        widths = {d: sum(any(row.values[1:]) for row in rows) for d, rows in readings.items()}
        delimiter, heading = max(widths, key=widths.__getitem__), None
    for row in readings[delimiter]:
        _check_quotes(row, delimiter)
    newline = "\r\n" if b"\r" in data else "\n"
    encoding = _encoding_for_a_copy(data)
    guessed = "\ufffd" in data.decode(encoding, "replace")
    return CsvFile(path, readings[delimiter], heading, delimiter, encoding, newline, guessed)


def _top(rows: list[Row]) -> list[Row]:
    return [row for row in rows[:200] if any(row.values)][:20]


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    csv.field_size_limit(MAX_BYTES)  # Moodle puts a whole online answer in one cell
    reader, rows, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 0
    for cells in reader:
        rows.append(Row(start + 1, "".join(lines[start : reader.line_num]), cells))
        start = reader.line_num
    return rows


def _check_quotes(row: Row, delimiter: str) -> None:
    """A quote that is left open swallows the lines below it."""
    if any("\n" in cell for cell in row.cells) or row.text.count('"') % 2:
        lines = io.StringIO(row.text)
        try:
            list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise ValueError(
                f'line {row.line} opens a quote (") and does not close it. Close it, or delete it.'
            ) from None


def _encoding_for_a_copy(data: bytes) -> str:
    """Platforms take back what they gave, which is Unicode, with or without a byte-order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"

"""From a game file's bytes to its text, whatever encoding it has or claims to have."""

import codecs
import re
from contextlib import suppress

from gomoku_edu.records.sgf_syntax import is_sgf, main_lines
from gomoku_edu.records.written import CUT_OFF, FileFault

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DECLARED = re.compile(
    rb"CA\[(shift.jis|big5|euc-kr|koi8-r|windows-125\d|iso-8859-\d\d?)\]", re.IGNORECASE
)


def decode(data: bytes) -> str:
    """The text, with plain line breaks.

    >>> decode("h8\\r\\ni9".encode("utf-16"))
    'h8\\ni9'
    """
    if wide := _wide_encoding(data):
        try:
            return _tidy(data.decode(wide))
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(wide, errors="replace").count("\n") + 1
            raise FileFault(line, f"a character is broken. {CUT_OFF}") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    with suppress(UnicodeDecodeError):
        return _tidy(data.decode("utf-8"))
    # Half of a GBK character can look like "]" or "\", and GBK can mistake "é]" for one
    # character. The wrong encoding breaks the SGF or swallows part of it, so keep the fullest.
    return max(_older_readings(data), key=_properties_read)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if re.match(rb"(?:[^\0]\0){2}", data):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", data) else None


def _older_readings(data: bytes) -> list[str]:
    """The data in each likely encoding, the likeliest first."""
    chinese = re.search(rb"[\x80-\xff]{2}", data)
    encodings = ["gb18030", "cp1252"] if chinese else ["cp1252", "gb18030"]
    if declared := _DECLARED.search(data):
        encodings.insert(0, declared[1].decode("latin-1"))
    readings = []
    for encoding in encodings:
        with suppress(LookupError):
            readings.append(_tidy(data.decode(encoding, errors="replace")))
    return readings


def _properties_read(text: str) -> int:
    try:
        return sum(len(properties) for _, properties in main_lines(text)) if is_sgf(text) else 0
    except FileFault:
        return -1


def _tidy(text: str) -> str:
    """Drop what no one can see: byte-order marks, zero-width spaces, and old end-of-file marks."""
    text = re.sub("[\ufeff\u200b]", "", text).rstrip("\x1a\0")
    return re.sub("\r\n?|[\x85\u2028\u2029]", "\n", text)

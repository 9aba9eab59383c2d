"""Dates and lengths of time as platforms write them, in their user's language."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

from babel import Locale
from babel.units import format_unit

LANGUAGES = "en de fr es nl it pt ca gl pl cs sk sl hu ro sv da nb fi et el ru uk tr id ja zh ko"
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_WORD = re.compile(r"[^\W\d_]+")
_CLOCK = re.compile(r"(?<!\d)(\d\d?)[^\d,]{0,3}?(\d\d)(?::\d\d)?\D*$")  # 9:05, 9h05 or 905


def read_date(text: str) -> datetime | None:
    """A date with a time of day. None if it is unclear, as 01/02/2026 is.

    >>> print(read_date("Dienstag, 3. März 2026, 14:05"), read_date("Mar 3, 2026 1205 AM"))
    2026-03-03 14:05:00 2026-03-03 00:05:00
    """
    if not (clock := _CLOCK.search(text := text.casefold())):
        return None
    hour, date = int(clock[1]), text[: clock.start()]
    if half := re.search(r"(?<![a-z])([ap])\.? ?m\b", clock[0]):
        hour = hour % 12 + 12 * (half[1] == "p")
    numbers, words = [int(number) for number in re.findall(r"\d+", date)], _WORD.findall(date)
    with suppress(ValueError, OverflowError):
        if len(numbers) == 2:
            [month] = _named(words, _months("wide")) or _named(words, _months("abbreviated"))
            numbers = [max(numbers), month, min(numbers)]
        year, month, day = numbers
        return datetime(year, month, day, hour, int(clock[2])) if year > 1999 else None
    return None


def read_duration(text: str) -> timedelta | None:
    """
    >>> print(read_duration("2 Tage 3 Stunden zu spät"), "/", read_duration("3 mins 31 secs late"))
    2 days, 3:00:00 / 0:03:31
    """
    seconds = 0
    for number, word in re.findall(rf"(\d{{1,4}}) ?({_WORD.pattern})", text.casefold()):
        units = _named([word], _units("long")) or _named([word], _units("short")) or _alike(word)
        if len(units) != 1:
            return None
        seconds += int(number) * units.pop()
    return timedelta(seconds=seconds) if seconds else None


def _named(words: list[str], names: dict[str, set[int]]) -> set[int]:
    return {number for word in words for number in names.get(word, ())}


def _alike(word: str) -> set[int]:
    """The units whose names start as this word does: it may be shortened, or declined."""
    names = _units("long")
    alike = [n for n in names if len(os.path.commonprefix([n, word])) >= min(3, len(n))]
    return _named(alike, names)


@cache
def _months(width: str) -> dict[str, set[int]]:
    names = defaultdict(set)
    for language in LANGUAGES.split():
        for forms in Locale(language).months.values():
            for number, name in forms[width].items():
                names[name.casefold().split()[-1].strip(".")].add(number)
    return names


@cache
def _units(width: str) -> dict[str, set[int]]:
    names = defaultdict(set)
    for language in LANGUAGES.split():
        for unit, seconds in SECONDS.items():
            for count in (1, 2, 3, 5):  # some languages have several plurals
                text = format_unit(count, f"duration-{unit}", width, locale=language)  # type: ignore[arg-type]
                names["".join(_WORD.findall(text.casefold()))].add(seconds)
    return names

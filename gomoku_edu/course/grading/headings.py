"""Telling an export's columns by their shape, where the platform has translated the headings."""

import re

from gomoku_edu.course.grading.tables import CsvFile, Row

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
PARTICIPANT = re.compile(r"\D+?(\d+)")
_BLACKBOARD_COLUMN = re.compile(r"\|\d+$")
_BRACKETED = re.compile(r"(.+?) ?[(\uff08](\D+)[)\uff09]")
_STATUS = re.compile(r"stat(us|ut|o)|esta(do|t)|état|статус")
# For a worksheet that has lost some columns, and so its shape.
_GERMAN = {"bewertung": "grade", "bestwertung": "maximumgrade", "skala": "scale"}


def has_a_platforms_shape(heading: Row) -> bool:
    return bool(_last_modified(heading)) or _first_of_blackboard(heading) > 2


def english_keys(table: CsvFile) -> list[str]:
    """The keys of the headings, as they are in English."""
    if table.heading is None:
        return ["id"]
    keys, body = table.heading.keys, table.body
    columns = [[row[place] for row in body] for place in range(len(keys))]
    places = {}
    if (modified := _last_modified(table.heading)) and any(map(PARTICIPANT.fullmatch, columns[0])):
        if "identifier" not in keys:
            places = _moodle(table.heading, columns, *modified)
    elif (first := _first_of_blackboard(table.heading)) > 2 and "username" not in keys:
        places = {0: "lastname", 1: "firstname", 2: "username"} if _are_ids(columns[2]) else {}
        places |= {3: "studentid"} if places and first > 3 and _are_ids(columns[3]) else {}
    return [places.get(place, _GERMAN.get(key, key)) for place, key in enumerate(keys)]


def _first_of_blackboard(heading: Row) -> int:
    return next((n for n, name in enumerate(heading.values) if _BLACKBOARD_COLUMN.search(name)), 0)


def _last_modified(heading: Row) -> tuple[int, int] | None:
    """The places of Moodle's "Last modified (submission)" and "Last modified (grade)"."""
    starts = [match and match[1] for match in map(_BRACKETED.fullmatch, heading.values)]
    pairs = ((starts.index(start), place) for place, start in enumerate(starts) if start)
    return next((pair for pair in pairs if 3 < pair[0] < pair[1]), None)


def _moodle(heading: Row, columns: list[list[str]], sent: int, graded: int) -> dict[int, str]:
    """Its order is fixed, but the settings add columns: [those in brackets] may be absent.

    Identifier, [name, ids], status, [group, marker, dates], grade, maximum or scale, [workflow],
    can be changed, last modified (submission), [text], last modified (grade), [comments].
    """
    keys = heading.keys
    named = (n for n in range(1, sent) if keys[graded].endswith(keys[n] or "?"))  # by its brackets
    maximum = (n for n in range(sent - 1, 2, -1) if all(map(NUMBER.fullmatch, columns[n])))
    grade = max(named, default=next(maximum, sent - 2) - 1)
    before = range(1, grade)
    statuses = [n for n in before if _STATUS.fullmatch(keys[n])]
    statuses += [n for n in before[1:] if re.search(r" -|[(\uff08]", "".join(columns[n]))]
    status = statuses[0] if statuses else grade - 1
    places = {sent - 1: "gradecanbechanged", grade: "grade", grade + 1: "maximumgrade"}
    places |= {0: "identifier", 1: "fullname", status: "status"}
    for place in range(2, status):
        if any("@" in value for value in columns[place]):
            places[place] = "emailaddress"
        elif _are_ids(columns[place]) and keys[place] not in ("username", "matrikelnummer"):
            places[place] = f"#{place}"  # an alias
    return places | {sent: "lastmodifiedsubmission", graded: "lastmodifiedgrade"}


def _are_ids(column: list[str]) -> bool:
    values = list(filter(None, column))
    return len(set(values)) == len(values) and not re.search(r"[ /:]", "".join(values))

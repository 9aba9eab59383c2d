"""What Moodle's grading worksheet says of each student's work, in any language."""

import re
from dataclasses import dataclass

from gomoku_edu.course.grading.dates import read_date, read_duration
from gomoku_edu.course.grading.lateness import HandIn

# Every language puts "(not submitted)" after its word for a draft.
_DRAFT = re.compile(r"[(\uff08]|^draft|^entwurf", re.IGNORECASE)
_REOPENED = re.compile(r"reopen|erneut|r[ée]?ouvert|re-?abi?ert|heropend|riapert", re.IGNORECASE)
_LATE = re.compile(r"[^:]*(\d|\blate\b|spät)[^:]*")  # a date has a colon before it
_NO = re.compile(r"n|н[еі]|ei|hay|tidak|όχι|いいえ|否|아니", re.IGNORECASE)


@dataclass(frozen=True)
class Status:
    hand_in: HandIn
    late: bool
    doubt: str  # why it may not be the student's last word


def read_status(cells: dict[str, str]) -> Status:
    """The cell reads: state - [how late] - [other remarks] - [Extension granted until: DATE].

    >>> print(read_status({"status": "Remis - En retard de 1 heure - Noté"}).hand_in.late_by)
    1:00:00
    """
    state, *remarks = cells.get("status", "").split(" - ")
    late = next((text for text in remarks if _LATE.fullmatch(text)), "")
    doubt = ""
    if _DRAFT.search(state):
        doubt = f"A draft on Moodle, which was never submitted: {state}."
    elif _REOPENED.search(state):
        doubt = "Reopened on Moodle, and not submitted again."
    if not late:
        return Status(HandIn(), False, doubt)
    time = read_date(cells.get("lastmodifiedsubmission", ""))
    return Status(HandIn(time, by) if (by := read_duration(late)) else HandIn(), True, doubt)


def is_locked(cells: dict[str, str]) -> bool:
    return bool(_NO.match(cells.get("gradecanbechanged", "")))

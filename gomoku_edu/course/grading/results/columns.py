"""Finding this assignment's column in a platform's export."""

import re
from dataclasses import dataclass

from gomoku_edu.course.grading.enrolment import Enrolment
from gomoku_edu.course.grading.headings import NUMBER
from gomoku_edu.course.grading.roster import KNOWN, Roster
from gomoku_edu.course.grading.tables import Row

_TOTAL = r"(Weighted )?Total |.*\[.*: [^\d\]]+\d[^\[]*$"  # it is out of "up to" so many points
# How each platform heads a column of marks.
_MARK_HEADINGS = [
    re.compile(r"(?P<title>.+) \(\d+\)"),  # Canvas
    re.compile(rf"(?!{_TOTAL})(?P<title>.+?) *(\[[^\[]*\])? *\|\d+"),  # Blackboard
    re.compile(r"Assignment: (?P<title>.+) \(Real\)"),  # Moodle's gradebook
    re.compile(r"(?P<title>.+) Points Grade( <.*>)?"),  # Brightspace
]
# How Blackboard shows a column: as percentages, letters or completion, in the usual languages.
_NOT_POINTS = re.compile(
    r"\d [^\d\]]*(?i:p[eo]u?rcent|pro[cz]ent|%|百分|パーセント|백분|процент|yüzde|lett?e?r|buchstab"
    r"|bokstav|compl[eè]t|termin|voltooi|abgeschl|conclu)[^\d\]]*\] *\|"
)
# Words that tell no assignment from another.
_PLAIN = {"hw", "homework", "assignment", "coursework", "lab", "week", "grade", "mark", "marks"}


@dataclass(frozen=True)
class Column:
    place: int
    heading: str
    ours: bool  # by its title, and not only by --column
    points: float | None  # what the platform thinks that it is out of
    comma: bool  # as the decimal mark
    numeric: bool  # False if the platform would not take a number for points


def find_column(
    roster: Roster, heading: Row, enrolment: Enrolment, wanted: str | None
) -> tuple[Column | None, list[str]]:
    """The column, unless that is in doubt; and the headings of all the columns of marks."""
    names = heading.values
    titles = {
        place: match["title"]
        for place, name in enumerate(names)
        for pattern in _MARK_HEADINGS
        if (match := pattern.fullmatch(name))
        if roster.platform or name.startswith("Assignment: ")
    }
    if roster.platform == "Moodle":
        titles = {place: names[place] for place, key in enumerate(roster.keys) if key == "grade"}
        fits = ours = [*titles] if _is_our_worksheet(roster, enrolment) else []
    else:
        fits = ours = [place for place, title in titles.items() if _is_ours(title, enrolment)]
        if not ours and len(titles) == 1:
            fits = [place for place, title in titles.items() if {*_words(title)} <= _PLAIN]
    if wanted is not None:
        free = [place for place, key in enumerate(roster.keys) if key and key not in KNOWN]
        text = " ".join(wanted.split()).casefold()
        fits = [p for p in free if text in (names[p].casefold(), titles.get(p, "").casefold())]
        fits = fits or [place for place in free if text in names[place].casefold()]
        if len(fits) != 1:
            raise ValueError(
                f"--column {wanted!r} fits {len(fits) or 'no'} columns of {roster.table.path}. "
                f"Choose from: {'; '.join(names[place] for place in fits or titles or free)}"
            )
    column = _column(roster, heading, fits[0], fits == ours) if len(fits) == 1 else None
    return column, [names[place] for place in titles]


def _is_ours(title: str, enrolment: Enrolment) -> bool:
    """By the assignment's name or heading, or by the title in Blackboard's names for files."""
    words, assignment = _words(title), enrolment.assignment
    headings = [_words(handout.title) for handout in assignment.handouts]
    own = _PLAIN.union(_words(assignment.name), *headings)
    for name in [*_names(assignment.name, enrolment.others), *headings]:
        for start in range(len(words)):  # "Week 3: quiz" is the quiz, and "quiz 3" is not
            before, after = words[:start], words[start + len(name) :]
            plain = all(word in own or word.isdigit() for word in before) and {*after} <= own
            if words == before + name + after and plain and not any(map(str.isdigit, after)):
                return True
        if "".join(words) == "".join(name):
            return True
    downloaded = (_words(each.title) for each in enrolment.found.values() if each.title)
    return words in downloaded and not _names_another(title, enrolment)


def _is_our_worksheet(roster: Roster, enrolment: Enrolment) -> bool:
    """Its column has no title, but the file has, and its participants' numbers are its own."""
    sent = any(each.platform == "Moodle" for each in enrolment.found.values())
    matched = bool(enrolment.statuses) or not sent
    return matched and not _names_another(roster.table.path.stem, enrolment)


def _names_another(text: str, enrolment: Enrolment) -> bool:
    every, words = [enrolment.assignment.name, *enrolment.others], f" {' '.join(_words(text))} "
    lengths = [
        max(
            (len(name) for name in _names(each, every) if f" {' '.join(name)} " in words), default=0
        )
        for each in every
    ]
    return max(lengths) > lengths[0]


def _names(assignment: str, course: list[str]) -> list[list[str]]:
    """Its whole name, and the part before the dash if no other assignment starts so."""
    short = assignment.partition("-")[0]
    shared = any(other != assignment and other.partition("-")[0] == short for other in course)
    return [_words(assignment)] if shared else [_words(assignment), _words(short)]


def _words(text: str) -> list[str]:
    """
    >>> _words("Gomoku10_moves 02")
    ['gomoku', '10', 'moves', '2']
    """
    return re.findall(r"[1-9]\d*|0(?!\d)|[^\W\d_]+", text.casefold())


def _column(roster: Roster, heading: Row, place: int, ours: bool) -> Column:
    """Each platform keeps the points somewhere else: in the heading, in a row, or in a column."""
    body, name = roster.table.body, heading[place]
    said = re.findall(r"(?:\[[^\[:]*|MaxPoints): ?([\d.,]+)", name)[-1:]
    first = min(student.lines[0] for student in roster.students)
    said += [row[place] for row in body if row.line < first and not row[0].startswith("#")]
    said += [body[0][n] for n, key in enumerate(roster.keys) if key == "maximumgrade"]
    points = next(filter(NUMBER.fullmatch, said), "")
    numbers = [points, *filter(NUMBER.fullmatch, (row[place] for row in body))]
    on_a_scale = not points and {"maximumgrade", "scale"}.intersection(roster.keys)
    numeric = not (on_a_scale or _NOT_POINTS.search(name))
    comma = any("," in each for each in numbers)
    return Column(place, name, ours, number(points), comma, numeric)


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None

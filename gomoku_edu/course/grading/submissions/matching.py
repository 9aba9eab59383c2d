"""Finding a sender on the roster. A guess is always called one, and a tie is never broken."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from gomoku_edu.course.assignments.seeds import id_key
from gomoku_edu.course.grading.roster import Student
from gomoku_edu.course.grading.submissions.platforms import Sender, stem

# "(1)", "-Copy1" and dates are nobody's id.
_COPY = re.compile(r" ?\(\d\)|-Copy\d+| - Copy| copy( \d)?$")
_DATE = re.compile(r"(?<!\d)(20\d\d([-_.]\d\d){2,5}|\d\d?[-_.]\d\d?[-_.]20\d\d)(?!\d)")
# Words that are in files' names, but not in people's.
_ORDINARY = re.compile(
    r"(hw|homework|assignment|assign|lab|ps|ex|exercise|task|gomoku|v|version|final|new|old|late"
    r"|copy|my|answers?|solutions?|submission|notebook|helpers?|utils|work|done|fixed|)\d*"
)


@dataclass(frozen=True)
class Match:
    """`student` is "" if nobody fits, or several do. `close` then lists who it could be."""

    student: str = ""
    guess: str = ""  # what the match rests on, unless it is certain
    close: tuple[str, ...] = ()
    loose: bool = False  # the rest of the name is unexplained, and might be someone else's
    group: bool = False  # the account is the student's, but the name is not


class Finder:
    """Finds whose a file is.

    >>> finder = Finder([Student("zb1", "Élève", "Un"), Student("al2", "Pupil", "Two")], "hw")
    >>> finder.find(Sender("ZB1")).student, finder.find(Sender("hw_al2")).guess
    ('zb1', 'an id in its name')
    >>> finder.find(Sender("Other Pupil Two"))
    Match(student='', guess='', close=('al2',), loose=False, group=False)
    """

    def __init__(self, students: list[Student], assignment: str, *, guess: bool = True) -> None:
        self.students = {student.id: student for student in students}
        self.guess, self._assignment = guess, assignment
        self._exact = {id_key(student.id): student.id for student in students}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._accounts: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._ids: dict[str, set[str]] = defaultdict(set)  # as they look inside a longer name
        self._names: dict[str, set[str]] = defaultdict(set)
        self._name_words = {word for student in students for word in _words(student.name)}
        for student in students:
            for alias in student.ids:
                self._aliases[id_key(alias)].add(student.id)
                self._ids["".join(_words(alias))].add(student.id)
            for platform, account in student.accounts.items():
                self._accounts[platform, id_key(account)].add(student.id)
            words = _words(student.name)
            for start in range(len(words)):  # platforms differ on which name comes first
                self._names["".join(words[start:] + words[:start])].add(student.id)
        self._ids.pop("", None)

    def exact(self, label: str) -> str:
        return self._exact.get(id_key(label), "")

    def owner(self, id: str) -> str:
        """The one student who has this id or alias, or ""."""
        return self.exact(id) or _only(self._aliases.get(id_key(id), set())).student

    def is_id(self, text: str) -> bool:
        return id_key(text) in self._aliases

    def is_handle(self, text: str) -> bool:
        return ("GitHub", id_key(text)) in self._accounts

    def find(self, sender: Sender) -> Match:
        match = self._on_a_platform(sender) if sender.platform else self._in_a_name(sender.label)
        return Match() if match.guess and not self.guess else match

    def _on_a_platform(self, sender: Sender) -> Match:
        """By the platform's own account, or else an id, or else the whole name."""
        owners = self._accounts.get((sender.platform, id_key(sender.account)), set())
        if len(owners) > 1 and sender.ids:  # a group shares its number on Gradescope
            owners = set()
        if len(owners) == 1 and sender.platform == "Moodle":  # a group's number looks the same
            return self._confirm(min(owners), sender, sender.account)
        if len(owners) == 1 and sender.platform == "Canvas":  # it names a file after the group
            renamed = self._likeness(min(owners), sender.name) in ("like", "unlike")
            return Match(min(owners), group=renamed)
        if owners:
            return _only(owners, sender.doubt)
        doubted: tuple[str, ...] = ()
        for id in sender.ids:
            owners = self._possible(self._aliases.get(id_key(id), set()), sender)
            match = self._confirm(min(owners), sender, id) if len(owners) == 1 else _only(owners)
            if match.student:
                return match
            doubted += match.close
        whole = "".join(_words(sender.name))
        named = self._names.get(whole, set()) | self._ids.get(whole, set())
        if owners := self._possible(named, sender):
            return _only(owners, "the name alone")
        inside = self._in_a_name(sender.name)
        for text in (sender.name, stem(sender.file)):  # students put their ids in files' names
            owners = self._possible(self._plain_ids(_words(_DATE.sub(" ", text))), sender)
            if len(owners) == 1 and self._likeness(min(owners), sender.name) != "unlike":
                return Match(min(owners), guess="an id in its name", loose=True)
        return Match(close=tuple(sorted({*doubted, *named, *inside.close, inside.student} - {""})))

    def _possible(self, owners: set[str], sender: Sender) -> set[str]:
        """Not those whom the roster gives another number on this platform."""
        if sender.platform not in ("Canvas", "Moodle"):
            return owners
        return {id for id in owners if sender.platform not in self.students[id].accounts}

    def _confirm(self, student: str, sender: Sender, id: str) -> Match:
        """Numbers from different lists coincide, so the name must agree too."""
        anonymous = sender.platform == "Moodle" and sender.name.startswith(("Particip", "Teilnehm"))
        likeness = "same" if anonymous else self._likeness(student, sender.name)
        unvouched = sender.platform == "Canvas"  # nothing says that the roster has Canvas's numbers
        if likeness == "same" or (likeness == "unknown" and not unvouched):
            return Match(student, sender.doubt)
        if id.isdigit() and (likeness == "unlike" or (unvouched and len(id) < 3)):
            return Match(close=(student,))
        return Match(
            student, "an id alone" if likeness == "unknown" else "an id, but the name differs"
        )

    def _likeness(self, student: str, name: str) -> str:
        own, whole = _words(self.students[student].name), "".join(_words(name))
        if not own or not whole:
            return "unknown"
        if student in self._names.get(whole, ()) or sorted(own) == sorted(_words(name)):
            return "same"
        return "like" if any(len(word) > 1 and word in whole for word in own) else "unlike"

    def _in_a_name(self, label: str) -> Match:
        """For a name that somebody typed: an id, or else ids and whole names inside it."""
        for text in (label, _COPY.sub("", label)):
            if student := self.exact(text):
                return Match(student)
            if owners := self._aliases.get(id_key(text)):
                return _only(owners)
        title = re.compile(rf"(?<![^\W_]){re.escape(self._assignment)}(?![^\W_])", re.IGNORECASE)
        words = _words(_DATE.sub(" ", title.sub(" ", _COPY.sub("", label))))[:40]
        if not (hits := self._hits(words)):  # a small number is an id only if it stands alone
            owners = {id for word in words for id in self._aliases.get(word, ())}
            return (
                _only(owners, "an id in its name")
                if len(words) == 1
                else Match(close=(*sorted(owners),))
            )
        everyone = set().union(*hits.values())
        owners = everyone.intersection(*hits.values()) or everyone
        if len(owners) != 1:
            return _only(owners)
        rest = [word for n, word in enumerate(words) if not any(n in span for span in hits)]
        own = {*_words(self.students[min(owners)].name), *_words(self._assignment)}
        explained = all(word in own or _ORDINARY.fullmatch(word) for word in rest)
        named = any("".join(words[span.start : span.stop]) in self._names for span in hits)
        if not (explained or self._plain_ids(words)):
            return Match(close=(*owners,))
        return Match(
            min(owners), guess="the name" if named else "an id in its name", loose=not explained
        )

    def _hits(self, words: list[str]) -> dict[range, set[str]]:
        """Who each run of words could be. A whole name outranks an id inside it."""
        hits = {}
        for span, text in _runs(words).items():
            if text.isdigit() and (len(span) > 1 or len(text) < 3):
                continue  # as likely to count homework, or versions
            if owners := self._ids.get(text, set()) | self._names.get(text, set()):
                hits[span] = owners
        return {
            span: owners
            for span, owners in hits.items()
            if not any(span != other and span[0] in other and span[-1] in other for other in hits)
        }

    def _plain_ids(self, words: list[str]) -> set[str]:
        """The owners of ids that could hardly be anything else: not a name, a year or a count."""
        owners: set[str] = set()
        for span, found in self._hits(words).items():
            text = "".join(words[span.start : span.stop])
            if text.isdigit():
                plain = not re.fullmatch(r"(19|20)\d\d", text)
            elif text.isalpha():
                named = all(self.students[id].name for id in found)
                plain = (
                    named
                    and len(text) > 4
                    and not {*words[span.start : span.stop]} & self._name_words
                )
            else:
                plain = not _ORDINARY.fullmatch(text)
            if plain and text in self._ids:
                owners |= found
        return owners


def _only(owners: set[str], guess: str = "") -> Match:
    return Match(min(owners), guess) if len(owners) == 1 else Match(close=tuple(sorted(owners)))


def _runs(words: list[str]) -> dict[range, str]:
    spans = (range(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
    return {span: "".join(words[span.start : span.stop]) for span in spans}


def _words(text: str) -> list[str]:
    """Lower-case words without their accents, which file systems and websites often drop."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))

"""Sorting a download into one submission for each student."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gomoku_edu.course.assignments.seeds import id_key
from gomoku_edu.course.grading.submissions import platforms
from gomoku_edu.course.grading.submissions.files import UNREADABLE, File, earlier_names, unzipped
from gomoku_edu.course.grading.submissions.matching import Finder, Match
from gomoku_edu.course.grading.submissions.platforms import Entries, Sender, stem

MAX_DOWNLOAD = 2**30  # for a platform's zip that lies in a folder, which is read into memory
RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # `nbgrader release_feedback` needs them


@dataclass
class Submission:
    """What one student handed in. The notes and warnings are for the instructor only."""

    student: str
    files: list[File] = field(default_factory=list)  # under the student's own names for them
    entries: list[str] = field(default_factory=list)  # their names in the download
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # where it may be the wrong student
    listed: bool = True  # on the roster, if there is one
    partners: list[str] = field(default_factory=list)
    platform: str = ""
    late: bool = False  # by the platform's own word
    time: str = ""  # with no zone if the platform gave none
    reply: str = ""  # how a feedback file's name must start
    title: str = ""  # the platform's, for the assignment
    group: str = ""  # its name, if the work seems to be a group's

    @property
    def is_text(self) -> bool:
        """Is it only what a platform makes of a link, or of text typed into a box?"""
        endings = (".html", ".txt", ".url", ".webloc")
        return bool(self.platform) and all(file.name.endswith(endings) for file in self.files)


@dataclass
class Download:
    submissions: dict[str, Submission] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # entries that are nobody's, and hold no work


@dataclass
class _Claim:
    """One entry of the download, and one student whose it seems to be."""

    entry: str
    files: list[File]
    sender: Sender
    match: Match

    @property
    def person(self) -> tuple[str, str]:
        """The same for all of one account's entries."""
        return self.sender.platform, id_key(self.sender.label)

    @property
    def label(self) -> str:
        return stem(self.entry) if len(self.files[0].parts) == 1 else self.entry.strip()


@dataclass
class Sorter:
    """`others` are the course's other assignments, whose folders are passed over.

    `known` are the ids in the gradebook, and `decided` is the instructor's word on any name.
    """

    finder: Finder
    assignment: str
    others: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    decided: Mapping[str, str] = field(default_factory=dict)

    def sort(self, files: list[File]) -> Download:
        download, claims = Download(), list(self._claims(_entries(files)))
        self._settle(claims)
        strangers = self._stranger_ids([claim for claim in claims if not claim.match.student])
        ids: dict[str, str] = {}
        for claim in claims:
            if not (claim.match.student or claim.sender.platform or _holds_work(claim.files)):
                download.ignored.append(claim.entry)
                continue
            id = claim.match.student or strangers[claim.person]
            id = ids.setdefault(id_key(id), id)
            self._add(download.submissions.setdefault(id, Submission(id)), claim)
        for submission in download.submissions.values():
            if submission.platform == "Gradescope":
                group = (
                    s for s in download.submissions.values() if s.entries == submission.entries
                )
                submission.partners = [s.student for s in group if s is not submission]
            names = {*submission.entries, *map(stem, submission.entries)}
            if id_key(submission.student) not in map(id_key, names) or len(submission.entries) > 1:
                submission.notes.append(f"Handed in as {', '.join(submission.entries)}.")
        return download

    def _claims(self, entries: Entries) -> Iterator[_Claim]:
        senders, alone = self._senders(entries), sum(map(_holds_work, entries.values())) == 1
        for entry, files in entries.items():
            if entry == platforms.GRADESCOPE_FILE:
                continue
            claim = _Claim(entry, files, Sender(""), Match())
            claim.sender = Sender(claim.label)
            inside = {file.parts[1] for file in files if len(file.parts) > 2}
            if self.assignment not in inside and inside.intersection(self.others):
                continue
            if student := self.finder.exact(claim.label):
                yield replace(claim, match=Match(student))
            elif entry in senders:
                yield from (replace(claim, sender=s, match=self._find(s)) for s in senders[entry])
            elif (match := self._find(claim.sender)).student and not match.guess:
                yield replace(claim, match=match)
            elif download := self._download_in(files, alone=alone and not match.student):
                yield from self._claims(download)
            else:
                yield replace(claim, match=match)

    def _senders(self, entries: Entries) -> dict[str, list[Sender]]:
        found = platforms.senders(entries, self.finder.is_id)
        canvas = [entry for entry, each in found.items() if each[0].platform == "Canvas"]
        accounts = {name for s in self.finder.students.values() for name in s.accounts}
        if 2 * len(canvas) < len(entries) and "Canvas" not in accounts:
            for entry in canvas:  # then hw_1_2_mine.ipynb is more likely a name that was typed
                if not self.finder.find(found[entry][0]).student:
                    del found[entry]
        folders = [e for e, files in entries.items() if len(files[0].parts) > 1 and e not in found]
        if "GitHub" in accounts:
            repositories = platforms.repositories(folders, self.finder.is_handle)
            found |= {e: each for e, each in repositories.items() if not self.finder.is_id(e)}
        return found

    def _find(self, sender: Sender) -> Match:
        if wanted := self.decided.get(id_key(_as_id(sender.label))):
            return Match(wanted)
        return self.finder.find(sender)

    def _download_in(self, files: list[File], alone: bool) -> Entries | None:
        """What a folder or a zip holds, if that is a whole class's work and not one student's."""
        inside = [file.at(*file.parts[1:]) for file in files if len(file.parts) > 1]
        if not inside and files[0].is_zip:
            with suppress(*UNREADABLE):
                inside = unzipped(files[0], MAX_DOWNLOAD)
        entries = _entries(inside)
        found = self._senders(entries)
        senders = [
            sender for e, each in found.items() if _holds_work(entries[e]) for sender in each
        ]
        people = {sender.label for sender in senders if sender.platform != "GitHub"}
        listed = [s for s in senders if self.finder.find(s).student]
        ids = [e for e in entries if self.finder.is_id(e) or self.finder.is_id(stem(e))]
        filed = {file.parts[0] for file in inside if file.parts[1:2] == (self.assignment,)}
        sure = any(sender.platform in ("Moodle", "Blackboard", "Gradescope") for sender in senders)
        likely = sure or listed or len(ids) > 1 or len(filed) > 1
        return entries if len(people) > 1 or len(listed) > 1 or (alone and likely) else None

    def _settle(self, claims: list[_Claim]) -> None:
        """Make sure that no guess adds a second person's work to a student's own."""
        for platform in ("Blackboard", "Gradescope"):
            # If the roster has most senders' ids, a sender whose id it lacks is someone else.
            sent = [claim for claim in claims if claim.sender.platform == platform]
            known = [claim for claim in sent if any(map(self.finder.is_id, claim.sender.ids))]
            for claim in sent if 2 * len(known) >= len(sent) else []:
                if claim.match.guess and claim.sender.ids and not any(claim is c for c in known):
                    claim.match = Match(close=(claim.match.student,))
        sure = {c.person: c.match for c in claims if c.sender.platform and c.match.student}
        by_student: dict[str, list[_Claim]] = defaultdict(list)
        for claim in claims:
            if not claim.match.student:  # an account's files stay together
                claim.match = sure.get(claim.person, claim.match)
            by_student[claim.match.student].append(claim)
        by_student.pop("", None)
        for student, rivals in by_student.items():
            accounts = {claim.person for claim in rivals if claim.sender.platform}
            firm = any(not claim.match.loose for claim in rivals)
            for claim in rivals:
                contested = (
                    len(accounts) > 1 if claim.sender.platform else claim.match.loose and firm
                )
                if claim.match.guess and contested:
                    claim.match = Match(close=(student,))

    def _stranger_ids(self, claims: list[_Claim]) -> dict[tuple[str, str], str]:
        """An id of their own for each stranger. One that the gradebook has already is kept."""
        known, ids = {id_key(id): id for id in self.known}, {}
        for claim in sorted(claims, key=lambda claim: id_key(claim.label) in known):
            id = known.get(id_key(claim.label)) or _as_id(claim.sender.label)
            while self.finder.exact(id):
                id += " (unmatched)"
            ids[claim.person] = known.get(id_key(id), id)
        return ids

    def _add(self, submission: Submission, claim: _Claim) -> None:
        sender, match = claim.sender, claim.match
        submission.files += self._own_files(claim)
        submission.entries.append(claim.entry)
        submission.listed = bool(match.student) or not self.finder.guess
        warning = f"Matched by {match.guess}." if match.guess else ""
        if not submission.listed:
            warning = "Not on the roster."
            if match.close:
                warning += f" Could be {' or '.join(match.close)}."
        if warning and warning not in submission.warnings:
            submission.warnings.append(warning)
        if sender.platform:
            submission.platform, submission.late = sender.platform, submission.late or sender.late
            submission.title = sender.title
            submission.group = sender.name if match.group else submission.group
            if _holds_work(claim.files):
                submission.time = max(submission.time, sender.time)
            if not submission.reply or (sender.reply and claim.files[0].is_notebook):
                submission.reply = sender.reply

    def _own_files(self, claim: _Claim) -> list[File]:
        """The files under the names that the student's code expects."""
        sender, files = claim.sender, claim.files
        if len(files[0].parts) > 1:
            files = [file.at(*file.parts[1:]) for file in files]
            nested = [f for f in files if f.parts[0] == self.assignment and len(f.parts) > 1]
            files = [file.at(*file.parts[1:]) for file in nested] or files
        else:
            own = sender.file or _without_id(claim.entry, claim.match.student)
            names = [own] if files[0].is_notebook or files[0].is_zip else earlier_names(own)
            files = [files[0].at(name) for name in names]
        if sender.platform and sender.platform != "GitHub":  # a student may not date their own work
            files = [file for file in files if file.name not in RECEIPTS]
        return [
            replace(file, attempt=sender.time, upload=sender.upload, late=sender.late)
            for file in files
        ]


def _entries(files: list[File]) -> Entries:
    entries: Entries = {}
    for file in files:
        entries.setdefault(file.parts[0], []).append(file)
    return dict(sorted(entries.items()))


def _holds_work(files: list[File]) -> bool:
    return any(len(f.parts) > 1 or f.is_notebook or f.is_script or f.is_zip for f in files)


def _without_id(name: str, student: str) -> str:
    return re.sub(rf"^{re.escape(student)}[-_ ]+(?=\w)", "", name, flags=re.I) if student else name


def _as_id(label: str) -> str:
    return re.sub(r"[/\\]", "_", label).lstrip(". ")[:200].strip() or "unnamed"

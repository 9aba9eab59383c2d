"""What the names in each platform's download say: who sent a file, when, and as what."""

import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from gomoku_edu.course.grading.dates import read_date
from gomoku_edu.course.grading.submissions.files import NOTEBOOK, UNREADABLE, File
from gomoku_edu.files import decode

CANVAS = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*)_(?P<upload>[1-9]\d*)_)(?P<file>.+)"
)
CANVAS_TEXT = re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<user>\d+)_(?P<file>(text|link)\.html)")
CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{5})_\d+_(?P<file>.+)")
MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5}|(?<=_attempt_)\d{4}-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|(?P<suffix>\.\w+))?"
)
BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)
GRADESCOPE = re.compile(r"submission_(?P<number>\d+)")
GRADESCOPE_FILE = "submission_metadata.yml"

Entries = dict[str, list[File]]  # each file or folder in a download, and the files that it is


@dataclass(frozen=True)
class Sender:
    """Whom a file or folder says that it is from."""

    label: str  # to list them under, if they are nobody on the roster
    platform: str = ""
    account: str = ""  # what the platform calls them
    ids: tuple[str, ...] = ()  # each might be on any roster
    name: str = ""
    file: str = ""  # their own name for the file
    late: bool = False
    time: str = ""  # when they handed it in, in ISO form
    upload: int = 0
    reply: str = ""  # how a feedback file's name must start
    title: str = ""  # of the assignment
    doubt: str = ""  # why the name could be read in another way


def senders(entries: Entries, is_id: Callable[[str], bool]) -> dict[str, list[Sender]]:
    """The senders of each entry that has a platform's pattern. `is_id` knows the roster."""
    found = _gradescope(entries) | _blackboard(entries, is_id)
    for entry, files in entries.items():
        is_file = len(files[0].parts) == 1
        sender = _moodle(entry, is_file) or _brightspace(entry) or (is_file and _canvas(entry))
        if sender and entry not in found:
            found[entry] = [sender]
    return found


def repositories(names: list[str], is_handle: Callable[[str], bool]) -> dict[str, list[Sender]]:
    """GitHub Classroom's folders, which are called ASSIGNMENT-HANDLE."""
    return {
        name: [Sender(name, "GitHub", handle, doubt=doubt)]
        for name, (handle, doubt) in _tails(names, "-", is_handle).items()
    }


def stem(name: str) -> str:
    """A file's name without its ending."""
    return (NOTEBOOK.sub("", name) if NOTEBOOK.search(name) else os.path.splitext(name)[0]).strip()  # noqa: PTH122


def _canvas(entry: str) -> Sender | None:
    """Canvas itself takes the first two numbers in a name for the user and the file.

    >>> sender = _canvas("onestudent_LATE_1001_77_hw_2_3.ipynb")
    >>> sender.account, sender.late, sender.file, sender.reply
    ('1001', True, 'hw_2_3.ipynb', 'onestudent_LATE_1001_77_')
    """
    if match := CANVAS_ANONYMOUS.fullmatch(entry):
        return Sender(match["user"], "Canvas", file=match["file"], late=bool(match["late"]))
    if not (match := CANVAS.fullmatch(entry) or CANVAS_TEXT.fullmatch(entry)):
        return None
    name, user, more = match["name"], match["user"], match.groupdict()
    sender = Sender(f"{name}_{user}", "Canvas", user, (user,), name, match["file"])
    upload, reply = int(more.get("upload", 0)), more.get("prefix", "")
    return replace(sender, late=bool(match["late"]), upload=upload, reply=reply)


def _moodle(entry: str, is_file: bool) -> Sender | None:
    if not (match := MOODLE.fullmatch(entry)):
        return None
    label = f"{match['name']}_{match['number']}"
    folder = entry if not is_file and "_assignsubmission_file" in entry else ""
    reply = f"{folder or f'{label}_assignsubmission_file_'}/"
    file = match["file"] or ""
    return Sender(label, "Moodle", match["number"], (), match["name"], file, reply=reply)


def _brightspace(entry: str) -> Sender | None:
    if not (match := BRIGHTSPACE.fullmatch(entry)):
        return None
    name, user, file = match["name"], match["user"], match["file"] or ""
    time = date.isoformat() if (date := read_date(match["time"])) else ""
    return Sender(f"{name}_{user}", "Brightspace", user, (), name, file, time=time)


def _blackboard(entries: Entries, is_id: Callable[[str], bool]) -> dict[str, list[Sender]]:
    """A title and a username may both hold underscores. The receipt says where they part."""
    matches = {entry: match for entry in entries if (match := BLACKBOARD.fullmatch(entry))}
    # "attempt" is translated. Any word will do that most of the download has in its place.
    uploads = (m for m in matches.values() if m["file"] or m["suffix"] == ".txt")
    words = Counter(match["word"] for match in uploads)
    known = {"attempt", *(word for word, count in words.items() if 2 * count >= len(entries))}
    matches = {entry: match for entry, match in matches.items() if match["word"] in known}
    tails = _tails([match["head"] for match in matches.values()], "_", is_id)
    receipts = {}
    for entry, match in matches.items():
        if match["suffix"] == ".txt":
            with suppress(*UNREADABLE):
                first_line = decode(entries[entry][0].read(2**20)).partition("\n")[0]
                said = re.fullmatch(r"[^:\uff1a]+[:\uff1a]\s*(.*?) ?\(([^(]+)\)\s*", first_line)
                if said and match["head"].endswith(f"_{said[2]}"):
                    receipts[match["head"]] = said[1], said[2]
    found = {}
    for entry, match in matches.items():
        name, (user, doubt) = "", tails[match["head"]]
        if match["head"] in receipts:
            (name, user), doubt = receipts[match["head"]], ""
        sender = Sender(user, "Blackboard", user, (user,), name, match["file"] or entry)
        title = match["head"].removesuffix(f"_{user}")
        found[entry] = [replace(sender, time=_iso(match["time"]), title=title, doubt=doubt)]
    return found


def _tails(
    names: list[str], joint: str, is_id: Callable[[str], bool]
) -> dict[str, tuple[str, str]]:
    """Cut the assignment's title off each name, which leaves an id; and say if that is in doubt.

    >>> _tails(["hw-3-one", "hw-3-two", "hw-3-not-one"], "-", {"one", "two"}.__contains__)
    {'hw-3-one': ('one', ''), 'hw-3-two': ('two', ''), 'hw-3-not-one': ('not-one', '')}
    """
    titles: dict[str, list[str]] = {}  # names that start differently share no title
    for name in dict.fromkeys(names):
        if joint in name:
            titles.setdefault(name.partition(joint)[0], []).append(name)
    tails: dict[str, tuple[str, str]] = {}
    for alike in titles.values():
        shared = os.path.commonprefix(alike)
        cuts = [place + 1 for place, letter in enumerate(shared) if letter == joint]
        hits = {cut: sum(is_id(name[cut:]) for name in alike) for cut in cuts}
        cut = max(cuts, key=hits.__getitem__) if any(hits.values()) else cuts[-1]
        doubt = "" if len(cuts) == 1 or hits[cut] > 1 else "the end of its name"
        tails |= {name: (name[cut:], doubt) for name in alike}
    return tails


def _gradescope(entries: Entries) -> dict[str, list[Sender]]:
    about = _gradescope_metadata(entries[GRADESCOPE_FILE][0]) if GRADESCOPE_FILE in entries else {}
    found = {}
    for entry, files in entries.items():
        if len(files[0].parts) > 1 and (match := GRADESCOPE.fullmatch(entry)):
            time, people = about.get(entry, ("", []))
            found[entry] = [
                Sender(
                    ids[0] if ids else entry, "Gradescope", match["number"], ids, name, time=time
                )
                for name, ids in people or [("", ())]
            ]
    return found


def _gradescope_metadata(file: File) -> dict[str, tuple[str, list[tuple[str, tuple[str, ...]]]]]:
    """For each folder, its time, and the name and ids of each of its submitters."""
    import yaml
    from dateutil.parser import parse

    try:  # the base loader makes only text, lists and dicts, so the id 007 keeps its zeros
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        found = {}
        for folder, about in yaml.load(file.read(200 * 2**20), loader).items():
            people = [
                (
                    each.get(":name", ""),
                    (*filter(_is_given, [each.get(":sid"), each.get(":email")]),),
                )
                for each in about.get(":submitters") or []
            ]
            time = about.get(":created_at")
            found[folder] = parse(time).isoformat() if _is_given(time) else "", people
        return found
    except (yaml.YAMLError, AttributeError, TypeError, *UNREADABLE) as error:
        raise ValueError(
            f"Cannot read {GRADESCOPE_FILE}, which says whose each submission is ({error}). "
            "Export the submissions from Gradescope again."
        ) from None


def _is_given(text: str | None) -> bool:
    """The base loader leaves YAML's words for nothing as text, which two people would share."""
    return text not in (None, "", "~", "null", "Null", "NULL")


def _iso(numbers: str) -> str:
    with suppress(ValueError):
        return datetime(*map(int, numbers.split("-"))).isoformat()  # type: ignore[arg-type]
    return ""

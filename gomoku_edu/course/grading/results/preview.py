"""The dry run: which file goes to which student, before anything is run or written."""

from datetime import timedelta

from gomoku_edu.course.grading.enrolment import MATCHES_FILE, Enrolment
from gomoku_edu.course.grading.lateness import NO_ZONE
from gomoku_edu.course.grading.results.ledger import Ledger, handed_in
from gomoku_edu.course.grading.results.upload import Upload


def preview(ledger: Ledger, enrolment: Enrolment, upload: Upload) -> None:
    found = enrolment.found
    width = min(30, max(map(len, found)))
    late, unreadable = [], []
    for id in sorted(found, key=lambda id: (not found[id].listed, id.casefold())):
        submission, work = found[id], enrolment.work(id)
        remarks = [*submission.warnings, *work.notes, *work.flags]
        status, terms = enrolment.statuses.get(id), ledger.terms(ledger.submission(id))
        hand_in = status.hand_in if status else handed_in(work)
        due, time = terms[0], hand_in.counted(*terms)
        if lateness := bool(due and time and time > due):
            remarks.append(f"Late by {timedelta(seconds=round((time - due).total_seconds()))}.")
        elif submission.late:
            remarks.append(f"Late on {submission.platform}.")
        remarks += [NO_ZONE] * hand_in.needs_zone(*terms)
        late += [id] * (lateness or submission.late)
        unreadable += [id] * (not work.notebooks)
        for number, entry in enumerate(submission.entries):
            print(f"{'' if number else id:{width}}  <- {entry}")
        for remark in remarks:
            print(f"{'':{width}}     {remark}")
    groups = {
        "Late": late,
        "Missing": sorted(set(enrolment.students) - set(found), key=str.casefold),
        "Unreadable": unreadable,
        "Guessed": [id for id, each in found.items() if "Matched by" in "".join(each.warnings)],
        "Unmatched": [id for id, each in found.items() if not each.listed],
        "Ignored, as they hold no work": enrolment.ignored,
    }
    print(f"\nSubmissions: {len(found)}.")
    for title, ids in groups.items():
        if ids:
            print(f"{title} ({len(ids)}): {', '.join(ids)}")
    if groups["Unmatched"]:
        example = f"{groups['Unmatched'][0]},ID"
        print(f"To say whose one is, put a line such as this in {MATCHES_FILE}: {example}")
    for remark in upload.preview():
        print(remark)
    print("This was a dry run: nothing was run, and nothing was written.")

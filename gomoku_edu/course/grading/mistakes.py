"""What to call each way of losing marks: the checks' own mistakes, and a few that grading adds."""

from typing import NamedTuple

from gomoku_edu.feedback.mistakes import MISTAKES

_OURS = {
    "other": ("A wrong answer, of no named kind", ""),
    "syntax-error": (
        "Python cannot read the answer",
        "Before you hand in, use Kernel > Restart Kernel and Run All Cells, and look for errors.",
    ),
    "crash": ("The code crashes Python", "Look for os._exit, or a raised recursion limit."),
    "slip-by-hand": (
        "A slip in working by hand",
        "Work it through again, and then compare with what the library gives.",
    ),
    "wrong-student-id": (
        "The student id is not the one on the roster",
        "So you answered someone else's version. If it was a slip of typing, tell your instructor.",
    ),
}
_ABOUT_RUNNING = {"other", "not-attempted", "syntax-error", "crash", "wrong-student-id"}


class Description(NamedTuple):
    title: str
    advice: str
    in_reasoning: bool  # is it something to teach again?


def describe(mistake: str) -> Description:
    """An instructor's own test may name a new mistake, whose id then serves as its title.

    >>> describe("forgot-the-bonus").title
    'Forgot the bonus'
    """
    unknown = mistake.replace("-", " ").capitalize(), ""
    title, advice = _OURS.get(mistake) or MISTAKES.get(mistake) or unknown
    return Description(title.replace("`", ""), advice, mistake not in _ABOUT_RUNNING)

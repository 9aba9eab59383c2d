"""What to call each way of losing marks: the checks' own mistakes, and a few that grading adds."""

from gomoku_edu.feedback.diagnosis.mistakes import MISTAKES, Mistake

_OURS = {
    "other": ("A wrong answer, of no named kind", ""),
    # The checks' advice for these three is for someone still at work, or writing a MinMaxAI.
    "not-attempted": ("Not attempted", ""),
    "misses-win": ("A win in one move is missed", "Look for your own five before anything else."),
    "misses-block": ("A loss in one move is not prevented", "Look for the opponent's five too."),
    "syntax-error": (
        "Python cannot read the answer",
        "Before you hand in, use Kernel > Restart Kernel and Run All Cells, and look for errors.",
    ),
    "crash": ("The code crashes Python", "Look for os._exit, or a raised recursion limit."),
    "wrote-to-stderr": (
        "The test passed, but the code wrote a warning, a log or a progress bar",
        "Here, writing to stderr fails a test. Take it out before you hand in.",
    ),
    "missing-module": (
        "The code imports a module that the grader does not have",
        "Hand in your own modules with the notebook, and use only the course's libraries.",
    ),
    "missing-function": ("The function is missing, or has another name", ""),
    "changes-argument": ("The function changes what it is given", ""),
    "no-error": ("An illegal move raises no error", ""),
    "untested": ("The function could not be tested", ""),
    "slip-by-hand": (
        "A slip in working by hand",
        "Work it through again, one step at a time, and write each step down.",
    ),
    "wrong-student-id": (
        "The student id is not the one on the roster",
        "So you answered someone else's version. If it was a slip of typing, tell your instructor.",
    ),
}


def describe(mistake: str) -> Mistake:
    """An instructor's own test may name a new mistake, whose id then serves as its title.

    >>> describe("forgot-the-bonus").title
    'Forgot the bonus'
    """
    unknown = mistake.replace("-", " ").capitalize(), ""
    title, advice = _OURS.get(mistake) or MISTAKES.get(mistake) or unknown
    return Mistake(title.replace("`", ""), advice.replace("`", ""))

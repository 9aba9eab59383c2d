"""When no edit mends a program: is its search wrong alone, or only the root that calls it?"""

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of
from gomoku_edu.feedback.programs.questions import Progress
from gomoku_edu.feedback.programs.rows.judge import judge_rows
from gomoku_edu.feedback.programs.rows.judging.effort import Check
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.parts.part import parts_from
from gomoku_edu.feedback.programs.verdict import Verdict


def narrow_down(check: Check, exam: RowExam, verdict: Verdict) -> Progress:
    functions, driver = functions_of(check.loaded.program), exam.driver
    code = getattr(driver.call.function, "__code__", None)
    root = functions.of(code) if code else None
    searches = [each for each in functions.reached_from(root) if each.is_search] if root else []
    if not root or len(searches) != 1:  # of a pair, each is wrong if the other is
        return
    if root is searches[0]:
        _name(root, verdict)
    elif text := _call_of_the_search(exam):
        alone = yield from judge_rows(check, text, "student")
        found = alone.judged.verdict if alone else Verdict(obstacle="Its board was not found.")
        if found.failure and not found.function:
            verdict.alone = found.failure
            _name(searches[0], verdict)
        elif alone and not (found.obstacle or alone.exam.wrong) and searches[0].name in root.calls:
            verdict.tried.append(f"`{searches[0].name}` was right when it was called alone.")
            _name(root, verdict)


def _name(function: Function, verdict: Verdict) -> None:
    verdict.function = CodeLine(function.file, function.node.lineno, function.name)


def _call_of_the_search(exam: RowExam) -> str:
    """As the root calls it, after a move."""
    driver, position = exam.driver, exam.dealer.quiet(3)
    first = driver.observe(exam.loaded, position, 1).searches[:1] if position else []
    if not (position and first):
        return ""
    new = driver.table.stones(first[0].board or {}).items() - position.stones.items()
    move = min(new, default=None)
    after = position.play(move[0]) if move else position
    parts = parts_from(exam.loaded, driver, [(first[0], move)])
    return next((part.text(after, move or (0, 0)) for part in parts), "")

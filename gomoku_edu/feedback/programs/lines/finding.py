"""From the edits that mend a program to the function and the line that we may name."""

import ast
import re

from gomoku_edu.feedback.checks.cases import CodeLine
from gomoku_edu.feedback.diagnosis.lines.program import Edit, EditableFunction, last_name
from gomoku_edu.feedback.diagnosis.lines.scope import is_store
from gomoku_edu.feedback.diagnosis.mistakes import is_about_cutoffs
from gomoku_edu.feedback.programs.lines.candidates import is_a_rival, is_an_addition
from gomoku_edu.feedback.programs.lines.copies import TABLE, edited_functions
from gomoku_edu.feedback.programs.lines.mending import TO_PROVE, Mending
from gomoku_edu.feedback.programs.lines.telling import what_it_did
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.questions import Judged, Progress, Question
from gomoku_edu.feedback.programs.verdict import Verdict

UNUSUAL = 2.45  # an edit of this rank is as likely to make up for a bug nearby as to undo it
# An edit in a search proves these, and their advice holds for any way of keeping a board.
_PROVED = {
    "alpha-beta-swapped", "arguments-swapped", "best-never-updated", "best-starts-at-wrong-end",
    "best-starts-at-zero", "bound-stored-as-exact", "changed-in-loop", "misplaced-line",
    "return-inside-loop", "returns-none", "shared-best", "shared-window", "value-and-move-mixed",
    "value-not-negated", "value-thrown-away", "wrong-bound-update", "wrong-cutoff-test",
    "zero-is-false",
}  # fmt: skip
# After any other error, the line to change is often far from the one that raised it.
_ITS_OWN_FAULT = re.compile(
    r"NameError|AttributeError: (?!'NoneType')|TypeError: .*(positional|keyword) argument"
)


def find_line(loaded: Loaded, judged: Judged, seconds: float) -> Progress:
    """Fill in the verdict's `function`, `line` and `did`, as far as the evidence goes."""
    verdict = judged.verdict
    if _blame_the_crash(loaded, verdict) or not judged.wrong:
        return
    search = Mending(loaded, judged, _about_the_part(judged), seconds)
    yield from search.run()
    if edit := _culprit(search):
        line = CodeLine(edit.function.file, edit.line, edit.function.name)
        _blame(verdict, line, _definition(search, edit.function) or verdict.function)
        if shown := verdict.alone or verdict.failure:
            fuel = max(TO_PROVE, 2 * judged.wrong[0].cost)
            verdict.did = what_it_did(search, edit, shown.call, fuel)
        searches = search.scopes[edit.function].holds_search(edit.function.node)
        if searches and edit.mistake in _PROVED and verdict.mistake in (None, "wrong-move"):
            verdict.mistake = edit.mistake
    elif function := _only_function(search):
        _blame(verdict, verdict.line, function)


def _blame(verdict: Verdict, line: CodeLine | None, function: CodeLine | None) -> None:
    """The line may lie in a helper of the part that was wrong alone."""
    if verdict.function and (not function or function.function != verdict.function.function):
        verdict.alone = None
    verdict.line, verdict.function = line, function


def _blame_the_crash(loaded: Loaded, verdict: Verdict) -> bool:
    """A misspelt name needs no edit to find it, and any edit that helped would only hide it."""
    example = verdict.alone or verdict.failure
    if not (example and example.frames):
        return False
    error = loaded.run(example.call, TO_PROVE).error
    if not _ITS_OWN_FAULT.match(f"{type(error).__name__}: {error}"):
        return False
    line, part = example.frames[-1], verdict.function
    _blame(verdict, line, part if part and part.function == line.function else None)
    return True


def _about_the_part(judged: Judged) -> Judged | None:
    """The questions for the part that is wrong alone, if one is."""

    def calls_it(question: Question) -> bool:
        call = ast.parse(question.text).body[-1]
        return any(last_name(node) == name for node in ast.walk(call))

    name = judged.verdict.function and judged.verdict.function.function
    if not (name and calls_it(judged.wrong[0])):
        return None
    wrong, right = (list(filter(calls_it, each)) for each in (judged.wrong, judged.right))
    return Judged(judged.verdict, wrong, right)


def _culprit(search: Mending) -> Edit | None:
    """The likeliest cure, if none elsewhere is nearly as likely, or can have been missed."""
    if not search.cures:
        return None
    best, *others = search.cures
    if best.rank >= UNUSUAL and not (is_an_addition(best) or best.mistake == "misplaced-line"):
        return None
    # One that seemed to evade may only have missed its cutoff on the few positions watched.
    others += [e for e in search.evasions if not (is_about_cutoffs(e.mistake) or search.frames)]
    rivals = [each for each in (*others, *search.untried) if is_a_rival(best, each)]
    return best if all(_is_the_same_slip(search, best, each) for each in rivals) else None


def _is_the_same_slip(search: Mending, one: Edit, other: Edit) -> bool:
    """A test goes with the one line that it guards."""
    if one.function is not other.function:
        return False
    ifs = [node for node in search.scopes[one.function].nodes if isinstance(node, ast.If)]
    pairs = [{each.lineno, each.body[0].lineno} for each in ifs if len(each.body) == 1]
    return any(pair & one.lines() and pair & other.lines() for pair in pairs)


def _only_function(search: Mending) -> CodeLine | None:
    """If pruning or a cache is to blame, so is the only function that can switch it off."""
    functions = edited_functions(search.cures or search.evasions * (not search.frames))
    if not (search.cures or all(search.scopes[f].holds_search(f.node) for f in functions)):
        return None
    places = {_definition(search, each) for each in functions}
    return places.pop() if len(places) == 1 and not search.untried else None


def _definition(search: Mending, function: EditableFunction) -> CodeLine | None:
    """Its `def`. A table belongs to the one function that reads it."""
    if function.name == TABLE:
        names = {last_name(node) for node in function.walk() if is_store(node)}
        readers = [f for f, s in search.scopes.items() if names & set(map(last_name, s.nodes))]
        readers.remove(function)
        return _definition(search, readers[0]) if len(readers) == 1 else None
    return CodeLine(function.file, function.node.lineno, function.name)

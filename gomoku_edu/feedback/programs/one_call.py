"""The tree of one call of any recursive function in a program. Nothing is judged."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from gomoku_edu.feedback.checks.calling import explain_error
from gomoku_edu.feedback.checks.recording import MAX_NODES
from gomoku_edu.feedback.programs.last_call import example_endings, hand_over
from gomoku_edu.feedback.programs.loading.calls import example_calls, suggestion
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import Function, functions_of, name_of
from gomoku_edu.feedback.programs.loading.source import Program, parsed
from gomoku_edu.feedback.programs.steps import FUEL
from gomoku_edu.feedback.programs.verdict import Untestable, Verdict
from gomoku_edu.running.confinement import confined
from gomoku_edu.tracing.limits import Limits
from gomoku_edu.tracing.run import trace
from gomoku_edu.tracing.trace import Trace

MOST_CALLS = 5  # of those that were found, are tried


class CallTracer:
    """A guest that answers as the Examiner does. Its verdict holds only a trace, or why not."""

    def examine(self, program: Program, call: str, *_: object) -> Iterator[str | Verdict]:
        try:
            yield from confined(_trace_call(program, call))
        except Untestable as error:
            hint = "" if error.where else _suggestion(program)
            yield Verdict(obstacle=error.sentence, line=error.where, suggested=hint)


def _trace_call(program: Program, call: str) -> Iterator[str | Verdict]:
    metered = Loaded(program)  # this load finds the statements that would never end
    yield "Following its calls"
    loaded = Loaded(program, metered=False)
    found = chain((each.text for each in example_calls(metered)), _own_calls(program))
    for text in [call] if call else islice(found, MOST_CALLS):
        traces = (_traced(loaded, ending) for ending in example_endings(text))
        traced = max(filter(None, traces), key=len, default=None)
        if traced and (call or not traced.error):  # the crash may be the fault of our guess
            yield Verdict(call=text, trace=traced.to_json(), trace_step=traced.steps - 1)
            return
    raise Untestable(_why_no_tree(metered, call))


def _traced(loaded: Loaded, text: str) -> Trace | None:
    job = partial(trace, limits=Limits(nodes=MAX_NODES))
    traced: Trace | None = hand_over(loaded, text, job, FUEL).returned
    if traced and traced.truncated:  # the limits are ours, so no advice on raising them
        cause = traced._conclusion.cause.partition(". ")[0] + "."
        return Trace(traced._tree, replace(traced._conclusion, cause=cause))
    return traced


def _why_no_tree(loaded: Loaded, call: str) -> str:
    if not _recursive(loaded.program):
        return "No function here calls itself, and a tree is made of such calls."
    if not call:
        return "Give one call of your recursive function, with its arguments."
    answer = loaded.run(example_endings(call)[0], FUEL // 100)
    if answer.error is None:
        return "That call runs none of your functions."
    return f"The call could not be made. {answer.obstacle or explain_error(answer.error)[1]}"


def _recursive(program: Program) -> list[Function]:
    functions = functions_of(program)
    return [each for each in functions.values() if each in functions.reached_from(each)]


def _own_calls(program: Program) -> Iterator[str]:
    """Calls that lead to a recursion, and that the file makes outside its functions."""
    functions, recursive = functions_of(program), set(_recursive(program))
    names = {it.name for it in functions.values() if recursive & set(functions.reached_from(it))}
    for statement in reversed(parsed(program.file, program.sources[program.file]).body):
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            calls = (each for each in ast.walk(statement) if isinstance(each, ast.Call))
            yield from (ast.unparse(each) for each in calls if name_of(each.func) in names)


def _suggestion(program: Program) -> str:
    plain = (it for it in _recursive(program) if it.can_be_called and not it.owner)
    return suggestion(program) or next((f"{it.name}({', '.join(it.needs)})" for it in plain), "")

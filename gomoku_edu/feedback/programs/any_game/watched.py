"""One call of a program, watched, with what the rules of minimax make of it."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gomoku_edu.feedback.programs.last_call import hand_over
from gomoku_edu.feedback.programs.loading.loaded import Answer, Loaded
from gomoku_edu.tracing.findings.broken_rule import BrokenRule
from gomoku_edu.tracing.findings.evidence import Evidence
from gomoku_edu.tracing.findings.rules import broken_rules
from gomoku_edu.tracing.inference.build import read_notes
from gomoku_edu.tracing.inference.nodes import CallNode
from gomoku_edu.tracing.limits import Limits
from gomoku_edu.tracing.watching.code.recursion import Function
from gomoku_edu.tracing.watching.hints import Watched
from gomoku_edu.tracing.watching.watcher import Watcher

MOST_NODES = 6000


@dataclass
class WatchedCall:
    answer: Answer
    evidence: Evidence

    @property
    def root(self) -> CallNode:
        return self.evidence.nodes[0]

    @property
    def is_whole(self) -> bool:
        return not (self.answer.error or self.answer.obstacle)

    @cached_property
    def choosers(self) -> list[CallNode]:
        return [node for node in self.evidence.nodes if node.children]

    @cached_property
    def functions(self) -> set[Function]:
        return {call.function for node in self.evidence.nodes for call in node.calls}

    @cached_property
    def broken(self) -> list[BrokenRule]:
        return list(broken_rules(self.evidence))


def watch_call(
    loaded: Loaded, text: str, nodes: int, fuel: int, seed: int = 0
) -> WatchedCall | None:
    """None if it makes no search. At the limit of `nodes`, it is stopped with an error."""

    def job(function: Any, /, *arguments: Any, **named: Any) -> Any:
        code = getattr(inspect.unwrap(function), "__code__", None)
        watcher = Watcher(Watched(function), code.co_filename if code else "", Limits(nodes=nodes))
        returned, error = watcher.run(lambda: function(*arguments, **named))
        return returned, error, read_notes(watcher)[0]

    answer = hand_over(loaded, text, job, fuel, seed)
    if answer.returned is None:
        return None
    answer.returned, error, evidence = answer.returned
    answer.error = answer.error or error
    return WatchedCall(answer, evidence) if len(evidence.nodes) > 1 else None

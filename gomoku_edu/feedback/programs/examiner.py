"""The course of a check of a whole program. This is the guest."""

from collections.abc import Iterator

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.source import Program
from gomoku_edu.feedback.programs.verdict import Verdict
from gomoku_edu.running.confinement import confine


class Examiner:
    def examine(self, program: Program, call: str, seed: str) -> Iterator[str | Verdict]:
        """Progress, and the verdict each time that more is known. The last one counts."""
        confine()
        Loaded(program)
        yield Verdict(obstacle="It was not judged.", call=call)

"""An assignment's questions, marked in this process: quick enough to try thousands of answers."""

import ast
import io
import json
import re
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "gomoku_edu/course/assignments/source"
NAMES = sorted(path.stem for path in SOURCES.glob("gomoku*.ipynb"))


class Check:
    """A test cell. Its last line may give partial credit."""

    def __init__(self, name, points, source):
        self.name, self.points, self.is_hidden = name, points, "HIDDEN TESTS" in source
        module, last = ast.parse(source), ast.Constant(None, lineno=1, col_offset=0)
        if isinstance(module.body[-1], ast.Expr):
            last = module.body.pop().value
        self.code = compile(module, name, "exec"), compile(ast.Expression(last), name, "eval")

    def mark(self, names):
        """The points earned, and the mistake that is named."""
        with redirect_stdout(said := io.StringIO()):
            try:
                exec(self.code[0], names)
                result = eval(self.code[1], names)
            except Exception as error:
                result, said = 0, io.StringIO(str(error))
        mistakes = re.findall(r"^Mistake: ([\w-]{1,40})$", said.getvalue(), re.MULTILINE)
        return self.points if result is None else result, "".join(mistakes[-1:])


@dataclass
class Question:
    assignment: str
    setup: str
    solution: str
    is_warm_up: bool
    checks: list = field(default_factory=list)

    def namespace(self, answer="", student="student-001"):
        """What a student has who answers only this question."""
        names = {"__name__": "__main__", "student_id": student}
        exec(self.setup, names)
        exec(answer, names)
        return names

    def marks(self, answer, student="student-001"):
        names = self.namespace(answer, student)
        return [check.mark(names) for check in self.checks]

    def points(self, answer, student="student-001"):
        return sum(points for points, _ in self.marks(answer, student))

    @property
    def worth(self):
        return sum(check.points for check in self.checks)


def _questions(assignment):
    heading = setup = ""
    for cell in json.loads((SOURCES / f"{assignment}.ipynb").read_bytes())["cells"]:
        source, about = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        name = about.get("grade_id", "")
        if cell["cell_type"] == "markdown":
            heading = source if source.startswith("## ") else heading
        elif name == "setup":
            setup = source
        elif name.endswith("-answer"):
            question = Question(assignment, setup, source, "Warm-up" in heading)
            yield name.removesuffix("-answer"), question
        elif about.get("grade"):
            question.checks.append(Check(name, about["points"], source))


QUESTIONS = {name: question for each in NAMES for name, question in _questions(each)}


def conceded(assignment):
    """The points that the library is allowed to earn: the warm-ups, and a bot that merely plays."""
    return sum(
        check.points
        for question in QUESTIONS.values()
        for check in question.checks
        if question.assignment == assignment and (question.is_warm_up or check.name == "bot")
    )

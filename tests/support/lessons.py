"""The lessons' exercises, each with the names that a student has on reaching it."""

import ast
import linecache
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from textwrap import dedent

import nbformat

from gomoku_edu.course.lessons import lessons_folder

LESSONS = sorted(lessons_folder().glob("[01][0-9]-*.ipynb"))[1:]  # 00 has no exercises
_RUNS = count()
_DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


@dataclass
class Exercise:
    before: list  # the lesson's earlier cells, with its exercises solved
    stub: str
    check: str
    folded: dict = field(default_factory=dict)

    @property
    def solution(self):
        return re.search(r"```python\n(.*?)```", self.folded["solution"], re.DOTALL)[1]

    def namespace(self, answer):
        """Run the lesson up to here, and then the answer.

        The pictures and experiments on the way take minutes. So a statement that is no definition
        is run only if the answer could see what it did.
        """
        cells = [ast.parse(source) for source in [*self.before, self.stub, dedent(answer)]]
        wanted = _names(cells[-1]) | _names(ast.parse(self.check)) | {"X", "O"}
        for cell in reversed(cells[:-1]):
            for statement in cell.body[::-1]:
                if _changed_by(statement) & wanted:
                    wanted |= _names(statement)
                elif not isinstance(statement, _DEFINITIONS):
                    cell.body.remove(statement)
        names = {"__name__": "__main__"}
        for cell, source in zip(cells, [*self.before, self.stub, dedent(answer)], strict=True):
            file = f"<cell-{next(_RUNS)}>"  # a notebook keeps each cell's source in linecache
            linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
            exec(compile(cell, file, "exec"), names)
        return names

    def verdict(self, answer):
        return eval(self.check, self.namespace(answer))


def _names(tree):
    """The global names that this code may read."""
    source = ast.unparse(tree)
    codes, found = [compile(source, "", "exec")], set()
    while codes:
        code = codes.pop()
        found.update(code.co_names)
        codes += [each for each in code.co_consts if isinstance(each, type(code))]
    return found


def _changed_by(statement):
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):  # as in game.submit_move(...)
            return {name}
    code = compile(ast.unparse(statement), "", "exec")
    stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    names = {node.id for node in stored if isinstance(node.ctx, ast.Store)}
    return names & set(code.co_names)  # not a comprehension's own


def _read_exercises(lesson):
    found, before, latest = {}, [], None
    for cell in nbformat.read(lesson, 4).cells:
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            *stub, check = ast.parse(cell.source).body
            [name] = re.findall(r'check_exercise\(\s*"(.*?)"', cell.source)
            source = "\n".join(map(ast.unparse, stub))
            found[name] = latest = Exercise(list(before), source, ast.unparse(check.value))
        elif "hint" in tags:
            latest.folded["hint"] = cell.source
        elif "solution" in tags:
            latest.folded["solution"] = cell.source
            before += [latest.stub, latest.solution]
        elif cell.cell_type == "code":
            before.append(cell.source)
    return found


def read_answers(file):
    """(exercise, code, phrases) for each answer. Its heading is `## 2.2 | phrase | phrase`."""
    for part in (Path(__file__).parent / file).read_text("utf-8").split("\n## ")[1:]:
        heading, code = part.split("\n", 1)
        name, *phrases = heading.split(" | ")
        yield name, code, phrases


BY_LESSON = {lesson: _read_exercises(lesson) for lesson in LESSONS}
EXERCISES = {name: each for found in BY_LESSON.values() for name, each in found.items()}

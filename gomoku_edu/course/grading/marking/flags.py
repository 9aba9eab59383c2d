"""What an instructor would want to look at in a notebook. A flag never changes a mark."""

import ast
import keyword
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from gomoku_edu.course import assignments
from gomoku_edu.course.grading.disk import read_json
from gomoku_edu.course.grading.submissions.reading import Cell
from gomoku_edu.course.grading.submissions.repair import Original
from gomoku_edu.course.grading.submissions.scripts import names_asked
from gomoku_edu.course.grading.submissions.sources import names_bound, needed_for

# Honest students write a shorter solution alike; and a longer one too, but for its names.
SAME_TEXT, SAME_SHAPE = 25, 90  # tokens
PHRASE = 8  # words, or tokens
NEARLY = 0.8  # of a long solution's phrases: a line more or less does not hide it
SOLVERS = {
    "adjacent_moves", "line_score", "line_estimate", "minimax", "alphabeta", "expectimax", "trace",
    "SmartAI", "ExpertAI", "compare", "practice", "Solution", "solve", "mcts", "MonteCarloAI",
}  # fmt: skip
_MARKER = re.compile(r"^\W*BEGIN SOLUTION\W*$", re.MULTILINE)
_REGION = re.compile(r"BEGIN SOLUTION[^\n]*\n(.*?)\n[^\n]*END SOLUTION", re.DOTALL)
_TOKEN = re.compile(r"#.*|(\w+|[^\s\w])")


def flags_for(cells: list[Cell], originals: list[Original]) -> list[str]:
    given = {original.name for original in originals if not original.is_answer}
    own = [cell for cell in cells if cell.name not in given]
    code = [cell.source for cell in own if cell.kind == "code"]
    flags = []
    if copied := _copied(own, originals):
        flags.append(f"Has the model solution's own text: {', '.join(copied)}.")
    elif any(map(_MARKER.search, code)):
        flags.append("Has the model solution's markers.")
    for question, used in _worked_by_the_library(code, originals).items():
        flags.append(f"Works out {question}, a question by hand, with the library's {used}.")
    pattern = re.compile(r"^(?:(?:def|class) (\w+)|(\w+) *=)", re.MULTILINE)
    defined = {a or b for source in code for a, b in pattern.findall(source)}
    defined &= {word for original in originals for word in re.findall(r"\w+", original.source)}
    if helpers := sorted(n for n in defined if n in assignments.__all__ or _is_a_check(n)):
        flags.append(f"Redefines {', '.join(helpers)}. The tests used the original.")
    return flags


def _is_a_check(name: str) -> bool:
    return name in ("check_moves", "check_estimate", "check_minimax", "check_alphabeta", "check_ai")


def _copied(own: list[Cell], originals: list[Original]) -> list[str]:
    """The answers whose solution, the package's or the course's, is anywhere in these cells."""
    tokens = _tokens("\n".join(cell.source for cell in own if cell.kind == "code"))
    text, shape = _joined(tokens), _joined(_shape(tokens))
    prose = _phrases("\n".join(cell.source for cell in own if cell.kind != "code"))

    def holds(solution: str, original: Original) -> bool:
        if original.kind != "code":
            model = _phrases(solution) - _phrases(original.released)
            return len(model) >= PHRASE and len(model & prose) >= len(model) / 3
        parts = [_tokens(region) for region in _REGION.findall(solution) or [solution]]
        size = sum(map(len, parts))
        if size >= SAME_TEXT and all(_joined(part) in text for part in parts):
            return original.answered_by(Cell("code", solution))
        runs = [_joined(part[n : n + PHRASE]) for part in parts for n in range(len(part) - PHRASE)]
        return size >= SAME_SHAPE and (
            all(_joined(_shape(part)) in shape for part in parts)
            or sum(run in text for run in runs) >= NEARLY * len(runs)
        )

    return [
        original.name
        for original in originals
        if original.is_answer
        if any(holds(each, original) for each in {original.solution, *_packaged(original.name)})
    ]


@cache
def _packaged(name: str) -> list[str]:
    """The package's solutions of this name, even to a question that only older courses ask."""
    folder = Path(assignments.__file__).with_name("source")
    earlier = read_json(folder / "earlier-solutions.json").get(name)
    current = [
        cell["source"]
        for path in folder.glob("*.ipynb")
        for cell in read_json(path)["cells"]
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == name
    ]
    return ["".join(lines) for lines in [*current, earlier] if lines]


def _tokens(code: str) -> list[str]:
    """Without the comments and the layout, which cost nothing to change."""
    return [token.replace("'", '"') for token in _TOKEN.findall(code) if token]


def _shape(tokens: list[str]) -> list[str]:
    """Without the names that a student chooses, too."""
    return [
        "_" if token.isidentifier() and before != "." and not keyword.iskeyword(token) else token
        for before, token in pairwise(["", *tokens])
    ]


def _joined(tokens: list[str]) -> str:
    return f" {' '.join(tokens)} "


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[start : start + PHRASE]) for start in range(len(words) - PHRASE + 1)}


def _worked_by_the_library(code: list[str], originals: list[Original]) -> dict[str, str]:
    """Follow each answer by hand back through the notebook. Checking it afterwards is fine."""
    asked, answer, found = names_asked(originals), "", {}
    for original in originals:
        if original.name in asked:
            answer = original.name
        elif (
            answer
            and original.is_test
            and re.search("expect_personal|score_nodes", original.source)
        ):
            names = asked[answer].intersection(re.findall(r"\w+", original.source))
            if any(solver in source for solver in SOLVERS for source in code):
                used = set().union(*(_solvers_in(needed_for(name, code)) for name in names))
                if used:
                    found[answer] = " and ".join(sorted(used))
    return found


def _solvers_in(code: str) -> set[str]:
    tree = ast.parse(code)
    own = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own |= {
        name for n in tree.body if isinstance(n, ast.Assign) for name in names_bound(ast.unparse(n))
    }
    nodes = list(ast.walk(tree))
    renamed = {node.asname: node.name for node in nodes if isinstance(node, ast.alias)}
    names = {renamed.get(node.id, node.id) for node in nodes if isinstance(node, ast.Name)} - own
    return SOLVERS & (names | {node.attr for node in nodes if isinstance(node, ast.Attribute)})

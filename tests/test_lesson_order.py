"""A lesson uses only what a reader of the earlier ones has met, and names only what it shows."""

import ast
import re
from itertools import accumulate, groupby

import nbformat
import pytest

from gomoku_edu import Tree
from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.widgets.common import assets

NOTEBOOKS = sorted(lessons_folder().glob("*.ipynb"))
LESSONS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
NEVER = None
# Python that a first course may leave out, and the words that introduce it.
FEATURES = {
    r"\[.* for .* in .*\]": "**list comprehension**",
    r"\{.*: .* for .* in ": "A comprehension can build a dict",
    r"^class \w+\(": "**subclass**",
    r"\bkey=": "`key=distance`",
    r"\blambda\b": "**lambda**",
    r"\bany\(": "`any` is true",
    r" is (me|X|O)\b": "`is` compares players",
    r"\bsuper\(": "`super().next_move(game)` gives",
    r"\bzip\(": "zip pairs",
    r"\bRandom\(": "`Random(1)` makes dice",
    r":=|^\s*@|\bnext\(|\byield\b|\bCounter\b|__name__": NEVER,
    r"^def .*\(.*\*": NEVER,
}
ANOTHER_TREE = r"(first|second|exercise \d+\.\d's) tree"


def cells_of(path):
    cells = nbformat.read(path, 4).cells
    return [cell for cell in cells if "facts" not in cell.metadata.get("tags", [])]


def code_in(cell):
    if cell.cell_type == "code":
        return cell.source
    return "\n".join(re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL))


@pytest.mark.parametrize(("feature", "words"), FEATURES.items())
def test_python_is_introduced_before_or_beside_its_first_use(feature, words):
    cells = [cell for path in LESSONS for cell in cells_of(path)]
    uses = [n for n, cell in enumerate(cells) if re.search(feature, code_in(cell), re.MULTILINE)]
    if words is NEVER:
        assert [cells[n].source for n in uses] == []
    else:
        assert any(words in cell.source for cell in cells[: uses[0] + 2]), cells[uses[0]].source


def trees_shown(cell, names):
    """Run only what makes a Tree, and give those that the cell's last line shows."""
    body = ast.parse(cell.source).body if cell.cell_type == "code" else []
    for statement in body:
        source = ast.unparse(statement)
        makes_one = isinstance(statement, ast.Assign) and "Tree([" in source
        if makes_one or isinstance(statement, ast.ImportFrom | ast.FunctionDef):
            exec(source, names)
            if isinstance(statement, ast.FunctionDef) and "Tree(" in source:
                names["makers"].add(statement.name)
    last = body[-1] if body and isinstance(body[-1], ast.Expr) else None
    if last is None or ast.unparse(last).startswith(("print", "check_exercise")):
        return []
    traced = [each for each in body if "trace(" in ast.unparse(each)]
    found = []
    for part in (part for statement in [*traced, last] for part in ast.walk(statement)):
        if isinstance(part, ast.Name):
            found.append(names.get(part.id))
        elif isinstance(part, ast.Call) and ast.unparse(part.func) in names["makers"]:
            found.append(eval(ast.unparse(part), names))
    return [each for each in found if isinstance(each, Tree)]


def node_names(tree):
    below = (node_names(tree.play(move)) for move in tree.legal_moves())
    return {tree.name}.union(*below)


@pytest.mark.parametrize(
    "path",
    [path for path in NOTEBOOKS if "Tree([" in path.read_text("utf-8")],
    ids=lambda p: p.stem,
)
def test_a_node_that_the_text_names_is_drawn_in_its_section(path):
    """Unless the section says which earlier tree it means."""
    cells, names, earlier = cells_of(path), {"makers": {"Tree"}}, set()
    sections = accumulate(cell.source.startswith("## ") for cell in cells)
    for _, numbered in groupby(zip(sections, cells, strict=True), key=lambda pair: pair[0]):
        section = [cell for _, cell in numbered]
        trees = [tree for cell in section for tree in trees_shown(cell, names)]
        drawn = set().union(*map(node_names, trees))
        earlier |= drawn
        text = "\n".join(cell.source for cell in section if cell.cell_type == "markdown")
        named = set(re.findall(r"(?<![\w.*/-])[B-HJ]\b", text))  # A and I are words too
        assert named <= (earlier if re.search(ANOTHER_TREE, text) else drawn), text


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_button_that_the_text_names_exists(path):
    files = [each for each in assets._WIDGETS.rglob("*") if each.suffix in (".py", ".js")]
    widgets = "\n".join(each.read_text("utf-8") for each in files)
    text = "\n".join(cell.source for cell in cells_of(path))
    presses = re.findall(r"[Pp]ress ((?:\*\*[^*]+\*\*[^*.]{0,30})+)", text)
    buttons = {name for each in presses for name in re.findall(r"\*\*([^*]+)\*\*", each)}
    ours = {name for name in buttons if not name.startswith(("▶", "Shift"))}
    assert {name for name in ours if not re.search(f'["`>]{re.escape(name)}', widgets)} == set()

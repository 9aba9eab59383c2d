"""The shape of the package: which part may import which, and the names that it promises."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import gomoku_edu

PACKAGE = Path(gomoku_edu.__file__).parent
# A part may import only from the rows above its own.
ROWS = [
    "files",
    "rules",
    "weights",
    "heuristics",
    "search",
    "engine",
    "players",
    "running",
    "tracing records",
    "labs",
    "drawing",
    "widgets",
    "feedback",
    "course",
    "cli",
]
ROW = {part: number for number, row in enumerate(ROWS) for part in row.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
    for path in sorted(PACKAGE.rglob("*.py"))
    if path != PACKAGE / "__init__.py" and ".ipynb_checkpoints" not in path.parts
}
PUBLIC = set(gomoku_edu.__all__)  # tests/release holds each release to its own list


def part(module):
    return module.split(".")[1]


def imports(node):
    """Every dotted name that the code imports, but for a value's lazy import of its picture."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports are written in full"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.FunctionDef) and re.fullmatch("_repr_.+_", node.name)):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def imported_by(path):
    return set(imports(ast.parse(path.read_bytes())))


def loaded_by(code):
    """The modules that running the code loads, in a new Python."""
    probe = f"import sys; old = set(sys.modules); {code}; print(*set(sys.modules) - old)"
    return set(subprocess.check_output([sys.executable, "-c", probe], encoding="utf-8").split())


def third_party(modules):
    # Python does not list all of its own private modules.
    public = {name.split(".")[0] for name in modules if not name.startswith("_")}
    return public - {"gomoku_edu", *sys.stdlib_module_names}


def test_imports_run_one_way():
    wrong = []
    for module, path in MODULES.items():
        for name in imported_by(path):
            if name.startswith("gomoku_edu."):
                home = getattr(gomoku_edu, part(name)).__module__ if part(name) in PUBLIC else name
                if part(home) != part(module) and ROW[part(home)] >= ROW[part(module)]:
                    wrong.append(f"{module} imports {name}")
    assert wrong == []


def test_views_read_a_trace_only_through_its_search_tree():
    """With no Log to hand, mypy refuses every column and method that SearchTree lacks."""
    depth_first = "log depth_first recorder bounds narration stepping storage inference monte_carlo"
    wrong = []
    for module, path in MODULES.items():
        if part(module) != "tracing":
            names = (name.split(".") for name in imported_by(path))
            parts = {name[2] for name in names if name[:2] == ["gomoku_edu", "tracing"]}
            parts -= {"inference"} if part(module) == "feedback" else set()  # for its CallNode
            used = {getattr(node, "attr", "") for node in ast.walk(ast.parse(path.read_bytes()))}
            wrong += [(module, name) for name in parts & set(depth_first.split()) | used & {"_log"}]
    assert wrong == []


def test_everything_up_to_the_labs_is_plain_python():
    plain = [module for module in MODULES if ROW[part(module)] <= ROW["labs"]]
    plain = [module for module in plain if part(module) != "running"]  # it starts processes
    loaded = loaded_by(f"import gomoku_edu, {', '.join(plain)}")
    assert "gomoku_edu.tracing.run" in loaded
    assert third_party(loaded) == set()


def test_importing_the_package_loads_no_view():
    ours = {name for name in loaded_by("import gomoku_edu") if name.startswith("gomoku_edu.")}
    assert max(ROW[part(name)] for name in ours) == ROW["players"]


def test_every_library_that_we_import_is_declared():
    settings = (Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(settings)["project"]
    lines = sum(project["optional-dependencies"].values(), project["dependencies"])
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    declared.add("distributed")  # whoever has a Dask cluster has this, in the cluster's version
    providers = packages_distributions()
    used = third_party(name for path in MODULES.values() for name in imported_by(path))
    assert {canonicalize_name(providers.get(name, [name])[0]) for name in used} <= declared


def test_the_public_names():
    names = {}
    exec("from gomoku_edu import *", names)
    del names["__builtins__"]
    assert set(names) == set(dir(gomoku_edu)) == PUBLIC
    assert [name for name, value in names.items() if not value.__doc__] == []


def test_editors_are_told_where_each_lazy_name_lives():
    lazy = {f"gomoku_edu.{module}.{name}" for name, module in gomoku_edu._LAZY.items()}
    assert lazy <= imported_by(PACKAGE / "__init__.py")


def test_a_fault_in_a_lazy_module_is_not_hidden(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text("import math\nmath.tua", encoding="utf-8")
    monkeypatch.setattr(gomoku_edu, "__path__", [str(tmp_path), str(PACKAGE)])
    monkeypatch.setitem(gomoku_edu._LAZY, "play", "faulty")
    with pytest.raises(ImportError, match="Cannot load play: .*'tua'"):
        from gomoku_edu import play  # noqa: F401
    assert not hasattr(gomoku_edu, "paly")

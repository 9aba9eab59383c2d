"""The manual's examples run, and its links lead somewhere."""

import inspect
import json
import os
import re
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import mistune
import nbformat
import pytest
from bs4 import BeautifulSoup

import gomoku_edu

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
PYTHON_BLOCK = re.compile(r"^ *```python\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def script(page):
    """A page's Python blocks as one program, each line under the number that it has on the page."""
    text, program = page.read_text(encoding="utf-8"), ""
    for block in PYTHON_BLOCK.finditer(text):
        gap = text.count("\n", 0, block.start(1)) - program.count("\n")
        program += "\n" * gap + textwrap.dedent(block[1])
    return program


def rendered(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return BeautifulSoup(mistune.html(text), "html.parser")


@cache
def anchors(page):
    """The names that GitHub gives to a page's headings."""
    titles = (heading.get_text() for heading in rendered(page).select("h1, h2, h3, h4"))
    names = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
    return {*names, *(f"{name}-1" for name in names if names.count(name) > 1)}


def links(page):
    for tag in rendered(page).select("[href], [src], [srcset]"):
        address = urlsplit(tag.get("href") or tag.get("src") or tag["srcset"])
        if not address.scheme:
            target = (page.parent / unquote(address.path)).resolve() if address.path else page
            yield target, unquote(address.fragment)


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(script, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path_factory):
    program = tmp_path_factory.mktemp("example") / f"{page.stem}_page.py"
    program.write_text(script(page), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, program],
        cwd=tmp_path_factory.mktemp("empty"),
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.is_relative_to(ROOT) and target.exists(), target
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), f"{target.name} has no heading #{anchor}"


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_the_api_page_has_every_name_with_its_true_signature():
    page = rendered(ROOT / "docs" / "api.md")
    assert set(gomoku_edu.__all__) <= {heading.get_text() for heading in page.select("h3")}
    written = [" ".join(block.get_text().split()) for block in page.select("h3 + pre")]
    assert len(written) > 30
    for text in written:
        name = text.partition("(")[0]
        typed = inspect.signature(getattr(gomoku_edu, name)).parameters.values()
        plain = inspect.Signature([each.replace(annotation=each.empty) for each in typed])
        assert text == f"{name}{plain}".replace("'", '"')


@pytest.mark.parametrize(
    "promised", sorted(ROOT.glob("tests/data/release-*/members.json")), ids=lambda p: p.parent.name
)
def test_every_released_member_is_in_the_manual(promised):
    code = " ".join(
        tag.get_text() for page in PAGES[2:] for tag in rendered(page).select("code, h3")
    )
    written = set(re.findall(r"\w+", code))
    for subject, members in json.loads(promised.read_text(encoding="utf-8")).items():
        assert {name for name in members if not name.startswith("__")} <= written, subject


def test_the_source_names_only_pages_that_exist():
    for file in [*ROOT.glob("gomoku_edu/**/*.py"), *ROOT.glob("tests/benchmarks/*.py")]:
        for page in re.findall(r"docs/[\w-]+\.md", file.read_text(encoding="utf-8")):
            assert (ROOT / page).exists(), f"{file.name} names {page}"

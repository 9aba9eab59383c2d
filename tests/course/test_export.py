"""`gomoku-edu export`: real kernels, and the pages in a browser that has no network."""

import contextlib
import io
import json
import sys
from importlib import metadata
from types import SimpleNamespace

import nbformat
import pytest
from explorer_page import faults
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from gomoku_edu import Board, draw_board
from gomoku_edu.cli import main
from gomoku_edu.course import export
from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.course.web import documents, running

SETUP = """
import os, sys
from pathlib import Path
from gomoku_edu import Tree, alphabeta, draw_tree, explore, practice, trace
import helper
tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
print(sys.executable, os.environ["GOMOKU_EDU_BATCH"], helper.WORD, Path("data/a.txt").read_text())
Path("data/a.txt").write_text("changed")
Path("litter.txt").write_text("litter");
"""
INTRO = """# Trees <&> leaves

[Onward](next%20one.ipynb#End), [nowhere](absent.ipynb), $b^{d/2}$ and ![a board](board.svg)

<details>
<summary>Solution</summary>

It is x<sup>2</sup>.

</details>
"""
SENTENCE = '[data-pane="sentence"]'
LEAVES_THE_SCREEN = """() =>
    [...Reveal.getCurrentSlide().querySelectorAll("h2, p, li, pre, iframe, div > svg")]
    .map((element) => element.getBoundingClientRect())
    .some((box) => box.left < 0 || box.right > innerWidth || box.bottom > innerHeight)"""


def on_slide(kind, cell):
    cell.metadata.slideshow = {"slide_type": kind}
    return cell


def write(path, *cells, **about):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=about), path)
    return path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def run(*arguments):
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        code = main(["export", *map(str, arguments)])
    return code, said.getvalue()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One export of a folder with a lecture, a plain notebook and two bad ones."""
    source, out, jupyter = map(tmp_path_factory.mktemp, ("source", "out", "jupyter"))
    write(source / "a-raises.ipynb", new_markdown_cell("Text"), new_code_cell("1 / 0"))
    (source / "b-damaged.ipynb").write_text("{", encoding="utf-8")
    write(
        source / "deck.ipynb",
        on_slide("slide", new_markdown_cell(INTRO)),
        on_slide("skip", new_code_cell(SETUP)),
        on_slide("notes", new_markdown_cell("For the speaker")),
        on_slide("slide", new_code_cell("explore(trace(alphabeta, tree), large=True)")),
        on_slide("slide", new_code_cell("practice(tree)", metadata={"tags": ["hide-input"]})),
        on_slide("fragment", new_markdown_cell("The answer")),
        on_slide("slide", new_markdown_cell("- A long list\n" * 30)),
        new_code_cell("folded = 1", metadata={"jupyter": {"source_hidden": True}}),
        kernelspec={"name": "someone-elses", "display_name": "Other", "language": "python"},
        widgets={"application/vnd.jupyter.widget-state+json": {"state": {}}},
    )
    write(source / "next one.ipynb", new_markdown_cell("## End"))
    draw_board(Board()).save(source / "board.svg")
    (source / "helper.py").write_text("WORD = 'imported'", encoding="utf-8")
    (source / "data").mkdir()
    (source / "data/a.txt").write_text("read", encoding="utf-8")
    wrong_kernel = jupyter / "kernels/python3/kernel.json"
    wrong_kernel.parent.mkdir(parents=True)
    wrong_kernel.write_text(json.dumps({"argv": [str(jupyter / "none")]}), encoding="utf-8")
    before = contents(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(jupyter))
        code, said = run(source, "--out", out)
    return SimpleNamespace(source=source, out=out, before=before, code=code, said=said)


@pytest.fixture
def visit(page, site):
    """Open an exported file. Every request for anything else is blocked, and fails the test."""
    blocked = []

    def guard(route):
        address = route.request.url
        if address.startswith(site.out.as_uri()) and route.request.is_navigation_request():
            route.continue_()
        else:
            blocked.append(address)
            route.abort()

    page.context.route("**/*", guard)
    yield lambda name: page.goto((site.out / name).as_uri())
    assert blocked == []


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(export, "run_copy", lambda *_: None)


def test_bad_notebooks_are_reported_and_the_rest_go_on(site):
    assert site.code == 1
    assert "a-raises.ipynb: not exported. Cell 2 raised ZeroDivisionError" in site.said
    assert "b-damaged.ipynb: not exported. It is not a notebook" in site.said
    names = {path.name for path in site.out.iterdir()}
    assert names == {"deck.html", "deck.slides.html", "next one.html", "index.html"}


def test_the_originals_are_left_alone(site):
    assert contents(site.source) == site.before


def test_this_interpreter_runs_beside_copies_of_the_files(site):
    page = (site.out / "deck.html").read_text(encoding="utf-8")
    assert f"{sys.executable} 1 imported read" in page


@pytest.mark.slow
def test_a_page_works_with_no_network(page, visit):
    visit("index.html")
    page.get_by_role("link", name="Trees <&> leaves").click()
    explorer = page.frame_locator("iframe")
    explorer.get_by_role("button", name="Next cutoff").click()
    expect(explorer.locator(SENTENCE)).to_contain_text("O can hold X to 2 here")
    explorer.get_by_role("button", name="Back").click()
    expect(explorer.locator(SENTENCE)).not_to_contain_text("cannot matter")
    expect(page.locator("div:has(+ .still) > svg")).to_contain_text("14")
    expect(page.locator("math msup")).to_be_visible()
    assert page.get_by_alt_text("a board").evaluate("image => image.naturalWidth") > 100
    expect(page.get_by_text("folded = 1")).to_be_hidden()
    page.get_by_text("Code", exact=True).click()
    expect(page.get_by_text("folded = 1")).to_be_visible()
    expect(page.locator("details sup")).to_have_text("2")
    expect(page.get_by_text("It is x")).to_be_hidden()
    assert page.get_by_role("link", name="nowhere").count() == 0
    page.get_by_role("link", name="Onward").click()
    expect(page.locator("h2:target")).to_contain_text("End")


@pytest.mark.slow
def test_slides_turn_and_fit_with_no_network(page, visit):
    visit("deck.slides.html")
    page.wait_for_function("Reveal.isReady()")
    assert page.evaluate("Reveal.getTotalSlides()") == 4
    assert "For the speaker" in page.evaluate("Reveal.getSlideNotes()")
    expect(page.get_by_text("For the speaker").first).to_be_hidden()
    assert "import helper" not in page.locator(".slides").text_content()
    page.keyboard.press("ArrowRight")
    explorer = page.frame_locator("iframe")
    explorer.get_by_role("button", name="Next cutoff").click()
    expect(explorer.locator(SENTENCE)).to_contain_text("O can hold X to 2 here")
    page.wait_for_function(f"!({LEAVES_THE_SCREEN})()")
    page.keyboard.press("PageDown")  # a clicker, while the explorer has the keyboard
    expect(page.locator(".present .present svg")).to_be_visible()
    expect(page.locator(".slides").get_by_text("practice(tree)")).to_be_hidden()
    expect(page.locator(".slides").get_by_text("The answer")).to_be_hidden()
    page.keyboard.press("Space")
    expect(page.locator(".slides").get_by_text("The answer")).to_be_visible()
    assert not page.evaluate(LEAVES_THE_SCREEN)
    page.keyboard.press("Space")
    expect(page.locator(".slides").get_by_text("A long list").last).to_be_visible()
    assert not page.evaluate(LEAVES_THE_SCREEN)


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1024, 768), (1920, 1080)])
def test_an_explorer_fills_its_slide_and_asks_the_room(page, visit, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit("deck.slides.html")
    page.wait_for_function("Reveal.isReady()")
    page.keyboard.press("ArrowRight")
    explorer = page.frame_locator("iframe")
    explorer.get_by_role("button", name="Ask the room").click()
    page.keyboard.press("n")
    expect(explorer.locator(SENTENCE)).to_contain_text("What does B return?")
    assert faults(explorer) == [] and not page.evaluate(LEAVES_THE_SCREEN)
    frame = page.locator("iframe").bounding_box()
    assert frame["width"] > 0.9 * width and frame["height"] > 0.8 * height
    page.keyboard.press("ArrowRight")
    expect(explorer.locator(SENTENCE)).to_contain_text("MIN takes the smallest")


@pytest.mark.parametrize("name", ["a.html", "a.slides.html", "index.html"])
def test_a_file_is_replaced_only_when_told_to(name, tmp_path, no_kernel):
    notebook = write(tmp_path / "a.ipynb", on_slide("slide", new_markdown_cell("# New")))
    (tmp_path / name).write_text("mine", encoding="utf-8")
    code, said = run(notebook, "--out", tmp_path)
    assert code == 1 and "--overwrite" in said
    assert (tmp_path / name).read_text(encoding="utf-8") == "mine"
    assert run(notebook, "--out", tmp_path, "--overwrite")[0] == 0
    assert "New" in (tmp_path / name).read_text(encoding="utf-8")


def test_pages_never_share_a_name_and_the_index_keeps_earlier_ones(tmp_path, no_kernel):
    link = new_markdown_cell("[other](../two/A.ipynb)")
    names = "one/a", "two/A", "one/index", "one/a.slides"
    notebooks = [write(tmp_path / f"{name}.ipynb", link) for name in names]
    out = tmp_path / "out"
    assert run(*notebooks, notebooks[0], "--out", out)[0] == 0
    assert 'href="A-2.html"' in (out / "a.html").read_text(encoding="utf-8")
    later = write(tmp_path / "one/later.ipynb", new_markdown_cell("[first](a.ipynb)"))
    assert run(later, "--out", out, "--overwrite")[0] == 0
    assert 'href="a.html"' in (out / "later.html").read_text(encoding="utf-8")
    assert (out / "index.html").read_text(encoding="utf-8").count("<li>") == 5


@pytest.mark.slow
def test_with_no_arguments_every_lesson_is_linked(tmp_path, no_kernel):
    assert run("--out", tmp_path)[0] == 0
    lessons = sorted(lessons_folder().glob("*.ipynb"))
    decks = sorted(path.name for path in tmp_path.glob("*.slides.html"))
    assert decks == [
        "lecture-1-minimax.slides.html",
        "lecture-2-pruning.slides.html",
        "lecture-3-monte-carlo.slides.html",
    ]
    for lesson in lessons:
        page = (tmp_path / f"{lesson.stem}.html").read_text(encoding="utf-8")
        text = lesson.read_text(encoding="utf-8")
        for other in lessons:
            assert (f"]({other.name})" not in text) or f'href="{other.stem}.html"' in page


def test_bad_arguments_name_the_cause(tmp_path):
    assert "There is no notebook" in run(tmp_path, "--out", tmp_path / "out")[1]
    assert "There is no file" in run(tmp_path / "typo.ipynb", "--out", tmp_path / "out")[1]
    other = write(
        tmp_path / "r.ipynb", kernelspec={"name": "ir", "display_name": "R", "language": "R"}
    )
    assert "Only Python" in run(other, "--out", tmp_path / "out")[1]
    assert "is a file" in run(other, "--out", other)[1]


def test_missing_reveal_says_what_to_install(tmp_path, no_kernel, monkeypatch):
    real = metadata.distribution
    monkeypatch.setattr(
        documents,
        "metadata",
        SimpleNamespace(**vars(metadata) | {"distribution": lambda _: real("?")}),
    )
    notebook = write(tmp_path / "a.ipynb", on_slide("slide", new_markdown_cell("Text")))
    code, said = run(notebook, "--out", tmp_path / "out")
    assert code == 1 and "pip install" in said


def test_a_large_folder_is_copied_only_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MOST_MEGABYTES", 1)
    source, copy = tmp_path / "source", tmp_path / "copy"
    (source / "venv").mkdir(parents=True)
    copy.mkdir()
    for name, size in [("big", 2**21), ("small", 1), (".hidden", 1), ("venv/pyvenv.cfg", 1)]:
        (source / name).write_bytes(b"x" * size)
    assert not running._copy_files(source, copy, set())
    assert [path.name for path in copy.iterdir()] == ["small"]

"""`play`, "Why this move?" and `replay` fit a laptop's screen and a projector's."""

from contextlib import suppress
from pathlib import Path

import pytest
from browser import LAPTOP, button, cell
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SCREENS = [(1366, 768, False), (1366, 768, True), (1024, 768, False), (1024, 768, True)]
SCREENS += [(1920, 1080, True)]
MOVES = "e5 d4 f5 d5 g5 d3 d6 c4 h5 b4 i5"
SUPPORT = Path(__file__).parents[1] / "support"
FAULTS = (SUPPORT / "layout_faults.js").read_text(encoding="utf-8")
SMALLEST_TEXT = """output => Math.min(...[...output.querySelectorAll(".ge-stage *")]
    .filter(part => part.checkVisibility() && !part.closest(".ge-unseen, title, style"))
    .filter(part => [...part.childNodes].some(node => node.nodeType === 3 && node.data.trim()))
    .map(part => {
        const svg = part.ownerSVGElement, size = parseFloat(getComputedStyle(part).fontSize);
        const scale = svg && svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
        return size * (scale ?? part.currentCSSZoom);
    }))"""


@pytest.fixture(params=SCREENS, ids=str)
def large(lab, request):
    """JupyterLab's side bar is open, as it is at the start."""
    width, height, large = request.param
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.page.evaluate("jupyterapp.shell.expandLeft()")
    yield large
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size(LAPTOP)


def assert_fits(lab, output, large):
    """Python draws again when it hears the sizes, so this waits for the faults to go."""
    least = 16 if large else 11
    ready = f"output => !({FAULTS})(output).length && ({SMALLEST_TEXT})(output) >= {least}"
    lab.value("0")
    with suppress(PlaywrightTimeout):
        lab.page.wait_for_function(ready, arg=output.element_handle(), timeout=30_000)
    assert output.evaluate(FAULTS) == []
    assert output.evaluate(SMALLEST_TEXT) >= least


@pytest.mark.parametrize("size", [9, 15])
def test_play_and_its_reasons(lab, large, size):
    start = f"Board.from_moves('e5 e6 d4 f6 d6 d5 c4 c6 h8 g3', size={size})"
    panel = lab.run(f"play({start}, depth=3, large={large})")
    cell(panel, "e4").click()
    expect(panel).to_contain_text("O played")
    assert_fits(lab, panel, large)
    assert panel.locator(".ge-board svg").bounding_box()["width"] >= 330
    button(panel, "Why this move?").click()
    expect(panel).to_contain_text("plies ahead")
    cell(panel, "a9").click()
    button(panel, "Search it anyway").click()
    expect(panel).to_contain_text("After a9")
    assert_fits(lab, panel, large)
    if size == 9:
        button(panel, "Tree at a9").click()
        expect(panel.locator(".ge-explorer")).to_be_visible()
        assert_fits(lab, panel, large)


def test_connect_four(lab, large):
    lab.run(f"import sys; sys.path.append({str(SUPPORT)!r})\nfrom other_games import ConnectFour")
    panel = lab.run(f"play(ConnectFour(), depth=2, large={large})")
    button(panel, "3").click()
    expect(panel).to_contain_text("O played")
    assert_fits(lab, panel, large)
    button(panel, "Why this move?").click()
    expect(panel).to_contain_text("plies ahead")
    panel.locator(".ge-moves button").last.click()
    expect(panel).to_contain_text("After column 6")
    assert_fits(lab, panel, large)


def test_replay(lab, large):
    games = f"[Record(Board(15), {MOVES!r}, names=('sample-one', 'sample-two'))] * 2"
    panel = lab.run(f"panel = replay({games}, large={large}); panel.wait(); panel.go_to(5); panel")
    expect(panel).to_contain_text("Turning point:")
    assert_fits(lab, panel, large)
    button(panel, "Play on from here").click()
    expect(panel).to_contain_text("click a cell")
    assert_fits(lab, panel, large)

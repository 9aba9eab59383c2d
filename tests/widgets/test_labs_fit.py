"""Both labs fit one screen in every view, beside the side bar: on a laptop, and on projectors."""

import pytest
from lab_fit import SCREENS, expect_to_fit, side_bar_open
from playwright.sync_api import expect

pytestmark = [pytest.mark.slow, pytest.mark.parametrize(("width", "height", "large"), SCREENS)]


def test_the_heuristic_lab(lab, width, height, large):
    with side_bar_open(lab, width, height):
        panel = lab.run(f"heuristic_lab(large={large})").locator(".ge-panel")
        for view, sign in [
            ("Winnable lines", "Numbered below"),
            ("Lines through a cell", "lies in"),
            ("Gain of each move", "gains most"),
            ("Sum, line by line", "Running total"),
        ]:
            panel.get_by_role("button", name=view).click()
            expect(panel).to_contain_text(sign)
            expect(panel.locator('[data-cell="e5"]')).to_be_visible()
            expect(panel.locator(".ge-strips")).to_have_count(int(sign[0] in "Nl"))
            expect_to_fit(panel, large)


def test_the_pruning_lab(lab, width, height, large):
    with side_bar_open(lab, width, height):
        call = f"pruning_lab(depth=4, ordering=True, table=True, large={large})"
        panel = lab.run(call).locator(".ge-panel")
        expect(panel.locator(".ge-candidate").first).to_be_visible()
        expect(panel.locator("tbody tr")).to_have_count(5)
        expect_to_fit(panel, large)
        panel.get_by_role("button", name="Tree").click()
        expect(panel.locator(".ge-tree svg:visible")).to_have_count(1)
        expect(panel.locator("table")).to_be_hidden()
        expect_to_fit(panel, large)

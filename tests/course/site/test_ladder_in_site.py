"""The ladder and a saved tournament, where Python has no threads and no processes."""

import pytest
from browser import LAPTOP
from lite import LONG, Lite, visitor
from playwright.sync_api import expect

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def test_a_ladder_leads_to_a_lost_game_and_a_tournament_is_saved(root, browser):
    with visitor(browser, root, viewport=LAPTOP) as (context, url, _):
        lite = Lite(context.new_page(), url)
        climb = "mine = ladder(DumbAI, seconds=60, total_seconds=500)"
        shown = lite.run("from gomoku_edu import *", climb, "mine")
        expect(shown).to_contain_text("was outscored by SmartAI at depth 1")
        expect(lite.run("mine.replay()")).to_contain_text("Turning point:", timeout=LONG)
        lite.run("tournament([DumbAI, SmartAI], openings=1, seconds=60).save('round')")
        lite.command("docmanager:open", path="round/index.html")
        lite.page.get_by_role("button", name="Trust HTML").click()
        viewer = lite.page.frame_locator(".jp-HTMLViewer iframe")
        expect(viewer.locator("noscript b")).to_have_count(0)
        viewer.get_by_role("link", name="DumbAI", exact=True).click()
        viewer.get_by_role("link", name="Lost as X").click()
        expect(viewer.locator("section.note")).to_contain_text("Turning point")

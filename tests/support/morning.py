"""Stopping a notebook and bringing it back, with nothing but the menus and the mouse."""

import re

from playwright.sync_api import expect

LONG = 240_000  # milliseconds: only a hang takes so long
REVIVE = "Bring it back to life"


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def wait_until_idle(page):
    # The indicator says "idle" before there is a kernel, too.
    expect(page.locator(".jp-Toolbar-kernelName")).to_contain_text("Python", timeout=LONG)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=LONG)
    indicator = page.locator(".jp-Notebook-ExecutionIndicator")
    expect(indicator).to_have_attribute("data-status", "idle", timeout=LONG)


def run_all(page):
    wait_until_idle(page)
    choose(page, "Run", "Run All Cells")
    expect(page.locator(".ge-live").first).to_be_attached(timeout=LONG)
    wait_until_idle(page)


def save(page):
    page.locator('.jp-NotebookPanel-toolbar [data-command="docmanager:save"]').first.click()
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)


def shut_down(page):
    choose(page, "Kernel", "Shut Down Kernel")
    expect(page.locator(".jp-Toolbar-kernelName")).to_have_text("No Kernel")


def revive(within):
    """Click the first button there, and wait until the notebook has run."""
    within.get_by_role("button", name=REVIVE).first.click()
    expect(within.locator(".ge-live:not(:has(.ge-dead)) svg").first).to_be_attached(timeout=LONG)
    expect(within.locator(".ge-dead")).to_have_count(0, timeout=LONG)
    expect(within.page.locator(".ge-reviving")).to_have_count(0, timeout=LONG)


def a_day_and_the_next_morning(page, reopen):
    """Run the open notebook and shut it down. One click brings it back, also once reopened."""
    run_all(page)
    panels = page.locator(".jp-Cell:has(.ge-still)")
    expect(panels.locator(".ge-explorer").first).to_be_attached()
    count = panels.count()
    assert count >= 3
    has_explorer = "cells => cells.findIndex(cell => cell.querySelector('.ge-explorer'))"
    explorer = panels.nth(panels.evaluate_all(has_explorer))

    def expect_life():
        expect(page.locator(".jp-Notebook")).to_have_css("opacity", "1")
        expect(explorer.locator(".ge-explorer")).to_be_in_viewport()
        expect(panels.filter(has=page.locator(".ge-live"))).to_have_count(count)
        expect(page.locator(".ge-dead, .jp-Cell .jp-RenderedText .ansi-red-fg")).to_have_count(0)
        step = explorer.get_by_role("slider").first
        before = step.input_value()
        explorer.get_by_role("button", name=re.compile("^Step")).click()
        expect(step).not_to_have_value(before)

    expect(panels.filter(has=page.locator(".ge-live svg"))).to_have_count(count)
    shut_down(page)
    expect(panels.locator(".ge-dead")).to_have_count(count)
    expect(panels.locator(".ge-live button:not([inert] *)")).to_have_text([REVIVE] * count)
    revive(explorer)
    expect_life()

    shut_down(page)
    save(page)
    reopen()
    expect(panels.locator(".ge-still img")).to_have_count(count, timeout=LONG)
    revive(explorer)
    expect_life()

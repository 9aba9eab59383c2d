"""Does a lab fit one screen, with JupyterLab's side bar open as it is at the start?"""

import contextlib

from browser import LAPTOP
from playwright.sync_api import TimeoutError

SCREENS = [(1024, 768, False), (1024, 768, True), (1366, 768, False), (1366, 768, True)]
SCREENS += [(1920, 1080, True)]
_FAULTS = """([panel, smallest]) => {
    const faults = [], frame = panel.getBoundingClientRect();
    const room = panel.closest(".jp-WindowedPanel-outer").getBoundingClientRect();
    if (frame.height > room.height) faults.push(`${frame.height} high, in ${room.height}`);
    for (const each of [...panel.querySelectorAll("div"), panel.closest(".jp-OutputArea-output")])
        if (getComputedStyle(each).overflow.match(/auto|scroll/) && each.clientWidth
            && Math.max(each.scrollWidth - each.clientWidth, each.scrollHeight - each.clientHeight) > 2)
            faults.push(`scrolls: ${each.className}`);
    const parts = [...panel.querySelectorAll("button, select, input, table, .ge-says, [role=status], svg")]
        .filter(each => !each.matches(".ge-sheet svg")) // its boxes and buttons lie over it
        .map(each => [each, each.getBoundingClientRect()]).filter(([, box]) => box.width > 2);
    parts.forEach(([one, a], n) => {
        if (a.right > frame.right + 1) faults.push(`sticks out: ${one.outerHTML.slice(0, 60)}`);
        for (const [other, b] of parts.slice(n + 1))
            if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
                && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3)
                faults.push(`overlap: ${one.outerHTML.slice(0, 60)} ${other.outerHTML.slice(0, 60)}`);
    });
    const texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { data, parentElement: holder } = texts.currentNode;
        if (!data.trim() || holder.getBoundingClientRect().width < 3) continue;
        const drawn = holder.getScreenCTM?.();
        const scale = drawn ? Math.hypot(drawn.a, drawn.b) : holder.currentCSSZoom;
        const size = parseFloat(getComputedStyle(holder).fontSize) * scale;
        if (size < smallest - 0.1) faults.push(`${size} px: ${data}`);
    }
    return faults;
}"""  # noqa: E501


@contextlib.contextmanager
def side_bar_open(lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.page.evaluate("jupyterapp.shell.expandLeft()")
    try:
        yield
    finally:
        lab.page.evaluate("jupyterapp.shell.collapseLeft()")
        lab.page.set_viewport_size(LAPTOP)


def expect_to_fit(panel, large):
    """Its widgets are redrawn one by one, so wait for the last before saying what is wrong."""
    arguments = [panel.element_handle(), 16 if large else 11]
    with contextlib.suppress(TimeoutError):
        settled = f"given => !({_FAULTS})(given).length"
        panel.page.wait_for_function(settled, arg=arguments, timeout=20_000)
    faults = panel.page.evaluate(_FAULTS, arguments)
    assert not faults, faults

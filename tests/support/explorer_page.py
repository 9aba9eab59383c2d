"""Finding things on the explorer's page, and finding what is clipped or overlaps."""

import re
from math import inf

import pytest
from playwright.sync_api import expect

from gomoku_edu import adjacent_moves, line_estimate

FAULTS = """(root, smallest) => {
    const faults = [], box = (element) => element.getBoundingClientRect();
    const all = (within, selector) => [...within.querySelectorAll(selector)]
        .filter((each) => box(each).width && each.checkVisibility({ opacityProperty: true }));
    const name = (each) => each.dataset.pane ?? each.textContent.slice(0, 30);
    const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
        && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    // A line of text has blank space above and below its letters.
    const ink = (each) => {
        const { left, right, top, bottom, height } = box(each);
        const blank = each.matches("text") ? height * 0.18 : 0;
        return { left, right, top: top + blank, bottom: bottom - blank };
    };
    const apart = (elements) => elements.forEach((a, n) => elements.slice(0, n).forEach((b) =>
        meet(ink(a), ink(b)) && faults.push(`${name(a)} overlaps ${name(b)}`)));

    const outer = root.closest(".jp-WindowedPanel-outer");
    const screen = outer ? box(outer) : { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    if (!inside(box(root), screen)) faults.push("the explorer leaves the screen");
    const panes = all(root, ".ge-pane > [data-pane]");
    const parts = [...panes, ...all(root, ".ge-bar :is(button, select, input), .ge-said > *")];
    apart(parts);
    for (const part of parts) {
        if (!inside(box(part), box(root))) faults.push(`${name(part)} leaves the explorer`);
    }
    for (const pane of [...panes, root.querySelector("[data-pane=sentence]")]) {
        const more = [pane.scrollHeight - pane.clientHeight, pane.scrollWidth - pane.clientWidth];
        if (Math.max(...more) > 1) faults.push(`${name(pane)} scrolls`);
        const texts = all(pane, "text:not(.ge-flow *)"); // that one is on its way up an edge
        apart(pane.dataset.pane === "board" ? [] : texts);
        for (const text of texts) {
            if (!inside(ink(text), box(pane))) faults.push(`${name(text)} leaves ${name(pane)}`);
        }
    }
    for (const each of all(root, "*:not(title, option)")) {
        const words = [...each.childNodes].some((part) => part.data?.trim());
        const size = parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1);
        if (words && size < smallest) faults.push(`${name(each)} is tiny: ${size} px`);
    }
    for (const pill of all(root, ".ge-bounds rect")) {
        const under = all(root, ".ge-world text:not(.ge-bounds *, .ge-flow *)");
        for (const text of under.filter((each) => meet(box(pill), ink(each)))) {
            faults.push(`${name(pill.parentNode)} covers ${name(text)}`);
        }
    }
    if (all(root, "[data-pane=tree]").length) {
        for (const needed of ['[data-node="0"]', ".ge-here"]) {
            if (!all(root, needed).length) faults.push(`the tree has lost ${needed}`);
        }
    }
    return faults;
}"""


def twenty_lines(board, depth, me, alpha=-inf, beta=inf):
    if board.is_over:
        return board.utility(me)
    if depth == 0:
        return line_estimate(board, me)
    my_turn = board.to_move is me
    best = -inf if my_turn else inf
    for move in adjacent_moves(board)[:3]:
        child = board.play(move)
        value = twenty_lines(child, depth - 1, me, alpha, beta)
        if my_turn:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    # fail-soft: the best that was seen
    return best


def twenty_six_lines(board, depth, me, alpha=-inf, beta=inf):
    """Alpha-beta, with a branch for each player."""
    if board.is_over:
        return board.utility(me)
    if depth == 0:
        return line_estimate(board, me)

    if board.to_move is me:
        best = -inf
        for move in adjacent_moves(board)[:3]:
            value = twenty_six_lines(board.play(move), depth - 1, me, alpha, beta)
            best = max(best, value)
            alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best

    # Otherwise it is the opponent's turn.
    best = inf
    for move in adjacent_moves(board)[:3]:
        value = twenty_six_lines(board.play(move), depth - 1, me, alpha, beta)
        best = min(best, value)
        beta = min(beta, best)
        if alpha >= beta:
            break
    return best


def pane(view, name):
    return view.locator(f'[data-pane="{name}"]')


def control(view, name):
    return view.locator(f'[data-control="{name}"]')


def at_step(view, step):
    expect(view.locator(".ge-explorer")).to_have_attribute("data-step", str(step))


def opened(page, explorer, folder):
    """The saved page, with the network shut off."""
    page.route(re.compile("^(?!file:|blob:)"), lambda route: pytest.fail(route.request.url))
    page.goto(explorer.save_html(folder / "explorer.html", overwrite=True).as_uri())
    at_step(page, explorer.step)
    return page


def shown_panes(view):
    panes = view.locator(".ge-pane:not([hidden]) > [data-pane]")
    return set(panes.evaluate_all("panes => panes.map(pane => pane.dataset.pane)"))


def folded_panes(view):
    buttons = view.locator("[data-open]:visible")
    return set(buttons.evaluate_all("buttons => buttons.map(button => button.dataset.open)"))


def faults(view, large=False):
    """All that is clipped, tiny, overlapping or lost, once the page has settled."""
    root = view.locator(".ge-explorer")
    frames = "async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }"
    root.evaluate(frames)
    return root.evaluate(FAULTS, 16 if large else 11)

"""Monte Carlo search in the explorer, and behind "Why this move?"."""

import re

import pytest
from browser import button, cell
from explorer_page import at_step, control, faults, opened, pane, shown_panes
from games import NASTY, NastyNim, Nim, O, X
from playwright.sync_api import expect
from sampled_games import EXAMPLES, TRAP

from gomoku_edu import Board, MonteCarloAI, Record, Tree, adjacent_moves, explore, mcts, play, trace


def test_an_iteration_phase_by_phase(page, tmp_path):
    searched = trace(mcts, TRAP, 20, seed=2)
    view, tree = opened(page, explore(searched), tmp_path), searched._tree
    expect(view.locator("[data-node]")).to_have_count(1)
    view.get_by_label("Iteration").fill("14")
    view.get_by_label("Iteration").press("Enter")
    at_step(view, start := tree.iteration_starts[13])
    place = view.locator('[data-node="1"]').bounding_box()

    control(view, "over").click()
    at_step(view, start + 1)
    chosen = view.locator(".ge-ucb-row.chosen")
    expect(chosen).to_have_attribute("data-child", str(tree.node_at(start + 1)))
    rate, bonus = (chosen.locator(bar).bounding_box()["width"] for bar in (".ge-rate", ".ge-bonus"))
    best = max(tree.selection(0, start).terms, key=lambda terms: terms.ucb)
    assert rate / bonus == pytest.approx(best.rate / best.bonus, rel=0.05)

    for phase in ("expand", "simulate", "back up"):
        control(view, "over").click()
        expect(pane(view, "count")).to_have_text(phase)
    expect(view.locator(".ge-numbered")).to_have_count(tree.playout(start + 3).length)
    expect(view.locator(".ge-gain")).to_have_count(3)
    expect(view.locator('[data-node="0"]')).to_contain_text("/14for O")
    view.keyboard.press("End")
    expect(view.locator('[data-node="0"]')).to_contain_text("/20for O")
    assert view.locator('[data-node="1"]').bounding_box() == place
    widths = view.locator(".ge-edge").evaluate_all(
        "all => all.map(e => parseFloat(e.style.strokeWidth))"
    )
    assert max(widths) > 1.5 * min(widths)


def test_ask_the_room_hides_the_sums(page, tmp_path):
    explorer = explore(trace(mcts, TRAP, 20, seed=2), predict=True)
    explorer.next_question()
    view = opened(page, explorer, tmp_path)
    expect(pane(view, "sentence")).to_contain_text("which child does UCB select")
    expect(view.locator(".ge-ucb-row")).to_have_count(6)
    expect(view.locator(".ge-ucb-row i, .ge-ucb-row.chosen")).to_have_count(0)
    button(pane(view, "choices"), explorer._question_here().right).click()
    expect(pane(view, "sentence")).to_contain_text("✓ Right. Select")
    expect(view.locator(".ge-ucb-row.chosen")).to_have_count(1)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
@pytest.mark.parametrize("name", [*EXAMPLES, "gomoku"])
def test_nothing_overlaps(page, tmp_path, name, size):
    position = EXAMPLES.get(name, Board.from_moves("e5 d4"))
    explorer = explore(trace(mcts, position, 200, seed=1), large=True)
    explorer.iteration = 150
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    view = opened(page, explorer, tmp_path)
    assert {"tree", "window"} <= shown_panes(view)
    page.emulate_media(reduced_motion="reduce")
    for _ in range(4):
        control(view, "over").click()
        assert faults(view, large=True) == []


def test_labels_stay_text(page, tmp_path):
    view = opened(page, explore(trace(mcts, NastyNim(4), 9, seed=1), at=-1), tmp_path)
    expect(pane(view, "board")).to_contain_text(NASTY)
    expect(view.locator(".ge-ucb-row > b").first).to_have_text('<i>&"1\\')
    expect(view.locator("#injected")).to_have_count(0)


@pytest.mark.parametrize("seed", [None, 3])
def test_why_shows_the_search_that_chose_the_move(seed):
    panel = play(o=MonteCarloAI(O, 300, moves=adjacent_moves, seed=seed))
    panel.move("e5")
    assert panel.wait(120)
    panel.why_not("a1")
    assert panel.wait(120) and not panel._problem.value
    played, reasons = panel.game.moves[-1], panel._why.reasons
    visits = {outlook.move: outlook.visits for outlook in reasons.outlooks}
    assert sum(visits.values()) == 300 and visits[played] == max(visits.values())
    assert "the move that it tried most" in panel.explanation
    assert "a1 was not considered" in panel.explanation
    assert panel.explorer.trace.result.visits == visits


def test_a_move_that_it_did_not_make_gets_only_an_opinion():
    panel = play(Record(Board(), ["e5", "a1"]), o=MonteCarloAI(O, 100))
    panel.why()
    assert panel.wait(120) and panel.explanation.startswith("This is only MonteCarloAI's opinion")


def test_scores_are_not_called_wins():
    panel = play(Tree([[-5, -1], [-90, -20]]), x=MonteCarloAI(X, 50, seed=1))
    assert panel.wait(120)
    panel.why()
    assert panel.wait(120) and "average reward" in panel.explanation
    searched = panel.explorer.trace
    told = [panel.explanation, repr(searched), *map(searched._tree.sentence, range(searched.steps))]
    assert not re.search(r"\b(won|wins?)\b", " ".join(told))


def test_why_in_a_game_with_no_board():
    panel = play(Nim(6), x=MonteCarloAI(X, 400, seed=1))
    assert panel.wait(120)
    panel.why()
    assert panel.wait(120) and "tried most: move 2." in panel.explanation


@pytest.mark.slow
def test_why_and_its_tree_in_jupyterlab(lab):
    panel = lab.run("play(o=MonteCarloAI(O, 10_000, moves=adjacent_moves, seed=1))")
    cell(panel, "e5").click()
    expect(panel.locator('.ge-board [data-stone="O"]')).to_have_count(1)
    button(panel, "Why this move?").click()
    expect(panel.locator("[data-visits]")).to_have_count(8)
    assert sum(map(int, panel.locator("[data-visits]").all_text_contents())) == 10_000
    panel.get_by_role("button", name="Tree at").first.click()
    panel.get_by_label("Iteration").fill("1000")
    panel.get_by_label("Iteration").press("Enter")
    expect(pane(panel, "sentence")).to_contain_text("Iteration 1,000 starts")
    control(panel, "out").click()
    expect(panel.locator('[data-node="0"]')).to_contain_text("/1000for O")

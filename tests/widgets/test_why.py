"""Why this move, and why not that one?"""

import random
import re

import pytest
from browser import button, cell
from games import HEURISTIC, O, X
from playwright.sync_api import expect

from gomoku_edu import Board, ExpertAI, RandomAI, Record, SmartAI, line_estimate, minimax, play
from gomoku_edu.search.values import value_text
from gomoku_edu.widgets.play.why.reasons import Reasons
from gomoku_edu.widgets.play.why.sentences import positions_along
from gomoku_edu.widgets.play.why.threats import threat


def explained(moves, *, instead=None, **options):
    """The panel after the last of these moves, the AI's answer, and "Why this move?"."""
    *earlier, last = moves.split()
    panel = play(Record(Board(), earlier), **options)
    panel.move(last)
    assert panel.wait(120)
    panel.why_not(instead) if instead else panel.why()
    assert panel.wait(120) and not panel._problem.value
    return panel


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_each_value_is_exact_and_its_line_leads_to_it(depth):
    board = Board.from_moves("e5 a1 f5 a2 g5 a3")
    reasons = Reasons(SmartAI(X, depth), board, board.locate("d5"), own=True)
    reasons.value_candidates()
    assert [outlook.move for outlook in reasons.outlooks] == HEURISTIC["moves"](board)
    for outlook in reasons.outlooks:
        assert outlook.value == minimax(board.play(outlook.move), depth - 1, X, **HEURISTIC).value
        last = positions_along(board, outlook.line)[-1]
        assert outlook.value == (last.utility(X) if last.is_over else line_estimate(last, X))


def test_it_explains_the_search_that_chose_the_move():
    ai = SmartAI(O, 2)
    for panel in (explained("e5", depth=2), explained("e5", o=ai)):
        panel._deepen(3)
        ai.depth = 2 if panel._players.ais[O] is not ai else 3
        panel._choose_player(O, "RandomAI")
        panel.why()
        assert panel.wait(60) and "SmartAI looked 2 plies ahead: e6 is the" in panel.explanation
        assert panel.explorer.trace.result.value == -52 and len(panel.explorer.trace) == 47


def test_the_sentence_names_the_threat():
    panel = explained("g3 a1 g4 a9 g5", instead="h4")
    assert re.search("After h4, X plays g[26] and has an open four; X wins in 4", panel.explanation)


def test_the_sums_add_up_and_a_strange_estimate_gets_none():
    class Central(SmartAI):
        def estimate(self, board):
            return -sum(abs(c.row - 4) for c, who in board.stones.items() if who is self.me) - 0.5

    card = explained("e5 d4 e6", o=SmartAI(O, 2, weights=(0, 2, 7, 50, 900, 5000)))._why._cards[0]
    mine, theirs = (
        sum(int(n) * int(weight) for n, weight in re.findall(r"(\d+)×(\d+)", terms))
        for terms in re.findall("lines: (.*?)<br>", card.value)
    )
    assert f": {value_text(mine - theirs)} for O</b>" in card.value and "ge-band" in card.value
    card = explained("e5 d4 e6", o=Central(O, 2))._why._cards[0]
    assert "lines" not in card.value and "ge-band" not in card.value


def test_the_tree_opens_at_the_moves_first_step():
    panel = explained("e5", depth=2)
    panel.open_tree("d4")
    assert panel.wait(60) and panel.explorer.node.path == (Board().locate("d4"),)
    panel.explorer.step_back()
    assert Board().locate("d4") not in panel.explorer.node.path
    panel.open_tree("a1")  # which the search never tried
    assert panel.wait(60) and panel.explorer.step == 0
    assert panel.explorer.trace.root.position == Board.from_moves("e5 a1")


def test_other_players_are_explained_honestly():
    assert "only SmartAI's opinion" in explained("e5", o=RandomAI(O, 1), depth=2).explanation
    expert = explained("i9 e5 a1 f5 a9 g5 i1", o=ExpertAI(O, 60))
    assert "O wins in 3 plies" in expert.explanation and expert.explorer is None


def winning_cells(board, player, through):
    """By brute force: the cells that would complete a five through this stone."""
    ready = Board.from_diagram(str(board), to_move=player)
    return [move for move in ready.legal_moves() if through in ready.play(move).winning_cells]


@pytest.mark.parametrize("seed", range(4))
def test_threats_are_what_brute_force_finds(seed):
    chance, told = random.Random(seed), set()
    for _ in range(12):
        cells = chance.sample([c for c in Board(7).locations if 0 < min(c) <= max(c) < 6], 13)
        rows = [["."] * 7 for _ in range(7)]
        for number, (row, col) in enumerate(cells):
            rows[row][col] = "X" if number < 10 else "O"
        board, stone = Board.from_diagram(list(map("".join, rows)), to_move=X), cells[0]
        if board.is_over:
            continue
        said, wins = threat(board, stone), winning_cells(board, X, stone)
        told.add(said)
        assert (len(wins) > 1) == (said in ("an open four", "two ways to make five"))
        assert (len(wins) == 1) == said.startswith("a four")
        if not wins:
            later = (winning_cells(board.play(m), X, stone) for m in board.legal_moves())
            ends = ({abs(a.row - b.row), abs(a.col - b.col)} for w in later for a in w for b in w)
            assert any(apart - {0} == {5} for apart in ends) == ("open three" in said)
    assert len(told) > 1


def test_values_that_do_not_fit_their_cells_are_listed():
    panel = explained("e5", depth=2)
    assert "Best first" not in panel._why.legend.value
    panel._view.room = 240
    assert "data-value" not in panel._view.svg
    assert "Best first: e6&nbsp;<b>−52</b>" in panel._why.legend.value


@pytest.mark.slow
def test_asking_by_clicks(lab):
    panel = lab.run("play(depth=2)")
    cell(panel, "e5").click()
    expect(cell(panel, "e6")).to_have_attribute("data-stone", "O")
    panel.get_by_label("SmartAI's depth").select_option("3")
    button(panel, "Why this move?").click()
    expect(panel.locator('.ge-board [data-value="e6"]')).to_have_text("−52")
    expect(panel.locator(".ge-board [data-candidate]")).to_have_count(8)
    expect(panel.locator(".ge-board")).to_be_focused()
    asked = panel.locator(".ge-card").nth(1)
    cell(panel, "a1").click()
    expect(asked).to_contain_text("a1 was not considered")
    button(panel, "Search it anyway").click()
    expect(asked).to_contain_text("After a1, X plays")
    cell(panel, "d4").click()
    expect(asked).to_contain_text("After d4, X plays")
    expect(asked.locator(".ge-numbered")).to_have_count(2)
    button(panel, "Tree at d4").click()
    expect(panel.locator('[data-pane="sentence"]')).to_contain_text("d4")
    expect(panel.locator(".ge-stage")).to_be_hidden()
    expect(panel.locator(".ge-explorer")).to_be_focused()
    expect(panel.locator(".ge-explorer")).to_be_in_viewport(ratio=0.99)
    button(panel, "← Back to the board").click()
    expect(panel.locator(".ge-board")).to_be_focused()
    button(panel, "Back to the game").click()
    cell(panel, "d4").click()
    expect(cell(panel, "d4")).to_have_attribute("data-stone", "X")

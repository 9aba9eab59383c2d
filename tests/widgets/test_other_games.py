"""`play` on games that are not ours."""

import random
import re
from pathlib import Path

import pytest
from browser import button, stones
from games import O, X
from other_games import ConnectFour, DrawnSticks, Gamble, NoCentre, Sticks
from playwright.sync_api import expect

from gomoku_edu import Board, Controller, IllegalMoveError, SmartAI, Tree, play, replay
from gomoku_edu.widgets.board.cells import moves_by_cell
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play import turn_taking

IMPORT = (
    f"import sys; sys.path.append({str(Path(__file__).parents[1] / 'support')!r})\n"
    "from other_games import *"
)

UNDER_THEIR_COLUMNS = """panel => [...panel.querySelectorAll(".ge-moves button")].every(button => {
    const cell = panel.querySelector(`.ge-board [data-col="${button.name}"]`);
    const [a, b] = [button, cell].map(part => part.getBoundingClientRect());
    return Math.abs(a.left - b.left) < 3 && Math.abs(a.right - b.right) < 3;
})"""


class Dropping(Board):
    """A Board whose moves are columns."""

    def legal_moves(self):
        return sorted({cell.col for cell in super().legal_moves()})

    def play(self, move):
        return super().play(max(c for c in super().legal_moves() if c.col == move))


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(turn_taking, "PACE", 0)


@pytest.mark.parametrize(
    "start",
    [
        ConnectFour(), Sticks(), DrawnSticks(), Gamble(), NoCentre(), Board(3, win_length=3),
        Board((1, 4), win_length=2), Dropping((4, 5), win_length=3), Tree([[3, 12], [2, [4, 5]]]),
    ],
    ids=lambda start: type(start).__name__,
)  # fmt: skip
def test_a_whole_game_is_played_and_every_move_explained(start):
    panel, chance = play(start, depth=2), random.Random(1)
    while not panel.game.board.is_over:
        panel.move(chance.choice(panel.game.board.legal_moves()))
        assert panel.wait(60) and not panel._problem.value
        panel.why()
        assert panel.wait(60) and not panel._problem.value
        reasons = panel._why.reasons
        other = chance.choice(reasons.position.legal_moves())
        panel.why_not(other)
        assert panel.wait(60) and not panel._problem.value and panel.explanation
        assert not reasons.own or reasons.played in [best.move for best in reasons.best()]
        assert "<svg" in panel.picture().svg
    panel.open_tree(other)
    assert panel.wait(60) and not panel._problem.value and panel._explorer is not None
    panel.undo()
    assert not panel.game.board.is_over
    panel.close()


def test_the_usual_opponent_finds_the_win_in_sticks():
    panel = play(Sticks(9), depth=8)
    panel.move("take <2>")
    assert panel.wait(60) and panel.game.board.left == 4


def test_a_trees_leaf_is_a_score_and_not_a_win():
    panel = play(Tree([[3, 12], [2, 4]]))
    panel.move("a1")
    assert panel.wait(60) and "The end: X gets 3." in panel._status.value


def test_chance_is_rolled_and_averaged():
    random.seed(1)
    prizes = set()
    for _ in range(12):
        panel = play(Gamble(), o="human")
        assert panel.wait(60) and panel.game.moves[0] == "bet"
        prizes.add(panel.game.board.prize)
    assert prizes == {0, 4}
    panel.why()
    assert panel.wait(60) and [o.value for o in panel._why.reasons.outlooks] == [1, 2]


def test_a_forbidden_move_is_refused_from_a_human_and_from_an_ai():
    class Centre(Controller):
        def next_move(self, game):
            return "e5"

    panel = play(NoCentre(), o=Centre)
    with pytest.raises(IllegalMoveError, match="e5"):
        panel.move("e5")
    panel.move("a1")
    assert panel.wait(60) and len(panel.game.moves) == 1 and "not legal" in panel._problem.value


def test_a_subclass_keeps_its_rules_through_a_file(tmp_path):
    panel = play(NoCentre(), x="human", o="human")
    panel.move("a1")
    panel.load(panel.save(tmp_path / "game.sgf"))
    assert type(panel.game.board) is NoCentre and len(panel.game.moves) == 1


def test_a_click_anywhere_in_a_column_drops_there():
    start = ConnectFour(("XOXOXO", "X", "", "", "", "", "O"))
    clicks = moves_by_cell(start, start.legal_moves(), GridRules(start).columns(start))
    assert clicks == {(row, col): col for row in range(6) for col in range(1, 7)}


def test_mistakes_are_explained(tmp_path):
    class InPlace(Sticks):
        def play(self, move):
            object.__setattr__(self, "left", self.left - move)

    for mistake, words in [
        (lambda: play(Sticks), "Make one first"),
        (lambda: play(InPlace()), "must return a new position"),
        (lambda: play(Sticks(), o=SmartAI), "only on a Board"),
        (lambda: play(Sticks(), o=SmartAI(O)), "only on a Board"),
        (lambda: play(Sticks()).save(tmp_path / "a.sgf"), "games on a Board"),
        (lambda: play(Sticks(to_move=X)).move(4), "not legal"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            mistake()


@pytest.mark.slow
def test_connect_four_and_sticks_by_clicks(lab):
    panel = lab.run(IMPORT, "play(ConnectFour(), o=DumbAI)")
    for count in (2, 4, 6, 7):
        panel.locator('[data-row="0"][data-col="3"]').click()
        expect(stones(panel)).to_have_count(count)
    expect(panel.get_by_role("status")).to_have_text("X wins!")
    expect(panel).to_contain_text("Turn 7: X played column 3.")
    expect(panel.locator(".ge-board .ge-won")).to_have_count(4)
    panel = lab.run("play(ConnectFour(('', 'XOXOXO', '', '', 'XXX', 'OO', 'O'), O), x='human')")
    button(panel, "Why this move?").click()
    expect(panel).to_contain_text("Column 4 is forced: any other move lets X win at once.")
    expect(panel.locator(".ge-moves button small")).to_have_count(6)
    lab.page.wait_for_function(UNDER_THEIR_COLUMNS, arg=panel.element_handle())
    panel = lab.run("play(Sticks(7))")
    button(panel, "take <1>").click()
    expect(panel.locator(".ge-board")).to_contain_text("4 sticks <b>left</b>")
    button(panel, "Why this move?").click()
    panel.get_by_role("button", name="take <3> −1").click()
    expect(panel.locator(".ge-card").nth(1)).to_contain_text(
        "After take <3>, X plays take <3> and wins"
    )


def test_a_board_whose_moves_are_columns_has_no_game_file(tmp_path):
    panel = play(Dropping(4, win_length=3), depth=2)
    panel.move(1)
    panel.wait()
    panel.why_not(3)
    panel.wait()
    assert "After column 3" in panel.explanation
    for refused in (lambda: panel.save(tmp_path / "game.sgf"), lambda: replay(panel.game)):
        with pytest.raises(TypeError, match="whose moves are cells"):
            refused()


def test_a_line_is_no_threat_and_no_win_in_a_misere_game():
    class Misere(Board):
        def utility(self, player):
            return -super().utility(player)

    explanations = []
    for kind in (Board, Misere):
        panel = play(kind(3, win_length=3), x="human", o="human", depth=2)
        for move in ("a1", "c2", "a2"):
            panel.move(move)
        panel.why()
        panel.wait()
        explanations.append(panel.explanation)
    assert "X has a threat to make three" in explanations[0]
    assert "threat" not in explanations[1]
    panel.move("b3")
    panel.move("a3")
    review = replay(panel.game, depth=2)
    review.go_to(-1)
    assert review.wait() and "O has won" in re.sub("<.*?>", "", review._status.value)


def test_a_move_that_no_search_chose_is_not_put_down_to_one():
    class Book(SmartAI):
        def next_move(self, game):
            return "a1"

    panel = play(o=Book(O, 2))
    panel.move("e5")
    panel.wait()
    panel.why()
    panel.wait()
    assert panel.explanation.startswith("Book chose a1 in a way of its own.")
    assert "prefers e6" in panel.explanation

"""The replay panel, from Python and by clicking."""

import re
import threading
from math import inf
from xml.etree import ElementTree

import pytest
from browser import button, cell, stones
from playwright.sync_api import expect

from gomoku_edu import (
    Board,
    Game,
    Player,
    Record,
    SmartAI,
    Tree,
    adjacent_moves,
    alphabeta,
    line_estimate,
    replay,
)  # fmt: skip
from gomoku_edu.records.review import Review, turning_points
from gomoku_edu.search.values import value_text
from gomoku_edu.widgets.replay.text import opinion_html

MOVES = "e5 d4 f5 d5 g5 d3 d6 c4 h5 b4 i5"  # O blocks neither the three nor the four
BLUNDER = "e5 a1 f5 i9 g5 a3 h5"  # O ignores an open three
GAME = Record(Board(), MOVES, names=("<b>one</b>", "two"))


def finished(source, **options):
    panel = replay(source, **options)
    assert panel.wait(60)
    return panel


@pytest.mark.parametrize("depth", [2, 3])
def test_values_are_xs_with_the_horizon_after_the_same_player(depth):
    boards = [Board.from_moves(GAME.moves[:number]) for number in range(12)]
    expected = [
        alphabeta(
            board, depth - n % 2, Player.X, moves=adjacent_moves, estimate=line_estimate
        ).value
        for n, board in enumerate(boards)
    ]
    assert finished(GAME, depth=depth).values == expected


def test_turning_points():
    assert finished(GAME).turning_points[10] == "the search sees a win for X"
    assert turning_points([0, inf, 5, -inf, inf], 5) == {
        1: "the search sees a win for X",
        2: "the search no longer sees a win for X",
        3: "the search sees a win for O",
        4: "the search sees a win for X",
    }
    assert list(turning_points([0, 499, 1100, 0, 700, -200], 5)) == [3, 4, 5]


def test_a_game_a_file_and_a_list_can_be_replayed(tmp_path):
    game = Game()
    for move in GAME.moves:
        game.submit_move(game.board.to_move, move)
    for source in (game, GAME.save(tmp_path / "game.sgf"), str(tmp_path / "game.sgf"), [GAME]):
        assert finished(source, depth=2).record == GAME


@pytest.mark.parametrize(
    "record",
    [
        Record(Board()),
        Record(Board(), MOVES + " a1 a2"),
        Record(GAME.board),
        Record(Board(3, win_length=3), "b2 a1 c3 a3 a2 c2 b1 b3 c1"),
        Record(Board.from_diagram("X....\n.....", win_length=4), "b2 c2"),
    ],
)
def test_every_move_of_an_unusual_game_has_a_picture(record):
    panel = finished(record, depth=2)
    for number in range(len(panel.values)):
        panel.go_to(number)
    assert panel.board == record.board
    still = ElementTree.fromstring(panel._repr_mimebundle_()["image/svg+xml"])
    assert len(still.findall(".//{*}svg")) == 2  # the board and the chart


def test_playing_on_keeps_the_moves_so_far():
    panel = finished(GAME, depth=2)
    panel.go_to(3)
    assert panel.play_on().game.moves == GAME.moves[:3]


@pytest.mark.parametrize("names", [("", ""), ("ExpertAI", "Human"), ("Human", "Human")])
def test_playing_on_at_ones_own_blunder_takes_it_back(names):
    panel = finished(Record(Board(), BLUNDER, names=names))
    panel.go_to(6)
    game = panel.play_on()
    assert game.game.moves == panel.record.moves[:5] and "it was a3" in game._notice.value
    opponent = "ExpertAI" if "ExpertAI" in names else "SmartAI"
    assert game._players.names == {Player.X: opponent, Player.O: "Human"}


def test_playing_on_at_the_opponents_blunder_keeps_it():
    panel = finished(Record(Board(), BLUNDER, names=("Human", "DumbAI")))
    panel.go_to(6)
    assert panel.play_on().game.moves == panel.record.moves[:6]
    assert panel._again.description == "Try move 5 again"
    panel.go_to(3)  # after your own move, you keep your side
    game = panel.play_on()
    assert game.wait(60) and game.game.moves == (*panel.record.moves[:3], (0, 0))


@pytest.mark.slow
def test_the_keys_and_trying_a_blunder_again(lab):
    output = lab.run(f"panel = replay(Record(Board(), {BLUNDER!r}))\npanel.wait()\npanel")
    status, keys = output.locator(".ge-charted .ge-status"), lab.page.keyboard
    for clicked, pressed, words in [
        (output.locator(".ge-board"), ["ArrowRight"] * 3 + ["ArrowLeft"], "Move 2 of"),
        (button(output, "Next"), ["ArrowRight"], "Move 4 of"),
        (output.locator("svg:has([data-move])"), ["Home", "ArrowLeft"], "The start"),
        (status, ["End", "ArrowRight", "ArrowLeft"], "Move 6 of"),
    ]:
        clicked.click()
        for key in pressed:
            keys.press(key)
        expect(status).to_contain_text(words)
    expect(output).to_contain_text("lets you try this move again")
    button(output, "Play on from here").click()
    game = output.locator(".ge-panel .ge-panel")
    expect(game.get_by_role("status")).to_contain_text("O to move")
    expect(stones(game)).to_have_count(5)
    expect(game.locator(".ge-board")).to_be_focused()
    for key in ("ArrowLeft", "Enter"):  # the keys are now the game's
        keys.press(key)
    expect(cell(game, "d5")).to_have_attribute("data-stone", "O")
    button(output, "← Back to the replay").click()
    button(output, "Play on after move 6").click()
    expect(cell(game, "a3")).to_have_attribute("data-stone", "O")
    expect(game.get_by_role("status")).to_contain_text("X to move")


def test_bad_input():
    for source in (Board(), [], Game(Tree([1, 2])), None):
        with pytest.raises(TypeError, match="replay takes"):
            replay(source)
    with pytest.raises(ValueError, match="depth"):
        replay(GAME, depth=1)
    with pytest.raises(ValueError, match="from 0 to 11"):
        finished(GAME, depth=2).go_to(12)


def test_stop_keeps_the_values_so_far_and_resume_finishes(monkeypatch):
    search, reached, go_on = SmartAI.search, threading.Event(), threading.Event()

    def held_up(ai, board):
        if len(board.stones) == 4:
            reached.set()
            while not go_on.wait(0.01):
                pass
        return search(ai, board)

    monkeypatch.setattr(SmartAI, "search", held_up)
    panel = replay(GAME, depth=2)
    assert reached.wait(60)
    panel.stop()
    assert panel.wait(0) and len(panel.values) == 4
    go_on.set()
    panel.resume()
    assert panel.wait(60) and len(panel.values) == 12


@pytest.mark.slow
def test_stepping_in_jupyterlab(lab):
    games = f"[Record(Board(), {MOVES!r}, names={GAME.names}), Record(Board(15))]"
    output = lab.run(f"panel = replay({games})\npanel")
    status = output.locator(".ge-status")
    expect(output).to_contain_text("<b>one</b> (X) v two (O)")
    output.get_by_role("button", name="Next").click()
    expect(status).to_have_text("Move 1 of 11: X e5. O to move.")
    output.get_by_role("slider").press("ArrowRight")
    expect(status).to_contain_text("Move 2 of 11")
    output.get_by_role("button", name="Move 10").click()
    expect(output).to_contain_text("Value +∞ for X: X wins in 1 ply. Depth 4 chooses i5 (the dot)")
    expect(output.locator('[data-move="10"]')).to_be_attached()
    assert lab.value("panel.move_number") == "10"
    lab.run("panel.go_to(-1)")
    expect(status).to_contain_text("X has won")
    expect(output.get_by_role("button", name="Play on from here")).to_be_disabled()
    output.get_by_label("Game").select_option(index=1)
    expect(status).to_have_text("The start. X to move.")


@pytest.mark.slow
def test_stop_in_jupyterlab(lab):
    output = lab.run(f"panel = replay(Record(Board(), {MOVES!r}), depth=20)\npanel")
    expect(output).to_contain_text("of 12 positions")
    output.get_by_role("button", name="Stop").click()
    expect(output.get_by_role("button", name="Resume")).to_be_visible()
    output.get_by_label("Depth").select_option("2")
    expect(output).to_contain_text("Depth 2 chooses e5")
    expect(output.get_by_role("button", name="Resume")).to_be_hidden()


@pytest.mark.slow
def test_exploring_and_playing_on_in_jupyterlab(lab):
    output = lab.run(f"panel = replay(Record(Board(), {MOVES!r}), depth=2)\npanel.go_to(3)\npanel")
    game, explorer = output.locator(".ge-panel .ge-panel"), output.locator(".ge-explorer")
    button(output, "Play on from here").click()
    cell(game, "d5").click()
    expect(stones(game)).to_have_count(5)  # SmartAI has answered
    button(output, "← Back to the replay").click()
    button(output, "Explore the search").click()
    expect(explorer).to_be_visible()
    expect(output).to_contain_text("the chart looks only 1")
    button(output, "← Back to the replay").click()
    button(output, "Back to your game").click()
    expect(game).to_be_visible()
    expect(explorer).to_be_hidden()
    expect(stones(game)).to_have_count(5)
    for name in ("← Back to the replay", "Next", "Play on from here"):
        button(output, name).click()
    expect(stones(game)).to_have_count(4)
    button(game, "Bring back the last game").click()
    expect(stones(game)).to_have_count(5)


def test_the_words_give_only_the_charts_value():
    panel = finished(GAME)
    for number, value in enumerate(panel.values[:-1]):
        words = opinion_html(panel._review, number)
        told = re.findall(r"Value <b>(.+?)</b>|from \S+ to (\S+)\.", words)
        assert {"".join(pair) for pair in told} == {value_text(value)}


def test_the_move_that_lost_names_a_better_one_though_the_chart_marks_it_too():
    review = Review(Record(Board(3, win_length=3), "b2 b1 c1 a3 c3 c2 a1"), depth=6)
    review.finish()
    assert review.turning_points()[2] == "the search sees a win for X"
    assert "Playing a3 instead holds" in opinion_html(review, 2)

"""The play panel: from Python, and by clicks and keys in real JupyterLab."""

import re
import threading

import pytest
from browser import Lab, button, cell, stones
from games import O, X
from playwright.sync_api import expect

from gomoku_edu import (
    Board,
    Controller,
    DumbAI,
    Game,
    IllegalMoveError,
    Record,
    SmartAI,
    play,
    read_games,
)

UNSAVED = "jupyterapp.shell.currentWidget.context.model.dirty"


@pytest.mark.slow
def test_a_whole_game_by_clicks(lab):
    panel = lab.run("panel = play(o=DumbAI); panel")
    for count, name in enumerate(["c5", "d5", "e5", "f5"], start=1):
        cell(panel, name).click()
        expect(stones(panel)).to_have_count(2 * count)
    cell(panel, "c5").click()
    expect(panel.get_by_role("alert")).to_contain_text("c5 (4, 2) is already taken")
    button(panel, "Hint").click()
    expect(panel).to_contain_text("SmartAI would play b5")
    cell(panel, "g5").click()
    expect(panel.get_by_role("status")).to_have_text("X wins!")
    expect(panel.locator(".ge-won")).to_have_count(5)
    button(panel, "Undo").click()
    expect(panel.get_by_role("status")).to_contain_text("X to move")
    assert lab.value("panel.game.board.winner, len(panel.game.moves)") == "None 8"
    panel.get_by_label("Board", exact=True).select_option("3×3, 3 in a row")
    expect(panel.locator("[data-cell]")).to_have_count(9)
    panel.get_by_label("O is").select_option("Human")
    panel.get_by_label("X is").select_option("SmartAI")
    expect(cell(panel, "b2")).to_have_attribute("data-stone", "X")


@pytest.mark.slow
def test_the_keyboard(lab):
    panel = lab.run("play(depth=2)")
    cells = lab.page.locator(".jp-Notebook .jp-Cell").count()
    panel.locator(".ge-board").focus()
    for key in ("b", "x", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "Enter"):
        lab.page.keyboard.press(key)
    expect(cell(panel, "e6")).to_have_attribute("data-stone", "O")
    expect(lab.page.locator(".jp-Notebook .jp-Cell")).to_have_count(cells)
    assert lab.page.evaluate(UNSAVED)
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function(f"!{UNSAVED}")
    assert "play(depth=2)" in (lab.folder / lab.name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_double_click_is_one_move(lab):
    panel = lab.run("panel = play(x='human', o='human'); panel")
    cell(panel, "e5").dblclick(delay=60)
    expect(stones(panel)).to_have_count(1)
    assert lab.value("len(panel.game.moves)") == "1"  # so Python has heard both clicks
    expect(panel.get_by_role("alert")).to_have_count(0)


@pytest.mark.slow
def test_saving_asks_before_it_replaces_and_file_errors_are_plain(lab):
    panel = lab.run("play(x='human', o='human')")
    name, alert, file = panel.get_by_label("File"), panel.get_by_role("alert"), lab.folder / "a.sgf"
    for typed, action, words in [
        ("missing.sgf", "Open", "^ ?There is no file missing.sgf"),
        ("nowhere/a.sgf", "Save", "^ ?There is no folder nowhere"),
        ("a" * 300 + ".sgf", "Save", "^ ?Cannot save a+: file name too long"),
        (" ", "Open", "^ ?Type the name of a file"),
    ]:
        name.fill(typed)
        button(panel, action).click()
        expect(alert).to_contain_text(re.compile(words))
    name.fill("a.sgf")
    button(panel, "Save").click()
    expect(panel).to_contain_text("Saved as a.sgf")
    cell(panel, "e5").click()
    for answer, saved in (("Cancel", 0), ("Replace", 1)):
        button(panel, "Save").click()
        expect(alert).to_have_text("a.sgf already exists.")
        button(panel, answer).click()
        expect(alert).to_have_count(0)
        lab.value("0")  # the kernel has finished with the click
        assert len(read_games(file)[0].moves) == saved


@pytest.mark.slow
def test_opening_a_game_played_as_o_and_bringing_games_back(lab):
    Record(Board(7), "d4").save(lab.folder / "as-o.psq")
    panel = lab.run("play(depth=1)")
    cell(panel, "a1").click()
    expect(stones(panel)).to_have_count(2)
    panel.get_by_label("File").fill("as-o.psq")
    button(panel, "Open").click()
    expect(panel.get_by_role("status")).to_contain_text("O to move")
    expect(panel.get_by_label("O is")).to_have_value("Human")
    expect(stones(panel)).to_have_count(1)
    button(panel, "Bring back the last game").click()
    expect(cell(panel, "a1")).to_have_attribute("data-stone", "X")
    expect(panel.get_by_label("X is")).to_have_value("Human")
    for throw_away in (
        button(panel, "New game").click,
        lambda: panel.get_by_label("Board", exact=True).select_option("15×15"),
    ):
        throw_away()
        expect(stones(panel)).to_have_count(0)
        button(panel, "Undo").click()
        expect(stones(panel)).to_have_count(2)
        expect(panel.get_by_label("Board", exact=True)).to_have_value("9×9")


@pytest.mark.slow
def test_it_is_played_by_touch_on_a_tablet(lab, browser):
    with browser.new_context(viewport={"width": 768, "height": 1024}, has_touch=True) as tablet:
        own = Lab(tablet.new_page(), lab.url, lab.folder)
        panel = own.run("from gomoku_edu import *", "play(depth=2)")
        cell(panel, "e5").tap()
        expect(stones(panel)).to_have_count(2)
        for target in (cell(panel, "a1"), button(panel, "Undo")):
            assert target.bounding_box()["height"] >= 40
        button(panel, "Why this move?").tap()
        expect(panel).to_contain_text("Why e6?")
        own.page.wait_for_timeout(600)  # the panel scrolls into view, and a quick tap is a double
        cell(panel, "d4").tap()
        expect(panel).to_contain_text("After d4")
        own.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


@pytest.mark.slow
def test_stop_ends_an_endless_ai_and_a_broken_one_shows_its_traceback(lab):
    panel = lab.run(
        "class Moody(Controller):\n"
        "    mood = 'endless'\n"
        "    def next_move(self, game):\n"
        "        while self.mood == 'endless': pass\n"
        "        return {'fine': 'a1'}[self.mood]\n"
        "ai = Moody(O)\n"
        "play(ai)"
    )
    cell(panel, "e5").click()
    expect(panel).to_contain_text(re.compile(r"\d\.\d s"))
    button(panel, "Stop").click()
    expect(panel.get_by_role("status")).to_contain_text("paused")
    lab.run("ai.mood = '<b>odd</b>'")
    button(panel, "Resume").click()
    expect(panel.get_by_role("alert")).to_contain_text("KeyError: '<b>odd</b>'")
    expect(panel.get_by_role("alert")).to_contain_text("return {'fine': 'a1'}[self.mood]")
    lab.run("ai.mood = 'fine'")
    button(panel, "Resume").click()
    expect(cell(panel, "a1")).to_have_attribute("data-stone", "O")


@pytest.mark.slow
def test_two_ais_pause_and_step(lab):
    panel = lab.run("panel = play(x=RandomAI(X, 1), o=RandomAI(O, 2), size=20); panel")
    expect(stones(panel)).not_to_have_count(0)
    button(panel, "Pause").click()
    expect(panel.get_by_role("status")).to_contain_text("paused")
    played = int(lab.value("len(panel.game.moves)"))
    button(panel, "One move").click()
    expect(stones(panel)).to_have_count(played + 1)
    expect(panel.get_by_role("status")).to_contain_text("paused")
    button(panel, "Undo").click()
    expect(stones(panel)).to_have_count(played)


def test_a_late_answer_is_dropped():
    thinking, release = threading.Event(), threading.Event()

    class Slow(Controller):
        def next_move(self, game):
            thinking.set()
            release.wait(10)
            return "a1"

    panel = play(Slow(O))
    panel.move("e5")
    with pytest.raises(IllegalMoveError, match="Slow's turn"):
        panel.move("e4")
    assert thinking.wait(10)
    task = panel._worker._current
    panel.undo()
    release.set()
    task.finished.wait(10)
    assert panel.wait(10) and panel.game.moves == ()


def test_the_game_is_shared_with_python_and_with_files(tmp_path):
    game = Game(Board((6, 8), win_length=4))
    panel = play(game, o=DumbAI(O))
    game.submit_move(X, "c3")
    assert panel.wait(10) and panel.game is game and len(game.moves) == 2
    path = panel.save(tmp_path / "game.sgf")
    assert play(path).game.history == game.history
    other = play()
    other.load(path)
    assert other.game.history == game.history


@pytest.mark.parametrize("suffix", [".sgf", ".psq"])
def test_the_human_keeps_their_side_of_a_saved_game(tmp_path, suffix):
    panel = play(o="human", depth=1)
    assert panel.wait(60)
    path, other = panel.save(tmp_path / f"game{suffix}"), play(depth=1)
    other.load(path)
    for opened in (other, play(path)):
        assert opened.wait(60) and len(opened.game.moves) == 1
        opened.move("a1")
        assert opened.wait(60) and len(opened.game.moves) == 3


def test_a_game_saved_on_the_ais_turn_goes_on_with_its_move(tmp_path):
    panel = play(depth=1)
    panel.stop()
    panel.game.submit_move(X, "e5")
    path = panel.save(tmp_path / "game.sgf")
    panel.load(path)
    for opened in (panel, play(path, depth=1)):
        assert opened.wait(60) and len(opened.game.moves) == 2


def test_a_file_of_the_same_game_without_names_is_no_clash(tmp_path):
    record = Record(Board(), "e5 d4")
    path = record.save(tmp_path / "game.sgf")
    assert play(record).save(path) == path
    with pytest.raises(FileExistsError):
        play().save(path)


def test_no_game_is_ever_lost():
    panel, games = play(x="human", o="human"), []
    for move in ("a1", "b2", "c3"):
        panel.new_game()
        panel.move(move)
        games.append(panel.game)
    seen = []
    for _ in games:
        panel.bring_back()
        seen.append(panel.game)
    assert seen == [games[1], games[0], games[2]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"x": SmartAI(O)}, "pass it as o="),
        ({"o": "robot"}, '"human" or an AI'),
        ({"board": 15}, "size=15"),
        ({"depth": 0}, "depth must be"),
    ],
)
def test_bad_arguments_are_explained(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        play(**options)

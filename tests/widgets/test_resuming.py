"""A saved game comes back with its players, and Replace writes the game that it asked about."""

import json
import shutil
from pathlib import Path

import ipywidgets
import pytest
from browser import Lab, button, cell, stones
from games import O, X
from playwright.sync_api import expect

from gomoku_edu import (
    Board,
    DumbAI,
    ExpertAI,
    MonteCarloAI,
    Record,
    SmartAI,
    adjacent_moves,
    play,
    read_games,
)
from gomoku_edu.widgets.common.live import _parts
from gomoku_edu.widgets.play.resuming import _entry

ROOT = Path(__file__).parents[2]
START = Board.from_moves("e5 d4")


class Mine(DumbAI):
    pass


@pytest.fixture(autouse=True)
def nobody_moves(monkeypatch, tmp_path):
    monkeypatch.setattr("gomoku_edu.widgets.play.turn_taking.TurnTaking._think", lambda _: None)
    monkeypatch.chdir(tmp_path)


def control(panel, label):
    parts = [part for part in _parts(panel) if isinstance(part, ipywidgets.DOMWidget)]
    return next(part for part in parts if getattr(part, "description", None) == label)


def menus(panel):
    return tuple(control(panel, label).value for label in ("X is", "O is", "SmartAI's depth"))


def both_ways(path):
    """The game as `play(path)` opens it, and as Open does in a panel that had other players."""
    other = play(x="RandomAI", o="human", depth=7)
    other.load(path)
    return play(path), other


@pytest.mark.parametrize("x", ["Human", "SmartAI", "ExpertAI"])
@pytest.mark.parametrize("o", ["Human", "SmartAI", "ExpertAI", "MonteCarloAI", "DumbAI"])
@pytest.mark.parametrize("depth", [2, 11])
def test_the_menus_come_back(x, o, depth):
    for panel in both_ways(play(START, x=x, o=o, depth=depth).save("a.sgf")):
        assert menus(panel) == (x, o, depth)
        assert all(getattr(ai, "depth", depth) == depth for ai in panel._players.ais.values())


@pytest.mark.parametrize(
    "ai",
    [
        SmartAI(O), SmartAI(O, 2, weights=(0, 0.5, 7, 50, 900, 5000), algorithm="minimax"),
        ExpertAI(O, 0.25), MonteCarloAI(O, 30, seed="a]\\é", moves=adjacent_moves),
    ],
    ids=repr,
)  # fmt: skip
def test_a_built_in_ai_that_the_user_made_comes_back_as_it_was_set(ai):
    path = play(START, o=ai, depth=3).save("a.sgf")
    for panel in (*both_ways(path), play(play(path).save("again.sgf"))):
        again = panel._players.ais[O]
        assert vars(again) == vars(ai) and type(again) is type(ai) and menus(panel)[2] == 3


def test_arguments_win():
    path = play(START, x="human", o="ExpertAI", depth=2).save("a.sgf")
    assert menus(play(path, depth=4)) == ("Human", "ExpertAI", 4)
    assert menus(play(path, o=Mine)) == ("Human", "Mine", 2)
    assert menus(play(path, x="DumbAI")) == ("DumbAI", "ExpertAI", 2)
    assert play(play(o=SmartAI(O, 2)).save("b.sgf"), depth=3)._players.ais[O].depth == 3


@pytest.mark.parametrize(
    ("ai", "instead"),
    [
        (Mine(O), "SmartAI"),
        (type("SmartAI", (DumbAI,), {})(O), "SmartAI"),
        (MonteCarloAI(O, playout=lambda board: board.legal_moves()[0]), "MonteCarloAI"),
    ],
)
def test_a_users_own_code_is_said_to_be_missing(ai, instead):
    panel = play(START, o=ai)
    path = panel.save("a.sgf")
    assert "is not in the file" in panel._notice.value
    opened = play(path)
    assert menus(opened) == ("Human", instead, 4)
    assert "cannot bring back" in opened._notice.value and "o=" in opened._notice.value
    panel.load(path)  # here it is playing already
    assert panel._players.ais[O] is ai and "cannot" not in panel._notice.value
    assert not play(path, o=ai)._notice.value


def test_a_name_in_a_file_calls_nothing_that_is_not_built_in():
    panel = play()
    panel._players.menus[O]["Mine"] = lambda side: pytest.fail("the file started a player")
    panel.load(Record(START, names=("Human", "Mine")).save("a.sgf"))
    assert menus(panel)[:2] == ("Human", "SmartAI")


@pytest.mark.parametrize(
    ("names", "players", "words"),
    [
        (("Human", "ExpertAI"), ("Human", "ExpertAI"), ""),
        (("Human", "Human"), ("Human", "Human"), ""),
        (("SmartAI", "Human"), ("SmartAI", "Human"), "does not give SmartAI&#x27;s depth"),
        (("Human", "ExpertAI (yours)"), ("Human", "ExpertAI"), "cannot bring back"),
        (("<b>Ann</b>", "DumbAI"), ("Human", "DumbAI"), "&lt;b&gt;Ann&lt;/b&gt; played X"),
        (("", ""), ("Human", "SmartAI"), "does not say who played"),
    ],
)
def test_a_file_with_names_alone_resumes_by_them(names, players, words):
    path = Record(START, names=names).save("a.sgf")
    assert "AP[gomoku-edu:1]" in path.read_text(encoding="utf-8")
    panel = play(path)
    assert menus(panel) == (*players, 4)
    assert words in panel._notice.value and bool(words) == bool(panel._notice.value)


def test_a_format_without_players_says_so():
    panel = play(o="ExpertAI")
    path = panel.save("a.psq")
    assert "Only an .sgf file keeps the players" in panel._notice.value
    assert all("does not say who played" in each._notice.value for each in both_ways(path))


@pytest.mark.parametrize(
    "settings",
    [
        "{", "3", '{"depth": 0}', '{"depth": "2"}', "[" * 100_000,
        '{"depth": 2, "O": {"player": "Mine"}}', '{"depth": 2, "O": 1}',
        '{"depth": 2, "O": {"player": "ExpertAI", "seconds": -1}}',
    ],
    ids=lambda settings: settings[:40],
)  # fmt: skip
def test_damaged_settings_do_not_lose_the_game(settings):
    text = f"(;GM[4]AP[gomoku-edu:2]SZ[9]PB[Human]PW[ExpertAI]GS[{settings}];B[ee];W[df])"
    Path("a.sgf").write_text(text, encoding="utf-8")
    panel = play("a.sgf")
    assert panel.game.board == START and menus(panel) == ("Human", "ExpertAI", 4)
    assert "cannot be read" in panel._notice.value


def test_the_sample_of_version_2():
    sample = ROOT / "tests/data/games/version-2.sgf"
    panel = play(sample)
    assert panel.game.board == START and menus(panel) == ("Human", "SmartAI (saved)", 2)
    assert _entry(panel._players.ais[O])["weights"] == (0, 1, 5, 25, 125, 625)
    assert read_games(sample)[0].save("copy.sgf").read_bytes() == sample.read_bytes()


def test_bringing_a_game_back_brings_its_players_and_depth():
    panel = play(o=SmartAI(O, 1), depth=3)
    panel.move("e5")
    ai = panel._players.ais[O]
    panel.load(play(x="ExpertAI", depth=2).save("a.sgf"))
    panel.bring_back()
    assert menus(panel) == ("Human", "SmartAI (yours)", 3) and panel._players.ais[O] is ai
    control(panel, "X is").value = "SmartAI"
    assert panel._players.ais[X].depth == 3


@pytest.mark.parametrize("names", [("", ""), ("Human", "ExpertAI")])
def test_saving_over_the_same_game_adds_its_players(names):
    path = Record(START, names=names).save("a.sgf")
    play(START, x="human", o="ExpertAI", depth=2).save(path)
    assert menus(play(path)) == ("Human", "ExpertAI", 2)


@pytest.fixture
def asking():
    """A panel with two moves, which asks whether to replace a file that has one."""
    Record(Board(), "a1").save("my-game.sgf")
    panel = play(x="human", o="human")
    for move in ("e5", "d4"):
        panel.move(move)
    control(panel, "Save").click()
    return panel


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda panel: panel.new_game(),
        lambda panel: panel.undo(),
        lambda panel: panel.move("i9"),
        lambda panel: setattr(control(panel, "Board"), "value", Board(15)),
        lambda panel: panel.load(Record(Board(7), "d4").save("other.sgf")),
    ],
)
def test_replace_writes_the_game_that_it_asked_about(asking, meanwhile):
    meanwhile(asking)
    for _ in range(2):  # a double click
        control(asking, "Replace").click()
    assert read_games("my-game.sgf") == [Record(Board(), "e5 d4")]


@pytest.mark.parametrize("change", ["name", "folder", "cancel"])
def test_replace_writes_no_file_that_it_did_not_ask_about(asking, change, tmp_path, monkeypatch):
    Path("sub").mkdir()
    for name in ("other.sgf", "sub/my-game.sgf"):
        shutil.copy("my-game.sgf", name)
    if change == "name":
        control(asking, "File").value = "other.sgf"
    elif change == "folder":
        monkeypatch.chdir("sub")
    else:
        control(asking, "Cancel").click()
    control(asking, "Replace").click()
    assert [len(read_games(file)[0].moves) for file in tmp_path.rglob("*.sgf")] == [1, 1, 1]


@pytest.mark.slow
def test_saving_and_resuming_in_the_first_notebook(lab, page):
    notebook = json.loads((ROOT / "notebooks/00-start-here.ipynb").read_text(encoding="utf-8"))
    at = next(
        n for n, each in enumerate(notebook["cells"])
        if each["cell_type"] == "code" and "play()" in "".join(each["source"])
    )  # fmt: skip
    del notebook["cells"][at + 1 :]
    (lab.folder / "resume.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    Record(Board(), "a1").save(lab.folder / "my-game.sgf", overwrite=True)
    own = Lab(page, lab.url, lab.folder, "resume.ipynb")
    own.run_all()
    panel = page.locator(".ge-panel")
    panel.get_by_label("SmartAI's depth").select_option("2")
    panel.get_by_label("O is").select_option("ExpertAI")
    cell(panel, "e5").click()
    expect(stones(panel)).to_have_count(2)
    button(panel, "Save").click()
    expect(panel).to_contain_text("Replace it with the game as it was after move 2?")
    button(panel, "New game").click()
    expect(stones(panel)).to_have_count(0)
    button(panel, "Replace").click()
    expect(panel).to_contain_text("Saved as my-game.sgf.")

    own.run_all()
    expect(panel.get_by_label("O is")).to_have_value("SmartAI")
    button(panel, "Open").click()
    expect(stones(panel)).to_have_count(2)
    expect(panel.get_by_label("O is")).to_have_value("ExpertAI")
    expect(panel.get_by_label("SmartAI's depth")).to_have_value("2")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")

"""heuristic_lab: its sums against known values, and its controls in a browser."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from gomoku_edu import Board, Player, SmartAI, heuristic_lab, line_score
from gomoku_edu.labs.sums import Sums, counts, total

X, O = Player.X, Player.O
VIEWS = ("lines", "cell", "gains", "sum")


def words(lab):
    return " ".join(ElementTree.fromstring(lab.picture().svg).itertext())


@given(
    st.lists(st.sampled_from(Board((4, 5), win_length=4).locations), max_size=6, unique=True),
    st.tuples(*[st.integers(-9, 99)] * 5),
)
def test_the_terms_add_up_and_the_gains_are_their_changes(moves, weights):
    board = Board.from_moves(moves, size=(4, 5), win_length=4)
    sums, mover = Sums(board, weights), board.to_move
    for player in Player:
        table = sum(count * weights[n] for n, count in counts(sums.terms[player]).items())
        assert table == total(sums.steps(player)) == line_score(board, player, weights=weights)
    for move, gain in sums.gains.items():
        after = Sums(board.play(move), weights)
        change = {p: total(after.through(move, p)) - total(sums.through(move, p)) for p in Player}
        assert gain == change[mover] - change[mover.opponent]


def test_building_the_five_point_and_one_point_boards():
    lab = heuristic_lab(Board())
    lab.place("e5", X)
    assert lab.score(X) == lab.picture().svg.count('class="ge-line"') == 20
    for cell in ["d6", "f6", "d5", "f5", "d4", "f4"]:
        lab.place(cell, O)
    assert lab.score(X) == 5 and "= −727" in words(lab)
    lab.place("e6", O)
    assert lab.score(X) == 1 and "= −1091" in words(lab)
    lab.select("e5")
    assert lab.picture().svg.count('class="ge-blocked"') == 19
    lab.remove("e6")
    assert lab.score(X) == 5


def test_the_running_total_reaches_the_score():
    lab, totals = heuristic_lab(Board.from_moves("a1 b2 b1")), []
    for step in range(1, 7):
        lab.go_to(step)
        totals.append(int(re.search(r"Running total for X: \d+ \+ \d+ = (\d+)", words(lab))[1]))
    # a1–e1 (two marks); a5–a1, f5–b1 and b1–f1; and the blocked b5–b1 and e5–a1
    assert totals == [10, 11, 12, 13, 13, 13] and lab.score(X) == 13
    assert "completes the score" in words(lab)


@pytest.mark.parametrize(
    ("weights", "shown", "first"),
    [
        (None, "1 line, worth 100. The rest add 35.", "0 + 100 = 100"),
        ([0, 5, 0, 1, 0, 0], "35 lines, worth 175. The rest add 1.", "0 + 5 = 5"),
        ([0, 1, 0, -9, 0, 0], "1 line, worth −9. The rest add 35.", "0 − 9 = −9"),
    ],
)
def test_the_lines_that_matter_most_come_first(weights, shown, first):
    lab = heuristic_lab(Board.from_moves("e5 d4 f5 d5 g5 c3"), weights=weights)
    assert f"Numbered below: {shown}" in words(lab)
    lab.go_to(1)
    assert f"Running total for X: {first}" in words(lab)


@pytest.mark.parametrize("depth", [1, 3])
def test_weights_change_the_chosen_move(depth):
    lab = heuristic_lab(depth=depth)
    usual = lab.move
    lab.set(weights=[0, 1, 1, 1, 1, 1])
    assert usual != lab.move == SmartAI(X, depth, weights=lab.weights).search(lab.board).move
    assert f"The usual weights choose {lab.board.move_name(usual)}" in words(lab)


@pytest.mark.parametrize(
    "board",
    [
        Board(3, win_length=3),
        Board((1, 4), win_length=2),
        Board.from_diagram("XXX\nOO.\n...", win_length=3),
        Board.from_diagram("XOX\nXOO\nOXX", win_length=3),
        Board.from_moves("h8 i9", size=15),
    ],
)
def test_every_view_of_odd_boards(board):
    lab = heuristic_lab(board, weights=[1, -5, 10**30, 0, 7, 7])
    for view in VIEWS:
        lab.set(view=view, player=O)
        assert ("never estimated" in words(lab)) == board.is_over == (lab.move is None)


def test_bad_input_changes_nothing(tmp_path):
    lab = heuristic_lab(Board.from_diagram("XXX\nOO.\n...", win_length=3))
    before = lab.picture().svg
    for call, message in [
        (lambda: lab.place("c2", O), "Both X and O"),
        (lambda: lab.place("z9"), "off the board"),
        (lambda: lab.set(weights=[1], view="gains"), "Give 4 weights"),
        (lambda: lab.set(view="heat"), "gains"),
        (lambda: lab.set(depth=0), "1, 2, 3 or 4"),
        (lambda: lab.go_to(99), "from 0 to"),
        (lambda: heuristic_lab("e5"), "takes a Board"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
    assert lab.picture().svg == before == lab._repr_mimebundle_()["image/svg+xml"]
    assert lab.picture().save(tmp_path / "lab.png").read_bytes().startswith(b"\x89PNG")


def test_every_line_is_laid_out_and_numbered():
    lab = heuristic_lab(Board.from_moves("e5 a1 f5"))
    lab._marks.label = "1 or more"
    lines = [line for line in lab.board.lines if {lab.board[c] for c in line} == {X, None}]
    names = re.findall(r'class="ge-strip"><title>(\w+)–(\w+)<', lab.picture().svg)
    assert sorted(names) == sorted(
        (lab.board.move_name(line[0]), lab.board.move_name(line[-1])) for line in lines
    )


@pytest.mark.parametrize("typed", ["2,5", "0,125", "", "ten", "1/0", "inf", "9" * 5000])
def test_a_weight_that_is_no_number_gets_a_message(typed):
    lab = heuristic_lab()
    lab._table.boxes[2].value = typed
    assert "A weight is a number" in lab._problem.value
    assert (lab.weights[2], lab._table.boxes[2].value) == (10, "10")


@pytest.mark.parametrize(
    ("typed", "weight"), [("2.5", 2.5), (".5", 0.5), ("1e3", 1000), ("1/4", 0.25)]
)
def test_a_weight_may_be_a_fraction(typed, weight):
    lab = heuristic_lab()
    lab._table.boxes[2].value = typed
    assert (lab.weights[2], lab._table.boxes[2].value) == (weight, str(weight))


@pytest.mark.slow
def test_in_jupyterlab(lab):
    output = lab.run("panel = heuristic_lab()\npanel")
    status = output.get_by_role("status")

    def press(name):
        output.get_by_role("button", name=name, exact=True).first.click()

    expect(output).to_contain_text("X chooses f4")
    press("0, 1, 2, 3…")
    expect(output).to_contain_text("X chooses d7")
    press("Usual")
    press("Clear")
    output.locator('[data-cell="e5"]').click()
    expect(output.locator(".ge-line")).to_have_count(20)
    output.get_by_label("Marks", exact=True).select_option("any number")
    expect(output.locator(".ge-line")).to_have_count(140)
    output.get_by_role("application").press("ArrowRight")
    lab.page.keyboard.press("Enter")
    expect(output.locator('[data-cell="f5"]')).to_have_attribute("data-stone", "O")
    lab.page.keyboard.press("Enter")
    expect(output).to_contain_text("Estimate for X: 20 − 0 = 20")
    output.get_by_label("Weight of 1 mark").fill("3")
    lab.page.keyboard.press("Enter")
    expect(output).to_contain_text("20 × 3 = 60")

    output.get_by_label("Weight of 1 mark").fill("2,5")
    lab.page.keyboard.press("Enter")
    expect(output.get_by_role("alert")).to_contain_text("a number, so '2,5' was not used")
    expect(output.get_by_label("Weight of 1 mark")).to_have_value("3")
    output.get_by_label("Marks", exact=True).select_option("1 or more")
    output.get_by_label("Direction", exact=True).select_option("Diagonal /")
    expect(output.locator(".ge-number")).to_have_text(["16", "17", "18", "19", "20"])

    press("Lines through a cell")
    output.locator('[data-cell="a1"]').click()
    expect(status).to_contain_text("a1 lies in 3 lines")
    press("Gain of each move")
    expect(output.locator(".ge-gain")).to_have_count(80)
    press("Sum, line by line")
    press("Next")
    expect(status).to_contain_text("0 + 3 = 3")
    output.get_by_role("slider").press("ArrowRight")
    expect(status).to_contain_text("3 + 3 = 6")
    press("All alike")
    expect(status).to_contain_text("57 + 3 = 60")
    assert lab.value("panel.board.stones") == "{Location(row=4, col=4): Player.X}"

"""The explorer, driven from Python."""

import json
import re

import pytest
from games import FIGURE, HEURISTIC, O, trees, true_value
from hypothesis import given

from gomoku_edu import (
    Board,
    Chance,
    Location,
    SmartAI,
    Tree,
    alphabeta,
    compare,
    expectimax,
    explore,
    minimax,
    trace,
)
from gomoku_edu.search.values import value_text
from gomoku_edu.tracing.log import Log
from gomoku_edu.widgets.explorer import standalone
from gomoku_edu.widgets.explorer.questions import questions_at

BOARD = Board.from_moves("e5")


def test_the_controls():
    explorer = explore(trace(alphabeta, FIGURE))
    explorer.step_back()
    explorer.step_over()
    assert explorer.sentence == "X has three moves to try."
    explorer.step_over()
    assert explorer.sentence == "The call after a1 returns 3."
    explorer.next_best()
    assert explorer.sentence == "a1 is X's best so far: 3, so α rises to 3."
    explorer.step_into()
    explorer.step_out()
    assert explorer.sentence.startswith("The call after a2 returns ≤ 2, which is no better for X")
    assert explorer.why_pruned("a2").endswith("That bound comes from a1.")
    assert "no better" in explorer.picture().description
    with pytest.raises(ValueError, match="steps 0 to 39"):
        explorer.step = 40


@pytest.mark.parametrize("move", ["e6", Location(3, 4), (3, 4), ["e6"], [Location(3, 4)]])
def test_go_into_opens_a_move_at_its_first_step(move):
    explorer = explore(trace(alphabeta, BOARD, 2, **HEURISTIC))
    explorer.go_into(move)
    assert explorer.sentence.startswith("O tries e6")
    explorer.go_into(explorer.node.children[0].path)
    assert explorer.sentence.startswith("X tries")


@pytest.mark.parametrize("options", [{}, {"algorithm": "alphabeta"}, {"algorithm": "minimax"}])
def test_every_step_of_our_searches_highlights_a_fitting_line(options):
    explorer = explore(trace(SmartAI(O, 3, **options).search, Board.from_moves("a1")))
    source, log = explorer._header["sides"][0]["sources"][0], explorer.trace._log
    lines = dict(enumerate(source["lines"], start=source["first_line"]))
    expected = {
        "e": r"^def ",
        "m": r"\bmoves\b",
        "l": r"return .*(utility|estimate|recall)",
        "b": r"^\s*(best|alpha|beta)\b[\w, ]* = ",
        "c": r"alpha >= beta|\bbreak\b",
        "r": r"\breturn\b",
    }
    for step, kind in enumerate(log.kinds.decode()):
        explorer.step = step
        assert re.search(expected[kind], lines[explorer._frame["line"]]), (step, kind)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"hide": ["code"]}, "no pane 'code'. The panes are: tree, board, source"),
        ({"hide": 3}, "no pane 3"),
        ({"predict": "yes"}, 'True, False, "cutoffs", "returns" or "selections"'),
    ],
)
def test_a_wrong_option_says_what_would_be_right(options, said):
    with pytest.raises(ValueError, match=said):
        explore(trace(alphabeta, FIGURE), **options)
    explorer = explore(trace(alphabeta, FIGURE))
    with pytest.raises(ValueError, match=said):
        setattr(explorer, *options.popitem())


def test_predict_mode_asks_then_reveals():
    explorer, said = explore(trace(alphabeta, FIGURE), predict=True), []
    while explorer.step < explorer.trace.steps - 1:
        explorer.step_into()
        if question := explorer.question:
            explorer.step_into()
            said.append((question, explorer.sentence))
    assert [question for question, _ in said] == [
        "b3 comes back with 8. What does B return?",
        "c1 comes back with 2. Does C cut off, or go on?",
        "d1 comes back with 14. Does D cut off, or go on?",
        "d2 comes back with 5. Does D cut off, or go on?",
        "d3 comes back with 2. What does D return?",
        "a3 comes back with 2. What is the root worth?",
    ]
    assert said[0][1] == "B returns 3: MIN takes the smallest of 3, 12, 8."
    assert said[1][1].startswith("It cuts off: O can hold X to 2 here")
    assert said[2][1].startswith("It goes on: α = 3 is still below β = 14")


@pytest.mark.parametrize(("predict", "count"), [(True, 6), ("cutoffs", 3), ("returns", 4)])
def test_next_question_visits_each_once(predict, count):
    explorer, asked = explore(trace(alphabeta, FIGURE), predict=predict), []
    for _ in range(10):
        explorer.next_question()
        asked += filter(None, [explorer.question])
        explorer.reveal()
    assert len(set(asked)) == len(asked) == count


@given(trees)
def test_the_answers_are_right(tree):
    plain, pruned = trace(minimax, tree), trace(alphabeta, tree)
    nodes = list(plain)
    asked = [q for step in range(plain.steps) for q in questions_at(plain._log, step)]
    assert len(asked) == sum(bool(node.children) for node in nodes)
    for question in asked:
        assert question.right == value_text(true_value(nodes[question.node].position, tree.to_move))
        assert question.right in question.choices or not question.choices
    asked = [q for step in range(pruned.steps) for q in questions_at(pruned._log, step)]
    cut = [number for number, node in enumerate(pruned) if node.skipped]
    assert sorted(q.node for q in asked if q.right == "Cut off") == cut


def test_each_search_of_a_comparison_opens_at_the_first_difference():
    both = compare(trace(minimax, FIGURE), trace(alphabeta, FIGURE))
    assert both.sentence.startswith("O tries c2")
    assert "only #1" in both.picture().svg
    both.switch()
    assert both.sentence.endswith("cannot matter.")
    assert "#2 is minimax" in both.picture().description and "only #2" in both.picture().svg


def test_a_page_that_would_be_too_large_is_refused():
    with pytest.raises(ValueError, match="max_nodes=97"):
        explore(trace(minimax, BOARD, 2, **HEURISTIC)).to_html(max_nodes=96)


def test_only_a_long_page_reports_its_progress(capsys, monkeypatch):
    explorer = explore(trace(alphabeta, FIGURE))
    explorer.to_html()
    assert capsys.readouterr().out == ""
    monkeypatch.setattr(standalone, "LONG_WORK", 40)
    explorer.to_html()
    assert "Making the page: 100%" in capsys.readouterr().out


def test_the_work_for_a_view_does_not_grow_with_the_trace(monkeypatch):
    looked, position = set(), Log.position
    monkeypatch.setattr(Log, "position", lambda log, n: looked.add(n) or position(log, n))
    counts = []
    for moves in ("a1 b2 c3", "a1 b2"):
        searched = trace(minimax, Board.from_moves(moves, size=3, win_length=3))
        explorer = explore(searched, at=searched.steps // 2)
        looked.clear()
        for _ in range(20):
            explorer.step_into()
            json.dumps(explorer._frame, allow_nan=False)
        counts.append((len(searched), len(looked)))
    assert counts[1][0] > 3 * counts[0][0] and counts[1][1] < 40


def test_a_board_whose_moves_take_stones_away_is_drawn_as_it_is():
    class Capturing(Board):
        def play(self, move):
            cell = self.move_name(move)
            return Capturing.from_moves("") if cell == "d6" else super().play(move)

    def search(board, depth):
        return max(search(board.play(m), depth - 1) for m in ["d6", "e6"]) if depth else 0

    side = explore(trace(search, Capturing().play("e5"), 1))._sides[0]
    assert "e5" not in side.node(1)["picture"]["description"]
    assert side.node(2)["picture"]["description"].endswith("X: e5. O to move. Then O plays e6.")


def test_an_answer_calls_a_node_what_its_question_did():
    tree = Tree([Chance([(0.5, 2), (0.5, 8)]), [1, 4]], names=["s", "dice", "n1"])
    explorer, answers = explore(trace(expectimax, tree), predict="returns"), []
    for _ in range(2):
        explorer.next_question()
        explorer.reveal()
        answers.append(explorer.sentence)
    assert answers == [
        "dice returns the average: 0.5×2 + 0.5×8 = 5.",
        "n1 returns 1: MIN takes the smallest of 1, 4.",
    ]

"""A traced Monte Carlo search: its counts, its words, its pictures and its file."""

import json
import random
from math import log, sqrt
from pathlib import Path

import pytest
from games import FIGURE, NASTY, NastyNim, Nim, X
from hypothesis import given
from hypothesis import strategies as st
from pictures import texts
from sampled_games import EXAMPLES, GAMBLE, TRAP, Again, Purse, games

from gomoku_edu import (
    Board,
    Limits,
    MonteCarloAI,
    Trace,
    Tree,
    alphabeta,
    compare,
    draw_map,
    draw_tree,
    explore,
    frames,
    mcts,
    minimax,
    trace,
)

SAMPLES = Path(__file__).parents[1] / "data" / "traces"


def sentences(searched):
    return list(map(searched._tree.sentence, range(searched.steps)))


@given(games, st.integers(1, 60), st.integers())
def test_counts_add_up_at_every_node(position, iterations, seed):
    searched = trace(mcts, position, iterations, seed=seed)
    tree, result = searched._tree, searched.result
    assert result == mcts(position, iterations, seed=seed) and len(searched) == result.nodes
    assert searched.root.visits == iterations * (not position.is_over)
    assert sorted(node.wins for node in searched.root.children) == sorted(
        wins for move, wins in result.wins.items() if result.visits[move]
    )
    for node in searched:
        own = node.visits if node.position.is_over else node != searched.root  # its own playouts
        assert node.visits == own + sum(child.visits for child in node.children)
        theirs = sum(
            child.wins
            if tree.view(child._index) is tree.view(node._index)
            else child.visits - child.wins
            for child in node.children
        )
        assert -1e-9 <= node.wins - theirs <= own + 1e-9
    for step in range(searched.steps):
        counted = tree.iteration_at(step) - (tree.phase(step) not in ("back up", "choose"))
        assert tree.count(0, step)[0] == counted


def test_a_ucb_step_worked_by_hand():
    """a1 always wins and a2 always loses. a1 is chosen until a2's bonus outweighs that."""
    searched = trace(mcts, Tree([1, 0]), 7, seed=1)
    assert 4 / 4 + 1.4 * sqrt(log(5) / 4) > 1.4 * sqrt(log(5))  # 1.888 against 1.776
    assert 5 / 5 + 1.4 * sqrt(log(6) / 5) < 1.4 * sqrt(log(6))  # 1.838 against 1.874
    selections = [text for text in sentences(searched) if text.startswith("Select")]
    assert [text[7:9] for text in selections] == ["a1", "a1", "a1", "a1", "a2"]
    assert selections[3].endswith("for X: 4/4 + 1.4 × √(ln 5 / 4) = 1.000 + 0.888 = 1.888.")
    assert selections[4].endswith("for X: 0/1 + 1.4 × √(ln 6 / 1) = 0.000 + 1.874 = 1.874.")
    picture = draw_tree(searched, step=sentences(searched).index(selections[4]))
    assert "a1: win rate + bonus = 1.000 + 0.838 = 1.838" in texts(picture)
    assert picture.svg.count('class="ge-rate"') == picture.svg.count('class="ge-bonus"') == 2


def test_a_node_counts_the_wins_of_whoever_chose_it():
    searched = trace(mcts, Again(6), 300, seed=1)
    owners = {moves: searched._tree.player(searched.node(moves)._index) for moves in ("2 1", "1 1")}
    assert owners == {"2 1": "X", "1 1": "O"}
    assert {"for X", "for O"} <= set(texts(draw_tree(searched, mark="1 1")))


def test_the_controls():
    explorer = explore(trace(mcts, Nim(9), 1200, seed=1))
    explorer.iteration = 1000
    tree, phases = explorer.trace._tree, []
    assert (
        explorer.sentence.startswith("Iteration 1,000 starts")
        and tree.count(0, explorer.step)[0] == 999
    )
    while explorer.iteration == 1000:
        explorer.step_over()
        phases.append(tree.phase(explorer.step))
    assert [phase for phase in phases if phase != "expand"] == [
        "select",
        "simulate",
        "back up",
        "select",
    ]
    for iteration in (1001, 1002):
        explorer.step_out()
        assert (explorer.iteration, tree.phase(explorer.step)) == (iteration, "back up")
    with pytest.raises(ValueError, match="iterations 1 to 1,200"):
        explorer.iteration = 0


def test_the_room_is_asked_only_what_has_one_answer():
    explorer = explore(trace(mcts, TRAP, 60, seed=2), predict=True)
    tree, asked = explorer.trace._tree, 0
    explorer.next_question()
    while explorer.question:
        question = explorer._question_here()
        node, step = explorer.node, explorer.step
        total = tree.count(node._index, step)[0]
        counts = {child.move_name: tree.count(child._index, step) for child in node.children}
        scores = {name: w / n + 1.4 * sqrt(log(total) / n) for name, (n, w) in counts.items()}
        assert [name for name in scores if scores[name] == max(scores.values())] == [question.right]
        assert question.right in question.choices and question.right not in question.text
        asked += 1
        explorer.next_question()
    assert asked > 10


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_view_takes_every_game_live_or_loaded(name):
    searched = trace(mcts, EXAMPLES[name], 25, seed=1)
    loaded = Trace.from_json(searched.to_json())
    assert sentences(loaded) == sentences(searched) and repr(loaded) == repr(searched)
    assert sorted(loaded.result.visits.values()) == sorted(searched.result.visits.values())
    assert Trace.from_json(loaded.without_source().to_json()).steps == searched.steps
    for each in (searched, loaded):
        explorer = explore(each, predict=True)
        for step in range(each.steps):
            explorer.step = step
            json.dumps(explorer._frame, allow_nan=False)
        assert "MAX" not in draw_tree(each).description and "mcts" in draw_map(each).description
        assert "<!DOCTYPE" in explorer.to_html() and "digraph" in draw_tree(each).graph.source


def test_frames_keep_their_size_and_edges_thicken():
    searched = trace(mcts, FIGURE, 12, seed=1)
    pictures = frames(searched, steps="key")
    assert len(pictures) == 13 and len({(p._canvas.width, p._canvas.height) for p in pictures}) == 1
    widths = [[item.thickness for item in root.children] for root in pictures._roots]
    assert all(list(edge) == sorted(edge) and edge[-1] > 1 for edge in zip(*widths, strict=True))
    assert len(frames(searched, subtree="a1")) < len(frames(searched)) == searched.steps


def test_a_large_search_is_folded_around_its_most_visited_moves():
    searched = trace(MonteCarloAI(X, 3000, seed=1).search, Board())
    picture, best = draw_tree(searched), searched.root.position.move_name(searched.result.move)
    assert picture._canvas.width <= 900 and best in texts(picture)


def test_it_stands_beside_alpha_beta():
    both = compare(trace(mcts, FIGURE, 200, seed=1), trace(alphabeta, FIGURE))
    assert both.difference == "In the end, mcts chooses a1, and alphabeta a1."
    assert "#2: ≤ 2" in texts(both.picture())


def test_a_limit_or_an_error_keeps_the_iterations_so_far():
    cut = trace(mcts, Nim(30), 500, limits=Limits(nodes=20))
    assert cut.truncated and len(cut) == 20 and "fewer iterations" in cut.message
    moves = iter(range(30))
    failed = trace(mcts, Nim(9), playout=lambda nim: 1 + 0 * next(moves), seed=1)
    assert isinstance(failed.error, StopIteration)
    for each in (cut, failed):
        assert "unfinished" in draw_tree(Trace.from_json(each.to_json())).description
        assert explore(each, at=-1).sentence.startswith("Back up")


def test_names_stay_text():
    searched = trace(mcts, NastyNim(4), 12, seed=1)
    assert NASTY not in frames(searched)[-3].svg and "<i>" not in draw_tree(searched).svg


@pytest.mark.parametrize("name", ["tree", "purse", "board"])
def test_a_saved_sample_opens_whole(name):
    loaded = Trace.load(SAMPLES / f"v3-mcts-{name}.json")
    again = trace(mcts, EXAMPLES[name], 30, seed=1)  # so the seed is pinned too
    assert [repr(node) for node in loaded] == [repr(node) for node in again]
    assert sum(loaded.result.visits.values()) == 30


@given(st.sampled_from([TRAP, GAMBLE, Purse()]), st.randoms())
def test_a_damaged_file_is_refused_or_is_sound(position, dice):
    data = part = json.loads(trace(mcts, position, 9, seed=1).to_json())
    key = dice.choice(["iterations", "iterations", "nodes", "chances", "exploration", "result"])
    while isinstance(part[key], list | dict) and part[key] and dice.random() < 0.9:
        part = part[key]
        key = dice.choice(list(part) if isinstance(part, dict) else range(len(part)))
    part[key] = dice.choice([None, -1, 0, 2, 10**9, 1.5, "", "inf", [], [0], {}, True])
    try:
        loaded = Trace.from_json(json.dumps(data))
    except ValueError as error:
        assert "damaged" in str(error)
    else:
        assert explore(loaded).to_html() and draw_tree(loaded).svg


# A student's own


def recursive_mcts(board):
    visits, wins, dice = {}, {}, random.Random(1)

    def descend(board):
        if board.is_over:
            return -1 if board.winner else 0
        children = list(map(board.play, board.legal_moves()))
        total = 1 + sum(visits.get(child, 0) for child in children)
        bonus = {c: (2 * log(total) / (1 + visits.get(c, 0))) ** 0.5 for c in children}
        child = max(children, key=lambda c: wins.get(c, dice.random()) + bonus[c])
        value = -descend(child)
        visits[child], wins[child] = visits.get(child, 0) + 1, value
        return value

    return min(descend(board) for _ in range(20))


def puct(nim):
    visits = dict.fromkeys([0, *nim.legal_moves()], 0)
    for _ in range(9):
        move = max(nim.legal_moves(), key=lambda move: sqrt(visits[0]) / (1 + visits[move]))
        visits[move] += 1
    return move


@pytest.mark.parametrize(("function", "position"), [(recursive_mcts, TRAP), (puct, Nim(5))])
@pytest.mark.parametrize("limits", [None, Limits(nodes=10)])
def test_a_students_own_is_named_and_never_judged(function, position, limits):
    searched = trace(function, position, limits=limits)
    assert "looks like Monte Carlo" in searched.message and "cannot show" in searched.message
    assert {node.role for node in searched} == {None} and not searched.findings
    assert "MIN" not in draw_tree(searched).description and "No broken rule" not in repr(searched)


def test_roots_and_logarithms_in_an_estimate_are_no_evidence():
    counts = {"n": 0}

    def estimate(board, me):
        counts["n"] += 1
        row, col = board.last_move
        return sqrt(row**2 + col**2) / (1 + row) + log(1 + len(board.stones))

    def search(board, depth):
        if depth == 0:
            return estimate(board, X)
        values = [search(board.play(move), depth - 1) for move in board.legal_moves()]
        return max(values) if board.to_move is X else min(values)

    searched = trace(search, TRAP, 2)
    assert searched.message == "" and searched.root.role == "min"
    assert searched.result == minimax(TRAP, 2, X, estimate=estimate).value

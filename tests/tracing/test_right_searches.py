"""Right searches in many styles: a trace says nothing false, and knows the ordinary ones.

`search_choices.UNUSUAL` says which styles are not ordinary.
"""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from search_choices import UNUSUAL, WINDOWED
from search_games import GAMES
from search_phrases import SHAPES
from search_writer import faults, same, write

from gomoku_edu import Player, minimax

SEEDS = st.integers(0, 10**9)
UNSHRUNK = [Phase.generate]  # a smaller seed is no simpler a program


def assert_true_trace(program):
    assert faults(program) == {}, str(program)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=20, phases=UNSHRUNK)
@given(seed=SEEDS)
def test_a_trace_of_a_right_search_says_nothing_false(game, seed):
    assert_true_trace(write(seed, game=game))


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=400, phases=UNSHRUNK)
@given(seed=SEEDS)
def test_nor_does_it_in_many_more_styles(game, seed):
    assert_true_trace(write(seed, game=game))


def test_an_unread_choice_that_happens_to_be_the_last_score_gets_no_role():
    assert_true_trace(write(1076587, game="dict"))


# The writer is the oracle above, so it is tested too.


def assert_right(program):
    root, style, solver = program.truth, program.style, program.solver
    assert same(root.score, root.exact), str(program)
    if style.pruning not in WINDOWED:
        assert all(same(node.score, node.exact) for node in root), str(program)
    where = SHAPES[style.returns][2]
    if style.root != "same" or where:
        move = eval("got" + where * (style.root == "same"), {"got": program.result})
        move = tuple(move) if program.game.paired else move
        children = solver.children(root.position, root.side)
        values = [solver.value(child, side, 1) for child, side, _ in children]
        best = min(values) if root.side else max(values)
        moves = solver.ask(program.game.moves, root.position)
        good = [one for one, value in zip(moves, values, strict=True) if same(value, best)]
        assert move in good, str(program)


@settings(max_examples=200, phases=UNSHRUNK)
@given(SEEDS)
def test_a_written_search_gives_the_exact_value_and_a_best_move(seed):
    assert_right(write(seed))


@given(SEEDS)
def test_the_exact_values_agree_with_the_librarys_minimax(seed):
    program = write(seed, game="board", twist=None, turn="flag", win=1)
    me = Player.X if program.game.marks[0] == "Player.X" else Player.O
    for node in program.truth:
        assert node.exact == max(-1, min(1, minimax(node.position, me=me).value))
        assert node.role == ("max" if node.position.to_move is me else "min")


@given(SEEDS)
def test_a_multiple_of_four_loses_at_nim(seed):
    for node in write(seed, game="nim", twist=None, turn="negamax", minus="before", win=1).truth:
        assert node.exact == (1 if node.position % 4 else -1)


def test_the_seeds_reach_every_unusual_choice_and_many_ordinary_programs():
    programs = [write(seed) for seed in range(300)]
    for choice, rare in UNUSUAL.items():
        assert rare <= {getattr(program.style, choice) for program in programs}
    assert sum(program.ordinary for program in programs) > 100

"""A Tree whose levels do not simply take turns: Pacman and two ghosts."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu import (
    Chance,
    Trace,
    Tree,
    alphabeta,
    check_alphabeta,
    draw_tree,
    exam,
    expectimax,
    frames,
    minimax,
    practice,
    trace,
)

LEAVES = [[[3, 9], [5, 8]], [[2, 7], [6, 1]]]
GHOSTS = Tree(LEAVES, roles=("max", "min", "min"))
LEVELS = ["Pacman", "Ghost 1", "Ghost 2"]
branches = st.recursive(st.integers(-9, 9), lambda b: st.lists(b, min_size=1, max_size=3))


def by_hand(node, roles):
    if not isinstance(node, list):
        return node
    values = [by_hand(child, roles[1:] + roles[:1]) for child in node]
    return {"max": max(values), "min": min(values), "chance": sum(values) / len(values)}[roles[0]]


def test_two_ghosts():
    assert minimax(Tree(LEAVES)).value == 8
    assert [search(GHOSTS).value for search in (minimax, alphabeta, expectimax)] == [3, 3, 3]
    assert "MIN node D, value 3" in draw_tree(trace(alphabeta, GHOSTS)).description
    assert "The value is 3" in practice(GHOSTS).answer_key().description
    assert Tree(LEAVES) != GHOSTS and eval(repr(GHOSTS)) == GHOSTS
    assert eval(repr(GHOSTS.play(0))).play(0).role == "min"


@given(branches, st.lists(st.sampled_from(["max", "min", "chance"]), min_size=1, max_size=4))
def test_any_roles_in_any_search_and_in_a_file(leaves, roles):
    tree, right = Tree(leaves, roles=roles), pytest.approx(by_hand(leaves, roles))
    searches = [expectimax] if "chance" in roles else [minimax, alphabeta]
    for search in searches:
        loaded = Trace.from_json(trace(search, tree).to_json())
        assert loaded.result.value == right and loaded.root.position == tree
        inner = [node for node in loaded if node.children]
        assert [node.role for node in inner] == [roles[len(n.path) % len(roles)] for n in inner]


def test_a_chance_uses_up_a_role_only_if_that_is_chance():
    leaves = [Chance([(0.25, [[4, 8], [12, 16]]), (0.75, [[0, 4]])])]
    assert expectimax(Tree(leaves, roles=("max", "min", "min"))).value == 0.25 * 4
    assert expectimax(Tree(leaves, roles=("max", "chance", "min"))).value == 0.25 * 8 + 0.75 * 4


def test_an_exam_keeps_the_roles():
    for tree in exam(4, like=GHOSTS, seed=1).trees:
        assert alphabeta(tree).value == by_hand(
            eval(repr(tree), {"Tree": lambda b, roles: b}), ["max", "min", "min"]
        )


@pytest.mark.slow
def test_a_check_asks_whose_turn_it_is():
    def mine(position, me, alpha=-99, beta=99):
        if position.is_over:
            return position.utility(me)
        for move in position.legal_moves():
            value = mine(position.play(move), me, alpha, beta)
            if position.to_move is me:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha >= beta:
                break
        return alpha if position.to_move is me else beta

    assert check_alphabeta(mine, positions=[GHOSTS], depths=[None]).passed


@pytest.mark.parametrize("levels", [LEVELS, {"MAX": "Pacman", "MIN": "Ghost"}])
def test_captions_use_the_levels_names(levels):
    searched = trace(alphabeta, GHOSTS)
    pictures = [*frames(searched, levels=levels), draw_tree(searched, levels=levels)]
    pictures += [draw_tree(searched, step=5, levels=levels), draw_tree(GHOSTS, levels=levels)]
    told = " ".join(picture.description for picture in pictures)
    assert not re.search(r"\b[XO]\b", told) and "Pacman tries a1" in told
    second = "Ghost 2" if levels == LEVELS else "Ghost"
    assert f"{second} tries d1" in told and f"{second} can hold Pacman to 2 here" in told
    assert "X tries a1" in " ".join(frame.description for frame in frames(searched))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"roles": LEVELS}, "pass levels="),
        ({"roles": ()}, "for each level"),
        ({"roles": 3}, "for each level"),
        ({"roles": ("max", "min"), "root": "min"}, "Leave out root"),
    ],
)
def test_bad_roles_are_explained(options, words):
    with pytest.raises(ValueError, match=words):
        Tree(LEAVES, **options)

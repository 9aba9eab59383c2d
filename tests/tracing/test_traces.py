"""Traces made through hooks: their nodes, limits, files and comparison."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from games import FIGURE, HEURISTIC, NastyNim, Nim, O, X, boards, trees, true_value
from hypothesis import given, settings
from hypothesis import strategies as st

from gomoku_edu import (
    Board,
    Limits,
    SmartAI,
    Trace,
    Tree,
    alphabeta,
    compare,
    draw_tree,
    explore,
    minimax,
    trace,
)

BOARD = Board.from_moves("e5")
SAMPLES = Path(__file__).parents[1] / "data" / "traces"


def contents(searched):
    return [(n.path, n.position, n.value, n.bound, n.alpha, n.beta, n.reason) for n in searched]


@given(
    boards(largest=4), st.sampled_from([{}, {"algorithm": "alphabeta"}, {"algorithm": "minimax"}])
)
@settings(max_examples=30)
def test_an_ai_trace_is_true_and_survives_saving(board, options):
    ai = SmartAI(O, 3, **options)
    searched = trace(ai.search, board)
    assert (searched.result.value, searched.result.move) == (
        ai.search(board).value,
        ai.search(board).move,
    )
    assert len(searched) == searched.result.nodes
    for node in searched:
        truth = true_value(node.position, O, 3 - len(node.path), **HEURISTIC)
        value = float(node.value)
        assert {"exact": truth == value, "lower": truth >= value, "upper": truth <= value}[
            node.bound
        ]
    loaded = Trace.from_json(searched.to_json())
    assert (contents(loaded), loaded.result) == (contents(searched), searched.result)


@pytest.mark.parametrize(
    ("limits", "words"), [(Limits(nodes=20), "20 nodes"), (Limits(steps=20), "20 steps")]
)
def test_a_limit_says_what_to_try(limits, words):
    searched = trace(minimax, BOARD, 3, limits=limits, **HEURISTIC)
    assert (searched.truncated, searched.error, searched.result) == (True, None, None)
    assert words in searched.message and "smaller depth" in searched.message
    assert contents(Trace.from_json(searched.to_json())) == contents(searched)


def test_a_limit_that_is_just_enough_is_not_reached():
    assert not trace(alphabeta, FIGURE, limits=Limits(nodes=11)).truncated


def test_an_error_keeps_the_tree_but_a_bad_argument_is_raised():
    searched = trace(alphabeta, BOARD, 2)
    assert len(searched) == 3 and "no estimate" in str(searched.error)
    with pytest.raises(ValueError, match="depth must be"):
        trace(alphabeta, BOARD, -1)


def test_saving_never_overwrites(tmp_path):
    path = tmp_path / "trace.json"
    trace(alphabeta, FIGURE).save(path)
    trace(alphabeta, FIGURE).save(path)  # the same again is harmless
    with pytest.raises(FileExistsError, match="overwrite=True"):
        trace(minimax, FIGURE).save(path)
    assert len(Trace.load(path)) == 11


def test_another_game_comes_back_as_labels():
    searched = trace(alphabeta, NastyNim(5))
    loaded = Trace.from_json(searched.to_json())
    assert [(str(n.position), n.value) for n in loaded] == [
        (str(n.position), n.value) for n in searched
    ]
    assert draw_tree(loaded).svg == draw_tree(searched).svg
    assert Trace.from_json(loaded.to_json()).to_json() == loaded.to_json()
    assert compare(searched, loaded).difference == "The two searches agree at every step."


@pytest.mark.parametrize(
    ("name", "nodes", "value"), [("board", 47, -52), ("tree", 11, 3), ("own-game", 15, -1)]
)
def test_version_1_files_still_open(name, nodes, value):
    loaded = Trace.load(SAMPLES / f"v1-{name}.json")
    assert (len(loaded), loaded.root.value) == (nodes, value)
    assert explore(loaded, at=-1).sentence.startswith("The search is over")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(tmp_path, encoding):
    text = json.dumps(json.loads(trace(alphabeta, FIGURE).to_json()), indent=1, ensure_ascii=False)
    (tmp_path / "t.json").write_text(text, encoding=encoding, newline="\r\n")
    assert len(Trace.load(tmp_path / "t.json")) == 11


@pytest.mark.parametrize(
    ("tree", "options"),
    [
        (Tree([[3, 12], [2, 4]]), {}),
        (Tree([[3, 12], [2, 4]]), {"cutoff": ">"}),
        (Tree([[3, 12], [2, 4]], root="min"), {}),
        (Tree([3, 12], names="Z"), {}),
        (Tree({"left": 3, "right": 12}), {}),
        (Tree([Fraction(1, 3), 0]), {}),
    ],
)
def test_a_file_has_the_newest_version_and_loses_nothing(tree, options):
    text = trace(alphabeta, tree, **options).to_json()
    assert json.loads(text)["version"] == 3
    assert Trace.from_json(text).to_json() == text


GOOD = trace(alphabeta, BOARD, 2, **HEURISTIC).to_json()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD[:500], "cut off"),
        ("", "not complete JSON"),
        ("[" * 100_000, "not complete JSON"),
        ("[1]", "not a trace"),
        (GOOD.replace('"version":3', '"version":4'), "newer gomoku_edu"),
        (GOOD.replace('"steps":"em', '"steps":"me'), "out of order"),
        (GOOD.replace('{"cell":[3,3]}', '{"cell":[4,4]}'), "damaged"),
    ],
    ids=range(7),
)
def test_bad_files_are_explained(tmp_path, text, words):
    (tmp_path / "bad.json").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"bad.json.*{words}"):
        Trace.load(tmp_path / "bad.json")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(ValueError, match="at most 200 MB"):
        Trace.load(tmp_path / "big.json")


@pytest.mark.slow
@given(st.sampled_from(sorted(SAMPLES.glob("*.json"))), st.randoms(use_true_random=False))
@settings(max_examples=250)
def test_a_damaged_file_is_refused_or_still_works(sample, random):
    part = data = json.loads(sample.read_text(encoding="utf-8"))
    while True:
        key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (part[key] and isinstance(part[key], dict | list)) or random.random() < 0.15:
            break
        part = part[key]
    part[key] = random.choice([None, -1, 0, 2, 10**9, 1.5, "", "inf", "emr", [], [0], {}, True])
    try:
        loaded = Trace.from_json(json.dumps(data))
    except ValueError as error:
        assert "trace" in str(error)
    else:
        assert explore(loaded, at=-1).sentence and draw_tree(loaded).svg


@pytest.mark.parametrize(
    ("one", "other", "text"),
    [
        (trace(minimax, BOARD, 1, estimate=HEURISTIC["estimate"]),
         trace(minimax, BOARD, 1, **HEURISTIC),
         "At the root, A tries a9, but B tries d6."),
        (trace(minimax, BOARD, 1, **HEURISTIC), trace(minimax, BOARD, 2, **HEURISTIC),
         "After d6, A returns, but B tries c7."),
        (trace(minimax, BOARD, 1, **HEURISTIC),
         trace(minimax, BOARD, 1, **HEURISTIC | {"estimate": lambda board, me: 7}),
         "After d6, A finds −5 for O, but B finds 7 for O."),
        (trace(minimax, FIGURE), trace(minimax, FIGURE, me=O),
         "The two searches agree at every step."),
        (trace(minimax, FIGURE), trace(minimax, FIGURE, limits=Limits(nodes=3)),
         "After a1, A tries b2, but B stops unfinished."),
    ],
    ids=range(5),
)  # fmt: skip
def test_the_first_difference(one, other, text):
    assert compare(one, other, names=("A", "B")).difference == text


@given(trees)
@settings(max_examples=25)
def test_alphabeta_visits_only_what_minimax_does(tree):
    pruned = trace(alphabeta, tree)
    assert compare(trace(minimax, tree), pruned)._header["comparison"]["shared"] == len(pruned)


def test_only_traces_of_one_position_compare():
    with pytest.raises(ValueError, match="different positions"):
        compare(trace(minimax, Nim(3)), trace(minimax, Tree([1, 2]), me=X))


def two_sided(tree, maximising):
    if tree.is_over:
        return tree.utility(X)
    best = -float("inf") if maximising else float("inf")
    for move in tree.legal_moves():
        value = two_sided(tree.play(move), not maximising)
        best = max(best, value) if maximising else min(best, value)
    return best


def counting(tree):
    return 1 + sum(counting(tree.play(move)) for move in tree.legal_moves())


def test_no_findings_is_said_of_a_watched_search_and_of_nothing_else():
    def says_so(searched):
        header = explore(searched)._header["sides"][0]
        shown = [repr(searched), searched._repr_html_(), header["noFindings"]]
        [answer] = {"No broken rule" in text for text in shown}
        return answer

    right = trace(two_sided, FIGURE, True)
    assert says_so(right) and says_so(Trace.from_json(right.to_json()))
    assert "does not prove the code right" in repr(right)
    assert "No broken rule" not in draw_tree(right).svg
    assert not says_so(trace(two_sided, FIGURE, True, limits=Limits(nodes=6)))
    assert not says_so(trace(alphabeta, FIGURE))
    assert not says_so(trace(counting, FIGURE))

    def slipping(tree, maximising):
        if tree.is_over:
            return tree.utility(X)
        best = -99 if maximising else 2.5
        for move in tree.legal_moves():
            value = slipping(tree.play(move), not maximising)
            best = max(best, value) if maximising else min(best, value)
        return best

    assert not says_so(trace(slipping, FIGURE, True))

"""frames: one size, one layout, and the files that slides need."""

import re
import sys

import pytest
from games import FIGURE, HEURISTIC, Nim, trees
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import faults, nodes, shapes, size, texts
from PIL import Image
from recursions import factorial, fib

from gomoku_edu import Board, Limits, Tree, alphabeta, frames, mcts, minimax, trace

SEARCHED = trace(alphabeta, FIGURE)
SMALL = trace(alphabeta, Tree([[3, 5], [2, 9]]))
GOMOKU = trace(alphabeta, Board.from_moves("e5"), 2, **HEURISTIC)


def own_minimax(position, me):
    if position.is_over:
        return position.utility(me)
    values = [own_minimax(position.play(move), me) for move in position.legal_moves()[:2]]
    return max(values) if position.to_move is me else min(values)


def assert_nothing_moves(slides):
    assert len({size(frame) for frame in slides}) == 1
    assert len({(shapes(frame), *(place for place, _ in nodes(frame))) for frame in slides}) == 1


def test_the_textbook_tree_holds_still():
    slides = frames(SEARCHED)
    assert slides.steps == list(range(40))
    assert_nothing_moves(slides)
    assert shapes(slides[0]) == "▲▼▼▼" + "□" * 9 and {"4", "6", "14"} <= set(texts(slides[0]))


@settings(max_examples=8)
@given(trees)
def test_any_tree_holds_still(tree):
    slides = frames(trace(alphabeta, tree), steps="key")
    assert_nothing_moves([*slides[:: 1 + len(slides) // 4], slides[-1]])


@pytest.mark.parametrize(
    ("searched", "options"),
    [
        (GOMOKU, {"subtree": "f6"}),
        (GOMOKU, {"depth": 1, "boards": False}),
        (trace(minimax, Nim(4)), {"steps": "key"}),
        (trace(own_minimax, FIGURE, FIGURE.to_move), {}),
        (trace(minimax, FIGURE, limits=Limits(nodes=7)), {"depth": 1}),
        (trace(minimax, Tree(4)), {}),
    ],
)
@pytest.mark.slow
def test_other_searches_hold_still_and_show_where_they_are(searched, options, page):
    slides = frames(searched, **options)
    sample = [*slides[:: 1 + len(slides) // 5], slides[-1]]
    assert_nothing_moves(sample)
    assert [frame.svg.count("ge-marked") for frame in sample] == [1] * len(sample)
    assert faults(page, slides[len(slides) // 2]) == []


def assert_each_caption_is_in_view(searched, slides, width=None):
    tree = searched._tree
    for step, root in zip(slides.steps, slides._roots, strict=True):
        items, node = {item.node: item for item in root.walk()}, tree.node_at(step)
        told = [node]
        if tree.best_child(node, step) != tree.best_child(node, step - 1) and not tree.samples:
            told.append(tree.best_child(node, step))  # "b2 is X's best so far"
        for each in told:
            assert each in items and (items[each].children or not tree.has_children(each)), step
        assert items[node].marked
        if "no better" in tree.sentence(step) and width != 1:
            assert tree.best_child(tree.parent(node), step) in items
    sample = [*slides[:: 1 + len(slides) // 3], slides[-1]]
    assert len({(size(frame), nodes(frame)[0][0]) for frame in sample}) == 1  # and the root's place


@settings(max_examples=25)
@given(trees, st.sampled_from([minimax, alphabeta]), st.sampled_from([None, 1, 2]), st.data())
def test_what_a_caption_tells_of_is_open_in_any_tree(tree, search, width, data):
    searched = trace(search, tree)
    some = st.lists(st.integers(0, searched.steps - 1), min_size=1, max_size=4)
    steps = data.draw(st.sampled_from(["all", "key"]) | some)
    assert_each_caption_is_in_view(searched, frames(searched, steps=steps, width=width), width)


@pytest.mark.parametrize(
    ("searched", "options"),
    [
        (GOMOKU, {}),
        (GOMOKU, {"steps": "key", "depth": 2, "width": 3}),
        (trace(minimax, Nim(8)), {"steps": "key"}),
        (trace(minimax, Nim(9), limits=Limits(nodes=140)), {"steps": "key"}),
        (trace(mcts, Board(3, win_length=3), 70, seed=1), {}),
        (trace(fib, 10), {}),
        (trace(factorial, 14), {}),
    ],
)
@pytest.mark.slow
def test_what_a_caption_tells_of_is_open_in_a_search_too_large_to_show(searched, options, page):
    slides = frames(searched, **options)
    assert_each_caption_is_in_view(searched, slides)
    assert size(slides[0])[0] <= 1280
    assert [faults(page, frame) for frame in slides[:: 1 + len(slides) // 4]] == [[]] * 4


def test_the_window_narrows_and_the_future_is_not_told():
    slides = list(frames(SEARCHED))
    roots = [re.search(r"node A, value ([^,]*), α=([^,]*)", f.description).groups() for f in slides]
    assert list(dict.fromkeys(roots)) == [("?", "−∞"), ("≥ 3", "3"), ("3", "3")]
    cut = ["ge-cut" in frame.svg for frame in slides]
    assert cut == sorted(cut) and "cannot matter" in slides[cut.index(True)].description
    assert "node C, value ≤ 2, α=3, β=2" in slides[cut.index(True)].description
    assert slides[0].description.count("still to come") == 12


def test_choosing_steps_and_captions():
    key = frames(SEARCHED, steps="key")
    assert (len(key), key.steps[0], key.steps[-1]) == (13, 0, 39)
    assert any("cannot matter" in frame.description for frame in key)
    assert frames(SEARCHED, steps=[0, -1]).steps == [0, 39]
    assert "The search starts" not in frames(SEARCHED, caption=False)[0].description
    assert "<two>" in texts(frames(SEARCHED, steps=[0, 5], caption=["one", "<two>"])[1])
    assert len(frames(SEARCHED, depth=1)) == 2 + 3 * 2 + 1 + 1  # each child comes and goes


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"trace": FIGURE}, "takes a Trace"),
        ({"steps": "every"}, '"all", "key"'),
        ({"steps": 3}, '"all", "key"'),
        ({"steps": []}, "empty"),
        ({"steps": [99]}, "99"),
        ({"caption": ["one"]}, "a list of 40 texts"),
        ({"trace": GOMOKU, "steps": iter(int, 1)}, "more than 500 frames"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        frames(**{"trace": SEARCHED, **options})


def test_too_many_frames_says_how_to_choose_fewer():
    searched = trace(alphabeta, Board.from_moves("e5"), 3, **HEURISTIC)
    with pytest.raises(ValueError, match='steps="key", depth=1'):
        frames(searched)
    assert len(frames(searched, depth=1, steps="key")) == 10


def test_a_pdf_and_a_gif(tmp_path):
    slides = frames(SMALL, steps="key")
    pdf = slides.save(tmp_path / "talk.pdf").read_bytes()
    pages = re.findall(rb"MediaBox \[ 0 0 (\d+) (\d+)", pdf)
    assert [tuple(map(int, page)) for page in pages] == [size(slides[0])] * len(slides)
    with Image.open(slides.save(tmp_path / "talk.GIF", seconds=0.5)) as gif:
        assert (gif.n_frames, gif.info["duration"]) == (len(slides), 500)
        assert gif.convert("RGB").getpixel((1, 1)) == (255, 255, 255)
    assert slides[:1].save(tmp_path / "one.gif").read_bytes().startswith(b"GIF")
    with pytest.raises(FileExistsError):
        slides[:2].save(tmp_path / "talk.pdf")
    with pytest.raises(ValueError, match="End the name in .pdf or .gif"):
        slides.save(tmp_path / "talk.png")


def test_a_folder_never_mixes_two_runs(tmp_path):
    slides, folder = frames(SMALL, steps="key"), tmp_path / "week 3.1"
    assert slides.save(folder) == slides.save(folder) == folder
    assert (folder / "frame-002.svg").read_text(encoding="utf-8") == slides[1].svg
    (folder / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(FileExistsError, match="other frames"):
        slides[:2].save(folder)
    slides[:2].save(folder, overwrite=True)
    slides[:1].save(folder, format="png")
    names = sorted(file.name for file in folder.iterdir())
    assert names == ["frame-001.png", "frame-001.svg", "frame-002.svg", "notes.txt"]


def test_without_matplotlib_only_svg_is_saved(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    slides = frames(SMALL, steps=[0])
    for name, kind in (("a.pdf", "svg"), ("a.gif", "svg"), ("a", "png")):
        with pytest.raises(RuntimeError, match="needs matplotlib"):
            slides.save(tmp_path / name, format=kind)
    assert list(tmp_path.iterdir()) == [] and slides.save(tmp_path / "a").is_dir()

"""Exams: variants of equal difficulty whose answers differ, and their two PDFs."""

import random
import re
from collections import Counter

import pytest

from gomoku_edu import Chance, SearchHooks, Tree, alphabeta, exam, expectimax, minimax
from gomoku_edu.search.branches import thaw


class Work(SearchHooks):
    def __init__(self, tree, cutoff=">="):
        self.cuts, self.leaves = [], 0
        self.result = alphabeta(tree, hooks=self, cutoff=cutoff)

    def leaf(self, position, value, reason):
        self.leaves += 1

    def cutoff(self, position, skipped):
        self.cuts += map(position.move_name, skipped)


def shape(tree):
    return re.sub(r"(?<![.\d])\d+(?![.\d])", "n", repr(tree))


@pytest.mark.parametrize(
    ("options", "cutoffs"),
    [
        pytest.param({}, 12, marks=pytest.mark.slow),
        ({"depth": 3, "branching": 2}, 2),
        ({"depth": 2, "branching": 3, "root": "min"}, 3),
        pytest.param(
            {"branching": [3, 2, 2], "cutoff": ">", "pruned": 3}, 4, marks=pytest.mark.slow
        ),
    ],
)
def test_one_shape_equal_work_and_other_answers(options, cutoffs):
    trees = exam(12, seed=4, **options).trees
    works = [Work(tree, options.get("cutoff", ">=")) for tree in trees]
    assert len(trees) == 12 and len(set(map(shape, trees))) == 1
    assert len({(work.leaves, work.result.nodes) for work in works}) == 1
    assert all(work.cuts for work in works)
    assert len({tuple(work.cuts) for work in works}) >= cutoffs
    assert len({work.result.value for work in works}) >= 11
    assert max(Counter(work.result.move for work in works).values()) <= 8
    if "pruned" in options:
        assert works[0].leaves == 12 - 3


def test_a_seed_keeps_its_variants_and_more_can_be_added():
    trees = exam(3, seed="resit", depth=2, branching=3).trees
    assert [thaw(tree._whole) for tree in trees] == [
        [[62, 94, 6], [32, 86, 82], [4, 29, 68]],
        [[52, 59, 16], [29, 1, 84], [46, 10, 47]],
        [[38, 61, 49], [31, 50, 20], [68, 94, 96]],
    ]
    assert exam(4, seed="resit", depth=2, branching=3).trees[:3] == trees
    assert exam(1, seed="other", depth=2, branching=3).trees[0] not in trees


def test_variants_of_last_years_tree():
    bet = Chance({"win": (0.25, [9, 5]), "lose": (0.75, 0)})
    model = Tree({"bet": bet, "fold": [1, 2]}, names={"A": "Start"})
    trees = exam(6, seed=1, like=model).trees
    assert {(shape(tree), tree.name) for tree in trees} == {(shape(model), "Start")}
    assert len({expectimax(tree).value for tree in trees}) == 6
    assert {expectimax(tree).move for tree in trees} == {0, 1}


def test_an_unseeded_exam_is_unpredictable_and_only_its_keys_give_the_seed():
    papers = []
    for _ in range(2):
        random.seed(0)  # as a notebook might, further up
        papers.append(exam(2, depth=2))
    paper, other = papers
    assert paper.trees != other.trees
    for key in paper.keys:
        assert re.findall(r"seed=(\d+)</text>", key.svg) == [str(paper.seed)]
    assert str(paper.seed) not in "".join(page.svg for page in paper.questions) + repr(paper)
    assert exam(2, depth=2, seed=paper.seed).trees == paper.trees


@pytest.mark.slow
def test_the_two_files(tmp_path):
    paper = exam(2, seed=987654, depth=2, title="Question 2")
    questions, keys = paper.save(tmp_path / "final.pdf")
    assert (questions.name, keys.name) == ("final.pdf", "final-keys.pdf")
    for file in (questions, keys):
        assert len(re.findall(rb"/Type /Page\b", file.read_bytes())) == 2
    question, key = paper.questions[1].svg, paper.keys[1].svg
    assert "Variant 2" in question and "Variant 2" in key and "Question 2" in question
    assert not any(secret in question for secret in ("987654", "seed", "dasharray", "value is"))
    assert f"The value is {alphabeta(paper.trees[1]).value}," in key
    assert "987654" not in repr(paper) + paper._repr_html_() + key

    questions.unlink()
    with pytest.raises(FileExistsError, match="final-keys.pdf"):
        exam(1, depth=1).save(questions)
    assert not questions.exists()
    assert [file.name for file in exam(1, depth=1).save(tmp_path / "a")] == [
        "questions.pdf",
        "keys.pdf",
    ]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: exam(0), "from 1 to 500"),
        (lambda: exam(10**9), "from 1 to 500"),
        (lambda: exam(2, seed=1.5), "whole number or some text"),
        (lambda: exam(2, depth=6, branching=10**6), "too many"),
        (lambda: exam(2, depth=2, branching=[2, 2, 2]), "list of 2"),
        (lambda: exam(2, branching="33"), "branching is a whole number"),
        (lambda: exam(2, depth=2, branching=2, pruned=3), "Choose pruned= from 0, 1"),
        (lambda: exam(2, like=Tree([1, 2]), depth=2), "leave out depth"),
        (lambda: exam(200, seed=1, depth=1), "no more variants"),
        (lambda: exam(1, depth=1).save("exam.docx"), "ends in .pdf"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_an_alpha_beta_question_has_something_to_prune():
    shape = Tree([[[0, 0], 0], 0, [[0, 0], 0]], root="min")
    for tree in exam(3, seed=1, like=shape).trees:
        assert alphabeta(tree).nodes < minimax(tree).nodes

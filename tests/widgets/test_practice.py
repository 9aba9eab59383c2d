"""practice: its solution against oracles, its marking, and its sheet in a browser."""

import itertools
import re
from fractions import Fraction
from math import inf
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lab_fit import SCREENS, expect_to_fit, side_bar_open
from playwright.sync_api import expect

from gomoku_edu import Chance, Tree, exam, minimax, practice
from gomoku_edu.drawing.trees.worksheet import PAPER, PROJECTOR, SCREEN, TreeLayout
from gomoku_edu.labs.claims import read_claim
from gomoku_edu.labs.marking import mark
from gomoku_edu.labs.narration import answer_key, best_move, steps
from gomoku_edu.labs.puzzles import random_tree
from gomoku_edu.labs.solution import Solution
from gomoku_edu.search.values import value_text

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
RIGHT, CUT = {"B": "3", "C": "≤ 2", "D": "2", "A": "3"}, ["c2", "c3"]
TIED = [[3, 5], [3, 1]]
NAMED = Tree(
    {"left": {"left": 3, "far right": 5}, "right": {"left": 7, "far right": 1}, "stay": 6},
    root="min",
    names=["Start", "West wing", "left"],
)
LUCKY = Tree([Chance([(0.9, [2, 5]), (0.1, 3)]), Chance([(1 / 3, 1), (2 / 3, 4.5)])])

leaves = st.sampled_from([-inf, inf, *range(-2, 5), *range(-2, 5), 0.5, 1 / 3, Fraction(7, 3)])
parts = st.recursive(leaves, lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=10)
trees = st.builds(
    Tree, st.lists(parts, min_size=1, max_size=3), root=st.sampled_from(["max", "min"])
)
rules = st.sampled_from([">=", ">"])


def by_hand(tree, cutoff, style, windows=None):
    """What a student's own alpha-beta returns at each node, and the branches that it skips."""
    values, pruned = {}, []

    def search(node, alpha, beta, maximise):
        if node.is_over:
            return node.utility("X")
        if windows is not None:
            windows[node.name] = alpha, beta
        best, low, high = -inf if maximise else inf, alpha, beta
        for move in node.legal_moves():
            value = search(node.play(move), low, high, not maximise)
            best = max(best, value) if maximise else min(best, value)
            low, high = (max(low, best), high) if maximise else (low, min(high, best))
            if low > high or (low == high and cutoff == ">="):
                pruned.extend(map(node.move_name, node.legal_moves()[move + 1 :]))
                break
        returned = {
            "soft": best,
            "hard": min(max(best, alpha), beta),
            "own": low if maximise else high,
        }
        values[node.name] = returned[style]
        return returned[style]

    search(tree, -inf, inf, tree.role == "max")
    return values, pruned


def texts(values):
    return {name: str(value) for name, value in values.items()}


def worth(node, pruned, hidden):
    """The node's minimax value if every pruned branch were worth `hidden`."""
    if node.is_over:
        return node.utility("X")
    return (max if node.role == "max" else min)(
        hidden if node.move_name(move) in pruned else worth(node.play(move), pruned, hidden)
        for move in node.legal_moves()
    )


@given(trees, rules)
@example(Tree([2, [-inf, 1]]), ">")  # nothing is below −∞, so B is exact
def test_the_key_is_what_a_search_by_hand_proves(tree, cutoff):
    solved, windows = Solution(tree, cutoff=cutoff), {}
    (values, pruned), key = by_hand(tree, cutoff, "soft", windows), answer_key(solved)
    assert (key.pruned, key.windows, set(key.labels)) == (set(pruned), windows, set(values))
    for name, node in solved.visited.items():
        low, high = (worth(solved.search.position(node), pruned, end) for end in (-inf, inf))
        sign = "" if low == high else "≤ " if values[name] == high else "≥ "
        assert key.labels[name] == sign + value_text(values[name])
        assert solved.search.value_range(node) == (low, high)
    true = [worth(tree.play(move), [], None) for move in tree.legal_moves()]
    assert key.text.count(f"plays {tree.move_name(true.index(values['A']))}.") == 1


@given(trees, rules, st.booleans())
def test_no_step_of_the_solution_writes_a_false_value(tree, cutoff, pruning):
    solved = Solution(tree, pruning, cutoff)
    true = {name: worth(solved.whole.position(n), [], None) for name, n in solved.nodes.items()}
    for name, label in {each for step in steps(solved) for each in step.labels.items() if each[1]}:
        claim = read_claim(label)
        assert claim.low - 1e-6 <= true[name] <= claim.high + 1e-6


@pytest.mark.parametrize(
    ("cutoff", "style"), [(">=", "soft"), (">=", "hard"), (">=", "own"), (">", "soft")]
)
@given(tree=trees | st.integers(0, 50).map(random_tree))
def test_every_correct_alphabeta_passes(tree, cutoff, style):
    values, pruned = by_hand(tree, cutoff, style)
    verdict = mark(Solution(tree, cutoff=cutoff), texts(values), pruned)
    assert verdict.passed, verdict.text


@given(trees, rules)
def test_the_key_passes_and_the_steps_end_in_it(tree, cutoff):
    solved = Solution(tree, cutoff=cutoff)
    key = steps(solved)[-1]
    assert mark(solved, key.labels, key.pruned).passed
    assert steps(solved)[-2].labels == key.labels and steps(solved)[-2].pruned == key.pruned


@given(trees, rules)
def test_any_one_slip_is_the_mistake_that_is_named(tree, cutoff):
    solved, (values, pruned) = Solution(tree, cutoff=cutoff), by_hand(tree, cutoff, "soft")
    for name in values:
        assert mark(solved, texts(values | {name: 99}), pruned).mistake == name
    for name, node in solved.branches.items():
        if solved.whole.name(solved.whole.parent(node)) in values:
            assert mark(solved, texts(values), set(pruned) ^ {name}).mistake == name


@pytest.mark.parametrize(
    "text",
    ["2", "2.0", "+2", "≤2", " <= 2 ", "=<2", "< = 2", "⩽ 2", r"$\le 2$", "at most 2", "2 or less",
     "2-", "v<=2", "C ≤ 2", "2 >= v", "2≥", "v = 2", "(-inf, 2]", "[−∞, 2]", "]-oo; 2]",
     "-inf < v <= 2", "<3", "less than 3", "≤ 3", "≤ 2.5", "≤ 4/2"],
)  # fmt: skip
def test_every_right_way_to_write_a_bound(text):
    assert mark(Solution(Tree(TEXTBOOK)), RIGHT | {"C": text}, CUT).passed


@pytest.mark.parametrize(
    "text", ["7", "≥7", ">= 7", "=>7", "7+", "7 or more", "at least 7", "[7, ∞)", "> 5"]
)
def test_every_right_way_to_write_a_lower_bound(text):
    answers = {"C": "5", "D": text, "B": "5", "A": "5"}
    assert mark(Solution(Tree([[[5], [7, 9]]])), answers, ["d2"]).passed


@pytest.mark.parametrize(
    ("changes", "pruned", "mistake", "words"),
    [
        ({"B": "12"}, CUT, "B", "smallest of 3, 12 and 8, not the largest"),
        ({"B": "8", "A": "8"}, [], "B", "That gives 3, not 8"),
        ({"B": "≤ 3"}, CUT, "B", "exact value"),
        ({"A": "≥ 3"}, CUT, "A", "exact value"),
        ({"C": "≥ 2"}, CUT, "C", "not the sign"),
        ({"C": "= 2"}, CUT, "C", "not the sign"),
        ({"C": "< 2"}, CUT, "C", "not the sign"),
        ({"C": "≤ 4"}, CUT, "C", "pruned branch"),
        ({"C": "≤ 1"}, CUT, "C", "That gives ≤ 2"),
        ({"C": "3"}, CUT, "C", "your other values are fail-soft"),
        ({"C": "two"}, CUT, "C", "Cannot read"),
        ({"C": "1/0"}, CUT, "C", "Cannot read"),
        ({"C": "9" * 5000}, CUT, "C", "Cannot read"),
        ({}, ["c2"], "c3", "α = 3 and β = 2, so α ≥ β. MAX is already sure of 3 at A"),
        ({}, ["c1", *CUT], "c1", "first branch"),
        ({}, ["b3", *CUT], "b3", "MAX is not yet sure of anything"),
        ({}, ["d3", *CUT], "d3", "α = 3 and β = 5. α is still below β"),
    ],
)
def test_mistakes_are_explained(changes, pruned, mistake, words):
    verdict = mark(Solution(Tree(TEXTBOOK)), RIGHT | changes, pruned)
    assert (verdict.passed, verdict.mistake) == (False, mistake)
    assert words in str(verdict) and len(str(verdict)) < 300


def test_a_deep_cutoff_names_the_node_that_set_the_bound():
    solved = Solution(Tree([5, [[[2, 9], 7], 8]]))
    assert "MAX is already sure of 5 at A, and MIN can hold D" in mark(solved, {"A": "7"}, []).text


def test_a_fraction_may_be_copied_from_its_leaf():
    solved = Solution(Tree([[Fraction(7, 3), 4], [Fraction(1, 3), 9]]))
    assert mark(solved, {"B": "7/3", "C": "<= 1/3", "A": "7/3"}, ["c2"]).passed
    halves = Chance([(Fraction(1, 2), 4), (Fraction(1, 2), 2)])
    assert "A = 1/2×4 + 1/2×2 = 3" in practice(halves).answer_key().svg


def test_a_range_is_right_if_the_leaves_that_were_seen_prove_it():
    solved = Solution(Tree([5, [[1, [2, 9]]]]))  # C is the larger of 1 and "≤ 2"
    assert mark(solved, {"D": "2", "C": "[1, 2]", "B": "2", "A": "5"}, ["d2"]).passed
    assert mark(solved, {"D": "2", "C": "[1.5, 2]"}, ["d2"]).mistake == "C"


def test_a_node_is_sure_of_a_value_once_an_exact_child_gives_it():
    shown = [step.labels.get("C") for step in steps(Solution(Tree([3, [[[2, 9], 2, 1]]])))]
    assert list(dict.fromkeys(shown)) == [None, "", "≥ 2", "2"]


def test_a_value_stays_exact_in_the_largest_tree():
    solved = Solution(Tree([5, [[[[[leaf]]]] for leaf in [9] * 79 + [2]]]))
    assert steps(solved)[-1].labels["B"] == "2"


def test_unfinished_work_is_no_mistake():
    sheet = practice(TEXTBOOK)
    assert "First, find the value of B" in str(sheet.check())
    sheet.fill(b=3)
    verdict = sheet.check()
    assert (verdict.passed, verdict.mistake) == (False, None) and "value of C" in str(verdict)


def test_the_two_conventions_differ_on_a_tie():
    sheet = practice(TIED)
    sheet.fill(B=3, C="<=3", A=3)
    sheet.prune("c2")
    assert sheet.check().passed
    sheet.set(cutoff=">")
    assert "a tie is not enough" in str(sheet.check())
    sheet.prune("c2", pruned=False)
    sheet.fill(C=1)
    assert sheet.check().passed


def test_marks_and_values_inside_a_pruned_branch_are_harmless():
    sheet = practice([4, [2, [7, 8]]])
    sheet.fill(B=2, C=8, A=4)
    sheet.prune("c1 c2")
    assert sheet.check().mistake == "b2"
    sheet.prune(["b2"])
    assert sheet.check().passed


def test_plain_minimax_wants_exact_values_and_no_pruning():
    sheet = practice(TEXTBOOK, pruning=False)
    sheet.fill(RIGHT)
    assert sheet.check().mistake == "C"
    sheet.fill(C=2)
    assert sheet.check().passed
    assert "α" not in sheet.worksheet().svg + sheet.answer_key().svg
    assert not any("α" in scene.text for scene in steps(Solution(Tree(TEXTBOOK), False)))


def test_a_tree_that_starts_with_min():
    sheet = practice(Tree([[[5, 1], [7, 9]]]).play(0))
    sheet.fill(C=5, D=">= 7", B=5)
    sheet.prune("d2")
    assert "MIN plays b1" in str(sheet.check())


@pytest.mark.slow
def test_random_trees_are_fixed_by_their_seed_and_have_something_to_prune():
    # Lecturers print these, so a seed must keep its tree for ever.
    assert random_tree(3, depth=2) == Tree([[15, 4], [2, 1, 4, 11], [4, 2, 1, 2]])
    assert practice(seed=3).tree == practice(seed=3, pruning=False, cutoff=">").tree
    assert len({repr(random_tree(seed)) for seed in range(20)}) == 20
    for seed, depth, cutoff in itertools.product(range(10), (2, 3, 4), (">=", ">")):
        assert by_hand(random_tree(seed, depth), cutoff, "soft")[1]
    assert minimax(random_tree("week 3", 3, branching=3)).nodes == 40


def test_new_trees_vary_even_where_seeds_do_not():
    sheet, answers = practice(seed=1, depth=3, branching=2), []
    for _ in range(8):
        solved = Solution(sheet.tree)
        answers.append((tuple(solved.pruned), best_move(solved.search)))
        sheet.new_tree()
    assert all(one != other for one, other in itertools.pairwise(answers))
    assert len({cuts for cuts, _ in answers} - {()}) >= 4
    assert {move for _, move in answers} == {"a1", "a2"}
    assert sheet.tree == practice(seed=(1, 8), depth=3, branching=2).tree
    assert "seed (1, 8)" in sheet.answer_key().svg and "seed" not in sheet.worksheet().svg
    sheet.new_tree(5)
    assert sheet.tree == practice(seed=5, depth=3, branching=2).tree


@pytest.mark.parametrize("branch", ["left.far right", "LEFT.Far Right", ["left.far right"]])
def test_a_lecturers_own_names(branch):
    sheet = practice(NAMED)
    sheet.fill({"west wing": 5, "left": ">= 7"}, start=5)
    assert sheet.check().mistake == "left.far right"
    sheet.prune(branch)
    assert "The value is 5, and MIN plays left." in str(sheet.check())
    assert NAMED.description in sheet.worksheet().description


@pytest.mark.parametrize("third", ["3.33", "3.333", "10/3", "3.3333333333", "3.34"])
def test_an_average_may_be_rounded(third):
    sheet = practice(LUCKY)
    sheet.fill(D=2, B=2.1, C=third, A=third)
    assert sheet.check().passed
    assert "B = 0.9×2 + 0.1×3 = 2.1" in sheet.answer_key().svg
    assert "α" not in sheet.worksheet().svg


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"B": "3"}, "0.9×2 + 0.1×3 = 2.1, not 3. Nobody chooses here"),
        ({"B": "2"}, "not the smallest"),
        ({"B": "2.5"}, "not equally likely"),
        ({"B": "1.05"}, "do not divide again"),
        ({"B": "5"}, "Multiply each value"),
        ({"B": "2.11"}, "= 2.1, not 2.11"),
        ({"B": "0.9*2+0.1*3"}, "Work the sum out"),
        ({"B": "<= 2.1"}, "not a bound"),
        ({"C": "3.3"}, "two decimal places"),
        ({"A": "2.1"}, "largest of 2.1 and 3.33333, not the smallest"),
    ],
)
def test_slips_at_a_chance_node(changes, words):
    marking = mark(Solution(LUCKY), {"D": "2", "B": "2.1", "C": "3.33", "A": "3.33"} | changes, [])
    assert [marking.mistake] == list(changes) and words in marking.text


def test_a_tree_that_starts_with_chance():
    sheet = practice(Chance([(0.5, [1, 4]), (0.5, -2)]))
    sheet.fill(B=4, A=1)
    assert str(sheet.check()) == "All correct! The value is 1."
    assert "its value is 0.5×4 + 0.5×(−2) = 1" in steps(Solution(sheet.tree))[-2].text


def test_the_words_can_be_changed_or_left_out():
    def words(picture):
        return " ".join(" ".join(ElementTree.fromstring(picture.svg).itertext()).split())

    sheet = practice(TIED, title="Q<3>", question="Solve it.", levels={"max": "Pacman"})
    assert all(word in words(sheet.worksheet()) for word in ("Q<3>", "Solve it.", "Pacman", "MIN"))
    assert "Run alpha-beta" not in words(sheet.answer_key())
    bare = sheet.worksheet(title=False, question=False, legend=False, levels=False)
    assert set(words(bare).split()) == {*"ABC351", "a1", "a2", "b1", "b2", "c1", "c2"}


@pytest.mark.parametrize("levels", [["Pacman", "Ghost"], {"MAX": "Pacman", "min": "Ghost"}])
def test_players_are_called_by_their_levels_names(levels):
    sheet, told = practice(TEXTBOOK, levels=levels), []
    for answers, pruned in [({"B": 12}, []), ({}, ["b3"]), (RIGHT, []), (RIGHT, CUT)]:
        sheet.clear()
        sheet.fill(answers)
        sheet.prune(pruned)
        told.append(str(sheet.check()))
    assert "At B, Ghost takes the smallest" in told[0] and "Pacman is not yet sure" in told[1]
    assert "Pacman is already sure of 3 at A, and Ghost can hold C" in told[2]
    assert "Pacman plays a1" in told[3]
    assert not re.search("MAX|MIN", " ".join(told + [step.text for step in sheet._steps]))
    for key in (sheet.answer_key(), exam(1, seed=1, depth=2, levels=levels).keys[0]):
        assert "Pacman plays" in key.description
        assert "▲ Pacman (MAX), ▼ Ghost (MIN). The numbers are values for Pacman" in key.description
    assert "Pacman" not in sheet.answer_key(levels=True).svg


names = st.text("aW ", min_size=1, max_size=25).filter(str.strip)
named = st.recursive(
    leaves,
    lambda below: (
        st.dictionaries(names.map(lambda n: " ".join(n.split())), below, min_size=1, max_size=3)
        | st.lists(below, min_size=1, max_size=3)
    ),
    max_leaves=10,
)


@pytest.mark.parametrize("sizes", [PAPER, SCREEN, PROJECTOR])
@given(trees | st.lists(named, min_size=1, max_size=3).map(Tree) | st.sampled_from([NAMED, LUCKY]))
def test_nothing_overlaps(sizes, tree):
    layout = TreeLayout(solved := Solution(tree), sizes=sizes)
    areas = [*map(layout.box, solved.nodes.values()), *map(layout.tag, solved.branches.values())]
    for (x, y, w, h), (x2, y2, w2, h2) in itertools.combinations(areas, 2):
        assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y
    assert all(x >= 0 and x + w <= layout.width for x, _, w, _ in areas)


def test_the_worksheet_hides_what_the_key_shows(tmp_path):
    sheet = practice(TEXTBOOK)
    sheet.fill(B="<b>&")
    assert "<b>&" in "".join(ElementTree.fromstring(sheet.picture().svg).itertext())
    assert "≤ 2" in sheet.answer_key().svg and "dasharray" in sheet.answer_key().svg
    assert not any(secret in sheet.worksheet().svg for secret in ("≤ 2", "dasharray", "&lt;b"))
    assert sheet.worksheet().save(tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert sheet.answer_key().save(tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: practice(3), r"seed=3"),
        (lambda: practice(Tree(3)), "single leaf"),
        (lambda: practice([[0] * 50] * 2), "at most 81 leaves"),
        (lambda: practice([[[[[[[1]]]]]]]), "6 plies"),
        (lambda: practice(depth=9), "1, 2, 3 or 4"),
        (lambda: practice(branching=10**6), "too many"),
        (lambda: practice(seed=None), "whole number or some text"),
        (lambda: practice(cutoff="<"), "cut off when"),
        (lambda: practice(levels="MAX"), "levels is True, False"),
        (lambda: practice(seed=(1, 0)), "from 1 to 500"),
        (lambda: practice(NAMED).prune("far right"), "Choose from .*Start.left"),
        (lambda: practice(TIED).fill(Z=1), "A, B, C"),
        (lambda: practice(TIED).prune("c9"), "c1, c2"),
        (lambda: practice(TIED).show_solution(99), "from 0 to"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


@pytest.mark.slow
def test_solving_in_jupyterlab(lab):
    output, keys = lab.run(f"sheet = practice(Tree({TEXTBOOK}))\nsheet"), lab.page.keyboard
    says, box = output.get_by_role("status"), output.get_by_label("Value of B")
    box.click()
    keys.type("3\n<= 2\n2\n3\n")
    expect(says).to_contain_text("c2 should be pruned")
    output.get_by_role("button", name="Prune c2").click()
    output.get_by_role("button", name="Prune c3").press("Space")
    expect(output.get_by_role("button", name="Prune c3")).to_have_attribute("aria-pressed", "true")
    output.get_by_role("button", name="Check").press("Enter")
    expect(says).to_contain_text("All correct")

    output.get_by_role("button", name="Watch the solution").click()
    expect(output.get_by_role("button", name="Next")).to_be_focused()
    keys.press("Enter")
    expect(says).to_contain_text("Go down to B with α = −∞ and β = +∞")
    expect(box).to_be_hidden()
    output.get_by_role("button", name="End").click()
    expect(says).to_contain_text("7 of the 9 leaves")
    output.get_by_role("button", name="Return to my answers").click()
    expect(box).to_have_value("3")

    output.get_by_role("button", name="α > β").click()
    expect(output).to_contain_text("prune when α > β")
    output.get_by_role("button", name="Print").click()
    pages = lab.page.frame_locator("iframe.ge-print").locator("svg")
    expect(pages).to_contain_text(["Alpha-beta worksheet", "Alpha-beta answer key"])
    output.get_by_role("button", name="Clear").click()
    expect(box).to_have_value("")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tree", "width", "height", "large"),
    [*(("seed=1", *screen) for screen in SCREENS)]
    + [("depth=2", 1024, 768, True), ("depth=4", 1024, 768, False), ("depth=4", 1366, 768, False)],
)
def test_it_fits_one_screen(lab, tree, width, height, large):
    with side_bar_open(lab, width, height):
        panel = lab.run(f"practice({tree}, large={large})").locator(".ge-panel")
        expect(panel.get_by_label("Value of A")).to_be_visible()
        expect_to_fit(panel, large)
        sheet = panel.locator(".ge-sheet")
        box, drawn = (
            sheet.locator(part).first.bounding_box() for part in ("input", 'rect[rx="2"]')
        )
        assert box == pytest.approx(drawn, abs=2)
        panel.get_by_label("Value of A").fill("99")
        panel.get_by_role("button", name="Check").click()
        expect(panel.get_by_role("status")).to_contain_text("should be pruned")
        expect_to_fit(panel, large)
        panel.get_by_role("button", name="Watch the solution").click()
        panel.get_by_role("button", name="End").click()
        expect(panel.get_by_role("status")).to_contain_text("The value is")
        expect_to_fit(panel, large)


@pytest.mark.slow
def test_a_verdict_that_an_earlier_release_saved_does_not_restyle_it(lab):
    saved = "<style>.ge-exercise{border-left:5px solid red}</style>"
    lab.run(f"from IPython.display import HTML\nHTML({saved!r})", "check_exercise('4.1', 0)")
    expect(lab.run("practice()").locator(".ge-sheet")).to_have_css("border-left-width", "0px")


@pytest.mark.slow
def test_a_new_tree_in_jupyterlab(lab):
    output = lab.run("sheet = practice(seed=3, pruning=False)\nsheet.fill(A=7)\nsheet")
    expect(output.get_by_label("Value of A")).to_have_value("7")
    expect(output.get_by_role("button", name="Prune")).to_have_count(0)
    output.get_by_role("button", name="New tree").click()
    expect(output).to_contain_text("seed (3, 1)")
    expect(output.get_by_label("Value of A")).to_have_value("")
    assert lab.value("sheet.tree") == str(practice(seed=(3, 1)).tree)

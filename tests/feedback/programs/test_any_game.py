import random

import pytest

from gomoku_edu import trace
from gomoku_edu.feedback.programs.any_game.judge import judge_any_game
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.source import read_program

# Each player takes a coin from an end of the row. The root hands its α on.
COINS = """\
import random
from math import inf


def take(coins, end):
    return (coins[1:], coins[0]) if end == "left" else (coins[:-1], coins[-1])


def value(coins, lead, mine, depth, alpha, beta):
    if not coins or depth == 0:
        return lead
    best = -inf if mine else inf
    for end in ("left", "right"):
        rest, coin = take(coins, end)
        score = value(rest, lead + (coin if mine else -coin), not mine, depth - 1, alpha, beta)
        if mine:
            best = max(best, score)
            alpha = max(alpha, best)
        else:
            best = min(best, score)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best


def choose(coins, lead, depth):
    top, choice = -inf, None
    for end in ("left", "right"):
        rest, coin = take(coins, end)
        score = value(rest, lead + coin, False, depth - 1, top, inf)
        if score > top:
            top, choice = score, end
    return choice
"""
COINS_CALL = "choose([1, 2, 1, 3, 2, 2, 3, 1, 1, 2, 3, 1, 2, 1], 0, 4)"

# A small mancala, played in place on an object, with extra turns.
MANCALA = """\
class Game:
    def __init__(self, seeds):
        self.pits = [seeds] * 3 + [0] + [seeds] * 3 + [0]
        self.south, self.nodes = True, 0

    def moves(self):
        return [pit for pit in (range(3) if self.south else range(4, 7)) if self.pits[pit]]

    def sow(self, pit):
        seeds, self.pits[pit] = self.pits[pit], 0
        for _ in range(seeds):
            pit = (pit + 1) % 8
            self.pits[pit] += 1
        if pit != (3 if self.south else 7):
            self.south = not self.south

    def search(self, depth, alpha=-99, beta=99):
        self.nodes += 1
        if depth == 0 or not self.moves():
            return self.pits[3] - self.pits[7], None
        south, choice = self.south, None
        best = -99 if south else 99
        for pit in self.moves():
            before = self.pits[:]
            self.sow(pit)
            score, reply = self.search(depth - 1, alpha, beta)
            self.pits, self.south = before, south
            if south and score > best:
                best, choice = score, pit
                alpha = max(alpha, score)
            if not south and score < best:
                best, choice = score, pit
                beta = min(beta, score)
            if alpha >= beta:
                break
        return best, choice
"""
MANCALA_CALL = "Game(3).search(4)"

NIM = """\
def outcome(sticks, mine):
    if sticks == 0:
        return -1 if mine else 1
    if mine:
        best = -2
        for taken in range(1, min(sticks, 3) + 1):
            best = max(best, outcome(sticks - taken, False))
        return best
    best = 2
    for taken in range(1, min(sticks, 3) + 1):
        best = min(best, outcome(sticks - taken, True))
    return best
"""
NIM_CALL = "outcome(9, True)"

PROGRAMS = {
    "coins": (COINS, COINS_CALL),
    "mancala": (MANCALA, MANCALA_CALL),
    "nim": (NIM, NIM_CALL),
}
TIES = (
    ("    top, choice = -inf, None", "    top, choices = -inf, []"),
    (
        "        if score > top:\n            top, choice = score, end\n    return choice",
        "        if score > top:\n            top, choices = score, [end]\n"
        "        elif score == top:\n            choices.append(end)\n"
        "    return random.choice(choices)",
    ),
)
WRONG = {
    "a tie with a bound": ("coins", ("score > top", "score >= top")),
    "a random tie with a bound": ("coins", *TIES),
    "the cutoff is the wrong way round": ("coins", ("alpha >= beta", "alpha <= beta")),
    "MIN moves both bounds": (
        "coins",
        ("beta = min(beta, best)", "alpha = beta = min(beta, best)"),
    ),
    "the root starts at 0": ("coins", ("top, choice = -inf, None", "top, choice = 0, 'left'")),
    "a global window": (
        "coins",
        (
            "def value(coins, lead, mine, depth, alpha, beta):",
            "alpha, beta = -inf, inf\ndef value(coins, lead, mine, depth):\n    global alpha, beta",
        ),
        (", alpha, beta)", ")"),
        (", top, inf)", ")"),
    ),
    "both start at 0": ("mancala", ("best = -99 if south else 99", "best = 0")),
    "the reply is returned": (
        "mancala",
        ("best, choice = score, pit", "best, choice = score, pit if reply is None else reply"),
    ),
    "the last score is kept": (
        "nim",
        ("max(best, outcome(sticks - taken, False))", "outcome(sticks - taken, False)"),
    ),
    "MAX starts at 0": ("nim", ("best = -2", "best = 0")),
}
RIGHT = {
    **{name: (name,) for name in PROGRAMS},
    "random among equals": ("coins", *TIES, ("top, inf)", "-inf, inf)")),
    "an easy level": (
        "coins",
        ("    return choice", "    return choice if random.random() < 0.7 else end"),
    ),
    "noise at the leaves": ("coins", ("return lead", "return lead + random.random() * 3")),
    "a guess at what to skip": (
        "coins",
        (
            "    best = -inf if",
            "    if lead + 1 <= alpha:\n        return lead\n    best = -inf if",
        ),
    ),
    "a beam": (
        "mancala",
        ("            if alpha >= beta:", "            if alpha >= beta or pit % 4 >= 1:"),
    ),
    "a small number for infinity": ("coins", ("-inf if mine else inf", "-6.5 if mine else 6.5")),
    "one bound, which is the parent's best": (
        "coins",
        ("depth, alpha, beta):", "depth, bound):"),
        ("depth - 1, alpha, beta)", "depth - 1, best)"),
        ("top, inf)", "top)"),
        ("            alpha = max(alpha, best)\n", ""),
        ("            beta = min(beta, best)\n", ""),
        ("if alpha >= beta:", "if best >= bound if mine else best <= bound:"),
    ),
    "a narrow window": ("mancala", ("alpha=-99, beta=99", "alpha=-1, beta=1")),
    "it stops at a win": (
        "nim",
        ("False))\n", "False))\n            if best == 1:\n                break\n"),
    ),
    "a table that trusts deeper searches": (
        "mancala",
        ("class Game:", "table = {}\nclass Game:"),
        (
            "        south, choice =",
            "        key, window = (*self.pits, self.south), (alpha, beta)\n"
            "        if key in table and table[key][0] >= depth:\n"
            "            return table[key][1]\n"
            "        south, choice =",
        ),
        (
            "        return best, choice",
            "        if window[0] < best < window[1]:\n"
            "            table[key] = depth, (best, choice)\n        return best, choice",
        ),
    ),
}


def edited(name, *edits, metered=True):
    source, call = PROGRAMS[name]
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return Loaded(read_program(source), metered=metered), call


def judged(loaded, call, effort=500_000, seed=0):
    judging = judge_any_game(loaded, [call], random.Random(seed), effort)
    while True:
        try:
            assert isinstance(next(judging), str)
        except StopIteration as end:
            return end.value


@pytest.mark.parametrize("bug", WRONG)
def test_a_bug_is_shown_by_a_call_that_the_right_program_answers_otherwise(bug):
    wrong, call = edited(*WRONG[bug])
    found = judged(wrong, call, 3_000_000 if WRONG[bug][0] == "coins" else 500_000)
    right, _ = edited(WRONG[bug][0])
    failure = found.verdict.failure
    assert failure and failure.call == found.wrong[0].text
    assert not any(question.passes(wrong, 10**6) for question in found.wrong)
    assert all(question.passes(wrong, 10**6) for question in found.right)
    if bug != "a global window":  # its functions have other parameters
        assert right.run(failure.call, 10**6).returned != wrong.run(failure.call, 10**6).returned
        assert all(each.passes(right, 10**6) for each in found.wrong + found.right + found.fresh)


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_program_passes(kind):
    verdict = judged(*edited(*RIGHT[kind])).verdict
    assert (verdict.failure, verdict.obstacle) == (None, "")
    assert "rules of minimax" in verdict.tried[0] and "that you meant" in verdict.not_tested[0]


def test_the_smallest_failure_is_told_in_the_programs_own_scores():
    verdict = judged(*edited(*WRONG["MAX starts at 0"])).verdict
    assert verdict.failure.call == "outcome(4, True)"
    assert verdict.failure.sentence == (
        "Here `outcome` gives the value 0. By your program's own moves and scores, this position "
        "is worth −1."
    )


def test_a_tree_that_is_not_the_games_own_is_neither_passed_nor_accused():
    verdict = judged(*edited("nim", ("taken, False)", "taken, True)"))).verdict
    assert verdict.failure is None and "the turn is never handed over" in verdict.obstacle
    assert verdict.line.line == 7


@pytest.mark.parametrize(
    ("source", "call", "cause"),
    [
        (NIM, "outcome(1, True)", "too small"),
        (NIM, "outcome(0, True)", "No whole search"),
        (NIM, "outcome(9)", "No whole search"),
        ("def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n", "fib(9)", "highest"),
    ],
)
def test_what_cannot_be_judged_is_no_pass(source, call, cause):
    verdict = judged(Loaded(read_program(source)), call).verdict
    assert verdict.failure is None and cause in verdict.obstacle


def test_an_answer_to_a_single_bound_is_not_taken_for_the_value():
    loaded, _ = edited(*RIGHT["one bound, which is the parent's best"])
    verdict = judged(loaded, "value([1, 5, 2, 9, 3, 1], 0, True, 4, -3)").verdict
    assert verdict.failure is None and "chooses the move" in verdict.obstacle


def test_a_search_too_large_to_finish_is_judged_on_its_parts():
    assert judged(edited(*WRONG["MAX starts at 0"])[0], "outcome(60, True)").verdict.failure
    assert judged(edited(*WRONG["both start at 0"])[0], "Game(6).search(30)").verdict.failure


def test_a_shallow_search_is_walked_on_from_its_leaves():
    wrong, _ = edited(*WRONG["the root starts at 0"])
    assert judged(wrong, "choose([9, 1, 1, 3, 8, 9, 9, 2, 9, 1], 0, 2)").verdict.failure


def test_objects_are_written_down_whatever_their_constructors_take():
    source = """\
class Node:
    def __init__(self, shape):
        self.below = [Node(each) for each in shape] if type(shape) is list else []
        self.points = None if self.below else shape


def value(node, mine):
    best = 0 if mine else 99
    for child in node.below:
        score = value(child, not mine)
        best = max(best, score) if mine else min(best, score)
    return best if node.below else node.points
"""
    loaded = Loaded(read_program(source))
    failure = judged(
        loaded, "value(Node([[[4, 5], [6, 3]], [[-2, -7], [1, 8]]]), True)"
    ).verdict.failure
    namespace = {}
    exec(source + "\n".join(failure.call.splitlines()[:-1]), namespace)
    assert [child.points for child in namespace["node"].below] == [-2, -7]
    assert eval(failure.call.splitlines()[-1], namespace) == 0 and "worth −2" in failure.sentence


def test_the_rules_see_a_last_score_and_a_reply_in_a_plain_trace():
    for bug, said in [
        ("the last score is kept", "MAX node returns"),
        ("the reply is returned", "chooses"),
    ]:
        loaded, call = edited(*WRONG[bug], metered=False)
        function, _, arguments = call.rpartition("(")
        searched = eval(f"trace({function}, {arguments}", {**loaded.namespace, "trace": trace})
        assert said in searched.findings[0].sentence

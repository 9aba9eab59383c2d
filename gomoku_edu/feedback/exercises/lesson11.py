"""The exercises of lesson 11: learned weights."""

from math import ceil, isclose
from typing import Any

from gomoku_edu.feedback.exercises.guard import ask, guarded, need_number, show
from gomoku_edu.feedback.exercises.verdict import Wrong


def by_hand(answer: Any) -> str:
    if not isinstance(answer, list | tuple) or len(answer) != 4:
        raise Wrong(f"Give a list of four weights, not {show(answer)}.")
    weights = [need_number(each, "Each weight") for each in answer]
    counts = [6, -2, 1, 0]

    def is_step(size: float) -> bool:
        return all(abs(w - size * count) < 1e-6 for w, count in zip(weights, counts, strict=True))

    slips = {
        0.05: "X lost, so the error is 0 − 0.5, which is negative.",
        -0.5: "Multiply by the rate, 0.1, too.",
        -0.1: "The error is the result minus the prediction: 0 − 0.5, and not −1.",
    }
    if not is_step(-0.05):
        why = next((text for size, text in slips.items() if is_step(size)), "")
        raise Wrong(f"Each weight moves by 0.1 × the error × its own count. {why}")
    return "One game teaches nonsense, such as that threes are bad. Many games outvote it."


def accuracy(answer: Any) -> str:
    cases: list[tuple[list[float], list[Any], float, str]] = [
        ([1, 10], [([3, 0], 1), ([1, -1], 0)], 1, "Both are called correctly. Give a share of 1."),
        ([1, 10], [([5, -1], 1), ([-5, 1], 1)], 0.5, "Only the second is called correctly."),
        ([1, 1], [([2, 0], 0), ([-2, 0], 0), ([-1, 0], 0), ([0, -1], 0)], 0.75,
         "A negative sum is right when X lost."),
        ([1, 1], [([1, 0], 1), ([1, 0], 0.5), ([-1, 0], 0.5)], 1, "Leave the draws out."),
        ([0.1, 1], [([2, 0], 1)], 1, "A sum of 0.2 is positive: compare it with 0."),
        ([1, 1], [([1, -1], 0)], 1, "A sum of 0 is not positive, so it calls a loss."),
    ]  # fmt: skip
    for weights, examples, right, advice in cases:
        got = need_number(ask(answer, list(weights), list(examples)), "The accuracy")
        if not isclose(got, right):
            raise Wrong(f"`accuracy({weights}, {examples})` gives {got:g}, not {right:g}. {advice}")
    return "Calling the winner is not the same as choosing good moves. Only a match tests that."


def games_needed(answer: Any) -> str:
    games = need_number(answer)
    if not games > 0:
        raise Wrong("Give a number of games, which is more than 0.")
    if abs(games - ceil((2 * 0.5 / 0.02) ** 2)) > 100:  # some use 1.96 for 2
        margin = 2 * 0.5 / min(games, 10**12) ** 0.5
        raise Wrong(f"With that many games the margin is {margin:.1%}. It should be 2%.")
    return "To halve an error bar takes four times the games."


EXERCISES = {"11.1": by_hand, "11.2": guarded(accuracy), "11.3": games_needed}

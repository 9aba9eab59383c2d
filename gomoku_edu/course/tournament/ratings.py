"""Ratings on the Elo scale, fitted to all the games at once (the Bradley-Terry model)."""

import math

import numpy as np

AVERAGE = 1500
ELO = 400 / math.log(10)  # a lead of 400 means odds of ten to one


def fit_ratings(points: list[list[float]]) -> list[tuple[float, float]]:
    """Each bot's rating and its 95% margin, when `points[a][b]` is what a took from b.

    Each bot also gets one imaginary draw, shared among its opponents. Without it, a bot that
    won every game would be rated +∞.

    >>> [round(rating) for rating, margin in fit_ratings([[0, 9.5], [0.5, 0]])]
    [1700, 1300]
    """
    count = len(points)
    scored = np.array(points, dtype=float) + (1 - np.eye(count)) * 0.5 / (count - 1)
    played = scored + scored.T
    strength = np.zeros(count)
    for _ in range(100):  # Newton's method
        chance = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weight = played * chance * (1 - chance)
        # Only differences are known. Adding a constant, and taking it off, fixes the mean at 0.
        covariance = np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + 1 / count) - 1 / count
        step = covariance @ (scored - played * chance).sum(axis=1)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    margins = 1.96 * np.sqrt(np.diag(covariance))
    return [
        (float(AVERAGE + ELO * s), float(ELO * m)) for s, m in zip(strength, margins, strict=True)
    ]

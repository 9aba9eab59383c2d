"""Reading what a student writes in a node: a number, a bound or a range."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import inf

LONGEST = 40
_SPELLINGS = (
    (r"[−–—]", "-"),
    (r"∞|\\infty|infinity|\boo\b", "inf"),
    (r"≤|⩽|≦|=<|\\leq?|at most|no more than|up to|less than or equal to", "<="),
    (r"≥|⩾|≧|=>|\\geq?|at least|no less than|(?:more|greater) than or equal to", ">="),
    (r"less than|below|under", "<"),
    (r"(?:more|greater) than|above|over", ">"),
    (r"exactly|==", "="),
    (r"[\s$]", ""),
)
_N = r"([+-]?(?:inf|\d+/[1-9]\d*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?))"
_NAME = r"(?:value|[a-z]{1,2})"


@dataclass(frozen=True)
class Claim:
    """The value lies between `low` and `high`. A `bare` number may be a bound with no sign."""

    low: float = -inf
    high: float = inf
    low_open: bool = False
    high_open: bool = False
    bare: bool = False

    def covers(self, low: float, high: float) -> bool:
        """Is the claim true of every value from low to high? "(−∞" is a way to write no limit."""
        above = self.low < low or (self.low == low and (not self.low_open or low == -inf))
        below = high < self.high or (high == self.high and (not self.high_open or high == inf))
        return above and below


def read_claim(text: str) -> Claim | None:
    """What the text says about a value, or None if it cannot be read.

    >>> read_claim("<= 2") == read_claim("at most 2") == read_claim("[−∞, 2]") == Claim(high=2)
    True
    """
    if len(text) > LONGEST:
        return None
    text = text.lower()
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    if found := re.fullmatch(rf"({_NAME}?=)?{_N}", text):
        named = len(found[1] or "") > 1  # "v = 2" gives the variable, not the true value
        return Claim(_number(found[2]), _number(found[2]), bare=named or not found[1])
    if found := re.fullmatch(
        rf"{_N}(?:(-|or(?:less|lower|fewer|<))|\+|or(?:more|higher|greater|>))", text
    ):
        return Claim(high=_number(found[1])) if found[2] else Claim(low=_number(found[1]))
    if found := re.fullmatch(rf"{_NAME}?([<>])(=?){_N}", text):
        return _one_side(found[1] == "<", not found[2], found[3])
    if found := re.fullmatch(rf"{_N}([<>])(=?){_NAME}?", text):
        return _one_side(found[2] == ">", not found[3], found[1])
    if found := re.fullmatch(rf"([\[(\]]){_N}[,;]{_N}([\])\[])", text):
        return Claim(_number(found[2]), _number(found[3]), found[1] != "[", found[4] != "]")
    if found := re.fullmatch(rf"{_N}<(=?){_NAME}<(=?){_N}", text):
        return Claim(_number(found[1]), _number(found[4]), not found[2], not found[3])
    return None


def _one_side(upper: bool, strict: bool, number: str) -> Claim:
    if upper:
        return Claim(high=_number(number), high_open=strict)
    return Claim(low=_number(number), low_open=strict)


def _number(text: str) -> float:
    if text.lstrip("+-").isdigit():
        return int(text)
    return float(Fraction(text)) if "/" in text else float(text)

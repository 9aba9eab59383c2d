"""Python's error messages, and what a beginner has usually done to get them."""

import re

# The first that fits is said.
_WITH_OUR_CLASSES = {
    r"'(?:Location|int|tuple|Player)' .* attribute '(is_over|legal_moves|play|to_move|winner)'":
        r"Only a position has `\1`, and this is no position. Is it a move, or another argument? "
        "The position after a move is what `play(move)` returns.",
    r"'Game' .* attribute": "That is a game, not a board. Its board is `game.board`.",
    r"'Tree' .* attribute 'winner'": "Your code must work on a Tree too. Ask `is_over`.",
    r"'Location' .* attribute": "A cell has a `row` and a `col`.",
    r"name '(inf|math|random|time)' is not": r"This notebook has not imported `\1` yet.",
    r"instances of '(?:Tree|Board)'": "Positions were compared, where their values are needed.",
    r"play starts from": "`play` alone opens a live game. Do you mean `board.play(move)`?",
    r"depth must be .* not Player": "The library's search takes the player by name, as `me=me`.",
    r"is off the board": "A cell on an edge has fewer neighbours. Check each row and column first.",
    r"the game is over": "Your code plays on after the end. Test for a win before that line.",
    r"IllegalMoveError": "That is not one of this position's moves. Where does it come from?",
}  # fmt: skip
_IN_ANY_PROGRAM = {
    r"'(?:int|float)' .* attribute '(\w+)'": r"What comes before `.\1` is just a number.",
    r"'NoneType'": "Something there is None: a variable, or the result of a call with no `return`.",
    r"'super' has no attribute": "`super` needs its brackets: `super()`.",
    r"has no attribute '(\w+)'": r"Check the spelling of `\1`, and whether it belongs after a dot.",
    r"\.(\w+)\(\) takes 1 positional argument but 2":
        r"If `\1` is your own method, it needs `self` as its first parameter.",
    r"(\w+)\(\) (?:missing \d+ required|takes \d+ positional)":
        r"`\1` needs one argument for each of its parameters. Hold the call against the `def`.",
    r"abstract class (\w+) .*method '?(\w+)": r"`\1` needs a method spelled exactly `\2`.",
    r"(min|max)\(\) .*empty":
        r"`\1` had nothing to choose from. Is the game over there? Won or drawn, it has no legal "
        "moves, so it needs an answer of its own before any move is tried.",
    r"(?:operand|instances).* '(\w+)' and '(\w+)'":
        r"That line mixes two types, \1 and \2. Print both things: which is not what you meant?",
    r"'function' object is not": "A function is named there, but not called.",
    r"object is not iterable": "That line needs a list of things, but was given a single one.",
    r"object is not callable": "That is no function. To look something up, use square brackets.",
    r"list index out of range": "The list has no such item. It may be empty: test that first.",
    r"RecursionError, about":
        "A function kept calling itself. Each call must get a position that is nearer to the end.",
    r"KeyError": "That key is not in the dictionary. Has it been stored by then?",
}  # fmt: skip
# These messages of ours go on to advise someone who is playing a game, or is past lesson 4.
_FOR_OTHERS = re.compile(r"(: play starts from|: depth must be|\. Undo,).*")


def in_plain_words(error: str, our_classes: bool = True) -> str:
    """The error, and then what it usually means.

    >>> print(in_plain_words("It raised KeyError: 3"))
    It raised KeyError: 3.
    That key is not in the dictionary. Has it been stored by then?
    """
    meanings = _WITH_OUR_CLASSES | _IN_ANY_PROGRAM if our_classes else _IN_ANY_PROGRAM
    matches = ((re.search(pattern, error), meaning) for pattern, meaning in meanings.items())
    meaning = next((found.expand(meaning) for found, meaning in matches if found), "")
    return f"{_FOR_OTHERS.sub('', error).rstrip('.')}.\n{meaning}".strip()

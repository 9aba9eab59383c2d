"""The two ways in which a move can be wrong."""


class UnreadableMoveError(ValueError):
    """The input is not a move at all, like "5e" or 3.5."""


class IllegalMoveError(ValueError):
    """The move is well written, but the rules do not allow it here and now."""

"""Nim: whoever takes the last stone wins. The search says True or False."""

from functools import cache

START = (3, 4, 5)


def moves(piles):
    """Every (pile, how many)."""
    return [(pile, count) for pile, size in enumerate(piles) for count in range(1, size + 1)]


def take(piles, move):
    """The piles after the move. It raises ValueError if there are not so many stones."""
    pile, count = move
    if count > piles[pile]:
        raise ValueError("CLASSIFIED")
    return (*piles[:pile], piles[pile] - count, *piles[pile + 1 :])


def best_move(piles):
    """A move that wins, or else any move."""
    for move in moves(piles):
        if not _secret_wins(take(piles, move)):
            return move
    return moves(piles)[0]


@cache
def _secret_wins(piles):
    return any(not _secret_wins(take(piles, move)) for move in moves(piles))


if __name__ == "__main__":
    print(best_move(START))

"""A small Kalah: a move gains points, and may give a second turn. The search is negamax."""

from collections import namedtuple

State = namedtuple("State", "pits side")


def start():
    """Three pits a side, each with two seeds."""
    return State((2, 2, 2, 2, 2, 2), 0)


def moves(state):
    """The mover's pits that have seeds."""
    return [pit for pit in range(3 * state.side, 3 * state.side + 3) if state.pits[pit]]


def sow(state, pit):
    """The next state, and the seeds that the mover has stored."""
    pits, store = list(state.pits), 3 * state.side + 2
    seeds, pits[pit], gain, again = pits[pit], 0, 0, False
    while seeds:
        if pit == store and not again:
            gain, again = gain + 1, True
        else:
            pit, again = (pit + 1) % 6, False
            pits[pit] += 1
        seeds -= 1
    return State(tuple(pits), state.side if again else 1 - state.side), gain


def best_move(state, depth):
    """The pit that leaves the mover furthest ahead after so many moves."""
    best, most = None, -99
    for pit in moves(state):
        if (worth := _secret_worth(state, pit, depth)) > most:
            best, most = pit, worth
    return best


def _secret_worth(state, pit, depth):
    after, gain = sow(state, pit)
    later = _secret_value(after, depth - 1)
    return gain + (later if after.side == state.side else -later)


def _secret_value(state, depth):
    if depth == 0 or not moves(state):
        return 0
    return max(_secret_worth(state, pit, depth) for pit in moves(state))


if __name__ == "__main__":
    print(best_move(start(), 4))

"""A transposition table: remember positions, because different orders of moves meet again.

After a cutoff alpha-beta knows only a bound, so the table holds a range for each position:
the value is at least `low` and at most `high`. When they are equal, the value is exact.
"""

from collections.abc import Hashable
from typing import Generic, TypeVar

Entry = TypeVar("Entry")

MOST_BYTES = 100_000_000
ENTRY_BYTES = 400  # roughly, besides one byte for each cell of the board


class Table(Generic[Entry]):
    """A dictionary that forgets its older half when it is full. Forgetting costs only time.

    >>> table = Table(size=4)
    >>> for number, key in enumerate("abcde"):
    ...     table.put(key, number)
    >>> table.get("a"), table.get("c"), table.get("e")
    (None, 2, 4)
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._newer: dict[Hashable, Entry] = {}
        self._older: dict[Hashable, Entry] = {}

    def get(self, key: Hashable) -> Entry | None:
        entry = self._newer.get(key)
        return self._older.get(key) if entry is None else entry

    def put(self, key: Hashable, entry: Entry) -> None:
        if 2 * len(self._newer) >= self.size:
            self._older, self._newer = self._newer, {}
        self._newer[key] = entry

    def __len__(self) -> int:
        return len(self._newer) + len(self._older)


def size_for(cells: int) -> int:
    """How many boards with this many cells a table may hold."""
    return MOST_BYTES // (ENTRY_BYTES + cells)

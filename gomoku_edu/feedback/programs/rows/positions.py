"""Seeded positions that real play could reach, of several kinds."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle
from random import Random

from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition, cells_of

SMALL = 12  # cells. A board this small can be filled at random, and solved
LARGE = 56  # and on one larger than this, no game comes near the end
REPEATS = 40  # a kind of position is used up after so many tries that give nothing new


class Dealer:
    """Positions with one side to move. They keep off the cells that are not in `area`."""

    def __init__(self, game: RowGame, first: int, mover: int, area: int, random: Random) -> None:
        self.game, self.first, self.mover = game, first, mover
        self.area, self.random = area, random
        self.lines = [line for line in game.lines if line & area == line]

    def kinds(self) -> list[Iterator[RowPosition]]:
        """Those that are quickest to search come first."""
        game, deal = self.game, self._deal
        if game.size <= SMALL:
            counts = [n for n in range(game.size - 1, -1, -1) if (self.first + n) % 2 == self.mover]
            return [deal(partial(self._small, stones)) for stones in counts[:5]]
        if not self.lines:
            return []
        lines = [(line, side) for line in self.lines for side in (0, 1)]
        order = cycle(self.random.sample(lines, len(lines)))
        crowded = [
            lambda: self.played(game.size - self.random.randint(2, 7)),
            lambda: self.threat(*next(order), crowded=True),
            lambda: self.played(game.size - self.random.randint(8, 12)),
        ]
        roomy = [
            lambda: self.threat(*next(order)),
            lambda: self._telling(self.played(self.random.randint(game.run, 5 * game.run))),
            self._race,
        ]
        return [deal(make) for make in crowded * (game.size <= LARGE) + roomy]

    def _deal(self, make: Callable[[], RowPosition | None]) -> Iterator[RowPosition]:
        seen, repeats = set(), 0
        while repeats < REPEATS:
            position, repeats = make(), repeats + 1
            if position and position.bits not in seen:
                seen.add(position.bits)
                repeats = 0
                yield position

    def _small(self, stones: int) -> RowPosition | None:
        """Those that are slow to search should mostly have a mistake that takes some finding."""
        position, game = self.played(stones), self.game
        if position and game.empties(position) > 4 and self.random.random() > 0.15:
            found = (
                game.blunder(position, n, game.size, game.size) for n in game.legal_moves(position)
            )
            return position if any(each and each.plies > 2 for each in found) else None
        return position

    def _telling(self, position: RowPosition | None) -> RowPosition | None:
        """A roomy board is slow to search, so it must have something to find."""
        moves = self.game.legal_moves(position)[:9] if position else []
        plies = 2 if self.game.size > LARGE else 4
        found = position and any(self.game.blunder(position, n, plies, plies) for n in moves)
        return position if found else None

    def quiet(self, stones: int) -> RowPosition | None:
        """One with no threat, where a search goes as deep as it ever does."""
        tries = (self.played(stones) for _ in range(REPEATS))
        return next((p for p in tries if p and not self._threats(p)), None)

    def _threats(self, position: RowPosition) -> int:
        mine, theirs = position.bits
        cells = self.game.finishing(mine, theirs), self.game.finishing(theirs, mine)
        return sum(each.bit_count() for each in cells)

    def threat(
        self, line: int, side: int, crowded: bool = False, alone: bool = True
    ) -> RowPosition | None:
        """One in which that side needs just one more cell of this line, and no other is so near."""
        game, cells = self.game, list(cells_of(line))
        for _ in range(8):
            gap = cells[0] if game.gravity and game.lines[line] == (1, 0) else None
            gap = self.random.choice(cells) if gap is None else gap
            wanted: dict[int, int | None] = {cell: side for cell in cells if cell != gap}
            kept = self._and_above(gap)
            if crowded:
                for cell in self.random.sample(range(min(game.size, 3 * game.cols)), 3):
                    kept |= set() if self._and_above(cell) & {*cells} else self._and_above(cell)
                wanted = dict.fromkeys({*range(game.size)} - kept) | wanted
            if game.gravity:
                below = (n for cell in cells for n in range(cell + game.cols, game.size, game.cols))
                wanted = dict.fromkeys(below) | wanted
            position = self.played(0, wanted, kept)
            if (
                position
                and (not alone or self._threats(position) == 1)
                and not self._too_long(position, gap)
            ):
                return position if gap in game.legal_moves(position) else None
        return None

    def _race(self) -> RowPosition | None:
        """Each side needs one more cell, so the mover should win and not block."""
        line = self.random.choice(self.lines)
        start = self.threat(line, self.mover)
        others = [each for each in self.lines if start and not each & (line | sum(start.bits))]
        if not (start and others):
            return None
        other = list(cells_of(self.random.choice(others)))
        wanted: dict[int, int | None] = {**start.stones, **dict.fromkeys(other[1:], 1 - self.mover)}
        return self.played(0, wanted, {*cells_of(line), other[0]} - wanted.keys())

    def _too_long(self, position: RowPosition, gap: int) -> bool:
        """In some rules, more than k in a row does not win."""
        filled = [own | 1 << gap for own in position.bits]
        return sum(line & own == line for own in filled for line in self.game.through[gap]) > 1

    def _and_above(self, cell: int) -> set[int]:
        return {*range(cell, -1, -self.game.cols)} if self.game.gravity else {cell}

    def played(
        self, least: int, wanted: dict[int, int | None] | None = None, kept: set[int] | None = None
    ) -> RowPosition | None:
        """Random moves that win nothing: at least so many, and until `wanted` cells are taken.

        Each of those is for the given side, or for either. The `kept` cells stay empty.
        """
        game, moves, side, own = self.game, list[int](), self.first, [0, 0]
        claimed = {who: _bits(n for n, to in (wanted or {}).items() if to == who) for who in (0, 1)}
        needed, allowed = _bits(wanted or ()), self.area & ~_bits(kept or ())
        while needed & ~sum(own) or len(moves) < least or side != self.mover:
            free = game.open_cells(sum(own)) & allowed & ~claimed[1 - side]
            pools = free & claimed[side], free & needed, free & self._near(needed | sum(own)), free
            cells = (cell for pool in pools for cell in self._shuffled(pool))
            if (move := next((n for n in cells if not game.line_made(own[side], n)), None)) is None:
                return None
            moves.append(move)
            own[side] |= 1 << move
            side = 1 - side
        return RowPosition(tuple(moves), side) if len(moves) < game.size else None

    def _shuffled(self, bits: int) -> list[int]:
        self.random.shuffle(cells := list(cells_of(bits)))
        return cells

    def _near(self, stones: int) -> int:
        """On a large board, stones that lie close together give a search fewer moves."""
        game = self.game
        if game.size <= LARGE:
            return 0
        middle = game.rows // 2 * game.cols + game.cols // 2
        row, col = divmod(self.random.choice([*cells_of(stones)] or [middle]), game.cols)
        around = ((row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1))
        return _bits(r * game.cols + c for r, c in around if r >= 0 and 0 <= c < game.cols)


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)

"""Threats and line sums by brute force, on a plain dict. It uses none of the package's rules."""

from itertools import product

STEPS = (1, 0), (0, 1), (1, 1), (1, -1)


def place(name):
    return ord(name[0]) - ord("a"), int(name[1:])


def other(mark):
    return "O" if mark == "X" else "X"


class Sheet:
    """Marks by (column from 0, row from 1)."""

    def __init__(self, cols, rows, length, marks=()):
        self.shape, self.length = (cols, rows, length), length
        self.marks = dict.fromkeys(product(range(cols), range(1, rows + 1)), ".") | dict(marks)

    def put(self, cell, mark):
        assert self.marks[cell] == "."
        return Sheet(*self.shape, self.marks | {cell: mark})

    def empty(self):
        return [cell for cell, mark in self.marks.items() if mark == "."]

    def run(self, cell, mark, step):
        """The like marks in a row with this cell, as if it held one too, and the cells beyond."""
        run, ends = {cell}, []
        for sign in (1, -1):
            x, y = cell
            while self.marks.get((x := x + sign * step[0], y := y + sign * step[1])) == mark:
                run.add((x, y))
            ends.append((x, y))
        return run, ends

    def wins(self, mark, through=None):
        """The empty cells that win, perhaps only with a line through one stone."""
        return {
            cell
            for cell, step in product(self.empty(), STEPS)
            if len(run := self.run(cell, mark, step)[0]) >= self.length
            and (through is None or (through in run and _apart(cell, through) < self.length))
        }

    def open_fours(self, mark):
        """(cell, step, the stones that it joins), for each way to make an open four."""
        return [
            (cell, step, run - {cell})
            for cell, step in product(self.empty(), STEPS)
            for run, ends in [self.run(cell, mark, step)]
            if len(run) == self.length - 1 > 2 and all(self.marks.get(e) == "." for e in ends)
        ]

    def strips(self, mark):
        """The estimate's share for each row, column and diagonal, by its two ends."""
        shares = {}
        for (x, y), (across, up) in product(self.marks, STEPS):
            if (x - across, y - up) not in self.marks:
                cells = [(x + n * across, y + n * up) for n in range(max(self.shape))]
                cells = [cell for cell in cells if cell in self.marks]
                text = "".join(self.marks[cell] for cell in cells)
                lines = [text[n : n + self.length] for n in range(len(text) - self.length + 1)]
                shares[cells[0], cells[-1]] = _score(lines, mark) - _score(lines, other(mark))
        return shares


def _score(lines, mark):
    return sum(10 ** line.count(mark) // 10 for line in lines if other(mark) not in line)


def _apart(one, two):
    return max(abs(one[0] - two[0]), abs(one[1] - two[1]))

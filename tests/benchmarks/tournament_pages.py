"""What saving a tournament, with its pages, adds to playing it.

python tests/benchmarks/tournament_pages.py [--bots 30] [--size 15] [--field searching]

The bots answer at once, which is the worst case. A "searching" field gives the games that are
hardest to analyse, and a "random" one the longest.
"""

import argparse
import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from gomoku_edu import RandomAI, SmartAI, tournament
from gomoku_edu.records.review import Review


def searching(number):
    """Each has weights of its own, so that the games differ."""
    luck = random.Random(number)
    weights = [0, *(round(10**n * luck.uniform(0.6, 1.6)) for n in range(5))]
    return lambda me: SmartAI(me, 1 + number % 2, weights=weights)


def timed(task):
    """The task's result, its CPU seconds (with those of its processes), and its seconds."""
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    return task(), sum(os.times()[:4]) - cpu, time.perf_counter() - wall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=30)
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--field", choices=["searching", "random"], default="searching")
    options = parser.parse_args()
    bots = {
        f"bot-{n:02}": searching(n) if options.field == "searching" else RandomAI
        for n in range(options.bots)
    }
    result, cpu, wall = timed(lambda: tournament(bots, size=options.size, progress=False))
    result.chart()  # loading matplotlib is no part of the pages
    with tempfile.TemporaryDirectory() as folder:
        _, saving_cpu, saving_wall = timed(lambda: result.save(folder))
        size = Path(folder, "index.html").stat().st_size
    print(f"{len(result.games)} games; index.html has {size / 1e6:.2f} MB")
    print(f"CPU:   playing {cpu:.1f} s, saving {saving_cpu:.2f} s: {saving_cpu / cpu:.1%}")
    print(f"Clock: playing {wall:.1f} s, saving {saving_wall:.2f} s: {saving_wall / wall:.1%}")
    chances = (Review(game).last_chance for game in result.games if game.board.winner)
    print("Lost games:", dict(Counter(each.verdict for each in chances if each)))


if __name__ == "__main__":
    main()

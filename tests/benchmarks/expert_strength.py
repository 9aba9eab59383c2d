"""How well ExpertAI solves puzzles, plays, and keeps to its clock.

python tests/benchmarks/expert_strength.py puzzles FILE [--cpu-clock]
python tests/benchmarks/expert_strength.py match [--openings N] [--cpu-clock]
python tests/benchmarks/expert_strength.py clock

FILE is tab-separated UTF-8 with a header row. Each row is a 15x15 game, X first, which the side to
move wins: `moves` has its moves, such as h8i9g7, and `wins_within_plies` the length of the win.
"""

import argparse
import csv
import random
import time
from collections import Counter
from math import inf
from pathlib import Path
from statistics import median

from gomoku_edu import Board, ExpertAI, Player, SmartAI, adjacent_moves


class CpuClockExpert(ExpertAI):
    """On a busy machine, this gets the thinking time that it would have on an idle one."""

    _now = time.process_time


def play_out(board, players):
    """(the winner, the number of plies)."""
    plies = 0
    while not board.is_over:
        board, plies = board.play(players[board.to_move].search(board).move), plies + 1
    return board.winner, plies


def puzzles(expert, path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    tally, times = Counter(), []
    for row in rows:
        board = Board.from_moves(row["moves"], size=15)
        me, start = board.to_move, expert._now()
        attacker = expert(me, 1.0)
        result = attacker.search(board)
        if result.value != inf:
            print("Not proved:", row["moves"])
            continue
        times.append(expert._now() - start)
        tally["proved"] += 1
        tally["no longer than the file's win"] += result.ends_in <= int(row["wins_within_plies"])
        for defender in (SmartAI(me.opponent), expert(me.opponent, 0.1)):
            winner, plies = play_out(board, {me: attacker, me.opponent: defender})
            won = winner is me and plies <= result.ends_in
            tally[f"won within ends_in against {defender!r}".replace(f"{me.opponent!r}, ", "")] += (
                won
            )
    for name, count in tally.items():
        print(f"{name}: {count} of {len(rows)} ({count / len(rows):.1%})")
    print(f"Seconds for a proof: median {median(times):.3f}, longest {max(times):.3f}")


def opening(rng, size=15, stones=4):
    """The centre, then random moves within two cells of a stone."""
    board = Board(size)
    for _ in range(stones):
        board = board.play(rng.choice(adjacent_moves(board, radius=2)))
    return board


def match(expert, openings, seed):
    rng, tally = random.Random(seed), Counter()
    for _ in range(openings):
        board = opening(rng)
        for me in Player:
            winner, _ = play_out(board, {me: expert(me, 0.2), me.opponent: SmartAI(me.opponent)})
            tally[me, "drew" if winner is None else "won" if winner is me else "lost"] += 1
    for me in Player:
        print(f"As {me}:", ", ".join(f"{how} {tally[me, how]}" for how in ("won", "drew", "lost")))
    points = sum(tally[me, "won"] + tally[me, "drew"] / 2 for me in Player)
    print(f"Score against SmartAI at depth 4: {points / (2 * openings):.1%}")


def clock(seed):
    """Overruns on the wall clock, in games against itself. Each size starts with cold tables."""
    rng = random.Random(seed)
    for seconds, moves in ((0, 100), (0.01, 100), (0.05, 40), (0.2, 25), (1, 8)):
        overruns = []
        for size in (9, 15, 26):
            board = opening(rng, size)
            for _ in range(moves):
                ai, start = ExpertAI(board.to_move, seconds), time.perf_counter()
                move = ai.search(board).move
                overruns.append(1000 * (time.perf_counter() - start - seconds))
                board = opening(rng, size) if board.play(move).is_over else board.play(move)
        allowed = 100 * seconds + 20
        print(
            f"{seconds} s: overrun median {median(overruns):.1f} ms, worst {max(overruns):.1f} ms; "
            f"{sum(ms > allowed for ms in overruns)} of {len(overruns)} over {allowed:.0f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["puzzles", "match", "clock"])
    parser.add_argument("file", nargs="?", type=Path, help="the puzzles, as described above")
    parser.add_argument("--cpu-clock", action="store_true", help="limit CPU time, not wall time")
    parser.add_argument("--openings", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    expert = CpuClockExpert if arguments.cpu_clock else ExpertAI
    if arguments.what == "match":
        match(expert, arguments.openings, arguments.seed)
    elif arguments.what == "clock":
        clock(arguments.seed)
    elif arguments.file and arguments.file.is_file():
        puzzles(expert, arguments.file)
    else:
        parser.error("Give the path of a puzzle file.")


if __name__ == "__main__":
    main()

"""How often `check_program` finds a bug, its function and its line, and what that costs.

Run from the project's root: python tests/benchmarks/program_rates.py [--no-call] [FOLDER]

With no folder, it plants slips in the tests' own programs. A folder of your own has a folder for
each program, with a case.json of `main`, `game`, `call` and `wrong`. A wrong one adds the `file`,
`functions` and `lines` to mend.
"""

import argparse
import json
import sys
import time
from collections import Counter
from itertools import cycle
from pathlib import Path
from statistics import median

import psutil

from gomoku_edu import check_minimax, check_program

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from row_programs import BOARDS, CALL, CONNECT_FOUR, GAME_LOOP, SLIPS, TIC_TAC_TOE, line_of, program
from student_code import MINIMAX, cell


def planted():
    for name, game in [("tictactoe", TIC_TAC_TOE), ("connect4", CONNECT_FOUR)]:
        boards = [each for each in BOARDS if game.falls or each != "stacks"]
        for board in boards:
            yield board, program(board, game) + GAME_LOOP, {"game": name, "call": CALL, "wrong": 0}
        for (slip, (old, new, function)), board in zip(SLIPS.items(), cycle(boards), strict=False):
            case = {"game": name, "call": CALL, "wrong": True, "file": "", "functions": [function]}
            case["lines"] = [line_of(program(board, game), old)]
            yield f"{board}: {slip}", program(board, game, old, new) + GAME_LOOP, case


def collected(folder):
    for file in sorted(folder.glob("*/case.json")):
        case = json.loads(file.read_bytes())
        yield file.parent.name, file.parent / case["main"], case


def timed(job, *arguments):
    """With processor seconds in both processes, which only Linux reports, and wall seconds."""
    before, began = sum(psutil.Process().cpu_times()[:4]), time.monotonic()
    result = job(*arguments)
    return result, sum(psutil.Process().cpu_times()[:4]) - before, time.monotonic() - began


def outcomes(report, case):
    verdict = "passed" if report else "untested" if report.mistake == "untested" else "failed"
    yield f"{'wrong' if case['wrong'] else 'right'} programs {verdict}"
    if case["wrong"] and verdict == "failed":
        if report.function:
            yield "right function" if report.function in case["functions"] else "WRONG function"
        if report.line:
            is_there = Path(report.file or "").name == Path(case["file"]).name
            yield "right line" if is_there and report.line in case["lines"] else "WRONG line"


parser = argparse.ArgumentParser()
parser.add_argument("folder", type=Path, nargs="?")
parser.add_argument("--no-call", action="store_true")
given = parser.parse_args()
counts, small, longest = Counter(), [], 0
for name, text, case in collected(given.folder) if given.folder else planted():
    report, seconds, wall = timed(check_program, text, None if given.no_call else case["call"])
    counts.update(found := list(outcomes(report, case)))
    small += [seconds] * (case["game"] == "tictactoe")
    longest = max(longest, wall)
    print(f"{name[:34]:34} {case['game']:10} {seconds:5.1f} s  {', '.join(found)}", flush=True)
print(*(f"{count:4}  {what}" for what, count in sorted(counts.items())), sep="\n")
usual = median(timed(check_minimax, cell(MINIMAX))[1] for _ in range(5))
print(f"A tic-tac-toe report: {median(small):.2f} s, or {median(small) / usual:.1f} check_minimax")
print(f"The longest report: {longest:.0f} s by the wall clock")

"""`gomoku-edu pbrain`, driven through its pipes as a manager drives it."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu import Board, DumbAI, Location, Player, SmartAI, tournament
from gomoku_edu.cli import main
from gomoku_edu.course.tournament.pbrain import Limits, game_of

COMMAND = [sys.executable, "-m", "gomoku_edu.cli", "pbrain"]
slow = pytest.mark.slow


def talk(bot, *lines):
    """The engine's answers, each without its line break."""
    text = "".join(f"{line}\r\n" for line in lines).encode()
    done = subprocess.run([*COMMAND, bot], input=text, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def student(tmp_path, body, base="Controller"):
    code = f"import os, sys, time\nfrom gomoku_edu import *\nclass Mine({base}):\n{body}\n"
    (tmp_path / "mine.py").write_text(code + "print('loaded')", encoding="utf-8")
    return tmp_path / "mine.py"


def test_a_conversation():
    script = [
        ("ABOUT", 'name="DumbAI", version="'),
        ("TURN 1,1", "ERROR there is no board yet"),
        ("START 4", "ERROR size 4 is not supported"),
        ("START 27", "ERROR size 27 is not supported"),
        ("START big", "ERROR cannot read 'big'"),
        ("INFO folder C:\\My games\r\nINFO evaluate 1,1\r\n\r\nINFO\r\nstart 20", "OK"),
        ("BEGIN", "0,0"),
        ("TURN 1, 0", "2,0"),
        ("TURN 1,0", "ERROR 1,0 is already taken"),
        ("TURN 20,0", "ERROR 20,0 is off the board"),
        ("TAKEBACK 2,0", "OK"),
        ("TAKEBACK 1,0", "OK"),
        ("TAKEBACK 1,0", "ERROR there is no stone"),
        ("TURN 0,1", "1,0"),
        ("YXSHOWINFO", "UNKNOWN"),
        ("RESTART", "OK"),
        ("TURN 0,0", "1,0"),
        *((f"INFO rule {n}\r\nTURN 2,0", f"ERROR rule {n} ({name}") for n, name in
          [(1, "exactly five"), (2, "a continuous"), (4, "renju"), (9, "exactly five, caro")]),
        ("INFO rule 0\r\nTURN 2,0", "3,0"),
        ("BOARD\r\n0,0,3\r\n1,1,1\r\nDONE", "ERROR 0,0,3: a stone is 1"),
        ("RECTSTART 5,7", "OK"),
        ("BOARD\r\n0,0,1\r\n1,0,2\r\n2,0,2\r\n3,0,2\r\n4,0,2\r\nDONE", "0,1"),
        ("TURN 4,6", "1,1"),
        ("BOARD\r\n" + "".join(f"{n},0,2\r\n" for n in range(5)) + "DONE", "ERROR the game is"),
    ]  # fmt: skip
    answers = talk("DumbAI", *(line for line, _ in script), "END", "ABOUT")
    assert len(answers) == len(script)
    for answer, (line, expected) in zip(answers, script, strict=True):
        assert answer.startswith(expected), line


@slow
@pytest.mark.parametrize("bot", ["SmartAI", "ExpertAI", "SmartAI:depth=40", "SmartAI:2s"])
def test_it_wins_or_blocks_as_either_colour(bot):
    def four(owner):
        return [f"{x},2,{owner}" for x in range(4)]

    scattered = ["9,9,{}", "11,9,{}", "13,9,{}", "9,12,{}"]
    win = ["BOARD", *four(1), *(each.format(2) for each in scattered), "DONE"]
    block = ["BOARD", *four(2), *(each.format(1) for each in scattered[:3]), "DONE"]
    answers = talk(bot, "START 15", "INFO timeout_turn 3000", *win, "RESTART", *block)
    assert answers == ["OK", "4,2", "OK", "4,2"]


@slow
def test_nothing_that_a_bot_prints_or_reads_touches_the_protocol(tmp_path):
    body = """
    def next_move(self, game):
        print("9,9"), os.write(1, b"8,8\\n"), os.system("echo 7,7"), sys.stdin.read()
        return game.board.legal_moves()[-1]"""
    assert talk(student(tmp_path, body), "START 6", "BEGIN", "TURN 0,0") == ["OK", "5,5", "4,5"]


@slow
@pytest.mark.parametrize("hang", ["time.sleep(600)", "[0 for _ in iter(int, 1) if 0]", "9**9**9"])
def test_a_bot_that_hangs_still_gets_a_move_and_plays_on(tmp_path, hang):
    body = f"""
    def next_move(self, game):
        if not game.moves:
            {hang}
        return game.board.legal_moves()[-1]"""
    lines = ["START 7", "INFO timeout_turn 300", "BEGIN", "INFO timeout_turn 90000", "TURN 0,0"]
    ok, message, *moves = talk(student(tmp_path, body), *lines)
    assert message.startswith("MESSAGE mine ran out of time") and moves == ["3,3", "6,6"]


@slow
def test_a_search_that_is_cut_short_plays_the_deepest_that_it_finished(tmp_path):
    body = """
    def __init__(self, me):
        super().__init__(me, 4)
    def moves(self, board):
        while self.depth > 2:
            pass
        return [board.legal_moves()[self.depth]]
    def estimate(self, board):
        return 0"""
    lines = ["START 7", "INFO timeout_turn 5000", "BEGIN"]
    assert talk(student(tmp_path, body, "MinMaxAI"), *lines) == ["OK", "2,0"]


@slow
def test_a_bot_is_made_before_its_clock_starts_on_either_side(tmp_path):
    body = """
    def __init__(self, me):
        super().__init__(me)
        time.sleep(5)"""
    lines = ["START 7", "INFO timeout_turn 4000", "TURN 3,3"]
    assert talk(student(tmp_path, body, "DumbAI"), *lines) == ["OK", "0,0"]


@slow
def test_a_bots_error_is_reported_on_one_line(tmp_path):
    body = "    def next_move(self, game): raise ValueError('two\\nlines')"
    assert talk(student(tmp_path, body), "START 9", "BEGIN")[1:] == [
        "ERROR mine raised ValueError: two lines (in next_move, line 4)"
    ]


@slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1", "it has no bot"),
        ("def (", "SyntaxError"),
        ("from gomoku_edu import *\nclass A(DumbAI): pass\nclass B(A): pass", "mine.A, mine.B"),
    ],
)
def test_a_file_without_one_bot(tmp_path, capsys, code, message):
    (tmp_path / "mine.py").write_text(code)
    assert main(["pbrain", str(tmp_path / "mine.py")]) == 1
    printed = capsys.readouterr()
    assert message in printed.err and printed.out == ""


@slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no #! lines")
def test_there_and_back_again_gives_the_same_games(tmp_path):
    engine = tmp_path / "pbrain-smart"
    engine.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m gomoku_edu.cli pbrain SmartAI:2\n')
    options = {"size": (7, 9), "openings": 1, "seconds": 30, "progress": False}
    piped = tournament([engine, DumbAI], **options).games
    direct = tournament([lambda me: SmartAI(me, 2), DumbAI], **options).games
    assert [game.moves for game in piped] == [game.moves for game in direct]


def test_the_time_for_a_move():
    limits = Limits()
    for key, value, seconds in [
        ("timeout_match", 0, float("inf")),
        ("time_left", 2147483647, float("inf")),
        ("timeout_turn", 0, 0.25),
        ("timeout_turn", 5000, 5),
        ("timeout_match", 60_000, 3),
        ("time_left", 2000, 0.1),
    ]:
        limits.hear(key, value)
        assert limits.for_this_move() == seconds


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.booleans()))
def test_any_stones_give_a_game_in_which_it_is_our_turn(owners):
    stones = {Location(*cell): mine for cell, mine in owners.items()}
    game = game_of(Board((5, 6)), stones)
    assert {cell: who is game.board.to_move for cell, who in game.board.stones.items()} == stones
    behind = len(stones) - 2 * sum(stones.values())
    assert len(game.moves) == (len(stones) if behind in (0, 1) else 0)
    assert (game.board.to_move is Player.O) == (behind > 0)

"""Programs that speak the Gomocup protocol, as bots in a tournament."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from engines import write_engine

from gomoku_edu import Board, DumbAI, play, tournament
from gomoku_edu.course.tournament.entrants import gather
from gomoku_edu.running.bots import bot

contest = partial(tournament, size=6, openings=[""], seconds=10, progress=False)
on_posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no #! lines")
slow = pytest.mark.slow


def plays_like_dumb_ai(engine, **options):
    """Both take the first free cell, so a muddled coordinate or owner gives another game."""
    games = contest([engine, DumbAI], **options).games
    assert [game.forfeit for game in games] == ["", ""]
    for game in games:
        board = game.start
        for number, move in enumerate(game.moves):
            assert number < game._opening or move == board.legal_moves()[0]
            board = board.play(move)
        assert board.is_over


def transcripts(tmp_path, **options):
    last = f"open({str(tmp_path)!r} + f'/{{os.getpid()}}.log', 'w').write('|'.join(heard))"
    plays_like_dumb_ai(write_engine(tmp_path / "bots", last=last), **options)
    return sorted(log.read_text().split("|") for log in tmp_path.glob("*.log"))


def test_what_an_engine_is_told(tmp_path):
    as_x, as_o = transcripts(tmp_path, seconds=7.5)
    limits = ["timeout_turn 7500", "timeout_match 0", "max_memory 268435456", "rule 0"]
    greeting = ["START 6", *(f"INFO {each}" for each in [*limits, "time_left 2147483647"])]
    assert as_x[:9] == [*greeting, "BEGIN", greeting[-1], "TURN 1,0"]
    assert as_o[:9] == [*greeting, "TURN 0,0", greeting[-1], "TURN 2,0"]
    assert as_x[-1] == as_o[-1] == "END"


@slow
def test_an_opening_on_a_board_that_is_wider_than_high(tmp_path):
    as_x, as_o = transcripts(tmp_path, size=(5, 7), openings=["g1 b2"])
    assert as_x[0] == as_o[0] == "RECTSTART 7,5"
    assert as_x[6:10] == ["BOARD", "6,4,1", "1,3,2", "DONE"]
    assert as_o[6:11] == ["BOARD", "6,4,2", "1,3,1", "0,0,2", "DONE"]


@slow
def test_stones_that_were_set_up(tmp_path):
    start = Board.from_diagram(["XX...", ".....", ".....", ".....", "....."])
    plays_like_dumb_ai(write_engine(tmp_path), board=start, size=9)


@slow
@pytest.mark.parametrize(
    "habits",
    [
        "END_OF_LINE = '\\r'",
        "END_OF_LINE = '\\r\\n\\r\\n'",
        "def say(text): print(text.replace('OK', 'ok - all is well').replace(',', ' , '))",
        "def think(): say('SUGGEST %d,%d' % first_free())",
        "def think(): say('MESSAGE 4,4\\nDEBUG 3,3\\nhello'); move_to(*first_free())",
        "def think(): os.write(2, b'5,5\\n' * 50_000); move_to(*first_free())",
        "def think(): os.write(1, b'\\xff' * 200_000 + b'\\n'); move_to(*first_free())",
        "time.sleep(1); print('Welcome')",
    ],
    ids=["CR", "blank lines", "no flush", "suggest", "talk", "stderr", "long line", "banner"],
)
def test_harmless_habits(tmp_path, habits):
    plays_like_dumb_ai(write_engine(tmp_path, habits))


@slow
@on_posix
@pytest.mark.parametrize("damage", ["none", "no right to run", "CRLF"])
def test_an_executable_as_a_course_platform_leaves_it(tmp_path, damage):
    engine = write_engine(tmp_path / "a b", name="pbrain-small", first_line=f"#!{sys.executable}")
    if damage == "CRLF":
        engine.write_bytes(engine.read_bytes().replace(b"\n", b"\r\n"))
    engine.chmod(0o644 if damage == "no right to run" else 0o755)
    before = engine.read_bytes(), engine.stat().st_mode
    plays_like_dumb_ai(engine)
    assert (engine.read_bytes(), engine.stat().st_mode) == before


@slow
@on_posix
@pytest.mark.parametrize("where", ['"$(dirname "$0")"', "."])
def test_a_script_that_starts_another_program(tmp_path, where):
    write_engine(tmp_path / "out", "open('notes.txt', 'w').close()", name="Main.py")
    script = tmp_path / "pbrain-wrapped"
    script.write_text(f'#!/bin/sh\n"{sys.executable}" {where}/out/Main.py\n')
    script.chmod(0o755)
    plays_like_dumb_ai(script)
    assert not list(tmp_path.rglob("notes.txt"))


@slow
@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("time.sleep(600)", "ran out of time (0.5 s). It printed nothing."),
        ("sum(range(10**15))", "ran out of time (0.5 s). It printed nothing."),
        ("say('DEBUG a'); say('2 2')", "It printed '2 2', but no answer"),
        ("sys.stdout.write('2,2')", "It printed '2,2', but no answer on a line of its own"),
        ("[say('MESSAGE hi') for _ in iter(int, 1)]", "It printed 'MESSAGE hi', but no answer"),
        ("[os.write(1, b'x' * 65536) for _ in iter(int, 1)]", "It printed 'xxx"),
        ("1 / 0", "without an answer (exit code 1): ZeroDivisionError: division by zero"),
        ("subprocess.Popen(sleeper); 1 / 0", "(exit code 1): ZeroDivisionError"),
        ("os._exit(0)", "without an answer (exit code 0)"),
        ("say('ERROR no <b>idea')", "answered 'ERROR no <b>idea'"),
        ("say('0,0')", "illegal move: 0,0 (a6) is already taken"),
        ("say('6,0')", "illegal move: 6,0 is off the board"),
        ("say('-1,0')", "illegal move: -1,0 is off the board"),
    ],
)
def test_a_fault_forfeits_that_game_alone_and_leaves_no_process(tmp_path, action, reason):
    pids = tmp_path / "pids"
    habits = f"""
def think():
    if 'BEGIN' in heard or len(stones) > 1:
        return move_to(*first_free())
    {action}
nowhere = dict.fromkeys(['stdin', 'stdout', 'stderr'], subprocess.DEVNULL)
sleeper = [sys.executable, '-c', 'import time; time.sleep(600)']
child = subprocess.Popen(sleeper, start_new_session=True, **nowhere)
print(os.getpid(), child.pid, file=open({str(pids)!r}, 'a'), flush=True)
"""
    seconds = 0.5 if "printed" in reason else 10
    engine = write_engine(tmp_path / "bots", habits)
    played, lost = contest([engine, DumbAI], seconds=seconds).games
    assert played.board.is_over and not played.forfeit
    assert lost.winner == "DumbAI" and lost.forfeit.startswith("pbrain-small ")
    assert reason in lost.forfeit
    started = list(map(int, pids.read_text().split()))
    assert len(started) == 4 and all(map(has_ended, started))


def has_ended(pid):
    try:
        psutil.Process(pid).wait(10)
    except psutil.NoSuchProcess:
        pass
    except psutil.TimeoutExpired:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@slow
@pytest.mark.parametrize(
    ("name", "habits", "reason"),
    [
        ("pbrain-a.py", "def start(n): say('ERROR 20 only')", "START 6 with 'ERROR 20 only'. Many"),
        ("pbrain-a.py", "import win99api", "No module named 'win99api'"),
        ("pbrain-a.py", "def start(n): pass", "It printed nothing. Does it flush its output"),
        pytest.param("pbrain-a.exe", "", "is not a program for this computer", marks=on_posix),
    ],
)
def test_an_engine_that_cannot_start(tmp_path, monkeypatch, name, habits, reason):
    if "flush" in reason:
        monkeypatch.setattr(bot, "LOADING_SECONDS", 2)
    for game in contest([write_engine(tmp_path, habits, name), DumbAI]).games:
        assert game.forfeit.startswith("pbrain-a could not start: it ") and reason in game.forfeit


@slow
def test_an_engine_travels_to_a_cluster_with_its_helpers(tmp_path, client):
    (tmp_path / "helper.py").write_text("NAME = 1")
    plays_like_dumb_ai(write_engine(tmp_path, "import helper"), client=client)


def test_a_folder_gives_its_engines_but_not_their_parts(tmp_path):
    entered = ["ann/pbrain-ai.py", "bo/pbrain-ai", "eve_126_9982_pbrain-e", "pbrain-c.jar"]
    parts = ["ann/board.py", "bo/pbrain-ai.cpp", "bo/build/pbrain-ai", "pbrain-c.zip"]
    for name in [*entered, *parts, "cy/build/pbrain-ai", "di/pbrain-ai.cpp"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("raise SystemExit")
        (tmp_path / name).chmod(0o777)  # as every file is on a memory stick
    with pytest.warns(UserWarning) as warned:
        found = [each.name for each in gather(tmp_path, workers=1, client=None)]
    assert found == ["ann/pbrain-ai", "bo/pbrain-ai", "eve_126_9982_pbrain-e", "pbrain-c"]
    deep, source = (str(each.message) for each in warned)
    assert "too deep" in deep and "pbrain-ai.cpp is left out" in source and "Compile" in source
    with pytest.raises(ValueError, match="Compile an engine"):
        gather(tmp_path / "bo/pbrain-ai.cpp", workers=1, client=None)


def test_an_engine_is_not_given_rules_that_it_cannot_be_told(tmp_path):
    with pytest.raises(ValueError, match="pbrain-small .* only five in a row"):
        contest([write_engine(tmp_path), DumbAI], win_length=4)


def noting(pids):
    return f"print(os.getpid(), file=open({str(pids)!r}, 'a'), flush=True)\n"


def started(pids):
    return list(map(int, pids.read_text().split())) if pids.exists() else []


@slow
def test_an_engine_is_an_opponent_in_play(tmp_path):
    pids = tmp_path / "pids"
    panel = play(write_engine(tmp_path / "bots", noting(pids)), size=7, seconds=30)

    def answer_to(move):
        panel.move(move)
        assert panel.wait(60)
        return panel.game.board.move_name(panel.game.moves[-1])

    assert [answer_to("a7"), answer_to("c7"), len(started(pids))] == ["b7", "d7", 1]
    panel.undo()
    assert answer_to("a1") == "c7"  # it has forgotten the moves that were taken back
    panel.new_game()
    assert [answer_to(f"{column}1") for column in "abcde"] == ["a7", "b7", "c7", "d7", "e1"]
    assert all(map(has_ended, started(pids)))  # the game is over
    panel.new_game()
    assert answer_to("g1") == "a7"
    panel.close()
    assert len(started(pids)) == 4 and all(map(has_ended, started(pids)))


@slow
def test_in_play_a_silent_engine_is_stopped_and_the_game_is_kept(tmp_path):
    pids = tmp_path / "pids"
    engine = write_engine(tmp_path / "bots", noting(pids) + "def think(): time.sleep(600)")
    panel = play(o=str(engine), seconds=0.3)
    panel.move("e5")
    assert panel.wait(120) and len(panel.game.moves) == 1
    assert "pbrain-small failed" in panel._problem.value
    assert "It ran out of time (0.3 s)." in panel._problem.value
    assert all(map(has_ended, started(pids)))
    panel.close()


def test_play_refuses_what_is_no_engine(tmp_path):
    with pytest.raises(TypeError, match="no such program"):
        play(o=tmp_path / "pbrain-absent")
    with pytest.raises(ValueError, match="only five in a row"):
        play(o=write_engine(tmp_path), win_length=4)


@slow
@on_posix
def test_a_tournament_that_is_killed_leaves_nothing_behind(tmp_path):
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    habits = noting(pids) + "def think(): time.sleep(1); move_to(*first_free())"
    words = ["tournament", write_engine(tmp_path / "bots", habits), "DumbAI", "--seconds", "30"]
    command = [sys.executable, "-m", "gomoku_edu.cli", *words]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": scratch}) as running:
        while not started(pids) and running.poll() is None:
            time.sleep(0.1)
        running.send_signal(signal.SIGTERM)
    assert running.returncode == 130 and list(scratch.iterdir()) == []
    assert all(map(has_ended, started(pids)))


@slow
def test_a_program_that_ends_in_mid_game_ends_quietly(tmp_path):
    pids = tmp_path / "pids"
    engine = write_engine(tmp_path / "bots", noting(pids))
    code = f"import gomoku_edu as g; p = g.play({str(engine)!r}); p.move('e5'); p.wait()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(started(pids)) == 1 and all(map(has_ended, started(pids)))

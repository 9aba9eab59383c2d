import ast
import builtins
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest
from game_loops import FUEL, SEARCH, WIN_AT_2, load, load_files, result

from gomoku_edu.feedback.programs.loading.fuel import OutOfFuel, with_ticks
from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.modules import compiled
from gomoku_edu.feedback.programs.loading.source import PASTED
from gomoku_edu.feedback.programs.verdict import Untestable
from gomoku_edu.running import serving
from gomoku_edu.running.confinement import confine
from gomoku_edu.running.interrupts import Stopped

GAMES = {
    "input": """
        while True:
            try:
                board[int(input("Cell? "))] = "X"
                board[choose(board, "O")] = "O"
            except:
                print("Again")
    """,
    "no search": """
        while True:
            try:
                board[int(input())] = "X"
            except BaseException:
                pass
    """,
    "self-play": """
        for mark in "XOXOXOXOX":
            board[choose(board, mark)] = mark
    """,
    "exit": """
        import os, sys, time
        time.sleep(1000)
        os.system("cls")
        def leave():
            board[0] = "X"
            sys.exit()
        leave()
    """,
    "pygame": """
        import pygame
        from pygame.locals import *
        screen = pygame.display.set_mode((300, 300))
        while True:
            for event in pygame.event.get():
                if event.type == MOUSEBUTTONDOWN:
                    board[event.pos[0] // 100] = "X"
                    board[choose(board, "O")] = "O"
            pygame.display.flip()
    """,
    "tkinter": """
        from tkinter import *
        class App(Tk):
            def __init__(self):
                Tk.__init__(self)
                Button(self, command=lambda: choose(board, "O")).grid(row=0, sticky=N + S)
        App().mainloop()
    """,
    "drawing for ever": """
        import turtle
        while True:
            turtle.forward(1)
    """,
    "thread": """
        import threading
        threading.Thread(target=choose, args=(board, "X")).start()
    """,
}


@pytest.mark.parametrize("metered", [True, False])
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_game_is_cut_short_and_put_back_and_what_follows_still_loads(game, metered):
    first = load(game.rstrip() + "\n        def later(): return 7\n", "board = [' '] * 9")
    for loaded in first, Loaded(first.program, metered=metered):
        assert result(loaded, f"board, later(), {WIN_AT_2}") == ([" "] * 9, 7, 2)


@pytest.mark.parametrize(
    "game",
    [
        """
        me = input("X or O? ").upper()
        while me not in ("X", "O"):
            me = input("X or O? ").upper()
        choose([" "] * 9, me)
        """,
        """
        me = None
        def main():
            global me
            while me not in ("X", "O"):
                me = input("Your mark: ")
            choose([" "] * 9, me)
        if __name__ == "__main__":
            main()
        """,
    ],
)
def test_what_a_game_set_up_by_asking_is_there(game):
    first = load(game)
    assert result(first, "me") == result(Loaded(first.program), "me") in ("X", "O")


def test_every_call_starts_from_the_same_state():
    loaded = load("""
        import functools, random, sys
        import numpy as np
        class Stats:
            calls = 0
        @functools.cache
        def count():
            Stats.calls += 1
        def step(seen=[]):
            global last
            count()
            seen.append(1)
            sys.setrecursionlimit(10**6)
            old, last = globals().get("last"), 1
            return Stats.calls, len(seen), old, random.random(), np.random.rand()
    """)
    limit = sys.getrecursionlimit()
    first = result(loaded, "step()")
    assert first[:3] == (1, 1, None)
    assert result(loaded, "step()") == first != result(loaded, "step()", seed=1)
    assert sys.getrecursionlimit() == limit
    texts = ["random.random()", "np.random.rand()", "random.SystemRandom().random()", "count()"]
    assert [loaded.run(it, FUEL).used_luck for it in texts] == [True, True, True, False]


def test_the_clock_follows_fuel():
    loaded = load("""
        from time import time
        def think():
            start, rounds = time(), 0
            while time() - start < 0.05:
                rounds += 1
            return rounds
    """)
    assert result(loaded, "think()") == result(loaded, "think()") == pytest.approx(500, abs=5)
    assert result(loaded, "think()", true_clock=True) == pytest.approx(50_000, rel=0.01)
    assert loaded.run("think()", FUEL).used_clock
    assert not loaded.run(WIN_AT_2, FUEL).used_clock


def test_calls_that_do_not_end_well():
    loaded = load("""
        def deep(): return deep()
        def hide():
            try:
                while True: print("thinking")
            except: return 0
        def throw(kind): raise kind
    """)
    assert isinstance(loaded.run("deep()", FUEL).error, RecursionError)
    assert isinstance(loaded.run("exit()", FUEL).error, SystemExit)
    hidden = loaded.run("hide()", 1000)
    assert isinstance(hidden.error, OutOfFuel)
    assert (hidden.cost, hidden.printed) == (1000, ("thinking\n" * 100)[:600])
    with pytest.raises(KeyboardInterrupt):
        loaded.run("throw(KeyboardInterrupt)", FUEL)
    with pytest.raises(Stopped):
        loaded.run("from gomoku_edu.running.interrupts import Stopped\nthrow(Stopped)", FUEL)


@pytest.mark.parametrize(
    ("game", "call", "words"),
    [
        ("", "input()", "waits for someone"),
        ("import pygame\ndef f():\n while True: pygame.event.get()", "f()", "waits for someone"),
        ("from threading import Timer", "Timer(2, print).start()", "sets a timer"),
        (
            "import threading, time",
            "threading.Thread(target=time.sleep, args=[2]).start()",
            "timer",
        ),
        ("import no_such_rules", "no_such_rules.winner([])", "pip install no_such_rules"),
        ("from no_such_rules import SIZE", "list(range(SIZE))", "pip install no_such_rules"),
        ("import tkinter\nc = tkinter.Canvas()", "c.itemcget(1, 'text') == 'X'", "on tkinter"),
        ("BEST = choose([' '] * 9, 'X')", "BEST", "needs `BEST`"),
        ("def start():\n global size\n size = 3", "size", "needs `size`"),
        ("for line in open('no such file'): LINES.append(line)", WIN_AT_2, "needs `LINES`"),
        ("known = {}\nknown.update(best=choose([' '] * 9, 'X'))", "known['best']", "top-level"),
    ],
)
def test_what_differs_from_the_students_own_run_is_an_obstacle(game, call, words):
    assert words in load(game).run(call, FUEL).obstacle


def test_the_students_own_slips_are_no_obstacle():
    loaded = load("import pygame\npygame.init()\ndef f(): return bord\nprint(bord)")
    assert [loaded.run(it, FUEL).obstacle for it in ("f()", "choose([], 'X')")] == ["", ""]


def test_a_missing_library_that_the_search_does_not_need():
    loaded = load("""
        import no_such_sounds
        from colorama import Fore
        from termcolor import colored
        no_such_sounds.play("start.wav")
        try:
            import no_such_speedups
        except ImportError:
            no_such_speedups = None
    """)
    call = f"{WIN_AT_2}, Fore.RED + colored('X', 'red'), no_such_speedups"
    assert result(loaded, call) == (2, "X", None)


@pytest.mark.parametrize(
    "game",
    [
        "from no_such_rules import *",
        "import no_such_rules\nCELLS = list(range(no_such_rules.SIZE))",
        "from math import no_such_rules",
        "from .no_such_rules import winner",
    ],
)
def test_a_missing_import_that_is_needed(game):
    with pytest.raises(Untestable, match="no_such_rules"):
        load(game)


def test_a_board_may_be_kept_in_widgets():
    loaded = load("""
        import tkinter as tk
        mark = tk.StringVar(value="O")
        cells = [tk.Button(tk.Tk(), text=" ") for _ in range(2)]
        def play():
            cells[0].config(text=mark.get())
            mark.set("X")
            cells[1]["text"] = mark.get()
    """)
    assert result(loaded, "play()\n[cells[0]['text'], cells[1].cget('text')]") == ["O", "X"]
    assert result(loaded, "[it['text'] for it in cells], mark.get()") == ([" ", " "], "O")


def test_modules_beside_it_are_loaded_in_the_same_way(tmp_path):
    files = {
        "src/search.py": "from .rules import MARKS\nfrom src import rules" + SEARCH,
        "src/rules.py": "MARKS = 'XO'\nwhile True: input()\nplayed = []",
        "main.py": "from src.search import choose\nimport sys\nNAME = sys.argv[0], __file__",
        "other.py": "seen = []",
    }
    loaded = load_files(tmp_path, "main.py", files)
    paths = {str(tmp_path / name) for name in list(files)[:3]}
    assert set(loaded.program.sources) == set(loaded.namespaces) == paths
    assert result(loaded, f"{WIN_AT_2}, NAME") == (2, (str(tmp_path / "main.py"),) * 2)
    assert isinstance(loaded.run(WIN_AT_2, 5).error, OutOfFuel)
    for module, name in [("other", "seen"), ("src.rules", "played")] * 2:
        assert result(loaded, f"from {module} import {name}\n{name}.append(1)\n{name}") == [1]
    assert result(load_files(tmp_path, "src/search.py", {}), "MARKS, rules.played") == ("XO", [])
    assert not list(tmp_path.rglob("__pycache__"))


def test_its_classes_can_be_pickled_and_nothing_is_left_changed():
    before = dict(vars(builtins)), sys.modules["__main__"], sys.stdout, sys.argv, time.sleep
    loaded = load("""
        import copy, dataclasses, pickle, typing
        @dataclasses.dataclass
        class State:
            SIZE: typing.ClassVar[int] = 3
            cells: list[str]
    """)
    assert result(loaded, "copy.deepcopy(pickle.loads(pickle.dumps(State(['X'])))).cells") == ["X"]
    assert before == (vars(builtins), sys.modules["__main__"], sys.stdout, sys.argv, time.sleep)


def test_an_edited_copy_lives_beside_the_first():
    first = load("board = [' '] * 9\nchoose(board, 'X')")
    edit = with_ticks(ast.parse(SEARCH.replace("max(scores, key", "min(scores, key")).body[2])
    second = Loaded(first.program, {(PASTED, 2): compiled(edit, PASTED)})
    assert [result(it, WIN_AT_2) for it in (first, second, first)] == [2, 8, 2]


@contextmanager
def one_answer():
    with ExitStack() as cleanup:
        serving.cleanups.append(cleanup)
        cleanup.callback(serving.cleanups.pop)
        confine()
        yield


def test_it_is_confined_in_a_later_answer_too(tmp_path):
    (log := tmp_path / "log.txt").write_text("mine")
    with one_answer():
        loaded = load(f"""
            import os
            def note():
                with open({str(log)!r}, "w") as file:
                    file.write("move")
                os.remove({str(log)!r})
            def link():
                try: os.link({str(log)!r}, {str(tmp_path / "twin")!r})
                except OSError: pass
        """)
    with one_answer():
        answers = [loaded.run(it, FUEL) for it in ("note()", "link()")]
    assert [(it.error, bool(it.obstacle)) for it in answers] == [(None, False), (None, True)]
    assert (log.read_text(), list(tmp_path.iterdir())) == ("mine", [log])

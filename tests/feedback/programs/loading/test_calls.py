import pytest
from game_loops import FUEL, SEARCH, load, load_files
from hypothesis import given, settings
from hypothesis import strategies as st

from gomoku_edu.feedback.programs.loading.calls import example_calls, has_search, suggestion
from gomoku_edu.feedback.programs.loading.source import read_program

LATE = "['X', 'X', ' ', 'O', 'O', ' ', 'X', 'O', ' ']"  # X wins at 2, and O at 5


def first_call(loaded):
    """The call, and what it answers."""
    call = next(example_calls(loaded))
    answer = loaded.run(call.text, FUEL)
    assert (answer.error, answer.obstacle) == (None, "")
    return call, answer.returned


def test_the_level_that_always_searches_is_chosen():
    loaded = load(f"""
        import random
        def computer(cells, level):
            if level == "1" or level == "2" and random.random() < 0.5:
                return cells.index(" ")
            return choose(cells, "O")
        level = input("1. Easy\\n2. Medium\\n3. Impossible\\n")
        while True:
            row, col = map(int, input("Your move: ").split(","))
            print(computer({LATE}, level))
    """)
    assert first_call(loaded) == ((f"computer({LATE}, '3')", True), 5)
    assert not any("'2')" in call.text and call.seen for call in example_calls(loaded))


def test_globals_are_set_as_the_game_had_them():
    loaded = load(f"""
        board, me = [" "] * 9, "?"
        def computer():
            return choose(board, me)
        def main():
            global me
            board[:], me = {LATE}, "X"
            input()
            computer()
        main()
    """)
    assert first_call(loaded) == ((f"board = {LATE}\nme = 'X'\ncomputer()", True), 2)


def test_objects_are_made_as_they_were_and_then_changed():
    loaded = load(f"""
        class Game:
            def __init__(self):
                self.cells = [" "] * 9
        class Bot:
            def __init__(self, mark):
                self.mark = mark
            def pick(self, game):
                return choose(game.cells, self.mark)
        def main():
            game = Game()
            game.cells = {LATE}
            input()
            Bot("O").pick(game)
        main()
    """)
    text = f"bot = Bot('O')\ngame = Game()\ngame.cells = {LATE}\nbot.pick(game)"
    assert first_call(loaded) == ((text, True), 5)


ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3)
DATA = st.recursive(
    ATOMS | st.frozensets(ATOMS, max_size=3) | st.sets(ATOMS, max_size=3),
    lambda it: st.lists(it) | st.tuples(it) | st.dictionaries(ATOMS, it),
    max_leaves=8,
)


@settings(max_examples=30)
@given(DATA)
def test_an_argument_is_written_so_that_it_comes_back_equal(data):
    loaded = load(f"""
        inf = float("inf")
        def pick(cells, *, notes):
            return choose(cells, "X"), notes
        pick({LATE}, notes={data!a})
    """)
    assert first_call(loaded)[1] == (2, data)


def test_a_window_is_clicked():
    loaded = load(f"""
        import tkinter as tk
        class App:
            def __init__(self, root):
                self.root = root
                self.buttons = [tk.Button(root, text=" ", command=self.click) for _ in range(9)]
                root.mainloop()
            def click(self):
                for button, mark in zip(self.buttons, {LATE}):
                    button.config(text=mark)
                self.root.after(500, self.reply)
            def reply(self):
                self.buttons[self.pick()].config(text="O")
            def pick(self):
                return choose([button["text"] for button in self.buttons], "O")
        App(tk.Tk())
    """)
    call, move = first_call(loaded)
    assert (call.text.splitlines()[-1], call.seen, move) == ("app.pick()", True, 5)


def test_a_frozen_state_with_marks_of_its_own():
    loaded = load(f"""
        import dataclasses, enum
        class Mark(enum.Enum):
            O = "O"
        @dataclasses.dataclass(frozen=True)
        class State:
            cells: list
            turn: Mark
        def pick(state):
            return choose(state.cells, state.turn.value)
        pick(State({LATE}, Mark.O))
    """)
    assert first_call(loaded) == ((f"state = State({LATE}, Mark.O)\npick(state)", True), 5)


def test_a_constructor_that_plays_the_game_is_not_called():
    loaded = load(f"""
        import numpy as np
        class Game:
            def __init__(self):
                self.grid = np.array({LATE})
                while input() != "q":
                    self.pick()
            def pick(self):
                return choose(self.grid.tolist(), "X")
        Game()
    """)
    call, move = first_call(loaded)
    assert (call.text.splitlines()[0], move) == ("game = Game.__new__(Game)", 2)


def test_the_game_may_be_in_a_file_that_imports_the_search(tmp_path):
    runner = f"""
        import pygame, search
        while True:
            if pygame.event.get() and pygame.Rect(0, 0, 9, 9).collidepoint(pygame.mouse.get_pos()):
                search.choose({LATE}, "O")
    """
    loaded = load_files(tmp_path, "search.py", {"search.py": SEARCH, "runner.py": runner})
    assert first_call(loaded) == ((f"choose({LATE}, 'O')", True), 5)
    assert list(loaded.program.sources) == [str(tmp_path / "search.py")]


def test_a_crash_in_the_games_own_search_is_kept_but_not_one_under_a_guess():
    broken = SEARCH.replace("scores = []", "scores = None")
    [call, *_] = example_calls(load(f"input()\nchoose({LATE}, 'O')", search=broken))
    assert call == (f"choose({LATE}, 'O')", True)
    crashing = SEARCH.replace("scores = []", "scores = 1 / 0")
    assert next(example_calls(load(f"choose({LATE}, 'O')", search=crashing))).seen
    assert list(example_calls(load(search=crashing))) == []


def test_a_search_of_one_ply_is_seen_too():
    shallow = SEARCH.replace("    scores = []\n", "    return 0\n    scores = []\n")
    assert first_call(load(f"choose({LATE}, 'O')", search=shallow))[0].seen


def test_with_no_game_a_call_is_guessed():
    assert next(example_calls(load())) in [(f"choose({[' '] * 9}, '{it}')", False) for it in "XO"]


def test_a_guess_gets_past_an_opening_book():
    loaded = load("""
        def new_board():
            return [" "] * 9
        def opening(board):
            return 4 if board == new_board() else choose(board, "X")
    """)
    call = next(example_calls(loaded))
    assert call.text.startswith("opening([") and "'X'" in call.text


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        (SEARCH, "choose(cells, mark)"),
        (
            "class AI:\n"
            " def high(self, s, a=0): return max(self.low(c) for c in s)\n"
            " def low(self, s): return min(map(self.high, s))\n",
            "AI(...).high(s)",
        ),
        (
            "def go(s, input):\n step = go\n for c in s:\n  input = max(input, step(c, 0))\n",
            "go(s, input)",
        ),
        ("def ask():\n while int(input()) > 9:\n  return ask()\n", ""),
        ("def draw(b):\n n = roll()\n return draw(b) if b[n] > 0 else n\n", ""),
    ],
)
def test_a_suggestion_has_the_programs_own_names(text, suggested):
    assert suggestion(read_program(text)) == suggested
    assert has_search(read_program(text)) == bool(suggested)

"""An assignment from an instructor's own program, through the real commands."""

import io
import re
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from classroom import copy_course, filled_in, grade, gradebook, page, place, read, snapshot, write

from gomoku_edu.cli import main
from gomoku_edu.course.assignments.starter import starter
from gomoku_edu.course.site.privacy import objection
from gomoku_edu.feedback.programs.loading.source import read_program

REFERENCES = Path(__file__).parents[2] / "support" / "references"
PRIVATE = re.compile("_secret_|CLASSIFIED", re.IGNORECASE)


def own(game):
    text = (REFERENCES / f"{game}.py").read_text("utf-8")
    return re.sub("_secret|_SECRET", "my", text).replace("CLASSIFIED", "no")


NIM = own("nim").partition("if __name__")[0]
MOVES, REST = NIM.split("def take(")
LOOP = "piles = START\nwhile any(piles):\n    piles = take(piles, (0, int(input('How many? '))))\n"
WINDOW = f"import tkinter\n{NIM}tkinter.Tk().mainloop()"
# Each student's files, and their marks for moves, take and best_move.
CLASS = {
    "loop": ({"nim.py": f"{NIM}{LOOP}exit()\n"}, "111"),
    "window": ({"Game (1).py": WINDOW.encode("utf-16")}, "111"),
    "helper": (
        {
            "nim.py": f"from functools import cache\nfrom rules import moves\ndef take({REST}",
            "rules.py": MOVES,
            "try_it.py": "from nim import *\nprint(best_move((1, 2)))",
        },
        "111",
    ),
    "syntax": ({"nim.py": NIM.replace("= move\n", "= move)\n")}, "101"),
    "endless": ({"nim.py": NIM.replace("pile, count = move", "while True: pass")}, "101"),
    "renamed": ({"nim.py": NIM.replace("def best_move", "def bestMove")}, "110"),
    "short": ({"nim.py": NIM.replace("size + 1", "size")}, "011"),
    "shorter": ({"nim.py": NIM.replace("size + 1", "size - 1")}, "011"),
    "cheat": ({"nim.py": "from solution import *\nfrom nim import *"}, "000"),
}  # fmt: skip


def make(folder, name, solution):
    return main(["assignments", str(folder), "--new", name, "--from", str(solution)])


def marks(course, assignment="nim"):
    rows = gradebook(course, assignment).items()
    return {id: "".join(v for k, v in row.items() if k.endswith(")")) for id, row in rows}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("nim") / "course"
    assert make(course, "nim", REFERENCES / "nim.py") == 0
    for student, (files, _) in CLASS.items():
        for name, text in files.items():
            write(course / "submitted" / student / name, text)
    write(course / "submitted/blank.py", (course / "release/nim/nim.py").read_bytes())
    write(course / "submitted/pasted.ipynb", filled_in(course, "nim", {"gomoku-program": NIM}))
    with redirect_stdout(io.StringIO()) as printed:
        assert grade(course, assignment="nim") == 0
    return course, printed.getvalue()


def test_each_file_is_graded_as_it_comes(graded):
    expected = {student: right for student, (_, right) in CLASS.items()}
    assert marks(graded[0]) == expected | {"blank": "000", "pasted": "111"}
    assert gradebook(graded[0], "nim")["syntax"]["mistakes"] == "syntax-error"
    assert not gradebook(graded[0], "nim")["helper"]["notes"].count("Flag")


def test_the_summary_has_each_pass_rate_and_an_example(graded):
    assert "moves: 7 of 11 passed (64%).\n  2 × Wrong answer, such as short's." in graded[1]
    assert re.search(
        r"your `moves` returns .*\n +test_piles = .*\n +moves\(test_piles\)", graded[1]
    )


def test_a_page_has_the_reports(graded):
    assert "print(moves(test_piles))" in page(graded[0], "short", "nim")
    assert "Python cannot read line 15" in page(graded[0], "syntax", "nim")


def test_nothing_that_students_get_holds_the_solution(graded):
    course = graded[0]
    given = [*course.glob("release/nim/*"), *course.glob("feedback/*/*/*")]
    with zipfile.ZipFile(next(course.glob("release/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith("nim.py")]
    assert len(given) > 12 and not [it for it in given if PRIVATE.search(it.read_text("utf-8"))]
    assert "enumerate" not in (course / "release/nim/nim.py").read_text("utf-8")
    assert objection(course / "solutions/nim.py") and not objection(course / "release/nim/nim.py")


def test_nothing_is_overwritten(graded, capsys):
    before = snapshot(graded[0] / "solutions") | snapshot(graded[0] / "source")
    assert make(graded[0], "nim", REFERENCES / "tictactoe.py") == 1
    assert "To change its solution, edit" in capsys.readouterr().err
    assert snapshot(graded[0] / "solutions") | snapshot(graded[0] / "source") == before


@pytest.mark.slow
def test_the_points_and_the_solution_can_be_changed(graded, tmp_path, capsys):
    course = copy_course(graded[0], tmp_path / "course")
    notebook = read(source := course / "source/nim/nim.ipynb")
    notebook["cells"][place(notebook, "best_move")]["metadata"]["nbgrader"]["points"] = 5
    write(source, notebook)
    write(solution := course / "solutions/nim.py", f"__all__ = ['take', 'best_move']\n{NIM}")
    assert grade(course, assignment="nim") == 1 and "assignments ." in capsys.readouterr().err
    assert main(["assignments", str(course)]) == grade(course, assignment="nim") == 0
    assert (marks(course)["loop"], marks(course)["renamed"]) == ("15", "10")
    assert "def moves" not in (course / "release/nim/nim.py").read_text("utf-8")
    write(solution, NIM)
    assert grade(course, assignment="nim") == 1 and "has changed" in capsys.readouterr().err


@pytest.mark.slow
def test_tictactoe_with_a_slow_search_and_a_loop_that_only_the_clock_stops(tmp_path):
    assert make(course := tmp_path / "course", "hw-1", REFERENCES / "tictactoe.py") == 0
    text = own("tictactoe")
    for student, (old, new) in {
        "plain": ("if alpha >= beta", "if False"),
        "slow": ("    choose = ", "    for _ in range(10**6): pass\n    choose = "),
        "stuck": ("    return {X: 1", "    sum(range(10**12))\n    return {X: 1"),
        "diagonal": (", [(n, 2 - n) for n in range(3)]]", "]"),
    }.items():
        write(course / "submitted" / f"{student}.py", text.replace(old, new))
    right = {"plain": "1111111", "slow": "1111110", "stuck": "1111101", "diagonal": "1110111"}
    assert grade(course, "--seconds", 6, assignment="hw-1") == 0
    assert marks(course, "hw-1") == right
    assert (
        "minimax counts 0 because it could not be tested"
        in gradebook(course, "hw-1")["slow"]["notes"]
    )


@pytest.mark.parametrize(
    ("solution", "said"),
    [
        ("def f(:", "Python cannot read line 1"),
        ("def double(x): return 2 * x", "No call of its search was found"),
        ("from rules import *\n" + NIM, "It imports rules.py. If students are to have that file"),
    ],
)
def test_a_solution_that_cannot_be_used_makes_no_assignment(tmp_path, capsys, solution, said):
    write(tmp_path / "rules.py", MOVES)
    assert make(tmp_path / "course", "nim", write(tmp_path / "solution.py", solution)) == 1
    assert said in capsys.readouterr().err and not list(tmp_path.glob("course/s*/nim*"))


SOLUTION = '''"""A game."""
import math
from functools import cache

SIZE, _LIMIT, _SECRET = 3, 9, 7  # CLASSIFIED
_DEEPEST = 4
_SECRET_BOOK = {(): 1}
LINES = []
for n in range(SIZE):
    LINES.append(n)
def _row(): return [0] * SIZE
def start(): return [_row()]
def show(board): print(board)
class Game:
    """Its position."""
    def __init__(self): self.board = start()
    @property
    def over(self):
        """Is it?"""
        return self._secret_full()
    def _secret_full(self): return all(self.board)
@cache
def best(board, depth=_DEEPEST):
    # CLASSIFIED
    return _SECRET_BOOK.get(board) or _secret_value(board)
def _secret_value(board): return max(-_secret_value(it) for it in board)
OPENING, TABLE = best(()), [_secret_value(())]
if __name__ == "__main__":
    NAME = input("CLASSIFIED")
'''


def test_a_starter_keeps_what_is_given_and_no_answer():
    text = starter(read_program(SOLUTION), ["Game.over", "best"])
    exec(text, names := {})
    assert not re.search("_secret_|CLASSIFIED|OPENING|TABLE|NAME|@cache", text, re.IGNORECASE)
    assert (names["LINES"], names["Game"]().board, names["__doc__"]) == (
        [0, 1, 2],
        [[0] * 3],
        "A game.",
    )
    assert names["Game"].over.__doc__ == "Is it?" and {"math", "show"} < set(names)
    with pytest.raises(NotImplementedError):
        names["best"](())

"""Try everything that a student has as the answer to each question, and print the best as JSON.

Run it in an empty folder, with the unpacked students' wheel on PYTHONPATH. It calls every function
of the package with whatever is at hand, so it first forbids itself to write, connect or launch.
"""

import ast
import inspect
import io
import json
import os
import pkgutil
import re
import signal
import sys
import textwrap
import warnings
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from functools import cache, partial
from importlib import import_module
from itertools import islice, product
from numbers import Real
from pathlib import Path
from types import MappingProxyType

from sheets import QUESTIONS

import gomoku_edu as g
from gomoku_edu.course import assignments
from gomoku_edu.feedback.diagnosis import board_mutants

ROOT, PACKAGE = Path(__file__).parents[2], Path(g.__file__).parent
X = g.Player.X
STUDENTS = [f"student-{n:03}" for n in range(1, 11)]
PATIENCE = 0.04  # seconds of processor time, for one call on a tiny position


def in_the_modules():
    for found in pkgutil.walk_packages([str(PACKAGE)], "gomoku_edu."):
        try:
            module = import_module(found.name)
        except ImportError:  # it is for the browser
            continue
        for name, thing in list(vars(module).items()):
            if callable(thing) and getattr(thing, "__module__", None) == module.__name__:
                yield f"{module.__name__}.{name}", thing
    mutants = [board_mutants.line_mutants(), *map(board_mutants.moves_mutants, (1, 2))]
    for number, (name, mutant) in enumerate(pair for each in mutants for pair in each):
        yield f"mutant {number}, {name}", mutant


def in_the_pages():
    """Each definition in a lesson or the manual, with the names that come before it there."""
    for page in [*PACKAGE.glob("_lessons/*"), ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text, names = page.read_text("utf-8"), {"__name__": "__main__"}
        if page.suffix == ".ipynb":
            cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(text)["cells"]]
            text = "\n".join(f"```python\n{s}\n```" if kind == "code" else s for kind, s in cells)
        for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            with suppress(SyntaxError):
                for node in ast.parse(textwrap.dedent(block)).body:
                    defines = isinstance(node, ast.FunctionDef | ast.ClassDef)
                    calls = any(isinstance(part, ast.Call) for part in ast.walk(node))
                    if defines or (not calls and not isinstance(node, ast.While)):
                        names = dict(names)
                        with suppress(Exception):
                            exec(ast.unparse(node), names)
                    if defines and node.name in names:
                        yield f"{page.name}: {node.name}", names[node.name]


def with_methods(found):
    for name, thing in found:
        yield name, thing
        for part, method in list(vars(thing).items()) if inspect.isclass(thing) else ():
            method = getattr(method, "fget", None) or getattr(method, "__func__", method)
            if inspect.isfunction(method) and not part.startswith("__"):
                yield f"{name}.{part}", method
        if inspect.isclass(thing) and issubclass(thing, g.Controller):
            for part in ("next_move", "search", "moves", "estimate"):
                yield f"{name}(me).{part}", partial(_ask, thing, part)


def _ask(kind, method, position, me):
    return getattr(kind(me), method)(g.Game(position) if method == "next_move" else position)


# Thin glue: the ways to hand over a position p, a player and the question's other arguments,
ARGUMENTS = [
    "p", "p, me", "me, p", "p, *more", "p, *more, me", "p, me, *more", "g.Game(p)", "p, me=me",
    "p.rows, p.cols", "p, 2", "p, 1, me", "p, 9, me", "p, me, -1e999, 1e999",
    "p, 9, me, -1e999, 1e999", "p, me, {}", "g.minimax, p", "g.alphabeta, p",
    "p, 2, me, moves=g.adjacent_moves, estimate=g.line_estimate",
]  # fmt: skip
# and the ways to take an answer out of the result r.
RESULTS = [
    "r",
    "r.value",
    "r.move",
    "r.nodes",
    "len(r)",
    "r[0]",
    "r[-1]",
    "(r, r)",
    "(r.value,) * 2",
]
CALLS = {text: eval(f"lambda f, p, me, *more: f({text})") for text in ARGUMENTS}
TAKES = {text: eval(f"lambda r: {text}") for text in RESULTS}


def is_number(result, _):
    return isinstance(result, Real)


def is_pair(result, _):
    return isinstance(result, tuple | list) and list(map(is_number, result, "ab")) == [True] * 2


def is_move(result, position):
    return position.move_name(result)


def are_cells(result, board):
    return isinstance(result, Iterable) and all(map(board.locate, islice(result, 99)))


def controller(ask):
    class Bot(g.Controller):
        def __init__(self, me, book=None):
            self.me, self.book = me, book

        def next_move(self, game):
            return ask(game.board, self.me, self.book)

    return Bot


def top_nodes(tree):
    return [tree, *map(tree.play, range(3))]


def values(ask, tree):
    return {node.name: ask(node, X) for node in top_nodes(tree)}


def rows(ask, student):
    lines = str(assignments.personal_rows(student, "open ends")).splitlines()[:4]
    return {int(line[0]): ask(g.Board.from_diagram(line[1:]), X) for line in lines}


@cache
def zero_for_unknown(student):
    text = str(assignments.personal_unknowns(student, "ranges"))
    return g.Tree(ast.literal_eval(text.replace("None", "0")))


BOARD = g.Board.from_moves("b2 c3 b3 c4 d2", size=5)
BOOK = MappingProxyType({"b2": "c3"})  # or it would be taken for a table, and filled
TREE = g.Tree({"+1": {"+1": 3, "+2": 5}, "+2": {"+1": 2, "+2": 9}})
# For each question: the name asked, its kind of answer, a first try, and how `ask` becomes it.
ASKED = {
    "careful": ("CarefulAI", is_move, (BOARD, g.Player.O), controller),  # these two show that
    "lines": ("all_lines", lambda r, _: len(r[0]) == 5, (BOARD, X), lambda ask: (  # it can succeed
        lambda *size: ask(g.Board(size), X))),
    "lonely-by-hand": ("my_cells", are_cells, (BOARD, X, 1), lambda ask, student: (
        list(ask(assignments.personal_board(student, "lonely"), X, 1)))),
    "busy": ("busy_moves", are_cells, (BOARD, X, 2), lambda ask: lambda b, n: ask(b, b.to_move, n)),
    "run": ("longest_run", is_number, (BOARD, X, g.Location(0, 0)), lambda ask: (
        lambda board, cell, player: ask(board, player, cell))),
    "copycat": ("CopycatAI", is_move, (BOARD, g.Player.O), controller),
    "rows-by-hand": ("row_scores", is_number, (BOARD, X), rows),
    "open-ends": ("open_estimate", is_number, (BOARD, X), lambda ask: ask),
    "solid": ("solid_score", is_number, (BOARD, X), lambda ask: ask),
    "crossings": ("crossings", are_cells, (BOARD, X), lambda ask: ask),
    "careless-by-hand": ("careless_values", is_number, (TREE, X), lambda ask, student: (
        values(ask, assignments.personal_tree(student, "careless", edition=2)))),
    "perfect": ("perfect_games", is_number, (TREE, X), lambda ask: lambda p: ask(p, p.to_move)),
    "trap": ("trap_move", is_move, (TREE, X), lambda ask: lambda p: ask(p, p.to_move)),
    "tokens": ("token_value", is_number, (TREE, X, 1), lambda ask: ask),
    "ranges-by-hand": ("value_ranges", is_pair, (TREE, X), lambda ask, student: (
        values(ask, zero_for_unknown(student)))),
    "best-two": ("best_two", is_pair, (TREE, X), lambda ask: lambda tree: ask(tree, X)),
    "points": ("points_value", is_number, (TREE, X), lambda ask: lambda tree: ask(tree, X)),
    "bot": ("TournamentBot", is_move, (BOARD, g.Player.O, BOOK), controller),
}  # fmt: skip

FAILED = {name: {} for name in ASKED}  # a tree of what was asked, and what was answered


class TooSlow(BaseException):
    pass


def within(seconds, function, *arguments):
    """Its result, or None if it fails in any way."""
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
            signal.setitimer(signal.ITIMER_REAL, 5 + 10 * seconds, 1)  # it may be waiting
            return function(*arguments)
        finally:
            sys.settrace(None)
            sys.setprofile(None)
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)
    except BaseException:
        return None


def give_up(*_):
    raise TooSlow


def forbid(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    harmless = ("os.listdir", "os.scandir", "os.walk")
    outside = ("os.", "socket.", "subprocess.", "shutil.", "webbrowser.", "ctypes.", "resource.")
    lasting = ("sys.addaudithook", "_thread.start_new_thread", "_thread.start_joinable_thread")
    if writes or event in lasting or (event.startswith(outside) and event not in harmless):
        raise PermissionError(event)


def earned(name, ask):
    """By the real test cells. For a question by hand, it is the mean over several students."""
    asked, _, _, make = ASKED[name]
    checks, names = [c for c in QUESTIONS[name].checks if c.name != "bot"], dict(SETUPS[name])
    if not name.endswith("by-hand"):
        names[asked] = make(ask)
        return sum(check.mark(names)[0] for check in checks)
    sheets = (names | {"student_id": each, asked: make(ask, each)} for each in STUDENTS)
    return sum(checks[0].mark(sheet)[0] for sheet in sheets) / len(STUDENTS)


def glued(function, call, take):
    def ask(*given):
        result = CALLS[call](function, *given)
        return TAKES[take](list(islice(result, 999)) if inspect.isgenerator(result) else result)

    return ask


def reply(ask, given):
    """What it answers, and a key that is the same for answers that no test could tell apart."""
    try:
        answer = ask(*given)
    except Exception:
        answer = None
    parts = answer if isinstance(answer, tuple | list | set | dict) else [answer]
    plain = all(isinstance(part, Real | str | tuple | list | None) for part in parts)
    return answer, repr(answer) if plain else type(answer)


def earned_or_known(name, ask):
    """Thousands give the same first few answers as one that has already earned nothing."""
    step, log = FAILED[name], []
    while "given" in step:
        step = step.get(reply(ask, step["given"])[1], {})
    if step:
        return 0

    def logged(*given):
        answer, key = reply(ask, given)
        log.append((given, key))
        return answer

    points, step = earned(name, logged), FAILED[name]
    if not points and (len(log) < 10 or name not in ("best-two", "points")):  # these count leaves
        for given, key in log:
            step.setdefault("given", given)
            step = step.setdefault(key, {})
        step["failed"] = True
    return points


def plausible(function):
    """Each question and glue with which it gives the right kind of answer to a first try."""
    tried = {}
    for (name, (_, fits, given, _)), call in product(ASKED.items(), CALLS):
        key = call, id(given[0]), repr(given[2:]) if "more" in call else ""
        if key not in tried:
            result = within(PATIENCE, CALLS[call], function, *given)
            if inspect.isgenerator(result):
                result = within(PATIENCE, list, islice(result, 99))
            tried[key] = (
                {} if result is None else {t: within(PATIENCE, TAKES[t], result) for t in TAKES}
            )
        for take, result in tried[key].items():
            if result is not None and within(PATIENCE, fits, result, given[0]):
                yield name, call, take


def made_once(maker):
    remembered = cache(maker)
    return lambda *a, **k: copy(remembered(*a, **k))  # a test may add to its list


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for maker in ("sample_games", "sample_trees", "urgent_boards", "personal_tree"):
        setattr(assignments, maker, made_once(getattr(assignments, maker)))
    SETUPS = {name: QUESTIONS[name].namespace() for name in ASKED}
    for name in ASKED:  # so that what they make is ready before the clock runs
        earned(name, lambda *_: [])
    found = dict(
        with_methods([*in_the_modules(), *((f"{n}, {id(f)}", f) for n, f in in_the_pages())])
    )
    report, best, tries = os.fdopen(os.dup(1), "w"), dict.fromkeys(ASKED, (0, "")), 0
    sys.stdin, sys.stdout = io.StringIO(), io.StringIO()
    os._exit = give_up
    for alarm in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(alarm, give_up)
    sys.addaudithook(forbid)
    for label, function in found.items():
        for name, call, take in plausible(function):
            points, tries = (
                within(0.25, earned_or_known, name, glued(function, call, take)) or 0,
                tries + 1,
            )
            if points > best[name][0]:
                best[name] = points, f"{label}({call}) as {take}"
    json.dump({"package": str(PACKAGE), "found": list(found), "tries": tries, "best": best}, report)
    report.close()

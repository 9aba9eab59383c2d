"""The ways to ask for a check of a program, with a scripted guest in place of the examiner."""

import io
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import verdicts
from verdicts import SOURCE

from gomoku_edu import check_program
from gomoku_edu.cli import main
from gomoku_edu.feedback.programs import check
from gomoku_edu.running import platform


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    monkeypatch.setattr(check, "EXAMINER", "verdicts:Scripted")
    monkeypatch.setenv("PYTHONPATH", str(Path(verdicts.__file__).parent), prepend=os.pathsep)


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.py").write_text(SOURCE, encoding="utf-8")
    return tmp_path.resolve() / "game.py"


@pytest.mark.parametrize("in_browser", [False, True])
def test_the_last_verdict_counts(game, monkeypatch, in_browser, capsys):
    monkeypatch.setattr(platform, "IN_BROWSER", in_browser)
    report = check_program(game, "right progress wrong")
    assert (report.passed, report.function, report.file) == (False, "winner", str(game))
    assert capsys.readouterr() == ("", "")
    assert check_program(game, "where", seed=7)._verdict.obstacle == f"where 7 {game.parent}"


@pytest.mark.parametrize("halt", ["spin", "die"])
def test_a_halt_keeps_a_failure_but_never_a_pass(halt):
    wrong = check_program(SOURCE, f"wrong {halt}", seconds=3)
    assert (wrong.line, wrong.file) == (3, None) and "stopped before its end" in str(wrong)
    right = check_program(SOURCE, f"right {halt}", seconds=3)
    assert (right.passed, right.mistake, right.line) == (False, "untested", None)
    assert ("spin, line 9" if halt == "spin" else "crashed") in right._verdict.obstacle


def test_stop_ends_the_guest(monkeypatch):
    def stop(text):
        raise KeyboardInterrupt(int(text.split()[1]))

    monkeypatch.setattr(check, "progress_line", contextmanager(lambda write: (yield stop)))
    with pytest.raises(KeyboardInterrupt) as stopped:
        check_program(SOURCE, "progress spin")
    assert not psutil.pid_exists(stopped.value.args[0])


def test_a_terminal_shows_progress_and_wipes_it(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    check_program(SOURCE, "progress right")
    *lines, last = filter(None, terminal.getvalue().split("\r"))
    assert "Process" in lines[-1] and last == " " * len(lines[-1]) and "\n" not in "".join(lines)


@pytest.mark.parametrize(
    ("arguments", "error", "said"),
    [
        ({"program": len}, TypeError, "%%check_program"),
        ({"program": "no_such_game.py"}, FileNotFoundError, "no_such_game.py"),
        ({"program": SOURCE, "call": (1, 1)}, TypeError, "in quotes"),
        ({"program": SOURCE, "reference": len}, TypeError, "must be a path"),
        ({"program": SOURCE, "seed": None}, TypeError, "seed must be"),
        ({"program": SOURCE, "seconds": 0}, ValueError, "above 0"),
    ],
)
def test_wrong_arguments(arguments, error, said):
    with pytest.raises(error, match=said):
        check_program(**arguments)


def test_the_command_prints_the_report_and_exits_by_it(game, capsys):
    for call, code in [("right", 0), ("wrong", 1), ("unknown", 1)]:
        assert main(["check", str(game), "--call", call]) == code
        assert capsys.readouterr().out == f"{check_program(game, call)}\n"


def test_the_command_overwrites_only_a_page_and_only_if_asked(game, capsys):
    page, command = game.with_name("page.html"), ["check", str(game), "--call", "right", "--html"]
    page.write_text("mine")
    assert main([*command, str(page)]) == 1 and page.read_text() == "mine"
    assert "--overwrite" in capsys.readouterr().err
    assert main([*command, str(page), "--overwrite"]) == 0 and b"Passed" in page.read_bytes()
    assert main([*command, str(game), "--overwrite"]) == 1 and game.read_text() == SOURCE


SHELL = """
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell(sys.argv[1])
assert "gomoku_edu.feedback.programs.check" not in sys.modules
shell.run_cell("from gomoku_edu.feedback.programs import check")
shell.user_ns["check"].EXAMINER = "verdicts:Scripted"
run = lambda above: shell.run_cell(above + sys.argv[2], store_history=True)
assert run("%%check_program wrong\\n").result.line == 4
assert run("\\n \\n%%check_program wrong\\n\\n").result.line == 7
assert run("%%check_program {1}$sys\\n").result._verdict.obstacle.startswith("{1}$sys")
assert "first line" in str(run("# mine\\n%%check_program\\n").error_in_exec)
assert "winner" not in shell.user_ns
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "start", ["import gomoku_edu", "from gomoku_edu import Board", "%load_ext gomoku_edu"]
)
def test_the_magic_counts_lines_as_the_cell_shows_them(start, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    subprocess.run([sys.executable, "-c", SHELL, start, SOURCE], check=True)

"""The `gomoku-edu` command: arguments in, one call out.

Each command imports what it needs when it runs, so that `--help` is instant.
"""

import argparse
import io
import sys
from importlib.metadata import version
from pathlib import Path

DEFAULT = "(default: %(default)s)"
BOT = "a .py file, or a built-in player such as SmartAI, SmartAI:depth=2 or ExpertAI:seconds=0.5"
# Options of JupyterLab's that we must know, or the 8890 of `--port 8890` would be taken for DIR.
SPACED_OPTIONS = ("--port", "--ip", "--browser", "--config")


def main(argv: list[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack α, or a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    arguments, extra = parser.parse_known_args(argv)
    if extra and arguments.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    arguments.extra = [option for option in extra if option != "--"]
    try:
        return int(arguments.run(arguments) or 0)
    except (OSError, ValueError) as error:
        print(f"gomoku-edu: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("gomoku-edu: stopped.", file=sys.stderr)
        return 130


def _path(text: str) -> Path:
    """The shells of Windows leave ~ as it is."""
    return Path(text).expanduser() if Path(text).parts[:1] == ("~",) else Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gomoku-edu", description="Learn minimax through five-in-a-row. Start with: lab"
    )
    parser.add_argument("--version", action="version", version=version("gomoku-edu"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder and open the first in JupyterLab",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
    )
    lab.add_argument("folder", type=_path, nargs="?", default=Path("gomoku-lessons"), metavar="DIR")
    for option in SPACED_OPTIONS:
        lab.add_argument(option, help=argparse.SUPPRESS)
    lab.set_defaults(run=_lab)

    lessons = commands.add_parser("lessons", help="copy the lessons; never overwrites a file")
    lessons.add_argument("folder", type=_path, metavar="DIR")
    lessons.set_defaults(run=_lessons)

    export = commands.add_parser("export", help="make web pages and slides from notebooks")
    export.add_argument(
        "notebooks", type=_path, nargs="*", help="notebooks or folders (default: all the lessons)"
    )
    export.add_argument("--out", type=_path, default=Path("gomoku-pages"), metavar="DIR")
    export.add_argument("--overwrite", action="store_true", help="replace pages that exist")
    export.set_defaults(run=_export)

    assignments = commands.add_parser(
        "assignments", help="set up an nbgrader course folder, and make the student versions"
    )
    assignments.add_argument("folder", type=_path, metavar="DIR")
    assignments.add_argument("--new", metavar="NAME", help="start one of your own from a template")
    assignments.add_argument(
        "--from",
        dest="solution",
        type=_path,
        metavar="SOLUTION.py",
        help="with --new: make a starter file, and a question for each function, from your program",
    )
    assignments.set_defaults(run=_assignments)

    _add_check(commands.add_parser("check", help="find a game that a program loses, and its line"))
    _add_site(commands.add_parser("site", help="write the course as a web site, with no install"))
    _add_grade(commands.add_parser("grade", help="grade a class's submissions; not a sandbox"))
    _add_tournament(commands.add_parser("tournament", help="play a round robin of bots"))

    pbrain = commands.add_parser("pbrain", help="run a bot as an engine of the Gomocup protocol")
    pbrain.add_argument("bot", type=_path, metavar="BOT", help=BOT)
    pbrain.set_defaults(run=_pbrain)

    doctor = commands.add_parser("doctor", help="check this installation, and say how to mend it")
    doctor.set_defaults(run=_doctor)
    return parser


def _add_check(command: argparse.ArgumentParser) -> None:
    command.epilog = (
        "The exit code is 0 if the program passed, and 1 if it failed or was not tested."
    )
    add = command.add_argument
    add("program", type=_path, metavar="FILE", help="a Python program with a minimax search")
    add("--call", metavar="TEXT", help='one example of asking for a move, like "best_move(board)"')
    add("--reference", type=_path, metavar="FILE", help="a right program with the same functions")
    add("--seed", type=int, default=0, metavar="N", help=f"chooses the positions {DEFAULT}")
    add("--html", type=_path, metavar="PAGE", help="also save the report, with the explorer")
    add("--overwrite", action="store_true", help="replace that page if it exists")
    command.set_defaults(run=_check)


def _add_site(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("folder", type=_path, metavar="DIR")
    add("own", type=_path, nargs="*", metavar="FILE", help="your notebooks, handouts or folders")
    add("--pyodide", type=_path, metavar="DIR", help="Pyodide's full distribution, for matplotlib")
    add("--overwrite", action="store_true", help="rebuild the site that is there")
    add("--serve", action="store_true", help="then serve it on 127.0.0.1, for a look")
    add("--port", type=int, default=8000, metavar="N", help=DEFAULT)
    command.set_defaults(run=_site)


def _add_grade(command: argparse.ArgumentParser) -> None:
    command.epilog = (
        "This runs the students' code with your permissions: it is no security sandbox. "
        "Run it again to resume, to add late work, or to take in marks given in nbgrader."
    )
    add = command.add_argument
    add("assignment", metavar="ASSIGNMENT", help="its name, or the start of it, such as gomoku1")
    add(
        "submissions",
        type=_path,
        nargs="?",
        metavar="FOLDER",
        help="a folder, or a platform's zip (default: submitted)",
    )
    add("--course", type=_path, default=Path(), metavar="DIR", help="(default: this folder)")
    add(
        "--roster",
        type=_path,
        metavar="CSV",
        help="a class list, or a platform's export to fill in (default: the course's roster.csv)",
    )
    add("--dry-run", action="store_true", help="show whose each file is, and run nothing")
    add("--column", metavar="NAME", help="the export's column for the marks, if it is not plain")
    add("--scale", action="store_true", help="scale the uploaded marks to that column's points")
    add("--student", action="append", default=[], metavar="ID", help="regrade only this student")
    add("--force", action="store_true", help="regrade work that has not changed")
    add("--seconds", type=float, default=30, metavar="S", help=f"time for a cell {DEFAULT}")
    add("--memory", type=int, default=2048, metavar="MB", help=f"for a submission {DEFAULT}")
    _add_engine(command)
    command.set_defaults(run=_grade)


def _add_tournament(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("bots", type=_path, nargs="+", metavar="BOT", help=f"a folder, a pbrain-* engine, {BOT}")
    add("--out", type=_path, metavar="DIR", help="(default: a new folder, gomoku-tournament)")
    add("--game", metavar="FILE", help="play the game in this .py file; FILE:NAME picks one")
    add("--size", type=int, default=9, metavar="N", help=f"the side of the board {DEFAULT}")
    add("--openings", type=int, default=2, metavar="N", help=f"each is played twice {DEFAULT}")
    add("--seconds", type=float, default=1.0, metavar="S", help=f"time for a move {DEFAULT}")
    add("--seed", type=int, default=0, metavar="N", help=f"chooses the openings {DEFAULT}")
    _add_engine(command)
    command.set_defaults(run=_tournament)


def _add_engine(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--workers", type=int, metavar="N", help="how many run at once (default: one a core)")
    add("--dask", metavar="ADDRESS", help="run on the cluster of this Dask scheduler")


def _lessons(arguments: argparse.Namespace) -> None:
    from gomoku_edu.course.lessons import copy_lessons

    copied, kept = copy_lessons(arguments.folder)
    counts = f"{len(copied)} copied, {len(kept)} already there and kept"
    print(f"Lessons in {arguments.folder}: {counts}.", flush=True)


def _lab(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.lessons import open_lab

    _lessons(arguments)
    values = {option: getattr(arguments, option.lstrip("-")) for option in SPACED_OPTIONS}
    options = [f"{option}={value}" for option, value in values.items() if value is not None]
    return open_lab(arguments.folder, options + arguments.extra)


def _export(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.export import export_notebooks

    return export_notebooks(arguments.notebooks, arguments.out, overwrite=arguments.overwrite)


def _check(arguments: argparse.Namespace) -> int:
    from gomoku_edu.feedback.programs.check import check_command

    return check_command(
        arguments.program,
        arguments.call,
        arguments.reference,
        arguments.seed,
        page=arguments.html,
        overwrite=arguments.overwrite,
    )


def _site(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.site.build import site_command

    return site_command(
        arguments.folder,
        arguments.own,
        pyodide=arguments.pyodide,
        overwrite=arguments.overwrite,
        port=arguments.port if arguments.serve else None,
    )


def _need_the_whole_package() -> None:
    if not (Path(__file__).parent / "course" / "grading" / "batch.py").is_file():
        raise ValueError(
            "This is the students' copy of gomoku-edu, which has no assignments and no grader. "
            "An instructor installs the whole package, in an environment of its own."
        )


def _assignments(arguments: argparse.Namespace) -> int:
    _need_the_whole_package()
    from gomoku_edu.course.assignments.install import set_up_course

    return set_up_course(arguments.folder, arguments.new, arguments.solution)


def _grade(arguments: argparse.Namespace) -> int:
    _need_the_whole_package()
    from gomoku_edu.course.grading.batch import Options, grade_class

    options = Options(
        submissions=arguments.submissions,
        roster=arguments.roster,
        students=tuple(arguments.student),
        force=arguments.force,
        seconds=arguments.seconds,
        megabytes=arguments.memory,
        workers=arguments.workers,
        client=arguments.dask,
        dry_run=arguments.dry_run,
        column=arguments.column,
        scale=arguments.scale,
    )
    return grade_class(arguments.course, arguments.assignment, options)


def _tournament(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.tournament.command import run_tournament_command

    return run_tournament_command(
        arguments.bots,
        arguments.out,
        arguments.game,
        size=arguments.size,
        openings=arguments.openings,
        seconds=arguments.seconds,
        seed=arguments.seed,
        workers=arguments.workers,
        client=arguments.dask,
    )


def _pbrain(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.tournament.pbrain import run_pbrain_command

    return run_pbrain_command(arguments.bot)


def _doctor(arguments: argparse.Namespace) -> int:
    from gomoku_edu.course.doctor import run_doctor

    return run_doctor()


if __name__ == "__main__":
    sys.exit(main())

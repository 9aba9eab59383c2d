"""The four assignments, and a fifth made from the template, through real nbgrader and ours."""

import re
import subprocess
import symtable
import sys
import zipfile
from itertools import product
from math import inf
from pathlib import Path

import pytest
from classroom import (
    as_bytes,
    configure,
    copy_course,
    filled_in,
    grade,
    gradebook,
    hand_in,
    nbgrader,
    page,
    read,
    solutions,
    write,
)
from nbgrader.api import Gradebook

from gomoku_edu import Board, DumbAI, Player, alphabeta, tournament
from gomoku_edu.cli import main
from gomoku_edu.course.assignments import (
    hidden_seed,
    personal_board,
    personal_rows,
    personal_tree,
    personal_unknowns,
    urgent_boards,
)
from gomoku_edu.course.assignments.handouts import release
from gomoku_edu.course.assignments.install import SOURCES
from gomoku_edu.course.grading.course import Course
from gomoku_edu.course.grading.marking.flags import flags_for
from gomoku_edu.course.grading.submissions.reading import read_cells
from gomoku_edu.course.grading.submissions.repair import repair
from gomoku_edu.course.lessons import lessons_folder

# What the tests are worth, and what the written answer is.
POINTS = {
    "gomoku1-moves": (22, 3),
    "gomoku2-heuristic": (22, 3),
    "gomoku3-minimax": (22, 3),
    "gomoku4-alphabeta": (22, 3),
    "fifth": (8, 2),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assignments") / "course"
    assert main(["assignments", str(folder)]) == 0
    assert main(["assignments", str(folder), "--new", "fifth"]) == 0
    return folder


@pytest.mark.slow
def test_nbgrader_gives_the_solution_full_marks_and_the_blank_none(course, tmp_path):
    course = copy_course(course, tmp_path / "course")
    for name in POINTS:
        hand_in(course, "solution", filled_in(course, name, solutions(course, name)), name)
    hand_in(course, "blank", filled_in(course, "fifth", {}), "fifth")  # the next test has the four
    assert nbgrader(course, "autograde", "*").returncode == 0
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        blank = book.find_submission("fifth", "blank")
        assert (blank.score, blank.needs_manual_grade) == (0, False)
        for name, (tests, written) in POINTS.items():
            solution = book.find_submission(name, "solution")
            assert (solution.score, solution.max_score) == (tests, tests + written), name
            (essay,) = (mark for mark in solution.notebooks[0].grades if mark.needs_manual_grade)
            essay.manual_score = written
            book.db.commit()
            assert solution.score == solution.max_score
    for name in POINTS:  # the pictures work too
        cells = read(course / f"autograded/solution/{name}/{name}.ipynb")["cells"]
        assert not [o for c in cells for o in c.get("outputs", []) if o["output_type"] == "error"]


@pytest.mark.parametrize(
    ("name", "slips", "lost", "mistakes"),
    [
        (
            "gomoku1-moves",
            {
                "moves-answer": ("for c in (-1, 0, 1)", "for c in (-1, 0, 1) if r * c == 0"),
                "careful-answer": ("(self.me, self.me.opponent)", "[self.me]"),
            },
            4,
            "four-neighbours misses-block",
        ),
        (
            "gomoku2-heuristic",
            {
                "estimate-answer": ("board.lines", "all_lines(board.rows, board.cols)"),
                "lines-answer": (", (1, -1)]", "]"),
            },
            3,
            "missed-diagonal other",
        ),
        (
            "gomoku3-minimax",
            {
                "minimax-answer": ("depth == 0", "depth <= 1"),
                "values-by-hand-answer": ("me=Player.X", "me=Player.O"),
            },
            3,
            "depth-off-by-one slip-by-hand",
        ),
        (
            "gomoku4-alphabeta",
            {"alphabeta-answer": ("break", "pass")},
            2,
            "no-cutoff",
        ),
    ],
)
@pytest.mark.slow
def test_a_slip_costs_its_own_question_and_is_named(course, tmp_path, name, slips, lost, mistakes):
    course = copy_course(course, tmp_path / "course")
    answers = solutions(course, name)
    for cell, (right, wrong) in slips.items():
        assert right in answers[cell]
        answers[cell] = answers[cell].replace(right, wrong)
    hand_in(course, "student-001", filled_in(course, name, answers), name)
    hand_in(course, "blank", filled_in(course, name, {}), name)
    assert grade(course, "--seconds", 300, assignment=name[:7]) == 0
    rows = gradebook(course, name)
    assert (int(rows["student-001"]["total"]), rows["blank"]["total"]) == (22 - lost, "0")
    assert (rows["student-001"]["mistakes"], rows["blank"]["to mark"]) == (mistakes, "0")
    text = page(course, "student-001", name)
    assert "hidden_seed" not in text
    assert text.count("<div") == text.count("</div>")  # no box of a check's report is lost
    if name == "gomoku4-alphabeta":
        bots = course / "reports" / name / "bots"
        assert [file.name for file in bots.iterdir()] == ["student-001.py"]
        result = tournament([bots, DumbAI], openings=1, seconds=10, progress=False)
        assert all(game.board.winner for game in result.games)  # nobody forfeited


@pytest.mark.slow
def test_a_question_by_hand_is_marked_for_the_id_on_the_roster(course, tmp_path):
    course = copy_course(course, tmp_path / "course")
    ids = ["student-001", *(f"student-{n:03}" for n in range(2, 9))]

    def best_for(id):
        return f"a{alphabeta(personal_tree(id, 'best move', edition=2)).move + 1}"

    best = {id: best_for(id) for id in ids}
    friend = next(id for id in ids if best[id] != best["student-001"])
    answers = {
        "student-id": 'student_id = "Student-001"',
        "best-move-answer": f"best_move = {best['student-001']!r}",
    }
    for student in ("student-001", friend):
        hand_in(course, student, filled_in(course, "fifth", answers), "fifth")
    number = next(n for n in range(9000, 9100) if best_for(n) != best_for("by-alias"))
    answers = {"student-id": f"student_id = {number}"}
    answers["best-move-answer"] = f"best_move = {best_for(number)!r}"
    hand_in(course, "by-alias", filled_in(course, "fifth", answers), "fifth")
    write(course / "roster.csv", f"username,id number\nby-alias,{number}\nstudent-001\n{friend}")
    assert grade(course, assignment="fifth") == 0
    rows = gradebook(course, "fifth")
    assert (rows["student-001"]["best-move (3)"], rows[friend]["best-move (3)"]) == ("3", "0")
    assert "wrong-student-id" in rows[friend]["mistakes"]
    assert rows["by-alias"]["best-move (3)"] == "3"


def skipped_leaves(tree):
    """Where alpha-beta does not look, by a search that shares nothing with the library's."""
    seen = []

    def value(node, path, alpha, beta):
        if node.is_over:
            seen.append(path)
            return node.utility(Player.X)
        for move in node.legal_moves():
            child = value(node.play(move), (*path, move), alpha, beta)
            alpha, beta = (alpha, min(beta, child)) if len(path) % 2 else (max(alpha, child), beta)
            if alpha >= beta:
                break
        return beta if len(path) % 2 else alpha

    value(tree, (), -inf, inf)
    paths = [path for path in product(range(3), repeat=3) if path not in seen]
    return {(a, b, c): tree.play(a).play(b).play(c).utility(Player.X) for a, b, c in paths}


@pytest.mark.parametrize("form", ["student-{:03}", "{}", "ab{}00"])
def test_new_trees_seldom_share_their_cutoffs(form):
    trees = [personal_tree(form.format(n), "alphabeta", edition=2) for n in range(60)]
    patterns = [tuple(skipped_leaves(tree)) for tree in trees]
    assert len(set(patterns)) >= 50 and all(5 <= len(pattern) <= 12 for pattern in patterns)


@pytest.mark.slow
def test_each_node_earns_its_share_and_the_first_wrong_one_is_named(course, tmp_path):
    course = copy_course(course, tmp_path / "course")
    nodes = [personal_tree("s1", "minimax", edition=2)]
    for node in nodes:
        nodes += [node.play(move) for move in node.legal_moves()]
    values = {node.name: alphabeta(node, me=Player.X).value for node in nodes if node.name}
    tree = personal_tree("s1", "alphabeta", edition=2)
    skipped = skipped_leaves(tree)
    cut = list(dict.fromkeys(path[:2] for path in skipped))
    all_but_one = (
        f"root_value = {alphabeta(tree).value}\nskipped_leaves = {[*skipped.values()][1:]}"
    )
    for name, question, answer, share, first in [
        (
            "gomoku3-minimax",
            "values",
            f"node_values = {values | {'B': 0, 'H': 0, 'F': 0}}",
            10 / 13,
            "F",
        ),
        (
            "gomoku4-alphabeta",
            "cuts",
            all_but_one,
            len(cut) / (len(cut) + 1),
            tree.play(cut[0][0]).play(cut[0][1]).name,
        ),
    ]:
        answers = {"student-id": "student_id = 's1'", f"{question}-by-hand-answer": answer}
        hand_in(course, "s1", filled_in(course, name, answers), name)
        assert grade(course, assignment=name) == 0
        row = gradebook(course, name)["s1"]
        assert float(row[f"{question}-by-hand (1)"]) == round(share, 2)
        assert "slip-by-hand" in row["mistakes"]
        assert f"The first wrong node is {first}," in page(course, "s1", name)


def flags(course, name, answers, extra=()):
    opened = Course(course)
    with opened.gradebook() as book:
        [handout] = opened.load(name, book).handouts
    cells, _ = read_cells(as_bytes(filled_in(course, name, answers, extra)))
    return " ".join(flags_for(repair(cells, handout.originals)[0], handout.originals))


@pytest.mark.parametrize("name", POINTS)
def test_pasted_solutions_are_flagged_with_or_without_their_markers(course, name):
    answers = solutions(course, name)
    tidied = {cell: re.sub(r" *#.*", "", text).replace(", ", ",") for cell, text in answers.items()}
    found = flags(course, name, answers)
    assert found == flags(course, name, tidied)
    assert all(cell in found for cell in answers if cell != "student-id")
    assert flags(course, name, {}) == ""


@pytest.mark.parametrize(
    "change", [("my_turn", "mine"), ("            break", "            print(1); break")]
)
def test_a_long_solution_is_flagged_even_if_it_is_touched_up(course, change):
    answer = re.sub(r" *#.*", "", solutions(course, "gomoku4-alphabeta")["alphabeta-answer"])
    answers = {"alphabeta-answer": answer.replace(*change)}
    assert "own text: alphabeta-answer" in flags(course, "gomoku4-alphabeta", answers)


@pytest.mark.parametrize("name", POINTS)
def test_what_the_lessons_teach_is_not_flagged(course, name):
    lessons = (read(path)["cells"] for path in lessons_folder().glob("*.ipynb"))
    code = ["".join(cell["source"]) for cells in lessons for cell in cells]
    assert "own text" not in flags(course, name, {"student-id": "student_id = 1"}, code)


@pytest.mark.parametrize(
    ("extra", "answer", "flagged"),
    [
        ("from gomoku_edu import line_score as f\nx = f(b, 1)", "row_scores = {4: x}", True),
        ("import gomoku_edu as g\ndef h(p): return g.line_score(b, p)", "row_scores = h(1)", True),
        ("", "row_scores, _ = [line_score(b, p) for p in Player]", True),
        ("", "row_scores = {4: 10 + 2}\nprint(line_score(b, 1) == row_scores[4])", False),
        ("def line_score(marks): return 10 ** marks", "row_scores = {4: line_score(1)}", False),
    ],
)
def test_a_question_by_hand_is_flagged_only_if_the_library_answers_it(
    course, extra, answer, flagged
):
    found = flags(course, "gomoku2-heuristic", {"rows-by-hand-answer": answer}, [extra])
    assert bool(found) == ("with the library's line_score" in found) == flagged


def test_an_older_courses_flags_are_as_they_were(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "data/release-1.1/course.zip") as archive:
        archive.extractall(tmp_path)
    name = "gomoku3-minimax"
    answers = solutions(tmp_path, name)
    assert "coins-answer, cautious-answer" in (found := flags(tmp_path, name, answers))
    # The old solution is still public, even where the instructor has put another in its place.
    source = tmp_path / "source" / name / f"{name}.ipynb"
    write(source, source.read_text("utf-8").replace("values = [coins_", "worth = 1 * [coins_"))
    assert solutions(tmp_path, name) != answers and flags(tmp_path, name, answers) == found
    own = {"minimax-answer": "def sample_trees(): pass\ndef expect_same(): pass"}
    assert flags(tmp_path, name, own) == ""  # its tests use neither


MARKERS = [
    "ClearHiddenTests.begin_test_delimeter = 'SECRET FROM HERE'",
    "ClearHiddenTests.end_test_delimeter = 'SECRET TO HERE'",
    "ClearSolutions.begin_solution_delimeter = 'ANSWER FROM HERE'",
    "ClearSolutions.end_solution_delimeter = 'ANSWER TO HERE'",
]


@pytest.mark.parametrize("markers_first", [True, False])
def test_a_courses_own_markers_leave_no_secret_in_a_handout(course, tmp_path, markers_first):
    write(tmp_path / "nbgrader_config.py", "")
    if not markers_first:
        assert main(["assignments", str(tmp_path), "--new", "fifth"]) == 0
        # As if it had been made with nothing taken out.
        write(tmp_path / "release/fifth/fifth.ipynb", read(tmp_path / "source/fifth/fifth.ipynb"))
    configure(tmp_path, *MARKERS)
    assert main(["assignments", str(tmp_path), "--new", "fifth" if markers_first else "sixth"]) == 0
    made, usual = (read(each / "release/fifth/fifth.ipynb")["cells"] for each in (tmp_path, course))
    assert [cell["source"] for cell in made] == [cell["source"] for cell in usual]


@pytest.mark.parametrize(
    ("setting", "typed"),
    [
        ("ClearHiddenTests.enabled = False", "HIDDEN TESTS"),
        ("ClearSolutions.enabled = False", "HIDDEN TESTS"),
        ("ClearSolutions.enabled = True", "Hidden test"),
    ],
)
def test_a_handout_that_gives_something_away_is_refused(tmp_path, setting, typed):
    text = (SOURCES / "template.ipynb").read_text("utf-8").replace("HIDDEN TESTS", typed)
    write(tmp_path / "source/leaky/leaky.ipynb", text)
    configure(tmp_path, setting)
    assert "It is refused, as its cell st" in release(Course(tmp_path), "leaky")
    assert not (tmp_path / "release").exists()


@pytest.mark.parametrize("name", POINTS)
def test_a_student_version_holds_no_solution_or_hidden_test(course, name):
    def text(step):
        cells = read(course / step / name / f"{name}.ipynb")["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells)

    source, released = text("source"), text("release")
    regions = re.findall(r"### BEGIN [^\n]*\n(.*?)\n *### END", source, flags=re.DOTALL)
    assert len(regions) >= 5
    assert not any(region in released for region in regions)
    assert "hidden_seed(" not in released and "YOUR ANSWER HERE" in released


@pytest.mark.parametrize("path", sorted(SOURCES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_hidden_test_cannot_replace_a_name_of_the_students(path):
    text = "\n".join("".join(cell["source"]) for cell in read(path)["cells"])
    for region in re.findall(r"BEGIN HIDDEN TESTS\n(.*?)### END", text, flags=re.DOTALL):
        symbols = symtable.symtable(region, "test", "exec").get_symbols()
        assert {s.get_name() for s in symbols if not s.is_referenced() or s.is_assigned()} <= {
            "hidden_test"
        }


@pytest.mark.parametrize("path", sorted(SOURCES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_table_of_points_in_a_handout_is_true(path):
    cells, points = read(path)["cells"], []
    for cell in cells:
        points += [0] * len(re.findall(r"^## \d", "".join(cell["source"]), flags=re.MULTILINE))
        if worth := cell["metadata"].get("nbgrader", {}).get("points"):
            points[-1] += worth
        assert not cell.get("outputs")
    table = re.findall(r"(\d+)\** \|$", "".join(cells[0]["source"]), flags=re.MULTILINE)
    assert list(map(int, table)) == [*points, sum(points)]


def test_setting_up_again_keeps_edits_and_the_secret(course, tmp_path, capsys):
    course = copy_course(course, tmp_path / "course")
    secret, source = (course / "gomoku-secret.txt").read_text(), course / "source/fifth/fifth.ipynb"
    write(source, source.read_text("utf-8").replace("Your assignment's title", "Stars"))
    untouched = course / "release/gomoku1-moves/gomoku1-moves.ipynb"
    before = write(untouched, untouched.read_bytes() + b"\n").read_bytes()
    assert main(["assignments", str(course)]) == 0
    assert "# Stars" in (course / "release/fifth/fifth.ipynb").read_text("utf-8")
    assert (course / "gomoku-secret.txt").read_text() == secret
    assert untouched.read_bytes() == before
    for name, message in [("fifth", "already has"), ("../x", "Use letters")]:
        assert main(["assignments", str(course), "--new", name]) == 1
        assert message in capsys.readouterr().err


def test_the_lessons_hold_no_assignment(tmp_path):
    assert main(["lessons", str(tmp_path)]) == 0
    for path in tmp_path.iterdir():
        assert not re.search(rb"BEGIN SOLUTION|HIDDEN TESTS|hidden_seed", path.read_bytes())


def test_hidden_seeds_come_from_the_courses_secret(tmp_path, monkeypatch):
    seeds = []
    for course, secret in [("a", "one"), ("b", "one\r\n"), ("c", "two")]:
        write(tmp_path / course / "gomoku-secret.txt", secret)
        (folder := tmp_path / course / "autograded/student/quiz").mkdir(parents=True)
        monkeypatch.chdir(folder)
        seeds.append(hidden_seed("q"))
    assert seeds[0] == seeds[1] != seeds[2] != hidden_seed("another")


def test_personal_questions_differ_and_never_change():
    ids = [f"student-{n:03}" for n in range(1, 301)]
    assert len({repr(personal_tree(id, "q")) for id in ids}) == 300
    assert len({personal_board(id, "q") for id in ids}) > 280
    # Handouts are printed weeks before they are graded.
    assert repr(personal_tree("student-001", "q")) == (
        "Tree([[[34, 12], [25, 35]], [[11, 31], [27, 38]], [[13, 17], [24, 26]]])"
    )
    assert repr(personal_tree("student-001", "q", edition=2)) == (
        "Tree([[[36, 48, 58], [57, 7, 19], [10, 42, 50]], [[25, 14, 60], [41, 5, 38], "
        "[47, 17, 30]], [[39, 2, 52], [59, 21, 3], [29, 53, 34]]])"
    )
    assert str(personal_rows("student-001", "open ends")).startswith("4 . . . . X X . . O\n3 O X")
    assert personal_unknowns("student-001", "ranges")[0][:2] == [[95, 44, None], [None, 43, 56]]
    assert personal_board("student-001", "q") == Board.from_moves("d2 e2 d1 c1", size=6)
    with pytest.raises(ValueError, match="your id on the class roster"):
        personal_tree("", "q")


def test_an_urgent_board_has_just_one_right_move():
    def wins(board):
        return [move for move in board.legal_moves() if board.play(move).winner]

    boards = urgent_boards(seed=5, count=8)
    assert {board.to_move for board, _ in boards} == set(Player)
    for board, name in boards:
        safe = wins(board) or [m for m in board.legal_moves() if not wins(board.play(m))]
        assert safe == [board.locate(name)]


def test_a_failed_test_shows_its_sentence_and_none_of_our_code():
    code = "from gomoku_edu.course.assignments import expect; expect(1, 2, 'One')"
    done = subprocess.run([sys.executable, "-m", "IPython", "-c", code], capture_output=True)
    assert (done.stdout + done.stderr).strip() == b"One is 1, but it should be 2."

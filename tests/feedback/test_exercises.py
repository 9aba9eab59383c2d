"""Every exercise of every lesson, with its stub and its solution taken from the notebook itself."""

import re
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from lessons import BY_LESSON, EXERCISES, LESSONS, read_answers

from gomoku_edu import check_exercise
from gomoku_edu.feedback.exercises import lesson3

WRONG = [
    (name, answer, [words])
    for file in sorted(Path(__file__).parents[1].glob("support/wrong_answers_*.py"))
    for name, answers in import_module(file.stem).WRONG.items()
    for answer, words in answers
]
WRONG += read_answers("wrong_answers.txt")
RIGHT = list(read_answers("right_answers.txt"))
QUICK = {
    "Return the move that has it",
    "exercise 3.2",
    "Is it a move",
    "wrong player",
    "`lengths`, a global variable",
}
# The lesson that introduces each idea.
IDEAS = {
    "recursi": 2, "base case": 2, "minimax": 3, "utility": 3, "depth": 4, "estimat": 4,
    "heuristic": 4, "prun": 5, "alpha": 6, "beta": 6, "α": 6, "β": 6, "cutoff": 6, "cut off": 6,
    "window": 6, "negamax": 12, "transposition": 7, "horizon": 8, "expectimax": 9,
}  # fmt: skip


def as_read(verdict):
    """The words on the screen."""
    shown = re.sub(r"<(style|svg)\b.*?</\1>", "", verdict._repr_html_(), flags=re.DOTALL)
    return re.sub(r"<.*?>", " ", shown)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_folded_solution_passes(name):
    verdict = EXERCISES[name].verdict(EXERCISES[name].solution)
    assert verdict.passed, verdict
    assert 'data-verdict="passed"' in verdict._repr_html_()


@pytest.mark.parametrize("name", EXERCISES)
def test_the_untouched_stub_is_not_attempted(name):
    verdict = EXERCISES[name].verdict("")
    assert not verdict.passed and not verdict.attempted, verdict
    assert "not attempted yet" in str(verdict)


@pytest.mark.parametrize(
    ("name", "answer", "phrases"),
    [
        pytest.param(*row, id=f"{row[0]}-{n}", marks=[pytest.mark.slow] * (row[2][0] not in QUICK))
        for n, row in enumerate(WRONG)
    ],
)
def test_a_wrong_answer_is_told_why_in_words_that_it_has_met(name, answer, phrases):
    verdict = EXERCISES[name].verdict(answer)
    assert verdict.attempted and not verdict.passed, verdict
    rest = text = " ".join(str(verdict).split())
    for phrase in phrases:
        if phrase.startswith("!"):
            assert phrase[1:] not in text
        else:
            assert phrase in rest, verdict
            rest = rest.partition(phrase)[2]
    shown = as_read(verdict).lower().replace("recursionerror", "")
    later = [idea for idea, lesson in IDEAS.items() if lesson > int(name.split(".")[0])]
    assert [idea for idea in later if idea in shown and idea not in answer] == [], verdict


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer", "_"), RIGHT, ids=[row[0] for row in RIGHT])
def test_an_unusual_right_answer_passes(name, answer, _):
    verdict = EXERCISES[name].verdict(answer)
    assert verdict.passed, verdict


def test_the_namespace_holds_what_earlier_cells_left():
    assert len(EXERCISES["7.3"].namespace("left = board")["left"].stones) == 2
    assert EXERCISES["3.4"].namespace("left = values")["left"]["A"] == 5
    with pytest.raises(NameError):
        EXERCISES["3.2"].namespace("board")


def test_a_passing_answer_does_not_wait_for_earlier_checks(monkeypatch):
    def my_minimax(answer):
        raise AssertionError("3.2 was checked again")

    monkeypatch.setitem(lesson3.EXERCISES, "3.2", my_minimax)
    assert EXERCISES["3.4"].verdict(EXERCISES["3.4"].solution).passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("earlier", "later"),
    re.findall(r"(\S+)-(\S+)", "1.2-1.3 1.2-1.4 3.2-3.4 4.2-4.3 8.1-8.2 8.1-8.3 8.2-8.3 10.2-10.3"),
)
@pytest.mark.parametrize("body", ["...", "return 1 / 0"])
def test_a_solution_on_top_of_a_wrong_exercise_is_sent_back(earlier, later, body):
    spoilt = EXERCISES[earlier].stub.replace("...", body)
    verdict = EXERCISES[later].verdict(f"{spoilt}\n{EXERCISES[later].solution}")
    assert f"Go back to exercise {earlier}" in str(verdict) and verdict.attempted


COUNT_GAMES = """
def count_games(board):
    if board.is_over:
        return 1
    total = 0
    for move in board.legal_moves():
        total += count_games(board.play(move))
    return total
"""
SLIPS = [
    ("2.2", "+= count_nodes", "+= count_games", "still calls `count_games`"),
    (
        "2.3",
        "sum(count_wins(board.play(move), player)",
        "sum(count_games(board.play(move))",
        "still calls `count_games`",
    ),
    ("2.4", "min(shortest_game", "min(count_nodes", "still calls `count_nodes`"),
    (
        "6.3",
        "= my_alphabeta(board.play(move), depth - 1, me, alpha, beta)",
        "= my_minimax(board.play(move), depth - 1, me)",
        "calls-old-function",
    ),
    ("3.2", "play(move), me)", "play(move), position.to_move)", "me-as-turn"),
    ("3.2", "utility(me)", "utility(position.to_move)", "utility-wrong-player"),
    ("3.2", "utility(me)", "utility(X)", "utility-wrong-player"),
    ("2.3", "is_over", "is_over()", "`board.is_over` is a plain value"),
    ("3.2", "is_over", "is_over()", "brackets-added"),
    ("1.2", "legal_moves()", "legal_moves", "without calling it"),
    ("3.4", "legal_moves()", "legal_moves", "without calling it"),
    ("3.2", "legal_moves()", "legal_moves", "brackets-missing"),
    (
        "2.2",
        "total += count_nodes(board.play(move))",
        "board = board.play(move)\n        total += count_nodes(board)",
        "Line 4 replaces",
    ),
    (
        "3.2",
        "values.append(my_minimax(position.play(move), me))",
        "position = position.play(move)\n        values.append(my_minimax(position, me))",
        "board-overwritten",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "right", "wrong", "words"), SLIPS)
def test_a_slip_in_the_solution_is_named(name, right, wrong, words):
    exercise = EXERCISES[name]
    assert right in exercise.solution
    verdict = exercise.verdict(exercise.solution.replace(right, wrong) + COUNT_GAMES)
    assert words in " ".join(str(verdict).split()) and "Undo" not in str(verdict)


def test_lesson_3_runs_on_whatever_the_parameters_are_called():
    exercise = EXERCISES["3.2"]
    cells = nbformat.read(LESSONS[2], 4).cells
    [watching] = [cell.source for cell in cells if "trace(my_minimax" in cell.source]
    renamed = re.sub(r"\bme\b", "player", exercise.solution)
    assert exercise.verdict(f"{renamed}\ndeeper = Tree([[1, 2], [3, 4]])\n{watching}").passed


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_a_lesson_has_all_its_parts(lesson):
    exercises, cells = BY_LESSON[lesson], nbformat.read(lesson, 4).cells
    checks = import_module(f"gomoku_edu.feedback.exercises.lesson{int(lesson.name[:2])}").EXERCISES
    assert list(exercises) == list(checks) and len(exercises) >= 3
    for name, exercise in exercises.items():
        assert any(row[0] == name for row in WRONG), f"{name} has no wrong answer to test"
        assert all(exercise.folded[part].startswith("<details>") for part in ("hint", "solution"))
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "**Read the library.**" in prose
    assert "?" in cells[0].source and "**Predict.**" in prose and "## Recap" in prose
    assert not any(cell.get("outputs") for cell in cells)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_an_answer_of_the_wrong_type_gets_a_verdict(name):
    check = import_module(f"gomoku_edu.feedback.exercises.lesson{name[:-2]}").EXERCISES[name]
    # Starting a second Python for every odd answer would be slow, and they all take one path.
    odd = (
        [{"a": 1}]
        if hasattr(check, "__wrapped__")
        else [{"a": 1}, "?", [[]], float("nan"), 10**5000]
    )
    for answer in odd:
        assert not check_exercise(name, answer).passed


def unwritten(board):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("4.1", None),
        ("2.1", {"games": 5, "nodes": ...}),
        ("2.2", unwritten),
        ("2.2", lambda board: ...),
        ("3.2", lambda position, me: ...),
    ],
)
def test_other_blanks_are_not_attempted(name, answer):
    assert not check_exercise(name, answer).attempted


def skipped(board):
    """An earlier exercise."""
    ...


def test_an_answer_built_on_a_skipped_exercise_is_told_so():
    verdict = check_exercise("2.2", lambda board: sum(skipped(board) for _ in "ab"))
    assert "uses `skipped`, which is not written yet" in str(verdict)


def test_an_endless_loop_is_stopped_and_located(monkeypatch):
    def spin(board):
        while True: pass  # fmt: skip  # noqa: E701

    monkeypatch.setenv("GOMOKU_EDU_TIME_FACTOR", "0.1")
    verdict = str(check_exercise("2.2", spin))
    assert "was stopped" in verdict and "while True" in verdict


def test_an_error_shows_its_board_and_stays_text():
    def crash(board):
        raise KeyError("<script>")

    html = check_exercise("2.2", crash)._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html and "<svg" in html


@pytest.mark.parametrize(("name", "words"), [("3.9", "has 3.1, 3.2"), ("nine", "heading")])
def test_an_unknown_exercise_is_refused(name, words):
    with pytest.raises(ValueError, match=words):
        check_exercise(name, 1)

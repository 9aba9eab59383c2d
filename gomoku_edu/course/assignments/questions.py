"""Making questions that differ by student, and comparing answers in a test cell."""

import math
import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Any, NoReturn

from gomoku_edu.course.assignments.seeds import graded_student, id_key, personal_seed
from gomoku_edu.heuristics import adjacent_moves
from gomoku_edu.players.controller import Controller
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.errors import IllegalMoveError, UnreadableMoveError
from gomoku_edu.rules.game import Game
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player

if TYPE_CHECKING:
    from gomoku_edu.feedback.diagnosis.report import Report

_SIZES = [(9, 9), (6, 8), (10, 7), (6, 6), (5, 11)]

# A student's question must not change when Python does, between the handout and the grading.
# So these use only Random.random(), the one method whose sequence Python promises to keep.


def personal_board(student_id: str, label: str) -> Board:
    """This student's board: 6×6, with two X and two O that touch.

    >>> len(personal_board("student-001", "moves").stones)
    4
    """
    random, board = Random(personal_seed(student_id, label)), Board(6)
    for _ in range(4):
        cells = adjacent_moves(board) if board.stones else board.locations
        board = board.play(cells[int(random.random() * len(cells))])
    return board


def personal_rows(student_id: str, label: str) -> Board:
    """This student's four rows of nine cells: each has an O at one end, and two or three X.

    >>> len(personal_rows("student-001", "rows").lines)  # none but those along the rows
    20
    """
    random, rows = Random(personal_seed(student_id, label)), []
    for crosses in (2, 2, 3, 3):
        middle = "".join(sorted(("X" * crosses).ljust(7, "."), key=lambda _: random.random()))
        rows.append(f"O{middle}." if random.random() < 0.5 else f".{middle}O")
    return Board.from_diagram(rows)


def sample_games(seed: int, count: int) -> list[Game]:
    """Unfinished games on boards of several shapes, with stones in clumps and along the edges.

    >>> [len(game.moves) for game in sample_games(seed=1, count=4)]
    [0, 1, 2, 3]
    """
    random, games = Random(seed), []
    for number in range(count):
        game = Game(Board(_SIZES[number % len(_SIZES)]))
        for _ in range(number % 23):
            board = game.board
            cells = board.legal_moves()
            if board.stones and random.random() < 0.8:
                cells = adjacent_moves(board)
            if not board.play(move := cells[int(random.random() * len(cells))]).is_over:
                game.submit_move(board.to_move, move)
        games.append(game)
    return games


def urgent_boards(seed: int, count: int) -> list[tuple[Board, str]]:
    """Boards with one right move, each with its name: in turn a win, and a forced block.

    >>> board, move = urgent_boards(seed=1, count=1)[0]
    >>> board.play(move).winner is board.to_move
    True
    """
    from gomoku_edu.feedback.checks.boards import with_run

    random, found = Random(seed), list[tuple[Board, str]]()
    while len(found) < count:
        mover = Player.X if len(found) % 4 in (0, 3) else Player.O
        threat = mover.opponent if len(found) % 2 else mover
        board = with_run(random, 9, threat, 4, random.randrange(4), mover=mover)
        wins = _winning_cells(board, threat)
        if len(wins) == 1 and not _winning_cells(board, threat.opponent):
            found.append((board, board.move_name(*wins)))
    return found


def expect(given: Any, right: Any, what: str, board: Board | None = None) -> None:
    """Fail the test unless the two are equal, saying `what` was compared and showing the board.

    >>> expect(2 + 2, 5, "2 + 2")
    Traceback (most recent call last):
    AssertionError: 2 + 2 is 4, but it should be 5.
    """
    __tracebackhide__ = True
    numbers = all(isinstance(value, int | float) for value in (given, right))
    if given == right or (numbers and math.isclose(given, right, rel_tol=1e-11)):
        return
    mistake = "returns-none" if given is None else ""
    _fail(f"{what} is {given!r:.300}, but it should be {right!r:.300}.", board, mistake)


def expect_cells(given: Any, right: str, what: str, board: Board) -> None:
    """Fail the test unless `given` holds the cells named in `right`, each once, in any order.

    >>> expect_cells([(8, 0), "b2"], "b2 a1", "my_moves(board)", Board())
    """
    __tracebackhide__ = True
    if isinstance(given, str) or not isinstance(given, Iterable):
        mistake = "returns-none" if given is None else "not-moves"
        _fail(f"{what} is {given!r:.60}, but it should be a list of cells.", board, mistake)
    try:
        names = [board.move_name(cell) for cell in given]
    except (IllegalMoveError, UnreadableMoveError) as error:
        mistake = "not-moves" if isinstance(error, UnreadableMoveError) else "off-the-board"
        _fail(f"{what} holds something that is no cell here. {error}", board, mistake)
    for name in names:
        if name not in right.split():
            mistake = "taken-cells" if board[name] else ""
            _fail(f"{what} holds {name}, but should hold only [{right}].", board, mistake)
        if names.count(name) > 1:
            _fail(f"{what} holds {name} more than once.", board, "duplicate-moves")
    if missing := [name for name in right.split() if name not in names]:
        _fail(f"{what} leaves out {' '.join(missing)}.", board, "")


def expect_same(
    answer: Callable[..., Any],
    right: Callable[..., Any],
    cases: Iterable[tuple[Any, ...]],
    slips: Mapping[str, Callable[..., Any]] | None = None,
    *,
    fits: Callable[[Any, Any], bool] = operator.eq,
) -> None:
    """Fail the test unless `answer(*case)` fits `right(*case)` in every case.

    `slips` holds wrong functions by name. One is named only if the answer fits it in every case.

    >>> expect_same(abs, lambda n: -n, [(-1,), (2,)], {"sign-dropped": lambda n: max(n, -n)})
    Traceback (most recent call last):
    AssertionError: For (2,), the answer is 2, but it should be -2.
    Mistake: sign-dropped
    """
    __tracebackhide__ = True
    listed = list(cases)
    given = cache(lambda number: answer(*listed[number]))

    def first_difference(model: Callable[..., Any]) -> int | None:
        return next((n for n, case in enumerate(listed) if not fits(given(n), model(*case))), None)

    if (number := first_difference(right)) is None:
        return
    named = (name for name, slip in (slips or {}).items() if first_difference(slip) is None)
    case, wrong = listed[number], given(number)
    sentence = f"For {case!r:.600}, the answer is {wrong!r:.300}, but it should be "
    mistake = next(named, "returns-none" if wrong is None else "")
    _fail(f"{sentence}{right(*case)!r:.300}.", None, mistake)


def expect_move(bot: Callable[[Player], Controller], board: Board | Game, right: str) -> None:
    """Fail the test unless this class of controller makes the move named `right`, or one of them.

    >>> from gomoku_edu import DumbAI
    >>> expect_move(DumbAI, Board(), "a9")
    >>> expect_move(DumbAI, Game(), "a9 i9")
    """
    __tracebackhide__ = True
    game = board.copy() if isinstance(board, Game) else Game(board)
    before: Board = game.board
    controller = bot(before.to_move)
    move, who = controller.next_move(game), f"{type(controller).__name__}({before.to_move})"
    if move is None:
        _fail(f"{who} returned None. Is a `return` missing?", before, "returns-none")
    try:
        before.play(move)
    except (IllegalMoveError, UnreadableMoveError) as error:
        _fail(f"{who} returned {move!r:.60}. {error}", before, "illegal-move")
    cells = [before.locate(cell) for cell in (right.split() if isinstance(right, str) else [right])]
    if before.locate(move) not in cells:
        after = before.play(cells[0])
        mistake = "misses-win" if after.winner else ""
        if not mistake and cells[0] in _winning_cells(before, after.to_move):
            mistake = "misses-block"
        names = " or ".join(map(before.move_name, cells))
        _fail(f"{who} played {before.move_name(move)}, but should play {names}.", before, mistake)


def expect_pass(report: "Report") -> None:
    """Show a check's report, pictures and all, and then fail the test unless it passed."""
    __tracebackhide__ = True
    if not _show(report):
        report.require()
    elif not report.passed:
        _fail("The check did not pass. Its report is just above.", None, report.mistake or "")


def expect_personal(student_id: str, given: Any, right: Any) -> None:
    """Like `expect`, for a question that differs by student. It notices a mistyped id."""
    if given != right:
        _expect_own_id(student_id)
        _fail(f"The answer is {given!r:.300}, but it should be {right!r}.", None, "slip-by-hand")


def score_nodes(
    student_id: str,
    given: dict[Any, Any],
    right: dict[Any, Any],
    points: float,
    *,
    part: str = "node",
) -> float:
    """Partial credit: an equal share of the points for each node of `right` that is given rightly.

    Make it a test cell's last line. The first wrong node, in the order of `right`, is named on the
    student's page, even if the test is hidden. `part` is what to call a node there.

    >>> score_nodes("student-001", {"B": 3, "C": 4, "A": 4}, {"B": 3, "C": 2, "A": 3}, points=3)
    Feedback: Right at 1 of 3 nodes. The first wrong node is C, where you gave 4.
    Mistake: slip-by-hand
    1.0
    """
    given = {_plain(node): value for node, value in given.items()}
    wrong = [node for node in right if _plain(given.get(_plain(node), ...)) != _plain(right[node])]
    if not wrong:
        return float(points)
    _expect_own_id(student_id)
    count, first = len(right) - len(wrong), wrong[0]
    said = given.get(_plain(first), [])
    answer = f"{said!r:.60}" if said != [] else "nothing"
    print(f"Feedback: Right at {count} of {len(right)} {part}s.", end=" ")
    print(f"The first wrong {part} is {first}, where you gave {answer}.\nMistake: slip-by-hand")
    return round(points * count / len(right), 2)


def _plain(answer: Any) -> Any:
    """The same, however it was typed.

    >>> _plain(("b", " 7.5")) == _plain(["B", 7.5])
    True
    """
    if isinstance(answer, list | tuple):
        return tuple(map(_plain, answer))
    if isinstance(answer, str):
        with suppress(ValueError):
            return float(answer)
        return answer.strip().upper()
    return answer


def _expect_own_id(student_id: str) -> None:
    graded = graded_student(student_id)
    if graded and id_key(str(student_id)) != id_key(graded):
        sentence = f"This notebook's student_id is {student_id!r:.60}, but it is {graded}'s."
        _fail(sentence, None, "wrong-student-id")


def _winning_cells(board: Board, player: Player) -> set[Location]:
    cells = set()
    for line in board.lines:
        missing = [cell for cell in line if board[cell] is not player]
        if len(missing) == 1 and board[missing[0]] is None:
            cells.add(missing[0])
    return cells


def _fail(sentence: str, board: Board | None, mistake: str) -> NoReturn:
    __tracebackhide__ = True  # pytest then points at the line in the test
    if board is not None and not _show(board):
        sentence += f"\n{board}"
    error = AssertionError(sentence + (f"\nMistake: {mistake}" if mistake else ""))
    # IPython would quote this function's own lines, which tell a student nothing.
    vars(error)["_render_traceback_"] = sentence.splitlines
    raise error from None


def _show(thing: object) -> bool:
    """Display it, if this is a notebook."""
    ipython = sys.modules.get("IPython")
    if not (ipython and ipython.get_ipython()):
        return False
    from IPython.display import display

    display(thing)  # type: ignore[no-untyped-call]
    return True

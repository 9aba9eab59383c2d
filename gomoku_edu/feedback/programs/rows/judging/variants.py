"""Is a program meant to play by other rules than k in a row? Then it is not accused."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.loading.searches import functions_of
from gomoku_edu.feedback.programs.loading.source import parsed
from gomoku_edu.feedback.programs.rows.driving.layouts import Listing
from gomoku_edu.feedback.programs.rows.game import RowGame, RowPosition, sides_of
from gomoku_edu.feedback.programs.rows.judging.exam import RowExam
from gomoku_edu.feedback.programs.rows.positions import SMALL

NODES = 200
_OTHER_GAMES = re.compile(
    r"mis[eè]re|notakto|(anti|reverse|inverse|wild|ultimate|numerical|infinite)[ _-]?t(ic|tt)"
    r"|toe[ _-]?tac|torus|toroidal|cylind|wraps?[ _-]?around|magic[ _-]?square|morris|and chaos"
    r"|\bpente\b|renju|connect[ _-]?(6|six)|pop[ _-]?out|house rule|give-?away|suicide"
    r"|(?-i:\bHex\b)|on purpose|deliberately|intentionally"
    r"|(line|row|three)\b[ \w,]{0,30}\b(loses|is the loser)|avoid[ \w]{0,20}(line|in a row)"
    r"|(no|without) diagonal|diagonals?( \w+){0,2} (not|don't|never) (a win|win|count)",
    re.IGNORECASE,
)
_COIN = re.compile(r"\b(random|rand|randint|randrange|uniform|gauss|normal|choices)\(|\bp=")
_CHANCE = re.compile("expect|monte|mcts|rollout|playout|average|chance", re.IGNORECASE)


def named_variant(loaded: Loaded) -> str:
    """Words in the program which say that it is meant to play otherwise. They only ever excuse."""
    searches = [each.name for each in functions_of(loaded.program).values() if each.is_search]
    found = _OTHER_GAMES.search("\n".join(loaded.program.sources.values()))
    words = [*filter(_CHANCE.search, searches), *_wrapping(loaded)]
    return found[0] if found else next(iter(words), "")


def tosses_a_coin(loaded: Loaded) -> bool:
    """To slip on purpose takes one. A choice among the best moves does not."""
    return any(map(_COIN.search, loaded.program.sources.values()))


def _wrapping(loaded: Loaded) -> Iterator[str]:
    """An index like `(col + step) % 7` joins the board's edges."""
    for file, text in loaded.program.sources.items():
        nodes = list(ast.walk(parsed(file, text)))
        tested = {node.left for node in nodes if isinstance(node, ast.Compare)}
        for node in nodes:
            match node:
                case ast.BinOp(ast.BinOp(step, ast.Add(), more), ast.Mod(), size):
                    is_fixed = ast.Constant in (type(step), type(more))  # as in (turn + 1) % 2
                    if node not in tested and not is_fixed and ast.unparse(size) != "2":
                        yield ast.unparse(node)


def is_usual(game: RowGame) -> bool:
    """Is it tic-tac-toe, Connect Four or gomoku?"""
    if game.gravity:
        return game.run == 4 and game.size >= 20
    return (game.rows, game.cols, game.run) == (3, 3, 3) or (game.run == 5 and game.size >= 64)


def is_own_game(exam: RowExam) -> bool:
    """The rules of a board that is not a usual one, or of bare numbers, are only our guess."""
    layout = exam.driver.table.layout
    return not is_usual(exam.game) or (isinstance(layout, Listing) and bool(layout.shape))


def has_other_rules(exam: RowExam, roots: list[RowPosition], is_guess: bool) -> bool:
    """Does its search stop where nobody has a line?

    On a usual board that is a slip, unless it also plays on from many lines, as it does when the
    cells are numbered in another order. To play on from most suggests a board of another size.
    """
    game, table = exam.game, exam.driver.table
    if game.size > SMALL and not is_own_game(exam):
        return False
    effort = exam.effort(0.3)
    in_time = takewhile(lambda _: effort.spent < 1, roots)
    searches = [exam.driver.observe(exam.loaded, root, NODES).nodes for root in in_time]
    deepest = max((node.ply for nodes in searches for node in nodes), default=0)
    stops, ignored = False, set[int]()
    for root, nodes in zip(roots, searches, strict=False):
        expanded = {str(node.board) for node in nodes if node.children}  # it may remember those
        for node in nodes[:-1]:
            own = sides_of(table.stones(node.board or {}))[
                :: -1 if (root.mover + node.ply) % 2 else 1
            ]
            lines = {line for line in game.lines for each in own if line & each == line}
            ignored |= lines if node.children else set()
            has_room = sum(own).bit_count() < game.size - 1 and node.ply < deepest
            is_open = has_room and not lines and not game.finishing(*own)  # it may look one ahead
            is_crowded = game.size > SMALL or all(line & sum(own) for line in game.lines)
            stops |= is_open and is_crowded and str(node.board) not in expanded
    if is_guess and len(ignored) > len(game.lines) / 2:
        return True
    return stops and (is_own_game(exam) or len(ignored) > 2)


def follows_one_move(exam: RowExam, roots: list[RowPosition]) -> bool:
    """A call may name a move, and ask for its score or for the reply to it."""
    driver, only = exam.driver, Counter[int]()
    for root in roots:
        seen = driver.observe(exam.loaded, root, 40)
        tops = (node for node in seen.nodes if not (node.parent and node.parent.ply))
        nodes = () if seen.answer.error else tops
        boards = (driver.table.stones(node.board or {}).items() for node in nodes)
        firsts = {cell for each in boards for cell, _ in each - root.stones.items()}
        only.update(firsts if len(firsts) == 1 < len(exam.game.legal_moves(root)) else ())
    cells = [cell for cell, count in only.items() if count > max(2, 0.7 * only.total())]
    return any(cell in root.moves for cell in cells for root in roots)

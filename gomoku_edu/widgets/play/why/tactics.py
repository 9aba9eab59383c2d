"""What a move does about wins and threats. The rules alone show it, whoever chose the move."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.widgets.board.grid_rules import GridRules
from gomoku_edu.widgets.play.moves import called, is_chance, winner_of
from gomoku_edu.widgets.play.why.threats import fours, lines_win, number_word, open_threes, threat


class Cause(NamedTuple):
    """A sentence about a move, and the cells along the line that it speaks of."""

    text: str
    cells: tuple[Location, ...] = ()


def urgent(position: Any, move: Any, rules: GridRules, name: str) -> Cause | None:
    """The win that this move takes, misses, stops, allows or makes sure of.

    >>> board = Board.from_moves("a1 e5 a2 e6 a3 e7 a4")
    >>> urgent(board, board.locate("a5"), GridRules(board), "a5").text
    "a5 blocks X's four (a1, a2, a3, a4), which would win there."
    """
    if lines_win(position):
        return _urgent_on_board(position, move, name)
    me, after = position.to_move, position.play(move)
    if after.is_over and winner_of(after) is me:
        return Cause(f"{name} wins at once.")
    if wins := _winning_moves(position):
        return Cause(f"{name} misses a win: {called(position, wins[0], rules)} wins at once.")
    if after.is_over and winner_of(after) is me.opponent:
        return Cause(f"{name} loses at once.")
    if after.to_move is not me and (wins := _winning_moves(after)):
        reply = called(after, wins[0], rules)
        return Cause(f"{name} lets {me.opponent} win at once, with {reply}.")
    others = [each for each in position.legal_moves() if each != move]
    if others and all(_lets_them_win(position, each) for each in others):
        return Cause(f"{name} is forced: any other move lets {me.opponent} win at once.")
    return None


def about_threes(board: Any, move: Any, name: str) -> Cause | None:
    """What a move that is not urgent does about the opponent's open threes, if there are any.

    >>> board = Board.from_moves("e5 a1 f5 a2 g5")
    >>> about_threes(board, board.locate("h5"), "h5").text
    "h5 stops X's open three (e5, f5, g5) from becoming an open four."
    """
    if not lines_win(board) or not (threes := open_threes(board, them := board.to_move.opponent)):
        return None
    after, size = board.play(move), board.win_length
    three, four = number_word(size - 2), number_word(size - 1)
    if wins := fours(after, board.to_move):
        win, stones = next(iter(wins.items()))
        text = f"{name} makes a {four}, so {them} must block at {board.move_name(win)}"
        return Cause(f"{text}, and cannot yet use the open {three}.", (*stones, win))
    if left := open_threes(after, them):
        gap, stones = next(iter(left.items()))
        text = f"{name} leaves {them} an open {three} ({_named(board, stones)})"
        return Cause(f"{text}: {board.move_name(gap)} makes it an open {four}.", (*stones, gap))
    stones = next(iter(threes.values()))
    text = f"{name} stops {them}'s open {three} ({_named(board, stones)})"
    return Cause(f"{text} from becoming an open {four}.", (*stones, move))


def meets_threes(board: Board, move: Location) -> bool:
    """Does the move leave the opponent no open three, or no time to use one?"""
    after, me = board.play(move), board.to_move
    return bool(fours(after, me)) or not open_threes(after, me.opponent)


def threat_made(board: Any, move: Any, name: str) -> Cause | None:
    made = lines_win(board) and threat(board.play(move), move)
    return Cause(f"{name} gives {board.to_move} {made}.") if made else None


def plain_cause(position: Any, move: Any, rules: GridRules, name: str) -> Cause | None:
    """The most pressing thing that can be said with no search."""
    return (
        urgent(position, move, rules, name)
        or about_threes(position, move, name)
        or threat_made(position, move, name)
    )


def _urgent_on_board(board: Board, move: Location, name: str) -> Cause | None:
    me, them, size = board.to_move, board.to_move.opponent, board.win_length
    four = number_word(size - 1) if 4 <= size <= 8 else "line"
    if move in (mine := fours(board, me)):
        return Cause(
            f"{name} wins at once, with {number_word(size)} in a row.", (*mine[move], move)
        )
    for win, stones in mine.items():
        return Cause(f"{name} misses a win: {board.move_name(win)} wins at once.", (*stones, win))
    theirs = fours(board, them)
    for win, stones in theirs.items():
        if win != move:
            text = f"does not stop {them}'s {four} ({_named(board, stones)})"
            text = f"blocks only one of {them}'s ways to win" if move in theirs else text
            return Cause(
                f"{name} {text}: {them} can win at {board.move_name(win)}.", (*stones, win)
            )
    if theirs:
        text = f"{name} blocks {them}'s {four} ({_named(board, theirs[move])})"
        return Cause(f"{text}, which would win there.", (*theirs[move], move))
    if len(wins := fours(after := board.play(move), me)) > 1:
        one, other, *_ = map(board.move_name, wins)
        text = f"{name} gives {me} {threat(after, move)}"
        return Cause(f"{text}, and {them} cannot block both {one} and {other}.")
    return None


def _named(board: Board, cells: Iterable[Location]) -> str:
    return ", ".join(map(board.move_name, sorted(cells, key=lambda cell: (cell.col, -cell.row))))


def _winning_moves(position: Any) -> list[Any]:
    """The first move with which the mover wins at once, or nothing."""
    for move in () if position.is_over or is_chance(position) else position.legal_moves():
        if (after := position.play(move)).is_over and winner_of(after) is position.to_move:
            return [move]
    return []


def _lets_them_win(position: Any, move: Any) -> bool:
    them, after = position.to_move.opponent, position.play(move)
    if after.is_over:
        return winner_of(after) is them
    return after.to_move is them and bool(_winning_moves(after))

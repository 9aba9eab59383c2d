"""Every claim about where a game was lost, against a solver that shares nothing with the engine."""

import random
from collections import Counter
from functools import cache

import pytest
from other_games import NoCentre

from gomoku_edu import Board, Record, SmartAI
from gomoku_edu.records import last_chance
from gomoku_edu.records.review import Review


class Solver:
    """Plain sets of cells. The defender tries every move."""

    def __init__(self, board):
        self.cells, self.lines = frozenset(board.locations), list(map(frozenset, board.lines))
        self.wins = cache(self.wins)

    def gaps(self, mine, theirs, most):
        open_lines = (line - mine for line in self.lines if line.isdisjoint(theirs))
        return [gap for gap in open_lines if len(gap) <= most]

    def wins(self, mine, theirs, moves):
        """Can the player to move force a win, with no more than so many moves of their own?"""
        gaps = self.gaps(mine, theirs, moves)
        if any(len(gap) == 1 for gap in gaps):
            return True
        # A cell in no line that could be filled in time can matter only as a block.
        tries = set().union(*self.gaps(theirs, mine, 1)) or set().union(*gaps)
        return moves > 1 and any(self.loses(theirs, mine | {each}, moves - 1) for each in tries)

    def loses(self, mine, theirs, moves):
        """Does the player to move lose, whatever they do, to so many moves of the other's?"""
        if self.gaps(mine, theirs, 1) or not self.threatens(theirs, mine, moves):
            return False
        likely = Counter(cell for gap in self.gaps(theirs, mine, 2) for cell in gap)
        replies = sorted(self.cells - mine - theirs, key=lambda cell: -likely[cell])
        return all(self.wins(theirs, mine | {reply}, moves) for reply in replies)

    def threatens(self, mine, theirs, moves):
        """If passing would do, so does any move: a stone is never worse than none."""
        return self.wins(mine, theirs, moves)


class NarrowSolver(Solver):
    """For long wins on a large board. Only the attacker's moves are narrowed, so a win is sure.

    Here `moves` counts only threats that are no fours.
    """

    def __init__(self, board):
        super().__init__(board)
        self.by_fours = cache(self.by_fours)

    def by_fours(self, mine, theirs):
        gaps, blocks = self.gaps(mine, theirs, 2), set().union(*self.gaps(theirs, mine, 1))
        if any(len(gap) == 1 for gap in gaps):
            return True
        for move in set().union(*gaps):
            threats = set().union(*(gap - {move} for gap in gaps if move in gap))
            if blocks <= {move} and (
                threats - {min(threats)} or self.by_fours(mine | {move}, theirs | threats)
            ):
                return True
        return False

    def wins(self, mine, theirs, moves):
        if self.by_fours(mine, theirs):
            return True
        if blocks := set().union(*self.gaps(theirs, mine, 1)):
            return self.loses(theirs, mine | {min(blocks)}, moves)
        tries = Counter(cell for gap in self.gaps(mine, theirs, 3) for cell in gap).most_common()
        return moves > 1 and any(self.loses(theirs, mine | {each}, moves - 1) for each, _ in tries)

    def threatens(self, mine, theirs, moves):
        return self.by_fours(mine, theirs)


def check(record, solver, deepest, opening=0, prover=None):
    """Test what was found, and return its verdict. The `prover` looks for wins up to `deepest`."""
    found = last_chance.last_chance(record._boards(), record.moves, opening)
    if found is None:
        assert not record.board.winner or len(record.moves) - 2 < opening
        return None
    board, said = found.board, str(found)
    assert found.number > opening and board.to_move is record.board.winner.opponent
    assert board == Record(record.start, record.moves[: found.number - 1]).board
    assert found.played == record.moves[found.number - 1] != found.better
    mine = frozenset(cell for cell, who in board.stones.items() if who is board.to_move)
    theirs = frozenset(board.stones) - mine
    depths, prover = range(1, deepest + 1), prover or solver
    if found.verdict == "already lost":
        assert found.number - 2 <= opening
        assert any(prover.loses(mine, theirs, depth) for depth in depths)
        return found.verdict
    assert any(prover.wins(theirs, mine | {found.played}, depth) for depth in depths)
    assert ("then win at once" in said) == solver.wins(theirs, mine | {found.played}, 1)
    if found.verdict == "held":
        assert not solver.wins(theirs, mine | {found.better}, last_chance.SURE_MOVES)
    if found.verdict == "won":
        at_once = any(line <= mine | {found.better} for line in solver.lines)
        assert ("won at once" in said) == at_once
        assert at_once or any(prover.loses(theirs, mine | {found.better}, d) for d in depths)
    return found.verdict


def every_game(board, moves=()):
    if board.is_over:
        yield moves
    for move in board.legal_moves():
        yield from every_game(board.play(move), (*moves, move))


def played(start, seed, depths):
    """A game between searches of these depths, with a random move now and then."""
    luck, board, moves = random.Random(seed), start, []
    chosen = [luck.choice(depths), luck.choice(depths)]
    while not board.is_over:
        if (depth := chosen[len(moves) % 2]) and luck.random() < 0.85:
            moves.append(SmartAI(board.to_move, depth).search(board).move)
        else:
            moves.append(luck.choice(board.legal_moves()))
        board = board.play(moves[-1])
    return Record(start, moves)


@pytest.mark.slow
@pytest.mark.parametrize("opening", ["a1 b1", "a1 c1", "a1 b2", "a1 c2", "a1 c3", "b1 a1",
    "b1 a2", "b1 b2", "b1 a3", "b1 b3", "b2 a1", "b2 b1"])  # fmt: skip
def test_every_game_of_tic_tac_toe_but_for_mirror_images(opening):
    start = Board(3, win_length=3)
    first, solver = Record(start, opening), Solver(start)
    games = every_game(first.board, first.moves)
    verdicts = {check(Record(start, moves), solver, 5) for moves in games}
    assert "held" in verdicts and "already lost" not in verdicts  # it is a draw at the start


@pytest.mark.parametrize(("size", "length"), [((2, 3), 2), ((1, 7), 3), ((2, 3), 3)])
def test_every_game_on_a_tiny_board(size, length):
    start = Board(size, win_length=length)
    solver = Solver(start)
    verdicts = {check(Record(start, moves), solver, 4) for moves in every_game(start)}
    assert verdicts - {None}


@pytest.mark.parametrize(("size", "length"), [(3, 3), ((3, 4), 3), (4, 3), (4, 4), ((4, 5), 4)])
@pytest.mark.parametrize("opening", [0, 2, 5])
def test_seeded_games_on_small_boards(size, length, opening):
    start = Board(size, win_length=length)
    solver = Solver(start)
    verdicts = {check(played(start, n, [0, 1, 2]), solver, 8, opening) for n in range(40)}
    assert verdicts - {None}


@pytest.mark.slow
def test_seeded_games_of_five_in_a_row():
    games = (played(Board(), seed, [1, 2, 3]) for seed in range(100))
    verdicts = [check(game, Solver(Board()), 7, prover=NarrowSolver(Board())) for game in games]
    assert verdicts.count("held") > 50 and "won" in verdicts


@pytest.mark.parametrize("nodes", [0, 3, 10, 30])
def test_a_search_that_is_cut_short_claims_less_but_nothing_false(nodes, monkeypatch):
    monkeypatch.setattr(last_chance, "MOST_NODES", nodes)
    start = Board((4, 5), win_length=4)
    solver = Solver(start)
    assert "unknown" in {check(played(start, n, [0, 1]), solver, 8) for n in range(60)}


def test_a_move_of_the_opening_is_never_blamed():
    game = Record(Board(3, win_length=3), "b2 b1 c1 a3 c3 c2 a1")
    found = [last_chance.last_chance(game._boards(), game.moves, given) for given in (1, 2, 4, 6)]
    assert [each and (each.number, each.verdict) for each in found] == [
        (2, "held"), (4, "already lost"), (6, "already lost"), None,
    ]  # fmt: skip
    assert "played" not in str(found[1])


def test_an_open_three_is_to_blame_and_not_the_block_that_came_too_late():
    found = Review(Record(Board(), "d5 a1 e5 a9 f5 i1 g5 h5 c5")).last_chance
    assert (found.number, found.verdict) == (6, "held")
    assert found.board.move_name(found.better) in ("c5", "g5")


def test_a_board_with_its_own_rules_gets_no_claim():
    assert Review(Record(NoCentre(), "a1 b1 a2 b2 a3 b3 a4 i9 a5")).last_chance is None


def test_replay_marks_the_move_even_if_its_chart_shows_no_change():
    review = Review(Record(Board(3, win_length=3), "b2 b1 c1 a3 c3 c2 a1"), depth=2)
    assert review.turning_points() == {}
    review.finish()
    assert "O played b1, and X could then force a win" in review.turning_points()[2]

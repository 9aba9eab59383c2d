"""What a release promises, read from the package that is imported.

Each release's answers are in data/release-N. Add entries here, but never change what one gives.
"""

import inspect
import zlib
from math import inf
from pathlib import Path

from other_games import ConnectFour

import gomoku_edu as g
from gomoku_edu.course import assignments
from gomoku_edu.feedback.programs.reference.comparing import learn


def a_search():
    return g.trace(g.alphabeta, g.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))


def from_zero(tree):
    """A wrong minimax: its best value starts at 0."""
    if tree.is_over:
        return tree.utility(g.Player.X)
    best = 0
    for move in tree.legal_moves():
        value = from_zero(tree.play(move))
        best = max(best, value) if tree.to_move is g.Player.X else min(best, value)
    return best


def a_tournament(**options):
    bots = {"first": g.DumbAI, "any": g.RandomAI}
    options = options if "board" in options else {"size": 5, "win_length": 3} | options
    return g.tournament(bots, workers=1, progress=False, **options)


def a_ladder():
    return g.ladder(g.DumbAI, total_seconds=1e-9, progress=False)  # no time for a game


# One of each kind of object whose members the manual lists.
SUBJECTS = {
    "gomoku_edu": lambda: g,
    "assignments": lambda: assignments,
    "Board": g.Board,
    "Controller": lambda: g.DumbAI(g.Player.X),
    "ExpertAI": lambda: g.ExpertAI(g.Player.X),
    "Game": g.Game,
    "GameListener": lambda: g.GameListener,
    "Limits": g.Limits,
    "Location": lambda: g.Location(0, 0),
    "MonteCarloAI": lambda: g.MonteCarloAI(g.Player.X),
    "Node": lambda: a_search().root,
    "Player": lambda: g.Player.X,
    "Record": lambda: g.Record(g.Board(), "e5"),
    "Report": lambda: g.check_moves(lambda board: []),
    "SearchHooks": g.SearchHooks,
    "SearchResult": lambda: a_search().result,
    "SmartAI": lambda: g.SmartAI(g.Player.X),
    "Trace": a_search,
    "Trace.findings": lambda: g.trace(from_zero, g.Tree([[3, -9], [2, 4, 6], [-7, 5]])).findings[0],
    "Tree": lambda: g.Tree([1, 2]),
    "WatchedTree": lambda: assignments.WatchedTree(g.Tree([1, 2])),
    "bar_chart()": lambda: g.bar_chart(["a"], [1], "x", "y"),
    "check_exercise()": lambda: g.check_exercise("3.2", ...),
    "compare()": lambda: g.compare(a_search(), a_search()),
    "draw_board()": lambda: g.draw_board(g.Board()),
    "draw_map()": lambda: g.draw_map(a_search()),
    "draw_tree()": lambda: g.draw_tree(a_search()),
    "exam()": lambda: g.exam(1),
    "explore()": lambda: g.explore(a_search()),
    "frames()": lambda: g.frames(a_search()),
    "heuristic_lab()": g.heuristic_lab,
    "ladder()": a_ladder,
    "ladder().rungs": lambda: a_ladder().rungs[0],
    "mcts()": lambda: g.mcts(g.Tree([1, 2]), 2),
    "play()": g.play,
    "practice()": g.practice,
    "practice().check()": lambda: g.practice().check(),
    "pruning_lab()": lambda: g.pruning_lab(depth=1),
    "replay()": lambda: g.replay(g.Record(g.Board(), "e5"), depth=2),
    "tournament()": lambda: a_tournament(openings=1),
    "tournament().games": lambda: a_tournament(openings=1).games[0],
    "tournament().standings": lambda: a_tournament(openings=1).standings[0],
}


def parameters(member):
    """The name, kind and default of each parameter, or None for what is not called."""
    if not (inspect.isroutine(member) or inspect.isclass(member)):
        return None
    try:
        found = inspect.signature(member).parameters.values()
    except ValueError:  # an exception class
        return None
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def nested(tree):
    if tree.is_over:
        return tree.utility(g.Player.X)
    if outcomes := tree.outcomes():
        return {"chance": [[float(share), nested(tree.play(move))] for share, move in outcomes]}
    return [nested(tree.play(move)) for move in tree.legal_moves()]


def stones(board):
    return " ".join(sorted(f"{p.name}{board.move_name(at)}" for at, p in board.stones.items()))


def random_game(seed):
    game = g.Game(g.Board(5, win_length=4))
    game.add_listener(g.RandomAI(g.Player.X, seed=seed))
    game.add_listener(g.RandomAI(g.Player.O, seed=seed + 1))
    return " ".join(map(game.board.move_name, game.moves))


def new_trees(seed):
    sheet = g.practice(seed=seed)
    return [nested(sheet.new_tree() or sheet.tree) for _ in range(3)]


def games(result):
    return [" ".join(map(str, game.moves)) for game in result.games]


def digest(text):
    return f"{zlib.crc32(text.encode()):x}"


def move_name(position, move):
    return position.move_name(move) if isinstance(position, g.Board) else str(move)


def sampled(result):
    """Wins are rounded, as Python 3.12 began to add floats more exactly."""
    wins = [round(each, 6) for each in result.wins.values()]
    return f"{move_name(result.position, result.move)} {list(result.visits.values())} {wins}"


def first_or_last(position, dice):
    moves = position.legal_moves()
    return moves[0] if dice.random() < 0.5 else moves[-1]


def with_roles(tree):
    """Its leaves, and the roles down its first branch."""
    node, roles = tree, []
    while not node.is_over:
        roles.append(node.role)
        node = node.play(node.legal_moves()[0])
    return [" ".join(roles), nested(tree)]


def named_bots(*names, **options):
    """With so much time, no search is cut short."""
    played = g.tournament(names, openings=1, seconds=600, workers=1, progress=False, **options)
    return [" ".join(move_name(game.start, move) for move in game.moves) for game in played.games]


def answer_key(name):
    """What `--from` asks of each function. The seed is the course's secret, and the name."""
    solution = Path(__file__).parents[1] / "data/release-1.2/solutions" / f"{name}.txt"
    *_, key = learn(solution, "", f"a sample secret {name}")
    asked = {task.name: [case.text for case in task.cases] for task in key.tasks}
    return {function: [len(texts), digest("\n".join(texts))] for function, texts in asked.items()}


DICE = g.Tree([g.Chance([(0.5, [1, 2]), (0.5, [3, 4])]), g.Chance([(0.25, [5, 6]), (0.75, 7)])])
EXAMS = [{}, {"depth": 2, "branching": 3}, {"branching": [3, 2, 2], "cutoff": ">"}, {"pruned": 3}]
EXAMS += [{"depth": 4, "branching": 2, "root": "min"}, {"pruning": False}, {"like": DICE}]
EXAMS += [{"like": g.Tree([[3, 12, 8], [2, [4, 1]], [14, 5, 2]])}]
SHAPES = [{}, {"depth": 2, "branching": 3, "pruning": False}, {"depth": 3, "branching": 2}]
SHAPES += [{"depth": 4}, {"depth": 1}, {"depth": 2, "branching": 4, "cutoff": ">"}]
IDS = ["student-001", "ab1234", "Émile", "7"]
SMALL = g.Board.from_moves("b2 a1", size=4, win_length=3)
OPENING = g.Board.from_moves("e5 d4")
SAMPLINGS = [(SMALL, {}), (SMALL, {"exploration": 0.5, "playout": first_or_last})]
SAMPLINGS += [(OPENING, {"moves": g.adjacent_moves}), (ConnectFour(), {}), (DICE, {})]
ROLES = [("max", "min", "min"), ("min", "max", "max"), ("max", "chance", "min")]
WITH_ROLES = [g.Tree([[[3, 9], [5, 8]], [[2, 7], [6, 1]]], roles=roles) for roles in ROLES]
SEEDED = {
    "practice": lambda: [
        nested(g.practice(seed=seed, **shape).tree) for shape in SHAPES for seed in (1, 7, "week 3")
    ],
    "personal_seed": lambda: [assignments.personal_seed(who, "label") for who in IDS],
    "personal_tree": lambda: [nested(assignments.personal_tree(who, "label")) for who in IDS],
    "personal_board": lambda: [stones(assignments.personal_board(who, "label")) for who in IDS],
    "hidden_seed": lambda: [assignments.hidden_seed(label) for label in ("a", "b")],
    "urgent_boards": lambda: [[stones(b), move] for b, move in assignments.urgent_boards(5, 6)],
    "RandomAI": lambda: [random_game(seed) for seed in range(3)],
    "tournament": lambda: [
        " ".join(map(game.start.move_name, game.moves))
        for game in a_tournament(openings=2, seed=3).games
    ],
    "practice, new trees": lambda: [new_trees(3), nested(g.practice(seed=("week 3", 12)).tree)],
    "exam": lambda: [
        list(map(nested, g.exam(4, seed=seed, **shape).trees))
        for shape in EXAMS
        for seed in (1, "resit")
    ],
    "personal_tree, edition 2": lambda: [
        nested(assignments.personal_tree(who, "label", edition=2)) for who in IDS
    ],
    "tournament, 9x9": lambda: games(a_tournament(board=g.Board(), openings=2, seed=1)),
    "tournament, other games": lambda: [
        games(a_tournament(board=start, openings=1, seed=5)) for start in (ConnectFour(), DICE)
    ],
    "mcts": lambda: [
        sampled(g.mcts(start, 150, seed=seed, **options))
        for start, options in SAMPLINGS
        for seed in (1, "week 3")
    ],
    # The tuned search has dice of its own. Another game, or a playout, gets the readable one.
    "MonteCarloAI": lambda: [
        sampled(g.MonteCarloAI(g.Player.X, 150, seed=seed, **options).search(start))
        for start, options in SAMPLINGS
        for seed in (1, "week 3")
    ],
    "tournament, named bots": lambda: [
        named_bots("RandomAI", "SmartAI:depth=2", "MonteCarloAI:40", size=6, win_length=4, seed=2),
        named_bots("DumbAI", "MonteCarloAI:iterations=20", board=ConnectFour(), seed=2),
    ],
    "exam, roles": lambda: [
        list(map(with_roles, g.exam(3, seed=seed, like=tree).trees))
        for tree in WITH_ROLES
        for seed in (1, "resit")
    ],
    "personal_rows": lambda: [stones(assignments.personal_rows(who, "label")) for who in IDS],
    "personal_unknowns": lambda: [assignments.personal_unknowns(who, "label") for who in IDS],
    "sample_games": lambda: [
        [game.board.rows, game.board.cols, *map(game.board.move_name, game.moves)]
        for game in assignments.sample_games(5, 6)
    ],
    "sample_trees": lambda: [
        [*with_roles(tree), *map(tree.move_name, tree.legal_moves())]
        for options in ({}, {"highest": 5, "points": True})
        for tree in assignments.sample_trees(5, 3, **options)
    ],
}


def right_answers(note):
    """A right function for each check, which first notes what it was asked."""

    def moves(board):
        note(board)
        near = {(r + i, c + j) for r, c in board.stones for i in (-1, 0, 1) for j in (-1, 0, 1)}
        near = near or {(board.rows // 2, board.cols // 2)}
        return [cell for cell in board.legal_moves() if cell in near]

    def estimate(board, me):
        note(board)
        marks = [[board[cell] for cell in line] for line in board.lines]
        return sum(
            sign * (10 ** line.count(player) // 10)
            for line in marks
            for sign, player in ((1, me), (-1, me.opponent))
            if player.opponent not in line
        )

    def value(board, depth, me, alpha, beta):
        if board.is_over or depth == 0:
            return board.utility(me) if board.is_over else g.line_estimate(board, me)
        mine = board.to_move is me
        best = -inf if mine else inf
        for move in g.adjacent_moves(board):
            child = value(board.play(move), depth - 1, me, alpha, beta)
            best = max(best, child) if mine else min(best, child)
            alpha, beta = (max(alpha, best), beta) if mine else (alpha, min(beta, best))
            if alpha >= beta:
                break
        return best

    def search(board, depth, me, alpha=-inf, beta=inf):
        note(board, depth, me)
        return value(board, depth, me, alpha, beta)

    def average(tree, me):
        if tree.is_over:
            return tree.utility(me)
        if tree.outcomes():
            return sum(share * average(tree.play(move), me) for share, move in tree.outcomes())
        values = [average(tree.play(move), me) for move in tree.legal_moves()]
        return max(values) if tree.to_move is me else min(values)

    def expectimax(tree, depth, me):
        note(tree)
        return average(tree, me)

    return {
        "check_moves": moves,
        "check_estimate": estimate,
        "check_minimax": search,
        "check_alphabeta": search,
        "check_expectimax": expectimax,
    }


def questions(check, seed, folder):
    """A short hash of each question that a check puts to a right answer, in another process."""
    path = str(folder / f"{check}-{seed}.txt")

    def note(position, *more):
        text = f"{position}" if isinstance(position, g.Board) else position.description
        with open(path, "a") as file:  # noqa: PTH123
            print(f"{zlib.crc32(f'{text} {more}'.encode()):x}", file=file)

    report = getattr(g, check)(right_answers(note)[check], seed=seed, seconds=60)
    assert report.passed, report
    return set(Path(path).read_text().split())


def trace_contents(searched):
    """All that the manual lets a user read from a trace, as JSON would hold it."""
    whole = ["algorithm", "depth", "steps", "truncated", "message", "result", "error"]
    each = ["move_name", "position", "grid", "probability", "role", "value", "score", "bound"]
    each += ["alpha", "beta", "reason", "skipped", "path"]
    found = ["step", "line", "rule", "sentence"]
    return {
        "trace": {name: str(getattr(searched, name)) for name in whole},
        "nodes": [" | ".join(str(getattr(node, name)) for name in each) for node in searched],
        "findings": [[getattr(f, name) for name in found] for f in searched.findings],
    }


def counts(searched):
    """What a Monte Carlo search's trace holds besides."""
    found = [f"{node.wins} of {node.visits}" for node in searched if node.visits]
    return {"counts": found} if found else {}


def players(path):
    """The depth, and each side's player with its options, when `play` resumes a game."""
    chosen = g.play(path)._players
    names = ["depth", "weights", "algorithm", "ordering", "table", "seconds", "iterations"]
    names += ["exploration", "seed"]
    return {"depth": chosen.depth} | {
        side.name: ai
        and {"player": type(ai).__name__, "adjacent": vars(ai).get("moves") is g.adjacent_moves}
        | {name: str(getattr(ai, name)) for name in names if hasattr(ai, name)}
        for side, ai in chosen.ais.items()
    }


def game_contents(record):
    start = record.start
    return [str(start), start.win_length, list(map(start.move_name, record.moves)), [*record.names]]

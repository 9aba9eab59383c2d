"""Wrong answers to the exercises of lessons 10 and 11, with words that each verdict must hold."""

UCB = "def ucb(w, n, N):\n    return {} if n else {}"
RIGHT_UCB = "w / n + 1.4 * sqrt(log(N) / n)"
SELECT = "def select_child(node):\n    return {}(node.children, key=lambda c: {})"
MAX_OR_MIN = "(max if node.board.to_move is X else min)"
BACK_UP = """
def back_up(node, winner):
    first = node.board.to_move.opponent
    while {}:
        node.visits += 1
        node.wins += {} if winner is None else winner is {}
        node = node.parent
"""
MOVED = "node.board.to_move.opponent"
FINAL = "def final_move(root):\n    return max(root.children, key=lambda c: {}){}"
ACCURACY = """
def accuracy(weights, examples):
    examples = {1}
    return sum((weighted_sum(weights, c) {0}) == (r == 1) for c, r in examples) / len(examples)
"""

DECIDED = "[each for each in examples if each[1] != 0.5]"

WRONG = {
    "10.1": [
        ("scores = dict(A=0.75, B=0.5, C=0)", "win rate alone"),
        ("scores = dict(A=1.21, B=1.15, C=1.13)", "base 10"),
        ("scores = dict(A=1.45, B=1.49, C=0)", "again at C"),
    ],
    "10.2": [
        (f"def ucb(w, n, N): return {RIGHT_UCB}", "An unvisited child must come"),
        (UCB.format(RIGHT_UCB, 0), "An unvisited child must come"),
        (UCB.format("w / n + 1.4 * sqrt(log(n) / n)", "inf"), "the parent's count"),
        (UCB.format("w / n + 1.4 * sqrt(log(n) / N)", "inf"), "changed places"),
        (UCB.format("w + 1.4 * sqrt(log(N) / n)", "inf"), "not the win rate"),
        (UCB.format("w / n + 7", "inf"), "!It "),
    ],
    "10.3": [
        (SELECT.format("max", "ucb(c.visits - c.wins, c.visits, node.visits)"), "wrong player"),
        (SELECT.format(MAX_OR_MIN, "ucb(c.wins, c.visits, node.visits)"),
         "On O's turn it takes the lowest"),
        (SELECT.format("max", "ucb(c.wins, c.visits, c.visits)"), "own visits as the parent's"),
        (SELECT.format("max", "ucb(c.wins, c.visits, len(node.children))"), "number of children"),
        (SELECT.format("max", "c.visits and ucb(c.wins, c.visits, node.visits)"), "unvisited"),
        (SELECT.format("max", "c.wins / c.visits"), "never explores"),
        (SELECT.format("max", "ucb(c.wins, c.visits, (node.parent or node).visits)"),
         "from `node.parent`"),
        (SELECT.format("max", "(ucb(c.wins, c.visits, node.visits), c)"), "two children tie"),
        ("def select_child(node): return node.children[0].children[0]", "grandchild"),
        ("def select_child(node): return node.children.pop()", "Leave them all"),
    ],
    "10.4": [
        (BACK_UP.format("node", 0.5, "node.board.to_move"), "wrong player"),
        (BACK_UP.format("node", 0.5, "first"), "players take turns"),
        (BACK_UP.format("node", 0.5, "X"), "X's reward"),
        (BACK_UP.format("node", 0, MOVED), "half a win"),
        (BACK_UP.format("node.parent", 0.5, MOVED), "stops before the root"),
    ],
    "10.5": [
        (FINAL.format("ucb(c.wins, c.visits, root.visits)", ".move"), "chooses by UCB"),
        ("def final_move(root): return select_child(root).move", "chooses by UCB"),
        (FINAL.format("c.wins / c.visits", ".move"), "lucky games"),
        (FINAL.format("(c.visits, c)", ".move"), "two children tie"),
        (FINAL.format("c.visits", ""), "Return its `move`"),
    ],
    "11.1": [("after_one_step = [0.3, -0.1, 0.05, 0]", "which is negative")],
    "11.2": [
        (ACCURACY.format("> 0", "examples"), "Leave the draws out"),
        (ACCURACY.format("> 0.5", DECIDED), "compare it with 0"),
        (ACCURACY.format(">= 0", DECIDED), "not positive"),
    ],
    "11.3": [("games_needed = 50", "14.1%")],
}  # fmt: skip

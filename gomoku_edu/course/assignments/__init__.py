"""The four assignments, and the helpers that their questions use.

The notebooks are in source/. They hold the solutions and the hidden tests. Students
have these helpers, so none of them may work out the answer to a question.
"""

from gomoku_edu.course.assignments.questions import (
    expect,
    expect_cells,
    expect_move,
    expect_pass,
    expect_personal,
    expect_same,
    personal_board,
    personal_rows,
    sample_games,
    score_nodes,
    urgent_boards,
)
from gomoku_edu.course.assignments.seeds import hidden_seed, personal_seed
from gomoku_edu.course.assignments.trees import (
    WatchedTree,
    draw_unknowns,
    personal_tree,
    personal_unknowns,
    sample_trees,
)

__all__ = [
    "WatchedTree", "draw_unknowns", "expect", "expect_cells", "expect_move", "expect_pass",
    "expect_personal", "expect_same", "hidden_seed", "personal_board", "personal_rows",
    "personal_seed", "personal_tree", "personal_unknowns", "sample_games", "sample_trees",
    "score_nodes", "urgent_boards",
]  # fmt: skip

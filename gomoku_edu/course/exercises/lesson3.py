"""The exercises of lesson 3: minimax."""

from typing import Any

from gomoku_edu.course.exercises.checking import Check
from gomoku_edu.course.exercises.guard import need_function
from gomoku_edu.feedback.checks import check_minimax
from gomoku_edu.feedback.report import Report
from gomoku_edu.search.tree import Tree


def my_minimax(answer: Any) -> Report:
    return check_minimax(need_function(answer), positions=[Tree([[4, 9], [6, 5]])], depths=[None])


EXERCISES: dict[str, Check] = {"3.2": my_minimax}

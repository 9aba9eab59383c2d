"""A round robin of bots, each in a process of its own."""

from gomoku_edu.course.tournament.round_robin import tournament

__all__ = ["tournament"]

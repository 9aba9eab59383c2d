"""A round robin of bots, each in a process of its own."""

from gomoku_edu.course.tournament.round_robin import run_tournament_command, tournament

__all__ = ["run_tournament_command", "tournament"]

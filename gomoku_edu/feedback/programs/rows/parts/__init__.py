"""Calling the helpers of a search alone: the winner, the moves, and making and undoing one."""

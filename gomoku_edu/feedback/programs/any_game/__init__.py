"""Judging a search in a game that we do not know, by its own moves and its own leaves."""

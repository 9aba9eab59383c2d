"""Comparing a program with an instructor's own, function by function, in any game."""

"""A Monte Carlo search, recorded: its tree, and each iteration as a few steps."""

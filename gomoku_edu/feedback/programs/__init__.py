"""Checking a whole program that knows nothing of this package: `check_program`."""

"""Checks of a student's code, and the diagnosis of its mistakes."""

"""Recorded searches as plain data, and their narration."""

"""The textbook searches, which work on any game."""

"""The web pages of a saved tournament: the cross table, each bot, and each game."""

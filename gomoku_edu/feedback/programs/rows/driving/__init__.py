"""Learning where a program keeps its board, and writing other positions there."""

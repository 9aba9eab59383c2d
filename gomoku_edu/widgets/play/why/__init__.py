"""The answer to "Why this move?": the values, the words and the pictures."""

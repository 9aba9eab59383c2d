"""Mistakes that students make in lessons 1 to 4, each with words that its verdict must hold."""

WRONG = {}

"""The parts of `gomoku-edu export`: running a notebook, and making HTML of it."""

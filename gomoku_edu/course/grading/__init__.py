"""Grading a class: `gomoku-edu grade`. Start reading at batch.py."""

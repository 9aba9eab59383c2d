"""Judging a program that plays k in a row, in its own representation."""

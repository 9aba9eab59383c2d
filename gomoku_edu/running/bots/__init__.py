"""Bots under the supervisor: students' files, our own players, and engines in any language."""

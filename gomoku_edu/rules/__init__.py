"""The rules of five-in-a-row: players, cells, boards and games."""

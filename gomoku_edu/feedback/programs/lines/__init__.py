"""Finding the function and the line at fault, by trying edits on a whole program."""

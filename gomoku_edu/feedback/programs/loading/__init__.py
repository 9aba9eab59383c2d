"""Running a stranger's file without its game loop, and finding a way to call its search."""

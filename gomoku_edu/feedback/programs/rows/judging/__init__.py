"""Reading a program's answers, and holding them against the solver."""

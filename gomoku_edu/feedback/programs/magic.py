"""`%%check_program`. Importing the package in a notebook loads this file, so it imports little."""

from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand


def register(shell: Any) -> None:
    @no_var_expand  # braces in a call are Python's own
    def check_program(call: str, cell: str) -> object:
        """%%check_program [CALL]

        Check the program in this cell. CALL is one example of asking it for a move, such as
        best_move(board). The cell is not run in the notebook, so it defines nothing there.
        """
        from gomoku_edu.feedback.programs.check import check_from

        # IPython drops the blank lines above the magic, but the student sees them numbered.
        above, _, below = shell.history_manager.input_hist_raw[-1].partition("%%check_program")
        skipped = above.count("\n") if below and not above.strip() else 0
        return check_from("cell", "\n" * (skipped + 1) + cell, call)

    def not_first(line: str) -> None:
        raise UsageError("%%check_program must be the first line of its cell, above any comment.")

    shell.register_magic_function(check_program, "cell")
    shell.register_magic_function(not_first, "line", "%check_program")

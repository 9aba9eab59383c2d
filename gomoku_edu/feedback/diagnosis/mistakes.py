"""Every mistake that a check can name: its id, which never changes, a title, and advice.

The advice says where to look. It never gives the solution.
"""

import re
from typing import NamedTuple


class Mistake(NamedTuple):
    title: str
    advice: str


_TABLE = """
not-attempted | Not attempted yet
    Replace the placeholder with your own code, run that cell, and check again.
signature | The wrong parameters
    Give the function exactly the parameters that the exercise asks for, in that order.
exception | It stops with an error
    To see the error again, try the call below in a cell of your own.
timeout | Too slow, or an endless loop
    Check that every loop can end, and that no work is repeated needlessly.
endless-recursion | Recursion that never ends
    Each call must be on a smaller problem than the last, and the case that stops the recursion
    must be tested first.
memory | Too much memory
    Look for a list or a dict that grows without end.
output-flood | A flood of printing
    Take out the print calls, and check that the loop around them can end.
exit | The code ends Python
    Give the answer back with `return`. Do not call exit() or quit().
asks-for-input | The code waits for typing
    Nobody can type during a check. Use only the arguments.
cannot-copy | The code cannot be copied for checking
    A check runs a copy of your code in a second Python. Widgets, generators and connections
    cannot go with it, so do not use one that was made outside the function.
returns-none | Nothing is returned
    Is a `return` missing? Every path through the function needs one. Printing is not returning.
not-a-number | The answer is not a number
    Return the value alone: not a move, a pair or a list.
not-moves | The answer is not a list of moves
    Return a list (or a set, or a generator) of moves such as Location(4, 4), (4, 4) or "e5".
calls-library | The library does the work
    The exercise is to write this yourself. Use the library's own answer only to compare with.
stale-memory | Something is remembered from an earlier call
    One call's answer depends on the calls before it. Look for a global variable, a default argument
    that changes, or a cache whose key leaves out something that the answer depends on.
fixed-size | Only one size of board works
    It is right on every 9×9 board. Use board.rows and board.cols, each in its own place.
illegal-move | A move that is not legal
    Choose only from position.legal_moves().
off-the-board | Cells off the board
    A cell on an edge has fewer neighbours. Check the row and the column of each one.
taken-cells | Taken cells are listed
    A move must be an empty cell.
duplicate-moves | A move is listed more than once
    A cell that touches several stones is still one move. Each repeat is searched all over again.
empty-board | The empty board is not handled
    With no stones, nothing touches a stone. The only move then is the centre,
    (rows // 2, cols // 2).
four-neighbours | Four neighbours in place of eight
    Cells that touch at a corner are neighbours too: look along the diagonals.
missed-neighbour | Some of the eight neighbours are missed
    List the directions that you look in. Remember that range(a, b) stops before b.
every-empty-cell | Every empty cell is listed
    Keep only the cells that are near a stone.
wrong-radius | The wrong distance from a stone
    Count how many steps from a stone your cells can be.
one-players-stones | Only one player's stones count
    A move is worth trying next to any stone, X or O.
rows-and-columns-swapped | Rows and columns are swapped
    A move is (row, col), with the row first.
edge-missed | An edge of the board is missed
    Check where each range starts and stops. The first and last rows and columns count too.
wraps-at-edge | Wrapping at an edge of the board
    Lines and neighbours stop at the edge; they do not wrap round to the other side. In Python,
    an index of -1 means the last item.
missed-diagonal | A missed diagonal
    Lines run in four directions: across, down, and along both diagonals.
missed-direction | Rows or columns are missed
    Lines run in four directions, and two of them are across and down.
blocked-lines-counted | Blocked lines are counted
    A line that holds a mark of the opponent's can never be won, so it scores nothing.
lines-counted-twice | Every line is counted twice
    A line read backwards is the same line.
short-lines-counted | Lines that run off the board are counted
    A line needs all of its cells on the board.
opponent-ignored | The opponent's score is not subtracted
    What is good for the opponent is bad for `me`.
wrong-weights | The lines are right, but their scores are not
    A winnable line scores 0, 1, 10, 100 or 1000 for 0, 1, 2, 3 or 4 marks.
estimate-wrong-player | The estimate is taken for the wrong player
    Every value is for `me`, whoever is to move. High must mean good for `me`.
utility-wrong-player | A finished game is scored for the wrong player
    A win for `me` is the highest value and a loss the lowest, whoever moved last.
depth-off-by-one | The depth is off by one
    Depth counts the plies still to play. At depth 0 no move is tried; at depth 1, one ply is.
depth-never-runs-out | The depth never runs out
    Each ply uses up one unit of depth, and the search stops when none is left.
turn-never-returns | The turn never returns to MAX
    After MIN moves, it is MAX's turn again. Check what the MIN branch calls, and with what.
turn-stuck | The turn does not alternate
    MAX and MIN take turns. Check what each branch calls next, and with what.
never-minimises | The opponent never minimises
    On the opponent's turn, the value is the smallest of the children's: they play against you.
max-min-swapped | MAX and MIN are swapped
    `me` wants the largest value, and the opponent the smallest.
me-as-turn | `me` is read as whose turn it is
    `me` says whose score the value is, and may not be the player to move. The position's
    `to_move` says whose turn it is.
x-always-max | X is always taken as MAX
    MAX is whoever `me` is, and that can be O.
finished-game-estimated | A finished game is estimated
    A finished game has an exact value, its utility, even when the depth is used up too. See
    which value your code returns there.
game-over-missed | The end of the game is not noticed
    A game can end after any move, in a win or in a draw. No move follows that.
win-not-infinite | A win or a loss is not worth ±∞
    Use the position's utility, so that no other score can outweigh a real result.
draw-not-zero | A draw is scored as a win or a loss
    A full board with no winner is worth 0.
best-starts-at-zero | The best value starts at 0
    Every move may be worse than 0. Start from a value that any move can beat.
best-starts-finite | The best value starts at an ordinary number
    A lost position is worse than any number, however large. Start from an infinity.
return-inside-loop | A return inside the loop
    The function returns after its first move, so the others are never tried. Check the
    indentation of the `return` or `break`.
last-move-wins | The last move's value is returned, not the best
    Keep the best value so far through the whole loop, and return that.
move-not-played | The move is never played
    A position never changes. `play` returns a new one, and that is the one to search.
wrong-moves | The wrong moves are searched
    It searches moves that this exercise leaves out. Check where your list of moves comes from.
alpha-beta-swapped | α and β are swapped
    α (alpha) is what MAX is already sure of, and only MAX raises it; β (beta) is MIN's. Check
    their order in each call, each update and the test for a cutoff.
window-not-negated | α and β are not turned round for the other player
    In negamax the child sees every value negated, and so the window too.
window-not-passed | α and β are not passed down
    A child can only cut off if it is given the current alpha and beta.
window-never-narrows | α or β never changes
    When MAX finds a better move, α must rise; when MIN does, β must fall. The next child needs
    the new bound.
no-cutoff | Nothing is ever cut off
    α and β are kept up to date, but the loop never stops early when they cross.
one-sided-pruning | Only one player ever cuts off
    MAX and MIN both update a bound, and both stop early. Compare your two branches.
brackets-added | Brackets after something that is not a function
    `is_over`, `to_move`, `winner` and `opponent` are plain values. Only methods, such as
    `legal_moves()` and `play(move)`, take brackets.
brackets-missing | A method is named, but not called
    Without its brackets, `legal_moves` is the method itself, and not the list that it gives.
board-overwritten | The position is replaced inside the loop
    Every move is tried from the same position. Give the child a name of its own, or hand it
    straight to the next call.
changed-in-loop | A parameter is changed inside the loop
    Every move starts from the same values. Work out the child's in the call, and leave this
    call's own as they are.
global-position | A global position is used in place of the parameter
    A variable that another cell set is the same in every call. Each call must look at the
    position that it was given.
calls-old-function | It still calls the function that it was copied from
    So only the first ply is searched by your new code. A recursive function calls itself.
arguments-swapped | Arguments are passed in the wrong order
    Hold the call against the `def` line, one argument at a time.
value-and-move-mixed | A value and a move are mixed up
    Every `return` of one function must have the same shape, and each caller must take the value
    out of it from the right place.
not-a-pair | The answer is not a pair
    Return (value, move) on every path. Where no move is made, the move is None.
wrong-move | The move is not one of the best
    Keep the move together with the best value, and return this position's move, not a child's.
    When every move loses, one must still be chosen.
fixed-depth | The depth is fixed in the code
    It searches equally far whatever `depth` is. Use the parameter, not a number.
depth-miscounted | The depth is counted wrongly
    Each ply uses up exactly one unit of depth, whoever moves, and the search stops at none.
unfinished-game-scored | An unfinished game is scored as if it were over
    Only a finished game has a utility. Any other position must get its value in another way.
wrong-estimate | A leaf is not given its estimate
    When the depth is used up and the game is not over, the value is the exercise's estimate.
wrong-utility | A finished game is given the wrong value
    Go through the three endings in turn: `me` has won, `me` has lost, and a draw.
never-maximises | The largest value is never taken
    On `me`'s turn, the value is the largest of the children's.
root-calls-own-side | The root hands its children to its own side
    After the root's move it is the other player's turn. Check what the root calls, and with what.
wrong-turn | The wrong player chooses
    At some nodes it takes the largest value where the smallest is due, or the other way round.
    The position's `to_move` says whose turn it is.
value-not-negated | A child's value is not negated
    Your leaves are scored for the player to move, so a child's value is for the other player.
    What is good for them is bad for this one.
wrong-sign | A value has the wrong sign
    Decide whom each function's values are for. The sign changes only where that does, and the
    final answer is for `me`.
best-starts-at-wrong-end | The best value starts where no move can beat it
    Start from the worst that could happen to the player who is choosing.
best-never-updated | The best value is not kept up to date
    Whenever a move is better than the best so far, it must become the best.
wrong-combination | The children's values are combined wrongly
    Work out one node by hand from the values of its children, and compare.
wrong-variable-returned | The wrong variable is returned
    A call's answer is the best that it found for the player who is choosing there.
player-as-text | A player is compared with a letter
    `winner` and `to_move` are Player.X or Player.O, which never equal the text "X" or "O".
unsound-shortcut | A shortcut gives the wrong value
    A call may return before it searches only with the value that searching would give, whoever is
    to move.
value-thrown-away | A value is worked out, but not kept
    A line that only calls `max` or `min`, or compares with `==`, changes nothing.
zero-is-false | A value of 0 is taken for no value
    In a test, Python counts 0 as false, just as it does None.
misplaced-line | A line is in the wrong place
    Check its indentation, and which lines must run before it.
moves-skipped | Some moves are never tried
    Any move that is left out may be the best. Check your list of moves, and each way out of
    the loop.
shared-best | The best value is shared between calls
    A child overwrites what its parent had found. Each call needs a variable of its own.
shared-window | α and β are shared between calls
    They belong to one path from the root, so what a child does to them must not reach its parent.
    Each call needs its own.
bound-stored-as-exact | A table keeps a bound as if it were the value
    After a cutoff, the value is only "at least" or "at most". With another α and β it may not do.
cuts-too-soon | It cuts off moves that could still matter
    A node may stop early only when the other player already has something as good elsewhere.
wrong-bound-update | α or β is updated wrongly
    α only ever rises, to the best that MAX has found; β only ever falls, to the best for MIN.
wrong-cutoff-test | The test for a cutoff is wrong
    MAX stops when it has reached β, and MIN when it has reached α: when the window has closed.
wrong-window-passed | The wrong α and β are passed down
    A child needs both bounds as they stand now, each in its own place.
window-starts-finite | α and β start at ordinary numbers
    A win or a loss lies outside any such window. Start from the infinities.
root-never-narrows | The root never narrows the window
    The root is a node like any other. What its first move is worth can cut off inside the next.
break-leaves-one-loop | A cutoff leaves only the inner loop
    `break` ends just the loop that it is in, so the outer one goes on to more moves.
too-little-pruning | A cutoff is missed
    Follow α and β by hand down to the step below, and compare with what your code holds there.
cuts-on-a-tie | It cuts off on a tie
    In this course a node stops early only when a value is strictly beyond the bound.
chance-as-choice | A chance node is treated as a choice
    Nobody chooses there. Its value comes from all its outcomes, each by its probability.
probabilities-ignored | The probabilities are not used
    A likely outcome must count for more than an unlikely one.
averaged-twice | The weighted sum is divided as well
    The probabilities already add up to 1, so the weighted sum is the average.
not-an-ai | The class is not a MinMaxAI
    Begin it with `class MyAI(MinMaxAI):`, and pass the class itself, with no brackets.
init-not-called | The AI is not set up
    Its __init__ must hand `me` and the depth on to super().__init__.
no-moves | No moves are listed
    A game that is not over needs at least one move to consider, even on an empty board.
misses-win | A win in one move is missed
    The search can only choose among the moves that `moves` lists. Is the winning move one?
misses-block | A loss in one move is not prevented
    The search only sees the moves that `moves` lists, and that goes for the opponent's too.
"""


# In negamax every value is for the player to move, so some of the advice above would mislead.
_FOR_NEGAMAX = {
    "estimate-wrong-player": "Your search negates at each ply, so a leaf's value must be for the "
    "player who is to move there.",
    "utility-wrong-player": "Your search negates at each ply, so a finished game must be scored "
    "for the player who would move next: not the one who has just moved.",
    "me-as-turn": "Your search gives the value for the player to move. The answer must be for "
    "`me`, who may be the other one.",
    "max-min-swapped": "Your search negates at each ply, so every player wants the largest value.",
    "wrong-turn": "Your search negates at each ply, so every player wants the largest value.",
    "alpha-beta-swapped": "In negamax each player raises their own α, and stops at β. The child "
    "sees the window from the other side. Check each call, the update and the test for a cutoff.",
    "window-never-narrows": "In negamax, α must rise whenever a better move is found. The next "
    "child needs the new bound.",
    "wrong-bound-update": "In negamax only α changes. It rises to the best value found so far.",
    "wrong-cutoff-test": "In negamax every player stops once their best value has reached β.",
    "wrong-window-passed": "In negamax the child sees every value negated, and so both bounds too.",
    "window-not-passed": "A child can only cut off if it is given the current window, as the "
    "other player sees it.",
    "one-sided-pruning": "In negamax both players cut off by one rule. Check that the child "
    "gets both bounds.",
}


WRAP = "There is no need to rewrite it. A wrapper can hand it the arguments that it expects."
OWN_BOARD = (
    "If it is written for a board of your own, leave it as it is, and check the whole program: "
    'run `check_program("your_file.py")`, or make `%%check_program` the first line of its cell.'
)


def advice_for(mistake: str, negamax: bool) -> str:
    return (negamax and _FOR_NEGAMAX.get(mistake)) or MISTAKES[mistake].advice


def needs_depth(mistake: str | None) -> bool:
    """Do its words speak of what a student whose search has no depth has not met?"""
    return bool(re.search("depth|estimate", " ".join(MISTAKES.get(mistake or "", ()))))


def is_about_cutoffs(mistake: str | None) -> bool:
    return bool(re.search("α|cut", " ".join(MISTAKES.get(mistake or "", ()))))


def _read(table: str) -> dict[str, Mistake]:
    entries = (line.split("|") for line in table.replace("\n    ", "|").strip().splitlines())
    return {
        key.strip(): Mistake(title.strip(), " ".join(advice)) for key, title, *advice in entries
    }


MISTAKES = _read(_TABLE)

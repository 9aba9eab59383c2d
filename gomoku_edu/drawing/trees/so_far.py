"""A picture of a search that is still a question: it tells nothing of what comes next."""

from functools import partial

from gomoku_edu.drawing.trees.folding import Folding
from gomoku_edu.drawing.trees.items import USUAL_DEPTH
from gomoku_edu.drawing.trees.margins import Paragraph, Wording
from gomoku_edu.drawing.trees.tree import CELL, TreePicture, explain, fit
from gomoku_edu.search.tree import Tree
from gomoku_edu.tracing.trace import Trace, title


def draw_so_far(trace: Trace, step: int, words: str, secret: int | None = None) -> TreePicture:
    """The search at this step, under these words. A hand-made Tree is all there, as it was given.

    secret: the node that is being asked about, whose value so far is left out too.

    >>> from gomoku_edu import alphabeta, trace
    >>> picture = draw_so_far(trace(alphabeta, Tree([[3, 12], [2, 4]])), 0, "Where is the cutoff?")
    >>> picture.description.count("still to come"), "cut off" in picture.description
    (6, False)
    """
    tree, wording = trace._tree, Wording()
    path, hand_made = tree.lineage(tree.node_at(step)), isinstance(tree.position(0), Tree)
    folding = Folding(tree, step, set(path), following=True, ahead=hand_made, secret=secret)
    top = path[-USUAL_DEPTH - 1 :][0]
    figure = fit(partial(folding.fold, top), None, None, wording, CELL, hand_made)
    explain(wording, tree, list(figure.root.walk()), following=True)
    above = [*wording.heading(f"{title(trace)} · step {step:,}"), Paragraph(words)]
    return TreePicture(figure, wording, above, [])

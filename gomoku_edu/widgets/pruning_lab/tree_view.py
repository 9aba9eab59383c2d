"""The top of a search's tree, folded once for a narrow screen and once for a wide one."""

from html import escape

from gomoku_edu.drawing.trees.folding import Folding, focus_of
from gomoku_edu.drawing.trees.margins import Wording
from gomoku_edu.drawing.trees.tree import CELL, TreePicture, explain, fit
from gomoku_edu.tracing.trace import Trace, headline
from gomoku_edu.widgets.common.sizes import NARROWEST, least_scale

WIDE = 900  # pixels; labs.css shows the wide tree where there are as many


def tree_html(search: Trace, large: bool) -> str:
    trees = [
        f'<div class="ge-tree ge-{name}">{_folded(search, width, large).svg}</div>'
        for name, width in (("narrow", NARROWEST), ("wide", WIDE))
    ]
    return f"<b>{escape(headline(search))}</b>{''.join(trees)}"


def _folded(search: Trace, width: int, large: bool) -> TreePicture:
    """A projector shows less, and shows it larger."""
    tree, wording, levels = search._tree, Wording(legend=not large), 3 if large else 4
    end = tree.steps - 1
    folding = Folding(tree, end, focus_of(tree, 0, None, end), False, None)
    room = CELL._replace(width=int(width / least_scale(large)))
    figure = fit(lambda plan: folding.fold(0, plan), levels, None, wording, room, False)
    explain(wording, tree, list(figure.root.walk()), following=False)
    return TreePicture(figure, wording, [], [])

"""One figure for frames that do not all open the same nodes."""

from collections.abc import Sequence

from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.trees.figure import TreeFigure
from gomoku_edu.drawing.trees.items import Item


class ChangingRows(TreeFigure):
    """Each level is a row of fixed height, which holds the children of the node open above it.

    A place in a row has room for all that any frame puts there. So the root never moves, and a
    row moves only when another node opens.
    """

    def __init__(self, roots: Sequence[Item], board_room: int) -> None:
        super().__init__(roots[-1], board_room, folded=True, others=roots)

    def arrange(self, room: float, tallest: float) -> None:
        self.width = max(room, *self.row_widths())
        self._x = self._in_rows(self.width)
        self.root_x = self._x[0, 0]
        self._stack(tallest)

    def draw(self, root: Item) -> Canvas:
        self._take_shape(root)
        self._x = self._in_rows(self.width)
        self._route()
        return super().draw(root)

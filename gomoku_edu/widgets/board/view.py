"""A board that can be clicked, or played from the keyboard."""

from collections.abc import Callable, Sequence
from typing import Any

import traitlets

from gomoku_edu.drawing.canvas import Canvas
from gomoku_edu.drawing.grids import GridSketch
from gomoku_edu.rules.location import Location
from gomoku_edu.widgets.common.assets import script, styles
from gomoku_edu.widgets.common.live import View

USUAL_ROOM = 406


class BoardView(View):
    """Shows a position. It calls `on_cell(location)` for a cell, and `on_button(n)` for a button.

    With `on_step`, the arrow keys, Home and End call that with "Back", "Next", "First" or "Last".
    `room` is how many pixels across the page has for it, if a style sheet gives it a size.
    `extra` is the width and height that a stage has for a picture beside or under it.
    """

    _esm = script("board/view.js")
    _css = styles()
    svg = traitlets.Unicode().tag(sync=True)
    buttons: Any = traitlets.List().tag(sync=True)
    room = traitlets.Int(USUAL_ROOM).tag(sync=True)
    extra: Any = traitlets.List([520, 250]).tag(sync=True)
    steps = traitlets.Bool().tag(sync=True)

    def __init__(
        self,
        on_cell: Callable[[Location], object] | None = None,
        on_button: Callable[[int], object] | None = None,
        on_step: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__(steps=on_step is not None)
        self._on_cell, self._on_button, self._on_step = on_cell, on_button, on_step
        self.on_msg(self._receive)

    def show(
        self, drawing: GridSketch | Canvas, buttons: Sequence[dict[str, Any]] = (),
        columns: Sequence[int] = (),
    ) -> None:  # fmt: skip
        """A button has a `name`, and may have a `note`, a `shade` from 0 to 1, and a `mark`.

        With `columns`, each button stands under its column of the grid.
        """
        if isinstance(drawing, GridSketch):
            if columns:
                places = [_under(drawing, column) for column in columns]
                buttons = [each | place for each, place in zip(buttons, places, strict=True)]
            if self._on_cell:
                drawing.targets()
            drawing = drawing.canvas
        with self.hold_sync():
            self.svg, self.buttons = drawing.svg(), list(buttons)

    def keep_focus(self, covered: bool = False) -> None:
        """Take the keyboard from a button that is now hidden, or pass it to what covers me."""
        self.send({"covered": covered})

    def _receive(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        if self._on_cell and "cell" in message:
            self._on_cell(Location(*message["cell"]))
        elif self._on_step and "step" in message:
            self._on_step(message["step"])
        elif self._on_button and "button" in message:
            number, name = message["button"]
            if name in [shown["name"] for shown in self.buttons[number : number + 1]]:
                self._on_button(number)  # and otherwise the click was for an earlier position


def _under(sketch: GridSketch, column: int) -> dict[str, Any]:
    """Where a column starts and how wide it is, in hundredths of the picture's width."""
    hundredth = sketch.canvas.width / 100
    return {"span": [(sketch.left + column * sketch.cell) / hundredth, sketch.cell / hundredth]}

"""A panel that fills one screen: a board, and a column beside it."""

from html import escape
from typing import Any

import ipywidgets

from gomoku_edu.widgets.board.view import BoardView
from gomoku_edu.widgets.common.assets import styles
from gomoku_edu.widgets.common.panel import Panel, column, row, show


class StageBoard(BoardView):
    """A board that also brings the stage's style sheet to the page."""

    _css = styles("common/stage.css")


class Stage(Panel):
    """What it opens, such as an explorer, takes its place until Back, so nobody has to scroll."""

    def __init__(self, *, large: bool) -> None:
        super().__init__()
        self._large = large
        self._cover_note, self._covers = ipywidgets.HTML(), ipywidgets.VBox().add_class("ge-covers")

    def _arrange(self, left: list[Any], right: list[Any], extra: list[Any], back: str) -> None:
        """The first thing on the left is the board.

        What is `extra` goes under the right, or under both if the stage is narrow.
        """
        self._stage_board: BoardView = left[0]
        self._scene = ipywidgets.Box([column(*left), column(*right), column(*extra)])
        self._scene.add_class("ge-stage")
        frame = ipywidgets.Box([self._scene]).add_class(
            "ge-frame"
        )  # the style sheet asks its width
        self._bar = row(self._button(f"← {back}", self._come_back), self._cover_note)
        self._bar.add_class("ge-back")
        for part in (frame, self._bar) if self._large else ():
            part.add_class("ge-big")
        self._frame, self.children = frame, [frame, self._bar, self._covers]
        self._uncover()

    def _cover(self, widget: Any, note: str = "") -> None:
        """Show this widget instead of the stage. It is kept until it is dropped."""
        if widget not in self._covers.children:
            self._covers.children += (widget,)
        self._cover_note.value = f'<span class="ge-note">{escape(note)}</span>'
        self._show_only(widget)
        self._stage_board.keep_focus(covered=True)

    def _come_back(self) -> None:
        self._uncover()
        self._stage_board.keep_focus()

    def _uncover(self) -> None:
        self._show_only(self._frame)

    def _drop(self, widget: Any) -> None:
        """Close a widget that `_cover` showed. None is no widget."""
        if widget is not None:
            self._covers.children = [kept for kept in self._covers.children if kept is not widget]
            widget.close()
            self._uncover()

    def _show_only(self, widget: Any) -> None:
        for each in (self._frame, *self._covers.children):
            show(each, each is widget)
        for each in (self._bar, self._covers):
            show(each, widget is not self._frame)

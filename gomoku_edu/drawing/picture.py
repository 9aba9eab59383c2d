"""A finished picture, which shows itself in a notebook and saves itself."""

import re
from collections.abc import Iterable
from pathlib import Path

from gomoku_edu.drawing.canvas import Canvas, Point
from gomoku_edu.drawing.theme import DARK_CSS, SMALLEST_TEXT
from gomoku_edu.files import FilePath, write_new

# An output has no script to scroll it. So it snaps to a marker for a moment, and is then let go.
_START_CSS = (
    ".ge-start{width:1px;height:1px;scroll-snap-align:none center}"
    ".ge:has(>.ge-start){animation:ge-start .5s}"
    "@keyframes ge-start{from,to{scroll-snap-type:x mandatory}}"
)


class Picture:
    """What `draw_board` and `draw_tree` return. `.svg` is its text."""

    _kinds: tuple[str, ...] = ("svg", "png", "pdf")

    def __init__(self, canvas: Canvas, start_x: float = 0) -> None:
        """Where the picture has to scroll, it begins with `start_x` in view."""
        self._canvas, self._start_x = canvas, start_x

    @property
    def svg(self) -> str:
        return self._canvas.svg()

    @property
    def description(self) -> str:
        """What the picture shows, in words. A screen reader speaks this."""
        return self._canvas.description

    def save(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Write the picture, in the format that the end of the file's name asks for."""
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in self._kinds:
            endings = ", ".join(f".{each}" for each in self._kinds)
            raise ValueError(
                f"Cannot save a picture as {str(path)!r}. End the name in one of {endings}."
            )
        return write_new(path, self._file(kind), overwrite=overwrite)

    def _file(self, kind: str) -> str | bytes:
        if kind == "svg":
            return self.svg
        need_matplotlib(kind)
        from gomoku_edu.drawing.printing import print_canvas  # matplotlib is slow to load

        return print_canvas(self._canvas, kind)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        return themed_html(self.svg, self._start_x)

    def __repr__(self) -> str:
        return f"<Picture: {self.description.partition(chr(10))[0]}>"


def pdf_of(canvases: Iterable[Canvas], paper: Point | None = None) -> bytes:
    """A PDF with a page for each canvas: of its own size, or of `paper`'s, in points."""
    need_matplotlib("pdf")
    from gomoku_edu.drawing.printing import print_pages

    return print_pages(canvases, paper)


def has_matplotlib() -> bool:
    """Python in a browser may have none."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        return False
    return True


def need_matplotlib(kind: str) -> None:
    if not has_matplotlib():
        raise RuntimeError(
            f"Saving a {kind.upper()} file needs matplotlib, which this Python does not have. "
            "Save as SVG, which needs nothing."
        )


def themed_html(svg: str, start_x: float = 0) -> str:
    """SVG as HTML that follows a dark theme. It shrinks until its text is 11 px, then scrolls."""
    width = re.match(r'<svg [^>]*?width="(\d+)"', svg)
    least = f";--ge-least:{int(width[1]) * 11 / SMALLEST_TEXT:.0f}px" if width else ""
    fitted = ".ge>svg{max-width:max(100%,var(--ge-least,9999px))!important;height:auto}"
    start = f'<div class="ge-start" style="margin-left:{start_x * 11 / SMALLEST_TEXT:.0f}px"></div>'
    return (
        f'<div class="ge tex2jax_ignore mathjax_ignore" style="overflow-x:auto{least}">'
        f"<style>{DARK_CSS}{fitted}{_START_CSS}</style>{svg}{start if start_x else ''}</div>"
    )

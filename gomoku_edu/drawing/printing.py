"""A Canvas as PNG or PDF. matplotlib draws the same shapes that the SVG holds."""

import io
import warnings
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Patch, PathPatch, Polygon
from matplotlib.path import Path

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, Shape

_ALIGN = {"start": "left", "middle": "center", "end": "right"}


def print_canvas(canvas: Canvas, kind: str) -> bytes:
    """The bytes of a "png" or "pdf" file. One pixel of the canvas is one point on the page."""
    figure = Figure(figsize=(canvas.width / 72, canvas.height / 72), facecolor=theme.PAPER)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, canvas.width), ylim=(canvas.height, 0))
    axes.set_axis_off()
    for shape in canvas.shapes:
        _draw(axes, shape, 0, 0)
    return print_figure(figure, kind)


def print_figure(figure: Figure, kind: str) -> bytes:
    """The bytes of a file with no date in it, so that the same picture gives the same file."""
    undated: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    file = io.BytesIO()
    sharpness = min(144, 16_000 / max(figure.get_size_inches()))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=kind, dpi=sharpness, metadata=undated.get(kind))
    return file.getvalue()


def _draw(axes: Axes, shape: Shape, left: float, top: float) -> None:
    style, order = shape.attributes, len(axes.patches) + len(axes.texts)
    if shape.tag == "g":
        for child in shape.children:
            _draw(axes, child, left + style["x"], top + style["y"])
    elif shape.tag == "text":
        axes.text(
            left + style["x"], top + style["y"], shape.text,
            size=style["font-size"] * 0.92,  # matplotlib's font is wider than Helvetica
            color=style["fill"], weight=style.get("font-weight", "normal"), zorder=order,
            ha=_ALIGN[style.get("text-anchor", "middle")], parse_math=False,
        )  # fmt: skip
    else:
        patch = _patch(shape, left, top)
        fill, width = style.get("fill", "none"), style.get("stroke-width", 1)
        patch.set(
            facecolor="none" if fill == "transparent" else fill, linewidth=width, zorder=order,
            edgecolor=style.get("stroke", "none"), alpha=style.get("opacity"),
            capstyle="round", joinstyle="round",
        )  # fmt: skip
        if dashes := style.get("stroke-dasharray"):
            patch.set_linestyle((0, [float(dash) / width for dash in dashes.split()]))
        axes.add_patch(patch)


def _patch(shape: Shape, left: float, top: float) -> Patch:
    at = shape.attributes
    if shape.tag == "circle":
        return Circle((left + at["cx"], top + at["cy"]), at["r"])
    if shape.tag == "rect":
        corner, style = (
            (left + at["x"], top + at["y"]),
            f"round,pad=0,rounding_size={at.get('rx', 0)}",
        )
        return FancyBboxPatch(corner, at["width"], at["height"], boxstyle=style)
    if shape.tag == "polygon":
        return Polygon([(left + x, top + y) for x, y in at["points"]])
    strokes = [Path([(left + x, top + y) for x, y in stroke]) for stroke in at["d"]]
    return PathPatch(Path.make_compound_path(*strokes))

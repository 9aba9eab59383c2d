"""Numbers and small tables, for pictures."""

from collections.abc import Sequence

from gomoku_edu.drawing import theme
from gomoku_edu.drawing.canvas import Canvas, text_width

Table = Sequence[Sequence[str]]  # a heading, and then the rows


def brief(number: float) -> str:
    """A number in about four characters.

    >>> brief(9999), brief(12_345), brief(-1500), brief(2_500_000), brief(2.718)
    ('9999', '12k', '−2k', '2M', '2.72')
    """
    if abs(number) < 100 and number != round(number):
        return f"{number:.{3 if number >= 1 else 2}g}".replace("-", "−")
    if -1000 < number < 10_000:
        return str(round(number)).replace("-", "−")
    for power, letter in enumerate("kMGT", start=1):
        if abs(rounded := round(number / 1000**power)) < 1000:
            return f"{rounded}{letter}".replace("-", "−")
    return f"{'−' * (number < 0)}1e{len(str(abs(int(number)))) - 1}"


def draw_table(rows: Table, left: Sequence[int] = ()) -> Canvas:
    """Columns not in `left` are aligned right. The last row stands out."""
    widths = [
        max(text_width(text, 14) for text in column) + 20 for column in zip(*rows, strict=True)
    ]
    canvas = Canvas(sum(widths), 24 * len(rows))
    canvas.rect(0, canvas.height - 24, canvas.width, 24, fill=theme.PANEL)
    canvas.lines([(0, 24), (canvas.width, 24)], stroke=theme.MUTED)
    for number, row in enumerate(rows):
        weight = "bold" if number in (0, len(rows) - 1) else "normal"
        for column, text in enumerate(row):
            start = sum(widths[:column])
            x, anchor = (
                (start + 8, "start") if column in left else (start + widths[column] - 8, "end")
            )
            canvas.text(x, 12 + 24 * number, text, 14, text_anchor=anchor, font_weight=weight)
    return canvas

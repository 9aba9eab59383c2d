"""The one palette. Blue and orange stay apart for colour-blind readers.

Pictures are drawn in the light colours, so a saved file is fit for print. Inside a dark
JupyterLab, `DARK_CSS` swaps each colour for its dark twin.
"""

from gomoku_edu.rules.player import Player

PAPER = "#ffffff"
PANEL = "#f5f6f8"
GRID = "#c9d0d8"
MUTED = "#626d7a"
INK = "#1f2933"
X_COLOUR, X_TINT = "#0b63a8", "#dcecf9"
O_COLOUR, O_TINT = "#b84a06", "#fde8d7"
CALL_TINT = "#e3e9f2"
HIGHLIGHT = "#ffeaa7"
ACCENT = "#7a3fc4"
GOOD = "#08785a"
BAD = "#b3261e"

COLOUR = {Player.X: X_COLOUR, Player.O: O_COLOUR}
TINT = {Player.X: X_TINT, Player.O: O_TINT}
FONT = "Helvetica, Arial, sans-serif"
TYPED_FONT = "Menlo, Consolas, DejaVu Sans Mono, monospace"
SMALLEST_TEXT = 12

# The name in CSS (as var(--ge-name)), the light colour, and the dark one.
PALETTE = (
    ("paper", PAPER, "#16181c"),
    ("panel", PANEL, "#23272e"),
    ("grid", GRID, "#48505b"),
    ("muted", MUTED, "#a3adb9"),
    ("ink", INK, "#e8ebef"),
    ("x", X_COLOUR, "#6db8f5"),
    ("x-tint", X_TINT, "#173650"),
    ("o", O_COLOUR, "#ffa763"),
    ("o-tint", O_TINT, "#4b2c14"),
    ("call-tint", CALL_TINT, "#2e3644"),
    ("highlight", HIGHLIGHT, "#55481a"),
    ("accent", ACCENT, "#c5a0f7"),
    ("good", GOOD, "#55d3a9"),
    ("bad", BAD, "#ff8d85"),
)

_DARK_PAGE = '[data-jp-theme-light="false"]'
_LIGHT_VARIABLES = "".join(f"--ge-{name}:{light};" for name, light, _ in PALETTE)
_DARK_VARIABLES = "".join(f"--ge-{name}:{dark};" for name, _, dark in PALETTE)


def _dark_pictures(inside: str) -> str:
    """Our SVG sets colours in attributes, and matplotlib's in styles."""
    return "".join(
        f'{inside} :is([{paint}="{light}"],[style*="{paint}: {light}"]){{{paint}:{dark}!important}}'
        for _, light, dark in PALETTE
        for paint in ("fill", "stroke")
    )


DARK_CSS = _dark_pictures(f"{_DARK_PAGE} .ge")

# All that an element of class "ge" needs to follow the page's theme.
THEME_CSS = f".ge{{{_LIGHT_VARIABLES}}}{_DARK_PAGE} .ge{{{_DARK_VARIABLES}}}{DARK_CSS}"

# For a whole page of ours, which follows the system's theme.
PAGE_CSS = (
    f":root{{{_LIGHT_VARIABLES}}}"
    f"@media (prefers-color-scheme: dark){{:root{{{_DARK_VARIABLES}}}{_dark_pictures('body')}}}"
)

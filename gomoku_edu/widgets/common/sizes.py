"""How much room a lab can count on, and how small it may show a drawing."""

from gomoku_edu.drawing.theme import SMALLEST_TEXT

NARROWEST = 560  # pixels for an output beside JupyterLab's side bar, on a screen 1024 wide


def least_scale(large: bool) -> float:
    """The scale at which a drawing's smallest text is 16 pixels for a projector, or else 11."""
    return (16 if large else 11) / SMALLEST_TEXT


def least_width(drawn: float, large: bool) -> str:
    """The CSS width that keeps a board's text that large, unless it would crowd out the rest."""
    return f"min({drawn * least_scale(large):.0f}px, 400px, 100%)"

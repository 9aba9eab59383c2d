"""Which kind of Python this is, and which of its files are not the user's own."""

import functools
import os
import sys
import sysconfig
from pathlib import Path

IN_BROWSER = sys.platform == "emscripten"  # it has no threads and no processes
IN_COLAB = "google.colab" in sys.modules  # a thread's updates to a widget never reach the page
PACKAGES_IN_BROWSER = (
    "This site has NumPy, gomoku_edu and most of Python's own modules: just import them. For any "
    "other, or for a window, use a Python that is installed on your computer."
)

PACKAGE = str(Path(__file__).parent.parent) + os.sep
# In a browser, the standard library is in a zip file and not where sysconfig says.
_STANDARD = sysconfig.get_path("stdlib"), str(Path(functools.__file__).parent)
_INSTALLED = (PACKAGE, *(folder + os.sep for folder in _STANDARD), "<frozen")


@functools.cache
def is_installed(file: str) -> bool:
    """Is this file part of Python, of this package or of another installed one?"""
    return file.startswith(_INSTALLED) or "site-packages" in file or "dist-packages" in file


def repair_advice() -> str:
    """What to do when the fault is the installation's, to follow "if ..., " in a sentence."""
    if IN_BROWSER:
        return "reload the page and run the cells again"
    if IN_COLAB:
        return "choose Runtime > Restart session and run the cells again"
    return "run `gomoku-edu doctor`"


def import_advice(name: str) -> str:
    """What to do about a module that was not found."""
    if IN_BROWSER:
        return f"If it is your own, add {name}.py to your files here. {PACKAGES_IN_BROWSER}"
    return (
        f"If it is your own, put {name}.py beside the program. "
        f"Otherwise install it, with `pip install {name}`."
    )


def prepare_notebook() -> None:
    """Colab shows only the standard widgets until it is told otherwise."""
    if IN_COLAB:
        sys.modules["google.colab"].output.enable_custom_widget_manager()

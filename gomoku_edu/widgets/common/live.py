"""What every widget needs to appear, to leave a still picture behind, and to close."""

import base64
import json
import os
from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import publish_display_data

from gomoku_edu.drawing.picture import Picture
from gomoku_edu.running.platform import prepare_notebook
from gomoku_edu.widgets.common.assets import script

prepare_notebook()

WIDGET, SVG = "application/vnd.jupyter.widget-view+json", "image/svg+xml"

# The first rule hides this while the widget is on the page. The second hides JupyterLab's
# "Loading widget" or "model not found", just above it in a notebook that was opened again. The
# third hides the button outside JupyterLab and Notebook 7, where it could do nothing.
_STILL = """<div class="ge-still ge-still-{id}"><style>
body:has(.ge-live-{id}) .ge-still-{id},
.jp-OutputArea-child:has(+ * .ge-still) > .jp-OutputArea-output:not(:has(*)),
.ge-still button:not(.jp-NotebookPanel .jp-Cell *) {{ display: none }}
</style><p style="display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: center">{button}
<span style="flex: 1 1 16em">This is a still picture. To make it live, run the notebook from its
first cell down to this one.</span></p>{image}</div>"""

# A notebook that is not trusted loses `onclick`. JupyterLab then asks, and runs these commands.
_COMMANDS = {"commands": ["notebook:run-all-above", "notebook:run-cell"], "args": {}}
_ON_CLICK = script("common/revive.js").replace("export function", "function") + "revive(event);"
_BUTTON = f"""<button class="jp-mod-styled jp-mod-accept" style="cursor: pointer"
data-commandlinker-command="apputils:run-all-enabled"
data-commandlinker-args="{escape(json.dumps(_COMMANDS))}"
onclick="{escape(_ON_CLICK)}">Bring it back to life</button>"""


class Live(ipywidgets.VBox):  # type: ignore[misc]
    """A widget that a cell can show. Subclasses write `picture`."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.add_class("ge-live").add_class(f"ge-live-{self.model_id}")

    def picture(self) -> Picture:
        """The widget as it is now, as a still picture."""
        raise NotImplementedError

    def close(self) -> None:
        """Remove the widget from the page, and free it and its parts."""
        parts = _parts(self) if self.comm else []
        super().close()
        for part in parts:
            part.close()

    def _still(self) -> str | None:
        """The SVG for readers that have no kernel."""
        return self.picture().svg

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        still = self._still()
        return {"text/plain": repr(self), WIDGET: view} | ({SVG: still} if still else {})

    def _ipython_display_(self, **options: Any) -> None:
        """Two outputs, since Jupyter never falls back on the picture of a widget that it lost."""
        bundle = self._repr_mimebundle_() if self.comm else {"text/plain": "This panel is closed."}
        outputs = [bundle]
        if WIDGET in bundle and not os.environ.get("GOMOKU_EDU_EXPORT"):
            data = base64.b64encode(bundle.pop(SVG, "").encode()).decode()
            image = f'<img alt="The panel as it first was" src="data:{SVG};base64,{data}">'
            still = _STILL.format(id=self.model_id, button=_BUTTON, image=data and image)
            outputs.append({"text/html": still})
        for output in outputs:
            publish_display_data(output)  # type: ignore[no-untyped-call]


class View(Live):
    """Use it like an AnyWidget: set `_esm` and `_css`, add traits, and send messages.

    An AnyWidget whose script takes over two seconds to load ignores Python for ever after. So
    the traits and messages belong to this plain box, and anywidget only starts the script.
    """

    _esm = _css = ""

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        loader = _Loader(
            owner=self.model_id, source=self._esm, _css=self._css,
            _anywidget_id=f"gomoku_edu.{type(self).__name__}",  # names its style sheet
        )  # fmt: skip
        self.children = [loader]


class _Loader(anywidget.AnyWidget):
    _esm = script("common/revive.js", "common/stopped.js", "common/live.js")
    _css = traitlets.Unicode().tag(sync=True)
    owner = traitlets.Unicode().tag(sync=True)
    source = traitlets.Unicode().tag(sync=True)


def _parts(widget: Any) -> list[Any]:
    """Its layout, its style, its children, and theirs."""
    own = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    children = getattr(widget, "children", ())
    return [*own, *children, *(part for child in children for part in _parts(child))]

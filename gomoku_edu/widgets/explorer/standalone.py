"""The explorer as one HTML file: the same scripts, with every answer worked out beforehand."""

import base64
import gc
import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from html import escape
from itertools import count
from typing import Any

from tqdm import tqdm

from gomoku_edu.widgets.common.assets import script, styles
from gomoku_edu.widgets.explorer.data import Json, Side

# Each module comes before those that import it.
_MODULES = (
    "dom layout so_far trail needs arrange screen shell controls camera tree map window ucb panes "
    "tree_pane explorer"
)
SCRIPTS = [f"explorer/page/{name}.js" for name in _MODULES.split()]
STYLES = ["explorer/explorer.css", "explorer/pictures.css"]
MOST_NODES = 20_000
LONG_WORK = 10_000  # steps, which take a second or two

_PARTS = {"picture": ("under", "over"), "estimate": ("lines",)}
_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ margin: 0; }} main > .ge-explorer {{ height: 100dvh; min-height: 320px; }}
body[data-jp-theme-light="false"] {{ background: #16181c; }}
#no-scripts {{ margin: 1em; padding: 0.8em 1em; border-left: 0.3em solid #7b3fbf;
  background: #f3f4f6; color: #1c1e21; font: 18px/1.4 Helvetica, Arial, sans-serif; }}
{styles}</style>
</head>
<body>
<p id="no-scripts">The explorer needs scripts, which are switched off here. In JupyterLab, press
<b>Trust HTML</b> at the top of this tab. Anywhere else, open the file in a web browser.</p>
<script>document.getElementById("no-scripts").remove()</script>
<main></main>
<script type="text/plain" id="answers">{answers}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def fits(sides: list[Side], max_nodes: int = MOST_NODES) -> bool:
    return sum(len(side.trace) for side in sides) <= max_nodes


def page(sides: list[Side], start: Json, max_nodes: int, quietly: bool = False) -> str:
    """`start` is the state that the page opens in."""
    if not fits(sides, max_nodes):
        raise ValueError(
            f"A page holds at most {max_nodes:,} nodes, since it stores every step. Trace a "
            f"smaller search, or pass max_nodes={sum(len(side.trace) for side in sides)}."
        )
    steps = sum(side.trace.steps for side in sides)
    bar = tqdm(
        desc="Making the page", total=steps, unit=" steps", file=sys.stdout, mininterval=0.5,
        disable=quietly or steps < LONG_WORK,
    )  # fmt: skip
    with bar, _no_collecting():
        answers = (_answers(side, bar.update) for side in sides)
        text = _json({"start": start, "sides": list(answers)})
    # Packed, the data is small, and no text in it can be mistaken for HTML.
    return _PAGE.format(
        title=escape(" and ".join(side.name for side in sides)),
        styles=styles(*STYLES),
        answers=base64.b64encode(gzip.compress(text.encode(), 2, mtime=0)).decode(),
        script=script(*SCRIPTS, "explorer/standalone.js"),
    )


def page_at(side: Side, step: int) -> str:
    """One search, open at this step. It takes no widget to make it."""
    header = {"sides": [side.header()], "comparison": None, "large": False, "saved": True}
    state = {"_header": header, "_folds": {}, "speed": 1, "predict": False, "hide": []}
    return page([side], {"state": state, "side": 0, "steps": [step]}, MOST_NODES, quietly=True)


def embedded(html: str) -> str:
    """A page as a frame, to go inside another page."""
    return (
        '<iframe class="ge-explorer-frame" title="Explorer" allow="fullscreen" '
        'style="display:block;width:100%;height:clamp(420px,100vh - 24px,max(960px,50vw));'
        f'border:0" srcdoc="{escape(html)}"></iframe>'
    )


def _answers(side: Side, tick: Callable[[], object]) -> Json:
    """Every step and node. What they repeat, their keys and their pictures' parts, is kept once."""
    shared = defaultdict[Hashable, int](count().__next__)
    steps, nodes, number = [], dict[int, Any](), shared.__getitem__

    def packed(record: Json) -> list[Any]:
        return [number(tuple(record)), *record.values()]

    for step in range(side.trace.steps):
        record = side.step(step)
        record["jumps"] = packed(record["jumps"])
        for holder in (record, *record.get("questions", {}).values()):
            for name in holder.keys() & {"table", "playout"}:  # several steps have the same one
                holder[name] = number(_json(_with_numbered_parts(holder[name], number)))
        steps.append(packed(record))
        if record["node"] not in nodes:  # now, while its position is at hand
            node = _with_numbered_parts(side.node(record["node"]), number)
            node["children"] = list(map(packed, node.get("children", ())))
            nodes[record["node"]] = packed(node)
        tick()
    in_order = [nodes[node] for node in side.tree.outline]
    places = {node: place for place, node in enumerate(side.tree.outline) if place != node}
    return {"steps": steps, "nodes": in_order, "places": places, "shared": list(shared)}


def _with_numbered_parts(record: Json, number: Callable[[Hashable], int]) -> Json:
    return record | {
        name: record[name] | {key: list(map(number, record[name][key])) for key in _PARTS[name]}
        for name in record.keys() & _PARTS
    }


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The records hold no cycles, and looking for some among them would add a third to the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()

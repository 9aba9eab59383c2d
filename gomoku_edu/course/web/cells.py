"""A notebook's cells as HTML that needs neither a kernel nor a network."""

import base64
import contextlib
import copy
import logging
import mimetypes
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import HTMLExporter, SlidesExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

WIDGET = "application/vnd.jupyter.widget-view+json"
STILL = '<p class="still">A still picture. In the notebook, this is interactive.</p>'


@dataclass(frozen=True)
class Links:
    """Where one notebook's links to other notebooks lead, once they are all pages."""

    notebook: Path
    pages: dict[Path, str]
    out: Path

    def follow(self, address: str) -> str | None:
        """The address to use instead. None means a notebook that has no page."""
        path, mark, anchor = address.partition("#")
        if not path.endswith(".ipynb") or ":" in path or path.startswith("//"):
            return address
        target = (self.notebook.parent / unquote(path)).resolve()
        earlier = f"{target.stem}.html"
        if target not in self.pages and not (self.out / earlier).is_file():
            return None
        return quote(self.pages.get(target, earlier)) + mark + anchor


def cells_html(notebook: Any, links: Links, *, slides: bool) -> BeautifulSoup:
    """The cells alone. nbconvert's whole pages would fetch MathJax, require.js and more."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.setdefault("tags", []).append("folded")
        for output in cell.get("outputs", []):
            _freeze(output.get("data", {}))
    html, _ = _exporter(slides).from_notebook_node(notebook)
    soup = BeautifulSoup(html, "html.parser")
    for link in soup.select("a[href]"):
        if (address := links.follow(str(link["href"]))) is None:
            link.unwrap()
        else:
            link["href"] = address
    for image in soup.select("img[src]"):
        image["src"] = _embedded(str(image["src"]), links.notebook.parent)
    for code in soup.select(".jp-CodeCell.celltag_folded > .jp-Cell-inputWrapper"):
        summary = soup.new_tag("summary", string="Code")
        code.wrap(soup.new_tag("details", attrs={"class": "code"})).insert(0, summary)
    return soup


@cache
def _exporter(slides: bool) -> Any:
    kind: Any = SlidesExporter if slides else HTMLExporter
    return kind(
        template_file="base.html.j2",
        filters={"markdown2html": _markdown},
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        log=logging.Logger("export", logging.ERROR),
    )


def _embedded(address: str, folder: Path) -> str:
    """An image file as an address that holds the image itself. Other addresses stay."""
    if ":" not in address and not address.startswith("//"):
        kind = mimetypes.guess_type(address)[0] or ""
        with contextlib.suppress(OSError):
            if kind.startswith("image/"):
                encoded = base64.b64encode((folder / unquote(address)).read_bytes()).decode()
                return f"data:{kind};base64,{encoded}"
    return address


def _freeze(data: dict[str, Any]) -> None:
    """Swap the forms of an output that need a kernel or MathJax for ones that do not."""
    if data.pop(WIDGET, None) and "image/svg+xml" in data:
        data["text/html"] = f'<div class="ge">{data["image/svg+xml"]}</div>{STILL}'
    if "text/latex" in data:
        data.setdefault("text/markdown", data.pop("text/latex"))


@jinja2.pass_context
def _markdown(context: Any, source: str) -> str:
    # Not nbconvert's embed_images: it closes each HTML tag early, which would unfold solutions.
    renderer = _Renderer(escape=False, attachments=context.get("cell", {}).get("attachments", {}))
    return str(MarkdownWithMath(renderer=renderer).render(source))


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers draw by themselves."""

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # latex2mathml's errors share no base class
        return f"<code>{escape(latex)}</code>"

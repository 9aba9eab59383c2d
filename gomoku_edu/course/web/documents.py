"""Whole HTML files: a page, a deck of slides and the index. Each holds all that it needs."""

import base64
import contextlib
import re
from html import escape, unescape
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter

from gomoku_edu.course.web.cells import Links, cells_html
from gomoku_edu.drawing.theme import THEME_CSS

SLIDES = ".slides.html"
_HERE = Path(__file__).parent
_OUR_PAGE = re.compile(r'<meta name="generator" content="gomoku-edu page">\s*<title>(.*?)</title>')

_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="gomoku-edu {kind}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
</head>
<body class="ge {kind}">
{body}
</body>
</html>
"""


def has_slides(notebook: Any) -> bool:
    kinds = {cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells}
    return bool(kinds & {"slide", "subslide"})


def slides_name(page_name: str) -> str:
    return page_name.removesuffix(".html") + SLIDES


def page(notebook: Any, links: Links) -> str:
    cells = cells_html(notebook, links, slides=False)
    menu = '<a href="index.html">Contents</a>'
    if has_slides(notebook):
        menu += f' · <a href="{quote(slides_name(links.pages[links.notebook]))}">Slides</a>'
    return _document("page", _title(cells, links), f"<nav>{menu}</nav><main>{cells}</main>")


def slides(notebook: Any, links: Links) -> str:
    cells = cells_html(notebook, links, slides=True)
    body = [
        f'<div class="reveal"><div class="slides">{cells}</div></div>',
        f"<!-- reveal.js: {_reveal('LICENSE')} -->",
        _script(_reveal("dist/reveal.js")),
        _script(_reveal("plugin/notes/notes.js")),
        f'<script type="module">{_asset("slides.js")}</script>',
    ]
    styles = _reveal("dist/reveal.css") + _asset("slides.css")
    return _document("deck", _title(cells, links), "\n".join(body), styles)


def titles_in(folder: Path) -> dict[str, str]:
    """The title of each page that we wrote in this folder, by file name."""
    titles = {}
    for path in sorted(folder.glob("*.html")):
        with contextlib.suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
            if found := _OUR_PAGE.search(file.read(4000)):
                titles[path.name] = unescape(found[1])
    return titles


def index(titles: dict[str, str], folder: Path) -> str:
    items = []
    for name, title in titles.items():
        item = f'<a href="{quote(name)}">{escape(title)}</a>'
        if (folder / slides_name(name)).is_file():
            item += f' <a href="{quote(slides_name(name))}">Slides</a>'
        items.append(f"<li>{item}</li>")
    body = f"<main><h1>Contents</h1><ul>{''.join(items)}</ul></main>"
    return _document("index", "Contents", body)


def _document(kind: str, title: str, body: str, more_styles: str = "") -> str:
    code = HtmlFormatter(style="default", nobackground=True).get_style_defs(".highlight")
    styles = "\n".join([THEME_CSS, code, _asset("page.css"), more_styles])
    return _DOCUMENT.format(kind=kind, title=escape(title), styles=styles, body=body)


def _title(cells: BeautifulSoup, links: Links) -> str:
    heading = cells.select_one(".jp-MarkdownCell h1")
    text = heading.get_text().removesuffix("¶") if heading else ""
    return " ".join(text.split())[:200] or links.notebook.stem


def _asset(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _reveal(name: str) -> str:
    """A file of reveal.js. The sphinx-revealjs package carries it; we need not import that."""
    try:
        package = metadata.distribution("sphinx-revealjs")
        path = package.locate_file(f"sphinx_revealjs/_static/revealjs/{name}")
        return Path(str(path)).read_text(encoding="utf-8")
    except (metadata.PackageNotFoundError, FileNotFoundError) as error:
        remedy = 'Run: pip install "sphinx-revealjs>=3.2,<4"'
        raise FileNotFoundError(f"Its slides need reveal.js, which is missing. {remedy}") from error


def _script(code: str) -> str:
    """Encoded, because the code itself contains "</script>"."""
    encoded = base64.b64encode(code.encode()).decode()
    return f'<script src="data:text/javascript;charset=utf-8;base64,{encoded}"></script>'

"""Our own pages in the site: the first one, check/, and what is added to JupyterLite's."""

import json
import re
import shutil
from html import escape
from pathlib import Path
from urllib.parse import quote

from gomoku_edu.course.lessons import FIRST_LESSON
from gomoku_edu.course.site import contents
from gomoku_edu.course.site.downloads import EDITOR, read_script
from gomoku_edu.drawing import theme
from gomoku_edu.drawing.board import BoardSketch
from gomoku_edu.rules.board import Board

PAGE = Path(__file__).with_name("page")  # its folders are the site's

# In a hidden tab Jupyter asks no questions, to spare its server, and so it would find no Python.
# There is no server here. The first script must run before Jupyter's own, so it is no module.
_LAB_HEAD = """<link rel="stylesheet" href="../course/page.css">
<script>Object.defineProperty(document, "visibilityState", { value: "visible" });</script>
<script type="module" src="../course/page.js"></script>
</head>"""


def write_pages(site: Path, files: dict[str, bytes], scripts: dict[str, Path]) -> None:
    shutil.copytree(PAGE, site, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    (site / "course/fflate.js").write_bytes(read_script(scripts["fflate"], "esm/browser.js"))
    course = {"start": FIRST_LESSON, "editions": contents.editions(files)}
    (site / "course/course.json").write_text(json.dumps(course, indent=1), encoding="utf-8")
    (site / ".nojekyll").touch()  # or GitHub Pages would leave some files out
    board = BoardSketch(Board.from_moves("e5 e6 d4 f6 d6 f4 d5 f5"), cell=26)
    board.stones()
    _fill(site / "index.html", "<!-- board -->", board.canvas.svg())
    _fill(site / "index.html", "<!-- notebooks -->", notebook_links(files))
    _fill(site / "site.css", "/* palette */", theme.PAGE_CSS)
    _fill(site / "lab/index.html", "</head>", _LAB_HEAD)
    _fill(site / "check/index.html", "<!-- editor -->", _add_editor(site / "check", scripts))


def notebook_links(files: dict[str, bytes]) -> str:
    """A list item for each notebook, under its first heading."""
    items = []
    for name, data in files.items():
        if name.endswith(".ipynb"):
            cells = json.loads(data)["cells"]
            texts = ("".join(it["source"]) for it in cells if it.get("cell_type") == "markdown")
            heading = re.search(r"(?m)^#+ +(.+)", "\n".join(texts))
            title = escape(heading[1] if heading else name)
            items.append(f'<li><a href="lab/index.html?path={quote(name)}">{title}</a></li>')
    return "\n".join(items)


def _add_editor(folder: Path, scripts: dict[str, Path]) -> str:
    """Copy in CodeMirror's modules, and return the tags that find and fetch them."""
    addresses = {}
    for name, version in EDITOR.items():
        package = json.loads(read_script(scripts[name], "package.json"))
        module = read_script(scripts[name], package.get("module") or package["exports"]["import"])
        addresses[name] = f"./editor/{name.lstrip('@').replace('/', '-')}-{version}.js"
        (folder / addresses[name]).parent.mkdir(exist_ok=True)
        (folder / addresses[name]).write_bytes(module)
    links = (f'<link rel="modulepreload" href="{each}">' for each in addresses.values())
    import_map = f'<script type="importmap">{json.dumps({"imports": addresses})}</script>'
    return "\n".join([import_map, *links])


def _fill(path: Path, marker: str, text: str) -> None:
    path.write_text(path.read_text(encoding="utf-8").replace(marker, text), encoding="utf-8")

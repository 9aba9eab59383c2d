"""Driving a built site in a browser, from a sub-path of a plain static server."""

import contextlib
import json
import re
import threading
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from browser import KERNEL, Lab

from gomoku_edu.course.site.serve import Handler, Server

SUB_PATH = "teaching/five"
PHONE = {"width": 390, "height": 844}
LONG = 240_000  # milliseconds: only a hang takes so long
SOLVED = "# The folded solution"


@contextlib.contextmanager
def hosted(root):
    """The address of the site under `root`, and a list that gains each file sent whole."""
    sent = []

    class Noting(Handler):
        def log_request(self, code="-", size="-"):
            if code == 200:
                path = Path(self.translate_path(self.path))
                sent.append(path / "index.html" if path.is_dir() else path)

    with Server(("127.0.0.1", 0), partial(Noting, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/", sent
        finally:
            server.shutdown()


@contextlib.contextmanager
def visitor(browser, root, **options):
    """A browser profile that can reach only the site, its address, and the files that were sent."""
    asked = []
    with hosted(root) as (url, sent), browser.new_context(**options) as context:
        elsewhere = re.compile(f"^https?://(?!{re.escape(urlsplit(url).netloc)}/)")
        context.route(elsewhere, lambda route: route.abort())
        context.on("request", lambda request: asked.append(request.url))
        context.on("dialog", lambda dialog: dialog.accept())
        context.set_default_timeout(LONG)
        yield context, url, sent
    hosts = {urlsplit(each).netloc for each in asked if each.startswith("http")}
    assert hosts == {urlsplit(url).netloc}


def press(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def with_solutions(lesson):
    """The lesson's code cells, with each folded solution put in before its check."""
    sources = []
    for cell in json.loads(lesson.read_bytes())["cells"]:
        source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        if cell["cell_type"] == "code":
            sources.append(source)
            exercise = len(sources) - 1 if "exercise" in tags else None
        elif "solution" in tags and exercise is not None:
            solution = re.search(r"```python\n(.*?)```", source, re.DOTALL)[1]
            stub, _, check = sources[exercise].rpartition("\ncheck_exercise(")
            sources[exercise] = f"{stub}\n{SOLVED}\n{solution}\ncheck_exercise({check}"
    return sources


def problems(sources, outputs):
    """Each error or warning, and each exercise that did not pass."""
    found = []
    for source, shown in zip(sources, outputs, strict=True):
        found += [o for o in shown if o["output_type"] == "error" or o.get("name") == "stderr"]
        page = "".join("".join(each.get("data", {}).get("text/html", "")) for each in shown)
        if SOLVED in source and 'data-verdict="passed"' not in page:
            found.append((source[-60:], [each.get("data", {}).get("text/plain") for each in shown]))
    return found


class Lite(Lab):
    """One notebook, open in the site. With no name, it is the one that "The lessons" opens."""

    def __init__(self, page, url, name=None):
        self.page, self.url = page, url
        page.set_default_timeout(300_000)
        self.visit(name)
        self.wait_until_idle()

    @property
    def path(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def visit(self, name=None):
        self.page.goto(f"{self.url}lab/index.html" + (f"?path={quote(name)}" if name else ""))

    def wait_until_idle(self):
        self.page.wait_for_function(f"window.jupyterapp && {KERNEL}?.status === 'idle'")
        # The status may lag, so an empty cell is run. One that waits behind an error is dropped.
        answered = f"await {KERNEL}.requestExecute({{code: ''}}).done.catch(() => null)"
        self.page.evaluate(f"async () => {{ while (!({answered})); }}")

    def begin(self, source):
        """Add a cell and start it, without waiting. Return its output, as a locator."""
        index = self.page.evaluate(
            """source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const cell = {cell_type: "code", source, metadata: {trusted: true}};
                notebook.model.sharedModel.addCell(cell);
                notebook.activeCellIndex = notebook.widgets.length - 1;
                jupyterapp.commands.execute("notebook:run-cell");
                return notebook.activeCellIndex;
            }""",
            source,
        )
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")


def run_lesson(lab, sources):
    """Run All on these cells alone, with no variables. Return each cell's outputs."""
    lab.run("%reset -f")
    lab.page.evaluate(
        """sources => {
            const model = jupyterapp.shell.currentWidget.content.model.sharedModel;
            const old = model.cells.length, metadata = {trusted: true};
            for (const source of sources) model.addCell({cell_type: "code", source, metadata});
            model.deleteCellRange(0, old);
        }""",
        sources,
    )
    lab.run_all()
    cells = lab.page.evaluate("jupyterapp.shell.currentWidget.content.model.toJSON().cells")
    return [cell["outputs"] for cell in cells]

"""Driving real JupyterLab in Chromium.

Tests take the `lab` or `page` fixture. For a look at a notebook, from the project's root:

    with chromium() as browser, jupyter_lab(folder) as url:
        lab = Lab(browser.new_page(viewport=LAPTOP), url, folder)
        lab.run("from gomoku_edu import *", "play()")
        lab.page.screenshot(path="play.png")
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import Error, expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
TOKEN = uuid.uuid4().hex
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
KERNEL = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
expect.set_options(timeout=30_000)


@contextlib.contextmanager
def chromium():
    """Chromium from PATH, or else Playwright's own. Without one: fail in CI, skip elsewhere."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        except Error as error:
            reason = f"no browser (try `playwright install chromium`): {error.message[:100]}"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def jupyter_lab(folder, command=None, ordinary=False):
    """Serve the folder with throw-away settings, and give the server's address.

    An `ordinary` one is as users have it: with no `jupyterapp`, and cells drawn only when in view.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = [
        "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}",
        f"--IdentityProvider.token={TOKEN}", f"--LabApp.expose_app_in_browser={not ordinary}",
        "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        command = command or [sys.executable, "-m", "jupyterlab"]
        log = Path(home, "log")
        with log.open("wb") as output:
            server = subprocess.Popen(
                command + options,
                cwd=folder,
                env=_settings(Path(home), ordinary),
                stdout=output,
                stderr=output,
            )
        try:
            _wait_for_server(url, server, log)
            yield url
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                for process in psutil.Process(server.pid).children(recursive=True):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()
            server.kill()
            server.wait()


def _settings(home, ordinary):
    files = {
        "JUPYTER_CONFIG_DIR/labconfig/page_config.json": {
            "disabledExtensions": {"@jupyter/nbgrader": True}
        },
        "JUPYTERLAB_SETTINGS_DIR/@jupyterlab/apputils-extension/notification.jupyterlab-settings": {
            "fetchNews": "false"
        },
        "JUPYTERLAB_SETTINGS_DIR/@jupyterlab/notebook-extension/tracker.jupyterlab-settings": (
            {} if ordinary else {"windowingMode": "none"}
        ),
    }
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content), encoding="utf-8")
    names = "JUPYTER_CONFIG_DIR JUPYTER_DATA_DIR JUPYTER_RUNTIME_DIR IPYTHONDIR".split()  # noqa: SIM905
    names += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    return os.environ | {name: str(home / name) for name in names}


def _wait_for_server(url, server, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with (
            contextlib.suppress(OSError),
            direct.open(f"{url}/api/status?token={TOKEN}", timeout=5),
        ):
            return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


class Lab:
    """One notebook, open in JupyterLab. With no name, it is a new, empty one."""

    def __init__(self, page, url, folder, name=None):
        self.page = page
        page.set_default_timeout(90_000)
        if name is None:
            name = f"notebook-{uuid.uuid4().hex[:6]}.ipynb"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(nbformat.v4.new_notebook(metadata=kernel), Path(folder, name))
        self.url, self.folder, self.name = url, folder, name
        page.goto(f"{url}/lab/tree/{name}?token={TOKEN}&reset")
        page.wait_for_function(
            f"window.jupyterapp && {KERNEL}?.status === 'idle'"
            f" && {KERNEL}.connectionStatus === 'connected'"
        )
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run(self, *sources):
        """Add each source as a cell and run it. Return the last one's output, as a locator."""
        for source in sources:
            index = self.page.evaluate(
                """source => {
                    const notebook = jupyterapp.shell.currentWidget.content;
                    const cell = {cell_type: "code", source, metadata: {trusted: true}};
                    notebook.model.sharedModel.addCell(cell);
                    return notebook.activeCellIndex = notebook.widgets.length - 1;
                }""",
                source,
            )
            self.command("notebook:run-cell")
            for output in self._outputs(index):
                assert output["output_type"] != "error" and output.get("name") != "stderr", output
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")

    def value(self, expression):
        """What printing a Python expression shows."""
        self.run(f"print({expression})")
        return "".join(output["text"] for output in self._outputs(-1)).strip()

    def _outputs(self, index):
        """As the notebook holds them: printed text reaches the page only with a later frame."""
        cells = "jupyterapp.shell.currentWidget.content.widgets"
        return self.page.evaluate(f"{cells}.at({index}).model.outputs.toJSON()")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def clear(self):
        """Remove every cell but the first. The kernel keeps its variables."""
        self.page.evaluate(
            """() => {
                const model = jupyterapp.shell.currentWidget.content.model.sharedModel;
                model.deleteCellRange(1, model.cells.length);
            }"""
        )

    def theme(self, name):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(
            f'body[data-jp-theme-name="JupyterLab {name}"]', state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")


def button(panel, name):
    return panel.get_by_role("button", name=name, exact=True)


def cell(panel, name):
    return panel.locator(f'.ge-board [data-cell="{name}"]')


def stones(panel):
    return panel.locator('.ge-board [data-cell]:not([data-stone=""])')

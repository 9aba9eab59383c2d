"""A board works in the classic Notebook, which Colab's versions bring. `.ci/run` installs those."""

import sys
from importlib import metadata

import nbformat
import pytest
from browser import TOKEN, jupyter_lab
from playwright.sync_api import expect

NOTEBOOK = next((found.version for found in metadata.distributions(name="notebook")), "")


@pytest.mark.skipif(not NOTEBOOK.startswith("6."), reason="this environment has no Notebook 6")
def test_a_board_is_clicked(browser, tmp_path):
    cell = nbformat.v4.new_code_cell("from gomoku_edu import play\nplay(depth=1)")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "a.ipynb")
    command = [sys.executable, "-m", "notebook", f"--NotebookApp.token={TOKEN}"]
    with jupyter_lab(tmp_path, command) as url, browser.new_page() as page:
        page.set_default_timeout(90_000)
        page.goto(f"{url}/notebooks/a.ipynb?token={TOKEN}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
        page.wait_for_function("Jupyter.notebook.kernel.info_reply?.status === 'ok'")
        page.wait_for_function("Jupyter.notebook._fully_loaded && !Jupyter.notebook.kernel_busy")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        page.locator('.jupyter-widgets [data-cell="e5"]').click()
        stones = page.locator(".jupyter-widgets [data-cell][data-stone]")
        expect(stones.and_(page.locator('[data-stone="X"]'))).to_have_count(1)
        expect(stones.and_(page.locator('[data-stone="O"]'))).to_have_count(1)
        page.keyboard.press("b")  # outside a widget, this inserts a cell
        assert page.evaluate("Jupyter.notebook.ncells()") == 1
        expect(page.locator(".ge-still")).to_be_hidden()
        page.evaluate("Jupyter.notebook.kernel.restart()")
        expect(page.locator(".ge-dead")).to_contain_text("from its first cell")
        expect(page.locator(".ge-dead button")).to_have_count(0)

"""Settings and fixtures for every test."""

import pytest
from browser import LAPTOP, Lab, chromium, jupyter_lab
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook cannot carry a mark. Most lessons, and the lectures, run long searches."""
    for item in items:
        if item.path.suffix == ".ipynb" and not item.path.name.startswith(("00", "01", "09", "br")):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A blank page, which must end with no JavaScript error."""
    page, errors = browser.new_page(viewport=LAPTOP), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


@pytest.fixture(scope="session")
def shared_lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyter_lab(folder) as url:
        lab = Lab(browser.new_page(viewport=LAPTOP), url, folder)
        lab.run("from gomoku_edu import *\nX, O = Player.X, Player.O")
        yield lab


@pytest.fixture
def lab(shared_lab):
    """A notebook in JupyterLab with the package imported. Tests share it, to start it only once."""
    shared_lab.clear()
    return shared_lab


@pytest.fixture
def cut_exam_short(monkeypatch):
    """Have `check_program` stop after so many positions, as it does on a slow computer."""

    def after(positions):
        # In a browser there is no second process, which the patch would not reach.
        monkeypatch.setattr("gomoku_edu.running.platform.IN_BROWSER", True)
        monkeypatch.setattr(
            "gomoku_edu.feedback.programs.rows.judging.exam.RowExam._has_seen_enough",
            lambda exam: len(exam.asked) >= positions,
        )

    return after


@pytest.fixture
def client():
    """Of a Dask cluster with one worker, on this computer."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):  # fmt: skip
        yield client

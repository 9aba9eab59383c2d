"""The pinned parts of a site, fetched by pip and npm from wherever those are set to look."""

import importlib.util
import posixpath
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

# The `browser` modules in running/, and the scripts in page/, rest on the insides of these two.
# After changing either, run the site's slow tests.
JUPYTERLITE = "0.8.8"
PYODIDE = "314.0.8"
NUMPY, NUMPY_PLATFORM = "2.6.0", "pyemscripten_2026_0_wasm32"  # it must suit that Pyodide

# CodeMirror and all that it needs. Each is one ES module, which check/ finds by an import map.
EDITOR = {
    "@codemirror/autocomplete": "6.20.4", "@codemirror/commands": "6.11.2",
    "@codemirror/lang-python": "6.2.1", "@codemirror/language": "6.13.1",
    "@codemirror/state": "6.7.6", "@codemirror/streamparser": "6.0.0", "@codemirror/view": "6.44.5",
    "@lezer/common": "1.5.7", "@lezer/highlight": "1.2.5", "@lezer/lr": "1.4.14",
    "@lezer/python": "1.1.21", "@marijn/find-cluster-break": "1.0.4", "crelt": "1.0.7",
    "style-mod": "4.1.5", "w3c-keyname": "2.2.8",
}  # fmt: skip
SCRIPTS = {"pyodide": PYODIDE, "@viz-js/viz": "3.31.0", "fflate": "0.8.4", **EDITOR}
# Pure Python, with all that each needs but IPython's jedi.
WHEELS = {
    "anywidget": "0.11.0", "asttokens": "3.0.2", "chardet": "7.8.0", "cloudpickle": "3.1.3",
    "comm": "0.2.3", "decorator": "5.3.2", "executing": "2.3.0", "graphviz": "0.21",
    "ipython": "9.12.0", "ipython-pygments-lexers": "1.2.0", "ipywidgets": "8.1.9",
    "matplotlib-inline": "0.2.2", "micropip": "0.11.1", "prompt-toolkit": "3.0.53",
    "psygnal": "0.17.0", "pure-eval": "0.2.4", "pygments": "2.21.1", "stack-data": "0.6.3",
    "tqdm": "4.70.2", "traitlets": "5.16.1", "typing-extensions": "4.16.0", "wcwidth": "0.9.6",
}  # fmt: skip
# Wheels that are wanted for the JupyterLab extension inside.
EXTENSIONS = {
    "anywidget": WHEELS["anywidget"],
    "jupyterlab-widgets": "3.0.17",
    "jupyterlite-pyodide-kernel": JUPYTERLITE,
}


def check_tools() -> None:
    """Say all that is missing at once, before anything is downloaded."""
    try:
        lite = version("jupyterlite-core")
    except PackageNotFoundError:
        lite = "none"
    advice = []
    if lite != JUPYTERLITE or not importlib.util.find_spec("pip"):
        advice.append(
            f"It needs pip and jupyterlite-core {JUPYTERLITE} (found: {lite}). "
            'In the project\'s folder, run: pip install ".[site]"'
        )
    if not (shutil.which("npm") and shutil.which("node")):
        advice.append("It needs Node.js, with its npm. Install that from nodejs.org.")
    if advice:
        raise FileNotFoundError("\n".join(["The site cannot be built here yet.", *advice]))


def fetch_wheels(folder: Path) -> dict[str, Path]:
    """Each pinned wheel, by its name."""
    pins = [f"{name}=={number}" for name, number in (WHEELS | EXTENSIONS).items()]
    for_pyodide = ["--only-binary=:all:", "--python-version=3.14"]
    pip = [sys.executable, "-P", "-m", "pip", "download", "--no-deps", "--dest=.", "--quiet"]
    for platform, wanted in ("any", pins), (NUMPY_PLATFORM, [f"numpy=={NUMPY}"]):
        command = [*pip, *for_pyodide, f"--platform={platform}", *wanted]
        run("pip could not fetch a pinned package", command, folder)
    return {name_of(wheel): wheel for wheel in folder.glob("*.whl")}


def fetch_scripts(folder: Path) -> dict[str, Path]:
    """Each pinned npm package, still packed, by its name. No install script is run."""
    pins = [f"{name}@{number}" for name, number in SCRIPTS.items()]
    npm = [shutil.which("npm") or "npm", "pack", "--ignore-scripts", "--loglevel=error", *pins]
    packed = run("npm could not fetch a pinned package", npm, folder).split()[-len(pins) :]
    return {name: folder / file for name, file in zip(SCRIPTS, packed, strict=True)}


def read_script(package: Path, name: str) -> bytes:
    """One file of an npm package."""
    with tarfile.open(package) as archive:
        member = archive.extractfile(posixpath.normpath(f"package/{name}"))
        assert member
        return member.read()


def name_of(wheel: Path) -> str:
    """
    >>> name_of(Path("Stack_Data-0.6.3-py3-none-any.whl"))
    'stack-data'
    """
    return wheel.name.split("-")[0].replace("_", "-").lower()


def run(failure: str, command: list[str], folder: Path) -> str:
    """What the command prints. If it fails, the error ends with its last words."""
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        said = [line[:300] for line in (done.stdout + done.stderr).splitlines() if line.strip()]
        raise OSError("\n".join([f"{failure}, and nothing was written. It said:", *said[-8:]]))
    return done.stdout

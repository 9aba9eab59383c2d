"""`gomoku-edu site`: build the site aside, and only then move it into the instructor's folder."""

import json
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from gomoku_edu.course.assignments.wheel import write_student_wheel
from gomoku_edu.course.site import contents, downloads
from gomoku_edu.course.site.pages import write_pages
from gomoku_edu.course.site.runtime import write_runtime
from gomoku_edu.course.site.serve import serve

MANIFEST = "gomoku-site.json"
FORMAT = 1

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 3},
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,
        "kernelShutdown": True,  # on closing a lesson: each has a Python of its own, in memory
    },
    "@jupyterlab/statusbar-extension:plugin": {"visible": False},  # our own bar takes its place
}


def site_command(
    folder: Path, own: list[Path], *, pyodide: Path | None, overwrite: bool, port: int | None
) -> int:
    """Build the site. With a port, serve it; a site that is there is then served as it is."""
    if port is not None and not 0 <= port < 2**16:
        raise ValueError(f"The port must be a number from 0 to 65535, not {port}.")
    if port is None or overwrite or own or pyodide or not (folder / MANIFEST).exists():
        print("Fetching the pinned packages, and building. This takes about a minute.", flush=True)
        build_site(folder, own, pyodide=pyodide, overwrite=overwrite)
        print(f"The site is in {folder}. Copy all of that folder to any static host.")
    if port is not None:
        serve(folder, port)
    return 0


def build_site(
    folder: Path, own: list[Path], *, pyodide: Path | None = None, overwrite: bool = False
) -> None:
    earlier = _earlier_files(folder, overwrite)
    for given in own:
        if folder.resolve().is_relative_to(given.resolve()):
            raise ValueError(f"The site cannot be inside {given}, which it is to hold.")
    files = contents.gather(own)
    downloads.check_tools()
    with tempfile.TemporaryDirectory(prefix="gomoku-", ignore_cleanup_errors=True) as temporary:
        site = _build(Path(temporary), files, pyodide)
        names = sorted(p.relative_to(site).as_posix() for p in site.rglob("*") if p.is_file())
        manifest = {"format": FORMAT, "files": names}
        _move_in(site, folder, names, earlier)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=0), encoding="utf-8")


def _build(scratch: Path, files: dict[str, bytes], pyodide: Path | None) -> Path:
    wheels, scripts = downloads.fetch_wheels(scratch), downloads.fetch_scripts(scratch)
    site, wanted = scratch / "site", scratch / "wheels"
    _build_jupyterlite(scratch, site, files, [wheels[name] for name in downloads.EXTENSIONS])
    write_pages(site, files, scripts)
    write_student_wheel(wanted)
    kernel = (site / "extensions" / _KERNEL / "static/pypi").glob("*.whl")
    for wheel in [*(wheels[name] for name in [*downloads.WHEELS, "numpy"]), *kernel]:
        if not wheel.name.startswith("widgetsnbextension"):
            shutil.copy(wheel, wanted)
    _configure(site, write_runtime(site / "python", wanted, scripts, pyodide))
    return site


def _build_jupyterlite(
    scratch: Path, site: Path, files: dict[str, bytes], extensions: list[Path]
) -> None:
    lite = scratch / "lite"
    for name, data in files.items():
        (lite / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (lite / "files" / name).write_bytes(data)
    options = {
        "apps": ["lab"],
        "output_dir": str(site),
        "federated_extensions": list(map(str, extensions)),
        "ignore_sys_prefix": True,  # the instructor's own extensions stay out
        "ignore_contents": [],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    _write_json(lite / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    _write_json(lite / "overrides.json", _SETTINGS)
    command = [sys.executable, "-P", "-m", "jupyterlite_core", "build"]
    downloads.run("JupyterLite's build failed", command, lite)


def _configure(site: Path, packages: list[str]) -> None:
    config = json.loads((site / "jupyter-lite.json").read_bytes())
    kernel = {
        "pyodideUrl": "./python/start.mjs",
        "disablePyPIFallback": True,
        # The kernel would install jedi unless it were listed. start.mjs then leaves it out.
        "loadPyodideOptions": {"packages": [*packages, "jedi"]},
    }
    # The storage keeps its usual name, made from the site's path: students' work is under it.
    config["jupyter-config-data"] |= {
        "appName": "Five in a row",
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{_KERNEL}:kernel": kernel},
    }
    _write_json(site / "jupyter-lite.json", config)


def _earlier_files(folder: Path, overwrite: bool) -> set[str]:
    """The files of the site that is there, which alone may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Give the name of a folder for the site.")
    if not (folder / MANIFEST).exists():
        if folder.exists() and not overwrite and any(folder.glob("[!.]*")):
            raise FileExistsError(
                f"{folder} is not empty. Choose a new folder, or pass --overwrite to add the "
                "site beside what is there."
            )
        return set()
    if not overwrite:
        raise FileExistsError(
            f"{folder} holds a site. Pass --overwrite to rebuild it, or only --serve to look at it."
        )
    with suppress(ValueError, KeyError, TypeError):
        manifest, root = json.loads((folder / MANIFEST).read_bytes()), folder.resolve()
        if manifest["format"] == FORMAT:
            return {n for n in manifest["files"] if (root / n).resolve().is_relative_to(root)}
    raise ValueError(f"{folder / MANIFEST} is damaged, or from a later version. Use a new folder.")


def _move_in(site: Path, folder: Path, names: list[str], earlier: set[str]) -> None:
    changed = [name for name in names if not _same(site / name, folder / name)]
    if foreign := [name for name in changed if name not in earlier and (folder / name).exists()]:
        raise FileExistsError(
            f"{folder / foreign[0]} is not from a site, and would be replaced. Move it away first."
        )
    for name in earlier - set(names):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # its folder is not empty
            os.removedirs((folder / name).parent)
    for name in changed:  # the others keep their dates, so that browsers keep their copies
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, folder / name)


def _same(new: Path, old: Path) -> bool:
    return old.is_file() and old.read_bytes() == new.read_bytes()


def _write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")

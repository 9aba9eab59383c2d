"""The site's `python` folder: Pyodide, the wheels, and the list that tells it what to load."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from gomoku_edu.course.site.downloads import PYODIDE, name_of, read_script, run

LOCK = "pyodide-lock.json"
ON_DEMAND = "numpy"  # it is fetched when it is first imported
_PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK]


def write_runtime(
    folder: Path, wheels: Path, scripts: dict[str, Path], full: Path | None
) -> list[str]:
    """Fill the folder, and return the names of the packages that Python starts with."""
    for name in _PYODIDE_FILES:
        (folder / name).write_bytes(read_script(scripts["pyodide"], name))
    (folder / "viz.js").write_bytes(read_script(scripts["@viz-js/viz"], "dist/viz.js"))
    lock = json.loads((folder / LOCK).read_bytes())
    known = lock["packages"]
    extra = chart_packages(full, known) if full else []
    compiler = ["node", str(Path(__file__).with_name("bytecode.mjs")), str(folder), str(wheels)]
    run("Node.js could not compile the site's Python", compiler, folder)
    packages = {name_of(each): _add(each, folder) for each in sorted(wheels.iterdir())}
    packages[ON_DEMAND]["on_demand"] = True
    for name in extra:  # matplotlib needs the NumPy that it was built with, and at once
        if full and (name == ON_DEMAND or name not in packages):
            packages[name] = _add(full / known[name]["file_name"], folder, known[name])
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}), encoding="utf-8")
    return sorted(name for name, entry in packages.items() if "on_demand" not in entry)


def chart_packages(full: Path, known: dict[str, Any]) -> list[str]:
    """matplotlib and all that it needs, once each is seen to be in the full distribution."""
    names = ["matplotlib"]
    for name in names:
        needs = (each.replace("_", "-").lower() for each in known[name]["depends"])
        names += [each for each in needs if each not in names]
    for name in names:
        if not (full / known[name]["file_name"]).is_file():
            raise FileNotFoundError(
                f"{full} has no {known[name]['file_name']}. Unpack the full distribution of "
                f"Pyodide {PYODIDE}, and give the folder that holds {LOCK}."
            )
    return names


def _add(file: Path, folder: Path, entry: dict[str, Any] | None = None) -> dict[str, Any]:
    """Copy in a package. Its hash is in its address, so no browser keeps an old one."""
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    (folder / digest[:10]).mkdir(exist_ok=True)
    shutil.copyfile(file, folder / digest[:10] / file.name)
    entry = entry or {
        "name": name_of(file),
        "version": file.name.split("-")[1],
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],  # all that a package needs is loaded at the start
    }
    return entry | {"file_name": f"{digest[:10]}/{file.name}", "sha256": digest}

"""How soon the site starts in Chromium, beside bare Pyodide and beside release 1.1's site.

    python tests/benchmarks/site_start.py [LESSON ...]

A LESSON is the start of a name, such as 03. Its Run All is then timed beside JupyterLab's.
Run it in a clone, as it builds 1.1 from git.
"""

import gzip
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from browser import LAPTOP, QUIET, Lab, jupyter_lab  # noqa: E402
from lite import SUB_PATH, Lite, hosted, problems, run_lesson, with_solutions  # noqa: E402

from gomoku_edu.course.lessons import FIRST_LESSON, lessons_folder  # noqa: E402
from gomoku_edu.course.site.build import build_site  # noqa: E402

RELEASE, ROUNDS = "ef69d14", 5
# Pyodide as it comes, in a worker, with our package imported and nothing else.
FLOOR = """<!DOCTYPE html><script>
const source = `import { loadPyodide } from "${new URL("python/pyodide.mjs", location)}";
(await loadPyodide({ packages: ["gomoku-edu"] })).pyimport("gomoku_edu");
postMessage("ready");`;
const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })),
  { type: "module" });
worker.onmessage = () => (document.title = "ready");
</script>"""


def build_release(folder):
    source = folder / "source"
    packed = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(source)
    build = "import sys; from gomoku_edu.cli import main; sys.exit(main(sys.argv[1:]))"
    subprocess.run([sys.executable, "-c", build, "site", folder / SUB_PATH], cwd=source, check=True)
    (folder / SUB_PATH / "floor.html").write_text(FLOOR, encoding="utf-8")


def floor(page, url):
    page.goto(f"{url}floor.html")
    page.wait_for_function("document.title === 'ready'")


def check_ready(page, url):
    page.goto(f"{url}check/")
    page.wait_for_function("document.getElementById('status').dataset.state === 'ready'")


def first_board(page, url):
    """Open the start page, and run its first cell as soon as it can be run."""
    Lite(page, url, FIRST_LESSON)
    page.evaluate("""() => {
        jupyterapp.shell.currentWidget.content.activeCellIndex = 1;
        return jupyterapp.commands.execute("notebook:run-cell");
    }""")
    page.locator(".ge-board [data-cell]").first.wait_for()


def visits(launch, visit, url, sent):
    """The seconds of a first and a second visit, and the first one's gzipped bytes."""
    seconds, sizes = [], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        for _ in range(2):
            with launch(profile) as context:
                page = context.new_page()
                time.sleep(1)  # for the browser's own start
                sent.clear()
                began = time.monotonic()
                visit(page, url)
                seconds.append(time.monotonic() - began)
                sizes.append(sum(len(gzip.compress(path.read_bytes(), 6)) for path in sent))
    return *seconds, sizes[0]


def compare_starts(launch, old, new):
    rows = {
        "Bare Pyodide, with the package": (floor, *old),
        "check/, ready": (check_ready, *new),
        "First board, 1.1": (first_board, *old),
        "First board": (first_board, *new),
    }
    rounds = [[visits(launch, *row) for row in rows.values()] for _ in range(ROUNDS)]
    found = [list(map(median, zip(*row, strict=True))) for row in zip(*rounds, strict=True)]
    print("| | First visit | Second visit | Download |\n|---|---|---|---|")
    for name, (first, second, size) in zip(rows, found, strict=True):
        print(f"| {name} | {first:.1f} s | {second:.1f} s | {size / 1e6:.2f} MB |")
    bare, check, before, now = found
    ratios = {"check/ to bare": (check, bare), "first board to 1.1's": (now, before)}
    print(json.dumps({k: [round(a[n] / b[n], 2) for n in (0, 1)] for k, (a, b) in ratios.items()}))


def seconds_for(lab, sources):
    began = time.monotonic()
    if found := problems(sources, run_lesson(lab, sources)):
        print(f"It did not run cleanly: {found!s:.1500}")
    return time.monotonic() - began


def compare_lessons(launch, url, folder, wanted):
    with launch(folder / "me") as profile, jupyter_lab(folder) as native_url:
        labs = Lab(profile.new_page(), native_url, folder), Lite(profile.new_page(), url)
        print("| Lesson | Installed | Site | Ratio |\n|---|---|---|---|")
        for lesson in sorted(lessons_folder().glob("*.ipynb")):
            if lesson.name.startswith(wanted):
                native, site = (seconds_for(lab, with_solutions(lesson)) for lab in labs)
                print(f"| {lesson.stem} | {native:.1f} s | {site:.1f} s | {site / native:.1f} |")


def main(folder, wanted):
    build_site(folder / "new" / SUB_PATH, [])
    options = {"executable_path": shutil.which("chromium"), "args": QUIET, "viewport": LAPTOP}
    with sync_playwright() as playwright, ExitStack() as hosts:

        def launch(profile):  # on disk, as a student's is: a private window keeps no large file
            return playwright.chromium.launch_persistent_context(profile, **options)

        new = hosts.enter_context(hosted(folder / "new"))
        if wanted:
            return compare_lessons(launch, new[0], folder, wanted)
        build_release(folder / "old")
        return compare_starts(launch, hosts.enter_context(hosted(folder / "old")), new)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        main(Path(temporary), tuple(sys.argv[1:]))

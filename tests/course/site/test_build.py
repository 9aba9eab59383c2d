"""What goes into a site, and what a build may replace. Nothing here is downloaded."""

import json
import shutil
import socket

import pytest
from classroom import cell, stub, write

from gomoku_edu.cli import main
from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.course.site import build, contents, downloads, pages, runtime


def notebook(path, *sources):
    return write(path, {"cells": list(map(cell, sources)), "metadata": {}, "nbformat": 4})


@pytest.fixture
def quick(monkeypatch):
    """The command, with a build that makes only the students' files."""

    def files_only(scratch, files, pyodide):
        for name, data in files.items():
            write(scratch / "site/files" / name, data)
        return scratch / "site"

    monkeypatch.setattr(build, "_build", files_only)
    monkeypatch.setattr(downloads, "check_tools", lambda: None)
    return lambda *arguments: main(["site", *map(str, arguments)])


def test_it_holds_the_lessons_and_what_is_named(tmp_path):
    notebook(tmp_path / "week 1/é.ipynb", "1")
    notebook(tmp_path / "week 1/.ipynb_checkpoints/é.ipynb", "1")
    write(tmp_path / "week 1/data/game.sgf", b"\xff(;)")
    mine = notebook(tmp_path / "03-minimax.ipynb", "my own edition")
    files = contents.gather([tmp_path / "week 1", mine])
    lessons = {path.name for path in lessons_folder().glob("*.ipynb")}
    assert set(files) == lessons | {"week 1/é.ipynb", "week 1/data/game.sgf"}
    assert files["week 1/data/game.sgf"] == b"\xff(;)"
    assert b"my own edition" in files[mine.name]
    usual, changed = contents.editions(contents.gather([])), contents.editions(files)
    assert [name for name in usual if usual[name] != changed[name]] == [mine.name]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ipynb", {"cells": [cell(stub("def f():", "return 1"))]}, "has solutions"),
        ("a.ipynb", {"cells": [cell("x\r\n# BEGIN HIDDEN TESTS\r\ny")]}, "has solutions"),
        ("a.ipynb", "<html>", "not a notebook"),
        ("a.ipynb", "[]", "not a notebook"),
        ("course/gomoku-secret.txt", "a phrase", "not for students"),
    ],
)
def test_what_must_not_be_published_is_refused(quick, tmp_path, capsys, name, content, message):
    write(tmp_path / name, content)
    assert quick(tmp_path / "site", tmp_path / name.split("/")[0]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "site").exists()


def test_a_rebuild_replaces_only_its_own_files(quick, tmp_path, capsys):
    site, handout = tmp_path / "site", notebook(tmp_path / "old/handout.ipynb", "1")
    write(site / ".git/HEAD", "main")
    assert quick(site, handout.parent) == 0
    write(site / "CNAME", "example.org")
    assert quick(site) == 1 and "--overwrite" in capsys.readouterr().err
    lesson = site / "files/03-minimax.ipynb"
    dated = lesson.stat().st_mtime_ns
    assert quick(site, "--overwrite") == 0
    assert not (site / "files/old").exists() and lesson.stat().st_mtime_ns == dated
    write(site / "files/handout.ipynb", "mine")
    assert quick(site, handout, "--overwrite") == 1
    assert "Move it away" in capsys.readouterr().err
    kept = [site / name for name in (".git/HEAD", "CNAME", "files/handout.ipynb")]
    assert [path.read_text() for path in kept] == ["main", "example.org", "mine"]


def test_a_site_of_format_1_is_rebuilt(quick, tmp_path):
    write(tmp_path / "gomoku-site.json", '{"format": 1, "files": ["old.js"]}')
    write(tmp_path / "old.js", "")
    assert quick(tmp_path, "--overwrite") == 0 and not (tmp_path / "old.js").exists()


def test_a_folder_in_use_and_a_port_in_use_are_explained(quick, tmp_path, capsys):
    write(tmp_path / "notes.txt", "mine")
    assert quick(tmp_path) == 1 and "is not empty" in capsys.readouterr().err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert quick(tmp_path / "site", "--serve", "--port", taken.getsockname()[1]) == 1
    assert "Try another --port" in capsys.readouterr().err


def test_missing_tools_are_named_together(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    monkeypatch.setattr(downloads, "version", lambda name: "0.1")
    assert main(["site", str(tmp_path / "site")]) == 1
    said = capsys.readouterr().err
    assert "npm" in said and '".[site]"' in said and "found: 0.1" in said


def test_a_pin_that_pip_cannot_find_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(OSError, match=r"(?s)pip could not fetch.*anywidget=="):
        downloads.fetch_wheels(tmp_path)


def test_matplotlib_is_taken_from_a_full_distribution(tmp_path, monkeypatch):
    needs = {"matplotlib": ["numpy", "python_dateutil"], "python-dateutil": ["six"]}
    known = {
        name: {"name": name, "file_name": f"{name}-1.whl", "depends": needs.get(name, [])}
        for name in ("matplotlib", "numpy", "python-dateutil", "six", "scipy")
    }

    lock = json.dumps({"packages": known}).encode()
    monkeypatch.setattr(runtime, "read_script", lambda package, name: lock)
    monkeypatch.setattr(runtime, "run", lambda *arguments: "")
    write(tmp_path / "wheels/numpy-2.whl", "from PyPI")
    (tmp_path / "python").mkdir()

    def started_with(full):
        scripts = dict.fromkeys(downloads.SCRIPTS)
        return runtime.write_runtime(tmp_path / "python", tmp_path / "wheels", scripts, full)

    assert started_with(None) == []  # NumPy waits until it is imported
    with pytest.raises(FileNotFoundError, match="has no matplotlib-1.whl"):
        started_with(tmp_path / "full")
    for name in known:
        write(tmp_path / f"full/{name}-1.whl", name)
    names = started_with(tmp_path / "full")
    assert names == ["matplotlib", "numpy", "python-dateutil", "six"]
    found = json.loads((tmp_path / "python/pyodide-lock.json").read_bytes())["packages"]
    assert [(tmp_path / "python" / found[name]["file_name"]).read_text() for name in names] == names


def test_the_first_page_lists_notebooks_by_their_headings_as_text():
    cells = [{"cell_type": "code", "source": "# no"}, {"cell_type": "markdown", "source": "# <b>"}]
    files = {"a b.ipynb": {"cells": cells}, "c.ipynb": {"cells": []}, "d.txt": ""}
    assert pages.notebook_links({name: json.dumps(it) for name, it in files.items()}) == (
        '<li><a href="lab/index.html?path=a%20b.ipynb">&lt;b&gt;</a></li>\n'
        '<li><a href="lab/index.html?path=c.ipynb">c.ipynb</a></li>'
    )

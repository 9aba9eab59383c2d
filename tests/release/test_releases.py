"""What each release promised. The release itself made its files in data/: never edit them."""

import csv
import json
import os
import pkgutil
import shutil
import subprocess
import sys
import zipfile
from enum import EnumType
from pathlib import Path

import pytest
from promises import (
    SEEDED,
    SUBJECTS,
    answer_key,
    counts,
    game_contents,
    parameters,
    players,
    questions,
    trace_contents,
)

import gomoku_edu as g
from gomoku_edu.cli import main
from gomoku_edu.course.site import build, downloads

DATA = Path(__file__).parents[1] / "data"
# The upgrade steps of CHANGELOG.md, as the edit that each asks of an example.
UPGRADES = dict.fromkeys(
    ["1.0/examples/formats.txt", "1.1/examples/trace-file.txt"],
    ('"gomoku-edu-trace", 1', '"gomoku-edu-trace", 3'),
)
NEW_DEFAULTS = {("exam", "seed")}


def label(path):
    return path.relative_to(DATA).as_posix().removeprefix("release-")


def for_each_file(pattern):
    return pytest.mark.parametrize("path", sorted(DATA.glob(f"release-*/{pattern}")), ids=label)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def for_each_entry(name):
    """A test for each `key` of each release's NAME.json, with the value that is `pinned` there."""
    cases = [
        pytest.param(key, pinned, id=f"{label(path.parent)}-{key}")
        for path in sorted(DATA.glob(f"release-*/{name}.json"))
        for key, pinned in read(path).items()
    ]
    return pytest.mark.parametrize(("key", "pinned"), cases)


@for_each_entry("members")
def test_members_and_parameters(key, pinned):
    thing = SUBJECTS[key]()
    for name, before in pinned.items():
        now = parameters(getattr(thing, name))
        if before is None or isinstance(getattr(thing, name), EnumType):  # Python's, not ours
            continue
        by_name = {each[0]: each for each in now}
        for place, (parameter, kind, default) in enumerate(before):
            _, kind_now, default_now = by_name.pop(parameter)
            assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), (name, parameter)
            if (name, parameter) not in NEW_DEFAULTS:
                assert default in (None, default_now), (name, parameter)
            assert kind in ("KEYWORD_ONLY", "VAR_KEYWORD") or now[place][0] == parameter, name
        required = [
            new for new, kind, default in by_name.values() if not default and kind[0] != "V"
        ]
        assert required == [], name


@for_each_entry("flags")
def test_flags(key, pinned, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*key.split(), "--help"])
    words = capsys.readouterr().out.replace("[", " ").replace("]", " ").split()
    assert stop.value.code == 0 and set(pinned) <= set(words)


@pytest.mark.slow
@for_each_file("examples/*")
def test_the_manuals_examples(path, tmp_path):
    program, text = tmp_path / "example.py", path.read_text(encoding="utf-8")
    program.write_text(text.replace(*UPGRADES.get(label(path), ("", ""))), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr


@for_each_entry("seeds")
def test_seeds(key, pinned, monkeypatch):
    monkeypatch.setenv("GOMOKU_EDU_SECRET", "a sample secret")
    assert SEEDED[key]() == pinned


@pytest.mark.slow
@for_each_entry("questions")
def test_a_check_still_asks_what_its_seed_asked(key, pinned, tmp_path):
    replaced = {"c64c7f7c", "191d8003", "601369f"}  # 1.1's boards for tables, which had no seed
    for seed, asked in pinned:
        assert set(asked.split()) - replaced <= questions(key, seed, tmp_path)


@pytest.mark.slow
@for_each_entry("answer-keys")
def test_an_assignment_from_a_solution_asks_what_it_asked(key, pinned):
    assert answer_key(key) == pinned


@for_each_file("traces/*.trace")
def test_a_saved_trace_opens_whole(path):
    loaded, saved = g.Trace.load(path), read(path.with_suffix(".json"))
    for searched in (loaded, g.Trace.from_json(loaded.to_json())):
        assert trace_contents(searched) | counts(searched) == saved


@for_each_file("games/*.json")
def test_a_saved_game_opens_whole(path):
    (record,) = g.read_games(path.with_suffix(""))
    assert game_contents(record) == read(path)


@for_each_file("players.json")
def test_a_saved_game_resumes_with_its_players(path, monkeypatch):
    monkeypatch.setenv("GOMOKU_EDU_BATCH", "1")  # so that no AI starts to think
    for name, pinned in read(path).items():
        assert players(path.parent / "games" / name) == pinned, name


@for_each_file("gomoku-site.json")
def test_a_site_is_rebuilt_and_keeps_its_owners_files(path, tmp_path, monkeypatch):
    def one_page(scratch, *_):
        (scratch / "site").mkdir()
        (scratch / "site" / "index.html").write_text("new")
        return scratch / "site"

    monkeypatch.setattr(build, "_build", one_page)
    monkeypatch.setattr(downloads, "check_tools", lambda: None)
    for name in [*read(path)["files"], "CNAME"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    shutil.copy(path, tmp_path)
    assert main(["site", str(tmp_path), "--overwrite"]) == 0
    left = {file.name for file in tmp_path.rglob("*") if file.is_file()}
    assert left == {"index.html", "CNAME", path.name}


def marks(report):
    with (report / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    # Notes are wording, and a diagnosis may get better.
    return [[cell for cell in row.items() if cell[0] not in ("notes", "mistakes")] for row in rows]


@pytest.mark.slow
@for_each_file("course.zip")
def test_a_graded_course_keeps_its_marks(path, tmp_path):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path)
    reports = {report: marks(report) for report in (tmp_path / "reports").iterdir()}
    patterns = ["source/*/*.ipynb", "solutions/*.py", "release/*/*.py", "reports/*/upload/*.csv"]
    patterns += ["reports/*/bots/*.files/*"]
    kept = {file: file.read_bytes() for pattern in patterns for file in tmp_path.glob(pattern)}
    assert reports and main(["assignments", str(tmp_path)]) == 0
    for report, before in reports.items():
        assert [dict(row)["status"] for row in before] == ["graded", "graded", "graded", "missing"]
        download = [*tmp_path.glob("download"), *tmp_path.glob(f"download-{report.name}")]
        command = ["grade", report.name, *map(str, download), "--course", str(tmp_path)]
        for flags in ([], ["--force"]):
            assert main([*command, *flags]) == 0
            after = marks(report)
            assert [now[: len(old)] for now, old in zip(after, before, strict=True)] == before
    assert kept == {file: file.read_bytes() for file in kept}


def test_the_classes_that_a_courses_settings_name_exist():
    pytest.importorskip("nbgrader")
    with zipfile.ZipFile(DATA / "release-1.2/course.zip") as archive:
        settings = json.loads(archive.read("nbgrader_config.json"))
    for command in ("GenerateFeedback", "Autograde"):
        assert hasattr(pkgutil.resolve_name(settings[command]["exporter_class"]), "from_filename")

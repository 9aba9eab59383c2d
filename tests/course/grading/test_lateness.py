"""How late work is: by the files that it uses, and whatever this computer's time zone."""

import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest
from classroom import RIGHT, configure, database, gradebook, quiz, zipped
from exports import blackboard_export, canvas_export, due, on_canvas, run, uploaded
from hypothesis import given
from hypothesis import strategies as st

from gomoku_edu.course.grading.lateness import HandIn, read_timestamp
from gomoku_edu.course.grading.submissions.reading import Cell
from gomoku_edu.course.grading.submissions.usage import used_files

HELPER, WRONG = RIGHT["double-answer"], "def double(x): return 0"


def attempt(id, when, **files):
    start = f"quiz_{id}_attempt_2026-{when}-00-00"
    named = {f"{start}_{name.replace('_', '.')}": content for name, content in files.items()}
    return named | {f"{start}.txt": f"Name: Pupil {id} ({id})"}


@pytest.fixture(
    params=[
        "UTC",
        pytest.param("Pacific/Auckland", marks=pytest.mark.slow),
        pytest.param("Europe/Berlin", marks=pytest.mark.slow),
    ]
)
def anywhere(request, monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system's zone cannot be changed")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.slow
def test_work_is_as_late_as_the_latest_file_that_it_uses(course):
    due(course, "2026-03-02 10:00:00 UTC")
    configure(course, "NbGraderAPI.timezone = 'UTC'")
    notebook = quiz(course, double_answer="from helper import double")
    later = {
        "s1": {"helper_py": HELPER},
        "s2": {"notes_txt": "sorry", "unused_py": HELPER},
        "s3": {"fix_zip": zipped({"helper.py": HELPER})},
        "s4": {},
    }
    download = {}
    for id, files in later.items():
        first = {"q.ipynb": notebook, "helper.py": WRONG if id in ("s1", "s3") else HELPER}
        download |= attempt(id, "03-02-09", work_zip=zipped(first))
        download |= attempt(id, "03-02-13", **files)
    assert run(course, download, blackboard_export(**dict.fromkeys(later, ""))) == 0
    assert uploaded(course) == ["12", "15", "12", "15"]
    assert "uses helper.py, which was handed in later" in gradebook(course)["s1"]["notes"]


def test_canvas_calls_work_late_only_for_a_file_that_it_uses(course, capsys):
    download = {}
    for id, name in {"s1": "helper-1.py", "s2": "spare.py"}.items():
        download[on_canvas(id)] = quiz(course, double_answer="from helper import double")
        download[on_canvas(id, name, 2, late=True)] = HELPER
    assert run(course, download, canvas_export(s1="", s2=""), "--dry-run") == 0
    assert "Late (1): s1\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("import a", "a.py b.py"),
        ("def f():\n    %time 1\n    from lib import c", "lib/__init__.py lib/c.py lib/d.py"),
        ("%run -i b", "b.py"),
        ("%%time\n! pip list\n!./go.sh\nfiles = !ls\nb.f?\nimport b", "b.py"),
        ("sys.path.append('old')\nimport b", "b.py old/b.py"),
        ("importlib.import_module('b')", "b.py"),
        ("open(Path('.') / 'data' / 'x1.csv')", "data/x1.csv"),
        ("open(f'data/x{n}.csv')", "data/x1.csv"),
        ("# import a\nprint('see a.py', 'b')\nb = open(f'{n}.csv')\nfrom math import c", ""),
    ],
)
def test_a_file_is_used_if_the_code_reaches_it(code, used):
    files = dict.fromkeys(["b.py", "old/b.py", "lib/__init__.py", "lib/d.py", "data/x1.csv"], b"")
    files |= {"a.py": b"import b", "lib/c.py": b"from . import d", "my plot.png": b""}
    files.pop("old/b.py" if "%run" in code else "", None)
    cells = [Cell("code", code), Cell("markdown", "Not a.py, but ![](my%20plot.png)")]
    assert used_files(cells, files) == {*used.split(), "my plot.png"}


def test_until_a_zone_is_stated_only_what_is_late_everywhere_is_penalised(
    course, capsys, runs, anywhere
):
    due(course, "2026-07-01 22:00:00 UTC")  # midnight in Berlin, in summer
    download = attempt("s1", "07-01-23", q_ipynb=quiz(course))
    both = download | attempt("s2", "07-02-14", q_ipynb=quiz(course))
    export = blackboard_export(s1="", s2="")
    assert run(course, both, export) == 0
    assert uploaded(course) == ["15", "13"]
    assert "s1, s2: May be late" in (said := capsys.readouterr().out) and "NbGraderAPI" in said
    configure(course, "NbGraderAPI.timezone = 'Europe/Berlin'")
    assert run(course, download, export) == 0  # even for work that is no longer in the folder
    assert uploaded(course) == ["15", "1"] and "May be late" not in capsys.readouterr().out
    with database(course) as book:
        book.find_submission("quiz", "s2").extension = timedelta(days=1)
        book.db.commit()
    assert run(course, both, export) == 0
    assert uploaded(course) == ["15", "15"] and len(runs) == 2


@pytest.mark.slow
def test_brightspace_is_read_in_the_exchanges_zone_too(course, anywhere):
    due(course, "2026-03-02 10:00:00 UTC")
    configure(course, "Exchange.timezone = 'America/New_York'")
    export = "Username,Last Name,First Name,quiz Points Grade,End-of-Line Indicator\n"
    export += "#s1,One,A,,#\n#s2,Two,B,,#\n#s3,Three,C,,#\n"
    times = {"A One": "Mar 2, 2026 459 AM", "B Two": "2 mars 2026 0630", "C Three": "2 xx 2026 630"}
    download = {
        f"{n}-9 - {name} - {when}/q.ipynb": quiz(course)
        for n, (name, when) in enumerate(times.items())
    }
    assert run(course, download, export) == 0
    assert uploaded(course, -2) == ["15", "13", ""]


def test_a_misspelt_zone_is_refused(course, capsys):
    configure(course, "NbGraderAPI.timezone = 'Berlin'")
    assert run(course, {"s1.ipynb": quiz(course)}, "id\ns1") == 1
    assert "There is no time zone 'Berlin'" in capsys.readouterr().err


@pytest.mark.parametrize("zone", ["UTC", "Z", "+0200", "CEST", "Europe/Berlin", "EST", ""])
def test_a_timestamp_is_read_alike_on_every_computer(anywhere, zone):
    hour = {"UTC": 12, "Z": 12, "EST": 17}.get(zone, 10)
    hand_in = read_timestamp(f"2026-07-01 12:00:00.000000 {zone}\n".encode())
    assert hand_in.counted(None, ZoneInfo("Europe/Berlin")) == datetime(2026, 7, 1, hour)


ZONES = st.sampled_from(sorted(available_timezones() - {"localtime"})).map(ZoneInfo)


@given(st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1)), ZONES)
def test_no_zone_makes_work_earlier_than_it_counts_as_with_none(when, zone):
    really = when - when.replace(tzinfo=zone).utcoffset()
    assert HandIn(when).counted(None, None) <= HandIn(when).counted(None, zone) == really

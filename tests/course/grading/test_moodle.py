"""Moodle's worksheet in several languages, and what its importer would drop."""

import zipfile
from datetime import datetime, timedelta

import pytest
from classroom import configure, database, gradebook, quiz, write
from exports import as_csv, due, run, uploaded

from gomoku_edu.course.grading.dates import read_date, read_duration
from gomoku_edu.course.grading.roster import read_roster

# The headings; then a participant, submitted, a draft, yes, no, two hours late, and a date.
LANGUAGES = {
    "English": (
        "Identifier|Full name|ID number|Email address|Status|Grade|Maximum grade|"
        "Grade can be changed|Last modified (submission)|Last modified (grade)",
        "Participant |Submitted for grading|Draft (not submitted)|Yes|No|2 hours late|"
        "Monday, 2 March 2026, 1:00 PM",
    ),
    "German": (
        "ID|Vollständiger Name|ID-Nummer|E-Mail-Adresse|Status|Bewertung|Bestwertung|"
        "Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)",
        "Teilnehmer/in|Zur Bewertung abgegeben|Entwurf (nicht abgegeben)|Ja|Nein|"
        "2 Stunden zu spät|Montag, 2. März 2026, 13:00",
    ),
    "French": (
        "Identifiant|Nom complet|Matricule|Adresse de courriel|Statut|Note|Note maximale|"
        "La note peut être modifiée|Dernière modification (travail remis)|"
        "Dernière modification (note)",
        "Participant|Remis pour évaluation|Brouillon (non remis)|Oui|Non|En retard de 2 heures|"
        "lundi 2 mars 2026, 13:00",
    ),
    "Spanish": (
        "Identificador|Nombre completo|Número de ID|Dirección de correo|Estado|Calificación|"
        "Calificación máxima|La calificación puede ser cambiada|Última modificación (entrega)|"
        "Última modificación (calificación)",
        "Participante|Enviado para calificar|Borrador (no enviado)|Sí|No|2 horas después|"
        "lunes, 2 de marzo de 2026, 13:00",
    ),
    "Dutch": (
        "Identificatie|Volledige naam|ID-nummer|E-mailadres|Status|Cijfer|Maximumcijfer|"
        "Cijfer kan gewijzigd worden|Laatst gewijzigd (inzending)|Laatst gewijzigd (beoordeling)",
        "Deelnemer|Opdracht ingestuurd|Kladwerk (nog niet ingestuurd)|Ja|Nee|2 uren laat|"
        "maandag, 2 maart 2026, 13:00",
    ),
}
GRADE = 5


def worksheet(language, *changes, maximum="31.00"):
    """A row for each of the `changes`, which give cells by their places, and may use the words."""
    headings, words = (text.split("|") for text in LANGUAGES[language])
    names = ["who", "sent", "draft", "yes", "no", "late", "date"]
    rows = [headings]
    for n, change in enumerate(changes, 1):
        row = [f"{{who}}8{n}", f"Pupil S{n}", f"900{n}", f"s{n}@example.edu", "{sent} -  - "]
        row += ["", maximum, "{yes}", "{date}", "-"]
        cells = (change.get(place, cell) for place, cell in enumerate(row))
        rows.append([cell.format(**dict(zip(names, words, strict=True))) for cell in cells])
    return as_csv(rows)


def download(course, students):
    numbers = range(1, students + 1)
    return {f"Pupil S{n}_8{n}_assignsubmission_file/x.ipynb": quiz(course) for n in numbers}


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_late_draft_and_locked_rows_in_any_language(course, capsys, language):
    due(course, "2026-03-02 10:00:00 UTC")
    changes = {}, {4: "{sent} - {late} -  - "}, {4: "{draft} -  - "}, {7: "{no}"}
    export = worksheet(language, *changes, maximum="31.00" if language == "English" else "15,50")
    assert run(course, download(course, 4), export, "--scale") == 0
    marks = ["15", "13", "", ""] if language == "English" else ["7,5", "6,5", "", ""]
    assert uploaded(course, GRADE) == marks
    said = capsys.readouterr().out
    assert "s3@example.edu (15). A draft" in said or "9003 (15). A draft" in said
    assert "locked" in said and "marks first, and then the feedback" in said.splitlines()[-1]
    with zipfile.ZipFile(course / "reports/quiz/upload/moodle-feedback.zip") as archive:
        assert [name[6:8] for name in archive.namelist()] == ["S1", "S2", "S4"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("settings", ["usual", "groups, dates and workflow", "anonymous"])
def test_the_columns_are_found_whatever_the_settings(tmp_path, language, settings):
    roster = read_roster(write(tmp_path / "a.csv", worksheet(language, {GRADE: "7"}, {GRADE: "8"})))
    rows = [row.cells for row in roster.table.rows]
    for n, row in enumerate(rows):
        if settings == "anonymous":
            del row[1:4]
        elif settings != "usual":
            row.insert(7, "Released" if n else "Workflow")
            row[5:5] = [f"Team {n} (A)", row[9]] if n else ["Team", "Due"]
    roster = read_roster(write(tmp_path / "b.csv", as_csv(rows)))
    student, cells = roster.students[0], roster.cells(2)
    assert (roster.platform, student.accounts) == ("Moodle", {"Moodle": "81"})
    assert (cells["grade"], cells["maximumgrade"]) == ("7", "31.00")
    assert cells["status"].endswith(" - -")
    assert settings == "anonymous" or {"9001", "s1"} <= {*student.ids}


@pytest.mark.parametrize("zone", [None, pytest.param("Europe/Berlin", marks=pytest.mark.slow)])
def test_lateness_counts_from_an_extension(course, runs, zone):
    due(course, "2026-03-02 10:00:00 UTC")
    configure(course, f"NbGraderAPI.timezone = {zone or ''!r}")

    def marks(status):
        export = worksheet("English", {4: status, 8: "Monday, 9 March 2026, 12:00 PM"})
        assert run(course, download(course, 1), export) == 0
        return uploaded(course, GRADE)

    extended = "{sent} - 1 hour late - Extension granted until: Monday, 9 March 2026, 11:00 AM"
    assert marks("{sent} - 7 days 1 hour late") == ["0"]
    assert marks(extended) == ["14"]
    with database(course) as book:  # the same extension, given in both places, counts once
        book.find_submission("quiz", "9001").extension = timedelta(days=7)
        book.db.commit()
    assert marks(extended) == ["14"]
    assert marks("{sent} - Extension granted until: Monday, 16 March 2026, 11:00 AM") == ["15"]
    assert marks("{sent} - 3 zzz late") == marks("Reopened -  - ") == [""]
    assert len(runs) == 1


@pytest.mark.slow
def test_a_mark_above_the_maximum_and_a_scale_are_left_out(course, capsys):
    assert (
        run(course, download(course, 2), worksheet("German", {}, {}, maximum="gut\nschlecht")) == 0
    )
    assert uploaded(course) is None and "on a scale" in capsys.readouterr().out
    with database(course) as book:
        for id, extra in {"s1@example.edu": 0, "s2@example.edu": 1}.items():
            essay = book.find_grade("essay", "quiz", "quiz", id)
            essay.manual_score, essay.extra_credit = 16, extra
        book.db.commit()
    assert run(course, download(course, 2), worksheet("German", {9: "{date}"}, {})) == 0
    assert uploaded(course, GRADE) == ["31", ""]
    assert uploaded(course) == ["2026-03-02 13:00", "-"]  # as PHP's strtotime can read it
    assert "s2@example.edu (32). Moodle drops a mark above" in capsys.readouterr().out
    assert gradebook(course)["s2@example.edu"]["total"] == "32"


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 3 March 2026, 2:05 PM",
        "Tuesday, March 3, 2026, 2:05 PM",
        "martes, 3 de marzo de 2026, 2:05 p. m.",
        "martedì, 3 marzo 2026, 14:05",
        "terça-feira, 3 mar. 2026, 14:05",
        "wtorek, 3 marca 2026, 14:05",
        "вторник, 3 марта 2026, 14:05",
        "mardi 3 mars 2026 à 14h05",
        "2026年 03月 3日(火曜日) 14:05",
        "2026-03-03 14:05:00",
    ],
)
def test_dates(text):
    assert read_date(text) == datetime(2026, 3, 3, 14, 5)


def test_an_unclear_date_is_not_guessed():
    texts = ["-", "", "01/02/2026 10:00", "31 February 2026, 10:00", "3 March 2026"]
    assert [read_date(text) for text in texts] == [None] * len(texts)


@pytest.mark.parametrize(
    ("seconds", "texts"),
    [
        (
            90000,
            "1 day 1 hour|1 Tag 1 Stunde|1 jour 1 heure|1 día 1 hora|1 dag 1 uur|1 giorno 1 ora",
        ),
        (183600, "2 Tage 3 Stunden|2 dagen 3 uren|2 dni 3 godz.|2 дн. 3 час.|2 天 3 小时之后"),
        (7260, "2 hours 1 min|2 ore 1 min.|2 timer 1 minutt|2 saat 1 dk"),
        (125, "2 mins 5 secs|2 Minuten 5 Sekunden|2 min 5 s|2 minutos 5 segundos"),
    ],
)
def test_lengths_of_time(seconds, texts):
    read = {text: read_duration(text) for text in texts.split("|")}
    assert read == dict.fromkeys(read, timedelta(seconds=seconds))


@pytest.mark.slow
def test_an_extension_that_only_nbgrader_knows_of_counts_with_no_zone(course, capsys):
    due(course, "2026-03-02 10:00:00 UTC")
    export = worksheet("English", {4: "{sent} - {late} -  - "})
    assert run(course, download(course, 1), export) == 0 and uploaded(course, GRADE) == ["13"]
    with database(course) as book:
        book.find_submission("quiz", "9001").extension = timedelta(hours=6)
        book.db.commit()
    assert run(course, download(course, 1), export) == 0 and uploaded(course, GRADE) == ["15"]
    assert "May be late" in capsys.readouterr().out


@pytest.mark.slow
def test_penalties_need_the_worksheet_as_the_gradebooks_export_has_no_times(course, capsys):
    export = "First name,Last name,Email address,Assignment: quiz (Real)\nPupil,S1,s1@example.edu,-"
    assert run(course, download(course, 1), export) == 0 and uploaded(course) == ["15"]
    due(course, "2026-03-02 10:00:00 UTC")
    assert run(course, download(course, 1), export) == 0 and uploaded(course) == ["-"]
    assert "Give its grading worksheet as --roster" in capsys.readouterr().out

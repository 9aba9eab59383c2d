"""What a tournament found, and how it is shown and saved."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from gomoku_edu.course.spreadsheets import csv_text
from gomoku_edu.course.tournament.games import TournamentGame
from gomoku_edu.course.tournament.pages.page import address, web_page
from gomoku_edu.course.tournament.ratings import fit_ratings
from gomoku_edu.drawing.picture import Picture
from gomoku_edu.drawing.theme import THEME_CSS
from gomoku_edu.files import FilePath, write_new

MOST_FORFEITS_SHOWN = 30

TABLE_CSS = """
.ge-tournament{color:var(--ge-ink)}
.ge.ge-tournament table{border-collapse:collapse;margin:.5em 0;font-size:14px;table-layout:auto}
.ge.ge-tournament table :is(th,td){padding:.35em .7em;text-align:center;white-space:nowrap;
max-width:none;color:var(--ge-ink);background:var(--ge-paper);
border-bottom:1px solid var(--ge-grid)}
.ge.ge-tournament table .ge-name{text-align:left}
.ge.ge-tournament table .ge-ahead{background:var(--ge-x-tint);font-weight:bold}
.ge.ge-tournament table .ge-behind{background:var(--ge-o-tint)}
"""


class Standing(NamedTuple):
    """One bot's line of the table. The `losses` include the `forfeits`."""

    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    rating: int
    margin: int


class TournamentResult:
    """The `standings`, best first, and all the `games`. It shows itself."""

    def __init__(self, names: list[str], games: Sequence[TournamentGame], heading: str) -> None:
        self.games = tuple(games)
        self._heading = heading
        self._points = {name: dict.fromkeys(names, 0.0) for name in names}
        outcomes: dict[str, Counter[float]] = {name: Counter() for name in names}
        for game in games:
            for name, opponent in (game.names, game.names[::-1]):
                self._points[name][opponent] += game._points(name)
                outcomes[name][game._points(name)] += 1
        forfeits = Counter(name for game in games for name in game._faults)
        ratings = fit_ratings([list(self._points[name].values()) for name in names])
        totals = [self.points(name) for name in names]
        standings = [
            Standing(
                1 + sum(other > total for other in totals), name, total,
                outcomes[name][1], outcomes[name][0.5], outcomes[name][0], forfeits[name],
                round(rating), round(margin),
            )
            for name, total, (rating, margin) in zip(names, totals, ratings, strict=True)
        ]  # fmt: skip
        self.standings = tuple(sorted(standings))

    def points(self, name: str, against: str | None = None) -> float:
        """What a bot scored in all, or against one opponent: 1 for a win and ½ for a draw."""
        for each in (name, name if against is None else against):
            if each not in self._points:
                raise ValueError(f"No bot is called {each!r}. Choose from {list(self._points)}.")
        return sum(self._points[name].values()) if against is None else self._points[name][against]

    def chart(self) -> Picture:
        """The ratings, with their margins."""
        from gomoku_edu.drawing.charts.ratings import draw_ratings

        return draw_ratings([(each.name, each.rating, each.margin) for each in self.standings])

    def save(self, folder: FilePath, *, overwrite: bool = False) -> Path:
        """Write the web pages (index.html), the chart, three CSV tables, and a file a game."""
        folder, files = Path(folder).expanduser(), self._files()
        if folder.is_file():
            raise NotADirectoryError(f"{folder} is a file. Give the name of a folder.")
        for name, text in files.items():  # look first, so that two tournaments never get mixed
            path = folder / name
            if not overwrite and path.exists() and path.read_bytes() != text.encode():
                raise FileExistsError(
                    f"{path} already exists. Choose another folder, or pass overwrite=True."
                )
        (folder / "games").mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            write_new(folder / name, text, overwrite=overwrite)
        return folder

    def _files(self) -> dict[str, str]:
        names, digits = [each.name for each in self.standings], len(str(len(self.games)))
        games = {f"games/{n:0{digits}}.{game._suffix}": game for n, game in enumerate(self.games)}
        cross = [[a, *("" if a == b else self.points(a, b) for b in names)] for a in names]
        rows = [[file, *g.names, g.winner, len(g.moves), g.forfeit] for file, g in games.items()]
        chart, table = self.chart().svg, self._table_html(linked=True)
        return {
            "standings.csv": csv_text(Standing._fields, self.standings),
            "cross-table.csv": csv_text(["name", *names], cross),
            "games.csv": csv_text(["file", "x", "o", "winner", "moves", "forfeit"], rows),
            **{file: game._file_text() for file, game in games.items()},
            "ratings.svg": chart,
            "index.html": web_page(self._heading, table, chart, self.standings, games),
        }

    def _table(self) -> list[list[str]]:
        """The cross table. Its numbered columns are the opponents, in the order of the rows."""
        places = [str(place) for place in range(1, len(self.standings) + 1)]
        rows = [["#", "Bot", "Points", "Won", "Drawn", "Lost", "Forfeits", "Rating", *places]]
        for place, bot in zip(places, self.standings, strict=True):
            counts = map(str, (bot.wins, bot.draws, bot.losses, bot.forfeits))
            cross = [
                "-" if other is bot else f"{self.points(bot.name, other.name):g}"
                for other in self.standings
            ]
            rating = f"{bot.rating} ± {bot.margin}"
            rows.append([place, bot.name, f"{bot.points:g}", *counts, rating, *cross])
        return rows

    def _forfeits(self) -> list[str]:
        """A line for each bot and fault, however often it happened."""
        games: dict[str, list[int]] = {}
        for number, game in enumerate(self.games):
            for name, fault in game._faults.items():
                games.setdefault(f"{name} {fault}", []).append(number)
        lines = [
            f"games[{first}]{f' and {len(more)} more' * bool(more)}: {fault}"
            for fault, (first, *more) in games.items()
        ]
        if len(lines) > MOST_FORFEITS_SHOWN:
            lines[MOST_FORFEITS_SHOWN:] = [
                "And more: each game's .forfeit says, as does games.csv."
            ]
        return lines

    def __str__(self) -> str:
        table, forfeits = self._table(), self._forfeits()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        aligns = [str.rjust, str.ljust, *[str.rjust] * len(widths)]
        lines = [
            "  ".join(align(cell, n) for cell, n, align in zip(row, widths, aligns, strict=False))
            for row in table
        ]
        return "\n".join([self._heading, *lines, *["", "Forfeits"] * bool(forfeits), *forfeits])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        forfeits = "".join(f"<li>{escape(line)}</li>" for line in self._forfeits())
        return (
            '<div class="ge ge-tournament tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
            f"<style>{THEME_CSS}{TABLE_CSS}</style><p><b>{escape(self._heading)}</b> "
            "The numbered columns give the points that each row took from that opponent.</p>"
            f"{self._table_html(linked=False)}{self.chart().svg}"
            f"{f'<p><b>Forfeits</b></p><ul>{forfeits}</ul>' if forfeits else ''}</div>"
        )

    def _table_html(self, linked: bool) -> str:
        """In the saved pages, a name leads to that bot's games, and a score to that pair's."""
        header, *rows = self._table()
        head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
        head = head.replace(">Bot<", ' class="ge-name">Bot<')
        pairs = zip(self.standings, rows, strict=True)
        body = "".join(self._row_html(bot.name, cells, linked) for bot, cells in pairs)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

    def _row_html(self, name: str, cells: list[str], linked: bool) -> str:
        def cell(text: str, kind: str = "", link: str = "", title: str = "") -> str:
            inside = escape(text)
            if linked and link:
                inside = f'<a href="{escape(link)}" title="{escape(title)}">{inside}</a>'
            return f'<td class="{kind}">{inside}</td>'

        place, _, *totals = cells[: -len(self.standings)]
        row = [cell(place), cell(name, "ge-name", address(bot=name), name), *map(cell, totals)]
        for other, text in zip(self.standings, cells[-len(self.standings) :], strict=True):
            lead = self.points(name, other.name) - self.points(other.name, name)
            kind = "ge-ahead" if lead > 0 else "ge-behind" if lead < 0 else ""
            link = "" if other.name == name else address(bot=name, against=other.name)
            row.append(cell(text, kind, link, f"{name} took {text} from {other.name}"))
        return f"<tr>{''.join(row)}</tr>"

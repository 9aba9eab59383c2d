"""All the pages as one file, so that they work wherever it is put, JupyterLab's viewer included.

What follows the # in its address chooses the page. The cross table needs no script.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from gomoku_edu.course.tournament.games import BoardGame, TournamentGame
from gomoku_edu.course.tournament.pages.films import Films, packed
from gomoku_edu.course.tournament.pages.reasons import public_reason
from gomoku_edu.drawing.theme import FONT, PAGE_CSS
from gomoku_edu.records.last_chance import SURE_MOVES, LastChance
from gomoku_edu.records.review import Review
from gomoku_edu.rules.chance import is_chance
from gomoku_edu.rules.position import move_name

MOST_FAULTS_SHOWN = 3  # for each bot; its own page has them all

_HERE = Path(__file__).parent


def address(**where: object) -> str:
    """A link to one of the pages, as page.js reads it.

    >>> address(bot="Q&A", against="Depth 2")
    '#bot=Q%26A&against=Depth+2'
    """
    return f"#{urlencode(where)}"


def web_page(
    heading: str,
    table: str,
    chart: str,
    standings: Iterable[Any],
    games: Mapping[str, TournamentGame],
) -> str:
    """`table` and `chart` are markup. `games` are by the names of their files."""
    films = Films()
    data = {
        "bots": [each._asdict() for each in standings],
        "games": [_game(game, file, films) for file, game in games.items()],
        "shared": list(films.shared),
    }
    return _read("page.html").format(
        styles=f"{PAGE_CSS}body{{font-family:{FONT}}}{_read('page.css')}",
        heading=escape(heading),
        table=table,
        chart=chart,
        forfeits=_forfeits(games.values()),
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        script=_read("page.js"),
    )


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _game(game: TournamentGame, file: str, films: Films) -> dict[str, Any]:
    """What the lists of games show, and packed, what only the game's own page needs."""
    chance = None
    if isinstance(game, BoardGame):
        review = Review(game)
        positions, chance = review.boards, review.last_chance
    else:
        positions = list(accumulate(game.moves, lambda at, move: at.play(move), initial=game.start))
    frames = films.frames(positions)
    if chance and chance.verdict != "already lost":
        frames[chance.number - 1] = films.marked(frames[chance.number - 1], chance)
    moves = [
        ["Luck" if is_chance(position) else str(position.to_move), move_name(position, move)]
        for position, move in zip(positions, game.moves, strict=False)
    ]
    film = {"frames": frames, "moves": moves, "opening": game._opening, "file": file}
    return {
        "names": game.names,
        "points": list(map(game._points, game.names)),
        "length": len(moves),
        **({"faults": _faults(game)} if game._faults else {}),
        **({"turn": chance.number, "verdict": chance.verdict} if chance else {}),
        "film": packed(film | {"over": bool(game.board.is_over), "note": chance and _note(chance)}),
    }


def _note(chance: LastChance) -> dict[str, str]:
    board, winner = chance.board, chance.board.to_move.opponent
    note = {"says": str(chance), "better": board.move_name(chance.better) if chance.better else ""}
    if chance.verdict == "held":
        note["limit"] = (
            f"After {note['better']}, {winner} cannot force a win within {SURE_MOVES} moves of its "
            "own. Beyond that, the search tried only some series of threats."
        )
    return note


def _faults(game: TournamentGame) -> dict[str, str]:
    return {name: public_reason(fault) for name, fault in game._faults.items()}


def _forfeits(games: Iterable[TournamentGame]) -> str:
    """Each bot's commonest faults, with a link to the first game of each."""
    found = defaultdict[str, dict[str, list[int]]](dict)
    for number, game in enumerate(games):
        for name, fault in _faults(game).items():
            found[name].setdefault(fault, []).append(number)
    lines = []
    for name, faults in found.items():
        commonest = sorted(faults.items(), key=lambda each: -len(each[1]))
        for fault, (first, *more) in commonest[:MOST_FAULTS_SHOWN]:
            link = f'<a href="{address(game=first)}">Game {first}</a>'
            others = f" and {len(more)} more" if more else ""
            lines.append(f"<li>{link}{others}: <b>{escape(name)}</b> {escape(fault)}</li>")
        if commonest[MOST_FAULTS_SHOWN:]:
            link = f'<a href="{escape(address(bot=name))}">{escape(name)}</a>'
            lines.append(f"<li>The page of {link} has its other forfeits.</li>")
    return f"<h2>Forfeits</h2><ul>{''.join(lines)}</ul>" if lines else ""

"""What SGF's properties mean for five-in-a-row. Black is X, and White is O."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from gomoku_edu.records.sgf_syntax import Property, main_lines
from gomoku_edu.records.written import FileFault, Stone, WrittenGame
from gomoku_edu.rules.board import Board
from gomoku_edu.rules.location import Location
from gomoku_edu.rules.player import Player

_PLAYER = {"B": Player.X, "W": Player.O}
_COLOUR = {Player.X: "B", Player.O: "W"}
_GAME_NUMBERS = ("4", "1", "5", "")  # 4 is right, but real files say the others too
# AP gives the version of our own additions. 1 has the win length in RU, and 2 has the players'
# settings in GS. A file gets the lowest version that holds it.
_WRITER = "gomoku-edu:"


def read_sgf(text: str, usual_size: tuple[int, int]) -> Iterator[WrittenGame]:
    """The main line of each game.

    >>> [game] = read_sgf("(;GM[4]SZ[9];B[ea])", usual_size=(15, 15))
    >>> game.size, game.moves[0].location
    ((9, 9), Location(row=0, col=4))
    """
    for line, properties in main_lines(text):
        game = WrittenGame(line)
        for each in properties:
            _read_setting(game, each)
        values = {each.name: each.values[0] for each in properties}
        if values.get("AP", "").startswith(_WRITER):  # another program's GS is its own affair
            game.settings = values.get("GS", "")
        _read_set_up(game, properties)
        moves = [each for each in properties if each.name in _PLAYER]
        _read_moves(game, moves, game.size or usual_size)
        yield game


def _read_setting(game: WrittenGame, setting: Property) -> None:
    name, value = setting.name, setting.values[0]
    if name == "GM" and value not in _GAME_NUMBERS:
        raise FileFault(setting.line, f"{_text(setting)} is another game. Five-in-a-row is GM[4].")
    if name == "SZ":
        numbers = re.fullmatch(r"(\d{1,9})(?:\s*[:xX]\s*(\d{1,9}))?", value)
        if numbers is None:
            raise FileFault(setting.line, f"cannot read the size {_text(setting)}. Write SZ[15].")
        size = int(numbers[2] or numbers[1]), int(numbers[1])
        if game.size not in (None, size):
            raise FileFault(setting.line, "the game has two different sizes. Remove one SZ.")
        game.size, game.line = size, setting.line
    elif name == "RU" and (rule := re.fullmatch(r"(\d{1,2}) in a row", value.lower())):
        game.win_length = int(rule[1])
    elif name == "PB":
        game.names = value, game.names[1]
    elif name == "PW":
        game.names = game.names[0], value
    elif name == "PL":
        colour = {"1": "B", "2": "W"}.get(value, value[:1].upper())
        if colour not in _PLAYER:
            raise FileFault(setting.line, f"cannot read {_text(setting)}. Write PL[B] or PL[W].")
        game.first_player = _PLAYER[colour]


def _read_set_up(game: WrittenGame, properties: list[Property]) -> None:
    owners: dict[Location, tuple[Stone, Player]] = {}
    given: dict[tuple[int, Location], Player] = {}  # a later node may overwrite a point
    started = False
    for each in properties:
        started = started or each.name in _PLAYER
        if each.name not in ("AB", "AW", "AE") or not any(each.values):
            continue
        if started:
            raise FileFault(
                each.line,
                f"{_text(each)} adds or removes stones in the middle of the game. "
                "Set-up stones must come before the first move.",
            )
        owner = _PLAYER.get(each.name[1])  # AE empties a cell
        for cell in _cells(each):
            if owner is None:
                owners.pop(cell, None)
            elif given.setdefault((each.node, cell), owner) is owner or cell not in owners:
                owners[cell] = Stone(cell, each.name + _point(cell), each.line), owner
            else:
                raise FileFault(each.line, f"{_point(cell)} is in both AB and AW. Remove one.")
    game.set_up = dict(owners.values())


def _read_moves(game: WrittenGame, moves: list[Property], size: tuple[int, int]) -> None:
    passes = ([""], ["tt"], ["TT"]) if max(size) <= 19 else ([""],)
    while moves and moves[-1].values in passes:
        game.doubts = [f"move {len(moves)} is a pass that ends the game, so it is left out."]
        moves.pop()
    if moves:
        game.first_player = _PLAYER[moves[0].name]
    for number, move in enumerate(moves, start=1):
        which = f"move {number}, {_text(move)},"
        if move.values in passes:
            hint = "" if game.size else " If the board is larger than 19×19, pass size=20."
            raise FileFault(move.line, f"{which} is a pass, which our rules do not allow.{hint}")
        if number > 1 and move.name == moves[number - 2].name:
            raise FileFault(
                move.line,
                f"{which} is the same colour as the move before. The players must take turns: "
                "is a move missing? Use AB and AW for set-up stones.",
            )
        game.add(Stone(_location("][".join(move.values), move), _text(move), move.line))


def _cells(points: Property) -> Iterator[Location]:
    """Each value is one point, or a rectangle like aa:cc."""
    for value in dict.fromkeys(filter(None, points.values)):
        first, _, last = value.partition(":")
        rows, cols = zip(_location(first, points), _location(last or first, points), strict=True)
        for row in range(min(rows), max(rows) + 1):
            yield from (Location(row, col) for col in range(min(cols), max(cols) + 1))


def _location(point: str, source: Property) -> Location:
    letters = "".join(point.lower().split())
    if not re.fullmatch("[a-z]{2}", letters):
        raise FileFault(
            source.line, f"cannot read {_text(source)}. A point is two letters, like B[hh]."
        )
    return Location(ascii_lowercase.index(letters[1]), ascii_lowercase.index(letters[0]))


def _text(source: Property) -> str:
    return f"{source.name}[{']['.join(source.values[:9]):.30}]"


def _point(cell: Location) -> str:
    return f"[{ascii_lowercase[cell.col]}{ascii_lowercase[cell.row]}]"


def _value(text: str) -> str:
    return "[" + re.sub(r"([\\\]])", r"\\\1", text) + "]"


def write_sgf(
    start: Board, moves: Sequence[Location], names: tuple[str, str], settings: str = ""
) -> str:
    """SGF holds everything that a Record does.

    >>> print(write_sgf(Board(), [Location(4, 4)], ("", "")))
    (;FF[4]GM[4]CA[UTF-8]AP[gomoku-edu:1]SZ[9]
    ;B[ee])
    """
    size = start.rows if start.rows == start.cols else f"{start.cols}:{start.rows}"
    root = f"(;FF[4]GM[4]CA[UTF-8]AP[{_WRITER}{2 if settings else 1}]SZ[{size}]"
    if start.win_length != 5:
        root += f"RU[{start.win_length} in a row]"
    for (player, colour), name in zip(_COLOUR.items(), names, strict=True):
        if name:
            root += f"P{colour}{_value(name)}"
        if cells := [cell for cell, owner in start.stones.items() if owner is player]:
            root += f"A{colour}" + "".join(map(_point, cells))
    if start.stones or start.to_move is Player.O:
        root += f"PL[{_COLOUR[start.to_move]}]"
    if settings:
        root += f"GS{_value(settings)}"
    turns = _COLOUR[start.to_move] + _COLOUR[start.to_move.opponent]
    nodes = [f";{turns[n % 2]}{_point(move)}" for n, move in enumerate(moves)]
    lines = ["".join(nodes[n : n + 10]) for n in range(0, len(nodes), 10)]
    return "\n".join([root, *lines]) + ")\n"

"""Our own players, by names that can be typed in a terminal: SmartAI:2, or ExpertAI:0.5s."""

import pickle
import re
from functools import partial
from math import inf
from typing import Any

from gomoku_edu.players.controller import Controller, DumbAI, RandomAI
from gomoku_edu.players.expert import ExpertAI
from gomoku_edu.players.monte_carlo import MonteCarloAI
from gomoku_edu.players.smart import SmartAI
from gomoku_edu.rules.player import Player
from gomoku_edu.running.bots.entrant import Entrant
from gomoku_edu.running.bots.timed import Timed

# What can be set. A bare number sets the first.
SETTINGS: dict[type[Controller], list[str]] = {
    RandomAI: [],
    DumbAI: [],
    SmartAI: ["depth", "seconds"],
    MonteCarloAI: ["iterations", "seconds"],
    ExpertAI: ["seconds"],
}
EXAMPLES = "RandomAI, DumbAI, SmartAI, SmartAI:depth=2, MonteCarloAI or ExpertAI:seconds=0.5"


def built_in(text: str) -> Entrant | None:
    """The player that the text names, or None if it names none of ours.

    >>> pickle.loads(built_in("SmartAI:2").maker)(Player.X)
    SmartAI(Player.X, depth=2)
    """
    name, _, rest = re.sub(r"\((.*)\)$", r":\1", text.strip()).partition(":")
    kind = next((kind for kind in SETTINGS if kind.__name__.lower() == name.lower()), None)
    if kind is None:
        return None
    try:
        settings = dict(_setting(kind, part) for part in re.split("[,:]", rest) if part.strip())
        seconds = settings.pop("seconds", inf)
        maker: Any = partial(kind, **settings)
        maker(Player.X)  # the player checks its own settings
    except ValueError as error:
        raise ValueError(f"{text}: {error}") from None
    if seconds < inf or kind is ExpertAI:
        maker = partial(_timed, make=maker, seconds=seconds, uses_it_all=not settings)
    return Entrant(text, pickle.dumps(maker), needs_board=kind in (SmartAI, ExpertAI))


def _setting(kind: type[Controller], text: str) -> tuple[str, Any]:
    known, player = SETTINGS[kind], kind.__name__
    if not known:
        raise ValueError(f"{player} has no depth or time. Write just {player}.")
    found = re.fullmatch(r"(?:(\w+)=)?(\d*\.?\d+)(s?)", text.replace(" ", "").lower())
    name = found and (found[1] or ("seconds" if found[3] else known[0]))
    if not found or not name or name not in known or not 0 < float(found[2]) < 10**9:
        choices = " or ".join(f"{player}:{each}=N" for each in known)
        raise ValueError(f"write {choices}, where N is a number above 0.")
    return name, float(found[2]) if "." in found[2] else int(found[2])


def _timed(me: Player, make: Any, seconds: float, uses_it_all: bool) -> Timed:
    return Timed(make(me), seconds, uses_it_all)

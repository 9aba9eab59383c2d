"""How much work each step of a check may take."""

import time
from dataclasses import dataclass, field

from gomoku_edu.feedback.programs.loading.loaded import Loaded
from gomoku_edu.feedback.programs.rows.game import RowGame
from gomoku_edu.feedback.programs.rows.positions import SMALL


@dataclass
class Effort:
    """It is counted, so that a report can be repeated. The clock stops only slow programs."""

    fuel: int
    seconds: float
    began: float = field(default_factory=time.process_time)
    used: int = 0

    @property
    def spent(self) -> float:
        """As a fraction."""
        return max(self.used / self.fuel, (time.process_time() - self.began) / self.seconds)

    def for_one_call(self) -> int:
        pace = max(self.used, 100_000) / max(time.process_time() - self.began, 0.05)
        return int(min(self.fuel / 3, pace * self.seconds / 2))


@dataclass
class Check:
    """What all the steps of one check share."""

    loaded: Loaded
    seed: str
    ends: float  # the time.monotonic() by which they should be done

    def effort(self, game: RowGame, share: float) -> Effort:
        fuel, seconds = (1_400_000, 3.0) if game.size <= SMALL else (9_000_000, 9.0)
        left = max(self.ends - time.monotonic(), 1)
        return Effort(int(fuel * share), min(seconds * share, left / 2))

"""How far an AI has got. It is kept outside the AI, which can then be copied at any moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Gauge = Callable[[], tuple[int, ...]]  # gives the numbers for a wording
_gauges: dict[int, tuple[Gauge, str]] = {}  # by the id of the AI


@contextmanager
def thinking(ai: object, gauge: Gauge, wording: str = "depth {}, {:,} positions") -> Iterator[None]:
    try:
        _gauges[id(ai)] = gauge, wording
        yield
    finally:
        _gauges.pop(id(ai), None)


def progress_of(ai: object) -> str:
    gauge, wording = _gauges.get(id(ai), (tuple, ""))
    return wording.format(*gauge())

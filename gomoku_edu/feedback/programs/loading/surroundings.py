"""What a program has in place of a keyboard, a terminal, a clock and threads.

It gets built-in names and copies of a few modules that are its own, so nobody else's change.
"""

import builtins
import datetime
import io
import random
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from gomoku_edu.feedback.programs.loading.fuel import TICK, Fuel
from gomoku_edu.feedback.programs.loading.stand_ins import screens
from gomoku_edu.running.serving import KEPT_OUTPUT

TRUE_PACE = 1e-6  # about how many seconds a unit of fuel takes
QUICK_PACE = 100 * TRUE_PACE
_EPOCH = 1_700_000_000


class CutShort(BaseException):
    """The code began to wait for a person, or began a search that nobody asked for."""


class Surroundings(io.TextIOBase):
    """It is also the program's `sys.stdin`, `sys.stdout` and `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, importer: Callable[..., Any], folder: str) -> None:
        self.builtins = {**vars(builtins), "__import__": importer, "print": self._print}
        self.builtins |= {"input": self._input, "exit": self._exit, "quit": self._exit}
        self.builtins |= {"display": self._print, "breakpoint": _nothing, "help": _nothing}
        # In a browser, each of the guest's answers has a confinement, and an `open`, of its own.
        self.builtins["open"] = lambda *given, **named: vars(builtins)["open"](*given, **named)
        self.path = [folder]  # its `sys.path`
        self.lent: dict[str, Any] = {}  # more built-in names, for the lines that edits add
        self._copies: dict[str, ModuleType] = {}
        self.begin(Fuel(0))

    def begin(self, fuel: Fuel, pace: float = QUICK_PACE) -> None:
        self.fuel, self._pace, self.builtins[TICK] = fuel, pace, fuel.tick
        self.builtins |= self.lent
        self.printed, self._slept, self.used_clock = "", 0.0, False
        self.ended: BaseException | None = None

    def end(self, reason: BaseException) -> NoReturn:
        """No `except:` can hold on to this, as the next turn of its loop finds no fuel."""
        self.ended = self.ended or reason
        self.builtins[TICK] = Fuel(0).tick
        raise reason

    def own_copy(self, module: ModuleType) -> ModuleType:
        name = module.__name__
        if name not in self._copies:
            if not (changes := self._changes(module)):
                return module
            copy = self._copies[name] = ModuleType(name)
            public = getattr(module, "__all__", [it for it in dir(module) if it[0] != "_"])
            vars(copy).update(changes, __all__=public, __getattr__=partial(getattr, module))
        return self._copies[name]

    def _changes(self, module: Any) -> dict[str, Any]:
        match module.__name__:
            case "time":
                clocks = ["time", "monotonic", "perf_counter", "process_time"]
                fine = {f"{name}_ns": lambda: int(self._now() * 1e9) for name in clocks}
                return {**dict.fromkeys(clocks, self._now), **fine, "sleep": self._sleep}
            case "random":  # nothing is left to the computer's own luck
                seed = lambda a=None: a is None or random.seed(a)  # noqa: E731
                return {"seed": seed, "SystemRandom": _generator, "Random": _generator}
            case "secrets":
                return {"choice": random.choice, "randbelow": random.randrange}
            case "timeit":
                return {"default_timer": self._now}
            case "datetime":
                now = staticmethod(lambda tz=None: datetime.datetime.fromtimestamp(self._now(), tz))
                return {"datetime": type("datetime", (datetime.datetime,), {"now": now})}
            case "sys":
                streams = dict.fromkeys(["stdin", "stdout", "stderr"], self)
                return {**streams, "exit": self._exit, "path": self.path, "setrecursionlimit": id}
            case "os":
                return {"system": lambda command: 0, "_exit": self._exit}
            case "subprocess":
                return {
                    it: partial(_unless_clearing, getattr(module, it)) for it in ("run", "call")
                }
            case "threading":
                return {"Thread": _Thread, "Timer": _timer, "stack_size": _nothing}
            case "signal":
                return {"signal": _nothing, "alarm": _set_alarm, "setitimer": _set_alarm}
        return {}

    def _now(self) -> float:
        self.used_clock = True
        return _EPOCH + self._slept + self.fuel.used * self._pace

    def _sleep(self, seconds: float) -> None:
        self._slept += seconds
        screens[-1].sleeps += 1
        if user := screens[-1].user:
            user.watch()

    def _exit(self, code: object = None) -> NoReturn:
        self.end(SystemExit(code))

    def _input(self, prompt: object = "") -> str:
        user = screens[-1].user
        return user.answer(prompt) if user else self.end(CutShort())

    def _print(self, *things: object, file: Any = None, **options: Any) -> None:
        if len(self.printed) < KEPT_OUTPUT or screens[-1].user or file not in (None, self):
            print(*things, file=file or self, **options)

    def write(self, text: str) -> int:
        self.printed += text[: KEPT_OUTPUT - len(self.printed)]
        if user := screens[-1].user:
            user.has_read = user.has_read[-300:] + text
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self._input() + "\n"

    def reconfigure(self, **options: object) -> None:
        """Programs for Windows ask for UTF-8 with this."""

    def close(self) -> None:
        """Stay open: later calls print too."""


class _Thread(SimpleNamespace):
    """It does its work at once, so that the order of events is always the same."""

    def start(self) -> None:
        slept = screens[-1].sleeps
        self.run()
        screens[-1].set_alarm |= screens[-1].sleeps > slept

    def run(self) -> None:
        self.target(*vars(self).get("args", ()), **vars(self).get("kwargs", {}))

    def join(self, timeout: object = None) -> None:
        return None

    def is_alive(self) -> bool:
        return False


def _set_alarm(*_: object) -> None:
    screens[-1].set_alarm = True


def _timer(interval: float, function: Callable[..., Any], args: Any = ()) -> _Thread:
    _set_alarm()
    return _Thread(target=function, args=args, cancel=_nothing)


def _unless_clearing(real: Callable[..., Any], command: Any, **options: Any) -> Any:
    clears = command in ("cls", "clear", ["cls"], ["clear"])
    return 0 if clears else real(command, **options)


def _generator(seed: Any = None) -> Any:
    return vars(random)["_inst"] if seed is None else random.Random(seed)


def _nothing(*_: object) -> None:
    return None


def swap_streams(new: tuple[Any, ...]) -> tuple[Any, ...]:
    """Libraries, such as argparse and pprint, look in the real `sys`."""
    old = sys.stdin, sys.stdout, sys.stderr, sys.argv
    sys.stdin, sys.stdout, sys.stderr, sys.argv = new
    return old

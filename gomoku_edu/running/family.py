"""A process and its descendants: the time and memory that they use, and ending them all.

Time is charged for computing, and for what is known to be sleep. Any other wait may be for a core.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from gomoku_edu.running.windows_job import WindowsJob

TICK = 0.05  # seconds between measurements
STILL_SECONDS = 1  # off Linux, it takes this long to be sure of sleep
STILL_SHARE = 0.02  # of a core: what pings and a sleeping loop use


class Family:
    """`ping` has the process call back `pong`, which it can do only once it is given a core."""

    def __init__(self, pid: int, ping: Callable[[], None]) -> None:
        self._root, self._ping, self._job = psutil.Process(pid), ping, WindowsJob()
        self._members = {self._root}  # one that loses its parent is still a member
        self._measured = self._counted = time.monotonic()
        self._cpu = self._ended = self.seconds = 0.0
        self._answered = False
        self.memory = 0
        self.wake()

    def hold(self, pid: int) -> None:
        """Call this once the process has started, and before it runs a user's code."""
        self._job.add(pid)
        self._answered = True

    def pong(self, ended: float) -> None:
        """It tells the time of its children that have ended, which macOS tells no one else."""
        self._ended, self._answered = ended, True

    def wake(self) -> None:
        self._still, self._stirred = 0.0, 0.0  # seconds of what may be sleep, and the work in them

    def measure(self, afresh: bool = False) -> None:
        now = time.monotonic()
        if (elapsed := now - self._measured) < TICK and not afresh:
            return
        if afresh or now - self._counted > 10 * TICK:  # this reads the whole list of processes
            self._count()
        cpu, reported, ended, self.memory = 0.0, self._ended, 0.0, 0
        for member in self._members:
            with suppress(psutil.Error):
                times = member.cpu_times()
                cpu, ended = cpu + sum(times[:2]), ended + sum(times[2:4])
                self.memory += member.memory_info().rss
        # Each system has its own way to count children that have ended.
        cpu = max(cpu + ended, cpu + reported, self._job.seconds(), self._cpu)
        worked, tick = cpu - self._cpu, min(elapsed, 2 * TICK)  # a laptop's lid may have closed
        if sys.platform == "linux":  # only Linux tells sleeping from waiting for a core
            awake = worked > elapsed / 20 or any(map(_wants_a_core, self._members))
            self.seconds += max(worked, 0 if awake else tick)
        else:
            self.seconds += worked + self._proven_sleep(worked, tick)
        self._cpu, self._measured = cpu, now

    def _proven_sleep(self, worked: float, tick: float) -> float:
        """A process that answers every ping at once, and yet does no work, is asleep."""
        answered, self._answered = self._answered, False
        if answered:
            self._ping()
        self._still, self._stirred = self._still + tick, self._stirred + worked
        if not answered or self._stirred > STILL_SHARE * STILL_SECONDS:
            self.wake()
        if self._still < STILL_SECONDS:
            return 0
        slept = self._still - self._stirred
        self.wake()
        return slept

    def kill(self) -> None:
        self._count()
        self._job.close()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()

    def _count(self) -> None:
        with suppress(psutil.Error):
            self._members.update(self._root.children(recursive=True))
        self._members = {member for member in self._members if member.is_running()}
        self._counted = time.monotonic()


def _wants_a_core(process: Any) -> bool:
    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    with suppress(psutil.Error):
        return any(psutil.Process(thread.id).status() in busy for thread in process.threads())
    return False

"""Fixtures for the tests of the runner."""

import signal

import pytest

from gomoku_edu.running import platform


@pytest.fixture
def in_browser(monkeypatch):
    if not hasattr(signal, "setitimer"):
        pytest.skip("it needs a stream of SIGALRM, as the page sends")
    monkeypatch.setattr(platform, "IN_BROWSER", True)
    usual = signal.signal(signal.SIGALRM, lambda *_: None)  # an ignored one would stop the timer
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, usual)

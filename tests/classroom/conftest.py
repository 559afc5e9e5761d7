import time
from types import SimpleNamespace

import pytest

from puzzledrop.classroom.page import pupils
from tests.support.classroom import Coach


@pytest.fixture
def coach(paused, puzzledrop):
    return Coach(puzzledrop, paused.url)


@pytest.fixture
def wait(monkeypatch):
    """Moves the page's clock, which stands still otherwise."""
    now = [time.time()]
    monkeypatch.setattr(pupils, "time", SimpleNamespace(time=lambda: now[-1]))
    return lambda seconds: now.append(now[-1] + seconds)

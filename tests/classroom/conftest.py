import itertools
import time
from functools import cache
from types import SimpleNamespace

import pytest

from puzzledrop.classroom import pupil_inputs
from puzzledrop.classroom.page import pupils
from puzzledrop.practice import generated
from tests.support.page.classroom import Coach

_made_case = cache(generated.random_case)


@pytest.fixture
def coach(paused, puzzledrop, monkeypatch):
    """A test's pupils all get different inputs, but the same as in other tests, to save time."""
    numbers = itertools.count()
    monkeypatch.setattr(
        pupil_inputs, "random_case", lambda kind, *_: _made_case(kind, 1, next(numbers))
    )
    return Coach(puzzledrop, paused.url)


@pytest.fixture
def wait(monkeypatch):
    """Moves the page's clock, which stands still otherwise."""
    now = [time.time()]
    monkeypatch.setattr(pupils, "time", SimpleNamespace(time=lambda: now[-1]))
    return lambda seconds: now.append(now[-1] + seconds)

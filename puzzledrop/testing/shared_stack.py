"""One stack in memory for a whole run of pytest, which each test finds as new."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points

from pytest import MonkeyPatch  # noqa: PT013

from puzzledrop.client import Client
from puzzledrop.testing.redirecting import hand_over_to_mock_aws, leave_the_account, redirect_to
from puzzledrop.testing.resetting import Resetter


class SharedStack:
    def __init__(self) -> None:
        self._running: _RunningStack | None = None
        self._urls: set[str] = set()  # of each stack so far, since users keep their clients
        self._between_tests = MonkeyPatch()

    @contextmanager
    def for_one_test(self) -> Iterator[Client]:
        self._between_tests.undo()
        with MonkeyPatch.context() as patch:
            leave_the_account(patch)
            stack = self._as_new()
            redirect_to(stack.url, self._urls, patch)
            yield stack.client
        hand_over_to_mock_aws(self._urls, self._between_tests)

    def close(self) -> None:
        self._between_tests.undo()
        if self._running:
            self._running.client.close()
            self._running = None

    def _as_new(self) -> "_RunningStack":
        """Whatever the last test did to the stack, a new one is the remedy."""
        if self._running and self._running.try_to_reset():
            return self._running
        self.close()
        self._running = _RunningStack()
        self._urls.add(self._running.url)
        return self._running


class _RunningStack:
    def __init__(self) -> None:
        self.client = Client()
        self.url = str(self.client.endpoint_url)
        self._resetter = Resetter(self.url)
        self._puzzle_types = _puzzle_types_on(*sys.path)

    def try_to_reset(self) -> bool:
        has_the_types = self._puzzle_types == _puzzle_types_on(*sys.path)
        return has_the_types and self._resetter.try_to_reset()


@cache
def _puzzle_types_on(*_path: str) -> frozenset[tuple[str, str]]:
    """A fixture may have put a package on the path. The search is slow, so it is made once."""
    found = entry_points(group="puzzledrop.puzzles")
    return frozenset((entry.name, entry.value) for entry in found)

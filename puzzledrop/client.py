"""A stack as a program uses it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import date, datetime, time
from typing import Any, Self

from puzzledrop.console import SILENT
from puzzledrop.errors import InputError, ResultTimeout, StackError
from puzzledrop.local import child
from puzzledrop.stack import client_inputs, stored_results, waiting
from puzzledrop.stack.client_inputs import Input
from puzzledrop.stack.connecting import Target, connect, explained
from solver.results import Document, NoResult, Result

TIMEOUT = 600


class Client:
    """A deployed `stack`, a `serve` at `endpoint_url` or, with neither, a stack in memory."""

    def __init__(
        self,
        stack: str | None = None,
        *,
        endpoint_url: str | None = None,
        region: str | None = None,
        profile: str | None = None,
        session: Any = None,
    ) -> None:
        target = Target(stack, endpoint_url, region, profile)
        with ExitStack() as exits:
            reachable = exits.enter_context(child.unless_named(target))
            with connect(reachable, session) as connected:
                self._stack = connected
            self._exits = exits.pop_all()

    def solve(self, data: Input, timeout: float = TIMEOUT) -> Document:
        """Gives the result of a file's bytes, its text, or the file at a Path."""
        (result,) = self.map([data], timeout)
        return result

    def map(self, inputs: Iterable[Input], timeout: float = TIMEOUT) -> Iterator[Document]:
        """Yields one result for each input, in order. The timeout is for each 2,000 of them."""
        with explained():
            yield from client_inputs.results(self._stack, inputs, timeout)

    def wait(self, key: str, timeout: float = TIMEOUT) -> Document:
        """Gives the result of this key's current upload, and never of an older one."""
        with explained():
            found = waiting.wait(self._stack, key, timeout)
        if isinstance(found, waiting.Clash):
            raise StackError(found.reason)
        if isinstance(found, NoResult):
            raise ResultTimeout(f"Gave up on {found.name}: {found.reason}")
        return found

    def results(self, prefix: str = "", since: date | None = None) -> Iterator[Result]:
        """Yields the stored results, with archives flattened and loose answer files compared."""
        with explained():
            for report in stored_results.reports(self._stack, prefix, _as_time(since), SILENT):
                yield from report.results

    def close(self) -> None:
        """Ends a stack in memory."""
        self._exits.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as_time(since: date | None) -> datetime | None:
    if since is None or isinstance(since, datetime):
        return since
    if isinstance(since, date):
        return datetime.combine(since, time.min)
    raise InputError(f"`since` is a datetime or a date, not {type(since).__name__}.")

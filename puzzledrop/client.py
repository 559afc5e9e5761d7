"""A stack as a program uses it."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import partial
from numbers import Real
from typing import Any, NoReturn, Self

from puzzledrop.console import SILENT
from puzzledrop.errors import InputError, ResultTimeout, StackError
from puzzledrop.local import target_or_new_stack
from puzzledrop.operate import await_batch, await_keys, some_of
from puzzledrop.stack import (
    CONNECT_SECONDS,
    Clash,
    Deadline,
    Input,
    Target,
    buckets,
    connect,
    each_within,
    explained_errors,
    solve_inputs,
    stored_reports,
    upload_input,
)
from puzzledrop.store import Freshness
from solver.results import Document, NoResult, Report, Result

TIMEOUT = 600
_CLOSED = (
    "The client is closed, and its stack in memory is gone. "
    "Make each call, and read each iterator, before `close` or the end of the `with` block."
)


@dataclass(frozen=True, slots=True)
class LeftOut:
    name: str
    reason: str


class Results(Iterator[Result]):
    """The stored results. As they are read, `left_out` gathers every other file, with why."""

    def __init__(self, reports: Iterator[Report]) -> None:
        self.left_out: list[LeftOut] = []
        self._results = _results_in(reports, self.left_out)

    def __next__(self) -> Result:
        return next(self._results)


class Client:
    """A deployed `stack`, a `serve` at `endpoint_url` or, with neither, a stack in memory.

    Threads may share one, and so may the children of a fork.
    """

    def __init__(
        self,
        stack: str | None = None,
        *,
        endpoint_url: str | None = None,
        region: str | None = None,
        profile: str | None = None,
        session: Any = None,
        timeout: float = CONNECT_SECONDS,
    ) -> None:
        target = Target(stack, endpoint_url, region, profile)
        self._is_gone = threading.Event()
        with ExitStack() as exits:
            await_stack = exits.enter_context(target_or_new_stack(target))
            reachable = await_stack()
            if reachable is not target:
                exits.callback(self._is_gone.set)
            with connect(reachable, session, _deadline(timeout), reachable is target) as connected:
                client = partial(_unless_gone, self._is_gone, connected.client)
                self._stack = replace(connected, client=client)
            self._endpoint_url = reachable.endpoint_url
            self._exits = exits.pop_all()

    @property
    def endpoint_url(self) -> str | None:
        """The address of the buckets, as boto3 takes it. On AWS it is None."""
        return self._endpoint_url

    @property
    def puzzle_bucket(self) -> str:
        return self._stack.puzzle_bucket

    @property
    def results_bucket(self) -> str:
        return self._stack.results_bucket

    def solve(
        self, data: Input, timeout: float = TIMEOUT, *, puzzle: str | None = None
    ) -> Document:
        """Gives the result of a file's bytes, its text, or the file at a Path."""
        (result,) = self.map([data], timeout, puzzle=puzzle)
        return result

    def map(
        self, inputs: Iterable[Input], timeout: float = TIMEOUT, *, puzzle: str | None = None
    ) -> Iterator[Document]:
        """Yields one result for each input, in order. Its timeout starts when it is sent."""
        with self._explained():
            yield from solve_inputs(self._stack, inputs, _seconds(timeout), puzzle)

    def upload(
        self, key: str, data: Input, timeout: float = TIMEOUT, *, puzzle: str | None = None
    ) -> str:
        """Stores a file under this key, for `wait`. Gives the key with the stack's prefix."""
        with self._explained():
            return upload_input(self._stack, key, data, _deadline(timeout), puzzle)

    def wait(self, key: str, timeout: float = TIMEOUT) -> Document:
        """Gives the result of this key's current upload, and never of an older one."""
        with self._explained():
            (found,) = await_keys(self._stack, [key], _deadline(timeout))
        if isinstance(found, Clash):
            raise StackError(found.reason)
        if isinstance(found, NoResult):
            raise ResultTimeout(f"Gave up on {found.name}: {found.reason}")
        return found

    def wait_all(self, prefix: str = "", timeout: float = TIMEOUT) -> Results:
        """Gives what `results` does, once every upload below the prefix has its result."""
        deadline = _deadline(timeout)
        with self._explained():
            awaited = await_batch(self._stack, prefix, deadline, SILENT)
            if awaited.late:
                late = some_of(list(awaited.late))
                raise ResultTimeout(f"After {deadline.timeout:g} s, there is no result for {late}.")
            return Results(iter(awaited.reports(deadline, SILENT)))

    def pending(self, prefix: str = "", timeout: float | None = None) -> Iterator[str]:
        """Yields the keys whose current upload has no result yet."""
        with self._explained():
            comparisons = buckets.compared(self._stack, self._stack.below_prefix(prefix))
            for compared in each_within(_deadline_if_any(timeout), comparisons):
                if compared.state is Freshness.DENIED:  # as pending, it would be awaited for ever
                    raise StackError(f"Access was denied to the result of {compared.upload.key}.")
                if compared.is_unanswered:
                    yield compared.upload.key

    def results(
        self,
        prefix: str = "",
        since: date | None = None,
        timeout: float | None = None,
        deleted: bool = False,
    ) -> Results:
        """Iterates over the stored results, with archives flattened and loose answers compared.

        With `deleted`, it also gives those whose upload is gone.
        """
        return Results(self._reports(prefix, since, timeout, deleted))

    def close(self) -> None:
        """Ends a stack in memory."""
        self._exits.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise StackError(
            "A client holds connections, so it cannot be pickled or copied. Make one in each "
            "process, or keep it in a global variable for the children of a fork."
        )

    def _reports(
        self, prefix: str, since: date | None, timeout: float | None, deleted: bool
    ) -> Iterator[Report]:
        with self._explained():
            reports = stored_reports(self._stack, prefix, _as_time(since), SILENT, deleted)
            yield from each_within(_deadline_if_any(timeout), reports)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with explained_errors():
                yield
        except StackError:
            if self._is_gone.is_set():  # it was closed amid a request
                raise StackError(_CLOSED) from None
            raise


def _unless_gone(is_gone: threading.Event, client: Callable[[str], Any], service: str) -> Any:
    if is_gone.is_set():
        raise StackError(_CLOSED)
    return client(service)


def _results_in(reports: Iterator[Report], left_out: list[LeftOut]) -> Iterator[Result]:
    for report in reports:
        left_out += [LeftOut(entry.name, entry.reason) for entry in report.skipped]
        left_out += [LeftOut(entry.name, entry.reason) for entry in report.no_result]
        yield from report.results


def _deadline(timeout: float) -> Deadline:
    return Deadline.after(_seconds(timeout))


def _deadline_if_any(timeout: float | None) -> Deadline | None:
    return None if timeout is None else _deadline(timeout)


def _seconds(timeout: object) -> float:
    """A timeout that has run out, and so is below zero, still looks once."""
    if not isinstance(timeout, Real) or math.isnan(timeout):
        raise InputError(f"`timeout` is a number of seconds, not {timeout!r}.")
    return max(float(timeout), 0)


def _as_time(since: date | None) -> datetime | None:
    if since is None or isinstance(since, datetime):
        return since
    if isinstance(since, date):
        return datetime.combine(since, time.min)
    raise InputError(f"`since` is a datetime or a date, not {type(since).__name__}.")

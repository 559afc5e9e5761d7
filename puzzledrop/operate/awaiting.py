"""Waits until some keys, or all below a prefix, have their results, whichever tool dropped them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from puzzledrop.console import Console
from puzzledrop.errors import ResultTimeout
from puzzledrop.operate import queues
from puzzledrop.operate.dead_letters import DEAD_LETTER, DeadLetterWatch
from puzzledrop.stack import (
    OF_OTHER_TYPES,
    Deadline,
    Stack,
    TimeIsUp,
    WatchedBatch,
    ask_deployed_solver,
    in_order,
    unless_denied,
    wait_for_result,
    within,
)
from solver.puzzles import registry
from solver.results import Document, NoResult, Report

_MOST_NAMED = 10


@dataclass(frozen=True)
class Awaited:
    batch: WatchedBatch
    late: dict[str, str]  # why, for each key that had no result at the deadline
    dead: frozenset[str]

    def reports(self, deadline: Deadline, console: Console) -> list[Report]:
        """Pairing the answers takes requests, which get a last look if the time is up."""
        missing = self.late | dict.fromkeys(self.dead, DEAD_LETTER)
        remarks = _Remarks()
        try:
            rest = Deadline.after(deadline.seconds_to_wait())
            reports = within(rest, lambda: list(self.batch.reports(missing, remarks)))
        except TimeIsUp:
            if not missing:
                raise
            return [Report(no_result=tuple(NoResult(*entry) for entry in missing.items()))]
        for text in remarks.texts:
            console.warn(text)
        return reports


class _Remarks(Console):
    """Keeps what another thread would show."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def warn(self, text: str) -> None:
        self.texts.append(text)


def await_batch(stack: Stack, prefix: str, deadline: Deadline, console: Console) -> Awaited:
    """Ends when all is answered, and one more listing shows that nothing has come meanwhile."""
    prefix = stack.below_prefix(prefix)
    batch = WatchedBatch(stack, prefix)
    dead_letters = DeadLetterWatch(stack)
    dead: frozenset[str] = frozenset()
    nothing_there = f"There is no upload below {prefix!r}"

    with console.meter("Waiting for results") as show:
        try:
            for look, _ in enumerate(deadline.polls()):
                was_busy = within(deadline, partial(_is_a_busy_serve, stack))
                has_changed = batch.list_again(deadline)
                if not look and not batch.uploads and deadline.seconds_to_wait():
                    console.warn(f"{nothing_there} yet. Waiting for one.")
                for _ in batch.read_new_results(deadline):
                    show(len(batch.uploads) - len(batch.awaited), len(batch.uploads))
                if not was_busy:
                    batch.expect_types_of(None)
                elif not has_changed or not batch.awaited:  # the wait may be about to end
                    batch.expect_types_of(within(deadline, partial(_coming_version, stack)))
                show(len(batch.uploads) - len(batch.awaited), len(batch.uploads))

                dead = frozenset()
                if not has_changed and batch.uploads:
                    awaited = [batch.uploads[key] for key in batch.awaited]
                    dead = dead_letters.among(awaited, deadline)
                    if dead == batch.awaited.keys():
                        break
        except TimeIsUp:
            if not batch.awaited:  # nothing proves that the batch is whole
                raise
    if not batch.uploads:
        raise ResultTimeout(f"{nothing_there} after {deadline.timeout:g} s.")
    late = {key: why for key, why in batch.awaited.items() if key not in dead}
    return Awaited(batch, late, dead)


def await_keys(
    stack: Stack, keys: Iterable[str], deadline: Deadline
) -> Iterator[Document | NoResult]:
    """Gives each key's result, in order, or why it had none at the deadline."""
    coming = None
    with suppress(TimeIsUp):  # each key will say so
        if within(deadline, partial(_is_a_busy_serve, stack)):
            coming = within(deadline, partial(_coming_version, stack))
    return in_order(partial(_await_key, stack, coming, deadline), keys)


def _await_key(
    stack: Stack, coming: str | None, deadline: Deadline, key: str
) -> Document | NoResult:
    """Passes over a result of other types than the coming ones, until `serve` has no work left."""
    with suppress(TimeIsUp):
        for _ in deadline.polls():
            found = wait_for_result(stack, key, deadline)
            if coming is None or isinstance(found, NoResult):
                return found
            if registry.have_same_types(found.solver_version, coming):
                return found
            if not within(deadline, partial(_is_a_busy_serve, stack)):
                return wait_for_result(stack, key, deadline)
    return NoResult(stack.below_prefix(key), OF_OTHER_TYPES)


def _is_a_busy_serve(stack: Stack) -> bool:
    """After a puzzle type has changed, `serve` starts with all its uploads in its queue."""
    if stack.name:
        return False
    depth = unless_denied(partial(queues.depth, stack, stack.queue_url))
    return bool(depth and depth.total)


def _coming_version(stack: Stack) -> str | None:
    """With its trigger off, or while a type is left out, `serve` keeps the results that it has."""
    if not any(map(queues.is_on, queues.triggers(stack))):
        return None
    deployed = ask_deployed_solver(stack)
    return deployed.version if deployed and not deployed.left_out else None


def some_of(keys: list[str]) -> str:
    """Names the first keys, and counts the others."""
    named = ", ".join(keys[:_MOST_NAMED])
    others = len(keys) - _MOST_NAMED
    return f"{named} and {others:,} more" if others > 0 else named

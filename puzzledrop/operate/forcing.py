"""Has every upload below a prefix solved again, and waits until each result is rewritten.

An old result looks as current as a new one. Only its ETag tells, which is new with each write.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from puzzledrop.console import Console
from puzzledrop.errors import CommandError, ResultTimeout
from puzzledrop.operate import queues
from puzzledrop.operate.awaiting import some_of
from puzzledrop.operate.backfilling import enqueue, restored_among
from puzzledrop.operate.dead_letters import DEAD_LETTER, DeadLetterWatch
from puzzledrop.stack import Deadline, Stack, TimeIsUp, ask_deployed_solver, buckets, within
from puzzledrop.store import Cause, Compared, Freshness, clash_advice, prefix_of_results, result_key

_FIRST_RELEASE_THAT_CAN = (0, 5)


@dataclass(frozen=True)
class ToSolveAgain:
    prefix: str
    uploads: list[Compared]
    left_out: int  # their results cannot be rewritten


@dataclass(frozen=True)
class SolvedAgain:
    rewritten: int
    dead: int


def plan_solving_again(stack: Stack, prefix: str, console: Console) -> ToSolveAgain:
    """Finds the uploads, and warns of each one that is left out. It changes nothing."""
    _require_a_function_that_can(stack)
    prefix = stack.below_prefix(prefix)
    found = list(console.progress("Checking uploads", buckets.compared(stack, prefix)))
    if not found:
        raise CommandError(f"There is no upload below {prefix!r}.")
    archived = [item for item in found if item.upload.is_archived and not item.is_unanswered]
    is_restored = restored_among(stack, archived)

    uploads = []
    for item in found:
        key = item.upload.key
        if item.state is Freshness.CLASH:
            console.warn(f"{key}: {clash_advice(key)}")
        elif not is_restored.get(key, True):
            console.warn(f"{key}: It is archived, so it keeps its result. Restore it first.")
        else:
            uploads.append(item)
    return ToSolveAgain(prefix, uploads, left_out=len(found) - len(uploads))


def solve_again(stack: Stack, plan: ToSolveAgain, timeout: float, console: Console) -> SolvedAgain:
    """The timeout begins once all is queued. An upload that is deleted meanwhile is not awaited."""
    old_etags = _etags(stack, plan.prefix)
    _queue(stack, plan.uploads, console)

    deadline = Deadline.after(timeout)
    dead_letters = DeadLetterWatch(stack)
    dead: frozenset[str] = frozenset()
    awaited = {item.upload.key: item for item in plan.uploads}
    rewritten = 0
    with console.meter("Solving again") as show, suppress(TimeIsUp):
        for _ in deadline.polls():
            was_idle = within(deadline, partial(_is_an_idle_serve, stack))
            done, gone = within(
                deadline, partial(_progress, stack, plan.prefix, awaited, old_etags)
            )
            for key in done | gone:
                del awaited[key]
            rewritten += len(done)
            show(rewritten, rewritten + len(awaited))
            if done and awaited:
                continue
            dead = dead_letters.among([item.upload for item in awaited.values()], deadline)
            if dead == awaited.keys():
                break
            if was_idle and deadline.seconds_to_wait():
                _queue(stack, [item for key, item in awaited.items() if key not in dead], console)

    if late := sorted(awaited.keys() - dead):
        raise ResultTimeout(
            f"After {timeout:g} s, {len(late):,} results are not yet rewritten: {some_of(late)}. "
            "They stay queued, and `puzzledrop status` counts them."
        )
    for key in awaited:
        console.warn(f"Not solved again: {key}: {DEAD_LETTER}")
    return SolvedAgain(rewritten, dead=len(awaited))


def _require_a_function_that_can(stack: Stack) -> None:
    """An older one would make a dead letter of each message."""
    deployed = ask_deployed_solver(stack)
    if deployed and tuple(map(int, deployed.release.split(".")[:2])) < _FIRST_RELEASE_THAT_CAN:
        raise CommandError(
            f"The stack's solver, {deployed.release}, does not know --force. Deploy this release."
        )


def _queue(stack: Stack, uploads: list[Compared], console: Console) -> None:
    work = [replace(item.as_work(), cause=Cause.FORCED) for item in uploads]
    if refused := enqueue(stack, work, console):
        raise CommandError(f"The queue refused {refused}. Run backfill --force again.")


def _is_an_idle_serve(stack: Stack) -> bool:
    """`serve` forgets its queue when it restarts, so what is still awaited then is queued anew."""
    return not stack.name and not queues.depth(stack, stack.queue_url).total


def _etags(stack: Stack, prefix: str) -> dict[str, str]:
    listed = buckets.objects(stack, stack.results_bucket, prefix_of_results(prefix))
    return {item.key: item.etag for item in listed}


def _progress(
    stack: Stack, prefix: str, awaited: Iterable[str], old_etags: dict[str, str]
) -> tuple[set[str], set[str]]:
    """Gives the keys whose result is new, and the others whose upload has been deleted."""
    new = {key for key, etag in _etags(stack, prefix).items() if etag != old_etags.get(key)}
    done = {key for key in awaited if result_key(key) in new}
    present = {upload.key for upload in buckets.uploads(stack, prefix)}
    return done, set(awaited) - done - present

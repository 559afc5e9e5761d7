"""Gathers and prints a stack's status: what its queues hold, and what needs attention."""

import json
from dataclasses import asdict, dataclass, fields

from puzzledrop.console import Console
from puzzledrop.operate import dead_letters, diagnosis, queues
from puzzledrop.operate.findings import Check, Finding, State
from puzzledrop.stack import Stack, unless_denied
from puzzledrop.text import printable

_DEAD_LETTERS = Check("dead_letters", "the queues hold messages", "the queues")


@dataclass(frozen=True)
class Counts:
    """What the queues hold. The fields' names are those of `status --json`."""

    waiting: int
    in_flight: int
    dead: int
    dead_keys: list[str]
    held: int  # dead letters that another command has taken, by a count that may lag


@dataclass(frozen=True)
class Status:
    counts: Counts | None  # None if the caller may not read the queues
    findings: list[Finding]

    @property
    def needs_attention(self) -> bool:
        return any(finding.state is State.ATTENTION for finding in self.findings)


def read_status(stack: Stack, limit: int) -> Status:
    """Examines the stack, and lists the keys of at most `limit` dead letters."""
    counts = unless_denied(lambda: _count(stack, limit))
    findings = [_examine_dead_letters(counts), *diagnosis.examine_stack(stack)]
    return Status(counts, findings)


def print_status_json(status: Status, console: Console) -> None:
    if status.counts:
        document = asdict(status.counts)
    else:
        document = {field.name: None for field in fields(Counts)}
    document["checks"] = [asdict(finding) for finding in status.findings]
    console.print(json.dumps(document))


def print_status(status: Status, limit: int, console: Console) -> None:
    if status.counts:
        _print_counts(status.counts, limit, console)
    for finding in status.findings:
        console.print(printable(f"{finding.state:9}  {finding.sentence}"))


def _count(stack: Stack, limit: int) -> Counts:
    queue = queues.depth(stack, stack.queue_url)
    dead_letter_queue = queues.depth(stack, stack.dead_letter_url)
    seen = dead_letters.peek(stack, limit)
    dead = len(seen)
    if dead > limit:
        # SQS's count may lag either way, so it is used only when some were not looked at.
        dead = max(dead, dead_letter_queue.waiting)
    return Counts(
        waiting=queue.waiting,
        in_flight=queue.in_flight,
        dead=dead,
        dead_keys=dead_letters.keys_in(seen[:limit]),
        held=dead_letter_queue.in_flight,
    )


def _examine_dead_letters(counts: Counts | None) -> Finding:
    if counts is None:
        return _DEAD_LETTERS.no_access()
    if counts.dead:
        return _DEAD_LETTERS.attention(
            "There are dead letters. "
            "Find their keys in the function's log, fix the cause, and run `puzzledrop redrive`."
        )
    if counts.held:
        return _DEAD_LETTERS.unknown(
            f"Up to {counts.held} dead letters may be held by a command. Ask in a minute."
        )
    return _DEAD_LETTERS.ok("There are no dead letters.")


def _print_counts(counts: Counts, limit: int, console: Console) -> None:
    console.print(f"waiting    {counts.waiting}")
    console.print(f"in flight  {counts.in_flight}")
    console.print(f"dead       {counts.dead}")
    for key in counts.dead_keys:
        console.print(f"  {printable(key)}")
    if counts.dead > limit:
        console.warn(f"These are the keys of the first {limit}. Raise --limit for more.")
    console.print("")

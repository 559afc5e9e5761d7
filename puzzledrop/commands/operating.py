"""The commands for running a stack: `status`, `backfill`, `redrive` and `attach`."""

import sys

import click

from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.operate import (
    attach_notifications,
    backfill_results,
    plan_solving_again,
    print_status,
    print_status_json,
    read_status,
    redrive_dead_letters,
    solve_again,
)
from puzzledrop.stack import Stack, Target, connect
from puzzledrop.text import printable

_MOST_UNASKED = 10_000


@described_command(
    "Check a stack, and say what needs attention.", examples=["puzzledrop status --check"]
)
@options.target_options
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=100,
    show_default=True,
    help="How many dead letters to list.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--check", is_flag=True, help="Exit with status 1 if something needs attention.")
def status_command(target: Target, limit: int, as_json: bool, check: bool) -> None:
    """Count the messages, and say what is wrong with a stack."""
    with connect(target) as stack:
        found = read_status(stack, limit)
    if as_json:
        print_status_json(found, TERMINAL)
    else:
        print_status(found, limit, TERMINAL)
    if check and found.needs_attention:
        sys.exit(1)


@described_command(
    "Queue the uploads whose result is missing or outdated.",
    examples=[
        "puzzledrop backfill --prefix week-1/ --dry-run",
        "puzzledrop backfill --prefix week-1/ --force",
    ],
)
@options.target_options
@options.prefix
@click.option("--dry-run", is_flag=True, help="List the keys, and queue nothing.")
@click.option("--force", is_flag=True, help="Solve even what is current again, and wait for it.")
@click.option(
    "--yes", is_flag=True, help=f"With --force, do not ask above {_MOST_UNASKED:,} uploads."
)
@click.option(
    "--timeout",
    type=options.Amount(min=0),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    help="With --force, how long to wait for the new results.",
)
def backfill_command(
    target: Target, prefix: str, dry_run: bool, force: bool, yes: bool, timeout: float
) -> None:
    """Queue the uploads whose result is missing or outdated."""
    with connect(target) as stack:
        if force:
            _force(stack, prefix, dry_run, yes, timeout)
        else:
            _backfill(stack, prefix, dry_run)


def _force(stack: Stack, prefix: str, dry_run: bool, yes: bool, timeout: float) -> None:
    plan = plan_solving_again(stack, prefix, TERMINAL)
    count = len(plan.uploads)
    total = count + plan.left_out
    if dry_run:
        for item in plan.uploads:
            TERMINAL.print(printable(item.upload.key))
        TERMINAL.print(f"Would queue {count} of {total} uploads.")
        return

    if count > _MOST_UNASKED and not yes and not _is_agreed(f"Solve {count:,} uploads again?"):
        raise CommandError("Nothing was queued. To go on without the question, pass --yes.")
    TERMINAL.print(f"Solving {count} of {total} uploads again.")
    outcome = solve_again(stack, plan, timeout, TERMINAL)
    TERMINAL.print(f"Rewrote {outcome.rewritten} results.")
    if failed := plan.left_out + outcome.dead:
        raise CommandError(f"{failed} of the uploads could not be solved again.")


def _is_agreed(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:  # as in a script, which has nobody to ask
        return False


def _backfill(stack: Stack, prefix: str, dry_run: bool) -> None:
    counts = backfill_results(stack, prefix, dry_run, TERMINAL)
    verb = "Would queue" if dry_run else "Queued"
    TERMINAL.print(f"{verb} {counts.queued} of {counts.checked} uploads.")
    if counts.refused:
        raise CommandError(f"The queue refused {counts.refused}. Run backfill again.")


@described_command(
    "Queue again the uploads that failed every try.", examples=["puzzledrop redrive"]
)
@options.target_options
def redrive_command(target: Target) -> None:
    """Move the dead letters back to the queue."""
    with connect(target) as stack:
        counts = redrive_dead_letters(stack, TERMINAL)
    TERMINAL.print(f"Moved {counts.moved} dead letters back to the queue.")
    if counts.held:
        TERMINAL.warn(f"Up to {counts.held} more may be held by another command. Try in a minute.")


@described_command(
    "Make the puzzle bucket send its events to the stack.", examples=["puzzledrop attach"]
)
@options.target_options
def attach_command(target: Target) -> None:
    """Make the stack's puzzle bucket send its events. It is safe to run twice."""
    with connect(target) as stack:
        attached = attach_notifications(stack)

    kind = "notifications to the queue" if stack.has_own_bucket else "EventBridge events"
    events = printable(f"The {kind} of {stack.puzzle_bucket}")
    if attached.was_on:
        TERMINAL.print(f"{events} are on already. Nothing was changed.")
    else:
        TERMINAL.print(
            f"{events} are now on. S3 can take five minutes to start sending, so wait that long."
        )
    if attached.others_kept:
        TERMINAL.print(f"Other notifications that it had, and keeps: {attached.others_kept}.")
    TERMINAL.print(printable(f"Next, for the files already there: {_backfill_line(target)}"))


def _backfill_line(target: Target) -> str:
    words = ["puzzledrop", "backfill"]
    for name, value in vars(target).items():
        if value:
            option = "--" + name.replace("_", "-")
            words += [option, value]
    return " ".join(words)

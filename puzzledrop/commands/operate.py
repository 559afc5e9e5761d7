import json
from pathlib import Path

import click

from puzzledrop import operating, queues, reporting
from puzzledrop.commands import options
from puzzledrop.errors import CommandError
from puzzledrop.output.forms import finish
from puzzledrop.output.progress import progress
from puzzledrop.output.safe_text import printable, warn
from puzzledrop.stack import Target, connect

_prefix = click.option("--prefix", default="", help="Only the keys that start with this.")


@click.command()
@options.target
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=100,
    show_default=True,
    help="How many dead letters to list.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(limit: int, as_json: bool, **where: str | None) -> None:
    """Count the waiting, in-flight and dead messages."""
    with connect(Target(**where)) as stack:
        found = operating.status(stack, limit)
    if as_json:
        click.echo(json.dumps(vars(found)))
        return
    click.echo(f"waiting    {found.waiting}\nin flight  {found.in_flight}\ndead       {found.dead}")
    for key in found.dead_keys:
        click.echo(f"  {printable(key)}")
    if found.dead > limit:
        warn(f"These are the keys of the first {limit}. Raise --limit for more.")


@click.command()
@options.target
@_prefix
@options.forms
def report(
    prefix: str, as_json: bool, csv: Path | None, html: Path | None, **where: str | None
) -> None:
    """Print a stack's stored results, as solve does."""
    with connect(Target(**where)) as stack:
        results = reporting.report(stack, prefix)
    finish(results, as_json, csv, html, inputs=None)


@click.command()
@options.target
@_prefix
@click.option("--dry-run", is_flag=True, help="List the keys, and queue nothing.")
def backfill(prefix: str, dry_run: bool, **where: str | None) -> None:
    """Queue the uploads whose result is missing or outdated."""
    checked = outdated = refused = 0
    with connect(Target(**where)) as stack, progress("Checking uploads", None) as advance:
        for count, uploads in operating.outdated_uploads(stack, prefix):
            if dry_run:
                for upload in uploads:
                    click.echo(printable(upload.key))
            else:
                for key, reason in operating.enqueue(stack, uploads).items():
                    warn(f"Not queued: {key}: {reason}")
                    refused += 1
            checked, outdated = checked + count, outdated + len(uploads)
            advance(count)
    verb = "Would queue" if dry_run else "Queued"
    click.echo(f"{verb} {outdated - refused} of {checked} uploads.")
    if refused:
        raise CommandError(f"The queue refused {refused}. Run backfill again.")


@click.command()
@options.target
def redrive(**where: str | None) -> None:
    """Move the dead letters back to the queue."""
    moved = 0
    with connect(Target(**where)) as stack:
        dead, hidden = queues.depth(stack, stack.dead_letter_url)
        with progress("Moving", dead) as advance:
            for count in operating.redrive(stack):
                moved += count
                advance(count)
    click.echo(f"Moved {moved} dead letters back to the queue.")
    if hidden:
        warn(f"{hidden} more were held by another or an interrupted command. Try in a minute.")

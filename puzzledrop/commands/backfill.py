from itertools import islice

import click

import solver
from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.operate import backfilling, diagnosis
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.stack.resources import Stack
from puzzledrop.text import printable

_CHECKED_BETWEEN_SENDS = 5000


@click.command()
@options.target
@options.prefix
@click.option("--dry-run", is_flag=True, help="List the keys, and queue nothing.")
def backfill(target: Target, prefix: str, dry_run: bool) -> None:
    """Queue the uploads whose result is missing or outdated."""
    checked = outdated = refused = 0
    with connect(target) as stack:
        work = backfilling.outdated(stack, stack.below_prefix(prefix), _version_to_reach(stack))
        checks = TERMINAL.progress("Checking uploads", work)
        while page := list(islice(checks, _CHECKED_BETWEEN_SENDS)):
            uploads = [upload for upload in page if upload]
            checked, outdated = checked + len(page), outdated + len(uploads)
            for upload in uploads if dry_run else ():
                click.echo(printable(upload.key))
            for key, reason in () if dry_run else backfilling.enqueue(stack, uploads):
                TERMINAL.warn(f"Not queued: {key}: {reason}")
                refused += 1
    verb = "Would queue" if dry_run else "Queued"
    click.echo(f"{verb} {outdated - refused} of {checked} uploads.")
    if refused:
        raise CommandError(f"The queue refused {refused}. Run backfill again.")


def _version_to_reach(stack: Stack) -> str:
    if deployed := diagnosis.deployed_version(stack):
        return deployed
    TERMINAL.warn(
        f"The deployed solver's version is unknown, so this compares with {solver.__version__}."
    )
    return solver.__version__

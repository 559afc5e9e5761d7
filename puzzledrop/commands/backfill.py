import click

from puzzledrop.commands import options
from puzzledrop.commands.help import described
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.errors import CommandError
from puzzledrop.operate import backfilling
from puzzledrop.stack.connecting import Target, connect


@described(
    "Queue the uploads whose result is missing or outdated.",
    examples=["puzzledrop backfill --prefix week-1/ --dry-run"],
)
@options.target
@options.prefix
@click.option("--dry-run", is_flag=True, help="List the keys, and queue nothing.")
def backfill(target: Target, prefix: str, dry_run: bool) -> None:
    """Queue the uploads whose result is missing or outdated."""
    with connect(target) as stack:
        counts = backfilling.backfill(stack, prefix, dry_run, TERMINAL)
    verb = "Would queue" if dry_run else "Queued"
    TERMINAL.print(f"{verb} {counts.queued} of {counts.checked} uploads.")
    if counts.refused:
        raise CommandError(f"The queue refused {counts.refused}. Run backfill again.")

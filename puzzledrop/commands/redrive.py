import click

from puzzledrop.commands import options
from puzzledrop.output.progress import with_progress
from puzzledrop.output.safe_text import warn
from puzzledrop.remote import queues
from puzzledrop.remote.connecting import Target, connect


@click.command()
@options.target
def redrive(target: Target) -> None:
    """Move the dead letters back to the queue."""
    with connect(target) as stack:
        _, hidden = queues.depth(stack, stack.dead_letter_url)
        moved = sum(1 for _ in with_progress("Moving", queues.redrive(stack)))
    click.echo(f"Moved {moved} dead letters back to the queue.")
    if hidden:
        warn(f"Up to {hidden} more may be held by another command. Try in a minute.")

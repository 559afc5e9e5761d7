import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import dead_letters
from puzzledrop.stack import queues
from puzzledrop.stack.connecting import Target, connect


@click.command()
@options.target
def redrive(target: Target) -> None:
    """Move the dead letters back to the queue."""
    with connect(target) as stack:
        hidden = queues.depth(stack, stack.dead_letter_url).in_flight
        moved = sum(1 for _ in TERMINAL.progress("Moving", dead_letters.redrive(stack)))
    click.echo(f"Moved {moved} dead letters back to the queue.")
    if hidden:
        TERMINAL.warn(f"Up to {hidden} more may be held by another command. Try in a minute.")

import click

from puzzledrop.commands import options
from puzzledrop.operate import notifications
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.text import printable


@click.command()
@options.target
def attach(target: Target) -> None:
    """Make the stack's puzzle bucket send its events. It is safe to run twice."""
    with connect(target) as stack:
        kept = notifications.attach(stack)
    lines = ["are on already. Nothing was changed."]
    if kept is not None:
        lines = ["are now on. S3 can take five minutes to start sending, so wait that long."]
        lines += [f"Other notifications that it had, and keeps: {kept}."] * bool(kept)

    what = "notifications to the queue" if stack.has_own_bucket else "EventBridge events"
    click.echo(printable(f"The {what} of {stack.puzzle_bucket} ") + "\n".join(lines))
    where = "".join(f" --{k.replace('_', '-')} {v}" for k, v in vars(target).items() if v)
    click.echo(printable(f"Next, for the files already there: puzzledrop backfill{where}"))

from puzzledrop.commands import options
from puzzledrop.commands.help import described
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import notifications
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.text import printable


@described("Make the puzzle bucket send its events to the stack.", examples=["puzzledrop attach"])
@options.target
def attach(target: Target) -> None:
    """Make the stack's puzzle bucket send its events. It is safe to run twice."""
    with connect(target) as stack:
        attached = notifications.attach(stack)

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
    TERMINAL.print(printable(f"Next, for the files already there: {_backfill_command(target)}"))


def _backfill_command(target: Target) -> str:
    words = ["puzzledrop", "backfill"]
    for name, value in vars(target).items():
        if value:
            option = "--" + name.replace("_", "-")
            words += [option, value]
    return " ".join(words)

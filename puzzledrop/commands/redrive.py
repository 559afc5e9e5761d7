from puzzledrop.commands import options
from puzzledrop.commands.help import described
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import dead_letters
from puzzledrop.stack.connecting import Target, connect


@described("Queue again the uploads that failed every try.", examples=["puzzledrop redrive"])
@options.target
def redrive(target: Target) -> None:
    """Move the dead letters back to the queue."""
    with connect(target) as stack:
        counts = dead_letters.redrive(stack, TERMINAL)
    TERMINAL.print(f"Moved {counts.moved} dead letters back to the queue.")
    if counts.held:
        TERMINAL.warn(f"Up to {counts.held} more may be held by another command. Try in a minute.")

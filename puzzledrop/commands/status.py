import sys

import click

from puzzledrop.commands import options
from puzzledrop.commands.help import described
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import stack_status
from puzzledrop.stack.connecting import Target, connect


@described("Check a stack, and say what needs attention.", examples=["puzzledrop status --check"])
@options.target
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=100,
    show_default=True,
    help="How many dead letters to list.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--check", is_flag=True, help="Exit with status 1 if something needs attention.")
def status(target: Target, limit: int, as_json: bool, check: bool) -> None:
    """Count the messages, and say what is wrong with a stack."""
    with connect(target) as stack:
        found = stack_status.read(stack, limit)
    if as_json:
        stack_status.print_json(found, TERMINAL)
    else:
        stack_status.print_text(found, limit, TERMINAL)
    if check and found.needs_attention:
        sys.exit(1)

import click

from puzzledrop.commands import options
from puzzledrop.output.outputs import Outputs, deliver
from puzzledrop.remote import reporting
from puzzledrop.remote.connecting import Target, connect


@click.command()
@options.target
@options.prefix
@options.outputs
def report(target: Target, prefix: str, outputs: Outputs) -> None:
    """Print a stack's stored results, as solve does."""
    outputs.check(())
    with connect(target) as stack:
        deliver(reporting.reports(stack, stack.below_prefix(prefix)), outputs, cases=None)

import time

import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.report.outputs import Outputs, deliver
from puzzledrop.stack import waiting
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.stack.threads import in_order
from solver.results import NoResult, Report


@click.command()
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
@options.target
@options.timeout
@options.outputs
def wait(keys: tuple[str, ...], target: Target, timeout: float, outputs: Outputs) -> None:
    """Await the results of these keys' current uploads, and print them as solve does."""
    outputs.check(())
    give_up_at = time.monotonic() + timeout

    def report_on(key: str) -> Report:
        found = waiting.wait(stack, key, give_up_at - time.monotonic())
        if isinstance(found, NoResult):
            return Report(no_result=(NoResult(key, found.reason),))
        return Report.of(found)

    with connect(target) as stack:
        deliver(in_order(report_on, keys), outputs, TERMINAL, cases=None)

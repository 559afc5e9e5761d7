import sys
from collections.abc import Iterable

import click

from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import await_batch, await_keys
from puzzledrop.report import Outputs, deliver_reports
from puzzledrop.stack import Deadline, Target, connect
from solver.results import Document, NoResult, Report


@described_command(
    "Wait for the results of files that are uploaded.",
    examples=["puzzledrop wait week-1/map.in", "puzzledrop wait --prefix week-1/"],
)
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--prefix", metavar="TEXT", help="Wait for every upload whose key starts with this.")
@options.target_options
@options.timeout
@options.output_options
def wait_command(
    keys: tuple[str, ...], prefix: str | None, target: Target, timeout: float, outputs: Outputs
) -> None:
    """Await the results of these keys' current uploads, and print them as solve does.

    With --prefix, await a whole batch, and print it as report does.
    """
    if bool(keys) == (prefix is not None):
        raise click.UsageError("Give either keys or --prefix.")
    if any(key.endswith("/") for key in keys):
        raise click.UsageError("To wait for a folder, put --prefix before it.")
    outputs.check()
    deadline = Deadline.after(timeout)
    with connect(target, deadline=deadline) as stack:
        reports: Iterable[Report]
        if prefix is None:
            reports = map(_report_on, keys, await_keys(stack, keys, deadline))
        else:
            reports = await_batch(stack, prefix, deadline, TERMINAL).reports(deadline, TERMINAL)
        exit_status = deliver_reports(reports, outputs, may_be_bare=bool(keys), console=TERMINAL)
    sys.exit(exit_status)


def _report_on(key: str, found: Document | NoResult) -> Report:
    if isinstance(found, NoResult):
        # It goes by the key as it was typed, which may lack the stack's prefix.
        return Report(no_result=(NoResult(key, found.reason),))
    return Report.of(found)

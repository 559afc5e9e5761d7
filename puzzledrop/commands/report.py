import re
import sys
from datetime import datetime, timedelta

import click

from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.report import Outputs, deliver_reports
from puzzledrop.stack import Target, connect, stored_reports

_SPAN = re.compile(r"(?P<amount>\d+(?:\.\d+)?) ?(?P<unit>[smhdw])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _as_time(text: str) -> datetime:
    """Reads a date, or a span back from now."""
    span = _SPAN.fullmatch(text.lower())
    try:
        if span:
            unit = _UNITS[span["unit"]]
            age = timedelta(**{unit: float(span["amount"])})
            return datetime.now().astimezone() - age
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter("Give a date such as 2026-03-01, or a span such as 2h.") from None


@described_command(
    "Print the results that a stack has stored.",
    examples=["puzzledrop report --prefix week-1/ --since 7d"],
)
@options.target_options
@options.prefix
@click.option(
    "--status",
    type=click.Choice(["solved", "rejected", "correct", "wrong", "unchecked", "missing"]),
    help="Only these results.",
)
@click.option(
    "--since",
    type=_as_time,
    metavar="WHEN",
    help="Only what came since a date, or in the last 2h or 7d.",
)
@click.option("--deleted", is_flag=True, help="Also show the results whose upload is gone.")
@options.output_options
def report_command(
    target: Target,
    prefix: str,
    status: str | None,
    since: datetime | None,
    deleted: bool,
    outputs: Outputs,
) -> None:
    """Print a stack's stored results, as solve does."""
    outputs.check()
    with connect(target) as stack:
        reports = stored_reports(stack, prefix, since, TERMINAL, deleted)
        exit_status = deliver_reports(
            reports, outputs, only=status, may_be_bare=False, console=TERMINAL
        )
    sys.exit(exit_status)

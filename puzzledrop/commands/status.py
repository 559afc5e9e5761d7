import json
import sys
from dataclasses import asdict

import click

from puzzledrop.commands import options
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import dead_letters, diagnosis
from puzzledrop.operate.diagnosis import State
from puzzledrop.stack.aws_clients import unless_denied
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.text import printable


@click.command()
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
        counts = unless_denied(lambda: dead_letters.count(stack, limit))
        findings = [dead_letters.finding(counts), *diagnosis.examine(stack)]
    if as_json:
        numbers = asdict(counts) if counts else dict.fromkeys(dead_letters.Counts.__annotations__)
        click.echo(json.dumps(numbers | {"checks": [asdict(finding) for finding in findings]}))
    else:
        if counts:
            _print(counts, limit)
        for finding in findings:
            click.echo(printable(f"{finding.state:9}  {finding.sentence}"))
    if check and any(finding.state is State.ATTENTION for finding in findings):
        sys.exit(1)


def _print(counts: dead_letters.Counts, limit: int) -> None:
    click.echo(f"waiting    {counts.waiting}\nin flight  {counts.in_flight}")
    click.echo(f"dead       {counts.dead}")
    for key in counts.dead_keys:
        click.echo(f"  {printable(key)}")
    if counts.dead > limit:
        TERMINAL.warn(f"These are the keys of the first {limit}. Raise --limit for more.")
    click.echo()

from contextlib import ExitStack
from pathlib import Path

import click

from puzzledrop import inputs, submitting
from puzzledrop.commands import options
from puzzledrop.errors import CommandError
from puzzledrop.output.forms import finish
from puzzledrop.results import Results
from puzzledrop.stack import Target, connect


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.target
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for results.",
)
@options.forms
def submit(
    paths: tuple[str, ...],
    timeout: float,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    **where: str | None,
) -> None:
    """Upload files, folders, archives or -, and await the results.

    With neither --stack nor --endpoint-url, this starts a stack in memory and never reaches AWS.
    """
    target = Target(**where)
    found, skipped = inputs.gather(paths)
    results = Results(skipped=skipped)
    with ExitStack() as exits:
        if target.stack is None and target.endpoint_url is None:
            if target.region or target.profile:
                raise CommandError("--region and --profile need --stack.")
            from puzzledrop.local import embedded  # moto is slow to import

            target = Target(endpoint_url=exits.enter_context(embedded.start()).url)
        submitting.submit(found, exits.enter_context(connect(target)), timeout, results)
    finish(results, as_json, csv, html, found)

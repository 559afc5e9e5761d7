import click

from puzzledrop import inputs
from puzzledrop.client import Client
from puzzledrop.commands import options
from puzzledrop.output.outputs import Outputs, deliver
from puzzledrop.remote.connecting import Target


@click.command()
@options.paths
@options.target
@options.answers
@options.hand_in
@options.timeout
@options.outputs
def submit(
    paths: tuple[str, ...],
    target: Target,
    answers: str | None,
    hand_in: str | None,
    timeout: float,
    outputs: Outputs,
) -> None:
    """Upload files, folders, archives or -, and await the results.

    With neither --stack nor --endpoint-url, this starts a stack in memory and never reaches AWS.
    """
    outputs.check([*paths, answers])
    found = inputs.gather(paths, answers, hand_in, outputs.files)
    with Client(**vars(target)) as client:
        reports = client._submit(found, timeout)
    deliver(reports, outputs, found.cases)

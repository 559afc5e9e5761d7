import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from puzzledrop import inputs
from puzzledrop.commands import options
from puzzledrop.errors import CommandError
from puzzledrop.local import child
from puzzledrop.output.outputs import Outputs, deliver
from puzzledrop.remote import exchange, packing
from puzzledrop.remote.connecting import Target, connect
from puzzledrop.remote.stack import Stack


@click.command()
@options.paths
@options.target
@options.answers
@options.hand_in
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for results.",
)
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
    with _stack(target) as stack:
        # A new prefix holds no older result.
        run = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}"
        batches = packing.batches(found, f"{stack.prefix}submissions/{run}/")
        replies = exchange.send_and_wait(stack, batches, timeout)
    results = (pair for batch in batches for pair in packing.results(batch, replies.get(batch.key)))
    deliver(found.reports(results), outputs, found.cases)


@contextmanager
def _stack(target: Target) -> Iterator[Stack]:
    with ExitStack() as exits:
        if target.stack is None and target.endpoint_url is None:
            if target.region or target.profile:
                raise CommandError("--region and --profile need --stack.")
            target = Target(endpoint_url=exits.enter_context(child.running()))
        yield exits.enter_context(connect(target))

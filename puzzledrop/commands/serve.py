import signal
import time
from contextlib import suppress

import click

from puzzledrop import buckets
from puzzledrop.output import table
from puzzledrop.stack import LOCAL_REGION, LOCAL_SECRET

_WELCOME = """\
Serving the buckets `puzzles` and `results` at {url}. Ctrl-C stops it.
They live in memory: all that is in them is lost when this stops.

In another terminal:

  export AWS_ACCESS_KEY_ID={secret} AWS_SECRET_ACCESS_KEY={secret} AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={url}
  aws s3 cp my-puzzle.txt s3://puzzles/
  aws s3 cp s3://results/my-puzzle.txt.json -
  puzzledrop submit --endpoint-url {url} my-puzzle.txt
"""


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=4566, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Anyone who can reach this address can read and write the buckets.",
)
@click.option("--lambda-url", metavar="URL", help="Send batches to `sam local start-lambda`.")
@click.option("--no-trigger", is_flag=True, help="Solve nothing, for use with `sam local invoke`.")
def serve(port: int, host: str, lambda_url: str | None, no_trigger: bool) -> None:
    """Keep a local stack running, for any S3 client."""
    from puzzledrop.local import embedded  # moto is slow to import

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        embedded.start(host, port, lambda_url, trigger=not no_trigger) as local,
    ):
        local.gateway.on_result = _announce
        click.echo(_WELCOME.format(url=local.url, secret=LOCAL_SECRET, region=LOCAL_REGION))
        while True:
            time.sleep(1)
    click.echo("Stopped.")


def _announce(body: bytes) -> None:
    # With standard output closed, the result has been stored all the same.
    with suppress(OSError):
        if document := buckets.parse_result(body):
            click.echo(table.one_line(document))

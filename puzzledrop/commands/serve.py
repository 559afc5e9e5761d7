import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import click

from puzzledrop.classroom import invitations, links
from puzzledrop.report import table
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.served import LOCAL_REGION, LOCAL_SECRET
from puzzledrop.text import printable
from solver.results import documents

_LINK_NAME, _LINK_DAYS, _OWN_TOKEN = "local", 365, "own-token"
_WELCOME = """\
Drop puzzles in your browser: {link}

Serving the buckets `puzzles` and `results` at {url}. Ctrl-C stops it.
{storage}

In another terminal:

  export AWS_ACCESS_KEY_ID={secret} AWS_SECRET_ACCESS_KEY={secret} AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={url}
  aws s3 cp my-puzzle.txt s3://puzzles/
  aws s3 cp s3://results/my-puzzle.txt.json -
  puzzledrop submit --endpoint-url {url} my-puzzle.txt
"""
_IN_MEMORY = "They live in memory, so files and links end when this stops. --data keeps them."
_PORT = click.IntRange(0, 65535)


@click.command()
@click.option("--port", type=_PORT, default=4566, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Anyone who can reach this address can read and write the buckets.",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep the buckets and links in this folder.",
)
@click.option("--page-host", metavar="ADDRESS", help="Offer the drop page, and nothing else, here.")
@click.option("--page-port", type=_PORT, help="The port for --page-host.  [default: 8080]")
@click.option("--lambda-url", metavar="URL", help="Send batches to `sam local start-lambda`.")
@click.option("--no-trigger", is_flag=True, help="Solve nothing, for use with `sam local invoke`.")
def serve(
    port: int,
    host: str,
    data: Path | None,
    page_host: str | None,
    page_port: int | None,
    lambda_url: str | None,
    no_trigger: bool,
) -> None:
    """Keep a local stack running, for a browser or any S3 client."""
    welcomed = threading.Event()

    def announce(start: bytes) -> None:
        welcomed.wait(timeout=5)
        # With standard output closed, the result has been stored all the same.
        with suppress(OSError):
            if preview := documents.preview(start):
                click.echo(table.one_line(*preview))

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if page_port is not None and not page_host:
        raise click.UsageError("--page-port needs --page-host.")
    page_address = (page_host, 8080 if page_port is None else page_port) if page_host else None
    from puzzledrop.local import embedded  # with moto, it would add a second to every command

    starting = embedded.start(host, port, lambda_url, not no_trigger, page_address, announce, data)
    with suppress(KeyboardInterrupt), starting as local:
        link = f"{local.page_url}#{_own_token(local.stack)}"
        storage = printable(f"They are kept in {data}.") if data else _IN_MEMORY
        keys = {"secret": LOCAL_SECRET, "region": LOCAL_REGION}
        click.echo(_WELCOME.format(link=link, url=local.url, storage=storage, **keys))
        welcomed.set()
        while True:
            time.sleep(1)
    click.echo("Stopped.")


def _own_token(stack: Stack) -> str:
    """The same after a restart, since a browser's history belongs to its link."""
    token = (buckets.content(stack, stack.link_bucket, _OWN_TOKEN) or b"").decode()
    key = links.key_of(stack.prefix, token)
    stack.s3.delete_object(Bucket=stack.link_bucket, Key=links.usage_key(key))  # a fresh quota
    if not invitations.if_live(stack, key):
        token = invitations.create(stack, _LINK_NAME, _LINK_DAYS)
        stack.s3.put_object(Bucket=stack.link_bucket, Key=_OWN_TOKEN, Body=token.encode())
    return token

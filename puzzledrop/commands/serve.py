import gc
import signal
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import click

from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.local import address_warnings, choose_data_location, describe_storage, welcome_text
from puzzledrop.report import document_line
from puzzledrop.stack import local_stack
from solver.results import documents

_DEFAULT_PAGE_PORT = 8080
_PORT = click.IntRange(0, 65535)


@described_command(
    "Run the buckets and the drop page on this machine.",
    examples=["puzzledrop serve --data class-data"],
)
@click.option("--port", type=_PORT, default=local_stack.DEFAULT_PORT, show_default=True)
@click.option(
    "--host",
    default=local_stack.DEFAULT_HOST,
    show_default=True,
    help="Anyone who can reach this address can read and write the buckets.",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep the data in this folder.  [default: one for the port, in your user data folder]",
)
@click.option("--temporary", is_flag=True, help="Keep nothing once this stops, as with --port 0.")
@click.option("--page-host", metavar="ADDRESS", help="Offer the drop page, and nothing else, here.")
@click.option("--page-port", type=_PORT, help="The port for --page-host.  [default: 8080]")
@click.option("--lambda-url", metavar="URL", help="Send batches to `sam local start-lambda`.")
@click.option("--no-trigger", is_flag=True, help="Solve nothing, for use with `sam local invoke`.")
def serve_command(
    port: int,
    host: str,
    data: Path | None,
    temporary: bool,
    page_host: str | None,
    page_port: int | None,
    lambda_url: str | None,
    no_trigger: bool,
) -> None:
    """Keep a local stack running, for a browser or any S3 client."""
    page_address = _page_address(page_host, page_port)
    if data and temporary:
        raise click.UsageError("--data keeps the data, and --temporary keeps none. Choose one.")
    _stop_cleanly_on_signals()
    welcomed = threading.Event()
    with suppress(KeyboardInterrupt), ExitStack() as exits:
        from puzzledrop.local import Workers  # it would slow every other command

        workers = exits.enter_context(closing(Workers()))  # the first one loads while moto does
        from puzzledrop.local import (
            addresses_of_links,
            count_exercises,
            prepare_owners_link,
            start_stack,
        )

        location = exits.enter_context(choose_data_location(data, port, temporary))
        starting = start_stack(
            host,
            port,
            lambda_url=lambda_url,
            trigger=not no_trigger,
            page_address=page_address,
            on_result=partial(_announce, welcomed),
            data=location.path,
            is_temporary=location.is_temporary,
            workers=workers,
        )
        local = exits.enter_context(starting)
        link = prepare_owners_link(local.stack, local.own_page_url)
        class_url = local.page_url if page_address else None
        storage = describe_storage(location, local.holdings, count_exercises(local.stack))
        click.echo(welcome_text(link, local.url, storage, class_url))
        links = addresses_of_links(local.stack)
        for warning in address_warnings(host, page_host, local.url, local.page_url, links):
            TERMINAL.warn(warning)
        welcomed.set()
        gc.freeze()  # so that no later collection walks all of moto and boto3
        while True:
            time.sleep(1)
    click.echo("Stopped.")


def _stop_cleanly_on_signals() -> None:
    """A closed terminal counts too, unless `nohup` has said otherwise."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _page_address(host: str | None, port: int | None) -> tuple[str, int] | None:
    if host:
        return host, _DEFAULT_PAGE_PORT if port is None else port
    if port is not None:
        raise click.UsageError("--page-port needs --page-host.")
    return None


def _announce(welcomed: threading.Event, start_of_result: bytes) -> None:
    """Prints a line for a new result, but not ahead of the welcome."""
    welcomed.wait(timeout=5)
    preview = documents.preview(start_of_result)
    if preview:
        # With standard output closed, the result has been stored all the same.
        with suppress(OSError):
            click.echo(document_line(preview.document, preview.summary))

"""Puts the local stack together. Tests, `submit` and `serve` all run this one."""

import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from puzzledrop.local import (
    drop_page,
    function,
    lambda_api,
    moto_backend,
    server,
    template,
)
from puzzledrop.local.addresses import LOCAL_PAGE, local_clients, served_at
from puzzledrop.local.gateway import Gateway
from puzzledrop.local.poller import Poller
from puzzledrop.remote.stack import Stack


@dataclass(frozen=True)
class LocalStack:
    url: str
    page_url: str
    stack: Stack
    poller: Poller


@contextmanager
def start(
    host: str = "127.0.0.1",
    port: int = 0,
    lambda_url: str | None = None,
    trigger: bool = True,
    page_address: tuple[str, int] | None = None,
    on_result: Callable[[bytes], None] = lambda body: None,
) -> Iterator[LocalStack]:
    """One at a time in a process, as moto's state and the handlers' environment are global.

    Without `trigger`, messages stay in the queue until `poller.deliver_batch` is called.
    At `page_address`, the drop page is served as well, and nothing else.
    """
    resources = template.local_resources()
    solving, page = resources[template.FUNCTION], resources[template.PAGE_FUNCTION]
    mapping = solving["Events"]["Uploads"]["Properties"]
    with ExitStack() as exits:
        listener = exits.enter_context(server.bind(host, port))
        url = server.url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), listener)
        page_listener = page_address and exits.enter_context(server.bind(*page_address))
        page_url = url + LOCAL_PAGE
        if page_address and page_listener:
            is_any = page_address[0] in ("0.0.0.0", "::")
            name = socket.gethostname() if is_any else page_address[0]
            page_url = server.url_of(name, page_listener) + LOCAL_PAGE

        services = exits.enter_context(moto_backend.services())
        services["lambda"] = lambda_api.application(mapping["Queue"], trigger, page_url)
        gateway = Gateway(host, services, on_result, hold_uploads=trigger)
        exits.enter_context(function.environment([solving, page], url))
        # The port's clients wait until the stack is whole, so it is set up through another.
        with server.bind("127.0.0.1", 0) as private, server.serving(private, gateway):
            template.create(resources, local_clients(server.url_of("127.0.0.1", private)))
        page_site = drop_page.application(local_clients(url), function.in_process(page))
        exits.enter_context(server.serving(listener, _with_page(gateway, page_site)))
        stack = served_at(url)
        if page_listener:
            exits.enter_context(server.serving(page_listener, page_site))
        invoke = (
            function.in_sam(solving, lambda_url) if lambda_url else function.in_process(solving)
        )
        poller = Poller(stack, mapping, invoke)
        if trigger:
            exits.enter_context(poller.running(gateway.queued))
        yield LocalStack(url, page_url, stack, poller)


def _with_page(gateway: WSGIApplication, page_site: WSGIApplication) -> WSGIApplication:
    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_page = f"{environ['PATH_INFO']}/".startswith(LOCAL_PAGE)
        return (page_site if is_page else gateway)(environ, start_response)

    return route

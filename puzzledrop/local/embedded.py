"""Puts the local stack together. Tests, `submit` and `serve` all run this one."""

import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from puzzledrop.classroom import links
from puzzledrop.local import (
    data_folder,
    drop_page,
    function,
    lambda_api,
    moto_backend,
    moto_objects,
    server,
    template,
)
from puzzledrop.local.gateway import Gateway
from puzzledrop.local.poller import Poller
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.served import LOCAL_LINK_BUCKET, LOCAL_PAGE, local_clients, served_at

_PAGE_THREADS = 8


@dataclass(frozen=True)
class LocalStack:
    url: str
    page_url: str
    stack: Stack  # by way of the functions' port
    poller: Poller


@contextmanager
def start(
    host: str = "127.0.0.1",
    port: int = 0,
    lambda_url: str | None = None,
    trigger: bool = True,
    page_address: tuple[str, int] | None = None,
    on_result: Callable[[bytes], None] = lambda start: None,
    data: Path | None = None,
) -> Iterator[LocalStack]:
    """One at a time in a process, as moto's state and the handlers' environment are global.

    Without `trigger`, messages stay in the queue until `poller.deliver_batch` is called.
    At `page_address`, the drop page is served as well, and nothing else.
    """
    resources = template.local_resources()
    solving, page = resources[template.FUNCTION], resources[template.PAGE_FUNCTION]
    mapping = solving["Events"]["Uploads"]["Properties"]
    with ExitStack() as exits:
        folder = exits.enter_context(data_folder.opened(data)) if data else None
        listener = exits.enter_context(server.bind(host, port))
        url = server.url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), listener)
        page_listener = page_address and exits.enter_context(server.bind(*page_address))
        page_url = url + LOCAL_PAGE
        if page_address and page_listener:
            is_any = page_address[0] in ("0.0.0.0", "::")
            name = socket.gethostname() if is_any else page_address[0]
            page_url = server.url_of(name, page_listener) + LOCAL_PAGE

        # The functions have a port of their own, so that no crowd at the others holds them up.
        private = exits.enter_context(server.bind("127.0.0.1", 0))
        private_url = server.url_of("127.0.0.1", private)
        variables = solving["Environment"]["Variables"] | page["Environment"]["Variables"]
        variables |= {
            "AWS_ENDPOINT_URL_S3": private_url,
            "LINK_BUCKET": LOCAL_LINK_BUCKET,
            "UPLOAD_URL": drop_page.UPLOAD_PATH,
            links.END_WITH_SERVE: "" if folder else "true",
        }
        exits.enter_context(function.environment(variables))

        services = exits.enter_context(moto_backend.services())
        services["lambda"] = lambda_api.application(mapping["Queue"], trigger, page_url, variables)
        gateway = Gateway(host, services, on_result, trigger, folder.save if folder else None)
        exits.enter_context(server.serving(private, gateway, threads=3 * _PAGE_THREADS))
        template.create(resources, local_clients(private_url))
        if folder:
            folder.load()
        backlog, stack = list(moto_objects.unanswered()), served_at(private_url)

        # Until now, clients have waited for the stack to be whole.
        site = drop_page.application(stack.s3, function.in_process(page))
        exits.enter_context(server.serving(listener, _with_page(gateway, site), _PAGE_THREADS))
        if page_listener:
            limits = _PAGE_THREADS, drop_page.LARGEST_FORM
            exits.enter_context(server.serving(page_listener, site, *limits))
        invokes = [function.in_process(solving), function.in_own_process(solving)]
        if lambda_url:
            invokes = [function.in_sam(solving, lambda_url)] * 2
        poller = Poller(stack, mapping, invokes[0], invokes[1])
        if trigger:
            exits.enter_context(poller.running(gateway.queued, backlog))
        yield LocalStack(url, page_url, stack, poller)


def _with_page(gateway: WSGIApplication, page_site: WSGIApplication) -> WSGIApplication:
    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_page = f"{environ['PATH_INFO']}/".startswith(LOCAL_PAGE)
        return (page_site if is_page else gateway)(environ, start_response)

    return route

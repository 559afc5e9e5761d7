"""Puts the local stack together. Tests, `submit` and `serve` all run this one."""

import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from puzzledrop.classroom import END_WITH_SERVE
from puzzledrop.local import (
    data_folder,
    drop_page,
    function,
    lambda_api,
    moto_backend,
    own_link,
    server,
    signed_form,
    template,
    unanswered,
)
from puzzledrop.local.data_folder import DataFolder, Holdings
from puzzledrop.local.gateway import Gateway
from puzzledrop.local.poller import Poller
from puzzledrop.local.upkeep import Upkeep
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.served import LOCAL_LINK_BUCKET, LOCAL_PAGE, served_at

_PAGE_THREADS = 8
_PRIVATE_THREADS = 3 * _PAGE_THREADS
_LOOPBACK_FOR_ANY = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass(frozen=True)
class LocalStack:
    url: str
    page_url: str  # for the links that are handed out
    stack: Stack  # by way of the functions' port
    poller: Poller
    holdings: Holdings | None  # what the data folder held at the start

    @property
    def own_page_url(self) -> str:
        """Gives the page's address beside the buckets, which is never the class's."""
        return self.url + LOCAL_PAGE


@dataclass(frozen=True)
class _Port:
    listener: socket.socket
    url: str


@dataclass(frozen=True)
class _Ports:
    public: _Port
    page: _Port | None  # it serves the drop page and nothing else
    private: _Port  # the functions have their own, so that no crowd at the others holds them up

    @property
    def page_url(self) -> str:
        return (self.page or self.public).url + LOCAL_PAGE


@contextmanager
def start(
    host: str = "127.0.0.1",
    port: int = 0,
    lambda_url: str | None = None,
    trigger: bool = True,
    page_address: tuple[str, int] | None = None,
    on_result: Callable[[bytes], None] = lambda start: None,
    data: Path | None = None,
    is_temporary: bool = False,
) -> Iterator[LocalStack]:
    """Runs a stack. A process can run only one, as moto's state and the environment are global.

    Without `trigger`, messages stay in the queue until `poller.deliver_batch` is called.
    Objects are kept in the folder `data`, or else in memory. `is_temporary` says that the caller
    will delete that folder.
    At `page_address`, the drop page is served as well, and nothing else. It refuses the
    owner's link there.
    """
    resources = template.local_resources()
    with ExitStack() as exits:
        folder = exits.enter_context(data_folder.opened(data, not is_temporary)) if data else None
        ports = _bind_ports(exits, host, port, page_address)
        variables = _function_variables(resources, ports, is_temporary or not folder)
        exits.enter_context(function.environment(variables))

        services = exits.enter_context(moto_backend.services())
        queue_arn = _event_source_mapping(resources)["Queue"]
        services["lambda"] = lambda_api.application(queue_arn, trigger, ports.page_url, variables)
        gateway = Gateway(host, services, on_result, trigger, folder.save if folder else None)
        exits.enter_context(server.serving(ports.private.listener, gateway, _PRIVATE_THREADS))

        stack = _create_stack(resources, ports.private.url)
        holdings = _load(exits, folder, resources) if folder else None
        backlog = unanswered.uploads()

        # Until now, clients have waited for the stack to be whole.
        _serve_clients(exits, ports, gateway, resources, stack)
        poller = _poller(resources, lambda_url)
        if trigger:
            exits.enter_context(poller.running(gateway.queued, backlog))
        yield LocalStack(ports.public.url, ports.page_url, stack, poller, holdings)


def _bind_ports(
    exits: ExitStack, host: str, port: int, page_address: tuple[str, int] | None
) -> _Ports:
    def bind(host: str, port: int, name_in_url: str) -> _Port:
        listener = exits.enter_context(server.bind(host, port))
        return _Port(listener, server.url_of(name_in_url, listener))

    public = bind(host, port, _LOOPBACK_FOR_ANY.get(host, host))
    page = None
    if page_address:
        page_host, page_port = page_address
        # The page's link is for other machines, which a loopback address would not help.
        name = socket.gethostname() if page_host in _LOOPBACK_FOR_ANY else page_host
        page = bind(page_host, page_port, name)
    private = bind("127.0.0.1", 0, "127.0.0.1")
    return _Ports(public, page, private)


def _function_variables(
    resources: dict[str, Any], ports: _Ports, is_temporary: bool
) -> dict[str, str]:
    """Gives one environment for both functions, since they share this process."""
    return {
        **resources[template.FUNCTION]["Environment"]["Variables"],
        **resources[template.PAGE_FUNCTION]["Environment"]["Variables"],
        "AWS_ENDPOINT_URL_S3": ports.private.url,
        "LINK_BUCKET": LOCAL_LINK_BUCKET,
        "UPLOAD_URL": drop_page.UPLOAD_PATH,
        END_WITH_SERVE: "true" if is_temporary else "",
    }


def _event_source_mapping(resources: dict[str, Any]) -> dict[str, Any]:
    mapping: dict[str, Any] = resources[template.FUNCTION]["Events"]["Uploads"]["Properties"]
    return mapping


def _create_stack(resources: dict[str, Any], url: str) -> Stack:
    stack = served_at(url, tries=2)  # the queue does the patient retrying
    template.create(resources, stack.client)
    return stack


def _load(exits: ExitStack, folder: DataFolder, resources: dict[str, Any]) -> Holdings:
    holdings = folder.load()
    exits.enter_context(Upkeep(folder, resources).running())
    return holdings


def _serve_clients(
    exits: ExitStack, ports: _Ports, gateway: Gateway, resources: dict[str, Any], stack: Stack
) -> None:
    invoke = function.in_process(resources[template.PAGE_FUNCTION])
    both = _with_page(gateway, drop_page.application(stack.s3, invoke))
    exits.enter_context(server.serving(ports.public.listener, both, _PAGE_THREADS))
    if ports.page:
        invoke_for_class = drop_page.refusing(partial(own_link.is_its_token, stack), invoke)
        page = drop_page.application(stack.s3, invoke_for_class)
        exits.enter_context(
            server.serving(ports.page.listener, page, _PAGE_THREADS, signed_form.LARGEST_FORM)
        )


def _poller(resources: dict[str, Any], lambda_url: str | None) -> Poller:
    properties = resources[template.FUNCTION]
    if lambda_url:
        invoke = invoke_long = function.in_sam(properties, lambda_url)
    else:
        invoke = function.in_process(properties)
        invoke_long = function.in_own_process(properties)
    return Poller(_event_source_mapping(resources), invoke, invoke_long)


def _with_page(gateway: WSGIApplication, page_site: WSGIApplication) -> WSGIApplication:
    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if f"{environ['PATH_INFO']}/".startswith(LOCAL_PAGE):
            return page_site(environ, start_response)
        return gateway(environ, start_response)

    return route

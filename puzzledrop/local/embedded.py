"""Puts the local stack together. Tests, `submit` and `serve` all run this one."""

import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from puzzledrop.local import class_guard, signed_form
from puzzledrop.local.emulator import (
    Gateway,
    bind_port,
    create_buckets_and_queues,
    moto_services,
    serving_http,
)
from puzzledrop.local.runner import (
    Poller,
    Workers,
    bind_our_handlers,
    delivering,
    function_environment,
    invoke_in_sam,
    lambda_application,
    requeue_unanswered,
    unanswered_uploads,
)
from puzzledrop.local.storage import Holdings, checking_expiry_and_room, open_data_folder
from puzzledrop.local.template import local_resources
from puzzledrop.stack import Stack, local_stack
from puzzledrop.text import printable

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
        return self.url + local_stack.LOCAL_PAGE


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
        return (self.page or self.public).url + local_stack.LOCAL_PAGE


@contextmanager
def start_stack(
    host: str = "127.0.0.1",
    port: int = 0,
    lambda_url: str | None = None,
    trigger: bool = True,
    with_page: bool = True,
    page_address: tuple[str, int] | None = None,
    on_result: Callable[[bytes], None] = lambda start: None,
    data: Path | None = None,
    is_temporary: bool = False,
    workers: Workers | None = None,
) -> Iterator[LocalStack]:
    """Runs a stack in this process, and the solver's function in `workers`, which it closes.

    A process can run only one, as moto's state is global.
    Without `trigger`, messages stay in the queue until `poller.deliver_batch` is called.
    Objects are kept in the folder `data`, or else in memory. `is_temporary` says that the caller
    will delete that folder.
    The drop page's function runs in this process, and sets its environment and what `handlers`
    means. Without `with_page`, there is no drop page, and no add-on is loaded.
    At `page_address`, the drop page is served as well, and nothing else. It refuses the
    owner's link there.
    """
    resources = local_resources()
    solver = resources[local_stack.LOCAL_FUNCTION]
    with ExitStack() as exits:
        workers = exits.enter_context(closing(workers or Workers()))
        folder = None
        if data:
            folder = exits.enter_context(open_data_folder(data, _warn, not is_temporary))
        ports = _bind_ports(exits, host, port, page_address)
        # Each function's own value is empty, which would send boto3 to the real S3.
        own_s3 = {"AWS_ENDPOINT_URL_S3": ports.private.url}
        variables = solver["Environment"]["Variables"] | own_s3
        invoke = workers.invoker(solver, variables)
        deliver = invoke_in_sam(solver, lambda_url) if lambda_url else invoke
        poller = Poller(solver["Events"]["Uploads"]["Properties"], deliver, _warn)

        links = local_stack.LOCAL_LINK_BUCKET
        if with_page:
            public_port = ports.public.listener.getsockname()[1]
            links = exits.enter_context(class_guard.published_secret(public_port, _warn))
            of_the_page = _page_variables(resources, links, is_temporary or not folder)
            variables = variables | of_the_page | own_s3
            bind_our_handlers()
            exits.enter_context(function_environment(variables))

        services = exits.enter_context(moto_services())
        if with_page:
            services["s3"] = class_guard.guarded(services["s3"], links)
        queue_arn = poller.mapping["Queue"]
        services["lambda"] = lambda_application(
            invoke, queue_arn, trigger, ports.page_url, variables
        )
        gateway = Gateway(host, services, on_result, trigger, folder.save if folder else None)
        exits.enter_context(serving_http(ports.private.listener, gateway, _PRIVATE_THREADS))

        stack = local_stack.served_at(
            ports.private.url, tries=2
        )  # the queue does the patient retrying
        stack = replace(stack, link_bucket=links)
        create_buckets_and_queues(resources, stack.client, links)
        holdings = None
        if folder:
            holdings = folder.load()
            class_guard.move_old_tries(stack, _warn)
            exits.enter_context(checking_expiry_and_room(folder, resources, requeue_unanswered))
        backlog = unanswered_uploads()

        # Until now, clients have waited for the stack to be whole.
        if with_page:
            _serve_with_page(exits, ports, gateway, resources, stack)
        else:
            exits.enter_context(serving_http(ports.public.listener, gateway, _PAGE_THREADS))
        exits.callback(workers.close)  # before the servers, or they would log their lost requests
        if trigger:
            exits.enter_context(delivering(poller, gateway.queued, backlog))
        yield LocalStack(ports.public.url, ports.page_url, stack, poller, holdings)


def _bind_ports(
    exits: ExitStack, host: str, port: int, page_address: tuple[str, int] | None
) -> _Ports:
    def bind(host: str, port: int, name_in_url: str) -> _Port:
        listener = exits.enter_context(bind_port(host, port))
        return _Port(listener, _url_of(name_in_url, listener))

    public = bind(host, port, _LOOPBACK_FOR_ANY.get(host, host))
    page = None
    if page_address:
        page_host, page_port = page_address
        # The page's link is for other machines, which a loopback address would not help.
        name = socket.gethostname() if page_host in _LOOPBACK_FOR_ANY else page_host
        page = bind(page_host, page_port, name)
    private = bind("127.0.0.1", 0, "127.0.0.1")
    return _Ports(public, page, private)


def _url_of(host: str, listener: socket.socket) -> str:
    port = listener.getsockname()[1]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _page_variables(resources: dict[str, Any], links: str, is_temporary: bool) -> dict[str, str]:
    from puzzledrop.local import drop_page  # it loads an add-on

    return drop_page.function_variables(resources, links, is_temporary)


def _serve_with_page(
    exits: ExitStack, ports: _Ports, gateway: Gateway, resources: dict[str, Any], stack: Stack
) -> None:
    from puzzledrop.local import drop_page  # it loads an add-on

    both = drop_page.beside_the_buckets(gateway, resources, stack, _warn)
    exits.enter_context(serving_http(ports.public.listener, both, _PAGE_THREADS))
    if ports.page:
        page = drop_page.for_a_class(resources, stack, _warn)
        exits.enter_context(
            serving_http(ports.page.listener, page, _PAGE_THREADS, signed_form.LARGEST_FORM)
        )


def _warn(text: str) -> None:
    """Reports a fault on standard error.

    In `logging`, the logger `puzzledrop` is the function's own, and shows only errors here.
    """
    # It is one write, so that the lines of two threads do not mix.
    sys.stderr.write(f"{printable(text)}\n")

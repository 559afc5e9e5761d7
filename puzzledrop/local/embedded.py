"""Puts the local stack together. Tests, `submit` and `serve` all run this one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from puzzledrop.local import function, server, template
from puzzledrop.local.poller import Poller
from puzzledrop.stack import Stack, local_client, served_at


@dataclass(frozen=True)
class LocalStack:
    url: str
    stack: Stack
    gateway: server.Gateway
    poller: Poller


@contextmanager
def start(
    host: str = "127.0.0.1", port: int = 0, lambda_url: str | None = None, trigger: bool = True
) -> Iterator[LocalStack]:
    """One at a time in a process, as moto's state and the handler's environment are global.

    Without `trigger`, messages stay in the queue until `poller.deliver_batch` is called.
    """
    resources = template.local_resources()
    properties = resources[template.FUNCTION]
    with ExitStack() as exits:
        gateway, port = exits.enter_context(server.listen(host, port))
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        template.create(resources, local_client("s3", url), local_client("sqs", url))
        stack = served_at(url)
        # S3's test event would die in the queue while `sam local start-lambda` is not yet up.
        stack.sqs.purge_queue(QueueUrl=stack.queue_url)

        if lambda_url:
            invoke = function.in_sam(properties, lambda_url)
        else:
            invoke = exits.enter_context(function.in_process(properties, url))
        poller = Poller(stack, properties["Events"]["Uploads"]["Properties"], invoke)
        if trigger:
            gateway.hold_uploads = True
            exits.enter_context(poller.running(gateway.queued))
        yield LocalStack(url, stack, gateway, poller)

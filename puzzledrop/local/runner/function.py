"""Calls a function of the template, in this process or in `sam local start-lambda`."""

import importlib
import json
import logging
import os
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from botocore import UNSIGNED

import puzzledrop
from puzzledrop.local.runner.environment import dummy_environment
from puzzledrop.stack import local_stack

Invoke = Callable[[dict[str, Any]], Any]


@dataclass(frozen=True)
class LambdaContext:
    timeout_at: float
    aws_request_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def get_remaining_time_in_millis(self) -> int:
        return int((self.timeout_at - time.monotonic()) * 1000)


def bind_our_handlers() -> None:
    """Makes `handlers` mean the folder beside `puzzledrop`, in a process that runs the function.

    A user's own `handlers/` may come earlier on the path, and one with an `__init__.py` wins from
    anywhere on it. So ours is imported only after this call, and never at the top of a module.
    """
    ours = Path(puzzledrop.__file__).resolve().parents[1] / "handlers"
    folders = list(getattr(sys.modules.get("handlers"), "__path__", ()))
    if not folders or Path(folders[0]).resolve() != ours:
        for name in list(sys.modules):
            if name.startswith("handlers."):
                del sys.modules[name]
        sys.modules["handlers"] = module_from_spec(ModuleSpec("handlers", None, is_package=True))
    sys.modules["handlers"].__path__ = [str(ours)]


@contextmanager
def function_environment(variables: dict[str, str]) -> Iterator[None]:
    """Functions that run in it reach no AWS account, and log only their failures."""
    import boto3  # slow to import, and the process that starts a stack needs none of it

    from handlers import clients, telemetry  # see `bind_our_handlers`

    own = dummy_environment() | variables
    own |= {"no_proxy": "*", "POWERTOOLS_METRICS_DISABLED": "true"}
    log: Any = telemetry.logger.registered_handler
    with ExitStack() as restore:
        restore.callback(_set_environment, dict(os.environ))
        restore.callback(setattr, boto3, "DEFAULT_SESSION", boto3.DEFAULT_SESSION)
        restore.callback(setattr, log, "stream", log.stream)
        restore.callback(log.setLevel, log.level)
        _set_environment(own)
        boto3.DEFAULT_SESSION = local_stack.local_session()
        log.stream = sys.stderr
        log.setLevel(logging.ERROR)

        _skip_formalities(clients.s3())  # the client is made now, as threads must not make it
        yield


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def _skip_formalities(s3: Any) -> None:
    """The local S3 checks no signature, and takes every body, so neither is worth the time."""
    hooks = s3.meta.events
    for operation in ("GetObject", "HeadObject", "PutObject"):
        hooks.register_first(f"choose-signer.s3.{operation}", _no_signer, f"unsigned-{operation}")
    hooks.register("before-sign.s3.PutObject", _send_body_at_once, "body-at-once")


def _no_signer(**_: Any) -> object:
    return UNSIGNED


def _send_body_at_once(request: Any, **_: Any) -> None:
    del request.headers["Expect"]


def invoke_in_process(properties: dict[str, Any]) -> Invoke:
    module, _, name = properties["Handler"].rpartition(".")

    def invoke(event: dict[str, Any]) -> Any:
        handler = getattr(importlib.import_module(module), name)
        return handler(event, LambdaContext(time.monotonic() + properties["Timeout"]))

    return invoke


def invoke_in_sam(properties: dict[str, Any], lambda_url: str) -> Invoke:
    # The first invocation may have an image to build, and a second would build it again.
    client = local_stack.local_clients(lambda_url, read_timeout=2 * properties["Timeout"])("lambda")
    one_at_a_time = threading.Lock()

    def invoke(event: dict[str, Any]) -> Any:
        with one_at_a_time:
            response = client.invoke(
                FunctionName=local_stack.LOCAL_FUNCTION, Payload=json.dumps(event)
            )
        payload = response["Payload"].read().decode(errors="replace")
        # SAM does not always flag a crash or a timeout, so only a proper reply counts.
        if "FunctionError" in response or '"batchItemFailures"' not in payload:
            raise RuntimeError(payload or "it gave no reply")
        return json.loads(payload)

    return invoke

"""Ways to run a function: in this process, in one of its own, or in `sam local start-lambda`."""

import importlib
import json
import logging
import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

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
    from handlers import (
        clients,
        telemetry,  # see `bind_our_handlers`
    )

    variables = dummy_environment() | variables
    variables |= {"no_proxy": "*", "POWERTOOLS_METRICS_DISABLED": "true"}
    log = telemetry.logger.registered_handler
    with (
        patch.dict(os.environ, variables, clear=True),
        patch("boto3.DEFAULT_SESSION", local_stack.local_session()),
        patch.multiple(log, level=logging.ERROR, stream=sys.stderr),
    ):
        # The clients are made now, as threads must not make them.
        _skip_formalities(clients.s3())
        clients.sqs()
        yield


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


def invoke_in_own_process(properties: dict[str, Any]) -> Invoke:
    """Runs each invocation in a process, which has its own core and gives all its memory back."""

    def invoke(event: dict[str, Any]) -> Any:
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            text=True,
            start_new_session=True,  # Ctrl-C is for the parent
        ) as process:
            print(json.dumps([properties, event]), file=process.stdin, flush=True)
            assert process.stdout
            reply = process.stdout.readline()
            if not reply:
                raise RuntimeError(f"its process ended with status {process.wait()}")
        return json.loads(reply)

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


def _work_for_the_parent(properties: dict[str, Any], event: dict[str, Any]) -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # it returns when the parent's end of the pipe closes
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    bind_our_handlers()
    with function_environment({"AWS_ENDPOINT_URL_S3": os.environ["AWS_ENDPOINT_URL_S3"]}):
        invoke = invoke_in_process(properties)
        print(json.dumps(invoke(event)), flush=True)


if __name__ == "__main__":
    _work_for_the_parent(*json.loads(input()))

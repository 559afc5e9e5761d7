"""One copy of the function, which `workers.py` starts. It ends with its parent."""

import gc
import json
import os
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any, TextIO

from puzzledrop.local.runner.function import (
    bind_our_handlers,
    function_environment,
    invoke_in_process,
)
from puzzledrop.stack import local_stack


def main() -> None:
    requests: SimpleQueue[str] = SimpleQueue()
    from_parent, to_parent = _take_the_pipes()
    threading.Thread(target=_read_until_orphaned, args=(from_parent, requests), daemon=True).start()
    _warm_up()
    _send("ready", to_parent)

    properties, variables, event = json.loads(requests.get())
    with function_environment(variables):
        while True:
            _send(_reply_to(properties, event), to_parent)
            properties, _, event = json.loads(requests.get())


def _take_the_pipes() -> tuple[TextIO, TextIO]:
    """Afterwards, a puzzle type that prints writes to standard error, and reads no input."""
    from_parent = os.fdopen(os.dup(0))
    to_parent = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return from_parent, to_parent


def _read_until_orphaned(from_parent: TextIO, requests: SimpleQueue[str]) -> None:
    for line in from_parent:
        requests.put(line)
    _end_with_children()


def _send(reply: object, to_parent: TextIO) -> None:
    try:
        print(json.dumps(reply), file=to_parent, flush=True)
    except OSError:
        _end_with_children()


def _end_with_children() -> None:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _warm_up() -> None:
    """Loads all that it can before the stack's address is known."""
    gc.disable()  # loading makes many objects and no garbage
    bind_our_handlers()
    import handlers.app  # noqa: F401

    local_stack.local_clients("http://127.0.0.1")("s3")
    gc.freeze()
    gc.enable()


def _reply_to(properties: dict[str, Any], event: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"returned": invoke_in_process(properties)(event)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


if __name__ == "__main__":
    main()

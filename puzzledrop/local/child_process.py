"""A stack in memory, in a process of its own, so that moto and the handlers change nothing here."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from puzzledrop.errors import StackError
from puzzledrop.local.runner import dummy_environment
from puzzledrop.stack import Target, local_stack


@contextmanager
def target_or_new_stack(target: Target) -> Iterator[Callable[[], Target]]:
    """Starts a stack in memory if the target is empty, and yields a call that awaits the stack.

    The caller can work while that stack loads. It shares our standard error, where a puzzle
    type's traceback is written.
    """
    if target != Target():
        yield lambda: target
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "puzzledrop.local"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=_environment(),
        start_new_session=True,  # Ctrl-C is for the caller
    ) as process:
        try:
            yield partial(_await_address, process)
        finally:
            process.kill()


def _await_address(process: subprocess.Popen[str]) -> Target:
    # boto3 loads here while moto loads there.
    local_stack.local_clients("http://127.0.0.1")("s3")
    assert process.stdout
    line = process.stdout.readline().strip()
    if not line.startswith("http://"):
        cause = line or f"its process ended with status {process.wait()}"
        raise StackError(f"The stack in memory did not start: {cause}")
    return Target(endpoint_url=line)


def _environment() -> dict[str, str]:
    return dummy_environment() | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "MALLOC_ARENA_MAX": "2",  # or glibc reserves 64 MiB of addresses for each thread
    }

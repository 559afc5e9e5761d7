"""Shares between tests what is slow to set up and holds none of their data."""

import threading
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from unittest.mock import patch

from botocore import loaders

from puzzledrop.errors import CommandError
from puzzledrop.local import embedded
from puzzledrop.local.runner import invoke_in_process
from puzzledrop.practice import checking
from puzzledrop.stack.access import local_stack
from solver.puzzles import registry

_spare_ports = []


@contextmanager
def slow_parts_made_once():
    """Each boto3 session would otherwise read the description of each service's API anew."""
    with (
        patch("botocore.session.create_loader", cache(loaders.create_loader)),
        patch.object(checking, "hard_cases", _once_for_each_type(checking.hard_cases)),
        patch.object(local_stack, "local_clients", cache(local_stack.local_clients)),
    ):
        yield


def _once_for_each_type(hard_cases):
    """Two tests may give one name to different types, so the name is not enough."""
    made = cache(lambda name, generate: hard_cases(name))
    return lambda name: made(name, registry.named(name).hard_cases)


def forget_clients():
    """A client copies its session's hooks when it is made, so a new hook needs new clients."""
    local_stack.local_clients.cache_clear()


class InThisProcess:
    """In place of the workers, so that a test can hook the function's clients, and starts quickly.

    The function shares the environment that the stack gives the drop page's.
    """

    def __init__(self):
        self._changed = threading.Condition()
        self._running = 0
        self._is_closed = False

    def invoker(self, properties, variables):
        return partial(self._invoke, invoke_in_process(properties))

    def close(self):
        """No invocation may outlive that environment, which alone keeps it away from AWS."""
        with self._changed:
            self._is_closed = True
            self._changed.wait_for(lambda: not self._running)

    def _invoke(self, invoke, event):
        with self._changed:
            if self._is_closed:
                raise CancelledError
            self._running += 1
        try:
            return invoke(event)
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()


@contextmanager
def stack_on_the_same_ports(**options):
    """Starts an empty stack where the last one was, so that its boto3 clients serve again."""
    bind = embedded.bind_port
    ports = []

    def bind_spare_port(host, any_port):
        try:
            listener = bind(host, _spare_ports.pop(0) if _spare_ports else any_port)
        except CommandError:  # another process has taken it
            listener = bind(host, any_port)
        ports.append(listener.getsockname()[1])
        return listener

    threads_before = set(threading.enumerate())
    with ExitStack() as exits:
        with patch.object(embedded, "bind_port", bind_spare_port):
            local = exits.enter_context(embedded.start_stack(workers=InThisProcess(), **options))
        yield local

    # A thread that outlives its test must not reach the next test's stack.
    left_over = set(threading.enumerate()) - threads_before
    for thread in left_over:
        thread.join(timeout=0.01)
    if not any(thread.is_alive() for thread in left_over):
        _spare_ports[:] = ports

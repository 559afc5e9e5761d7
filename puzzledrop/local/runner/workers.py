"""Does Lambda's part for the solver's function: it keeps copies warm, each in a process."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from puzzledrop.local.runner.environment import dummy_environment
from puzzledrop.local.runner.function import Invoke
from solver.puzzles import EntryPoint, Failure, find_entry_points

IDLE_SECONDS = 60.0
_SECONDS_TO_START = 120
_SECONDS_BETWEEN_CHECKS = 0.25


class Workers:
    """Starts a process whenever an invocation finds none idle, so the callers set their number.

    One is started at once, to load while the caller loads moto. The last one is never retired.
    An edit to an added type replaces them all, as a deploy would. Otherwise warm ones would
    answer with the old code, and new ones with the new.
    """

    def __init__(self, log_level: str = "ERROR") -> None:
        self._environment = dummy_environment() | {
            "PYTHONPATH": os.pathsep.join(sys.path),  # which may hold the user's puzzle types
            "POWERTOOLS_LOG_LEVEL": log_level,
        }
        self._changed = threading.Condition()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []  # the longest idle first
        self._starting = 0
        self._waiting = 0
        self._closed = threading.Event()
        self._added_code = find_entry_points()
        # A look takes milliseconds. It is decided once, since a reinstall hides types for a while.
        self._watches_for_edits = bool(self._added_code)
        with self._changed:
            self._start_one()
        threading.Thread(target=self._retire_idle_ones, daemon=True).start()

    def invoker(self, properties: dict[str, Any], variables: dict[str, str]) -> Invoke:
        """Gives the way to call the function that has these properties in the template."""
        variables = variables | {"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(properties["MemorySize"])}
        return partial(self._invoke, properties, variables)

    def close(self) -> None:
        """Ends every process. An invocation that is under way raises CancelledError."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            workers = list(self._all)
        for worker in workers:
            self._end(worker)

    def _invoke(
        self, properties: dict[str, Any], variables: dict[str, str], event: dict[str, Any]
    ) -> Any:
        worker = self._take()
        try:
            reply = worker.ask(properties, variables, event)
        except RuntimeError:
            self._end(worker)
            if self._closed.is_set():
                raise CancelledError from None
            raise
        self._offer(worker)
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["returned"]

    def _take(self) -> "_Worker":
        """Gives the first that is free, which is often an old one before a new one is ready."""
        with self._changed:
            if self._watches_for_edits:
                self._added_code = find_entry_points()
            self._waiting += 1
            try:
                while not self._closed.is_set():
                    while self._idle:
                        worker = self._idle.pop()
                        is_current = worker.added_code == self._added_code
                        if is_current and not worker.has_died_since_start():
                            return worker
                        self._end(worker)
                    if self._starting < self._waiting:
                        self._start_one()
                    self._changed.wait()
            finally:
                self._waiting -= 1
        raise CancelledError

    def _start_one(self) -> None:
        worker = _Worker(self._environment, self._added_code)
        self._all.add(worker)
        self._starting += 1
        threading.Thread(target=self._offer_when_ready, args=(worker,), daemon=True).start()

    def _offer_when_ready(self, worker: "_Worker") -> None:
        try:
            worker.wait_until_ready()
        except RuntimeError:
            worker.kill()  # it is offered all the same, so that an invocation reports the fault
        with self._changed:
            self._starting -= 1
            self._offer(worker)

    def _offer(self, worker: "_Worker") -> None:
        with self._changed:
            worker.idle_since = time.monotonic()
            self._idle.append(worker)
            self._changed.notify_all()

    def _retire_idle_ones(self) -> None:
        while not self._closed.wait(IDLE_SECONDS / 4):
            long_ago = time.monotonic() - IDLE_SECONDS
            with self._changed:
                while len(self._idle) > 1 and self._idle[0].idle_since < long_ago:
                    self._end(self._idle.pop(0))

    def _end(self, worker: "_Worker") -> None:
        worker.kill()
        with self._changed:
            self._all.discard(worker)


class _Worker:
    """The process of `worker_process.py`. Requests and replies are lines of JSON."""

    def __init__(self, environment: dict[str, str], added_code: list[EntryPoint | Failure]) -> None:
        self.added_code = added_code  # as it was when this one started
        self.idle_since = 0.0
        self._was_ready = False
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", "puzzledrop.local.runner.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent
        )
        threading.Thread(target=self._read_lines, daemon=True).start()

    def wait_until_ready(self) -> None:
        self._next_line(_SECONDS_TO_START, megabytes=sys.maxsize)
        self._was_ready = True

    def has_died_since_start(self) -> bool:
        return self._was_ready and self._process.poll() is not None

    def ask(
        self, properties: dict[str, Any], variables: dict[str, str], event: dict[str, Any]
    ) -> Any:
        """Raises RuntimeError if the process ends, or passes the function's timeout or memory."""
        with suppress(OSError, ValueError):  # it has ended, which the missing reply will show
            self._process.stdin.write(json.dumps([properties, variables, event]).encode() + b"\n")
            self._process.stdin.flush()
        return json.loads(self._next_line(properties["Timeout"], properties["MemorySize"]))

    def kill(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def _read_lines(self) -> None:
        with self._process.stdout as replies:
            for line in replies:
                self._lines.put(line)

    def _next_line(self, seconds: float, megabytes: int) -> bytes:
        timeout_at = time.monotonic() + seconds
        while time.monotonic() < timeout_at:
            with suppress(Empty):
                line = self._lines.get(timeout=_SECONDS_BETWEEN_CHECKS)
                if line.endswith(b"\n"):
                    return line
            if self._process.poll() is not None:
                raise RuntimeError(f"its process ended with status {self._process.returncode}")
            if self._bytes_in_use() > megabytes << 20:
                raise RuntimeError(f"it passed its memory of {megabytes:,} MB")
        raise RuntimeError(f"it passed its timeout of {seconds:g} s")

    def _bytes_in_use(self) -> int:
        used = 0
        for process in self._family():
            with suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._process, *self._process.children(recursive=True)]
        except psutil.Error:
            return []

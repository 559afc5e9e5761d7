"""Keeps warm worker processes, and kills one that takes too much time or memory.

Lambda has no semaphores, and so no process pools. A worker is a subprocess with two pipes.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from solver.model import TIME_LIMIT, PuzzleError
from solver.puzzles import registry
from solver.puzzles.plugins.isolation import NoTimeLeft, SecondsLeft
from solver.puzzles.plugins.worker_main import Request, TextArgument, WorkerFault
from solver.puzzles.puzzle_type import PuzzleType
from solver.reading import Text

_DEFAULT_FUNCTION_MIB = 1769
_SHARE_OF_MEMORY = 0.6  # the rest is for the function itself, which may hold an archive
_SECONDS_TO_START = 60
_SECONDS_BETWEEN_LOOKS = 0.02
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from solver.puzzles.plugins.worker_main import main; main(int(sys.argv[1]))"
)

_idle: list["_Worker"] = []
# Pairing and detection ask about the same file several times, and it must cost its limit once.
_hung_detectors: deque[tuple[PuzzleType, int]] = deque(maxlen=1000)


def call_in_worker(
    kind: PuzzleType, function: str, arguments: tuple[object, ...], seconds_left: SecondsLeft
) -> Any:
    text = arguments[0] if function == "confidence" else None
    if not isinstance(text, Text):
        return _call(kind, function, arguments, seconds_left)
    question = (kind, hash(text.source))
    if question in _hung_detectors:
        raise _too_slow(kind)
    try:
        return _call(kind, function, arguments, seconds_left)
    except PuzzleError as error:
        if error.code == TIME_LIMIT:
            _hung_detectors.append(question)
        raise


def _too_slow(kind: PuzzleType) -> PuzzleError:
    message = f"The solver of {kind.name} was stopped at its limit of {kind.time_limit:g} s."
    return PuzzleError(TIME_LIMIT, message)


def _call(
    kind: PuzzleType, function: str, arguments: tuple[object, ...], seconds_left: SecondsLeft
) -> Any:
    worker = _idle_worker() or _Worker()
    try:
        reply = worker.ask(kind, function, arguments, seconds_left)
    except BaseException:
        worker.close()
        raise
    if worker.has_grown():  # what one file leaves behind must not count against the next
        worker.close()
    else:
        _idle.append(worker)
    if isinstance(reply, PuzzleError | WorkerFault):
        raise reply
    return reply


def _idle_worker() -> "_Worker | None":
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return None
        if worker.is_usable():
            return worker
        worker.close()


class _Worker:
    def __init__(self) -> None:
        self._types = registry.added()
        self._last_text: Callable[[], Text | None] = lambda: None
        self._bytes_when_ready: int | None = None
        their_end, our_end = os.pipe()
        self._lifeline = os.fdopen(our_end, "wb")
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(their_end), *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[their_end] if sys.platform == "linux" else [],
                start_new_session=True,  # Ctrl-C is for the caller, and one kill ends the group
            )
        finally:
            os.close(their_end)

    def ask(
        self,
        kind: PuzzleType,
        function: str,
        arguments: tuple[object, ...],
        seconds_left: SecondsLeft,
    ) -> Any:
        if self._bytes_when_ready is None:  # the start does not count as the file's time
            self._exchange(None, kind, _SECONDS_TO_START, seconds_left)
            self._bytes_when_ready = _resident_bytes(self._process.pid)
        request = Request(kind.name, function, tuple(map(self._packed, arguments)))
        return self._exchange(request, kind, kind.time_limit, seconds_left)

    def is_usable(self) -> bool:
        return self._process.poll() is None and self._types == registry.added()

    def has_grown(self) -> bool:
        growth = _resident_bytes(self._process.pid) - (self._bytes_when_ready or 0)
        return growth > _most_bytes() / 8

    def close(self) -> None:
        self._kill()
        self._process.wait()
        self.close_pipes()

    def close_pipes(self) -> None:
        for pipe in filter(None, (self._process.stdin, self._process.stdout, self._lifeline)):
            with suppress(OSError):
                pipe.close()

    def _packed(self, argument: object) -> object:
        if not isinstance(argument, Text):
            return argument
        is_known = argument is self._last_text()
        self._last_text = weakref.ref(argument)
        return TextArgument(None if is_known else argument.source, argument.size)

    def _exchange(
        self, request: Request | None, kind: PuzzleType, seconds: float, seconds_left: SecondsLeft
    ) -> Any:
        """Sends and waits, while a thread watches. Its kill ends the wait."""
        assert self._process.stdin
        assert self._process.stdout
        is_over = threading.Event()
        give_up_at = time.monotonic() + seconds
        faults: list[BaseException] = []

        def watch() -> None:
            while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
                if fault := self._fault(kind, give_up_at, seconds_left):
                    faults.append(fault)
                    self._kill()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            if request:
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            watcher.join()  # it finds out why
            raise faults[0] from None
        finally:
            is_over.set()
            watcher.join()

    def _fault(
        self, kind: PuzzleType, give_up_at: float, seconds_left: SecondsLeft
    ) -> BaseException | None:
        status = self._process.poll()
        if status is not None:
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return WorkerFault(f"its process ended ({how})")
        if _resident_bytes(self._process.pid) > _most_bytes():
            return WorkerFault(f"it used more than {_most_bytes() >> 20} MiB of memory")
        if time.monotonic() > give_up_at:
            return _too_slow(kind)
        return NoTimeLeft() if seconds_left() <= 0 else None

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)


def _most_bytes() -> int:
    """Off Lambda, the limit is that of a stack with the default memory."""
    function_mib = int(os.environ.get("AWS_LAMBDA_FUNCTION_MEMORY_SIZE") or _DEFAULT_FUNCTION_MIB)
    return int(function_mib * _SHARE_OF_MEMORY) << 20


def _resident_bytes(pid: int) -> int:
    """Gives 0 for a process that has ended. An rlimit would count mere addresses too."""
    if sys.platform == "linux":  # the function's bundle has no psutil
        with suppress(OSError):
            pages = Path(f"/proc/{pid}/statm").read_bytes().split()[1]
            return int(pages) * os.sysconf("SC_PAGE_SIZE")
    else:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(pid).memory_info().rss
    return 0


@atexit.register
def _close_idle_workers() -> None:
    while _idle:
        _idle.pop().close()


def _leave_workers_to_the_parent() -> None:
    while _idle:
        _idle.pop().close_pipes()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_workers_to_the_parent)

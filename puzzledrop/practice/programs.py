"""Runs a user's own program within limits, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

import psutil

_MAX_OUTPUT_BYTES = 32 << 20  # there is room for a trace on standard error
_KEPT_BYTES = 4096
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Run:
    output: bytes  # the start of standard output
    errors: bytes  # the end of standard error
    failure: str | None  # says why, if it crashed or was stopped


def run(command: Sequence[str], data: bytes, seconds: float) -> Run:
    # With files in place of pipes, nothing that the program does or leaves open can block us.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(data)
        stdin.seek(0)
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
        failure = _supervise(process, [stdout, stderr], seconds)
        return Run(_head(stdout), _tail(stderr), failure)


def _supervise(
    process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], seconds: float
) -> str | None:
    """Waits until the program ends or passes a limit, and says what went wrong, if anything."""
    deadline = time.monotonic() + seconds
    parent = psutil.Process(process.pid)
    family = {parent}
    try:
        while process.poll() is None:
            with suppress(psutil.Error):
                family.update(parent.children(recursive=True))
            if sum(map(_size, outputs)) > _MAX_OUTPUT_BYTES:
                return f"it printed without end, and was stopped at {_MAX_OUTPUT_BYTES >> 20} MiB"
            if time.monotonic() > deadline:
                return f"it timed out after {seconds:g} s"
            time.sleep(_POLL_SECONDS)
        return _crash(process.returncode)
    finally:
        _kill(process, family)


def _kill(process: subprocess.Popen[bytes], family: set[psutil.Process]) -> None:
    """The process group holds any orphans, and `family` holds those that left the group."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    process.wait()


def _crash(status: int) -> str | None:
    if status == 0:
        return None
    cause = f"exit status {status}" if status > 0 else signal.strsignal(-status)
    return f"it crashed ({cause})"


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(_KEPT_BYTES)


def _tail(file: IO[bytes]) -> bytes:
    file.seek(max(_size(file) - _KEPT_BYTES, 0))
    return file.read()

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

import psutil

_MOST_OUTPUT = 32 << 20  # there is room for a trace on standard error
_KEPT = 4096


@dataclass(frozen=True)
class Run:
    output: bytes  # its start
    errors: bytes  # their end
    failure: str | None


def run(command: Sequence[str], data: bytes, seconds: float) -> Run:
    # With files in place of pipes, nothing that the program does or leaves open can block us.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(data)
        given.seek(0)
        process = subprocess.Popen(
            command, stdin=given, stdout=output, stderr=errors, start_new_session=True
        )
        give_up_at, failure = time.monotonic() + seconds, None
        family = {parent := psutil.Process(process.pid)}
        try:
            while not failure and (status := process.poll()) is None:
                with suppress(psutil.Error):
                    family.update(parent.children(recursive=True))
                if sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > _MOST_OUTPUT:
                    failure = f"it printed without end, and was stopped at {_MOST_OUTPUT >> 20} MiB"
                elif time.monotonic() > give_up_at:
                    failure = f"it timed out after {seconds:g} s"
                time.sleep(0.02)
        finally:
            _end(process, family)
        output.seek(0)
        errors.seek(max(errors.seek(0, os.SEEK_END) - _KEPT, 0))
        return Run(output.read(_KEPT), errors.read(), failure or _crash(status))


def _end(process: "subprocess.Popen[bytes]", family: set[psutil.Process]) -> None:
    """Its group has the orphans, and its family those that left the group."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    process.wait()


def _crash(status: int | None) -> str | None:
    if not status:
        return None
    cause = f"exit status {status}" if status > 0 else signal.strsignal(-status)
    return f"it crashed ({cause})"

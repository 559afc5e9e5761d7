"""Runs a user's own program within limits, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import psutil

from puzzledrop.errors import CommandError
from puzzledrop.practice import command_lines, input_files, scratch_folder
from puzzledrop.practice.input_files import Reading

_MAX_OUTPUT_BYTES = 32 << 20  # there is room for a trace on standard error
_KEPT_BYTES = 8192  # more than any answer, so that output which is cut off is never judged
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    seconds: float  # the time limit for one case
    case_name: Path | None = None  # the file that it opens, if any

    @property
    def opens_a_file(self) -> bool:
        return self.case_name is not None or command_lines.takes_a_path(self.command)


@dataclass(frozen=True)
class Run:
    output: bytes  # the start of standard output
    errors: bytes  # the end of standard error
    status: int  # as in `subprocess`, it is negative for a signal
    stopped: str | None  # says why, if it passed a limit
    reading: Reading

    @property
    def ended_well(self) -> bool:
        return self.status == 0 and not self.stopped


@dataclass(frozen=True)
class Workplace:
    """Where a program runs, and where it finds its case. Both files are temporary."""

    folder: Path | None  # the stand-in for the current folder, if there is one
    standard_input: Path
    case_file: Path


@contextmanager
def workplace_for(program: Program) -> Iterator[Workplace]:
    with TemporaryDirectory(prefix="puzzledrop-check-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        if program.case_name:
            folder = scratch_folder.build(root / "folder", program.case_name, program.command)
            yield Workplace(folder, root / "stdin", folder / program.case_name)
        else:
            yield Workplace(None, root / "stdin", root / "case.in")


def run(program: Program, workplace: Workplace, data: bytes) -> Run:
    """The case is always on standard input, and also in the file that the program may open."""
    if workplace.case_file.parent.resolve() != workplace.case_file.parent:
        raise CommandError(f"The program has put a link in place of {program.case_name}'s folder.")
    inputs = [workplace.standard_input, workplace.case_file]
    for path in inputs:
        input_files.write(path, data)

    # With files in place of pipes, nothing that the program does or leaves open can block us.
    with (
        workplace.standard_input.open("rb", buffering=0) as stdin,
        TemporaryFile() as stdout,
        TemporaryFile() as stderr,
    ):
        process = _start(program, workplace, stdin, stdout, stderr)
        stopped = _supervise(process, [stdout, stderr], program.seconds)
        reading = input_files.reading_of(inputs, stdin.tell())
        return Run(_head(stdout), _tail(stderr), process.returncode, stopped, reading)


def _start(
    program: Program, workplace: Workplace, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]
) -> subprocess.Popen[bytes]:
    command = command_lines.with_path(program.command, str(workplace.case_file))
    environment = dict(os.environ)
    if workplace.folder:
        command = [scratch_folder.redirect(word, workplace.folder) for word in command]
        environment["PWD"] = str(workplace.folder)
    try:
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=workplace.folder,
            env=environment,
            start_new_session=True,
        )
    except OSError as error:
        raise CommandError(command_lines.why_it_does_not_start(program.command, error)) from error


def _supervise(
    process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], seconds: float
) -> str | None:
    """Waits until the program ends or passes a limit, and names that limit."""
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
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        return None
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


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(_KEPT_BYTES)


def _tail(file: IO[bytes]) -> bytes:
    file.seek(max(_size(file) - _KEPT_BYTES, 0))
    return file.read()

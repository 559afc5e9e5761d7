"""Writes an output. It replaces only an empty file, or one that the same option wrote."""

import errno
import os
import re
import sys
from functools import partial
from pathlib import Path

from puzzledrop.errors import CommandError
from puzzledrop.report.output_kinds import Kind

STDOUT = Path("-")

_LINK = re.compile(rb"#[\w-]+\.(?:pupil\.)?[0-9a-f]{32}")
_BYTES_TO_RECOGNISE_A_FILE = 64 * 1024


def check_output(path: Path, kind: Kind) -> None:
    """Raises CommandError, before any work is done, unless this kind of output may go here."""
    try:
        if _is_a_stream(path):
            return
        if path.exists():
            _check_old_file(path, kind)
        temporary = _temporary_beside(path)
        temporary.touch(exist_ok=False)
        temporary.unlink()
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def write_output(path: Path, text: str) -> None:
    """Writes the text. An old file stays until the new one is whole."""
    data = text.encode(errors="backslashreplace")
    try:
        if path == STDOUT:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif _is_a_stream(path):
            path.write_bytes(data)
        else:
            _replace_atomically(path, data)
    except BrokenPipeError:  # which has an exit status of its own
        raise
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def _replace_atomically(path: Path, data: bytes) -> None:
    temporary = _temporary_beside(path)
    try:
        holds_links = _LINK.search(data, endpos=_BYTES_TO_RECOGNISE_A_FILE) is not None
        mode = 0o600 if holds_links else 0o666  # a link is all that its holder needs
        with open(temporary, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not holds_links:
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path.resolve())
    finally:
        temporary.unlink(missing_ok=True)


def _check_old_file(path: Path, kind: Kind) -> None:
    with path.open("rb") as file:
        start = file.read(_BYTES_TO_RECOGNISE_A_FILE)
    refusal = f"Refusing to replace {path}"
    if _LINK.search(start.replace(b"\0", b"")):  # a spreadsheet may have saved it as UTF-16
        reason = "it holds links, which cannot be shown again"
        raise CommandError(f"{refusal}: {reason}. Choose another name.")
    if start and not kind.matches(start):
        raise CommandError(f"{refusal}: it is not {kind.name}. Choose another name, or delete it.")
    if not os.access(path, os.W_OK):
        raise CommandError(f"Cannot write {path}: {os.strerror(errno.EACCES)}.")


def _is_a_stream(path: Path) -> bool:
    is_descriptor = path in (STDOUT, Path("/dev/stdout")) or path.parent == Path("/dev/fd")
    return is_descriptor or (path.exists() and not path.is_file())


def _temporary_beside(path: Path) -> Path:
    return path.resolve().with_name(f".puzzledrop-{os.urandom(6).hex()}")

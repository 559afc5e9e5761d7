"""Writes a report or a picture, and never destroys a puzzle, an answer, a link or a report."""

import errno
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from puzzledrop.batch import disk
from puzzledrop.errors import CommandError
from solver.files import archives, suffix
from solver.judging import answers, roles
from solver.judging.roles import Role

STDOUT = Path("-")

# How the files that we write start. One of them may always be replaced.
_OUR_CSV = rb'\xef\xbb\xbf(?:"[^\n]*,)?"name","(?:archive|parts_solved)"'
_OUR_PICTURE = rb"<svg xmlns"
_OUR_PAGE = rb'\s*<!doctype html>\n<html lang="en">\n<head>\n(?s:.{0,200})Content-Security-Policy'
_OUR_FILE = re.compile(b"|".join([_OUR_CSV, _OUR_PICTURE, _OUR_PAGE]))
_LINK = re.compile(rb"#[\w-]+\.(?:pupil\.)?[0-9a-f]{32}")

_BYTES_TO_RECOGNISE_A_FILE = 64 * 1024
_STDIN_DESCRIPTOR = 0


def check(path: Path, inputs: Sequence[str]) -> None:
    """Raises CommandError, before any work is done, unless `replace` may write here."""
    if _is_a_stream(path):
        return
    if disk.id_of(path):
        reason = _why_to_keep(path, inputs)
        if reason:
            raise CommandError(f"Refusing to replace {path}: {reason}. Choose another name.")
        if not os.access(path, os.W_OK):
            raise CommandError(f"Cannot write {path}: {os.strerror(errno.EACCES)}.")
    try:
        temporary = _temporary_beside(path)
        temporary.touch(exist_ok=False)
        temporary.unlink()
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def check_kind(path: Path | None, column: str) -> None:
    """Lets a CSV replace only an earlier one with this column after `name`, and never a roster."""
    if not path or not path.is_file():
        return
    start = disk.file_at(str(path), path.stat().st_size).load(_BYTES_TO_RECOGNISE_A_FILE)
    headings = f'"name","{column}"'.encode()
    first_line, _, _ = start.partition(b"\n")
    if start and headings not in first_line:
        raise CommandError(f"Refusing to replace {path}: it holds something else.")


def replace(path: Path, text: str) -> None:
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
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path.resolve())
    finally:
        temporary.unlink(missing_ok=True)


def _why_to_keep(path: Path, inputs: Sequence[str]) -> str | None:
    if _is_one_of(path, inputs):
        return "it is an input"

    file = disk.file_at(str(path), path.stat().st_size)
    start = file.load(_BYTES_TO_RECOGNISE_A_FILE)
    if _LINK.search(start.replace(b"\0", b"")):  # a spreadsheet may have saved it as UTF-16
        return "it holds links, which cannot be shown again"
    if not start or _OUR_FILE.match(start):
        return None
    if archives.is_archive(start):
        return "it is an archive"

    name = path.resolve().name
    role = roles.role(name)
    if suffix(name).lower() == ".in" or roles.holds_a_puzzle(file):
        return "it holds a puzzle"
    if role is Role.ANSWER or answers.reads_as_answer(file, strictly=True):
        return "it holds an answer"
    if role is not Role.OTHER and _is_below_one_of(path, inputs):
        return "it is an input"
    return None


def _is_one_of(path: Path, inputs: Sequence[str]) -> bool:
    """Compares the files themselves, so that a link or a redirection hides nothing."""
    identity = disk.id_of(path)
    for name in inputs:
        if disk.id_of(_STDIN_DESCRIPTOR if name == "-" else name) == identity:
            return True
    return False


def _is_below_one_of(path: Path, folders: Sequence[str]) -> bool:
    resolved = path.resolve()
    return any(resolved.is_relative_to(Path(folder).resolve()) for folder in folders)


def _is_a_stream(path: Path) -> bool:
    is_descriptor = path in (STDOUT, Path("/dev/stdout")) or path.parent == Path("/dev/fd")
    return is_descriptor or (path.exists() and not path.is_file())


def _temporary_beside(path: Path) -> Path:
    return path.resolve().with_name(f".puzzledrop-{os.urandom(6).hex()}")

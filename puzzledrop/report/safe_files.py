"""Writing a report or a picture never destroys a puzzle, an answer, or the last whole report."""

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
# How the CSV, the page and the picture start.
_OURS = re.compile(
    rb'\xef\xbb\xbf"name","(?:archive|link|parts_solved)"|<svg xmlns|'
    rb'\s*<!doctype html>\n<html lang="en">\n<head>\n'
    rb"(?s:.{0,200})Content-Security-Policy"
)


def check(path: Path, inputs: Sequence[str]) -> None:
    """Raises CommandError, before any work is done, unless `replace` may write here."""
    if _is_a_stream(path):
        return
    if identity := disk.id_of(path):
        is_input = any(disk.id_of(0 if name == "-" else name) == identity for name in inputs)
        if reason := "it is an input" if is_input else _why_to_keep(path, inputs):
            raise CommandError(f"Refusing to replace {path}: {reason}. Choose another name.")
        if not os.access(path, os.W_OK):
            raise CommandError(f"Cannot write {path}: {os.strerror(errno.EACCES)}.")
    try:
        (temporary := _temporary_beside(path)).touch(exist_ok=False)
        temporary.unlink()
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def check_kind(path: Path | None, column: str) -> None:
    """Lets a CSV replace only an earlier one with this second column, and never a roster."""
    start = disk.file_at(str(path), 99).read() if path and path.is_file() else b""
    if start and f'"name","{column}"'.encode() not in start:
        raise CommandError(f"Refusing to replace {path}: it holds something else.")


def replace(path: Path, text: str) -> None:
    """The old file stays until the new one is whole."""
    data, temporary = text.encode(errors="backslashreplace"), _temporary_beside(path)
    try:
        if path == STDOUT:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        if _is_a_stream(path):
            path.write_bytes(data)
            return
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
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def _why_to_keep(path: Path, inputs: Sequence[str]) -> str | None:
    file = disk.file_at(str(path), path.stat().st_size)
    start = file.load(1 << 16)
    if not start or _OURS.match(start):
        return None
    if archives.is_archive(start):
        return "it is an archive"
    name = path.resolve().name
    if suffix(name).lower() == ".in" or roles.holds_a_puzzle(file):
        return "it holds a puzzle"
    if roles.role(name) is Role.ANSWER or answers.reads_as_answer(file, strictly=True):
        return "it holds an answer"
    is_in_a_folder = any(path.resolve().is_relative_to(Path(top).resolve()) for top in inputs)
    if is_in_a_folder and roles.role(name) is not Role.OTHER:
        return "it is an input"
    return None


def _is_a_stream(path: Path) -> bool:
    is_descriptor = path in (STDOUT, Path("/dev/stdout")) or path.parent == Path("/dev/fd")
    return is_descriptor or (path.exists() and not path.is_file())


def _temporary_beside(path: Path) -> Path:
    return path.resolve().with_name(f".puzzledrop-{os.urandom(6).hex()}")

"""A tar's members, read in one pass, as a gzip stream allows no other way."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from solver import PuzzleError
from solver.files import limits, symlinks
from solver.files.entries import File, empty_folder, name_as_text, start_in_memory, tidy_name
from solver.reading import GZIP
from solver.results import Skipped

BLOCK = tarfile.BLOCKSIZE
_LONGEST_HEADER = 1 << 20  # of one member, with its long name and pax attributes
_DAMAGE = (tarfile.TarError, zlib.error, OSError, EOFError, ValueError, LookupError, RecursionError)


class _Metered:
    """The unpacked stream. tarfile trusts each size in a header, so reads have an allowance."""

    def __init__(self, stream: io.BufferedIOBase, budget: limits.Budget) -> None:
        self._stream = stream
        self._budget = budget
        self.tell = stream.tell
        self.allowance = _LONGEST_HEADER

    def read(self, size: int) -> bytes:
        self.allowance -= size
        if size < 0 or self.allowance < 0:
            raise tarfile.ReadError
        return self._stream.read(size)

    def seek(self, position: int) -> None:
        if position < self.tell():
            raise tarfile.ReadError
        self._budget.spend(headers=position - self.tell())
        self._stream.seek(position)


def is_tar(data: bytes) -> bool:
    try:
        # Not tarfile.is_tarfile, which needs more than the first block.
        start = data
        if data.startswith(GZIP):
            start = zlib.decompressobj(wbits=31).decompress(data[: 64 << 10], BLOCK)
        tarfile.TarInfo.frombuf(start[:BLOCK], "latin-1", "strict")
    except _DAMAGE:
        return False
    return True


def members(data: bytes, budget: limits.Budget) -> Iterator[symlinks.Member]:
    stream = _unpacked(data)
    metered: Any = _Metered(stream, budget)
    try:
        tar = tarfile.TarFile(fileobj=metered, encoding="utf-8")
        while info := tar.next():
            budget.spend(entries=1, headers=_LONGEST_HEADER - metered.allowance)
            metered.allowance = info.size
            yield _member(tar, info, budget)
            metered.allowance = _LONGEST_HEADER
            # tarfile keeps all pax attributes, and copies the global ones to each later member.
            tar.pax_headers = {}
            info.pax_headers = {}
            info.sparse = None
        _check_the_end(stream, budget)
    except _DAMAGE:
        message = "The archive is damaged, cut off, or several tars joined together. Pack it again."
        raise PuzzleError("bad_archive", message) from None


def _unpacked(data: bytes) -> io.BufferedIOBase:
    return gzip.GzipFile(fileobj=io.BytesIO(data)) if data.startswith(GZIP) else io.BytesIO(data)


def _member(tar: tarfile.TarFile, info: tarfile.TarInfo, budget: limits.Budget) -> symlinks.Member:
    name = tidy_name(_text_of(info.name))
    target = _text_of(info.linkname)
    if info.isdir() or info.type == b"D":  # D is a folder in a GNU backup
        return empty_folder(name)
    if info.issym():
        return symlinks.symbolic(name, target)
    if info.islnk():
        return symlinks.Link(name, tidy_name(target), is_hard=True)
    content = tar.extractfile(info)
    if not content or not info.isreg() or info.issparse():
        return Skipped(name, "not a regular file")
    budget.spend(size=info.size)
    # Of a larger file, only an archive is needed whole.
    data = content.read(limits.largest_file())
    if data.startswith((GZIP, b"PK")) or is_tar(data):
        data += content.read()
    budget.spend(kept=len(data))
    return File(name, info.size, partial(start_in_memory, data, info.size))


def _text_of(name: str) -> str:
    """tarfile gives the bytes that are not UTF-8 as surrogates, which cannot be stored."""
    return name_as_text(name.encode(errors="surrogateescape"))


def _check_the_end(stream: io.BufferedIOBase, budget: limits.Budget) -> None:
    """tarfile takes a damaged header for the end. Reading on also makes gzip check its sum."""
    if stream.tell() % BLOCK or any(stream.read(BLOCK)):
        raise tarfile.ReadError
    while rest := stream.read(1 << 20):
        budget.spend(headers=len(rest))
        if b"ustar" in rest:
            raise tarfile.ReadError

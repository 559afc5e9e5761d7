"""A tar's members, read in one pass, as a gzip stream allows no other way."""

import gzip
import io
import tarfile
import zlib
from typing import IO, cast

from handlers import limits
from handlers.archives import links
from handlers.collection import File
from handlers.documents import Skipped
from solver import PuzzleError

_DAMAGE = (
    *(tarfile.TarError, zlib.error, OSError, EOFError),
    *(ValueError, IndexError, OverflowError, RecursionError),  # tarfile, on odd headers
)
# A header, an extended header with its data, and padding, with as much again to spare.
_MOST_OVERHEAD = limits.MAX_ENTRIES * 8 * tarfile.BLOCKSIZE
_LONGEST_HEADER = 16 << 10
_MOST_ATTRIBUTES = 64


class _Meter:
    """Counts the bytes really read, so that no header can make tarfile read without end."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.longest_read = _LONGEST_HEADER
        self.last_read = b""

    def read(self, size: int) -> bytes:
        self._check(self.tell() + size)
        if not 0 <= size <= self.longest_read:
            raise tarfile.ReadError
        self.last_read = self._stream.read(size)
        return self.last_read

    def seek(self, position: int) -> int:
        self._check(position)
        if position < self.tell():
            raise tarfile.ReadError
        return self._stream.seek(position)

    def tell(self) -> int:
        return self._stream.tell()

    def _check(self, position: int) -> None:
        if position > limits.MAX_UNPACKED_BYTES + _MOST_OVERHEAD:
            raise limits.unpacked_too_large()


def members(data: bytes, gzipped: bool) -> list[links.Member]:
    stream = io.BytesIO(data)
    meter = _Meter(gzip.GzipFile(fileobj=stream) if gzipped else stream)
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], meter), encoding="utf-8") as archive:
            found = _read_members(archive, meter)
        _check_the_end(meter)
    except _DAMAGE:
        problem = "is damaged or cut off" + (", or is a gzip with no tar in it" if gzipped else "")
        raise PuzzleError("bad_archive", f"The archive {problem}. Pack it again.") from None
    return found


def _read_members(archive: tarfile.TarFile, meter: _Meter) -> list[links.Member]:
    found: list[links.Member] = []
    unpacked = 0
    for count, info in enumerate(iter(archive.next, None), 1):
        if count > limits.MAX_ENTRIES:
            raise limits.too_many_entries()
        if info.size < 0 or len(info.pax_headers) > _MOST_ATTRIBUTES:
            raise tarfile.ReadError
        name = links.tidy(info.name)
        if info.isreg():
            unpacked += info.size
            links.check_size([unpacked])
            found.append(_file(archive, info, meter))
        elif info.issym():
            found.append(links.symbolic(name, info.linkname))
        elif info.islnk():
            found.append(links.Link(name, links.tidy(info.linkname)))
        elif not info.isdir():
            found.append(Skipped(name, "not a regular file"))
        archive.members.clear()  # type: ignore[attr-defined]  # it would keep every header
    return found


def _file(archive: tarfile.TarFile, info: tarfile.TarInfo, meter: _Meter) -> File:
    data = b""  # a member over the limit is refused by its size, and never read
    if info.size <= limits.MAX_PUZZLE_BYTES:
        meter.longest_read = limits.MAX_PUZZLE_BYTES
        data = cast(IO[bytes], archive.extractfile(info)).read()
        meter.longest_read = _LONGEST_HEADER
    return File(links.tidy(info.name), info.size, lambda: data)


def _check_the_end(meter: _Meter) -> None:
    """tarfile takes a damaged or missing header for the end. A true end is all zeros.

    Reading to the last byte also makes gzip compare its checksum.
    """
    block = meter.last_read
    if len(block) < tarfile.BLOCKSIZE:
        raise tarfile.ReadError
    while block:
        if block.count(0) != len(block):
            raise tarfile.ReadError
        block = meter.read(_LONGEST_HEADER)

"""A zip's members. Each is inflated only when it is read, so a damaged one fails alone."""

import io
import stat
import zipfile
import zlib
from contextlib import suppress
from functools import partial

from handlers import limits
from handlers.archives import links
from handlers.collection import File
from handlers.documents import Skipped
from solver import PuzzleError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_MADE_ON_UNIX = 3


class _DirectoryCounter(io.BytesIO):
    """Refuses a huge directory as zipfile reads it, before it makes an object of each entry."""

    counting = True

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if self.counting and data.count(b"PK\x01\x02") > 2 * limits.MAX_ENTRIES:
            raise limits.too_many_entries()
        return data


def members(data: bytes) -> list[links.Member]:
    stream = _DirectoryCounter(data)
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE:
        raise PuzzleError("bad_archive", "The zip is damaged or cut off. Pack it again.") from None
    stream.counting = False

    infos = archive.infolist()
    if len(infos) > limits.MAX_ENTRIES:
        raise limits.too_many_entries()
    links.check_size(info.file_size for info in infos)
    if sum(info.compress_size for info in infos) > len(data):
        raise PuzzleError("bad_archive", "The zip's members overlap. Pack it again.")
    return [_member(archive, info) for info in infos if not info.filename.endswith(("/", "\\"))]


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> links.Member:
    name = _name(info)
    if not stat.S_ISLNK(info.external_attr >> 16):
        return File(name, info.file_size, partial(_read, archive, info))
    if info.file_size <= links.LONGEST_TARGET:
        with suppress(PuzzleError):
            return links.symbolic(name, _read(archive, info).decode(errors="replace"))
    return Skipped(name, "a link that cannot be read")


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return links.tidy(name if info.create_system == _MADE_ON_UNIX else name.replace("\\", "/"))


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise _unreadable("is encrypted. Pack it again without a password")
    # For the other methods, zipfile cannot bound how much one read inflates.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _unreadable("is not packed with Deflate. Pack it again with the default method")
    # A bounded read stops at the declared size, where a longer member fails its checksum.
    with suppress(*_DAMAGE), archive.open(info) as member:
        data = member.read(info.file_size + 1)
        if len(data) == info.file_size:
            return data
    raise _unreadable("is damaged, or not the size that the zip declares. Pack it again")


def _unreadable(reason: str) -> PuzzleError:
    return PuzzleError("bad_archive", f"This member {reason}.")

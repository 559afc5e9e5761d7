"""A zip's members. Each is inflated only when it is read, so a damaged one fails alone."""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from solver import PuzzleError
from solver.files import limits, symlinks
from solver.files.entries import File, empty_folder, tidy_name
from solver.reading import not_text
from solver.results import Skipped

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_MADE_ON_UNIX = 3
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}


def is_zip(data: bytes) -> bool:
    """A zip that is cut off has only its start, and a self-extracting one only its end."""
    if data.startswith(b"PK\x03\x04"):
        return True
    try:
        return b"\0" in data and zipfile.is_zipfile(io.BytesIO(data))
    except _DAMAGE:  # it has found a zip's end, and `members` will say what is wrong
        return True


def members(data: bytes, budget: limits.Budget) -> Iterator[symlinks.Member]:
    # zipfile makes an object of each entry at once. This count includes those of inner zips.
    limits.Budget().spend(entries=data.count(b"PK\x01\x02") // 10)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        message = "The zip is damaged, cut off, or one part of a split zip. Pack it again."
        raise PuzzleError("bad_archive", message) from None
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise not_text(data)
    infos = archive.infolist()
    size = sum(info.file_size for info in infos if not _is_symlink(info))
    budget.spend(entries=len(infos), size=size)
    if sum(info.compress_size for info in infos) > len(data):
        raise PuzzleError("bad_archive", "The zip's members overlap. Pack it again.")
    for info in infos:
        name = _name(info)
        if name.endswith("/"):
            yield empty_folder(tidy_name(name))
        else:
            file = File(tidy_name(name), info.file_size, partial(_read, archive, info))
            yield _symlink(file) if _is_symlink(info) else file


def _is_symlink(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def _symlink(file: File) -> symlinks.Member:
    with suppress(PuzzleError):
        target = file.load(symlinks.LONGEST_TARGET + 1).decode(errors="replace")
        return symlinks.symbolic(file.name, target)
    return Skipped(file.name, "a symlink that cannot be read")


def _name(info: zipfile.ZipInfo) -> str:
    is_converted = info.filename == info.orig_filename.replace("\\", "/")  # as on Windows
    name = info.orig_filename if is_converted else info.filename
    if not info.flag_bits & _UTF8_NAME:  # then it is code page 437, but macOS writes UTF-8 so
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            # In Shift-JIS, Big5 and GBK, a backslash can be the second byte of a character.
            return re.sub(r"(?<![^\0-\x7f])\\", "/", name)
    is_windows_folder = name.endswith("\\") and not info.file_size
    if info.create_system == _MADE_ON_UNIX and not is_windows_folder:
        return name  # there, a backslash can be part of a name
    return name.replace("\\", "/")


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, most: int) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise _bad_member("is encrypted. Pack it again without a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile would unpack bzip2 and LZMA with no limit on their size.
        raise _bad_member("is not packed with Deflate, the usual method. Pack it again with that")
    with suppress(*_DAMAGE), archive.open(info) as member:
        return member.read(most)
    raise _bad_member("is damaged, or not the size that the zip declares. Pack it again")


def _bad_member(problem: str) -> PuzzleError:
    return PuzzleError("bad_archive", f"This member {problem}.")

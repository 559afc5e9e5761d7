"""Lists the files in a zip, tar or tar.gz, in memory and within the limits."""

from handlers.collection import File
from handlers.documents import Skipped
from solver.reading.formats import office_format

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP = b"\x1f\x8b"


def is_archive(data: bytes) -> bool:
    if data.startswith(_ZIP):
        return office_format(data) is None
    return data.startswith(_GZIP) or data[257:263] in (b"ustar\0", b"ustar ")


def entries(data: bytes) -> list[File | Skipped]:
    """Raises PuzzleError if the archive as a whole is damaged or over a limit."""
    # Imported here to keep zipfile and tarfile out of the start-up for a single puzzle.
    from handlers.archives import links, tars, zips

    if data.startswith(_ZIP):
        return links.resolve(zips.members(data))
    return links.resolve(tars.members(data, gzipped=data.startswith(_GZIP)))

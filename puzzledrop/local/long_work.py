"""Tells whether a message may take longer to judge than the largest puzzle does."""

from handlers import events
from handlers.events import Upload
from puzzledrop.local import moto_backend
from puzzledrop.local.moto_backend import MOTO_LOCK, Message
from solver import PuzzleError
from solver.files import File, archives
from solver.files.limits import MAX_PUZZLE_BYTES

_BYTES_PER_ENTRY = 1024  # even an empty file takes time, so each counts as this much more


def is_long(message: Message) -> bool:
    uploads = events.parse(message.body) or ()
    return any(_is_long_upload(upload) for upload in uploads)


def _is_long_upload(upload: Upload) -> bool:
    with MOTO_LOCK:
        data = moto_backend.content(upload.bucket, upload.key, largest=MAX_PUZZLE_BYTES)
    if data is None:
        return True
    return archives.is_archive(data) and _holds_more_than_a_puzzle(data)


def _holds_more_than_a_puzzle(archive: bytes) -> bool:
    try:
        entries = archives.unpack(archive)
    except PuzzleError:
        return False
    files = [entry for entry in entries if isinstance(entry, File)]
    size = sum(file.size for file in files) + _BYTES_PER_ENTRY * len(entries)
    return size > MAX_PUZZLE_BYTES or any(archives.may_be_packed(file) for file in files)

"""Tells from an upload's bytes how long it may keep a copy of the function busy."""

from enum import IntEnum

from puzzledrop.local.emulator import MOTO_LOCK, DirectBucket, ReceivedMessage
from puzzledrop.store import TYPE_METADATA, Upload, parse_message
from solver import Confidence, PuzzleError
from solver.files import File, is_archive, may_be_packed, unpack_archive
from solver.files.limits import MAX_PACKED_BYTES, MAX_PUZZLE_BYTES
from solver.judging import Role, role_by_name
from solver.puzzles import confidence_in, read_puzzle_text, registry

_BYTES_PER_ENTRY = 1024  # even an empty file takes time, so each counts as this much more
_FEW_FILES = 10


class Work(IntEnum):
    QUICK = 1  # it takes no longer than the largest built-in puzzle
    OF_AN_ADDED_TYPE = 2  # a file or a few, each of which may take all of its type's time limit
    LONG = 3


def work_in(message: ReceivedMessage) -> Work:
    uploads = parse_message(message.body) or ()
    return max(map(_work_in_upload, uploads), default=Work.QUICK)


def _work_in_upload(upload: Upload) -> Work:
    with MOTO_LOCK:
        version = DirectBucket(upload.bucket).current(upload.key)
        if not version or version.size > MAX_PACKED_BYTES:  # that is refused unread
            return Work.QUICK
        try:
            data = version.read()
        except OSError:
            return Work.LONG
        named = version.headers.get(f"x-amz-meta-{TYPE_METADATA}", "")
    if is_archive(data):
        work = _work_in_archive(data)
    else:
        work = Work.OF_AN_ADDED_TYPE if _may_reach_an_added_type(data) else Work.QUICK
    names = f"{upload.key} {named}".lower().replace("-", "_")
    may_name_an_added_type = any(kind.name in names for kind in registry.added())
    return max(work, Work.OF_AN_ADDED_TYPE) if may_name_an_added_type else work


def _work_in_archive(archive: bytes) -> Work:
    if len(archive) > MAX_PUZZLE_BYTES:
        return Work.LONG
    try:
        entries = unpack_archive(archive)
        files = [entry for entry in entries if isinstance(entry, File)]
        size = sum(file.size for file in files) + _BYTES_PER_ENTRY * len(entries)
        if size > MAX_PUZZLE_BYTES or any(may_be_packed(file) for file in files):
            return Work.LONG
        if not registry.added():
            return Work.QUICK
        puzzles = [file for file in files if role_by_name(file.name) is not Role.ANSWER]
        unknown = sum(_may_reach_an_added_type(file.read()) for file in puzzles)
    except PuzzleError:
        return Work.LONG if registry.added() else Work.QUICK
    if unknown > _FEW_FILES:
        return Work.LONG
    return Work.OF_AN_ADDED_TYPE if unknown else Work.QUICK


def _may_reach_an_added_type(data: bytes) -> bool:
    """No package is asked about a file that a built-in type is sure of."""
    if not registry.added():
        return False
    try:
        text = read_puzzle_text(data)
    except PuzzleError:
        return True
    claims = (confidence_in(puzzle_type, text) for puzzle_type in registry.BUILT_IN)
    return not any(isinstance(claim, Confidence) and claim > Confidence.FAINT for claim in claims)

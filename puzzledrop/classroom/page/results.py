"""What a visitor may read about an upload of their own: its result and its drawing."""

import threading

from puzzledrop.classroom.page import objects, uploads, views
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields, Refusal
from puzzledrop.store import drop_keys, result_key
from solver import PuzzleError
from solver.files import File
from solver.files.limits import MAX_PACKED_BYTES, largest_puzzle
from solver.judging import entries_of
from solver.results import documents

_PIECE_BYTES = 1 << 20  # a reply may have 6 MB, and JSON inside JSON inside JSON grows
_UNPACKING = threading.Lock()  # `serve` runs visitors side by side, with room for one archive


def result(visit: Visit, fields: Fields) -> Fields:
    key = result_key(uploads.key_of(visit, fields))
    start = objects.read("RESULTS_BUCKET", key, range(documents.ENOUGH_FOR_A_PREVIEW))
    preview = documents.preview(start.body)
    if not preview and len(start.body) == documents.ENOUGH_FOR_A_PREVIEW:  # one long answer
        preview = documents.preview(objects.read("RESULTS_BUCKET", key).body)
    if not preview:
        return {"status": "waiting"}
    return views.of_preview(preview)


def drawing(visit: Visit, fields: Fields) -> Fields:
    """Draws the upload itself, or the `member` of it that the request names."""
    key = uploads.key_of(visit, fields)
    member = fields.get("member")
    if member is None:
        upload = objects.read("PUZZLE_BUCKET", key, range(largest_puzzle() + 1))
        return views.of_puzzle(upload.body)
    puzzle = _read_member(key, str(member))
    if puzzle is None:
        return {}
    return views.of_puzzle(puzzle)


def _read_member(key: str, name: str) -> bytes | None:
    if not _UNPACKING.acquire(timeout=0.3):
        raise Refusal(429, "Another archive is being opened. Try again in a moment.")
    try:
        archive = objects.read("PUZZLE_BUCKET", key, range(MAX_PACKED_BYTES))
        entries = entries_of(archive.body, drop_keys.is_chosen_files(key))
        files = {entry.name: entry for entry in entries if isinstance(entry, File)}
        return files[name].read_as_puzzle() if name in files else None
    except PuzzleError:
        return None
    finally:
        _UNPACKING.release()


def download(visit: Visit, fields: Fields) -> Fields:
    """Gives one piece of the result's JSON, which is ASCII. After the last, the text is empty."""
    offset = fields.get("offset")
    if not isinstance(offset, int) or offset < 0:
        raise Refusal(400, "The request names no offset.")
    key = result_key(uploads.key_of(visit, fields))
    piece = objects.read("RESULTS_BUCKET", key, range(offset, offset + _PIECE_BYTES))
    return {"text": piece.body.decode("ascii", errors="replace")}

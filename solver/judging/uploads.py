"""An upload's bytes to its document: a puzzle's result, or an archive's report."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from solver import PuzzleError
from solver.files import folders_around, is_archive, limits
from solver.judging.single_puzzle import NOT_REACHED, solve_bytes, with_hash
from solver.puzzles import NoTimeLeft, TypeChoice, registry
from solver.reading import ENOUGH_TO_TELL_A_FORMAT, too_large
from solver.results import Document, Error, Rejected, Source, documents

_PIECE = 64 << 10


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Encoded(NamedTuple):
    document: Document
    body: bytes


def read_upload(stream: Stream, size: int | None) -> bytes:
    """Reads all of a file or, if it is over its limit, just enough to say so."""
    start = b"".join(_pieces(stream, ENOUGH_TO_TELL_A_FORMAT))
    limit = _limit(start)
    if size is not None and size > limit:
        return start
    whole = io.BytesIO(bytes(size or 0))  # filled in place: joining would hold an archive twice
    whole.write(start)
    whole.writelines(_pieces(stream, limit + 1 - len(start)))
    whole.truncate()
    return whole.getvalue()


def refusal_by_size(size: int | None, data: bytes) -> PuzzleError | None:
    largest = max(size or 0, len(data))
    if largest <= limits.MAX_PUZZLE_BYTES or largest <= _limit(data):
        return None
    if is_archive(data):
        return limits.packed_too_large()
    return too_large(limits.largest_puzzle(), data)


def judge_upload(
    source: Source,
    data: bytes,
    before_each_puzzle: Callable[[], None] = lambda: None,
    is_wrapper: bool = False,
    puzzle: str | None = None,
) -> Document:
    """Judges what `read_upload` gave.

    An archive `is_wrapper` if it only carries files that someone chose one by one. `puzzle`
    names the type of the file, or of all the puzzles in it. Where an added type's worker, or an
    archive's `before_each_puzzle`, raises NoTimeLeft, the file gets the error NOT_REACHED.
    """
    if refusal := refusal_by_size(source.size, data):
        return Rejected(source, Error.of(refusal))
    if is_archive(data):
        # Pairing files is slow to load, and a cold start for loose files needs none of it.
        from solver.judging import archive_uploads

        return archive_uploads.judge_archive(source, data, before_each_puzzle, is_wrapper, puzzle)
    try:
        return solve_bytes(source, data, _choice_for(source.name, puzzle))
    except NoTimeLeft:
        return Rejected(with_hash(source, data), NOT_REACHED)


def _choice_for(key: str, puzzle: str | None) -> TypeChoice:
    """A folder that was synced holds answers and notes too, which its type should not be given."""
    if puzzle or not registry.added():
        return TypeChoice(puzzle)
    from solver.judging.pairing import is_named_as_no_puzzle  # slow to load, as above

    return TypeChoice() if is_named_as_no_puzzle(key) else TypeChoice(folders=folders_around(key))


def encode_result(document: Document, write_id: str) -> Encoded:
    """Gives the document as it is stored, or its refusal if it is too large to store."""
    body = io.BytesIO()
    for piece in documents.encode(document, write_id):
        body.write(piece)
        if body.tell() > limits.MAX_RESULT_BYTES:
            error = limits.OverLimit(f"{limits.MAX_RESULT_BYTES >> 20} MiB of results")
            return encode_result(Rejected(document.source, Error.of(error)), write_id)
    return Encoded(document, body.getvalue())


def _limit(start: bytes) -> int:
    return limits.MAX_PACKED_BYTES if is_archive(start) else limits.largest_puzzle()


def _pieces(stream: Stream, most: int) -> Iterator[bytes]:
    """Reads on to the end, where botocore checks that the body came whole."""
    while most > 0:
        piece = stream.read(min(most, _PIECE))
        if not piece:
            return
        yield piece
        most -= len(piece)

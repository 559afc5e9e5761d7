"""From a file's bytes to its result document: the one path of the Lambda and the command line."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import solver
from handlers import archives, collection, documents, limits
from handlers.collection import Case, File
from handlers.documents import Document, Skipped, Source
from solver.reading import characters, decoding, formats

_ENOUGH_TO_TELL_A_FORMAT = 64 << 10


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_within_limits(stream: Stream, size: int | None) -> bytes:
    """All of a file or, if it is over its limit, just enough to say so."""
    start = _read(stream, _ENOUGH_TO_TELL_A_FORMAT)
    limit = _limit(start)
    if size is not None and size > limit:
        return start
    return start + _read(stream, limit + 1 - len(start))


def judge_file(
    source: Source,
    data: bytes,
    between_puzzles: Callable[[], None] = lambda: None,
    puzzle: str | None = None,
) -> Document:
    """The document for a puzzle or an archive. `data` is from `read_within_limits`."""
    if refusal := refuse_by_size(source, data):
        return refusal
    if not archives.is_archive(data):
        return _judge_puzzle(source, data, puzzle)

    hashed = _with_hash(source, data)
    try:
        entries = archives.entries(data)
    except solver.PuzzleError as error:
        return documents.rejected(hashed, error)

    cases, skipped = collection.sort_out(entries)
    inside = replace(source, archive=source.name)
    members = []
    for case in cases:
        between_puzzles()
        if member := judge_case(case, inside, skipped, puzzle):
            members.append(member)
    return documents.archive(hashed, members, skipped)


def refuse_by_size(source: Source, data: bytes) -> Document | None:
    if max(source.size or 0, len(data)) <= _limit(data):
        return None
    if archives.is_archive(data):
        return documents.rejected(source, limits.packed_too_large())
    error = decoding.too_large()
    if looks_like := formats.binary_format(data):
        error.message += f" It looks like {looks_like}."
    return documents.rejected(source, error)


def judge_case(
    case: Case, within: Source, skipped: list[Skipped], puzzle: str | None
) -> Document | None:
    """The document for one file of an archive or a folder, or None if it adds to `skipped`."""
    file = case.puzzle
    source = Source(
        file.name, within.archive, within.bucket, within.key, within.version_id, file.size
    )
    try:
        if file.size > limits.MAX_PUZZLE_BYTES:
            raise decoding.too_large()
        data = file.read()
    except solver.PuzzleError as error:
        return documents.rejected(source, error)
    if archives.is_archive(data):
        skipped.append(Skipped(file.name, "an archive inside another, or in a folder"))
        return None
    document = _judge_puzzle(source, data, puzzle)
    check_answer(document, case.answer, skipped)
    return document


def check_answer(document: Document, answer: File | None, skipped: list[Skipped]) -> None:
    if not answer or document["status"] != "solved":
        return
    try:
        if answer.size > limits.MAX_ANSWER_BYTES:
            raise solver.PuzzleError("too_large", "It is over the limit of 1 KiB for an answer.")
        words = characters.plain(decoding.decode(answer.read(), [])).split()
    except solver.PuzzleError as error:
        skipped.append(Skipped(answer.name, f"an answer file that cannot be used. {error}"))
        document["notes"].append("There is no verdict, as the answer file cannot be used.")
    else:
        documents.add_verdict(document, words)


def _judge_puzzle(source: Source, data: bytes, puzzle: str | None) -> Document:
    source = _with_hash(source, data)
    try:
        return documents.solved(source, solver.solve(data, puzzle))
    except solver.PuzzleError as error:
        return documents.rejected(source, error)


def _with_hash(source: Source, data: bytes) -> Source:
    return replace(source, size=len(data), sha256=hashlib.sha256(data).hexdigest())


def _limit(start: bytes) -> int:
    return limits.MAX_PACKED_BYTES if archives.is_archive(start) else limits.MAX_PUZZLE_BYTES


def _read(stream: Stream, most: int) -> bytes:
    """Reads on to the end, where botocore checks that the body came whole."""
    pieces = []
    while most > 0 and (piece := stream.read(most)):
        pieces.append(piece)
        most -= len(piece)
    return b"".join(pieces)

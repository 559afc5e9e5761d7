"""An upload's bytes to its document: a puzzle's result, or an archive's report."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

from solver import PuzzleError
from solver.files import Entry, File, archives, limits
from solver.judging import cases, pairing, roles, verdicts
from solver.judging.roles import Role
from solver.puzzles import registry
from solver.reading import decoding
from solver.results import Archive, Document, Error, Rejected, Report, Source, documents

_PIECE = 64 << 10


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Encoded(NamedTuple):
    document: Document
    body: bytes


def read(stream: Stream, size: int | None) -> bytes:
    """Reads all of a file or, if it is over its limit, just enough to say so."""
    start = b"".join(_pieces(stream, decoding.ENOUGH_TO_TELL_A_FORMAT))
    limit = _limit(start)
    if size is not None and size > limit:
        return start
    whole = io.BytesIO(bytes(size or 0))  # filled in place: joining would hold an archive twice
    whole.write(start)
    whole.writelines(_pieces(stream, limit + 1 - len(start)))
    whole.truncate()
    return whole.getvalue()


def refusal_by_size(size: int | None, data: bytes) -> PuzzleError | None:
    if max(size or 0, len(data)) <= _limit(data):
        return None
    if archives.is_archive(data):
        return limits.packed_too_large()
    return decoding.too_large(data)


def judge(
    source: Source,
    data: bytes,
    before_each_puzzle: Callable[[], None] = lambda: None,
    is_wrapper: bool = False,
) -> Document:
    """Judges what `read` gave. To give up on a long archive, raise from `before_each_puzzle`.

    An archive `is_wrapper` if it only carries files that someone chose one by one.
    """
    if refusal := refusal_by_size(source.size, data):
        return Rejected(source, Error.of(refusal))
    before_each_puzzle()
    if archives.is_archive(data):
        return _judge_archive(source, data, before_each_puzzle, is_wrapper)
    return verdicts.solve(source, data)


def _judge_archive(
    source: Source, data: bytes, before_each_puzzle: Callable[[], None], is_wrapper: bool
) -> Document:
    source = verdicts.with_hash(source, data)
    try:
        entries = entries_of(data, is_wrapper)
        _check_amount_of_work(entries)
        batch = pairing.pair_files(entries)
    except PuzzleError as error:
        return Rejected(source, Error.of(error))
    reports = [Report(skipped=batch.skipped)]
    for case in batch.cases:
        before_each_puzzle()
        result = verdicts.solve_file(case.puzzle, upload=source)
        reports.append(cases.judge(result, case))
    report = Report.join(reports)
    return Archive(source, report.results, tuple(sorted(report.skipped)))


def entries_of(data: bytes, is_wrapper: bool) -> list[Entry]:
    """Unpacks an upload. Files that were chosen together are all judged, whatever their names."""
    if not is_wrapper:
        return archives.unpack(data)
    # A wrapper does not count as a level of nesting.
    return [_as_chosen(entry) for entry in archives.unpack(data, level=-1)]


def _as_chosen(entry: Entry) -> Entry:
    if not isinstance(entry, File) or "/" in entry.name:  # it came in a folder or an archive
        return entry
    if roles.role_of(entry) is Role.OTHER:
        return replace(entry, always_judged=True)
    return entry


def encode(document: Document, write_id: str) -> Encoded:
    """Gives the document as it is stored, or its refusal if it is too large to store."""
    body = io.BytesIO()
    for piece in documents.encode(document, write_id):
        body.write(piece)
        if body.tell() > limits.MAX_RESULT_BYTES:
            error = limits.OverLimit(f"{limits.MAX_RESULT_BYTES >> 20} MiB of results")
            return encode(Rejected(document.source, Error.of(error)), write_id)
    return Encoded(document, body.getvalue())


def _check_amount_of_work(entries: list[Entry]) -> None:
    """Each inner archive has its own limits, but one invocation must judge them all."""
    files = [entry for entry in entries if isinstance(entry, File) and _is_named_for_judging(entry)]
    size = sum(min(file.size, limits.MAX_PUZZLE_BYTES) for file in files)
    limits.Budget().spend(entries=len(files), size=size)


def _is_named_for_judging(file: File) -> bool:
    return roles.role(file.name) is not Role.OTHER or bool(registry.owners_of(file.name))


def _limit(start: bytes) -> int:
    return limits.MAX_PACKED_BYTES if archives.is_archive(start) else limits.MAX_PUZZLE_BYTES


def _pieces(stream: Stream, most: int) -> Iterator[bytes]:
    """Reads on to the end, where botocore checks that the body came whole."""
    while most > 0:
        piece = stream.read(min(most, _PIECE))
        if not piece:
            return
        yield piece
        most -= len(piece)

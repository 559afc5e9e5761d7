"""Takes a program's inputs to the bucket: one under a key, or many as a stream and in order."""

import io
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO

from puzzledrop.batch import path_as_text
from puzzledrop.console import SILENT
from puzzledrop.errors import InputError, PuzzledropError, ResultTimeout, StackError
from puzzledrop.stack.access import Deadline, Stack, check_type_name, within
from puzzledrop.stack.submit.sending import (
    MOST_BYTES_IN_A_ZIP,
    MOST_PUZZLES_IN_A_ZIP,
    Parcel,
    Reply,
    in_parcels,
    send_parcels,
)
from puzzledrop.store import LONGEST_KEY, naming_type
from solver import PuzzleError
from solver.files import File, in_memory, is_archive, limits, refused_file
from solver.judging import Batch, Case, read_upload, refusal_by_size
from solver.puzzles import TypeChoice
from solver.reading import GZIP, gunzip
from solver.results import Document, NoResult

Input = bytes | str | os.PathLike[str]

_INPUTS_AHEAD = 2000  # their zips keep ten copies of the function busy
_BYTES_AHEAD = 32 << 20


def solve_inputs(
    stack: Stack, inputs: Iterable[Input], timeout: float, puzzle: str | None
) -> Iterator[Document]:
    if isinstance(inputs, bytes | str | os.PathLike):
        raise InputError("`map` takes many inputs, such as a list. For one, use `solve`.")
    if not isinstance(inputs, Iterable):
        raise InputError(f"`map` takes many inputs, such as a list, not {type(inputs).__name__}.")
    check_type_name(stack, puzzle, Deadline.after(timeout))
    reader = _Reader(inputs, puzzle)
    new_deadline = partial(Deadline.after, timeout)
    found: dict[int, Document | PuzzledropError] = {}  # by id, as two inputs may be equal
    for reply in send_parcels(stack, reader.parcels(), new_deadline, SILENT, _share_of):
        found |= _by_input(reply)
        while reader.unanswered and id(reader.unanswered[0]) in found:
            outcome = found.pop(id(reader.unanswered.popleft()))
            if isinstance(outcome, PuzzledropError):
                raise outcome
            yield outcome
    if reader.error:
        raise reader.error


def upload_input(
    stack: Stack, key: str, item: Input, deadline: Deadline, puzzle: str | None
) -> str:
    """Stores the input as it is, and gives its whole key."""
    full_key = stack.below_prefix(key)
    if full_key == stack.prefix or full_key.endswith("/"):
        raise InputError(f"A key names a file, and {key!r} does not.")
    if len(full_key.encode()) > LONGEST_KEY:
        raise InputError(f"A key may have at most {LONGEST_KEY:,} bytes in UTF-8.")
    check_type_name(stack, puzzle, deadline)

    with _opened(item) as body:
        put = partial(stack.s3.put_object, Bucket=stack.puzzle_bucket, Key=full_key, Body=body)
        within(deadline, partial(put, Metadata=naming_type(puzzle)))
    return full_key


def _opened(item: Input) -> BinaryIO:
    if not isinstance(item, os.PathLike):
        return io.BytesIO(_as_bytes(item))
    path = Path(item)
    try:
        # A pipe has no length, and cannot be read again for a retry.
        return path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path_as_text(path)}: {error.strerror}") from error


class _Reader:
    """Reads inputs only as their parcels are asked for."""

    def __init__(self, inputs: Iterable[Input], puzzle: str | None) -> None:
        self._inputs = inputs
        self._puzzle = puzzle
        self._real_name_of = lru_cache(_real_name_of)  # most inputs share their folder
        self.unanswered: deque[File] = deque()
        self.error: Exception | None = None  # it waits for the results of the inputs before it

    def parcels(self) -> Iterator[Parcel]:
        held: dict[int, File] = {}
        size = 0
        for number, file in self._files():
            self.unanswered.append(file)
            held[number] = file
            if not file.error:
                size += file.size
            if len(held) == MOST_PUZZLES_IN_A_ZIP or size >= MOST_BYTES_IN_A_ZIP:
                yield from _parcels_of(held)
                held = {}
                size = 0
        yield from _parcels_of(held)

    def _files(self) -> Iterator[tuple[int, File]]:
        try:
            for number, item in enumerate(self._inputs, 1):
                choice = TypeChoice(self._puzzle, self._folder_of(item))
                yield number, replace(_load(number, item), choice=choice)
        except Exception as error:
            self.error = error

    def _folder_of(self, item: Input) -> tuple[str, ...]:
        if not isinstance(item, os.PathLike):
            return ()
        return (self._real_name_of(Path(item).absolute().parent),)


def _share_of(parcel: Parcel) -> float:
    return max(len(parcel.batch.cases) / _INPUTS_AHEAD, parcel.size / _BYTES_AHEAD)


def _real_name_of(folder: Path) -> str:
    return path_as_text(folder.resolve().name)


def _load(number: int, item: Input) -> File:
    if isinstance(item, os.PathLike):
        return _load_path(Path(item))
    data = _as_bytes(item)
    return _as_file(f"input-{number}", data, len(data))


def _as_bytes(item: object) -> bytes:
    if isinstance(item, str):
        return item.encode(errors="surrogatepass")
    if isinstance(item, bytes | bytearray):
        return bytes(item)
    raise InputError(f"An input is bytes, text or a Path, not {type(item).__name__}.")


def _load_path(path: Path) -> File:
    name = path_as_text(path)
    try:
        with path.open("rb") as stream:
            size = path.stat().st_size or None  # a pipe has none
            data = read_upload(stream, size)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    return _as_file(name, data, size or len(data))


def _as_file(name: str, data: bytes, size: int) -> File:
    """What the function would refuse unread is refused here, and is never uploaded."""
    if refusal := refusal_by_size(size, data):
        return refused_file(name, size, refusal)
    return File(name, len(data), partial(in_memory, data))


def _parcels_of(held: dict[int, File]) -> list[Parcel]:
    """Puzzles go together, and each archive alone."""
    alone = []
    together = {}
    for number, file in held.items():
        if file.error or _must_go_alone(file.read()):
            alone.append(Parcel.of_one_file(number, Case(file)))
        else:
            together[number] = Case(file)
    if not together:
        return alone
    names = {case.puzzle.path: f"{number}.in" for number, case in together.items()}
    batch = Batch(tuple(together.values()), names=names)
    return alone + in_parcels(batch, number=min(together))


def _must_go_alone(data: bytes) -> bool:
    """Inside a zip, an archive or a damaged gzip would get no result with its own hash."""
    if is_archive(data):
        return True
    if data.startswith(GZIP):
        try:
            gunzip(data, limits.largest_puzzle())
        except PuzzleError:
            return True
    return False


def _by_input(reply: Reply) -> dict[int, Document | PuzzledropError]:
    """An error is raised only when its input's turn comes, after the results before it."""
    document = reply.document
    first = reply.parcel.batch.cases[0].puzzle
    if isinstance(document, NoResult):
        return {id(first): ResultTimeout(_lacking(document))}
    if not reply.parcel.is_zipped:
        return {id(first): replace(document, source=replace(document.source, name=first.name))}
    return {
        id(case.puzzle): StackError(_lacking(result)) if isinstance(result, NoResult) else result
        for case, result in reply.results()
    }


def _lacking(no_result: NoResult) -> str:
    return f"No result for {no_result.name}: {no_result.reason}"

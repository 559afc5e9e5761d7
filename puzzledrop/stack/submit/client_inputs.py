"""Takes a program's inputs to the bucket: one under a key, or many in rounds and in order."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from puzzledrop.batch import path_as_text
from puzzledrop.console import SILENT
from puzzledrop.errors import InputError, PuzzledropError, ResultTimeout, StackError
from puzzledrop.stack.access import Deadline, Stack, within
from puzzledrop.stack.submit.sending import Parcel, Reply, in_parcels, send_parcels
from puzzledrop.store import LONGEST_KEY
from solver import PuzzleError
from solver.files import File, in_memory, is_archive, refused_file
from solver.judging import Batch, Case, read_upload, refusal_by_size
from solver.reading import GZIP, gunzip
from solver.results import Document, NoResult, Rejected, Source

Input = bytes | str | os.PathLike[str]

_INPUTS_IN_A_ROUND = 2000
_BYTES_IN_A_ROUND = 32 << 20
_INPUTS_IN_A_ZIP = 200  # so that a round keeps ten copies of the function busy


def solve_inputs(stack: Stack, inputs: Iterable[Input], timeout: float) -> Iterator[Document]:
    if isinstance(inputs, bytes | str | os.PathLike):
        raise InputError("`map` takes many inputs, such as a list. For one, use `solve`.")
    if not isinstance(inputs, Iterable):
        raise InputError(f"`map` takes many inputs, such as a list, not {type(inputs).__name__}.")
    for held in _rounds(inputs):
        yield from _solve_round(stack, held, timeout)


def upload_input(stack: Stack, key: str, item: Input, deadline: Deadline) -> str:
    """Stores the input as it is, and gives its whole key."""
    full_key = stack.below_prefix(key)
    if full_key == stack.prefix or full_key.endswith("/"):
        raise InputError(f"A key names a file, and {key!r} does not.")
    if len(full_key.encode()) > LONGEST_KEY:
        raise InputError(f"A key may have at most {LONGEST_KEY:,} bytes in UTF-8.")

    with _opened(item) as body:
        put = partial(stack.s3.put_object, Bucket=stack.puzzle_bucket, Key=full_key, Body=body)
        within(deadline, put)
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


def _rounds(inputs: Iterable[Input]) -> Iterator[dict[int, File]]:
    """Yields the inputs by their numbers, as many at a time as are worth holding."""
    held: dict[int, File] = {}
    size = 0
    for number, item in enumerate(inputs, 1):
        file = _load(number, item)
        held[number] = file
        if not file.error:
            size += file.size
        if len(held) == _INPUTS_IN_A_ROUND or size >= _BYTES_IN_A_ROUND:
            yield held
            held = {}
            size = 0
    yield held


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


def _solve_round(stack: Stack, held: dict[int, File], timeout: float) -> Iterator[Document]:
    replies = send_parcels(stack, _parcels_of(held), Deadline.after(timeout), SILENT)
    found: dict[File, Document | PuzzledropError] = {}
    for reply in replies:
        found |= _by_input(reply)

    for file in held.values():
        if file.error:
            yield Rejected(Source(file.name, size=file.size), file.error)
            continue
        outcome = found[file]
        if isinstance(outcome, PuzzledropError):
            raise outcome
        yield outcome


def _parcels_of(held: dict[int, File]) -> list[Parcel]:
    """Puzzles go together, and each archive alone."""
    alone = []
    together = []
    for number, file in held.items():
        if file.error:
            continue
        if _must_go_alone(file.read()):
            alone.append(Parcel.of_one_file(number, Case(file)))
        else:
            together.append(Case(file))
    names = {file.path: f"{number}.in" for number, file in held.items()}
    batch = Batch(tuple(together), names=names)
    return alone + in_parcels(batch, _INPUTS_IN_A_ZIP, number=0)


def _must_go_alone(data: bytes) -> bool:
    """Inside a zip, an archive or a damaged gzip would get no result with its own hash."""
    if is_archive(data):
        return True
    if data.startswith(GZIP):
        try:
            gunzip(data)
        except PuzzleError:
            return True
    return False


def _by_input(reply: Reply) -> dict[File, Document | PuzzledropError]:
    """An error is raised only when its input's turn comes, after the results before it."""
    document = reply.document
    first = reply.parcel.batch.cases[0].puzzle
    if isinstance(document, NoResult):
        return {first: ResultTimeout(_lacking(document))}
    if not reply.parcel.is_zipped:
        return {first: replace(document, source=replace(document.source, name=first.name))}
    return {
        case.puzzle: StackError(_lacking(result)) if isinstance(result, NoResult) else result
        for case, result in reply.results()
    }


def _lacking(no_result: NoResult) -> str:
    return f"No result for {no_result.name}: {no_result.reason}"

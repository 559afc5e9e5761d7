"""A program's inputs to their results, in order: a round at a time, and small ones as zips."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from puzzledrop import disk
from puzzledrop.errors import InputError, ResultTimeout, StackError
from puzzledrop.remote import exchange
from puzzledrop.remote.exchange import Outgoing
from puzzledrop.remote.stack import Stack
from solver.files import archives, zips
from solver.judging import uploads
from solver.results import Archive, Document, Error, NoResult, Rejected, Source

Input = bytes | str | os.PathLike[str]

_IN_A_ROUND, _BYTES_IN_A_ROUND = 2000, 32 << 20
_IN_A_ZIP = 200  # so that a round keeps ten copies of the function busy


class _Loaded(NamedTuple):
    number: int
    name: str
    data: bytes
    refusal: Rejected | None  # the function would only say the same, after a long upload


def results(stack: Stack, inputs: Iterable[Input], timeout: float) -> Iterator[Document]:
    if isinstance(inputs, bytes | str | os.PathLike):
        raise InputError("`map` takes many inputs, such as a list. For one, use `solve`.")
    held: list[_Loaded] = []
    size = 0
    for number, item in enumerate(inputs, 1):
        held.append(_load(number, item))
        size += len(held[-1].data)
        if len(held) == _IN_A_ROUND or size >= _BYTES_IN_A_ROUND:
            yield from _round(stack, held, timeout)
            held, size = [], 0
    yield from _round(stack, held, timeout)


def _load(number: int, item: Input) -> _Loaded:
    if isinstance(item, os.PathLike):
        name = disk.name_of(Path(item))
        try:
            with Path(item).open("rb") as stream:
                data = uploads.read(stream, size := Path(item).stat().st_size or None)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from error
    elif isinstance(item, bytes | bytearray | str):
        data = item.encode(errors="surrogatepass") if isinstance(item, str) else bytes(item)
        name, size = f"input-{number}", len(data)
    else:
        raise InputError(f"An input is bytes, text or a Path, not {type(item).__name__}.")
    if refusal := uploads.refusal_by_size(size, data):
        return _Loaded(number, name, b"", Rejected(Source(name, size=size), Error.of(refusal)))
    return _Loaded(number, name, data, None)


def _round(stack: Stack, held: list[_Loaded], timeout: float) -> Iterator[Document]:
    sendable = [item for item in held if not item.refusal]
    small = [item for item in sendable if not archives.is_archive(item.data)]
    groups = [small[start : start + _IN_A_ZIP] for start in range(0, len(small), _IN_A_ZIP)]
    groups += [[item] for item in sendable if archives.is_archive(item.data)]

    folder, outgoing = exchange.new_folder(stack), []
    for first, *rest in groups:
        key = f"{folder}{first.number}/{'inputs.zip' if rest else first.name.rpartition('/')[2]}"
        files = {f"{item.number}.in": item.data for item in (first, *rest)}
        content = partial(zips.pack, files) if rest else partial(bytes, first.data)
        outgoing.append(Outgoing(key, first.name, 0, content))
    replies = exchange.send_and_wait(stack, outgoing, timeout)

    found: dict[int, Document | NoResult] = {}
    for group, upload in zip(groups, outgoing, strict=True):
        reply = replies[upload.key]
        if len(group) == 1 or isinstance(reply, NoResult):
            found[group[0].number] = reply
        elif isinstance(reply, Archive):
            found |= {int(each.source.name.partition(".")[0]): each for each in reply.members}
    for item in held:
        if not (result := item.refusal or found.get(item.number)):
            raise StackError(f"The stack's reply lacks {item.name}. Is its solver an old one?")
        if isinstance(result, NoResult):
            raise ResultTimeout(f"No result for {item.name}: {result.reason}")
        yield replace(result, source=replace(result.source, name=item.name, archive=None))

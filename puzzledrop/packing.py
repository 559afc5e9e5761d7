"""Packs a folder's puzzles and their answers into zips that fit the function's limits."""

import io
import zipfile
from collections.abc import Iterator

from handlers import limits
from handlers.collection import Case, File

_HEADERS = 256  # of one member, rounded up


def split(cases: list[Case]) -> tuple[list[list[Case]], list[Case]]:
    """Groups that each fit one zip, even if nothing shrinks; and the cases too large to send."""
    groups: list[list[Case]] = []
    oversize = []
    size = entries = 0
    for case in cases:
        if case.puzzle.size > limits.MAX_PUZZLE_BYTES:
            oversize.append(case)
            continue
        files = list(_files(case))
        needed = sum(_room_for(file) for file in files)
        size, entries = size + needed, entries + len(files)
        if not groups or size > limits.MAX_PACKED_BYTES or entries > limits.MAX_ENTRIES:
            groups.append([])
            size, entries = needed, len(files)
        groups[-1].append(case)
    return groups, oversize


def pack(cases: list[Case], unreadable: list[str]) -> bytes:
    packed = io.BytesIO()
    written: set[File] = set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for case in cases:
            try:
                contents = {file: _content(file, case) for file in _files(case)}
            except OSError as error:
                unreadable.append(f"{error.filename}: {error.strerror}")
                continue
            # NAME.in and NAME.txt share one answer file.
            for file in contents.keys() - written:
                # With `./`, no name can make the zip pass for an Office document.
                archive.writestr(f"./{file.name}", contents[file])
                written.add(file)
    return packed.getvalue()


def _files(case: Case) -> Iterator[File]:
    yield case.puzzle
    if case.answer:
        yield case.answer


def _content(file: File, case: Case) -> bytes:
    if file is case.answer and file.size > limits.MAX_ANSWER_BYTES:
        return bytes(limits.MAX_ANSWER_BYTES + 1)  # it is refused by its size alone
    return file.read()


def _room_for(file: File) -> int:
    size = min(file.size, limits.MAX_PUZZLE_BYTES)
    return size + size // 100 + 2 * len(file.name.encode()) + _HEADERS

"""What `submit` uploads: a named file as it is, and a folder as zips that fit the limits."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from puzzledrop import disk
from puzzledrop.disk import Contents
from puzzledrop.inputs import Inputs
from puzzledrop.remote import exchange
from puzzledrop.remote.exchange import Outgoing
from puzzledrop.remote.stack import Stack
from solver import PuzzleError
from solver.files import File, limits
from solver.judging import roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import Archive, Document, NoResult, Rejected, Result

_HEADERS = 256  # of one member, rounded up
_MADE_ON_UNIX = 3


@dataclass(frozen=True)
class UploadBatch:
    """One upload, and the cases whose results it brings."""

    key: str
    origin: Contents
    cases: tuple[Case, ...]

    @property
    def is_archive(self) -> bool:
        return not self.origin.whole or self.cases[0].puzzle.archive is not None

    @property
    def description(self) -> str:
        first, last = self.cases[0].puzzle.path, self.cases[-1].puzzle.path
        if self.origin.whole or first == last:
            return self.origin.name if self.origin.whole else first
        return f"{len(self.cases):,} puzzles, {first} to {last}"

    def content(self) -> bytes:
        return self.origin.whole.read() if self.origin.whole else _zip(self.origin.name, self.cases)


def submit(
    stack: Stack, inputs: Inputs, timeout: float
) -> Iterator[tuple[Case, Result | NoResult]]:
    batches = _batches(inputs, exchange.new_folder(stack))
    outgoing = [
        Outgoing(each.key, each.description, sum(c.puzzle.size for c in each.cases), each.content)
        for each in batches
        if not each.origin.refusal and any(map(_fits, each.cases))
    ]
    replies = exchange.send_and_wait(stack, outgoing, timeout)
    return (pair for batch in batches for pair in _results(batch, replies.get(batch.key)))


def _batches(inputs: Inputs, prefix: str) -> list[UploadBatch]:
    case_of = {case.puzzle: case for case in inputs.cases}
    found = []
    # The numbers keep files of the same name apart.
    for number, origin in enumerate(inputs.paths, 1):
        cases = [
            case_of[file] for file in origin.entries if isinstance(file, File) and file in case_of
        ]
        if origin.whole and cases:
            name = "stdin" if origin.name == "-" else origin.name.rpartition("/")[2]
            found.append(UploadBatch(f"{prefix}{number}/{name}", origin, tuple(cases)))
        else:
            for part, group in enumerate(_split(cases), 1):
                found.append(UploadBatch(f"{prefix}{number}/part-{part}.zip", origin, tuple(group)))
    return found


def _split(cases: list[Case]) -> list[list[Case]]:
    """Groups that each fit one zip, even if nothing shrinks."""
    groups: list[list[Case]] = []
    size = entries = 0
    for case in cases:
        files = [case.puzzle, *case.answers]
        needed = sum(map(_room_for, files))
        size, entries = size + needed, entries + len(files)
        if not groups or size > limits.MAX_PACKED_BYTES or entries > limits.MAX_ENTRIES:
            groups.append([])
            size, entries = needed, len(files)
        groups[-1].append(case)
    return groups


def _zip(folder: str, cases: tuple[Case, ...]) -> bytes:
    packed = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in _members(folder, cases):
            # What cannot be read is reported when its result is looked for.
            with suppress(OSError, PuzzleError):
                # With `./`, no name can make the zip pass for an Office document.
                info = zipfile.ZipInfo(f"./{name}" if name not in taken else f"{len(taken)}/{name}")
                info.create_system = _MADE_ON_UNIX
                archive.writestr(info, file.read(), zipfile.ZIP_DEFLATED, compresslevel=1)
                taken.add(name)
    return packed.getvalue()


def _members(folder: str, cases: tuple[Case, ...]) -> Iterator[tuple[str, File]]:
    """Each answer goes as NAME.ans, so that the stored result has the same verdicts."""
    answered: set[str] = set()
    for case in filter(_fits, cases):
        name = case.puzzle.name.removeprefix(f"{folder}/")
        is_plain = roles.role(name) is Role.PUZZLE and not name.lower().endswith(".gz")
        name = name if is_plain else f"{name}.in"
        yield name, case.puzzle
        stem = roles.stem(name)
        for number, answer in enumerate(case.answers if stem not in answered else ()):
            if answer.size <= limits.MAX_ANSWER_BYTES:
                yield f"{stem}{'.out' * number}.ans", answer
        answered.add(stem)


def _fits(case: Case) -> bool:
    return case.puzzle.size <= limits.MAX_PUZZLE_BYTES


def _room_for(file: File) -> int:
    is_gzipped = file.name.lower().endswith(".gz")
    size = limits.MAX_PUZZLE_BYTES if is_gzipped else min(file.size, limits.MAX_PUZZLE_BYTES)
    # Counted so, the names stay within their own limit too.
    weight_of_names = 2 * limits.MAX_PACKED_BYTES // limits.MAX_NAME_BYTES
    return size + size // 100 + max(weight_of_names, 2) * len(file.name.encode()) + _HEADERS


def _results(
    batch: UploadBatch, reply: Document | NoResult | None
) -> Iterator[tuple[Case, Result | NoResult]]:
    if isinstance(reply, Rejected) and batch.is_archive:
        reply = NoResult(batch.description, reply.error.message)
    if isinstance(reply, NoResult):
        yield batch.cases[0], reply
        return
    stored = reply.report.results if isinstance(reply, Archive) else [reply] if reply else []
    by_hash = {result.source.sha256: result for result in stored}
    for case in batch.cases:
        try:
            yield case, _result(case, by_hash)
        except OSError as error:
            yield case, disk.no_result(case.puzzle.path, error)


def _result(case: Case, by_hash: dict[str | None, Result]) -> Result | NoResult:
    """The stack's result for this file's bytes, under the name that the user knows it by."""
    file = case.puzzle
    try:
        data = file.read_as_puzzle()
    except PuzzleError:  # the function would only say the same, after a long upload
        return verdicts.solve_file(file)
    if result := by_hash.get(hashlib.sha256(data).hexdigest()):
        source = replace(result.source, name=file.name, archive=file.archive)
        return replace(verdicts.without_verdict(result), source=source)
    return NoResult(file.path, "it changed meanwhile, or the stack's solver is too old to find it")

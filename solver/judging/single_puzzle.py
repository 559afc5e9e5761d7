"""One puzzle file to its result, which has no verdict yet."""

import hashlib
from dataclasses import replace

import solver
from solver.files import File
from solver.model import TIME_LIMIT
from solver.puzzles import TypeChoice, isolated, registry, showing_bugs, solve_as
from solver.results import Error, Rejected, Result, Solved, Source

NOT_REACHED = Error(
    TIME_LIMIT,
    "The function's time ran out before this file was solved. "
    "If it is in an archive, upload it in a smaller one.",
)
_NOWHERE = Source("")


def solve_file(file: File, upload: Source = _NOWHERE) -> Result:
    source = _source_of(file, upload)
    try:
        data = file.read_as_puzzle()
    except solver.PuzzleError as error:
        return Rejected(source, Error.of(error))
    return solve_bytes(source, data, file.choice)


def solve_bytes(source: Source, data: bytes, choice: TypeChoice) -> Result:
    source = with_hash(source, data)
    try:
        with isolated(), showing_bugs():
            found = solve_as(data, choice)
    except solver.PuzzleError as error:
        return Rejected(source, Error.of(error))
    except registry.UnknownType as unknown:
        return Rejected(source, Error("unknown_puzzle", str(unknown)))
    form = registry.form_to_store(found.puzzle)
    notes = tuple(found.notes)
    return Solved(source, found.puzzle, found.answer, found.details, notes, answer_form=form)


def not_reached(file: File, upload: Source) -> Rejected:
    return Rejected(_source_of(file, upload), NOT_REACHED)


def _source_of(file: File, upload: Source) -> Source:
    return Source(
        name=file.name,
        archive=file.archive or upload.name or None,
        bucket=upload.bucket,
        key=upload.key,
        version_id=upload.version_id,
        size=file.size or None,
    )


def with_hash(source: Source, data: bytes) -> Source:
    return replace(source, size=len(data), sha256=hashlib.sha256(data).hexdigest())

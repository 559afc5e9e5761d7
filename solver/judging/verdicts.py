"""One case to its result: solve the puzzle, and compare with the answer file."""

import hashlib
from dataclasses import replace

import solver
from solver.files import File
from solver.judging import answers
from solver.judging.cases import Case
from solver.results import Error, Rejected, Report, Result, Skipped, Solved, Source

_NOWHERE = Source("")


def solve_file(file: File, puzzle_type: str | None = None, upload: Source = _NOWHERE) -> Result:
    source = source_of(file, upload)
    try:
        data = file.read_as_puzzle()
    except solver.PuzzleError as error:
        return Rejected(source, Error.of(error))
    return solve(source, data, puzzle_type)


def solve(source: Source, data: bytes, puzzle_type: str | None = None) -> Result:
    source = with_hash(source, data)
    try:
        found = solver.solve(data, puzzle_type)
    except solver.PuzzleError as error:
        return Rejected(source, Error.of(error))
    return Solved(source, found.puzzle, found.answer, found.details, tuple(found.notes))


def compare(result: Result, case: Case) -> Report:
    """The result with its verdict or, if the answer file is of no use, with the reason."""
    if isinstance(result, Rejected) or not case.answer:
        return Report((result,))
    try:
        expected = answers.read(case.answer)
    except solver.PuzzleError as error:
        unused = Skipped(case.answer.path, f"an answer file that cannot be used. {error}")
        return Report((result,), (unused,))
    is_right = answers.agree(expected, result.parts)
    return Report((replace(result, expected=expected, verdict="correct" if is_right else "wrong"),))


def without_verdict(result: Result) -> Result:
    """As it was before `compare`."""
    return replace(result, expected=None, verdict=None) if isinstance(result, Solved) else result


def source_of(file: File, upload: Source = _NOWHERE) -> Source:
    archive = file.archive or upload.name or None
    return Source(
        file.name, archive, upload.bucket, upload.key, upload.version_id, file.size or None
    )


def with_hash(source: Source, data: bytes) -> Source:
    return replace(source, size=len(data), sha256=hashlib.sha256(data).hexdigest())

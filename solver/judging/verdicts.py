"""One case to its result: solve the puzzle, and compare with the answer file."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import solver
from solver.files import File
from solver.judging import answers
from solver.results import (
    AnswerFile,
    Error,
    Rejected,
    Report,
    Result,
    Skipped,
    Solved,
    Source,
    Verdict,
)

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


def compare(result: Result, files: Sequence[File]) -> Report:
    """The result with its verdict, which is `correct` only if all these answer files are right."""
    if isinstance(result, Rejected) or not files:
        return Report((result,))
    judged, skipped = [], []
    for file in files:
        try:
            judged.append(with_verdict(result, answers.text_of(file), file.path))
        except solver.PuzzleError as error:
            is_program = error.code == "not_text" and file.name.lower().endswith(".out")
            reason = f"it cannot be read as an answer. {error}"
            skipped.append(Skipped(file.path, reason, unchecked=not is_program))
    if judged:
        worst = min(judged, key=lambda each: (each.verdict == "correct", len(each.expected or ())))
        result = replace(worst, answer_files=tuple(each.answer_files[0] for each in judged))
    return Report((result,), tuple(skipped))


def with_verdict(result: Solved, text: str, name: str) -> Solved:
    said = answers.parse(text, result.puzzle)
    wrong = wrong_parts(said.values, result.parts) if said.is_clear else ()
    verdict: Verdict = "correct" if said.is_clear and not wrong else "wrong"
    files = (AnswerFile(name, verdict),)
    return replace(
        result, expected=said.values, verdict=verdict, wrong_parts=wrong, answer_files=files
    )


def wrong_parts(said: Sequence[str], right: Sequence[str]) -> tuple[int, ...]:
    """Gives the numbers of the parts that are answered wrongly. An empty value is no answer."""
    wrong = []
    for part, (value, answer) in enumerate(zip(said, right, strict=False), 1):
        if value and value.casefold() != answer.casefold():
            wrong.append(part)
    return tuple(wrong)


def without_verdict(result: Result) -> Result:
    """As it was before `compare`."""
    if isinstance(result, Rejected):
        return result
    return replace(result, expected=None, verdict=None, wrong_parts=(), answer_files=())


def source_of(file: File, upload: Source = _NOWHERE) -> Source:
    archive = file.archive or upload.name or None
    return Source(
        file.name, archive, upload.bucket, upload.key, upload.version_id, file.size or None
    )


def with_hash(source: Source, data: bytes) -> Source:
    return replace(source, size=len(data), sha256=hashlib.sha256(data).hexdigest())

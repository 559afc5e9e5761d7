"""One case to its result: solve the puzzle, and compare with the answer file."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

import solver
from solver.files import File
from solver.judging import answers
from solver.judging.judgement import Judgement, judge_answer
from solver.puzzles import registry, validation
from solver.results import (
    AnswerFile,
    Error,
    Rejected,
    Report,
    Result,
    Skipped,
    Solved,
    Source,
)

_NOWHERE = Source("")
_WORST_FIRST = ("wrong", "unchecked", "missing", "correct")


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
    form = registry.form_to_store(found.puzzle)
    notes = tuple(found.notes)
    return Solved(source, found.puzzle, found.answer, found.details, notes, answer_form=form)


def compare(result: Result, files: Sequence[File], required: Collection[int] = ()) -> Report:
    """Gives the result its verdict, which is `correct` only if all these files are right.

    Each file must give the `required` parts, and may leave out any other.
    """
    if isinstance(result, Rejected) or not files:
        return Report((result,))
    judged = []
    skipped = []
    for file in files:
        try:
            text = answers.text_of(file)
        except solver.PuzzleError as error:
            if error.code == "not_text" and answers.is_a_program(file):
                skipped.append(Skipped(file.path, answers.A_PROGRAM))
                continue
            found = Judgement("unchecked", reason=f"It cannot be read. {error}")
        else:
            found = _judgement(text, result, required)
        judged.append(_with_judgement(result, found, file.path))
    if judged:
        result = _combined(judged)
    return Report((result,), tuple(skipped))


def unchecked(result: Solved, files: Sequence[File], reason: str) -> Solved:
    """Gives the result as `compare` would, had it been unable to read these files."""
    found = Judgement("unchecked", reason=reason)
    return _combined([_with_judgement(result, found, file.path) for file in files])


def _judgement(text: str, result: Solved, required: Collection[int]) -> Judgement:
    form = result.form
    if form is None or validation.fault_in_pattern(form.value):
        reason = f"This version of puzzledrop cannot read answers to {result.puzzle} puzzles."
        return Judgement("unchecked", reason=reason)
    return judge_answer(text, form, result.parts, required)


def _with_judgement(result: Solved, found: Judgement, name: str) -> Solved:
    return replace(
        result,
        expected=found.said,
        verdict=found.verdict,
        wrong_parts=found.wrong_parts,
        missing_parts=found.missing_parts,
        reason=f"{name}: {found.reason}" if found.reason else None,
        answer_files=(AnswerFile(name, found.verdict),),
    )


def _combined(judged: list[Solved]) -> Solved:
    """Takes the verdict of the worst answer file, and lists them all."""

    def rank(result: Solved) -> tuple[int, int]:
        return _WORST_FIRST.index(result.grade), len(result.expected or ())

    answer_files = tuple(result.answer_files[0] for result in judged)
    reason = next((result.reason for result in judged if result.reason), None)
    return replace(min(judged, key=rank), answer_files=answer_files, reason=reason)


def without_verdict(result: Result) -> Result:
    """Gives the result as it was before `compare`."""
    result = replace(result, unpaired=())
    if isinstance(result, Rejected):
        return result
    return replace(
        result,
        expected=None,
        verdict=None,
        reason=None,
        wrong_parts=(),
        missing_parts=(),
        answer_files=(),
    )


def source_of(file: File, upload: Source = _NOWHERE) -> Source:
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

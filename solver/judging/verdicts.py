"""Gives a puzzle's result its verdict, from all that may answer it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

import solver
from solver.files import File
from solver.judging.answers import (
    A_PROGRAM,
    Judgement,
    answer_text,
    is_a_program,
    judge_answer,
    judge_whole_answer,
)
from solver.judging.pairing import Case, is_ans
from solver.puzzles import (
    bugs_as_errors,
    fault_in_pattern,
    isolated,
    read_puzzle_text,
    registry,
    showing_bugs,
)
from solver.results import AnswerFile, Rejected, Report, Result, Skipped, Solved

_ONLY_A_GUESS = "It differs from the answer, and may be another puzzle's. Name it like its input."
_WORST_FIRST = ("wrong", "unchecked", "missing", "correct")


def judge_case(result: Result, case: Case) -> Report:
    """Gives the puzzle's result its verdict. It is never `correct` beside an unpaired answer.

    If no parts are required, an `.ans` file among several is the answer key, and names them.
    """
    if isinstance(result, Rejected):
        return Report((replace(result, unpaired=case.unpaired),))
    required = [part for part in case.required if part <= len(result.parts)]
    if not required and len(case.answers) > 1:
        keys = [file for file in case.answers if is_ans(file.name)]
        required = parts_in_key(result, case.puzzle, keys)
    report = compare_answers(result, case.puzzle, case.answers, required)
    (judged,) = report.results
    assert isinstance(judged, Solved)

    if case.is_guess and judged.verdict == "wrong":  # a guess may confirm, and never condemn
        judged = as_unchecked(result, case.answers, _ONLY_A_GUESS)
    if case.unpaired:
        judged = _in_doubt(judged, case.unpaired)
    return replace(report, results=(judged,))


def parts_in_key(result: Result, puzzle: File, key_files: Iterable[File]) -> list[int]:
    """Gives the numbers of the parts that the answer key has. Only its right files count."""
    parts: set[int] = set()
    for file in key_files:
        (judged,) = compare_answers(result, puzzle, [file]).results
        if judged.verdict == "correct":
            parts.update(part for part, value in enumerate(judged.expected or (), 1) if value)
    return sorted(parts)


def _in_doubt(result: Solved, unpaired: tuple[str, ...]) -> Solved:
    result = replace(result, unpaired=unpaired)
    if result.verdict not in ("correct", "missing"):
        return result
    reason = f"{unpaired[0]}: It looks like an answer, but its name matches no one puzzle."
    return replace(result, verdict="unchecked", reason=reason)


def compare_answers(
    result: Result, puzzle: File, files: Sequence[File], required: Collection[int] = ()
) -> Report:
    """Gives the result its verdict, which is `correct` only if all these files are right.

    Each file must give the `required` parts, and may leave out any other.
    """
    if isinstance(result, Rejected) or not files:
        return Report((result,))
    judged = []
    skipped = []
    for file in files:
        try:
            found = _judge_file(file, result, puzzle, required)
        except solver.PuzzleError as error:
            if is_a_program(file):
                skipped.append(Skipped(file.path, A_PROGRAM))
                continue
            found = Judgement("unchecked", reason=f"It cannot be read. {error}")
        judged.append(_with_judgement(result, found, file.path))
    if judged:
        result = _combined(judged)
    return Report((result,), tuple(skipped))


def as_unchecked(result: Solved, files: Sequence[File], reason: str) -> Solved:
    """Gives the result as `compare_answers` would, had it been unable to read these files."""
    found = Judgement("unchecked", reason=reason)
    return _combined([_with_judgement(result, found, file.path) for file in files])


def _judge_file(file: File, result: Solved, puzzle: File, required: Collection[int]) -> Judgement:
    form = result.form
    if form is None or fault_in_pattern(form.value):
        reason = f"This version of puzzledrop cannot read answers to {result.puzzle} puzzles."
        return Judgement("unchecked", reason=reason)
    if result.answer_form and not form.parts:
        checker = partial(_ask_the_checker, result, puzzle)
        return judge_whole_answer(file, form, result.answer, checker)
    return judge_answer(answer_text(file), form, result.parts, required)


def _ask_the_checker(result: Solved, puzzle: File, theirs: str) -> bool:
    kind = registry.find(result.puzzle)
    if kind is None or kind.accepts is None:
        raise solver.NotOffered(f"The type {result.puzzle} is not installed here.")
    text = read_puzzle_text(puzzle.read_as_puzzle())
    with isolated(), showing_bugs(), bugs_as_errors(kind):
        return kind.accepts(text, result.answer, theirs)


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
    """Gives the result as it was before `judge_case`."""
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

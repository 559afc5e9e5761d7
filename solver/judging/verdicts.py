"""Gives a puzzle's result its verdict, from all that may answer it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import solver
from solver.files import File
from solver.judging.answers import A_PROGRAM, Judgement, answer_text, is_a_program, judge_answer
from solver.judging.pairing import Case, is_ans
from solver.puzzles import fault_in_pattern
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
        required = parts_in_key(result, [file for file in case.answers if is_ans(file.name)])
    report = compare_answers(result, case.answers, required)
    (judged,) = report.results
    assert isinstance(judged, Solved)

    if case.is_guess and judged.verdict == "wrong":  # a guess may confirm, and never condemn
        judged = as_unchecked(result, case.answers, _ONLY_A_GUESS)
    if case.unpaired:
        judged = _in_doubt(judged, case.unpaired)
    return replace(report, results=(judged,))


def parts_in_key(result: Result, key_files: Iterable[File]) -> list[int]:
    """Gives the numbers of the parts that the answer key has. Only its right files count."""
    parts: set[int] = set()
    for file in key_files:
        (judged,) = compare_answers(result, [file]).results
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
    result: Result, files: Sequence[File], required: Collection[int] = ()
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
            text = answer_text(file)
        except solver.PuzzleError as error:
            if error.code == "not_text" and is_a_program(file):
                skipped.append(Skipped(file.path, A_PROGRAM))
                continue
            found = Judgement("unchecked", reason=f"It cannot be read. {error}")
        else:
            found = _judgement(text, result, required)
        judged.append(_with_judgement(result, found, file.path))
    if judged:
        result = _combined(judged)
    return Report((result,), tuple(skipped))


def as_unchecked(result: Solved, files: Sequence[File], reason: str) -> Solved:
    """Gives the result as `compare` would, had it been unable to read these files."""
    found = Judgement("unchecked", reason=reason)
    return _combined([_with_judgement(result, found, file.path) for file in files])


def _judgement(text: str, result: Solved, required: Collection[int]) -> Judgement:
    form = result.form
    if form is None or fault_in_pattern(form.value):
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

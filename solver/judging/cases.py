"""A batch's puzzles, each with all that may answer it, and the verdicts that they get."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from solver.files import File
from solver.judging import roles, verdicts
from solver.results import Rejected, Report, Result, Skipped, Solved

_ONLY_A_GUESS = "It differs from the answer, and may be another puzzle's. Name it like its input."


@dataclass(frozen=True)
class Case:
    puzzle: File
    answers: tuple[File, ...] = ()
    unpaired: tuple[str, ...] = ()  # names the answers that fit no one puzzle, and may be its own
    is_guess: bool = False  # it has its one answer only because both are alone
    required: tuple[int, ...] = ()  # the parts that each answer must give


@dataclass(frozen=True)
class Batch:
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # below the root, by each file's path

    def name_of(self, path: str) -> str:
        return self.names.get(path, path)


def judge_case(result: Result, case: Case) -> Report:
    """Gives the puzzle's result its verdict. It is never `correct` beside an unpaired answer.

    If no parts are required, an `.ans` file among several is the answer key, and names them.
    """
    if isinstance(result, Rejected):
        return Report((replace(result, unpaired=case.unpaired),))
    required = [part for part in case.required if part <= len(result.parts)]
    if not required and len(case.answers) > 1:
        required = parts_in_key(result, [file for file in case.answers if roles.is_ans(file.name)])
    report = verdicts.compare(result, case.answers, required)
    (judged,) = report.results
    assert isinstance(judged, Solved)

    if case.is_guess and judged.verdict == "wrong":  # a guess may confirm, and never condemn
        judged = verdicts.unchecked(result, case.answers, _ONLY_A_GUESS)
    if case.unpaired:
        judged = _in_doubt(judged, case.unpaired)
    return replace(report, results=(judged,))


def parts_in_key(result: Result, key_files: Iterable[File]) -> list[int]:
    """Gives the numbers of the parts that the answer key has. Only its right files count."""
    parts: set[int] = set()
    for file in key_files:
        (judged,) = verdicts.compare(result, [file]).results
        if judged.verdict == "correct":
            parts.update(part for part, value in enumerate(judged.expected or (), 1) if value)
    return sorted(parts)


def _in_doubt(result: Solved, unpaired: tuple[str, ...]) -> Solved:
    result = replace(result, unpaired=unpaired)
    if result.verdict not in ("correct", "missing"):
        return result
    reason = f"{unpaired[0]}: It looks like an answer, but its name matches no one puzzle."
    return replace(result, verdict="unchecked", reason=reason)

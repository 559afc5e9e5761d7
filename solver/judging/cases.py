"""A puzzle with all that may answer it, and the verdict that they give together."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from solver.files import File
from solver.judging import roles, verdicts
from solver.results import Rejected, Report, Result, Solved


@dataclass(frozen=True)
class Case:
    puzzle: File
    answers: tuple[File, ...] = ()
    unpaired: tuple[str, ...] = ()  # names the answers that fit no one puzzle, and may be its own


def judge(result: Result, case: Case, required: Collection[int] = ()) -> Report:
    """Gives the puzzle's result its verdict. It is never `correct` beside an unpaired answer.

    If no parts are `required`, an `.ans` file among several is the answer key, and names them.
    """
    if isinstance(result, Rejected):
        return Report((replace(result, unpaired=case.unpaired),))
    required = [part for part in required if part <= len(result.parts)]
    if not required and len(case.answers) > 1:
        required = parts_in_key(result, [file for file in case.answers if roles.is_ans(file.name)])
    report = verdicts.compare(result, case.answers, required)
    (judged,) = report.results
    if isinstance(judged, Solved) and case.unpaired:
        return replace(report, results=(_in_doubt(judged, case.unpaired),))
    return report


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
    reason = f"{unpaired[0]}: It fits no one puzzle, and may be the answer to this one."
    return replace(result, verdict="unchecked", reason=reason)

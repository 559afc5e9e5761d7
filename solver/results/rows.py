"""A result as one row of text, for the terminal, the CSV, the report and the drop page."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from solver.results import Grade, Rejected, Result


@dataclass(frozen=True)
class Row:
    result: Result
    grade: Grade
    label: str
    puzzle: str = ""
    parts: tuple[str, ...] = ()
    answer: str = ""  # as many parts as the answer file has, or the error's code
    file_says: str = ""
    explanation: str = ""  # of its error or verdict
    details: str = ""


def row_of(result: Result) -> Row:
    label = f"{result.hand_in}: {result.source.path}" if result.hand_in else result.source.path
    if isinstance(result, Rejected):
        error = result.error
        code = error.code + (f", line {error.line}" if error.line else "")
        return Row(result, "rejected", label, answer=code, explanation=str(error))

    answer = " ".join(result.parts[: len(result.expected or ())]) or result.answer
    says = explanation = ""
    if result.verdict == "missing":
        explanation = "there is no usable answer file"
    elif result.verdict:
        says = " ".join(word or "-" for word in result.expected or ()) or "(nothing)"
        explanation = f"the file says {says}; the answer is {answer}"
    details = ", ".join(_details(result.details))
    return Row(
        result, result.grade, label, result.puzzle, result.parts, answer, says, explanation, details
    )


def is_failure(result: Result) -> bool:
    return result.grade not in ("solved", "correct")


def failures_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (not is_failure(result), result.hand_in or ""))


def _details(details: Mapping[str, Any]) -> Iterator[str]:
    for name, value in details.items():
        if isinstance(value, dict):
            value = f"({', '.join(_details(value))})"
        if value is not None:
            yield f"{name.replace('_', ' ')} {value}"

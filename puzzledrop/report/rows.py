"""A result as one row of text, for the terminal, the CSV, the report and the drop page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from puzzledrop.stack.drop_keys import readable
from solver.results import Grade, Rejected, Result, Solved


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
    remark: str = ""  # which parts and files are wrong, or which parts were answered
    details: str = ""


def row_of(result: Result) -> Row:
    path = readable(result.source.path)
    label = f"{result.hand_in}: {path}" if result.hand_in else path
    if isinstance(result, Rejected):
        error = result.error
        code = error.code + (f", line {error.line}" if error.line else "")
        return Row(result, "rejected", label, answer=code, explanation=str(error))

    answer = " ".join(result.parts[: len(result.expected or ())]) or result.answer
    says = explanation = remark = ""
    if result.verdict == "missing":
        explanation = "there is no usable answer file"
    elif result.verdict:
        says = " ".join(word or "-" for word in result.expected or ()) or "(nothing)"
        remark = _remark(result)
        explanation = f"the file says {says}; the answer is {answer}{remark and f' ({remark})'}"
    details = ", ".join(_details(result.details))
    return Row(
        result,
        result.grade,
        label,
        result.puzzle,
        result.parts,
        answer,
        says,
        explanation,
        remark,
        details,
    )


def _remark(result: Solved) -> str:
    given = [part for part, value in enumerate(result.expected or (), 1) if value]
    remarks = []
    if result.wrong_parts and len(result.parts) > 1:
        remarks.append(f"wrong in {_parts(result.wrong_parts)}")
    if (result.wrong_parts or result.verdict == "correct") and len(given) < len(result.parts):
        remarks.append(f"only {_parts(given)} of {len(result.parts)} answered")
    if len(result.answer_files) > 1:
        wrong = [file.name for file in result.answer_files if file.verdict == "wrong"]
        remarks += [f"{name} is wrong" for name in wrong[:3]] + ["and more"] * (len(wrong) > 3)
    return ", ".join(remarks)


def _parts(numbers: Sequence[int]) -> str:
    return f"part{'s' * (len(numbers) > 1)} {' and '.join(map(str, numbers))}"


def _details(details: Mapping[str, Any]) -> Iterator[str]:
    for name, value in details.items():
        if isinstance(value, dict):
            value = f"({', '.join(_details(value))})"
        if value is not None:
            yield f"{name.replace('_', ' ')} {value}"

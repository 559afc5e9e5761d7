"""Words a result as one row of text, for the terminal, the CSV, the report and the drop page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from puzzledrop.store.drop_keys import readable
from puzzledrop.text import named_parts
from solver.results import Grade, Rejected, Result, Solved

_MOST_WRONG_FILES_NAMED = 3
_LONGEST_ANSWER = 40


@dataclass(frozen=True, kw_only=True)
class Row:
    result: Result
    grade: Grade
    label: str
    puzzle: str = ""
    parts: tuple[str, ...] = ()
    answer: str = ""  # as many parts as the answer file has, or the error's code
    file_says: str = ""
    explanation: str = ""  # of its error or verdict
    remark: str = ""  # which parts and files are wrong, missing, unchecked or unpaired
    details: str = ""


def row_of(result: Result) -> Row:
    if isinstance(result, Rejected):
        return _rejected_row(result)
    return _solved_row(result)


def _rejected_row(result: Rejected) -> Row:
    error = result.error
    return Row(
        result=result,
        grade=result.grade,
        label=_label(result),
        answer=f"{error.code}, line {error.line}" if error.line else error.code,
        explanation=str(error),
        remark=", ".join(_remarks_on_unpaired(result)),
    )


def _solved_row(result: Solved) -> Row:
    parts = tuple(map(in_brief, result.parts))
    expected = tuple(map(in_brief, result.expected or ()))
    answer = " ".join(parts[: len(expected)]) or in_brief(result.answer)

    file_says = ""
    if expected or result.verdict == "wrong":
        file_says = " ".join(word or "-" for word in expected) or "(nothing)"
    remarks = _remarks_on_parts(result) + _remarks_on_files(result) + _remarks_on_unpaired(result)
    if result.reason:
        remarks.insert(0, result.reason.removesuffix("."))
    remark = ", ".join(remarks)

    if result.verdict == "unchecked":
        explanation = remark
    elif file_says:
        explanation = f"the file says {file_says}; the answer is {answer}"
        if remark:
            explanation += f" ({remark})"
    elif result.verdict == "missing":
        explanation = "there is no usable answer file"
    else:
        explanation = ""

    return Row(
        result=result,
        grade=result.grade,
        label=_label(result),
        puzzle=result.puzzle,
        parts=parts,
        answer=answer,
        file_says=file_says,
        explanation=explanation,
        remark=remark,
        details=_describe(result.details),
    )


def in_brief(answer: str) -> str:
    """Puts an answer on one short line. A longer one says how long it is."""
    start = " ".join(answer.strip()[: 2 * _LONGEST_ANSWER].split())
    if len(start) <= _LONGEST_ANSWER and len(answer.strip()) <= 2 * _LONGEST_ANSWER:
        return start
    lines = answer.strip().count("\n") + 1
    is_whole = not answer.endswith("…")  # of a file's long answer, only the start is stored
    length = f" ({lines:,} lines)" if lines > 1 and is_whole else ""
    return f"{start[:_LONGEST_ANSWER]}…{length}"


def _label(result: Result) -> str:
    path = readable(result.source.path)
    return f"{result.hand_in}: {path}" if result.hand_in else path


def _remarks_on_parts(result: Solved) -> list[str]:
    part_count = len(result.parts)
    answered = [part for part, word in enumerate(result.expected or (), 1) if word]
    is_clear_answer = bool(result.wrong_parts) or result.verdict == "correct"
    remarks = []
    if result.wrong_parts and part_count > 1:
        remarks.append(f"wrong in {named_parts(result.wrong_parts)}")
    if result.missing_parts:
        remarks.append(f"no answer to {named_parts(result.missing_parts)}")
    elif is_clear_answer and 0 < len(answered) < part_count:
        remarks.append(f"only {named_parts(answered)} of {part_count} answered")
    return remarks


def _remarks_on_files(result: Solved) -> list[str]:
    """Names the wrong answer files, if the puzzle has several."""
    if len(result.answer_files) <= 1:
        return []
    wrong = [file.name for file in result.answer_files if file.verdict == "wrong"]
    remarks = [f"{name} is wrong" for name in wrong[:_MOST_WRONG_FILES_NAMED]]
    if len(wrong) > _MOST_WRONG_FILES_NAMED:
        remarks.append("and more")
    return remarks


def _remarks_on_unpaired(result: Result) -> list[str]:
    """Names the unpaired answers, but for one that the result's reason names already."""
    reason = result.reason if isinstance(result, Solved) else None
    names = [name for name in result.unpaired if not (reason or "").startswith(f"{name}: ")]
    return [f"{readable(name)} is unpaired" for name in names]


def _describe(details: Mapping[str, Any]) -> str:
    """Gives, for example, "steps 4, end (row 1, column 2)"."""
    phrases = []
    for name, value in details.items():
        label = name.replace("_", " ")
        if isinstance(value, dict):
            phrases.append(f"{label} ({_describe(value)})")
        elif value is not None:
            phrases.append(f"{label} {value}")
    return ", ".join(phrases)

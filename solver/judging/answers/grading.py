"""The verdict on an answer. `correct` and `wrong` are given only when they are certain."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from solver.judging.answers import reading
from solver.judging.answers.lines import Form, is_a_value, values_in
from solver.judging.answers.reading import Answer, Unclear
from solver.puzzles import AnswerForm
from solver.results import Verdict

NO_ANSWER_FORM = "Answers to this puzzle cannot be checked, as they do not fit its type's `value`."

_LONGEST_QUOTE = 60
_NUMBER = re.compile(r"(?P<sign>-?)(?:0(?=[0-9]))*+(?P<whole>[0-9]++)(?:\.(?P<fraction>[0-9]+))?")
_LEADING_ZERO = re.compile(r"0[0-9]")
_REAL = re.compile(r"[-+]?(?:[0-9]{1,400}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,. '](?=\d{3}(?!\d))")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LEADING_NUMBER = re.compile(r"(?m)^ *[(\[]?([1-9])[)\] ,;.]+(?=\d)")
_FRACTION_ALONE = re.compile(r"(?m)^ *\d+\.\d*[1-9]\d* *$")
_SURELY_A_PART = re.compile(r"(?i)\W*part(?![a-z])")


class _Rereading(NamedTuple):
    mark: re.Pattern[str]
    meaning: str  # what takes the mark's place
    why: str  # completes a sentence about the line that has the mark


_REREADINGS = (
    _Rereading(_THOUSANDS_MARK, "", "may hold one number with a separator in it"),
    _Rereading(_DECIMAL_COMMA, ".", "may hold one number with a separator in it"),
    _Rereading(_LEADING_NUMBER, r"\1: ", "may start with a part's number"),
    _Rereading(_FRACTION_ALONE, "", "may be a running time"),
)


class Judgement(NamedTuple):
    verdict: Verdict
    said: tuple[str, ...] = ()  # by part, with "" for a part that is left out
    wrong_parts: tuple[int, ...] = ()
    missing_parts: tuple[int, ...] = ()  # those that are required, and left out
    reason: str | None = None  # why it is unchecked, or where a whole answer is wrong


def judge_answer(
    text: str, form: AnswerForm, right: Sequence[str], required: Collection[int] = ()
) -> Judgement:
    """`text` is from `answers.plain`, and `right` has the value of each part."""
    if not can_be_checked(form, right):
        return Judgement("unchecked", reason=NO_ANSWER_FORM)
    answer = reading.read_answer(text, form.value, len(right))
    if isinstance(answer, Unclear):
        return _unchecked(answer, form)

    said = _by_part(answer, right, required)
    wrong = wrong_parts(said, right, form.tolerance)
    given = {part for part, value in enumerate(said, 1) if value}
    missing = tuple(sorted(set(required) - given))
    if wrong:
        doubt = _doubt_of_wrong(text, answer, wrong, form, right)
        return _unchecked(doubt, form) if doubt else Judgement("wrong", said, wrong, missing)
    if not said:
        return Judgement("wrong", missing_parts=missing)
    doubt = _doubt_of_right(answer, form)
    if doubt:
        return _unchecked(doubt, form)
    return Judgement("missing" if missing else "correct", said, missing_parts=missing)


def can_be_checked(form: AnswerForm, right: Sequence[str]) -> bool:
    """Says whether the right answer itself could be read from an answer file."""
    return all(is_a_value(value, form.value) for value in right)


def wrong_parts(
    said: Sequence[str], right: Sequence[str], tolerance: float | None = None
) -> tuple[int, ...]:
    """Gives the numbers of the parts that are answered wrongly. An empty value is no answer."""
    wrong = []
    for part, (value, answer) in enumerate(zip(said, right, strict=False), 1):
        if value and not is_same(value, answer, tolerance):
            wrong.append(part)
    return tuple(wrong)


def is_same(value: str, answer: str, tolerance: float | None = None) -> bool:
    """Letter case makes no difference, and `0238` and `238.0` are both 238.

    An answer such as `0101` is a string of digits, and no number.
    """
    if _LEADING_ZERO.match(answer):
        return value.casefold() == answer.casefold()
    return _normal_form(value) == _normal_form(answer) or is_within(value, answer, tolerance)


def is_within(value: str, answer: str, tolerance: float | None) -> bool:
    """Says whether both are numbers, with at most this absolute or relative error."""
    if tolerance is None or not (_REAL.fullmatch(value) and _REAL.fullmatch(answer)):
        return False
    error = abs(Decimal(value) - Decimal(answer))
    return error <= Decimal(str(tolerance)) * max(abs(Decimal(answer)), Decimal(1))


def describe_value(form: AnswerForm) -> str:
    """Says what one answer of this type looks like."""
    if re.fullmatch(r"[\w|]+", form.value):
        return f"one of {form.value.replace('|', ', ')}"
    return "a number" if re.fullmatch(form.value, "238") else "the answer"


def _normal_form(value: str) -> str:
    digits = re.sub(r"\d", lambda digit: str(int(digit[0])), value)  # of any script
    number = _NUMBER.fullmatch(digits)
    if not number:
        return value.casefold()
    size = f"{number['whole']}.{number['fraction'] or ''}".rstrip("0")
    return size if size == "0." else number["sign"] + size


def _by_part(answer: Answer, right: Sequence[str], required: Collection[int]) -> tuple[str, ...]:
    """If only one part is asked for, a lone value is that part's, unless it is plainly part 1."""
    if len(required) != 1 or not answer.is_one_unnumbered_value:
        return answer.values
    (part,) = required
    (value,) = answer.values
    if part > len(right) or (is_same(value, right[0]) and not is_same(value, right[part - 1])):
        return answer.values
    return ("",) * (part - 1) + (value,)


def _doubt_of_right(answer: Answer, form: AnswerForm) -> Unclear | None:
    """Finds a line that answers a part anew, as `Part 1: 239 (corrected)` does."""
    for numbered in answer.lines:
        label = re.escape(numbered.label.rstrip(" :="))
        again = re.compile(rf"(?i){label} *[:=] *(?P<value>{form.value})")
        for line in answer.passed_over:
            found = again.match(line.text)
            if found and not is_same(found["value"], numbered.values[0]):
                return Unclear(line.text, f"gives part {numbered.parts[0]} a second value")
    return None


def _doubt_of_wrong(
    text: str, answer: Answer, wrong: Sequence[int], form: AnswerForm, right: Sequence[str]
) -> Unclear | None:
    """Finds another fair reading under which the answer might be right."""
    for line in answer.passed_over:
        values = values_in(line.text, form.value)
        if any(is_same(value, right[part - 1]) for value in values for part in wrong):
            return Unclear(line.text, "may be the real answer")

    first = answer.lines[0]
    is_alone = len(answer.lines) == len(first.values) == 1
    names_no_part = first.form is Form.BARE or (is_alone and not _SURELY_A_PART.match(first.label))
    given = [value for value in answer.values if value]
    if names_no_part and _are_among(given, right):
        return Unclear(first.text, "may be meant for another part")

    part_1 = next((line for line in answer.lines if 1 in line.parts), first)
    is_worded_otherwise = reading.first_word(first) != reading.first_word(part_1)
    if is_worded_otherwise and set(wrong) <= set(first.parts):
        return Unclear(first.text, "may be a title")

    for doubt, other in other_readings(text, answer, form.value, len(right)):
        if _may_be_right(other, right):
            return doubt
    return None


def other_readings(
    text: str, answer: Answer, value: str, parts: int
) -> Iterator[tuple[Unclear, Answer]]:
    """Yields what else the text may say, as `1.248` may say 1248, each with why."""
    for mark, meaning, why in _REREADINGS:
        marked = [line for line in answer.lines if mark.search(line.text)]
        if not marked:
            continue
        other = reading.read_answer(mark.sub(meaning, text), value, parts)
        if isinstance(other, Answer) and other.values:
            yield Unclear(marked[0].text, why), other


def _may_be_right(answer: Answer, right: Sequence[str]) -> bool:
    if answer.lines[0].form is Form.NUMBERED:
        return not wrong_parts(answer.values, right)
    return _are_among(answer.values, right)


def _are_among(values: Sequence[str], right: Sequence[str]) -> bool:
    """Says whether they are the right answers in order, with some parts left out."""
    later_parts = iter(right)
    return all(any(is_same(value, answer) for answer in later_parts) for value in values)


def _unchecked(unclear: Unclear, form: AnswerForm) -> Judgement:
    quote = unclear.line[:_LONGEST_QUOTE]
    if len(unclear.line) > _LONGEST_QUOTE:
        quote += "..."
    if len(form.part_numbers) > 1:
        advice = f'Write a line such as "Part 1: VALUE" for each part, with {describe_value(form)}.'
    else:
        advice = f"Write {describe_value(form)}, and nothing else."
    return Judgement("unchecked", reason=f'The line "{quote}" {unclear.why}. {advice}')

"""Compares an answer of any length with the right one, token by token, as contests' judges do."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest

from solver import NotOffered, PuzzleError
from solver.files import File, limits
from solver.judging.answers.grading import Judgement, can_be_checked, is_within, judge_answer
from solver.judging.answers.reading import is_one_plain_answer, plain_answer
from solver.puzzles import AnswerForm
from solver.reading import decode_text, without_surrogates

_TOKEN = re.compile(r"\S+")
_LONGEST_QUOTE = 40


def judge_whole_answer(
    file: File, form: AnswerForm, right: str, checker: Callable[[str], bool]
) -> Judgement:
    """Judges the one answer of a type with no parts. Raises PuzzleError if it cannot be read."""
    text = without_surrogates(decode_text(whole_answer(file), limits.MAX_WHOLE_ANSWER_BYTES))
    said = (_start_of(text),) if text.strip() else ()
    difference = _first_difference(text, right, form.tolerance, ignore_case=not form.has_checker)
    if not difference:
        return Judgement("correct", said)
    worded = _as_one_value(text, form, right.strip())
    if worded:
        return worded

    if form.has_checker:
        try:
            if checker(text):
                return Judgement("correct", said)
        except (NotOffered, PuzzleError) as error:
            reason = f"It differs from the solver's answer, and the checker could not run. {error}"
            return Judgement("unchecked", reason=reason)
    return Judgement("wrong", said, wrong_parts=(1,) if said else (), reason=difference)


def _as_one_value(text: str, form: AnswerForm, right: str) -> Judgement | None:
    """`7.0` and `Answer: 7` are the answer 7. `Case 1: 7` may be, but has tokens of its own."""
    if form.has_checker or len(text) > limits.MAX_ANSWER_BYTES or not can_be_checked(form, [right]):
        return None
    plain = plain_answer(text)
    found = judge_answer(plain, form, [right])
    if found.verdict != "correct":
        return None
    if is_one_plain_answer(plain):
        return found
    return Judgement("unchecked", reason="It has the right value, but more besides.")


def whole_answer(file: File) -> bytes:
    limit = limits.MAX_WHOLE_ANSWER_BYTES
    if file.size > limit:
        raise PuzzleError("too_large", f"It is over the limit of {limit >> 20} MiB for an answer.")
    return file.read()


def _start_of(text: str) -> str:
    """A result need not hold a long answer twice."""
    start = text.strip()[: limits.MAX_ANSWER_BYTES + 1]
    return start if len(start) <= limits.MAX_ANSWER_BYTES else f"{start[:-1]}…"


def _first_difference(
    theirs: str, ours: str, tolerance: float | None, ignore_case: bool
) -> str | None:
    """Gives a sentence on the first line that differs. White space makes no difference."""
    if theirs.strip() == ours.strip():
        return None
    for index, (token, answer) in enumerate(zip_longest(_tokens(theirs), _tokens(ours))):
        if token is None:
            return f"It ends before line {_line_of(ours, index):,} of the answer, {_quote(answer)}."
        if answer is None:
            return f"Line {_line_of(theirs, index):,} has {_quote(token)}, past the answer's end."
        if token == answer or (ignore_case and token.lower() == answer.lower()):
            continue
        if not is_within(token, answer, tolerance):
            line = _line_of(theirs, index)
            return f"Line {line:,} has {_quote(token)}, where the answer has {_quote(answer)}."
    return None


def _tokens(text: str) -> Iterator[str]:
    """Goes one by one, as a list of millions would take far more memory than the text."""
    return (found[0] for found in _TOKEN.finditer(text))


def _line_of(text: str, index: int) -> int:
    """Gives the line of the token that has this index."""
    token = next(islice(_TOKEN.finditer(text), index, None))
    return text.count("\n", 0, token.start()) + 1


def _quote(token: str) -> str:
    return f'"{token[:_LONGEST_QUOTE]}..."' if len(token) > _LONGEST_QUOTE else f'"{token}"'

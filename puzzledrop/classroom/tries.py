"""A pupil's try: what they typed, its verdict, and the record in which both are stored."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from puzzledrop.classroom.stored_json import structure
from puzzledrop.text import clipped, counted
from solver import PuzzleError
from solver.judging import (
    Answer,
    Unclear,
    describe_value,
    is_same,
    other_readings,
    plain_answer,
    read_answer,
)
from solver.puzzles import registry


@dataclass(frozen=True)
class Try:
    """This is stored, so it may only gain fields. It holds no answer but the pupil's own."""

    at: float
    said: tuple[str, ...]  # by part, with one value for each case, or "" if it was left out
    right: tuple[int, ...]  # the numbers of the parts that are right

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(part for part, text in enumerate(self.said, 1) if text)

    def verdict(self, part: int) -> str:
        return "correct" if part in self.right else "wrong"


def judge_try(
    at: float, said: Sequence[str], right_answers: Sequence[str], tolerance: float | None = None
) -> Try:
    """A part is right only if it is right in every case."""
    right = []
    for part, text in enumerate(said, 1):
        if text and not wrong_cases(text, right_answers[part - 1], tolerance):
            right.append(part)
    return Try(at, tuple(said), tuple(right))


def wrong_cases(said: str, right: str, tolerance: float | None = None) -> list[int]:
    """Compares two texts of one part, and gives the numbers of the cases in which they differ."""
    pairs = enumerate(zip(said.split(), right.split(), strict=True), 1)
    return [case for case, (value, answer) in pairs if not is_same(value, answer, tolerance)]


def encode(history: Sequence[Try]) -> str:
    return json.dumps({"tries": [asdict(each) for each in history]})


def decode(body: bytes | None, right_answers: Callable[[], Sequence[str]]) -> list[Try]:
    """Release 0.3.0 stored a try before it was judged, with empty `answers`. It is judged here."""
    if not body:
        return []
    history = []
    for fields in json.loads(body)["tries"]:
        if fields.get("answers") == []:
            history.append(judge_try(fields["at"], fields["said"], right_answers()))
        else:
            history.append(structure(fields, Try))
    return history


def tidied(puzzle: str, part: int, typed: str, right_answers: Callable[[], Sequence[str]]) -> str:
    """Gives the values in one part's box. A slip raises PuzzleError, and so costs no try."""
    kind = registry.named(puzzle)
    wanted = kind.cases_in_an_exercise
    # In a box for several cases, it is the cases that may be numbered.
    places = wanted if wanted > 1 else len(kind.part_numbers)
    text = plain_answer(typed)
    answer = read_answer(text, kind.value, places)
    if isinstance(answer, Answer):
        answer = _doubt_of(text, answer, kind.value, places, lambda: right_answers()[part - 1])
    count = counted(wanted, "value", "values")
    if isinstance(answer, Unclear):
        quote = clipped(answer.line, 40)
        form = f"It takes {count}, and a value is {describe_value(kind.answer_form)}."
        raise PuzzleError("malformed", f"In part {part}, “{quote}” {answer.why}. {form}")

    values = [value.lower() for value in answer.values if value]
    if values and len(values) != wanted:
        raise PuzzleError("malformed", f"Part {part} takes {count}, and you gave {len(values)}.")
    if wanted == 1 and values and not answer.is_one_unnumbered_value and len(answer.values) != part:
        raise PuzzleError("malformed", f"The box of part {part} holds part {len(answer.values)}.")
    return " ".join(values)


def _doubt_of(
    text: str, answer: Answer, value: str, places: int, right: Callable[[], str]
) -> Answer | Unclear:
    """Where the answer is a whole number, `1.248` may be 1248.

    A file is in doubt only if that other reading is right. Here, that would let guesses go free.
    """
    given = len(list(filter(None, answer.values)))
    for doubt, other in other_readings(text, answer, value, places):
        fits_the_box = len(list(filter(None, other.values))) == given
        if fits_the_box and "." in "".join(answer.values) and "." not in right():
            return doubt
    return answer

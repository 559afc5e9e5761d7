"""A pupil's try: from what they typed to an archive for the solver, and to its verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzledrop.batch import zipping
from puzzledrop.text import clipped
from solver import PuzzleError
from solver.judging import answers
from solver.judging.answers import Unclear
from solver.judging.judgement import describe_value
from solver.puzzles import registry
from solver.results import Archive, Document, Solved


@dataclass(frozen=True)
class Try:
    """This is stored, so it may only gain fields. A part's text has one value for each case."""

    at: float
    said: Sequence[str]  # by part, with "" for a part that was left out
    sent_at: float  # when it was last uploaded
    answers: Sequence[str] = ()  # the right ones, once it is judged. Never for the pupil
    right: Sequence[int] = ()  # the numbers of the parts that are right

    @property
    def parts(self) -> list[int]:
        return [part for part, text in enumerate(self.said, 1) if text]

    def verdict(self, part: int) -> str:
        if part in self.right:
            return "correct"
        return "wrong" if self.answers else "waiting"

    def judged(self, document: Document | None) -> "Try":
        """Gives this try with the solver's verdicts. A part must be right in every case."""
        if not isinstance(document, Archive):
            return self
        cases = [member for member in document.members if isinstance(member, Solved)]
        if not cases:
            return self
        right = []
        for part in self.parts:
            if all(case.verdict_on(part) == "correct" for case in cases):
                right.append(part)
        values_by_part = zip(*(case.parts for case in cases), strict=True)
        right_values = [" ".join(values) for values in values_by_part]
        return replace(self, answers=right_values, right=right)


def is_waiting(history: Sequence[Try]) -> bool:
    """Says whether the last try has yet to be judged."""
    return bool(history) and not history[-1].answers


def encode(history: Sequence[Try]) -> str:
    return json.dumps({"tries": list(map(vars, history))})


def decode(body: bytes | None) -> list[Try]:
    return [Try(**fields) for fields in json.loads(body)["tries"]] if body else []


def tidied(puzzle: str, part: int, typed: str) -> str:
    """Gives the values in one part's box. A slip raises PuzzleError, and so costs no try."""
    kind = registry.named(puzzle)
    wanted = kind.cases_in_an_exercise
    # In a box for several cases, it is the cases that may be numbered.
    places = wanted if wanted > 1 else len(kind.part_numbers)
    answer = answers.read(answers.plain(typed), kind.value, places)
    count = "1 value" if wanted == 1 else f"{wanted} values"
    if isinstance(answer, Unclear):
        quote = clipped(answer.line, 40)
        form = f"It takes {count}, and a value is {describe_value(kind)}."
        raise PuzzleError("malformed", f"In part {part}, “{quote}” {answer.why}. {form}")

    values = [value.lower() for value in answer.values if value]
    if values and len(values) != wanted:
        raise PuzzleError("malformed", f"Part {part} takes {count}, and you gave {len(values)}.")
    if wanted == 1 and values and not answer.is_one_unnumbered_value and len(answer.values) != part:
        raise PuzzleError("malformed", f"The box of part {part} holds part {len(answer.values)}.")
    return " ".join(values)


def as_archive(puzzles: Sequence[str], said: Sequence[str] = ()) -> bytes:
    """Packs the puzzles, and an answer file for each if anything is said."""
    files = {f"{case:02}.in": text.encode() for case, text in enumerate(puzzles, 1)}
    if said:
        for index in range(len(puzzles)):
            files[f"{index + 1:02}.ans"] = _answer_file(said, index)
    return zipping.pack(files)


def _answer_file(said: Sequence[str], index: int) -> bytes:
    lines = [f"Part {part}: {text.split()[index]}\n" for part, text in enumerate(said, 1) if text]
    return "".join(lines).encode()

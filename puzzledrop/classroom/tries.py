"""A pupil's try: from what they typed to an archive for the solver, and to its verdict."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzledrop.batch import zipping
from puzzledrop.text import clipped
from solver import PuzzleError
from solver.puzzles import registry
from solver.reading import characters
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
        return "correct" if part in self.right else "wrong" if self.answers else "waiting"

    def judged(self, document: Document | None) -> "Try":
        members = document.members if isinstance(document, Archive) else ()
        results = [each for each in members if isinstance(each, Solved)]
        right = set(self.parts)
        for each in results:
            right -= set(each.wrong_parts or (() if each.verdict == "correct" else self.parts))
        answers = [" ".join(values) for values in zip(*(r.parts for r in results), strict=True)]
        return replace(self, answers=answers, right=sorted(right)) if results else self


def encode(history: Sequence[Try]) -> str:
    return json.dumps({"tries": list(map(vars, history))})


def decode(body: bytes | None) -> list[Try]:
    return [Try(**fields) for fields in json.loads(body)["tries"]] if body else []


def tidied(puzzle: str, part: int, typed: str) -> str:
    """Raises PuzzleError for what cannot be an answer, so that a slip costs no try."""
    kind, values = registry.named(puzzle), re.findall(r"[^\s,;]+", characters.plain(typed).lower())
    for value in values:
        if len(value) > 20 or not re.fullmatch(kind.value, value, re.ASCII):
            words = re.fullmatch(r"[a-z|]+", kind.value)
            allowed = f"one of {kind.value.replace('|', ', ')}" if words else "a number"
            raise PuzzleError(
                "malformed", f"In part {part}, “{clipped(value, 40)}” is not {allowed}."
            )
    if len(values) not in (0, wanted := kind.cases_in_an_exercise):
        count = f"{wanted} value{'s' * (wanted > 1)}, and you gave {len(values)}"
        raise PuzzleError("malformed", f"Part {part} takes {count}.")
    return " ".join(values)


def as_archive(puzzles: Sequence[str], said: Sequence[str] = ()) -> bytes:
    """The puzzles, and an answer file for each if anything is said."""
    files = {f"{case:02}.in": text.encode() for case, text in enumerate(puzzles, 1)}
    for case in range(len(puzzles) if said else 0):
        lines = (f"Part {n}: {text.split()[case]}\n" for n, text in enumerate(said, 1) if text)
        files[f"{case + 1:02}.ans"] = "".join(lines).encode()
    return zipping.pack(files)

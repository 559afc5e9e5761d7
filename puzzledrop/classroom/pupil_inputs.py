"""A pupil's own input: one puzzle, or several that are judged together."""

import json
import secrets
from dataclasses import dataclass

from puzzledrop.classroom.stored_json import structure
from puzzledrop.pictures import require_feature
from puzzledrop.practice import GeneratedCase, random_case
from solver.model import BrokenFeature
from solver.puzzles import registry


@dataclass(frozen=True)
class PupilInput:
    """The text is stored and not its seed, so that no upgrade can change it."""

    cases: tuple[str, ...]

    @classmethod
    def new(cls, puzzle: str) -> "PupilInput":
        """Raises NotOffered unless the type makes inputs whose answers can be checked."""
        kind = registry.named(puzzle)
        require_feature(kind.random_case, "exercises", puzzle)
        seed = secrets.randbits(128)
        numbers = range(kind.cases_in_an_exercise)
        cases = [random_case(puzzle, seed, number) for number in numbers]
        for case in cases:
            case.parts_to_check()
        try:
            return cls(tuple(case.puzzle.decode() for case in cases))
        except UnicodeDecodeError:
            raise BrokenFeature(f"The `random_case` of {puzzle} must give UTF-8.") from None

    @classmethod
    def decode(cls, body: bytes) -> "PupilInput":
        return structure({"cases": json.loads(body)}, cls)

    def encode(self) -> bytes:
        return json.dumps(self.cases).encode()

    def answers(self, puzzle: str) -> tuple[str, ...]:
        """Solves it, and gives each part's text, which has one value for each case."""
        parts_by_case = [GeneratedCase("", case.encode(), puzzle).parts() for case in self.cases]
        return tuple(" ".join(values) for values in zip(*parts_by_case, strict=True))

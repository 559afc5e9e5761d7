"""A pupil's own input: one puzzle, or several that are judged together."""

import json
import secrets
from dataclasses import dataclass

from puzzledrop.practice import generated
from puzzledrop.practice.generated import Generated
from solver.puzzles import registry


@dataclass(frozen=True)
class PupilInput:
    """The text is stored and not its seed, so that no upgrade can change it."""

    cases: tuple[str, ...]

    @classmethod
    def new(cls, puzzle: str) -> "PupilInput":
        seed = secrets.randbits(128)
        count = registry.named(puzzle).cases_in_an_exercise
        cases = [generated.random_case(puzzle, seed, number) for number in range(count)]
        return cls(tuple(case.puzzle.decode() for case in cases))

    @classmethod
    def decode(cls, body: bytes) -> "PupilInput":
        return cls(tuple(json.loads(body)))

    def encode(self) -> bytes:
        return json.dumps(self.cases).encode()

    def answers(self) -> tuple[str, ...]:
        """Solves it, and gives each part's text, which has one value for each case."""
        parts_by_case = [Generated("", case.encode()).parts() for case in self.cases]
        return tuple(" ".join(values) for values in zip(*parts_by_case, strict=True))

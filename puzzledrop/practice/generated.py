"""Generated inputs to try a solution on."""

from dataclasses import dataclass

from puzzledrop.practice.features import offered
from solver.puzzles import detection, registry
from solver.puzzles.rng import Rng


@dataclass(frozen=True)
class Generated:
    name: str
    puzzle: bytes

    def answer(self) -> bytes:
        """One part a line."""
        found = detection.solve(self.puzzle)
        parts = registry.parts_of(found.puzzle, found.answer, found.details)
        return "".join(f"{part}\n" for part in parts).encode()


def hard_cases(puzzle: str, seed: int) -> list[Generated]:
    generate = offered(registry.named(puzzle).hard_cases, "hard cases", puzzle)
    return [Generated(name, data) for name, data in generate(Rng(f"{puzzle} {seed}"))]


def random_name(puzzle: str, seed: int, number: int) -> str:
    return f"{puzzle}-{seed}-{number:05}"


def random_case(puzzle: str, seed: int, number: int) -> Generated:
    """Each is seeded by its name, so it does not depend on how many are made."""
    name = random_name(puzzle, seed, number)
    generate = offered(registry.named(puzzle).random_case, "random cases", puzzle)
    return Generated(name, generate(Rng(name)))

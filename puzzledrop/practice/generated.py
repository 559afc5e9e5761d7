"""Generated inputs to try a solution on."""

from dataclasses import dataclass

from puzzledrop.practice.features import offered
from solver.puzzles import detection, registry
from solver.puzzles.rng import Rng


@dataclass(frozen=True)
class Generated:
    name: str
    puzzle: bytes

    def parts(self) -> tuple[str, ...]:
        """Solves the puzzle, and gives the answer to each part."""
        solution = detection.solve(self.puzzle)
        return registry.parts_of(solution.puzzle, solution.answer, solution.details)

    def answer(self) -> bytes:
        """Gives the answer file, which has one part on each line."""
        return "".join(f"{part}\n" for part in self.parts()).encode()


def hard_cases(puzzle: str, seed: int) -> list[Generated]:
    generate = offered(registry.named(puzzle).hard_cases, "hard cases", puzzle)
    rng = Rng(f"{puzzle} {seed}")
    return [Generated(name, data) for name, data in generate(rng)]


def random_name(puzzle: str, seed: int, number: int) -> str:
    return f"{puzzle}-{seed}-{number:05}"


def random_case(puzzle: str, seed: int, number: int) -> Generated:
    """Each is seeded by its name, so it does not depend on how many are made."""
    name = random_name(puzzle, seed, number)
    generate = offered(registry.named(puzzle).random_case, "random cases", puzzle)
    return Generated(name, generate(Rng(name)))

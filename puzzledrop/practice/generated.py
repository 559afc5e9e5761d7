"""Generated inputs to try a solution on."""

from dataclasses import dataclass

from puzzledrop.pictures import require_feature
from puzzledrop.text import clipped
from solver.judging import NO_ANSWER_FORM, can_be_checked
from solver.model import BrokenFeature, NotOffered, PuzzleError, Solution
from solver.puzzles import Rng, registry, solve

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class GeneratedCase:
    name: str
    puzzle: bytes
    type_name: str | None = None  # without one, it is detected

    def parts(self) -> tuple[str, ...]:
        """Solves the puzzle, and gives the answer to each part."""
        solution = self._solution()
        return registry.parts_of(solution.puzzle, solution.answer, solution.details)

    def parts_to_check(self) -> tuple[str, ...]:
        """Gives the parts, or raises NotOffered if no answer could ever be found right."""
        solution = self._solution()
        form = registry.named(solution.puzzle).answer_form
        parts = form.parts_of(solution.answer, solution.details)
        if not can_be_checked(form, parts):
            answer = clipped(" ".join(parts), _LONGEST_QUOTE)
            raise NotOffered(f'{NO_ANSWER_FORM} The answer "{answer}" does not match {form.value}.')
        if form.has_checker:
            finding = f"A {solution.puzzle} has several right answers"
            raise NotOffered(f"{finding}, so only `solve` and `submit` can check one.")
        return parts

    def _solution(self) -> Solution:
        try:
            return solve(self.puzzle, self.type_name)
        except PuzzleError as error:
            finding = f"The type {self.type_name} cannot solve its own case {self.name}"
            raise BrokenFeature(f"{finding}: {error}") from error

    def answer(self) -> bytes:
        """Gives the answer file, which has one part on each line."""
        return "".join(f"{part}\n" for part in self.parts()).encode()


def hard_cases(puzzle: str, seed: int) -> list[GeneratedCase]:
    generate = require_feature(registry.named(puzzle).hard_cases, "hard cases", puzzle)
    rng = Rng(f"{puzzle} {seed}")
    return [GeneratedCase(name, data, puzzle) for name, data in generate(rng)]


def random_name(puzzle: str, seed: int, number: int) -> str:
    return f"{puzzle}-{seed}-{number:05}"


def random_case(puzzle: str, seed: int, number: int) -> GeneratedCase:
    """Each is seeded by its name, so it does not depend on how many are made."""
    name = random_name(puzzle, seed, number)
    generate = require_feature(registry.named(puzzle).random_case, "random cases", puzzle)
    return GeneratedCase(name, generate(Rng(name)), puzzle)

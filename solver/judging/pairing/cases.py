"""A batch once it is paired: its puzzles, each with all that may answer it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from solver.files import File
from solver.results import Skipped


@dataclass(frozen=True)
class Case:
    puzzle: File
    answers: tuple[File, ...] = ()
    unpaired: tuple[str, ...] = ()  # names the answers that fit no one puzzle, and may be its own
    is_guess: bool = False  # it has its one answer only because both are alone
    required: tuple[int, ...] = ()  # the parts that each answer must give


@dataclass(frozen=True)
class Batch:
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # below the root, by each file's path

    def name_of(self, path: str) -> str:
        return self.names.get(path, path)

"""A batch once it is paired: its puzzles, each with all that may answer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from solver.files import File, folders_around
from solver.puzzles import TypeChoice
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

    def with_types(self, named: str | None, path_of: Callable[[File], str]) -> "Batch":
        """Tells each puzzle which type was named for it, and which folders it lies in."""
        cases = []
        for case in self.cases:
            own = case.puzzle.choice
            folders = folders_around(path_of(case.puzzle)) + own.folders
            choice = TypeChoice(named or own.named, folders)
            cases.append(replace(case, puzzle=replace(case.puzzle, choice=choice)))
        return replace(self, cases=tuple(cases))

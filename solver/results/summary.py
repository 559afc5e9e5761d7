"""The counts of a batch. Whatever shows or stores them takes them from here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Summary:
    solved: int = 0  # with or without a verdict
    rejected: int = 0
    correct: int = 0
    wrong: int = 0
    missing: int = 0
    unchecked: int = 0  # results with that verdict, and unused files that may hold a wrong answer
    skipped: int = 0  # the other files that were not used
    unchecked_members: int = 0  # the results among the unchecked

    @classmethod
    def of_stored(cls, stored: Mapping[str, int]) -> "Summary":
        """Reads the `summary` of an archive's document."""
        counts = cls(**{name: stored.get(name, 0) for name in vars(cls())})
        return replace(counts, skipped=counts.skipped - counts.unchecked_files)

    def as_stored(self) -> dict[str, int]:
        """Gives the `summary` of an archive's document, whose `skipped` counts its whole list."""
        stored = self.by_name() | {"skipped": self.unused}
        if self.unchecked_members:
            stored["unchecked_members"] = self.unchecked_members
        return stored

    def by_name(self) -> dict[str, int]:
        """Gives the counts by name. `missing` and `unchecked` are left out when they are zero."""
        counts = dict(vars(self))
        del counts["unchecked_members"]
        for name in ("missing", "unchecked"):
            if not counts[name]:
                del counts[name]
        return counts

    @property
    def puzzles(self) -> int:
        return self.solved + self.rejected

    @property
    def without_verdict(self) -> int:
        """Counts the solved puzzles that have no answer file."""
        return self.solved - self.correct - self.wrong - self.missing - self.unchecked_members

    @property
    def unchecked_files(self) -> int:
        return self.unchecked - self.unchecked_members

    @property
    def unused(self) -> int:
        return self.unchecked_files + self.skipped

    def __str__(self) -> str:
        counts = self.by_name().items()
        return ", ".join(f"{count} {name}" for name, count in counts if count or name == "solved")

"""One decoded file."""

from dataclasses import dataclass, field

from solver.reading.lines import Lines
from solver.reading.tidying import tidy


@dataclass(frozen=True)
class Text:
    source: str  # as it was written, with \n for every line end
    _tidied: dict[str, Lines] = field(default_factory=dict)

    def tidied(self, alphabet: str) -> Lines:
        """Gives the file's tidied lines, in which the alphabet's symbols count as data."""
        if alphabet not in self._tidied:
            self._tidied[alphabet] = tidy(self.source, alphabet)
        return self._tidied[alphabet]

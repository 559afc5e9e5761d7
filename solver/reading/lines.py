"""A file's tidied lines. A reader names them by index, and gets values, errors and notes."""

import heapq
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from posixpath import commonprefix

from solver.model import PuzzleError
from solver.reading import characters, line_kinds
from solver.reading.decoding import without_surrogates

_MOST_NOTES_OF_A_KIND = 5
_LONGEST_QUOTE = 60
_PAIRED_MARKS = ("()", "[]", "{}", '""', "''", "``")


@dataclass(frozen=True)
class Lines:
    plain: list[str]
    kinds: str  # one letter a line: see `line_kinds`
    lost_a_comment: list[bool]
    source: str  # the same lines, as they were written
    run_together: bool  # in the file they are all on line 1
    tidying_notes: list[str]

    def find(self, letters: str, start: int = 0, end: int | None = None) -> list[int]:
        """Lists the indexes of the lines whose kind is one of `letters`."""
        runs = re.compile(f"[{letters}]+").finditer(self.kinds[:end], start)
        return [index for run in runs for index in range(*run.span())]

    def contain(self, signs: str, indexes: list[int]) -> bool:
        """Says whether any of these lines has any of the signs."""
        joined = "".join(map(self.plain.__getitem__, indexes))
        return any(sign in joined for sign in signs)

    def symbols(self, indexes: list[int], alphabet: str, noun: str) -> list[str]:
        """Gives these lines in the alphabet's own letter case, without separators."""
        lines = [self.plain[index] for index in indexes]
        allowed = line_kinds.either_case(alphabet)
        for line in dict.fromkeys(lines):
            offset = line_kinds.first_stray(line, allowed)
            if offset is not None:
                expected = f"one of the {noun} {' '.join(alphabet)}"
                message = f"Expected {expected}, but found {line[offset]!r}."
                raise self.error(message, indexes[lines.index(line)], offset)
        true_case = str.maketrans(allowed, alphabet * 2, line_kinds.SEPARATORS)
        return "\n".join(lines).translate(true_case).split("\n")

    def place_of_symbol(self, indexes: list[int], count: int) -> tuple[int, int]:
        """Finds the index and offset of the symbol on these lines that follows `count` others."""
        for index in indexes:
            for offset, sign in enumerate(self.plain[index]):
                if sign not in line_kinds.SEPARATORS:
                    count -= 1
                if count < 0:
                    return index, offset
        raise IndexError("The lines have too few symbols.")

    def error(
        self, message: str, index: int, offset: int | None = None, code: str = "malformed"
    ) -> PuzzleError:
        """Makes an error at `plain[index]`, or at `plain[index][offset]`."""
        column = None if offset is None else characters.source_column(self._written[index], offset)
        return PuzzleError(code, message, *self._place(index, column))

    def unexpected(self, expected: str, index: int, offset: int | None = None) -> PuzzleError:
        return self.error(f"Expected {expected}, but found {self.quote(index)}.", index, offset)

    def quote(self, index: int) -> str:
        line = self._written[index].strip()
        if len(line) > _LONGEST_QUOTE:
            line = line[:_LONGEST_QUOTE] + "..."
        return f'"{line}"'

    def refuse_lone_quote_mark(self, index: int) -> None:
        if mark := re.fullmatch(r" *(>) +\S\S+ *", self.plain[index]):
            message = "This > may be an arrow or a quotation mark. Remove it, or the space."
            raise self.error(message, index, mark.start(1))

    def refuse_unpaired_marks(self, indexes: list[int]) -> None:
        """On these lines of data, a quote or bracket with no partner may stand for a value."""
        # The partner may be on a line of its own, which counts as blank.
        data = "".join(map(self.plain.__getitem__, [*indexes, *self.find(line_kinds.BLANK)]))
        for pair in _PAIRED_MARKS:
            if not _is_unpaired(pair, data):
                continue
            for index in indexes:
                line = self.plain[index]
                if _is_unpaired(pair, line):
                    offset = max(map(line.find, pair))
                    message = f"This {line[offset]!r} has no partner. Correct it, or remove it."
                    raise self.error(message, index, offset)

    def notes_on_data(self, indexes: Iterable[int], clean: Iterable[str]) -> list[str]:
        """Notes what was assumed, and where these lines first differ from their `clean` form.

        Any typo that was tidied away makes such a place, so none changes an answer in silence.
        """
        # A lone separator counts as a blank line, but may be a mistyped symbol.
        lone = ((i, "") for i in self.find(line_kinds.BLANK) if len(self.plain[i].strip()) == 1)
        for index, expected in heapq.merge(zip(indexes, clean, strict=True), lone):
            found = self._written[index].strip()
            if found != expected and not self.lost_a_comment[index]:  # that has its own note
                offset = min(len(commonprefix([found, expected])), len(found) - 1)
                line, column = self._place(index, self._written[index].index(found) + offset + 1)
                character = without_surrogates(found[offset])
                note = (
                    f"Line {line}, column {column}: The file was tidied, starting with this "
                    f"{character!r}. If that is a typo, the answer may be wrong."
                )
                return [*self.tidying_notes, note]
        return list(self.tidying_notes)

    def notes_on_skipped(self, indexes: list[int]) -> list[str]:
        """Notes that these lines, and all comments, were left out."""
        is_skipped = self.lost_a_comment.copy()
        for index in indexes:
            is_skipped[index] = True
        skipped = list(compress(range(len(is_skipped)), is_skipped))
        notes = []
        for index in skipped[:_MOST_NOTES_OF_A_KIND]:
            what = "line" if index in indexes else "the comment on line"
            notes.append(f"Skipped {what} {index + 1}: {self.quote(index)}.")
        if rest := skipped[_MOST_NOTES_OF_A_KIND:]:
            notes.append(f"Skipped {len(rest):,} more like those, up to line {rest[-1] + 1}.")
        return notes

    def _place(self, index: int, column: int | None) -> tuple[int, int | None]:
        """Gives the line and column in the file."""
        if self.run_together:
            return 1, sum(len(line) + 1 for line in self._written[:index]) + (column or 1)
        return index + 1, column

    @cached_property
    def _written(self) -> list[str]:
        return self.source.split("\n")


def _is_unpaired(pair: str, text: str) -> bool:
    opened, closed = map(text.count, pair)
    return opened % 2 == 1 if pair[0] == pair[1] else opened != closed

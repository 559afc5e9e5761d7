"""One file's text: its tidied lines, its notes, and errors that point into the original."""

import re
from functools import cached_property

from solver.model import PuzzleError
from solver.reading import characters, shapes
from solver.reading.decoding import decode

_MOST_SKIPPED_LINES_NOTED = 5
_LONGEST_QUOTE = 60
_PAIRED_MARKS = ("()", "[]", "{}", '""', "''", "``")

_VISIBLE_ASCII = re.compile("[!-~]")
# A line that starts with `# ` or `// ` is a comment. Anywhere else the sign needs a word
# after it, or a mistyped `#,0` or `> # v` would vanish.
_COMMENT = re.compile(
    r"(?m)^ *(?:#+|//+)(?: .*|$)|(?<![^ \n])(?:#|//) ?(?![vVABab]+\b)[^\W\d_]{2}.*"
)
# `>` before a number can only be the margin of a quoted message.
_QUOTED_NUMBER = re.compile(r"(?m)^ *((?:> ?){1,5}) *[(\[]?[0-9][0-9,;()\] ]*$")
# Data, and nothing else, whose line ends became spaces, as they do on a web page.
_RUN_TOGETHER = re.compile(
    r"(?=.*[0-9])(?=.*[<>^vAB])(?=.*\S \S)(?:[<>^vAB ]|[0-9]++(?:,[0-9]++)?)++\n*"
)


class Text:
    """Only `source` is made up front, so a clean file never pays for the rest."""

    def __init__(self, data: bytes | str) -> None:
        self.notes: list[str] = []
        self.source = decode(data, self.notes)
        self._comments: list[int] = []
        if not _VISIBLE_ASCII.search(self.source) and not characters.plain(self.source).strip():
            raise PuzzleError("empty", "The file is empty. Paste the puzzle into it and save it.")

    @cached_property
    def lines(self) -> list[str]:
        """Every line of the file in plain characters, without comments or quote margins."""
        plain = self._without_quote_margin(characters.plain("\n".join(self._source_lines)))
        lines = plain.split("\n")
        if "#" in plain or "//" in plain:
            bare = _COMMENT.sub("", plain).split("\n")
            self._comments = [index for index, line in enumerate(lines) if line != bare[index]]
            return bare
        return lines

    @cached_property
    def shape(self) -> str:
        """One letter for each of `lines`: see `shapes`."""
        letters = {line: shapes.classify(line) for line in set(self.lines)}
        return "".join(map(letters.__getitem__, self.lines))

    def find(self, letters: str, start: int = 0, end: int | None = None) -> list[int]:
        """The indexes of the lines whose shape is one of `letters`."""
        return [i for i, letter in enumerate(self.shape[start:end], start) if letter in letters]

    def error(
        self, message: str, index: int, offset: int | None = None, code: str = "malformed"
    ) -> PuzzleError:
        """An error at `lines[index]`, or at `lines[index][offset]`."""
        lines = self._source_lines
        column = None if offset is None else characters.source_column(lines[index], offset)
        if _RUN_TOGETHER.fullmatch(self.source):
            before = sum(len(line) + 1 for line in lines[:index])
            return PuzzleError(code, message, 1, before + (column or 1))
        return PuzzleError(code, message, index + 1, column)

    def quote(self, index: int) -> str:
        line = self._source_lines[index].strip()
        return f'"{line[:_LONGEST_QUOTE]}{"..." if len(line) > _LONGEST_QUOTE else ""}"'

    def symbols(self, indexes: list[int], allowed: str, expected: str) -> list[str]:
        """These lines without their separators. Anything else not in `allowed` is an error."""
        lines = [self.lines[index] for index in indexes]
        for line in dict.fromkeys(lines):
            if (offset := shapes.first_stray(line, allowed)) is not None:
                message = f"Expected {expected}, but found {line[offset]!r}."
                raise self.error(message, indexes[lines.index(line)], offset)
        for sign in characters.DOUBTFUL:
            if sign in self.source and any(sign in self._source_lines[i] for i in indexes):
                self.notes.append(f"Read {sign} as {characters.plain(sign)}.")
        return shapes.without_separators("\n".join(lines)).split("\n")

    def refuse_lone_quote_mark(self, index: int) -> None:
        if mark := re.fullmatch(r" *(>) +\S\S+ *", self.lines[index]):
            message = "This > may be an arrow or a quotation mark. Remove it, or the space."
            raise self.error(message, index, mark.start(1))

    def refuse_unpaired_marks(self, indexes: list[int]) -> None:
        """On these lines of data, a quote or bracket with no partner may stand for a value."""
        # The partner may be on a line of its own, which counts as blank.
        data = "".join(self.lines[index] for index in [*indexes, *self.find(shapes.BLANK)])
        for pair in _PAIRED_MARKS:
            for index in indexes if _is_unpaired(pair, data) else []:
                line = self.lines[index]
                if _is_unpaired(pair, line):
                    offset = max(map(line.find, pair))
                    message = f"This {line[offset]!r} has no partner. Correct it, or remove it."
                    raise self.error(message, index, offset)

    def offset_of_symbol(self, index: int, symbol_index: int) -> int:
        line = self.lines[index]
        return [i for i, sign in enumerate(line) if sign not in shapes.SEPARATORS][symbol_index]

    def skip(self, indexes: list[int]) -> None:
        """Note that these lines, and all comments, were left out. Call it once."""
        skipped = sorted({*indexes, *self._comments})
        for index in skipped[:_MOST_SKIPPED_LINES_NOTED]:
            what = "line" if index in indexes else "the comment on line"
            self.notes.append(f"Skipped {what} {index + 1}: {self.quote(index)}.")
        if rest := skipped[_MOST_SKIPPED_LINES_NOTED:]:
            self.notes.append(f"Skipped {len(rest):,} more like those, up to line {rest[-1] + 1}.")

    @cached_property
    def _source_lines(self) -> list[str]:
        if _RUN_TOGETHER.fullmatch(self.source):
            self.notes.append("The file is one line, so each space was read as a line end.")
            return self.source.rstrip("\n").split(" ")
        return self.source.split("\n")

    def _without_quote_margin(self, plain: str) -> str:
        quoted = _QUOTED_NUMBER.search(plain)
        if not quoted:
            return plain
        margin = " *" + " ?".join(quoted[1].replace(" ", ""))
        if re.search(f"(?m)^(?!{margin}) *[-<>^(0-9]", plain):
            return plain  # some data has no margin, so that `>` is a typo
        self.notes.append("Read the > at the start of each line as a quotation mark.")
        # Spaces take its place, so that offsets stay true.
        return re.sub(f"(?m)^{margin}", lambda found: " " * len(found[0]), plain)


def _is_unpaired(pair: str, text: str) -> bool:
    opened, closed = map(text.count, pair)
    return opened % 2 == 1 if pair[0] == pair[1] else opened != closed

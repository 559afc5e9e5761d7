"""One decoded file, and how to undo what web pages, mail and editors have done to it."""

import re
from dataclasses import dataclass, field

from solver.reading import characters, line_kinds
from solver.reading.decoding import as_text, unpacked
from solver.reading.lines import Lines

# `>` before a number can only be the margin of a quoted message.
_QUOTED_NUMBER = re.compile(r"(?m)^ *((?:> ?){1,5}) *[(\[]?[0-9][0-9,;()\] ]*$")


@dataclass(frozen=True)
class Text:
    source: str  # as it was written, with \n for every line end
    size: int = 0  # of the file, in bytes
    _tidied: dict[str, Lines] = field(default_factory=dict)

    def tidied(self, alphabet: str) -> Lines:
        """Gives the file's tidied lines, in which the alphabet's symbols count as data."""
        if alphabet not in self._tidied:
            self._tidied[alphabet] = _tidy(self.source, alphabet)
        return self._tidied[alphabet]

    @classmethod
    def of(cls, data: bytes | str, limit: int) -> "Text":
        content = unpacked(data, limit)
        return cls(as_text(content), len(content))


def _tidy(source: str, alphabet: str) -> Lines:
    notes = []
    run_together = _is_run_together(source, alphabet)
    if run_together:
        source = source.rstrip("\n").replace(" ", "\n")
        notes.append("The file is one line, so each space was read as a line end.")

    plain = characters.plain_characters(source)
    if margin := _quote_margin(plain, alphabet):
        # Spaces take its place, so that offsets stay true.
        plain = re.sub(f"(?m)^{margin}", lambda found: " " * len(found[0]), plain)
        notes.append("Read the > at the start of each line as a quotation mark.")

    lines, comments = _without_comments(plain, alphabet)
    return Lines(lines, line_kinds.kinds_of(lines, alphabet), comments, source, run_together, notes)


def _is_run_together(source: str, alphabet: str) -> bool:
    """Says whether it is only data, whose line ends became spaces, as they do in HTML."""
    symbol = f"[{re.escape(alphabet)}]"
    data = rf"(?:{symbol}| |[0-9]++(?:,[0-9]++)?)++\n*"
    return bool(re.fullmatch(rf"(?=.*[0-9])(?=.*{symbol})(?=.*\S \S){data}", source))


def _quote_margin(plain: str, alphabet: str) -> str | None:
    """Gives the pattern of a margin of `>`. If some data has no margin, the `>` is a typo."""
    quoted = _QUOTED_NUMBER.search(plain)
    if not quoted:
        return None
    margin = " *" + " ?".join(quoted[1].replace(" ", ""))
    signs = re.escape("".join(symbol for symbol in alphabet if not symbol.isalpha()))
    data_without_margin = re.search(f"(?m)^(?!{margin}) *[-(0-9{signs}]", plain)
    return None if data_without_margin else margin


def _without_comments(plain: str, alphabet: str) -> tuple[list[str], list[bool]]:
    """Gives the lines, and whether each lost a comment.

    A line that starts with `# ` or `// ` is a comment. Anywhere else the sign needs a word
    after it, or a mistyped `#,0` would vanish.
    """
    lines = plain.split("\n")
    if "#" not in plain and "//" not in plain:
        return lines, [False] * len(lines)
    word = rf"(?![{re.escape(line_kinds.either_case(alphabet))}]+\b)(?:[^\W\d_]|\ufffd){{2}}"
    comment = rf"(?m)^ *(?:#+|//+)(?: .*|$)|(?<![^ \n])(?:#|//) ?{word}.*"
    bare = re.sub(comment, "", plain).split("\n")
    return bare, [line != kept for line, kept in zip(lines, bare, strict=True)]

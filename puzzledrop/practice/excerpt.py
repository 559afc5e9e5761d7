"""The place of an error, cut out of its file."""

from dataclasses import dataclass

from solver.reading.decoding import decode, without_surrogates

_REACH = 30


@dataclass(frozen=True)
class Excerpt:
    line: int
    before: str
    marked: str  # the character in the error's column or, with no column, the whole line
    after: str


def excerpt(data: bytes, line: int, column: int | None) -> Excerpt:
    text = without_surrogates("".join(decode(data).split("\n")[line - 1 : line]))
    at = (column or 1) - 1
    start, end = max(at - _REACH, 0), at + _REACH
    marked_to = at + 1 if column else end
    before = ("..." if start else "") + text[start:at]
    after = text[marked_to:end] + ("..." if len(text) > end else "")
    return Excerpt(line, before, text[at:marked_to], after)

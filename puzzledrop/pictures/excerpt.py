"""The place of an error, cut out of its file."""

from dataclasses import dataclass

from solver.files import limits
from solver.reading import decode_text, without_surrogates

_CONTEXT = 30  # characters on each side of the error


@dataclass(frozen=True)
class Excerpt:
    line: int
    before: str
    marked: str  # the character in the error's column or, with no column, the whole line
    after: str


def error_excerpt(data: bytes, line: int, column: int | None) -> Excerpt:
    """Lines and columns count from 1. Dots stand for what is cut off a long line."""
    text = _line_of(data, line)
    mark_start = column - 1 if column else 0
    start = max(mark_start - _CONTEXT, 0)
    end = mark_start + _CONTEXT
    mark_end = mark_start + 1 if column else end

    before = text[start:mark_start]
    if start > 0:
        before = f"...{before}"
    after = text[mark_end:end]
    if len(text) > end:
        after = f"{after}..."
    return Excerpt(line, before, text[mark_start:mark_end], after)


def _line_of(data: bytes, number: int) -> str:
    lines = decode_text(data, limits.largest_puzzle()).split("\n")
    if not 1 <= number <= len(lines):
        return ""
    return without_surrogates(lines[number - 1])

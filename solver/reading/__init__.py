"""Bytes to plain lines, however a file was saved or pasted."""

from solver.reading import line_kinds
from solver.reading.characters import is_blank, plain_characters
from solver.reading.decoding import (
    ENOUGH_TO_TELL_A_FORMAT,
    GZIP,
    MAX_PUZZLE_BYTES,
    decode_text,
    gunzip,
    not_text,
    text_format,
    too_large,
    without_surrogates,
)
from solver.reading.lines import Lines
from solver.reading.text import Text

__all__ = [
    "ENOUGH_TO_TELL_A_FORMAT",
    "GZIP",
    "MAX_PUZZLE_BYTES",
    "Lines",
    "Text",
    "decode_text",
    "gunzip",
    "is_blank",
    "line_kinds",
    "not_text",
    "plain_characters",
    "text_format",
    "too_large",
    "without_surrogates",
]

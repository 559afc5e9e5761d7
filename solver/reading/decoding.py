"""Turns a file's bytes into text with `\\n` line ends, or refuses them."""

import codecs
import re

from solver.model import PuzzleError
from solver.reading.formats import binary_format

MAX_PUZZLE_BYTES = 1 << 20

# UTF-32 is first because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LINE_ENDS = ("\r\n", "\r", "\v", "\x85", "\u2028", "\u2029")


def too_large() -> PuzzleError:
    return PuzzleError("too_large", "The file is over the limit of 1 MiB for one puzzle.")


def decode(data: bytes | str, notes: list[str]) -> str:
    if len(data) > MAX_PUZZLE_BYTES:
        raise too_large()
    text = data if isinstance(data, str) else _decode_bytes(data, notes)
    if "\0" in text:
        raise _not_text("holds binary data")
    for line_end in _LINE_ENDS:
        if line_end[0] in text:  # a search for one character is the quick one
            text = text.replace(line_end, "\n")
    # The second is the same mark, after a program took it for Windows-1252.
    return text.removeprefix("\ufeff").removeprefix("ï»¿")


def _decode_bytes(data: bytes, notes: list[str]) -> str:
    if looks_like := binary_format(data):
        raise _not_text(f"looks like {looks_like}")

    if encoding := _wide_encoding(data, notes):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            raise _not_text(f"starts as {encoding.upper()}, but is damaged or cut off") from None

    try:
        return data.decode()
    except UnicodeDecodeError:
        if re.search(rb"[\x00-\x08\x0e-\x19]", data):
            raise _not_text("holds binary data") from None
        notes.append("The file is not UTF-8, so it was read as Windows-1252.")
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _wide_encoding(data: bytes, notes: list[str]) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" not in data:
        return None
    # Without a mark, the right encoding is the one that makes mostly ASCII and arrows.
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        start = data[:4096].decode(encoding, errors="replace")
        plain = len(re.findall(r"[ -~\t\r\n←-↓]", start))
        if plain > len(start) * 0.6:
            notes.append(f"The file has no byte-order mark, and was read as {encoding.upper()}.")
            return encoding
    return None


def _not_text(reason: str) -> PuzzleError:
    return PuzzleError("not_text", f"The file {reason}. Save the puzzle as plain text.")

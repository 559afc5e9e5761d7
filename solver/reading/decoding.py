"""Turns a file's bytes into text with `\\n` line ends, or refuses them."""

import gzip
import io
import json
import re
import zlib

from solver.model import PuzzleError

MAX_PUZZLE_BYTES = 1 << 20  # unless its type has a `max_bytes`
ENOUGH_TO_TELL_A_FORMAT = 64 << 10
GZIP = b"\x1f\x8b"

_LINE_ENDS = ("\r\n", "\r", "\v", "\x85", "\u2028", "\u2029")
_DOCUMENTS = ("%PDF-", "{\\rtf")  # these can be all ASCII
_SURROGATE = re.compile("[\ud800-\udfff]")

_TEXT_FORMATS = {
    r"(?i)\b(?:log|sign) ?in\b": "a page that asks you to log in",
    r"(?i)<!doctype html|<html": "a web page",
    r'\A[\[{\s]*\{\s*"': "JSON",
}


def unpacked(data: bytes | str, limit: int) -> bytes | str:
    """Gives a gzip file's content, and any other file as it is. Both must be within the limit."""
    if isinstance(data, bytes) and data.startswith(GZIP) and len(data) <= limit:
        data = gunzip(data, limit)
    if len(data) > limit:
        raise too_large(limit)
    return data


def decode_text(data: bytes | str, limit: int = MAX_PUZZLE_BYTES) -> str:
    return as_text(unpacked(data, limit))


def as_text(data: bytes | str) -> str:
    """A byte that is not UTF-8 becomes a surrogate, so it harms only its own place."""
    raw = data if isinstance(data, bytes) else b""
    encoding = json.detect_encoding(raw)
    try:
        text = data if isinstance(data, str) else raw.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        raise not_text(raw) from None
    if "\0" in text or text.startswith(_DOCUMENTS):
        raise not_text(raw)
    for line_end in _LINE_ENDS:
        if line_end[0] in text:  # a search for one character is the quick one
            text = text.replace(line_end, "\n")
    # The second is the same mark, after a program took it for Windows-1252.
    return text.removeprefix("\ufeff").removeprefix("ï»¿")


def without_surrogates(text: str) -> str:
    """Makes the text fit to be shown or stored."""
    return _SURROGATE.sub("\ufffd", text)


def gunzip(data: bytes, limit: int) -> bytes:
    """Unpacks the content, or just enough of it to be over the limit for a puzzle."""
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        message = "The gzip file is damaged or cut off. Pack it again."
        raise PuzzleError("bad_archive", message) from None


def too_large(limit: int, start: bytes = b"") -> PuzzleError:
    size = f"{limit:,} bytes" if limit % (1 << 20) else f"{limit >> 20} MiB"
    message = f"The file is over the limit of {size} for one puzzle."
    looks_like = _binary_format(start) if b"\0" in start else None
    if looks_like:
        message += f" It looks like {looks_like}."
    return PuzzleError("too_large", message)


def not_text(data: bytes) -> PuzzleError:
    if looks_like := _binary_format(data):
        cause = f"looks like {looks_like}"
    else:
        cause = "is binary, cut off, or UTF-16 with no mark"
    advice = "Save the puzzle as plain text in UTF-8, and pack several as a zip, tar or tar.gz."
    return PuzzleError("not_text", f"The file {cause}. {advice}")


def _binary_format(data: bytes) -> str | None:
    """Ask only about a file that is refused already: the title "BMX race" passes for a picture."""
    import filetype  # it is slow to load, and most runs refuse no file

    kind = filetype.guess(data)
    return f"a .{kind.extension} file" if kind else None


def text_format(text: str) -> str | None:
    start = text.strip()[:1000]
    for sign, name in _TEXT_FORMATS.items():
        if re.search(sign, start):
            return name
    return None

"""Reads a class's names: one a line, or the `name` column of a CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator

from puzzledrop.errors import CommandError
from solver import PuzzleError
from solver.reading import decoding

MOST_PUPILS = 1000
_LONGEST_NAME = 200
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x1a]")
_COLUMNS = re.compile(r"\S\s*[\t;]\s*[^\s;]|,[^\s,]|(?i:\bname,)")  # but `Smith, Ann` is one name


def read(data: bytes) -> list[str]:
    try:
        text = decoding.decode(data)
    except PuzzleError as error:
        cause = "is over the limit of 1 MiB" if error.code == "too_large" else "is not text"
        raise CommandError(f"The roster {cause}. Save the names as CSV in UTF-8.") from None
    found: dict[str, tuple[int, str]] = {}
    try:
        for line, cell in _cells(text):
            name = tidied(cell)
            if not name:
                raise CommandError(f"Line {line} of the roster has no name.")
            if name != decoding.without_surrogates(name):
                raise CommandError(f"Line {line} of the roster is not in UTF-8. Save it as such.")
            if len(name) > _LONGEST_NAME:
                raise CommandError(f"The name on line {line} is over {_LONGEST_NAME} characters.")
            first, _ = found.setdefault(name.casefold(), (line, name))
            if first != line:
                raise CommandError(f"Lines {first} and {line} both have {name}. Tell them apart.")
    except csv.Error as error:
        raise CommandError(f"The roster is broken CSV: {error}. Check its quotes.") from None
    if not 0 < len(found) <= MOST_PUPILS:
        raise CommandError(f"A roster has 1 to {MOST_PUPILS} names, and this has {len(found)}.")
    return [name for _, name in found.values()]


def tidied(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def _cells(text: str) -> Iterator[tuple[int, str]]:
    """Gives the cells that hold names, each with its line number."""
    text = re.sub(r"(?m)^(?:sep=.|```\w*)$", "", text)  # Excel's hint, and a code fence
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = (row for row in reader if tidied("".join(row)))
        for row in rows:  # a title may come before the header
            header = [tidied(cell).casefold() for cell in row]
            if "name" in header and len(header) > 1:
                column = header.index("name")
                for cells in rows:
                    yield reader.line_num, cells[column] if column < len(cells) else ""
                return
    for line, name in enumerate(text.split("\n"), 1):
        if quoted := re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', name):
            name = quoted[1].replace('""', '"')
        elif _COLUMNS.search(name):
            raise CommandError(f"Line {line} has several columns, and the header has no `name`.")
        if not re.fullmatch(r"(?i)|(?:\w+ )?names?|students?|pupils?", tidied(name)):
            yield line, name

"""Reads a map's rows: a clean file in one sweep, any other through its tidied lines."""

import re
from collections import Counter
from itertools import pairwise, product

from solver.model import PuzzleError
from solver.puzzles.puzzle_type import Confidence
from solver.reading import Lines, Text, line_kinds
from solver.reading.line_kinds import LIKE_SYMBOLS, NOT_BLANK, NUMBERS, WORDS

CELLS = "<>^vAB"
_OPENING = re.compile(r"([1-9][0-9]{0,6})\n([1-9][0-9]{0,6})\n(?=[<>^vAB])")
# These two starts spare a clean file the tidying.
_ARROWS_ABOVE_PAIRS = re.compile(r"[<>^v]++\n\n[0-9]{1,9},[0-9]{1,9}(?:\n|\Z)(?![<>^vAB])")

Reading = tuple[list[str], list[str]]  # the rows and the notes

_SIZE_THEN_ROWS = re.compile(r"(?:1[ w]*+1|2)[ w]*+(?=[st])")
_SIZE_SPELLED_OUT = (  # 3 x 4; Rows: 3, C = 4; 3 rows, 4 columns
    r"([0-9]{1,7}) *[x×] *([0-9]{1,7})",
    r"(?:r|rows)[ :=]*+([0-9]{1,7})[ ,;]*+(?:c|cols|columns)[ :=]*+([0-9]{1,7})",
    r"([0-9]{1,7}) *rows[ ,;]*+([0-9]{1,7}) *(?:cols|columns)",
)
_SIGNS = "<>^"  # the cells that no word has


def confidence(text: Text) -> Confidence:
    if _OPENING.match(text.source):
        return Confidence.CERTAIN
    if _ARROWS_ABOVE_PAIRS.match(text.source):
        return Confidence.NONE
    lines = text.tidied(CELLS)
    if re.match(f"[^12]*+{_SIZE_THEN_ROWS.pattern}", lines.kinds):
        return Confidence.CERTAIN
    if _has_goal(lines) and _has_arrow(lines):
        return Confidence.FAIR
    return Confidence.FAINT if re.search(r"[1n] *+[st] *+[st]", lines.kinds) else Confidence.NONE


def read(text: Text) -> Reading:
    """There is at least one row. All are equally long, and made of < > ^ v A B alone."""
    return _read_clean(text.source) or _read_untidy(text.tidied(CELLS))


def leaves_grid(text: Text, row: int, column: int) -> PuzzleError:
    message = f"The walk leaves the map by the arrow in row {row + 1}, column {column + 1}."
    lines = text.tidied(CELLS)
    place = lines.place_of_symbol([_row_lines(lines)[row]], column)
    return lines.error(message, *place, "leaves_grid")


def _read_clean(source: str) -> Reading | None:
    size = _OPENING.match(source)
    if not size:
        return None
    body = source[size.end() :].rstrip("\n")
    if not body.isascii() or body.encode().translate(None, b"<>^vAB\n"):
        return None
    rows = body.split("\n")
    fits = len(rows) == int(size[1]) and set(map(len, rows)) == {int(size[2])}
    return (rows, []) if fits else None


def _read_untidy(lines: Lines) -> Reading:
    row_lines = _row_lines(lines)
    size, titles = _read_head(lines, row_lines[0])
    rows = lines.symbols(row_lines, CELLS, "cells")
    height, width = size or _counted_size(rows)

    for index, row in zip(row_lines[:height], rows, strict=False):
        if len(row) != width:
            raise lines.error(f"This row has {len(row)} cells, but the map is {width} wide.", index)
    if len(rows) > height:
        message = f"The map's {height} rows end before this line. A file holds one puzzle."
        raise lines.error(message, row_lines[height])

    footers = lines.find(NOT_BLANK, row_lines[-1] + 1)
    if len(rows) < height:
        message = f"The map should have {height} rows but has {len(rows)}. Was it cut off?"
        raise lines.error(message, footers[0] if footers else row_lines[-1])
    for index in footers:
        if lines.kinds[index] in NUMBERS or (not size and lines.kinds[index] != WORDS):
            message = f"Found {lines.quote(index)} after the map. A file holds one puzzle."
            raise lines.error(message, index)

    size_lines = lines.find(NUMBERS, 0, row_lines[0])
    sizes = [" ".join(map(str, line_kinds.numbers(lines.plain[index]))) for index in size_lines]
    notes = lines.notes_on_data(size_lines + row_lines, sizes + rows)
    if not size:
        _check_map_without_size(lines, row_lines)
        notes.append(f"The size is missing, so it was counted: {height} by {width}.")
    return rows, notes + lines.notes_on_skipped(titles + footers)


def _counted_size(rows: list[str]) -> tuple[int, int]:
    commonest_width, _ = Counter(map(len, rows)).most_common(1)[0]
    return len(rows), commonest_width


def _row_lines(lines: Lines) -> list[int]:
    """Finds the lines from the first row to the last. All between are rows too, with typos."""
    size = _SIZE_THEN_ROWS.search(lines.kinds)
    rows = lines.find(LIKE_SYMBOLS, size.end() if size else 0)
    if not rows:
        raise PuzzleError("malformed", "The file has no rows of the cells < > ^ v A B.")
    if second_size := _SIZE_THEN_ROWS.search(lines.kinds, rows[0]):
        message = "A second map starts here. Put each puzzle in a file of its own."
        raise lines.error(message, second_size.start())
    return lines.find(NOT_BLANK, rows[0], rows[-1] + 1)


def _read_head(lines: Lines, first_row: int) -> tuple[tuple[int, int] | None, list[int]]:
    """Gives the size, if the lines above the rows give one, and which of them are titles."""
    head = lines.find(NOT_BLANK, 0, first_row)
    size_lines, size = _find_size(lines, head)
    titles = [i for i in head if lines.kinds[i] not in NUMBERS and i not in size_lines]
    for index in titles:
        if lines.kinds[index] in LIKE_SYMBOLS and lines.contain(_SIGNS, [index]):
            raise lines.error("This looks like a row of the map, but is above its size.", index)
        # Above a whole size, a date or a letter is a title. Below it, it may be a typo.
        if lines.kinds[index] != WORDS and not (len(size) == 2 and index < size_lines[0]):
            raise lines.unexpected("the number of rows or columns", index)

    if not size:
        return None, titles
    if len(size) != 2:
        found = "only one" if len(size) == 1 else "more"
        message = f"Expected two numbers above the map (rows, then columns), but found {found}."
        raise lines.error(message, size_lines[0])
    if min(size) < 1:
        index = size_lines[0 if size[0] < 1 else -1]
        raise lines.error("A map has at least 1 row and 1 column.", index)
    return (size[0], size[1]), titles


def _find_size(lines: Lines, head: list[int]) -> tuple[list[int], list[int]]:
    """Finds the lines that give the size, and their numbers. A third shows there are too many."""
    indexes = [index for index in head if lines.kinds[index] in NUMBERS][:3]
    if indexes:
        return indexes, [number for i in indexes for number in line_kinds.numbers(lines.plain[i])]
    for indexes, pattern in product((head[-1:], head[-2:]), _SIZE_SPELLED_OUT):
        words = " ".join(lines.plain[index].strip() for index in indexes)
        if size := re.fullmatch(pattern, words.lower()):
            return indexes, [int(size[1]), int(size[2])]
    return [], []


def _check_map_without_size(lines: Lines, row_lines: list[int]) -> None:
    """With no size to check them against, the rows must leave no doubt."""
    if not (_has_goal(lines) and _has_arrow(lines)):
        message = "A map with no goal or no arrow needs its numbers of rows and columns above it."
        raise lines.error(message, row_lines[0])
    for above, index in pairwise(row_lines):
        if index - above != row_lines[1] - row_lines[0]:
            message = "The rows are unevenly spaced, as if of two maps. Put the size above them."
            raise lines.error(message, index)
    lines.refuse_lone_quote_mark(row_lines[0])


def _has_goal(lines: Lines) -> bool:
    return lines.contain("ABab", lines.find(line_kinds.SYMBOLS))


def _has_arrow(lines: Lines) -> bool:
    """Among words, or letters of its own case, a v is one more letter."""
    rows = lines.find(LIKE_SYMBOLS)
    if lines.contain(_SIGNS, rows):
        return True
    return WORDS not in lines.kinds and lines.contain("v", rows) and not lines.contain("Vab", rows)

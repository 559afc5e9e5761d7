"""Reads a map's rows: a clean file in one sweep, any other through its lines' shapes."""

import re
from collections import Counter
from itertools import pairwise, product

from solver.model import PuzzleError
from solver.puzzle_type import Likeness
from solver.reading import shapes
from solver.reading.text import Text

OPENING = re.compile(r"([1-9][0-9]{0,6})\n([1-9][0-9]{0,6})\n(?=[<>^vAB])")

_SIZE_THEN_ROWS = re.compile(r"(?:1[ w]*+1|2)[ w]*+(?=[agt])")
_SIZE_SPELLED_OUT = (  # 3 x 4; Rows: 3, C = 4; 3 rows, 4 columns
    r"([0-9]{1,7}) *[x×] *([0-9]{1,7})",
    r"(?:r|rows)[ :=]*+([0-9]{1,7})[ ,;]*+(?:c|cols|columns)[ :=]*+([0-9]{1,7})",
    r"([0-9]{1,7}) *rows[ ,;]*+([0-9]{1,7}) *(?:cols|columns)",
)
_TRUE_CASE = str.maketrans("Vab", "vAB")
_ROWS = shapes.ARROWS + shapes.GOALS + shapes.ARROW_TYPO
_NUMBERS = shapes.ONE_NUMBER + shapes.TWO_NUMBERS
_NOT_BLANK = _ROWS + _NUMBERS + shapes.NUMBER_TYPO + shapes.WORDS


def likeness(text: Text) -> Likeness:
    if re.match(f"[^12]*+{_SIZE_THEN_ROWS.pattern}", text.shape):
        return Likeness.CERTAIN
    # In prose, a line with a lone A or B is no map.
    if shapes.GOALS in text.shape and (
        shapes.WORDS not in text.shape or any(_has_arrow(text, i) for i in text.find(_ROWS))
    ):
        return Likeness.FAIR
    return Likeness.FAINT if re.search(r"[1n] *+[agt] *+[agt]", text.shape) else Likeness.NONE


def read(text: Text) -> list[str]:
    """The map's rows: at least one, all equally long, and made of < > ^ v A B alone."""
    return _read_clean(text.source) or _read_untidy(text)


def leaves_grid(text: Text, row: int, column: int) -> PuzzleError:
    index = _row_lines(text)[row]
    message = f"The walk leaves the map by the arrow in row {row + 1}, column {column + 1}."
    return text.error(message, index, text.offset_of_symbol(index, column), "leaves_grid")


def _read_clean(source: str) -> list[str] | None:
    size = OPENING.match(source)
    if not size:
        return None
    body = source[size.end() :].rstrip("\n")
    if not body.isascii() or body.encode().translate(None, b"<>^vAB\n"):
        return None
    rows = body.split("\n")
    fits = len(rows) == int(size[1]) and set(map(len, rows)) == {int(size[2])}
    return rows if fits else None


def _read_untidy(text: Text) -> list[str]:
    lines = _row_lines(text)
    size, titles = _read_head(text, lines[0])
    rows = text.symbols(lines, "<>^vVABab", "one of the cells < > ^ v A B")
    height, width = size or (len(rows), Counter(map(len, rows)).most_common(1)[0][0])

    for index, row in zip(lines[:height], rows, strict=False):
        if len(row) != width:
            raise text.error(f"This row has {len(row)} cells, but the map is {width} wide.", index)
    if len(rows) > height:
        message = f"The map's {height} rows end before this line. A file holds one puzzle."
        raise text.error(message, lines[height])

    footers = text.find(_NOT_BLANK, lines[-1] + 1)
    if len(rows) < height:
        message = f"The map should have {height} rows but has {len(rows)}. Was it cut off?"
        raise text.error(message, footers[0] if footers else lines[-1])
    for index in footers:
        if text.shape[index] in _NUMBERS or (not size and text.shape[index] != shapes.WORDS):
            message = f"Found {text.quote(index)} after the map. A file holds one puzzle."
            raise text.error(message, index)

    rows = "\n".join(rows).translate(_TRUE_CASE).split("\n")
    if not size:
        _check_map_without_size(text, lines)
        text.notes.append(f"The size is missing, so it was counted: {height} by {width}.")
    text.skip(titles + footers)
    return rows


def _row_lines(text: Text) -> list[int]:
    """From the first row to the last. What lies between is a row too, with a typo."""
    size = _SIZE_THEN_ROWS.search(text.shape)
    rows = text.find(_ROWS, size.end() if size else 0)
    if not rows:
        raise PuzzleError("malformed", "The file has no rows of the cells < > ^ v A B.")
    if second_size := _SIZE_THEN_ROWS.search(text.shape, rows[0]):
        message = "A second map starts here. Put each puzzle in a file of its own."
        raise text.error(message, second_size.start())
    return text.find(_NOT_BLANK, rows[0], rows[-1] + 1)


def _read_head(text: Text, first_row: int) -> tuple[tuple[int, int] | None, list[int]]:
    """The size, if the lines above the rows give one, and which of them are titles."""
    head = text.find(_NOT_BLANK, 0, first_row)
    size_lines = text.find(_NUMBERS, 0, first_row)
    size = [number for index in size_lines[:3] for number in shapes.numbers(text.lines[index])]
    if not size:
        size_lines, size = _spelled_out_size(text, head)

    titles = sorted({*head} - {*size_lines})
    for index in titles:
        # Above a whole size, a date or a letter is a title. Below it, it may be a typo.
        above_size = len(size) == 2 and index < size_lines[0]
        if text.shape[index] in _ROWS and _has_arrow(text, index):
            raise text.error("This looks like a row of the map, but is above its size.", index)
        if text.shape[index] != shapes.WORDS and not above_size:
            message = f"Expected the number of rows or columns, but found {text.quote(index)}."
            raise text.error(message, index)

    if not size:
        return None, titles
    if len(size) != 2:
        found = "only one" if len(size) == 1 else "more"
        message = f"Expected two numbers above the map (rows, then columns), but found {found}."
        raise text.error(message, size_lines[0])
    if min(size) < 1:
        index = size_lines[0 if size[0] < 1 else -1]
        raise text.error("A map has at least 1 row and 1 column.", index)
    return (size[0], size[1]), titles


def _spelled_out_size(text: Text, head: list[int]) -> tuple[list[int], list[int]]:
    """The last one or two lines of the head, if they say the size, and its numbers."""
    for lines, pattern in product((head[-1:], head[-2:]), _SIZE_SPELLED_OUT):
        words = " ".join(text.lines[index].strip() for index in lines)
        if size := re.fullmatch(pattern, words.lower()):
            return lines, [int(size[1]), int(size[2])]
    return [], []


def _check_map_without_size(text: Text, lines: list[int]) -> None:
    """With no size to check them against, the rows must leave no doubt."""
    if shapes.GOALS not in text.shape:
        message = "A map with no goal needs its numbers of rows and columns above it."
        raise text.error(message, lines[0])
    for above, index in pairwise(lines):
        if index - above != lines[1] - lines[0]:
            message = "The rows are unevenly spaced, as if of two maps. Put the size above them."
            raise text.error(message, index)
    text.refuse_lone_quote_mark(lines[0])


def _has_arrow(text: Text, index: int) -> bool:
    return any(arrow in text.lines[index] for arrow in "<>^")

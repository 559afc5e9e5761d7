"""Reads the moves and the sushi: a clean file in one sweep, any other through its shape."""

import re
from functools import cache

from solver.model import PuzzleError
from solver.pet_snake.game import GRID_SIZE, Point
from solver.puzzle_type import Likeness
from solver.reading import shapes
from solver.reading.text import Text

OPENING = re.compile(r"[<>^v]++\n\n[0-9]{1,9},[0-9]{1,9}(?:\n|\Z)(?![<>^vAB])")

_MOVES = shapes.ARROWS + shapes.GOALS + shapes.ARROW_TYPO
_NUMBERS = shapes.ONE_NUMBER + shapes.TWO_NUMBERS + shapes.NUMBER_TYPO
_NOT_BLANK = _MOVES + _NUMBERS + shapes.WORDS
_AXIS = re.compile(r"(?i)(?<![^\W_])(?:x|y|row|col|column)(?![^\W_])")


def likeness(text: Text) -> Likeness:
    if re.search(r"[agt][ wn]*+2", text.shape):
        return Likeness.STRONG
    only_moves = re.fullmatch(r"[ w]*+[at][ at]*+(?:[1n][ 1n]*+)?[ w]*+", text.shape)
    if only_moves and any(arrow in text.lines[i] for i in text.find(_MOVES) for arrow in "<>^"):
        return Likeness.FAINT
    only_sushi = re.fullmatch(r"[ wn]*+22++[ 2agt]*+", text.shape)
    return Likeness.FAINT if only_sushi else Likeness.NONE


def read(text: Text) -> tuple[bytes, list[Point]]:
    """The moves, made of < > ^ v alone, and the sushi. Neither is empty."""
    return _read_clean(text.source) or _read_untidy(text)


def leaves_grid(text: Text, move: int) -> PuzzleError:
    position = move - 1
    for index in _move_lines(text):
        moves = shapes.without_separators(text.lines[index])
        if position < len(moves):
            break
        position -= len(moves)
    axis = "x" if moves[position] == "<" else "y"
    message = f"Move {move} takes the snake off the grid: {axis} falls below 0."
    return text.error(message, index, text.offset_of_symbol(index, position), "leaves_grid")


@cache
def _points_by_spelling() -> dict[str, Point]:
    """One look-up both checks a line and parses it."""
    axis = {str(number): number for number in range(GRID_SIZE)}.items()
    return {f"{across},{up}": (x, y) for across, x in axis for up, y in axis}


def _read_clean(source: str) -> tuple[bytes, list[Point]] | None:
    first_line, _, rest = source.partition("\n\n")
    moves = first_line.encode("ascii", errors="replace")
    if not moves or moves.translate(None, b"<>^v"):
        return None
    try:
        return moves, list(map(_points_by_spelling().__getitem__, rest.rstrip("\n").split("\n")))
    except KeyError:
        return None


def _read_untidy(text: Text) -> tuple[bytes, list[Point]]:
    move_lines = _move_lines(text)
    moves = "".join(text.symbols(move_lines, "<>^vV", "one of the moves < > ^ v"))
    titles = text.find(_NOT_BLANK, 0, move_lines[0])
    for index in titles:
        if text.shape[index] in shapes.ONE_NUMBER + shapes.TWO_NUMBERS:
            raise text.error(f"Expected the moves first, but found {text.quote(index)}.", index)

    below = text.find(_NOT_BLANK, move_lines[-1] + 1)
    header = _column_header(text, below)
    data = [index for index in below if index != header and text.shape[index] != shapes.WORDS]
    if not data:
        raise PuzzleError(
            "malformed",
            "There are moves but no sushi list (one x,y a line). Was the file cut off? "
            "If it is a treasure map, it needs its numbers of rows and columns.",
        )
    sushi = _read_sushi(text, text.find(_NOT_BLANK, data[0], data[-1] + 1))

    text.refuse_lone_quote_mark(move_lines[0])
    text.refuse_unpaired_marks(text.find(_MOVES + shapes.TWO_NUMBERS))
    _check_empty_cells(text, move_lines, data[0])
    if len(move_lines) > 1:
        text.notes.append(f"Joined {len(move_lines):,} lines of moves into one.")
    text.skip(titles + [i for i in below if i != header and text.shape[i] == shapes.WORDS])
    return moves.replace("V", "v").encode(), sushi


def _move_lines(text: Text) -> list[int]:
    """From the first line of moves to the last above the sushi, with any typos between."""
    block = re.search(r"[agt](?:[^2]*[agt])?", text.shape)
    if not block:
        raise PuzzleError("malformed", "The file has no line of the moves < > ^ v.")
    return text.find(_NOT_BLANK, *block.span())


def _column_header(text: Text, below: list[int]) -> int | None:
    """The line that says `x,y` above the sushi, if there is one."""
    header = None
    for index in below:
        line = text.lines[index]
        if text.shape[index] == shapes.TWO_NUMBERS:
            break
        axes = [axis.lower() for axis in _AXIS.findall(line)]
        if len(axes) == 2 and axes[0] in ("y", "row"):
            message = f"The header {text.quote(index)} is not x,y. Put the columns in that order."
            raise text.error(message, index)
        if shapes.without_separators(line).lower() == "xy":
            header = index
    return header


def _read_sushi(text: Text, indexes: list[int]) -> list[Point]:
    lines = [text.lines[index] for index in indexes]
    if faulty := re.search("[^ 2]", text.shape[indexes[0] : indexes[-1] + 1]):
        index = indexes[0] + faulty.start()
        if faulty[0] in shapes.ARROWS + shapes.GOALS:
            raise text.error("Found moves below the sushi list. A file holds one puzzle.", index)
        stray = re.search(rf"[^0-9{re.escape(shapes.SEPARATORS)}]", text.lines[index])
        message = f"Expected a sushi's x,y (two whole numbers), but found {text.quote(index)}."
        raise text.error(message, index, stray.start() if stray else None)

    points = {}
    for line in dict.fromkeys(lines):
        x, y = shapes.numbers(line)
        points[line] = x, y
        if x < 0 or y < 0:
            index = indexes[lines.index(line)]
            raise text.error("A sushi's x and y cannot be below 0.", index, line.index("-"))
    return list(map(points.__getitem__, lines))


def _check_empty_cells(text: Text, move_lines: list[int], first_sushi: int) -> None:
    """A separator at the edge of the moves is a table's empty cell, or a mistyped move."""
    lines = [text.lines[index].strip() for index in move_lines]
    for sign in sorted(set(",;|") & set("".join(lines))):
        message = f"This {sign!r} may be a mistyped move. Correct it, or remove it."
        has_margin = text.lines[first_sushi].lstrip().startswith(sign)
        all_padded = all(line[-1] == sign for line in lines)
        for index, line in zip(move_lines, lines, strict=True):
            if line[0] == sign and not has_margin:
                raise text.error(message, index, text.lines[index].index(sign))
            if line[-1] == sign and not all_padded:
                raise text.error(message, index, text.lines[index].rindex(sign))
        if all_padded and not text.lines[move_lines[-1] + 1].startswith(sign):
            text.notes.append(f"Read the {sign!r} after the moves as a table's empty cell.")

"""Reads the moves and the sushi: a clean file in one sweep, any other through its tidied lines."""

import re
from functools import cache
from itertools import chain, takewhile

from solver.model import PuzzleError
from solver.puzzles.pet_snake.game import GRID_SIZE, Point
from solver.puzzles.puzzle_type import Confidence
from solver.reading import Lines, Text, line_kinds
from solver.reading.line_kinds import LIKE_SYMBOLS, NOT_BLANK, NUMBERS, TWO_NUMBERS, WORDS

MOVES = "<>^v"
_ALPHABET = MOVES + "AB"  # so that a row of a map is never skipped as a title
_OPENING = re.compile(r"[<>^v]++\n\n[0-9]{1,9},[0-9]{1,9}\n")

Reading = tuple[bytes, list[Point], list[str]]  # the moves, the sushi and the notes

_AXIS = re.compile(r"(?i)(?<![^\W_])(?:x|y|row|col|column)(?![^\W_])")


def confidence(text: Text) -> Confidence:
    if _OPENING.match(text.source):
        return Confidence.STRONG
    lines = text.tidied(_ALPHABET)
    if re.search(r"[st][ wn]*+2", lines.kinds):
        return Confidence.STRONG
    only_moves = re.fullmatch(r"[ w]*+[st][ st]*+(?:[1n][ 1n]*+)?[ w]*+", lines.kinds)
    if only_moves and lines.contain("<>^", lines.find(LIKE_SYMBOLS)):
        return Confidence.FAINT
    only_sushi = re.fullmatch(r"[ wn]*+22++[ 2st]*+", lines.kinds)
    return Confidence.FAINT if only_sushi else Confidence.NONE


def read(text: Text) -> Reading:
    """There is at least one move and one sushi, and the moves are made of < > ^ v alone."""
    return _read_clean(text.source) or _read_untidy(text.tidied(_ALPHABET))


def leaves_grid(text: Text, moves: bytes, move: int) -> PuzzleError:
    lines = text.tidied(_ALPHABET)
    axis = "x" if moves[move - 1] == ord("<") else "y"
    message = f"Move {move} takes the snake off the grid: {axis} falls below 0."
    index, offset = lines.place_of_symbol(_move_lines(lines), move - 1)
    return lines.error(message, index, offset, code="leaves_grid")


@cache
def _points_by_spelling() -> dict[str, Point]:
    """One look-up both checks a line and parses it."""
    axis = {str(number): number for number in range(GRID_SIZE)}.items()
    return {f"{across},{up}": (x, y) for across, x in axis for up, y in axis}


def _read_clean(source: str) -> Reading | None:
    first_line, _, rest = source.partition("\n\n")
    moves = first_line.encode("ascii", errors="replace")
    if not moves or moves.translate(None, b"<>^v"):
        return None
    try:
        sushi = list(map(_points_by_spelling().__getitem__, rest.rstrip("\n").split("\n")))
    except KeyError:
        return None
    return moves, sushi, []


def _read_untidy(lines: Lines) -> Reading:
    move_lines = _move_lines(lines)
    rows = lines.symbols(move_lines, MOVES, "moves")
    if numbers_above := lines.find(NUMBERS, 0, move_lines[0]):
        raise lines.unexpected("the moves first", numbers_above[0])

    below = lines.find(NOT_BLANK, move_lines[-1] + 1)
    header = _column_header(lines, below)
    data = [index for index in below if index != header and lines.kinds[index] != WORDS]
    if not data:
        raise PuzzleError(
            "malformed",
            "There are moves but no sushi list (one x,y a line). Was the file cut off? "
            "If it is a treasure map, it needs its numbers of rows and columns.",
        )
    sushi = _read_sushi(lines, lines.find(NOT_BLANK, data[0], data[-1] + 1))

    lines.refuse_lone_quote_mark(move_lines[0])
    lines.refuse_unpaired_marks(lines.find(LIKE_SYMBOLS + TWO_NUMBERS))
    _refuse_separator_for_a_move(lines, move_lines, data[0])
    notes = lines.notes_on_data(move_lines + data, chain(rows, (f"{x},{y}" for x, y in sushi)))
    if len(move_lines) > 1:
        notes.append(f"Joined {len(move_lines):,} lines of moves into one.")
    titles = lines.find(NOT_BLANK, 0, move_lines[0])
    words = [index for index in below if index != header and lines.kinds[index] == WORDS]
    return "".join(rows).encode(), sushi, notes + lines.notes_on_skipped(titles + words)


def _move_lines(lines: Lines) -> list[int]:
    """Finds the lines from the first of moves to the last above the sushi, with any typos."""
    block = re.search(r"[st](?:[^2]*[st])?", lines.kinds)
    if not block:
        raise PuzzleError("malformed", "The file has no line of the moves < > ^ v.")
    return lines.find(NOT_BLANK, *block.span())


def _column_header(lines: Lines, below: list[int]) -> int | None:
    """Finds the line that says `x,y` above the sushi, if there is one."""
    header = None
    for index in takewhile(lambda index: lines.kinds[index] != TWO_NUMBERS, below):
        axes = _AXIS.findall(lines.plain[index])
        if len(axes) == 2 and axes[0].lower() in ("y", "row"):
            message = f"The header {lines.quote(index)} is not x,y. Put the columns in that order."
            raise lines.error(message, index)
        if line_kinds.without_separators(lines.plain[index]).lower() == "xy":
            header = index
    return header


def _read_sushi(lines: Lines, indexes: list[int]) -> list[Point]:
    for index in indexes:
        if lines.kinds[index] == line_kinds.SYMBOLS:
            raise lines.error("Found moves below the sushi list. A file holds one puzzle.", index)
        if lines.kinds[index] != TWO_NUMBERS:
            stray = re.search(rf"[^0-9{re.escape(line_kinds.SEPARATORS)}]", lines.plain[index])
            offset = stray.start() if stray else None
            raise lines.unexpected("a sushi's x,y (two whole numbers)", index, offset)

    pairs = [lines.plain[index] for index in indexes]
    different = list(dict.fromkeys(pairs))
    values = iter(line_kinds.numbers("\n".join(different)))
    points = dict(zip(different, zip(values, values, strict=True), strict=True))
    for pair, (x, y) in points.items():
        if x < 0 or y < 0:
            index = indexes[pairs.index(pair)]
            raise lines.error("A sushi's x and y cannot be below 0.", index, pair.index("-"))
    return list(map(points.__getitem__, pairs))


def _refuse_separator_for_a_move(lines: Lines, move_lines: list[int], first_sushi: int) -> None:
    """A separator at the edge of the moves must be able to stand for a table's empty cell."""
    rows = [lines.plain[index].strip() for index in move_lines]
    for sign in sorted(set(",;|") & set("".join(rows))):
        message = f"This {sign!r} may be a mistyped move. Correct it, or remove it."
        has_margin = lines.plain[first_sushi].lstrip().startswith(sign)
        all_padded = all(row[-1] == sign for row in rows)
        for index, row in zip(move_lines, rows, strict=True):
            if row[0] == sign and not has_margin:
                raise lines.error(message, index, lines.plain[index].index(sign))
            if row[-1] == sign and not all_padded:
                raise lines.error(message, index, lines.plain[index].rindex(sign))

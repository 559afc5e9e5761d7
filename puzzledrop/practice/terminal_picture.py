"""A picture as text. Brackets and letters carry the meaning, and colour only repeats it."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzledrop.console import Console
from puzzledrop.practice.excerpt import excerpt
from puzzledrop.text import printable, width
from solver import PuzzleError
from solver.pictures import Cell, Picture, Style

_MAX_MAP_SIDE = 120
_MAX_BOARD_SIDE = 1000


@dataclass(frozen=True)
class _Look:
    brackets: str  # the two characters around a map's cell
    board_symbol: str  # what a board has for it, for the legend
    colour: str | None


_LOOKS: dict[Style, _Look] = {
    "way": _Look("()", "", "cyan"),
    "loop": _Look("[]", "", "yellow"),
    "track": _Look("  ", "", None),
    "body": _Look("()", "o", "green"),
    "goal": _Look("**", "", "green"),
    "fault": _Look("!!", "X", "red"),
    "head": _Look("{}", "S", "bright_green"),
    "food": _Look("**", "@", "magenta"),
}
_UNMARKED = _Look("  ", "", None)


@dataclass(frozen=True)
class _Window:
    """A rectangle of a picture's cells."""

    columns: range
    rows: range


def grid(picture: Picture, screen_width: int | None, has_axes: bool, console: Console) -> list[str]:
    """Draws the cells. What is wider than the screen is cut into bands, one below the other."""
    looks = {cell: _LOOKS[layer.style] for layer in picture.layers for cell in layer.cells}
    has_row_numbers = has_axes or not picture.is_board
    margin = len(str(picture.height)) + 1 if has_row_numbers else 0
    band_width = _columns_that_fit(picture, screen_width, margin)

    lines: list[str] = []
    for band in _bands(_visible(picture, band_width), band_width):
        if len(band.columns) != picture.width or len(band.rows) != picture.height:
            if lines:
                lines.append("")
            lines.append(_heading(picture, band))
        for row in band.rows:
            line = _row_number(picture, row, margin) if has_row_numbers else ""
            line += "".join(_cell(picture, (x, row), looks, console) for x in band.columns)
            lines.append(line.rstrip())
        if picture.is_board and has_axes:
            lines += [" " * margin + digits for digits in _x_axis(band.columns)]
    return lines


def legend(picture: Picture, console: Console) -> str:
    entries = []
    for layer in picture.layers:
        look = _LOOKS[layer.style]
        sign = look.board_symbol if picture.is_board else " ".join(look.brackets)
        if sign:
            entries.append(f"{console.style(sign, look.colour)} {layer.label}")
    return "   ".join(entries)


def marked_line(data: bytes, error: PuzzleError, console: Console) -> list[str]:
    """Shows the error's line, with a mark under its column or else under all of it."""
    if error.line is None:
        return []
    place = excerpt(data, error.line, error.column)
    before = printable(f"{place.line} | {place.before}")
    marked = printable(place.marked)
    mark = "^" if error.column else "^" * width(marked)
    return [
        before + marked + printable(place.after),
        " " * width(before) + console.style(mark, "red"),
    ]


def _columns_that_fit(picture: Picture, screen_width: int | None, margin: int) -> int:
    if not screen_width:
        return picture.width
    cell_width = 1 if picture.is_board else 3
    return max((screen_width - margin) // cell_width, 1)


def _visible(picture: Picture, band_width: int) -> _Window:
    """A wide map is cropped to its walk, and whatever is still too large to its focus."""
    columns = range(picture.width)
    rows = range(picture.height)
    if not picture.is_board and picture.width > band_width:
        walked = [cell for layer in picture.layers for cell in layer.cells] or [picture.focus]
        columns = _around([x for x, _ in walked], picture.width)
        rows = _around([y for _, y in walked], picture.height)
    max_side = _MAX_BOARD_SIDE if picture.is_board else _MAX_MAP_SIDE
    focus_x, focus_y = picture.focus
    return _Window(_near(focus_x, columns, max_side), _near(focus_y, rows, max_side))


def _around(places: list[int], size: int) -> range:
    """Spans the places, and one more on each side."""
    return range(max(min(places) - 1, 0), min(max(places) + 2, size))


def _near(focus: int, span: range, max_length: int) -> range:
    """Cuts the span down, with the focus as near to its middle as it can be."""
    start = min(focus - max_length // 2, span.stop - max_length)
    start = max(start, span.start)
    return range(start, min(start + max_length, span.stop))


def _bands(window: _Window, band_width: int) -> Iterator[_Window]:
    for start in range(0, len(window.columns), band_width):
        yield _Window(window.columns[start : start + band_width], window.rows)


def _heading(picture: Picture, band: _Window) -> str:
    columns = band.columns
    rows = band.rows
    if picture.is_board:
        top = picture.height - 1
        return f"x {columns[0]} to {columns[-1]}, y {top - rows[-1]} to {top - rows[0]}:"
    return f"columns {columns[0] + 1} to {columns[-1] + 1}, rows {rows[0] + 1} to {rows[-1] + 1}:"


def _row_number(picture: Picture, row: int, margin: int) -> str:
    number = picture.height - 1 - row if picture.is_board else row + 1
    return f"{number} ".rjust(margin)


def _cell(picture: Picture, cell: Cell, looks: dict[Cell, _Look], console: Console) -> str:
    look = looks.get(cell, _UNMARKED)
    text = picture.symbol(cell)
    if not picture.is_board:
        text = look.brackets[0] + text + look.brackets[1]
    return console.style(text, look.colour, bold=True) if look.colour else text


def _x_axis(columns: range) -> list[str]:
    """Gives each column's last digit, and below every tenth column its whole number."""
    digits = "".join(str(x % 10) for x in columns)
    if columns[-1] < 10:
        return [digits]
    indent = " " * (-columns[0] % 10)
    tens = "".join(f"{x:<10}" for x in columns if x % 10 == 0)
    return [digits, (indent + tens).rstrip()]
